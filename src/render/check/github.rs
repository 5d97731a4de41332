//! A check as workflow commands, which GitHub Actions shows beside the lines of a pull request.

use std::fmt::Write;

use itertools::Itertools;

use super::diagnostic::{self, Diagnostic};
use super::outline::{self, Outputs};
use super::summary;
use crate::query::check::Checkup;
use crate::schema::text::is_unsafe;

/// Every line is one command. The runner looks for `##[` anywhere in a line that is not.
pub fn annotations(checkup: &Checkup, outputs: Outputs) -> String {
    // A step shows only its first ten errors and ten warnings, so the verdicts go in one notice.
    let mut commands: String = diagnostic::all(checkup, outputs).iter().map(annotation).collect();
    for refused in &checkup.refused {
        _ = writeln!(commands, "::error title=azx::{}", data(&format!("{}: {}", refused.folder, refused.message)));
    }
    let programs = checkup.programs.iter().map(|checked| {
        format!("{}: {} {}", summary::title(checked), summary::verdict(checked), summary::remarks(checked).join(" "))
    });
    let stacks = checkup
        .stacks
        .iter()
        .map(|stack| format!("{}: {}", outline::title(&stack.report), outline::verdict(&stack.report)));
    let mut verdicts =
        summary::overall(checkup).into_iter().chain(programs).chain(stacks).chain(summary::fixable(checkup));
    commands + &format!("::notice title=azx::{}\n", data(&verdicts.join("\n")))
}

fn annotation(diagnostic: &Diagnostic) -> String {
    let mut properties = vec![format!("title=azx ({})", diagnostic.kind)];
    properties.extend(diagnostic.file.as_ref().map(|file| format!("file={}", property(file))));
    let mut lead = diagnostic.file.as_ref().map(|file| format!("{file}: "));
    if let Some(place) = &diagnostic.place {
        let (start, end) = (place.start, place.end);
        properties.push(format!("line={},endLine={}", start.line, end.line));
        // The runner drops the columns of a range over several lines.
        properties.extend((start.line == end.line).then(|| format!("col={},endColumn={}", start.column, end.column)));
        lead = Some(format!("{place}: "));
    }
    // The log shows the message alone, so it repeats the place.
    let message = lead.unwrap_or_default() + &diagnostic.in_full();
    format!("::{} {}::{}\n", diagnostic.level, properties.join(","), data(&message))
}

/// The escapes are those that `ActionCommand.cs` of actions/runner undoes.
fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A").replace(is_unsafe, "\u{fffd}")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
