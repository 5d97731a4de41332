//! Runs the examples of the manual and of `--help`.
//!
//! A `console` block has commands and what they print, where a line of `…` stands for any lines. A block
//! whose language is followed by a path, as in `python app/main.py`, is a file for the commands after it.

use std::fs;

use azx::cli::Cli;
use clap::Parser;
use itertools::Itertools;
use rayon::prelude::*;

use super::pages;
use crate::support::command::{Ran, Sandbox};

struct Example {
    arguments: Vec<String>,
    shown: String,
}

/// The arguments of each azx command in a line of shell, which a comment or a remark may follow.
fn commands_in(line: &str) -> Vec<Vec<String>> {
    let line = line.trim().trim_start_matches("$ ").split("  ").next().unwrap();
    let words = shlex::split(line).unwrap_or_default();
    let commands = words.split(|word| ["|", "||", "&&", ">"].contains(&word.as_str()));
    commands.filter_map(|command| Some(command.strip_prefix(&["azx".to_owned()])?.to_vec())).collect()
}

/// Whether it needs only the built-in releases, and changes nothing.
fn is_self_contained(arguments: &[String]) -> bool {
    let is_question =
        |command: &String| ["search", "show", "timeline", "diff", "snippet", "list"].contains(&command.as_str());
    arguments.first().is_some_and(is_question)
        && !arguments.iter().any(|word| ["arm", "--copy", "-"].contains(&word.as_str()))
}

fn run(Example { arguments, shown }: &Example, sandbox: &Sandbox) {
    let ran = Ran::from(sandbox.command(&[]).args(arguments).env("COLUMNS", "96").output().unwrap());
    let output = format!("\n{}{}", ran.stdout, ran.stderr);
    assert!(ran.code != 2 || shown.contains("error:"), "azx {arguments:?} fails:{output}");
    let mut rest = output.as_str();
    for part in format!("\n{shown}").split("\n…") {
        let start = rest.find(part).unwrap_or_else(|| panic!("azx {arguments:?} does not print{part}\nbut:{output}"));
        rest = &rest[start + part.len()..];
    }
}

/// Checks that every command parses, runs those that it can, and counts them.
fn try_page(page: &str) -> usize {
    let sandbox = Sandbox::new();
    let mut has_files = false;
    let mut count = 0;
    for block in page.split("\n```").skip(1).step_by(2) {
        let (label, text) = block.split_once('\n').unwrap_or_default();
        let entries = match label.split(' ').collect_vec()[..] {
            [_, path] => {
                sandbox.write(path, format!("{text}\n"));
                has_files = true;
                continue;
            }
            ["console"] => text.split("\n$ ").map(|entry| format!("{}\n", entry.trim_end())).collect_vec(),
            ["sh"] => text.lines().map(|line| format!("{line}\n")).collect(),
            ["text"] => {
                text.split("\nExamples:\n").skip(1).flat_map(str::lines).map(|line| format!("{line}\n")).collect()
            }
            _ => continue,
        };
        for (line, shown) in entries.iter().filter_map(|entry| entry.split_once('\n')) {
            for arguments in commands_in(line) {
                if let Err(error) = Cli::try_parse_from(["azx".to_owned()].iter().chain(&arguments)) {
                    assert!(!error.use_stderr(), "azx {arguments:?}: {error}");
                }
                let needs_catalog = text.starts_with("$ azx fetch arm\n");
                if (is_self_contained(&arguments) && !needs_catalog) || (has_files && label == "console") {
                    run(&Example { arguments, shown: shown.to_owned() }, &sandbox);
                    count += 1;
                }
            }
        }
    }
    count
}

#[test]
fn the_examples_run_and_print_what_is_shown() {
    let count: usize = pages().par_iter().map(|page| try_page(&fs::read_to_string(page).unwrap())).sum();
    assert!(count > 50, "only {count} examples were found");
}
