//! Python, laid out as Black would.

use itertools::Itertools;

use super::{Scope, by_type, json_literal};
use crate::schema::Version;
use crate::sdk::Language::Python as PYTHON;
use crate::sdk::case;
use crate::snippet::code::{FOUR_SPACES, block, indent, literal, only_short, quote};
use crate::snippet::value::{Access, Dynamic, Field, Node, Part, Record, Reference, Value};

pub const TAKEN: [&str; 3] = ["base64", "config", "pulumi"];
const PULUMI: &str = "import pulumi";
const WIDTH: usize = 88;
/// Dictionaries have been typed since this release at the latest.
const TYPED_DICTS_SINCE: Version = Version::new(2, 71, 0);

/// Writes one input and all inside it, since classes and dictionaries cannot be nested in each other.
struct Input<'i, 'a> {
    scope: &'i mut Scope<'a>,
    uses_classes: bool,
}

pub fn property(scope: &mut Scope, holder: &Record, field: &Field, top: &Field) -> String {
    // Pulumi turns a dictionary's keys into wire names only where it knows the type, which it
    // does not for a function, nor inside a union until lately.
    let uses_classes = scope.names.is_function() || scope.names.release < TYPED_DICTS_SINCE || top.node.has_union();
    Input { scope, uses_classes }.field(holder, field, 1)
}

impl Input<'_, '_> {
    fn field(&mut self, holder: &Record, field: &Field, depth: usize) -> String {
        let name = self.scope.names.property(holder.object, field.property);
        let is_argument = holder.object.name().is_empty() || self.uses_classes;
        let lead = if is_argument { format!("{name}=") } else { format!("\"{name}\": ") };
        let value = self.value(&field.node, depth, lead.len());
        lead + &value
    }

    /// `lead` is the width of what stands before the value on its line.
    fn value(&mut self, node: &Node, depth: usize, lead: usize) -> String {
        match &node.value {
            Value::Boolean(boolean) => case::capitalized(&boolean.to_string()),
            Value::Null => "None".to_owned(),
            &Value::Choice(enumeration, value) => self.scope.enum_value(enumeration, value),
            Value::Asset(path) => {
                self.scope.others.insert(PULUMI);
                format!("pulumi.FileAsset({})", quote(path, PYTHON))
            }
            Value::List(_, items) => {
                let items = items.iter().map(|item| self.value(item, depth + 1, 0)).collect_vec();
                match only_short(&items, WIDTH.saturating_sub(depth * FOUR_SPACES.len() + lead + "[],".len())) {
                    Some(item) => format!("[{item}]"),
                    None => block("[", items, ",", "]", FOUR_SPACES),
                }
            }
            Value::Map(_, entries) => {
                let entries = entries.iter().map(|(key, item)| {
                    let key = quote(key, PYTHON) + ": ";
                    format!("{key}{}", self.value(item, depth + 1, key.len()))
                });
                block("{", entries, ",", "}", FOUR_SPACES)
            }
            Value::TypedConfig { key, default } => {
                let ty = by_type(node.declared.shape(), ["int", "float", "bool", "object", "object"]);
                match default {
                    Some(default) => {
                        format!("config.get_{ty}(\"{key}\", {})", case::capitalized(&json_literal(default, PYTHON)))
                    }
                    None => format!("config.require_{ty}(\"{key}\")"),
                }
            }
            Value::Dynamic(own) => dynamic(self.scope, own),
            Value::Template(parts) => {
                self.scope.others.insert(PULUMI);
                let parts = parts.iter().map(|part| match part {
                    Part::Text(text) => quote(text, PYTHON),
                    Part::Dynamic(own) => dynamic(self.scope, own),
                });
                block("pulumi.Output.concat(", parts, ",", ")", FOUR_SPACES)
            }
            Value::Record(record) => {
                let fields = record.fields.iter().map(|field| self.field(record, field, depth + 1)).collect_vec();
                if !self.uses_classes {
                    return block("{", fields, ",", "}", FOUR_SPACES);
                }
                block(&format!("{}(", self.scope.input_type(record.object)), fields, ",", ")", FOUR_SPACES)
            }
            scalar => literal(scalar, PYTHON),
        }
    }
}

fn dynamic(scope: &Scope, dynamic: &Dynamic) -> String {
    match dynamic {
        Dynamic::Config(key) => match scope.default_of(key) {
            Some(default) => format!("config.get(\"{key}\", {default})"),
            None => format!("config.require(\"{key}\")"),
        },
        Dynamic::Constant(name) => scope.constants[&**name].clone(),
        Dynamic::Secret(key) => format!("config.require_secret(\"{key}\")"),
        Dynamic::Output(reference) => output(scope, reference),
    }
}

fn output(scope: &Scope, reference: &Reference) -> String {
    let (variable, names) = scope.source(reference);
    let steps = reference.accesses.iter().map(|access| match access {
        Access::Id => ".id".to_owned(),
        Access::Urn => ".urn".to_owned(),
        // Only as an input does it clash with the constructor's parameter.
        &Access::Property(holder, property) => {
            format!(".{}", names.property(holder, property).replace("resource_name_", "resource_name"))
        }
        Access::Index(index) => format!("[{index}]"),
        Access::Key(key) => format!("[{}]", quote(key, PYTHON)),
    });
    // What an output lifts is untyped, but a resource's own optional output is typed as possibly `None`.
    let may_be_none = !names.is_function() && matches!(&reference.accesses[..], [only] if only.is_optional());
    format!("{variable}{}{}", steps.format(""), if may_be_none { ".apply(lambda value: value or \"\")" } else { "" })
}

/// As isort has them: the modules of one package together, and each that is renamed on a line of its own.
fn import_lines(scope: &Scope) -> String {
    let imports = scope.modules.iter().map(|(path, alias)| {
        let (package, module) = path.rsplit_once('.').unwrap_or_default();
        ((package, (module != alias).then_some(alias)), module)
    });
    let lines = imports.into_group_map().into_iter().sorted().map(|((package, alias), modules)| {
        let start = format!("from {package} import ");
        let renaming = alias.map(|alias| format!(" as {alias}")).unwrap_or_default();
        match format!("{start}{}{renaming}", modules.join(", ")) {
            line if line.len() <= WIDTH || alias.is_some() => line + "\n",
            _ => block(&(start + "("), modules.into_iter().map(str::to_owned), ",", ")\n", FOUR_SPACES),
        }
    });
    lines.collect()
}

fn statement(scope: &mut Scope, position: usize) -> String {
    let (declaration, variable) = scope.enter(position);
    let inputs = &declaration.inputs;
    let mut arguments = Vec::from_iter((!scope.names.is_function()).then(|| quote(&declaration.name, PYTHON)));
    arguments.extend(inputs.fields.iter().map(|input| property(scope, inputs, input, input)));
    if let Some(awaited) = scope.awaited(declaration) {
        scope.others.insert(PULUMI);
        arguments.push(format!("opts=pulumi.ResourceOptions(depends_on=[{awaited}])"));
    }
    block(&format!("{variable} = {}(", scope.callee()), arguments, ",", ")\n", FOUR_SPACES)
}

pub fn program(scope: &mut Scope, order: &[usize]) -> String {
    let mut statements = scope.preamble("config = pulumi.Config()", |name, text| format!("{name} = {text}"));
    statements.extend(order.iter().map(|&position| statement(scope, position)));
    let mut standard = "";
    for (name, export) in scope.exports() {
        let mut value = output(scope, &export.value);
        if export.is_base64 {
            standard = "import base64\n\n";
            value = format!(
                "\n{}",
                indent(
                    &format!("{value}.apply(\n{FOUR_SPACES}lambda encoded: base64.b64decode(encoded).decode()\n)\n"),
                    FOUR_SPACES
                )
            );
        }
        let arguments = [quote(&name, PYTHON), format!("pulumi.Output.secret({value})")];
        statements.push(block("pulumi.export(", arguments, ",", ")\n", FOUR_SPACES));
    }
    if scope.reads_config() || !scope.exports.is_empty() {
        scope.others.insert(PULUMI);
    }
    format!("{standard}{}{}\n{}", scope.other_lines(), import_lines(scope), statements.join("\n"))
}
