//! C#. Each module gets an alias, because many of Azure's names are also Pulumi's or .NET's.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Printer;
use crate::schema::{Enum, Shape, Type};
use crate::snippet::code::{FOUR_SPACES, block, indent, literal, only_short};
use crate::snippet::sdk::{Imports, LOGICAL_NAME, Module, Sdk};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value};
use crate::snippet::{Language::CSharp as CSHARP, enums, names};

const SHORT_ITEM: usize = 60;
const GENERIC: &str = "System.Collections.Generic";
const IMMUTABLE: &str = "System.Collections.Immutable";

pub struct CSharp<'a> {
    sdk: &'a Sdk<'a>,
    modules: Imports,
    system: BTreeSet<&'static str>,
}

impl<'a> CSharp<'a> {
    pub fn new(sdk: &'a Sdk<'a>) -> Self {
        Self { sdk, modules: Imports::default(), system: BTreeSet::new() }
    }

    fn qualified(&mut self, foreign: Option<&str>, name: &str) -> String {
        let module = self.modules.add(self.sdk, foreign);
        format!("{}.{name}", self.alias(&module))
    }

    fn alias(&self, module: &Module) -> String {
        let stated = (*module == self.sdk.module).then(|| self.sdk.member.extras().csharp_namespace).flatten();
        match stated {
            Some(stated) => names::identifier(stated.split('.').next().unwrap_or_default()),
            None => names::csharp_namespace(&module.namespace),
        }
    }

    fn using(&self, module: &Module) -> String {
        let version = module.version.map_or_else(String::new, |version| {
            let suffix = version.as_str()[version.date().len()..].replace("privatepreview", "privatePreview");
            format!(".V{}{}", version.date().replace('-', ""), names::pascal(&suffix))
        });
        let (alias, package) = (self.alias(module), self.sdk.package_suffix().replace(['.', '-'], "_"));
        format!("using {alias} = Pulumi.AzureNative{package}.{alias}{version};\n")
    }

    fn enum_type(&mut self, enumeration: Enum) -> String {
        self.qualified(enumeration.foreign_module(), &names::type_name(enumeration.name()))
    }

    /// The type of a value inside a collection.
    fn plain_type(&mut self, ty: Type) -> String {
        match ty.shape() {
            Shape::Array(item) => format!("ImmutableArray<{}>", self.plain_type(item)),
            Shape::Map(item) => format!("ImmutableDictionary<string, {}>", self.plain_type(item)),
            Shape::Object(object) => {
                self.qualified(object.foreign_module(), &format!("Inputs.{}Args", names::type_name(object.name())))
            }
            Shape::Enum(enumeration) if enumeration.is_open() => {
                format!("Union<string, {}>", self.enum_type(enumeration))
            }
            Shape::Enum(enumeration) => self.enum_type(enumeration),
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

    fn field(&mut self, field: &Field) -> String {
        let name = names::pascal(&field.property.extras().csharp_name.unwrap_or_else(|| field.name().to_owned()));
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
        initializer(&format!("new {ty}"), record.fields.iter().map(|field| self.field(field)).collect(), "()")
    }

    fn value(&mut self, node: &Node) -> String {
        match &node.value {
            &Value::Choice(enumeration, value) => match enums::needed_name(self.sdk, enumeration, value) {
                Some(name) => format!("{}.{}", self.enum_type(enumeration), constant(enumeration, &name)),
                None => literal(&node.value, CSHARP),
            },
            Value::Asset(_) => format!("new FileAsset({})", literal(&node.value, CSHARP)),
            Value::Bag => {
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

fn constant(enumeration: Enum, name: &str) -> String {
    let constant = enums::constant(enumeration, name);
    if constant == "Equals" { constant + "Value" } else { constant }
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
        let sdk = self.sdk;
        let class = self.qualified(None, &names::type_name(sdk.member.name()));
        let call = match sdk.is_function() {
            true if inputs.object.properties().len() == 0 => format!("{class}.Invoke()"),
            true => format!("{class}.Invoke({})", self.record(&format!("{class}InvokeArgs"), inputs)),
            false => format!("new {class}(\"{LOGICAL_NAME}\", {})", self.record(&format!("{class}Args"), inputs)),
        };
        let variable = names::variable(sdk.member, CSHARP, |name| name == "args");
        let system = self.system.iter().map(|namespace| format!("using {namespace};\n")).join("");
        let modules = self.modules.iter().map(|module| self.using(module)).join("");
        let statement = indent(&format!("var {variable} = {call};\n"), FOUR_SPACES);
        format!("{system}using Pulumi;\n{modules}\nreturn await Deployment.RunAsync(() =>\n{{\n{statement}}});\n")
    }

    fn property(&mut self, _: &Record, field: &Field, _: &Field) -> String {
        self.field(field) + ","
    }
}
