mod agreement;
mod command;
mod findings;
mod fix;
mod formats;
mod program;
mod projects;
mod risks;
mod secrets;
mod upgrade;

use azx::query::Query;
use azx::query::check::Stack;
use azx::store::Store;
use serde_json::{Value, json};

const URN: &str = "urn:pulumi:prod::shop";

fn secret() -> Value {
    json!({"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "ciphertext": "v1:c2VjcmV0"})
}

fn provider(package: &str, name: &str, inputs: Value) -> Value {
    let type_token = format!("pulumi:providers:{package}");
    json!({"urn": format!("{URN}::{type_token}::{name}"), "custom": true, "id": "0000", "type": type_token, "inputs": inputs})
}

/// Managed by the provider called `main` of its package.
fn resource(name: &str, type_token: &str, inputs: Value) -> Value {
    let package = type_token.split(':').next().unwrap();
    json!({
        "urn": format!("{URN}::{type_token}::{name}"),
        "custom": true,
        "type": type_token,
        "inputs": inputs,
        "outputs": {"__inputs": secret()},
        "provider": format!("{URN}::pulumi:providers:{package}::main::0000"),
    })
}

fn export(release: &str, resources: &[Value]) -> Value {
    let root = json!({"urn": format!("{URN}::pulumi:pulumi:Stack::shop-prod"), "custom": false, "type": "pulumi:pulumi:Stack"});
    let resources = [&[root, provider("azure-native", "main", json!({"version": release}))], resources].concat();
    json!({"version": 3, "deployment": {"manifest": {"version": "v3.200.0"}, "resources": resources}})
}

fn report(store: &Store, export: &Value, to: &str) -> Value {
    let stack = Stack::parse(export.to_string().as_bytes()).unwrap();
    serde_json::to_value(Query::new(store).check(&stack, None, store.get(&to.parse().unwrap()).unwrap(), None).unwrap())
        .unwrap()
}

/// `! site input vnetRouteAllEnabled property-removed`, for each finding.
fn briefs(report: &Value) -> Vec<String> {
    let brief = |finding: &Value| {
        let fields = ["name", "side", "path", "kind", "risk"].into_iter().filter_map(|field| finding[field].as_str());
        (finding["breaking"] == true).then_some("!").into_iter().chain(fields).collect::<Vec<_>>().join(" ")
    };
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}
