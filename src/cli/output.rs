//! Results go to standard output; notes, warnings and errors to standard error.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Effects};
use anyhow::Result;
use ratatui::style::{Color, Modifier, Style};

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
        let stdout = io::stdout();
        Self { look: look_of(&stdout), stdout: BufWriter::with_capacity(1 << 16, UntilClosed(stdout)) }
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
    pub fn line<'a>(&mut self, line: impl Into<Line<'a>>) -> Result<()> {
        Ok(write_line(&mut self.stdout, &line.into(), self.look)?)
    }

    pub fn lines<'a>(&mut self, lines: impl IntoIterator<Item = Line<'a>>) -> Result<()> {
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

fn tell(label: Span, message: &str) {
    let stderr = io::stderr();
    let look = Look { unicode: true, ..look_of(&stderr) };
    let mut bytes = Vec::new();
    let mut label = Some(label);
    for part in message.lines() {
        let line = Line::from(vec![label.take().unwrap_or_default(), Span::raw(part)]);
        write_line(&mut bytes, &line, look).expect("a Vec takes any write");
    }
    // There is nowhere left to report a failure to write here.
    let _ = stderr.lock().write_all(&bytes);
}

fn look_of(stream: &impl anstream::stream::RawStream) -> Look {
    let color = AutoStream::choice(stream) != ColorChoice::Never
        && anstyle_query::windows::enable_ansi_colors().unwrap_or(true);
    // A pipe carries UTF-8 whatever the locale; only a terminal can garble it.
    Look {
        color,
        unicode: Look::from_env().unicode || (!stream.is_terminal() && std::env::var_os("AZX_ASCII").is_none()),
    }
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
            let style = ansi_style(line.style.patch(span.style));
            write!(to, "{style}{content}{style:#}")?;
        } else {
            to.write_all(content.as_bytes())?
        }
    }
    to.write_all(b"\n")
}

fn ansi_style(style: Style) -> anstyle::Style {
    const EFFECTS: [(Modifier, Effects); 6] = [
        (Modifier::BOLD, Effects::BOLD),
        (Modifier::DIM, Effects::DIMMED),
        (Modifier::ITALIC, Effects::ITALIC),
        (Modifier::UNDERLINED, Effects::UNDERLINE),
        (Modifier::REVERSED, Effects::INVERT),
        (Modifier::CROSSED_OUT, Effects::STRIKETHROUGH),
    ];
    let color = match style.fg {
        Some(Color::Red) => Some(AnsiColor::Red),
        Some(Color::Green) => Some(AnsiColor::Green),
        Some(Color::Yellow) => Some(AnsiColor::Yellow),
        Some(Color::Blue) => Some(AnsiColor::Blue),
        Some(Color::Magenta) => Some(AnsiColor::Magenta),
        Some(Color::Cyan) => Some(AnsiColor::Cyan),
        _ => None,
    };
    let effects = EFFECTS.iter().filter(|(modifier, _)| style.add_modifier.contains(*modifier));
    effects.fold(anstyle::Style::new(), |style, &(_, effect)| style | effect).fg_color(color.map(Into::into))
}
