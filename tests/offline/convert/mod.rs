//! ARM JSON as Pulumi code, with the built-in releases and no catalog.

mod command;
mod secrets;
mod shapes;

use azx::query::Query;
use azx::query::convert::{Converted, Versions, looks_like_arm};
use azx::sdk::Language;
use azx::store::Store;
use serde_json::{Value, json};

const SHOP: &str = include_str!("shop.json");
const GROUP: &str = "/subscriptions/0/resourceGroups/rg";

fn attempt(json: &str, language: Language) -> anyhow::Result<Converted> {
    attempt_with(json, language, Versions::Default)
}

fn attempt_with(json: &str, language: Language, versions: Versions) -> anyhow::Result<Converted> {
    let store = Store::built_in();
    Query::new(&store).convert(store.get(&"3.29.0".parse().unwrap()).unwrap(), json, language, versions)
}

fn typescript(json: Value) -> String {
    attempt(&json.to_string(), Language::TypeScript).unwrap().code
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn a_template_becomes_a_wired_program() {
    let converted = attempt(SHOP, Language::TypeScript).unwrap();
    assert_has(
        &converted.code,
        &[
            "const plan = \"shop-plan\";",
            "serverFarmId: appServicePlan.id,",
            "accountName: storageAccount.name,",
            "containerName: \"images\",",
            "dependsOn: [storageAccount]",
            "new web.WebAppApplicationSettings(",
            "name: webApp.name,",
            "alwaysOn: true,",
            "capacity: config.getNumber(\"workers\") ?? 2,",
            "httpsOnly: config.requireBoolean(\"httpsOnly\"),",
            "enableHttpsTrafficOnly: true,",
            "defaultAction: storage.DefaultAction.Deny,",
            "note: \"[a] \\\"b\\\" ${c} %d {e} `f` [g]\",",
            "config.require(\"TODO_1\")",
            "stands for a call of uniqueString()",
        ],
    );
    assert_eq!((converted.counts.lost, converted.counts.gaps, converted.resource_count), (0, 1, 5));
}

#[test]
fn azures_shape_and_the_clis_give_the_same_code() {
    let id = format!("{GROUP}/providers/Microsoft.KeyVault/vaults/v");
    let settings = json!({"tenantId": "t", "sku": {"family": "A", "name": "standard"}, "provisioningState": "Succeeded",
        "vaultUri": null, "hsmPoolResourceId": "read-only"});
    let mut flat = settings.clone();
    flat["id"] = id.clone().into();
    flat["resourceGroup"] = "rg".into();
    let code = typescript(json!({"value": [{"id": id, "type": "Microsoft.KeyVault/vaults", "properties": settings}]}));
    assert_eq!(code, typescript(json!([flat])));
    assert_has(&code, &["vaultName: \"v\",", "resourceGroupName: \"rg\",", "tenantId: \"t\","]);
    assert!(!code.contains("//") && !code.contains("read-only"), "{code}");
}

#[test]
fn the_name_or_the_scope_picks_among_the_resources_of_one_type() {
    let of = |path: &str, properties| {
        typescript(json!({"id": format!("{GROUP}/providers/{path}"), "properties": properties}))
    };
    assert_has(
        &of("Microsoft.Web/sites/s/config/logs", json!({})),
        &["WebAppDiagnosticLogsConfiguration(", "name: \"s\""],
    );
    assert_has(
        &of("Microsoft.Network/dnszones/z.example/CNAME/www", json!({"TTL": 60})),
        &["recordType: \"CNAME\"", "zoneName: \"z.example\"", "relativeRecordSetName: \"www\"", "ttl: 60"],
    );
    let lock = of("Microsoft.Web/sites/s/providers/Microsoft.Authorization/locks/keep", json!({"level": "ReadOnly"}));
    assert_has(&lock, &["ManagementLockByScope(", &format!("scope: \"{GROUP}/providers/Microsoft.Web/sites/s\"")]);
}

#[test]
fn a_lost_key_names_the_version_that_has_it() {
    let balancer = json!({"type": "Microsoft.Network/loadBalancers", "apiVersion": "2024-05-01", "name": "b",
        "properties": {"outboundNatRules": [], "colour": "red"}});
    assert_has(
        &typescript(balancer),
        &[
            "properties.outboundNatRules is left out: network:LoadBalancer has no such input",
            "API version 2018-06-01 has it",
            "properties.colour is left out",
        ],
    );
    let server = json!({"type": "Microsoft.ContainerService/managedClusters", "apiVersion": "2023-04-01", "name": "c",
        "properties": {"enablePodSecurityPolicy": false}});
    assert_has(
        &typescript(server),
        &["2023-04-01 has it; to stay on it, run `pulumi package add azure-native@3.29.0 containerservice v20230401`"],
    );
}

#[test]
fn only_a_resource_that_would_lose_a_setting_keeps_its_api_version() {
    let cluster = |name, properties| json!({"type": "Microsoft.ContainerService/managedClusters", "apiVersion": "2023-04-01", "name": name, "properties": properties});
    let pool = json!({"type": "Microsoft.ContainerService/managedClusters/agentPools", "apiVersion": "2023-04-01", "name": "old/pool"});
    let old = cluster("old", json!({"enablePodSecurityPolicy": false, "colour": "red"}));
    let template = json!({"resources": [old, cluster("plain", json!({"dnsPrefix": "p"})), pool]}).to_string();
    let [default, kept] = [Versions::Default, Versions::KeepWhereNeeded]
        .map(|versions| attempt_with(&template, Language::TypeScript, versions).unwrap());
    assert_eq!([default.counts.lost, default.counts.need_own_version], [2, 1]);
    assert_eq!([kept.counts.lost, kept.counts.need_own_version], [1, 0]);
    assert_has(
        &kept.code,
        &[
            "// Run first: pulumi package add azure-native@3.29.0 containerservice v20230401",
            "old: It stays on API version 2023-04-01, so",
            "old: properties.colour is left out",
            "enablePodSecurityPolicy: false,",
            "new containerservice.ManagedCluster(\"plain\"",
        ],
    );
    assert!(!kept.code.contains("new containerservice.ManagedCluster(\"old\""), "{}", kept.code);
}

#[test]
fn a_variant_that_pulumi_lacks_is_kept_by_the_generic_resource() {
    let pipeline = json!({"type": "Microsoft.DataFactory/factories/pipelines", "apiVersion": "2018-06-01", "name": "f/p",
        "properties": {"activities": [{"name": "a", "type": "Teleport", "zone": "UTC"}]}});
    let kept = attempt_with(&pipeline.to_string(), Language::TypeScript, Versions::KeepWhereNeeded).unwrap();
    assert_has(&kept.code, &["new resources.Resource(", "apiVersion: \"2018-06-01\"", "zone: \"UTC\""]);
    assert_eq!([kept.counts.lost, kept.counts.gaps], [0, 0]);
}

#[test]
fn loops_conditions_and_other_expressions_cannot_be_deployed() {
    let template = json!({"resources": [{"type": "Microsoft.Network/publicIPAddresses", "name": "ip",
        "condition": "[equals(1, 2)]", "properties": {"idleTimeoutInMinutes": "[add(1, 3)]", "copy": [{"name": "ipTags", "count": 2, "input": {}}]}}]});
    assert_has(
        &typescript(template.clone()),
        &["tags: TODO_1,", "idleTimeoutInMinutes: TODO_2,", "ipTags: TODO_3,", "a condition", "a copy loop"],
    );
    assert_has(&attempt(&template.to_string(), Language::Yaml).unwrap().code, &["tags: ${TODO_1}"]);
}

#[test]
fn resources_that_refer_to_each_other_make_no_cycle() {
    let id = |name: &str| format!("{GROUP}/providers/Microsoft.Network/virtualNetworks/{name}");
    let network = |own, other| json!({"id": id(own), "properties": {"virtualNetworkPeerings": [{"remoteVirtualNetwork": {"id": id(other)}}]}});
    assert_has(
        &typescript(json!([network("a", "b"), network("b", "a")])),
        &["id: b.id,", &format!("id: \"{}\",", id("a"))],
    );
}

#[test]
fn a_module_is_written_with_the_values_that_it_is_given() {
    let module = json!({"parameters": {"own": {"type": "string"}},
        "resources": [{"type": "Microsoft.ManagedIdentity/userAssignedIdentities", "name": "[parameters('own')]"}]});
    let code = typescript(
        json!({"languageVersion": "2.0", "resources": {"module": {"type": "Microsoft.Resources/deployments",
        "name": "m", "resourceGroup": "other", "properties": {"parameters": {"own": {"value": "robot"}}, "template": module}}}}),
    );
    assert_has(&code, &["resourceName: \"robot\",", "resourceGroupName: \"other\","]);
}

#[test]
fn a_fragment_needs_no_brackets() {
    let resource = r#"{"type": "Microsoft.Network/routeTables", "name": "r"}"#;
    for (fragment, count) in [
        (format!("{resource},"), 1),
        (format!("{resource},\n{resource}"), 2),
        (format!("\"resources\": [{resource}]"), 1),
    ] {
        assert!(looks_like_arm(&fragment));
        assert_eq!(attempt(&fragment, Language::Go).unwrap().resource_count, count);
    }
    assert!(!looks_like_arm("error: Microsoft.Network/routeTables \"type\" was not found"));
}

#[test]
fn bad_input_gets_its_cause() {
    let table =
        json!({"type": "Microsoft.Network/routeTables", "name": "r", "tags": vec!["[variables('long')]"; 3_000]});
    let bomb = json!({"variables": {"long": "a".repeat(100_000)}, "resources": [table]});
    for (input, cause) in [
        (" ", "it is empty"),
        ("{\n  \"a\": 1\n  \"b\": 2}", "line 2"),
        ("{\"a\": 1}", "it has no resource"),
        (r#"{"type": "Contoso.Tea/pots", "name": "p"}"#, "is known to be Contoso.Tea/pots"),
        (&"[".repeat(100_000), "depth"),
        (&bomb.to_string(), "expand past the limit"),
    ] {
        assert_has(&attempt(input, Language::Python).err().unwrap().to_string(), &[cause]);
    }
}
