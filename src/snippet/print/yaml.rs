//! Pulumi YAML.

use itertools::Itertools;

use self::Text::{Block, Inline};
use super::{Scope, by_type, json_literal};
use crate::schema::Shape;
use crate::sdk::Language::Yaml as YAML;
use crate::sdk::{Language, case, text_of};
use crate::snippet::code::{escaped, indent, joined, literal, quote};
use crate::snippet::value::{Access, Dynamic, Field, Node, Record, Reference, Value};

pub const TAKEN: [&str; 1] = ["pulumi"];
/// Words that some YAML reader takes for something other than a string.
const NOT_STRINGS: [&str; 9] = ["false", "n", "no", "null", "off", "on", "true", "y", "yes"];

/// A value as text.
enum Text {
    /// It follows its key on the same line.
    Inline(String),
    /// It needs lines of its own.
    Block(String),
}

fn is_bare(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_./-".contains(&byte))
        && !NOT_STRINGS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn string(text: &str) -> String {
    if is_bare(text) { text.to_owned() } else { quote(text, YAML) }
}

fn entry(key: &str, value: Text) -> String {
    match value {
        Inline(text) => format!("{key}: {text}"),
        Block(text) => format!("{key}:\n{}", indent(&text, "  ")),
    }
}

fn mapping(entries: impl IntoIterator<Item = String>) -> Text {
    match entries.into_iter().join("\n") {
        lines if lines.is_empty() => Inline("{}".to_owned()),
        lines => Block(lines),
    }
}

pub fn property(scope: &Scope, field: &Field) -> String {
    entry(&string(field.name()), value(scope, &field.node))
}

fn fields(scope: &Scope, record: &Record) -> Text {
    mapping(record.fields.iter().map(|field| property(scope, field)))
}

fn item(scope: &Scope, node: &Node) -> String {
    let (Inline(text) | Block(text)) = value(scope, node);
    format!("- {}", indent(&text, "  ").trim_start())
}

/// `${…}` as it is between double quotes.
fn dynamic(scope: &Scope, dynamic: &Dynamic) -> String {
    match dynamic {
        Dynamic::Config(key) | Dynamic::Secret(key) => format!("${{{key}}}"),
        Dynamic::Constant(name) => format!("${{{}}}", scope.constants[&**name]),
        Dynamic::Output(reference) => output(scope, reference),
    }
}

fn output(scope: &Scope, reference: &Reference) -> String {
    let subscript = |key: &str| escaped(&format!("[\"{}\"]", key.replace('"', "\\\"")), YAML);
    let steps = reference.accesses.iter().map(|access| match access {
        Access::Id => ".id".to_owned(),
        Access::Urn => ".urn".to_owned(),
        Access::Property(_, property) if case::is_identifier(property.name()) => format!(".{}", property.name()),
        Access::Property(_, property) => subscript(property.name()),
        Access::Index(index) => format!("[{index}]"),
        Access::Key(key) => subscript(key),
    });
    format!("${{{}{}}}", scope.source(reference).0, steps.format(""))
}

/// One interpolation needs quotes only if it has a key.
fn alone(interpolation: String) -> Text {
    Inline(if interpolation.contains('\\') { format!("\"{interpolation}\"") } else { interpolation })
}

fn value(scope: &Scope, node: &Node) -> Text {
    match &node.value {
        Value::Record(record) => fields(scope, record),
        Value::Map(_, entries) => mapping(entries.iter().map(|(key, item)| entry(&string(key), value(scope, item)))),
        Value::List(_, items) if items.is_empty() => Inline("[]".to_owned()),
        Value::List(_, items) => Block(items.iter().map(|node| item(scope, node)).join("\n")),
        Value::Asset(path) => Block(format!("fn::fileAsset: {}", string(path))),
        Value::Text(text) => Inline(string(text)),
        Value::Choice(_, choice) if choice.value().as_str().is_some() => Inline(string(&text_of(choice.value()))),
        Value::Dynamic(own) => alone(dynamic(scope, own)),
        Value::TypedConfig { key, .. } => Inline(format!("${{{key}}}")),
        Value::Template(parts) => {
            // A last `$` would escape the interpolation after it.
            let text = |text: &str| escaped(text, YAML) + if text.ends_with('$') { "$" } else { "" };
            Inline(format!("\"{}\"", joined(parts, text, |own| dynamic(scope, own))))
        }
        scalar => Inline(literal(scalar, YAML)),
    }
}

pub fn program(scope: &mut Scope, order: &[usize]) -> String {
    let config = scope.program.config().into_iter().map(|(key, value)| {
        let (ty, default) = match value.shape {
            // A default is not interpolated, so it is written as in a language that has no interpolation.
            Shape::String => ("string", value.default.map(|text| quote(text, Language::Python))),
            // A project's config has no type for other numbers.
            shape => (
                by_type(shape, ["integer", "integer", "boolean", "array", "object"]),
                value.default.map(|json| json_literal(json, Language::Python)),
            ),
        };
        let lines = [
            Some(format!("type: {ty}")),
            (ty == "array").then(|| "items:\n  type: string".to_owned()),
            default.map(|default| format!("default: {default}")),
            value.is_secret.then(|| "secret: true".to_owned()),
        ];
        entry(&string(key), mapping(lines.into_iter().flatten()))
    });
    let constants = scope.program.constants.iter();
    let mut variables =
        constants.map(|(name, text)| entry(&string(&scope.constants[&**name]), Inline(string(text)))).collect_vec();
    let mut resources = Vec::new();
    for &position in order {
        let (declaration, variable) = scope.enter(position);
        let token = format!("{}:{}", scope.names.import_path(&scope.names.module), scope.names.callee());
        let inputs = fields(scope, &declaration.inputs);
        if scope.names.is_function() {
            let call = format!("function: {token}\n{}", entry("arguments", inputs));
            variables.push(entry(&string(&variable), Block(entry("fn::invoke", Block(call)))));
        } else {
            let mut body =
                format!("type: {token}\nname: {}\n{}", string(&declaration.name), entry("properties", inputs));
            if !declaration.depends_on.is_empty() {
                let awaited = declaration.depends_on.iter().map(|&other| format!("- ${{{}}}", scope.variables[other]));
                body += &format!("\n{}", entry("options", Block(entry("dependsOn", mapping(awaited)))));
            }
            resources.push(entry(&string(&variable), Block(body)));
        }
    }
    let outputs = scope.exports().into_iter().map(|(name, export)| {
        let value = alone(output(scope, &export.value));
        let value = if export.is_base64 { Block(entry("fn::fromBase64", value)) } else { value };
        entry(&string(&name), Block(entry("fn::secret", value)))
    });
    let sections = [
        ("config", config.collect()),
        ("variables", variables),
        ("resources", resources),
        ("outputs", outputs.collect()),
    ];
    let sections = sections.into_iter().filter(|(_, entries)| !entries.is_empty());
    sections.map(|(name, entries)| entry(name, mapping(entries)) + "\n").join("\n")
}
