//! `snippet --copy` with a real X server, tmux, GNU screen and OpenSSH.

#![cfg(target_os = "linux")]

mod servers;

use std::net::TcpListener;
use std::process::Command;

use base64::Engine;

use crate::inputs::run;
use crate::support::command::{BINARY, Ran, Sandbox};
use crate::support::pty::{self, Pty};
use servers::{Display, Sshd, Tmux, eventually};

/// Several thousand bytes, which is more than GNU screen takes in one piece.
const SNIPPET: [&str; 5] = ["snippet", "storage:StorageAccount", "--lang", "python", "--all"];

/// A shell command that copies with its output piped away, and then waits for Enter.
fn script(sandbox: &Sandbox) -> String {
    let (folder, snippet) = (sandbox.path().display(), SNIPPET.join(" "));
    format!("cd {folder}; AZX_CACHE_DIR=cache {BINARY} {snippet} --copy | cat > piped; echo finished; read line")
}

/// The texts of the OSC 52 sequences that reached the outer terminal.
fn clipboard_texts(pty: &Pty) -> Vec<String> {
    let raw = String::from_utf8_lossy(&pty.raw);
    let decode = |sequence: &str| {
        let (encoded, _) = sequence.split_once(';')?.1.split_once(['\x07', '\x1b'])?;
        String::from_utf8(base64::engine::general_purpose::STANDARD.decode(encoded).ok()?).ok()
    };
    raw.split("\x1b]52;").skip(1).filter_map(decode).collect()
}

/// Runs a command line that ends in [`script`], and returns what the terminal showed.
#[track_caller]
fn assert_reaches_terminal(sandbox: &Sandbox, command_line: &[&str]) -> String {
    let expected = sandbox.ok(&SNIPPET);
    assert!(expected.len() > 2000);
    let mut pty = Pty::spawn(pty::command(sandbox, command_line[0], &command_line[1..]), 80, 24);
    pty.wait_for("finished");
    pty.wait_until("an OSC 52 sequence", |pty| !clipboard_texts(pty).is_empty());
    let screen = pty.screen();
    pty.send("\r");
    pty.wait_for_exit();
    assert_eq!(clipboard_texts(&pty), [&*expected]);
    assert_eq!(std::fs::read_to_string(sandbox.path().join("piped")).unwrap(), expected);
    assert!(screen.contains("sent to terminal") && !screen.contains("copied"), "{screen}");
    screen
}

#[test]
fn on_x11_the_text_outlives_azx_and_its_holder_leaves_when_replaced() {
    let (sandbox, display) = (Sandbox::new(), Display::start());
    let copy = |args: &[&str]| {
        let ran = Ran::from(sandbox.command(args).arg("--copy").env("DISPLAY", &display.name).output().unwrap());
        assert!(ran.code == 0 && ran.stderr.contains("copied to the clipboard"), "{}", ran.stderr);
        let pasted = run(Command::new("xclip").args(["-display", &display.name, "-out", "-selection", "clipboard"]));
        assert_eq!(pasted, ran.stdout);
    };
    copy(&SNIPPET);
    copy(&["snippet", "resources:ResourceGroup", "--lang", "go"]);
    eventually("one holder is left", || holders(&sandbox) == 1);
    drop(display);
    eventually("the holder leaves with the display", || holders(&sandbox) == 0);
}

/// How many background copies of azx run for this sandbox.
fn holders(sandbox: &Sandbox) -> usize {
    let has = |process: &std::fs::DirEntry, file: &str, text: &str| {
        std::fs::read(process.path().join(file)).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text))
    };
    let processes = std::fs::read_dir("/proc").unwrap().flatten();
    let holders = processes.filter(|process| has(process, "cmdline", &format!("{BINARY}\0--hold-clipboard")));
    holders.filter(|process| has(process, "environ", sandbox.path().to_str().unwrap())).count()
}

#[test]
fn a_silent_or_dead_display_gives_way_to_the_terminal() {
    let sandbox = Sandbox::new();
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let display = format!("DISPLAY=127.0.0.1:{}", silent.local_addr().unwrap().port() - 6000);
    assert_reaches_terminal(&sandbox, &["env", &display, "sh", "-c", &script(&sandbox)]);
    assert_eq!(holders(&sandbox), 0);
    drop(silent);
    assert_reaches_terminal(&sandbox, &["env", &display, "sh", "-c", &script(&sandbox)]);
}

#[test]
fn without_any_route_it_fails_and_the_pipe_stays_clean() {
    let sandbox = Sandbox::new();
    let mut command = Command::new("setsid");
    command.args(["--wait", BINARY]).args(SNIPPET).arg("--copy").env_clear().envs(sandbox.environment());
    let ran = Ran::from(command.output().unwrap());
    assert_eq!((ran.code, ran.stdout), (2, sandbox.ok(&SNIPPET)));
    assert!(ran.stderr.contains("cannot reach a clipboard") && !ran.stderr.contains('\x1b'), "{}", ran.stderr);
}

#[test]
fn tmux_with_its_default_settings() {
    let sandbox = Sandbox::new();
    let tmux = Tmux::new(&sandbox);
    let screen = assert_reaches_terminal(&sandbox, &["sh", "-c", &tmux.running(&script(&sandbox))]);
    assert!(screen.contains("tmux's paste buffer"), "{screen}");
}

#[test]
fn tmux_with_passthrough_takes_the_forced_escape_sequence() {
    let sandbox = Sandbox::new();
    let tmux = Tmux::new(&sandbox);
    let script = format!("tmux set -g allow-passthrough on; export AZX_CLIPBOARD=osc52; {}", script(&sandbox));
    let screen = assert_reaches_terminal(&sandbox, &["sh", "-c", &tmux.running(&script)]);
    assert!(!screen.contains("paste buffer"), "{screen}");
}

#[test]
fn gnu_screen() {
    let sandbox = Sandbox::new();
    let sockets = format!("SCREENDIR={}/screen", sandbox.path().display());
    assert_reaches_terminal(&sandbox, &["env", &sockets, "screen", "-c", "/dev/null", "sh", "-c", &script(&sandbox)]);
}

#[test]
fn ssh_with_and_without_tmux_on_the_far_side() {
    let sandbox = Sandbox::new();
    let (sshd, tmux, display) = (Sshd::start(&sandbox), Tmux::new(&sandbox), Display::start());
    // The far side's own desktop is not where the user sits.
    let script = format!("export DISPLAY={}; {}", display.name, script(&sandbox));
    for remote in [script.clone(), tmux.running(&script)] {
        let command_line = sshd.client(&remote);
        assert_reaches_terminal(&sandbox, &command_line.iter().map(String::as_str).collect::<Vec<_>>());
    }
}
