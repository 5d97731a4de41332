//! A report as GitHub-flavoured Markdown, for a pull request.

use std::fmt::Write;

use itertools::Itertools;

use super::outline::{Sentence, all_clear, footnote, sections, title, verdict};
use crate::check::Report;
use crate::render::diff::markdown::{alarm, code, inline};
use crate::schema::PACKAGE;

pub fn markdown(report: &Report) -> String {
    if let Some(sentence) = all_clear(report) {
        return sentence + "\n";
    }
    let mut page = format!("## {PACKAGE} {}\n\n**{}**\n", title(report), verdict(report));
    for section in sections(report) {
        _ = write!(page, "\n### {}\n\n", section.title);
        for group in section.groups {
            let names = group.resources.iter().map(|resource| code(resource.name())).join(", ");
            _ = writeln!(page, "- **{names}** ({})", code(group.type_name()));
            for item in group.items {
                let path = if item.path.is_empty() { String::new() } else { code(&item.path) + ": " };
                let words = item.sentences.iter().map(sentence).join("; ");
                _ = writeln!(page, "  - {}{path}{words}", alarm(item.is_breaking));
            }
        }
    }
    if let Some(footnote) = footnote(report) {
        _ = write!(page, "\n{}\n", sentence(&footnote));
    }
    page
}

fn sentence(Sentence { words, code }: &Sentence) -> String {
    inline(words) + &inline(code.as_slice())
}
