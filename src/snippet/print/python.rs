//! Python, laid out as Black would.

use itertools::Itertools;

use super::Printer;
use crate::schema::{Shape, Type, Version};
use crate::snippet::code::{FOUR_SPACES, block, literal, only_short, quote};
use crate::snippet::sdk::{Imports, LOGICAL_NAME, Module, Sdk};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value};
use crate::snippet::{Language::Python as PYTHON, enums, names};

const WIDTH: usize = 88;
/// Dictionaries have been typed since this release at the latest.
const TYPED_DICTS_SINCE: Version = Version::new(2, 71, 0);

pub struct Python<'a> {
    sdk: &'a Sdk<'a>,
    modules: Imports,
    needs_pulumi: bool,
    uses_classes: bool,
}

impl<'a> Python<'a> {
    pub fn new(sdk: &'a Sdk<'a>) -> Self {
        Self { sdk, modules: Imports::default(), needs_pulumi: false, uses_classes: false }
    }

    /// Pulumi turns a dictionary's keys into wire names only where it knows the type, which it
    /// does not for a function, nor inside a union until lately. The two forms cannot be nested in each other.
    fn choose_form(&mut self, top: &Field) {
        self.uses_classes = self.sdk.is_function() || self.sdk.release < TYPED_DICTS_SINCE || has_union(&top.node);
    }

    fn qualified(&mut self, foreign: Option<&str>, name: &str) -> String {
        let module = self.modules.add(self.sdk, foreign);
        format!("{}.{name}", self.alias(&module))
    }

    fn alias(&self, module: &Module) -> String {
        names::identifier(&module.path("_"))
    }

    fn import(&self, module: &Module) -> String {
        let package = format!("pulumi_azure_native{}", names::identifier(&self.sdk.package_suffix()));
        let namespace = names::identifier(&module.namespace);
        match module.version {
            Some(version) => {
                let version = names::identifier(&version.module());
                format!("from {package}.{namespace} import {version} as {}\n", self.alias(module))
            }
            None => format!("from {package} import {namespace}\n"),
        }
    }

    fn field(&mut self, holder: &Record, field: &Field, depth: usize) -> String {
        let name = names::python(field.name());
        let is_top = holder.object.name().is_empty();
        // A resource's constructor has parameters of its own by these names.
        let is_taken = is_top && !self.sdk.is_function() && ["resource_name", "opts"].contains(&name.as_str());
        let lead = match is_top || self.uses_classes {
            true => format!("{name}{}=", if is_taken { "_" } else { "" }),
            false => format!("\"{name}\": "),
        };
        let value = self.value(&field.node, depth, lead.len());
        lead + &value
    }

    fn value(&mut self, node: &Node, depth: usize, lead: usize) -> String {
        match &node.value {
            Value::Boolean(boolean) => names::capitalized(&boolean.to_string()),
            Value::Null => "None".to_owned(),
            &Value::Choice(enumeration, value) => {
                let class = self.qualified(enumeration.foreign_module(), &names::type_name(enumeration.name()));
                format!("{class}.{}", enums::python(enumeration, value))
            }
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
                let suffix = if self.sdk.is_function() { "" } else { "Args" };
                let class = self.qualified(record.object.foreign_module(), &names::type_name(record.object.name()));
                block(&format!("{class}{suffix}("), fields, ",", ")", FOUR_SPACES)
            }
            scalar => literal(scalar, PYTHON),
        }
    }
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
        let sdk = self.sdk;
        let mut arguments = Vec::from_iter((!sdk.is_function()).then(|| quote(LOGICAL_NAME, PYTHON)));
        for field in &inputs.fields {
            self.choose_form(field);
            arguments.push(self.field(inputs, field, 1));
        }
        let name = match sdk.is_function() {
            true => names::python(sdk.member.name()) + "_output",
            false => names::type_name(sdk.member.name()),
        };
        let callee = self.qualified(None, &name);
        let is_taken = |name: &str| name == "pulumi" || self.modules.iter().any(|module| self.alias(module) == name);
        let variable = names::variable(sdk.member, PYTHON, is_taken);
        let call = block(&format!("{variable} = {callee}("), arguments, ",", ")", FOUR_SPACES);
        let core = if self.needs_pulumi { "import pulumi\n" } else { "" };
        format!("{core}{}\n{call}\n", self.modules.iter().map(|module| self.import(module)).join(""))
    }

    fn property(&mut self, holder: &Record, field: &Field, top: &Field) -> String {
        self.choose_form(top);
        self.field(holder, field, 1) + ","
    }
}
