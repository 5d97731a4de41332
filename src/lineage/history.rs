//! One resource in every held release, following its moves.

use anyhow::Result;
use itertools::Itertools;

use super::Moves;
use super::upgrade::offers;
use crate::schema::{ApiVersion, Kind, Member};
use crate::store::{Release, Store};

/// What one release has of a resource.
pub(crate) struct Holding<'a> {
    pub release: &'a Release,
    /// Its default-version member: several where the aliases leave a move open.
    pub defaults: Vec<Member<'a>>,
    /// Its explicit-version members.
    pub twins: Vec<Member<'a>>,
}

impl<'a> Holding<'a> {
    /// The default-version member, unless a move is open.
    pub fn default(&self) -> Option<Member<'a>> {
        self.defaults.iter().copied().exactly_one().ok()
    }

    pub fn shapes(&self) -> impl Iterator<Item = Member<'a>> {
        self.default().into_iter().chain(self.twins.iter().copied())
    }

    /// The API versions that a program can use with this release.
    pub fn offers(&self) -> Vec<ApiVersion> {
        let named = self.default().map(Member::api_versions).unwrap_or_default();
        named.into_iter().chain(self.twins.iter().filter_map(|twin| twin.api_version())).collect()
    }
}

/// One holding per release of the provider, oldest first. A supplement that is asked about stands
/// among them. One that does not open is left to the store's list of problems.
pub(super) fn trace<'a>(store: &'a Store, release: &'a Release, member: Member<'a>) -> Result<Vec<Holding<'a>>> {
    let token = member.token().unversioned();
    // A pack decodes its explicit versions together with all the rest, so asking for them first saves work.
    let opens = |other: &Release| other.explicit_members(&token.namespace).and(other.members(&token.namespace)).is_ok();
    let (mut earlier, later): (Vec<_>, Vec<_>) = store
        .releases()
        .iter()
        .filter(|other| *other != release && opens(other))
        .partition(|it| it.id().version() < release.id().version());
    let twins = release.twins(&token.namespace, &token.name)?;
    let own = Holding { release, twins, defaults: Vec::from_iter(release.member(&token)?) };
    let start = own.default().unwrap_or(member);
    let claims = Claims::new(release, start)?;
    earlier.reverse();
    let mut holdings = follow(release, start, &earlier, &claims)?;
    holdings.reverse();
    holdings.push(own);
    holdings.extend(follow(release, start, &later, &claims)?);
    Ok(holdings)
}

fn follow<'a>(
    from: &'a Release,
    start: Member<'a>,
    releases: &[&'a Release],
    claims: &Claims,
) -> Result<Vec<Holding<'a>>> {
    let moves = Moves::through(from, releases.iter().copied());
    let mut last_seen = start;
    let mut holdings = Vec::with_capacity(releases.len());
    for (&release, found) in releases.iter().zip(moves.along(start)) {
        let mut defaults = found?;
        if start.explicit_version().is_some() && defaults.iter().all(|found| found.explicit_version().is_some()) {
            defaults = Vec::from_iter(release.member(&start.token().unversioned())?);
        }
        let mut holding = Holding { release, defaults, twins: Vec::new() };
        last_seen = holding.default().unwrap_or(last_seen);
        holding.twins = claims.twins_in(release, last_seen)?;
        holdings.push(holding);
    }
    Ok(holdings)
}

/// Tells which explicit-version members of another release are a resource's own. Neither a name
/// nor an alias settles it: `dbforpostgresql/v20171201:Server` became `SingleServer`, though
/// `Server` lists it too.
struct Claims<'a> {
    member: Member<'a>,
    offered: Vec<ApiVersion>,
    /// The other resources of its namespace that answer to one of its names.
    rivals: Vec<Member<'a>>,
}

impl<'a> Claims<'a> {
    fn new(release: &'a Release, member: Member<'a>) -> Result<Self> {
        let names: Vec<_> = names(member).collect();
        let mut rivals = release.members(member.namespace())?;
        rivals.retain(|other| other.name() != member.name() && self::names(*other).any(|name| names.contains(&name)));
        Ok(Self { member, offered: member.api_versions(), rivals })
    }

    /// `local` is the resource under the name that it has in `release`, or last had.
    fn twins_in<'r>(&self, release: &'r Release, local: Member) -> Result<Vec<Member<'r>>> {
        let mut twins = release.twins(local.namespace(), local.name())?;
        twins.retain(|&twin| !self.is_rivals(twin));
        if self.member.kind() == Kind::Function {
            return Ok(twins);
        }
        for (namespace, name) in names(self.member).filter(|&name| name != (local.namespace(), local.name())) {
            for twin in release.twins(namespace, name)? {
                let is_new = twins.iter().all(|held| held.api_version() != twin.api_version());
                if is_new
                    && (self.is_offered(twin) || self.rivals_for(twin).next().is_none())
                    && self.member.aliases().contains(&twin.token())
                {
                    twins.push(twin);
                }
            }
        }
        Ok(twins)
    }

    fn is_rivals(&self, other: Member) -> bool {
        !self.is_offered(other) && self.rivals_for(other).any(|rival| offers(rival, other.api_version()))
    }

    fn is_offered(&self, twin: Member) -> bool {
        twin.api_version().is_some_and(|version| self.offered.contains(&version))
    }

    fn rivals_for(&self, other: Member) -> impl Iterator<Item = Member<'a>> {
        self.rivals.iter().copied().filter(move |rival| names(*rival).any(|it| it == (other.namespace(), other.name())))
    }
}

fn names(member: Member<'_>) -> impl Iterator<Item = (&str, &str)> {
    [(member.namespace(), member.name())].into_iter().chain(member.other_names())
}
