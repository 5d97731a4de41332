//! Pagers, pickers and prompts, which lie over the panes and take the keys.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Margin, Position, Rect, Size};
use ratatui::widgets::Clear;
use unicode_width::UnicodeWidthChar;

use super::panes::{inside, split_rows};
use super::widgets::step;
use super::{
    Action, Attention, Command, Context, Cursor, Edit, Field, Save, Scope, Ui, chrome, line_in, padded, paint,
    text_area,
};
use crate::render::{Line, Span, layout, style};
use crate::schema::text;

/// At most one is open, and it is kept in the [`Context`].
pub enum Overlay<'a> {
    /// With the number of lines scrolled past.
    Pager(Pager, usize),
    Picker(Picker<'a>),
    Prompt(Prompt, Field),
}

impl<'a> Overlay<'a> {
    /// Applies a key to the open overlay, which may close it.
    pub fn act(action: Action, cx: &mut Context<'a>) {
        let size = cx.ui.size;
        match (&mut cx.overlay, action) {
            (Some(Self::Pager(pager, scroll)), Action::Move(motion)) => {
                *scroll = step(*scroll, motion, pager.areas(size)[1].height.into())
            }
            (Some(Self::Picker(picker)), Action::Move(motion)) => {
                picker.cursor.go(motion, picker.shown.len(), picker.areas(size)[2].height.into())
            }
            (Some(Self::Prompt(Prompt::Filter, _)), Action::Move(motion)) => cx.send(Command::MoveInView(motion)),
            (Some(Self::Picker(picker)), Action::Accept) if picker.shown.is_empty() => {}
            (_, Action::Accept) => match cx.overlay.take() {
                Some(Self::Picker(mut picker)) => {
                    cx.send(picker.choices.remove(picker.shown[picker.cursor.row]).command)
                }
                Some(Self::Prompt(prompt, field)) => prompt.accept(field.text().trim().to_owned(), cx),
                _ => {}
            },
            (_, Action::Back) => {
                if let Some(Self::Prompt(Prompt::Filter, _)) = cx.overlay.take() {
                    cx.send(Command::Filter(String::new()));
                }
            }
            _ => {}
        }
    }

    pub fn edit(edit: Edit, cx: &mut Context<'a>) {
        match &mut cx.overlay {
            Some(Self::Picker(picker)) => picker.edit(edit),
            Some(Self::Prompt(prompt, field)) => {
                if field.edit(edit) && matches!(prompt, Prompt::Filter) {
                    cx.commands.push_back(Command::Filter(field.text().trim().to_owned()));
                }
            }
            Some(Self::Pager(..)) | None => {}
        }
    }

    pub fn click(position: Position, cx: &mut Context<'a>) {
        let Some(Self::Picker(picker)) = &mut cx.overlay else { return };
        let [outside, _, rows] = picker.areas(cx.ui.size);
        if line_in(rows, position).is_some_and(|line| picker.cursor.click(line, picker.shown.len())) {
            Self::act(Action::Accept, cx);
        } else if !outside.contains(position) {
            Self::act(Action::Back, cx);
        }
    }

    /// Bare text is there to be selected with the mouse.
    pub fn is_bare_text(&self) -> bool {
        matches!(self, Self::Pager(Pager::Bare(_), _))
    }

    pub fn scroll_into_sight(&mut self, size: Size) {
        match self {
            Self::Pager(pager, scroll) => {
                let [_, area] = pager.areas(size);
                let height = usize::from(area.height);
                *scroll = pager.lines(area).take(scroll.saturating_add(height)).count().saturating_sub(height);
            }
            Self::Picker(picker) => {
                picker.cursor.scroll_into_sight(picker.shown.len(), picker.areas(size)[2].height.into())
            }
            Self::Prompt(..) => {}
        }
    }

    pub fn draw(&self, frame: &mut Frame, ui: &Ui) {
        match self {
            Self::Pager(pager, scroll) => pager.draw(frame, *scroll),
            Self::Picker(picker) => picker.draw(frame),
            Self::Prompt(prompt, field) => {
                let last_line = ui.panes.footer.rows().next_back().unwrap_or_default();
                field.draw(frame, last_line, prompt.label(), Attention::Focused);
            }
        }
    }
}

/// Between the header and the footer.
fn stage(size: Size) -> Rect {
    Rect::from(size).inner(Margin::new(0, 1))
}

fn centered(size: Size, width: usize, height: usize) -> Rect {
    let at_most = |cells: usize| Constraint::Max(cells.try_into().unwrap_or(u16::MAX));
    stage(size).centered(at_most(width), at_most(height))
}

/// Text to scroll through.
pub enum Pager {
    /// Starting with the keys of these scopes.
    Help(&'static [Scope]),
    /// Text with nothing around it, to select with the mouse.
    Bare(String),
    /// What `azx check` says of the open stack.
    Findings(Vec<Line>),
}

impl Pager {
    pub fn open(self, cx: &mut Context) {
        cx.overlay = Some(Overlay::Pager(self, 0));
    }

    /// What it covers, and where its text goes.
    fn areas(&self, size: Size) -> [Rect; 2] {
        let outside = match self {
            Self::Help(_) => centered(size, 100, usize::MAX),
            Self::Findings(_) => stage(size),
            Self::Bare(_) => return [Rect::new(0, 0, size.width, size.height.saturating_sub(1)); 2],
        };
        [outside, text_area(outside)]
    }

    fn lines(&self, area: Rect) -> Box<dyn Iterator<Item = Line> + '_> {
        let width = area.width.into();
        match self {
            Self::Help(scopes) => Box::new(chrome::help(scopes, width).into_iter()),
            Self::Bare(text) => Box::new(text.lines().flat_map(move |line| cut_at_edge(line, width))),
            Self::Findings(lines) => Box::new(lines.iter().flat_map(move |line| layout::wrap(line, width, 10))),
        }
    }

    fn draw(&self, frame: &mut Frame, scroll: usize) {
        let [outside, area] = self.areas(frame.area().as_size());
        frame.render_widget(Clear, outside);
        let mut rest = self.lines(area).skip(scroll);
        paint::lines(frame, area, rest.by_ref().take(area.height.into()));
        let title = match self {
            Self::Help(_) => "Keys",
            Self::Findings(_) => "This stack",
            Self::Bare(_) => return,
        };
        paint::border(frame, outside, Line::raw(title), rest.next().map_or("", |_| "more ↓"), Attention::Focused);
    }
}

/// Breaks a line at the screen's edge and nowhere else, so that nothing is added to the text.
fn cut_at_edge(line: &str, width: usize) -> Vec<Line> {
    let mut rows = Vec::new();
    let mut row = String::new();
    let mut used = 0;
    for c in text::clean_line(&line.replace('\t', "    ")).chars() {
        used += c.width().unwrap_or(0);
        if used > width {
            rows.push(std::mem::take(&mut row).into());
            used = c.width().unwrap_or(0);
        }
        row.push(c);
    }
    rows.push(row.into());
    rows
}

/// A row of a picker, and what choosing it does.
pub struct Choice<'a> {
    /// What the typed text is matched against.
    pub name: String,
    remark: Line,
    pub command: Command<'a>,
}

impl<'a> Choice<'a> {
    pub fn new(name: impl ToString, remark: Line, command: Command<'a>) -> Self {
        Self { name: name.to_string(), remark, command }
    }
}

/// A list that narrows as the user types.
#[derive(Default)]
pub struct Picker<'a> {
    title: String,
    field: Field,
    /// The `listed` ones that it opened with, then any that was made of the typed text.
    choices: Vec<Choice<'a>>,
    listed: usize,
    /// Positions in `choices`.
    shown: Vec<usize>,
    cursor: Cursor,
    of_typed: Option<fn(&str) -> Option<Choice<'a>>>,
}

impl<'a> Picker<'a> {
    pub fn new(title: impl ToString, choices: impl IntoIterator<Item = Choice<'a>>) -> Self {
        let choices = choices.into_iter().collect_vec();
        let shown = (0..choices.len()).collect();
        Self { title: title.to_string(), listed: choices.len(), shown, choices, ..Self::default() }
    }

    /// Starts on the choice of this name.
    pub fn at(self, name: &str) -> Self {
        Self { cursor: Cursor::at(self.choices.iter().position(|choice| choice.name == name).unwrap_or(0)), ..self }
    }

    /// Also offers whatever `of_typed` makes of text that the list lacks.
    pub fn or_typed(self, of_typed: fn(&str) -> Option<Choice<'a>>) -> Self {
        Self { of_typed: Some(of_typed), ..self }
    }

    pub fn open(self, cx: &mut Context<'a>) {
        cx.overlay = Some(Overlay::Picker(self));
    }

    /// Lists the names that hold the typed text: the exact one first, then those that start with it.
    fn edit(&mut self, edit: Edit) {
        if !self.field.edit(edit) {
            return;
        }
        let typed = self.field.text().trim().to_lowercase();
        let extra = self.of_typed.and_then(|of_typed| of_typed(&typed));
        let exact = extra.as_ref().map_or(typed.clone(), |extra| extra.name.to_lowercase());
        self.choices.truncate(self.listed);
        let rank = |choice: &Choice| match choice.name.to_lowercase() {
            name if name == exact => Some(0),
            name => name.find(&typed).map(|start| 1 + start.min(1)),
        };
        let ranked = self.choices.iter().enumerate().filter_map(|(position, choice)| Some((rank(choice)?, position)));
        self.shown = ranked.sorted().map(|(_, position)| position).collect();
        if let Some(extra) = extra.filter(|extra| self.choices.iter().all(|choice| choice.name != extra.name)) {
            self.shown.push(self.listed);
            self.choices.push(extra);
        }
        self.cursor = Cursor::default();
    }

    /// Its frame, its input line and its rows. Typing does not change them.
    fn areas(&self, size: Size) -> [Rect; 3] {
        let widest = |measure: fn(&Choice) -> usize| self.choices[..self.listed].iter().map(measure).max().unwrap_or(0);
        let width = widest(|choice| choice.name.len()) + widest(|choice| choice.remark.width()) + 7;
        let outside = centered(size, width.max(self.title.len() + 6).clamp(44, 100), self.listed + 3);
        let [input, rows] = split_rows(inside(outside), [1, u16::MAX]);
        [outside, input, rows]
    }

    fn draw(&self, frame: &mut Frame) {
        let [outside, input, area] = self.areas(frame.area().as_size());
        frame.render_widget(Clear, outside);
        paint::border(frame, outside, Line::raw(&self.title), "", Attention::Focused);
        self.field.draw(frame, input, ">", Attention::Focused);
        let shown = self.shown.iter().map(|&position| &self.choices[position]).collect_vec();
        let Some(name_width) = shown.iter().map(|choice| choice.name.len() + 2).max() else {
            return paint::lines(frame, padded(area), [Line::styled("Nothing matches.", style::FAINT)]);
        };
        let row = |choice: &&Choice| choice.remark.clone().after(Span::raw(format!("{:name_width$}", choice.name)));
        let rows = shown[self.cursor.window(shown.len(), area.height.into())].iter().map(row).collect();
        paint::list(frame, area, rows, Some(self.cursor), Attention::Focused);
    }
}

/// What a line of input in place of the footer is for.
pub enum Prompt {
    /// It follows each key, and is cleared on cancel.
    Filter,
    PropertyPath,
    StackFile,
    SaveAs(Save),
}

impl Prompt {
    pub fn open(self, text: &str, cx: &mut Context) {
        cx.overlay = Some(Overlay::Prompt(self, Field::new(text)));
    }

    fn label(&self) -> &'static str {
        match self {
            Self::Filter => "filter:",
            Self::PropertyPath => "property path:",
            Self::StackFile => "file from `pulumi stack export`:",
            Self::SaveAs(_) => "save as:",
        }
    }

    fn accept(self, text: String, cx: &mut Context) {
        match self {
            Self::Filter => {}
            Self::PropertyPath => cx.send(Command::FollowPath(text)),
            Self::StackFile => cx.send(Command::ReadStack(text)),
            Self::SaveAs(save) => cx.send(Command::Save(save.named(text))),
        }
    }
}
