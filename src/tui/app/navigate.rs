//! Going from one resource, view or release to another.

use super::App;
use crate::query::member::Description;
use crate::tui::prelude::*;

impl<'a> App<'a> {
    pub(super) fn set_page(&mut self, page: Option<Page<'a>>) {
        self.page = page;
        self.diff = Load::NotStarted;
        self.session.is_listing = false;
        self.cx.ui.detail_scroll = 0;
    }

    pub(super) fn enter(&mut self, destination: Destination<'a>) {
        if destination.at.release != self.cx.release {
            self.cx.release = destination.at.release;
            self.session.search.run_and_select(Some(destination.at.member.token()), &mut self.cx);
        }
        self.set_page(Some(Page::new(destination)));
        self.cx.ui.focus = Focus::View;
    }

    pub(super) fn show(&mut self, view: View) {
        let Some(page) = &mut self.page else {
            let release = self.cx.release;
            return self.cx.say(format!("Open a resource first; it is not in release {release}, or none is selected."));
        };
        if view == View::Timeline && matches!(self.cx.ui.view, View::Properties | View::Snippet) {
            page.follow_selected_row();
        }
        self.cx.ui.show(view);
    }

    pub(super) fn travel(&mut self, direction: Direction) -> Result<()> {
        match (self.session.visited.step(direction), direction) {
            (Some(place), _) => self.cx.send(Command::Enter(place.find(self.cx.query)?)),
            (None, Direction::Forward) => self.cx.say("Nothing lies ahead."),
            (None, Direction::Backward) => self.cx.say("Nothing came before this."),
        }
        Ok(())
    }

    /// Offers a resource's functions, or goes straight to the only one.
    pub(super) fn pick_related(&mut self) -> Result<()> {
        let Some(&Description { release, member, .. }) = self.page.as_ref().map(|page| &page.at) else { return Ok(()) };
        let mut choices = Vec::new();
        for other in self.cx.query.related(release, member)? {
            let enter = Command::Enter(self.cx.query.describe_member(release, other, None)?.into());
            choices.push(Choice::new(other.name(), other.kind().to_string().into(), enter));
        }
        match choices.len() {
            0 => self.cx.say(format!("{} has no related resource or function.", member.name())),
            1 => self.cx.send(choices.remove(0).command),
            _ => Picker::new(format!("Related to {}", member.name()), choices).open(&mut self.cx),
        }
        Ok(())
    }

    /// Stays on the same resource and row, wherever the resource has moved.
    pub(super) fn switch_release(&mut self, to: &'a Release) {
        self.session.search.namespace = None;
        if let Some(page) = self.page.as_ref().filter(|_| self.cx.ui.focus == Focus::View) {
            let token = page.at.member.token();
            match self.cx.query.same_member_in(page.at.release, page.at.member, to) {
                Ok(Some(at)) => {
                    if at.member.token() != token {
                        self.cx.say(format!("In {to}, {} is {}.", token.short(), at.member.token().short()));
                    }
                    return self.enter(Destination::new(at, Some(page.tree.position())));
                }
                Ok(None) => self.cx.say(format!("{} is not in {to}.", token.short())),
                failed => _ = self.cx.report(failed),
            }
        }
        self.cx.release = to;
        self.cx.ui.focus = Focus::Search;
        self.session.search.run(&mut self.cx);
    }
}
