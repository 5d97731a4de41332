//! What is wrong in a program's source at its own release, or after an upgrade.
//!
//! `binding` says what each name means in either release, and `fate` what becomes of each resource and
//! function. `walk` then takes each call's inputs beside their types, which also shows where each named
//! type is used. `names`, `unknown`, `reads` and `paths` judge the rest, and `notes` makes one report of it all.

mod binding;
mod fate;
mod hints;
mod names;
mod notes;
mod paths;
mod reads;
mod report;
mod silence;
mod successors;
mod unknown;
mod values;
mod walk;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

pub use report::{Correction, Coverage, Fix, ProgramReport, Safety, SourceFinding, Subject, Target};

use super::inputs::Inspector;
use crate::schema::ReleaseId;
use crate::sdk::Language;
use crate::source::{self, Call, SourceFile, Uses};
use crate::store::{Release, Store};
use binding::{Sdks, Site};
use fate::Fates;
use notes::Notes;
use silence::Silencers;
use successors::Successors;

/// `files` are those of one project, which uses the release `from`.
pub fn run(
    store: &Store,
    language: Language,
    files: &[SourceFile],
    from: &Release,
    to: Option<&Release>,
) -> Result<ProgramReport> {
    let sdks = Sdks::new(store, language, from, to);
    let (from, to) = (from.id().clone(), to.map(|to| to.id().clone()));
    source::on_deep_stacks(|| {
        let parsed = source::Parsed::new(language, files);
        // Following values takes one core, so the others index what the program imports meanwhile.
        let follow = || parsed.uses(&|opened, name| sdks.declaring(opened, name));
        let (uses, ()) = rayon::join(follow, || sdks.read_ahead(parsed.sdk_imports()));
        rayon::join(|| report(&sdks, uses, files, from, to), || drop(parsed)).0
    })
}

fn report(
    sdks: &Sdks,
    uses: Uses,
    files: &[SourceFile],
    from: ReleaseId,
    to: Option<ReleaseId>,
) -> Result<ProgramReport> {
    let silencers = Silencers::of(&uses, files);
    let notes = Program::bind(sdks, &uses, files)?.check(&silencers)?;
    let coverage = notes.coverage(&uses);
    let (mut findings, mut unchecked) = notes.settle(sdks.store);
    let count = findings.len() + unchecked.len();
    findings.retain(|found| !silencers.silence(found));
    unchecked.retain(|(subject, unchecked)| !silencers.silence_unchecked(subject, unchecked));
    let silenced = count - findings.len() - unchecked.len();
    Ok(ProgramReport { from, to, uses, findings, unchecked, silenced, coverage })
}

/// A program with its names bound.
struct Program<'p, 'a> {
    sdks: &'p Sdks<'a>,
    uses: &'p Uses,
    files: &'p [SourceFile],
    /// One for each reference, in their order, and then one for each import.
    sites: Vec<Site<'p, 'a>>,
}

/// Something as it is before an upgrade and after it. Without an upgrade there is only `old`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Across<T> {
    old: Option<T>,
    new: Option<T>,
}

impl<'p, 'a> Program<'p, 'a> {
    fn bind(sdks: &'p Sdks<'a>, uses: &'p Uses, files: &'p [SourceFile]) -> Result<Self> {
        Ok(Self { sdks, uses, files, sites: sdks.bind(uses)? })
    }

    fn check(&self, silencers: &Silencers) -> Result<Notes<'a>> {
        let fates = Fates::of(self)?;
        // The resources of a namespace share their types, which one inspector compares only once.
        let members = self.sites.iter().filter_map(|site| Some((site, fates.at(site)?)));
        let groups = members.into_group_map_by(|(_, fate)| fate.namespace());
        let groups = groups.into_iter().sorted_by_key(|(namespace, _)| *namespace).collect_vec();
        let check_group = |(_, group): &(_, Vec<_>)| {
            let (mut inspector, mut notes) = (Inspector::default(), Notes::default());
            group.iter().for_each(|&(site, fate)| self.check_member(site, fate, &mut inspector, &mut notes));
            notes
        };
        let mut notes = groups.par_iter().map(check_group).reduce(Notes::default, Notes::joined);
        self.uses.shared_keys.iter().for_each(|&key| notes.keep(key));
        let mut successors = Successors::new(self, &fates);
        self.check_other_objects(&mut successors, &mut notes)?;
        self.check_reads(&mut successors, &mut notes)?;
        self.check_names(&mut successors, silencers, &mut notes)?;
        Ok(notes)
    }

    fn language(&self) -> Language {
        self.uses.language
    }

    /// Each way that a site is called, with its position among all calls.
    fn calls_at(&self, site: &Site) -> impl Iterator<Item = (usize, &'p Call)> + Clone {
        site.calls.iter().map(|&position| (position, &self.uses.calls[position]))
    }

    fn text(&self, at: source::Location) -> &'p str {
        self.files[at.file.0].text.get(at.range()).unwrap_or_default()
    }
}

impl<T: Copy> Across<T> {
    fn old(old: T) -> Self {
        Self { old: Some(old), new: None }
    }

    fn new(new: T) -> Self {
        Self { old: None, new: Some(new) }
    }

    fn both(self) -> Option<(T, T)> {
        self.old.zip(self.new)
    }

    fn latest(self) -> Option<T> {
        self.new.or(self.old)
    }

    fn iter(self) -> impl Iterator<Item = T> {
        self.old.into_iter().chain(self.new)
    }

    fn map<U>(self, convert: impl Fn(T) -> U) -> Across<U> {
        self.and_then(|side| Some(convert(side)))
    }

    fn and_then<U>(self, convert: impl Fn(T) -> Option<U>) -> Across<U> {
        Across { old: self.old.and_then(&convert), new: self.new.and_then(&convert) }
    }

    fn zip<U>(self, other: Across<U>) -> Across<(T, U)> {
        Across { old: self.old.zip(other.old), new: self.new.zip(other.new) }
    }
}
