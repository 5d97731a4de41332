//! The command line's next step for each typed error. The errors themselves name no flag or command.

mod name;
mod snippet;

use crate::query::check::{NewerThanHeld, UnknownStackRelease};
use crate::query::member::{InOtherShapes, ShapeUnknown, Unknown};
use crate::query::timeline::UnknownPath;
use crate::schema::ReleaseId;
use crate::store::NotHeld;

const GET_CATALOG: &str = "; `azx fetch arm` gets Azure's catalog";

/// An error with its causes and, where there is one, the next step.
pub fn explain(error: &anyhow::Error) -> String {
    format!("{error:#}{}", next_step(error).unwrap_or_default())
}

/// What follows the error's own words, with the punctuation that joins the two.
fn next_step(error: &anyhow::Error) -> Option<String> {
    let for_path = |error: &UnknownPath| {
        error.needs_catalog.then(|| format!("\nSome API versions have no known shape{GET_CATALOG} of them."))
    };
    (error.downcast_ref().and_then(name::next_step))
        .or_else(|| error.downcast_ref().and_then(for_path))
        .or_else(|| error.downcast_ref().and_then(snippet::next_step))
        .or_else(|| error.downcast_ref().map(for_release))
        .or_else(|| error.downcast_ref().map(for_shape))
        .or_else(|| error.downcast_ref().map(for_stack))
        .or_else(|| error.downcast_ref().map(for_project))
        .or_else(|| error.downcast_ref().map(for_other_shape))
}

fn for_release(NotHeld(id): &NotHeld) -> String {
    match id {
        ReleaseId::Arm => "; run `azx fetch arm`".to_owned(),
        ReleaseId::Supplement(..) => "; `azx list` shows what is".to_owned(),
        ReleaseId::Provider(version) => format!("; run `azx fetch {version}`, or see `azx list` for those that are"),
    }
}

fn for_shape(error: &ShapeUnknown) -> String {
    let fetch = (error.why == Unknown::NoCatalog).then(|| format!("{GET_CATALOG} of every API version"));
    let list = (!error.is_offered).then(|| format!("; `azx timeline {}` lists those known", error.member.short()));
    fetch.into_iter().chain(list).collect()
}

fn for_other_shape(InOtherShapes { member, path, .. }: &InOtherShapes) -> String {
    let path = shlex::try_quote(path).unwrap_or_default();
    format!("; `azx timeline {} --path {path}` says which", member.short())
}

fn for_project(error: &NewerThanHeld) -> String {
    format!("; {}", super::context::how_to_get(&error.requirement))
}

fn for_stack(error: &UnknownStackRelease) -> String {
    match error {
        UnknownStackRelease::Unnamed { .. } => "; give it with --from".to_owned(),
        UnknownStackRelease::NotHeld { version, nearest } => {
            let other_way = nearest.as_ref().map(|held| format!(", or take the nearest with --from {held}"));
            format!("; run `azx fetch {version}`{}", other_way.unwrap_or_default())
        }
    }
}
