//! Ticking inputs, and writing the code again.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::render::{Line, markdown, style};
use crate::schema::Shape;
use crate::schema::tree::{self, Node};
use crate::snippet::{self, Language, Selection, Subject};
use crate::tui::app::App;
use crate::tui::geometry::{Geometry, text_area};
use crate::tui::keys::{Action, View};
use crate::tui::state::{Choice, Code, Drafted, Page, Picker};

impl App {
    pub(super) fn act_on_snippet(&mut self, action: Action) {
        let language = self.language();
        let Some(page) = &mut self.page else { return };
        match action {
            Action::Toggle => self.tick_selected(),
            Action::Accept => self.pick_value(),
            Action::TickAll => self.reselect(|selection| selection.set_all(!selection.is_all())),
            Action::UntickAll => self.reselect(|selection| *selection = Selection::default()),
            Action::NextLanguage => {
                let is_catalog = page.release.is_catalog();
                let mut later = Language::ALL.into_iter().cycle().skip(language as usize + 1);
                self.language = later.find(|language| !(is_catalog && language.is_pulumi())).unwrap_or(language);
                (page.code, self.detail_scroll) = (None, 0);
            }
            Action::Examples => (page.shows_examples, page.code, self.detail_scroll) = (!page.shows_examples, None, 0),
            _ => self.act_on_tree(action),
        }
    }

    pub(super) fn settle_snippet(&mut self) {
        let (store, language) = (self.setup.store, self.language());
        let Some(page) = self.page.as_mut().filter(|page| self.view == View::Snippet && page.code.is_none()) else {
            return;
        };
        let write = |page: &Page| {
            let subject = Subject::new(store, page.release, page.member, page.api, language)?;
            let drafted = Drafted::try_new(subject, |subject| subject.draft(&page.selection))?;
            Ok(match (page.shows_examples, examples(page, language)) {
                (true, examples) => Code { text: examples?, examples: None, drafted },
                (false, examples) => Code { text: drafted.borrow_dependent().code(), examples: examples.ok(), drafted },
            })
        };
        page.code = Some(write(page));
    }

    /// Changes the selection, and scrolls the code to the first line that this changes.
    fn reselect(&mut self, change: impl FnOnce(&mut Selection)) {
        let Some(page) = &mut self.page else { return };
        change(&mut page.selection);
        page.shows_examples = false;
        let before = page.code.take().and_then(Result::ok).map(|code| code.text).unwrap_or_default();
        self.settle_snippet();
        let Some(Ok(code)) = self.page.as_ref().and_then(|page| page.code.as_ref()) else { return };
        // Counted from the end, since a new import at the top is not what the user is looking for.
        let same_at_end = code.text.lines().rev().zip(before.lines().rev()).take_while(|(new, old)| new == old).count();
        let (length, grown) =
            (code.text.lines().count(), code.text.lines().count().saturating_sub(before.lines().count()));
        let height = usize::from(text_area(Geometry::of(self).detail).height);
        let (first, end) = ((length - same_at_end).saturating_sub(grown.max(1)), length - same_at_end);
        if end > 0 && (first < self.detail_scroll || end + 2 > self.detail_scroll + height) {
            self.detail_scroll = first.saturating_sub(height / 3);
        }
    }

    fn tick_selected(&mut self) {
        let Some(page) = &self.page else { return };
        let (trail, path) = (page.tree.trail(page.tree.cursor.row), page.tree.selected_path());
        let is_in = page.includes(&trail);
        match trail.last() {
            None => self.act_on_snippet(Action::TickAll),
            Some(Node::Property(property)) if is_in && property.is_required() => {
                self.say(format!("{} is required, so it stays.", property.name()))
            }
            Some(_) if is_in => self.reselect(|selection| selection.untick(&path)),
            Some(_) => self.reselect(|selection| select(selection, &trail)),
        }
    }

    fn pick_value(&mut self) {
        let Some(page) = &self.page else { return };
        let (trail, path) = (page.tree.trail(page.tree.cursor.row), page.tree.selected_path());
        let Some(&Node::Property(property)) = trail.last() else { return self.tick_selected() };
        let choice = |name: String, meaning: Option<&str>, choose: fn(&mut Selection, &str, &str)| {
            let (trail, path, value) = (trail.clone(), path.clone(), name.clone());
            Choice::new(
                name,
                Line::styled(meaning.map(markdown::first_line).unwrap_or_default(), style::FAINT),
                move |app| {
                    app.reselect(|selection| {
                        select(selection, &trail);
                        choose(selection, &path, &value);
                    });
                },
            )
        };
        let ty = property.ty();
        let mut choices = ty
            .enum_values()
            .iter()
            .map(|it| choice(it.value().to_string(), it.description(), Selection::choose_value))
            .collect_vec();
        if ty.objects().len() > 1 {
            choices.extend(
                ty.variants().iter().map(|it| choice(it.label(), it.object.description(), Selection::choose_variant)),
            );
        } else if matches!(ty.shape(), Shape::Boolean) {
            choices.extend([true, false].map(|value| choice(value.to_string(), None, Selection::choose_value)));
        }
        match choices.is_empty() || property.constant().is_some() {
            true if Node::Property(property).has_children() => self.act_on_tree(Action::Toggle),
            true => self.tick_selected(),
            false => self.open_picker(Picker::new(
                &path,
                choices,
                page.selection.value(&path).or(page.selection.variant(&path)),
            )),
        }
    }

    /// The selected property's own code.
    pub(super) fn selected_property_code(page: &Page) -> Result<String> {
        let trail = page.tree.trail(page.tree.cursor.row);
        ensure!(!page.tree.selected_path().is_empty(), "select a property first");
        let mut selection = page.selection.clone();
        select(&mut selection, &trail);
        page.code()?.drafted.borrow_owner().property(&selection, &page.tree.selected_path())
    }
}

/// Ticks a row, and picks each variant on the way to it.
fn select(selection: &mut Selection, trail: &[Node]) {
    for (path, node) in tree::paths_along(trail) {
        match node {
            Node::Property(_) => selection.tick(&path),
            Node::Variant(variant) => selection.choose_variant(&path, &variant.label()),
        }
    }
}

fn examples(page: &Page, language: Language) -> Result<String> {
    snippet::examples_code(page.member, language).with_context(|| {
        format!(
            "No {} example is held. `azx fetch {} --source schema` gets upstream's.",
            language.title(),
            page.release
        )
    })
}
