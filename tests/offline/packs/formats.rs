//! A pack of each format. These files are never written again: they stand for the packs that users already have.

use azx::schema::Token;
use azx::store::{Locations, Store};

use super::outline;
use crate::sources::samples::assert_says;
use crate::support::command::Sandbox;

#[test]
fn a_pack_of_each_format_imports() {
    for pack in [&include_bytes!("format-1.azx")[..], include_bytes!("format-2.azx")] {
        let sandbox = Sandbox::new();
        sandbox.write("old.azx", pack);
        sandbox.ok(&["import", "old.azx"]);
        assert_holds_the_kettles(&sandbox);
    }
}

fn assert_holds_the_kettles(sandbox: &Sandbox) {
    let store = sandbox.store();
    let shape = |release: &str, token: &str| {
        let release = store.get(&release.parse().unwrap()).unwrap();
        let member = release.member(&Token::parse(token).unwrap()).unwrap().unwrap();
        format!(
            "{:?}\n{}",
            (member.description(), member.examples(), member.extras().arm_type),
            outline::shape(member, 2)
        )
    };
    for (release, token, expected) in [
        (
            "3.90.0",
            "kitchen:Kettle",
            "Some(\"### Boil\\n```python\\nboil()\\n```\"), Some(\"Example.Kitchen/kettles\"))",
        ),
        ("3.90.0", "kitchen:Kettle", "input finish: string | Finish (Matt Gloss) = Matt REPLACES\n"),
        ("2.999.0", "kitchen:Kettle", "(Some(\"A kettle.\")"),
        ("2.999.0", "kitchen:Kettle", "input lid.kind*: string == Hinged\ninput tags: map<integer>\n"),
        ("arm", "Example.Kitchen/teaKettles@2020-01-01", "input lids.<HingedLid>angle*: integer value 0 to 180\n"),
    ] {
        assert_says(&shape(release, token), expected);
    }
}

/// Three releases without descriptions. The middle one lacks a deprecated API version, and the last renames `Pot`.
#[test]
fn a_pack_of_each_format_is_read_where_it_lies() {
    let packs = [&include_bytes!("format-1-moved.azx")[..], include_bytes!("format-2-moved.azx")];
    let [first, second] = packs.map(|pack| {
        let sandbox = Sandbox::new();
        let file = sandbox.write("shared/moved.azx", pack);
        let store = Store::open(&Locations { shared: vec![sandbox.path().join("shared")], ..sandbox.locations() });
        let releases = ["2.997.0", "2.998.0", "2.999.0"].map(|id| store.get(&id.parse().unwrap()).unwrap());
        let versions = releases.map(|release| release.explicit_versions("kitchen", "Pot").unwrap());
        assert_eq!(versions.each_ref().map(Vec::len), [2, 1, 2]);
        assert_eq!(versions[2][0].extras().deprecated.as_deref(), Some("Too old to cook in."));
        let timeline = sandbox.ok(&["timeline", "-r", "2.997.0", "kitchen:Pot", "--changes"]);
        assert_says(&timeline, "moved to kitchen:Pan in 2.999.0");
        assert!(std::fs::read(file).unwrap() == pack);
        (releases.map(outline::release), timeline)
    });
    assert_eq!(first, second);
}
