//! The header, the footer's key hints and the help screen.

use itertools::Itertools;
use ratatui::layout::{Position, Rect};

use super::keys::Binding;
use super::{Action, Context, Focus, Scope, View, key_hint, keys};
use crate::render::{Line, Span, layout, style};

fn tab(view: View) -> String {
    format!(" {} {} ", keys::key_for(Action::Show(view)), view.title())
}

/// The tabs stand at the right edge, unless that leaves no room for the release.
fn tabs_start(width: usize) -> Option<usize> {
    width.checked_sub(View::ALL.into_iter().map(|view| tab(view).len()).sum()).filter(|&start| start >= 16)
}

pub fn tab_at(header: Rect, position: Position) -> Option<View> {
    let start = tabs_start(header.width.into()).filter(|_| header.contains(position))?;
    let mut columns = View::ALL.into_iter().flat_map(|view| std::iter::repeat_n(view, tab(view).len()));
    columns.nth(usize::from(position.x).checked_sub(start)?)
}

/// The release, where it is from, and the tabs.
pub fn header(cx: &Context) -> Line {
    let width = cx.ui.size.width.into();
    let room = tabs_start(width).unwrap_or(width);
    let remark = match (cx.release.id().version(), cx.required()) {
        (None, _) => cx.release.date().map(|date| format!("catalog of {date}")),
        (Some(shown), Some(required)) if required.version.allows(shown) => Some(required.to_string()),
        (_, required) => required.map(|required| format!("project has {}", required.version)),
    };
    let spelled = |name: &'static str, noun: &'static str| {
        let release = Span::styled(cx.release.to_string(), style::STRONG);
        let mut line = Line::from(vec![Span::styled(name, style::HEADING), Span::raw(noun), release]);
        line.spans.extend(remark.iter().map(|remark| Span::styled(format!(" · {remark}"), style::FAINT)));
        line
    };
    let fitting = [spelled(" azx  ", "release "), spelled(" azx ", "")].into_iter().find(|line| line.width() <= room);
    let mut line = layout::fit(fitting.unwrap_or_else(|| spelled(" ", "")), room);
    for view in View::ALL.into_iter().filter(|_| room < width) {
        let roles = match cx.ui.focus {
            _ if view != cx.ui.view => style::FAINT,
            Focus::View => style::SELECTED | style::HEADING,
            Focus::Search => style::STRONG,
        };
        line.spans.push(Span::styled(tab(view), roles));
    }
    line
}

/// As many keys as fit. The way to search, to help and out always do.
pub fn hints(scopes: &[Scope], width: usize) -> Line {
    const GAP: &str = "  ";
    let length = |binding: &Binding| binding.first_key().len() + 1 + binding.hint.len() + GAP.len();
    let is_essential = |binding: &Binding| matches!(binding.action, Action::FocusSearch | Action::Help | Action::Quit);
    let hinted = || keys::bindings(scopes).filter(|binding| !binding.hint.is_empty());
    let reserved = hinted().filter(|binding| is_essential(binding)).map(length).sum();
    let mut room = (width + GAP.len()).saturating_sub(reserved);
    let mut spans = Vec::new();
    for binding in hinted() {
        let cost = if is_essential(binding) { 0 } else { length(binding) };
        if cost <= room {
            room -= cost;
            spans.push(Span::raw(GAP));
            spans.extend(key_hint(binding.first_key(), binding.hint).spans);
        }
    }
    spans.into_iter().skip(1).collect()
}

/// Every key, starting with those of the place where help was asked for.
pub fn help(first: &[Scope], width: usize) -> Vec<Line> {
    const KEYS_WIDTH: usize = 22;
    let mut lines = Vec::new();
    for scope in first.iter().copied().chain(Scope::ALL).unique() {
        lines.push(Line::styled(scope.title(), style::STRONG));
        for binding in keys::bindings(&[scope]) {
            let keys = Span::styled(format!("  {:KEYS_WIDTH$} ", binding.keys), style::ACCENT);
            let line = Line::from(vec![keys, Span::raw(binding.help.replace('`', ""))]);
            lines.extend(layout::wrap(&line, width, KEYS_WIDTH + 3));
        }
        lines.push(Line::default());
    }
    lines.pop();
    lines
}
