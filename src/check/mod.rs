//! What an upgrade does to one stack: the diff's changes, kept where the stack's state shows
//! that they matter.

mod advice;
pub mod fix;
mod inputs;
mod plan;
pub mod program;
mod report;
mod risk;
mod stack;
mod state;
mod value;

use std::collections::hash_map::Entry;

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

pub use advice::Advice;
pub use report::{Affected, Finding, Report, Severity, Unchecked, Why};
pub use risk::Risk;
pub use stack::Stack;

use crate::schema::{ApiVersion, Property, Token, Version};
use crate::store::{Release, Store};
use inputs::Inspector;
use plan::{Plan, Planner};
use value::RedactedValue;

/// All that the rules know of a resource. Only [`Stack`] knows the format that it is read from.
pub struct Resource {
    pub urn: String,
    /// As the state has it, which may be in a package from `pulumi package add`.
    pub type_token: String,
    /// Its token in `azure-native` itself, unless the state has one that no release can have.
    pub token: Option<Token>,
    /// The API version of its package, if that came from `pulumi package add`.
    pub package_version: Option<ApiVersion>,
    /// The release of its provider, where the state tells.
    pub release: Option<Version>,
    inputs: RedactedValue,
    /// The top level alone. A program's source hides them all.
    outputs: RedactedValue,
    /// The program only reads the resource, with `get`.
    is_external: bool,
    retain_on_delete: bool,
    ignore_changes: Vec<String>,
    replace_on_changes: Vec<String>,
}

impl Resource {
    pub fn name(&self) -> &str {
        stack::name_in(&self.urn)
    }
}

/// `from` has the release that each resource of the stack starts from.
pub fn run<'s>(store: &Store, stack: &'s Stack, from: &[&Release], to: &Release) -> Result<Report<'s>> {
    let mut planners = HashMap::default();
    let mut plans = HashMap::default();
    let mut inspector = Inspector::default();
    let mut affected = Vec::new();
    for (resource, &from) in stack.resources.iter().zip(from) {
        let plan = match plans.entry((from.id(), resource.type_token.as_str())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let planner = planners.entry(from.id()).or_insert_with(|| Planner::new(store, from, to));
                slot.insert(planner.plan(resource)?)
            }
        };
        let mut outcome = plan.apply_to(resource, from);
        // Pulumi only reads an external resource, so the program gives it no inputs.
        if !resource.is_external {
            plan.routes.iter().for_each(|route| state::inspect(inspector.judge(route, resource), &mut outcome));
            if is_of_another_release(resource, from, plan) {
                outcome.unchecked.push(Unchecked { path: String::new(), why: Why::WrongRelease });
            }
        }
        if !(outcome.findings.is_empty() && outcome.gone_outputs.is_empty() && outcome.unchecked.is_empty()) {
            outcome.tidy();
            affected.push(outcome);
        }
    }
    affected.sort_by_key(Affected::severity);
    Ok(Report {
        from: planners.into_keys().cloned().sorted().collect(),
        to: to.id().clone(),
        language: None,
        checked: stack.resources.len(),
        skipped: stack.skipped,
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
