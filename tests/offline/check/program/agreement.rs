//! A program and a stack with the same inputs get the same findings, with random inputs for resources of the built-in releases.

use std::collections::BTreeSet;

use azx::schema::{Kind, Object, Shape, Type};
use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::super::{export, report, resource};
use super::*;

const UPGRADES: [(&str, &str); 2] = [("2.92.3", "3.28.0"), ("3.0.0", "3.29.0")];
const NAMESPACES: [&str; 4] = ["cache", "dbforpostgresql", "netapp", "storage"];

/// A random value as a program writes it, and as the state has it: with the SDK's defaults.
fn value_of(ty: Type, depth: usize, random: &mut Rng) -> [Value; 2] {
    let both = |value: Value| [value.clone(), value];
    match ty.shape() {
        Shape::Array(item) => value_of(item, depth, random).map(|item| json!([item])),
        Shape::Map(item) => value_of(item, depth, random).map(|item| json!({"key": item})),
        Shape::Union(union) => value_of(random.choice(union.choices()).unwrap(), depth, random),
        Shape::Enum(values) => both(random.choice(values.values()).unwrap().value().to_json()),
        Shape::Object(object) => object_of(object, depth, random),
        Shape::Integer | Shape::Number => both(json!(7919)),
        Shape::Boolean => both(json!(random.bool())),
        _ => both(json!("text")),
    }
}

fn object_of(object: Object, depth: usize, random: &mut Rng) -> [Value; 2] {
    let [mut written, mut sent] = [Map::new(), Map::new()];
    for input in object.properties() {
        let name = input.name().to_owned();
        if let Some(filled_in) = input.value() {
            written.extend(input.constant().map(|constant| (name.clone(), constant.to_json())));
            sent.insert(name, filled_in.to_json());
        } else if input.is_required() || (depth < 3 && random.u8(..3) > 0) {
            let [in_source, in_state] = value_of(input.ty(), depth + 1, random);
            written.insert(name.clone(), in_source);
            sent.insert(name, in_state);
        }
    }
    [written.into(), sent.into()]
}

/// Each finding that fails a check. Source knows no outputs, so it cannot tell how sure a replacement is.
fn failing(findings: impl Iterator<Item = Value>) -> BTreeSet<String> {
    let fails = |finding: &Value| finding["breaking"] == true || !finding["risk"].is_null();
    let fields = ["name", "kind", "path", "old", "new", "to"];
    findings.filter(fails).map(|finding| fields.map(|field| finding[field].to_string()).join(" ")).collect()
}

#[test]
fn a_program_and_a_stack_with_the_same_inputs_get_the_same_findings() {
    let store = Store::built_in();
    let mut random = Rng::with_seed(17);
    for (from, to) in UPGRADES {
        let release = store.get(&from.parse().unwrap()).unwrap();
        let members = NAMESPACES.into_iter().flat_map(|namespace| release.members(namespace).unwrap());
        let (mut code, mut resources) = (String::new(), Vec::new());
        for member in members.filter(|member| member.kind() == Kind::Resource) {
            let [written, sent] = value_of(member.inputs(), 0, &mut random);
            let token = member.token();
            code += &format!("new az.{}.{}('{token}', {written});\n", token.namespace, token.name);
            resources.push(resource(&token.to_string(), &token.to_string(), sent));
        }
        let code = with_import(Language::TypeScript, &code);
        let checked = check_in(&store, Language::TypeScript, &code, from, Some(to));
        let in_source = failing(checked.report.findings.iter().map(|found| {
            let mut finding = json!(found.finding);
            finding["name"] = json!(found.subject.name);
            finding
        }));
        let stack = report(&store, &export(from, &resources), to);
        let in_state = failing(stack["findings"].as_array().unwrap().iter().cloned());
        let only = |these: &BTreeSet<_>, those| these.difference(those).join("\n");
        assert_eq!([only(&in_source, &in_state), only(&in_state, &in_source)], ["", ""], "from {from} to {to}");
        assert!(in_state.len() > 10, "{in_state:?}");
    }
}
