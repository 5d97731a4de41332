//! npm's launcher behaves as the binary does, whether Node becomes azx or has to run it as a child.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{packages, tool};
use crate::inputs;
use crate::sources::samples::{assert_says, names_in};
use crate::sources::server::{Reply, Server};
use crate::support::command::{Ran, Sandbox};
use crate::support::pty::{self, Pty};

const LAUNCHER: &str = "node_modules/azx-explorer/azx.js";

/// A sandbox with both packages unpacked as npm does it.
fn installed() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in names_in(packages()) {
        if let Some(name) = file.strip_suffix(concat!("-", env!("CARGO_PKG_VERSION"), ".tgz")) {
            let folder = sandbox.path().join("node_modules").join(name);
            std::fs::create_dir_all(&folder).unwrap();
            let mut tar = Command::new("tar");
            inputs::run(tar.args(["--strip-components=1", "-xf"]).arg(packages().join(&file)).current_dir(folder));
        }
    }
    sandbox.write("without-execve.js", "delete process.execve;");
    sandbox
}

/// The command lines that start the launcher: as a current Node does, and as one before 22.15 does.
fn launchers() -> [Vec<String>; 2] {
    let node = tool("conda/bin/node").display().to_string();
    [&[&node, LAUNCHER][..], &[&node, "--require=./without-execve.js", LAUNCHER]]
        .map(|words| words.iter().map(ToString::to_string).collect())
}

fn command(sandbox: &Sandbox, launcher: &[String], args: &[&str]) -> Command {
    let mut command = Command::new(&launcher[0]);
    command.args(&launcher[1..]).args(args).current_dir(sandbox.path()).env_clear().envs(sandbox.environment());
    command
}

#[test]
fn output_and_exit_codes_are_the_binarys() {
    let sandbox = installed();
    let breaking = ["diff", "3.15.0", "3.16.0", "web:WebApp", "--exit-code"];
    for (args, code) in [(&["search", "a 'b' $c é"][..], 1), (&["--version"], 0), (&breaking, 1), (&["--nope"], 2)] {
        let direct = sandbox.run(args);
        for launcher in launchers() {
            let ran = Ran::from(command(&sandbox, &launcher, args).output().unwrap());
            assert_eq!((ran.code, &ran.stdout, &ran.stderr), (code, &direct.stdout, &direct.stderr), "{args:?}");
        }
    }
}

#[test]
fn standard_input_and_a_named_descriptor_arrive() {
    let sandbox = installed();
    sandbox.write("table.json", r#"{"type": "Microsoft.Network/routeTables", "name": "routes"}"#);
    for launcher in launchers() {
        for script in
            ["\"$@\" convert --lang python - <table.json", "\"$@\" convert --lang python /dev/fd/7 7<table.json"]
        {
            let shell = ["sh", "-c", script, "sh"].map(String::from);
            let said = inputs::run(&mut command(&sandbox, &[&shell[..], &launcher].concat(), &[]));
            assert_says(&said, "network.RouteTable(");
        }
    }
}

#[test]
fn a_signal_to_the_launcher_or_its_group_lets_azx_tidy_up_and_is_the_cause_of_death() {
    let sandbox = installed();
    let (asked, request) = std::sync::mpsc::channel();
    let server = Server::http(move |_, _| {
        asked.send(()).unwrap();
        Reply::Stalled(vec![b' '; 100])
    });
    for launcher in launchers() {
        for send in [kill_process, kill_process_group] {
            let mut fetch = command(&sandbox, &launcher, &["fetch", "arm"]);
            let mut child =
                fetch.env("AZX_ARM_URL", server.url()).stderr(Stdio::null()).process_group(0).spawn().unwrap();
            request.recv().unwrap();
            send(Pid::from_child(&child), Signal::INT).unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
            assert_eq!(names_in(&sandbox.cache()), [".azx-lock"]);
        }
    }
}

#[test]
fn the_explorer_has_the_terminal_and_gives_it_back() {
    let sandbox = installed();
    for launcher in launchers() {
        let mut shell = pty::command(&sandbox, "sh", &["-i"]);
        shell.env("PS1", "ready> ");
        let mut pty = Pty::spawn(shell, 80, 24);
        pty.send(&format!("{} aks\n", launcher.join(" ")));
        pty.wait_for("ManagedCluster");
        pty.resize(160, 45);
        pty.wait_until("the whole height", |pty| pty.screen().lines().nth(44).is_some_and(|row| !row.is_empty()));
        pty.send("\x1a");
        pty.wait_for("Stopped");
        pty.send("fg; echo \"ended with $?\"\n");
        pty.wait_for("ManagedCluster");
        pty.send("\x03");
        pty.wait_for("ended with 130");
        assert!(!pty.is_raw() && !pty.terminal.screen().alternate_screen());
    }
}

#[test]
fn a_missing_or_spoiled_binary_is_named() {
    let sandbox = installed();
    let modules = sandbox.path().join("node_modules");
    let platform = names_in(&modules).pop().unwrap();
    let binary = modules.join(&platform).join("azx");
    let assert_fails_with = |expected: &str| {
        for launcher in launchers() {
            let ran = Ran::from(command(&sandbox, &launcher, &["list"]).output().unwrap());
            assert!(ran.code == 2 && ran.stderr.contains(expected), "{}", ran.stderr);
        }
    };
    inputs::run(Command::new("chmod").arg("a-x").arg(&binary));
    assert_fails_with("install it again");
    std::fs::remove_dir_all(modules.join(&platform)).unwrap();
    assert_fails_with(&format!("{platform}, which holds the azx binary, is not installed"));
}
