//! Rewrites the statements that import the SDK.
//!
//! Every new import is a copy of an old one with other words, so it has the file's own style. In
//! `from pulumi_azure_native.network import Subnet, Zone` the *items* are `Subnet` and `Zone`, and the
//! rest is the *frame*. An item whose frame changes joins a statement with that frame, or gets a new one.

use itertools::Itertools;

use super::draft::{Draft, Part};
use super::page::{Page, is_word_character};
use super::references::{Spelling, texts, words};
use super::{Edit, spliced};
use crate::sdk::{GO_REPOSITORY, Language};
use crate::source::{Binding, Import, Location};
use crate::store::Release;

/// One import that takes the place of an old one, or a part of it.
pub struct Form {
    pub spelling: Spelling,
    /// The name to write after `as`, or wherever the language has it. `None` leaves that as it is.
    pub alias: Option<String>,
}

/// What stands before and after the items of a statement.
#[derive(Clone, Default)]
struct Frame(String, String);

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        let meaning = |frame: &Self| {
            format!("{}{}", frame.0, frame.1).replace(|c: char| c.is_whitespace() || "(),;'\"".contains(c), "")
        };
        meaning(self) == meaning(other)
    }
}

/// A place in a list, and what is to stand there.
struct Slot {
    at: Location,
    texts: Vec<String>,
}

struct Statement {
    at: Location,
    /// Whether it can take more items.
    is_list: bool,
    frame: Frame,
    slots: Vec<Slot>,
    /// The items that need another frame, each with the position of the slot that it comes from.
    leaving: Vec<(Frame, usize, String)>,
    /// New statements to follow it.
    added: Vec<(Frame, Vec<String>)>,
}

/// `forms` has a list for each import. `release` is the one that the program is upgraded to, if it is.
pub fn write(draft: &mut Draft, forms: &[Vec<Form>], release: Option<&Release>) {
    let imports = draft.uses.imports.iter().zip(forms).sorted_by_key(|(import, _)| import.item);
    for (file, imports) in &imports.chunk_by(|(import, _)| import.statement.file) {
        let page = draft.page(file);
        let by_statement = imports.chunk_by(|(import, _)| import.statement);
        let statements =
            by_statement.into_iter().map(|(_, own)| Statement::new(draft.language, page, &own.collect_vec(), release));
        let mut statements = statements.collect_vec();
        for position in 0..statements.len() {
            for (frame, slot, text) in std::mem::take(&mut statements[position].leaving) {
                move_item(page, &mut statements, position, frame, slot, text);
            }
        }
        let slots = statements.into_iter().map(|statement| statement.finish(draft, page)).collect_vec();
        let is_next_line = |a: &Slot, b: &Slot| {
            page.text
                .get(a.at.end..b.at.start)
                .is_some_and(|between| between.trim().is_empty() && between.matches('\n').count() == 1)
        };
        let mut slots = slots.into_iter().flatten().collect_vec();
        for run in slots.chunk_by_mut(is_next_line) {
            if matches!(draft.language, Language::Go | Language::Java) {
                keep_sorted(page, run);
            }
            fill(draft, page, run, Part::Statement);
        }
    }
}

/// Finds a place for an item that has to leave the statement at `from`.
fn move_item(page: Page, statements: &mut [Statement], from: usize, frame: Frame, slot: usize, text: String) {
    let is_at_top = |statement: &Statement| page.column(statement.at.start) == 0;
    let is_home = |position: usize| {
        let other = &statements[position];
        let is_near = position == from
            || (is_at_top(other)
                && is_at_top(&statements[from])
                && is_among_imports(page, other.at, statements[from].at));
        other.is_list && other.frame == frame && !other.is_empty() && is_near
    };
    if let Some(home) = (0..statements.len()).find(|&position| is_home(position)) {
        let slots = &mut statements[home].slots;
        let slot = if home == from { slot } else { slots.len() - 1 };
        slots[slot].texts.push(text);
    } else if statements[from].is_empty() {
        statements[from].frame = frame;
        statements[from].slots[slot].texts.push(text);
    } else if let Some((_, texts)) = statements[from].added.iter_mut().find(|(own, _)| *own == frame) {
        texts.push(text);
    } else {
        statements[from].added.push((frame, vec![text]));
    }
}

/// Whether an item can move to `home` and still be imported before its first use.
fn is_among_imports(page: Page, home: Location, from: Location) -> bool {
    let is_import = |line: &str| {
        line.is_empty()
            || ["import ", "from ", " ", "\t", "#", "//", ")", "}"].iter().any(|start| line.starts_with(start))
    };
    page.text.get(from.end..home.start).is_none_or(|between| between.lines().all(is_import))
}

impl Statement {
    fn new(language: Language, page: Page, imports: &[(&Import, &Vec<Form>)], release: Option<&Release>) -> Self {
        let (first, last) = (imports[0].0, imports[imports.len() - 1].0);
        let mut at = first.statement;
        // Go's `import "…"`, without brackets.
        let before = page.text[..at.start].trim_end_matches([' ', '\t']);
        if language == Language::Go && before.ends_with("import") {
            at.start = before.len() - "import".len();
        }
        let is_list = first.item != first.statement
            && first.binding != Binding::Open
            && (imports.len() > 1
                || page.code_before(first.item.start).ends_with(['{', ','])
                || page.code_after(first.item.end).starts_with(',')
                || page.slice(at).starts_with("from "));
        let item_of = |import: &Import| if is_list { import.item } else { at };
        let (head, tail) = (page.at(at.start, item_of(first).start), page.at(item_of(last).end, at.end));
        let frame = Frame(page.slice(head).to_owned(), page.slice(tail).to_owned());
        let mut statement = Self { at, is_list, frame, slots: Vec::new(), leaving: Vec::new(), added: Vec::new() };
        for (position, &(import, forms)) in imports.iter().enumerate() {
            let mut slot = Slot { at: item_of(import), texts: Vec::new() };
            for form in forms {
                let mut edits = form_edits(language, page, import, form);
                if let (Language::Go, Some(release)) = (language, release) {
                    edits.extend(go_major(page, import, form, release).unwrap_or_default());
                }
                edits.sort();
                let inside = |part: Location| {
                    spliced(page.slice(part), part.start, edits.iter().filter(|edit| part.contains(edit.at)))
                };
                let around = |part: Location| {
                    spliced(
                        page.slice(part),
                        part.start,
                        edits.iter().filter(|edit| part.contains(edit.at) && !slot.at.contains(edit.at)),
                    )
                };
                let frame = Frame(around(head), around(tail));
                if frame == statement.frame {
                    slot.texts.push(inside(slot.at));
                } else {
                    statement.leaving.push((frame, position, inside(slot.at)));
                }
            }
            statement.slots.push(slot);
        }
        statement
    }

    fn is_empty(&self) -> bool {
        self.slots.iter().all(|slot| slot.texts.is_empty())
    }

    /// Edits the items of a list. What is returned is for the statement as a whole.
    fn finish(mut self, draft: &mut Draft, page: Page) -> Option<Slot> {
        if !self.is_list {
            return self.slots.pop();
        }
        let items = self.slots[0].at.through(self.slots[self.slots.len() - 1].at);
        let after = page.slice(page.at(items.end, self.at.end)).trim_start();
        let has_other_items = page.code_before(items.start).ends_with(',')
            || after.strip_prefix(',').is_some_and(|rest| rest.trim_start().starts_with(is_word_character))
            || self
                .slots
                .iter()
                .tuple_windows()
                .any(|(a, b)| page.next_code(page.next_code(a.at.end) + 1) < b.at.start);
        if self.is_empty() && !has_other_items {
            return Some(Slot { at: self.at, texts: Vec::new() });
        }
        draft.replace(page.at(self.at.start, items.start), &self.frame.0);
        draft.replace(page.at(items.end, self.at.end), &self.frame.1);
        if draft.language == Language::Python {
            keep_sorted(page, &mut self.slots);
        }
        fill(draft, page, &self.slots, Part::Item);
        let is_alone = page.starts_line(self.at.start) && page.next_code(self.at.end) >= page.line_end(self.at.end);
        let comma = page.comma(items.start);
        let added = self.added.iter().map(|(Frame(head, tail), texts)| {
            format!("{}{head}{}{tail}", between_statements(page, self.at), texts.join(&comma))
        });
        let added: String = added.collect();
        if !added.is_empty() {
            draft.insert(page.file, if is_alone { page.line_end(self.at.end) } else { self.at.end }, added);
        }
        None
    }
}

fn between_statements(page: Page, statement: Location) -> String {
    if page.starts_line(statement.start) {
        format!("{}{}", page.line_break(statement.start), page.indent(statement.start))
    } else if page.slice(statement).ends_with(';') {
        " ".to_owned()
    } else {
        "; ".to_owned()
    }
}

fn has_comment(page: Page, at: Location) -> bool {
    page.has_comment_in(at.start, page.line_end(at.end))
}

/// Sorts a list that was sorted, as gofmt and isort would. A comment pins its neighbours.
fn keep_sorted(page: Page, slots: &mut [Slot]) {
    fn key(text: &str) -> &str {
        text.find('"').map_or(text, |path| &text[path..]).trim_end_matches(['"', ';'])
    }
    let all = slots[0].at.through(slots[slots.len() - 1].at);
    if has_comment(page, all) || !slots.iter().map(|slot| key(page.slice(slot.at))).is_sorted() {
        return;
    }
    let mut texts = slots.iter_mut().flat_map(|slot| std::mem::take(&mut slot.texts)).collect_vec();
    texts.sort_by(|a, b| key(a).cmp(key(b)));
    // What is unchanged stays in its slot, and what is new goes beside it, or into a slot that is free.
    let mut position = 0;
    for text in texts {
        let own = slots[position..].iter().position(|slot| page.slice(slot.at) == text);
        position += own.unwrap_or(0);
        slots[position].texts.push(text);
        position += usize::from(own.is_some() && position + 1 < slots.len());
    }
}

fn fill(draft: &mut Draft, page: Page, slots: &[Slot], part: Part) {
    for Slot { at, texts } in slots {
        let separator = if part == Part::Item { page.comma(at.start) } else { between_statements(page, *at) };
        match &texts[..] {
            [] => draft.remove(*at, part),
            // The comment stays on the line of the import that it is about.
            [own, added @ ..] if has_comment(page, *at) => {
                draft.replace(*at, &added.iter().chain([own]).join(&separator))
            }
            _ => draft.replace(*at, &texts.join(&separator)),
        }
    }
}

/// The edits that turn an import into one of its forms.
fn form_edits(language: Language, page: Page, import: &Import, form: &Form) -> Vec<Edit> {
    let mut spelling = form.spelling.clone();
    // `from sdk.sql import v20211101` becomes `from sdk import sql`.
    if let (Some(namespace), Some(version)) = (&import.path.namespace, &import.path.version)
        && spelling[1].is_none()
        && !import.item.contains(namespace.at)
        && import.item.contains(version.at)
    {
        spelling.swap(0, 1);
    }
    let changed = words(&import.path).zip(spelling).filter(|(word, text)| text.as_deref() != Some(&word.text));
    let mut edits = changed
        .map(|(word, text)| match text {
            Some(text) => Edit { at: word.at, text },
            None => Edit { at: page.at(word.at.start - 1, word.at.end), text: String::new() },
        })
        .collect_vec();
    if let (Some(alias), Binding::Named(old)) = (&form.alias, &import.binding) {
        let insert = |offset, text| Edit { at: page.at(offset, offset), text };
        let is_required = page.slice(import.statement).contains("require(");
        edits.push(match language {
            _ if words(&import.path).all(|word| word.at != old.at) => Edit { at: old.at, text: alias.clone() },
            Language::Go => {
                insert(page.text[..old.at.start].rfind(['"', '`']).unwrap_or(import.item.start), format!("{alias} "))
            }
            Language::TypeScript if is_required => insert(old.at.end, format!(": {alias}")),
            _ => insert(old.at.end, format!(" as {alias}")),
        });
    }
    edits
}

/// The edits that take a Go import to the major version of `release`. Go can mix major versions, so an
/// import of a package that the release lacks stays with the old one, and the program still builds.
fn go_major(page: Page, import: &Import, form: &Form, release: &Release) -> Option<Vec<Edit>> {
    let path = &import.path;
    let major = release.id().version()?.major;
    let is_of_root = |namespace: Location| path.major.as_ref().is_some_and(|major| major.at.start < namespace.start);
    let service = path.namespace.as_ref().filter(|namespace| !is_of_root(namespace.at));
    let has_service = |name: &Option<String>| {
        release.namespaces().is_ok_and(|all| all.iter().any(|own| Some(*own) == name.as_deref()))
    };
    let keeps_version = path.version.is_some() && form.spelling[1].is_some();
    let is_there =
        (service.is_none() || has_service(&form.spelling[0])) && (!keeps_version || release.has_explicit_modules());
    if path.added_package.is_some() || major < 2 || (!is_there && form.spelling == texts(path)) {
        return None;
    }
    if let Some(old) = &path.major {
        return Some(vec![Edit { at: old.at, text: format!("v{major}") }]);
    }
    // 1.x has no major version in its paths, and was in another repository at first.
    let quotes = page.slice(import.item).match_indices(['"', '`']).map(|(offset, _)| import.item.start + offset);
    let (open, close) = quotes.collect_tuple()?;
    let repository = page.at(open + 1, service.map_or(close, |namespace| namespace.at.start - 1));
    let end = service.map_or(close, |namespace| namespace.at.end);
    Some(vec![
        Edit { at: repository, text: GO_REPOSITORY.to_owned() },
        Edit { at: page.at(end, end), text: format!("/v{major}") },
    ])
}

/// What an import of C# or Java would name with this spelling, such as `Pulumi.AzureNative.Dns.Inputs`.
pub fn full_name(draft: &Draft, import: &Import, spelling: &Spelling) -> String {
    let page = draft.page(import.statement.file);
    let edits = form_edits(draft.language, page, import, &Form { spelling: spelling.clone(), alias: None });
    let text = spliced(page.slice(import.statement), import.statement.start, &edits);
    text.trim_end_matches([';', ' ', '*', '.']).rsplit([' ', '\t', '=']).next().unwrap_or_default().to_owned()
}
