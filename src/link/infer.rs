//! Picks the type that fits a resource best, or none.

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

use super::evidence::{Candidate, Evidence, Subject};
use super::words::{Words, stem};
use super::{Link, is_resource};
use crate::schema::{Kind, Member, Source, Token};
use crate::store::{Release, Store};

const SCORE_NEEDED: f32 = 0.6;
const LEAD_NEEDED: f32 = 0.02;
/// How many candidates get their shapes compared.
const SHORTLIST: usize = 16;

/// Links the resources of one release, and keeps what it has read of the catalog.
pub struct Linker<'a> {
    catalog: Option<&'a Release>,
    release: &'a Release,
    types: HashMap<&'a str, Vec<Candidate<'a>>>,
    /// The providers that each of the release's namespaces may stand for, and how likely that is.
    providers: HashMap<String, Vec<(&'a str, f32)>>,
}

impl<'a> Linker<'a> {
    pub fn new(store: &'a Store, release: &'a Release) -> Self {
        Self { catalog: store.catalog(), release, types: HashMap::default(), providers: HashMap::default() }
    }

    /// See [`arm_type`](super::arm_type).
    pub fn link(&mut self, member: Member) -> Result<Option<Link>> {
        if let Some(arm_type) = member.extras().arm_type.filter(|_| is_resource(&member)) {
            return Ok(Some(Link { arm_type, is_inferred: false }));
        }
        let found = self.infer(member)?;
        Ok(found.map(|found| Link { arm_type: found.token().to_string(), is_inferred: true }))
    }

    fn infer(&mut self, member: Member) -> Result<Option<Member<'a>>> {
        // A resource without an API version is written by hand, and is no ARM resource.
        if self.catalog.is_none() || !is_resource(&member) || member.api_version().is_none() {
            return Ok(None);
        }
        if let Some(version) = member.explicit_version()
            && let Some(default) = self.release.member(&member.token().unversioned())?
            && let Some(found) = self.infer(default)?.filter(|found| found.api_versions().contains(&version))
        {
            return Ok(Some(found));
        }
        Ok(choose(&self.rank(member)?))
    }

    pub fn rank(&mut self, member: Member) -> Result<Vec<(Member<'a>, Evidence)>> {
        let getter = Token { name: format!("get{}", member.name()), ..member.token() };
        let subject = Subject::new(member, self.release.member(&getter)?);
        let mut providers = self.providers_of(member.namespace())?;
        let ranked = self.rank_among(&subject, &providers)?;
        if ranked.first().is_some_and(|(_, best)| best.score() >= SCORE_NEEDED && best.versions > 0.0) {
            return Ok(ranked);
        }
        // Some modules are named after neither their provider nor a module that was.
        for name in self.catalog.iter().map(|catalog| catalog.names()).flatten_ok() {
            let name = name?;
            if name.kind == Kind::Resource
                && providers.iter().all(|(provider, _)| *provider != name.namespace)
                && subject.is_named_like(&last_segment(name.name))
            {
                providers.push((name.namespace, 0.0));
            }
        }
        self.rank_among(&subject, &providers)
    }

    fn rank_among(&mut self, subject: &Subject, providers: &[(&'a str, f32)]) -> Result<Vec<(Member<'a>, Evidence)>> {
        for (catalog, &(provider, _)) in self.catalog.iter().cartesian_product(providers) {
            if !self.types.contains_key(provider) {
                let types = catalog.members(provider)?.into_iter().filter(is_resource).collect_vec();
                self.types.insert(provider, types.iter().map(|&member| Candidate::new(member, &types)).collect());
            }
        }
        let best_first = |a: &(_, Evidence), b: &(_, Evidence)| b.1.score().total_cmp(&a.1.score());
        let candidates = providers.iter().flat_map(|&(provider, likeness)| {
            self.types[provider]
                .iter()
                .map(move |candidate| (candidate, Evidence::of_names(subject, candidate, likeness)))
        });
        let shortlist = candidates.k_smallest_by(SHORTLIST, best_first);
        let ranked = shortlist.map(|(candidate, evidence)| (candidate, evidence.with_shapes(subject, candidate)));
        Ok(ranked.sorted_by(best_first).map(|(candidate, evidence)| (candidate.member, evidence)).collect())
    }

    /// Those that are named like the namespace, or like one that its resources have moved from.
    fn providers_of(&mut self, namespace: &str) -> Result<Vec<(&'a str, f32)>> {
        if !self.providers.contains_key(namespace) {
            let members = self.release.members(namespace)?;
            let former = members.iter().flat_map(|member| member.other_names()).map(|(former, _)| former);
            let modules = [namespace].into_iter().chain(former).unique().collect_vec();
            let all: Vec<_> = self.catalog.iter().map(|catalog| catalog.namespaces()).flatten_ok().try_collect()?;
            let rated = all.into_iter().map(|provider| (provider, resemblance(provider, &modules)));
            self.providers.insert(namespace.to_owned(), rated.filter(|(_, likeness)| *likeness > 0.0).collect());
        }
        Ok(self.providers[namespace].clone())
    }

    /// The resources that could be linked to an ARM type, found without decoding every namespace.
    pub(super) fn suspects(&self, arm_type: &str) -> Result<Vec<Member<'a>>> {
        let (provider, name) = arm_type.split_once('/').unwrap_or_default();
        let states_types = self.release.info()?.source != Source::Sdk;
        if !states_types && self.catalog.is_none() {
            return Ok(Vec::new());
        }
        let (segment, mut suspects) = (last_segment(name), Vec::new());
        let names =
            self.release.names()?.filter(|name| name.kind == Kind::Resource && name.explicit_version().is_none());
        for (namespace, names) in &names.chunk_by(|name| name.namespace) {
            let names = names.collect_vec();
            let former = names.iter().flat_map(|name| name.other_names()).map(|(former, _)| former);
            let is_related = states_types
                || resemblance(provider, &[namespace].into_iter().chain(former).unique().collect_vec()) > 0.0;
            let could_be = |name: &str| name.to_ascii_lowercase().contains(&segment) || Words::of(name).ends(&segment);
            for name in names.iter().filter(|name| is_related || could_be(name.name)) {
                suspects.extend(self.release.member(&name.token())?);
            }
        }
        Ok(suspects)
    }
}

fn choose<'a>(ranked: &[(Member<'a>, Evidence)]) -> Option<Member<'a>> {
    let (best, evidence) = ranked.first()?;
    let runner_up = ranked.get(1).map_or(0.0, |(_, evidence)| evidence.score());
    (evidence.score() >= SCORE_NEEDED && evidence.score() - runner_up >= LEAD_NEEDED).then_some(*best)
}

fn last_segment(name: &str) -> String {
    stem(name.rsplit('/').next().unwrap_or_default())
}

/// From 0 to 1. `Microsoft.Storage` is `storage`, and `MongoDB.Atlas` is `mongodbatlas`.
fn resemblance(provider: &str, modules: &[&str]) -> f32 {
    let provider = provider.to_ascii_lowercase();
    let provider = provider.strip_prefix("microsoft.").unwrap_or(&provider);
    let joined = provider.replace('.', "");
    let rate = |module: &&str| match *module {
        module if module == joined => 1.0,
        module if provider.split('.').any(|part| part == module) => 0.8,
        module
            if provider.split('.').any(|part| part.len() > 4 && module.contains(part))
                || joined.starts_with(module) =>
        {
            0.4
        }
        _ => 0.0,
    };
    modules.iter().map(rate).fold(0.0, f32::max)
}
