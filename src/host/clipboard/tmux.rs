//! With its default settings tmux drops a program's OSC 52, but sends one of its own when asked.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use super::helper;

/// `-w` needs tmux 3.2.
pub fn copy(text: &str) -> Result<()> {
    let mut command = Command::new("tmux");
    command.args(["load-buffer", "-w", "-"]).stdout(Stdio::null());
    let (complaint, mut tmux) = helper::first_error_line(&mut command, text, "tmux")?;
    ensure!(tmux.wait()?.success(), "tmux refused the text ({complaint})");
    Ok(())
}

/// A pane keeps the variables that it started with, while its session has those of the client
/// that attached last.
pub fn is_attached_over_ssh() -> bool {
    let mut command = Command::new("tmux");
    command.args(["show-environment", "SSH_CONNECTION"]).stdout(Stdio::piped());
    helper::first_error_line(&mut command, "", "tmux")
        .and_then(|(_, tmux)| Ok(tmux.wait_with_output()?))
        .is_ok_and(|output| output.stdout.starts_with(b"SSH_CONNECTION="))
}
