//! The header, the footer and the help screen.

use itertools::Itertools;
use unicode_width::UnicodeWidthChar;

use super::key_hint;
use crate::render::{Line, Span, layout, style};
use crate::schema::text;
use crate::tui::app::{App, Focus};
use crate::tui::keys::{self, Action, Binding, Scope, View};
use crate::tui::state::{Overlay, Paged};

fn tab(view: View) -> String {
    format!(" {} {view:?} ", keys::key_for(Action::Show(view)))
}

/// The tabs stand at the right edge, unless that leaves no room for the release.
fn tabs_start(width: usize) -> Option<usize> {
    width.checked_sub(View::ALL.into_iter().map(|view| tab(view).len()).sum()).filter(|&start| start >= 16)
}

pub fn tab_at(column: usize, width: usize) -> Option<View> {
    let mut offset = column.checked_sub(tabs_start(width)?)?;
    View::ALL.into_iter().find(|&view| offset.checked_sub(tab(view).len()).inspect(|rest| offset = *rest).is_none())
}

pub fn header(app: &App, width: usize) -> Line<'static> {
    let (release, room) = (app.setup.release, tabs_start(width).unwrap_or(width));
    let from_project = app.setup.project.as_ref().and_then(|project| project.release.as_ref());
    let remark = match from_project {
        _ if release.is_catalog() => release.date().map(|date| format!("catalog of {date}")),
        Some(used) if Some(used.version) == release.id().version() => Some(used.to_string()),
        Some(used) => Some(format!("project has {}", used.version)),
        None => None,
    };
    let spelled = |name: &'static str, noun: &'static str| {
        let remark = remark.iter().map(|remark| Span::styled(format!(" · {remark}"), style::FAINT));
        Line::from_iter(
            [Span::styled(name, style::HEADING), Span::raw(noun), Span::styled(release.to_string(), style::STRONG)]
                .into_iter()
                .chain(remark),
        )
    };
    let fitting = [spelled(" azx  ", "release "), spelled(" azx ", "")].into_iter().find(|line| line.width() <= room);
    let mut line = layout::fit(fitting.unwrap_or_else(|| spelled(" ", "")), room);
    for view in View::ALL.into_iter().filter(|_| room < width) {
        let style = match (view == app.view, app.focus) {
            (true, Focus::View) => style::SELECTED.patch(style::HEADING),
            (true, Focus::Search) => style::STRONG,
            (false, _) => style::FAINT,
        };
        line.push_span(Span::styled(tab(view), style));
    }
    line
}

/// A fetch's progress, a match in another release, then the status or the keys.
pub fn footer(app: &App, width: usize) -> Vec<Line<'static>> {
    let room = width.saturating_sub(2);
    let mut lines = Vec::from_iter(app.fetching.as_ref().map(|fetching| {
        let cancel = Line::from_iter(
            [Span::raw("  ")].into_iter().chain(key_hint(keys::key_for(Action::CancelFetch), "cancels")),
        );
        let mut line = layout::truncate(
            Span::styled(fetching.progress.clone(), style::CHANGED).into(),
            room.saturating_sub(cancel.width()),
        );
        line.extend(cancel);
        line
    }));
    if let Some(found) = app.search.elsewhere.as_ref().filter(|_| app.focus == Focus::Search) {
        let news = Span::styled(format!("{}  ", crate::render::search::elsewhere(found)), style::CHANGED);
        let line =
            Line::from_iter([news].into_iter().chain(key_hint(keys::key_for(Action::GoElsewhere), "goes there")));
        lines.extend(layout::wrap(&line, room, 0));
    }
    match (&app.status, &app.overlay) {
        (_, Some(Overlay::Prompt(_))) => lines.push(Line::default()),
        (Some(status), _) => lines.extend(layout::wrap(status, room, 0)),
        (None, _) => lines.push(hints(app.scopes(), room)),
    }
    lines.iter_mut().for_each(|line| line.spans.insert(0, Span::raw(" ")));
    lines
}

/// As many as fit. The way to search, to help and out always do.
fn hints(scopes: &[Scope], width: usize) -> Line<'static> {
    const GAP: &str = "  ";
    let length = |binding: &Binding| binding.first_key().len() + 1 + binding.hint.len() + GAP.len();
    let is_essential = |binding: &Binding| matches!(binding.action, Action::FocusSearch | Action::Help | Action::Quit);
    let hinted = keys::bindings(scopes).filter(|binding| !binding.hint.is_empty()).collect_vec();
    let mut left =
        (width + GAP.len()).saturating_sub(hinted.iter().filter(|it| is_essential(it)).map(|it| length(it)).sum());
    let shown = hinted
        .into_iter()
        .filter(|it| is_essential(it) || left.checked_sub(length(it)).inspect(|rest| left = *rest).is_some());
    shown
        .flat_map(|binding| [Span::raw(GAP)].into_iter().chain(key_hint(binding.first_key(), binding.hint)))
        .skip(1)
        .collect()
}

pub fn paged<'a>(app: &App, text: &'a Paged, width: usize) -> Box<dyn Iterator<Item = Line<'static>> + 'a> {
    match text {
        Paged::Help => Box::new(help(app, width).into_iter()),
        Paged::Bare(text) => Box::new(bare(text, width)),
        Paged::Findings(lines) => Box::new(lines.iter().flat_map(move |line| layout::wrap(line, width, 10))),
    }
}

/// Every key, starting with those of the place where help was asked for.
fn help(app: &App, width: usize) -> Vec<Line<'static>> {
    const KEYS_WIDTH: usize = 22;
    let mut lines = Vec::new();
    for scope in app.scopes_beneath().iter().copied().chain(Scope::ALL).unique() {
        lines.push(Line::styled(scope.title(), style::STRONG));
        for binding in keys::bindings(&[scope]) {
            let keys = Span::styled(format!("  {:KEYS_WIDTH$} ", binding.keys), style::ACCENT);
            lines.extend(layout::wrap(
                &vec![keys, Span::raw(binding.help.replace('`', ""))].into(),
                width,
                KEYS_WIDTH + 3,
            ));
        }
        lines.push(Line::default());
    }
    lines.pop();
    lines
}

/// Lines cut at the screen's edge and nowhere else, so that nothing is added to the text.
fn bare(text: &str, width: usize) -> impl Iterator<Item = Line<'static>> {
    text.lines().flat_map(move |line| {
        let (mut rows, mut used) = (vec![String::new()], 0);
        for c in text::clean_line(&line.replace('\t', "    ")).chars() {
            used += c.width().unwrap_or(0);
            if used > width {
                rows.push(String::new());
                used = c.width().unwrap_or(0);
            }
            rows.last_mut().expect("there is always a row").push(c);
        }
        rows.into_iter().map(Line::from)
    })
}
