//! The names of enum values.
//!
//! Each SDK derives a value's name from its name in the schema, which is the value itself unless
//! Azure gives another. A wheel has only Python's name, which mostly shows whether there is another.

use heck::ToUpperCamelCase;

use super::case::{capitalized, identifier, snake, type_name};
use super::{Language, SdkNames};
use crate::schema::{Enum, EnumValue, Value};

/// A line, `namespace:Enum`, per enum whose values have names that Python's do not give away.
const IRREGULAR: &str = include_str!("../../assets/sdk-irregular-enums.txt");

impl SdkNames<'_> {
    /// The constant for a value, or `None` where a program has to write the value itself. In Go it
    /// is a name of the module, and elsewhere a name of the [enum's type](Self::enum_type).
    pub fn enum_constant(&self, enumeration: Enum, value: EnumValue) -> Option<String> {
        let certain = || self.schema_name(enumeration, value);
        // C# and Java can write a closed enum only by name. Azure names such values in Pascal case.
        let from_python = || value.python_name().filter(|_| !enumeration.is_open()).map(str::to_upper_camel_case);
        let pascal = |name: String| prefixed_if_odd(&type_name(enumeration.name()), &type_name(&name));
        match self.language {
            Language::Python => Some(match value.python_name() {
                Some(name) => identifier(name),
                None => python_constant(enumeration, value.name().unwrap_or(&text_of(value.value()))),
            }),
            Language::TypeScript => certain().map(pascal),
            Language::Go => Some(self.enum_type(enumeration) + &go_suffix(&certain()?)),
            Language::CSharp => {
                let constant = pascal(certain().or_else(from_python)?);
                Some(if constant == "Equals" { constant + "Value" } else { constant })
            }
            Language::Java => {
                // Whether a keyword gets a `_` depends on a letter case that a wheel does not keep.
                let is_sure =
                    |name: &String| !enumeration.is_open() || !Language::Java.is_keyword(&name.to_lowercase());
                Some(java_constant(&certain().or_else(from_python).filter(is_sure)?))
            }
            Language::Yaml | Language::Bicep | Language::AzApi => None,
        }
    }

    /// Whether [`Self::enum_constant`] is sure to give the SDK's name for a value.
    pub(super) fn knows_constant(&self, enumeration: Enum, value: EnumValue) -> bool {
        let is_named = || self.enum_constant(enumeration, value).is_some();
        self.language == Language::Python || (self.schema_name(enumeration, value).is_some() && is_named())
    }

    /// The value's name in the schema, if that is certain.
    fn schema_name(&self, enumeration: Enum, value: EnumValue) -> Option<String> {
        let text = text_of(value.value());
        let key = (enumeration.foreign_module().unwrap_or(self.shape_namespace), enumeration.name());
        let is_irregular = || IRREGULAR.lines().any(|line| line.split_once(':') == Some(key));
        match (value.name(), value.python_name()) {
            (None, Some(python)) if python_constant(enumeration, &text) != python || is_irregular() => None,
            (name, _) => Some(spelled_out(name.unwrap_or(&text)).to_owned()),
        }
    }
}

/// A string's exact text, or another literal as JSON.
pub fn text_of(value: Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

fn python_constant(enumeration: Enum, name: &str) -> String {
    prefixed_if_odd(&snake(enumeration.name()), &snake(spelled_out(name))).to_uppercase()
}

/// What follows the type's name in the name of a Go constant.
fn go_suffix(name: &str) -> String {
    let words: Vec<_> = name.trim_start_matches('$').trim_end_matches('-').split('-').map(capitalized).collect();
    let name = single_underscores(&identifier(&words.join("_")));
    if name.contains('_') && !name.starts_with('_') { format!("_{name}") } else { name }
}

fn java_constant(name: &str) -> String {
    let keyword_mark = if Language::Java.is_keyword(name) { "_" } else { "" };
    single_underscores(&type_name(&name.replace('-', ""))) + keyword_mark
}

/// A name that cannot start an identifier, such as `1.2`, follows that of its enum.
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
