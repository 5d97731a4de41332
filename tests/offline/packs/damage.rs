use std::fs;

use azx::store::Store;
use azx::store::pack::{Descriptions, Pack};
use proptest::prelude::*;

use super::exercise;
use super::kitchen;
use crate::sources::samples::{assert_says, names_in};
use crate::support::command::Sandbox;
use crate::support::seeded;

/// format-1.azx and format-2.azx without their compression and checksums.
const UNSEALED: [&[u8]; 2] = [include_bytes!("format-1.unsealed"), include_bytes!("format-2.unsealed")];

fn pack_of(releases: &[&str]) -> Vec<u8> {
    let store = Store::of(&releases.iter().map(|release| kitchen(release)).collect::<Vec<_>>()).unwrap();
    Store::export(&store.held().iter().collect::<Vec<_>>(), Descriptions::Keep).unwrap()
}

fn is_whole(bytes: Vec<u8>) -> bool {
    Pack::from_bytes(bytes, "under test", "").and_then(|pack| pack.decode_all()).is_ok()
}

#[test]
fn every_flipped_bit_and_every_cut_is_noticed() {
    let pack = pack_of(&["9.0.0"]);
    assert!(is_whole(pack.clone()));
    for position in 0..pack.len() {
        let mut flipped = pack.clone();
        flipped[position] ^= 1 << (position % 8);
        assert!(!is_whole(flipped) && !is_whole(pack[..position].to_vec()), "{position}");
    }
}

proptest! {
    #![proptest_config(seeded(800))]

    /// Checksums stop accidents. This is for a writer that gets the records wrong.
    #[test]
    fn changed_records_behind_valid_checksums_never_panic(
        format in 0..UNSEALED.len(),
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..3),
    ) {
        let mut opened = UNSEALED[format].to_vec();
        for (position, byte) in edits {
            let position = position.index(opened.len());
            opened[position] = if byte < 128 { byte % 16 } else { byte };
        }
        exercise::pack(&opened);
    }
}

#[test]
fn the_unchanged_records_pass_the_same_exercise() {
    assert_eq!(UNSEALED.map(exercise::pack), [Some(3); 2]);
}

#[test]
fn a_damaged_pack_is_named_and_the_others_open() {
    let sandbox = Sandbox::holding(&[kitchen("9.0.0"), kitchen("9.1.0"), kitchen("3.29.0")]);
    for name in ["9.1.0.azx", "3.29.0.azx"] {
        fs::File::options().write(true).open(sandbox.cache().join(name)).unwrap().set_len(100).unwrap();
    }
    let ran = sandbox.run(&["list"]);
    assert_eq!((ran.code, ran.stdout.contains("9.0.0"), ran.stdout.contains("9.1.0")), (0, true, false));
    assert_says(&ran.stderr, "9.1.0.azx is damaged (it is cut short); run `azx remove 9.1.0`");
    assert_eq!(sandbox.store().get(&"3.29.0".parse().unwrap()).unwrap().counts().unwrap(), (2288, 2803));
    sandbox.ok(&["remove", "3.29.0"]);
    sandbox.write("again.azx", pack_of(&["9.1.0"]));
    sandbox.ok(&["import", "again.azx"]);
    assert_eq!(sandbox.run(&["list"]).stderr, "");
}

#[test]
fn a_damaged_pack_imports_nothing_and_exports_nothing() {
    let sandbox = Sandbox::holding(&[kitchen("9.0.0")]);
    let damage = |mut bytes: Vec<u8>| {
        *bytes.last_mut().unwrap() ^= 1;
        bytes
    };
    sandbox.write("two.azx", damage(pack_of(&["9.1.0", "9.2.0"])));
    assert_says(&sandbox.error(&["import", "two.azx"]), "export and copy it again");
    assert_eq!(names_in(&sandbox.cache()), [".azx-lock", "9.0.0.azx"]);
    sandbox.write("cache/9.0.0.azx", damage(pack_of(&["9.0.0"])));
    assert_says(&sandbox.error(&["export", "out.azx"]), "9.0.0.azx is damaged");
    assert!(!sandbox.path().join("out.azx").exists());
}

#[test]
fn a_pack_from_a_newer_azx_is_refused_and_left_alone() {
    let (sandbox, mut newer) = (Sandbox::new(), pack_of(&["9.0.0"]));
    sandbox.write("current.azx", &newer);
    newer[8] += 1;
    sandbox.write("newer.azx", &newer);
    assert_says(&sandbox.error(&["import", "newer.azx"]), "upgrade azx");
    let cached = sandbox.write("cache/9.0.0.azx", &newer);
    assert_says(&sandbox.run(&["list"]).stderr, "from a newer azx");
    assert_says(&sandbox.error(&["import", "current.azx"]), "from a newer azx");
    assert!(fs::read(cached).unwrap() == newer);
}

#[test]
fn damage_anywhere_in_one_release_leaves_the_timeline_of_the_others() {
    let sandbox = Sandbox::holding(&[crate::support::fixture::schema(
        "9.0.0",
        "resource storage:StorageAccount\n in size: integer",
    )]);
    let path = sandbox.cache().join("9.0.0.azx");
    let whole = fs::read(&path).unwrap();
    let warnings = (20..whole.len()).step_by(15).filter(|&position| {
        let mut bytes = whole.clone();
        bytes[position] ^= 1;
        fs::write(&path, bytes).unwrap();
        let ran = sandbox.run(&["timeline", "-r", "3.29.0", "storage:StorageAccount", "--json"]);
        assert!(ran.code == 0 && ran.stdout.contains("3.29.0"), "{}", ran.stderr);
        assert_eq!(ran.stdout.contains(r#""release":"9.0.0""#), ran.stderr.is_empty());
        ran.stderr.contains("azx remove 9.0.0")
    });
    assert!(warnings.count() > 5);
}
