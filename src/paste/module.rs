//! What became of a module.

use anyhow::Result;
use itertools::Itertools;

use super::inquiry::{Inquiry, Transition, has_member, namespace_in, rarity};
use super::name::renaming;
use super::reference::{Origin, Reference};
use super::{Finding, Subject, Successor, TextKind, Verdict};
use crate::lineage::Moves;
use crate::schema::{Kind, Member, text};
use crate::sdk::Language;
use crate::store::Release;

impl<'a> Inquiry<'a> {
    /// A namespace of any release, as that release spells it.
    pub fn known_namespace(self, typed: &str) -> Option<&'a str> {
        let others = self.store.releases().iter().rev();
        [self.release].into_iter().chain(others).find_map(|release| namespace_in(release, typed))
    }

    pub fn module(self, reference: &Reference, namespace: &'a str) -> Result<Vec<Finding>> {
        if let Some(version) = reference.version {
            let findings = self.versioned_module(reference, namespace, version)?;
            if !findings.is_empty() {
                return Ok(findings);
            }
        }
        let about = Subject::Module { name: namespace.to_owned() };
        let has_module = |release| namespace_in(release, namespace).is_some();
        if has_module(self.release) {
            let mut findings = vec![self.present_module(reference, namespace)?];
            // Only a major release regroups a namespace that stays.
            let (earlier, _) = self.around();
            if let Some(last) = earlier.iter().rposition(|other| other.major() != self.release.major()) {
                let first = earlier.get(last + 1).unwrap_or(self.release);
                findings.extend(self.split(namespace, &earlier[last], first)?);
            }
            return Ok(findings);
        }
        Ok(vec![match self.transition(has_module) {
            Some(Transition::Gone { last, first_without }) => {
                let removed = Verdict::Removed { release: first_without.id().clone(), likely_successor: None };
                self.split(namespace, last, first_without)?.unwrap_or(Finding::new(about, removed))
            }
            Some(Transition::Comes(later)) => {
                let members = self.commonest_per_namespace(self.counterparts(later, &later.members(namespace)?)?);
                let here = members.iter().map(|member| member.namespace().to_owned()).collect_vec();
                let verdict = renaming(Transition::Comes(later), here);
                let imports = members.iter().filter_map(|&member| self.import(member, None)).collect_vec();
                Finding::new(about, verdict).writing(imports).leading_to(members)
            }
            None => self.unknown_module(namespace)?,
        }])
    }

    pub fn unknown_module(self, typed: &str) -> Result<Finding> {
        let nearest = text::nearest(typed, self.release.namespaces()?, |namespace| namespace);
        Ok(Finding::new(Subject::Package, Verdict::Unknown { nearest: nearest.into_iter().map(Into::into).collect() }))
    }

    fn present_module(self, reference: &Reference, namespace: &str) -> Result<Finding> {
        let about = Subject::Module { name: namespace.to_owned() };
        let mut members = self.release.members(namespace)?;
        members.sort_by_cached_key(|&member| rarity(self.release, member));
        let sdk = members.first().and_then(|&member| self.sdk(member, None));
        let spelling = sdk.filter(|_| reference.origin != Origin::Bare).and_then(|sdk| match sdk.language {
            // The path of a Go module holds the major version.
            Language::Go => Some(sdk.import_path(&sdk.module)).filter(|path| !self.reading.text.contains(path)),
            _ => Some(sdk.alias(&sdk.module)).filter(|alias| reference.namespace.as_ref() != Some(alias)),
        });
        let since = || self.since(|release| namespace_in(release, namespace).is_some());
        let is_fine = spelling.is_none() && self.reading.kind != TextKind::Error;
        let verdict =
            spelling.map_or_else(|| Verdict::Exists { since: since() }, |spelling| Verdict::Spelled { spelling });
        let import = members.first().filter(|_| !is_fine).and_then(|&member| self.import(member, None));
        Ok(Finding::new(about, verdict).writing(import).leading_to(members))
    }

    /// Where the resources that `last` has in a namespace are now, if any went to another namespace.
    fn split(self, namespace: &str, last: &'a Release, first_without: &Release) -> Result<Option<Finding>> {
        let mut left = last.members(namespace)?;
        left.retain(|member| member.kind() == Kind::Resource && !has_member(self.release, &member.token()));
        let moves = Moves::between(self.store, last, self.release);
        let mut moved = Vec::new();
        let mut removed = Vec::new();
        for old in left {
            let found = moves.counterparts(old)?;
            if found.is_empty() {
                removed.push(old.name().to_owned());
            }
            moved.extend(found.into_iter().filter(|new| new.namespace() != namespace));
        }
        let moved =
            moved.into_iter().unique().sorted_by_cached_key(|&member| rarity(self.release, member)).collect_vec();
        let leaders = self.commonest_per_namespace(moved.clone());
        if leaders.is_empty() {
            return Ok(None);
        }
        let successors = leaders.iter().map(|leader| {
            let taken = moved.iter().filter(|member| member.namespace() == leader.namespace());
            let resources = taken.map(|member| member.name().to_owned()).collect();
            Successor { module: leader.namespace().to_owned(), resources }
        });
        let remains = namespace_in(self.release, namespace).is_some();
        let release = first_without.id().clone();
        let verdict = Verdict::Split { release, remains, successors: successors.collect(), removed };
        let imports = leaders.iter().filter(|_| !remains).filter_map(|&member| self.import(member, None));
        let about = Subject::Module { name: namespace.to_owned() };
        Ok(Some(Finding::new(about, verdict).writing(imports).leading_to(moved)))
    }

    pub fn commonest_per_namespace(self, mut members: Vec<Member<'a>>) -> Vec<Member<'a>> {
        members.sort_by_cached_key(|&member| rarity(self.release, member));
        members.into_iter().unique_by(|member| member.namespace()).collect()
    }
}
