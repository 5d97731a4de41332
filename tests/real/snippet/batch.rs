//! Snippets written to a folder, for one run of a checker.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;

use azx::sdk::Language;
use azx::snippet::{Needs, Subject};
use azx::store::{Release, Store};
use itertools::Itertools;
use tempfile::TempDir;

use super::cases::{Case, Mode};
use super::starters;
use crate::inputs;

/// The stem of the snippet that is spoiled on purpose, to show that the checker can fail.
const SPOILED: &str = "spoiled";
/// How many of the snippets with every input of a derived shape must pass.
const LEAST_PERCENT_GUESSED: usize = 75;

pub fn tool(path: &str) -> PathBuf {
    inputs::folder().join("tools/snippet").join(path)
}

pub fn checker(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/real/snippet/checkers").join(name)
}

/// Everything that a command prints, whatever its exit code.
pub fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; run .ci/setup first"));
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

pub struct Batch<'a> {
    folder: TempDir,
    title: String,
    /// Each is in a file named `s`, its position and the language's extension.
    pub cases: Vec<Case<'a>>,
    language: Language,
}

impl<'a> Batch<'a> {
    pub fn new(store: &Store, release: &Release, language: Language, cases: Vec<Case<'a>>) -> Self {
        assert!(!cases.is_empty());
        let batch = Self { folder: TempDir::new().unwrap(), title: format!("{language} {release}"), cases, language };
        batch.write(store, release, language);
        batch
    }

    pub fn write(&self, store: &Store, release: &Release, language: Language) {
        for (position, case) in self.cases.iter().enumerate() {
            let code = if matches!(case.mode, Mode::Generic | Mode::Rederived) {
                super::versions::code(store, release, case, language)
            } else if case.mode == Mode::Converted {
                super::converted::code(store, release, case.template, language).unwrap()
            } else if case.starts.is_empty() {
                Subject::new(store, release, case.member, None, language).unwrap().program(&case.selection).unwrap().0
            } else {
                let needs = if case.mode == Mode::Starter { Needs::Placeholders } else { Needs::Added };
                starters::program(store, release, language, &case.starts, needs).code().unwrap()
            };
            std::fs::write(self.path().join(format!("s{position}.{}", language.extension())), code).unwrap();
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn code(&self, position: usize) -> String {
        std::fs::read_to_string(self.path().join(format!("s{position}.{}", self.language.extension()))).unwrap()
    }

    /// Adds a copy of the first snippet that has `right`, with `wrong` in its place. Gives its position.
    pub fn spoil(&self, right: &str, wrong: &str) -> usize {
        let position = (0..self.cases.len()).find(|&it| self.code(it).contains(right)).expect("a snippet to spoil");
        let file = self.path().join(format!("{SPOILED}.{}", self.language.extension()));
        std::fs::write(file, self.code(position).replacen(right, wrong, 1)).unwrap();
        position
    }

    /// Passes if the lines of `complaints` name the spoiled snippet's file and no other's.
    #[track_caller]
    pub fn judge(&self, check: &str, complaints: &str) {
        let extension = format!(".{}", self.language.extension());
        let mut by_stem = HashMap::new();
        for line in complaints.lines() {
            if let Some((before, _)) = line.split_once(&extension) {
                by_stem.entry(before.rsplit(['/', ' ']).next().unwrap()).or_insert(line);
            }
        }
        let mut counts: BTreeMap<(String, Mode), (usize, usize)> = BTreeMap::new();
        let mut failures = Vec::new();
        for (position, case) in self.cases.iter().enumerate() {
            let complaint = by_stem.get(&*format!("s{position}"));
            let (passed, total) = counts.entry((case.member.kind().to_string(), case.mode)).or_default();
            (*passed, *total) = (*passed + usize::from(complaint.is_none()), *total + 1);
            failures
                .extend(complaint.map(|line| (position, format!("{:?} {:?}: {line:.400}", case.member, case.mode))));
        }
        let counts_of_guesses = counts.get(&("resource".to_owned(), Mode::Rederived)).copied();
        let counts = counts.iter().map(|((kind, mode), (passed, total))| format!("{kind} {mode:?} {passed}/{total}"));
        println!("{}, {check}: {}", self.title, counts.format(", "));
        // Some guesses are wrong, which is why a snippet marks them.
        if let Some(&(passed, total)) = counts_of_guesses.as_ref()
            && passed * 100 >= total * LEAST_PERCENT_GUESSED
        {
            failures.retain(|(position, line)| {
                let is_guess = self.cases[*position].mode == Mode::Rederived;
                if is_guess {
                    println!("wrong guess: {line}");
                }
                !is_guess
            });
        }
        if let Some((shortest, _)) = failures.iter().min_by_key(|(position, _)| self.code(*position).len()) {
            let lines = failures.iter().unique_by(|(position, _)| self.cases[*position].member).take(40);
            panic!("{}\n\n{:.3000}", lines.map(|(_, line)| line).join("\n"), self.code(*shortest));
        }
        assert!(by_stem.contains_key(SPOILED), "{check} passed a spoiled snippet:\n{complaints:.3000}");
    }
}
