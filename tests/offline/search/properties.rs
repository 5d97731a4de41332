//! Property search, in default and in other API versions.

use std::collections::BTreeSet;

use azx::schema::Type;
use azx::search::{Mode, Searcher};
use azx::store::Store;
use itertools::Itertools;
use proptest::prelude::*;

use super::{ATLAS, hits, release};
use crate::support::{fixture, seeded};

const KITCHEN: &str = "
    resource kitchen:Kettle api=2024-01-01 others=2023-01-01,2025-01-01-preview arm=Example.Kitchen/kettles
      in lid: Lid[]
      in spare: Shelf
      out lid: Lid[]
      out hingeCount: integer
    function kitchen:getKettle
      out hingeCount: integer
    resource kitchen:Oven api=2024-01-01
      in door: map<Lid | Shelf>
    object Shelf
      lid: Lid
      below: Shelf
    object Lid
      hinge: string
      inner: Lid";

fn found(store: &Store, release: &str, query: &str) -> Vec<String> {
    let describe = |hit: &azx::search::Hit| {
        let property = hit.property.as_ref().unwrap();
        let version = hit.other_version().map(|it| format!(" @{} {}", it.version, it.source)).unwrap_or_default();
        format!("{} {} {}{version}", hit.token.short(), property.side, property.path)
    };
    hits(store, release, Mode::Properties, query, 1000).iter().map(describe).collect()
}

#[test]
fn each_property_is_found_once_by_its_shortest_path() {
    let store = fixture::store(&[("3.0.0", KITCHEN)]);
    let all = ["kitchen:Kettle input lid.hinge", "kitchen:Oven input door.hinge", "kitchen:Kettle output hingeCount"];
    assert_eq!(found(&store, "3.0.0", "HINGE"), all);
    assert_eq!(found(&store, "3.0.0", "hinge !oven !count"), all[..1]);
    for query in ["oven hinge", "hinge oven", "door.hinge"] {
        assert_eq!(found(&store, "3.0.0", query), all[1..2]);
    }
    assert_eq!(found(&store, "3.0.0", "spare below hinge"), ["kitchen:Kettle input spare.below.lid.hinge"]);
    assert_eq!(found(&store, "3.0.0", "hingeCuont"), all[2..]);
    assert_eq!(found(&store, "3.0.0", "spout"), [""; 0]);
}

#[test]
fn other_api_versions_come_from_twins_supplements_and_the_catalog() {
    let store = fixture::store(&[
        ("2.0.0", "resource kitchen:Kettle api=2022-01-01\nresource kitchen/v20230101:Kettle\n in whistle: string"),
        ("3.0.0", KITCHEN),
        ("3.0.0_kitchen_v20250101preview", "resource kitchen/v20250101preview:Kettle\n in timer: string"),
        (
            "arm",
            "resource Example.Kitchen/kettles api=2024-01-01
             resource Example.Kitchen/kettles@2024-01-01
             resource Example.Kitchen/kettles@2025-01-01-preview\n in properties: Body
             resource Example.Kitchen/kettles@2026-01-01\n in properties: Body
             object Body\n descaler: string\n timer: string",
        ),
    ]);
    for (word, expected) in [
        ("whistle", "whistle @2023-01-01 2.0.0"),
        ("timer", "timer @2025-01-01-preview 3.0.0_kitchen_v20250101preview"),
        ("descaler", "properties.descaler @2025-01-01-preview arm"),
    ] {
        for query in [word.to_owned(), format!("kettle {word}")] {
            assert_eq!(found(&store, "3.0.0", &query), [format!("kitchen:Kettle input {expected}")], "{query}");
        }
    }
    assert_eq!(found(&store, "2.0.0", "whistle"), ["kitchen:Kettle input whistle @2023-01-01 2.0.0"]);
    assert_eq!(found(&store, "arm", "descaler"), ["Example.Kitchen/kettles input properties.descaler @2026-01-01 arm"]);
}

#[test]
fn real_properties_are_found_by_abbreviation_and_synonym() {
    assert_eq!(found(&ATLAS, "3.29.0", "aks oidc")[0], "containerservice:ManagedCluster input oidcIssuerProfile");
    let tls = found(&ATLAS, "3.29.0", "minimumtls");
    assert!(tls[..5].contains(&"storage:StorageAccount input minimumTlsVersion".to_owned()));
    assert!(tls.contains(&"web:WebApp input siteConfig.minTlsVersion".to_owned()));
    let channel = &found(&ATLAS, "2.92.3", "aks nodeOSUpgradeChannel")[0];
    assert!(channel.contains("autoUpgradeProfile.nodeOSUpgradeChannel @"), "{channel}");
}

#[test]
fn the_nearest_release_with_a_property_is_named() {
    for (current, query, expected) in
        [("3.12.0", "clientAffinityProxyEnabled", "3.16.0"), ("3.29.0", "web app vnetImagePullEnabled", "3.15.0")]
    {
        let found = Searcher::new(&ATLAS, release(current)).elsewhere(query, Mode::Properties).unwrap().unwrap();
        assert_eq!((found.release.to_string(), found.hit.token.short()), (expected.into(), "web:WebApp".into()));
    }
}

/// The depth of the shallowest `needle`, by trying every path.
fn shallowest(ty: Type, depth_left: usize) -> Option<usize> {
    let properties = ty.objects().into_iter().flat_map(|object| object.properties());
    let depth = |it: azx::schema::Property| match it.name() {
        "needle" => Some(1),
        _ => Some(shallowest(it.ty(), depth_left.checked_sub(1)?)? + 1),
    };
    properties.filter_map(depth).min()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_walk_agrees_with_trying_every_path(objects in prop::collection::vec((0..5, 0..5, prop::bool::weighted(0.25)), 5)) {
        let declared = objects.iter().enumerate().map(|(own, (left, right, has_needle))| {
            format!("object T{own}\n left: T{left}[]\n right: T{right}\n{}", if *has_needle { " needle: string" } else { "" })
        }).join("\n");
        let store = fixture::store(&[("3.0.0", &format!("resource maze:Maze inputs=T0\n{declared}"))]);
        let maze = store.newest().unwrap().members("maze").unwrap()[0];
        let found = hits(&store, "3.0.0", Mode::Properties, "needle", 99);
        let paths = found.iter().map(|hit| hit.property.as_ref().unwrap().path.as_str()).collect_vec();
        prop_assert_eq!(paths.first().map(|path| path.split('.').count()), shallowest(maze.inputs(), 5));
        prop_assert!(paths.iter().all(|path| maze.find(path).is_some()));
        prop_assert_eq!(paths.iter().collect::<BTreeSet<_>>().len(), paths.len());
    }
}
