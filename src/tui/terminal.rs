//! Takes over the terminal, and gives it back however the program ends.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, event, queue};

/// Changed only under the lock of standard output, together with the terminal itself.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);
const PANIC_EXIT_CODE: i32 = 101;

/// Who gets clicks and the wheel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mouse {
    Captured,
    /// The terminal keeps them, for selecting text.
    Free,
}

/// The terminal is restored when this is dropped, and when any thread panics.
pub struct Screen {
    mouse: Mouse,
}

impl Screen {
    pub fn take() -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            // The lock is never released, so no other thread can draw over the message, take the
            // terminal again, or finish its own `restore` and exit first.
            let _stdout = io::stdout().lock();
            restore();
            report(panic);
            // Exiting here is the same whether the build unwinds or aborts.
            std::process::exit(PANIC_EXIT_CODE);
        }));
        let mut screen = Self { mouse: Mouse::Free };
        screen.retake()?;
        Ok(screen)
    }

    /// Sets the terminal up again, whatever happened to it while the process was stopped.
    pub fn retake(&mut self) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        IS_TAKEN.store(true, Ordering::Relaxed);
        self.mouse = Mouse::Free;
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        queue!(stdout, EnterAlternateScreen)?;
        // Older Windows consoles lack it, and a paste then arrives as keys.
        let _ = queue!(stdout, event::EnableBracketedPaste);
        stdout.flush()
    }

    /// Stops the process, as Ctrl-Z does in a shell, and returns once it is continued.
    pub fn suspend(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        {
            restore();
            rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        }
        self.retake()
    }

    pub fn set_mouse(&mut self, mouse: Mouse) -> io::Result<()> {
        if std::mem::replace(&mut self.mouse, mouse) == mouse { Ok(()) } else { switch_mouse(mouse) }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Asks for clicks and the wheel only: crossterm's own command also reports every movement,
/// which is needless traffic over ssh.
fn switch_mouse(mouse: Mouse) -> io::Result<()> {
    let mut stdout = io::stdout();
    match mouse {
        Mouse::Captured if cfg!(windows) => queue!(stdout, event::EnableMouseCapture)?,
        Mouse::Free if cfg!(windows) => queue!(stdout, event::DisableMouseCapture)?,
        Mouse::Captured => stdout.write_all(b"\x1b[?1000h\x1b[?1006h")?,
        Mouse::Free => stdout.write_all(b"\x1b[?1006l\x1b[?1000l")?,
    }
    stdout.flush()
}

/// Errors are dropped: they mean that the terminal is gone.
pub fn restore() {
    let mut stdout = io::stdout().lock();
    if IS_TAKEN.swap(false, Ordering::Relaxed) {
        let _ = switch_mouse(Mouse::Free);
        let _ = queue!(stdout, event::DisableBracketedPaste);
        let _ = queue!(stdout, LeaveAlternateScreen, cursor::Show).and_then(|()| stdout.flush());
        let _ = terminal::disable_raw_mode();
    }
}
