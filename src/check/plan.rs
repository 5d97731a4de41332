//! What an upgrade means for every resource of one type, whatever its inputs.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use itertools::Itertools;

use super::{Advice, Affected, Finding, Resource, Risk, Unchecked, Why};
use crate::arm::{self, Replacement};
use crate::diff::{self, Change, Detail, Options, Rule};
use crate::lineage::{self, Access, Moves, ShapeAt};
use crate::schema::{ApiVersion, Kind, Member, Property, Side, Token, Version};
use crate::store::{Release, Store};

/// The shape that a resource has, and one that it will have.
pub struct Route<'a> {
    pub old: Member<'a>,
    pub new: Member<'a>,
    /// The new token, if it is another.
    pub to: Option<Token>,
    /// The release of `new`.
    pub release: Option<Version>,
    /// `None` for a function.
    pub replacement: Option<Replacement<'a>>,
    /// The old input and the new one, if one URL parameter has given way to another.
    pub renamed_url_parameter: Option<(Property<'a>, Property<'a>)>,
}

/// A check from one release to another.
pub struct Planner<'a> {
    store: &'a Store,
    from: &'a Release,
    to: &'a Release,
    moves: Moves<'a>,
}

#[derive(Default)]
pub struct Plan<'a> {
    findings: Vec<Finding>,
    /// Several where a move stays open.
    pub routes: Vec<Route<'a>>,
    gone_outputs: OnceLock<Arc<[Finding]>>,
    /// Why the inputs cannot be compared, if they cannot.
    pub gap: Option<Why>,
}

impl<'a> Planner<'a> {
    pub fn new(store: &'a Store, from: &'a Release, to: &'a Release) -> Self {
        Self { store, from, to, moves: Moves::between(store, from, to) }
    }

    pub fn plan(&self, resource: &Resource) -> Result<Plan<'a>> {
        let mut plan = Plan::default();
        match (&resource.token, resource.package_version) {
            (None, _) => plan.findings.push(self.unknown_name(resource)?),
            (Some(_), Some(_)) if self.from == self.to => {}
            (Some(token), Some(version)) => self.for_added_package(&mut plan, resource, token, version)?,
            (Some(token), None) => self.for_token(&mut plan, resource, token)?,
        }
        Ok(plan)
    }

    /// What a member of the new release was in the old one, unless it is new or may have been several.
    pub fn predecessor(&self, member: Member) -> Result<Option<Member<'a>>> {
        Ok(Moves::between(self.store, self.to, self.from).counterparts(member)?.into_iter().exactly_one().ok())
    }

    /// `storage/latest:StorageAccount`, of the first previews, is still a storage account.
    fn unknown_name(&self, resource: &Resource) -> Result<Finding> {
        let parts = resource.type_token.split(':').collect_tuple();
        let token = parts.and_then(|(_, module, name): (&str, &str, &str)| {
            Token::parse(&format!("{}:{name}", module.split('/').next()?))
        });
        let successors = token.map(|token| self.default_counterparts(&token)).transpose()?.unwrap_or_default();
        Ok(match successors[..] {
            [only] => whole(Rule::UnknownName, Some(only.token())).needing_alias(resource),
            _ => whole(Rule::UnknownName, None).at_risk(Risk::MayReplace),
        })
    }

    fn for_token(&self, plan: &mut Plan<'a>, resource: &Resource, token: &Token) -> Result<()> {
        let old = self.from.member(token)?;
        let namesake = self.to.member(token)?;
        let successors = match (old, namesake) {
            (Some(old), _) => self.moves.counterparts(old)?,
            (None, Some(namesake)) => vec![namesake],
            // The state is of another release than `from`, but an alias can still claim its token.
            (None, None) => self.moves.claimants(token)?,
        };
        if old.is_none() {
            plan.gap = Some(Why::WrongRelease);
        }
        let is_function = old.is_some_and(|old| old.kind() == Kind::Function);
        if successors.is_empty() {
            let advice = token.version.map(Advice::NoLongerOffered).or(namesake.map(|_| Advice::TokenReused));
            let rule = if is_function { Rule::FunctionRemoved } else { Rule::ResourceRemoved };
            plan.findings.push(whole(rule, None).advising(advice));
        }
        for new in successors {
            let moved = Some(new.token()).filter(|new| new != token);
            if moved.is_some() {
                let finding = if is_function {
                    whole(Rule::FunctionMoved, moved.clone()).advising(namesake.map(|_| Advice::TokenReused))
                } else {
                    resource_moved(resource, token, new, namesake)
                };
                let way_to_keep = token.version.map(|version| self.way_to_keep(version, new)).transpose()?;
                plan.findings.push(finding.advising(way_to_keep));
            }
            if let Some(old) = old {
                self.follow(plan, (self.from, old), new, moved)?;
            }
        }
        Ok(())
    }

    /// Such a package is generated again for the new release, if that still offers its API version
    /// in the same namespace. No alias leads from one package to another, or to the provider's own.
    fn for_added_package(
        &self,
        plan: &mut Plan<'a>,
        resource: &Resource,
        token: &Token,
        version: ApiVersion,
    ) -> Result<()> {
        let old = self.from.member(token)?;
        let successors = self.default_counterparts(token)?;
        match old {
            // A package can hold resources that have no default version, of which releases say nothing.
            // Whether the new release still generates such a one is unknown.
            None if successors.is_empty() => plan.gap = Some(Why::UnknownShape),
            Some(_) if successors.is_empty() => plan.findings.push(whole(Rule::ResourceRemoved, None)),
            _ => {}
        }
        for new in successors {
            let access = lineage::way_to_api_version(self.to, new, version)?;
            let to = if let Access::Module(explicit) = access { explicit.token() } else { new.token() };
            let is_dropped = matches!(access, Access::NotOffered(_));
            if to != *token || self.to.has_explicit_modules() {
                let finding = whole(Rule::ResourceMoved, Some(to.clone())).needing_alias(resource);
                plan.findings.push(finding.advising(self.way_to_keep(version, new)?));
            } else if is_dropped {
                let change = Change::new(Rule::ApiVersionRemoved, None, Some(Detail::of(version)), None);
                plan.findings.push(Finding::new(change, Some(to.clone())).needing_alias(resource));
            }
            if is_dropped {
                match old.map(|old| lineage::shape_at(self.store, self.from, old, version)).transpose()? {
                    Some(Ok(ShapeAt { member, origin, .. })) if !origin.is_catalog() => {
                        self.follow(plan, (origin.release(), member), new, (to != *token).then_some(to))?;
                    }
                    _ => plan.gap = Some(Why::UnknownShape),
                }
            }
        }
        Ok(())
    }

    /// Adds the route from a shape of the release `home` to one of the new release.
    fn follow(
        &self,
        plan: &mut Plan<'a>,
        (home, old): (&Release, Member<'a>),
        new: Member<'a>,
        to: Option<Token>,
    ) -> Result<()> {
        if let Some(change) = diff::api_version_change(old, new) {
            // For an explicit version, the move has said how to stay on it.
            let version = old.api_version().filter(|_| old.explicit_version().is_none());
            let advice = version.map(|version| self.way_to_keep(version, new)).transpose()?;
            let advice = advice.filter(|advice| matches!(advice, Advice::AddPackage(_) | Advice::UseModule(_)));
            let mut finding = Finding::new(change, to.clone());
            if lineage::may_be_another((home, old), (self.to, new)) {
                finding = finding.at_risk(Risk::MayReplace).advising(Advice::MayBeAnother);
            }
            plan.findings.push(finding.advising(advice));
        }
        let replacement = Replacement::of(self.to, new)?;
        let lacks = |member: Member, name| member.inputs().properties().all(|input| input.name() != name);
        let old_parameters = arm::url_parameters(home, old)?.into_iter().flatten();
        let is_in_url = |input| replacement.as_ref().is_some_and(|replacement| replacement.is_in_url(&[input]));
        let new_parameters = new.inputs().properties().filter(|&input| is_in_url(input));
        let lost = old_parameters.filter(|input| lacks(new, input.name())).exactly_one().ok();
        let gained = new_parameters.filter(|input| lacks(old, input.name())).exactly_one().ok();
        let release = self.to.id().version();
        plan.routes.push(Route { old, new, to, release, replacement, renamed_url_parameter: lost.zip(gained) });
        Ok(())
    }

    /// What the default-version resource of this name is in the new release.
    fn default_counterparts(&self, token: &Token) -> Result<Vec<Member<'a>>> {
        match self.from.member(token)? {
            Some(member) => self.moves.counterparts(member),
            None => Ok(Vec::from_iter(self.to.member(token)?)),
        }
    }

    fn way_to_keep(&self, version: ApiVersion, new: Member) -> Result<Advice> {
        Ok(match lineage::way_to_api_version(self.to, new, version)? {
            Access::Module(explicit) => Advice::UseModule(explicit.token()),
            Access::Default(_) => Advice::IsDefault(version),
            Access::Package(package) => Advice::AddPackage(package),
            Access::NotOffered(_) => Advice::NoLongerOffered(version),
        })
    }
}

impl Plan<'_> {
    /// Settles a move that is open, for a program that has made it.
    pub fn narrow_to(&mut self, new: Member) {
        self.routes.retain(|route| route.new == new);
        self.findings.retain(|finding| finding.to.as_ref().is_none_or(|to| *to == new.token()));
    }

    /// What the plan says of one resource, before its inputs are looked at.
    pub fn findings_for(&self, resource: &Resource) -> Vec<Finding> {
        let for_resource = |finding: &Finding| match finding.change.rule {
            // Pulumi never deletes what the program only reads.
            _ if resource.is_external => Finding::new(finding.change.clone(), finding.to.clone()),
            Rule::ResourceRemoved if !resource.retain_on_delete => {
                finding.clone().at_risk(Risk::Replace).advising(Advice::Retain)
            }
            _ => finding.clone(),
        };
        self.findings.iter().map(for_resource).collect()
    }

    /// As [`Self::findings_for`], with what a stack's report has besides.
    pub fn apply_to<'s>(&self, resource: &'s Resource, from: &Release) -> Affected<'s> {
        let gone_outputs = self.gone_outputs.get_or_init(|| self.routes.iter().flat_map(gone_outputs).collect());
        Affected {
            resource,
            from: from.id().clone(),
            findings: self.findings_for(resource),
            gone_outputs: Arc::clone(gone_outputs),
            unchecked: Vec::from_iter(self.gap.map(|why| Unchecked { path: String::new(), why })),
        }
    }
}

/// A finding about the resource as a whole.
fn whole(rule: Rule, to: Option<Token>) -> Finding {
    Finding::new(Change::new(rule, None, None, None), to)
}

/// `namesake` is what has the old token in the new release.
fn resource_moved(resource: &Resource, token: &Token, new: Member, namesake: Option<Member>) -> Finding {
    let mut finding = whole(Rule::ResourceMoved, Some(new.token()));
    if namesake.is_some() {
        finding = finding.at_risk(Risk::MayReplace).advising(Advice::TokenReused);
    }
    if new.has_alias(token) {
        Finding { state_carries_over: true, ..finding }.advising(Advice::CodeOnly)
    } else {
        finding.needing_alias(resource)
    }
}

fn gone_outputs(route: &Route) -> impl Iterator<Item = Finding> {
    let changes = diff::shapes(route.old, route.new, Options::default()).into_iter();
    let gone = changes.filter(|change| change.side == Some(Side::Output) && change.rule == Rule::PropertyRemoved);
    gone.map(|change| Finding::new(Change { breaking: false, ..change }, route.to.clone()))
}
