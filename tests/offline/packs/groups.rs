//! A namespace that is large enough to have its explicit versions cut into groups.

use std::fmt::Write;

use azx::schema::{Member, Schema, Type};
use azx::store::Store;
use azx::store::pack::Descriptions;
use itertools::Itertools;

use super::outline;
use crate::sources::samples::assert_says;
use crate::support::command::Sandbox;
use crate::support::fixture;

const RESOURCES: usize = 12;
const YEARS: std::ops::Range<usize> = 2016..2024;

/// Each resource has types of its own, one that it shares with a neighbour, and a cycle that all reach.
fn large(release: &str, seed: u64) -> Schema {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = "resource a:Pot0 api=2023-01-01\n in hub: Hub2023\nenum Finish Matt Gloss\n".to_owned();
    for year in YEARS {
        writeln!(text, "object Hub{year}\n spokes: Spoke{year}[]\nobject Spoke{year}\n hub: Hub{year}").unwrap();
        for n in 0..RESOURCES {
            let (own, shared) = (format!("Own{n}x{year}"), format!("Shared{}x{year}", n / 2));
            writeln!(text, "resource a/v{year}0101:Pot{n} aliases=b/v{year}0101:Pan{n}\n in own: {own}").unwrap();
            writeln!(text, "function a/v{year}0101:getPot{n}\n out own: {own}\n out hub: Hub{year}").unwrap();
            writeln!(text, "enum Kind{n}x{year} Old{n} New{year}\nobject {own}\n only{n}: string").unwrap();
            let rich = [format!("map<{shared}>"), format!("(Hub{year} | {shared})[]"), format!("Kind{n}x{year}")];
            rich.iter().enumerate().for_each(|(at, ty)| writeln!(text, " rich{at}: {ty}").unwrap());
            for at in 0..random.usize(80..120) {
                writeln!(text, " p{at}: {}", random.choice(["string", "integer", "Finish"]).unwrap()).unwrap();
            }
            if n % 2 == 0 {
                writeln!(text, "object {shared}\n pair{n}: string = \"{}\"", random.u8(..)).unwrap();
            }
        }
    }
    fixture::schema(release, &text)
}

#[test]
fn every_member_comes_back_from_a_shared_pack_and_from_its_import() {
    let schemas = [large("2.998.0", 1), large("2.999.0", 2)];
    let store = Store::of(&schemas).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("both.azx", Store::export(&store.held().iter().collect_vec(), Descriptions::Keep).unwrap());
    sandbox.ok(&["import", "both.azx"]);
    let imported = sandbox.store();
    for (schema, release) in schemas.iter().zip(store.held()) {
        let given = outline::members(schema.graphs[0].members());
        assert!(outline::release(release) == given);
        assert!(outline::release(imported.get(release.id()).unwrap()) == given);
    }
}

#[test]
fn types_and_properties_of_different_groups_are_told_apart() {
    let store = Store::of(&[large("2.999.0", 3)]).unwrap();
    let members = store.held()[0].explicit_members("a").unwrap();
    assert!(members.iter().map(|member| std::ptr::from_ref(member.graph())).unique().count() > 2);
    let objects = members.into_iter().flat_map(Member::sides).flat_map(Type::properties).map(|own| own.ty());
    let objects = objects.unique_by(|ty| ty.to_string()).collect_vec();
    assert!(objects.iter().map(|ty| ty.key()).all_unique() && objects.iter().map(|ty| ty.index()).all_unique());
    let properties = objects.iter().flat_map(|ty| ty.properties()).filter(|own| !own.name().starts_with('p'));
    for [one, other] in properties.collect_vec().into_iter().array_combinations() {
        assert!(one != other || format!("{one:?}") == format!("{other:?}"), "{one:?} {other:?}");
    }
}

#[test]
fn a_name_is_read_without_the_groups_of_the_others() {
    let sandbox = Sandbox::holding(&[large("2.999.0", 4)]);
    let path = sandbox.cache().join("2.999.0.azx");
    let mut bytes = std::fs::read(&path).unwrap();
    // Only the small alias index follows the last group.
    *bytes.iter_mut().nth_back(200).unwrap() ^= 1;
    std::fs::write(path, bytes).unwrap();
    let store = sandbox.store();
    let release = store.get(&"2.999.0".parse().unwrap()).unwrap();
    assert_eq!(release.explicit_versions("a", "Pot0").unwrap().len(), YEARS.len());
    let error = release.explicit_versions("a", "Pot9").unwrap_err().to_string();
    assert_says(&error, "2.999.0.azx is damaged (a checksum does not match); run `azx remove 2.999.0`");
}
