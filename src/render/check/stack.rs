//! A stack's report, as styled lines or as Markdown.

use std::fmt::Write;

use itertools::Itertools;

use super::outline::{Group, Outputs, all_clear, counted_outputs, sections, title, verdict};
use super::wording::{Item, Sentence, footnote};
use crate::check::Report;
use crate::render::diff::markdown::{self, code, inline};
use crate::render::diff::{alarm, mark};
use crate::render::{Line, Span, layout, style};
use crate::schema::text::clean_line;
use crate::schema::{PACKAGE, Version};

const LIST_OUTPUTS: &str = "--outputs";

pub fn fetch_command(release: Version) -> Span<'static> {
    Span::styled(format!("azx fetch {release}"), style::VALUE)
}

/// Wrapped to `width`, if there is one.
pub fn text(report: &Report, width: Option<usize>, outputs: Outputs) -> Vec<Line> {
    if let Some(sentence) = all_clear(report) {
        return layout::wrap_if(sentence.into(), width, 0);
    }
    let heading = vec![Span::styled(title(report), style::HEADING), Span::raw("  "), styled_verdict(report)];
    let mut lines = layout::wrap_if(heading.into(), width, 2);
    for (title, roles, groups) in sections(report, outputs, fetch_command) {
        lines.extend([Line::default(), Span::styled(title, roles).into()]);
        for group in groups {
            lines.extend(layout::wrap_if(group_title(&group, usize::MAX), width, 2));
            lines.extend(group.items.iter().flat_map(|item| item_lines(item, width)));
        }
    }
    if let Some(count) = counted_outputs(report, outputs) {
        lines.push(Line::default());
        lines.extend(layout::wrap_if(format!("{count}; {LIST_OUTPUTS} has the list.").into(), width, 0));
    }
    if let Some(footnote) = footnote(report) {
        lines.push(Line::default());
        lines.extend(lay_out(Line::default(), footnote, width, 0));
    }
    lines
}

pub fn styled_verdict(report: &Report) -> Span<'static> {
    Span::styled(verdict(report), if report.fails() { style::BREAKING } else { style::PLAIN })
}

/// `  site, shop and 3 more  web:WebApp`
pub fn group_title(group: &Group, most_names: usize) -> Line {
    let names =
        Span::styled(group.names.iter().take(most_names).map(|name| clean_line(name)).join(", "), style::STRONG);
    let more = group.names.len().saturating_sub(most_names);
    let more = (more > 0).then(|| Span::raw(format!(" and {} more", layout::thousands(more))));
    let type_name = Span::styled(clean_line(group.type_name).into_owned(), style::TYPE);
    Line::from(vec![layout::blank(2), names]).and(more).and([layout::blank(2), type_name])
}

/// One finding with its advice.
pub fn item_lines(item: &Item, width: Option<usize>) -> Vec<Line> {
    let mut lead = Line::from(vec![layout::blank(4), alarm(item.is_breaking), mark(item.effect)]);
    lead.spans.extend((!item.path.is_empty()).then(|| Span::raw(format!("{}  ", item.path))));
    let sentences = item.sentences.iter().cloned().coalesce(Sentence::run_on);
    let lines = |sentence| lay_out(std::mem::replace(&mut lead, layout::blank(8).into()), sentence, width, 10);
    sentences.flat_map(lines).collect()
}

pub fn lay_out(lead: Line, Sentence { words, code }: Sentence, width: Option<usize>, indent: usize) -> Vec<Line> {
    let code = code.map(|code| vec![layout::blank(indent.max(2)), code].into());
    layout::wrap_if(lead.and(words), width, indent).into_iter().chain(code).collect()
}

/// GitHub-flavoured, for a pull request.
pub fn markdown(report: &Report, outputs: Outputs) -> String {
    if let Some(sentence) = all_clear(report) {
        return sentence + "\n";
    }
    let write_out = |sentence: Sentence| inline(&sentence.spans());
    let mut page = format!("## {PACKAGE} {}\n\n**{}**\n", title(report), verdict(report));
    for (title, _, groups) in sections(report, outputs, fetch_command) {
        _ = write!(page, "\n### {title}\n\n");
        for group in groups {
            _ = writeln!(page, "- **{}** ({})", group.names.into_iter().map(code).join(", "), code(group.type_name));
            for item in group.items {
                let path = if item.path.is_empty() { String::new() } else { code(&item.path) + ": " };
                let words = item.sentences.into_iter().map(write_out).join("; ");
                _ = writeln!(page, "  - {}{path}{words}", markdown::alarm(item.is_breaking));
            }
        }
    }
    page.extend(counted_outputs(report, outputs).map(|count| format!("\n{count}; `{LIST_OUTPUTS}` has the list.\n")));
    page.extend(footnote(report).map(|footnote| format!("\n{}\n", write_out(footnote))));
    page
}
