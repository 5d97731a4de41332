//! A line of text with Emacs-style editing.

use tui_input::{Input, InputRequest};

use crate::schema::text;

/// Far above any name or path, and low enough that a stray paste cannot slow a search.
const MAX_LENGTH: usize = 300;

#[derive(Clone, Default)]
pub struct Field(Input);

impl Field {
    pub fn new(text: &str) -> Self {
        let mut field = Self::default();
        field.insert(text);
        field
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    pub fn insert(&mut self, pasted: &str) {
        let room = MAX_LENGTH.saturating_sub(self.text().chars().count());
        for c in text::clean_line(pasted.trim_end_matches(['\r', '\n'])).chars().take(room) {
            self.0.handle(InputRequest::InsertChar(c));
        }
    }

    /// Applies a key, named as in the key table.
    pub fn edit(&mut self, key: &str) {
        let request = match key {
            "left" | "ctrl-b" => InputRequest::GoToPrevChar,
            "right" | "ctrl-f" => InputRequest::GoToNextChar,
            "alt-b" | "alt-left" | "ctrl-left" => InputRequest::GoToPrevWord,
            "alt-f" | "alt-right" | "ctrl-right" => InputRequest::GoToNextWord,
            "home" | "ctrl-a" => InputRequest::GoToStart,
            "end" | "ctrl-e" => InputRequest::GoToEnd,
            "backspace" | "ctrl-h" => InputRequest::DeletePrevChar,
            "delete" | "ctrl-d" => InputRequest::DeleteNextChar,
            "ctrl-w" | "alt-backspace" | "ctrl-backspace" => InputRequest::DeletePrevWord,
            "alt-d" => InputRequest::DeleteNextWord,
            "ctrl-u" => InputRequest::DeleteFromStart,
            "space" => return self.insert(" "),
            _ if key.chars().count() == 1 => return self.insert(key),
            _ => return,
        };
        self.0.handle(request);
    }

    /// How many columns to scroll a field of this width, and the caret's column within it.
    pub fn view(&self, width: usize) -> (usize, usize) {
        let scroll = self.0.visual_scroll(width.saturating_sub(1));
        (scroll, self.0.visual_cursor().saturating_sub(scroll))
    }
}
