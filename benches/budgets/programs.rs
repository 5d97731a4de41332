//! `azx check` of a Python program beside ruff, and of one ten times as long.

use std::path::Path;
use std::process::Command;

use itertools::Itertools;

use crate::measure::{self, Run};
use crate::rivals::{COLUMNS, compare};
use crate::support::command::Sandbox;
use crate::{fixtures, inputs};

/// `AZX_BENCH_PROGRAM` names the folder of a real program, to measure besides those made of snippets.
pub fn run() {
    measure::table("Checking a program", &COLUMNS);
    let sandbox = Sandbox::new();
    let names = std::fs::read_to_string(fixtures::names()).unwrap();
    let snippets = names
        .lines()
        .step_by(23)
        .map(|name| sandbox.run(&["snippet", name, "-r", "3.0.0", "--lang", "python", "--all"]).stdout);
    let snippets = snippets.filter(|code| (1..500).contains(&code.lines().count())).collect_vec();
    for lines in [10_000, 100_000] {
        let mut written = 0;
        for (number, code) in snippets.iter().cycle().enumerate() {
            sandbox.write(&format!("{lines}/part{number}.py"), code);
            written += code.lines().count();
            if written >= lines {
                break;
            }
        }
        sandbox.write(&format!("{lines}/requirements.txt"), "pulumi-azure-native==3.0.0\n");
        beside_ruff(&sandbox, &sandbox.path().join(lines.to_string()), &format!("{lines} lines of snippets"));
    }
    if let Some(folder) = std::env::var_os("AZX_BENCH_PROGRAM") {
        beside_ruff(&sandbox, folder.as_ref(), "a real program");
    }
}

fn beside_ruff(sandbox: &Sandbox, folder: &Path, label: &str) {
    for arguments in [&["check"][..], &["check", "--to", "3.28.0"]] {
        let mut ours = sandbox.command(arguments);
        let mut ruff = Command::new(inputs::folder().join("tools/lint/bin/ruff"));
        ours.current_dir(folder);
        ruff.args(["check", "--no-cache", "--isolated"]).current_dir(folder);
        compare(&arguments.join(" "), Run::from(ours), &format!("`ruff check`, {label}"), Run::from(ruff), 2.0);
    }
}
