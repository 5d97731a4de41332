//! Go, laid out as gofmt would.

use itertools::Itertools;

use super::Printer;
use super::go_names::GoNames;
use crate::schema::{Enum, Shape, Type};
use crate::snippet::code::{aligned, block, indent, literal, only_short};
use crate::snippet::sdk::{Imports, LOCAL_GO_MODULE, LOGICAL_NAME, Module, Sdk};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value};
use crate::snippet::{Language::Go as GO, enums, names};

const REPOSITORY: &str = "github.com/pulumi/pulumi-azure-native-sdk";
const SHORT_ITEM: usize = 50;
/// The snippet's own names, and the predeclared ones that it uses.
const TAKEN: [&str; 7] = ["any", "ctx", "err", "error", "main", "pulumi", "string"];
/// Every resource has methods by these names.
const RESERVED_FIELDS: [&str; 4] = ["ElementType", "GetProvider", "ID", "URN"];

pub struct Go<'a> {
    sdk: &'a Sdk<'a>,
    names: GoNames<'a>,
    modules: Imports,
}

impl<'a> Go<'a> {
    pub fn new(sdk: &'a Sdk<'a>) -> Self {
        Self { sdk, names: GoNames::new(&sdk.neighbours), modules: Imports::default() }
    }

    fn qualified(&mut self, foreign: Option<&str>, name: &str) -> String {
        let module = self.modules.add(self.sdk, foreign);
        format!("{}.{name}", names::identifier(&module.namespace))
    }

    fn import(&self, Module { namespace, version }: &Module) -> String {
        let major = self.sdk.release.major;
        let major = if major > 1 { format!("/v{major}") } else { String::new() };
        // Each namespace is a Go module, but 3.17.0's shared types are packages of the root module.
        let path = match *namespace == self.sdk.module.namespace {
            true => format!("{REPOSITORY}/{namespace}{major}"),
            false => format!("{REPOSITORY}{major}/{namespace}"),
        };
        let alias = names::identifier(namespace);
        match version {
            _ if self.sdk.local.is_some() => format!("\"{LOCAL_GO_MODULE}/{namespace}\""),
            Some(version) => format!("{alias} \"{path}/{}\"", version.module()),
            None => format!("\"{path}\""),
        }
    }

    fn enum_type(&mut self, enumeration: Enum) -> String {
        let name = match enumeration.foreign_module() {
            Some(_) => names::type_name(enumeration.name()),
            None => self.names.enumeration(enumeration.name()),
        };
        self.qualified(enumeration.foreign_module(), &name)
    }

    /// What `Args`, `Array` or `Map` follows in the name of an input type.
    fn stem(&mut self, ty: Type) -> String {
        match ty.shape() {
            Shape::Array(item) => self.stem(item) + "Array",
            Shape::Map(item) => self.stem(item) + "Map",
            Shape::Object(object) => {
                let name = match object.foreign_module() {
                    Some(_) => names::type_name(object.name()),
                    None => self.names.object(object.name()),
                };
                self.qualified(object.foreign_module(), &name)
            }
            Shape::Enum(enumeration) if !enumeration.is_open() => self.enum_type(enumeration),
            Shape::Union(_) if !ty.enums().is_empty() => "pulumi.String".to_owned(),
            Shape::String | Shape::Enum(_) => "pulumi.String".to_owned(),
            Shape::Integer => "pulumi.Int".to_owned(),
            Shape::Number => "pulumi.Float64".to_owned(),
            Shape::Boolean => "pulumi.Bool".to_owned(),
            Shape::Asset => "pulumi.AssetOrArchive".to_owned(),
            Shape::Any | Shape::Unknown | Shape::Union(_) => "pulumi.".to_owned(),
        }
    }

    fn entry(&mut self, field: &Field) -> (String, String) {
        let name = names::pascal(field.name());
        let mark = if RESERVED_FIELDS.contains(&name.as_str()) { "_" } else { "" };
        (format!("{name}{mark}:"), self.value(&field.node))
    }

    fn record(&mut self, ty: &str, record: &Record) -> String {
        let entries = record.fields.iter().map(|field| self.entry(field)).collect_vec();
        block(&format!("{ty}{{"), aligned(&entries, starts_new_column), ",", "}", "\t")
    }

    fn value(&mut self, node: &Node) -> String {
        let scalar = |ty: &str| format!("pulumi.{ty}({})", literal(&node.value, GO));
        match &node.value {
            Value::Bag => "pulumi.Any(map[string]any{})".to_owned(),
            Value::Null => "nil".to_owned(),
            Value::Text(_) => scalar("String"),
            Value::Integer(_) => scalar("Int"),
            Value::Number(_) => scalar("Float64"),
            Value::Boolean(_) => scalar("Bool"),
            Value::Asset(_) => scalar("NewFileAsset"),
            &Value::Choice(enumeration, value) => {
                let is_closed = matches!(node.declared.shape(), Shape::Enum(declared) if !declared.is_open());
                match (enums::known_name(self.sdk, enumeration, value), is_closed) {
                    (Some(name), true) => self.enum_type(enumeration) + &enums::go_suffix(&name),
                    (Some(name), false) => {
                        format!("pulumi.String({}{})", self.enum_type(enumeration), enums::go_suffix(&name))
                    }
                    (None, true) => format!("{}({})", self.enum_type(enumeration), literal(&node.value, GO)),
                    (None, false) => scalar("String"),
                }
            }
            Value::List(item, nodes) => {
                let ty = self.stem(*item) + "Array";
                let items = nodes.iter().map(|node| self.value(node)).collect_vec();
                match only_short(&items, SHORT_ITEM) {
                    Some(item) => format!("{ty}{{{item}}}"),
                    None => block(&format!("{ty}{{"), items, ",", "}", "\t"),
                }
            }
            Value::Map(item, entry) => {
                let open = self.stem(*item) + "Map{";
                block(&open, entry.iter().map(|entry| format!("\"{MAP_KEY}\": {}", self.value(entry))), ",", "}", "\t")
            }
            Value::Record(record) => {
                let ty = format!("&{}Args", self.stem(record.object.ty()));
                self.record(&ty, record)
            }
        }
    }
}

/// gofmt's rule: a long key far from the geometric mean of those above it. Widths include the colon.
fn starts_new_column(above: &[usize], width: usize) -> bool {
    const SMALL: usize = 41;
    let mean = (above.iter().map(|&it| ((it - 1) as f64).ln()).sum::<f64>() / above.len() as f64).exp();
    let ratio = (width - 1) as f64 / mean;
    above.last().max(Some(&width)) > Some(&SMALL) && (2.5 * ratio <= 1.0 || ratio >= 2.5)
}

impl Printer for Go<'_> {
    fn program(&mut self, inputs: &Record) -> String {
        let sdk = self.sdk;
        let (callee, arguments) = if sdk.is_function() {
            let function = self.names.function(sdk.member.name());
            let callee = self.qualified(None, &format!("{function}Output"));
            // Only a hand-written function goes without an empty set of arguments.
            let takes_arguments = inputs.object.properties().len() > 0 || sdk.shape.api_version().is_some();
            let arguments = takes_arguments.then(|| format!(", {}", self.record(&format!("{callee}Args"), inputs)));
            (callee, arguments.unwrap_or_default())
        } else {
            let resource = self.names.resource(sdk.member.name());
            let ty = format!("&{}Args", self.qualified(None, &resource));
            (
                self.qualified(None, &format!("New{resource}")),
                format!(", \"{LOGICAL_NAME}\", {}", self.record(&ty, inputs)),
            )
        };
        let is_taken = |name: &str| TAKEN.contains(&name) || self.modules.iter().any(|it| it.namespace == name);
        let variable = names::variable(sdk.member, GO, is_taken);
        let statements = match sdk.is_function() {
            // A result may hold keys, so it is not exported.
            true => format!("{variable} := {callee}(ctx{arguments})\n_ = {variable}\n"),
            false => format!(
                "{variable}, err := {callee}(ctx{arguments})\nif err != nil {{\n\treturn err\n}}\n\
                 ctx.Export(\"{variable}Id\", {variable}.ID())\n"
            ),
        };
        let imports = self.modules.iter().map(|module| self.import(module)).collect_vec();
        let imports = imports.into_iter().sorted_by_key(|line| line.split('"').nth(1).map(str::to_owned));
        let imports =
            block("import (", imports.chain(["\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"".into()]), "", ")", "\t");
        format!(
            "package main\n\n{imports}\n\nfunc main() {{\n\tpulumi.Run(func(ctx *pulumi.Context) error {{\n\
             {}\t\treturn nil\n\t}})\n}}\n",
            indent(&statements, "\t\t")
        )
    }

    fn property(&mut self, _: &Record, field: &Field, _: &Field) -> String {
        let (key, value) = self.entry(field);
        format!("{key} {value},")
    }
}
