//! Picks the type that fits a resource best, or none.

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::stems::{Stems, stem};
use super::type_fit::{ResourceProfile, TypeFit, TypeProfile, last_segment};
use super::url::likely_url_parameters;
use super::{Dialect, Link, is_resource, readable_catalog, url_parameters};
use crate::schema::{Kind, Member, Source, without_microsoft};
use crate::store::{Release, Store};

/// How many candidates get their shapes compared.
const SHORTLIST: usize = 16;
/// Below this many providers, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 32;

/// Links the resources of one release, and keeps what it has read of the catalog.
pub struct TypeLinker<'a> {
    catalog: Option<&'a Release>,
    release: &'a Release,
    types: HashMap<&'a str, Vec<TypeProfile<'a>>>,
    /// The providers that each of the release's namespaces may stand for, and how likely that is.
    providers: HashMap<String, Vec<(&'a str, f32)>>,
}

impl<'a> TypeLinker<'a> {
    pub fn new(store: &'a Store, release: &'a Release) -> Self {
        Self { catalog: readable_catalog(store), release, types: HashMap::default(), providers: HashMap::default() }
    }

    /// See [`arm_type`](super::arm_type).
    pub fn link(&mut self, member: Member) -> Result<Option<Link>> {
        let own_type = (Dialect::of(member) == Dialect::Arm).then(|| member.token().unversioned().to_string());
        if let Some(arm_type) = own_type.or_else(|| member.extras().arm_type).filter(|_| is_resource(&member)) {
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
            && let Some(found) = self.infer(default)?.filter(|found| found.offers(version))
        {
            return Ok(Some(found));
        }
        let mut best_types = self.best_types(member)?;
        if best_types.len() > 1 {
            let taken = self.taken_by_longer_names(member)?;
            best_types.retain(|leader| !taken.contains(leader));
        }
        Ok(best_types.into_iter().exactly_one().ok())
    }

    /// The best type, with any that put it in doubt.
    fn best_types(&mut self, member: Member) -> Result<Vec<Member<'a>>> {
        let ranked = self.rank(member)?;
        let Some(&(first, best)) = ranked.first().filter(|(_, best)| best.is_convincing()) else {
            return Ok(Vec::new());
        };
        let rivals = ranked[1..].iter().filter(|(_, other)| best.is_doubted_by(other));
        Ok([first].into_iter().chain(rivals.map(|&(rival, _)| rival)).collect())
    }

    /// `Certificate` fits the certificates of both kinds of environment, but one kind plainly
    /// belongs to `ConnectedEnvironmentsCertificate`.
    fn taken_by_longer_names(&mut self, member: Member) -> Result<Vec<Member<'a>>> {
        let mut taken = Vec::new();
        for other in self.release.members(member.namespace())?.into_iter().filter(is_resource) {
            let is_alias = || other.other_names().any(|(_, name)| name == member.name());
            if other.name() != member.name() && other.name().contains(member.name()) && !is_alias() {
                taken.extend(self.best_types(other)?.into_iter().exactly_one().ok());
            }
        }
        Ok(taken)
    }

    /// `WebApp` is `sites`, so `WebAppMetadata` may be `Metadata` below `sites/`.
    fn parent_of(&mut self, member: Member) -> Result<Option<(Member<'a>, Stems)>> {
        let name = member.name();
        for (end, _) in name.match_indices(|c: char| c.is_ascii_uppercase()).skip(1) {
            if let Some(parent) = self.release.default_member(member.namespace(), &name[..end])? {
                let only = self.best_types(parent)?.into_iter().exactly_one().ok();
                return Ok(only.map(|only| (only, Stems::of(&name[end..]))));
            }
        }
        Ok(None)
    }

    fn rank(&mut self, member: Member) -> Result<Vec<(Member<'a>, TypeFit)>> {
        let parameters = url_parameters(self.release, member)?.unwrap_or_else(|| likely_url_parameters(member));
        let parent = self.parent_of(member)?;
        let mut providers = self.providers_of(member.namespace())?;
        // The parent's provider spares the search below, in which a hundred have `privateEndpointConnections`.
        let of_parent = parent.as_ref().map(|(parent, _)| parent.namespace());
        providers.extend(of_parent.filter(|own| providers.iter().all(|(other, _)| other != own)).map(|own| (own, 0.0)));
        let parent = parent.map(|(parent, rest)| (format!("{}/", parent.name()), rest));
        let resource = ResourceProfile::new(member, &parameters, parent);
        let ranked = self.rank_among(&resource, &providers)?;
        if ranked.first().is_some_and(|(_, best)| best.is_convincing() && best.versions > 0.0) {
            return Ok(ranked);
        }
        // Some modules are named after neither their provider nor a module that was.
        for name in self.catalog.iter().map(|catalog| catalog.names()).flatten_ok() {
            let name = name?;
            if name.kind == Kind::Resource
                && resource.name.may_begin(name.name.rsplit('/').next().unwrap_or_default())
                && providers.iter().all(|(provider, _)| *provider != name.namespace)
                && resource.name.is_named_after(&last_segment(name.name))
            {
                providers.push((name.namespace, 0.0));
            }
        }
        self.rank_among(&resource, &providers)
    }

    fn rank_among(
        &mut self,
        resource: &ResourceProfile,
        providers: &[(&'a str, f32)],
    ) -> Result<Vec<(Member<'a>, TypeFit)>> {
        let unread = providers.iter().map(|&(provider, _)| provider).filter(|name| !self.types.contains_key(name));
        let unread = self.catalog.into_iter().cartesian_product(unread.collect_vec()).collect_vec();
        let read = |&(catalog, provider): &(&'a Release, &'a str)| {
            let types = catalog.members(provider)?.into_iter().filter(is_resource).collect_vec();
            anyhow::Ok((provider, TypeProfile::of_each(&types)))
        };
        let profiles: Result<Vec<_>> = if unread.len() < PARALLEL_FROM {
            unread.iter().map(read).collect()
        } else {
            unread.par_iter().map(read).collect()
        };
        self.types.extend(profiles?);
        let best_first = |a: &(_, TypeFit), b: &(_, TypeFit)| b.1.score().total_cmp(&a.1.score());
        let candidates = providers.iter().flat_map(|&(provider, likeness)| {
            self.types[provider]
                .iter()
                .map(move |candidate| (candidate, TypeFit::of_names(resource, candidate, likeness)))
        });
        let shortlist = candidates.k_smallest_by(SHORTLIST, best_first);
        let ranked = shortlist.map(|(candidate, fit)| (candidate, fit.with_shapes(resource, candidate)));
        Ok(ranked.sorted_by(best_first).map(|(candidate, fit)| (candidate.member, fit)).collect())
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

    /// A guess for a type that nothing is linked to: the unlinked resources of its provider whose names
    /// have all of `word`, those with the fewest words that the type lacks first.
    pub fn named_like(&mut self, arm_type: &str, word: &str) -> Result<Vec<Member<'a>>> {
        let provider = arm_type.split('/').next().unwrap_or_default();
        let mut found = Vec::new();
        for member in self.possible_resources(arm_type)? {
            let modules = [member.namespace()].into_iter().chain(member.other_names().map(|(former, _)| former));
            if Stems::of(member.name()).share_of(&stem(word)) == 1.0
                && resemblance(provider, &modules.collect_vec()) > 0.0
                && self.link(member)?.is_none()
            {
                found.push(member);
            }
        }
        let letters = format!("{arm_type}/{word}").to_ascii_lowercase();
        let own_words =
            |member: &Member| Stems::of(member.name()).0.iter().filter(|own| !letters.contains(*own)).count();
        Ok(found.into_iter().sorted_by_key(own_words).collect())
    }

    /// The resources that could be linked to an ARM type, found without decoding every namespace.
    pub(super) fn possible_resources(&self, arm_type: &str) -> Result<Vec<Member<'a>>> {
        let (provider, name) = arm_type.split_once('/').unwrap_or_default();
        let states_types = self.release.info()?.source != Source::Sdk;
        let segment = last_segment(name);
        let mut possible_resources = Vec::new();
        let start = &segment[..segment.len().min(2)];
        let names =
            self.release.names()?.filter(|name| name.kind == Kind::Resource && name.explicit_version().is_none());
        for (namespace, names) in &names.chunk_by(|name| name.namespace) {
            let names = names.collect_vec();
            let former = names.iter().flat_map(|name| name.other_names()).map(|(former, _)| former);
            let is_related = resemblance(provider, &[namespace].into_iter().chain(former).unique().collect_vec()) > 0.0;
            for name in names {
                let could_be = is_related
                    || (name.name.to_ascii_lowercase().contains(start) && Stems::of(name.name).ends(&segment));
                if could_be || states_types {
                    let member = self.release.member(&name.token())?;
                    possible_resources.extend(member.filter(|found| could_be || found.extras().arm_type.is_some()));
                }
            }
        }
        Ok(possible_resources)
    }
}

/// The provider of the catalog that is named exactly like a namespace.
pub(super) fn provider_named<'a>(catalog: &'a Release, namespace: &str) -> Option<&'a str> {
    let is_named = |provider: &&str| without_microsoft(provider).eq_ignore_ascii_case(namespace);
    catalog.namespaces().ok()?.into_iter().find(is_named)
}

/// From 0 to 1. `Microsoft.Storage` is `storage`, and `MongoDB.Atlas` is `mongodbatlas`.
fn resemblance(provider: &str, modules: &[&str]) -> f32 {
    let provider = without_microsoft(provider).to_ascii_lowercase();
    let joined = provider.replace('.', "");
    let is_partly = |module: &str| {
        joined.starts_with(module) || provider.split('.').any(|part| part.len() > 4 && module.contains(part))
    };
    let rate = |module: &&str| match *module {
        module if module == joined => 1.0,
        module if provider.split('.').any(|part| part == module) => 0.8,
        module if is_partly(module) => 0.4,
        _ => 0.0,
    };
    modules.iter().map(rate).fold(0.0, f32::max)
}
