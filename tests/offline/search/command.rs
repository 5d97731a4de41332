//! `azx search`, and the lines that it shares with the TUI.

use azx::query::Query;
use azx::query::search::SearchRequest;
use azx::render::search::Rows;
use azx::search::{Hit, Mode};
use serde_json::json;

use super::{ATLAS, hits};
use crate::support::command::Sandbox;
use crate::support::fixture;

#[test]
fn json_has_whole_tokens_and_paths() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.json(&["search", "cache:Redis", "--limit", "1"]),
        json!([{"token": "azure-native:redis:Redis", "kind": "resource", "movedFrom": "azure-native:cache:Redis", "why": "moved from cache:Redis"}])
    );
    let found = sandbox.json(&["search", "--properties", "aks", "oidc"]);
    assert_eq!(
        (&found[0]["token"], &found[0]["path"]),
        (&json!("azure-native:containerservice:ManagedCluster"), &json!("oidcIssuerProfile"))
    );
}

#[test]
fn no_match_exits_with_1_and_says_where_to_look() {
    let sandbox = Sandbox::new();
    let nothing = sandbox.run(&["search", "zzqx", "--json"]);
    assert_eq!((nothing.code, nothing.stdout.as_str()), (1, "[]\n"));
    let gone = sandbox.run(&["search", "servicefabric:Service"]);
    assert_eq!((gone.code, gone.stdout.as_str()), (1, ""));
    assert!(gone.stderr.contains("add `-r 3.14.0`"), "{}", gone.stderr);
}

#[test]
fn a_cached_release_is_asked_too() {
    let sandbox =
        Sandbox::holding(&[fixture::schema("3.99.0-alpha.1", "resource kitchen:Kettle\n in descaler: string")]);
    for args in [&["search", "kettle"][..], &["search", "-p", "descaler"]] {
        let stderr = sandbox.run(args).stderr;
        assert!(stderr.contains("release 3.99.0a1 has kitchen:Kettle"), "{stderr}");
    }
}

#[test]
fn a_namespace_without_default_versions_hides_nothing_in_other_releases() {
    let store = fixture::store(&[
        ("2.0.0", "resource kitchen:Kettle\n in descaler: string"),
        ("2.1.0", "resource kitchen/v20230101:Kettle"),
        ("2.2.0", "resource pantry:Jar"),
    ]);
    let request =
        SearchRequest { release: store.newest().unwrap(), text: "descaler".into(), mode: Mode::Properties, limit: 5 };
    let found = Query::new(&store).look_elsewhere(&request).unwrap().unwrap();
    assert_eq!(found.release.to_string(), "2.0.0");
}

#[test]
fn the_catalog_is_searched_by_the_same_names() {
    let types = [
        "ContainerService/managedClusters",
        "ContainerService/managedClusters/agentPools",
        "Sql/servers",
        "Sql/servers/databases",
    ];
    let sandbox =
        Sandbox::holding(&[fixture::schema("arm", &types.map(|it| format!("resource Microsoft.{it}")).join("\n"))]);
    for (query, expected) in [
        ("aks", 0),
        ("aks node pool", 1),
        ("azurerm_mssql_server", 2),
        ("sql database", 3),
        ("microsoft.sql/servers", 2),
    ] {
        assert_eq!(
            sandbox.json(&["search", "-r", "arm", query])[0]["token"],
            format!("Microsoft.{}", types[expected]),
            "{query}"
        );
    }
}

#[test]
fn a_narrow_row_keeps_what_tells_hits_apart() {
    let first = |mode, query| hits(&ATLAS, "3.29.0", mode, query, 1).remove(0);
    let hit = |hit: &Hit, query, width| {
        Rows::new(std::slice::from_ref(hit), query, Some(width)).lines(std::slice::from_ref(hit)).remove(0)
    };
    let (cluster, oidc) = (first(Mode::All, "aks"), first(Mode::Properties, "aks oidc"));
    assert_eq!(hit(&cluster, "aks", 60).to_string(), "containerservice:ManagedCluster  known as aks");
    assert_eq!(hit(&cluster, "aks", 24).to_string(), "ManagedCluster");
    assert_eq!(hit(&oidc, "aks oidc", 32).to_string(), "ManagedCluster oidcIssuerProfile");
}

#[test]
fn a_row_never_loses_the_mark_of_another_api_version() {
    let found = hits(&ATLAS, "2.92.3", Mode::Properties, "aks nodeOSUpgradeChannel", 1);
    for (width, ending) in [(28, " @2025…"), (60, " @2025-01-01"), (120, "  input in API 2025-01-01")] {
        let line = Rows::new(&found, "", Some(width)).lines(&found).remove(0);
        assert!(line.to_string().ends_with(ending) && line.width() <= width, "{line}");
    }
}

#[test]
fn no_row_overflows_any_width() {
    for (mode, query) in
        [(Mode::All, "cosmos role"), (Mode::Properties, "minimumtls"), (Mode::Properties, "aks dockerbridge")]
    {
        let found = hits(&ATLAS, "3.29.0", mode, query, 12);
        for width in (0..40).chain([70, 100, 160]) {
            let rows = Rows::new(&found, query, Some(width));
            assert!(rows.lines(&found).iter().all(|line| line.width() <= width), "{query} at {width}");
        }
    }
}

#[test]
fn another_release_displaces_guesses_and_nothing_else() {
    let answer = |name, mode, text: &str| {
        let request = SearchRequest { release: super::release(name), text: text.to_owned(), mode, limit: 5 };
        let query = Query::new(&ATLAS);
        (query.search_release(&request).unwrap(), query.search(&request).unwrap())
    };
    let (first, whole) = answer("2.92.3", Mode::Properties, "aks nodeOSUpgradeChannel");
    assert!(whole.elsewhere.is_some_and(|found| found.is_sure) && first.results.total > 0);
    assert_eq!(whole.results.hits, first.results.hits);
    let (first, whole) = answer("3.29.0", Mode::All, "servicefabric:Service");
    assert!(first.results.total > 0 && whole.results.total == 0 && whole.elsewhere.is_some());
}

#[test]
fn json_has_the_diagnosis_of_a_line_that_leads_to_no_hit() {
    let ran = Sandbox::new().run(&["search", "--json", "error: Resource type azure-native:media:Asset not found"]);
    let json: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.code, json[0]["token"].as_str()), (1, None));
    assert_eq!(json[0]["diagnosis"]["findings"][0]["answer"], "removed");
}
