//! The property tree, in the Properties and Snippet views.

use crate::tui::app::{App, Focus};
use crate::tui::keys::{Action, View, key_for};

impl App {
    pub(super) fn act_on_tree(&mut self, action: Action) {
        let height = self.page_height();
        let Some(tree) = self.page.as_mut().map(|page| &mut page.tree) else { return };
        match action {
            Action::Move(motion) => tree.cursor.go(motion, tree.rows.len(), height),
            Action::Toggle => tree.toggle(),
            Action::Unfold => tree.unfold_or_descend(),
            Action::Fold => tree.fold_or_ascend(),
            Action::UnfoldAll => tree.unfold_all(),
            Action::FoldAll => tree.fold_all(),
            Action::RequiredOnly => tree.set_required_only(!tree.required_only),
            Action::Filter => {
                let filter = tree.filter().to_owned();
                self.open_prompt("filter:", &filter, true, |app, text| {
                    app.page.iter_mut().for_each(|page| page.tree.set_filter(text))
                });
            }
            Action::Next | Action::Previous => {
                let mut cursor = tree.cursor;
                match cursor.seek(action == Action::Next, tree.rows.len(), |row| tree.is_match(row)) {
                    true => tree.cursor = cursor,
                    false => self.say(format!("No match is in sight; {} sets the filter.", key_for(Action::Filter))),
                }
            }
            Action::Back if !tree.filter().is_empty() => tree.set_filter(""),
            Action::Back if tree.required_only => tree.set_required_only(false),
            Action::Back if self.view == View::Snippet => self.show(View::Properties),
            Action::Back => self.focus = Focus::Search,
            _ => {}
        }
    }
}
