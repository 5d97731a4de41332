//! A printer per language.

mod azapi;
mod bicep;
mod csharp;
mod go;
mod java;
mod python;
mod typescript;
mod yaml;

use std::collections::BTreeSet;

use super::arm::ArmType;
use super::code::literal;
use super::value::{Field, Record, Value};
use crate::schema::{Enum, EnumValue, Member, Object};
use crate::sdk::{Language, Module, SdkNames};

/// The name that a program gives the resource. Pulumi makes the Azure name from it, so it is short
/// and has only the characters that every Azure service accepts.
pub const LOGICAL_NAME: &str = "example";

/// Turns a tree of values into code.
pub trait Printer {
    /// A whole program, imports included.
    fn program(&mut self, inputs: &Record) -> String;

    /// One field of `holder` as it stands in a program. `top` is the input that it is or is inside.
    fn property(&mut self, holder: &Record, field: &Field, top: &Field) -> String;
}

/// `shape` has the inputs of the member that `names` is about.
pub fn for_sdk<'a>(names: &'a SdkNames<'a>, shape: Member) -> Box<dyn Printer + 'a> {
    match names.language {
        Language::Python => Box::new(python::Python::new(names)),
        Language::TypeScript => Box::new(typescript::TypeScript::new(names)),
        Language::Go => Box::new(go::Go::new(names, shape)),
        Language::CSharp => Box::new(csharp::CSharp::new(names)),
        Language::Java => Box::new(java::Java::new(names)),
        Language::Yaml => Box::new(yaml::Yaml(names)),
        Language::Bicep | Language::AzApi => unreachable!("{} has no Pulumi SDK", names.language),
    }
}

pub fn for_arm_type<'a>(language: Language, arm_type: &'a ArmType<'a>) -> Box<dyn Printer + 'a> {
    match language {
        Language::Bicep => Box::new(bicep::Bicep(arm_type)),
        _ => Box::new(azapi::AzApi(arm_type)),
    }
}

/// Writes qualified names, and notes the modules that they need.
struct Imports<'a> {
    names: &'a SdkNames<'a>,
    modules: BTreeSet<Module>,
}

impl<'a> Imports<'a> {
    fn new(names: &'a SdkNames<'a>) -> Self {
        Self { names, modules: BTreeSet::new() }
    }

    fn qualified(&mut self, foreign: Option<&str>, name: &str) -> String {
        let module = self.names.module_of(foreign);
        let qualified = format!("{}.{name}", self.names.qualifier(&module));
        self.modules.insert(module);
        qualified
    }

    fn callee(&mut self) -> String {
        self.qualified(None, &self.names.callee())
    }

    fn arguments(&mut self) -> String {
        self.qualified(None, &self.names.arguments())
    }

    fn input_type(&mut self, object: Object) -> String {
        self.qualified(object.foreign_module(), &self.names.input_type(object))
    }

    fn enum_type(&mut self, enumeration: Enum) -> String {
        self.qualified(enumeration.foreign_module(), &self.names.enum_type(enumeration))
    }

    /// `Type.Constant`, or the value itself where the constant is not known.
    fn enum_value(&mut self, enumeration: Enum, value: EnumValue) -> String {
        match self.names.enum_constant(enumeration, value) {
            Some(constant) => format!("{}.{constant}", self.enum_type(enumeration)),
            None => literal(&Value::Choice(enumeration, value), self.names.language),
        }
    }

    /// The alias and the import path of each module used so far.
    fn iter(&self) -> impl Iterator<Item = (String, String)> {
        self.modules.iter().map(|module| (self.names.alias(module), self.names.import_path(module)))
    }

    fn has_alias(&self, name: &str) -> bool {
        self.iter().any(|(alias, _)| alias == name)
    }
}
