//! Python's literals.

use serde_json::Value;

/// A string, number or boolean that is the whole of `text`.
pub fn parse(text: &str) -> Option<Value> {
    match text {
        "True" => Some(true.into()),
        "False" => Some(false.into()),
        _ if text.starts_with(['\'', '"']) => {
            // The generator does not escape quotes, so the string ends with the statement.
            let quote = &text[..1];
            Some(unescape(text[1..].strip_suffix(quote)?).into())
        }
        _ => serde_json::from_str::<serde_json::Number>(text).ok().map(Value::from),
    }
}

/// The inside of the quoted name or token that `text` starts with, and what follows it.
pub fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '\'' | '"'))?;
    text[1..].split_once(quote)
}

/// Python leaves an escape that it does not know as it is.
pub fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        let code_point =
            |digits: usize| Some((char::from_u32(u32::from_str_radix(after.get(1..=digits)?, 16).ok()?)?, digits + 1));
        let escape = match after.chars().next() {
            Some(c @ ('\\' | '\'' | '"')) => Some((c, 1)),
            Some('n') => Some(('\n', 1)),
            Some('r') => Some(('\r', 1)),
            Some('t') => Some(('\t', 1)),
            Some('x') => code_point(2),
            Some('u') => code_point(4),
            Some('U') => code_point(8),
            _ => None,
        };
        let (c, length) = escape.unwrap_or(('\\', 0));
        plain.push_str(before);
        plain.push(c);
        rest = &after[length..];
    }
    plain + rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn literals_keep_their_exact_value() {
        for (text, expected) in [
            ("'\"'", json!("\"")),
            (r#""a\\b\t\u00e9\d""#, json!("a\\b\té\\d")),
            ("-1", json!(-1)),
            ("0.2", json!(0.2)),
            ("True", json!(true)),
        ] {
            assert_eq!(parse(text), Some(expected));
        }
    }

    #[test]
    fn expressions_are_not_literals() {
        for text in ["name", "'", "get_env('X')", "'a' + b", ""] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
