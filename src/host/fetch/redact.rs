//! Keeps credentials out of messages.

use url::Url;

/// The server alone. A login, a path and a query can each hold a secret.
pub fn server(address: &Url) -> String {
    address.origin().ascii_serialization()
}

/// Text from another program, with each address in it cut down to its server.
pub fn text(text: &str) -> String {
    let word = |word: &str| match word.find("://") {
        Some(_) => {
            let address = word.find("http").and_then(|start| Url::parse(&word[start..]).ok());
            // In a login with an unescaped slash, the parser takes the user's name for the server.
            let is_sure = |address: &Url| !address[url::Position::BeforePath..].contains('@');
            address.filter(is_sure).map_or("<address>".to_owned(), |address| server(&address))
        }
        None if word.contains('@') => "<address>".to_owned(),
        None => word.to_owned(),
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
