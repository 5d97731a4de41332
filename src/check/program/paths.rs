//! The paths in `ignoreChanges` and `replaceOnChanges`, which have the wire's names in every language.

use std::ops::Range;

use itertools::Itertools;

use super::fate::{Fate, Owner, Way};
use super::hints::{Doubt, sole_slip};
use super::notes::{Notes, finding};
use super::{Correction, Program, Safety, SourceFinding};
use crate::check::Advice;
use crate::check::inputs::respelled;
use crate::diff::{self, Rule};
use crate::schema::text::{clean_line, nearest};
use crate::schema::{Object, Property, PropertyPath, Shape, Side, Type};
use crate::sdk::Language;
use crate::source::{Call, Word};

/// How far a path leads.
struct Traced<'a> {
    /// Each name that is an input: where it is in the text, and the object that has it.
    inputs: Vec<(Range<usize>, Object<'a>, Property<'a>)>,
    /// The first name that is none, and the objects that lack it.
    stop: Option<(Range<usize>, Vec<Object<'a>>)>,
}

impl<'a> Program<'_, 'a> {
    pub fn check_paths(&self, call: &Call, fate: &Fate<'a>, way: Way<'_, 'a>, notes: &mut Notes<'a>) {
        for word in call.options.ignore_changes.iter().chain(&call.options.replace_on_changes) {
            let traced = way.owners.map(|owner| trace(&word.text, owner));
            let Some(owner) = way.owners.latest() else { return };
            let (old, latest) = match traced.new {
                Some(new) => (traced.old, new),
                None => (None, traced.old.expect("there is an owner")),
            };
            let Some((name, holders)) = &latest.stop else {
                notes.keep(word.at);
                continue;
            };
            let known = latest.inputs.iter().map(|(.., input)| input.name());
            let path: PropertyPath = known.chain([&*clean_line(&word.text[name.clone()])]).collect();
            let finding = finding(Rule::UnknownPath, Some(Side::Input), path);
            // What follows the name may be a map's key, which is the program's own.
            let spelling =
                word.text[..name.end].to_owned() + if word.text[name.end..].starts_with("\"]") { "\"]" } else { "" };
            let mut found = SourceFinding::new(self.subject(word.at, fate, Some(call)), finding, spelling);
            if let Some((old, before)) = old.filter(|old| old.stop.is_none()).zip(way.owners.old) {
                notes.take(word.at);
                found.finding.to = way.route.and_then(|route| route.to.clone());
                if let Some(text) = respell(&word.text, &old, owner) {
                    found.finding.advice.push(Advice::Respelled(text.clone()));
                    found = found.fixed(fate.limit(Safety::Safe), self.rewriting(word, text));
                } else {
                    let change = &mut found.finding.change;
                    let guess = diff::likely_successor(before.sdk.member, owner.sdk.member, Side::Input, &change.path);
                    found.new_spelling = guess.as_ref().map(PropertyPath::to_string);
                    change.likely_successor = guess.map(Box::new);
                    found.finding.advice.push(Advice::Stale);
                }
                notes.findings.push(found);
                continue;
            }
            let typed = &word.text[name.clone()];
            let names = holders.iter().flat_map(|holder| holder.properties()).map(Property::name).unique();
            let near = nearest(typed, names, |name| name);
            let with = |other: &str| format!("{}{other}{}", &word.text[..name.start], &word.text[name.end..]);
            let slip = sole_slip(typed, &near).map(|other| with(&other));
            found.finding.advice.extend(
                (!near.is_empty()).then(|| Advice::DidYouMean(near.iter().map(|&one| one.to_owned()).collect())),
            );
            found.new_spelling.clone_from(&slip);
            // One list often serves many resources, and a path that names nothing does no harm.
            let is_own = call.at.contains(word.at);
            let is_output = !owner.sdk.member.outputs().find(&found.finding.change.path).is_empty();
            found.finding.change.breaking = is_own && !is_output;
            let corrections = slip.map(|text| self.rewriting(word, text)).unwrap_or_default();
            let mut doubt = Doubt::new(found.fixed(Some(Safety::Unsafe), corrections), owner);
            doubt.is_refused = is_own;
            notes.doubts.push(doubt);
        }
    }

    /// Nothing if the source has escapes in it.
    fn rewriting(&self, word: &Word, text: String) -> Vec<Correction> {
        Vec::from_iter((self.text(word.at) == &*word.text).then_some(Correction::Respell(word.at, text)))
    }
}

/// The path with each name in its new letter case, if that is all that has changed.
fn respell<'a>(path: &str, old: &Traced<'a>, new: &Owner<'a>) -> Option<String> {
    let mut path = path.to_owned();
    for _ in 0..=old.inputs.len() {
        let Some((name, holders)) = trace(&path, new).stop else { return Some(path) };
        let &(_, holder, before) = old.inputs.iter().find(|(range, ..)| *range == name)?;
        let after = holders.into_iter().find_map(|new| respelled(before, holder, new))?;
        path.replace_range(name, after.name());
    }
    None
}

fn trace<'a>(path: &str, owner: &Owner<'a>) -> Traced<'a> {
    let mut traced = Traced { inputs: Vec::new(), stop: None };
    let mut types = vec![owner.sdk.member.inputs()];
    for step in steps(path) {
        let name = step.clone().map(|name| &path[name]);
        let mut holders = Vec::new();
        let mut next = Vec::new();
        while let Some(ty) = types.pop() {
            match (ty.shape(), name) {
                (Shape::Any | Shape::Unknown | Shape::Asset, _) | (Shape::Object(_), None) => return traced,
                (Shape::Union(union), _) => types.extend(union.choices()),
                (Shape::Array(item), None) | (Shape::Map(item), _) => next.push(item),
                (Shape::Array(item), Some(_)) => types.push(item),
                (Shape::Object(object), Some(_)) => holders.push(object),
                _ => {}
            }
        }
        if let Some((range, name)) = step.zip(name) {
            // Python's SDK translates a whole path that is the name of a parameter.
            let is_translated = owner.sdk.language == Language::Python && name == path;
            let named = |holder: Object<'a>| {
                holder.property(name).or_else(|| owner.sdk.property_named(holder, name).filter(|_| is_translated))
            };
            let found = holders.iter().filter_map(|&holder| Some((holder, named(holder)?))).collect_vec();
            next.extend(found.iter().map(|(_, input)| input.ty()));
            traced.inputs.extend(found.first().map(|&(holder, input)| (range.clone(), holder, input)));
            if next.is_empty() {
                return Traced { stop: Some((range, holders)), ..traced };
            }
        }
        types = next.into_iter().unique_by(|ty: &Type| ty.key()).collect();
        if types.is_empty() {
            break;
        }
    }
    traced
}

/// Where each name of `a.b[0]["c.d"].*` is, and `None` for an index or a wildcard.
fn steps(path: &str) -> Vec<Option<Range<usize>>> {
    let mut steps = Vec::new();
    let mut start = 0;
    while let Some(rest) = path.get(start..).filter(|rest| !rest.is_empty()) {
        let (name, length) = if let Some(quoted) = rest.strip_prefix("[\"") {
            let length = quoted.find("\"]").unwrap_or(quoted.len());
            (Some(start + 2..start + 2 + length), length + 4)
        } else if rest.starts_with('[') {
            (None, rest.find(']').map_or(rest.len(), |end| end + 1))
        } else if rest.starts_with('.') {
            start += 1;
            continue;
        } else {
            let length = rest.find(['.', '[']).unwrap_or(rest.len());
            (Some(start..start + length), length)
        };
        steps.push(name.filter(|name| &path[name.clone()] != "*"));
        start += length;
    }
    steps
}
