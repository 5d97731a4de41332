//! What a point changed: in a few words for its row, or a line for each change.

use itertools::Itertools;

use super::{View, joined};
use crate::diff::{Change, ChangeKind, Effect};
use crate::render::diff::{change_line, phrase, sign};
use crate::render::{Line, Span, layout, style};
use crate::schema::flatten_path;
use crate::timeline::{Event, PropertyState, is_property};

/// A row names at most this many changes of each effect, and counts the rest.
const NAMES_PER_EFFECT: usize = 4;

/// The changes of one effect, of which the first few are named.
struct Group {
    effect: Effect,
    names: Vec<String>,
    named: usize,
    total: usize,
}

impl Group {
    /// `adds 3`, `adds lid.hinge and 2 more` or `adds lid.hinge, cord, base`.
    fn words(&self) -> Line {
        let verb = match self.effect {
            Effect::Added => "adds",
            Effect::Removed => "removes",
            Effect::Changed | Effect::Informational => "changes",
        };
        let text = match (self.names[..self.named].join(", "), self.total - self.named) {
            (_, rest) if self.named == 0 => format!(" {rest}"),
            (names, 0) => format!(" {names}"),
            (names, rest) => format!(" {names} and {rest} more"),
        };
        vec![Span::styled(verb, sign(self.effect).1), Span::raw(text)].into()
    }
}

impl View<'_, '_> {
    /// What a point changed, one line each.
    pub fn changes(&self, position: usize) -> Vec<Line> {
        let line = |change: &Change| change_line(&self.with_whole_path(position, change), 0);
        self.changes_at(position).iter().map(line).collect()
    }

    /// Such as `2 breaking · removes cord · adds lid.hinge and 3 more`, with as many names as fit.
    pub(super) fn gist(&self, position: usize, room: usize) -> Line {
        let step = self.step(position).filter(|_| self.trace.is_none());
        // A shift already says why the property itself is listed as added or removed.
        let has_shift = self.state(position).is_some_and(|state| !state.shifts.is_empty());
        let is_shift = |change: &Change| has_shift && change.path.is_empty() && is_property(change);
        let news = step.map_or(self.changes_at(position), |step| step.news());
        // What breaks, and then what is nearest the top, says the most.
        let news = news.iter().filter(|change| !is_shift(change));
        let news = news.sorted_by_key(|change| (!change.breaking, change.path.names().len().max(1))).collect_vec();

        let group = |effect| {
            let changes = news.iter().filter(|change| change.effect() == effect);
            let names = changes.clone().take(NAMES_PER_EFFECT).map(|change| self.name(position, change)).collect_vec();
            let distinct = names.iter().unique().cloned().collect_vec();
            let total = changes.count() - (names.len() - distinct.len());
            (total > 0).then_some(Group { effect, named: distinct.len(), names: distinct, total })
        };
        let mut groups = [Effect::Removed, Effect::Added, Effect::Changed].into_iter().filter_map(group).collect_vec();
        let breaking = news.iter().filter(|change| change.breaking).count();
        let alarm = (breaking > 0).then(|| Line::from(Span::styled(format!("{breaking} breaking"), style::BREAKING)));
        let repeated = step.filter(|step| step.repeated > 0 && news.is_empty());
        let repeated = repeated
            .map(|step| Span::faint(format!("{}, as in earlier previews", layout::count(step.repeated, "change"))));
        let words = |groups: &[Group]| {
            joined(
                alarm
                    .clone()
                    .into_iter()
                    .chain(groups.iter().map(Group::words))
                    .chain(repeated.clone().map(Line::from)),
            )
        };
        let in_full = words(&groups);
        if in_full.width() <= room {
            return in_full;
        }
        groups.iter_mut().for_each(|group| group.named = 0);
        for index in (0..groups.len()).cycle().take(groups.len() * NAMES_PER_EFFECT) {
            if groups[index].named < groups[index].names.len() {
                groups[index].named += 1;
                // A single change is better cut short than counted.
                if words(&groups).width() > room && news.len() > 1 {
                    groups[index].named -= 1;
                }
            }
        }
        words(&groups)
    }

    /// The path of a change, with the value that an enum or a union gained or lost.
    fn name(&self, position: usize, change: &Change) -> String {
        use ChangeKind::*;
        let path = flatten_path(&change.path);
        match (change.kind, change.new.as_ref().or(change.old.as_ref())) {
            (EnumValueAdded | EnumValueRemoved | VariantAdded | VariantRemoved, Some(value)) => {
                format!("{path}{}{value}", if path.is_empty() { "" } else { "=" })
            }
            (PropertyAdded | PropertyRemoved, _) if path.is_empty() => format!("the {}", change.side.iter().join("")),
            _ if path.is_empty() => format!("it: {}", Line::from(phrase(change))),
            _ => match self.timeline.only_side(self.axis, position, &self.with_whole_path(position, change)) {
                Some(side) => format!("the {side} {path}"),
                None => path,
            },
        }
    }

    /// A traced property's changes have paths that start below it.
    fn with_whole_path(&self, position: usize, change: &Change) -> Change {
        let (Some(trace), Some(state)) = (self.trace, self.state(position)) else { return change.clone() };
        // A respelled property is removed under its old name, and added under its new one.
        let is_old_name = change.kind == ChangeKind::PropertyRemoved && change.path.is_empty();
        let before = state.since.filter(|_| is_old_name).and_then(|since| self.state(since));
        let spelling = before.unwrap_or(state).spelling.as_ref().unwrap_or(&trace.path);
        let path = [&**spelling].into_iter().chain(change.path.names()).collect();
        Change { path, ..change.clone() }
    }

    fn changes_at(&self, position: usize) -> &[Change] {
        match self.state(position) {
            Some(PropertyState { event: Some(Event::Changed(changes)), .. }) => changes,
            Some(_) => &[],
            None => self.step(position).map_or(&[], |step| &step.changes),
        }
    }
}
