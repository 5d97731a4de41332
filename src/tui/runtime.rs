//! The main loop: wait for a message, update the state, carry out its effects, draw.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::app::App;
use super::event::{Effect, Event, Exit, Lane, Message};
use super::terminal::{self, Screen};
use super::worker::Workers;
use super::{draw, listen};

/// How long a frame waits for quick work, so that a key costs one frame rather than two.
const PATIENCE: Duration = Duration::from_millis(3);
/// How long a cancelled fetch gets to stop pip and remove its files.
const FETCH_GRACE: Duration = Duration::from_millis(800);

struct Runtime {
    app: App,
    screen: Screen,
    terminal: Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    workers: Workers,
    captures_mouse: bool,
}

pub fn run(app: App) -> Result<Exit> {
    let (sender, messages) = mpsc::channel();
    let screen = Screen::take()?;
    listen::start(&sender)?;
    let terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?;
    let mut runtime = Runtime { app, screen, terminal, workers: Workers::new(sender), captures_mouse: false };
    let exit = runtime.run(&messages);
    let Runtime { mut app, screen, terminal, .. } = runtime;
    // Its destructor reports to a terminal that may be gone.
    std::mem::forget(terminal);
    drop(screen);
    app.type_ahead.clear();
    app.cancel_fetch();
    while app.is_busy(Lane::Save) {
        if let Message::Event(event @ Event::Finished { .. }) = messages.recv()? {
            app.update(event);
        }
    }
    let deadline = Instant::now() + FETCH_GRACE;
    while app.cancel_fetch()
        && let Ok(message) = messages.recv_timeout(deadline.saturating_duration_since(Instant::now()))
    {
        if let Message::Event(event @ Event::Finished { .. }) = message {
            app.update(event);
        }
    }
    exit.map(|exit| Exit { unsaved: app.unsaved.into_iter().map(|(_, why)| why).collect(), ..exit })
}

impl Runtime {
    fn run(&mut self, messages: &Receiver<Message>) -> Result<Exit> {
        let mut next = Some(self.resize()?);
        loop {
            let deadline = Instant::now() + PATIENCE;
            while let Some(message) = next {
                if let Some(exit) = self.handle(message)? {
                    return Ok(exit);
                }
                let left = deadline.saturating_duration_since(Instant::now());
                next = if self.app.is_waiting() { messages.recv_timeout(left).ok() } else { messages.try_recv().ok() };
            }
            if self.captures_mouse != self.app.captures_mouse() {
                self.captures_mouse = !self.captures_mouse;
                terminal::capture_mouse(self.captures_mouse)?;
            }
            self.terminal.draw(|frame| draw::draw(&self.app, frame))?;
            // A resize during start-up, or while the process was stopped, brings no event.
            next = Some(if self.terminal.get_frame().area().as_size() == self.app.size {
                messages.recv()?
            } else {
                self.resize()?
            });
        }
    }

    fn resize(&self) -> io::Result<Message> {
        let size = self.terminal.size()?;
        Ok(Message::Event(Event::Resize(size.width, size.height)))
    }

    fn handle(&mut self, message: Message) -> Result<Option<Exit>> {
        match message {
            Message::Terminate(code) => return Ok(Some(Exit { code, ..Exit::default() })),
            Message::Write(bytes) => {
                let mut stdout = io::stdout();
                stdout.write_all(&bytes).and_then(|()| stdout.flush())?;
            }
            Message::Resume => {
                self.screen.retake()?;
                return self.start_afresh();
            }
            Message::Event(event) => {
                for effect in self.app.update(event) {
                    match effect {
                        Effect::Work(lane, job) => self.workers.submit(lane, job),
                        Effect::Quit(exit) => return Ok(Some(exit)),
                        Effect::Redraw => drop(self.start_afresh()?),
                        Effect::Suspend => {
                            self.screen.suspend()?;
                            self.start_afresh()?;
                        }
                    }
                }
            }
        }
        Ok(None)
    }

    /// Forgets what is on the screen, so that the next frame is drawn in full.
    fn start_afresh(&mut self) -> Result<Option<Exit>> {
        self.captures_mouse = false;
        self.terminal.resize(self.terminal.size()?.into())?;
        self.handle(self.resize()?)
    }
}
