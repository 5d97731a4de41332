//! Runs the explorer without threads or a terminal.

use std::sync::{LazyLock, mpsc};

use azx::query::Query;
use azx::render::Look;
use azx::store::{Locations, Store};
use azx::tui::keys::Key;
use azx::tui::{App, Event, Exit, Fetched, Job, Lane, Mouse, Setup, SideEffect};
use crossterm::event::KeyCode;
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

pub struct Explorer<'a> {
    app: App<'a>,
    size: (u16, u16),
    /// The jobs that have not been run, oldest first.
    queue: Vec<Job<'a>>,
    delayed: Vec<Lane>,
    /// The lane of each job that was run.
    pub ran: Vec<Lane>,
    pub fetched: Option<Fetched>,
    pub exit: Option<Exit>,
}

/// Two small releases, between which a kettle moves and changes.
pub fn kitchen() -> &'static Store {
    static KITCHEN: LazyLock<Store> = LazyLock::new(|| fixture::store(&RELEASES));
    &KITCHEN
}

pub const RELEASES: [(&str, &str); 2] = [("3.1.0", OLD), ("3.2.0", NEW)];

impl<'a> Explorer<'a> {
    pub fn new(store: &'a Store, columns: u16, rows: u16) -> Self {
        Self::with(store, columns, rows, |_| {})
    }

    pub fn with(store: &'a Store, columns: u16, rows: u16, adjust: impl FnOnce(&mut Setup)) -> Self {
        // The developer's own plugins and schemas stay out of sight.
        let pulumi_home = None;
        let look = Look { color: true, unicode: true };
        let mut setup =
            Setup { locations: Locations::default(), detection: None, pulumi_home, look, mouse: Mouse::Captured };
        adjust(&mut setup);
        Self::start(App::new(Query::new(store), store.newest().unwrap(), setup, ""), (columns, rows))
    }

    fn start(app: App<'a>, size: (u16, u16)) -> Self {
        let mut explorer =
            Self { app, size, queue: Vec::new(), delayed: Vec::new(), ran: Vec::new(), fetched: None, exit: None };
        explorer.resize(size.0, size.1);
        explorer
    }

    /// Moves over to the store of a fetch, as the runtime does.
    pub fn reopen<'b>(self, fetched: &'b Fetched) -> Explorer<'b> {
        Explorer::start(self.app.close().reopen(fetched), self.size)
    }

    /// Ends as the runtime does, and returns the errors of the saves that failed.
    pub fn finish(self) -> Vec<String> {
        let (messages, _) = mpsc::channel();
        self.queue.into_iter().for_each(|job| job.run(&messages));
        self.app.close().finish()
    }

    /// Keeps a lane's jobs from running until [`Self::resume`].
    pub fn delay(&mut self, lane: Lane) -> &mut Self {
        self.delayed.push(lane);
        self
    }

    pub fn resume(&mut self) -> &mut Self {
        self.delayed.clear();
        self.burst([])
    }

    /// Runs the queued jobs newest first, even those that were replaced, as if these had already
    /// begun and were slow to end.
    pub fn resume_backwards(&mut self) -> &mut Self {
        for job in std::mem::take(&mut self.queue).into_iter().rev() {
            self.run(job);
        }
        self.resume()
    }

    /// Delivers all of the events before any job has begun, as fast typing does.
    pub fn burst(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        events.into_iter().for_each(|event| self.deliver(event));
        while let Some(next) = self.queue.iter().position(|job| !self.delayed.contains(&job.lane)) {
            let job = self.queue.remove(next);
            if job.is_wanted() {
                self.run(job);
            }
        }
        self
    }

    fn run(&mut self, job: Job) {
        self.ran.push(job.lane);
        job.run(&mpsc::channel().0);
        self.deliver(Event::JobDone);
    }

    fn deliver(&mut self, event: Event) {
        for effect in self.app.update(event) {
            match effect {
                SideEffect::Ask(job) => self.queue.push(job),
                SideEffect::Perform(job) | SideEffect::HandOver(job) => self.queue.push(job),
                SideEffect::Reopen(fetched) => self.fetched = Some(fetched),
                SideEffect::Quit(exit) => self.exit = Some(exit),
                SideEffect::Write(_) | SideEffect::Redraw | SideEffect::Suspend | SideEffect::Resume => {}
            }
        }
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
        terminal.draw(|frame| self.app.draw(frame)).unwrap().buffer.clone()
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
        events.push(Event::Key(named_key(key)));
        keys = rest;
    }
    events
}

/// The key that the help spells like this.
fn named_key(name: &str) -> Key {
    use KeyCode::*;
    let letter = Char(name.chars().last().unwrap());
    let codes = [Enter, Tab, Esc, Backspace, Up, Down, Left, Right, PageUp, PageDown, Home, End, F(1), letter];
    let mut keys =
        codes.into_iter().flat_map(|code| [Key::Plain, Key::Shift, Key::Ctrl, Key::Alt].map(|key| key(code)));
    keys.find(|key| key.to_string() == name.replace(' ', "space")).unwrap()
}
