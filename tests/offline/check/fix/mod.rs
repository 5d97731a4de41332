//! Fixes of programs, from the edit of one word to the files on disk.

mod aliases;
mod command;
mod entries;
mod imports;
mod literals;
mod manifests;
mod properties;
mod writing;

use std::process::Command;
use std::sync::LazyLock;

use azx::query::Query;
use azx::query::check::{CheckedProgram, Choice, Fixed, Program, Safety, SourceFile};
use azx::sdk::Language;
use azx::store::Store;
use itertools::Itertools;

use crate::support::command::Sandbox;
use crate::support::fixture;

/// `garden` stays, but loses the hive and the pond. `cellar` becomes `pantry`, `shed` is split in two, and
/// the heater moves twice, so that its last alias does not reach back.
const OLD: &str = "
resource garden:Bed api=2024-01-01
  in name: string
  in soilPh: number
  in mulch: string
  in crop: string | Crop
  in edge: Edge
  out soilPh: number
resource garden/v20240101:Bed aliases=garden:Bed
  in name: string
resource garden:Hive api=2024-01-01
  in name: string
  in edge: Edge
  in roof: Roof
  in breed: Breed
function garden:getHive api=2024-01-01
  in name: string
  out name: string
resource garden:Pond api=2024-01-01
  in name: string
resource cellar:Rack api=2024-01-01
  in name: string
  in label: Label
resource cellar:Cask api=2024-01-01
  in name: string
resource shed:Mower api=2024-01-01
  in name: string
resource shed:Kiln api=2024-01-01
  in name: string
resource porch:Heater api=2024-01-01
  in name: string
resource porch:Bench api=2024-01-01
  in name: string
object Edge
  stone: string
  paint: string
object Roof
  pitch: integer
object Label
  text: string
enum Breed Buckfast Carniolan
enum Crop Beans Leeks
";
const NEW: &str = "
resource garden:Bed api=2024-01-01 aliases=garden/v20240101:Bed
  in name: string
  in soilPH: number
  in crop: string
  in edge: Edge
  out soilPH: number
resource apiary:Hive api=2024-01-01 aliases=garden:Hive
  in name: string
  in edge: Edge
  in roof: Roof
  in breed: Breed
function apiary:getHive api=2024-01-01
  in name: string
  out name: string
resource water:Pool api=2024-01-01 aliases=garden:Pond
  in name: string
  in depth: integer = 2
resource pantry:Rack api=2024-01-01 aliases=cellar:Rack
  in name: string
  in label: Sticker
resource pantry:Cask api=2024-01-01 aliases=cellar:Cask
  in name: string
resource garage:Mower api=2024-01-01 aliases=shed:Mower
  in name: string
resource studio:Kiln api=2024-01-01 aliases=shed:Kiln
  in name: string
resource patio:Heater api=2024-01-01 aliases=deck:Heater
  in name: string
resource porch:Bench api=2024-01-01
  in name: string
object Edge
  stone: string
object Roof
  pitch: integer
object Sticker
  text: string
enum Breed Buckfast Carniolan
";
const FROM: &str = "2.0.0";
const TO: &str = "3.1.0";

type Files<'a> = &'a [(&'a str, &'a str)];

static STORE: LazyLock<Store> = LazyLock::new(|| {
    let between = NEW.replace("aliases=deck:", "aliases=porch:").replace("patio:", "deck:");
    fixture::store(&[(FROM, OLD), ("3.0.0", &between), (TO, NEW)])
});

fn check(files: Vec<SourceFile>, from: &str) -> CheckedProgram {
    let language: Language = match files[0].path.rsplit('.').next().unwrap() {
        "js" => Language::TypeScript,
        extension => extension.parse().unwrap(),
    };
    let program = Program {
        folder: ".".to_owned(),
        language,
        shown_paths: files.iter().map(|file| file.path.clone()).collect(),
        asked: vec![true; files.len()],
        files,
        requirement: None,
        evidence: String::new(),
    };
    let [from, to] = [from, TO].map(|release| STORE.get(&release.parse().unwrap()).ok());
    Query::new(&STORE).check_program(program, from, to).unwrap()
}

fn sources(files: Files) -> Vec<SourceFile> {
    files.iter().map(|&(path, text)| SourceFile::new(path.to_owned(), text.to_owned())).collect()
}

/// Every fix that was offered must be made, and a second run must change nothing, from either release.
#[track_caller]
fn fix(files: Vec<SourceFile>, most: Safety) -> Fixed {
    let checked = check(files, FROM);
    assert_eq!(checked.report.uses.unparsed, []);
    let fixed = Query::new(&STORE).fix_program(&checked, Choice::UpTo(most)).unwrap();
    let offered =
        checked.report.findings.iter().positions(|found| found.fix.as_ref().is_some_and(|fix| fix.safety <= most));
    assert_eq!(fixed.findings, offered.collect_vec(), "{:#?}", fixed.files);
    for from in [FROM, TO] {
        let again = check(fixed.files.clone(), from);
        assert_eq!(again.report.uses.unparsed, []);
        let second = Query::new(&STORE).fix_program(&again, Choice::UpTo(most)).unwrap();
        assert_eq!(second.edits, [], "from {from}:\n{}", fixed.files[0].text);
    }
    fixed
}

/// Each text is a diff: a line that starts with `-` is only in the program before its fixes, and one with
/// `+` only after. It must hold with either line end.
#[track_caller]
fn assert_fixes(most: Safety, diffs: Files) {
    for line_end in ["\n", "\r\n"] {
        let side = |diff: &str, own: char, other: char| -> String {
            let lines = diff.lines().filter(|line| !line.starts_with(other));
            lines.map(|line| format!("{}{line_end}", line.strip_prefix(own).unwrap_or(line))).collect()
        };
        let files = diffs.iter().map(|&(path, diff)| SourceFile::new(path.to_owned(), side(diff, '-', '+')));
        for (file, (_, diff)) in fix(files.collect(), most).files.iter().zip(diffs) {
            let expected = side(diff, '+', '-');
            assert!(file.text == expected, "expected:\n{expected}\nfound:\n{}", file.text);
        }
    }
}

#[track_caller]
fn safely(path: &str, diff: &str) {
    assert_fixes(Safety::Safe, &[(path, diff)]);
}

#[track_caller]
fn unsafely(path: &str, diff: &str) {
    assert_fixes(Safety::Unsafe, &[(path, diff)]);
}

/// The program has errors, and none of them has a fix.
#[track_caller]
fn declined(files: Files) {
    let report = check(sources(files), FROM).report;
    assert!(report.fails() && report.findings.iter().all(|found| found.fix.is_none()), "{:#?}", report.findings);
}

#[track_caller]
fn git(sandbox: &Sandbox, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments);
    let output = git.current_dir(sandbox.path()).env_clear().envs(sandbox.environment()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn commit_all(sandbox: &Sandbox) {
    for arguments in [&["init", "--quiet"][..], &["add", "--all"], &["commit", "--quiet", "--message", "Start"]] {
        git(sandbox, arguments);
    }
}

fn text_of(sandbox: &Sandbox, path: &str) -> String {
    std::fs::read_to_string(sandbox.path().join(path)).unwrap()
}
