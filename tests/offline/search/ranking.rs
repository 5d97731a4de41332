//! The rules of ranking, on the built-in releases.

use azx::query::search::SearchAnswer;
use azx::schema::Token;
use azx::search::{Highlighter, Mode, Searcher};
use proptest::prelude::*;

use super::{ATLAS, hits, release, tokens};
use crate::support::seeded;

#[track_caller]
fn assert_first(release: &str, queries: &[&str], expected: &str) {
    for query in queries {
        assert_eq!(tokens(release, query, 1), [expected], "{query}");
    }
}

fn why(release: &str, query: &str) -> Option<String> {
    hits(&ATLAS, release, Mode::All, query, 1)[0].reason.as_ref().map(ToString::to_string)
}

#[test]
fn order_case_and_punctuation_do_not_matter() {
    let spellings = [
        "dedicated host group",
        "GROUP HOST dedicated",
        "dedicated_host_group",
        "dedicatedHostGroup",
        "dedicatedhostgroups",
        "ded ho gr",
        "Pulumi.AzureNative.Compute.DedicatedHostGroupArgs",
        "compute.NewDedicatedHostGroup",
        "dedicated hots group",
        "DedicateHdostGroup",
    ];
    assert_first("3.29.0", &spellings, "compute:DedicatedHostGroup");
}

#[test]
fn exact_names_resources_and_common_ones_come_first() {
    let found = tokens("3.29.0", "StorageAccount", 50);
    let rank = |token| found.iter().position(|found| found == token).unwrap();
    assert_eq!(rank("storage:StorageAccount"), 0);
    assert!(rank("databoxedge:StorageAccount") < rank("databoxedge:getStorageAccount"));
    assert!(rank("databoxedge:StorageAccount") < rank("databoxedge:StorageAccountCredential"));
    assert_first("3.29.0", &["GalleryImage"], "compute:GalleryImage");
    assert_first("3.29.0", &["SqlServer", "azure sql server"], "sql:Server");
    assert_first("3.29.0", &["azure sql database", "mssql db"], "sql:Database");
    assert_first("3.29.0", &["azuredata:SqlServer", "azuredata sql server"], "azuredata:SqlServer");
}

#[test]
fn explicit_version_twins_appear_only_when_asked_for() {
    assert!(tokens("2.92.3", "storage account", 200).iter().all(|token| !token.starts_with("storage/")));
    assert_first("2.92.3", &["storage/v20230101:StorageAccount"], "storage/v20230101:StorageAccount");
}

#[test]
fn a_hit_from_the_table_says_why() {
    for (query, expected) in [
        ("aks", "known as aks"),
        ("aks snapshot", "part of aks"),
        ("vnet tap", "vnet = virtual network"),
        ("azurerm_service_plan.main", "Terraform's azurerm_service_plan"),
        ("azurerm_data_factory_trigger_schedule", "Terraform's azurerm_data_factory_trigger_*"),
        (
            "/subscriptions/1/resourceGroups/a/providers/microsoft.web/sites/b/slots/c",
            "ARM's Microsoft.Web/sites/slots",
        ),
        ("azure-native:cache:Redis", "moved from cache:Redis"),
        ("key vault certificate", "without \"certificate\""),
    ] {
        assert_eq!(why("3.29.0", query).as_deref(), Some(expected), "{query}");
    }
    assert_eq!(why("3.29.0", "virtual network"), None);
}

#[test]
fn names_outside_the_table_follow_from_general_rules() {
    assert_first("3.29.0", &["azurerm_network_manager_static_member"], "network:StaticMember");
    assert_first("3.29.0", &["azurerm_lb_backend_address_pool_address"], "network:LoadBalancerBackendAddressPool");
    assert_first("3.29.0", &["Microsoft.Network/routeFilters/routeFilterRules"], "network:RouteFilterRule");
    assert_first("3.29.0", &["Microsoft.Network/networkProfiles"], "network:NetworkProfile");
}

#[test]
fn the_table_and_later_tokens_serve_older_releases() {
    assert_first(
        "2.92.3",
        &["cosmos db", "azurerm_cosmosdb_account", "cosmosdb:DatabaseAccount"],
        "documentdb:DatabaseAccount",
    );
    assert_first("2.92.3", &["private dns zone", "Microsoft.Network/privateDnsZones"], "network:PrivateZone");
    assert_first("2.92.3", &["app insights"], "insights:Component");
}

#[test]
fn fzf_operators_filter() {
    let names = |query| tokens("3.29.0", query, 9999).iter().map(|it| Token::parse(it).unwrap()).collect::<Vec<_>>();
    let holds = |query, test: fn(&Token) -> bool| {
        let found = names(query);
        assert!(!found.is_empty() && found.iter().all(test), "{query}: {found:?}");
    };
    holds("'ountcred", |token| token.name.contains("AccountCred"));
    holds("^listredis", |token| token.name.starts_with("listRedis"));
    holds("^keyvault", |token| token.namespace == "keyvault");
    holds("pool$", |token| token.name.to_lowercase().ends_with("pool"));
    holds("vault !get !backup", |token| !token.name.contains("get") && !token.name.contains("Backup"));
    assert_eq!(names("!native").len(), names("").len());
}

#[test]
fn nonsense_matches_nothing() {
    for query in ["zzqx", "storage zzqx", "存储", &"storage ".repeat(1000)] {
        assert_eq!(tokens("3.29.0", query, 1), [""; 0]);
    }
}

#[test]
fn what_is_gone_is_found_in_the_last_release_that_has_it() {
    let searcher = Searcher::new(&ATLAS, release("3.29.0"));
    for query in ["media service", "azure-native:media:MediaService"] {
        let results = searcher.search(query, Mode::All, 5).unwrap();
        assert!(SearchAnswer { results, ..SearchAnswer::default() }.is_doubtful());
        let found = searcher.elsewhere(query, Mode::All).unwrap().unwrap();
        assert_eq!((found.release.to_string(), found.hit.token.short()), ("3.5.1".into(), "media:MediaService".into()));
    }
}

#[test]
fn highlights_prefer_whole_words_of_the_name() {
    let lit = |query, text: &str| {
        let is_lit = Highlighter::new(query).marks(text);
        text.chars().enumerate().map(|(at, c)| if is_lit[at] { c } else { '.' }).collect::<String>()
    };
    assert_eq!(lit("acc stor", "storage:StorageAccount"), "........Stor...Acc....");
    assert_eq!(lit("vnet !peer", "é VirtualNetworkPeering"), "..VirtualNetwork.......");
    assert_eq!(lit("aks", "containerservice:ManagedCluster"), ".".repeat(31));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_token_finds_itself_and_a_swap_keeps_it_listed(pick: prop::sample::Index, place: prop::sample::Index) {
        let names: Vec<_> = release("3.29.0").names().unwrap().filter(|name| name.name.len() > 12).collect();
        let token = pick.get(&names).token();
        prop_assert_eq!(tokens("3.29.0", &token.to_string(), 1), [token.short()]);
        let (mut letters, at) = (token.name.clone().into_bytes(), place.index(token.name.len() - 1));
        letters.swap(at, at + 1);
        prop_assert!(tokens("3.29.0", str::from_utf8(&letters).unwrap(), 200).contains(&token.short()));
    }

    #[test]
    fn any_text_is_a_query_and_a_limit_only_cuts(query in "([a-eNsé'^!$:./_@ ]|azurerm_|Microsoft.Web/|vm|Args|v20230101){0,8}") {
        let all = tokens("3.29.0", &query, 30);
        prop_assert_eq!(&tokens("3.29.0", &query, 3)[..], &all[..all.len().min(3)]);
        prop_assert_eq!(Highlighter::new(&query).marks("web:WebApp é").len(), 12);
    }
}

#[test]
fn a_private_endpoint_for_a_service_is_not_that_services_connection() {
    let queries = [
        "private endpoint vault",
        "private endpoint for key vault",
        "sql private endpoint",
        "Storage private endpoints",
    ];
    assert_first("3.29.0", &queries, "network:PrivateEndpoint");
    assert_first("3.29.0", &["vault private endpoint connection"], "keyvault:PrivateEndpointConnection");
    assert_first("3.29.0", &["data factory private endpoint"], "datafactory:ManagedPrivateEndpoint");
}
