//! Respells keys, attributes and strings, and removes entries.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::draft::{Draft, Part};
use super::page::Page;
use crate::check::program::{Correction, SourceFinding};
use crate::sdk::Language;
use crate::sdk::case::is_identifier;
use crate::source::{Call, Location, Value, ValueKind};

/// The calls that each key, entry and text reaches.
type Reach<'d> = HashMap<Location, Vec<&'d Call>>;

pub fn write(draft: &mut Draft, findings: &[&SourceFinding]) {
    let place = |correction: &Correction| match *correction {
        Correction::Respell(at, _) | Correction::RemoveEntry(at) => Some(at),
        _ => None,
    };
    let places = draft.corrections.iter().filter_map(|correction| place(correction)).counts();
    if places.is_empty() {
        return;
    }
    let mut reach = Reach::default();
    for call in &draft.uses.calls {
        visit(&call.inputs, &mut HashSet::default(), &mut |at| {
            if places.contains_key(&at) {
                reach.entry(at).or_default().push(call);
            }
        });
    }
    let askers = findings.iter().flat_map(|found| super::corrections(found).iter().zip(std::iter::repeat(found)));
    let askers = askers.into_group_map();
    for correction in draft.corrections.clone() {
        let Some(at) = place(correction) else { continue };
        let calls = reach.get(&at).map_or(&[][..], Vec::as_slice);
        // What two kinds of resource share can change only if both ask for it.
        let askers = askers[correction].iter().map(|found| &found.subject.token).unique().count();
        let callees = calls.iter().map(|call| super::references::texts(&draft.uses[call.callee].path)).unique().count();
        let is_written = places[&at] == 1
            && callees <= askers
            && draft.is_understood(at.file)
            && match correction {
                Correction::Respell(_, text) => !is_read_back(draft, at, calls, &places) && respell(draft, at, text),
                _ => !is_read_back(draft, key_of(calls, at), calls, &places) && remove(draft, at),
            };
        if !is_written {
            draft.declined.insert(correction);
        }
    }
}

/// Calls `found` with each key, entry and text in a value. Values share their parts, so `seen` keeps this linear.
fn visit(value: &Value, seen: &mut HashSet<*const ()>, found: &mut impl FnMut(Location)) {
    match &value.kind {
        ValueKind::Text(_) => found(value.at),
        ValueKind::List(items) | ValueKind::OneOf(items) if seen.insert(items.as_ptr().cast()) => {
            items.iter().for_each(|item| visit(item, seen, found));
        }
        ValueKind::Object(object) if seen.insert(std::sync::Arc::as_ptr(object).cast()) => {
            for field in &object.fields {
                field.other_keys.iter().chain([&field.key]).for_each(|key| found(key.at));
                found(field.entry);
                visit(&field.value, seen, found);
            }
        }
        _ => {}
    }
}

/// The key of an entry that reaches some call.
fn key_of(calls: &[&Call], entry: Location) -> Location {
    let mut key = entry;
    if let Some(call) = calls.first() {
        visit(&call.inputs, &mut HashSet::default(), &mut |at| {
            if entry.contains(at) && (key == entry || at.start < key.start) {
                key = at;
            }
        });
    }
    key
}

/// Whether the program may take a key of its own object out again, as `settings.oldName` does. An
/// object that is written inside its call cannot be read.
fn is_read_back(
    draft: &Draft,
    key: Location,
    calls: &[&Call],
    changed: &std::collections::HashMap<Location, usize>,
) -> bool {
    if calls.iter().all(|call| call.at.contains(key)) {
        return false;
    }
    let is_read = |page: Page, at: Location| {
        let before = &page.text[..at.start];
        page.is_attribute(at) || ["[\"", "['", "get(\"", "get('"].iter().any(|start| before.ends_with(start))
    };
    let is_changed = |at: Location| at == key || changed.keys().any(|place| place.contains(at));
    let name = draft.page(key.file).slice(key);
    // In Java a call of a builder looks like a read.
    draft.language != Language::Java
        && draft.pages().any(|page| page.words(name).any(|at| is_read(page, at) && !is_changed(at)))
}

fn respell(draft: &mut Draft, at: Location, text: &str) -> bool {
    let page = draft.page(at.file);
    let is_quoted = page.text[..at.start].ends_with(['"', '\'', '`']) || page.is_in_string(at.start);
    if text.contains(['"', '\'', '`', '\\', '\n', '{']) {
        return false;
    }
    let is_key = draft.language == Language::TypeScript && !is_quoted && !page.is_attribute(at);
    if !is_key {
        let fits = is_quoted || draft.language == Language::Yaml || is_identifier(&text.replace('$', "_"));
        if fits {
            draft.replace(at, text);
        }
        return fits;
    }
    let key = if is_identifier(text) { text.to_owned() } else { format!("\"{text}\"") };
    if page.code_after(at.end).starts_with([':', '?']) {
        draft.replace(at, &key);
    } else {
        // A shorthand is also the name of a variable.
        draft.replace(at, &format!("{key}: {}", page.slice(at)));
    }
    true
}

fn remove(draft: &mut Draft, entry: Location) -> bool {
    let page = draft.page(entry.file);
    let entry = page.at(entry.start, page.code_before(entry.end).len().max(entry.start));
    let (before, after) = (page.code_before(entry.start), page.code_after(entry.end));
    let is_listed = before.ends_with(['(', '{', ',']) && after.starts_with([',', ')', '}']);
    let part = match draft.language {
        Language::Go if leaves_a_name_unused(draft, entry) => return false,
        _ if is_listed => Part::Item,
        Language::Yaml => Part::BlockEntry,
        // Of `builder.a(1);` only `builder;` would be left.
        Language::Java if after.starts_with(';') && !before.ends_with(')') => return false,
        Language::Java | Language::Python => Part::Statement,
        // The body of an `if` without braces, or a part of an expression.
        _ if is_bare_body(page, entry) || after.starts_with([')', ',']) => return false,
        _ => Part::Statement,
    };
    draft.remove(entry, part);
    true
}

fn is_bare_body(page: Page, statement: Location) -> bool {
    let before = page.code_before(statement.start);
    let line = before[page.line_start(before.len())..].trim_start_matches([' ', '\t', '}']);
    let is_header = ["if", "else", "for", "while"].iter().any(|keyword| line.starts_with(keyword));
    let is_deeper = page.column(statement.start) > page.indent(before.len()).len();
    !before.ends_with([';', '{', '}']) && (is_header || is_deeper)
}

/// Go refuses a variable or an import that nothing uses. The SDK's own imports are dropped in time.
fn leaves_a_name_unused(draft: &Draft, entry: Location) -> bool {
    let page = draft.page(entry.file);
    let is_import = |at: Location| draft.uses.references.iter().any(|reference| reference.head == at);
    let is_last_use = |at: Location| {
        let mut others =
            page.mentions(page.slice(at)).filter(|&other| !entry.contains(other) && !draft.is_removed(other));
        // A variable is also mentioned where it is declared, but a package is not.
        let declarations = usize::from(!page.text[at.end..].starts_with('.') || is_variable(page, page.slice(at)));
        others.nth(declarations).is_none()
    };
    let is_own =
        |name: &str| name.starts_with(char::is_lowercase) && !Language::Go.is_keyword(name) && name != "string";
    page.names_in(entry).any(|at| is_own(page.slice(at)) && !is_import(at) && is_last_use(at))
}

fn is_variable(page: Page, name: &str) -> bool {
    page.mentions(name).any(|at| !page.text[at.end..].starts_with('.'))
}
