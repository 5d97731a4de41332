//! A check as GitHub-flavoured Markdown, for a pull request.

use std::fmt::Write;

use itertools::Itertools;

use super::diagnostic::{self, Diagnostic, Level, fix_flags};
use super::outline::Outputs;
use super::{stack, summary};
use crate::query::check::Checkup;
use crate::render::diff::markdown::{PULL_REQUEST_LIMIT, code, escape, inline};
use crate::render::layout::{count, thousands};
use crate::schema::PACKAGE;

/// Of a move's further places, this many are named.
const MOST_PLACES: usize = 10;
/// Room for the note on what was cut, and for a bot's own words.
const RESERVE: usize = 1000;

/// The verdicts come first and warnings last, so that a page that has to be cut loses the least.
pub fn markdown(checkup: &Checkup, outputs: Outputs) -> String {
    let mut paragraphs = Vec::new();
    let overall = summary::overall(checkup);
    if !checkup.programs.is_empty() || overall.is_some() {
        paragraphs.push(format!("## {PACKAGE} check\n"));
    }
    paragraphs.extend(overall.iter().map(|words| format!("**{}**\n", escape(words))));
    let refused =
        checkup.refused.iter().map(|refused| format!("- {}: {}\n", code(&refused.folder), escape(&refused.message)));
    let verdicts = checkup.programs.iter().sorted_by_key(|checked| !checked.fails()).map(|checked| {
        let remarks = summary::remarks(checked).iter().map(|remark| escape(remark)).join(" ");
        format!("- {}: **{}** {remarks}\n", code(&summary::title(checked)), summary::verdict(checked))
    });
    paragraphs.push(refused.chain(verdicts).collect());
    paragraphs.extend(summary::fixable(checkup).map(|words| words + "\n"));

    let entries = checkup.programs.iter().flat_map(|checked| diagnostic::folded(diagnostic::of_program(checked)));
    let entries = entries.chain(checkup.unread.iter().map(|unread| vec![diagnostic::of_unread(unread)])).collect_vec();
    let section = |title: &str, level: Level| {
        let items: String = entries.iter().filter(|entry| entry[0].level == level).map(|entry| item(entry)).collect();
        if items.is_empty() { items } else { format!("### {title}\n\n{items}") }
    };
    paragraphs.push(section("Errors", Level::Error));
    for checked in &checkup.stacks {
        let name = checked.file.as_deref().filter(|_| overall.is_some());
        paragraphs.extend(name.map(|name| format!("## {}\n", code(name))));
        paragraphs.push(stack::markdown(&checked.report, outputs));
    }
    paragraphs.push(section("Warnings", Level::Warning));
    within_limit(paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()).join("\n"))
}

fn item(entry: &[Diagnostic]) -> String {
    let first = &entry[0];
    let place = first.location().unwrap_or_default();
    let mut item = format!("- {}: {} ({})\n", code(&place), inline(&first.message), first.kind);
    let mut detail = |words: String| _ = writeln!(item, "  - {words}");
    if let Some(excerpt) = first.place.as_ref().and_then(|place| place.excerpt.as_ref()) {
        detail(code([&excerpt.before, &excerpt.marked, &excerpt.after].into_iter().join("").trim()));
    }
    first.used_at.iter().for_each(|place| detail(format!("used at {}", code(&place.to_string()))));
    first.help.iter().for_each(|sentence| detail(inline(&sentence.spans())));
    first.fix.iter().for_each(|(safety, action)| detail(format!("`{}` {}", fix_flags(*safety), inline(action))));
    if entry.len() > 1 {
        let places = entry[1..].iter().filter_map(|other| Some(code(&other.place.as_ref()?.to_string())));
        let more = (entry.len() - 1).checked_sub(MOST_PLACES).filter(|&more| more > 0);
        let more = more.map(|more| format!(" and {} more", thousands(more))).unwrap_or_default();
        detail(format!("also at {}{more}", places.take(MOST_PLACES).join(", ")));
    }
    item
}

/// No markup here spans lines, so a page can be cut between any two. Bytes are never fewer than characters.
fn within_limit(page: String) -> String {
    if page.len() <= PULL_REQUEST_LIMIT - RESERVE {
        return page;
    }
    let fitting = &page[..page.floor_char_boundary(PULL_REQUEST_LIMIT - RESERVE)];
    let (kept, lost) = page.split_at(fitting.rfind("\n- ").or(fitting.rfind('\n')).map_or(0, |end| end + 1));
    let entries = count(lost.lines().filter(|line| line.starts_with("- ")).count().max(1), "more entry");
    format!("{kept}\n**{entries} did not fit in a comment.** `azx check` prints them all.\n")
}
