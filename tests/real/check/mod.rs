//! A stack that holds every resource of 2.92.3, checked against the diff of the same upgrade.

use std::collections::BTreeSet;

use azx::check::{self, Stack};
use azx::diff::{self, Options, Rule, Scope};
use azx::schema::{Kind, Side};
use azx::store::Store;
use serde_json::{Map, Value, json};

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
