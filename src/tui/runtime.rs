//! The main loop: wait for an event, update the state, carry out its effects, draw.

use std::io::{self, BufWriter, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::app::{App, Closed};
use super::jobs::Workers;
use super::terminal::Screen;
use super::{Event, Exit, Fetched, Job, SideEffect, listen, terminal};

/// How long a frame waits for quick work, so that a key costs one frame rather than two.
const PATIENCE: Duration = Duration::from_millis(3);

struct Runtime {
    screen: Screen,
    input: listen::Input,
    /// Its destructor would report to a terminal that may be gone.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    sender: Sender<Event>,
    events: Receiver<Event>,
    outside_workers: Workers<'static>,
}

/// Why the explorer is done with a store.
enum End {
    Reopen(Fetched),
    Quit(Exit),
}

/// Starts a job that borrows the store.
type Ask<'call, 'a> = &'call mut dyn FnMut(Job<'a>) -> io::Result<()>;

/// Runs the explorer until the user quits, and then until every save is written.
pub fn run(app: App) -> Result<Exit> {
    let (sender, events) = mpsc::channel();
    let screen = Screen::take()?;
    let input = listen::start(&sender)?;
    let terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?;
    let terminal = ManuallyDrop::new(terminal);
    let mut runtime = Runtime { screen, input, terminal, sender, events, outside_workers: Workers::default() };
    let (mut closed, mut end) = runtime.run_on_one_store(app);
    loop {
        match end {
            Ok(End::Reopen(fetched)) => (closed, end) = runtime.run_on_one_store(closed.reopen(&fetched)),
            Ok(End::Quit(exit)) => return Ok(Exit { unsaved: closed.finish(), ..exit }),
            Err(error) => return Err(closed.finish().into_iter().fold(error, anyhow::Error::context)),
        }
    }
}

impl Runtime {
    /// When this returns, no view and no thread borrows the store any more.
    fn run_on_one_store(&mut self, mut app: App) -> (Closed, Result<End>) {
        thread::scope(|scope| {
            let mut workers = Workers::default();
            let sender = self.sender.clone();
            let end = self.main_loop(&mut app, &mut |job| {
                workers.submit(job, &sender, |lane| thread::Builder::new().spawn_scoped(scope, lane))
            });
            // The user gets the terminal back first, since leaving the scope waits for any running job.
            if !matches!(end, Ok(End::Reopen(_))) {
                terminal::restore();
            }
            (app.close(), end)
        })
    }

    fn main_loop<'a>(&mut self, app: &mut App<'a>, ask: Ask<'_, 'a>) -> Result<End> {
        let mut next = Some(self.resize()?);
        loop {
            let deadline = Instant::now() + PATIENCE;
            while let Some(event) = next {
                if let Some(end) = self.handle(event, app, ask)? {
                    return Ok(end);
                }
                next = if app.is_waiting() {
                    self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
                } else {
                    self.events.try_recv().ok()
                };
            }
            self.screen.set_mouse(app.mouse())?;
            let drawn = self.terminal.draw(|frame| app.draw(frame))?.area.as_size();
            // A resize during start-up, or while the process was stopped, brings no event.
            next = Some(if drawn == app.size() { self.events.recv()? } else { self.resize()? });
        }
    }

    fn handle<'a>(&mut self, event: Event, app: &mut App<'a>, ask: Ask<'_, 'a>) -> Result<Option<End>> {
        let mut end = None;
        for effect in app.update(event) {
            match effect {
                SideEffect::Ask(job) => ask(job).context("cannot start a thread")?,
                SideEffect::Perform(job) => self.perform(job).context("cannot start a thread")?,
                SideEffect::Reopen(fetched) => end = end.or(Some(End::Reopen(fetched))),
                SideEffect::Quit(exit) => end = Some(End::Quit(exit)),
                SideEffect::Write(bytes) => io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush())?,
                SideEffect::HandOver(job) => self.hand_over(job)?,
                SideEffect::Redraw => self.forget_screen()?,
                SideEffect::Suspend => self.screen.suspend().and_then(|()| self.forget_screen())?,
                SideEffect::Resume => self.screen.retake().and_then(|()| self.forget_screen())?,
            }
        }
        Ok(end)
    }

    fn perform(&mut self, job: Job<'static>) -> io::Result<()> {
        self.outside_workers.submit(job, &self.sender, |lane| thread::Builder::new().spawn(lane))
    }

    fn hand_over(&mut self, job: Job) -> io::Result<()> {
        self.input.pause_for(|| {
            terminal::restore();
            job.run(&self.sender);
            self.screen.retake()
        })?;
        self.forget_screen()
    }

    fn resize(&self) -> io::Result<Event> {
        self.terminal.size().map(|size| Event::Resize(size.width, size.height))
    }

    /// Makes the next frame be drawn in full.
    fn forget_screen(&mut self) -> io::Result<()> {
        let size = self.terminal.size()?;
        self.terminal.resize(size.into())
    }
}
