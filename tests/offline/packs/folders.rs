use std::process::Stdio;

use azx::schema::ReleaseId;
use azx::store::{Cache, PackOrigin};

use super::{kitchen, outline};
use crate::sources::samples::{self, assert_says, names_in};
use crate::support::command::{Ran, Sandbox};
use crate::support::fixture;

fn id(text: &str) -> ReleaseId {
    text.parse().unwrap()
}

fn exported(releases: &[&str], flags: &[&str]) -> Vec<u8> {
    let laptop = Sandbox::holding(&releases.iter().map(|release| kitchen(release)).collect::<Vec<_>>());
    laptop.ok(&[&["export", "all.azx"], flags].concat());
    std::fs::read(laptop.path().join("all.azx")).unwrap()
}

#[test]
fn an_imported_release_adds_to_the_built_in_one_until_it_is_removed() {
    let sandbox = Sandbox::new();
    let row = || {
        let rows = sandbox.json(&["list"]);
        let row = rows.as_array().unwrap().iter().find(|row| row["release"] == "3.29.0").unwrap();
        format!("{} {} {}", row["origin"], row["resources"], row["descriptions"])
    };
    sandbox.write("carried.azx", exported(&["3.29.0"], &[]));
    sandbox.ok(&["import", "carried.azx"]);
    assert_eq!(row(), "\"cache\" 2289 false");
    sandbox.ok(&["remove", "3.29"]);
    assert_eq!(row(), "\"built-in\" 2288 false");
    assert_says(&sandbox.error(&["remove", "3.29"]), "built into azx");
}

#[test]
fn a_copy_without_descriptions_has_none_and_replaces_none() {
    let bare = exported(&["9.0.0", "9.1.0"], &["--no-descriptions"]);
    let sandbox = Sandbox::holding(&[kitchen("9.0.0")]);
    sandbox.write("bare.azx", bare);
    assert_says(&sandbox.ok(&["import", "bare.azx"]), "Kept the 9.0.0 already held");
    let store = sandbox.store();
    let is_described = |release| outline::release(store.get(&id(release)).unwrap()).contains("On top.");
    assert_eq!(["9.0.0", "9.1.0"].map(is_described), [true, false]);
}

#[test]
fn export_replaces_only_a_pack() {
    let sandbox = Sandbox::holding(&[kitchen("9.0.0")]);
    let notes = sandbox.write("notes.txt", "mine");
    assert_says(&sandbox.error(&["export", "notes.txt"]), "is not a pack");
    assert_eq!(std::fs::read(notes).unwrap(), b"mine");
    assert_says(&sandbox.error(&["export", "9.0.0"]), "azx export FILE");
    assert_says(&sandbox.error(&["export", "a.azx", "9.9.0"]), "azx fetch 9.9.0");
}

#[test]
fn export_loses_nothing_of_the_pack_that_it_replaces_unless_forced() {
    let sandbox = Sandbox::holding(&[kitchen("9.0.0"), kitchen("9.1.0")]);
    sandbox.ok(&["export", "old.azx", "9.0.0"]);
    sandbox.ok(&["export", "old.azx"]);
    let both = std::fs::read(sandbox.path().join("old.azx")).unwrap();
    assert_says(&sandbox.error(&["export", "old.azx", "9.0.0"]), "would lose some or all of 9.1.0; ");
    assert_says(&sandbox.error(&["export", "old.azx", "--no-descriptions"]), "9.0.0, 9.1.0");
    assert!(std::fs::read(sandbox.path().join("old.azx")).unwrap() == both);
    sandbox.write("cut.azx", &both[..40]);
    assert_says(&sandbox.error(&["export", "cut.azx"]), "--force");
    assert_says(&sandbox.ok(&["export", "old.azx", "9.0.0", "--force"]), "Wrote 1 release");
}

#[test]
#[cfg_attr(windows, ignore = "HOME does not move the data folder, so it would write to the user's own")]
fn a_shared_folder_serves_a_user_without_a_home() {
    let sandbox = Sandbox::new();
    sandbox.write("shared/team.azx", exported(&["9.0.0"], &[]));
    sandbox.write("shared/broken.azx", "rubbish");
    let unwritable = sandbox.write("home", "a file");
    let run = |args: &[&str]| -> Ran {
        sandbox.command(args).env_remove("AZX_CACHE_DIR").env("HOME", &unwritable).output().unwrap().into()
    };
    let listed = run(&["list"]);
    assert!(listed.code == 0 && listed.stdout.lines().any(|line| line.starts_with("9.0.0") && line.contains("shared")));
    assert_says(&listed.stderr, "broken.azx is damaged");
    assert_says(&run(&["import", "shared/team.azx"]).stderr, "AZX_CACHE_DIR");
    assert_says(&run(&["remove", "9.0.0"]).stderr, "shared folder");
    assert_eq!(run(&["export", "copy.azx"]).code, 0);
    assert_eq!(names_in(&sandbox.path().join("shared")), ["broken.azx", "team.azx"]);
}

#[test]
fn reading_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["list"]);
    assert!(names_in(sandbox.path()).is_empty());
}

#[test]
fn an_open_release_stays_whole_while_it_is_replaced_and_removed() {
    let sandbox = Sandbox::holding(&[kitchen("9.0.0"), kitchen("3.29.0")]);
    let expected = outline::release(sandbox.store().get(&id("9.0.0")).unwrap());
    let store = sandbox.store();
    let open = store.get(&id("9.0.0")).unwrap();
    open.counts().unwrap();
    let other = fixture::schema("9.0.0", "resource attic:Trunk # Another.");
    Cache::new(&sandbox.locations()).unwrap().save(&other).unwrap();
    sandbox.ok(&["remove", "9.0.0", "3.29.0"]);
    assert_eq!(outline::release(open), expected);
    assert_eq!(store.get(&id("3.29.0")).unwrap().origin().unwrap(), PackOrigin::BuiltIn);
}

#[test]
fn imports_at_once_all_succeed() {
    let sandbox = Sandbox::new();
    for release in ["9.0.0", "9.1.0"] {
        sandbox.write(release, samples::wheel(release));
    }
    let start = |release| sandbox.command(&["import", release]).stdout(Stdio::null()).spawn().unwrap();
    for mut child in ["9.0.0", "9.1.0", "9.0.0", "9.1.0", "9.0.0", "9.0.0"].map(start) {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(names_in(&sandbox.cache()), [".azx-lock", "9.0.0.azx", "9.1.0.azx"]);
    assert_eq!(sandbox.run(&["list"]).stderr, "");
}

#[test]
fn a_dead_writers_litter_goes_and_a_live_ones_work_stays() {
    let sandbox = Sandbox::new();
    for litter in
        ["cache/.azx-partial-a", "cache/.azx-partial-b/.azx-lock", "cache/.azx-partial-c/x.whl", ".azx-partial-d"]
    {
        sandbox.write(litter, "");
    }
    let live = Cache::new(&sandbox.locations()).unwrap().scratch().unwrap();
    sandbox.write("a.whl", samples::wheel("9.0.0"));
    sandbox.ok(&["import", "a.whl"]);
    sandbox.ok(&["export", "out.azx"]);
    assert!(live.path().exists());
    drop(live);
    assert_eq!(names_in(&sandbox.cache()), [".azx-lock", "9.0.0.azx"]);
    assert_eq!(names_in(sandbox.path()), ["a.whl", "cache", "out.azx"]);
}
