//! The search pane.

use std::ops::Range;

use super::{key_hint, paragraph, title};
use crate::render::layout::{self, thousands};
use crate::render::search::Rows;
use crate::render::{Line, Span, style};
use crate::search::Mode;
use crate::tui::app::App;
use crate::tui::event::Lane;
use crate::tui::keys::{Action, key_for};
use crate::tui::state::Listing;

/// The pane's title, and the count in its corner.
pub fn titles(app: &App) -> (Line<'static>, Line<'static>) {
    let search = &app.search;
    let name = if search.mode == Mode::Properties { "Search properties" } else { "Search" };
    let browsed = search.namespace.filter(|_| search.query().is_empty() && search.mode == Mode::Members);
    let count = match &search.listing {
        Listing::Namespaces(namespaces) => layout::count(namespaces.len(), "namespace"),
        Listing::Hits(results, _) if results.hits.is_empty() => String::new(),
        Listing::Hits(results, _) => format!("{}/{}", search.cursor.row + 1, thousands(results.total)),
    };
    (title(name.to_owned(), browsed.map(str::to_owned)), count.into())
}

pub fn placeholder(app: &App) -> &'static str {
    match app.search.mode {
        Mode::Members => "storage account, aks, kv…",
        Mode::Properties => "minimumtls, aks oidc…",
    }
}

pub fn rows(app: &App, window: Range<usize>, width: usize) -> Vec<Line<'static>> {
    match &app.search.listing {
        Listing::Namespaces(namespaces) => {
            let row = |(name, resources): (&'static str, usize)| {
                let count = Span::styled(format!(" {resources}"), style::FAINT);
                let mut line = layout::fit(name.into(), width.saturating_sub(count.width()));
                line.push_span(count);
                line
            };
            namespaces[window].iter().map(|namespace| row((namespace.name, namespace.resources))).collect()
        }
        Listing::Hits(results, query) => {
            let rows = Rows::new(&results.hits[window.clone()], query, Some(width));
            results.hits[window].iter().map(|hit| rows.line(hit)).collect()
        }
    }
}

/// What to do about an empty list.
pub fn advice(app: &App, width: usize) -> Vec<Line<'static>> {
    let search = &app.search;
    let (verdict, other_mode) = match (search.mode, search.query()) {
        _ if app.is_busy(Lane::Search) => return Vec::new(),
        (Mode::Properties, "") => {
            ("Type a property's name to find it in every resource, at any depth.".to_owned(), "searches names")
        }
        (Mode::Properties, _) => (format!("No property of {} matches.", app.setup.release), "searches names"),
        (Mode::Members, _) => {
            (format!("No resource or function of {} matches.", app.setup.release), "searches properties")
        }
    };
    let hints = [key_hint(key_for(Action::ToggleProperties), other_mode), key_hint("ctrl-r", "picks another release")];
    let hints = hints.into_iter().flat_map(|hint| layout::wrap(&Line::from_iter(hint), width, 2));
    paragraph(&verdict, width).into_iter().chain([Line::default()]).chain(hints).collect()
}
