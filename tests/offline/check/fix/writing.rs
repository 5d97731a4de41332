//! Files keep their bytes, modes and links, and are written only if git could restore them.

use std::fs;

use azx::host::rewrite::{Change, Refusal, Unsaved, write, write_undoably};

use super::{commit_all, git, text_of};
use crate::support::command::Sandbox;

fn change(sandbox: &Sandbox, name: &str, before: &str) -> Change {
    Change { path: sandbox.path().join(name), before: before.to_owned(), after: before.replace("old", "new") }
}

#[track_caller]
fn unsaved(change: Change) -> Unsaved {
    match write_undoably(&[change], &[], None) {
        Err(Refusal::Unsaved(mut files)) => files.remove(0).1,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    type Encoder<'e> = &'e dyn Fn(&str) -> Vec<u8>;
    let forms: [Encoder; 4] = [
        &|text| format!("\u{feff}{text}").into(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
        &|text| text.replace('\n', "\r").into(),
    ];
    for encode in forms {
        let sandbox = Sandbox::new();
        let path = sandbox.write("a", encode("é🐝\nold\n"));
        write(&[change(&sandbox, "a", "é🐝\nold\n")]).unwrap();
        assert_eq!(fs::read(path).unwrap(), encode("é🐝\nnew\n"));
    }
}

#[test]
fn bytes_that_are_not_utf8_survive_or_the_file_is_refused() {
    let sandbox = Sandbox::new();
    let path = sandbox.write("a", b"caf\xe9 \xef\xbf\xbd old \xff\xfe");
    let before = "caf\u{fffd} \u{fffd} old \u{fffd}\u{fffd}";
    let lossy = Change { after: "new".to_owned(), ..change(&sandbox, "a", before) };
    assert!(matches!(write(&[lossy]), Err(Refusal::Undecodable(_))));
    write(&[change(&sandbox, "a", before)]).unwrap();
    assert_eq!(fs::read(path).unwrap(), b"caf\xe9 \xef\xbf\xbd new \xff\xfe");
}

#[test]
fn nothing_is_written_if_one_file_has_changed_since_it_was_read() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "old");
    sandbox.write("b", "old, and more");
    let changes = [change(&sandbox, "a", "old"), change(&sandbox, "b", "old")];
    assert!(matches!(write(&changes), Err(Refusal::Stale(_))));
    assert_eq!((text_of(&sandbox, "a").as_str(), fs::read_dir(sandbox.path()).unwrap().count()), ("old", 2));
}

#[test]
fn only_what_git_can_restore_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("app/a", "old\n");
    assert_eq!(unsaved(change(&sandbox, "app/a", "old\n")), Unsaved::NoRepository);
    commit_all(&sandbox);
    sandbox.write("app/b", "old\n");
    assert_eq!(unsaved(change(&sandbox, "app/b", "old\n")), Unsaved::Untracked);
    sandbox.write("app/a", "older\n");
    git(&sandbox, &["add", "app/a"]);
    assert_eq!(unsaved(change(&sandbox, "app/a", "older\n")), Unsaved::Modified);

    // As git checks it out on Windows. The other file's state does not matter.
    sandbox.write("app/a", "old\r\n");
    write_undoably(&[change(&sandbox, "app/a", "old\r\n")], &[], None).unwrap();
    assert_eq!(text_of(&sandbox, "app/a"), "new\r\n");
}

#[cfg(unix)]
#[test]
fn a_repository_cannot_make_git_run_anything() {
    let sandbox = Sandbox::new();
    sandbox.write("a", "old");
    sandbox.write(".gitattributes", "* filter=own diff=own\n");
    commit_all(&sandbox);
    let mark = sandbox.path().join("ran");
    for key in ["core.fsmonitor", "core.pager", "filter.own.clean", "filter.own.smudge", "diff.own.textconv"] {
        git(&sandbox, &["config", key, &format!("touch '{}'; cat", mark.display())]);
    }
    sandbox.write("a", "old");
    write_undoably(&[change(&sandbox, "a", "old")], &[], None).unwrap();
    assert!(!mark.exists());
    git(&sandbox, &["-c", "core.fsmonitor=", "status"]);
    assert!(mark.exists());
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode_and_a_read_only_one_is_refused() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let path = sandbox.write("a", "old");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(matches!(write(&[change(&sandbox, "a", "old")]), Err(Refusal::ReadOnly(_))));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o751)).unwrap();
    write(&[change(&sandbox, "a", "old")]).unwrap();
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o751);
}

#[test]
fn only_the_last_copies_are_kept_and_none_of_a_refused_fix() {
    let sandbox = Sandbox::new();
    let backups = sandbox.cache().join("backups");
    (0..12).for_each(|age| drop(sandbox.write(&format!("cache/backups/{age:013}-x/a"), "")));
    sandbox.write("cache/backups/mine/a", "");
    sandbox.write("a", b"old \xff");
    let lossy = Change { after: "new".to_owned(), ..change(&sandbox, "a", "old \u{fffd}") };
    assert!(matches!(write_undoably(&[lossy], &[], Some(&sandbox.cache())), Err(Refusal::Undecodable(_))));
    let folders = || fs::read_dir(&backups).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir()).count();
    assert_eq!(folders(), 13);
    let kept = write_undoably(&[change(&sandbox, "a", "old \u{fffd}")], &[], Some(&sandbox.cache())).unwrap().unwrap();
    assert_eq!(folders(), 11);
    assert!(kept.exists() && backups.join("mine").exists() && !backups.join("0000000000002-x").exists());
}
