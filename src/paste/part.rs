//! What became of a property.

use anyhow::Result;
use itertools::Itertools;

use super::forms::Form;
use super::inquiry::{Inquiry, Transition};
use super::name::{MOST_CANDIDATES, ambiguity, renaming};
use super::reference::Reference;
use super::types::Place;
use super::{Finding, Subject, Verdict};
use crate::diff::{Change, ChangeKind, likely_successor};
use crate::lineage::prefer;
use crate::schema::{
    self, Member, PathSearch, PropertyPath, ReleaseId, ResolvedPath, Shape, Side, Spelling, Type, join_path, text,
};
use crate::sdk::Language;
use crate::store::Release;
use crate::timeline::{Event, Presence, PropertyState, Timeline, Trace};

/// How many owners of one name have their history read.
const MOST_TRACED: usize = 6;

impl<'a> Inquiry<'a> {
    pub fn part(self, owner: &Reference, typed: &str, form: Form) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        let mut places = self.owners(owner, form)?;
        if places.is_empty() {
            findings = self.name(owner)?;
            places = self.successors(&findings, owner, form)?;
        }
        if places.is_empty() {
            return Ok(findings);
        }
        match form {
            Form::MissingInput => {
                prefer(&mut places, |place| self.find(place, typed).is_some_and(|found| is_required(&found)))
            }
            Form::NoValue => prefer(&mut places, |place| matches!(place.shape, Some(Shape::Enum(_)))),
            _ => {}
        }
        let answer = |place: &Place<'a>| match place.shape {
            Some(Shape::Enum(enumeration)) => self.value(place, enumeration, typed),
            // The message is about a value of the wrong type, which names no property.
            _ if form == Form::NoValue => self.name(owner),
            _ => self.property(place, typed, form),
        };
        let mut answers: Vec<_> = places.iter().take(MOST_TRACED).map(answer).try_collect()?;
        // Of several owners, those that explain the error are likelier than those where all is well.
        prefer(&mut answers, |found| {
            !matches!(found[0].verdict, Verdict::Unknown { .. } | Verdict::UnknownValue { .. })
        });
        prefer(&mut answers, |found| !matches!(found[0].verdict, Verdict::Exists { .. }));
        // An owner that merely lacks the property as well adds nothing to the likeliest.
        let lacks = |found: &Vec<Finding>| matches!(found[0].verdict, Verdict::Unknown { .. });
        answers.truncate(if answers.iter().all(lacks) { 1 } else { MOST_CANDIDATES });
        findings.extend(ambiguity(places.len()).into_iter().chain(answers.into_iter().flatten()));
        Ok(findings)
    }

    /// A resource whose message azx does not know, and the inputs that the message names.
    pub fn failure(self, resource: &Reference, suspects: &[String]) -> Result<Vec<Finding>> {
        let mut findings = self.name(resource)?;
        let mut places = self.successors(&findings, resource, Form::BadInput)?;
        places.extend(self.members_named(resource)?.into_iter().map(|member| Place::whole(member, Side::Input)));
        let Some(place) = places.first() else { return Ok(findings) };
        let named = suspects.iter().filter_map(|typed| {
            let nested = || schema::paths_ending_with(&[place.ty()], typed).into_iter().exactly_one().ok();
            let is_distinct = typed.chars().skip(1).any(char::is_uppercase);
            self.find(place, typed).or_else(|| self.find(place, &is_distinct.then(nested)??.to_string()))
        });
        for found in named.unique_by(|found| found.path.to_string()).take(MOST_CANDIDATES) {
            let finding = Finding::new(place.about(Side::Input, &found.path), takes(&found));
            findings.push(finding.leading_to_path(place.member, Side::Input, &found.path));
        }
        Ok(findings)
    }

    /// A program has to write every `properties`, while Azure's own paths have more of them.
    fn find(self, place: &Place<'a>, typed: &str) -> Option<ResolvedPath<'a>> {
        let spelling = if self.reading.language.is_some() { Spelling::AnySdk } else { Spelling::Any };
        PathSearch::new(&[place.ty()], &place.member.undo_csharp_escape(typed), spelling).found()
    }

    fn property(self, place: &Place<'a>, typed: &str, form: Form) -> Result<Vec<Finding>> {
        let Place { member, side, .. } = *place;
        let timeline = Timeline::new(self.store, self.release, member)?;
        let trace = timeline.follow(&join_path(&place.path, typed)).ok().filter(|trace| !trace.is_completed);
        if let Some(found) = self.find(place, typed) {
            let path = join_path(&place.path, &found.path);
            let since = trace.as_ref().and_then(|trace| self.since(|release| is_in(&timeline, trace, side, release)));
            let verdict = match self.sdk_name(place, &found).filter(|own| own != typed) {
                _ if form == Form::MissingInput && is_required(&found) => Verdict::Required,
                _ if form == Form::MissingInput => Verdict::Optional,
                _ if form == Form::BadInput => takes(&found),
                _ if form == Form::BadOutput => Verdict::Mistyped {
                    r#type: found.properties[0].ty().to_string(),
                    changed_in: trace.and_then(|trace| last_change_of_type(&timeline, &trace)),
                },
                Some(spelling) => Verdict::Spelled { spelling },
                None => Verdict::Exists { since },
            };
            return Ok(vec![Finding::new(place.about(side, &path), verdict).setting(member, side, &path)]);
        }
        let whole = join_path(&place.path, typed);
        let on = |side| PathSearch::new(&[member.side(side)], &whole, Spelling::Any).found().map(|found| found.path);
        if let Some(path) = on(side) {
            let is_deeper = path.names().len() > place.path.names().len() + typed.split('.').count();
            let finding = if is_deeper {
                Finding::new(place.about(side, &place.path), Verdict::Elsewhere { paths: vec![path.to_string()] })
            } else {
                Finding::new(place.about(side, &path), Verdict::WrongVariant)
            };
            return Ok(vec![finding.setting(member, side, &path)]);
        }
        let mut findings = match &trace {
            Some(trace) => self.history(place, &timeline, trace)?,
            None => Vec::new(),
        };
        if let Some(path) = on(side.other()) {
            let finding = Finding::new(place.about(side.other(), &path), Verdict::WrongSide);
            findings.truncate(1);
            findings.push(finding.leading_to_path(member, side.other(), &path));
        }
        if findings.is_empty() {
            findings.push(unknown_property(place, typed));
        }
        Ok(findings)
    }

    /// The SDK's name for a property at the top of a place.
    fn sdk_name(self, place: &Place<'a>, found: &ResolvedPath<'a>) -> Option<String> {
        let sdk = self.sdk(place.member, None).filter(|_| found.path.names().len() == 1)?;
        let name = sdk.property(*place.ty().objects().first()?, found.properties[0]);
        // The rules for reserved names are those of inputs, so an output's is sure only without them.
        let is_escaped = name.ends_with('_') || (sdk.language == Language::CSharp && name == place.member.name());
        (place.side == Side::Input || !is_escaped).then_some(name)
    }

    /// The release and the API version that have a property which the place lacks.
    fn history(self, place: &Place<'a>, timeline: &Timeline<'a>, trace: &Trace) -> Result<Vec<Finding>> {
        let Place { member, side, .. } = *place;
        let about = place.about(side, &trace.path);
        let mut findings = Vec::new();
        if let Some(transition) = self.transition(|release| is_in(timeline, trace, side, release)) {
            let finding = Finding::new(about.clone(), renaming(transition, Vec::new()));
            if let Transition::Gone { last, first_without } = transition
                && let Some(old) =
                    timeline.releases.iter().find(|point| point.release == last).and_then(|point| point.member)
                && let Some(was) = PathSearch::new(&[old.side(side)], &trace.path, Spelling::Any).found()
                && let Some(path) = likely_successor(old, member, side, &was.path)
            {
                let release = first_without.id().clone();
                let verdict = Verdict::Removed { release, likely_successor: Some(path.to_string()) };
                return Ok(vec![Finding::new(about, verdict).setting(member, side, &path)]);
            }
            findings.push(finding.leading_to([member]));
        }
        findings.extend(self.needed_version(timeline, about, |at| is_on(&trace.versions[at], side))?);
        Ok(findings)
    }

    /// The newest API version on offer that has something, with a preference for stable ones.
    pub fn needed_version(
        self,
        timeline: &Timeline<'a>,
        about: Subject,
        has: impl Fn(usize) -> bool,
    ) -> Result<Option<Finding>> {
        let member = timeline.member();
        let having = timeline.versions.iter().enumerate().filter(|(at, point)| point.is_offered && has(*at));
        let versions = having.map(|(_, point)| point.version).filter(|&version| Some(version) != member.api_version());
        let Some(version) = versions.max_by_key(|version| (version.is_stable(), *version)) else { return Ok(None) };
        let (way, import) = self.way(member, version)?;
        Ok(Some(Finding::new(about, Verdict::NeedsApiVersion { version, way }).writing(import).leading_to([member])))
    }
}

impl<'a> Place<'a> {
    pub fn whole(member: Member<'a>, side: Side) -> Self {
        Self { member, side, path: PropertyPath::default(), shape: None }
    }

    fn ty(&self) -> Type<'a> {
        if let Some(Shape::Object(object)) = self.shape { object.ty() } else { self.member.side(self.side) }
    }

    pub fn about(&self, side: Side, path: &str) -> Subject {
        Subject::Property { token: self.member.token(), side, path: path.to_owned() }
    }
}

fn unknown_property(place: &Place, typed: &str) -> Finding {
    let Place { member, side, .. } = *place;
    let mut paths =
        schema::paths_ending_with(&[member.side(side)], typed).iter().map(ToString::to_string).collect_vec();
    let verdict = if paths.is_empty() {
        let alike = text::nearest(typed, place.ty().properties(), |property| property.name());
        paths = alike.iter().map(|property| join_path(&place.path, property.name())).collect();
        Verdict::Unknown { nearest: paths.clone() }
    } else {
        Verdict::Elsewhere { paths: paths.clone() }
    };
    let finding = Finding::new(place.about(side, &place.path), verdict);
    paths
        .iter()
        .map(String::as_str)
        .chain([&*place.path])
        .fold(finding, |finding, path| finding.leading_to_path(member, side, path))
}

pub(super) fn takes(found: &ResolvedPath) -> Verdict {
    let property = found.properties[0];
    let limits = Some(property.extras().constraints).filter(|limits| !limits.is_empty());
    Verdict::Takes {
        r#type: property.ty().to_string(),
        values: property.ty().enum_values().iter().map(|value| value.value().to_string()).collect(),
        limits: limits.map(|limits| limits.to_string()),
    }
}

/// The last release in which the traced output has another type than before.
fn last_change_of_type(timeline: &Timeline, trace: &Trace) -> Option<ReleaseId> {
    let is_retyped = |change: &Change| {
        change.kind == ChangeKind::TypeChanged && change.side == Some(Side::Output) && change.path.is_empty()
    };
    let changes_type =
        |state: &PropertyState| matches!(&state.event, Some(Event::Changed(all)) if all.iter().any(is_retyped));
    Some(timeline.releases[trace.releases.iter().rposition(changes_type)?].release.id().clone())
}

fn is_required(found: &ResolvedPath) -> bool {
    found.properties.iter().any(|property| property.is_required())
}

fn is_on(state: &PropertyState, side: Side) -> bool {
    state.presence == Presence::Present && state.sides.contains(&side)
}

fn is_in(timeline: &Timeline, trace: &Trace, side: Side, release: &Release) -> bool {
    let position = timeline.releases.iter().position(|point| point.release == release);
    position.is_some_and(|at| is_on(&trace.releases[at], side))
}
