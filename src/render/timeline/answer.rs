//! The sentence that a timeline opens with, and how to get what this release lacks.

use itertools::Itertools;

use super::View;
use crate::arm::Dialect;
use crate::render::{Line, Span, layout, style};
use crate::schema::text::clean_line;
use crate::schema::{ApiVersion, Member, Side};
use crate::timeline::{Axis, Lifetime, Presence, Previews, Trace};

impl View<'_, '_> {
    /// The answer and the way to get it, wrapped. They are the same along either axis.
    pub fn answer(&self, width: usize) -> Vec<Line> {
        let (subject, clauses) = match self.trace {
            Some(trace) => (clean_line(trace.value.as_ref().unwrap_or(&trace.path)).into(), self.of_property(trace)),
            None => (self.timeline.member().token().short(), self.of_member()),
        };
        let sentence = vec![
            Span::styled(subject, style::HEADING),
            Span::styled(format!(": {}", clauses.join("; ")), style::STRONG),
        ];
        layout::wrap_all([sentence.into()].into_iter().chain(self.way_to_get()).chain(self.stops()), width, 2)
    }

    /// Why the timeline has fewer releases than are held.
    fn stops(&self) -> impl Iterator<Item = Line> {
        self.timeline.stops_at().iter().map(|stop| {
            let beyond = if stop.id() < self.timeline.release().id() { "earlier" } else { "later" };
            let why =
                format!("Release {stop} and {beyond} are left out: there the name may mean another Azure resource.");
            Line::styled(why, style::FAINT)
        })
    }

    /// The API version to use for a traced property that the member lacks.
    pub fn version_to_use(&self) -> Option<ApiVersion> {
        let version = self.timeline.version_with(self.trace?)?;
        (version.is_stable() || self.previews == Previews::Shown).then_some(version)
    }

    fn of_member(&self) -> Vec<String> {
        let timeline = self.timeline;
        let releases = &timeline.releases;
        let here = timeline.current(Axis::Releases).unwrap_or(0);
        let own = timeline.member().api_version();
        let mut clauses = Vec::new();
        if !releases.is_empty() {
            let has_own = |position: &usize| releases[*position].member.is_some_and(|at| at.api_version() == own);
            let since = (0..here).rev().take_while(has_own).last().unwrap_or(here);
            let or_earlier = if since == 0 { " or earlier" } else { "" };
            let version = own.map(|version| format!("at API {version} ")).unwrap_or_default();
            clauses.push(format!("{version}since release {}{or_earlier}", releases[since].release));
        }
        let last = releases.iter().rposition(|point| point.member.is_some());
        let removed = last.and_then(|last| releases.get(last + 1));
        let moves = (0..releases.len()).filter_map(|position| Some((position, timeline.moved_from(position)?)));
        clauses.extend(moves.find_or_last(|&(position, _)| position > here).and_then(|(position, from)| {
            let point = &releases[position];
            let (direction, other) = if position > here { ("to", point.member?) } else { ("from", from) };
            Some(format!("moved {direction} {} in {}", other.token().short(), point.release))
        }));
        clauses.extend(removed.map(|point| format!("removed in release {}", point.release)));

        let offered = timeline.versions.iter().filter(|point| point.is_offered).map(|point| point.version);
        let newest = offered.max_by_key(ApiVersion::is_stable);
        clauses.extend(newest.filter(|&newest| Some(newest) > own || releases.is_empty()).map(|newest| {
            format!("the newest {}API version is {newest}", if newest.is_stable() { "stable " } else { "" })
        }));
        clauses
    }

    fn of_property(&self, trace: &Trace) -> Vec<String> {
        let timeline = self.timeline;
        let Some(lifetime) = &trace.lifetime else { return vec!["in no release or API version that is known".into()] };
        let Lifetime { axis, since, last, removed, first, .. } = *lifetime;
        let states = trace.along(axis);
        let here = timeline.current(axis).unwrap_or(last);
        let own = timeline.current(Axis::Releases).map(|position| trace.releases[position].presence);
        let is_gone = removed.is_some_and(|removed| removed <= here) && !lifetime.is_preview_only;

        let mut clauses = Vec::from_iter(match own {
            Some(Presence::Unknown) => Some(format!("unknown in release {}", timeline.release())),
            Some(Presence::Absent) if !is_gone || axis == Axis::ApiVersions => {
                Some(format!("not in release {}", timeline.release()))
            }
            _ => None,
        });
        let or_earlier = if lifetime.or_earlier { " or earlier" } else { "" };
        if lifetime.is_preview_only {
            let span = [since, last].into_iter().dedup().map(|position| timeline.label(axis, position)).join(" to ");
            clauses.push(format!("known only in preview, at API {span}"));
            return clauses;
        } else if lifetime.or_earlier && !is_gone {
            let noun = if axis == Axis::Releases { "release" } else { "API" };
            clauses.push(format!("since {noun} {}{or_earlier}", timeline.label(axis, since)));
        } else if !is_gone {
            clauses.push(format!("since {}", self.point(axis, since)));
        }
        clauses.extend((first < since && !is_gone).then(|| format!("first seen in {}", timeline.label(axis, first))));
        if axis == Axis::Releases && !is_gone {
            clauses.extend(self.turns_within(trace, lifetime));
        }
        if let Some(removed) = removed {
            let is_exact = states[last..removed].iter().all(|state| state.presence != Presence::Unknown);
            let with_member = axis == Axis::Releases && timeline.releases[removed].member.is_none();
            let company = if with_member { format!(", with the {}", timeline.member().kind()) } else { String::new() };
            clauses.push(format!(
                "removed {} {}{company}",
                if is_exact { "in" } else { "by" },
                self.point(axis, removed)
            ));
        }
        clauses.extend(lifetime.successor.iter().map(|path| format!("perhaps replaced by {path} (a guess)")));
        clauses
    }

    /// What breaks a program although the property lives on: another name, or being no input.
    fn turns_within(&self, trace: &Trace, lifetime: &Lifetime) -> Vec<String> {
        let present = (lifetime.since..=lifetime.last).filter(|&at| trace.releases[at].presence == Presence::Present);
        let steps = present.tuple_windows().map(|(old, new)| (&trace.releases[old], &trace.releases[new], new));
        let label = |position| self.timeline.label(Axis::Releases, position);
        let renamed = steps.clone().filter(|(old, new, _)| old.spelling != new.spelling).last();
        let renamed = renamed.and_then(|(old, new, position)| {
            let (old, new) = old.spelling.as_ref().zip(new.spelling.as_ref())?;
            let (name, when) = if *new == trace.path { (old, "before") } else { (new, "from") };
            Some(format!("named {name} {when} {}", label(position)))
        });
        let is_input = |sides: &[Side]| sides.contains(&Side::Input);
        let shifted = steps.filter(|(old, new, _)| is_input(&old.sides) != is_input(&new.sides)).last();
        let shifted = shifted.map(|(_, new, position)| {
            format!("only an output {} {}", if is_input(&new.sides) { "before" } else { "from" }, label(position))
        });
        renamed.into_iter().chain(shifted).collect()
    }

    /// `release 3.11.0 (API 2025-08-01)` or `API 2025-08-01`.
    fn point(&self, axis: Axis, position: usize) -> String {
        let label = self.timeline.label(axis, position);
        if axis == Axis::ApiVersions {
            return format!("API {label}");
        }
        let version = self.timeline.releases[position].member.and_then(Member::api_version);
        format!("release {label}{}", version.map(|version| format!(" (API {version})")).unwrap_or_default())
    }

    /// Where the member lacks a traced property: a later release, another API version, or neither.
    fn way_to_get(&self) -> Vec<Line> {
        let timeline = self.timeline;
        let Some((trace, here)) = self.trace.zip(timeline.current(Axis::Releases)) else { return Vec::new() };
        if trace.releases[here].presence != Presence::Absent || timeline.dialect() == Dialect::Arm {
            return Vec::new();
        }
        let later = (here..trace.releases.len()).find(|&at| trace.releases[at].presence == Presence::Present);
        let upgrade = later.map(|position| format!("upgrade to release {}", timeline.label(Axis::Releases, position)));
        let version = self.version_to_use();
        let way = version.and_then(|version| timeline.way_to_use(version));
        let use_version = version.map(|version| match way {
            Some(_) => format!("use API {version}"),
            None if timeline.fits_generic_resource(version) => {
                format!("use API {version} through the generic resources:Resource")
            }
            None => format!("use API {version} in Bicep or AzAPI, since this release does not offer it"),
        });
        let options = upgrade.into_iter().chain(use_version).join(", or ");
        if options.is_empty() {
            let kind = if self.previews == Previews::Hidden { "stable " } else { "" };
            let release = timeline.release();
            return vec![format!("No {kind}API version that release {release} offers is known to have it.").into()];
        }
        let advice = format!("To get it, {options}{}", if way.is_some() { ":" } else { "." });
        [advice.into()].into_iter().chain(way.map(|way| Line::styled(format!("  {way}"), style::ACCENT))).collect()
    }
}
