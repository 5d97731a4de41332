//! What becomes of each resource and function that a program names.

use std::cmp::Ordering;
use std::sync::Arc;

use anyhow::{Context, Result};
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::binding::Site;
use super::{Across, Program, Safety, values};
use crate::check::plan::{Plan, Planner, Route};
use crate::check::value::RedactedValue;
use crate::check::{Advice, Finding, Resource, Risk};
use crate::diff::Rule;
use crate::lineage::{self, Origin};
use crate::schema::{ApiVersion, Kind, Member, PACKAGE, ReleaseId, Token};
use crate::sdk::{ModuleNames, Role, SdkNames};
use crate::source::{Options, Word};
use crate::store::Release;

/// A member as one release's SDK has it.
pub struct Owner<'a> {
    pub release: &'a Release,
    pub module: Arc<ModuleNames<'a>>,
    pub sdk: SdkNames<'a>,
    /// Whether this is known to be the shape that the program is built against.
    pub is_sure: bool,
}

pub struct Fate<'a> {
    /// The member's token before the upgrade, without any added package. If that is unknown, as the program names it.
    pub token: Token,
    pub package: Option<ApiVersion>,
    /// Whether the program names the member of the new release already.
    pub is_upgraded: bool,
    /// `None` if such a member has no one predecessor, or if no release has the shape of an added package.
    pub old: Option<Owner<'a>>,
    /// One for each of the plan's routes or, without a plan, the member that the program has been upgraded to.
    pub new: Vec<Owner<'a>>,
    pub plan: Option<Plan<'a>>,
    /// That of following the member to the new release. `None` if no edit is known to do so.
    pub safety: Option<Safety>,
}

/// One way from a fate's old shape to a new one. Either end may be missing.
#[derive(Clone, Copy)]
pub struct Way<'f, 'a> {
    pub owners: Across<&'f Owner<'a>>,
    pub route: Option<&'f Route<'a>>,
}

type Key<'a> = (&'a ReleaseId, Member<'a>, Option<ApiVersion>);

/// The fate of the member at each site.
pub struct Fates<'a> {
    planners: HashMap<&'a ReleaseId, Planner<'a>>,
    by_site: Vec<Option<Arc<Fate<'a>>>>,
}

impl<'a> Fates<'a> {
    pub fn of(program: &Program<'_, 'a>) -> Result<Self> {
        let upgrades = program.sites.iter().filter_map(|site| Some((site.home, site.target?)));
        let upgrades = upgrades.chain(program.sdks.upgrade()).unique_by(|(home, _)| home.id());
        let planners = upgrades.map(|(home, to)| (home.id(), Planner::new(program.sdks.store, home, to))).collect();
        let mut fates = Self { planners, by_site: vec![None; program.sites.len()] };
        let keyed = program.sites.iter().filter_map(|site| {
            let release = if site.old.bound().is_some() { site.home } else { site.target? };
            let key: Key = (release.id(), site.bound()?.member()?.0, site.path.added_package);
            Some((key, site))
        });
        let groups = keyed.into_group_map().into_iter().collect_vec();
        let decide = |((_, member, _), sites): &(Key<'a>, Vec<_>)| fates.decide(program, *member, sites);
        let decided: Vec<_> = groups.par_iter().map(decide).collect::<Result<_>>()?;
        for (site, fate) in decided.into_iter().flatten() {
            fates.by_site[site] = Some(fate);
        }
        Ok(fates)
    }

    pub fn at(&self, site: &Site) -> Option<&Arc<Fate<'a>>> {
        self.by_site[site.id].as_ref()
    }

    /// Each once.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Fate<'a>>> {
        self.by_site.iter().flatten().unique_by(|fate| Arc::as_ptr(fate))
    }

    /// The fate at each of the sites that name one member.
    fn decide(
        &self,
        program: &Program<'_, 'a>,
        member: Member<'a>,
        sites: &[&Site<'_, 'a>],
    ) -> Result<Vec<(usize, Arc<Fate<'a>>)>> {
        let first = sites[0];
        let everywhere = |fate| {
            let fate = Arc::new(fate);
            Ok(sites.iter().map(|site| (site.id, Arc::clone(&fate))).collect())
        };
        // A Go import names its major version, so one that has been raised has the new release for its own.
        let is_raised = program.sdks.upgrade().is_some_and(|(_, to)| first.home == to);
        if first.old.bound().is_none() || is_raised {
            return everywhere(self.look_back(program, first, member)?);
        }
        let constructors = sites.iter().filter(|site| site.whole_role() == Some(Role::Callee));
        let calls = constructors.flat_map(|site| program.calls_at(site)).map(|(_, call)| call).collect_vec();
        let mut fate = self.foresee(program, first, member, calls.iter().map(|call| &call.options).collect())?;
        let namesake = first.target.map(|target| target.member(&fate.token)).transpose()?.flatten();
        let is_reused =
            |namesake: &Member| fate.package.is_none() && fate.new.iter().all(|new| new.sdk.member != *namesake);
        let Some(namesake) = namesake.filter(is_reused) else { return everywhere(fate) };

        // The token means another resource in the new release. Only its inputs tell which one a call means.
        let upgraded = Arc::new(self.look_back(program, first, namesake)?);
        let fits = calls.iter().map(|call| {
            let misfit = |owner: Option<&Owner>| owner.map(|owner| values::misfit(&call.inputs, &owner.sdk));
            (call.callee.0, misfit(upgraded.new.first()).cmp(&misfit(fate.old.as_ref())))
        });
        let fits = fits.collect_vec();
        if fits.is_empty() || fits.iter().any(|&(_, fit)| fit != Ordering::Greater) {
            fate.safety = None;
        }
        let fate = Arc::new(fate);
        let at_site = |site: &&Site| {
            let mut own = fits.iter().filter(|&&(callee, _)| callee == site.id || site.calls.is_empty()).peekable();
            let is_upgraded = own.peek().is_some() && own.all(|&(_, fit)| fit == Ordering::Less);
            (site.id, Arc::clone(if is_upgraded { &upgraded } else { &fate }))
        };
        Ok(sites.iter().map(at_site).collect())
    }

    /// The fate of a member of the new release. What is deployed is still its predecessor, so a program that has gone
    /// from `cache.Redis` to `redis.Redis` has its inputs judged across that move all the same.
    fn look_back(&self, program: &Program<'_, 'a>, site: &Site<'_, 'a>, member: Member<'a>) -> Result<Fate<'a>> {
        let mut fate = Fate::upgraded(program, site, member)?;
        let is_deployed = member.kind() == Kind::Resource && fate.package.is_none();
        let Some((own, _)) = program.sdks.upgrade().filter(|_| is_deployed) else { return Ok(fate) };
        let from = if site.target.is_some() { site.home } else { own };
        let planner = &self.planners[from.id()];
        let Some(predecessor) = planner.predecessor(member)? else { return Ok(fate) };
        let named = std::mem::replace(&mut fate.token, predecessor.token());
        let mut plan = planner.plan(&fate.resource(&Options::default()))?;
        plan.narrow_to(member);
        if plan.routes.is_empty() {
            return Ok(Fate { token: named, ..fate });
        }
        Ok(Fate { old: Some(program.owner(from, predecessor)?), plan: Some(plan), ..fate })
    }

    /// The fate of a member of the site's release. `options` are those of each of its constructor calls.
    pub fn foresee(
        &self,
        program: &Program<'_, 'a>,
        site: &Site<'_, 'a>,
        member: Member<'a>,
        options: Vec<&Options>,
    ) -> Result<Fate<'a>> {
        let package = site.path.added_package;
        let old = program.owner_in_package(site.home, member, package)?;
        let old = old.map(|old| Owner { is_sure: old.is_sure && site.is_home_sure, ..old });
        let safety = Some(Safety::Safe);
        let mut fate =
            Fate { token: member.token(), package, is_upgraded: false, old, new: Vec::new(), plan: None, safety };
        let Some(target) = site.target else { return Ok(fate) };
        let plan = self.planners[site.home.id()].plan(&fate.resource(&Options::default()))?;
        fate.new = plan.routes.iter().map(|route| program.owner(target, route.new)).try_collect()?;
        fate.plan = Some(plan);
        let default = Options::default();
        let options = if options.is_empty() { vec![&default] } else { options };
        let findings = options.into_iter().flat_map(|options| fate.findings(options)).collect_vec();
        fate.safety = (fate.new.len() == 1 && package.is_none()).then(|| fate.safety_of(&findings));
        Ok(fate)
    }
}

impl<'a> Program<'_, 'a> {
    pub fn owner(&self, release: &'a Release, member: Member<'a>) -> Result<Owner<'a>> {
        let module = self.sdks.module(release, member.namespace(), member.explicit_version())?;
        let module = module.with_context(|| format!("{release} has no module for {}", member.token()))?;
        Ok(Owner { release, sdk: module.of_member(member), module, is_sure: !release.is_part() })
    }

    /// An added package has the member at another API version, whose shape may be held from another release.
    fn owner_in_package(
        &self,
        release: &'a Release,
        member: Member<'a>,
        package: Option<ApiVersion>,
    ) -> Result<Option<Owner<'a>>> {
        let Some(version) = package else { return self.owner(release, member).map(Some) };
        let shape = lineage::shape_at(self.sdks.store, release, member, version)?;
        let Some(shape) = shape.ok().filter(|shape| !shape.origin.is_catalog()) else { return Ok(None) };
        let is_sure = matches!(shape.origin, Origin::Supplement(_)) || shape.origin.release() == release;
        Ok(Some(Owner { is_sure, ..self.owner(shape.origin.release(), shape.member)? }))
    }
}

impl<'a> Fate<'a> {
    /// A member of the new release, with no regard to what it was.
    pub fn upgraded(program: &Program<'_, 'a>, site: &Site<'_, 'a>, member: Member<'a>) -> Result<Self> {
        let package = site.path.added_package;
        let new = Vec::from_iter(program.owner_in_package(site.target.unwrap_or(site.home), member, package)?);
        Ok(Self {
            token: member.token(),
            package,
            is_upgraded: true,
            old: None,
            new,
            plan: None,
            safety: Some(Safety::Safe),
        })
    }

    pub fn namespace(&self) -> &str {
        &self.token.namespace
    }

    /// Several where a move stays open.
    pub fn ways(&self) -> Vec<Way<'_, 'a>> {
        let old = self.old.as_ref();
        if self.new.is_empty() {
            return Vec::from_iter(old.map(|old| Way { owners: Across::old(old), route: None }));
        }
        let route = |position| self.plan.as_ref().map(|plan| &plan.routes[position]).filter(|_| old.is_some());
        let way = |(position, new)| Way { owners: Across { old, new: Some(new) }, route: route(position) };
        self.new.iter().enumerate().map(way).collect()
    }

    /// What a stack's state would tell of a call, its inputs and outputs aside.
    pub fn resource(&self, options: &Options) -> Resource {
        let texts = |words: &[Word]| words.iter().map(|word| word.text.to_string()).collect();
        let type_token = match self.package {
            Some(version) => format!("{PACKAGE}_{}_{}:{}", self.namespace(), version.module(), self.token.short()),
            None => self.token.to_string(),
        };
        Resource {
            urn: String::new(),
            type_token,
            token: Some(self.token.clone()),
            package_version: self.package,
            release: None,
            inputs: RedactedValue::Hidden,
            outputs: RedactedValue::Hidden,
            is_external: false,
            retain_on_delete: options.retain_on_delete,
            ignore_changes: texts(&options.ignore_changes),
            replace_on_changes: texts(&options.replace_on_changes),
        }
    }

    /// The findings about a call as a whole.
    pub fn findings(&self, options: &Options) -> Vec<Finding> {
        let Some(plan) = &self.plan else { return Vec::new() };
        let mut findings = plan.findings_for(&self.resource(options));
        for finding in &mut findings {
            if finding.alias.as_ref().is_some_and(|alias| options.aliases.iter().any(|own| *own.text == **alias)) {
                finding.advice.retain(|advice| !matches!(advice, Advice::AddAlias(_)));
                finding.advice.push(Advice::AliasListed);
                finding.risk = finding.advice.contains(&Advice::TokenReused).then_some(Risk::MayReplace);
                finding.alias = None;
                finding.state_carries_over = true;
            }
            if self.new.len() > 1 && matches!(finding.change.rule, Rule::ResourceMoved | Rule::FunctionMoved) {
                finding.advice.insert(0, Advice::OneOfSeveral);
            }
        }
        findings
    }

    /// A move is safe if it deploys the same: nothing is at risk, and an explicit API version stays in use.
    fn safety_of(&self, findings: &[Finding]) -> Safety {
        let new = self.new[0].sdk.member;
        let leaves_version = self.token.version.is_some_and(|version| new.api_version() != Some(version));
        let is_at_risk = |finding: &Finding| finding.risk.is_some() || finding.advice.contains(&Advice::TokenReused);
        let is_unsafe = new.token() != self.token && (leaves_version || findings.iter().any(is_at_risk));
        if is_unsafe { Safety::Unsafe } else { Safety::Safe }
    }

    /// The safety of an edit that goes with the member, and is in itself `own`.
    pub fn limit(&self, own: Safety) -> Option<Safety> {
        self.safety.map(|safety| safety.max(own))
    }
}
