//! Snippets that are changed step by step, and collected into one program.
//!
//! [`Work`] holds what the user did, and borrows nothing. An [`Editor`] replays it in the release and the
//! language in sight, and writes a [`Sheet`] after each step.

mod input;
mod paste;
mod program;
mod replay;
mod sheet;
mod work;

use anyhow::{Context, Result, anyhow, ensure};
use foldhash::HashMap;
pub use input::{Entry, Input, Layout, Subscript, TreeStep};
use itertools::Itertools;
use replay::Replayed;
use sheet::KnownWarnings;
pub use sheet::{Sheet, is_placeholder};
pub use work::{Edit, ItemId, Start, Work};
use work::{Item, Standing};

use crate::query::Query;
use crate::query::member::Description;
use crate::schema::Member;
use crate::sdk::Language;
use crate::snippet::{Needs, Starter, Subject};
use crate::store::Release;

/// The user's work as code, with one item of it in sight.
pub struct Editor<'a> {
    query: Query<'a>,
    release: &'a Release,
    language: Language,
    work: Work,
    /// What each item is in the release, if it is there.
    members: HashMap<ItemId, Option<Member<'a>>>,
    replayed: HashMap<ItemId, Replayed<'a>>,
    known_warnings: KnownWarnings,
    /// The program if the current item is in it, and otherwise that item alone.
    sheet: Result<Sheet<'a>>,
    /// The items that the sheet was written from, as they were.
    in_sheet: Vec<Item>,
    layout: Layout,
}

impl<'a> Editor<'a> {
    /// Nothing is written before the first [`Self::visit`].
    pub fn new(query: Query<'a>, release: &'a Release, language: Language, work: Work) -> Self {
        Self {
            query,
            release,
            language,
            work,
            members: HashMap::default(),
            replayed: HashMap::default(),
            known_warnings: KnownWarnings::default(),
            sheet: Err(anyhow!("there is no snippet yet")),
            in_sheet: Vec::new(),
            layout: Layout::default(),
        }
    }

    pub fn into_work(self) -> Work {
        self.work
    }

    /// Brings a member into sight, with whatever was done to it before. `words` are the search that
    /// found it, and choose among its starters and so among its items.
    pub fn visit(&mut self, at: &Description<'a>, language: Language, words: &str) {
        self.switch(at.release, language);
        let is_new_search = !words.is_empty() && std::mem::replace(&mut self.work.words, words.to_owned()) != words;
        let api = at.other_version();
        let mut same = self.work.items.clone();
        same.retain(|item| self.member(item) == Some(at.member) && (item.api == api || !item.is_in_program()));
        let current = self.work.current;
        if is_new_search || same.iter().all(|item| item.id != current) {
            let start = self.start_for(at, words);
            // A search for another starter is for another resource than the program has.
            let is_meant = |item: &Item| match start {
                Start::Default => item.is_work() || item.is_picked,
                _ => item.is_work() && (item.start == start || !item.is_in_program()),
            };
            let best = same
                .into_iter()
                .rev()
                .filter(is_meant)
                .min_by_key(|item| (!item.is_work(), item.start != start, item.id != current));
            self.work.current = match best {
                Some(item) => item.id,
                None => self.work.push(at.release.id(), at.member.token(), start).id,
            };
        }
        let current = self.work.current;
        self.work.items.retain(|item| item.is_work() || item.is_picked || item.id == current);
        self.item_mut().api = api;
        self.rewrite();
    }

    fn switch(&mut self, release: &'a Release, language: Language) {
        if release != self.release || language != self.language {
            *self = Self::new(self.query, release, language, std::mem::take(&mut self.work));
        }
    }

    /// Any error is met again, and shown, when the snippet is written.
    fn start_for(&self, at: &Description<'a>, words: &str) -> Start {
        let subject = Subject::new(self.query.store(), at.release, at.member, at.other_version(), self.language);
        let chosen = |words| Some(subject.as_ref().ok()?.starter_for(words).ok()??.name);
        chosen(words).filter(|&name| Some(name) != chosen("")).map_or(Start::Default, Start::Starter)
    }

    /// The release that Pulumi code is written for while `release` is in sight. For the catalog it is the newest.
    pub fn provider(&self, release: &'a Release) -> Result<&'a Release> {
        if release.is_catalog() { self.query.store().newest() } else { Ok(release) }
    }

    /// The release in sight. But what a generic resource needs, such as its group, is a resource of the provider.
    fn release_of(&self, item: &Item) -> &'a Release {
        let is_providers = item.standing == Standing::Needed && self.language.is_pulumi();
        if is_providers { self.provider(self.release).unwrap_or(self.release) } else { self.release }
    }

    fn member(&mut self, item: &Item) -> Option<Member<'a>> {
        let (query, release) = (self.query, self.release_of(item));
        *self.members.entry(item.id).or_insert_with(|| {
            let home = query.store().find(&item.release).unwrap_or(release);
            let member = home.member(&item.token).ok()??;
            if home == release { Some(member) } else { Some(query.same_member_in(home, member, release).ok()??.member) }
        })
    }

    fn item(&self) -> Option<&Item> {
        self.work.item(self.work.current)
    }

    fn item_mut(&mut self) -> &mut Item {
        self.work.item_mut(self.work.current).expect("a member was visited")
    }

    fn replay(&mut self, item: &Item) -> Result<()> {
        if self.replayed.get(&item.id).is_some_and(|replayed| replayed.item == *item) {
            return Ok(());
        }
        let former = self.replayed.remove(&item.id).filter(|former| former.item.api == item.api);
        let subject = match former {
            Some(former) => former.subject,
            None => {
                self.known_warnings.retain(|(id, ..), _| *id != item.id);
                let member = self.member(item).with_context(|| format!("it is not in release {}", self.release))?;
                Subject::new(self.query.store(), self.release_of(item), member, item.api, self.language)?
            }
        };
        self.replayed.insert(item.id, Replayed::new(item, subject)?);
        Ok(())
    }

    /// The items that share a sheet with this one.
    fn items_with(&self, id: ItemId) -> Vec<Item> {
        match self.work.item(id) {
            Some(item) if item.is_in_program() && self.language.is_pulumi() => self.work.program().cloned().collect(),
            alone => alone.into_iter().cloned().collect(),
        }
    }

    /// An item that cannot be written here is left out with a warning, unless it is the `main` one.
    fn write(&mut self, main: ItemId, needs: Needs) -> Result<Sheet<'a>> {
        let items = self.items_with(main);
        let mut warnings = Vec::new();
        for item in &items {
            match self.replay(item) {
                Err(error) if item.id == main => return Err(error),
                Err(error) => warnings.push(format!("{} is left out: {error:#}.", item.token.short())),
                Ok(()) => {}
            }
        }
        let parts = items.iter().filter_map(|item| self.replayed.get(&item.id)).collect_vec();
        Sheet::write(&parts, needs, warnings, &mut self.known_warnings)
    }

    fn rewrite(&mut self) {
        self.replayed.retain(|&id, _| self.work.item(id).is_some());
        // Going from one resource of a program to another changes no code.
        let items = self.items_with(self.work.current);
        if items != self.in_sheet || self.name().is_none() {
            self.sheet = self.write(self.work.current, Needs::Placeholders);
            self.in_sheet = items;
        }
        let inputs = self.sheet.as_ref().ok().and_then(|sheet| Some(&sheet.declaration(self.work.current)?.inputs));
        self.layout = inputs.zip(self.current()).map(|(inputs, own)| Layout::new(inputs, own)).unwrap_or_default();
    }

    /// One step that can be undone. If it fails, or spoils the code as a cycle would, nothing changes.
    fn step(&mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let was_written = self.sheet.is_ok();
        self.work.remember();
        let outcome = change(self).and_then(|()| {
            self.rewrite();
            if was_written { self.written().map(drop) } else { Ok(()) }
        });
        if outcome.is_err() {
            self.undo();
        }
        outcome
    }

    /// False if there is nothing to undo.
    pub fn undo(&mut self) -> bool {
        let was_undone = self.work.restore();
        self.rewrite();
        was_undone
    }

    fn current(&self) -> Option<&Replayed<'a>> {
        self.replayed.get(&self.work.current)
    }

    fn written(&self) -> Result<(&Sheet<'a>, &Replayed<'a>)> {
        let sheet = self.sheet.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        Ok((sheet, self.current().context("there is no snippet yet")?))
    }

    pub fn sheet(&self) -> Result<&Sheet<'a>, &anyhow::Error> {
        self.sheet.as_ref()
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn id(&self) -> ItemId {
        self.work.current
    }

    /// The current item's logical name.
    pub fn name(&self) -> Option<&str> {
        Some(&self.sheet.as_ref().ok()?.declaration(self.work.current)?.name)
    }

    /// The member whose inputs can be set. In Bicep it is the catalog's.
    pub fn shape(&self) -> Option<Member<'a>> {
        Some(self.current()?.subject.shape())
    }

    pub fn starter(&self) -> Option<&Starter> {
        self.current()?.starter.as_ref()
    }

    /// Those that hold here, the default first.
    pub fn starters(&self) -> Result<Vec<Starter>> {
        self.written()?.1.subject.starters()
    }

    pub fn is_minimal(&self) -> bool {
        self.item().is_some_and(|item| item.start == Start::Minimal)
    }

    pub fn is_all(&self) -> bool {
        self.current().is_some_and(|current| current.selection.is_all())
    }

    pub fn is_edited(&self) -> bool {
        self.item().is_some_and(|item| !item.edits.is_empty())
    }

    pub fn is_in_program(&self) -> bool {
        self.item().is_some_and(Item::is_in_program)
    }

    pub fn program_size(&self) -> usize {
        self.work.program().count()
    }

    /// The row at the end of this way down the current item's tree.
    pub fn input(&self, trail: &[TreeStep<'a>]) -> Result<Input<'_, 'a>> {
        let (sheet, current) = self.written()?;
        let declaration = sheet.declaration(self.work.current).context("there is no snippet yet")?;
        Ok(trail.iter().fold(Input::top(sheet, declaration, &current.selection), Input::enter))
    }

    /// The code of one property, to paste into existing code.
    pub fn property_code(&self, trail: &[TreeStep<'a>]) -> Result<String> {
        let (input, (_, current)) = (self.input(trail)?, self.written()?);
        ensure!(!input.path.is_empty(), "select a property first");
        let mut selection = current.selection.clone();
        for edit in if input.is_included { Vec::new() } else { input.tick()? } {
            replay::apply(&edit, &current.subject, &mut selection)?;
        }
        current.subject.property(&selection, &input.path)
    }

    pub fn edit(&mut self, mut edits: Vec<Edit>) -> Result<()> {
        let (sheet, current) = self.written()?;
        let mut selection = current.selection.clone();
        edits.iter().try_for_each(|edit| replay::apply(edit, &current.subject, &mut selection))?;
        if selection == current.selection {
            return Ok(());
        }
        let names = sheet.names().map(|(id, name)| (name.to_owned(), id)).collect::<HashMap<_, _>>();
        self.step(|editor| {
            // A name that was made up must not change once something refers to it.
            for name in edits.iter_mut().flat_map(replay::names_in) {
                let owner = names.get(name).and_then(|&id| editor.work.item_mut(id));
                owner.with_context(|| format!("nothing in this program has the name {name:?}"))?.name =
                    Some(name.clone());
            }
            editor.item_mut().edits.extend(edits);
            Ok(())
        })
    }

    /// The user's edits stay, on top of the new start.
    pub fn start_from(&mut self, start: Start) -> Result<()> {
        self.change_item(|item| {
            item.start = start;
            item.is_picked = true;
        })
    }

    /// Drops the user's edits, and begins from `start` if there is one.
    pub fn reset(&mut self, start: Option<Start>) -> Result<()> {
        self.change_item(|item| {
            item.start = start.unwrap_or(item.start);
            item.is_picked |= start.is_some();
            item.edits.clear();
            item.notes.clear();
        })
    }

    fn change_item(&mut self, change: impl FnOnce(&mut Item)) -> Result<()> {
        self.step(|editor| {
            change(editor.item_mut());
            Ok(())
        })
    }
}
