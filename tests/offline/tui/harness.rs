//! Runs the explorer without threads or a terminal.

use std::collections::VecDeque;
use std::sync::mpsc;

use azx::render::Look;
use azx::store::{Locations, Store};
use azx::tui::{self, App, Effect, Event, Exit, Message, Setup};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;

use crate::support::fixture;

const OLD: &str = "
resource galley:Kettle api=2023-01-01 # Boils water.
  in name*: string # What to call it.
  in colour: string | Colour
  in whistle: boolean
  in lid: Lid
  out serial*: string
function galley:getKettle api=2023-01-01
  in name*: string
resource pantry:Jar api=2022-01-01
  in size: integer
object Lid
  hinge: string
enum Colour Red Steel";

const NEW: &str = "
resource kitchen:Kettle api=2024-01-01 others=2023-01-01,2025-01-01-preview aliases=galley:Kettle # Boils **water**.
  in name*: string # What to call it. See `naming`.
  in colour: string | Colour = \"Steel\" # Its finish.
  in lid: Lid
  in power*: integer +replaces
  in heater: Coil | Plate
  out serial*: string
function kitchen:getKettle api=2024-01-01
  in name*: string
resource pantry:Jar api=2022-01-01
  in size: integer
  in label: string
object Lid
  hinge: string
  spare: Lid
object Coil
  kind*: string == \"Coil\"
  turns*: integer
object Plate
  kind*: string == \"Plate\"
  diameter: number
enum Colour Red Steel Copper";

pub struct Explorer {
    app: App,
    size: (u16, u16),
    pub exit: Option<Exit>,
}

/// Two small releases, between which a kettle moves and changes.
pub fn kitchen() -> Store {
    fixture::store(&[("3.1.0", OLD), ("3.2.0", NEW)])
}

impl Explorer {
    pub fn new(store: Store, columns: u16, rows: u16) -> Self {
        Self::with(store, columns, rows, |_| {})
    }

    pub fn with(store: Store, columns: u16, rows: u16, adjust: impl FnOnce(&mut Setup)) -> Self {
        let store: &'static Store = Box::leak(Box::new(store));
        let release = store.newest().unwrap();
        let mut setup = Setup {
            store,
            release,
            locations: Locations::default(),
            project: None,
            look: Look { color: true, unicode: true },
            captures_mouse: true,
        };
        adjust(&mut setup);
        let mut explorer = Self { app: App::new(setup, ""), size: (columns, rows), exit: None };
        explorer.resize(columns, rows);
        explorer
    }

    /// Delivers all of the events before any job has finished, as fast typing does.
    pub fn burst(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        let (sender, messages) = mpsc::channel();
        let mut pending = VecDeque::from_iter(events);
        while let Some(event) = pending.pop_front() {
            for effect in self.app.update(event) {
                match effect {
                    Effect::Work(_, job) => job(&sender),
                    Effect::Quit(exit) => self.exit = Some(exit),
                    Effect::Redraw | Effect::Suspend => {}
                }
            }
            pending.extend(
                messages
                    .try_iter()
                    .filter_map(|message| if let Message::Event(event) = message { Some(event) } else { None }),
            );
        }
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.size = (columns, rows);
        self.burst([Event::Resize(columns, rows)])
    }

    /// Presses each character, or a key named in angle brackets, and waits for its results.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in parse(keys) {
            self.burst([key]);
        }
        self
    }

    pub fn buffer(&self) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(self.size.0, self.size.1)).unwrap();
        terminal.draw(|frame| tui::draw(&self.app, frame)).unwrap().buffer.clone()
    }

    pub fn screen(&self) -> String {
        let buffer = self.buffer();
        let rows = buffer
            .content
            .chunks(self.size.0.into())
            .map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>());
        rows.map(|row| row.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "no {text:?} in:\n{}", self.screen());
        self
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        assert!(!self.screen().contains(text), "{text:?} in:\n{}", self.screen());
        self
    }

    #[track_caller]
    pub fn selects(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        let selected = screen.lines().find_map(|line| line.split_once('›'));
        assert!(selected.is_some_and(|(_, row)| row.contains(text)), "{text:?} is not selected in:\n{screen}");
        self
    }

    /// What quitting with `Q` prints, which is also what `y` copies.
    pub fn printed(&mut self) -> String {
        self.press("Q").exit.take().and_then(|exit| exit.text).unwrap_or_else(|| panic!("{}", self.screen()))
    }
}

pub fn parse(mut keys: &str) -> Vec<Event> {
    let mut events = Vec::new();
    while let Some(first) = keys.chars().next() {
        let named = keys.strip_prefix('<').and_then(|rest| rest.split_once('>')).filter(|(name, _)| name.len() > 1);
        let (key, rest) = named.unwrap_or(keys.split_at(first.len_utf8()));
        events.push(Event::Key(if key == " " { "space" } else { key }.to_owned()));
        keys = rest;
    }
    events
}
