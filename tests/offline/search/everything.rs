//! The one search: types, enums, values, namespaces, and what a release lacks.

use std::fs::File;

use azx::query::Query;
use azx::query::search::{MAX_TEXT_BYTES, SearchAnswer, SearchRequest};
use azx::render::search::{elsewhere, remark, subject};
use azx::schema::{Shape, tree};
use azx::sdk::{Language, SdkNames};
use azx::search::{Mode, table};
use azx::store::Store;
use proptest::prelude::*;
use serde_json::json;

use super::{ATLAS, hits, release};
use crate::support::command::{Ran, Sandbox};
use crate::support::{fixture, seeded};

fn answer(store: &Store, release: &str, text: &str) -> SearchAnswer {
    let release = store.get(&release.parse().unwrap()).unwrap();
    Query::new(store).search(&SearchRequest { release, text: text.to_owned(), mode: Mode::All, limit: 9 }).unwrap()
}

/// Each hit as `token path remark`.
fn rows(store: &Store, release: &str, text: &str) -> Vec<String> {
    let hits = answer(store, release, text).results.hits.into_iter();
    let rows = hits.map(|hit| match &hit.property {
        Some(property) => format!("{} {} {}", hit.token.short(), property.path, remark(&hit)),
        None => hit.token.short(),
    });
    rows.collect()
}

#[track_caller]
fn assert_first(queries: &[&str], expected: &str) {
    for query in queries {
        assert_eq!(rows(&ATLAS, "3.29.0", query).first().map(String::as_str), Some(expected), "{query}");
    }
}

#[test]
fn a_type_leads_to_the_commonest_resource_that_uses_it() {
    assert_first(
        &["SiteConfigArgs", "azure_native.web.SiteConfigArgsDict", "Web.Inputs.SiteConfigArgs", "&web.SiteConfigArgs{"],
        "web:WebApp siteConfig type SiteConfig",
    );
    assert_first(&["storage.SkuName", "SkuName"], "storage:StorageAccount sku.name enum SkuName");
    assert_first(&["types.input.keyvault.SkuArgs", "kv.SkuArgs"], "keyvault:Vault properties.sku type Sku");
    assert_first(&["ContainerArgs", "app.ContainerArgs"], "app:ContainerApp template.containers type Container");
    assert_first(
        &["network.SubnetTypeArgs", "Network.Inputs.SubnetArgs"],
        "network:VirtualNetwork subnets type Subnet",
    );
    // The type has moved with its resource.
    assert_first(&["network.ARecordArgs"], "dns:RecordSet aRecords type ARecord");
}

#[test]
fn a_value_is_found_by_itself_and_by_any_constant() {
    assert_first(
        &["AzureLinux3", "azurelinux3", "aks AzureLinux3", "OSSKU.AZURE_LINUX3", "containerservice.OSSKUAzureLinux3"],
        "containerservice:ManagedCluster agentPoolProfiles.osSKU value AzureLinux3",
    );
    assert_first(&["dbforpostgresql.SkuTierBurstable"], "dbforpostgresql:Server sku.tier value Burstable");
    assert_first(&["postgres 17"], "dbforpostgresql:Server version value 17");
    assert_first(&["TLS1_3", "'TLS1_3'"], "storage:StorageAccount minimumTlsVersion value TLS1_3");
    assert!(rows(&ATLAS, "3.29.0", "AzureLin")[0].contains("value AzureLinux"));
}

#[test]
fn a_member_in_an_sdks_spelling_comes_before_all_else() {
    assert_first(&["keyvault.NewVault", "NewVault"], "keyvault:Vault");
    assert_first(&["network.SubnetArgs", "azure_native.network.SubnetInitArgs"], "network:Subnet");
    assert_first(
        &["StorageFunctions.listStorageAccountKeys", "ListStorageAccountKeys.Invoke"],
        "storage:listStorageAccountKeys",
    );
    assert_first(&["bus.TopicArgs"], "servicebus:Topic");
    assert_first(&["ccs.ManagedCluster"], "containerservice:ManagedCluster");
    assert_first(&["flex consumption"], "web:WebApp");
}

#[test]
fn a_property_needs_no_filter() {
    assert_first(&["minimumTlsVersion", "minimum_tls_version"], "storage:StorageAccount minimumTlsVersion input");
    assert_first(&["HttpsOnly", "web app https only"], "web:WebApp httpsOnly input");
    assert_first(
        &["PrivateEndpoint privateLinkServiceConnections.groupIds"],
        "network:PrivateEndpoint privateLinkServiceConnections.groupIds input",
    );
}

#[test]
fn a_namespace_says_where_its_resources_went() {
    let said = |text| answer(&ATLAS, "3.29.0", text).results.subject.as_ref().map(subject).unwrap_or_default();
    assert_eq!(said("insights"), "The namespace insights was split into monitor and applicationinsights.");
    assert!(said("azure_native.network").contains("Others moved to") && said("network").contains("privatedns"));
    assert_eq!(said("Storage"), "storage is a namespace of 22 resources.");
    assert_eq!(said("aks"), "");
    assert!(rows(&ATLAS, "3.29.0", "insights").contains(&"monitor:ActionGroup".to_owned()));
}

#[test]
fn what_a_release_lacks_is_in_the_nearest_later_one() {
    for (current, text, expected) in [
        ("3.0.0", "insights.DiagnosticSetting", "release 3.0.1 has monitor:DiagnosticSetting"),
        ("3.0.0", "AzureLinux3", "release 3.11.0 has containerservice:ManagedCluster"),
        ("3.12.0", "dbforpostgresql.PostgresMajorVersion", "release 3.13.0 has dbforpostgresql:Server version (enum"),
        ("3.12.0", "clientAffinityProxyEnabled", "release 3.16.0 has web:WebApp"),
    ] {
        let found = answer(&ATLAS, current, text).elsewhere.as_ref().map(elsewhere).unwrap_or_default();
        assert!(found.starts_with(expected), "{text}: {found}");
    }
}

const KITCHEN: [(&str, &str); 2] = [
    (
        "3.0.0",
        "resource kitchen:Kettle api=2024-01-01 arm=Example.Kitchen/kettles
           in colour: string | Colour
           in enablePower: boolean
           out enablePower: boolean
         resource kitchen:KettleLid api=2024-01-01 arm=Example.Kitchen/kettleLids
         enum Colour Red Steel",
    ),
    (
        "arm",
        "resource Example.Kitchen/kettles api=2024-01-01
         resource Example.Kitchen/kettles@2024-01-01\n in properties: Body
         resource Example.Kitchen/kettles@2025-01-01\n in properties: Later
         resource Example.Kitchen/kettleLids api=2024-01-01
         resource Example.Kitchen/kettles/lids api=2024-01-01
         object Body\n colour: string | Colour\n hasPower: boolean
         object Later\n colour: string | Finish
         enum Colour Red Steel
         enum Finish Red Steel Copper",
    ),
];

#[test]
fn the_catalog_has_the_values_of_other_api_versions_and_arms_names() {
    let store = fixture::store(&KITCHEN);
    assert_eq!(
        rows(&store, "3.0.0", "Copper"),
        ["kitchen:Kettle properties.colour value Copper in API 2025-01-01, says Azure's catalog"]
    );
    assert_eq!(rows(&store, "3.0.0", "kettle hasPower"), ["kitchen:Kettle enablePower ARM's properties.hasPower"]);
}

#[test]
fn an_arm_type_that_pulumi_lacks_gets_no_look_alike() {
    let lacking = Sandbox::holding(&KITCHEN.map(|(release, text)| fixture::schema(release, text))).run(&[
        "search",
        "-r",
        "3.0.0",
        "Example.Kitchen/kettles/lids",
    ]);
    assert_eq!((lacking.code, lacking.stdout.as_str()), (1, ""));
    assert!(lacking.stderr.contains("No resource of this release") && lacking.stderr.contains("-r arm"));
    for arm_type in ["Microsoft.Sql/servers/auditingPolicies", "Microsoft.KeyVault/vaults/certificates"] {
        let results = answer(&ATLAS, "3.29.0", arm_type).results;
        assert!(results.hits.is_empty() && results.subject.is_some(), "{arm_type}: {:?}", results.hits);
    }
    assert!(!rows(&ATLAS, "3.29.0", "Microsoft.DBforPostgreSQL/servers").contains(&"dbforpostgresql:Server".into()));
}

#[test]
fn json_names_the_type_and_the_value() {
    assert_eq!(
        Sandbox::new().json(&["search", "storage.SkuName.PREMIUM_ZRS", "-n", "1"]),
        json!([{
            "token": "azure-native:storage:StorageAccount", "kind": "resource", "path": "sku.name", "side": "input",
            "type": "SkuName", "value": "Premium_ZRS", "why": "value Premium_ZRS",
        }])
    );
}

#[test]
fn every_most_used_resource_is_in_each_major_version() {
    for name in ["2.92.3", "3.29.0"] {
        let found = Query::new(&ATLAS).suggestions(release(name), &[], &[]).unwrap().results;
        assert_eq!(found.total, table::most_used().len(), "{name}: {:?}", found.hits);
    }
}

#[test]
fn standard_input_is_read_as_any_shell_writes_it() {
    let sandbox = Sandbox::new();
    let piped = |bytes: &[u8]| {
        let input = File::open(sandbox.write("input", bytes)).unwrap();
        Ran::from(sandbox.command(&["search", "-"]).stdin(input).output().unwrap())
    };
    let log = "Diagnostics:\r\n  urn:pulumi:dev::shop::azure-native:cache:Redis::sessions\r\n";
    let plain = piped(log.replace('\r', "").as_bytes());
    assert!(plain.code == 0 && plain.stdout.contains("cache:Redis became redis:Redis"));
    let with_mark = format!("\u{feff}{log}");
    let utf16: Vec<u8> = with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [log.as_bytes(), with_mark.as_bytes(), &utf16] {
        assert_eq!(piped(bytes).stdout, plain.stdout);
    }
    assert!(piped(b"SiteConfigArgs\n").stdout.starts_with("web:WebApp "));
    assert!(piped(b" \n").stderr.contains("is empty"));
    assert!(piped(&vec![b'a'; MAX_TEXT_BYTES + 1]).stderr.contains("limit of 256 KiB"));
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn each_name_that_a_snippet_writes_leads_to_a_row_of_that_type(picks: [prop::sample::Index; 3]) {
        let release = release("3.29.0");
        let (section, entry) = picks[0].get(&table::most_used()[1..]);
        let siblings = release.members(section.namespace).unwrap();
        let member = *siblings.iter().find(|member| member.name() == entry.name).unwrap();
        let languages = [Language::Python, Language::TypeScript, Language::Go, Language::CSharp, Language::Java];
        let sdk = SdkNames::new(*picks[1].get(&languages), release.id().version().unwrap(), member, None, siblings);
        let mut spellings = Vec::new();
        for (_, object) in tree::reachable(&[member.inputs()], 1) {
            spellings.extend(Some((sdk.input_type(object), object.name())).filter(|(_, own)| !own.is_empty()));
            let enums = object.properties().flat_map(|property| property.ty().enums());
            spellings.extend(enums.map(|own| (sdk.enum_type(own), own.name())));
        }
        prop_assume!(!spellings.is_empty());
        let (spelled, own) = picks[2].get(&spellings);
        let query = format!("{}.{spelled}", sdk.qualifier(&sdk.module));
        let found = hits(&ATLAS, "3.29.0", Mode::All, &query, 5);
        let hit = found.iter().find(|hit| hit.property.is_some()).expect(&query);
        let (_, property) = release.member(&hit.token).unwrap().unwrap().find(&hit.property.as_ref().unwrap().path).unwrap();
        let is_own = |leaf| match leaf {
            Shape::Object(object) => object.name() == *own,
            Shape::Enum(enumeration) => enumeration.name() == *own,
            _ => false,
        };
        prop_assert!(property.ty().has_leaf(is_own), "{query}: {hit:?}");
    }
}
