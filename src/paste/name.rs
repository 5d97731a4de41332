//! What became of a resource, a function or a type.

use anyhow::Result;
use itertools::Itertools;

use super::inquiry::{Inquiry, Transition, has_member};
use super::reference::{Origin, Reference};
use super::types::places_of_type;
use super::{Finding, Subject, TextKind, Verdict};
use crate::lineage::Moves;
use crate::schema::text::is_same_name;
use crate::schema::{Member, Token};
use crate::sdk::Language;
use crate::search::{NameError, NameProblem, Searcher};
use crate::store::Release;

/// How many members or types of one name get a finding each.
pub(super) const MOST_CANDIDATES: usize = 3;

/// Where a name is a member.
pub(super) enum Lookup<'a> {
    /// The likeliest first.
    Here(Vec<Member<'a>>),
    In(&'a Release),
    Nowhere {
        nearest: Vec<Token>,
    },
}

impl<'a> Inquiry<'a> {
    pub fn look_up(self, reference: &Reference) -> Result<Lookup<'a>> {
        look_up(self, self.release, reference)
    }

    /// The members of this release that have the name, the commonest first.
    pub fn members_named(self, reference: &Reference) -> Result<Vec<Member<'a>>> {
        Searcher::new(self.store, self.release).members_named(&reference.spelling())
    }

    pub fn name(self, reference: &Reference) -> Result<Vec<Finding>> {
        let lone = reference.namespace.iter().chain(&reference.name).exactly_one().ok();
        // C# alone capitalizes a namespace, so elsewhere `Dashboard` is the resource.
        let may_be_module = |word: &&String| reference.name.is_none() || !word.starts_with(char::is_uppercase);
        if let Some(namespace) = lone.filter(may_be_module).and_then(|word| self.known_namespace(word)) {
            return self.module(reference, namespace);
        }
        match (&reference.namespace, &reference.name) {
            (None, None) if self.reading.kind == TextKind::Error => {
                return Ok(vec![Finding::new(Subject::Package, Verdict::NotInstalled)]);
            }
            (None, None) => return Ok(vec![Finding::new(Subject::Package, Verdict::Exists { since: None })]),
            // Every SDK has this module for the provider's settings.
            (Some(word), None) if word == "config" => {
                return Ok(vec![Finding::new(
                    Subject::Module { name: "config".into() },
                    Verdict::Exists { since: None },
                )]);
            }
            // A resource that is looked for at the top of the package.
            (Some(word), None) => {
                let bare = Reference { name: Some(word.clone()), ..Reference::default() };
                let members = self.members_named(&bare)?;
                if members.is_empty() || !word.starts_with(char::is_uppercase) {
                    return Ok(vec![self.unknown_module(word)?]);
                }
                return Ok(self.in_other_module(Subject::Package, members));
            }
            _ => {}
        }
        // What this release has is far cheaper to find than what became of a name.
        if reference.origin != Origin::Template && self.members_named(reference)?.is_empty() {
            let places = places_of_type(self.release, reference)?;
            if !places.is_empty() {
                return self.present_type(reference, &places);
            }
        }
        match self.look_up(reference)? {
            Lookup::Here(members) => self.present_members(reference, members),
            Lookup::In(holder) => self.absent_member(reference, holder),
            Lookup::Nowhere { .. } if reference.origin == Origin::Template => {
                let is_arm_type = reference.spelling().contains('/');
                let needs_catalog = is_arm_type && self.store.catalog().is_none();
                Ok(vec![Finding::new(Subject::Package, Verdict::NoCounterpart { needs_catalog })])
            }
            Lookup::Nowhere { nearest } => self.absent_name(reference, &nearest),
        }
    }

    fn present_members(self, reference: &Reference, members: Vec<Member<'a>>) -> Result<Vec<Finding>> {
        let mut findings = Vec::from_iter(ambiguity(members.len()).map(|first| first.leading_to(members.clone())));
        for member in members.into_iter().take(MOST_CANDIDATES) {
            if reference.origin == Origin::Template {
                findings.push(Finding::new(Subject::of(member), Verdict::Counterpart).leading_to([member]));
            }
            match reference.version {
                Some(version) => findings.extend(self.versioned_member(reference, member, version)?),
                None if reference.origin == Origin::Template => {}
                None => findings.push(self.present_member(reference, member)),
            }
        }
        Ok(findings)
    }

    pub fn present_member(self, reference: &Reference, member: Member<'a>) -> Finding {
        let typed = reference.name.as_deref().unwrap_or_default();
        let is_as_written = self.reading.kind != TextKind::Other;
        let spelling = Some(self.plain_name(member))
            .filter(|own| is_as_written && own != typed && is_same_name(typed, member.name()));
        let is_fine = spelling.is_none() && self.reading.kind != TextKind::Error;
        let verdict = match spelling {
            Some(spelling) => Verdict::Spelled { spelling },
            None => Verdict::Exists { since: self.since(|release| has_member(release, &member.token())) },
        };
        let import = self.import(member, None).filter(|_| !is_fine);
        Finding::new(Subject::of(member), verdict).writing(import).leading_to([member])
    }

    /// A resource's class or a function's plain form, which only in Go may have other letters than the token.
    fn plain_name(self, member: Member<'a>) -> String {
        let Some(sdk) = self.sdk(member, None) else { return member.name().to_owned() };
        let callee = sdk.callee();
        let plain = match sdk.language {
            Language::Go if !sdk.is_function() => callee.strip_prefix("New"),
            _ if !sdk.is_function() => None,
            Language::Java => callee.rsplit('.').next(),
            _ => ["_output", "Output", ".Invoke"].iter().find_map(|end| callee.strip_suffix(end)),
        };
        plain.unwrap_or(&callee).to_owned()
    }

    pub fn in_other_module(self, about: Subject, members: Vec<Member<'a>>) -> Vec<Finding> {
        let nearest = members.iter().take(MOST_CANDIDATES).map(|member| member.token().short()).collect();
        let import = members.iter().exactly_one().ok().and_then(|&member| self.import(member, None));
        vec![Finding::new(about, Verdict::Unknown { nearest }).writing(import).leading_to(members)]
    }

    pub fn absent_member(self, reference: &Reference, holder: &'a Release) -> Result<Vec<Finding>> {
        let Lookup::Here(members) = look_up(self, holder, reference)? else {
            return self.absent_name(reference, &[]);
        };
        let mut findings = Vec::from_iter(ambiguity(members.len()));
        for member in members.into_iter().take(MOST_CANDIDATES) {
            let token = member.token();
            let transition =
                self.transition(|release| has_member(release, &token)).unwrap_or(Transition::Comes(holder));
            let versioned = Token { version: reference.version, ..token.clone() };
            let old = transition.holder().member(&versioned)?.or(transition.holder().member(&token)?).unwrap_or(member);
            let now = self.counterparts(transition.holder(), &[old])?;
            let names = now.iter().map(|member| member.token().short()).collect_vec();
            let verdict = match transition {
                Transition::Gone { last, first_without } if now.is_empty() => self.removal(old, last, first_without)?,
                Transition::Gone { first_without, .. } => {
                    // The new name may come a release after the old one went.
                    let arrival = self.since(|release| has_member(release, &now[0].token()));
                    let gone = first_without.id().clone();
                    Verdict::Moved { release: arrival.filter(|arrival| *arrival > gone).unwrap_or(gone), to: names }
                }
                Transition::Comes(_) => renaming(transition, names),
            };
            let mut finding = Finding::new(Subject::Member { token }, verdict).leading_to(now.clone());
            let way = reference.version.zip(now.first()).map(|(version, &now)| self.at_version(now, version));
            if way.is_none() {
                finding = finding.writing(now.iter().filter_map(|&member| self.import(member, None)).unique());
            }
            findings.push(finding);
            findings.extend(way.transpose()?);
        }
        Ok(findings)
    }

    /// A member that is gone may return under another name.
    fn removal(self, old: Member, last: &'a Release, first_without: &Release) -> Result<Verdict> {
        let (_, later) = self.around();
        if let Some(newest) = later.last()
            && let [back] = Moves::between(self.store, last, newest).counterparts(old)?[..]
            && let Some(Transition::Comes(release)) = self.transition(|release| has_member(release, &back.token()))
        {
            return Ok(Verdict::Added { release: release.id().clone(), name: Some(back.token().short()) });
        }
        Ok(Verdict::Removed { release: first_without.id().clone(), likely_successor: None })
    }
}

pub(super) fn ambiguity(candidates: usize) -> Option<Finding> {
    (candidates > 1).then(|| Finding::new(Subject::Package, Verdict::Ambiguous { candidates }))
}

/// What a transition means for something that has these other names in this release, if any.
pub(super) fn renaming(transition: Transition, names: Vec<String>) -> Verdict {
    match transition {
        Transition::Comes(release) if names.is_empty() => Verdict::Added { release: release.id().clone(), name: None },
        Transition::Comes(release) => Verdict::LaterName { release: release.id().clone(), here: names },
        Transition::Gone { first_without, .. } if names.is_empty() => {
            Verdict::Removed { release: first_without.id().clone(), likely_successor: None }
        }
        Transition::Gone { first_without, .. } => Verdict::Moved { release: first_without.id().clone(), to: names },
    }
}

fn look_up<'a>(Inquiry { store, .. }: Inquiry<'a>, release: &'a Release, reference: &Reference) -> Result<Lookup<'a>> {
    let problem = match Searcher::new(store, release).resolve(&reference.spelling()) {
        Ok(found) => return Ok(Lookup::Here(vec![found.member])),
        Err(error) => error.downcast::<NameError>()?.problem,
    };
    let tokens = match problem {
        NameProblem::Ambiguous { candidates } => candidates,
        NameProblem::SharedArmType { usual: member } | NameProblem::OtherApiVersion { member, .. } => vec![member],
        NameProblem::Moved { holder, .. } | NameProblem::OtherRelease { holder } => {
            return Ok(Lookup::In(store.get(&holder)?));
        }
        NameProblem::Unknown { nearest, .. } => return Ok(Lookup::Nowhere { nearest }),
    };
    Ok(Lookup::Here(tokens.iter().filter_map(|token| release.member(token).transpose()).try_collect()?))
}
