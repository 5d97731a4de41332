//! A report as styled lines.

use itertools::Itertools;

use super::outline::{Sentence, all_clear, footnote, sections, title, verdict};
use crate::check::Report;
use crate::render::diff::{alarm, mark};
use crate::render::{Line, Span, layout, style};
use crate::schema::text::clean_line;

/// Wrapped to `width`, if there is one.
pub fn text(report: &Report, width: Option<usize>) -> Vec<Line> {
    let mut lines = findings(report, width);
    if let Some(footnote) = footnote(report) {
        lines.push(Line::default());
        lines.extend(lay_out(Line::default(), footnote, width, 0));
    }
    lines
}

/// As [`text`], without the command that settles unknown replacements.
pub fn findings(report: &Report, width: Option<usize>) -> Vec<Line> {
    if let Some(sentence) = all_clear(report) {
        return layout::wrap_if(sentence.into(), width, 0);
    }
    let verdict = Span::styled(verdict(report), if report.fails() { style::BREAKING } else { style::PLAIN });
    let mut lines =
        layout::wrap_if(vec![Span::styled(title(report), style::HEADING), Span::raw("  "), verdict].into(), width, 2);
    for section in sections(report) {
        let title = Span::styled(section.title, if section.is_breaking { style::BREAKING } else { style::HEADING });
        lines.extend([Line::default(), title.into()]);
        for group in section.groups {
            let names = group.resources.iter().map(|resource| clean_line(resource.name())).join(", ");
            let type_name = Span::styled(clean_line(group.type_name()).into_owned(), style::TYPE);
            let title = vec![Span::raw("  "), Span::styled(names, style::STRONG), Span::raw("  "), type_name];
            lines.extend(layout::wrap_if(title.into(), width, 2));
            for item in group.items {
                let mut lead = Line::from(vec![layout::blank(4), alarm(item.is_breaking), mark(item.effect)]);
                lead.spans.extend((!item.path.is_empty()).then(|| Span::raw(item.path + "  ")));
                for sentence in item.sentences {
                    lines.extend(lay_out(std::mem::replace(&mut lead, layout::blank(8).into()), sentence, width, 10));
                }
            }
        }
    }
    lines
}

fn lay_out(lead: Line, Sentence { words, code }: Sentence, width: Option<usize>, indent: usize) -> Vec<Line> {
    let code = code.map(|code| vec![layout::blank(indent.max(2)), code].into());
    layout::wrap_if(lead.and(words), width, indent).into_iter().chain(code).collect()
}
