//! The names of enum values.
//!
//! Each SDK derives a value's name from its name in the schema, which is the value itself unless
//! Azure gives another. A wheel has only Python's name, which mostly shows whether there is another.

use heck::ToUpperCamelCase;

use super::Language;
use super::names::{capitalized, identifier, python as snake_case, type_name};
use super::sdk::Sdk;
use super::value::text_of;
use crate::schema::{Enum, EnumValue};

/// A line, `namespace:Enum`, per enum whose values have names that Python's do not give away.
const IRREGULAR: &str = include_str!("../../assets/snippet-irregular-enums.txt");

pub fn python(enumeration: Enum, value: EnumValue) -> String {
    match value.python_name() {
        Some(name) => identifier(name),
        None => derive_python(enumeration, value.name().unwrap_or(&text_of(value.value()))),
    }
}

fn derive_python(enumeration: Enum, name: &str) -> String {
    prefixed_if_odd(&snake_case(enumeration.name()), &snake_case(spelled_out(name))).to_uppercase()
}

/// The value's name in the schema, if that is certain.
pub fn known_name(sdk: &Sdk, enumeration: Enum, value: EnumValue) -> Option<String> {
    let text = text_of(value.value());
    let name = match (value.name(), value.python_name()) {
        (Some(name), _) => name,
        (None, None) => &text,
        (None, Some(python)) => {
            let is_regular = derive_python(enumeration, &text) == python && !is_irregular(sdk, enumeration);
            is_regular.then_some(&text)?
        }
    };
    Some(spelled_out(name).to_owned())
}

/// As [`known_name`], for languages in which a closed enum can only be written by name. The names
/// that Azure gives to the values of closed enums are in Pascal case.
pub fn needed_name(sdk: &Sdk, enumeration: Enum, value: EnumValue) -> Option<String> {
    let python = value.python_name().filter(|_| !enumeration.is_open());
    known_name(sdk, enumeration, value).or_else(|| python.map(str::to_upper_camel_case))
}

fn is_irregular(sdk: &Sdk, enumeration: Enum) -> bool {
    let key = (enumeration.foreign_module().unwrap_or(sdk.shape.namespace()), enumeration.name());
    IRREGULAR.lines().any(|line| line.split_once(':') == Some(key))
}

/// A value's name in TypeScript and C#, given its name in the schema.
pub fn constant(enumeration: Enum, name: &str) -> String {
    prefixed_if_odd(&type_name(enumeration.name()), &type_name(name))
}

/// What follows the type's name in the name of a Go constant.
pub fn go_suffix(name: &str) -> String {
    let words: Vec<_> = name.trim_start_matches('$').trim_end_matches('-').split('-').map(capitalized).collect();
    let name = single_underscores(&identifier(&words.join("_")));
    if name.contains('_') && !name.starts_with('_') { format!("_{name}") } else { name }
}

pub fn java_constant(name: &str) -> String {
    let keyword_mark = if Language::Java.is_keyword(name) { "_" } else { "" };
    single_underscores(&type_name(&name.replace('-', ""))) + keyword_mark
}

fn prefixed_if_odd(prefix: &str, name: &str) -> String {
    single_underscores(&if name.starts_with('_') || name.is_empty() { format!("{prefix}{name}") } else { name.into() })
}

fn single_underscores(name: &str) -> String {
    let mut chars: Vec<_> = name.chars().collect();
    chars.dedup_by(|a, b| (*a, *b) == ('_', '_'));
    chars.into_iter().collect()
}

fn spelled_out(name: &str) -> &str {
    const DIGITS: [&str; 10] = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];
    match *name.as_bytes() {
        [b'*'] => "Asterisk",
        [digit @ b'0'..=b'9'] => DIGITS[usize::from(digit - b'0')],
        _ => name,
    }
}
