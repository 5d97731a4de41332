//! The names that an upgrade moves, renames or removes.

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

use super::binding::{Bound, Part, Place, Resolution, Site, Unknown, spelling_key, words_of};
use super::fate::{Fate, Fates};
use super::notes::{Notes, about_name};
use super::silence::Silencers;
use super::successors::{Successor, Successors, Usage};
use super::{Correction, Fix, Program, Safety, SourceFinding, Subject, Target};
use crate::check::value::RedactedValue;
use crate::check::{Advice, Finding, Unchecked};
use crate::diff::{Detail, Rule};
use crate::schema::{Enum, EnumValue, Kind, Token};
use crate::sdk::{Language, Meaning, Role};
use crate::source::{Call, Location, Options, Word};

impl<'p, 'a> Program<'p, 'a> {
    /// What the plan says of the member at a site.
    pub fn member_findings(&self, site: &Site<'p, 'a>, fate: &Fate<'a>, notes: &mut Notes<'a>) -> Vec<SourceFinding> {
        let (Some(plan), Some((member, role))) = (&fate.plan, site.bound().and_then(Bound::member)) else {
            return Vec::new();
        };
        let calls = self.calls_at(site).filter(|_| site.whole_role() == Some(Role::Callee));
        let is_constructor = member.kind() == Kind::Resource && calls.clone().next().is_some();
        let worst = calls.clone().min_by_key(|(_, call)| (call.options.aliases.len(), call.options.retain_on_delete));
        let mut subject = self.subject(self.name_at(site), fate, worst.map(|(_, call)| call));
        subject.used_at = None;
        if !calls.clone().map(|(_, call)| &call.name).all_equal() {
            subject.name = None;
        }
        let gap = plan.gap.filter(|_| worst.is_some());
        notes.unchecked.extend(gap.map(|why| (subject.clone(), Unchecked { path: String::new(), why })));
        let mut findings = fate.findings(worst.map_or(&Options::default(), |(_, call)| &call.options));
        if fate.is_upgraded {
            let found = findings.into_iter().filter_map(|finding| after_move(&subject, fate, finding, worst?));
            return found.collect();
        }
        if !is_constructor {
            // Nothing is deployed here, so nothing is at risk.
            findings.retain(|finding| finding.change.breaking);
            findings = findings.into_iter().map(without_risk).collect();
        }
        let target_of = |token: &Token| {
            let owner = fate.new.iter().find(|new| new.sdk.member.token() == *token)?;
            site.target_for(&owner.module, Meaning::Member(owner.sdk.member, role))
        };
        // Go and Python rename a member's names to keep them from those of a new type.
        let renamed = target_of(&fate.token).filter(|target| *target != site.as_written() && fate.package.is_none());
        findings.extend(renamed.map(|_| Finding { to: Some(fate.token.clone()), ..about_name(Rule::TypeRenamed) }));
        let found = findings.into_iter().map(|finding| {
            let is_move = matches!(finding.change.rule, Rule::ResourceMoved | Rule::FunctionMoved | Rule::TypeRenamed);
            let Some(to) = finding.to.clone().filter(|_| is_move) else {
                return self.gone(site, subject.clone(), finding);
            };
            let alias = finding.alias.clone().zip(worst).map(|(alias, (call, _))| Correction::AddAlias(call, alias));
            let mut found = self.renamed(site, subject.clone(), finding, target_of(&to), fate.safety);
            found.new_spelling.get_or_insert_with(|| to.short());
            found.fix.iter_mut().for_each(|fix| fix.corrections.extend(alias.clone()));
            found
        });
        found.collect()
    }

    /// Checks every site that names no member, and then ties each import to the references that use it.
    pub fn check_names(
        &self,
        successors: &mut Successors<'_, 'p, 'a>,
        silencers: &Silencers,
        notes: &mut Notes<'a>,
    ) -> Result<()> {
        let mut hints = HashMap::default();
        for site in &self.sites {
            let found = match (&site.old, &site.new) {
                (&Resolution::Unknown(old), new @ (None | Some(Resolution::Unknown(_)))) => {
                    let (release, unknown) = match (new, site.target) {
                        (&Some(Resolution::Unknown(new)), Some(target)) if new.part >= old.part => (target, new),
                        _ => (site.home, old),
                    };
                    if site.path.added_package.is_some() {
                        notes.unchecked.extend(self.unknown_in_package(site));
                        continue;
                    }
                    let advice =
                        hints.entry(spelling_key(site.path)).or_insert_with(|| self.hints(site, release, unknown));
                    match self.unknown_name(site, Unknown { is_sure: old.is_sure, ..unknown }, advice) {
                        Some(found) if found.finding.fails() || old.is_sure => vec![found],
                        doubtful => Vec::from_iter(self.hidden_type(site, successors.fates).or(doubtful)),
                    }
                }
                (Resolution::Module, Some(Resolution::Unknown(Unknown { is_sure: true, .. }))) => {
                    let subject = Subject::new(site.at, None);
                    vec![self.gone(site, subject, about_name(Rule::ModuleRemoved))]
                }
                (Resolution::Name(bound), _) if bound.member().is_none() => match successors.of(site, notes)? {
                    Some(usage) => self.type_findings(site, bound, &usage, notes.placed.contains_key(&site.id)),
                    None => Vec::from_iter(self.constant_in_place(site, bound)),
                },
                _ => Vec::new(),
            };
            notes.names.extend(found.into_iter().map(|found| (site.id, found)));
        }
        self.tie_imports(silencers, notes);
        Ok(())
    }

    fn name_at(&self, site: &Site) -> Location {
        match (site.place, site.path.names.last()) {
            (Place::Import(_), Some(name)) => name.at,
            _ => site.at,
        }
    }

    fn spelling(&self, site: &Site, target: &Target) -> String {
        target.spelling(self.language(), site.bound().map_or(target.names.len(), |bound| bound.declared.words))
    }

    fn renamed(
        &self,
        site: &Site,
        subject: Subject,
        finding: Finding,
        target: Option<Target>,
        safety: Option<Safety>,
    ) -> SourceFinding {
        let found = SourceFinding::new(subject, finding, self.spelling(site, &site.as_written()));
        let new_spelling = target.as_ref().map(|target| self.spelling(site, target));
        SourceFinding { new_spelling, ..found }
            .fixed(safety, Vec::from_iter(target.map(|target| site.correction(target))))
    }

    /// An import of what is gone can go too, unless something uses it.
    fn gone(&self, site: &Site, subject: Subject, finding: Finding) -> SourceFinding {
        let found = SourceFinding::new(subject, finding, self.spelling(site, &site.as_written()));
        match site.place {
            Place::Import(id) => found.fixed(Some(Safety::Safe), vec![Correction::UnusedImport(id, None)]),
            Place::Reference(_) => found,
        }
    }

    fn type_findings(
        &self,
        site: &Site<'p, 'a>,
        bound: &Bound<'a>,
        usage: &Usage<'a>,
        is_placed: bool,
    ) -> Vec<SourceFinding> {
        let subject = |fate: Option<&Arc<Fate>>| Subject::new(self.name_at(site), fate.map(|fate| fate.token.clone()));
        let constant = if let Meaning::Constant(_, value) = bound.meaning() { Some(value) } else { None };
        if usage.successors.is_empty() {
            let finding = about_name(Rule::TypeRemoved)
                .advising(constant.map(|own| Advice::WriteValue(Detail::literal(own.value()))));
            let is_gone = site.new_bound().is_none();
            let found = self.gone(site, subject(usage.users.first()), finding);
            let is_whole = bound.declared.words == site.path.names.len();
            let found = match (site.place, constant.and_then(|own| own.value().as_str())) {
                (Place::Reference(id), Some(text)) if is_whole => {
                    found.fixed(Some(Safety::Safe), vec![Correction::Literal(id, text.into_owned())])
                }
                _ => found,
            };
            return Vec::from_iter(is_gone.then_some(found));
        }
        let distinct = usage.successors.iter().unique_by(|one| one.identity()).collect_vec();
        let mut safety =
            usage.successors.iter().map(|one| one.fate.safety).try_fold(Safety::Safe, |most, own| Some(most.max(own?)));
        let mut findings = Vec::new();
        for &successor in &distinct {
            let subject = subject(Some(&successor.fate));
            let target = match (constant, successor.meaning) {
                (Some(old), Meaning::Enum(enumeration)) => {
                    let Some(new) = same_value(enumeration, old) else {
                        // Where the value's place is known, the rules for inputs have reported it.
                        findings.extend((!is_placed).then(|| self.lost_constant(site, subject, old)));
                        continue;
                    };
                    if new.value() != old.value() && new.python_name() != old.python_name() {
                        safety = safety.map(|_| Safety::Unsafe);
                    }
                    self.constant_target(site, bound, successor, (enumeration, new))
                }
                _ => site.target_for(&successor.module, successor.meaning),
            };
            let written = site.as_written();
            if target.as_ref() == Some(&written) {
                continue;
            }
            let (module, name) = successor.identity();
            let rule = match (module.namespace == written.namespace && module.version == written.version, constant) {
                (false, _) => Rule::TypeMoved,
                (true, Some(_)) if name == bound.meaning().name() => Rule::EnumConstantRenamed,
                (true, _) => Rule::TypeRenamed,
            };
            let mut finding = about_name(rule);
            finding.to =
                successor.fate.new.first().map(|new| new.sdk.member.token()).filter(|to| *to != successor.fate.token);
            let mut found = self.renamed(site, subject, finding, target, safety);
            found.new_spelling.get_or_insert_with(|| format!("{}.{name}", module.namespace));
            found.finding.change.old = Some(Detail::of(&found.spelling));
            found.finding.change.new = found.new_spelling.as_ref().map(Detail::of);
            if distinct.len() > 1 {
                found.share();
            }
            findings.push(found);
        }
        findings
    }

    /// A type that no member reaches, in a module that is gone, probably went where the module's resources did.
    fn hidden_type(&self, site: &Site<'p, 'a>, fates: &Fates<'a>) -> Option<SourceFinding> {
        let Some(Resolution::Unknown(Unknown { part: Part::Namespace | Part::Version, .. })) = site.new else {
            return None;
        };
        let written = site.as_written();
        let is_beside = |fate: &&Arc<Fate>| {
            fate.token.namespace.eq_ignore_ascii_case(&written.namespace) && fate.token.version == written.version
        };
        let owners = fates.all().filter(is_beside).flat_map(|fate| fate.new.iter().map(move |new| (fate, new)));
        let Ok((fate, new)) = owners.unique_by(|(_, new)| Arc::as_ptr(&new.module)).exactly_one() else {
            return Some(self.gone(site, Subject::new(self.name_at(site), None), about_name(Rule::ModuleRemoved)));
        };
        let target = Target { namespace: new.module.namespace(), version: None, ..written };
        let subject = Subject::new(self.name_at(site), Some(fate.token.clone()));
        let finding = about_name(Rule::TypeMoved).advising(Advice::Unseen);
        Some(self.renamed(site, subject, finding, Some(target), fate.limit(Safety::Unsafe)))
    }

    /// A constant whose name is not certain keeps its own part of it, if Python's name for it stays.
    fn constant_target(
        &self,
        site: &Site<'p, 'a>,
        bound: &Bound<'a>,
        successor: &Successor<'a>,
        (enumeration, new): (Enum<'a>, EnumValue<'a>),
    ) -> Option<Target> {
        let Meaning::Constant(old_enum, old) = bound.meaning() else { return None };
        let meaning = Meaning::Constant(enumeration, new);
        let is_known = successor.module.knows_constant(enumeration, new);
        if is_known || old.python_name() != new.python_name() {
            return site.target_for(&successor.module, meaning).filter(|_| is_known);
        }
        let (words, ty) = (words_of(site.path), successor.module.enum_name(enumeration));
        let names = match self.language() {
            Language::Go => vec![ty + words[0].strip_prefix(&bound.module.enum_name(old_enum))?],
            _ => vec![ty, (*words.get(1)?).to_owned()],
        };
        Some(site.target_in(&successor.module, meaning, names))
    }

    /// A constant of an enum that stays where it is can only have had its value changed.
    fn constant_in_place(&self, site: &Site<'p, 'a>, bound: &Bound<'a>) -> Option<SourceFinding> {
        let (Meaning::Constant(_, old), Meaning::Constant(enumeration, _)) =
            (bound.meaning(), site.new_bound()?.meaning())
        else {
            return None;
        };
        let subject = Subject::new(site.at, None);
        same_value(enumeration, old).is_none().then(|| self.lost_constant(site, subject, old))
    }

    fn lost_constant(&self, site: &Site, subject: Subject, value: EnumValue) -> SourceFinding {
        let mut finding = about_name(Rule::EnumValueRemoved);
        finding.change.old = Some(Detail::literal(value.value()));
        self.gone(site, subject, finding)
    }

    /// An import, or a variable that holds a module, is mended by mending the references that lead through it.
    fn tie_imports(&self, silencers: &Silencers, notes: &mut Notes<'a>) {
        if notes.names.is_empty() {
            return;
        }
        let last_word = |site: &Site<'p, 'a>| -> Option<&'p Word> {
            site.path.names.last().or(site.path.version.as_ref()).or(site.path.namespace.as_ref())
        };
        let mut users = HashMap::<Location, Vec<&Site>>::default();
        for site in
            self.sites.iter().filter(|site| matches!(site.place, Place::Reference(_)) && !site.path.names.is_empty())
        {
            let words = site.path.namespace.iter().chain(&site.path.version).chain(&site.path.names);
            words.for_each(|word| users.entry(word.at).or_default().push(site));
        }
        let failing = notes.names.iter().filter(|(_, found)| found.finding.change.breaking);
        let fixes = failing.map(|(site, found)| (*site, found.fix.clone().filter(|_| !silencers.silence(found))));
        let fixes = fixes.into_group_map();
        notes.names.retain_mut(|(id, found)| {
            let site = &self.sites[*id];
            let is_lead = matches!(site.place, Place::Import(_)) || site.path.names.is_empty();
            let Some(users) = last_word(site).and_then(|word| users.get(&word.at)).filter(|_| is_lead) else {
                return true;
            };
            if found.finding.change.rule == Rule::UndeclaredName {
                return true;
            }
            let theirs = users.iter().map(|user| match fixes.get(&user.id).map(Vec::as_slice) {
                Some([Some(fix)]) => Some(fix),
                _ => None,
            });
            found.fix = theirs.collect::<Option<Vec<_>>>().map(|fixes| Fix {
                safety: fixes.iter().map(|fix| fix.safety).max().unwrap_or(Safety::Safe),
                corrections: fixes.iter().flat_map(|fix| fix.corrections.clone()).collect(),
            });
            // A name that is still there is wrong only for some of its uses.
            site.new_bound().is_none()
        });
    }
}

/// What is left of a finding about a resource whose constructor has its new name already.
fn after_move(
    subject: &Subject,
    fate: &Fate,
    mut finding: Finding,
    (position, call): (usize, &Call),
) -> Option<SourceFinding> {
    // A call with some other alias may have come from an explicit version.
    let is_settled = finding.risk.is_none() || (finding.alias.is_some() && !call.options.aliases.is_empty());
    if finding.change.rule == Rule::ResourceMoved && is_settled {
        return None;
    }
    finding.change.breaking &= finding.change.rule != Rule::ResourceMoved;
    finding.advice.retain(|advice| *advice != Advice::CodeOnly);
    let alias = Vec::from_iter(finding.alias.clone().map(|alias| Correction::AddAlias(position, alias)));
    let new_spelling = finding.to.as_ref().map(Token::short);
    let found = SourceFinding { new_spelling, ..SourceFinding::new(subject.clone(), finding, fate.token.short()) };
    Some(found.fixed(Some(Safety::Unsafe), alias))
}

fn without_risk(finding: Finding) -> Finding {
    let is_about_name = |advice: &&Advice| !matches!(advice, Advice::AddAlias(_) | Advice::Retain | Advice::CodeOnly);
    let advice = finding.advice.iter().filter(is_about_name).cloned().collect();
    Finding { advice, ..Finding::new(finding.change, finding.to) }
}

/// The enum's value that is the same, or failing that the same but for letter case.
fn same_value<'a>(enumeration: Enum<'a>, old: EnumValue) -> Option<EnumValue<'a>> {
    let sent = RedactedValue::of_literal(&old.value().to_json());
    let exact = enumeration.values().find(|new| new.value() == old.value());
    exact.or_else(|| enumeration.values().find(|new| sent.spells(&new.value().to_json())))
}
