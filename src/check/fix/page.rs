//! What stands around a place in a file: its line, its neighbours, and other mentions of a name.

use crate::source::{FileId, Location, SourceFile, Uses};

/// One file's text, with its comments and strings.
#[derive(Clone, Copy)]
pub struct Page<'p> {
    pub file: FileId,
    pub text: &'p str,
    comments: &'p [Location],
    strings: &'p [Location],
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The one of `places`, which are in order, that has the byte at `offset`.
fn around(places: &[Location], offset: usize) -> Option<Location> {
    places.get(places.partition_point(|place| place.end <= offset)).copied().filter(|place| place.start <= offset)
}

impl<'p> Page<'p> {
    pub fn new(uses: &'p Uses, files: &'p [SourceFile], file: FileId) -> Self {
        let outline = uses.outlines.binary_search_by_key(&file, |outline| outline.file).map(|at| &uses.outlines[at]);
        Self {
            file,
            text: &files[file.0].text,
            comments: outline.map_or(&[], |outline| &outline.comments),
            strings: outline.map_or(&[], |outline| &outline.strings),
        }
    }

    pub fn at(self, start: usize, end: usize) -> Location {
        Location { file: self.file, start, end }
    }

    pub fn slice(self, at: Location) -> &'p str {
        &self.text[at.range()]
    }

    pub fn is_in_string(self, offset: usize) -> bool {
        around(self.strings, offset).is_some()
    }

    pub fn has_comment_in(self, start: usize, end: usize) -> bool {
        let next = self.comments.partition_point(|comment| comment.end <= start);
        self.comments.get(next).is_some_and(|comment| comment.start < end)
    }

    /// The text before `offset`, without the blanks and comments at its end.
    pub fn code_before(self, offset: usize) -> &'p str {
        let mut before = self.text[..offset].trim_end();
        while let Some(comment) = before.len().checked_sub(1).and_then(|last| around(self.comments, last)) {
            before = self.text[..comment.start].trim_end();
        }
        before
    }

    /// Where the next code at or after `offset` starts.
    pub fn next_code(self, mut offset: usize) -> usize {
        loop {
            offset = self.text.len() - self.text[offset..].trim_start().len();
            match around(self.comments, offset) {
                Some(comment) => offset = comment.end,
                None => return offset,
            }
        }
    }

    pub fn code_after(self, offset: usize) -> &'p str {
        &self.text[self.next_code(offset)..]
    }

    pub fn line_start(self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    /// Where the line's break starts, or the file ends.
    pub fn line_end(self, offset: usize) -> usize {
        self.text[offset..].find(['\r', '\n']).map_or(self.text.len(), |length| offset + length)
    }

    pub fn column(self, offset: usize) -> usize {
        offset - self.line_start(offset)
    }

    pub fn indent(self, offset: usize) -> &'p str {
        let line = &self.text[self.line_start(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn starts_line(self, offset: usize) -> bool {
        self.column(offset) == self.indent(offset).len()
    }

    /// The break that ends this line, or else the one before it.
    pub fn line_break(self, offset: usize) -> &'static str {
        let end = self.text[offset..].find('\n').map(|length| offset + length).or_else(|| self.text.rfind('\n'));
        if end.is_some_and(|end| self.text[..end].ends_with('\r')) { "\r\n" } else { "\n" }
    }

    /// What goes between the item at `offset` and a new one beside it, in a list with commas.
    pub fn comma(self, offset: usize) -> String {
        if self.starts_line(offset) {
            format!(",{}{}", self.line_break(offset), self.indent(offset))
        } else {
            ", ".into()
        }
    }

    /// Each place outside comments that has this whole word.
    pub fn words(self, word: &str) -> impl Iterator<Item = Location> {
        let places = self.text.match_indices(word).map(move |(start, word)| self.at(start, start + word.len()));
        places.filter(move |at| {
            !self.text[..at.start].ends_with(is_word_character)
                && !self.text[at.end..].starts_with(is_word_character)
                && around(self.comments, at.start).is_none()
        })
    }

    pub fn is_attribute(self, word: Location) -> bool {
        let before = self.code_before(word.start);
        before.ends_with('.') && !before.ends_with("...")
    }

    /// Each place where `name` may be a variable, a type or an import.
    pub fn mentions(self, name: &str) -> impl Iterator<Item = Location> {
        self.words(name).filter(move |&at| !self.is_in_string(at.start) && !self.is_attribute(at))
    }

    /// The names in a part of the code, with neither attributes nor what strings and comments hold.
    pub fn names_in(self, part: Location) -> impl Iterator<Item = Location> {
        let mut start = part.start;
        let pieces = self.slice(part).split_inclusive(|c| !is_word_character(c)).map(move |piece| {
            let at = self.at(start, start + piece.trim_end_matches(|c| !is_word_character(c)).len());
            start += piece.len();
            at
        });
        pieces.filter(move |&at| {
            self.slice(at).starts_with(char::is_alphabetic)
                && around(self.comments, at.start).is_none()
                && !self.is_in_string(at.start)
                && !self.is_attribute(at)
        })
    }
}
