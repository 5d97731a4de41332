//! What an upgrade does to one stack: the diff's changes, kept where the stack's state shows
//! that they matter.

mod advice;
mod inputs;
mod plan;
mod report;
mod risk;
mod stack;
mod value;

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use anyhow::{Context, Result, anyhow};
use foldhash::HashMap;
use itertools::Itertools;

pub use advice::{Advice, Phrase};
pub use report::{Affected, Finding, Report, Severity, Unchecked, Why};
pub use risk::Risk;
pub use stack::{Resource, Stack};

use crate::schema::{Object, Property, ReleaseId, Version};
use crate::store::{Release, Store};
use inputs::Inspector;
use plan::{Plan, Planner};

/// `from` overrides the release that the state gives for each resource.
pub fn run<'s>(store: &Store, stack: &'s Stack, from: Option<&Release>, to: &Release) -> Result<Report<'s>> {
    let mut origins = BTreeSet::from_iter(from.map(|release| release.id().clone()));
    let mut planners = HashMap::default();
    let mut plans = HashMap::default();
    let mut inspector = Inspector::default();
    let mut affected = Vec::new();
    for resource in stack.resources() {
        let from = from.map_or_else(|| current_release(store, resource), Ok)?;
        let plan = match plans.entry((from.id(), resource.type_token.as_str())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                origins.insert(from.id().clone());
                slot.insert(planners.entry(from.id()).or_insert_with(|| Planner::new(store, from, to)).plan(resource)?)
            }
        };
        let mut outcome = plan.apply_to(resource, from);
        // Pulumi only reads an external resource, so the program gives it no inputs.
        if !resource.options.external {
            plan.routes.iter().for_each(|route| inspector.inspect(route, to.id().version(), &mut outcome));
            if is_of_another_release(resource, from, plan) {
                outcome.unchecked.push(Unchecked { path: String::new(), why: Why::WrongRelease });
            }
        }
        if !outcome.is_empty() {
            outcome.tidy();
            affected.push(outcome);
        }
    }
    affected.sort_by_key(Affected::severity);
    Ok(Report {
        from: origins.into_iter().collect(),
        to: to.id().clone(),
        language: None,
        checked: stack.resources().len(),
        skipped: stack.skipped(),
        affected,
    })
}

/// Whether a resource shows that the release it is checked from cannot stand in for its own: that
/// is of another major version, or lacks one of its inputs. Changes between the two would be missed.
fn is_of_another_release(resource: &Resource, from: &Release, plan: &Plan) -> bool {
    /// The provider adds these to the program's inputs.
    const ADDED: [&str; 3] = ["__createBeforeDelete", "__defaults", "azureApiVersion"];
    let from = from.id().version();
    let Some(route) = plan.routes.first().filter(|_| resource.release != from) else { return false };
    let declared = route.old.inputs().objects().into_iter().flat_map(Object::properties).map(Property::name);
    let known = declared.chain(ADDED).unique().filter(|name| resource.inputs.get(name).is_some());
    known.count() < resource.inputs.field_count()
        || resource.release.zip(from).is_some_and(|(own, from)| own.major != from.major)
}

fn current_release<'a>(store: &'a Store, resource: &Resource) -> Result<&'a Release> {
    let version = resource.release.with_context(|| {
        format!("the stack does not say which release manages {}; give it with --from", resource.name())
    })?;
    store.find(&ReleaseId::Provider(version)).ok_or_else(|| {
        let nearest = nearest_held(store, version).map(|held| format!(", or take the nearest with --from {held}"));
        anyhow!(
            "the stack uses release {version}, which is not held; run `azx fetch {version}`{}",
            nearest.unwrap_or_default()
        )
    })
}

/// Of the same major version, and an earlier one if there is any, so that no change is missed.
fn nearest_held(store: &Store, wanted: Version) -> Option<Version> {
    let held = store.releases().iter().filter_map(|release| release.id().version());
    let (earlier, later): (Vec<_>, Vec<_>) = held.filter(|it| it.major == wanted.major).partition(|&it| it < wanted);
    earlier.last().or(later.first()).copied()
}
