//! Turns a name into exactly one member.

use anyhow::Result;
use itertools::Itertools;

use super::member_name::{MemberName, terraform_name};
use super::members::{self, commonness, rarity};
use super::{Hit, NameError, NameProblem, Searcher, table};
use crate::lineage::Moves;
use crate::schema::{Dialect, Member, Token, text};
use crate::store::{Name, Release};
use crate::{arm, sdk};

const MOST_SUGGESTIONS: usize = 5;

/// The member that a name means.
#[derive(Clone, Copy)]
pub struct Resolved<'a> {
    /// What really holds the member. For a name from an added package, that is a supplement.
    pub release: &'a Release,
    pub member: Member<'a>,
}

impl<'a> Searcher<'a> {
    /// The one member that `name` means, or a [`NameError`].
    pub fn resolve(self, name: &str) -> Result<Resolved<'a>> {
        let (spellings, mut found) = self.spellings_and_members(name)?;
        if found.is_empty() {
            found = self.members_spelled(&self.spellings_in_table(table::by_product_name(name.trim()))?)?;
        }
        let mut problem = match found[..] {
            [only] if self.is_one_of_several(name, only.member) => {
                NameProblem::SharedArmType { usual: only.member.token() }
            }
            [only] => return Ok(only),
            [] => self.why_absent(name, &spellings)?,
            _ => NameProblem::Ambiguous { candidates: self.likeliest_first(name, &found)? },
        };
        let mut is_type = false;
        if let NameProblem::Unknown { nearest, .. } = &mut problem {
            let users = self.users_of_type(name)?;
            is_type = !users.is_empty();
            if is_type {
                *nearest = users;
            }
        }
        let name = text::clean_line(name.trim()).into();
        Err(NameError { name, release: self.release.id().clone(), problem, is_type }.into())
    }

    /// The release's own members that `name` may mean, the commonest first. It is far cheaper than a
    /// [`Self::resolve`] that fails, since it does not ask why there is none.
    pub(crate) fn members_named(self, name: &str) -> Result<Vec<Member<'a>>> {
        let mut members = self.spellings_and_members(name)?.1.into_iter().map(|found| found.member).collect_vec();
        members.sort_by_cached_key(|&member| rarity(self.release, &Hit::of(member, None)));
        Ok(members)
    }

    fn spellings_and_members(self, name: &str) -> Result<(Vec<MemberName>, Vec<Resolved<'a>>)> {
        let mut spellings = self.spellings(name)?;
        let mut found = self.members_spelled(&spellings)?;
        if found.is_empty() {
            let tokens = sdk::members_named(self.release, name)?;
            if !tokens.is_empty() {
                spellings = tokens.into_iter().map(MemberName::from).collect();
                found = self.members_spelled(&spellings)?;
            }
        }
        Ok((spellings, found))
    }

    /// As [`Self::resolve`], but a name that the release lacks is taken from the newest one that has it.
    pub fn resolve_anywhere(self, name: &str) -> Result<Resolved<'a>> {
        use NameProblem::{Moved, OtherApiVersion, OtherRelease};
        self.resolve(name).or_else(|error| match error.downcast_ref::<NameError>().map(|error| &error.problem) {
            Some(Moved { holder, .. } | OtherRelease { holder } | OtherApiVersion { holder: Some(holder), .. }) => {
                Self::new(self.store, self.store.get(holder)?).resolve(name)
            }
            _ => Err(error),
        })
    }

    /// `name` in the release's own terms. A Terraform name or an ARM type may stand for several members.
    fn spellings(self, name: &str) -> Result<Vec<MemberName>> {
        if let Some(resource) = terraform_name(name.trim()).filter(|_| !name.trim().contains(char::is_whitespace)) {
            return self.spellings_in_table(table::by_terraform_name(&resource));
        }
        let Some(spelling) = MemberName::parse(name) else { return Ok(Vec::new()) };
        let Some(arm_type) = spelling.arm_type().filter(|_| self.dialect() == Dialect::Pulumi) else {
            return Ok(vec![spelling]);
        };
        let linked = arm::resources_of(self.store, self.release, &arm_type)?;
        let mut spellings = linked.iter().map(|member| MemberName::of(member.namespace(), member.name())).collect_vec();
        if spellings.is_empty() {
            spellings = self.spellings_in_table(table::by_arm_type(&arm_type))?;
        }
        Ok(spellings.into_iter().map(|own| MemberName { version: spelling.version, ..own }).collect())
    }

    /// What the release calls these entries of the table. One that it lacks keeps its present name.
    fn spellings_in_table(self, entries: Vec<table::Listed>) -> Result<Vec<MemberName>> {
        let mut spellings = Vec::new();
        for (section, entry) in entries {
            if self.dialect() == Dialect::Arm {
                spellings.extend(entry.arm_types.iter().map(|name| MemberName::of(section.provider, name)));
                continue;
            }
            let names = self.release.names()?.filter(|name| entry.is_named(name.name));
            let held = names.filter(|name| section.covers(self.release.id(), name.namespace));
            // A former name may since have gone to another resource, so the present one comes first.
            let best = held.min_by_key(|name| (name.namespace != section.namespace, name.name != entry.name));
            let (namespace, name) = best.map_or((section.namespace, entry.name), |name| (name.namespace, name.name));
            spellings.push(MemberName::of(namespace, name));
        }
        Ok(spellings.into_iter().unique().collect())
    }

    /// Whether only the table links `member` to the ARM type in `name`, and says that it is not alone.
    fn is_one_of_several(self, name: &str, member: Member) -> bool {
        let Some(arm_type) = MemberName::parse(name).and_then(|spelling| spelling.arm_type()) else { return false };
        let is_linked = || arm::arm_type(self.store, self.release, member).is_ok_and(|link| link.is_some());
        table::by_arm_type(&arm_type).iter().any(|(_, entry)| entry.shares_arm_type) && !is_linked()
    }

    fn members_spelled(self, spellings: &[MemberName]) -> Result<Vec<Resolved<'a>>> {
        spellings.iter().map(|spelling| self.members_fitting(spelling)).flatten_ok().collect()
    }

    /// What a spelling fits in the release or, for an API version that it has no module of, in a supplement.
    fn members_fitting(self, spelling: &MemberName) -> Result<Vec<Resolved<'a>>> {
        let Self { store, release } = self;
        let mut members = look_up(release, spelling)?;
        if members.is_empty() && spelling.version.is_some() && self.dialect() == Dialect::Pulumi {
            let is_own = |supplement: &&Release| supplement.id().version() == release.id().version();
            for supplement in store.supplements().sorted_by_key(is_own).rev() {
                if let [member] = look_up(supplement, spelling)?[..] {
                    return Ok(vec![Resolved { release: supplement, member }]);
                }
            }
            // A 3.x release has no explicit-version modules, but its default is one of those versions.
            members = look_up(release, &spelling.unversioned())?;
            members.retain(|member| member.api_version() == spelling.version);
        }
        Ok(members.into_iter().map(|member| Resolved { release, member }).collect())
    }

    fn likeliest_first(self, name: &str, found: &[Resolved]) -> Result<Vec<Token>> {
        let ranked = members::search(self, name, usize::MAX)?.hits;
        let rank = |token: &Token| ranked.iter().position(|hit| hit.token == token.unversioned()).unwrap_or(usize::MAX);
        Ok(found.iter().map(|found| found.member.token()).sorted_by_cached_key(rank).collect())
    }

    /// The members that use what an SDK calls by this name, the commonest first.
    fn users_of_type(self, name: &str) -> Result<Vec<Token>> {
        let users = sdk::types_named(self.release, name)?.into_iter().map(|(member, _)| member);
        let rarity = |user: &Member| commonness(self.release, &Hit::of(*user, None));
        Ok(users.sorted_by_cached_key(rarity).map(Member::token).unique().take(MOST_SUGGESTIONS).collect())
    }

    fn why_absent(self, name: &str, spellings: &[MemberName]) -> Result<NameProblem> {
        let Self { store, release } = self;
        for spelling in spellings {
            let holder = newest_holder(self, spelling);
            if let Some(version) = spelling.version
                && let [member] = look_up(release, &spelling.unversioned())?[..]
            {
                let holder = holder.map(|holder| holder.id().clone());
                return Ok(NameProblem::OtherApiVersion { member: member.token(), version, holder });
            }
            if let Some(holder) = holder {
                let to = moves(self, holder, spelling)?.iter().map(|(_, new)| new.token()).unique().collect_vec();
                let holder = holder.id().clone();
                return Ok(if to.is_empty() {
                    NameProblem::OtherRelease { holder }
                } else {
                    NameProblem::Moved { holder, to }
                });
            }
        }
        let is_arm_type = MemberName::parse(name).is_some_and(|spelling| spelling.dialect() == Dialect::Arm);
        let hits = members::search(self, name, MOST_SUGGESTIONS)?.hits;
        Ok(NameProblem::Unknown {
            nearest: hits.into_iter().map(|hit| hit.token).collect(),
            may_be_in_catalog: is_arm_type && store.catalog().is_some_and(|catalog| catalog != release),
        })
    }
}

/// The members of one release that a spelling fits. With a namespace it reads only that namespace.
pub(super) fn look_up<'a>(release: &'a Release, spelling: &MemberName) -> Result<Vec<Member<'a>>> {
    let namespaces: Vec<&str> = match &spelling.namespace {
        Some(namespace) => vec![namespace],
        None => {
            release.names()?.filter(|name| spelling.has_name(name.name)).map(|name| name.namespace).dedup().collect()
        }
    };
    let named = |members: Vec<Member<'a>>| members.into_iter().filter(|member| spelling.has_name(member.name()));
    let mut found = Vec::new();
    for namespace in namespaces {
        let explicit = || release.explicit_members_where(namespace, |name| spelling.has_name(name)).map(Vec::into_iter);
        if spelling.version.is_some() {
            found.extend(explicit()?.filter(|member| member.explicit_version() == spelling.version));
            continue;
        }
        let defaults = named(release.members(namespace)?).collect_vec();
        // A name that only explicit-version modules have means its newest version.
        found.extend(if defaults.is_empty() { Vec::from_iter(explicit()?.next_back()) } else { defaults });
    }
    // Names that differ only in letter case are told apart by an exact spelling.
    let is_exact = |member: &Member| member.name() == spelling.name;
    if found.iter().map(|member| member.namespace()).all_equal() && found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    Ok(found)
}

/// The newest other release that has a name. One that cannot be read has nothing.
pub(super) fn newest_holder<'a>(searcher: Searcher<'a>, spelling: &MemberName) -> Option<&'a Release> {
    // Neighbouring releases differ in few names, so each is asked only for those that the one before it lacked.
    let mut lacking: Option<&Release> = None;
    let mut has_name = |other: &'a Release| -> Result<bool> {
        if let Some(namespace) = &spelling.namespace
            && other.find_namespace(namespace)?.is_none()
        {
            return Ok(false);
        }
        if spelling.version.is_some() {
            return Ok(!look_up(other, spelling)?.is_empty());
        }
        let is_meant = |name: Name| spelling.matches(name.namespace, name.name);
        let is_held = match lacking {
            Some(lacking) => other.names_beyond(lacking)?.any(is_meant),
            None => other.names()?.any(is_meant),
        };
        lacking = Some(other);
        Ok(is_held)
    };
    searcher.other_releases().rfind(|other| has_name(other).unwrap_or(false))
}

/// Where the members that `spelling` names in `holder` are in the searched release, as pairs of old and new.
pub(super) fn moves<'a>(
    Searcher { store, release }: Searcher<'a>,
    holder: &'a Release,
    spelling: &MemberName,
) -> Result<Vec<(Token, Member<'a>)>> {
    let way = Moves::between(store, holder, release);
    let mut moves = Vec::new();
    for old in look_up(holder, spelling)? {
        moves.extend(way.counterparts(old)?.into_iter().map(|new| (old.token(), new)));
    }
    Ok(moves)
}
