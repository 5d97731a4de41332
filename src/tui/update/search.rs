//! The search box and its list.

use anyhow::{Context, Result};

use crate::search::{Elsewhere, Hit, Mode, Results, Searcher};
use crate::store::Release;
use crate::tui::app::{App, Focus};
use crate::tui::cursor::Cursor;
use crate::tui::event::Lane;
use crate::tui::field::Field;
use crate::tui::geometry::Geometry;
use crate::tui::keys::{Action, View};
use crate::tui::state::{Listing, Page};

/// Nobody scrolls further, and the count still covers every match.
const MAX_HITS: usize = 500;

impl App {
    pub(super) fn act_on_search(&mut self, action: Action) {
        let was_stale = std::mem::take(&mut self.search.is_query_stale);
        match action {
            Action::Move(motion) => {
                self.search.cursor.go(motion, self.search.row_count(), Geometry::of(self).results.height.into());
                self.preview();
            }
            Action::SwitchPane if self.page.is_some() || self.comparison.is_some() => self.focus = Focus::View,
            Action::Accept | Action::SwitchPane => self.open_selected(),
            Action::ToggleProperties => {
                self.search.mode = if self.search.mode == Mode::Members { Mode::Properties } else { Mode::Members };
                self.run_search();
            }
            Action::Unfold if self.search.selected_namespace().is_some() => self.open_selected(),
            Action::Unfold => self.edit_query(|field| field.edit("right")),
            Action::Fold if self.search.field.text().is_empty() && self.search.namespace.is_some() => {
                self.back_out_of_search()
            }
            Action::Fold => self.edit_query(|field| field.edit("left")),
            Action::GoElsewhere => self.go_elsewhere(),
            Action::Back if was_stale && self.page.is_some() => self.focus = Focus::View,
            Action::Back => self.back_out_of_search(),
            _ => {}
        }
    }

    /// The page stays in sight until the first letter is typed.
    pub(super) fn start_new_search(&mut self) {
        if std::mem::replace(&mut self.focus, Focus::Search) == Focus::View {
            self.search.is_query_stale = !self.search.query().is_empty();
        }
    }

    pub(super) fn edit_query(&mut self, edit: impl Fn(&mut Field)) {
        let before = self.search.field.text().to_owned();
        // As with selected text, typing replaces the old query and any other key edits it.
        let mut typed = Field::default();
        edit(&mut typed);
        match std::mem::take(&mut self.search.is_query_stale) && !typed.text().trim().is_empty() {
            true => self.search.field = typed,
            false => edit(&mut self.search.field),
        }
        if self.search.query() != before.trim() {
            self.run_search();
        }
    }

    pub(in crate::tui) fn run_search(&mut self) {
        self.refresh_listing(Self::preview);
    }

    /// Lists what the query finds in the current release, and then calls `then`.
    pub(super) fn refresh_listing(&mut self, then: fn(&mut Self)) {
        let (release, mode, query) = (self.setup.release, self.search.mode, self.search.query().to_owned());
        self.abandon(Lane::Search);
        self.abandon(Lane::Elsewhere);
        if query.is_empty() {
            let listing = match (mode, self.search.namespace) {
                (Mode::Properties, _) => Ok(Listing::Hits(Results::default(), query)),
                (Mode::Members, Some(namespace)) => Listing::of_namespace(release, namespace),
                (Mode::Members, None) => Listing::of_namespaces(release),
            };
            self.set_listing(listing);
            return then(self);
        }
        let searcher = Searcher::new(self.setup.store, release);
        let job = move |_: &_| searcher.search(&query, mode, MAX_HITS).map(|results| Listing::Hits(results, query));
        self.work(Lane::Search, job, move |app, listing| {
            app.set_listing(listing);
            then(app);
            if let Listing::Hits(results, query) = &app.search.listing
                && results.is_doubtful()
            {
                let query = query.clone();
                // A damaged pack among the others is reported on leaving; it only costs this hint.
                app.work(
                    Lane::Elsewhere,
                    move |_| searcher.elsewhere(&query, mode).ok().flatten(),
                    Self::note_elsewhere,
                );
            }
        });
    }

    /// Guesses would only mislead where another release plainly has what was meant.
    fn note_elsewhere(&mut self, found: Option<Elsewhere>) {
        if self.focus == Focus::Search
            && self.search.cursor.row == 0
            && found.as_ref().is_some_and(|found| found.is_sure)
        {
            self.set_listing(Ok(Listing::Hits(Results::default(), String::new())));
            self.preview();
        }
        self.search.elsewhere = found;
    }

    fn set_listing(&mut self, listing: Result<Listing>) {
        self.search.listing = listing.unwrap_or_else(|error| {
            self.warn(error);
            Listing::Hits(Results::default(), String::new())
        });
        (self.search.cursor, self.search.elsewhere) = (Cursor::default(), None);
    }

    /// Shows the selected hit beside the list.
    pub(super) fn preview(&mut self) {
        let page = self.search.selected_hit().map(|hit| self.page_of(self.setup.release, hit)).transpose();
        let page = page.unwrap_or_else(|error| {
            self.warn(error);
            None
        });
        self.set_page(page);
        self.view = View::Properties;
    }

    fn page_of(&self, release: &'static Release, hit: &Hit) -> Result<Page> {
        let member = release.member(&hit.token)?.with_context(|| format!("release {release} has no {}", hit.token))?;
        let mut page = Page::new(release, member);
        if let Some(property) = &hit.property {
            if let Some(other) = &property.only_in {
                let source = self.setup.store.get(&other.source)?;
                let shape = source.member(&other.token)?.with_context(|| format!("{source} has no {}", other.token))?;
                let origin =
                    if source.is_catalog() { "Azure's catalog".to_owned() } else { format!("release {source}") };
                page.set_shape(
                    other.version,
                    shape,
                    source,
                    Some(format!("Not in the default API version. Shape from {origin}.")),
                );
            }
            page.tree.reveal(property.side, &property.path);
        }
        Ok(page)
    }

    pub(super) fn open_selected(&mut self) {
        if let Some(namespace) = self.search.selected_namespace() {
            self.search.namespace = Some(namespace);
            return self.run_search();
        }
        if self.search.selected_hit().is_none() {
            return self.go_elsewhere();
        }
        self.preview();
        self.focus = if self.page.is_some() { Focus::View } else { Focus::Search };
    }

    fn go_elsewhere(&mut self) {
        let Some(found) = self.search.elsewhere.take() else { return };
        match self.setup.store.get(&found.release).and_then(|release| self.page_of(release, &found.hit)) {
            Ok(page) => self.go_to(page),
            Err(error) => self.warn(error),
        }
    }

    fn back_out_of_search(&mut self) {
        if !self.search.field.text().is_empty() {
            self.search.field = Field::default();
            self.run_search();
        } else if self.search.mode == Mode::Properties {
            self.act_on_search(Action::ToggleProperties);
        } else if let Some(left) = self.search.namespace.take() {
            self.run_search();
            if let Listing::Namespaces(namespaces) = &self.search.listing {
                self.search.cursor.row = namespaces.iter().position(|namespace| namespace.name == left).unwrap_or(0);
            }
        } else {
            self.quit(None);
        }
    }
}
