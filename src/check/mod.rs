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

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

pub use advice::{Advice, Phrase};
pub use report::{Affected, Finding, Report, Severity, Unchecked, Why};
pub use risk::Risk;
pub use stack::{Resource, Stack};

use crate::schema::Property;
use crate::store::{Release, Store};
use inputs::Inspector;
use plan::{Plan, Planner};

/// `from` has the release that each resource of the stack starts from.
pub fn run<'s>(store: &Store, stack: &'s Stack, from: &[&Release], to: &Release) -> Result<Report<'s>> {
    let mut origins = BTreeSet::new();
    let mut planners = HashMap::default();
    let mut plans = HashMap::default();
    let mut inspector = Inspector::default();
    let mut affected = Vec::new();
    for (resource, &from) in stack.resources().iter().zip(from) {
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
/// is of another major version, or is another release or a part of one and lacks one of its inputs.
fn is_of_another_release(resource: &Resource, from: &Release, plan: &Plan) -> bool {
    /// The provider adds these to the program's inputs.
    const ADDED: [&str; 3] = ["__createBeforeDelete", "__defaults", "azureApiVersion"];
    let is_part = from.is_part();
    let from = from.id().version();
    let Some(route) = plan.routes.first().filter(|_| resource.release != from || is_part) else { return false };
    let declared = route.old.inputs().properties().map(Property::name);
    let known = declared.chain(ADDED).unique().filter(|name| resource.inputs.get(name).is_some());
    known.count() < resource.inputs.field_count()
        || resource.release.zip(from).is_some_and(|(own, from)| own.major != from.major)
}
