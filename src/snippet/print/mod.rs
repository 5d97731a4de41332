//! A printer per language.

mod azapi;
mod bicep;
mod csharp;
mod go;
mod go_names;
mod java;
mod python;
mod typescript;
mod yaml;

use super::Language;
use super::arm::ArmType;
use super::sdk::Sdk;
use super::value::{Field, Record};

pub trait Printer {
    /// A whole program, imports included.
    fn program(&mut self, inputs: &Record) -> String;

    /// One field of `holder` as it stands in a program. `top` is the input that it is or is inside.
    fn property(&mut self, holder: &Record, field: &Field, top: &Field) -> String;
}

pub fn for_sdk<'a>(language: Language, sdk: &'a Sdk<'a>) -> Box<dyn Printer + 'a> {
    match language {
        Language::Python => Box::new(python::Python::new(sdk)),
        Language::TypeScript => Box::new(typescript::TypeScript::new(sdk)),
        Language::Go => Box::new(go::Go::new(sdk)),
        Language::CSharp => Box::new(csharp::CSharp::new(sdk)),
        Language::Java => Box::new(java::Java::new(sdk)),
        Language::Yaml => Box::new(yaml::Yaml(sdk)),
        Language::Bicep | Language::AzApi => unreachable!("{language} has no Pulumi SDK"),
    }
}

pub fn for_arm_type<'a>(language: Language, arm_type: &'a ArmType<'a>) -> Box<dyn Printer + 'a> {
    match language {
        Language::Bicep => Box::new(bicep::Bicep(arm_type)),
        _ => Box::new(azapi::AzApi(arm_type)),
    }
}
