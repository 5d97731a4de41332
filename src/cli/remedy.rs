//! The command line's next step for each typed error. The errors themselves name no flag or command.

use crate::query::check::UnknownStackRelease;
use crate::query::member::{InOtherShapes, ShapeUnknown, Unknown};
use crate::query::search::{NameError, NameProblem};
use crate::query::snippet::SnippetError;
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
    (error.downcast_ref().and_then(for_name))
        .or_else(|| error.downcast_ref().and_then(for_path))
        .or_else(|| error.downcast_ref().and_then(for_snippet))
        .or_else(|| error.downcast_ref().map(for_release))
        .or_else(|| error.downcast_ref().map(for_shape))
        .or_else(|| error.downcast_ref().map(for_stack))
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

fn for_other_shape(InOtherShapes { member, path }: &InOtherShapes) -> String {
    let path = shlex::try_quote(path).unwrap_or_default();
    format!("; `azx timeline {} --path {path}` says which", member.short())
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

fn for_name(error: &NameError) -> Option<String> {
    Some(match &error.problem {
        NameProblem::Ambiguous { candidates } if candidates.len() > NameError::MOST_LISTED => {
            ", which `azx search` lists".to_owned()
        }
        NameProblem::OtherApiVersion { member, .. } if error.release == ReleaseId::Arm => {
            format!("; `azx timeline -r arm {member}` lists its API versions")
        }
        NameProblem::OtherApiVersion { member, version, holder } => {
            let other_way = holder.as_ref().map(|holder| format!(", or add `-r {holder}`, which has that module"));
            format!("; name {member} and add `--api {version}`{}", other_way.unwrap_or_default())
        }
        NameProblem::SharedArmType { .. } => "; after `azx fetch arm`, azx lists them all".to_owned(),
        NameProblem::OtherRelease { holder } => format!(", so add `-r {holder}`"),
        NameProblem::Unknown { nearest, may_be_in_catalog: true } => {
            format!("{}ARM types are browsed with `-r arm`", if nearest.is_empty() { "; " } else { "\n" })
        }
        NameProblem::Unknown { nearest, .. } if nearest.is_empty() => "; `azx search WORDS` finds names".to_owned(),
        NameProblem::Ambiguous { .. } | NameProblem::Moved { .. } | NameProblem::Unknown { .. } => return None,
    })
}

fn for_snippet(error: &SnippetError) -> Option<String> {
    Some(match error {
        SnippetError::UnknownArmType { member } => format!("; find it with `azx search -r arm {}`", member.name),
        SnippetError::NotInCatalog { .. } => "; `azx fetch arm` gets a newer one".to_owned(),
        SnippetError::NoExample { release, .. } | SnippetError::NoImportId { release, .. } => {
            format!("; `azx fetch {release} --source schema` gets upstream's")
        }
        SnippetError::NoSuchValue { more: 0, .. } => return None,
        SnippetError::NoSuchValue { .. } => " that `azx show` lists".to_owned(),
    })
}
