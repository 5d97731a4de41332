//! Bicep.

use heck::ToLowerCamelCase;
use itertools::Itertools;

use super::Printer;
use crate::schema::Scope;
use crate::sdk::Language::Bicep as BICEP;
use crate::sdk::{case, text_of, words};
use crate::snippet::arm::{Ancestor, ArmType};
use crate::snippet::code::{block, literal, quote};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value};
use crate::snippet::variable::variable;

/// A resource by one of these names would hide a function or a namespace.
const BUILT_IN: [&str; 8] =
    ["az", "deployment", "environment", "managementGroup", "resourceGroup", "subscription", "sys", "tenant"];
const EXTENDED: &str = "extended";

pub struct Bicep<'a>(pub &'a ArmType<'a>);

fn field(field: &Field) -> String {
    let name = field.name();
    let is_bare = case::is_identifier(name) && !["false", "null", "true"].contains(&name);
    format!("{}: {}", if is_bare { name.to_owned() } else { quote(name, BICEP) }, value(&field.node))
}

fn object(entries: impl IntoIterator<Item = String>) -> String {
    block("{", entries, "", "}", "  ")
}

fn value(node: &Node) -> String {
    match &node.value {
        Value::Record(record) => object(record.fields.iter().map(field)),
        Value::Map(_, entry) => object(entry.iter().map(|entry| format!("'{MAP_KEY}': {}", value(entry)))),
        Value::List(_, items) => block("[", items.iter().map(value), "", "]", "  "),
        scalar => literal(scalar, BICEP),
    }
}

/// A reference to a resource that is there already.
fn existing(symbol: &str, versioned_type: &str, entries: Vec<String>) -> String {
    format!("resource {symbol} {} existing = {}\n", quote(versioned_type, BICEP), object(entries))
}

/// The names of the ancestors and the resource's own, joined by slashes.
fn full_name(ancestors: &[&Ancestor], own: Option<&Node>) -> String {
    let text = match own.map(|node| (node, &node.value)) {
        Some((node, _)) if ancestors.is_empty() => return value(node),
        Some((_, Value::Text(text))) => text.clone(),
        Some((_, Value::Choice(_, choice))) => text_of(choice.value()),
        _ => "<name>".to_owned(),
    };
    quote(&ancestors.iter().map(|ancestor| &ancestor.name).chain([&text]).join("/"), BICEP)
}

impl Printer for Bicep<'_> {
    fn program(&mut self, inputs: &Record) -> String {
        let arm_type = self.0;
        let is_taken = |name: &str| name == EXTENDED || BUILT_IN.contains(&name);
        let own = variable(arm_type.shape, BICEP, is_taken);
        let target = |scope: &str| (Some(format!("targetScope = '{scope}'\n")), None);
        let (first, mut owner) = match arm_type.scope {
            Scope::ResourceGroup => (None, None),
            Scope::Subscription => target("subscription"),
            Scope::ManagementGroup => target("managementGroup"),
            Scope::Tenant => target("tenant"),
            Scope::Extension => {
                let name = vec!["name: '<resource-name>'".to_owned()];
                let stand_in = existing(EXTENDED, "Microsoft.Storage/storageAccounts@2023-01-01", name);
                (
                    Some(format!("// Replace this with the resource to extend.\n{stand_in}")),
                    Some(format!("scope: {EXTENDED}")),
                )
            }
        };
        let mut parts = Vec::from_iter(first);
        let mut symbols = vec![own.clone()];
        // Ancestors that cannot be declared at this scope go into the name instead.
        let are_in_scope = arm_type.ancestors.iter().all(|ancestor| ancestor.is_in_scope);
        let (declared, in_name): (Vec<_>, Vec<_>) = arm_type.ancestors.iter().partition(|_| are_in_scope);
        for ancestor in declared {
            let mut symbol = case::identifier(&words::singular(ancestor.segment()).to_lower_camel_case());
            while symbols.contains(&symbol) || is_taken(&symbol) || BICEP.is_keyword(&symbol) {
                symbol.push_str("Parent");
            }
            let entries = owner.into_iter().chain([format!("name: {}", quote(&ancestor.name, BICEP))]).collect();
            parts.push(existing(&symbol, &format!("{}@{}", ancestor.arm_type, ancestor.version), entries));
            owner = Some(format!("parent: {symbol}"));
            symbols.push(symbol);
        }
        let name = full_name(&in_name, inputs.find("name").map(|(_, field)| &field.node));
        let fields = inputs.fields.iter().filter(|field| !arm_type.is_read_only && field.name() != "name");
        let entries = owner.into_iter().chain([format!("name: {name}")]).chain(fields.map(field)).collect();
        parts.push(if arm_type.is_read_only {
            existing(&own, &arm_type.versioned_name(), entries)
        } else {
            format!("resource {own} {} = {}\n", quote(&arm_type.versioned_name(), BICEP), object(entries))
        });
        parts.iter().join("\n")
    }

    fn property(&mut self, _: &Record, one: &Field, _: &Field) -> String {
        field(one)
    }
}
