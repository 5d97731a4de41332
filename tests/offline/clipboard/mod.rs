//! The routes that need no other program. `tests/real` has the rest.

#![cfg(unix)]

use base64::Engine;

use crate::support::command::{BINARY, Sandbox};
use crate::support::pty::{self, Pty};

const SNIPPET: [&str; 5] = ["snippet", "resources:ResourceGroup", "--lang", "yaml", "--copy"];

fn in_terminal(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Pty {
    let mut command = pty::command(sandbox, BINARY, &SNIPPET);
    variables.iter().for_each(|(name, value)| command.env(name, value));
    let mut pty = Pty::spawn(command, 80, 24);
    assert!(pty.wait_for_exit().success(), "{}", pty.screen());
    pty
}

#[test]
fn over_ssh_the_text_is_sent_to_the_terminal_and_not_called_copied() {
    let sandbox = Sandbox::new();
    let pty = in_terminal(&sandbox, &[("SSH_TTY", "/dev/pts/9")]);
    let encoded = base64::engine::general_purpose::STANDARD.encode(sandbox.ok(&SNIPPET[..4]));
    assert!(String::from_utf8_lossy(&pty.raw).contains(&format!("\x1b]52;c;{encoded}\x07")));
    assert!(pty.screen().contains("sent to terminal") && !pty.screen().contains("copied"), "{}", pty.screen());
}

#[test]
fn none_sends_nothing() {
    let pty = in_terminal(&Sandbox::new(), &[("AZX_CLIPBOARD", "none")]);
    assert!(!String::from_utf8_lossy(&pty.raw).contains("]52;"));
    assert!(pty.screen().contains("the clipboard is off"), "{}", pty.screen());
}

#[test]
fn an_unknown_choice_lists_the_known_ones() {
    let output = Sandbox::new().command(&SNIPPET).env("AZX_CLIPBOARD", "xclip").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("auto, system, osc52, tmux or none"));
}
