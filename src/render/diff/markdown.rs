//! A diff as GitHub-flavoured Markdown, for a pull request.

use std::fmt::Write;

use itertools::Itertools;
use similar::ChangeTag;

use super::sections::{OFFERS_TITLE, Offers, folded_offers, listed, remarks, sections};
use super::summary::{breakdown, entry_remarks, module_name, module_remarks, verdict};
use super::wording::{description_lead, phrase, whereabouts};
use super::words;
use crate::arm::Dialect;
use crate::diff::{Change, Diff, Entry, Rule};
use crate::render::Span;
use crate::schema::{PACKAGE, text};

/// GitHub refuses a longer comment or description.
pub const PULL_REQUEST_LIMIT: usize = 65_536;

/// A longer section that holds nothing breaking starts closed.
const MAX_OPEN_LINES: usize = 40;

/// Text that no renderer takes for markup, a link, a formula or a mention.
pub fn escape(raw: &str) -> String {
    let mut escaped = String::with_capacity(raw.len());
    for c in text::clean_line(raw).chars() {
        match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' | '!' => escaped.extend(['\\', c]),
            // A backslash does not stop these from becoming links, but an invisible joiner does.
            '@' | '#' => escaped.extend([c, '\u{2060}']),
            '/' if escaped.ends_with(':') => escaped.extend(['\u{2060}', c]),
            '.' if escaped.ends_with("www") => escaped.extend(['\u{2060}', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A code span, fenced with more backticks than it holds in a row.
pub fn code(raw: &str) -> String {
    let raw = text::clean_line(raw);
    let longest = raw.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest + 1), if longest > 0 || raw.is_empty() { " " } else { "" });
    format!("{fence}{padding}{raw}{padding}{fence}")
}

/// Types and values become code spans, and the rest plain text.
pub fn inline(spans: &[Span]) -> String {
    spans.iter().map(|span| if span.is_code() { code(&span.content) } else { escape(&span.content) }).collect()
}

/// The summary, then every member, those with breaking changes first. `note` goes below the summary.
pub fn markdown(diff: &Diff, note: Option<&str>, offers: Offers) -> String {
    let subject = if diff.dialect == Dialect::Arm { "Azure API" } else { PACKAGE };
    let mut page = format!("## {subject} {} → {}\n\n**{}**\n", escape(&diff.old), escape(&diff.new), verdict(diff).0);
    let rows = breakdown(diff).into_iter().map(|(label, numbers)| format!("- {label}: {numbers}\n")).join("");
    for paragraph in [rows].into_iter().chain(note.map(|note| escape(note) + "\n")).filter(|text| !text.is_empty()) {
        _ = write!(page, "\n{paragraph}");
    }
    for section in sections(diff, offers) {
        let mut list: String = section.entries.iter().map(|entry| entry_markdown(entry, offers)).collect();
        for (namespace, module) in section.modules {
            _ = writeln!(list, "- {} {}", code(&module_name(namespace, module)), module_remarks(module).1);
        }
        if !section.is_breaking && list.lines().nth(MAX_OPEN_LINES).is_some() {
            list = format!("<details>\n<summary>Show all</summary>\n\n{list}\n</details>\n");
        }
        _ = write!(page, "\n### {}\n\n{list}", section.title);
    }
    let folded = folded_offers(diff, offers);
    if !folded.is_empty() {
        _ = write!(page, "\n### {OFFERS_TITLE}\n\n");
    }
    page.extend(folded.iter().map(|(namespace, words)| format!("- {}: {}\n", code(namespace), inline(words))));
    page
}

/// One member as a list item, with its changes nested in it.
fn entry_markdown(entry: &Entry, offers: Offers) -> String {
    let title = format!("- **{}** {}", code(&entry.token.short()), inline(&entry_remarks(entry)));
    let changes = listed(entry).into_iter().map(|change| change_item(&change));
    let items = changes.chain(remarks(entry, offers).into_iter().map(|remark| inline(&remark)));
    format!("{}\n{}", title.trim_end(), items.map(|item| format!("  - {item}\n")).join(""))
}

pub fn alarm(is_breaking: bool) -> &'static str {
    if is_breaking { "**Breaking:** " } else { "" }
}

fn change_item(change: &Change) -> String {
    let alarm = alarm(change.breaking);
    let place = match (change.side, &*change.path) {
        (None, _) => String::new(),
        (Some(side), "") => format!("{side}s: "),
        (Some(side), path) => format!("{side} {}: ", code(path)),
    };
    if change.rule != Rule::DescriptionChanged {
        return format!("{alarm}{place}{}", inline(&phrase(change)));
    }
    let mut words = words::compare(change).into_iter().map(|(run, text)| match run {
        ChangeTag::Equal => escape(&text),
        ChangeTag::Delete => format!("<del>{}</del>", escape(&text)),
        ChangeTag::Insert => format!("<ins>{}</ins>", escape(&text)),
    });
    format!("{place}{}{}{}", inline(&description_lead(change)), words.join(" "), inline(&whereabouts(change)))
}
