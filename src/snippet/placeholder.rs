//! The value of a property that holds no other properties.

use heck::ToKebabCase;
use serde_json::Value as Json;

use super::value::Value;
use crate::schema::{self, Enum, Flags, Property, Shape};
use crate::sdk::case::capitalized;
use crate::sdk::text_of;

/// Names that say little without their parent's.
const VAGUE_NAMES: [&str; 8] = ["id", "key", "kind", "name", "path", "type", "value", "values"];
/// Enum values that Azure reports but does not take.
const NON_VALUES: [&str; 6] = ["Invalid", "NotSet", "NotSpecified", "Undefined", "Unknown", "Unspecified"];
/// Safe values for a property whose name has this word. Its first value would often open the resource up.
const CAUTIOUS_VALUES: [(&str, &[&str]); 3] =
    [("public", &["Disabled", "None"]), ("tls", &["1.2", "TLS1_2", "TLS12", "TLSv1.2"]), ("https", &["true"])];
/// Endings of the names of untyped properties that hold an object rather than an expression.
const OBJECT_ENDINGS: [&str; 14] = [
    "body",
    "config",
    "configuration",
    "content",
    "data",
    "definition",
    "details",
    "object",
    "parameters",
    "properties",
    "rule",
    "schema",
    "settings",
    "template",
];

/// A property that needs a value.
#[derive(Clone, Copy)]
pub struct Slot<'a, 's> {
    pub property: Property<'a>,
    /// The name of the property or member that holds it.
    pub owner: &'s str,
    /// What the user asked for.
    pub chosen: Option<&'s str>,
}

impl<'a> Slot<'a, '_> {
    /// The constant, else the user's choice, else the default, else a stand-in.
    pub fn fill(self, shape: Shape<'a>) -> Value<'a> {
        let stated = |value: Option<schema::Value>| {
            let own_shape = match value?.to_json() {
                Json::Bool(_) => Shape::Boolean,
                Json::Number(number) if number.is_i64() => Shape::Integer,
                Json::Number(_) => Shape::Number,
                Json::String(_) => Shape::String,
                _ => return None,
            };
            parse(if matches!(shape, Shape::Any) { own_shape } else { shape }, &text_of(value?))
        };
        stated(self.property.constant())
            .or_else(|| parse(shape, self.chosen?))
            .or_else(|| stated(self.property.default().filter(|_| !self.is_secret())))
            .unwrap_or_else(|| self.stand_in(shape))
    }

    fn is_secret(self) -> bool {
        self.property.flags().contains(Flags::SECRET) || self.property.name().to_ascii_lowercase().ends_with("password")
    }

    fn stand_in(self, shape: Shape<'a>) -> Value<'a> {
        let name = self.property.name().to_ascii_lowercase();
        let suggests_object = || OBJECT_ENDINGS.iter().any(|ending| name.ends_with(ending));
        let cautious = CAUTIOUS_VALUES.iter().filter(|(word, _)| name.contains(word)).flat_map(|(_, values)| *values);
        let is_listed = |value: &Value| matches!(value, Value::Choice(..) | Value::Boolean(_));
        if let Some(value) = cautious.filter_map(|text| parse(shape, text)).find(is_listed) {
            return value;
        }
        match shape {
            Shape::Boolean => Value::Boolean(false),
            Shape::Integer => Value::Integer(self.small_number()),
            Shape::Number => Value::Number(self.small_number() as f64),
            Shape::Asset => Value::Asset("<path-to-file>".to_owned()),
            Shape::Enum(enumeration) => first_value(enumeration).unwrap_or_else(|| Value::Text(self.prompt())),
            Shape::Any | Shape::Unknown if suggests_object() => Value::EmptyObject,
            _ => Value::Text(self.prompt()),
        }
    }

    fn small_number(self) -> i64 {
        let constraints = self.property.extras().constraints;
        1.max(constraints.min_value.unwrap_or(1)).min(constraints.max_value.unwrap_or(i64::MAX))
    }

    /// `<resource-group-name>`
    fn prompt(self) -> String {
        let name = self.property.name();
        let words = match self.property.ty().shape() {
            Shape::Map(_) => "value".to_owned(),
            _ if VAGUE_NAMES.contains(&name) => format!("{}-{name}", self.owner).to_kebab_case(),
            // Not `i-p-address` for `iPAddress`.
            _ if name.chars().nth(1).is_some_and(char::is_uppercase) => capitalized(name).to_kebab_case(),
            _ => name.to_kebab_case(),
        };
        prompt(&words, Some(self.property))
    }
}

/// Words in angle brackets, less the first ones if they are too long for the property.
pub fn prompt(mut words: &str, property: Option<Property>) -> String {
    let string = property.filter(|property| matches!(property.ty().shape(), Shape::String));
    let limit = string.and_then(|property| property.extras().constraints.max_length).unwrap_or(i64::MAX);
    while let Some((_, rest)) = words.split_once('-').filter(|_| words.len() as i64 + 2 > limit) {
        words = rest;
    }
    format!("<{words}>")
}

fn first_value(enumeration: Enum<'_>) -> Option<Value<'_>> {
    let is_non_value = |text: &str| NON_VALUES.iter().any(|word| word.eq_ignore_ascii_case(text));
    let value = enumeration.values().min_by_key(|value| is_non_value(&value.value().to_string()))?;
    Some(Value::Choice(enumeration, value))
}

/// `text` as a value of this shape, if it is one.
pub fn parse<'a>(shape: Shape<'a>, text: &str) -> Option<Value<'a>> {
    match shape {
        Shape::String | Shape::Any | Shape::Unknown => Some(Value::Text(text.to_owned())),
        Shape::Boolean => text.to_ascii_lowercase().parse().ok().map(Value::Boolean),
        Shape::Integer => text.parse().ok().map(Value::Integer),
        Shape::Number => text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number),
        Shape::Asset => Some(Value::Asset(text.to_owned())),
        Shape::Enum(enumeration) => {
            let is_exactly = |value: schema::Value| value.as_str().is_some_and(|own| own == text);
            let exact = enumeration.values().find(|value| is_exactly(value.value()));
            let loose = || enumeration.values().find(|value| value.value().to_string().eq_ignore_ascii_case(text));
            match exact.or_else(loose) {
                Some(value) => Some(Value::Choice(enumeration, value)),
                None => enumeration.is_open().then(|| Value::Text(text.to_owned())),
            }
        }
        Shape::Array(_) | Shape::Map(_) | Shape::Union(_) | Shape::Object(_) => None,
    }
}
