//! The name of the variable that holds a member's result.

use heck::{ToLowerCamelCase, ToSnakeCase};

use crate::schema::{Dialect, Kind, Member};
use crate::sdk::case::identifier;
use crate::sdk::{Language, words};

/// What a member creates or gives: `StorageAccountKeys` for `listStorageAccountKeys`.
pub fn noun(member: Member) -> String {
    let name = member.name().rsplit('/').next().unwrap_or_default();
    match member.kind() {
        Kind::Function if !words::noun_of(name).is_empty() => words::noun_of(name).to_owned(),
        Kind::Resource if Dialect::of(member) == Dialect::Arm => words::singular(name),
        _ => name.to_owned(),
    }
}

/// A name that is legal in the language, and not taken.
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
