//! What a check found in the open stack or in the project's source, as a list whose rows lead to their diffs.

mod pane;
mod peek;
mod rows;

pub use pane::FindingsPane;
pub use peek::Peek;
pub use rows::Findings;

use super::diff::DiffState;
use crate::query::pair::Pair;
use crate::render::check::diagnostic::Diagnostic;
use crate::schema::{ReleaseId, Side, Token};
use crate::tui::prelude::*;
use rows::{Row, Text};

/// The member that a row is about, and the place in it.
#[derive(Clone, PartialEq)]
pub struct Target {
    from: ReleaseId,
    /// `None` for a finding at a program's own release, which has no diff.
    to: Option<ReleaseId>,
    token: Token,
    /// Its token in the new release, unless it was removed.
    in_new: Option<Token>,
    row: Option<(Side, String)>,
}

/// The findings, once they are worked out, and the user's place in them.
#[derive(Default)]
pub struct FindingsView {
    pub report: Load<Findings>,
    pub cursor: Cursor,
}

impl FindingsView {
    /// The selection stays where it is, so that after a fix it is on the next finding.
    pub fn show(&mut self, findings: Findings) {
        let mut rows = (self.cursor.row..findings.rows.len()).chain((0..self.cursor.row).rev());
        self.cursor.row = rows.find(|&row| findings.is_finding(row)).unwrap_or(0);
        self.report = Load::Ready(findings);
    }

    fn selected(&self) -> Option<&Row> {
        self.report.ready()?.rows.get(self.cursor.row)
    }

    /// With the position of its program, if it is about one.
    pub fn selected_in_source(&self) -> Option<(Option<usize>, &Diagnostic)> {
        if let Text::InSource(program, diagnostic) = &self.selected()?.text {
            Some((*program, diagnostic))
        } else {
            None
        }
    }

    /// The keys that a stack and a project share.
    pub fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match (action, self.report.ready()) {
            (Action::Back, _) => cx.ui.focus = Focus::Search,
            (Action::Seek(direction), Some(findings)) => {
                self.cursor.row = self.cursor.seek(direction, |row| findings.is_finding(row)).unwrap_or(0)
            }
            (Action::Accept, Some(_)) => match self.selected().and_then(|row| row.target.clone()) {
                Some(target) => target.open(cx)?,
                None => cx.say("This row has no diff of its own."),
            },
            _ => {}
        }
        Ok(())
    }

    /// The download that would settle the unknown replacements among the findings.
    pub fn missing(&self) -> Option<Download> {
        remedy::replacement_flags(self.report.ready()?.lacks_replacement_flags.as_ref()?)
    }

    pub fn export(&self) -> Result<Export> {
        let findings = anyhow::Context::context(self.report.ready(), "nothing is checked yet")?;
        Ok(Export::document(findings.markdown.clone(), "Markdown", "findings.md".to_owned()))
    }
}

impl Target {
    fn open(self, cx: &mut Context) -> Result<()> {
        let store = cx.query.store();
        let from = store.get(&self.from)?;
        let Some(to) = &self.to else {
            let at = cx.query.describe_token(from, &self.token, None)?;
            cx.ui.show(View::Properties);
            cx.send(Command::Enter(Destination { row: self.row, ..at.into() }));
            return Ok(());
        };
        let level = Level::Member { listed_as: self.token, in_new: self.in_new };
        cx.send(Command::OpenDiff(
            Pair::Releases(from, store.get(to)?),
            Box::new(DiffState::of_finding(level, self.row)),
        ));
        Ok(())
    }
}
