//! The comments that silence findings: `azx: ignore`, or `azx: ignore[kind, kind]`.

use foldhash::HashMap;

use super::{SourceFinding, Subject};
use crate::check::Unchecked;
use crate::source::{FileId, Location, SourceFile, Uses};

pub struct Silencers<'p> {
    files: &'p [SourceFile],
    /// By line: the kinds that each comment lists, or `None` for one that silences all.
    lines: HashMap<(FileId, usize), Vec<Option<&'p str>>>,
}

impl<'p> Silencers<'p> {
    pub fn of(uses: &Uses, files: &'p [SourceFile]) -> Self {
        let mut lines = HashMap::<_, Vec<_>>::default();
        for comment in uses.outlines.iter().flat_map(|outline| &outline.comments) {
            let file = &files[comment.file.0];
            let text = file.text[comment.range()].trim_end();
            let Some(kinds) = directive(text) else { continue };
            let [first, last] = [comment.start, comment.start + text.len()].map(|offset| file.position(offset).line);
            let around = [file.line(first).start..comment.start, comment.start + text.len()..file.line(last).end];
            let is_alone = around.into_iter().all(|beside| file.text[beside].trim().is_empty());
            lines.entry((comment.file, if is_alone { last + 1 } else { first })).or_default().push(kinds);
        }
        Self { files, lines }
    }

    pub fn silence(&self, found: &SourceFinding) -> bool {
        self.cover(found.subject.at, found.finding.change.kind)
    }

    pub fn silence_unchecked(&self, subject: &Subject, unchecked: &Unchecked) -> bool {
        self.cover(subject.at, unchecked.why)
    }

    fn cover(&self, at: Location, kind: impl ToString) -> bool {
        if self.lines.is_empty() {
            return false;
        }
        let comments = self.lines.get(&(at.file, self.files[at.file.0].position(at.start).line));
        let lists = |kinds: &str| kinds.split(',').any(|listed| listed.trim() == kind.to_string());
        comments.is_some_and(|comments| comments.iter().any(|kinds| kinds.is_none_or(lists)))
    }
}

/// What a comment has between the brackets, if it is a directive at all.
fn directive(comment: &str) -> Option<Option<&str>> {
    let rest = comment.split_once("azx:")?.1.trim_start().strip_prefix("ignore")?;
    match rest.trim_start().strip_prefix('[') {
        Some(kinds) => Some(Some(kinds.split_once(']')?.0)),
        None => (!rest.starts_with(|c: char| c.is_alphanumeric() || c == '-')).then_some(None),
    }
}
