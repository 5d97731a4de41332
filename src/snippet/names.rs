//! How each SDK spells the schema's names.

use heck::{ToLowerCamelCase, ToSnakeCase};

use super::Language;
use crate::schema::{Kind, Member};

/// Pulumi's snake case, which differs from the usual one around acronyms: `sizeMiB` is
/// `size_mi_b`, and `publicIPs` is `public_ips`.
pub fn python(name: &str) -> String {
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

pub fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.is_ascii() && identifier(name) == name
}

pub fn capitalized(name: &str) -> String {
    let mut chars = name.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// The name of a class, in every language.
pub fn type_name(name: &str) -> String {
    identifier(&capitalized(name))
}

/// The name of a function in TypeScript and Java, where leading capitals are lowered.
pub fn function_name(name: &str) -> String {
    let (head, tail) = name.split_at(name.find(char::is_lowercase).unwrap_or(name.len()));
    identifier(&(head.to_lowercase() + tail))
}

/// A field's name in Go and C#: `content-type` is `ContentType`, and `$schema` is `Schema`.
pub fn pascal(name: &str) -> String {
    identifier(&name.trim_start_matches('$').split('-').map(capitalized).collect::<String>())
}

/// A namespace as C# spells it. A wheel does not say, so a table has those of more than one word.
pub fn csharp_namespace(namespace: &str) -> String {
    let mut known = include_str!("../../assets/snippet-csharp-namespaces.txt").lines();
    known.find(|name| name.eq_ignore_ascii_case(namespace)).map_or_else(|| pascal(namespace), str::to_owned)
}

/// What a member creates or gives: `storageAccountKeys` for `listStorageAccountKeys`.
pub fn noun(member: Member) -> String {
    let name = member.name().rsplit('/').next().unwrap_or_default();
    let verbless = ["get", "list"].iter().find_map(|verb| name.strip_prefix(verb)).filter(|rest| !rest.is_empty());
    match member.kind() {
        Kind::Function => verbless.unwrap_or(name).to_owned(),
        Kind::Resource if member.token().is_arm() => singular(name),
        Kind::Resource => name.to_owned(),
    }
}

/// Azure names its types in the plural.
pub fn singular(plural: &str) -> String {
    const ENDINGS: [(&str, &str); 10] = [
        ("properties", "properties"),
        ("ies", "y"),
        ("sses", "ss"),
        ("uses", "us"),
        ("iases", "ias"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("is", "is"),
        ("s", ""),
    ];
    let lower = plural.to_ascii_lowercase();
    let rule = ENDINGS.iter().find(|(ending, _)| lower.len() > ending.len() && lower.ends_with(ending));
    match rule {
        Some((ending, single)) if ending != single => format!("{}{single}", &plural[..plural.len() - ending.len()]),
        _ => plural.to_owned(),
    }
}

/// A legal name for the variable that holds a member's result.
pub fn variable(member: Member, language: Language, is_taken: impl Fn(&str) -> bool) -> String {
    let cased = |name: &str| match language {
        Language::Python | Language::AzApi => identifier(&name.to_snake_case()),
        _ => identifier(&name.to_lower_camel_case()),
    };
    let name = cased(&noun(member));
    if !name.is_empty() && !language.is_keyword(&name) && !is_taken(&name) {
        return name;
    }
    let suffix = if member.kind() == Kind::Function { "result" } else { "resource" };
    cased(&format!("{name}_{suffix}"))
}
