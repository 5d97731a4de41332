//! Several resources and function calls with their values: what the printers take.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::code::comment;
use super::subject::Source;
use super::value::{Dynamic, Record, Reference, Value};
use super::{Subject, print};
use crate::schema::Shape;
use crate::sdk::Language;

/// It has at least one declaration, and all are in one language. Bicep and AzAPI have exactly one.
#[derive(Clone)]
pub struct Program<'a> {
    /// Comments above the code.
    pub remarks: Vec<String>,
    /// In any order: the code has each after those that it refers to.
    pub declarations: Vec<Declaration<'a>>,
    /// The text that a [`Dynamic::Config`] has where the stack does not set it, by key.
    pub defaults: BTreeMap<String, String>,
    /// The text of each [`Dynamic::Constant`], by name. Only Pulumi's languages have constants.
    pub constants: BTreeMap<String, String>,
}

/// How a program reads one key of its config.
#[derive(Clone, Copy)]
pub(super) struct ConfigValue<'p> {
    pub shape: Shape<'p>,
    pub is_secret: bool,
    pub default: Option<&'p str>,
}

/// A resource, or a call of a function.
#[derive(Clone)]
pub struct Declaration<'a> {
    pub subject: Subject<'a>,
    /// Pulumi's logical name.
    pub name: String,
    pub inputs: Record<'a>,
    pub export: Option<Export<'a>>,
    /// The positions of the resources that it must wait for, though it does not refer to them.
    pub depends_on: Vec<usize>,
    /// The name of the starter that it began from.
    pub starter: Option<&'static str>,
    /// Whether it began from the required inputs, with no remark on that.
    pub is_minimal: bool,
}

/// An output of the stack, which is always a secret.
#[derive(Clone)]
pub struct Export<'a> {
    pub value: Reference<'a>,
    /// Whether the value is decoded first.
    pub is_base64: bool,
}

impl<'a> Declaration<'a> {
    /// One that has no starter and exports nothing.
    pub fn new(subject: Subject<'a>, name: String, inputs: Record<'a>) -> Self {
        Self { subject, name, inputs, export: None, depends_on: Vec::new(), starter: None, is_minimal: false }
    }

    /// The positions of the declarations that it refers to or waits for.
    pub fn dependencies(&self) -> impl Iterator<Item = usize> {
        let referred = self.inputs.dynamics().into_iter().filter_map(|dynamic| match dynamic {
            Dynamic::Output(reference) => Some(reference.declaration),
            _ => None,
        });
        referred.chain(self.depends_on.iter().copied())
    }
}

impl<'a> Program<'a> {
    pub fn new(declarations: Vec<Declaration<'a>>) -> Self {
        Self { remarks: Vec::new(), declarations, defaults: BTreeMap::new(), constants: BTreeMap::new() }
    }

    /// The code, which ends in a line feed. It is an error if references form a cycle.
    pub fn code(&self) -> Result<String> {
        let mut program = Cow::Borrowed(self);
        for (position, Declaration { subject, name, inputs, .. }) in self.declarations.iter().enumerate() {
            let remarks = match &subject.source {
                Source::Held => continue,
                Source::Derived(derived) => derived.remarks(inputs, subject.language),
                Source::Generic(generic) => {
                    let (recast, lost) = generic.recast(inputs);
                    program.to_mut().declarations[position].inputs = recast;
                    lost.iter()
                        .map(|path| format!("resources:Resource has no input for {path}, so it is left out."))
                        .collect()
                }
            };
            let about = |remark| if self.declarations.len() > 1 { format!("{name}: {remark}") } else { remark };
            program.to_mut().remarks.extend(remarks.into_iter().map(about));
        }
        program.commented_code()
    }

    fn commented_code(&self) -> Result<String> {
        let language = self.language();
        let config = self.config().into_iter().filter(|(_, value)| language.is_pulumi() && value.default.is_none());
        let config = config.map(|(key, value)| {
            if value.is_secret {
                format!("Run first: pulumi config set --secret {key}")
            } else if let Shape::Array(_) = value.shape {
                format!("Run first: pulumi config set --path '{key}[0]' VALUE")
            } else if let Shape::Map(_) = value.shape {
                format!("Run first: pulumi config set --path {key}.KEY VALUE")
            } else {
                format!("Run first: pulumi config set {key}")
            }
        });
        let remarks = self.remarks.iter().cloned().chain(config).unique();
        let comments = remarks.map(|remark| comment(&remark, language)).join("");
        let gap = if comments.is_empty() { "" } else { "\n" };
        Ok(comments + gap + &print::program(self, &self.order()?))
    }

    pub(super) fn language(&self) -> Language {
        self.declarations[0].subject.language
    }

    /// Each config key that the program reads.
    pub(super) fn config(&self) -> BTreeMap<&str, ConfigValue<'_>> {
        let mut keys = BTreeMap::new();
        for field in self.declarations.iter().flat_map(|declaration| &declaration.inputs.fields) {
            for dynamic in field.node.dynamics() {
                let text = ConfigValue { shape: Shape::String, is_secret: false, default: None };
                match dynamic {
                    Dynamic::Config(key) => {
                        let default = self.defaults.get(key).map(String::as_str);
                        keys.entry(key.as_str()).or_insert(ConfigValue { default, ..text });
                    }
                    Dynamic::Secret(key) => keys.extend([(key.as_str(), ConfigValue { is_secret: true, ..text })]),
                    Dynamic::Output(_) | Dynamic::Constant(_) => {}
                }
            }
            for node in field.node.descendants() {
                if let Value::TypedConfig { key, default } = &node.value {
                    let value =
                        ConfigValue { shape: node.declared.shape(), is_secret: false, default: default.as_deref() };
                    // YAML turns a number into text where it must, but not text into a number.
                    if keys.get(key.as_str()).is_none_or(|known| !known.is_secret) {
                        keys.insert(key.as_str(), value);
                    }
                }
            }
        }
        keys
    }

    /// The positions of the declarations, each as early as its dependencies allow.
    pub(super) fn order(&self) -> Result<Vec<usize>> {
        let dependencies = self.declarations.iter().map(|own| own.dependencies().collect_vec()).collect_vec();
        let mut is_placed = vec![false; dependencies.len()];
        let mut order = Vec::new();
        while order.len() < dependencies.len() {
            let waiting = || is_placed.iter().positions(|is_placed| !is_placed);
            let next =
                waiting().find(|&own| dependencies[own].iter().all(|&other| is_placed[other])).ok_or_else(|| {
                    let names = waiting().map(|own| &self.declarations[own].name).join(", ");
                    anyhow!("the references among {names} form a cycle; set one of them to plain text")
                })?;
            is_placed[next] = true;
            order.push(next);
        }
        Ok(order)
    }
}
