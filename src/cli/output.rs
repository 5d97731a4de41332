//! Results go to standard output; notes, warnings and errors to standard error.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;

use crate::render::{Line, Look, Span, style};
use crate::schema::text;

/// Wider than any screen. Rows are padded to the width, so `COLUMNS` must not ask for gigabytes.
const MAX_WIDTH: usize = 1000;

pub struct Output {
    stdout: BufWriter<UntilClosed>,
    look: Look,
}

/// Standard output, which discards whatever is written once its reader has gone. A command then
/// runs to its end, so `azx check … | head` still exits with the verdict.
///
/// It holds no lock between writes: the explorer's panic hook writes from any thread.
struct UntilClosed(Stdout);

impl Write for UntilClosed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, if_closed: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(if_closed),
        result => result,
    }
}

impl Output {
    pub fn new() -> Self {
        Self { look: look_of(io::stdout()), stdout: BufWriter::with_capacity(1 << 16, UntilClosed(io::stdout())) }
    }

    /// The width to lay text out for: the terminal's, or `COLUMNS`. A pipe has none.
    pub fn width(&self) -> Option<usize> {
        let measured = || {
            io::stdout().is_terminal().then(crossterm::terminal::size)?.ok().map(|(columns, _)| usize::from(columns))
        };
        let columns = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
        columns.or_else(measured).filter(|&width| width > 0).map(|width| width.min(MAX_WIDTH))
    }

    /// Whether styles reach the reader.
    pub fn has_color(&self) -> bool {
        self.look.color
    }

    /// One styled line, without trailing blanks.
    pub fn line(&mut self, line: impl Into<Line>) -> Result<()> {
        Ok(write_line(&mut self.stdout, &line.into(), self.look)?)
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = Line>) -> Result<()> {
        lines.into_iter().try_for_each(|line| self.line(line))
    }

    /// Text exactly as given, such as code or Markdown.
    pub fn verbatim(&mut self, text: &str) -> Result<()> {
        Ok(self.stdout.write_all(text.as_bytes())?)
    }

    /// Indented in a terminal and compact otherwise.
    pub fn json(&mut self, value: &impl serde::Serialize) -> Result<()> {
        let json = if io::stdout().is_terminal() {
            serde_json::to_string_pretty(value)
        } else {
            serde_json::to_string(value)
        }?;
        Ok(writeln!(self.stdout, "{}", text::escape_json(json))?)
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.stdout.flush()?)
    }
}

/// A remark that is no part of the result.
pub fn note(message: &str) {
    tell(Span::default(), message);
}

pub fn warn(message: &str) {
    tell(Span::styled("warning: ", style::WARNING), message);
}

pub fn error(error: &anyhow::Error) {
    tell(Span::styled("error: ", style::ERROR), &super::remedy::explain(error));
}

fn tell(label: Span<'static>, message: &str) {
    let look = Look { unicode: true, ..look_of(io::stderr()) };
    let mut bytes = Vec::new();
    let mut label = Some(label);
    for part in message.lines() {
        let line = Line::from(vec![label.take().unwrap_or_default(), Span::raw(part.to_owned())]);
        write_line(&mut bytes, &line, look).expect("a Vec takes any write");
    }
    // There is nowhere left to report a failure to write here.
    let _ = io::stderr().write_all(&bytes);
}

fn look_of(stream: impl anstream::stream::RawStream) -> Look {
    // A pipe carries UTF-8 whatever the locale; only a terminal can garble it.
    let unicode = Look::from_env().unicode || (!stream.is_terminal() && std::env::var_os("AZX_ASCII").is_none());
    // On Windows this also turns the console's escape sequences on.
    Look { color: AutoStream::auto(stream).current_choice() == ColorChoice::AlwaysAnsi, unicode }
}

fn write_line(to: &mut impl Write, line: &Line, look: Look) -> io::Result<()> {
    let last = line.spans.iter().rposition(|span| !span.content.trim_end().is_empty());
    for (position, span) in line.spans.iter().enumerate().take(last.map_or(0, |last| last + 1)) {
        let mut content =
            text::clean_line(if Some(position) == last { span.content.trim_end() } else { &span.content });
        if !look.unicode && !content.is_ascii() {
            content = content.chars().map(Look::stand_in).collect();
        }
        if look.color {
            let style = (line.roles | span.roles).look();
            write!(to, "{style}{content}{style:#}")?;
        } else {
            to.write_all(content.as_bytes())?
        }
    }
    to.write_all(b"\n")
}
