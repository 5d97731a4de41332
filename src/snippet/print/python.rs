//! Python, laid out as Black would.

use itertools::Itertools;

use super::{Imports, LOGICAL_NAME, Printer};
use crate::schema::{Shape, Type, Version};
use crate::sdk::Language::Python as PYTHON;
use crate::sdk::{SdkNames, case};
use crate::snippet::code::{FOUR_SPACES, block, literal, only_short, quote};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value};
use crate::snippet::variable::variable;

const WIDTH: usize = 88;
/// Dictionaries have been typed since this release at the latest.
const TYPED_DICTS_SINCE: Version = Version::new(2, 71, 0);

pub struct Python<'a> {
    names: &'a SdkNames<'a>,
    imports: Imports<'a>,
    needs_pulumi: bool,
    uses_classes: bool,
}

impl<'a> Python<'a> {
    pub fn new(names: &'a SdkNames<'a>) -> Self {
        Self { names, imports: Imports::new(names), needs_pulumi: false, uses_classes: false }
    }

    /// Pulumi turns a dictionary's keys into wire names only where it knows the type, which it
    /// does not for a function, nor inside a union until lately. The two forms cannot be nested in each other.
    fn choose_form(&mut self, top: &Field) {
        self.uses_classes = self.names.is_function() || self.names.release < TYPED_DICTS_SINCE || has_union(&top.node);
    }

    fn field(&mut self, holder: &Record, field: &Field, depth: usize) -> String {
        let name = self.names.property(holder.object, field.property);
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
            &Value::Choice(enumeration, value) => self.imports.enum_value(enumeration, value),
            Value::Asset(path) => {
                self.needs_pulumi = true;
                format!("pulumi.FileAsset({})", quote(path, PYTHON))
            }
            Value::List(_, items) => {
                let items = items.iter().map(|item| self.value(item, depth + 1, 0)).collect_vec();
                match only_short(&items, WIDTH.saturating_sub(depth * FOUR_SPACES.len() + lead + "[],".len())) {
                    Some(item) => format!("[{item}]"),
                    None => block("[", items, ",", "]", FOUR_SPACES),
                }
            }
            Value::Map(_, entry) => {
                let key = format!("\"{MAP_KEY}\": ");
                let entry = entry.iter().map(|entry| format!("{key}{}", self.value(entry, depth + 1, key.len())));
                block("{", entry, ",", "}", FOUR_SPACES)
            }
            Value::Record(record) => {
                let fields = record.fields.iter().map(|field| self.field(record, field, depth + 1)).collect_vec();
                if !self.uses_classes {
                    return block("{", fields, ",", "}", FOUR_SPACES);
                }
                block(&format!("{}(", self.imports.input_type(record.object)), fields, ",", ")", FOUR_SPACES)
            }
            scalar => literal(scalar, PYTHON),
        }
    }
}

fn import((alias, path): (String, String)) -> String {
    let (package, module) = path.rsplit_once('.').unwrap_or_default();
    let renaming = if module == alias { String::new() } else { format!(" as {alias}") };
    format!("from {package} import {module}{renaming}\n")
}

fn has_union(node: &Node) -> bool {
    fn is_union(ty: Type) -> bool {
        match ty.shape() {
            Shape::Array(item) | Shape::Map(item) => is_union(item),
            shape => matches!(shape, Shape::Union(_)),
        }
    }
    let has_union_inside = |record: &&Record| record.fields.iter().any(|field| has_union(&field.node));
    node.records().iter().any(|record| is_union(node.declared) || has_union_inside(record))
}

impl Printer for Python<'_> {
    fn program(&mut self, inputs: &Record) -> String {
        let mut arguments = Vec::from_iter((!self.names.is_function()).then(|| quote(LOGICAL_NAME, PYTHON)));
        for field in &inputs.fields {
            self.choose_form(field);
            arguments.push(self.field(inputs, field, 1));
        }
        let callee = self.imports.callee();
        let variable = variable(self.names.member, PYTHON, |name| name == "pulumi" || self.imports.has_alias(name));
        let call = block(&format!("{variable} = {callee}("), arguments, ",", ")", FOUR_SPACES);
        let core = if self.needs_pulumi { "import pulumi\n" } else { "" };
        format!("{core}{}\n{call}\n", self.imports.iter().map(import).join(""))
    }

    fn property(&mut self, holder: &Record, field: &Field, top: &Field) -> String {
        self.choose_form(top);
        self.field(holder, field, 1) + ","
    }
}
