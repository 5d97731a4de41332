use azx::schema::Schema;
use azx::store::Store;
use azx::store::pack::{Descriptions, Modules};
use itertools::Itertools;
use proptest::prelude::*;

use super::outline;
use crate::support::command::Sandbox;
use crate::support::{fixture, seeded};

const OBJECTS: usize = 4;

fn ty() -> impl Strategy<Value = String> {
    let scalar = prop::sample::select(vec!["string", "integer", "any", "unknown", "Finish"]).prop_map(str::to_owned);
    let leaf = prop_oneof![scalar, (0..OBJECTS).prop_map(|n| format!("T{n}"))];
    leaf.prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            inner.clone().prop_map(|item| format!("({item})[]")),
            inner.clone().prop_map(|item| format!("map<{item}>")),
            (inner.clone(), inner).prop_map(|(a, b)| format!("({a} | {b})")),
        ]
    })
}

fn property() -> impl Strategy<Value = String> {
    let tails = vec!["", "", " = 1.5", " == \"é\\n\"", " +replaces +secret", " +deprecated", " # Said."];
    ("[abc]\\*?", ty(), prop::sample::select(tails)).prop_map(|(name, ty, tail)| format!("{name}: {ty}{tail}"))
}

/// Releases that differ in one property each, so that they share most of their cyclic types.
fn releases() -> impl Strategy<Value = Vec<String>> {
    let objects = prop::collection::vec(prop::collection::vec(property(), 0..3), OBJECTS);
    (objects, prop::collection::vec((0..OBJECTS, property()), 1..4)).prop_map(|(mut objects, edits)| {
        let release = |(object, property): (usize, String)| {
            objects[object].push(property);
            let types =
                objects.iter().enumerate().map(|(n, lines)| format!("object T{n}\n{}", lines.join("\n"))).join("\n");
            format!(
                "resource a:One api=2024-01-01 aliases=b:Old # One.\n in x: T0\n out y: T1\n\
                 resource a/v20230101:One\n in x: T2\n\
                 function b{object}:getOne\n out z: T3\nenum Finish Matt Gloss\n{types}"
            )
        };
        edits.into_iter().map(release).collect()
    })
}

fn unpacked(schema: &Schema) -> String {
    outline::members(schema.graphs.iter().flat_map(|graph| graph.members()))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn releases_come_back_from_a_shared_pack_and_from_its_import(texts in releases()) {
        let schemas = texts.iter().enumerate().map(|(n, text)| fixture::schema(&format!("9.{n}.0"), text)).collect_vec();
        let store = Store::of(&schemas).unwrap();
        let held = store.held().iter().collect_vec();
        let sandbox = Sandbox::new();
        let cache = azx::store::Cache::new(&sandbox.locations()).unwrap();
        cache.import_stream(&Store::export(&held, Descriptions::Keep).unwrap()[..], None).unwrap();
        let imported = sandbox.store();
        for (schema, release) in schemas.iter().zip(held) {
            prop_assert_eq!(outline::release(release), unpacked(schema));
            prop_assert_eq!(outline::release(imported.get(release.id()).unwrap()), unpacked(schema));
        }
    }
}

/// For each release, which explicit-version members it has, and in which of two shapes.
fn modules() -> impl Strategy<Value = Vec<String>> {
    let tokens = ["resource a/v20200101:One", "resource a/v20200101preview:One", "resource a/v20230101:One"];
    let tokens = [&tokens[..], &["resource a/v20200101:On", "function a/v20230101:getOne"]].concat();
    let shapes = prop::collection::vec(prop::option::of(prop::sample::select(vec!["string", "integer"])), tokens.len());
    let release = shapes.prop_map(move |shapes| {
        let held = tokens.iter().zip(shapes).filter_map(|(token, ty)| Some(format!("{token}\n in x: {}\n", ty?)));
        held.chain(["resource a:One".to_owned()]).collect::<String>()
    });
    prop::collection::vec(release, 1..7)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn each_release_finds_its_own_explicit_versions_of_a_name(texts in modules()) {
        let schemas = texts.iter().enumerate().map(|(n, text)| fixture::schema(&format!("2.{n}.0"), text)).collect_vec();
        let store = Store::of(&schemas).unwrap();
        for (schema, release) in schemas.iter().zip(store.held()) {
            prop_assert_eq!(outline::release(release), unpacked(schema));
            for name in ["On", "One", "getOne", "Other"] {
                let found = release.explicit_versions("a", name).unwrap();
                let members = schema.graphs.iter().flat_map(|graph| graph.members());
                let given = members.filter(|member| member.name() == name && member.explicit_version().is_some());
                prop_assert!(found.is_sorted_by_key(|member| member.api_version()));
                prop_assert_eq!(outline::members(found), outline::members(given));
            }
        }
    }
}

#[test]
fn the_same_contents_give_the_same_bytes_in_any_order() {
    let store = Store::of(&[super::kitchen("9.0.0"), super::kitchen("9.1.0")]).unwrap();
    let [old, new] = store.held() else { panic!("two releases") };
    assert!(
        Store::export(&[old, new], Descriptions::Keep).unwrap()
            == Store::export(&[new, old], Descriptions::Keep).unwrap()
    );
}

#[test]
fn a_deprecation_message_outlives_the_descriptions_and_is_no_example() {
    let store = Store::built_in();
    let first = store.get(&"1.104.0".parse().unwrap()).unwrap();
    let mut members = first.explicit_members("network").unwrap().into_iter();
    let member = members.find(|member| member.extras().deprecated.is_some()).unwrap();
    assert!(member.extras().deprecated.unwrap().contains("provider") && member.examples().is_none());
    assert!(!first.letters("network", Modules::Explicit).unwrap().unwrap().may_hold(b"willberemoved"));
}
