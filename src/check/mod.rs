//! What an upgrade does to one stack: the diff's changes, kept where the stack's state shows
//! that they matter.

mod given;
mod inputs;
mod plan;
mod report;
mod stack;

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use anyhow::{Context, Result, anyhow};
use foldhash::HashMap;

pub use report::{Advice, Affected, Finding, Report, Unchecked, Why};
pub use stack::{Resource, Stack};

use crate::schema::{ReleaseId, Version};
use crate::store::{Release, Store};
use inputs::Inspector;
use plan::Plan;

/// `from` overrides the release that the state gives for each resource.
pub fn run<'s>(store: &Store, stack: &'s Stack, from: Option<&Release>, to: &Release) -> Result<Report<'s>> {
    let mut plans = HashMap::default();
    let mut inspector = Inspector::default();
    let (mut origins, mut affected) = (BTreeSet::from_iter(from.map(|release| release.id().clone())), Vec::new());
    for resource in stack.resources() {
        let from = from.map_or_else(|| current_release(store, resource), Ok)?;
        let plan = match plans.entry((from.id(), resource.type_token.as_str())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                origins.insert(from.id().clone());
                slot.insert(Plan::new(store, resource, from, to)?)
            }
        };
        let mut outcome = plan.common_to_all(resource, from);
        // Pulumi only reads an external resource, so the program gives it no inputs.
        for route in plan.routes.iter().filter(|_| !resource.is_external) {
            inspector.inspect(route, &resource.inputs, &mut outcome);
        }
        if !outcome.is_empty() {
            outcome.tidy();
            affected.push(outcome);
        }
    }
    affected.sort_by_key(|outcome| !outcome.is_breaking());
    Ok(Report {
        from: origins.into_iter().collect(),
        to: to.id().clone(),
        checked: stack.resources().len(),
        skipped: stack.skipped(),
        affected,
    })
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
