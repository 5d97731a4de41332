//! TypeScript. It imports single modules, which load far sooner than the whole SDK.

use itertools::Itertools;

use super::Printer;
use crate::snippet::code::{FOUR_SPACES, block, literal, only_short, quote};
use crate::snippet::sdk::{Imports, LOGICAL_NAME, Module, Sdk};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value};
use crate::snippet::{Language::TypeScript as TYPESCRIPT, enums, names};

const SHORT_ITEM: usize = 60;
/// What CommonJS and the snippet's own imports declare.
const TAKEN: [&str; 4] = ["exports", "module", "pulumi", "require"];

pub struct TypeScript<'a> {
    sdk: &'a Sdk<'a>,
    modules: Imports,
    needs_pulumi: bool,
}

impl<'a> TypeScript<'a> {
    pub fn new(sdk: &'a Sdk<'a>) -> Self {
        Self { sdk, modules: Imports::default(), needs_pulumi: false }
    }

    fn qualified(&mut self, foreign: Option<&str>, name: &str) -> String {
        let module = self.modules.add(self.sdk, foreign);
        let inner = self.sdk.local.map_or_else(String::new, |_| names::identifier(&module.namespace) + ".");
        format!("{}.{inner}{name}", self.alias(&module))
    }

    fn alias(&self, module: &Module) -> String {
        names::identifier(&Module { version: self.sdk.local.or(module.version), ..module.clone() }.path("_"))
    }

    fn import(&self, module: &Module) -> String {
        let path = if self.sdk.local.is_some() { self.sdk.package_suffix() } else { format!("/{}", module.path("/")) };
        format!("import * as {} from \"@pulumi/azure-native{path}\";\n", self.alias(module))
    }

    fn field(&mut self, field: &Field) -> String {
        let name = field.name();
        let key = if names::is_identifier(name) { name.to_owned() } else { quote(name, TYPESCRIPT) };
        format!("{key}: {}", self.value(&field.node))
    }

    fn record(&mut self, record: &Record) -> String {
        block("{", record.fields.iter().map(|field| self.field(field)), ",", "}", FOUR_SPACES)
    }

    fn value(&mut self, node: &Node) -> String {
        match &node.value {
            choice @ &Value::Choice(enumeration, value) => match enums::known_name(self.sdk, enumeration, value) {
                Some(name) => {
                    let ty = self.qualified(enumeration.foreign_module(), &names::type_name(enumeration.name()));
                    format!("{ty}.{}", enums::constant(enumeration, &name))
                }
                None => literal(choice, TYPESCRIPT),
            },
            Value::Asset(path) => {
                self.needs_pulumi = true;
                format!("new pulumi.asset.FileAsset({})", quote(path, TYPESCRIPT))
            }
            Value::List(_, nodes) => {
                let items = nodes.iter().map(|item| self.value(item)).collect_vec();
                let is_one_record = matches!(nodes[..], [Node { value: Value::Record(_), .. }]);
                match is_one_record || only_short(&items, SHORT_ITEM).is_some() {
                    true => format!("[{}]", items[0]),
                    false => block("[", items, ",", "]", FOUR_SPACES),
                }
            }
            Value::Map(_, entry) => {
                let entry = entry.iter().map(|entry| format!("\"{MAP_KEY}\": {}", self.value(entry)));
                block("{", entry, ",", "}", FOUR_SPACES)
            }
            Value::Record(record) => self.record(record),
            Value::Null => "undefined!".to_owned(),
            scalar => literal(scalar, TYPESCRIPT),
        }
    }
}

impl Printer for TypeScript<'_> {
    fn program(&mut self, inputs: &Record) -> String {
        let sdk = self.sdk;
        let takes_arguments = inputs.object.properties().len() > 0;
        let arguments = if takes_arguments { self.record(inputs) } else { String::new() };
        let name = if sdk.is_function() { names::function_name } else { names::type_name }(sdk.member.name());
        let callee = self.qualified(None, &name);
        let call = match sdk.is_function() {
            true => format!("{callee}Output({arguments})"),
            false if takes_arguments => format!("new {callee}(\"{LOGICAL_NAME}\", {arguments})"),
            false => format!("new {callee}(\"{LOGICAL_NAME}\")"),
        };
        let is_taken = |name: &str| TAKEN.contains(&name) || self.modules.iter().any(|it| self.alias(it) == name);
        let variable = names::variable(sdk.member, TYPESCRIPT, is_taken);
        let core = if self.needs_pulumi { "import * as pulumi from \"@pulumi/pulumi\";\n" } else { "" };
        let imports = self.modules.iter().map(|module| self.import(module)).join("");
        format!("{core}{imports}\nconst {variable} = {call};\n")
    }

    fn property(&mut self, _: &Record, field: &Field, _: &Field) -> String {
        self.field(field) + ","
    }
}
