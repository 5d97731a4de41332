//! Cuts a schema.json into its declarations as it streams by, so that the file is never held whole.

use std::borrow::Cow;
use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use zstd::bulk::{Compressor, Decompressor};

use super::spec::Package;
use crate::import::UNKNOWN_KIND;
use crate::import::decode::{explain, utf8};
use crate::import::limits::{
    MAX_DECLARATION_BYTES, MAX_HELD_SCHEMA_BYTES, MAX_JSON_ENTRIES, MAX_SCHEMA_BYTES, MAX_SOURCE_FILE_BYTES,
};
use crate::schema::tables::MAX_TYPE_NESTING;

/// Declarations past this much text are held compressed. That is slower, and only a plugin's schema
/// with every API version needs it.
const PLAIN_BYTES: usize = 104 << 20;
const CHUNK_BYTES: usize = 1 << 18;

/// The JSON of one type, resource or function, without its indentation.
pub struct Unparsed {
    pub token: Box<str>,
    pub length: usize,
    line: usize,
    held: Held,
}

enum Held {
    Plain(Box<str>),
    Compressed(Box<[u8]>),
}

impl Unparsed {
    pub fn text(&self, decompressor: &mut Decompressor) -> Result<Cow<'_, str>> {
        Ok(match &self.held {
            Held::Plain(text) => Cow::Borrowed(text),
            Held::Compressed(bytes) => String::from_utf8(decompressor.decompress(bytes, self.length)?)?.into(),
        })
    }

    /// Parses [`Self::text`], with errors that give the line in the whole file.
    pub fn parse<'j, T: Deserialize<'j>>(&self, text: &'j str) -> Result<T> {
        serde_json::from_str(text).map_err(|error| syntax_error(&error, self.line))
    }
}

/// Reads the top two levels of the JSON itself, and leaves each value there to serde.
struct Splitter<R> {
    stream: R,
    /// What was read and is not used up begins at `start`, on line `line`.
    window: Vec<u8>,
    start: usize,
    line: usize,
    read_bytes: u64,
    held_bytes: usize,
    compressor: Compressor<'static>,
}

pub fn read(stream: impl Read) -> Result<Package> {
    let mut splitter = Splitter {
        stream: utf8(stream),
        window: Vec::new(),
        start: 0,
        line: 1,
        read_bytes: 0,
        held_bytes: 0,
        compressor: Compressor::new(1)?,
    };
    ensure!(splitter.peek()?.context("it is empty")? == b'{', UNKNOWN_KIND);
    let mut package = Package::default();
    splitter.object(|splitter, key| {
        match &*key {
            "name" => package.name = splitter.parse()?,
            "version" => package.version = splitter.parse()?,
            "parameterization" => package.parameterization = splitter.parse()?,
            "language" => package.language = splitter.parse()?,
            "types" => package.types = splitter.declarations(&mut package.has_replacement_flags)?,
            "resources" => package.resources = splitter.declarations(&mut package.has_replacement_flags)?,
            "functions" => package.functions = splitter.declarations(&mut package.has_replacement_flags)?,
            _ => splitter.value(|_, _| Ok(()))?,
        }
        Ok(())
    })?;
    ensure!(splitter.peek()?.is_none(), "line {}: text follows the schema; {SAVE_AGAIN}", splitter.line);
    Ok(package)
}

impl<R: Read> Splitter<R> {
    fn declarations(&mut self, has_replacement_flags: &mut bool) -> Result<Vec<Unparsed>> {
        let mut all = Vec::new();
        if self.peek()? != Some(b'{') {
            return self.value(|_, _| Ok(all));
        }
        self.object(|this, token| {
            let (text, line) = this.value(|json, line| Ok((without_indentation(json), line)))?;
            let length = text.len();
            ensure!(
                length <= MAX_DECLARATION_BYTES,
                "{token:?} is larger than the limit of {} MB",
                MAX_DECLARATION_BYTES >> 20
            );
            ensure!(all.len() < MAX_JSON_ENTRIES, "an object has more than the limit of {MAX_JSON_ENTRIES} entries");
            *has_replacement_flags = *has_replacement_flags || text.contains("\"willReplaceOnChanges\"");
            let (held, size) = if this.held_bytes < PLAIN_BYTES {
                (Held::Plain(text[..].into()), length)
            } else {
                let bytes = this.compressor.compress(text.as_bytes())?;
                (Held::Compressed(bytes[..].into()), bytes.len())
            };
            this.held_bytes += token.len() + size;
            ensure!(
                this.held_bytes <= MAX_HELD_SCHEMA_BYTES,
                "even compressed, it takes more than the limit of {} MB",
                MAX_HELD_SCHEMA_BYTES >> 20
            );
            all.push(Unparsed { token, length, line, held });
            Ok(())
        })?;
        Ok(all)
    }

    /// Calls `read_value` after each key of the object that comes next.
    fn object(&mut self, mut read_value: impl FnMut(&mut Self, Box<str>) -> Result<()>) -> Result<()> {
        self.expect(b"{")?;
        if self.peek()? == Some(b'}') {
            return self.expect(b"}").map(drop);
        }
        loop {
            let key = self.parse()?;
            self.expect(b":")?;
            read_value(self, key)?;
            if self.expect(b",}")? == b'}' {
                return Ok(());
            }
        }
    }

    fn parse<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.value(|json, line| serde_json::from_str(json).map_err(|error| syntax_error(&error, line)))
    }

    /// Calls `read` with the text of the next value and its first line.
    fn value<T>(&mut self, read: impl FnOnce(&str, usize) -> Result<T>) -> Result<T> {
        self.peek()?;
        loop {
            let rest = &self.window[self.start..];
            // serde calls a number that the window cuts in two invalid, or takes its first half.
            let digits = rest.iter().rev().take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
            match serde_json::Deserializer::from_slice(&rest[..rest.len() - digits]).into_iter::<&RawValue>().next() {
                Some(Ok(json)) => {
                    let value = read(json.get(), self.line);
                    self.advance(json.get().len());
                    return value;
                }
                Some(Err(error)) if !error.is_eof() => return Err(syntax_error(&error, self.line)),
                _ => ensure!(
                    rest.len() as u64 <= MAX_SOURCE_FILE_BYTES,
                    "line {}: one value is larger than the limit of {} MB",
                    self.line,
                    MAX_SOURCE_FILE_BYTES >> 20
                ),
            }
            if !self.read_more()? {
                self.advance(self.window.len());
                bail!(cut_short(self.line));
            }
        }
    }

    /// Takes the next character, which must be one of these.
    fn expect(&mut self, allowed: &[u8]) -> Result<u8> {
        let next = self.peek()?.ok_or_else(|| cut_short(self.line))?;
        ensure!(allowed.contains(&next), "line {}: expected `{}`; {SAVE_AGAIN}", self.line, allowed[0] as char);
        self.advance(1);
        Ok(next)
    }

    /// The next character after any blanks.
    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            let rest = &self.window[self.start..];
            self.advance(rest.len() - rest.trim_ascii_start().len());
            if self.start < self.window.len() || !self.read_more()? {
                return Ok(self.window.get(self.start).copied());
            }
        }
    }

    fn advance(&mut self, length: usize) {
        self.line += memchr::memchr_iter(b'\n', &self.window[self.start..][..length]).count();
        self.start += length;
    }

    /// At least doubles what is left in the window, so that a long value is scanned only a few times.
    fn read_more(&mut self) -> Result<bool> {
        self.window.drain(..std::mem::take(&mut self.start));
        let wanted = self.window.len().max(CHUNK_BYTES) as u64;
        let length = self.stream.by_ref().take(wanted).read_to_end(&mut self.window).map_err(explain)?;
        self.read_bytes += length as u64;
        ensure!(self.read_bytes <= MAX_SCHEMA_BYTES, "it is larger than the limit of {} GB", MAX_SCHEMA_BYTES >> 30);
        Ok(length > 0)
    }
}

/// JSON has no line break inside a string, so blanks at the start of a line mean nothing. They are
/// a third of the file.
fn without_indentation(json: &str) -> String {
    let (mut text, mut start) = (String::with_capacity(json.len()), 0);
    for end in memchr::memchr_iter(b'\n', json.as_bytes()).map(|end| end + 1).chain([json.len()]) {
        let blanks = json[start..end].bytes().take_while(|&byte| byte == b' ' || byte == b'\t').count();
        text.push_str(&json[start + blanks..end]);
        start = end;
    }
    text
}

const SAVE_AGAIN: &str = "download or save the schema again";

fn cut_short(line: usize) -> anyhow::Error {
    anyhow!("it is cut short at line {line}; download or save it again")
}

/// `first_line` is where the text that serde was given starts in the file.
fn syntax_error(error: &serde_json::Error, first_line: usize) -> anyhow::Error {
    let line = first_line + error.line().saturating_sub(1);
    let message = error.to_string();
    match message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem) {
        "recursion limit exceeded" => anyhow!("line {line}: a type is nested more than {MAX_TYPE_NESTING} deep"),
        "invalid unicode code point" => anyhow!("line {line}: it is not UTF-8 text; save it as UTF-8"),
        problem => anyhow!("line {line}: {problem}; {SAVE_AGAIN}"),
    }
}
