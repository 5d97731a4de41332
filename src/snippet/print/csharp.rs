//! C#. Each module gets an alias, because many of Azure's names are also Pulumi's or .NET's.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Imports, LOGICAL_NAME, Printer};
use crate::schema::{Shape, Type};
use crate::sdk::Language::CSharp as CSHARP;
use crate::sdk::SdkNames;
use crate::snippet::code::{FOUR_SPACES, block, indent, literal, only_short};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value};
use crate::snippet::variable::variable;

const SHORT_ITEM: usize = 60;
const GENERIC: &str = "System.Collections.Generic";
const IMMUTABLE: &str = "System.Collections.Immutable";

pub struct CSharp<'a> {
    names: &'a SdkNames<'a>,
    imports: Imports<'a>,
    /// The namespaces of .NET that the snippet uses.
    system: BTreeSet<&'static str>,
}

impl<'a> CSharp<'a> {
    pub fn new(names: &'a SdkNames<'a>) -> Self {
        Self { names, imports: Imports::new(names), system: BTreeSet::new() }
    }

    /// The type of a value inside a collection.
    fn plain_type(&mut self, ty: Type) -> String {
        match ty.shape() {
            Shape::Array(item) => format!("ImmutableArray<{}>", self.plain_type(item)),
            Shape::Map(item) => format!("ImmutableDictionary<string, {}>", self.plain_type(item)),
            Shape::Object(object) => self.imports.input_type(object),
            Shape::Enum(enumeration) if enumeration.is_open() => {
                format!("Union<string, {}>", self.imports.enum_type(enumeration))
            }
            Shape::Enum(enumeration) => self.imports.enum_type(enumeration),
            Shape::Union(union) if union.choices().len() == 2 && ty.enums().is_empty() => {
                format!("Union<{}>", union.choices().map(|choice| self.plain_type(choice)).join(", "))
            }
            Shape::String => "string".to_owned(),
            Shape::Integer => "int".to_owned(),
            Shape::Number => "double".to_owned(),
            Shape::Boolean => "bool".to_owned(),
            Shape::Asset => "AssetOrArchive".to_owned(),
            Shape::Any | Shape::Unknown | Shape::Union(_) => "object".to_owned(),
        }
    }

    fn field(&mut self, holder: &Record, field: &Field) -> String {
        let name = self.names.property(holder.object, field.property);
        // A list or a map is there already, and an initializer adds to it.
        let mut head = format!("{name} =");
        let items = match (&field.node.value, field.node.declared.shape()) {
            (Value::List(item, nodes), Shape::Array(_)) => {
                // Adding an object is ambiguous, as it might be a whole list.
                if self.plain_type(*item) == "object" {
                    head.push_str(" new object[]");
                }
                nodes.iter().map(|node| self.value(node)).collect_vec()
            }
            (Value::Map(_, entry), Shape::Map(_)) => {
                entry.iter().map(|entry| format!("{{ \"{MAP_KEY}\", {} }}", self.value(entry))).collect()
            }
            _ => return format!("{head} {}", self.value(&field.node)),
        };
        match only_short(&items, SHORT_ITEM).filter(|item| !item.starts_with('{')) {
            Some(item) => format!("{head} {{ {item} }}"),
            None => initializer(&head, items, " { }"),
        }
    }

    fn record(&mut self, ty: &str, record: &Record) -> String {
        initializer(&format!("new {ty}"), record.fields.iter().map(|field| self.field(record, field)).collect(), "()")
    }

    fn value(&mut self, node: &Node) -> String {
        match &node.value {
            &Value::Choice(enumeration, value) => self.imports.enum_value(enumeration, value),
            Value::Asset(_) => format!("new FileAsset({})", literal(&node.value, CSHARP)),
            Value::EmptyObject => {
                self.system.insert(GENERIC);
                "new Dictionary<string, object>()".to_owned()
            }
            Value::Null => "null!".to_owned(),
            Value::List(item, nodes) => {
                self.system.insert(IMMUTABLE);
                let items = nodes.iter().map(|node| self.value(node)).join(", ");
                format!("ImmutableArray.Create<{}>({items})", self.plain_type(*item))
            }
            Value::Map(item, entry) => {
                self.system.insert(IMMUTABLE);
                let added = entry.iter().map(|entry| format!(".Add(\"{MAP_KEY}\", {})", self.value(entry))).join("");
                format!("ImmutableDictionary<string, {}>.Empty{added}", self.plain_type(*item))
            }
            Value::Record(record) => {
                let ty = self.plain_type(record.object.ty());
                self.record(&ty, record)
            }
            scalar => literal(scalar, CSHARP),
        }
    }
}

fn initializer(head: &str, items: Vec<String>, if_empty: &str) -> String {
    if items.is_empty() {
        format!("{head}{if_empty}")
    } else {
        block(&format!("{head}\n{{"), items, ",", "}", FOUR_SPACES)
    }
}

impl Printer for CSharp<'_> {
    fn program(&mut self, inputs: &Record) -> String {
        let callee = self.imports.callee();
        let ty = self.imports.arguments();
        let call = if !self.names.is_function() {
            format!("new {callee}(\"{LOGICAL_NAME}\", {})", self.record(&ty, inputs))
        } else if inputs.object.properties().len() > 0 {
            format!("{callee}({})", self.record(&ty, inputs))
        } else {
            format!("{callee}()")
        };
        let variable = variable(self.names.member, CSHARP, |name| name == "args");
        let system = self.system.iter().map(|namespace| format!("using {namespace};\n")).join("");
        let modules = self.imports.iter().map(|(alias, path)| format!("using {alias} = {path};\n")).join("");
        let statement = indent(&format!("var {variable} = {call};\n"), FOUR_SPACES);
        format!("{system}using Pulumi;\n{modules}\nreturn await Deployment.RunAsync(() =>\n{{\n{statement}}});\n")
    }

    fn property(&mut self, holder: &Record, field: &Field, _: &Field) -> String {
        self.field(holder, field) + ","
    }
}
