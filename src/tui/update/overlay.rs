//! Pickers, prompts and pagers.

use crate::tui::app::{App, Focus};
use crate::tui::cursor::step;
use crate::tui::field::Field;
use crate::tui::keys::Action;
use crate::tui::state::{Overlay, Paged, Picker, Prompt};
use crate::tui::{geometry, present};

impl App {
    pub(super) fn open_pager(&mut self, text: Paged) {
        self.overlay = Some(Overlay::Pager { text, scroll: 0 });
    }

    pub(super) fn open_picker(&mut self, picker: Picker) {
        self.overlay = Some(Overlay::Picker(picker));
    }

    pub(super) fn open_prompt(&mut self, label: &'static str, text: &str, is_live: bool, apply: fn(&mut Self, &str)) {
        self.overlay = Some(Overlay::Prompt(Prompt { label, field: Field::new(text), is_live, apply }));
    }

    /// Edits whichever line of text has the keys.
    pub(super) fn edit(&mut self, edit: impl Fn(&mut Field)) {
        let changes = |field: &mut Field| {
            let before = field.text().to_owned();
            edit(field);
            field.text() != before
        };
        match &mut self.overlay {
            Some(Overlay::Picker(picker)) => {
                if changes(&mut picker.field) {
                    picker.narrow();
                }
            }
            Some(Overlay::Prompt(prompt)) => {
                if changes(&mut prompt.field) && prompt.is_live {
                    let (apply, text) = (prompt.apply, prompt.field.text().to_owned());
                    apply(self, &text);
                }
            }
            None if self.focus == Focus::Search => self.edit_query(edit),
            Some(Overlay::Pager { .. }) | None => {}
        }
    }

    pub(super) fn act_on_overlay(&mut self, action: Action) {
        let height = self.overlay_height();
        match (&mut self.overlay, action) {
            (Some(Overlay::Pager { scroll, .. }), Action::Move(motion)) => *scroll = step(*scroll, motion, height),
            (Some(Overlay::Picker(picker)), Action::Move(motion)) => {
                picker.cursor.go(motion, picker.shown.len(), height)
            }
            (Some(Overlay::Prompt(Prompt { is_live: true, .. })), Action::Move(_)) => self.act_on_view(action),
            (Some(Overlay::Picker(picker)), Action::Accept) if picker.shown.is_empty() => {}
            (_, Action::Accept | Action::Back) => match (self.overlay.take(), action) {
                (Some(Overlay::Picker(picker)), Action::Accept) => (picker.shown[picker.cursor.row].choose)(self),
                (Some(Overlay::Prompt(prompt @ Prompt { is_live: false, .. })), Action::Accept) => {
                    (prompt.apply)(self, prompt.field.text())
                }
                (Some(Overlay::Prompt(prompt @ Prompt { is_live: true, .. })), Action::Back) => {
                    (prompt.apply)(self, "")
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn overlay_height(&self) -> usize {
        match &self.overlay {
            Some(Overlay::Pager { text, .. }) => geometry::pager(self, text)[1].height.into(),
            Some(Overlay::Picker(picker)) => geometry::picker(self, picker)[2].height.into(),
            Some(Overlay::Prompt(_)) | None => 0,
        }
    }

    pub(super) fn settle_overlay(&mut self) {
        let height = self.overlay_height();
        let length = match &self.overlay {
            Some(Overlay::Pager { text, scroll }) => {
                let lines = present::paged(self, text, geometry::pager(self, text)[1].width.into());
                lines.take(scroll.saturating_add(height)).count()
            }
            _ => 0,
        };
        match &mut self.overlay {
            Some(Overlay::Pager { scroll, .. }) => *scroll = length.saturating_sub(height),
            Some(Overlay::Picker(picker)) => picker.cursor.settle(picker.shown.len(), height),
            _ => {}
        }
    }
}
