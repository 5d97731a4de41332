//! One resource in every held release, following its moves.

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::Moves;
use super::upgrade::{may_be_another, names, owners};
use crate::schema::{ApiVersion, Kind, Member};
use crate::store::{Release, Store};

/// What one release has of a resource.
pub(crate) struct InRelease<'a> {
    pub release: &'a Release,
    /// Its default-version member: several where the aliases leave a move open.
    pub defaults: Vec<Member<'a>>,
    /// Its explicit-version members.
    pub explicit: Vec<Member<'a>>,
}

impl<'a> InRelease<'a> {
    /// The default-version member, unless a move is open.
    pub fn default(&self) -> Option<Member<'a>> {
        self.defaults.iter().copied().exactly_one().ok()
    }

    pub fn shapes(&self) -> impl Iterator<Item = Member<'a>> {
        self.default().into_iter().chain(self.explicit.iter().copied())
    }

    /// The API versions that a program can use with this release.
    pub fn offers(&self) -> Vec<ApiVersion> {
        let named = self.default().map(Member::api_versions).unwrap_or_default();
        named.into_iter().chain(self.explicit.iter().filter_map(|member| member.api_version())).collect()
    }
}

/// A resource along the releases held.
#[derive(Default)]
pub(super) struct History<'a> {
    /// One entry per release of the provider, oldest first. A supplement that is asked about stands
    /// among them. A release that is damaged is left out, and shows in the store's list of problems.
    pub releases: Vec<InRelease<'a>>,
    /// The nearest release on either side, across a major release, in which the token may name another
    /// Azure resource. It and all beyond it are left out.
    pub stops_at: Vec<&'a Release>,
}

pub(super) fn history<'a>(store: &'a Store, release: &'a Release, member: Member<'a>) -> Result<History<'a>> {
    let token = member.token().unversioned();
    store.read_ahead(&token.namespace);
    let others = store.releases().iter().filter(|other| *other != release && other.load(&token.namespace).is_ok());
    let (mut earlier, later): (Vec<_>, Vec<_>) =
        others.partition(|other| other.id().version() < release.id().version());
    let default = release.member(&token)?;
    let asked = Sighting { release, member };
    let default = default.filter(|&default| default == member || asked.is_alike(default).unwrap_or(true));
    let resource = Claimant::new(release, default.unwrap_or(member))?;
    let mut explicit = release.explicit_versions(&token.namespace, &token.name)?;
    Sighting { release, member: resource.member }.keep_own(release, &mut explicit, |_| false)?;
    let own = InRelease { release, explicit, defaults: Vec::from_iter(default) };
    earlier.reverse();
    let mut history = follow(release, &resource, &earlier);
    history.releases.reverse();
    history.releases.push(own);
    let onward = follow(release, &resource, &later);
    history.releases.extend(onward.releases);
    history.stops_at.extend(onward.stops_at);
    Ok(history)
}

fn follow<'a>(from: &'a Release, resource: &Claimant<'a>, releases: &[&'a Release]) -> History<'a> {
    let start = resource.member;
    let moves = Moves::through(from, releases.iter().copied());
    let mut last_seen = Sighting { release: from, member: start };
    let (mut entries, mut last_candidates) = (Vec::new(), None);
    for (&release, found) in releases.iter().zip(moves.along(start)) {
        let Ok(defaults) = found.and_then(|found| default_members(release, start, found)) else { continue };
        if let [member] = defaults[..] {
            let seen = Sighting { release, member };
            if seen.may_be_other_than(last_seen) {
                return History { releases: entries, stops_at: vec![release] };
            }
            last_seen = seen;
        }
        let Ok(candidates) = resource.candidates_in(release, last_seen.member) else { continue };
        // Most releases leave a resource and its siblings as they are.
        let explicit = match (entries.last(), &last_candidates) {
            (Some(InRelease { explicit, .. }), Some(last)) if start.kind() == Kind::Resource && *last == candidates => {
                Ok(explicit.clone())
            }
            _ => resource.claim(release, last_seen, &candidates),
        };
        let Ok(explicit) = explicit else { continue };
        last_candidates = Some(candidates);
        entries.push(InRelease { release, defaults, explicit });
    }
    History { releases: entries, stops_at: Vec::new() }
}

/// What `start` was `found` to be in a release, with a default-version member in place of an explicit-version one.
fn default_members<'a>(release: &'a Release, start: Member, found: Vec<Member<'a>>) -> Result<Vec<Member<'a>>> {
    if start.explicit_version().is_none() || found.iter().any(|found| found.explicit_version().is_none()) {
        return Ok(found);
    }
    let default = release.member(&start.token().unversioned())?;
    Ok(Vec::from_iter(default.filter(|&default| are_related(start, default))))
}

/// Whether two members of one name are API versions of one Azure resource. Before 3.0.0 those all list
/// each other as aliases: `dbforpostgresql:Server` of 2.x lists `v20221201:Server`, and not `v20171201:Server`.
/// Where neither has aliases, the name is all there is to go by.
fn are_related(a: Member, b: Member) -> bool {
    // An alias for the default module proves nothing, since that is the token that gets reused.
    let lists = |one: Member, other: Member| one.answers_to(other) && other.explicit_version().is_some();
    lists(a, b) || lists(b, a) || !(a.has_aliases() || b.has_aliases())
}

/// The resource or function as one release has it.
#[derive(Clone, Copy)]
struct Sighting<'a> {
    release: &'a Release,
    member: Member<'a>,
}

impl<'a> Sighting<'a> {
    /// The resource itself, or the one that the function is named after, since functions have no aliases.
    fn resource(self) -> Result<Option<Member<'a>>> {
        if self.member.kind() == Kind::Resource {
            return Ok(Some(self.member));
        }
        Ok(owners(self.member, self.release)?.into_iter().next())
    }

    /// Whether a namesake in the same release is about the same Azure resource.
    fn is_alike(self, namesake: Member<'a>) -> Result<bool> {
        let resources = self.resource()?.zip(Self { member: namesake, ..self }.resource()?);
        Ok(resources.is_none_or(|(own, other)| own.name() != other.name() || are_related(own, other)))
    }

    fn may_be_other_than(self, other: Self) -> bool {
        if self.release.major() == other.release.major() {
            return false;
        }
        let [Ok(Some(own)), Ok(Some(others))] = [self, other].map(Self::resource) else { return false };
        let (own, other) = ((self.release, own), (other.release, others));
        may_be_another(own, other) || may_be_another(other, own)
    }

    /// Drops those of its explicit-version `namesakes` in `release` that belong to another Azure
    /// resource, unless their resource `is_claimed`.
    fn keep_own<'r>(
        self,
        release: &'r Release,
        namesakes: &mut Vec<Member<'r>>,
        is_claimed: impl Fn(Member) -> bool,
    ) -> Result<()> {
        if namesakes.is_empty() {
            return Ok(());
        }
        let Some(resource) = self.resource()? else { return Ok(()) };
        let is_own = |other: Member| are_related(resource, other) || is_claimed(other);
        if self.member.kind() == Kind::Resource {
            namesakes.retain(|&namesake| is_own(namesake));
            return Ok(());
        }
        let mut foreign = release.explicit_versions(resource.namespace(), resource.name())?;
        foreign.retain(|&other| !is_own(other));
        namesakes.retain(|function| foreign.iter().all(|other| other.api_version() != function.api_version()));
        Ok(())
    }
}

/// A resource that claims explicit-version members of other releases as its own. Neither a name nor
/// an alias settles that: `dbforpostgresql/v20171201:Server` became `SingleServer`, though `Server`
/// lists it too. It goes to the one that offers its API version.
struct Claimant<'a> {
    release: &'a Release,
    member: Member<'a>,
    offered: Vec<ApiVersion>,
    names: Vec<(&'a str, &'a str)>,
    /// Rivals are the other resources of its namespace that answer to one of its names. For each name
    /// of theirs, these are the API versions that they offer.
    rivals_offer: HashMap<(&'a str, &'a str), Vec<ApiVersion>>,
}

/// The explicit-version members of one release that a resource may claim.
#[derive(PartialEq)]
struct Candidates<'a> {
    local: Member<'a>,
    namesakes: Vec<Member<'a>>,
    of_other_names: Vec<Member<'a>>,
}

impl<'a> Claimant<'a> {
    fn new(release: &'a Release, member: Member<'a>) -> Result<Self> {
        let own_names: Vec<_> = names(member).collect();
        let mut rivals = release.members(member.namespace())?;
        rivals.retain(|&other| other.name() != member.name() && names(other).any(|name| own_names.contains(&name)));
        let mut rivals_offer = HashMap::<_, Vec<_>>::default();
        for rival in rivals {
            let offered = rival.api_versions();
            for name in names(rival) {
                let known = rivals_offer.entry(name).or_default();
                if *known != offered {
                    *known = known.iter().merge(&offered).dedup().copied().collect();
                }
            }
        }
        Ok(Self { release, member, offered: member.api_versions(), names: own_names, rivals_offer })
    }

    /// `local` is the resource as `release` has it, or else as it last was.
    fn candidates_in(&self, release: &'a Release, local: Member<'a>) -> Result<Candidates<'a>> {
        let own_name = (local.namespace(), local.name());
        let mut of_other_names = Vec::new();
        for &(namespace, name) in
            self.names.iter().filter(|&&name| name != own_name && self.member.kind() == Kind::Resource)
        {
            release.add_explicit_versions(&mut of_other_names, namespace, name)?;
        }
        Ok(Candidates { local, namesakes: release.explicit_versions(own_name.0, own_name.1)?, of_other_names })
    }

    /// Those of the candidates that are its own. `seen` has their `local` member.
    fn claim(&self, release: &'a Release, seen: Sighting, candidates: &Candidates<'a>) -> Result<Vec<Member<'a>>> {
        let (local, mut found) = (candidates.local, candidates.namesakes.clone());
        // A 2.x release names the API versions of every resource that had the token. 3.x names only its own.
        seen.keep_own(release, &mut found, |other| !self.release.has_explicit_modules() && self.offers(other))?;
        if let Some(contested) = self.rivals_offer.get(&(local.namespace(), local.name())) {
            found.retain(|&member| self.offers(member) || !is_among(member, contested));
        }
        if self.member.kind() == Kind::Function {
            // A function has no aliases, so its rival is the function that now has its former token.
            let has_rival = local.token() != self.member.token() && self.release.namesake_of(local)?.is_some();
            found.retain(|&member| !has_rival || self.offers(member));
            return Ok(found);
        }
        let mut versions = None;
        for &member in &candidates.of_other_names {
            let versions: &mut HashSet<_> =
                versions.get_or_insert_with(|| found.iter().map(|member| member.api_version()).collect());
            if !versions.contains(&member.api_version())
                && (self.offers(member) || !self.rivals_offer.contains_key(&(member.namespace(), member.name())))
                && self.member.answers_to(member)
            {
                versions.insert(member.api_version());
                found.push(member);
            }
        }
        Ok(found)
    }

    fn offers(&self, other: Member) -> bool {
        is_among(other, &self.offered)
    }
}

fn is_among(member: Member, versions: &[ApiVersion]) -> bool {
    member.api_version().is_some_and(|version| versions.contains(&version))
}
