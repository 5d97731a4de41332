//! Threads that wait for input, signals and a lost terminal. On Unix none of them ever polls.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use super::Event;

/// What a shell reports for a process that a hang-up ended.
const HANG_UP_EXIT_CODE: u8 = 129;
/// No signal can wake the thread that reads keys on Windows, so there it looks up this often.
const LOOK_UP_EVERY: Duration = Duration::from_millis(250);

/// Set while another program has the terminal.
static IS_PAUSED: AtomicBool = AtomicBool::new(false);

/// The thread that reads keys.
pub struct Input {
    /// It sends once when it has stopped reading, and reads on when a second message has been taken.
    handshake: Receiver<()>,
}

/// The threads are never joined: they end with the process.
pub fn start(events: &Sender<Event>) -> io::Result<Input> {
    #[cfg(unix)]
    unix::start(events.clone())?;
    let events = events.clone();
    let (shake, handshake) = mpsc::sync_channel(0);
    thread::Builder::new().spawn(move || {
        loop {
            if IS_PAUSED.load(Ordering::SeqCst) && shake.send(()).and_then(|()| shake.send(())).is_err() {
                return;
            }
            if cfg!(windows) && crossterm::event::poll(LOOK_UP_EVERY).is_ok_and(|has_input| !has_input) {
                continue;
            }
            let Ok(input) = crossterm::event::read() else { break };
            if Event::from_terminal(input).is_some_and(|event| events.send(event).is_err()) {
                return;
            }
        }
        let _ = events.send(Event::Terminate(HANG_UP_EXIT_CODE));
    })?;
    Ok(Input { handshake })
}

impl Input {
    /// Leaves every key, Ctrl-C included, to the program that `work` runs.
    pub fn pause_for(&self, work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        IS_PAUSED.store(true, Ordering::SeqCst);
        // crossterm takes this for a resize, which ends its wait for a key.
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGWINCH)?;
        self.handshake.recv().map_err(io::Error::other)?;
        let result = work();
        IS_PAUSED.store(false, Ordering::SeqCst);
        self.handshake.recv().map_err(io::Error::other)?;
        result
    }
}

#[cfg(unix)]
mod unix {
    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    use super::*;

    /// How long the main thread gets to clean up. It may be stuck writing to a stalled connection.
    const GRACE: Duration = Duration::from_secs(1);

    pub fn start(events: Sender<Event>) -> io::Result<()> {
        let mut signals = Signals::new([SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
        let for_signals = events.clone();
        thread::Builder::new().spawn(move || {
            for signal in signals.forever() {
                match signal {
                    SIGCONT => drop(for_signals.send(Event::Resume)),
                    SIGINT | SIGQUIT if IS_PAUSED.load(Ordering::SeqCst) => {}
                    _ => terminate(&for_signals, 128 + signal as u8),
                }
            }
        })?;
        thread::Builder::new().spawn(move || {
            if wait_for_hang_up() {
                terminate(&events, HANG_UP_EXIT_CODE);
            }
        })?;
        Ok(())
    }

    fn terminate(events: &Sender<Event>, code: u8) {
        let _ = events.send(Event::Terminate(code));
        thread::sleep(GRACE);
        signal_hook::low_level::exit(code.into());
    }

    /// Under sudo or setsid no SIGHUP arrives, and crossterm spins on a terminal that is gone.
    /// False where a terminal cannot be watched, as on macOS.
    fn wait_for_hang_up() -> bool {
        let stdin = io::stdin();
        let mut watched = [PollFd::new(&stdin, PollFlags::empty())];
        rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok()
            && watched[0].revents().intersects(PollFlags::HUP | PollFlags::ERR)
    }
}
