//! Cuts a schema.json into its declarations as it streams by, so that the file is never held whole.

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};
use memchr::{memchr_iter, memmem};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use crate::import::UNKNOWN_KIND;
use crate::import::decode::{explain, utf8};
use crate::import::held::{Held, Holder};
use crate::import::limits::{
    MAX_DECLARATION_BYTES, MAX_JSON_ENTRIES, MAX_SCHEMA_BYTES, MAX_SOURCE_FILE_BYTES, check_count, check_size,
};
use crate::schema::validate::MAX_TYPE_NESTING;

const CHUNK_BYTES: usize = 1 << 18;
const SAVE_AGAIN: &str = "download or save the schema again";
const NOT_UTF8: &str = "it is not UTF-8 text; save it as UTF-8";

/// Types and members stay unparsed here, so that namespaces can be parsed side by side.
#[derive(Default)]
pub struct Package {
    /// The package's `name`, `version`, `parameterization` and `language`.
    pub header: Json,
    pub types: Vec<Unparsed>,
    pub resources: Vec<Unparsed>,
    pub functions: Vec<Unparsed>,
    /// Whether anything in it is marked `willReplaceOnChanges`.
    pub has_replacement_flags: bool,
}

/// The JSON of one type, resource or function, without its indentation.
pub struct Unparsed {
    pub token: String,
    pub length: usize,
    pub held: Held,
    line: usize,
}

impl Unparsed {
    /// Parses the bytes of [`Self::held`], with errors that give the line in the whole file.
    pub fn parse<'j, T: Deserialize<'j>>(&self, bytes: &'j [u8]) -> Result<T> {
        parse(str::from_utf8(bytes)?, self.line)
    }
}

pub fn read(stream: impl Read) -> Result<Package> {
    let mut splitter = Splitter { stream: utf8(stream), window: Vec::new(), start: 0, line: 1, read_bytes: 0 };
    ensure!(splitter.peek()?.context("it is empty")? == b'{', UNKNOWN_KIND);
    let mut package = Package::default();
    let mut holder = Holder::default();
    let replacement_flag = memmem::Finder::new("\"willReplaceOnChanges\"");
    splitter.object(|splitter, key| {
        let section = match (&*key, splitter.peek()?) {
            ("types", Some(b'{')) => &mut package.types,
            ("resources", Some(b'{')) => &mut package.resources,
            ("functions", Some(b'{')) => &mut package.functions,
            ("name" | "version" | "parameterization" | "language", _) => {
                package.header[key] = splitter.value(|json, line| parse(json, line))?;
                return Ok(());
            }
            _ => return splitter.value(|_, _| Ok(())),
        };
        splitter.object(|splitter, token| {
            let (text, line) = splitter.value(|json, line| Ok((without_indentation(json.as_bytes()), line)))?;
            check_size(format_args!("{token:?}"), text.len() as u64, MAX_DECLARATION_BYTES)?;
            package.has_replacement_flags = package.has_replacement_flags || replacement_flag.find(&text).is_some();
            section.push(Unparsed { held: holder.hold(&token, &text)?, token, length: text.len(), line });
            check_count(&key, section.len(), MAX_JSON_ENTRIES)
        })
    })?;
    ensure!(splitter.peek()?.is_none(), "line {}: text follows the schema; {SAVE_AGAIN}", splitter.line);
    Ok(package)
}

/// Reads the top two levels of the JSON itself, and leaves each value there to serde. serde's own
/// stream reader goes byte by byte, and cannot refuse a string that never ends.
struct Splitter<R> {
    stream: R,
    /// What was read and is not used up begins at `start`, on line `line`.
    window: Vec<u8>,
    start: usize,
    line: usize,
    read_bytes: u64,
}

impl<R: Read> Splitter<R> {
    /// Calls `read_value` after each key of the object that comes next.
    fn object(&mut self, mut read_value: impl FnMut(&mut Self, String) -> Result<()>) -> Result<()> {
        self.expect(b"{")?;
        if self.peek()? == Some(b'}') {
            return self.expect(b"}").map(drop);
        }
        loop {
            let key = self.value(|json, line| parse(json, line))?;
            self.expect(b":")?;
            read_value(self, key)?;
            if self.expect(b",}")? == b'}' {
                return Ok(());
            }
        }
    }

    /// Calls `read` with the text of the next value and its first line.
    fn value<T>(&mut self, read: impl FnOnce(&str, usize) -> Result<T>) -> Result<T> {
        self.peek()?;
        loop {
            let rest = &self.window[self.start..];
            // serde calls a number that the window cuts in two invalid, or takes its first half.
            let digits = rest.iter().rev().take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
            let mut values = serde_json::Deserializer::from_slice(&rest[..rest.len() - digits]).into_iter();
            match values.next() {
                Some(Ok(IgnoredAny)) => {
                    let length = values.byte_offset();
                    let json = str::from_utf8(&rest[..length]).map_err(|error| {
                        let line = self.line + memchr_iter(b'\n', &rest[..error.valid_up_to()]).count();
                        anyhow!("line {line}: {NOT_UTF8}")
                    })?;
                    let value = read(json, self.line);
                    self.advance(length);
                    return value;
                }
                Some(Err(error)) if !error.is_eof() => return Err(syntax_error(&error, self.line)),
                _ => check_size(format_args!("line {}: a value", self.line), rest.len() as u64, MAX_SOURCE_FILE_BYTES)?,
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
        self.line += memchr_iter(b'\n', &self.window[self.start..][..length]).count();
        self.start += length;
    }

    /// At least doubles what is left in the window, so that a long value is scanned only a few times.
    fn read_more(&mut self) -> Result<bool> {
        self.window.drain(..std::mem::take(&mut self.start));
        let wanted = self.window.len().max(CHUNK_BYTES) as u64;
        let length = self.stream.by_ref().take(wanted).read_to_end(&mut self.window).map_err(explain)?;
        self.read_bytes += length as u64;
        check_size("it", self.read_bytes, MAX_SCHEMA_BYTES)?;
        Ok(length > 0)
    }
}

/// JSON has no line break inside a string, so blanks at the start of a line mean nothing. They are
/// a third of the file.
fn without_indentation(json: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(json.len());
    let mut start = 0;
    for end in memchr_iter(b'\n', json).map(|line_feed| line_feed + 1) {
        text.extend_from_slice(&json[start..end]);
        start = end + json[end..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    }
    text.extend_from_slice(&json[start..]);
    text
}

fn parse<'j, T: Deserialize<'j>>(json: &'j str, first_line: usize) -> Result<T> {
    serde_json::from_str(json).map_err(|error| syntax_error(&error, first_line))
}

fn cut_short(line: usize) -> anyhow::Error {
    anyhow!("it is cut short at line {line}; download or save it again")
}

/// `first_line` is where the text that serde was given starts in the file.
fn syntax_error(error: &serde_json::Error, first_line: usize) -> anyhow::Error {
    let line = first_line + error.line().saturating_sub(1);
    let message = error.to_string();
    match message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem) {
        "recursion limit exceeded" => anyhow!("line {line}: a type is nested more than {MAX_TYPE_NESTING} deep"),
        "invalid unicode code point" => anyhow!("line {line}: {NOT_UTF8}"),
        problem => anyhow!("line {line}: {problem}; {SAVE_AGAIN}"),
    }
}
