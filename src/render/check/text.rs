//! A report as styled lines.

use itertools::Itertools;

use super::outline::{Sentence, all_clear, footnote, sections, title, verdict};
use crate::check::Report;
use crate::render::diff::{alarm, mark};
use crate::render::{Line, Span, layout, style};
use crate::schema::text::clean_line;

/// Wrapped to `width`, if there is one.
pub fn text(report: &Report, width: Option<usize>) -> Vec<Line<'static>> {
    let wrap = |line: Line<'static>, indent| match width {
        Some(width) => layout::wrap(&line, width, indent),
        None => vec![line],
    };
    let lay_out = |mut lead: Line<'static>, Sentence { words, code }, indent: usize| {
        lead.extend(words);
        wrap(lead, indent).into_iter().chain(code.map(|code| Line::from(vec![layout::blank(indent.max(2)), code])))
    };
    if let Some(sentence) = all_clear(report) {
        return wrap(sentence.into(), 0);
    }
    let verdict = Span::styled(verdict(report), if report.fails() { style::BREAKING } else { style::PLAIN });
    let mut lines = wrap(vec![Span::styled(title(report), style::HEADING), Span::raw("  "), verdict].into(), 2);
    for section in sections(report) {
        let title = Span::styled(section.title, if section.is_breaking { style::BREAKING } else { style::HEADING });
        lines.extend([Line::default(), title.into()]);
        for group in section.groups {
            let names = group.resources.iter().map(|resource| clean_line(resource.name())).join(", ");
            let type_name = Span::styled(clean_line(group.type_name()).into_owned(), style::TYPE);
            lines.extend(wrap(
                vec![Span::raw("  "), Span::styled(names, style::STRONG), Span::raw("  "), type_name].into(),
                2,
            ));
            for item in group.items {
                let mut lead = Line::from(vec![layout::blank(4), alarm(item.is_breaking), mark(item.effect)]);
                lead.extend((!item.path.is_empty()).then(|| Span::raw(item.path + "  ")));
                for sentence in item.sentences {
                    lines.extend(lay_out(std::mem::replace(&mut lead, layout::blank(8).into()), sentence, 10));
                }
            }
        }
    }
    if let Some(footnote) = footnote(report) {
        lines.push(Line::default());
        lines.extend(lay_out(Line::default(), footnote, 0));
    }
    lines
}
