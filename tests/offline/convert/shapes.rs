//! Parameters that are objects or arrays, and resources that have no class of the same shape.

use azx::sdk::Language;
use serde_json::json;

use super::{assert_has, attempt, typescript};

fn estate() -> String {
    let converted = attempt(include_str!("estate.json"), Language::TypeScript).unwrap();
    assert_eq!((converted.counts.lost, converted.counts.gaps), (0, 0), "{}", converted.code);
    converted.code
}

#[test]
fn an_object_or_an_array_is_config_as_a_whole_or_part_by_part() {
    assert_has(
        &estate(),
        &[
            r#"tags: config.getObject<Record<string, string>>("tags") ?? {"team": "web", "cost \"centre\"": "${7}"},"#,
            r#"addressPrefixes: config.getObject<string[]>("netPrefixes") ?? ["10.0.0.0/16", "10.1.0.0/16"],"#,
            r#"virtualNetworkName: (config.get("netName") ?? "hub"),"#,
            r#"enableDdosProtection: config.getBoolean("netIsProtected") ?? false,"#,
            r#"zones: config.requireObject<string[]>("zones"),"#,
            r#"idleTimeoutInMinutes: config.requireNumber("addressTimeout"),"#,
            "pulumi config set --path 'zones[0]' VALUE",
        ],
    );
}

#[test]
fn what_no_class_stands_for_is_the_generic_resource() {
    assert_has(
        &estate(),
        &[
            "new resources.Resource(",
            "resourceProviderNamespace: \"Microsoft.Web\",\n    parentResourcePath: \"sites/shop\",\n    resourceType: \"config\",",
            "apiVersion: \"2024-04-01\",\n    resourceName: config.require(\"section\"),",
            "net: virtualNetwork.id,",
            "dependsOn: [webApp]",
        ],
    );
}

#[test]
fn policies_are_split_and_a_scope_fills_the_url() {
    let code = estate();
    assert_eq!(code.matches("new keyvault.AccessPolicy(").count(), 2);
    assert_has(
        &code,
        &[
            "vaultName: \"safe\"",
            "objectId: \"writer\"",
            "clusterRp: \"Microsoft.ContainerService\"",
            "clusterResourceName: \"managedClusters\"",
            "clusterName: \"aks\"",
        ],
    );
}

#[test]
fn a_segment_of_the_type_can_be_an_input() {
    let of = |path: &str| typescript(json!({"id": format!("{}/providers/{path}", super::GROUP)}));
    assert_has(
        &of("Microsoft.Network/trafficManagerProfiles/a/azureEndpoints/b"),
        &["endpointType: \"azureEndpoints\""],
    );
}

#[test]
fn a_key_whose_value_is_a_gap_is_counted_apart() {
    let table = json!({"type": "Microsoft.Network/routeTables", "name": "r", "location": "[toLower('A')]",
        "properties": {"disableBgpRoutePropagation": true, "colour": "red", "shade": "[toLower('B')]"}});
    let counts = attempt(&table.to_string(), Language::Python).unwrap().counts;
    assert_eq!((counts.carried, counts.lost, counts.with_gap), (1, 1, 2));
    assert_has(&typescript(table), &["properties.shade is left out"]);
}
