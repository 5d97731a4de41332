//! One resource in every held release, following its moves.

use anyhow::Result;
use itertools::Itertools;

use super::Moves;
use super::upgrade::{names, offers};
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

/// One entry per release of the provider, oldest first. A supplement that is asked about stands
/// among them. A release that is damaged is left out, and shows in the store's list of problems.
pub(super) fn history<'a>(store: &'a Store, release: &'a Release, member: Member<'a>) -> Result<Vec<InRelease<'a>>> {
    let token = member.token().unversioned();
    let opens = |other: &Release| other.explicit_members(&token.namespace).is_ok();
    let others = store.releases().iter().filter(|other| *other != release && opens(other));
    let (mut earlier, later): (Vec<_>, Vec<_>) =
        others.partition(|other| other.id().version() < release.id().version());
    let explicit = release.explicit_versions(&token.namespace, &token.name)?;
    let own = InRelease { release, explicit, defaults: Vec::from_iter(release.member(&token)?) };
    let resource = Claimant::new(release, own.default().unwrap_or(member))?;
    earlier.reverse();
    let mut history = follow(release, &resource, &earlier);
    history.reverse();
    history.push(own);
    history.extend(follow(release, &resource, &later));
    Ok(history)
}

fn follow<'a>(from: &'a Release, resource: &Claimant<'a>, releases: &[&'a Release]) -> Vec<InRelease<'a>> {
    let start = resource.member;
    let moves = Moves::through(from, releases.iter().copied());
    let mut last_seen = start;
    let entries = releases.iter().zip(moves.along(start)).map(|(&release, found)| {
        let mut defaults = found?;
        if start.explicit_version().is_some() && defaults.iter().all(|found| found.explicit_version().is_some()) {
            defaults = Vec::from_iter(release.member(&start.token().unversioned())?);
        }
        last_seen = defaults.iter().copied().exactly_one().unwrap_or(last_seen);
        anyhow::Ok(InRelease { release, defaults, explicit: resource.explicit_members_in(release, last_seen)? })
    });
    entries.flatten().collect()
}

/// A resource that claims explicit-version members of other releases as its own. Neither a name nor
/// an alias settles that: `dbforpostgresql/v20171201:Server` became `SingleServer`, though `Server`
/// lists it too. It goes to the one that offers its API version.
struct Claimant<'a> {
    release: &'a Release,
    member: Member<'a>,
    offered: Vec<ApiVersion>,
    /// The other resources of its namespace that answer to one of its names.
    rivals: Vec<Member<'a>>,
}

impl<'a> Claimant<'a> {
    fn new(release: &'a Release, member: Member<'a>) -> Result<Self> {
        let own_names: Vec<_> = names(member).collect();
        let mut rivals = release.members(member.namespace())?;
        rivals.retain(|&other| other.name() != member.name() && names(other).any(|name| own_names.contains(&name)));
        Ok(Self { release, member, offered: member.api_versions(), rivals })
    }

    /// `local` is the resource under the name that it has in `release`, or last had.
    fn explicit_members_in<'r>(&self, release: &'r Release, local: Member) -> Result<Vec<Member<'r>>> {
        let mut found = release.explicit_versions(local.namespace(), local.name())?;
        found.retain(|&member| {
            self.offers(member) || !self.rivals_for(member).any(|rival| offers(rival, member.api_version()))
        });
        if self.member.kind() == Kind::Function {
            // A function has no aliases, so its rival is the function that now has its former token.
            let has_rival = local.token() != self.member.token() && self.release.member(&local.token())?.is_some();
            found.retain(|&member| !has_rival || self.offers(member));
            return Ok(found);
        }
        for (namespace, name) in names(self.member).filter(|&name| name != (local.namespace(), local.name())) {
            for member in release.explicit_versions(namespace, name)? {
                if found.iter().all(|known| known.api_version() != member.api_version())
                    && (self.offers(member) || self.rivals_for(member).next().is_none())
                    && self.member.aliases().contains(&member.token())
                {
                    found.push(member);
                }
            }
        }
        Ok(found)
    }

    fn offers(&self, other: Member) -> bool {
        other.api_version().is_some_and(|version| self.offered.contains(&version))
    }

    fn rivals_for(&self, other: Member) -> impl Iterator<Item = Member<'a>> {
        self.rivals.iter().copied().filter(move |&rival| names(rival).contains(&(other.namespace(), other.name())))
    }
}
