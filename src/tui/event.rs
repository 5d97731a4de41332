//! What goes into the explorer's state, and what it asks for in return.

use std::sync::mpsc::Sender;

use crossterm::event::{self as terminal, KeyEventKind, MouseButton, MouseEventKind};
use ratatui::layout::Position;

use super::app::App;
use super::keys::{self, Motion};

pub enum Event {
    /// Named as in the key table.
    Key(String),
    Paste(String),
    Click(Position),
    Wheel(Position, Motion),
    Resize(u16, u16),
    /// A job's result, which counts only if its ticket is still the lane's newest.
    Finished {
        lane: Lane,
        ticket: u64,
        apply: Box<dyn FnOnce(&mut App) + Send>,
    },
    FetchProgress(String),
}

impl Event {
    pub fn from_terminal(event: terminal::Event) -> Option<Self> {
        match event {
            terminal::Event::Key(key) if key.kind != KeyEventKind::Release => Some(Self::Key(keys::name(key))),
            terminal::Event::Paste(text) => Some(Self::Paste(text)),
            terminal::Event::Resize(columns, rows) => Some(Self::Resize(columns, rows)),
            terminal::Event::Mouse(mouse) => {
                let position = Position::new(mouse.column, mouse.row);
                match mouse.kind {
                    MouseEventKind::Down(MouseButton::Left) => Some(Self::Click(position)),
                    MouseEventKind::ScrollUp => Some(Self::Wheel(position, Motion::Up)),
                    MouseEventKind::ScrollDown => Some(Self::Wheel(position, Motion::Down)),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

/// What other threads send to the main loop.
pub enum Message {
    Event(Event),
    /// Bytes for the terminal, written between frames.
    Write(Vec<u8>),
    /// The process was stopped and has been continued.
    #[cfg_attr(not(unix), allow(dead_code))]
    Resume,
    Terminate(u8),
}

/// Each kind of slow work has a thread of its own, so that a long diff never holds up a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Search,
    /// Looking for a better match in other releases.
    Elsewhere,
    Timeline,
    Diff,
    Clipboard,
    /// Reading or checking a stack.
    Stack,
    /// The one lane in which no job replaces another.
    Save,
    Fetch,
}

pub type Job = Box<dyn FnOnce(&Sender<Message>) + Send>;

pub enum Effect {
    Work(Lane, Job),
    Redraw,
    Suspend,
    Quit(Exit),
}

#[derive(Debug, Default, PartialEq)]
pub struct Exit {
    pub code: u8,
    /// To print once the terminal is restored.
    pub text: Option<String>,
    /// Why each text that the user asked to save is in no file.
    pub unsaved: Vec<String>,
}
