//! The manual says what the program does. `AZX_UPDATE_DOCS=1 cargo test manual` rewrites its generated pages.

mod examples;
mod layers;

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use azx::tui::keys::{self, Scope};
use clap::CommandFactory;
use itertools::Itertools;

use crate::support::command::Sandbox;

const GENERATED: &str = "<!-- Generated from the program: AZX_UPDATE_DOCS=1 cargo test manual -->";

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(in_project(path)).unwrap().replace("\r\n", "\n")
}

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir(in_project("docs")).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([in_project("README.md")])
        .collect()
}

fn assert_current(path: &str, page: &str) {
    if std::env::var_os("AZX_UPDATE_DOCS").is_some() {
        fs::write(in_project(path), page).unwrap();
    }
    assert!(read(path) == page, "{path} is out of date; run `AZX_UPDATE_DOCS=1 cargo test manual`");
}

fn commands() -> Vec<String> {
    azx::cli::Cli::command().get_subcommands().map(|command| command.get_name().to_owned()).collect()
}

#[test]
fn the_page_of_keys_is_current() {
    let mut page = format!(
        "# Keys\n\n{GENERATED}\n\n\
         The explorer starts in the search box, where letters are text and the Emacs keys edit the line. Enter moves\n\
         to the views, where letters are commands. A click selects, a second click opens, and the wheel scrolls\n\
         whatever is under the pointer. `m`, `--no-mouse` or `AZX_NO_MOUSE=1` leaves the mouse to the terminal.\n"
    );
    for scope in Scope::ALL {
        writeln!(page, "\n## {}\n\n| Keys | Action |\n|---|---|", scope.title()).unwrap();
        for binding in keys::bindings(&[scope]) {
            writeln!(page, "| {} | {} |", binding.keys.0.iter().map(|key| format!("`{key}`")).join(" "), binding.help)
                .unwrap();
        }
    }
    assert_current("docs/keys.md", &page);
}

#[test]
fn the_page_of_commands_is_current() {
    let sandbox = Sandbox::new();
    let mut page = format!(
        "# Commands\n\n{GENERATED}\n\n[JSON](json.md) lists what `--json` prints.\n\n```text\n{}```\n",
        sandbox.ok(&["-h"])
    );
    for command in commands() {
        let help = sandbox.ok(&[&command, "-h"]);
        assert!(help.contains("Examples:"), "`azx {command} --help` has no examples");
        writeln!(page, "\n## {command}\n\n```text\n{help}```").unwrap();
    }
    assert_current("docs/commands.md", &page.replace("azx.exe", "azx"));
}

#[test]
fn the_man_page_and_the_completions_name_every_command() {
    let sandbox = Sandbox::new();
    let shells = [&["__complete", "azx "], &["completions", "powershell"], &["completions", "elvish"]]
        .map(|args| sandbox.ok(args));
    let man = sandbox.ok(&["man"]);
    for command in commands() {
        assert!(
            man.contains(&format!(".SS {command}\n")) && shells.iter().all(|script| script.contains(&command)),
            "{command}"
        );
    }
}

#[test]
fn links_between_pages_lead_somewhere() {
    for page in pages() {
        for event in pulldown_cmark::Parser::new(&fs::read_to_string(&page).unwrap()) {
            use pulldown_cmark::{Event::Start, Tag};
            if let Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
                && !dest_url.starts_with("http")
            {
                let target = page.parent().unwrap().join(dest_url.split('#').next().unwrap());
                assert!(target.exists(), "{} links to {dest_url}", page.display());
            }
        }
    }
}
