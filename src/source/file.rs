//! A program's files, and places in them.

use std::ops::Range;
use std::sync::OnceLock;

/// One file's text, decoded and without a byte order mark. Its line ends are as they were saved.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Relative to the project's folder, with `/` between the names.
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

/// A position in the list of a program's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub usize);

/// A run of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    pub file: FileId,
    pub start: usize,
    pub end: usize,
}

/// Both count from 1, and a column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Location {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn contains(self, inner: Self) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// From the start of this one to the end of `last`.
    pub fn through(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

impl SourceFile {
    pub fn new(path: String, text: String) -> Self {
        Self { path, text, line_starts: OnceLock::new() }
    }

    fn line_starts(&self) -> &[usize] {
        let after_breaks = || memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1);
        self.line_starts.get_or_init(|| [0].into_iter().chain(after_breaks()).collect())
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_starts().partition_point(|&start| start <= offset);
        Position { line, column: self.text[self.line_starts()[line - 1]..offset].chars().count() + 1 }
    }

    /// The bytes of a line, without its end. Lines count from 1.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = self.line_starts()[line - 1];
        start..start + self.text[start..].lines().next().unwrap_or_default().len()
    }
}
