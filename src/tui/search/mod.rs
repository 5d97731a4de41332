//! The search box and its list.

mod draw;
mod listing;
mod recent;

use crossterm::event::KeyCode;

use super::prelude::*;
use crate::query::search::{Elsewhere, Hit, MAX_TEXT_BYTES, Mode, SearchAnswer, SearchRequest};
use crate::schema::Token;
use listing::Listing;
use recent::Recent;

use crate::schema::text::with_line_feeds;

/// Nobody scrolls further, and the count still covers every match.
const MAX_HITS: usize = 500;

/// The query, what it has found, and the search that is under way.
#[derive(Default)]
pub struct Search {
    field: Field,
    /// As with selected text, the next letter replaces the query and any other key edits it.
    is_query_selected: bool,
    /// The last paste, whole and with its line ends, until the query is edited. The field holds only its start.
    pasted: Option<String>,
    filter: Mode,
    /// What the pane is laid out for. Paths and the answer to a paste need more room than names.
    pub mode: Mode,
    recent: Recent,
    /// The namespace that is listed while the query is empty.
    pub namespace: Option<String>,
    /// It stays in sight until the next search has a result.
    listing: Listing,
    cursor: Cursor,
    search: Pending<Result<SearchAnswer>>,
    /// The member to select in the next listing, whose page is open already.
    wanted: Option<Token>,
    /// Started where the release in sight has no sure match.
    elsewhere: Pending<Result<Option<Elsewhere>>>,
}

impl Search {
    pub fn new(text: &str) -> Self {
        Self { field: Field::new(text), pasted: Some(text.to_owned()), ..Self::default() }
    }

    pub fn selected_hit(&self) -> Option<&Hit> {
        self.hits().get(self.cursor.row)
    }

    pub fn selected_namespace(&self) -> Option<&str> {
        Some(&self.listing.namespaces.get(self.cursor.row.checked_sub(self.hits().len())?)?.name)
    }

    fn hits(&self) -> &[Hit] {
        &self.listing.answer.results.hits
    }

    fn row_count(&self) -> usize {
        self.listing.namespaces.len() + self.hits().len()
    }

    /// Most searches end within a frame. One for properties alone takes longer, and every core.
    pub fn is_nearly_done(&self) -> bool {
        self.search.is_running() && self.filter == Mode::All
    }

    /// Whether an action needs a result that is still to come.
    pub fn must_wait(&self, action: Action) -> bool {
        let goes_elsewhere = action == Action::GoElsewhere || (action == Action::Accept && self.row_count() == 0);
        self.search.is_running() || (goes_elsewhere && self.elsewhere.is_running())
    }

    /// Takes the focus. The page stays in sight until the first letter is typed.
    pub fn start_anew(&mut self, cx: &mut Context) {
        if std::mem::replace(&mut cx.ui.focus, Focus::Search) == Focus::View {
            self.is_query_selected = !self.field.trimmed().is_empty();
        }
    }

    /// Makes the next letter add to the query. True if it would have replaced it.
    pub fn keep_query(&mut self) -> bool {
        std::mem::take(&mut self.is_query_selected)
    }

    pub fn act(&mut self, action: Action, cx: &mut Context) {
        match action {
            Action::Move(motion) => {
                self.cursor.go(motion);
                self.preview(cx);
            }
            Action::Accept | Action::SwitchPane => self.open_selected(cx),
            Action::ToggleProperties => {
                self.filter = if self.filter == Mode::All { Mode::Properties } else { Mode::All };
                self.run(cx);
            }
            Action::Unfold if self.selected_namespace().is_some() => self.open_selected(cx),
            Action::Unfold => self.edit(Edit::Key(Key::Plain(KeyCode::Right)), cx),
            Action::Fold if self.field.text().is_empty() && self.namespace.is_some() => self.back_out(cx),
            Action::Fold => self.edit(Edit::Key(Key::Plain(KeyCode::Left)), cx),
            Action::GoElsewhere => self.go_elsewhere(cx),
            Action::Back => self.back_out(cx),
            _ => {}
        }
    }

    pub fn edit(&mut self, edit: Edit, cx: &mut Context) {
        let before = self.text().to_owned();
        let mut typed = Field::default();
        typed.edit(edit);
        let is_message = matches!(edit, Edit::Paste(text) if text.trim().contains(['\r', '\n']));
        let replaces = (self.keep_query() || is_message || before.is_empty()) && !typed.trimmed().is_empty();
        if replaces {
            self.field = typed;
            self.pasted = None;
        } else if self.field.edit(edit) {
            self.pasted = None;
        }
        if let Edit::Paste(text) = edit
            && replaces
        {
            let end = text.floor_char_boundary(MAX_TEXT_BYTES);
            if end < text.len() {
                cx.warn(format!("Only the first {} KiB of the paste is read.", MAX_TEXT_BYTES >> 10));
            }
            // A terminal sends each line end of a paste as a carriage return.
            self.pasted = Some(with_line_feeds(&text[..end]));
        }
        if self.text() != before {
            self.run(cx);
        }
    }

    pub fn text(&self) -> &str {
        self.pasted.as_deref().unwrap_or(self.field.text()).trim()
    }

    pub fn click(&mut self, position: Position, cx: &mut Context) {
        let had_focus = std::mem::replace(&mut cx.ui.focus, Focus::Search) == Focus::Search;
        let [_, rows] = self.listing.split(cx.ui.panes.results);
        if !rows.contains(position) {
            return;
        }
        if !self.cursor.click(position, rows) {
            self.preview(cx);
        } else if had_focus {
            self.open_selected(cx);
        }
    }

    /// Lists what the query finds in the release in sight, and shows the first row beside it.
    pub fn run(&mut self, cx: &mut Context) {
        self.run_and_select(None, cx);
    }

    pub fn run_and_select(&mut self, wanted: Option<Token>, cx: &mut Context) {
        self.wanted = wanted;
        self.elsewhere = Pending::default();
        if !self.field.trimmed().is_empty() {
            let request = self.request(cx.release);
            self.search = cx.ask(Lane::Search, move |query| query.search_release(&request));
            return;
        }
        self.search = Pending::default();
        let listing = match (self.filter, &self.namespace) {
            (Mode::Properties, _) => Ok(Listing::default()),
            (Mode::All, Some(name)) => cx.query.members_of(cx.release, name).map(|members| Listing::new(members, "")),
            (Mode::All, None) => Listing::start(cx, self.recent.tokens(cx)),
        };
        let listing = cx.report(listing).unwrap_or_default();
        self.set_listing(listing, cx);
    }

    /// Makes the start screen again, if it is in sight. A row that the user has gone to stays selected.
    pub fn refresh_start(&mut self, cx: &mut Context) {
        if self.listing.namespaces.is_empty() || self.search.is_running() {
            return;
        }
        if self.cursor.row == 0 && cx.ui.focus == Focus::Search && cx.ui.view == View::Properties {
            return self.run(cx);
        }
        let Ok(listing) = Listing::start(cx, self.recent.tokens(cx)) else { return };
        let hits = &listing.answer.results.hits;
        self.cursor.row = match self.selected_hit() {
            Some(selected) => hits.iter().position(|hit| hit.token == selected.token).unwrap_or(0),
            None => self.cursor.row - self.hits().len() + hits.len(),
        };
        self.listing = listing;
    }

    fn request<'a>(&self, release: &'a Release) -> SearchRequest<'a> {
        SearchRequest { release, text: self.text().to_owned(), mode: self.filter, limit: MAX_HITS }
    }

    pub fn settle(&mut self, cx: &mut Context) {
        if let Some(answer) = self.search.poll() {
            if answer.as_ref().is_ok_and(SearchAnswer::is_doubtful) {
                let request = self.request(cx.release);
                self.elsewhere = cx.ask(Lane::Elsewhere, move |query| query.look_elsewhere(&request));
            }
            let answer = cx.report(answer).unwrap_or_default();
            self.set_listing(Listing::new(answer, self.field.trimmed()), cx);
        }
        // A damaged pack among the others is reported on leaving. Here it only costs a hint.
        let Some(found) = self.elsewhere.poll().map(Result::unwrap_or_default) else { return };
        // Hits that the user has begun to use are never taken away.
        if cx.ui.focus == Focus::View || self.cursor.row > 0 {
            self.listing.answer.elsewhere = found;
        } else if self.listing.answer.add_elsewhere(found) {
            self.preview(cx);
        }
    }

    fn set_listing(&mut self, listing: Listing, cx: &mut Context) {
        self.mode = if listing.needs_room() { Mode::Properties } else { self.filter };
        self.listing = listing;
        self.cursor = Cursor::default();
        match self.wanted.take() {
            Some(token) => self.cursor.row = self.hits().iter().position(|hit| hit.token == token).unwrap_or(0),
            None => self.preview(cx),
        }
    }

    fn selected_destination<'a>(&self, cx: &mut Context<'a>) -> Option<Destination<'a>> {
        cx.report(destination(self.selected_hit()?, cx.release, cx))
    }

    fn preview(&self, cx: &mut Context) {
        let selected = self.selected_destination(cx);
        cx.send(Command::Preview(selected));
    }

    fn open_selected(&mut self, cx: &mut Context) {
        if let Some(namespace) = self.selected_namespace() {
            self.namespace = Some(namespace.to_owned());
            self.run(cx);
        } else if self.selected_hit().is_none() {
            self.go_elsewhere(cx);
        } else if let Some(selected) = self.selected_destination(cx) {
            self.recent.add(selected.at.member.token().unversioned(), cx);
            cx.send(Command::Preview(Some(selected)));
            cx.ui.focus = Focus::View;
        }
    }

    fn go_elsewhere(&mut self, cx: &mut Context) {
        let Some(found) = self.listing.answer.elsewhere.take() else { return };
        let release = cx.query.release(&found.release.clone().into());
        let found = cx.report(release.and_then(|release| destination(&found.hit, release, cx)));
        cx.commands.extend(found.map(Command::Enter));
    }

    /// Undoes one thing at a time: the query, the filter, the namespace, and then the explorer itself.
    fn back_out(&mut self, cx: &mut Context) {
        if !self.field.text().is_empty() {
            self.field = Field::default();
            self.pasted = None;
            self.run(cx);
        } else if self.filter == Mode::Properties {
            self.act(Action::ToggleProperties, cx);
        } else if let Some(left) = self.namespace.take() {
            self.run(cx);
            let position = self.listing.namespaces.iter().position(|namespace| namespace.name == left);
            self.cursor.row = position.map_or(0, |position| self.hits().len() + position);
            self.preview(cx);
        } else {
            cx.send(Command::Quit);
        }
    }

    pub fn fit(&mut self, area: Rect) {
        let [_, rows] = self.listing.split(area);
        self.cursor.fit(self.row_count(), rows);
    }
}

fn destination<'a>(hit: &Hit, release: &'a Release, cx: &Context<'a>) -> Result<Destination<'a>> {
    let row = hit.property.as_ref().map(|property| (property.side, property.path.to_string()));
    Ok(Destination { at: cx.query.describe_hit(release, hit)?, row, value: hit.value() })
}
