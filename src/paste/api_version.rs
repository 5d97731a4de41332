//! Questions about an API version: one in a module's name, or one that Azure refuses.

use anyhow::Result;
use itertools::Itertools;

use super::inquiry::{Inquiry, Transition, has_member};
use super::name::{Lookup, renaming};
use super::reference::{Origin, Reference};
use super::{Finding, Subject, Verdict, Way};
use crate::lineage::{Access, way_to_api_version};
use crate::schema::{ApiVersion, Member, Token};
use crate::search::{Searcher, table};
use crate::store::Release;
use crate::timeline::Timeline;

/// Unrelated services often have one API version in common.
const FEWEST_SHARED_VERSIONS: usize = 2;

impl<'a> Inquiry<'a> {
    /// How to get an API version, and the import that goes with that.
    pub fn way(self, member: Member<'a>, version: ApiVersion) -> Result<(Way, Option<String>)> {
        Ok(match way_to_api_version(self.release, member, version)? {
            Access::Default(default) => (Way::Default, self.import(default, None)),
            Access::Module(explicit) => (Way::Module { name: explicit.token().module() }, self.import(explicit, None)),
            Access::Package(added) => (Way::Package { command: added.to_string() }, self.import(member, Some(version))),
            Access::NotOffered(offered) => {
                let later = offered.iter().filter(|&&other| other > version).min_by_key(|other| !other.is_stable());
                (Way::NotOffered { nearest: later.or(offered.last()).copied() }, self.import(member, None))
            }
        })
    }

    pub fn at_version(self, member: Member<'a>, version: ApiVersion) -> Result<Finding> {
        let (way, import) = self.way(member, version)?;
        let about = Subject::Member { token: member.token().unversioned() };
        Ok(Finding::new(about, Verdict::ApiVersion { version, way }).writing(import).leading_to([member]))
    }

    /// A member that this release has, named with an API version.
    pub fn versioned_member(
        self,
        reference: &Reference,
        member: Member<'a>,
        version: ApiVersion,
    ) -> Result<Vec<Finding>> {
        let token = Token { version: Some(version), ..member.token() };
        if let Some(explicit) = self.release.member(&token)?.filter(|_| reference.origin != Origin::Template) {
            return Ok(vec![self.present_member(reference, explicit)]);
        }
        let transition = self.transition(|release| has_member(release, &token));
        let Some(transition) = transition.filter(|_| matches!(reference.origin, Origin::Package | Origin::Bare)) else {
            return Ok(vec![self.at_version(member, version)?]);
        };
        // The name may since have gone to another resource.
        let old = Vec::from_iter(transition.holder().member(&token)?);
        let now = self.counterparts(transition.holder(), &old)?.first().copied().unwrap_or(member);
        Ok(vec![module_transition(token.module(), transition), self.at_version(now, version)?])
    }

    /// Nothing if neither an explicit-version module nor the namespace itself leads to a member.
    pub fn versioned_module(self, reference: &Reference, namespace: &str, version: ApiVersion) -> Result<Vec<Finding>> {
        let name = Token::new(namespace, "", Some(version)).module();
        let members_in = |release: &'a Release| {
            let mut members = release.explicit_members(namespace).unwrap_or_default();
            members.retain(|member| member.explicit_version() == Some(version));
            members
        };
        let has_module = |release| !members_in(release).is_empty();
        if has_module(self.release) {
            let exists = Verdict::Exists { since: self.since(has_module) };
            return Ok(vec![Finding::new(Subject::Module { name }, exists).leading_to(members_in(self.release))]);
        }
        let transition = self.transition(has_module).filter(|_| reference.origin != Origin::AddedPackage);
        let mut members = match transition {
            Some(transition) => self.counterparts(transition.holder(), &members_in(transition.holder()))?,
            None => Vec::new(),
        };
        if members.is_empty() {
            members = self.release.members(namespace)?;
        }
        if members.iter().any(|member| member.offers(version)) {
            members.retain(|member| member.offers(version));
        }
        let ways = self.commonest_per_namespace(members).into_iter().map(|member| self.at_version(member, version));
        transition.map(|transition| Ok(module_transition(name, transition))).into_iter().chain(ways).collect()
    }

    pub fn refused_version(
        self,
        resource: Option<&Reference>,
        arm_type: Option<&str>,
        version: ApiVersion,
        supported: &[ApiVersion],
    ) -> Result<Vec<Finding>> {
        let whole = arm_type.filter(|typed| typed.contains('.')).and_then(Reference::qualified);
        let mut members = Vec::new();
        for reference in resource.into_iter().chain(&whole) {
            if members.is_empty() {
                members = self.members_now(reference)?;
            }
        }
        if let Some(typed) = arm_type.filter(|_| members.is_empty()) {
            members = self.members_of_partial_type(typed, supported)?;
        }
        let about = members.first().map_or(Subject::Package, |&member| Subject::of(member));
        // Only Resource Manager itself lists versions without a type.
        if arm_type.is_none() && members.first().is_none_or(|member| member.namespace() != "resources") {
            return Ok(vec![Finding::new(about, Verdict::Misaddressed).leading_to(members)]);
        }
        if supported.contains(&version) {
            return Ok(vec![Finding::new(about, Verdict::NotInLocation { version }).leading_to(members)]);
        }
        let [member] = members[..] else {
            return Ok(vec![
                Finding::new(Subject::Package, Verdict::NoOwner { candidates: members.len() }).leading_to(members),
            ]);
        };
        let timeline = Timeline::new(self.store, self.release, member)?;
        let usable = timeline.versions.iter().filter(|point| point.is_offered && supported.contains(&point.version));
        let best = usable.max_by_key(|point| (point.is_default, point.version.is_stable(), point.version));
        let instead = best.map(|point| point.version);
        let refused = Finding::new(about, Verdict::Refused { version, instead }).leading_to([member]);
        [Ok(refused)].into_iter().chain(instead.map(|instead| self.at_version(member, instead))).collect()
    }

    /// What a name is in this release, even if it moved.
    fn members_now(self, reference: &Reference) -> Result<Vec<Member<'a>>> {
        match self.look_up(reference)? {
            Lookup::Here(members) => Ok(members),
            Lookup::In(holder) => {
                self.counterparts(holder, &Searcher::new(self.store, holder).members_named(&reference.spelling())?)
            }
            Lookup::Nowhere { .. } => Ok(Vec::new()),
        }
    }

    /// Azure may leave out a type's provider. A word such as `servers` fits many, so the API versions that
    /// it lists have to single one out.
    fn members_of_partial_type(self, typed: &str, supported: &[ApiVersion]) -> Result<Vec<Member<'a>>> {
        let has_type = |section: &&table::Section| {
            section.entries.iter().flat_map(|entry| &entry.arm_types).any(|known| known.eq_ignore_ascii_case(typed))
        };
        let providers = table::sections().iter().filter(has_type).map(|section| section.provider).unique();
        let mut members = Vec::new();
        for reference in providers.filter_map(|provider| Reference::qualified(&format!("{provider}/{typed}"))) {
            members.extend(self.members_now(&reference)?);
        }
        if members.len() == 1 && typed.contains(char::is_uppercase) {
            return Ok(members);
        }
        let shared = |member: &Member| member.api_versions().iter().filter(|own| supported.contains(own)).count();
        members.retain(|member| shared(member) >= FEWEST_SHARED_VERSIONS);
        Ok(members.into_iter().max_set_by_key(shared))
    }
}

fn module_transition(name: String, transition: Transition) -> Finding {
    Finding::new(Subject::Module { name }, renaming(transition, Vec::new()))
}
