//! A report as the rows of a list.

use super::Target;
use crate::query::check::{CheckedProgram, Checkup, Report};
use crate::render::check::diagnostic::{self, Diagnostic};
use crate::render::check::{self as render, Item, Outputs, summary};
use crate::schema::text::clean_line;
use crate::schema::{ReleaseId, Token};
use crate::tui::prelude::*;

/// Resources with the same findings share a row, which counts any more than these.
const MOST_NAMES: usize = 12;

pub enum Text {
    Heading(Line),
    InStack(Item),
    /// With the position of its program. A file that was not read is in none.
    InSource(Option<usize>, Box<Diagnostic>),
}

pub struct Row {
    pub text: Text,
    pub target: Option<Target>,
}

/// A report in words. It borrows nothing, so it outlives the store.
pub struct Findings {
    pub(super) title: String,
    /// The verdict, and what qualifies it.
    pub(super) summary: Vec<Line>,
    /// The keys that bear on this report.
    pub(super) hints: Vec<Line>,
    pub(super) rows: Vec<Row>,
    /// The new release, if a risk is unknown for want of its replacement flags.
    pub(super) lacks_replacement_flags: Option<ReleaseId>,
    pub(super) markdown: String,
}

impl Row {
    fn heading(line: Line) -> Self {
        Self { text: Text::Heading(line), target: None }
    }
}

impl Findings {
    pub fn of_stack(report: &Report, outputs: Outputs) -> Self {
        let way_to_fetch = |release| {
            let [pick, close] = [Action::PickRelease, Action::CloseStack].map(key_for);
            Span::raw(format!("fetching {release} with {pick}, closing the stack with {close}, and opening it again"))
        };
        let mut rows = Vec::new();
        for (title, roles, groups) in render::sections(report, outputs, way_to_fetch) {
            rows.push(Row::heading(Line::styled(title, roles)));
            for group in groups {
                let target = |in_new: &Option<Token>, row| {
                    let (from, to) = (group.affected.from.clone(), Some(report.to.clone()));
                    Some(Target {
                        from,
                        to,
                        token: group.affected.resource.token.clone()?,
                        in_new: in_new.clone(),
                        row,
                    })
                };
                let title = Text::Heading(render::group_title(&group, MOST_NAMES));
                rows.push(Row { text: title, target: group.items.first().and_then(|item| target(&item.in_new, None)) });
                for item in group.items {
                    let target = target(&item.in_new, item.side.map(|side| (side, item.path.clone())));
                    rows.push(Row { text: Text::InStack(item), target });
                }
            }
        }
        let lacks_flags = report.findings().any(|finding| finding.replacement_unknown);
        let unlisted = if outputs == Outputs::Counted { report.gone_output_count() } else { 0 };
        let lost = layout::count(unlisted, "lost output");
        let hints = [
            Some(hint(Action::CloseStack, "closes")),
            lacks_flags.then(fetch_hint),
            (unlisted > 0).then(|| hint(Action::FoldUnchanged, format_args!("lists {lost}"))),
        ];
        Self {
            title: render::title(report),
            summary: vec![render::all_clear(report).map_or_else(|| render::styled_verdict(report).into(), Line::from)],
            hints: hints.into_iter().flatten().collect(),
            rows,
            lacks_replacement_flags: lacks_flags.then(|| report.to.clone()),
            markdown: render::stack_markdown(report, outputs),
        }
    }

    /// Errors and then warnings, each by file. `masked` are risks from before a fix, which the source no longer shows.
    pub fn of_source(checkup: &Checkup, masked: &[Diagnostic]) -> Self {
        let of_programs = checkup.programs.iter().enumerate().flat_map(|(position, checked)| {
            diagnostic::of_program(checked).into_iter().map(move |diagnostic| (Some(position), diagnostic))
        });
        let all = of_programs.chain(checkup.unread.iter().map(|unread| (None, diagnostic::of_unread(unread))));
        let all = all.sorted_by_cached_key(|(_, found)| {
            (found.level, found.file.clone(), found.place.as_ref().map(|place| place.start))
        });
        let mut rows = Vec::new();
        if !masked.is_empty() {
            rows.push(Row::heading(Line::styled("Still at risk, at their lines before the fix", style::BREAKING)));
            rows.extend(
                masked.iter().map(|risk| Row { text: Text::InSource(None, Box::new(risk.clone())), target: None }),
            );
        }
        for ((_, file), in_file) in &all.chunk_by(|(_, found)| (found.level, found.file.clone().unwrap_or_default())) {
            rows.push(Row::heading(Line::styled(clean_line(&file), style::STRONG)));
            rows.extend(in_file.map(|(program, diagnostic)| Row {
                target: program.and_then(|program| target_in_source(&checkup.programs[program], &diagnostic)),
                text: Text::InSource(program, Box::new(diagnostic)),
            }));
        }

        let verdicts = checkup.programs.iter().map(|checked| {
            let verdict = Span::styled(summary::verdict(checked), render::verdict_roles(checked.fails()));
            let remarks = clean_line(&summary::remarks(checked).join(" ")).into_owned();
            let language = (checkup.programs.len() > 1).then(|| format!("{}: ", checked.program.language.title()));
            Line::from(vec![Span::raw(language.unwrap_or_default()), verdict, Span::faint(format!(" {remarks}"))])
        });
        let still = format!(
            "{} from before the fix still to settle. The source as it is now has:",
            layout::count(masked.len(), "risk")
        );
        let still = (!masked.is_empty()).then(|| Line::styled(still, style::BREAKING));
        let mut findings = checkup.programs.iter().flat_map(|checked| &checked.report.findings);
        let lacks_flags = findings.any(|found| found.finding.replacement_unknown);
        let [safe, _] = summary::fix_counts(&checkup.programs);
        let hints = [
            (safe > 0)
                .then(|| project_hint(Action::FixAll, format!("fixes {} safely", layout::count(safe, "finding")))),
            checkup.to.is_none().then(|| project_hint(Action::PickUpgrade, "checks an upgrade".to_owned())),
            lacks_flags.then(fetch_hint),
        ];
        Self {
            title: checkup.programs.iter().map(summary::releases).unique().join("; "),
            summary: still.into_iter().chain(summary::overall(checkup).map(Line::from)).chain(verdicts).collect(),
            hints: hints.into_iter().flatten().collect(),
            rows,
            lacks_replacement_flags: checkup.to.clone().filter(|_| lacks_flags),
            markdown: render::markdown(checkup, Outputs::Counted),
        }
    }

    pub fn is_finding(&self, row: usize) -> bool {
        self.rows.get(row).is_some_and(|row| !matches!(row.text, Text::Heading(_)))
    }
}

fn fetch_hint() -> Line {
    hint(Action::Fetch, "fetches which inputs force a replacement")
}

fn project_hint(action: Action, meaning: String) -> Line {
    key_hint(Scope::PROJECT.key_for(action), meaning)
}

fn target_in_source(checked: &CheckedProgram, diagnostic: &Diagnostic) -> Option<Target> {
    let about = diagnostic.about.as_ref()?;
    let (from, to) = (checked.report.from.clone(), checked.report.to.clone());
    let row = about.side.map(|side| (side, about.path.clone()));
    Some(Target { from, to, token: about.subject.token.clone()?, in_new: about.in_new.clone(), row })
}
