//! What can lie over the panes and take the keys.

use std::rc::Rc;

use crate::render::Line;
use crate::tui::app::App;
use crate::tui::cursor::Cursor;
use crate::tui::field::Field;

pub enum Overlay {
    Pager { text: Paged, scroll: usize },
    Picker(Picker),
    Prompt(Prompt),
}

pub enum Paged {
    Help,
    /// Text with nothing around it, to select with the mouse.
    Bare(String),
    /// What `azx check` says of the open stack.
    Findings(Vec<Line<'static>>),
}

#[derive(Clone)]
pub struct Choice {
    /// What the typed text is matched against.
    pub name: String,
    pub remark: Line<'static>,
    pub choose: Rc<dyn Fn(&mut App)>,
}

impl Choice {
    pub fn new(name: impl ToString, remark: impl Into<Line<'static>>, choose: impl Fn(&mut App) + 'static) -> Self {
        Self { name: name.to_string(), remark: remark.into(), choose: Rc::new(choose) }
    }
}

pub struct Picker {
    pub title: String,
    pub field: Field,
    pub shown: Vec<Choice>,
    pub cursor: Cursor,
    all: Vec<Choice>,
    /// Makes a choice of typed text that the list lacks.
    of_typed: fn(&str) -> Option<Choice>,
}

impl Picker {
    pub fn new(title: impl ToString, choices: Vec<Choice>, selected: Option<&str>) -> Self {
        let cursor = Cursor::at(choices.iter().position(|choice| Some(choice.name.as_str()) == selected).unwrap_or(0));
        Self {
            title: title.to_string(),
            field: Field::default(),
            shown: choices.clone(),
            cursor,
            all: choices,
            of_typed: |_| None,
        }
    }

    pub fn or_typed(self, of_typed: fn(&str) -> Option<Choice>) -> Self {
        Self { of_typed, ..self }
    }

    /// The size that the picker keeps, however much is filtered out.
    pub fn choices(&self) -> &[Choice] {
        &self.all
    }

    /// Lists the names that hold the typed text: the exact one first, then those that start with it.
    pub fn narrow(&mut self) {
        let typed = self.field.text().trim().to_lowercase();
        let extra = (self.of_typed)(&typed);
        let exact = extra.as_ref().map_or(typed.clone(), |extra| extra.name.to_lowercase());
        let rank = |choice: &Choice| match choice.name.to_lowercase() {
            name if name == exact => Some(0),
            name => name.find(&typed).map(|start| 1 + start.min(1)),
        };
        self.shown = self.all.iter().filter(|choice| rank(choice).is_some()).cloned().collect();
        self.shown.sort_by_cached_key(rank);
        self.shown.extend(extra.filter(|extra| self.all.iter().all(|choice| choice.name != extra.name)));
        self.cursor = Cursor::default();
    }
}

/// A line of input in place of the footer.
pub struct Prompt {
    pub label: &'static str,
    pub field: Field,
    /// Whether `apply` follows each key, and is called with nothing on cancel.
    pub is_live: bool,
    pub apply: fn(&mut App, &str),
}
