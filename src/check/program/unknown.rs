//! The names that a release does not have, and what may have been meant.

use itertools::Itertools;

use super::binding::{Part, Place, Resolution, Site, Unknown, words_of};
use super::hints::{nearest_holder, sole_slip};
use super::notes::about_name;
use super::values::objects_among;
use super::{Program, Safety, SourceFinding, Subject, Target};
use crate::check::{Advice, Unchecked, Why};
use crate::diff::Rule;
use crate::lineage::Moves;
use crate::schema::text::{fold_name, nearest};
use crate::schema::{Member, Token};
use crate::sdk::words::noun_of;
use crate::sdk::{Language, Lookup, Meaning, version_module};
use crate::source::{Binding, Call};
use crate::store::Release;

/// What to say of an unknown name. A hint is not worth an error, so a damaged pack only gives none.
pub struct Hints {
    advice: Vec<Advice>,
    /// The one name that is only a slip away.
    slip: Option<Target>,
    /// Whether they show that it is no type which the pack lacks.
    is_telling: bool,
    /// Whether it reads like a constant of the enum for a union's tag.
    may_be_tag: bool,
}

impl<'p, 'a> Program<'p, 'a> {
    /// No release says what an added package has besides the default module's members.
    pub(super) fn unknown_in_package(&self, site: &Site) -> Option<(Subject, Unchecked)> {
        let is_resource = self.calls_at(site).any(|(_, call)| call.name.is_some()) && site.target.is_some();
        let subject = Subject::new(site.at, would_be_token(site));
        is_resource.then(|| (subject, Unchecked { path: String::new(), why: Why::UnknownShape }))
    }

    /// `None` if the SDK may well have the name.
    pub(super) fn unknown_name(&self, site: &Site, unknown: Unknown, hints: &Hints) -> Option<SourceFinding> {
        let word = site.word(unknown.part)?;
        // A bare name that a far release declares may still be the language's own, unless it is used as the SDK's.
        if let Place::Reference(id) = site.place
            && self.uses[id].import.is_some_and(|import| self.uses[import].binding == Binding::Open)
            && self.uses[id].head == word.at
            && site.calls.is_empty()
            && !word.text.ends_with("Args")
        {
            return None;
        }
        let is_sure = unknown.is_sure
            || self.is_given_inputs(site)
            || (hints.is_telling && !hints.may_be_tag && unknown.within.is_none());
        if !is_sure && (hints.may_be_tag || (!hints.is_telling && matches!(site.place, Place::Import(_)))) {
            return None;
        }
        let mut finding = about_name(Rule::UndeclaredName);
        finding.change.breaking = is_sure && site.is_home_sure;
        finding.advice.clone_from(&hints.advice);
        let mut written = site.as_written();
        written.version = written.version.filter(|_| unknown.part > Part::Namespace);
        let words = if let Part::Name(position) = unknown.part { position + 1 } else { 0 };
        let subject = Subject::new(word.at, would_be_token(site));
        let found = SourceFinding::new(subject, finding, written.spelling(self.language(), words));
        let is_written_here = site.at.contains(word.at) && matches!(site.place, Place::Reference(_));
        let corrections = hints.slip.clone().filter(|_| is_written_here).map(|target| site.correction(target));
        Some(found.fixed(Some(Safety::Unsafe), Vec::from_iter(corrections)))
    }

    /// Whether it is called with a name or with inputs, as an enum hardly is.
    fn is_given_inputs(&self, site: &Site) -> bool {
        let has_fields = |call: &Call| objects_among(&call.inputs).any(|object| !object.fields.is_empty());
        self.calls_at(site).any(|(_, call)| call.name.is_some() || has_fields(call))
    }

    pub(super) fn hints(&self, site: &Site<'p, 'a>, release: &'a Release, unknown: Unknown<'a>) -> Hints {
        let typed = site.word(unknown.part).map_or("", |word| &word.text);
        let mut near = nearest(typed, self.alternatives(site, release, unknown), |name| name.as_str());
        let mut slip = None;
        if let (Part::Name(position), Some(name)) = (unknown.part, sole_slip(typed, &near)) {
            slip.insert(site.as_written()).names[position] = name;
        }
        let written = site.as_written();
        let module = self.sdks.module(release, &written.namespace, written.version).ok().flatten();
        let mut is_telling = slip.is_some();
        let mut advice = Vec::new();
        if let Some((when, other, found)) = self.other_release_with(site, release) {
            advice.push(when);
            slip = None;

            is_telling =
                found.bound().zip(module.as_ref()).is_none_or(|(bound, module)| !module.may_hide(bound.meaning()));
            if found.bound().is_some_and(|bound| bound.member().is_some()) {
                near = self.counterparts(site, (other, &found), release);
            }
        }
        let explicit = self.explicit_member(site, release).filter(|_| unknown.within.is_none());
        is_telling |= explicit.is_some();
        advice.extend(explicit.map(|member| Advice::InModule(member.token())));
        let suggestion = (!near.is_empty()).then_some(Advice::DidYouMean(near));
        let last = written.names.last().filter(|_| written.names.len() > 1 || self.language() == Language::Go);
        let may_be_tag =
            unknown.part == Part::Name(0) && module.zip(last).is_some_and(|(module, last)| module.ends_in_tag(last));
        Hints { advice: suggestion.into_iter().chain(advice).collect(), slip, is_telling, may_be_tag }
    }

    /// What the release has in the place of the unknown word.
    fn alternatives(&self, site: &Site, release: &'a Release, unknown: Unknown<'a>) -> Vec<String> {
        let written = site.as_written();
        let module = |namespace, version| self.sdks.module(release, namespace, version).ok().flatten();
        match unknown.part {
            Part::Namespace => {
                let near = nearest(&written.namespace, release.namespaces().unwrap_or_default(), |name| name);
                near.into_iter().filter_map(|namespace| Some(module(namespace, None)?.namespace())).collect()
            }
            Part::Version => {
                let members = release.explicit_members(&written.namespace).unwrap_or_default();
                let versions = members.into_iter().filter_map(Member::explicit_version).unique();
                versions.map(|version| version_module(self.language(), version)).collect()
            }
            Part::Name(_) => match (module(&written.namespace, written.version), unknown.within) {
                (Some(module), Some(enumeration)) => module.constants(enumeration),
                (Some(module), None) => module.names_in(site.path.section),
                (None, _) => Vec::new(),
            },
        }
    }

    fn other_release_with(&self, site: &Site, own: &'a Release) -> Option<(Advice, &'a Release, Resolution<'a>)> {
        let (written, words) = (site.as_written(), words_of(site.path));
        let mut last_members = Vec::new();
        nearest_holder(self.sdks.store, own, |other| {
            // Most releases leave a module as it is, and it is then not worth indexing again.
            let module = self.sdks.module(other, &written.namespace, written.version).ok()??;
            if std::mem::replace(&mut last_members, module.members().to_vec()) == last_members {
                return None;
            }
            let found = self.sdks.resolve(other, site.path, &words).ok();
            found.filter(|found| matches!(found, Resolution::Name(_) | Resolution::Module))
        })
    }

    /// The names in `release` for the member that a site names in another.
    fn counterparts(
        &self,
        site: &Site<'p, 'a>,
        (other, found): (&'a Release, &Resolution<'a>),
        release: &'a Release,
    ) -> Vec<String> {
        let Some((bound, (member, role))) = found.bound().and_then(|bound| Some((bound, bound.member()?))) else {
            return Vec::new();
        };
        let members = Moves::between(self.sdks.store, other, release).counterparts(member).unwrap_or_default();
        let spell = |here| {
            let (module, meaning) = (self.owner(release, here).ok()?.module, Meaning::Member(here, role));
            let target = site.target_in(&module, meaning, module.spell(bound.declared.with(meaning))?);
            Some(target.spelling(self.language(), bound.declared.words))
        };
        members.into_iter().filter_map(spell).collect()
    }

    /// The member of that name in the best explicit-version module, if the site names the default one.
    fn explicit_member(&self, site: &Site, release: &'a Release) -> Option<Member<'a>> {
        let (written, words) = (site.as_written(), words_of(site.path));
        let letters = fold_name(&words.concat());
        if written.version.is_some() || words.is_empty() || !release.has_explicit_modules() {
            return None;
        }
        let members = release.explicit_members(&written.namespace).ok()?.into_iter();
        let alike = members.filter(|member| letters.contains(&fold_name(noun_of(member.name()))));
        let versions = alike.filter_map(Member::explicit_version).unique();
        versions.sorted_by_key(|&version| (version.is_stable(), version)).rev().find_map(|version| {
            let module = self.sdks.module(release, &written.namespace, Some(version)).ok()??;
            let Lookup::Found(declared) = module.look_up(site.path.section, &words) else { return None };
            if let Meaning::Member(member, _) = declared.meaning { Some(member) } else { None }
        })
    }
}

fn would_be_token(site: &Site) -> Option<Token> {
    let written = site.as_written();
    let token = Token::new(&written.namespace.to_ascii_lowercase(), written.names.first()?, written.version);
    Token::parse(&token.short())
}
