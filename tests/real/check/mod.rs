//! `azx check` on the files that Pulumi itself writes, and on a stack of every resource.

mod replacement;
mod sarif;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use azx::diff::{self, Diff, Options, Rule, Scope};
use azx::query::Query;
use azx::query::check::Stack;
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
         "provider": format!("{provider}::1"), "inputs": {"resourceGroupName": "shop", "vnetRouteAllEnabled": true},
         "ignoreChanges": ["clientAffinityEnabled"]},
    ]);
    sandbox.write("state.json", json!({"version": 3, "deployment": {"resources": resources}}).to_string());
    run(&["stack", "import", "--file", "state.json"]);
    assert_both_give(&["vnetRouteAllEnabled"]);
    // 3.22.0 gives that input a default, which is a risk unless the export keeps the option.
    let report = sandbox.run(&["check", "export.json", "--to", "3.22.0"]).stdout;
    assert!(report.contains("clientAffinityEnabled") && !report.contains("may be replaced"), "{report}");
}

#[test]
fn on_every_token_of_2_92_3_a_check_agrees_with_the_diff_and_the_sdks_aliases() {
    let store = Store::built_in();
    let (from, to) = (store.get(&"2.92.3".parse().unwrap()).unwrap(), store.newest().unwrap());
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
    let stack = Stack::parse(export.as_bytes()).unwrap();
    let report = Query::new(&store).check(&stack, Some(from), to, None).unwrap();
    assert_eq!(report.checked, 2_103 + 9_779);

    let listed = aliases_in_wheel(&to.to_string());
    let mut without_alias = 0;
    for affected in &report.affected {
        let token = &affected.resource.type_token;
        for finding in affected.findings.iter().filter(|finding| finding.change.side.is_none()) {
            let is_move = finding.change.rule == Rule::ResourceMoved;
            let is_listed = is_move && listed[&finding.to.as_ref().unwrap().to_string()].contains(token);
            assert_eq!(
                (finding.state_carries_over, finding.alias.is_some()),
                (is_listed, is_move && !is_listed),
                "{token}"
            );
            without_alias += usize::from(finding.alias.is_some());
        }
    }
    assert_eq!(without_alias, 10);
    let claimed: BTreeSet<_> = listed.values().flatten().collect();
    for affected in &report.affected {
        let token = &affected.resource.type_token;
        let carries_over = affected.findings.iter().any(|finding| finding.state_carries_over);
        assert!(carries_over || listed.contains_key(token) || !claimed.contains(token), "{token}");
    }

    let is_gone = |change: &diff::Change| match change.rule {
        Rule::PropertyRemoved => change.side == Some(Side::Input) && !change.path.contains('.'),
        rule => matches!(rule, Rule::ResourceRemoved | Rule::ResourceMoved),
    };
    let mut found = BTreeSet::new();
    for affected in &report.affected {
        let token = affected.resource.token.as_ref().unwrap();
        match token.version {
            Some(_) => {
                assert!(affected.findings[0].change.breaking && !affected.findings[0].advice.is_empty(), "{token}")
            }
            None => found.extend(
                (affected.findings.iter().filter(|it| is_gone(&it.change)))
                    .map(|it| (token, it.to.as_ref(), it.change.rule, &it.change.path)),
            ),
        }
    }
    let diff = Diff::of_releases(&store, from, to, &Scope::All, Options::default()).unwrap();
    let expected = diff.entries().filter(|entry| entry.kind() == Kind::Resource).flat_map(|entry| {
        let gone = entry.changes.iter().filter(|change| is_gone(change));
        gone.map(|change| (&entry.token, entry.to.as_deref(), change.rule, &change.path))
    });
    assert_eq!(found, expected.collect());
    assert!(found.len() > 400, "{}", found.len());
}

/// Each resource's token with its aliases, read from the SDK's text and not by azx's scanner.
fn aliases_in_wheel(release: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut wheel = zip::ZipArchive::new(std::fs::File::open(inputs::wheel(release)).unwrap()).unwrap();
    let mut found = BTreeMap::new();
    for position in 0..wheel.len() {
        let mut text = String::new();
        _ = wheel.by_index(position).unwrap().read_to_string(&mut text);
        let Some((_, call)) = text.split_once("__self__).__init__(") else { continue };
        let aliases =
            text.split("pulumi.Alias(type_=\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned());
        found.insert(call.split('\'').nth(1).unwrap().to_owned(), aliases.collect());
    }
    found
}
