//! Drives a program in a pseudo-terminal and reads its screen.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize};

use super::command::{BINARY, Sandbox};

/// Generous, since it only bounds how long a failing test takes.
const DEADLINE: Duration = Duration::from_secs(60);

pub struct Pty {
    master: Box<dyn MasterPty + Send>,
    writer: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    chunks: Receiver<Vec<u8>>,
    pub terminal: vt100::Parser,
    /// Every byte that the program has written so far.
    pub raw: Vec<u8>,
}

/// A command with the sandbox's folder and environment.
pub fn command(sandbox: &Sandbox, program: &str, args: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(args);
    command.cwd(sandbox.path());
    command.env_clear();
    for (name, value) in sandbox.environment() {
        command.env(name, value);
    }
    command
}

fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().expect("a terminal is at least 1x1")
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { rows, cols: columns, ..PtySize::default() }
}

impl Pty {
    /// azx at 80x24.
    pub fn azx(sandbox: &Sandbox, args: &[&str]) -> Self {
        Self::spawn(command(sandbox, BINARY, args), 80, 24)
    }

    pub fn spawn(command: CommandBuilder, columns: u16, rows: u16) -> Self {
        let pair = portable_pty::native_pty_system().openpty(size(columns, rows)).unwrap();
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let writer = pair.master.take_writer().unwrap();
        let (sender, chunks) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                if sender.send(buffer[..length].to_vec()).is_err() {
                    break;
                }
            }
        });
        Self {
            master: pair.master,
            writer,
            child,
            chunks,
            terminal: vt100::Parser::new(cells(rows), cells(columns), 0),
            raw: Vec::new(),
        }
    }

    pub fn process_id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Whether echo is off, as it is in raw mode.
    #[cfg(unix)]
    pub fn is_raw(&self) -> bool {
        self.master.get_termios().unwrap().local_flags.bits() & rustix::termios::LocalModes::ECHO.bits() == 0
    }

    pub fn send(&mut self, keys: &str) {
        self.writer.write_all(keys.as_bytes()).unwrap();
        self.writer.flush().unwrap();
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        self.master.resize(size(columns, rows)).unwrap();
        self.terminal.screen_mut().set_size(cells(rows), cells(columns));
    }

    pub fn screen(&self) -> String {
        self.terminal.screen().rows(0, u16::MAX).collect::<Vec<_>>().join("\n")
    }

    /// Takes in one piece of output, if any arrives in time.
    pub fn receive(&mut self, timeout: Duration) -> bool {
        self.chunks
            .recv_timeout(timeout)
            .map(|chunk| {
                self.terminal.process(&chunk);
                self.raw.extend(chunk);
            })
            .is_ok()
    }

    /// Takes in output until there has been none for `quiet`.
    pub fn settle(&mut self, quiet: Duration) {
        while self.receive(quiet) {}
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + DEADLINE;
        while !is_done(self) {
            let received = self.receive(deadline.saturating_duration_since(Instant::now()));
            assert!(received, "never saw {what} in:\n{}", self.screen());
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |pty| pty.screen().contains(text));
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        let deadline = Instant::now() + DEADLINE;
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                self.settle(Duration::from_millis(200));
                return status;
            }
            assert!(Instant::now() < deadline, "still running:\n{}", self.screen());
            if !self.receive(Duration::from_millis(10)) {
                std::thread::sleep(Duration::from_millis(5));
            }
        }
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
        }
    }
}
