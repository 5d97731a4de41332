//! A printer per language, which turns a tree of values into code.

mod azapi;
mod bicep;
mod csharp;
mod go;
mod java;
mod python;
mod typescript;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};

use heck::ToLowerCamelCase;
use itertools::Itertools;
use serde_json::Value as Json;

use super::code::{literal, quote};
use super::subject::Target;
use super::value::{Access, Field, Record, Reference, Value};
use super::variable::{noun, unused, variable};
use super::{Declaration, Export, Program};
use crate::schema::{Enum, EnumValue, Kind, Object, Shape};
use crate::sdk::{Language, SdkNames, words};

/// A whole program, imports included, with its declarations in this order.
pub fn program(program: &Program, order: &[usize]) -> String {
    let scope = |taken| Scope::new(program, taken);
    match (&program.declarations[0].subject.target, program.language()) {
        (Target::Sdk(_), Language::Python) => python::program(&mut scope(&python::TAKEN), order),
        (Target::Sdk(_), Language::TypeScript) => typescript::program(&mut scope(&typescript::TAKEN), order),
        (Target::Sdk(_), Language::Go) => go::program(&mut scope(&go::TAKEN), order),
        (Target::Sdk(_), Language::CSharp) => csharp::program(&mut scope(&csharp::TAKEN), order),
        (Target::Sdk(_), Language::Java) => java::Java::new(scope(&java::TAKEN)).program(order),
        (Target::Sdk(_), Language::Yaml) => yaml::program(&mut scope(&yaml::TAKEN), order),
        (Target::Catalog(arm_type), Language::Bicep) => bicep::program(arm_type, program),
        (Target::Catalog(arm_type), Language::AzApi) => azapi::program(arm_type, program),
        (_, language) => unreachable!("{language} has no printer"),
    }
}

/// One field of `holder` as it stands in the first declaration. `top` is the input that it is or is inside.
pub fn property(program: &Program, holder: &Record, field: &Field, top: &Field) -> String {
    let scope = || Scope::new(program, &[]);
    match program.language() {
        Language::Python => python::property(&mut scope(), holder, field, top) + ",",
        Language::TypeScript => typescript::property(&mut scope(), field) + ",",
        Language::Go => go::property(&mut scope(), holder, field).join(" ") + ",",
        Language::CSharp => csharp::property(&mut scope(), holder, field) + ",",
        Language::Java => java::Java::new(scope()).property(holder, field),
        Language::Yaml => yaml::property(&scope(), field),
        Language::Bicep => bicep::property(field),
        Language::AzApi => azapi::property(field).join(" "),
    }
}

/// The names of a Pulumi program: its variables, and what it must import for the qualified names written so far.
struct Scope<'a> {
    program: &'a Program<'a>,
    /// Those of the declaration that is being written.
    names: &'a SdkNames<'a>,
    /// Whether its shape was worked out from the catalog's.
    is_derived: bool,
    /// One for each declaration.
    variables: Vec<String>,
    /// The variable of each constant, by the constant's name.
    constants: BTreeMap<&'a str, String>,
    /// The name of each export, by the position of its declaration.
    exports: BTreeMap<usize, String>,
    /// The alias of each import path.
    modules: BTreeMap<String, String>,
    /// What is imported from outside the SDK.
    others: BTreeSet<&'static str>,
}

fn names_of<'a>(declaration: &'a Declaration) -> &'a SdkNames<'a> {
    declaration.subject.names().expect("each of Pulumi's languages has an SDK")
}

/// A language's word for a type of config: an integer, any other number, a boolean, a list of text or a map of text.
fn by_type<'w>(shape: Shape, [integer, number, boolean, list, map]: [&'w str; 5]) -> &'w str {
    match shape {
        Shape::Number => number,
        Shape::Boolean => boolean,
        Shape::Array(_) => list,
        Shape::Map(_) => map,
        _ => integer,
    }
}

fn is_collection(shape: Shape) -> bool {
    matches!(shape, Shape::Array(_) | Shape::Map(_))
}

/// The default of a config value as a literal. The items of a list, or the entries of a map, stand between the
/// `brackets` for it, and `entry` makes an entry from the literals of its key and its value.
fn default_literal(
    json: &str,
    language: Language,
    brackets: [[&str; 2]; 2],
    entry: impl Fn(String, String) -> String,
) -> String {
    let text = |item: &Json| quote(item.as_str().unwrap_or_default(), language);
    let ([open, close], inside) = match json.parse() {
        Ok(Json::Array(items)) => (brackets[0], items.iter().map(text).join(", ")),
        Ok(Json::Object(entries)) => {
            (brackets[1], entries.iter().map(|(key, item)| entry(quote(key, language), text(item))).join(", "))
        }
        _ => return json.to_owned(),
    };
    format!("{open}{inside}{close}")
}

/// A default in a language that writes lists and maps as JSON does.
fn json_literal(json: &str, language: Language) -> String {
    default_literal(json, language, [["[", "]"], ["{", "}"]], |key, value| format!("{key}: {value}"))
}

/// `kubeconfig` for `kubeconfigs[0].value`
fn export_words(value: &Reference) -> String {
    let names = value
        .accesses
        .iter()
        .filter_map(|access| if let Access::Property(_, own) = access { Some(own.name()) } else { None });
    match names.collect_vec()[..] {
        [.., list, "value"] => words::singular(list),
        [.., last] => last.to_owned(),
        [] => "id".to_owned(),
    }
}

impl<'a> Scope<'a> {
    /// No variable is one of `taken`, or hides a module.
    fn new(program: &'a Program<'a>, taken: &[&str]) -> Self {
        let language = program.language();
        let all_names = program.declarations.iter().map(names_of).collect_vec();
        let mut taken: BTreeSet<_> = taken.iter().map(|&name| name.to_owned()).collect();
        match language {
            Language::Yaml => taken.extend(program.config().into_keys().map(str::to_owned)),
            Language::Java => {}
            _ => taken.extend(all_names.iter().map(|names| names.alias(&names.module))),
        }
        let mut declare = |words: &str, kind| {
            let name = variable(words, kind, language, |name| taken.contains(name));
            taken.insert(name.clone());
            name
        };
        let nouns = program.declarations.iter().map(|declaration| noun(declaration.subject.named)).collect_vec();
        let counts = nouns.iter().counts();
        let variables = program.declarations.iter().zip(&nouns).map(|(declaration, noun)| {
            let goes_by_name =
                counts[noun] > 1 && declaration.name.is_ascii() && declaration.name.starts_with(char::is_alphabetic);
            declare(if goes_by_name { &declaration.name } else { noun }, declaration.subject.named.kind())
        });
        let variables = variables.collect();
        let constants = program.constants.keys().map(|name| (name.as_str(), declare(name, Kind::Function))).collect();
        let exports = program.declarations.iter().enumerate().filter_map(|(position, declaration)| {
            Some((position, declare(&export_words(&declaration.export.as_ref()?.value), Kind::Function)))
        });
        Self {
            program,
            names: all_names[0],
            is_derived: program.declarations[0].subject.is_derived(),
            variables,
            constants,
            exports: exports.collect(),
            modules: BTreeMap::new(),
            others: BTreeSet::new(),
        }
    }

    /// Turns to a declaration, and gives it with its variable.
    fn enter(&mut self, position: usize) -> (&'a Declaration<'a>, String) {
        let declaration = &self.program.declarations[position];
        self.names = names_of(declaration);
        self.is_derived = declaration.subject.is_derived();
        (declaration, self.variables[position].clone())
    }

    /// Each export with its name, which is in camel case in every language.
    fn exports(&self) -> Vec<(String, &'a Export<'a>)> {
        let named = self.exports.iter().map(|(&position, name)| (name, &self.program.declarations[position].export));
        let in_language = |name: &String| {
            if self.names.language == Language::Python { name.to_lower_camel_case() } else { name.clone() }
        };
        named.filter_map(|(name, export)| Some((in_language(name), export.as_ref()?))).collect()
    }

    /// The variable that a reference starts from, and the names of its member.
    fn source(&self, reference: &Reference) -> (&str, &'a SdkNames<'a>) {
        (&self.variables[reference.declaration], names_of(&self.program.declarations[reference.declaration]))
    }

    /// The default of a config key that is read as text, as a literal.
    fn default_of(&self, key: &str) -> Option<String> {
        self.program.defaults.get(key).map(|text| quote(text, self.names.language))
    }

    /// What stands above the resources: `config`, which opens the config, and a `line` for each constant,
    /// made from its variable and its literal.
    fn preamble(&self, config: &str, line: impl Fn(&str, &str) -> String) -> Vec<String> {
        let constants = self.program.constants.iter();
        let constants =
            constants.map(|(name, text)| line(&self.constants[&**name], &quote(text, self.names.language)) + "\n");
        let config = self.reads_config().then(|| format!("{config}\n"));
        config.into_iter().chain(Some(constants.collect()).filter(|lines: &String| !lines.is_empty())).collect()
    }

    /// The variables of the resources that a declaration waits for, with commas between them.
    fn awaited(&self, declaration: &Declaration) -> Option<String> {
        let variables = declaration.depends_on.iter().map(|&position| &self.variables[position]).join(", ");
        Some(variables).filter(|variables| !variables.is_empty())
    }

    fn reads_config(&self) -> bool {
        !self.program.config().is_empty()
    }

    fn qualified(&mut self, foreign: Option<&str>, name: &str) -> String {
        let module = self.names.module_of(foreign);
        let (path, usual) = (self.names.import_path(&module), self.names.alias(&module));
        if !self.modules.contains_key(&path) {
            // Two API versions of one module have the same name.
            let alias = unused(&usual, |alias| {
                self.modules.values().chain(&self.variables).chain(self.constants.values()).any(|other| other == alias)
            });
            self.modules.insert(path.clone(), alias);
        }
        format!("{}.{name}", self.names.qualifier(&module).replacen(&usual, &self.modules[&path], 1))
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

    /// A value that only the catalog has gets no constant, unless the language cannot do without one.
    fn enum_constant(&self, enumeration: Enum, value: EnumValue) -> Option<String> {
        let is_guess = self.is_derived && value.name().or(value.python_name()).is_none();
        let is_needed = !enumeration.is_open() && matches!(self.names.language, Language::CSharp | Language::Java);
        self.names.enum_constant(enumeration, value).filter(|_| !is_guess || is_needed)
    }

    /// `Type.Constant`, or the value itself where the constant is not known.
    fn enum_value(&mut self, enumeration: Enum, value: EnumValue) -> String {
        match self.enum_constant(enumeration, value) {
            Some(constant) => format!("{}.{constant}", self.enum_type(enumeration)),
            None => literal(&Value::Choice(enumeration, value), self.names.language),
        }
    }

    /// One `line` for each module used so far, made from its alias and its import path.
    fn lines(&self, line: impl Fn(&str, &str) -> String) -> String {
        self.modules.iter().map(|(path, alias)| line(alias, path) + "\n").collect()
    }

    fn other_lines(&self) -> String {
        self.others.iter().flat_map(|line| [line, "\n"]).collect()
    }
}
