//! The text of a schema.json, held without its indentation, which is a third of its size.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;

use crate::import::limits::{MAX_SCHEMA_BYTES, MAX_SCHEMA_CONTENT_BYTES};
use crate::import::{DAMAGED_STREAM, UNKNOWN_KIND};
use crate::schema::tables::MAX_TYPE_NESTING;

pub struct Document {
    pub text: String,
}

impl Document {
    /// JSON has no line break inside a string, so blanks at the start of a line mean nothing.
    pub fn read(stream: impl Read) -> Result<Self> {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream);
        let mut reader = BufReader::with_capacity(1 << 16, decoded);
        let (mut kept, mut total, mut in_indentation) = (Vec::new(), 0, true);
        loop {
            let chunk = reader.fill_buf().context(DAMAGED_STREAM)?;
            let (length, mut start) = (chunk.len(), 0);
            for end in memchr::memchr_iter(b'\n', chunk).map(|end| end + 1).chain([length]) {
                let mut line = &chunk[start..end];
                if in_indentation {
                    line = without_indentation(line);
                }
                in_indentation = line.last().map_or(in_indentation, |&last| last == b'\n');
                kept.extend_from_slice(line);
                start = end;
            }
            reader.consume(length);
            total += length as u64;
            ensure!(total <= MAX_SCHEMA_BYTES, "it is larger than the limit of {} GB", MAX_SCHEMA_BYTES >> 30);
            ensure!(
                kept.len() <= MAX_SCHEMA_CONTENT_BYTES,
                "it holds more than the limit of {} MB, not counting indentation",
                MAX_SCHEMA_CONTENT_BYTES >> 20
            );
            if total == length as u64 {
                ensure!(total > 0, "it is empty");
                ensure!(matches!(kept.trim_ascii_start(), [] | [b'{', ..]), UNKNOWN_KIND);
            }
            if length == 0 {
                let text = String::from_utf8(kept).ok().context("it is not UTF-8 text; save it as UTF-8")?;
                return Ok(Self { text });
            }
        }
    }

    /// Parses a slice of the text, with errors that give the line in the whole file.
    pub fn parse<'j, T: Deserialize<'j>>(&self, part: &'j str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| {
            let offset = part.as_ptr() as usize - self.text.as_ptr() as usize;
            let line = memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() + error.line();
            let message = error.to_string();
            let problem = message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
            match error.is_eof() {
                _ if problem == "recursion limit exceeded" => {
                    anyhow!("line {line}: a type is nested more than {MAX_TYPE_NESTING} deep")
                }
                true => anyhow!("it is cut short at line {line}; download or save it again"),
                false => anyhow!("line {line}: {problem}; download or save the schema again"),
            }
        })
    }
}

fn without_indentation(mut line: &[u8]) -> &[u8] {
    while let Some(rest) = line.strip_prefix(b"    ") {
        line = rest;
    }
    &line[line.iter().take_while(|&&byte| matches!(byte, b' ' | b'\t')).count()..]
}
