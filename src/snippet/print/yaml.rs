//! Pulumi YAML.

use itertools::Itertools;

use super::Printer;
use crate::snippet::code::{indent, literal, quote};
use crate::snippet::sdk::{LOGICAL_NAME, Sdk};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value, text_of};
use crate::snippet::{Language::Yaml as YAML, names};

/// Words that some YAML reader takes for something other than a string.
const NOT_STRINGS: [&str; 9] = ["false", "n", "no", "null", "off", "on", "true", "y", "yes"];

pub struct Yaml<'a>(pub &'a Sdk<'a>);

fn is_bare(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_./-".contains(&byte))
        && !NOT_STRINGS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn string(text: &str) -> String {
    if is_bare(text) { text.to_owned() } else { quote(text, YAML) }
}

fn entry(key: &str, (value, is_block): (String, bool)) -> String {
    if is_block { format!("{key}:\n{}", indent(&value, "  ")) } else { format!("{key}: {value}") }
}

fn field(field: &Field) -> String {
    entry(&string(field.name()), value(&field.node))
}

fn fields(record: &Record) -> (String, bool) {
    if record.fields.is_empty() { ("{}".to_owned(), false) } else { (record.fields.iter().map(field).join("\n"), true) }
}

/// The text, and whether it needs lines of its own.
fn value(node: &Node) -> (String, bool) {
    match &node.value {
        Value::Record(record) => fields(record),
        Value::Map(_, Some(only)) => (entry(&string(MAP_KEY), value(only)), true),
        Value::Map(_, None) => ("{}".to_owned(), false),
        Value::List(_, items) if items.is_empty() => ("[]".to_owned(), false),
        Value::List(_, items) => {
            (items.iter().map(|item| format!("- {}", indent(&value(item).0, "  ").trim_start())).join("\n"), true)
        }
        Value::Asset(path) => (format!("fn::fileAsset: {}", string(path)), true),
        Value::Text(text) => (string(text), false),
        Value::Choice(_, choice) if choice.value().as_str().is_some() => (string(&text_of(choice.value())), false),
        scalar => (literal(scalar, YAML), false),
    }
}

impl Printer for Yaml<'_> {
    fn program(&mut self, inputs: &Record) -> String {
        let (sdk, token) = (self.0, self.0.token());
        let variable = names::variable(sdk.member, YAML, |name| name == "pulumi" || !is_bare(name));
        let (section, body) = match sdk.is_function() {
            true => (
                "variables",
                entry("fn::invoke", (format!("function: {token}\n{}", entry("arguments", fields(inputs))), true)),
            ),
            false => {
                ("resources", format!("type: {token}\nname: {LOGICAL_NAME}\n{}", entry("properties", fields(inputs))))
            }
        };
        entry(section, (entry(&variable, (body, true)), true)) + "\n"
    }

    fn property(&mut self, _: &Record, one: &Field, _: &Field) -> String {
        field(one)
    }
}
