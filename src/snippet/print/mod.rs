//! A printer per language.

mod python;
mod typescript;

use super::Language;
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
        Language::TypeScript => Box::new(typescript::TypeScript::new(sdk)),
        _ => Box::new(python::Python::new(sdk)),
    }
}
