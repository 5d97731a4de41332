//! Go, laid out as gofmt would.

use itertools::Itertools;

use super::{Imports, LOGICAL_NAME, Printer};
use crate::schema::{Member, Shape, Type};
use crate::sdk::Language::Go as GO;
use crate::sdk::{Module, SdkNames};
use crate::snippet::code::{aligned, block, indent, literal, only_short};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value};
use crate::snippet::variable::variable;

const SHORT_ITEM: usize = 50;
/// The snippet's own names, and the predeclared ones that it uses.
const TAKEN: [&str; 7] = ["any", "ctx", "err", "error", "main", "pulumi", "string"];

pub struct Go<'a> {
    names: &'a SdkNames<'a>,
    imports: Imports<'a>,
    /// A member without an API version is written by hand, rather than generated from Azure's specification.
    is_hand_written: bool,
}

impl<'a> Go<'a> {
    pub fn new(names: &'a SdkNames<'a>, shape: Member) -> Self {
        Self { names, imports: Imports::new(names), is_hand_written: shape.api_version().is_none() }
    }

    fn import(&self, module: &Module) -> String {
        let path = format!("\"{}\"", self.names.import_path(module));
        let is_sub_module = module.version.is_some() && !self.names.is_added_package();
        if is_sub_module { format!("{} {path}", self.names.alias(module)) } else { path }
    }

    /// What `Args`, `Array` or `Map` follows in the name of an input type.
    fn stem(&mut self, ty: Type) -> String {
        match ty.shape() {
            Shape::Array(item) => self.stem(item) + "Array",
            Shape::Map(item) => self.stem(item) + "Map",
            Shape::Object(object) => self.imports.input_type(object),
            Shape::Enum(enumeration) if !enumeration.is_open() => self.imports.enum_type(enumeration),
            Shape::Union(_) if !ty.enums().is_empty() => "pulumi.String".to_owned(),
            Shape::String | Shape::Enum(_) => "pulumi.String".to_owned(),
            Shape::Integer => "pulumi.Int".to_owned(),
            Shape::Number => "pulumi.Float64".to_owned(),
            Shape::Boolean => "pulumi.Bool".to_owned(),
            Shape::Asset => "pulumi.AssetOrArchive".to_owned(),
            Shape::Any | Shape::Unknown | Shape::Union(_) => "pulumi.".to_owned(),
        }
    }

    fn entry(&mut self, holder: &Record, field: &Field) -> (String, String) {
        (self.names.property(holder.object, field.property) + ":", self.value(&field.node))
    }

    fn record(&mut self, ty: &str, record: &Record) -> String {
        let entries = record.fields.iter().map(|field| self.entry(record, field)).collect_vec();
        block(&format!("{ty}{{"), aligned(&entries, starts_new_column), ",", "}", "\t")
    }

    fn value(&mut self, node: &Node) -> String {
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
                let constant = self.names.enum_constant(enumeration, value);
                match constant.map(|name| self.imports.qualified(enumeration.foreign_module(), &name)) {
                    Some(constant) if is_closed => constant,
                    Some(constant) => format!("pulumi.String({constant})"),
                    None if is_closed => {
                        format!("{}({})", self.imports.enum_type(enumeration), literal(&node.value, GO))
                    }
                    None => scalar("String"),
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
    let mean = (above.iter().map(|&key| ((key - 1) as f64).ln()).sum::<f64>() / above.len() as f64).exp();
    let ratio = (width - 1) as f64 / mean;
    above.last().max(Some(&width)) > Some(&SMALL) && (2.5 * ratio <= 1.0 || ratio >= 2.5)
}

impl Printer for Go<'_> {
    fn program(&mut self, inputs: &Record) -> String {
        let callee = self.imports.callee();
        let ty = self.imports.arguments();
        let arguments = self.record(&ty, inputs);
        let is_taken = |name: &str| TAKEN.contains(&name) || self.imports.has_alias(name);
        let variable = variable(self.names.member, GO, is_taken);
        let statements = if self.names.is_function() {
            let takes_arguments = inputs.object.properties().len() > 0 || !self.is_hand_written;
            let arguments = if takes_arguments { format!(", {arguments}") } else { String::new() };
            // A result may hold keys, so it is not exported.
            format!("{variable} := {callee}(ctx{arguments})\n_ = {variable}\n")
        } else {
            format!(
                "{variable}, err := {callee}(ctx, \"{LOGICAL_NAME}\", &{arguments})\nif err != nil {{\n\treturn err\n}}\n\
                 ctx.Export(\"{variable}Id\", {variable}.ID())\n"
            )
        };
        let imports = self.imports.modules.iter().sorted_by_key(|module| self.names.import_path(module));
        let imports = imports.map(|module| self.import(module));
        let imports =
            block("import (", imports.chain(["\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"".into()]), "", ")", "\t");
        format!(
            "package main\n\n{imports}\n\nfunc main() {{\n\tpulumi.Run(func(ctx *pulumi.Context) error {{\n\
             {}\t\treturn nil\n\t}})\n}}\n",
            indent(&statements, "\t\t")
        )
    }

    fn property(&mut self, holder: &Record, field: &Field, _: &Field) -> String {
        let (key, value) = self.entry(holder, field);
        format!("{key} {value},")
    }
}
