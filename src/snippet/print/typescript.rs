//! TypeScript. It imports single modules, which load far sooner than the whole SDK.

use itertools::Itertools;

use super::{Scope, by_type, json_literal};
use crate::schema::Shape;
use crate::sdk::Language::TypeScript as TYPESCRIPT;
use crate::sdk::case;
use crate::snippet::code::{FOUR_SPACES, block, escaped, joined, literal, only_short, quote};
use crate::snippet::value::{Access, Dynamic, Field, Node, Record, Reference, Value};

const SHORT_ITEM: usize = 60;
/// What CommonJS and the snippet's own imports declare.
pub const TAKEN: [&str; 5] = ["config", "exports", "module", "pulumi", "require"];

const PULUMI: &str = "import * as pulumi from \"@pulumi/pulumi\";";

pub fn property(scope: &mut Scope, field: &Field) -> String {
    entry(scope, field.name(), &field.node)
}

fn entry(scope: &mut Scope, name: &str, node: &Node) -> String {
    let key = match name {
        // Written plainly, it would set the object's prototype.
        "__proto__" => format!("[\"{name}\"]"),
        _ if case::is_identifier(name) => name.to_owned(),
        _ => quote(name, TYPESCRIPT),
    };
    format!("{key}: {}", value(scope, node))
}

fn dynamic(scope: &Scope, dynamic: &Dynamic) -> String {
    match dynamic {
        Dynamic::Config(key) => match scope.default_of(key) {
            Some(default) => format!("(config.get(\"{key}\") ?? {default})"),
            None => format!("config.require(\"{key}\")"),
        },
        Dynamic::Constant(name) => scope.constants[&**name].clone(),
        Dynamic::Secret(key) => format!("config.requireSecret(\"{key}\")"),
        Dynamic::Output(reference) => output(scope, reference),
    }
}

/// An output lifts what lies inside it, but only `apply` can assert that an optional part is there.
fn output(scope: &Scope, reference: &Reference) -> String {
    let (variable, names) = scope.source(reference);
    let steps = reference.accesses.iter().map(|access| match access {
        Access::Id => ".id".to_owned(),
        Access::Urn => ".urn".to_owned(),
        Access::Property(_, property) if case::is_identifier(property.name()) => format!(".{}", property.name()),
        Access::Property(_, property) => format!("[{}]", quote(property.name(), TYPESCRIPT)),
        Access::Index(index) => format!("[{index}]"),
        Access::Key(key) => format!("[{}]", quote(key, TYPESCRIPT)),
    });
    if !reference.accesses.iter().any(Access::is_optional) {
        return format!("{variable}{}", steps.format(""));
    }
    let asserted = |access: &Access| if access.is_optional() { "!" } else { "" };
    let mut steps = steps.zip(reference.accesses.iter().map(asserted));
    let (field, mark) = if names.is_function() { Default::default() } else { steps.next().unwrap_or_default() };
    format!("{variable}{field}.apply(value => value{mark}{})", steps.map(|(step, mark)| step + mark).join(""))
}

fn object(scope: &mut Scope, record: &Record) -> String {
    block("{", record.fields.iter().map(|field| property(scope, field)), ",", "}", FOUR_SPACES)
}

fn value(scope: &mut Scope, node: &Node) -> String {
    match &node.value {
        &Value::Choice(enumeration, value) => scope.enum_value(enumeration, value),
        Value::Asset(path) => {
            scope.others.insert(PULUMI);
            format!("new pulumi.asset.FileAsset({})", quote(path, TYPESCRIPT))
        }
        Value::List(_, nodes) => {
            let items = nodes.iter().map(|item| value(scope, item)).collect_vec();
            let is_one_record = matches!(nodes[..], [Node { value: Value::Record(_), .. }]);
            if is_one_record || only_short(&items, SHORT_ITEM).is_some() {
                return format!("[{}]", items[0]);
            }
            block("[", items, ",", "]", FOUR_SPACES)
        }
        Value::Map(_, entries) => {
            block("{", entries.iter().map(|(key, item)| entry(scope, key, item)), ",", "}", FOUR_SPACES)
        }
        Value::TypedConfig { key, default } => {
            let ty = by_type(
                node.declared.shape(),
                ["Number", "Number", "Boolean", "Object<string[]>", "Object<Record<string, string>>"],
            );
            match default {
                Some(default) => format!("config.get{ty}(\"{key}\") ?? {}", json_literal(default, TYPESCRIPT)),
                None => format!("config.require{ty}(\"{key}\")"),
            }
        }
        Value::Dynamic(own) => dynamic(scope, own),
        Value::Template(parts) => {
            scope.others.insert(PULUMI);
            let text = |text: &str| escaped(text, TYPESCRIPT).replace('`', "\\`").replace("${", "\\${");
            format!("pulumi.interpolate`{}`", joined(parts, text, |own| format!("${{{}}}", dynamic(scope, own))))
        }
        Value::Record(record) => object(scope, record),
        Value::Null if !matches!(node.declared.shape(), Shape::Any) => "undefined!".to_owned(),
        scalar => literal(scalar, TYPESCRIPT),
    }
}

fn statement(scope: &mut Scope, position: usize) -> String {
    let (declaration, variable) = scope.enter(position);
    let takes_arguments = declaration.inputs.object.properties().len() > 0;
    let name = (!scope.names.is_function()).then(|| quote(&declaration.name, TYPESCRIPT));
    let new = if name.is_some() { "new " } else { "" };
    let options = scope.awaited(declaration).map(|awaited| format!("{{ dependsOn: [{awaited}] }}"));
    let arguments =
        name.into_iter().chain(takes_arguments.then(|| object(scope, &declaration.inputs))).chain(options).join(", ");
    format!("const {variable} = {new}{}({arguments});\n", scope.callee())
}

pub fn program(scope: &mut Scope, order: &[usize]) -> String {
    let mut statements =
        scope.preamble("const config = new pulumi.Config();", |name, text| format!("const {name} = {text};"));
    statements.extend(order.iter().map(|&position| statement(scope, position)));
    for (name, export) in scope.exports() {
        let decoding =
            if export.is_base64 { ".apply(encoded => Buffer.from(encoded, \"base64\").toString())" } else { "" };
        statements.push(format!("export const {name} = pulumi.secret({}{decoding});\n", output(scope, &export.value)));
    }
    if scope.reads_config() || !scope.exports.is_empty() {
        scope.others.insert(PULUMI);
    }
    let modules = scope.lines(|alias, path| format!("import * as {alias} from \"{path}\";"));
    format!("{}{modules}\n{}", scope.other_lines(), statements.join("\n"))
}
