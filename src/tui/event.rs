//! What goes into the explorer's state, and what it asks for in return.

use crossterm::event::{self as terminal, KeyEventKind, MouseButton, MouseEventKind};
use ratatui::layout::Position;

use super::keys::{Key, Motion};
use super::{Fetched, Job};

/// Something that may change the state.
pub enum Event {
    Key(Key),
    Paste(String),
    Click(Position),
    Wheel(Position, Motion),
    Resize(u16, u16),
    /// Some job's result is ready for the part that started it.
    JobDone,
    FetchProgress(String),
    /// The process was stopped and has been continued.
    #[cfg_attr(not(unix), allow(dead_code))]
    Resume,
    /// A signal or a lost terminal ends the explorer, with this exit code.
    Terminate(u8),
}

impl Event {
    pub fn from_terminal(event: terminal::Event) -> Option<Self> {
        match event {
            terminal::Event::Key(key) if key.kind != KeyEventKind::Release => Some(Self::Key(key.into())),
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

/// What the state asks of the main loop.
pub enum SideEffect<'a> {
    /// A job that reads the store, and so must end before the store is dropped.
    Ask(Job<'a>),
    /// A job that may block on the outside world, and so is never joined.
    Perform(Job<'static>),
    /// Move over to the store that a fetch has opened.
    Reopen(Fetched),
    /// Bytes for the terminal, written between frames.
    Write(Vec<u8>),
    /// A job that needs the terminal to itself. The explorer waits for it.
    HandOver(Job<'static>),
    Redraw,
    Suspend,
    /// Set the terminal up again.
    Resume,
    Quit(Exit),
}

/// How the explorer ended.
#[derive(Debug, Default, PartialEq)]
pub struct Exit {
    pub code: u8,
    /// To print once the terminal is restored.
    pub text: Option<String>,
    /// The code of work that was neither copied nor saved.
    pub unexported: Vec<String>,
    /// Why each text that the user asked to save is in no file.
    pub unsaved: Vec<String>,
}
