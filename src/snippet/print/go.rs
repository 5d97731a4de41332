//! Go, laid out as gofmt would.

use itertools::Itertools;

use super::{Scope, by_type, default_literal, is_collection};
use crate::schema::{Shape, Type};
use crate::sdk::Language::Go as GO;
use crate::snippet::code::{aligned, block, format_arguments, indent, literal, only_short, quote};
use crate::snippet::value::{Access, Dynamic, Field, Node, Record, Reference, Value};

const SHORT_ITEM: usize = 50;
/// The snippet's own names, and the predeclared ones that it uses.
pub const TAKEN: [&str; 14] = [
    "any", "base64", "cfg", "cmp", "config", "configOf", "configOr", "ctx", "err", "error", "float64", "main",
    "pulumi", "string",
];
const PULUMI: &str = "github.com/pulumi/pulumi/sdk/v3/go/pulumi";
const DECODING: &str = ".ApplyT(func(encoded string) (string, error) {
\tdecoded, err := base64.StdEncoding.DecodeString(encoded)
\treturn string(decoded), err
})";

/// Go's config gives a list or a map only through a pointer.
const CONFIG_OF: &str = "
func configOf[T any](cfg *config.Config, key string) (value T) {
\tcfg.RequireObject(key, &value)
\treturn value
}
";
/// Nor has it a way to tell an unset number or boolean from 0 or `false`.
const CONFIG_OR: &str = "
func configOr[T any](cfg *config.Config, key string, fallback T) T {
\tif cfg.Get(key) == \"\" {
\t\treturn fallback
\t}
\treturn configOf[T](cfg, key)
}
";

/// A package goes by the last name in its path, but for the major version.
fn import(alias: &str, path: &str) -> String {
    let is_major_version = |name: &&str| name.len() == 2 && name.starts_with('v');
    let package = path.rsplit('/').find(|name| !is_major_version(name));
    if package == Some(alias) { format!("\"{path}\"") } else { format!("{alias} \"{path}\"") }
}

fn dynamic(scope: &Scope, dynamic: &Dynamic) -> String {
    match dynamic {
        Dynamic::Config(key) => match scope.default_of(key) {
            Some(default) => format!("pulumi.String(cmp.Or(cfg.Get(\"{key}\"), {default}))"),
            None => format!("pulumi.String(cfg.Require(\"{key}\"))"),
        },
        Dynamic::Constant(name) => format!("pulumi.String({})", scope.constants[&**name]),
        Dynamic::Secret(key) => format!("cfg.RequireSecret(\"{key}\")"),
        Dynamic::Output(reference) => output(scope, reference),
    }
}

/// All that lies inside an optional object is a pointer, until a list or a map gives an item.
fn output(scope: &Scope, reference: &Reference) -> String {
    let (variable, names) = scope.source(reference);
    let mut code = variable.to_owned();
    let mut is_pointer = false;
    for (position, access) in reference.accesses.iter().enumerate() {
        is_pointer = matches!(access, Access::Property(..)) && (is_pointer || access.is_optional());
        code += &match access {
            Access::Id => ".ID()".to_owned(),
            Access::Urn => ".URN()".to_owned(),
            &Access::Property(holder, property) => {
                let is_field = position == 0 && !names.is_function();
                format!(".{}{}", names.property(holder, property), if is_field { "" } else { "()" })
            }
            Access::Index(index) => format!(".Index(pulumi.Int({index}))"),
            Access::Key(key) => format!(".MapIndex(pulumi.String({}))", quote(key, GO)),
        };
    }
    code + if is_pointer { ".Elem()" } else { "" }
}

/// What `Args`, `Array` or `Map` follows in the name of an input type.
fn stem(scope: &mut Scope, ty: Type) -> String {
    match ty.shape() {
        Shape::Array(item) => stem(scope, item) + "Array",
        Shape::Map(item) => stem(scope, item) + "Map",
        Shape::Object(object) => scope.input_type(object),
        Shape::Enum(enumeration) if !enumeration.is_open() => scope.enum_type(enumeration),
        Shape::Union(_) if !ty.enums().is_empty() => "pulumi.String".to_owned(),
        Shape::String | Shape::Enum(_) => "pulumi.String".to_owned(),
        Shape::Integer => "pulumi.Int".to_owned(),
        Shape::Number => "pulumi.Float64".to_owned(),
        Shape::Boolean => "pulumi.Bool".to_owned(),
        Shape::Asset => "pulumi.AssetOrArchive".to_owned(),
        Shape::Any | Shape::Unknown | Shape::Union(_) => "pulumi.".to_owned(),
    }
}

pub fn property(scope: &mut Scope, holder: &Record, field: &Field) -> [String; 2] {
    [scope.names.property(holder.object, field.property) + ":", value(scope, &field.node)]
}

fn fields(scope: &mut Scope, record: &Record) -> String {
    let entries = record.fields.iter().map(|field| property(scope, record, field)).collect_vec();
    block("{", aligned(&entries, starts_new_column), ",", "}", "\t")
}

fn value(scope: &mut Scope, node: &Node) -> String {
    let scalar = |ty: &str| format!("pulumi.{ty}({})", literal(&node.value, GO));
    match &node.value {
        Value::EmptyObject => "pulumi.Any(map[string]any{})".to_owned(),
        Value::Null => "nil".to_owned(),
        Value::Text(_) => scalar("String"),
        Value::Integer(_) => scalar("Int"),
        Value::Number(_) => scalar("Float64"),
        Value::Boolean(_) => scalar("Bool"),
        Value::Asset(_) => scalar("NewFileAsset"),
        &Value::Choice(enumeration, value) => {
            let is_closed = matches!(node.declared.shape(), Shape::Enum(declared) if !declared.is_open());
            let constant = scope.enum_constant(enumeration, value);
            match constant.map(|name| scope.qualified(enumeration.foreign_module(), &name)) {
                Some(constant) if is_closed => constant,
                Some(constant) => format!("pulumi.String({constant})"),
                None if is_closed => {
                    format!("{}({})", scope.enum_type(enumeration), literal(&node.value, GO))
                }
                None => scalar("String"),
            }
        }
        Value::List(item, nodes) => {
            let ty = stem(scope, *item) + "Array";
            let items = nodes.iter().map(|node| value(scope, node)).collect_vec();
            match only_short(&items, SHORT_ITEM) {
                Some(item) => format!("{ty}{{{item}}}"),
                None => block(&format!("{ty}{{"), items, ",", "}", "\t"),
            }
        }
        Value::Map(item, entries) => {
            let open = stem(scope, *item) + "Map{";
            let entries = entries.iter().map(|(key, item)| [quote(key, GO) + ":", value(scope, item)]).collect_vec();
            block(&open, aligned(&entries, starts_new_column), ",", "}", "\t")
        }
        Value::Code(code) => code.clone(),
        Value::TypedConfig { key, default } => {
            let shape = node.declared.shape();
            let ty = by_type(shape, ["Int", "Float64", "Bool", "ToStringArray", "ToStringMap"]);
            let brackets = [["[]string{", "}"], ["map[string]string{", "}"]];
            let read = match default {
                Some(default) => {
                    let default = default_literal(default, GO, brackets, |key, value| format!("{key}: {value}"));
                    // A whole number would make the type `int`.
                    let ty = if matches!(shape, Shape::Number) { "[float64]" } else { "" };
                    format!("configOr{ty}(cfg, \"{key}\", {default})")
                }
                None if is_collection(shape) => {
                    let ty = by_type(shape, ["", "", "", "[]string", "map[string]string"]);
                    format!("configOf[{ty}](cfg, \"{key}\")")
                }
                None => format!("cfg.Require{ty}(\"{key}\")"),
            };
            format!("pulumi.{ty}({read})")
        }
        Value::Dynamic(own) => dynamic(scope, own),
        Value::Template(parts) => {
            format!("pulumi.Sprintf({})", format_arguments(parts, "%s", GO, |own| dynamic(scope, own)))
        }
        Value::Record(record) => format!("&{}Args{}", scope.input_type(record.object), fields(scope, record)),
    }
}

/// gofmt's rule: a long key far from the geometric mean of those above it. Widths include the colon.
fn starts_new_column(above: &[usize], width: usize) -> bool {
    const SMALL: usize = 41;
    let mean = (above.iter().map(|&key| ((key - 1) as f64).ln()).sum::<f64>() / above.len() as f64).exp();
    let ratio = (width - 1) as f64 / mean;
    above.last().max(Some(&width)) > Some(&SMALL) && (2.5 * ratio <= 1.0 || ratio >= 2.5)
}

/// Go refuses a variable that is not used, so one that nothing refers to is exported or discarded.
fn statement(scope: &mut Scope, position: usize, used: &[usize]) -> String {
    let (declaration, variable) = scope.enter(position);
    let inputs = &declaration.inputs;
    let callee = scope.callee();
    let arguments = scope.arguments() + &fields(scope, inputs);
    let (call, last_use) = if scope.names.is_function() {
        // A member without an API version is written by hand, rather than generated from Azure's specification.
        let takes_arguments =
            inputs.object.properties().len() > 0 || declaration.subject.shape().api_version().is_some();
        let arguments = if takes_arguments { format!(", {arguments}") } else { String::new() };
        // A result may hold keys, so it is not exported.
        (format!("{variable} := {callee}(ctx{arguments})\n"), format!("_ = {variable}\n"))
    } else {
        let name = quote(&declaration.name, GO);
        let options =
            scope.awaited(declaration).map(|awaited| format!(", pulumi.DependsOn([]pulumi.Resource{{{awaited}}})"));
        let arguments = arguments + &options.unwrap_or_default();
        (
            format!("{variable}, err := {callee}(ctx, {name}, &{arguments})\nif err != nil {{\n\treturn err\n}}\n"),
            format!("ctx.Export(\"{variable}Id\", {variable}.ID())\n"),
        )
    };
    if used.contains(&position) || declaration.export.is_some() { call } else { call + &last_use }
}

pub fn program(scope: &mut Scope, order: &[usize]) -> String {
    let used = scope.program.declarations.iter().flat_map(|declaration| declaration.dependencies()).collect_vec();
    let mut statements = scope.preamble("cfg := config.New(ctx, \"\")", |name, text| format!("const {name} = {text}"));
    statements.extend(order.iter().map(|&position| statement(scope, position, &used)));
    let defaulted = scope.program.config().into_values().filter(|value| value.default.is_some());
    let (texts, typed): (Vec<_>, Vec<_>) = defaulted.partition(|value| matches!(value.shape, Shape::String));
    let has_collection = scope.program.config().values().any(|value| is_collection(value.shape));
    let helpers =
        [(has_collection || !typed.is_empty()).then_some(CONFIG_OF), (!typed.is_empty()).then_some(CONFIG_OR)];
    let decodes = scope.exports().iter().any(|(_, export)| export.is_base64);
    let standard = [(!texts.is_empty()).then_some("\"cmp\"\n"), decodes.then_some("\"encoding/base64\"\n")];
    let standard = Some(standard.into_iter().flatten().join("")).filter(|lines| !lines.is_empty());
    for (name, export) in scope.exports() {
        let decoding = if export.is_base64 { DECODING } else { "" };
        statements
            .push(format!("ctx.Export(\"{name}\", pulumi.ToSecret({}{decoding}))\n", output(scope, &export.value)));
    }
    scope.modules.insert(PULUMI.to_owned(), "pulumi".to_owned());
    if scope.reads_config() {
        scope.modules.insert(format!("{PULUMI}/config"), "config".to_owned());
    }
    let modules = scope.modules.iter().map(|(path, alias)| import(alias, path));
    let imports = block("import (", standard.into_iter().chain(modules), "", ")", "\t");
    format!(
        "package main\n\n{imports}\n\nfunc main() {{\n\tpulumi.Run(func(ctx *pulumi.Context) error {{\n\
         {}\t\treturn nil\n\t}})\n}}\n{}",
        indent(&statements.join("\n"), "\t\t"),
        helpers.into_iter().flatten().join("")
    )
}
