//! The diff view's keys: drilling from namespaces down to one member's trees.

use crate::diff::{self, Scope};
use crate::lineage;
use crate::schema::Token;
use crate::tui::app::{App, Focus};
use crate::tui::cursor::Cursor;
use crate::tui::event::Lane;
use crate::tui::keys::{Action, View, key_for};
use crate::tui::state::{Comparison, Item, Level, MemberDiff, Page, Pair};

impl App {
    pub(super) fn act_on_diff(&mut self, action: Action) {
        let height = self.page_height();
        let Some(comparison) = &mut self.comparison else { return };
        match action {
            Action::Move(motion) => comparison.cursor.go(motion, comparison.row_count(), height),
            Action::PickOld => self.pick_old(),
            Action::Filter => {
                let filter = comparison.view.filter.clone();
                self.open_prompt("filter:", &filter, true, |app, text| {
                    app.change_view(|view| text.trim().clone_into(&mut view.filter))
                });
            }
            Action::BreakingOnly if comparison.sources()[1].is_catalog() => {
                self.say("Azure's catalog cannot tell what breaks a Pulumi program.")
            }
            Action::BreakingOnly => self.change_view(|view| view.breaking_only ^= true),
            Action::FoldUnchanged => self.change_view(|view| view.unfold ^= true),
            Action::WithDescriptions => {
                match comparison.sources().into_iter().find(|release| !release.has_descriptions()) {
                    Some(bare) if !comparison.options.docs => self.say(format!(
                        "Release {bare} has no descriptions yet; {} fetches them.",
                        key_for(Action::Fetch)
                    )),
                    _ => {
                        comparison.options.docs ^= true;
                        comparison.invalidate();
                    }
                }
            }
            Action::SwapSides => comparison.swap(),
            Action::Back if !comparison.view.filter.is_empty() => self.change_view(|view| view.filter.clear()),
            Action::Back if comparison.whole.is_none() || comparison.level == Level::Namespaces => match self.page {
                Some(_) => self.show(View::Properties),
                None => self.focus = Focus::Search,
            },
            Action::Back | Action::Widen => self.go_up(),
            _ if comparison.is_at_member() => self.act_on_aligned_trees(action),
            Action::Accept | Action::Unfold => self.go_down(),
            Action::Fold => self.go_up(),
            Action::Next | Action::Previous => {
                comparison.cursor.seek(action == Action::Next, comparison.row_count(), |_| true);
            }
            _ => {}
        }
    }

    fn act_on_aligned_trees(&mut self, action: Action) {
        let Some(Comparison { member: Some(MemberDiff { alignment, .. }), cursor, whole, .. }) = &mut self.comparison
        else {
            return;
        };
        let is_open = alignment.row(cursor.row).is_some_and(|row| row.is_open);
        match action {
            Action::Accept => alignment.set_open(cursor.row, !is_open),
            Action::Unfold if is_open => cursor.row += 1,
            Action::Unfold => alignment.set_open(cursor.row, true),
            Action::Fold => match alignment.parent(cursor.row) {
                None if whole.is_some() => self.go_up(),
                Some(parent) if !is_open => cursor.row = parent,
                _ => alignment.set_open(cursor.row, false),
            },
            Action::Next | Action::Previous => {
                let (found, direction) = match action {
                    Action::Next => (alignment.next_change(cursor.row), "below"),
                    _ => (alignment.previous_change(cursor.row), "above"),
                };
                match found {
                    Some(row) => cursor.row = row,
                    None => self.say(format!("No more changes {direction}.")),
                }
            }
            _ => {}
        }
    }

    fn change_view(&mut self, change: impl FnOnce(&mut diff::View)) {
        let Some(comparison) = &mut self.comparison else { return };
        change(&mut comparison.view);
        comparison.is_filter_stale = true;
        let view = comparison.member_view();
        if let Some(member) = &mut comparison.member {
            comparison.cursor.row = member.alignment.set_view(view, comparison.cursor.row);
        }
    }

    fn go_down(&mut self) {
        let Some(comparison) = &mut self.comparison else { return };
        let Some(&item) = comparison.items().get(comparison.cursor.row) else { return };
        // The other views then show this member, as the current release has it.
        if let (Item::Entry(entry), Pair::Releases(old, new)) = (item, &comparison.pair) {
            let (member, home) = entry.new.map_or((entry.old, old), |member| (Some(member), new));
            let here = member
                .and_then(|member| lineage::counterparts(member, home, self.setup.release).ok()?.first().copied());
            self.page = here.map(|member| Page::new(self.setup.release, member));
        }
        (comparison.level, comparison.cursor) = (item.level(), Cursor::default());
        self.abandon(Lane::Timeline);
    }

    fn go_up(&mut self) {
        let Some(comparison) = &mut self.comparison else { return };
        let left = comparison
            .member
            .as_ref()
            .and_then(|member| member.diff.entries().next())
            .map_or(comparison.level.clone(), |it| Item::Entry(it).level());
        comparison.level = match (&comparison.pair, &left) {
            (Pair::Shapes(_), _) => {
                return self.say(format!(
                    "API versions belong to one resource; {} compares whole releases.",
                    key_for(Action::CompareReleases)
                ));
            }
            (_, Level::Member(Token { namespace, version: Some(version), .. }, _))
                if comparison.scope == Scope::All =>
            {
                Level::Module(namespace.clone(), *version)
            }
            (_, Level::Member(Token { namespace, .. }, _) | Level::Module(namespace, _)) => {
                Level::Namespace(namespace.clone())
            }
            (_, Level::Namespace(_)) => Level::Namespaces,
            (_, Level::Namespaces) => return,
        };
        (comparison.came_from, comparison.member, comparison.cursor) = (Some(left), None, Cursor::default());
    }
}
