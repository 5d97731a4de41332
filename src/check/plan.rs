//! What an upgrade means for every resource of one type, whatever its inputs.

use std::sync::Arc;

use anyhow::Result;

use super::{Advice, Affected, Finding, Resource, Unchecked, Why};
use crate::diff::{self, Change, Detail, Options, Rule};
use crate::lineage::{self, Moves, ShapeAt};
use crate::schema::{ApiVersion, Member, Side, Token};
use crate::snippet::package_add_line;
use crate::store::{Release, Store};

/// The shape that a resource has, and one that it will have.
pub struct Route<'a> {
    pub old: Member<'a>,
    pub new: Member<'a>,
    /// The new token, if it is another.
    pub to: Option<Token>,
}

#[derive(Default)]
pub struct Plan<'a> {
    findings: Vec<Finding>,
    /// Several where a move stays open.
    pub routes: Vec<Route<'a>>,
    gone_outputs: Arc<[Finding]>,
    is_shape_unknown: bool,
}

impl<'a> Plan<'a> {
    pub fn new(store: &'a Store, resource: &Resource, from: &'a Release, to: &'a Release) -> Result<Self> {
        let mut plan = Self::default();
        match resource.package_version {
            Some(_) if from == to => {}
            Some(version) => plan.for_added_package(store, &resource.token, version, from, to)?,
            None => plan.for_token(&resource.token, from, to)?,
        }
        let gone_outputs = plan.routes.iter().flat_map(|route| {
            let changes = diff::shapes(route.old, route.new, Options::default()).into_iter();
            let gone =
                changes.filter(|change| change.side == Some(Side::Output) && change.rule == Rule::PropertyRemoved);
            gone.map(|change| Finding {
                change: Change { breaking: false, ..change },
                to: route.to.clone(),
                advice: None,
            })
        });
        plan.gone_outputs = gone_outputs.collect();
        Ok(plan)
    }

    pub fn common_to_all<'s>(&self, resource: &'s Resource, from: &Release) -> Affected<'s> {
        let unchecked = self.is_shape_unknown.then(|| Unchecked { path: String::new(), why: Why::UnknownShape });
        Affected {
            resource,
            from: from.id().clone(),
            findings: self.findings.clone(),
            gone_outputs: Arc::clone(&self.gone_outputs),
            unchecked: Vec::from_iter(unchecked),
        }
    }

    fn report(&mut self, rule: Rule, to: Option<Token>, advice: Option<Advice>) {
        self.findings.push(Finding { change: Change::new(rule, None, None, None), to, advice });
    }

    fn for_token(&mut self, token: &Token, from: &'a Release, to: &'a Release) -> Result<()> {
        let old = from.member(token)?;
        if let Some(new) = to.member(token)? {
            self.follow(old, new, None, to);
            return Ok(());
        }
        let moves = Moves::new(from, to);
        let mut heirs = match old {
            Some(old) => moves.counterparts(old)?,
            // The state is of another release than `from`, but an alias can still claim its token.
            None if from.id() <= to.id() => moves.claimants(token)?,
            None => Vec::new(),
        };
        if heirs.is_empty() && token.version.is_some() {
            heirs = default_counterparts(&moves, &token.unversioned(), from, to)?;
        }
        if heirs.is_empty() {
            self.report(Rule::ResourceRemoved, None, token.version.map(Advice::NoLongerOffered));
        }
        for new in heirs {
            let advice = token.version.map(|version| way_to_keep(version, new, to));
            self.report(Rule::ResourceMoved, Some(new.token()), advice.clone());
            // With the package, the resource keeps its API version and so its shape.
            if !matches!(advice, Some(Advice::AddPackage(..))) {
                self.follow(old, new, Some(new.token()), to);
            }
        }
        Ok(())
    }

    /// Such a package is generated again for the new release, if that still offers its API version.
    fn for_added_package(
        &mut self,
        store: &'a Store,
        token: &Token,
        version: ApiVersion,
        from: &'a Release,
        to: &'a Release,
    ) -> Result<()> {
        if let Some(twin) = to.member(&Token { version: Some(version), ..token.clone() })? {
            self.report(Rule::ResourceMoved, Some(twin.token()), None);
            return Ok(());
        }
        let (old, heirs) = (from.member(token)?, default_counterparts(&Moves::new(from, to), token, from, to)?);
        match old {
            // A package can hold resources that have no default version, of which releases say nothing.
            None if heirs.is_empty() => self.is_shape_unknown = true,
            Some(_) if heirs.is_empty() => self.report(Rule::ResourceRemoved, None, None),
            _ => {}
        }
        for new in heirs {
            let (advice, moved) = (way_to_keep(version, new, to), (new.token() != *token).then(|| new.token()));
            let is_dropped = matches!(advice, Advice::NoLongerOffered(_));
            if moved.is_some() {
                self.report(Rule::ResourceMoved, moved.clone(), Some(advice));
            } else if is_dropped {
                let change = Change::new(Rule::ApiVersionRemoved, None, Some(Detail::of(version)), None);
                self.findings.push(Finding { change: Change { breaking: true, ..change }, to: None, advice: None });
            }
            if is_dropped {
                let shape = match old.map(|old| lineage::shape_at(store, from, old, version)).transpose()? {
                    Some(ShapeAt::Known { member, origin, .. }) if !origin.is_catalog() => Some(member),
                    _ => None,
                };
                self.follow(shape, new, moved, to);
            }
        }
        Ok(())
    }

    fn follow(&mut self, old: Option<Member<'a>>, new: Member<'a>, to: Option<Token>, release: &Release) {
        let Some(old) = old else {
            self.is_shape_unknown = true;
            return;
        };
        if let Some(change) = diff::api_version_change(old, new) {
            let advice = old.api_version().map(|version| way_to_keep(version, new, release));
            let advice = advice.filter(|advice| matches!(advice, Advice::AddPackage(..)));
            self.findings.push(Finding { change, to: to.clone(), advice });
        }
        self.routes.push(Route { old, new, to });
    }
}

/// What the default-version resource of this name is in `to`.
fn default_counterparts<'a>(
    moves: &Moves<'a>,
    token: &Token,
    from: &Release,
    to: &'a Release,
) -> Result<Vec<Member<'a>>> {
    match from.member(token)? {
        Some(member) => moves.counterparts(member),
        None => Ok(Vec::from_iter(to.member(token)?)),
    }
}

fn way_to_keep(version: ApiVersion, new: Member, release: &Release) -> Advice {
    match package_add_line(release, new, version) {
        _ if new.api_version() == Some(version) => Advice::IsDefault(version),
        Some(line) => Advice::AddPackage(version, line),
        None => Advice::NoLongerOffered(version),
    }
}
