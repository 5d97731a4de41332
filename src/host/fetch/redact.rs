//! Keeps credentials out of messages.

use url::Url;

const HIDDEN: &str = "<address>";

/// In a login with an unescaped slash, the parser takes the user's name for the server.
pub fn has_certain_server(address: &Url) -> bool {
    !address[url::Position::BeforePath..].contains('@')
}

/// The server alone. A login, a path and a query can each hold a secret.
pub fn server(address: &Url) -> String {
    if has_certain_server(address) { address.origin().ascii_serialization() } else { HIDDEN.to_owned() }
}

/// Text from another program, with each address in it cut down to its server.
pub fn text(text: &str) -> String {
    let word = |word: &str| {
        if !word.contains("://") && !word.contains('@') {
            return word.to_owned();
        }
        let address = word.find("http").and_then(|start| Url::parse(&word[start..]).ok());
        address.map_or(HIDDEN.to_owned(), |address| server(&address))
    };
    text.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_server_is_left() {
        assert_eq!(
            super::text(
                "at (https://me:s3cret@example.test:8/s3cret/?sig=s3cret) or http://s3cret/x@example.test s3cret@b"
            ),
            "at https://example.test:8 or <address> <address>"
        );
    }
}
