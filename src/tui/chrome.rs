//! The header, the footer's key hints and the help screen.

use strum::VariantArray;

use super::prelude::*;

fn tab(view: View) -> String {
    format!(" {} {view} ", key_for(Action::Show(view)))
}

/// The tabs stand at the right edge, unless that leaves no room for the release.
fn tabs_start(width: usize) -> Option<usize> {
    width.checked_sub(View::VARIANTS.iter().map(|&view| tab(view).len()).sum()).filter(|&start| start >= 16)
}

pub fn tab_at(header: Rect, position: Position) -> Option<View> {
    let start = tabs_start(header.width.into()).filter(|_| header.contains(position))?;
    let mut columns = View::VARIANTS.iter().flat_map(|&view| std::iter::repeat_n(view, tab(view).len()));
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
        line.spans.extend(remark.iter().map(|remark| Span::faint(format!(" · {remark}"))));
        line
    };
    let fitting = [spelled(" azx  ", "release "), spelled(" azx ", "")].into_iter().find(|line| line.width() <= room);
    let mut line = layout::fit(fitting.unwrap_or_else(|| spelled(" ", "")), room);
    for &view in View::VARIANTS.iter().filter(|_| room < width) {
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
    let is_essential = |action| matches!(action, Action::FocusSearch | Action::Help | Action::Quit);
    let hinted = keys::bindings(scopes).filter_map(|binding| {
        Some((is_essential(binding.action), key_hint(binding.first_key(), binding.hint?).after(Span::raw(GAP))))
    });
    let hinted = hinted.collect_vec();
    let reserved = hinted.iter().filter(|(is_essential, _)| *is_essential).map(|(_, hint)| hint.width()).sum();
    let mut room = (width + GAP.len()).saturating_sub(reserved);
    let mut spans = Vec::new();
    for (is_essential, hint) in hinted {
        if let Some(left) = room.checked_sub(if is_essential { 0 } else { hint.width() }) {
            room = left;
            spans.extend(hint.spans);
        }
    }
    spans.into_iter().skip(1).collect()
}

/// Every key, starting with those of the place where help was asked for.
pub fn help(first: &[Scope], width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for scope in first.iter().copied().chain(Scope::ALL).unique_by(|scope| scope.title()) {
        lines.push(Line::styled(scope.title(), style::STRONG));
        let keys_width = keys::bindings(&[scope]).map(|binding| String::from(binding.keys).len()).max().unwrap_or(0);
        for binding in keys::bindings(&[scope]) {
            let keys = Span::styled(format!("  {:keys_width$}  ", String::from(binding.keys)), style::ACCENT);
            let line = Line::from(vec![keys, Span::raw(binding.help.replace('`', ""))]);
            lines.extend(layout::wrap(&line, width, keys_width + 4));
        }
        lines.push(Line::default());
    }
    lines.pop();
    lines
}
