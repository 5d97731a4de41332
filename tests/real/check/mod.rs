//! `azx check` on the files that Pulumi itself writes, and on a stack of every resource.

use std::collections::BTreeSet;

use azx::check::{self, Stack};
use azx::diff::{self, Options, Rule, Scope};
use azx::schema::{Kind, Side};
use azx::store::Store;
use serde_json::{Map, Value, json};

use crate::inputs;
use crate::sources::pulumi;
use crate::support::command::Sandbox;

#[test]
fn the_export_and_the_checkpoint_of_a_real_backend_give_the_same_findings() {
    let sandbox = Sandbox::new();
    let run = |args: &[&str]| inputs::run(&mut pulumi(&sandbox, args));
    let findings = |file: &str| {
        let report: Value =
            serde_json::from_str(&sandbox.run(&["check", file, "--to", "3.16.0", "--json"]).stdout).unwrap();
        let breaking = report["findings"].as_array().unwrap().iter().filter(|finding| finding["breaking"] == true);
        breaking.map(|finding| finding["path"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let assert_both_give = |expected: &[&str]| {
        run(&["stack", "export", "--file", "export.json"]);
        assert_eq!(findings("export.json"), expected);
        assert_eq!(findings(".pulumi/stacks/shop/dev.json"), expected);
    };
    sandbox.write("Pulumi.yaml", "name: shop\nruntime: yaml\n");
    run(&["stack", "init", "dev"]);
    assert_both_give(&[]);

    let provider = "urn:pulumi:dev::shop::pulumi:providers:azure-native::default";
    let resources = json!([
        {"urn": provider, "id": "1", "custom": true, "type": "pulumi:providers:azure-native", "inputs": {"version": "3.15.0"}},
        {"urn": "urn:pulumi:dev::shop::azure-native:web:WebApp::site", "id": "2", "custom": true, "type": "azure-native:web:WebApp",
         "provider": format!("{provider}::1"), "inputs": {"resourceGroupName": "shop", "vnetRouteAllEnabled": true}},
    ]);
    sandbox.write("state.json", json!({"version": 3, "deployment": {"resources": resources}}).to_string());
    run(&["stack", "import", "--file", "state.json"]);
    assert_both_give(&["vnetRouteAllEnabled"]);
}

#[test]
fn with_every_input_set_a_check_finds_what_the_diff_calls_gone() {
    let store = Store::built_in();
    let (from, to) = (&store.releases()[0], store.newest().unwrap());
    let mut resources = Vec::new();
    for namespace in from.namespaces().unwrap() {
        let members = [from.explicit_members(namespace).unwrap(), from.members(namespace).unwrap()].concat();
        for member in members.into_iter().filter(|member| member.kind() == Kind::Resource) {
            let names = member.inputs().objects().into_iter().flat_map(|object| object.properties());
            let unknown = json!("04da6b54-80e4-46f7-96ec-b56ff0331ba9");
            let inputs: Map<String, Value> = names.map(|it| (it.name().to_owned(), unknown.clone())).collect();
            resources.push(json!({"urn": "urn:pulumi:a::b::c::d", "type": member.token(), "inputs": inputs}));
        }
    }
    let export = json!({"deployment": {"resources": resources}}).to_string();
    let stack = Stack::read(export.as_bytes(), "the stack").unwrap();
    let report = check::run(&store, &stack, Some(from), to).unwrap();
    assert_eq!(report.checked, 2_103 + 9_779);

    let is_gone = |change: &diff::Change| match change.rule {
        Rule::PropertyRemoved => change.side == Some(Side::Input) && !change.path.contains('.'),
        rule => matches!(rule, Rule::ResourceRemoved | Rule::ResourceMoved),
    };
    let mut found = BTreeSet::new();
    for affected in &report.affected {
        let token = &affected.resource.token;
        match token.version {
            Some(_) => assert!(affected.is_breaking() && affected.findings[0].advice.is_some(), "{token}"),
            None => found.extend(
                (affected.findings.iter().filter(|it| is_gone(&it.change)))
                    .map(|it| (token, it.to.as_ref(), it.change.rule, &it.change.path)),
            ),
        }
    }
    let diff = diff::releases(from, to, &Scope::All, Options::default()).unwrap();
    let expected = diff.entries().filter(|entry| entry.kind() == Kind::Resource).flat_map(|entry| {
        let gone = entry.changes.iter().filter(|change| is_gone(change));
        gone.map(|change| (&entry.token, entry.to.as_ref(), change.rule, &change.path))
    });
    assert_eq!(found, expected.collect());
    assert!(found.len() > 400, "{}", found.len());
}
