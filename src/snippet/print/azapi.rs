//! Terraform and OpenTofu with version 2 of the AzAPI provider, laid out as `tofu fmt` would.

use itertools::Itertools;

use super::Printer;
use crate::schema::Scope;
use crate::sdk::Language::AzApi as AZAPI;
use crate::sdk::case;
use crate::snippet::arm::ArmType;
use crate::snippet::code::{aligned, block, literal, quote};
use crate::snippet::value::{Field, MAP_KEY, Node, Record, Value};
use crate::snippet::variable::variable;

/// Without it, Terraform looks for the provider among HashiCorp's own.
const PROVIDER: &str = "\
terraform {
  required_providers {
    azapi = {
      source = \"Azure/azapi\"
    }
  }
}
";

pub struct AzApi<'a>(pub &'a ArmType<'a>);

fn entry(field: &Field) -> (String, String) {
    let name = field.name();
    let is_bare = case::is_identifier(name) && !AZAPI.is_keyword(name);
    assignment(&if is_bare { name.to_owned() } else { quote(name, AZAPI) }, &value(&field.node))
}

fn assignment(key: &str, value: &str) -> (String, String) {
    (key.to_owned(), format!("= {value}"))
}

fn object(open: &str, entries: impl IntoIterator<Item = (String, String)>) -> String {
    block(open, aligned(&entries.into_iter().collect_vec(), |_, _| false), "", "}", "  ")
}

fn value(node: &Node) -> String {
    match &node.value {
        Value::Record(record) => object("{", record.fields.iter().map(entry)),
        Value::Map(_, only) => object("{", only.iter().map(|only| assignment(&quote(MAP_KEY, AZAPI), &value(only)))),
        Value::List(_, items) if items.len() == 1 => format!("[{}]", value(&items[0])),
        Value::List(_, items) => block("[", items.iter().map(value), ",", "]", "  "),
        scalar => literal(scalar, AZAPI),
    }
}

impl AzApi<'_> {
    fn parent_id(&self) -> String {
        let scope = match self.0.scope {
            Scope::ResourceGroup => "/subscriptions/<subscription-id>/resourceGroups/<resource-group-name>",
            Scope::Subscription => "/subscriptions/<subscription-id>",
            Scope::ManagementGroup => "/providers/Microsoft.Management/managementGroups/<management-group-name>",
            Scope::Tenant => "/",
            Scope::Extension => "<id-of-the-resource-to-extend>",
        };
        if self.0.ancestors.is_empty() {
            return scope.to_owned();
        }
        let ancestors = self.0.ancestors.iter().map(|parent| format!("/{}/{}", parent.segment(), parent.name)).join("");
        format!("{}/providers/{}{ancestors}", scope.trim_end_matches('/'), self.0.shape.namespace())
    }
}

/// Whether the provider takes it beside the body rather than in it.
fn is_argument(field: &Field) -> bool {
    matches!(
        (field.name(), &field.node.value),
        ("name", _) | ("location", Value::Text(_) | Value::Choice(..)) | ("tags", Value::Map(..))
    )
}

impl Printer for AzApi<'_> {
    fn program(&mut self, inputs: &Record) -> String {
        let arm_type = self.0;
        let fields = inputs.fields.iter().filter(|field| !arm_type.is_read_only || field.name() == "name");
        let (arguments, body): (Vec<_>, Vec<_>) = fields.partition(|field| is_argument(field));
        let mut entries = vec![
            assignment("type", &quote(&arm_type.versioned_name(), AZAPI)),
            assignment("parent_id", &quote(&self.parent_id(), AZAPI)),
        ];
        entries.extend(arguments.into_iter().map(entry));
        if !arm_type.is_read_only {
            entries.push(assignment("body", &object("{", body.into_iter().map(entry))));
        }
        let kind = if arm_type.is_read_only { "data" } else { "resource" };
        let label = variable(arm_type.shape, AZAPI, |_| false);
        format!("{PROVIDER}\n{}\n", object(&format!("{kind} \"azapi_resource\" \"{label}\" {{"), entries))
    }

    fn property(&mut self, _: &Record, field: &Field, _: &Field) -> String {
        let (key, value) = entry(field);
        format!("{key} {value}")
    }
}
