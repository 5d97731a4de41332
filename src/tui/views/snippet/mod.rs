//! The inputs to set, beside the code that they give.

mod code;
mod pane;
mod program;

use anyhow::{anyhow, bail};
pub use pane::SnippetPane;

use crate::query::editor::{Edit as Change, Editor, Entry, Input, ItemId, Start, Subscript, Work};
use crate::query::snippet::language_after;
use crate::render::markdown;
use crate::schema::Side;
use crate::tui::prelude::*;
use crate::tui::views::properties;

/// What a picker or a prompt of this view was answered with.
#[derive(Clone)]
pub enum Answer {
    Changes(Vec<Change>),
    /// It is about the selected row.
    Typed(Question, String),
    Start(Start),
    Reset,
    GoTo(ItemId),
}

/// What is being typed.
#[derive(Clone, Copy)]
pub enum Question {
    Text,
    Code,
    Key,
    Name,
}

/// Unlike a page, it lasts for the whole session. Writing code is quick, so it needs no job.
pub struct SnippetView<'a> {
    pub editor: Editor<'a>,
    /// Upstream's, for the member in sight.
    examples: Result<String>,
    shows_examples: bool,
    /// The line of the code that has the selected row.
    marked: Option<usize>,
}

impl<'a> SnippetView<'a> {
    pub fn new(work: Work, cx: &Context<'a>) -> Self {
        let editor = Editor::new(cx.query, cx.release, cx.language(), work);
        Self { editor, examples: Ok(String::new()), shows_examples: false, marked: None }
    }

    /// `words` are the search that found the page, if one did.
    pub fn settle(&mut self, page: &mut Page<'a>, words: &str, cx: &Context<'a>) {
        if !std::mem::replace(&mut page.has_snippet, true) {
            self.editor.visit(&page.at, cx.language(), words);
            self.examples = cx.query.examples(page.at.release, page.at.member, cx.language());
            self.marked = None;
        }
        // Bicep's inputs are the catalog's, not Pulumi's.
        page.tree.adapt(self.editor.shape().unwrap_or(page.at.shape), &[Side::Input], self.editor.layout());
    }

    pub fn act(&mut self, action: Action, page: &mut Page<'a>, cx: &mut Context<'a>) -> Result<()> {
        let is_at_top = page.tree.selected().node.is_none();
        if !matches!(action, Action::Examples | Action::NextLanguage) {
            self.shows_examples = false;
        }
        match action {
            Action::Toggle | Action::TickAll if is_at_top || action == Action::TickAll => {
                self.editor.edit(vec![Change::ToggleAll])?
            }
            Action::Toggle if !self.selected(page)?.is_included => self.editor.edit(self.selected(page)?.tick()?)?,
            Action::Remove if is_at_top => self.act_on_program(Action::LeaveProgram, page, cx)?,
            Action::Toggle | Action::Remove => self.remove(page, cx)?,
            Action::Accept if is_at_top => ask(Question::Name, self.editor.name().unwrap_or_default(), cx),
            Action::Accept => self.enter_value(page, cx)?,
            Action::AddItem => self.insert(page, cx)?,
            Action::Expression => ask(Question::Code, &self.selected(page)?.code()?, cx),
            Action::UntickAll => self.editor.reset(Some(Start::Minimal))?,
            Action::NextLanguage => {
                cx.ui.language = Some(language_after(cx.language()));
                cx.ui.detail_scroll = 0;
                page.has_snippet = false;
            }
            Action::Examples => {
                self.shows_examples = !self.shows_examples;
                self.marked = None;
                cx.ui.detail_scroll = 0;
            }
            Action::PickStarter
            | Action::PickReference
            | Action::JoinProgram
            | Action::AddNeeds
            | Action::LeaveProgram
            | Action::PickResource
            | Action::CycleResource(_)
            | Action::Undo => self.act_on_program(action, page, cx)?,
            _ => properties::act(&mut page.tree, action, cx),
        }
        Ok(())
    }

    pub fn take(&mut self, answer: Answer, page: &mut Page<'a>, cx: &mut Context<'a>) -> Result<()> {
        match answer {
            Answer::Changes(changes) => self.editor.edit(changes),
            // What was refused stays in its field, to be put right.
            Answer::Typed(question, text) => {
                self.take_typed(question, &text, page, cx).inspect_err(|_| ask(question, &text, cx))
            }
            Answer::Start(start) => self.editor.start_from(start),
            Answer::Reset => self.editor.reset(None),
            Answer::GoTo(id) => self.editor.go_to(id).and_then(|()| self.follow_item(page, cx)),
        }
    }

    fn take_typed(&mut self, question: Question, text: &str, page: &mut Page<'a>, cx: &mut Context<'a>) -> Result<()> {
        let input = self.selected(page)?;
        match question {
            Question::Name => self.editor.rename(text.trim()),
            Question::Code => self.editor.edit(input.set_code(text)?),
            Question::Key => self.add_row(input.add_key(text)?, page, cx),
            Question::Text => match input.entry()? {
                // A field shows no line ends, so text that was only looked at must not be set from it.
                Entry::Text(before) if Field::new_long(&before).text() == text && input.is_included => Ok(()),
                _ if text.is_empty() && !input.is_included => self.editor.edit(input.tick()?),
                _ => self.editor.edit(input.set_text(text)?),
            },
        }
    }

    fn selected(&self, page: &Page<'a>) -> Result<Input<'_, 'a>> {
        self.editor.sheet().map_err(|error| anyhow!(remedy::explain(error)))?;
        self.editor.input(&page.tree.steps(page.tree.cursor.row))
    }

    fn remove(&mut self, page: &Page<'a>, cx: &mut Context) -> Result<()> {
        let input = self.selected(page)?;
        if input.is_required() {
            cx.say(format!("{} is required, so it stays.", input.path));
            return Ok(());
        }
        self.editor.edit(input.remove()?)
    }

    fn enter_value(&mut self, page: &mut Page<'a>, cx: &mut Context<'a>) -> Result<()> {
        let input = self.selected(page)?;
        match input.entry()? {
            Entry::Text(text) => ask(Question::Text, &text, cx),
            Entry::Code(code) => ask(Question::Code, &code, cx),
            Entry::Direct(changes) => self.editor.edit(changes)?,
            Entry::FirstItem => self.add_row(input.add_item()?, page, cx)?,
            Entry::FirstKey => ask(Question::Key, "", cx),
            Entry::Below => page.tree.toggle(),
            Entry::Choice { offers, chosen, is_open } => {
                let choices = offers.into_iter().map(|offer| {
                    let meaning = offer.description.map(markdown::first_line).unwrap_or_default();
                    Choice::new(offer.name, meaning.into(), Command::Answer(Answer::Changes(offer.edits)))
                });
                let picker = Picker::new(&input.path, choices).at(&chosen);
                if is_open { picker.or_typed(unlisted_choice) } else { picker }.open(cx);
            }
        }
        Ok(())
    }

    /// Adds to the nearest list or map, at or above the selected row.
    fn insert(&mut self, page: &mut Page<'a>, cx: &mut Context<'a>) -> Result<()> {
        let steps = page.tree.steps(page.tree.cursor.row);
        for depth in (1..=steps.len()).rev() {
            let input = self.editor.input(&steps[..depth])?;
            if input.is_list() || input.is_map() {
                page.tree.select_labels(steps[..depth].iter().map(|step| step.label()));
                if input.is_list() {
                    return self.add_row(input.add_item()?, page, cx);
                }
                ask(Question::Key, "", cx);
                return Ok(());
            }
        }
        bail!("select a list or a map, to add to it")
    }

    /// Adds an item or an entry below the selected row, and goes on to its value.
    fn add_row(
        &mut self,
        (changes, added): (Vec<Change>, Subscript),
        page: &mut Page<'a>,
        cx: &mut Context<'a>,
    ) -> Result<()> {
        let labels = page.tree.steps(page.tree.cursor.row).iter().map(|step| step.label()).collect_vec();
        self.editor.edit(changes)?;
        // A filter would hide the new row.
        if !page.tree.filter().is_empty() {
            page.tree.set_filter("");
        }
        self.settle(page, "", cx);
        page.tree.select_labels(labels.into_iter().chain([added.to_string()]));
        match self.selected(page)?.entry()? {
            Entry::Direct(_) => Ok(()),
            Entry::Below if page.tree.selected().is_unfolded => Ok(()),
            _ => self.enter_value(page, cx),
        }
    }

    /// Why there is no text to show.
    pub fn problem(&self) -> Option<&anyhow::Error> {
        self.editor.sheet().err().or(self.examples.as_ref().err().filter(|_| self.shows_examples))
    }

    /// What is shown and copied: the code, or upstream's examples.
    pub fn text(&self) -> Result<&str> {
        let text = self.editor.sheet().and_then(|sheet| match &self.examples {
            examples if self.shows_examples => examples.as_deref(),
            _ => Ok(&sheet.code),
        });
        text.map_err(|error| anyhow!(remedy::explain(error)))
    }

    /// [`Self::text`], with a file name for it.
    pub fn export(&mut self, page: &Page) -> Result<Export> {
        self.editor.note_export();
        let (code, language) = (self.text()?, self.editor.language());
        let is_program = !self.shows_examples && self.editor.sheet().is_ok_and(|sheet| sheet.names().count() > 1);
        Ok(if is_program {
            Export::document(code.to_owned(), language.title(), format!("program.{}", language.extension()))
        } else {
            page.export_code(code, language)
        })
    }

    /// The selected property's own code.
    pub fn export_property(&self, page: &Page<'a>) -> Result<Export> {
        let code = self.editor.property_code(&page.tree.steps(page.tree.cursor.row))?;
        Ok(page.export_code(&code, self.editor.language()))
    }
}

/// Opens a field on the selected row.
fn ask(question: Question, text: &str, cx: &mut Context) {
    let (label, advice) = match question {
        Question::Text => ("=", "${name.id}, ${config.key} and ${secret.key} are filled in"),
        Question::Code => (":=", "an expression, written as it is"),
        Question::Key => ("key:", "the new entry's key"),
        Question::Name => ("name:", "the logical name; references follow it"),
    };
    Prompt::open_in_row(label, advice, text, move |text| Command::Answer(Answer::Typed(question, text)), cx);
}

fn unlisted_choice<'a>(typed: &str) -> Option<Choice<'a>> {
    let command = Command::Answer(Answer::Typed(Question::Text, typed.to_owned()));
    (!typed.is_empty()).then(|| Choice::new(typed, Line::styled("as typed", style::FAINT), command))
}
