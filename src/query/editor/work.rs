//! What the user has done to snippets, by names that mean the same in any store, release and language.

use crate::schema::{ApiVersion, ReleaseId, Token};
use crate::snippet::Setting;

/// How many steps can be undone.
const MAX_HISTORY: usize = 200;

/// One change to a resource. Its path is resolved anew for each shape, so it may be in any spelling.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Tick(String),
    Set(String, Setting),
    /// A union's path, and the label of a variant.
    Variant(String, String),
    Remove(String),
    ToggleAll,
}

/// What a resource begins from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    /// The first starter that holds, if any does.
    Default,
    Starter(&'static str),
    Minimal,
}

/// It stays the same for as long as its resource is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ItemId(usize);

/// Where an item stands to the program.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Apart,
    Added,
    /// In the program because another needs it. Such a function exports nothing.
    Needed,
}

/// A resource or a function call. It holds edits rather than values, since a starter differs between
/// releases, and a path between Pulumi and ARM.
#[derive(Clone, PartialEq)]
pub(super) struct Item {
    pub id: ItemId,
    /// The release in which `token` names it.
    pub release: ReleaseId,
    pub token: Token,
    pub api: Option<ApiVersion>,
    pub start: Start,
    /// Whether the user picked the start, rather than a search.
    pub is_picked: bool,
    pub name: Option<String>,
    pub edits: Vec<Edit>,
    /// The items that it waits for without referring to them. Each has a name.
    pub after: Vec<ItemId>,
    /// What a conversion lost or guessed.
    pub notes: Vec<String>,
    pub standing: Standing,
}

impl Item {
    pub fn is_in_program(&self) -> bool {
        self.standing != Standing::Apart
    }

    /// Whether losing it would cost the user more than picking a starter again.
    pub fn is_work(&self) -> bool {
        self.is_in_program() || self.name.is_some() || !self.edits.is_empty()
    }
}

/// The program, and each resource that was changed apart from it.
#[derive(Clone, Default)]
pub struct Work {
    /// Those of the program are in the order in which they joined it.
    pub(super) items: Vec<Item>,
    pub(super) current: ItemId,
    /// The search words that last had a say in the starter.
    pub(super) words: String,
    last_id: usize,
    history: Vec<(Vec<Item>, ItemId)>,
    /// Each text that was offered to the user, with the items as they were in it.
    pub(super) exports: Vec<(String, Vec<Item>)>,
}

impl Work {
    /// Adds an item that stands apart, at the end.
    pub(super) fn push(&mut self, release: &ReleaseId, token: Token, start: Start) -> &mut Item {
        self.last_id += 1;
        self.items.push(Item {
            id: ItemId(self.last_id),
            release: release.clone(),
            token,
            api: None,
            start,
            is_picked: false,
            name: None,
            edits: Vec::new(),
            after: Vec::new(),
            notes: Vec::new(),
            standing: Standing::Apart,
        });
        self.items.last_mut().expect("one was just pushed")
    }

    pub(super) fn item(&self, id: ItemId) -> Option<&Item> {
        self.items.iter().find(|item| item.id == id)
    }

    pub(super) fn item_mut(&mut self, id: ItemId) -> Option<&mut Item> {
        self.items.iter_mut().find(|item| item.id == id)
    }

    pub(super) fn program(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_in_program())
    }

    /// Makes the current item the program's last, unless it is in the program.
    pub(super) fn join(&mut self) {
        if let Some(position) = self.items.iter().position(|item| item.id == self.current && !item.is_in_program()) {
            let item = self.items.remove(position);
            self.items.push(Item { standing: Standing::Added, ..item });
        }
    }

    pub(super) fn remember(&mut self) {
        if self.history.len() == MAX_HISTORY {
            self.history.remove(0);
        }
        self.history.push((self.items.clone(), self.current));
    }

    /// Goes back to what was last remembered. False if nothing is.
    pub(super) fn restore(&mut self) -> bool {
        self.history.pop().map(|before| (self.items, self.current) = before).is_some()
    }
}
