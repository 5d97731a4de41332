//! C#. Each module gets an alias, because many of Azure's names are also Pulumi's or .NET's.

use itertools::Itertools;

use super::{Scope, by_type, default_literal};
use crate::schema::{Shape, Type};
use crate::sdk::Language::CSharp as CSHARP;
use crate::snippet::code::{FOUR_SPACES, block, escaped, indent, joined, literal, only_short, quote};
use crate::snippet::value::{Access, Dynamic, Field, Node, Record, Reference, Value};

pub const TAKEN: [&str; 4] = ["args", "config", "encoded", "value"];
const DECODING: &str =
    ".Apply(encoded => System.Text.Encoding.UTF8.GetString(System.Convert.FromBase64String(encoded)))";
const SHORT_ITEM: usize = 60;
const GENERIC: &str = "using System.Collections.Generic;";
const IMMUTABLE: &str = "using System.Collections.Immutable;";

/// The type of a value inside a collection.
fn plain_type(scope: &mut Scope, ty: Type) -> String {
    match ty.shape() {
        Shape::Array(item) => format!("ImmutableArray<{}>", plain_type(scope, item)),
        Shape::Map(item) => format!("ImmutableDictionary<string, {}>", plain_type(scope, item)),
        Shape::Object(object) => scope.input_type(object),
        Shape::Enum(enumeration) if enumeration.is_open() => {
            format!("Union<string, {}>", scope.enum_type(enumeration))
        }
        Shape::Enum(enumeration) => scope.enum_type(enumeration),
        Shape::Union(union) if union.choices().len() == 2 && ty.enums().is_empty() => {
            format!("Union<{}>", union.choices().map(|choice| plain_type(scope, choice)).join(", "))
        }
        Shape::String => "string".to_owned(),
        Shape::Integer => "int".to_owned(),
        Shape::Number => "double".to_owned(),
        Shape::Boolean => "bool".to_owned(),
        Shape::Asset => "AssetOrArchive".to_owned(),
        Shape::Any | Shape::Unknown | Shape::Union(_) => "object".to_owned(),
    }
}

pub fn property(scope: &mut Scope, holder: &Record, field: &Field) -> String {
    let name = scope.names.property(holder.object, field.property);
    // A list or a map is there already, and an initializer adds to it.
    let mut head = format!("{name} =");
    let items = match (&field.node.value, field.node.declared.shape()) {
        (Value::List(item, nodes), Shape::Array(_)) => {
            // Adding an object is ambiguous, as it might be a whole list.
            if plain_type(scope, *item) == "object" {
                head.push_str(" new object[]");
            }
            nodes.iter().map(|node| value(scope, node)).collect_vec()
        }
        (Value::Map(_, entries), Shape::Map(_)) => {
            entries.iter().map(|(key, item)| format!("{{ {}, {} }}", quote(key, CSHARP), value(scope, item))).collect()
        }
        _ => return format!("{head} {}", value(scope, &field.node)),
    };
    match only_short(&items, SHORT_ITEM).filter(|item| !item.starts_with('{')) {
        Some(item) => format!("{head} {{ {item} }}"),
        None => head + &initializer(items, " { }"),
    }
}

/// What follows the name of the type after `new`.
fn fields(scope: &mut Scope, record: &Record) -> String {
    initializer(record.fields.iter().map(|field| property(scope, record, field)).collect(), "()")
}

fn value(scope: &mut Scope, node: &Node) -> String {
    let is_any = matches!(node.declared.shape(), Shape::Any);
    match &node.value {
        &Value::Choice(enumeration, value) => scope.enum_value(enumeration, value),
        Value::Asset(_) => format!("new FileAsset({})", literal(&node.value, CSHARP)),
        Value::EmptyObject => {
            scope.others.insert(GENERIC);
            "new Dictionary<string, object>()".to_owned()
        }
        Value::Null => "null!".to_owned(),
        Value::TypedConfig { key, default } => {
            let shape = node.declared.shape();
            let ty = by_type(
                shape,
                ["Int32", "Double", "Boolean", "Object<string[]>", "Object<Dictionary<string, string>>"],
            );
            scope.others.extend(matches!(shape, Shape::Map(_)).then_some(GENERIC));
            let brackets = [["new string[] { ", " }"], ["new Dictionary<string, string> { ", " }"]];
            let entry = |key, value| format!("[{key}] = {value}");
            match default {
                Some(default) => {
                    format!("config.Get{ty}(\"{key}\") ?? {}", default_literal(default, CSHARP, brackets, entry))
                }
                None => format!("config.Require{ty}(\"{key}\")"),
            }
        }
        Value::Dynamic(own) => dynamic(scope, own),
        Value::Template(parts) => {
            let text = |text: &str| escaped(text, CSHARP).replace('{', "{{").replace('}', "}}");
            format!("Output.Format($\"{}\")", joined(parts, text, |own| format!("{{{}}}", dynamic(scope, own))))
        }
        Value::List(_, nodes) if is_any => {
            format!("new object[]{}", initializer(nodes.iter().map(|node| value(scope, node)).collect(), " { }"))
        }
        Value::Map(_, entries) if is_any => {
            scope.others.insert(GENERIC);
            let entries =
                entries.iter().map(|(key, item)| format!("[{}] = {}", quote(key, CSHARP), value(scope, item)));
            format!("new Dictionary<string, object>{}", initializer(entries.collect(), "()"))
        }
        Value::List(item, nodes) => {
            scope.others.insert(IMMUTABLE);
            let items = nodes.iter().map(|node| value(scope, node)).join(", ");
            format!("ImmutableArray.Create<{}>({items})", plain_type(scope, *item))
        }
        Value::Map(item, entries) => {
            scope.others.insert(IMMUTABLE);
            let added = entries
                .iter()
                .map(|(key, item)| format!(".Add({}, {})", quote(key, CSHARP), value(scope, item)))
                .join("");
            format!("ImmutableDictionary<string, {}>.Empty{added}", plain_type(scope, *item))
        }
        Value::Record(record) => format!("new {}{}", scope.input_type(record.object), fields(scope, record)),
        scalar => literal(scalar, CSHARP),
    }
}

fn initializer(items: Vec<String>, if_empty: &str) -> String {
    if items.is_empty() { if_empty.to_owned() } else { block("\n{", items, ",", "}", FOUR_SPACES) }
}

fn dynamic(scope: &Scope, dynamic: &Dynamic) -> String {
    match dynamic {
        Dynamic::Config(key) => match scope.default_of(key) {
            Some(default) => format!("(config.Get(\"{key}\") ?? {default})"),
            None => format!("config.Require(\"{key}\")"),
        },
        Dynamic::Constant(name) => scope.constants[&**name].clone(),
        Dynamic::Secret(key) => format!("config.RequireSecret(\"{key}\")"),
        Dynamic::Output(reference) => output(scope, reference),
    }
}

fn output(scope: &Scope, reference: &Reference) -> String {
    let (variable, names) = scope.source(reference);
    let mut steps = reference.accesses.iter().map(|access| match access {
        Access::Id => (".Id".to_owned(), ""),
        Access::Urn => (".Urn".to_owned(), ""),
        &Access::Property(holder, property) => {
            let name = names.property(holder, property);
            let clashes = holder.name().is_empty() && name == names.member.name();
            // A list is a struct, which is never null.
            let may_be_null = access.is_optional() && !matches!(property.ty().shape(), Shape::Array(_));
            (format!(".{name}{}", if clashes { "Value" } else { "" }), if may_be_null { "!" } else { "" })
        }
        Access::Index(index) => (format!("[{index}]"), ""),
        Access::Key(key) => (format!("[{}]", quote(key, CSHARP)), ""),
    });
    let (field, mark) = if names.is_function() { Default::default() } else { steps.next().unwrap_or_default() };
    match mark.to_owned() + &steps.map(|(step, mark)| step + mark).join("") {
        inside if inside.is_empty() => format!("{variable}{field}"),
        inside => format!("{variable}{field}.Apply(value => value{inside})"),
    }
}

fn statement(scope: &mut Scope, position: usize) -> String {
    let (declaration, variable) = scope.enter(position);
    let callee = scope.callee();
    let arguments = format!("new {}{}", scope.arguments(), fields(scope, &declaration.inputs));
    let call = if !scope.names.is_function() {
        let options = scope
            .awaited(declaration)
            .map(|awaited| format!(", new CustomResourceOptions {{ DependsOn = {{ {awaited} }} }}"));
        let arguments = arguments + &options.unwrap_or_default();
        format!("new {callee}({}, {arguments})", quote(&declaration.name, CSHARP))
    } else if declaration.inputs.object.properties().len() > 0 {
        format!("{callee}({arguments})")
    } else {
        format!("{callee}()")
    };
    format!("var {variable} = {call};\n")
}

pub fn program(scope: &mut Scope, order: &[usize]) -> String {
    let mut statements = scope.preamble("var config = new Config();", |name, text| format!("var {name} = {text};"));
    statements.extend(order.iter().map(|&position| statement(scope, position)));
    let exports = scope.exports().into_iter().map(|(name, export)| {
        let decoding = if export.is_base64 { DECODING } else { "" };
        format!("[\"{name}\"] = Output.CreateSecret({}{decoding})", output(scope, &export.value))
    });
    if !scope.exports.is_empty() {
        statements.push(format!("return new Dictionary<string, object?>{};\n", initializer(exports.collect(), "")));
        scope.others.insert(GENERIC);
    }
    let system = scope.other_lines();
    let modules = scope.lines(|alias, path| format!("using {alias} = {path};"));
    let body = indent(&statements.join("\n"), FOUR_SPACES);
    format!("{system}using Pulumi;\n{modules}\nreturn await Deployment.RunAsync(() =>\n{{\n{body}}});\n")
}
