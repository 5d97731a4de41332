//! The edits that are being gathered for one choice of fixes.

use foldhash::HashSet;
use itertools::Itertools;

use super::Edit;
use super::page::{Page, is_word_character};
use crate::check::program::{Correction, ProgramReport};
use crate::sdk::Language;
use crate::source::{FileId, Location, SourceFile, Uses};

pub struct Draft<'d> {
    pub uses: &'d Uses,
    pub files: &'d [SourceFile],
    pub language: Language,
    pub is_upgrade: bool,
    /// Each once, in the order of their findings.
    pub corrections: Vec<&'d Correction>,
    /// Those of [`Self::corrections`] that cannot be written. If there are any, the edits are void.
    pub declined: HashSet<&'d Correction>,
    edits: Vec<Edit>,
    removals: Vec<(Location, Part)>,
    /// The references that have given way to something else.
    displaced: HashSet<Location>,
}

/// What kind of thing is removed, which tells what goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// Of a list with commas.
    Item,
    /// Also a call in one of Java's chains.
    Statement,
    /// Of a YAML mapping that is laid out by indentation.
    BlockEntry,
}

impl<'d> Draft<'d> {
    pub fn new(
        report: &'d ProgramReport,
        files: &'d [SourceFile],
        corrections: impl Iterator<Item = &'d Correction>,
    ) -> Self {
        Self {
            uses: &report.uses,
            files,
            language: report.uses.language,
            is_upgrade: report.to.is_some(),
            corrections: corrections.unique().collect(),
            declined: HashSet::default(),
            edits: Vec::new(),
            removals: Vec::new(),
            displaced: HashSet::default(),
        }
    }

    pub fn page(&self, file: FileId) -> Page<'d> {
        Page::new(self.uses, self.files, file)
    }

    pub fn pages(&self) -> impl Iterator<Item = Page<'d>> + use<'d> {
        let Self { uses, files, .. } = *self;
        (0..files.len()).map(move |file| Page::new(uses, files, FileId(file)))
    }

    /// Whether all of a file was read, so that each use in it is known.
    pub fn is_understood(&self, file: FileId) -> bool {
        self.uses.has_parsed(file)
    }

    /// Records only the words that differ.
    pub fn replace(&mut self, at: Location, text: &str) {
        let old = self.page(at.file).slice(at);
        if old == text {
            return;
        }
        let same = old.chars().zip(text.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
        let head = old[..same].trim_end_matches(is_word_character).len();
        let (old, text) = (&old[head..], &text[head..]);
        let backwards = old.chars().rev().zip(text.chars().rev());
        let same: usize = backwards.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
        let tail = old[old.len() - same..].trim_start_matches(is_word_character).len();
        let at = Location { start: at.start + head, end: at.end - tail, ..at };
        self.edits.push(Edit { at, text: text[..text.len() - tail].to_owned() });
    }

    pub fn insert(&mut self, file: FileId, offset: usize, text: String) {
        self.edits.push(Edit { at: Location { file, start: offset, end: offset }, text });
    }

    pub fn remove(&mut self, at: Location, part: Part) {
        self.removals.push((at, part));
    }

    /// As [`Self::replace`], for a whole reference, which then no longer uses its import.
    pub fn displace(&mut self, reference: Location, text: String) {
        self.edits.push(Edit { at: reference, text });
        self.displaced.insert(reference);
    }

    pub fn is_removed(&self, at: Location) -> bool {
        self.displaced.contains(&at) || self.removals.iter().any(|(removed, _)| removed.contains(at))
    }

    /// In order, and without those inside something that is removed.
    pub fn finish(mut self) -> Vec<Edit> {
        let mut removals = std::mem::take(&mut self.removals);
        removals.sort_by_key(|&(at, _)| (at.file, at.start, usize::MAX - at.end));
        // Neighbours go as one, since only then is it known which comma is left over, or that a block is empty.
        let runs = removals.into_iter().coalesce(|(first, part), (next, next_part)| {
            if first.contains(next) {
                return Ok((first, part));
            }
            let between = (first.file == next.file).then(|| self.page(first.file).text.get(first.end..next.start));
            if part == next_part && between.flatten().is_some_and(|text| ["", ",", ";"].contains(&text.trim())) {
                return Ok((first.through(next), part));
            }
            Err(((first, part), (next, next_part)))
        });
        let cuts = runs.flat_map(|(at, part)| removal(self.page(at.file), self.language, at, part)).collect_vec();
        let all = self.edits.into_iter().chain(cuts).sorted().dedup();
        let merged = all.coalesce(|first, next| {
            if first.at.file != next.at.file || first.at.end <= next.at.start {
                return Err((first, next));
            }
            let at = Location { end: first.at.end.max(next.at.end), ..first.at };
            Ok(Edit { at, text: if next.at.contains(first.at) { next.text } else { first.text } })
        });
        merged.collect()
    }
}

fn removal(page: Page, language: Language, at: Location, part: Part) -> Vec<Edit> {
    let put = |text: &str| vec![Edit { at, text: text.to_owned() }];
    let before = page.code_before(at.start);
    let next = page.next_code(at.end);
    let has_sibling_after = next < page.text.len() && page.column(next) >= page.column(at.start);
    let through = |mark| if page.text[next..].starts_with(mark) { page.at(at.start, next + 1) } else { at };
    match part {
        Part::Item if before.ends_with(',') && !page.text[next..].starts_with(',') => {
            let comma = page.at(before.len() - 1, before.len());
            if page.has_comment_in(comma.end, page.line_end(at.end)) {
                vec![Edit { at: comma, text: String::new() }, cut(page, at)]
            } else {
                vec![Edit { at: comma.through(at), text: String::new() }]
            }
        }
        Part::Item => vec![cut(page, through(','))],
        Part::Statement if language == Language::Python && before.ends_with(':') && !has_sibling_after => put("pass"),
        Part::Statement if page.slice(at).starts_with('.') => vec![cut(page, at)],
        Part::Statement => vec![cut(page, through(';'))],
        // After a list's dash, the next key moves up.
        Part::BlockEntry if !page.starts_line(at.start) && has_sibling_after => {
            let end = page.text.len() - page.text[at.end..].trim_start().len();
            vec![Edit { at: page.at(at.start, end), text: String::new() }]
        }
        Part::BlockEntry => {
            let parent = page.text[page.line_start(before.len())..].trim_start_matches([' ', '-']);
            let is_first =
                before.ends_with([':', '-']) && page.column(page.text.len() - parent.len()) < page.column(at.start);
            if !has_sibling_after && (is_first || !page.starts_line(at.start)) {
                put("{}")
            } else {
                vec![cut(page, at)]
            }
        }
    }
}

/// Deletes a part with the blanks on one side of it, or with its lines if nothing else is on them.
fn cut(page: Page, at: Location) -> Edit {
    const BLANKS: [char; 2] = [' ', '\t'];
    let end = page.text.len() - page.text[at.end..].trim_start_matches(BLANKS).len();
    let ends_line = end == page.line_end(at.end);
    let at = if ends_line && page.starts_line(at.start) {
        let next_line = page.text[end..].find('\n').map_or(end, |length| end + length + 1);
        page.at(page.line_start(at.start), next_line)
    } else if ends_line {
        page.at(page.text[..at.start].trim_end_matches(BLANKS).len(), end)
    } else {
        page.at(at.start, end)
    };
    Edit { at, text: String::new() }
}
