//! What is this to be compared with?

use anyhow::{Result, bail};
use itertools::Itertools;

use super::Query;
use super::member::Description;
use crate::diff::{self, Diff, Entry, Options, Scope};
use crate::lineage::ShapePair;
use crate::schema::{ApiVersion, ReleaseId, Requirement, Token};
use crate::store::Release;
use crate::timeline::{Axis, Timeline};

/// The old and the new side of a diff.
#[derive(Clone)]
pub enum Pair<'a> {
    Releases(&'a Release, &'a Release),
    /// Two API versions of one resource.
    Shapes(ShapePair<'a>),
}

/// A [`Pair`] by names that mean the same in any store.
pub enum PairName {
    Releases(ReleaseId, ReleaseId),
    Versions(Option<ApiVersion>, Option<ApiVersion>),
}

/// One member's changes, with both of its trees.
pub struct MemberDiff<'a> {
    /// Of this member alone, and empty if nothing changed.
    pub diff: Diff<'a>,
    pub alignment: diff::Alignment<'a>,
}

impl<'a> Pair<'a> {
    /// The pair for two points of a timeline, and the member's token in it.
    pub fn of_points(timeline: &Timeline<'a>, axis: Axis, [old, new]: [usize; 2]) -> Result<(Self, Token)> {
        if axis == Axis::ApiVersions {
            return Ok((Self::Shapes(timeline.pair(axis, old, new)?), timeline.member().token()));
        }
        let [old, new] = [old, new].map(|position| &timeline.releases[position]);
        Ok((Self::Releases(old.release, new.release), new.member.or(old.member).unwrap_or(timeline.member()).token()))
    }

    pub fn labels(&self) -> [String; 2] {
        match self {
            Self::Releases(old, new) => [old, new].map(ToString::to_string),
            Self::Shapes(pair) => pair.labels(),
        }
    }

    /// The releases that the two sides are read from.
    pub fn sources(&self) -> [&'a Release; 2] {
        match self {
            Self::Releases(old, new) => [old, new],
            Self::Shapes(pair) => [pair.old_origin.release(), pair.new_origin.release()],
        }
    }

    /// Where the shapes of two API versions are from.
    pub fn note(&self) -> Option<&str> {
        if let Self::Shapes(pair) = self { Some(&pair.note) } else { None }
    }

    pub fn can_tell_what_breaks(&self) -> bool {
        !self.sources()[1].is_catalog()
    }

    pub fn swapped(&self) -> Self {
        match self {
            Self::Releases(old, new) => Self::Releases(new, old),
            Self::Shapes(pair) => Self::Shapes(pair.swapped()),
        }
    }

    pub fn name(&self) -> PairName {
        match self {
            Self::Releases(old, new) => PairName::Releases(old.id().clone(), new.id().clone()),
            Self::Shapes(pair) => PairName::Versions(pair.old.api_version(), pair.new.api_version()),
        }
    }
}

impl PairName {
    /// API versions are taken for those of `owner`.
    pub fn find<'a>(&self, query: Query<'a>, owner: Option<&Description<'a>>) -> Option<Pair<'a>> {
        match self {
            Self::Releases(old, new) => Some(Pair::Releases(query.store().find(old)?, query.store().find(new)?)),
            &Self::Versions(old, new) => {
                query.shape_pair(owner?.release, owner?.member, old?, new?).ok().map(Pair::Shapes)
            }
        }
    }
}

impl<'a> Query<'a> {
    /// Each API version that the member's own can be compared with, newest first.
    pub fn other_versions(self, timeline: &Timeline<'a>) -> impl Iterator<Item = (ApiVersion, ShapePair<'a>)> {
        let own = timeline.current(Axis::ApiVersions);
        timeline.versions.iter().enumerate().rev().filter_map(move |(old, point)| {
            Some((point.version, timeline.pair(Axis::ApiVersions, old, own.filter(|&own| own != old)?).ok()?))
        })
    }

    /// What to compare a member with when the user has not said, and its token on the new side unless it is gone.
    ///
    /// The first of these that applies: the API version in sight with its own; the baseline release; from the
    /// project's release, the upgrade to the newest; the member as it was before it last changed.
    pub fn first_pair(
        self,
        at: &Description<'a>,
        baseline: Option<ReleaseId>,
        project: Option<&Requirement>,
    ) -> Result<(Pair<'a>, Option<Token>)> {
        let Description { release, member, .. } = *at;
        let newest = self.store.newest()?;
        let can_upgrade = release
            .id()
            .version()
            .is_some_and(|own| project.is_some_and(|project| project.allows(own)) && Some(own) < newest.id().version());
        let baseline =
            baseline.and_then(|id| self.store.find(&id)).filter(|&old| old != release && !release.is_catalog());
        let pair = if let Some((shown, own)) = at.other_version().zip(member.api_version()) {
            Pair::Shapes(self.shape_pair(release, member, shown.min(own), shown.max(own))?)
        } else if let Some(old) = baseline {
            Pair::Releases(old, release)
        } else if can_upgrade {
            let in_new = self.counterparts(member, release, newest)?.first().map(|new| new.token());
            return Ok((Pair::Releases(release, newest), in_new));
        } else {
            latest_change(&self.timeline(release, member)?)?
        };
        Ok((pair, Some(member.token())))
    }

    /// The member that an entry of a release diff is about, as `release` has it.
    pub fn entry_in(
        self,
        entry: &Entry<'a>,
        [old, new]: [&'a Release; 2],
        release: &'a Release,
    ) -> Option<Description<'a>> {
        let (member, home) = entry.new.map(|member| (member, new)).or(entry.old.map(|member| (member, old)))?;
        self.same_member_in(home, member, release).ok().flatten()
    }

    /// A token can have several entries: it may have become either of two, or have moved and been
    /// reused. `in_new`, the member's token in the new release if it is there, picks among them.
    pub fn member_diff(
        self,
        pair: &Pair<'a>,
        token: Token,
        in_new: Option<Token>,
        options: Options,
    ) -> Result<MemberDiff<'a>> {
        let has_moved = in_new.as_ref().is_some_and(|new| *new != token);
        let scope = if has_moved { Scope::InUse([token.clone()].into()) } else { Scope::member(token.clone()) };
        let mut diff = self.diff(pair, &scope, options)?;
        let fit = |entry: &Entry| (token_in_new(entry) == in_new, entry.token == token);
        let best = diff.entries().map(fit).max();
        for namespace in &mut diff.namespaces {
            namespace.entries.retain(|entry| Some(fit(entry)) == best);
        }
        let (old, new) = match (diff.entries().next(), pair) {
            (Some(entry), _) => (entry.old, entry.new),
            (None, Pair::Shapes(pair)) => (Some(pair.old), Some(pair.new)),
            (None, Pair::Releases(old, new)) => (old.member(&token)?, new.member(&token)?),
        };
        Ok(MemberDiff { alignment: diff::align(old, new, diff.options), diff })
    }
}

/// `None` for a member that was removed.
pub fn token_in_new(entry: &Entry) -> Option<Token> {
    entry.new.map(|_| entry.to.as_deref().unwrap_or(&entry.token).clone())
}

fn latest_change<'a>(timeline: &Timeline<'a>) -> Result<Pair<'a>> {
    let axis = if timeline.releases.is_empty() { Axis::ApiVersions } else { Axis::Releases };
    let here = timeline.current(axis).unwrap_or(0);
    let so_far = timeline.steps_without_guesses(axis).into_iter().take(here + 1).flatten().collect_vec();
    let points = match so_far.iter().rfind(|step| !step.changes.is_empty()).or(so_far.first()) {
        Some(step) => [step.since, here],
        None if here > 0 => [here - 1, here],
        None if timeline.point_count(axis) > 1 => [here, timeline.point_count(axis) - 1],
        None => bail!("there is only one version of this, so there is nothing to compare it with"),
    };
    Ok(Pair::of_points(timeline, axis, points)?.0)
}
