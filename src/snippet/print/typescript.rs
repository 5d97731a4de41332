//! TypeScript. It imports single modules, which load far sooner than the whole SDK.

use itertools::Itertools;

use super::{Imports, LOGICAL_NAME, Printer};
use crate::sdk::Language::TypeScript as TYPESCRIPT;
use crate::sdk::{SdkNames, case};
use crate::snippet::code::{FOUR_SPACES, block, literal, only_short, quote};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value};
use crate::snippet::variable::variable;

const SHORT_ITEM: usize = 60;
/// What CommonJS and the snippet's own imports declare.
const TAKEN: [&str; 4] = ["exports", "module", "pulumi", "require"];

pub struct TypeScript<'a> {
    names: &'a SdkNames<'a>,
    imports: Imports<'a>,
    needs_pulumi: bool,
}

impl<'a> TypeScript<'a> {
    pub fn new(names: &'a SdkNames<'a>) -> Self {
        Self { names, imports: Imports::new(names), needs_pulumi: false }
    }

    fn field(&mut self, field: &Field) -> String {
        let name = field.name();
        let key = if case::is_identifier(name) { name.to_owned() } else { quote(name, TYPESCRIPT) };
        format!("{key}: {}", self.value(&field.node))
    }

    fn record(&mut self, record: &Record) -> String {
        block("{", record.fields.iter().map(|field| self.field(field)), ",", "}", FOUR_SPACES)
    }

    fn value(&mut self, node: &Node) -> String {
        match &node.value {
            &Value::Choice(enumeration, value) => self.imports.enum_value(enumeration, value),
            Value::Asset(path) => {
                self.needs_pulumi = true;
                format!("new pulumi.asset.FileAsset({})", quote(path, TYPESCRIPT))
            }
            Value::List(_, nodes) => {
                let items = nodes.iter().map(|item| self.value(item)).collect_vec();
                let is_one_record = matches!(nodes[..], [Node { value: Value::Record(_), .. }]);
                if is_one_record || only_short(&items, SHORT_ITEM).is_some() {
                    return format!("[{}]", items[0]);
                }
                block("[", items, ",", "]", FOUR_SPACES)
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
        let takes_arguments = inputs.object.properties().len() > 0;
        let arguments = if takes_arguments { self.record(inputs) } else { String::new() };
        let callee = self.imports.callee();
        let call = if self.names.is_function() {
            format!("{callee}({arguments})")
        } else {
            format!("new {callee}(\"{LOGICAL_NAME}\"{}{arguments})", if takes_arguments { ", " } else { "" })
        };
        let is_taken = |name: &str| TAKEN.contains(&name) || self.imports.has_alias(name);
        let variable = variable(self.names.member, TYPESCRIPT, is_taken);
        let core = if self.needs_pulumi { "import * as pulumi from \"@pulumi/pulumi\";\n" } else { "" };
        let imports =
            self.imports.iter().map(|(alias, path)| format!("import * as {alias} from \"{path}\";\n")).join("");
        format!("{core}{imports}\nconst {variable} = {call};\n")
    }

    fn property(&mut self, _: &Record, field: &Field, _: &Field) -> String {
        self.field(field) + ","
    }
}
