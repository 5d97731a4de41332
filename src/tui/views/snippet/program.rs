//! The keys that act on a whole resource, or on the program.

use anyhow::{Context as _, ensure};

use super::{Answer, Question, SnippetView};
use crate::query::editor::Start;
use crate::query::snippet::language_for;
use crate::render::markdown;
use crate::schema::text::with_line_feeds;
use crate::tui::prelude::*;

const MINIMAL: &str = "minimal";

impl<'a> SnippetView<'a> {
    pub(super) fn act_on_program(&mut self, action: Action, page: &mut Page<'a>, cx: &mut Context<'a>) -> Result<()> {
        let [join, needs, undo] = [Action::JoinProgram, Action::AddNeeds, Action::Undo].map(key_for);
        let no_program = || format!("there is no program yet; {join} begins one with this resource");
        match action {
            Action::PickStarter => return self.pick_starter(cx),
            Action::PickReference => return self.pick_reference(page, cx),
            Action::PickResource => {
                let listed = self.editor.list();
                ensure!(!listed.is_empty(), no_program());
                let position = listed.iter().position(|own| own.id == self.editor.id()).unwrap_or(0);
                let choices = listed.into_iter().map(|own| {
                    let apart = (!own.is_in_program).then(|| Span::faint("  not in the program"));
                    let remark = Line::from(Span::styled(own.token.short(), style::TYPE)).and(apart);
                    Choice::new(own.name, remark, Command::Answer(Answer::GoTo(own.id)))
                });
                Picker::new("Your resources", choices).at_row(position).open(cx);
                return Ok(());
            }
            Action::JoinProgram => {
                self.editor.add()?;
                cx.say(format!("Added {} to the program; {needs} adds what it needs.", self.name()));
            }
            Action::AddNeeds => match &self.editor.add_needs()?[..] {
                [] => cx.say("The program needs nothing more."),
                names => cx.say(format!("Added {}.", names.join(", "))),
            },
            Action::LeaveProgram => {
                let name = self.name();
                self.editor.remove()?;
                cx.say(format!("Took {name} out of the program; {undo} undoes that."));
            }
            Action::CycleResource(direction) => {
                let distance = if direction == Direction::Forward { 1 } else { -1 };
                let next = self.editor.neighbour(distance).with_context(no_program)?;
                self.editor.go_to(next)?;
            }
            _ => ensure!(self.editor.undo(), "there is nothing to undo"),
        }
        self.follow_item(page, cx)
    }

    /// Opens the resources of ARM JSON. `words` are those in the search box.
    pub fn paste(&mut self, json: &str, words: &str, cx: &mut Context<'a>) -> Result<()> {
        let in_sight = Some(cx.language()).filter(|language| language.is_pulumi());
        let release = self.editor.provider(cx.release)?;
        let language = language_for(release, in_sight.or(cx.project_language()));
        // A terminal sends each line end of a paste as a carriage return.
        let json = with_line_feeds(json);
        let summary = self.editor.paste(&json, release, language, words).context("cannot convert the paste")?;
        self.shows_examples = false;
        cx.overlay = None;
        cx.ui.language = Some(language);
        cx.ui.show(View::Snippet);
        cx.send(Command::Enter(self.editor.place()?.into()));
        let read = layout::count(summary.resources, "resource");
        match summary.losses {
            0 => cx.say(format!("Converted {read}.")),
            _ => cx.warn(format!(
                "Converted {read}, but not all of the JSON: the comments above the code say what is lost."
            )),
        }
        Ok(())
    }

    fn name(&self) -> String {
        self.editor.name().unwrap_or("it").to_owned()
    }

    /// Opens the page of the editor's current item, so that the other views show it too.
    pub(super) fn follow_item(&mut self, page: &Page<'a>, cx: &mut Context<'a>) -> Result<()> {
        let at = self.editor.place()?;
        if (at.release, at.member, at.other_version()) != (page.at.release, page.at.member, page.at.other_version()) {
            cx.send(Command::Enter(at.into()));
        }
        Ok(())
    }

    fn pick_starter(&self, cx: &mut Context<'a>) -> Result<()> {
        let choice = |name, about: &str, answer| Choice::new(name, about.to_owned().into(), Command::Answer(answer));
        let starters = self.editor.starters()?;
        let mut choices = Vec::new();
        for (position, starter) in starters.iter().enumerate() {
            let start = if position == 0 { Start::Default } else { Start::Starter(starter.name) };
            choices.push(choice(starter.name, starter.title, Answer::Start(start)));
        }
        choices.push(choice(MINIMAL, "Only the required inputs", Answer::Start(Start::Minimal)));
        choices.extend(self.editor.is_edited().then(|| choice("reset", "Drop your own changes", Answer::Reset)));
        let title = if starters.is_empty() { "There is no starter for this resource" } else { "Begin from" };
        Picker::new(title, choices).at(self.editor.starter().map_or(MINIMAL, |starter| starter.name)).open(cx);
        Ok(())
    }

    /// Offers the outputs of the program's other resources, and Pulumi's config.
    fn pick_reference(&mut self, page: &Page<'a>, cx: &mut Context<'a>) -> Result<()> {
        let path = self.selected(page)?.path;
        ensure!(!path.is_empty(), "select a property first");
        if !self.editor.is_in_program() && self.editor.program_size() > 0 && self.editor.language().is_pulumi() {
            self.editor.add()?;
            cx.say(format!("Added {} to the program, so that it can refer to the others.", self.name()));
        }
        let outputs = self.editor.sheet().map(|sheet| sheet.outputs_for(self.editor.id())).unwrap_or_default();
        let key = page
            .tree
            .selected_path()
            .names()
            .last()
            .unwrap_or_default()
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let config = [("config", "From Pulumi's config"), ("secret", "From Pulumi's config, as a secret")];
        let config = config.map(|(kind, about)| (format!("{kind}.{key}"), Some(about)));
        let choices = outputs.into_iter().chain(config).map(|(name, about)| {
            let command = Command::Answer(Answer::Typed(Question::Text, format!("${{{name}}}")));
            Choice::new(name, Line::styled(about.map(markdown::first_line).unwrap_or_default(), style::FAINT), command)
        });
        Picker::new(format!("{path} comes from"), choices).open(cx);
        Ok(())
    }
}
