//! Going from one resource, view or API version to another.

use anyhow::{Context, Result, bail};

use crate::lineage::{self, ShapeAt};
use crate::render::{Line, style};
use crate::schema::{ApiVersion, Member};
use crate::search;
use crate::store::Release;
use crate::tui::app::{App, Focus};
use crate::tui::event::Lane;
use crate::tui::keys::View;
use crate::tui::state::{Choice, Page, Picker, Place};

impl App {
    pub(super) fn set_page(&mut self, page: Option<Page>) {
        self.page = page;
        (self.comparison, self.detail_scroll) = (None, 0);
        self.abandon(Lane::Timeline);
        self.abandon(Lane::Diff);
    }

    /// Enters a page, in its own release.
    pub(super) fn go_to(&mut self, page: Page) {
        if !std::ptr::eq(page.release, self.setup.release) {
            self.setup.release = page.release;
            self.refresh_listing(Self::select_page_in_listing);
        }
        self.set_page(Some(page));
        self.focus = Focus::View;
    }

    pub(super) fn select_page_in_listing(&mut self) {
        let token = self.page.as_ref().map(|page| page.member.token());
        self.search.cursor.row =
            self.search.listing.hits().iter().position(|hit| Some(&hit.token) == token.as_ref()).unwrap_or(0);
    }

    pub(super) fn show(&mut self, view: View) {
        let Some(page) = &mut self.page else {
            return self.say(format!(
                "Open a resource first; it is not in release {}, or none is selected.",
                self.setup.release
            ));
        };
        if view == View::Timeline && matches!(self.view, View::Properties | View::Snippet) {
            page.follow(page.tree.selected_path());
            self.abandon(Lane::Timeline);
        }
        (self.view, self.detail_scroll) = (view, 0);
    }

    /// A page of `member` with its tree at another API version.
    pub(super) fn page_at(
        &self,
        member: Member<'static>,
        release: &'static Release,
        version: Option<ApiVersion>,
    ) -> Result<Page> {
        let mut page = Page::new(release, member);
        if let Some(version) = version.filter(|&version| member.api_version() != Some(version)) {
            match lineage::shape_at(self.setup.store, release, member, version)? {
                ShapeAt::Known { member, origin, note } => page.set_shape(version, member, origin.release(), note),
                ShapeAt::Unknown { message, .. } => bail!(message),
            }
        }
        Ok(page)
    }

    pub(super) fn page_of_place(&self, place: &Place) -> Result<Page> {
        let release = self.setup.store.get(&place.release)?;
        let member =
            release.member(&place.token)?.with_context(|| format!("release {release} has no {}", place.token))?;
        let mut page = self.page_at(member, release, place.api)?;
        page.tree.reveal(place.side, &place.path);
        Ok(page)
    }

    pub(super) fn travel(&mut self, forward: bool) {
        match self.history.step(forward).map(|place| self.page_of_place(&place)) {
            Some(Ok(page)) => self.go_to(page),
            Some(Err(error)) => self.warn(error),
            None => self.say(if forward { "Nothing lies ahead." } else { "Nothing came before this." }),
        }
    }

    /// Goes straight there when there is only one other.
    pub(super) fn pick_related(&mut self) {
        let Some(&Page { release, member, .. }) = self.page.as_ref() else { return };
        let go = move |app: &mut Self, member| app.go_to(Page::new(release, member));
        match search::related(release, member).as_deref() {
            Err(error) => self.warn(error),
            Ok([] | [_]) => self.say(format!("{} has no related resource or function.", member.name())),
            Ok(&[first, second]) => go(self, if first == member { second } else { first }),
            Ok(family) => {
                let others = family.iter().filter(|&&other| other != member);
                let choices = others.map(|&other| {
                    Choice::new(other.name(), Line::styled(other.kind().to_string(), style::FAINT), move |app| {
                        go(app, other)
                    })
                });
                self.open_picker(Picker::new(format!("Related to {}", member.name()), choices.collect(), None));
            }
        }
    }

    pub(super) fn settle_page(&mut self) {
        self.settle_snippet();
        let is_snippet = self.view == View::Snippet;
        let Some(page) = &mut self.page else { return };
        let drafted = page.code.as_ref().and_then(|code| code.as_ref().ok()).filter(|_| is_snippet);
        // Bicep's inputs are the catalog's, not Pulumi's.
        let shape = drafted.map_or(page.shape, |code| code.drafted.borrow_owner().shape());
        page.tree.adapt(shape, is_snippet);
        if self.focus == Focus::View {
            self.history.visit(page.place());
        }
    }
}
