//! The rules by which Pulumi's code generators turn a name into an identifier.

use super::Language;

/// Pulumi's snake case, which differs from the usual one around acronyms: `sizeMiB` is
/// `size_mi_b`, and `publicIPs` is `public_ips`.
pub(super) fn snake(name: &str) -> String {
    let mut snake = String::with_capacity(name.len() + 8);
    let mut capitals = 0;
    for (position, c) in identifier(name).chars().enumerate() {
        if c.is_uppercase() {
            if capitals == 0 && position > 0 {
                snake.push('_');
            }
            capitals += 1;
        } else {
            // The last capital of an acronym starts the next word.
            if capitals > 1 && !c.is_numeric() && c != 's' {
                snake.insert(snake.char_indices().next_back().map_or(0, |(last, _)| last), '_');
            }
            capitals = 0;
        }
        snake.extend(c.to_lowercase());
    }
    if Language::Python.is_keyword(&snake) {
        snake.push('_');
    }
    snake
}

/// With `_` for each character that no identifier can hold, and before a leading digit.
pub fn identifier(name: &str) -> String {
    let lead = name.starts_with(char::is_numeric).then_some('_');
    lead.into_iter().chain(name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' })).collect()
}

/// Whether every language takes it as it is, keywords aside.
pub fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.is_ascii() && identifier(name) == name
}

pub fn capitalized(name: &str) -> String {
    let mut chars = name.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// The name of a class, in every language.
pub(super) fn type_name(name: &str) -> String {
    identifier(&capitalized(name))
}

/// The name of a function in TypeScript and Java, where leading capitals are lowered.
pub(super) fn function_name(name: &str) -> String {
    let (head, tail) = name.split_at(name.find(char::is_lowercase).unwrap_or(name.len()));
    identifier(&(head.to_lowercase() + tail))
}

/// A field's name in Go and C#: `content-type` is `ContentType`, and `$schema` is `Schema`.
pub(super) fn pascal(name: &str) -> String {
    identifier(&name.trim_start_matches('$').split('-').map(capitalized).collect::<String>())
}
