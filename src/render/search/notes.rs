//! What there is to say about a search besides its rows.

use crate::render::layout::count;
use crate::schema::text::series;
use crate::search::{Elsewhere, Reason, Subject};

/// `release 3.11.0 has containerservice:AgentPool osSKU (value AzureLinux3)`
pub fn elsewhere(Elsewhere { release, hit, .. }: &Elsewhere) -> String {
    let path = hit.property.as_ref().map(|property| format!(" {}", property.path)).unwrap_or_default();
    let what = hit.reason.as_ref().filter(|reason| reason.is_about_property() || **reason == Reason::NamedLikeArmType);
    let what = what.map(|reason| format!(" ({reason})")).unwrap_or_default();
    format!("{} has {}{path}{what}", release.title(), hit.token.short())
}

/// A sentence on a namespace or an ARM type that the query names.
pub fn subject(subject: &Subject) -> String {
    match subject {
        Subject::Namespace { name, resources: Some(resources), moved_to } => {
            let moved = if moved_to.is_empty() {
                String::new()
            } else {
                format!(" Others moved to {}.", series(moved_to, "and"))
            };
            format!("{name} is a namespace of {}.{moved}", count(*resources, "resource"))
        }
        Subject::Namespace { name, resources: None, moved_to } => {
            let verb = if moved_to.len() == 1 { "moved to" } else { "was split into" };
            format!("The namespace {name} {verb} {}.", series(moved_to, "and"))
        }
        Subject::UnknownArmType { name, is_in_catalog } => match is_in_catalog {
            Some(true) => format!(
                "No resource of this release is known to be {name}. The generic resources:Resource can create any ARM type."
            ),
            Some(false) => {
                format!("No resource of this release is known to be {name}, and Azure's catalog has no such type.")
            }
            None => format!("Without Azure's catalog, no resource of this release is known to be {name}."),
        },
    }
}
