//! The scanner against Python's own view of the same wheel.

use std::collections::{BTreeSet, HashSet};
use std::process::Command;

use azx::schema::{Member, Object, Shape, Side, Type};
use itertools::Itertools;
use serde_json::Value;

use crate::inputs;

const NAMESPACES: [&str; 12] = [
    "network",
    "datafactory",
    "containerservice",
    "storage",
    "keyvault",
    "cdn",
    "costmanagement",
    "kusto",
    "resources",
    "app",
    "migrate",
    "eventhub",
];

/// Spells types as reflect.py does, and collects the objects that they name.
struct Speller<'a> {
    module: String,
    side: Side,
    objects: Vec<Object<'a>>,
}

impl<'a> Speller<'a> {
    fn key(&self, object: Object) -> String {
        format!("{} {}:{}", self.side, object.foreign_module().unwrap_or(&self.module), object.name())
    }

    fn spell(&mut self, ty: Type<'a>) -> String {
        self.choices(ty).into_iter().join("|")
    }

    fn choices(&mut self, ty: Type<'a>) -> BTreeSet<String> {
        let one = match ty.shape() {
            Shape::Array(item) => format!("[{}]", self.spell(item)),
            Shape::Map(item) => format!("{{{}}}", self.spell(item)),
            Shape::Union(union) => {
                let choices = union.choices().flat_map(|choice| self.choices(choice)).collect();
                return if self.side == Side::Output { ["any".to_owned()].into() } else { choices };
            }
            Shape::Enum(enumeration) => {
                let values = enumeration.values().map(|value| value.value().as_str().unwrap()).unique().join(" ");
                let open = enumeration.is_open().then(|| "string".to_owned());
                return open.into_iter().chain([format!("{}({values})", enumeration.name())]).collect();
            }
            Shape::Object(object) => {
                self.objects.push(object);
                self.key(object)
            }
            _ => ty.to_string(),
        };
        [one].into()
    }

    /// Returns the number of properties.
    fn compare(&mut self, place: &str, object: Object<'a>, seen: &Value) -> usize {
        let seen = seen.as_object().unwrap_or_else(|| panic!("Python does not have {place}"));
        assert_eq!(
            object.properties().map(|it| it.name()).collect_vec(),
            seen.keys().sorted().collect_vec(),
            "{place}"
        );
        for property in object.properties() {
            let (seen, place) = (&seen[property.name()], format!("{place}.{}", property.name()));
            assert_eq!(self.spell(property.ty()), seen["type"], "{place}");
            assert!(seen["required"].is_null() || seen["required"] == property.is_required(), "{place}");
            let value = property.value().map(|value| value.to_json()).unwrap_or_default();
            assert!(
                value == seen["value"] || (value.is_number() && value.as_f64() == seen["value"].as_f64()),
                "{place}"
            );
        }
        seen.len()
    }
}

fn agrees_with_python(release: &str, more_modules: &[&str]) {
    let modules = [&NAMESPACES[..], more_modules].concat();
    let mut python = Command::new("python3");
    python.env("PYTHONPATH", super::tools().join("python")).arg(super::script("reflect.py"));
    let seen: Value = serde_json::from_str(&inputs::run(python.arg(super::archive(release)).args(&modules))).unwrap();
    let schema = super::imported(release);
    let members = schema.graphs.iter().flat_map(|graph| graph.members());
    let members: Vec<Member> = members.filter(|member| modules.contains(&&*member.token().module())).collect();
    assert_eq!(
        members.iter().map(|member| member.token().to_string()).sorted().collect_vec(),
        seen["members"].as_object().unwrap().keys().sorted().cloned().collect_vec()
    );
    let (mut compared, mut properties) = (HashSet::new(), 0);
    for member in members {
        let (token, module) = (member.token().to_string(), member.token().module());
        let aliases = member.aliases().iter().map(ToString::to_string).sorted().collect_vec();
        assert_eq!(Value::from(aliases), seen["members"][&token]["aliases"], "{token}");
        for side in Side::BOTH {
            let mut speller = Speller { module: module.clone(), side, objects: Vec::new() };
            properties +=
                speller.compare(&token, member.side(side).objects()[0], &seen["members"][&token][side.to_string()]);
            while let Some(object) = speller.objects.pop() {
                let key = speller.key(object);
                if compared.insert(key.clone()) {
                    properties += speller.compare(&key, object, &seen["types"][&key]);
                }
            }
        }
    }
    println!("{release}: {properties} properties agree");
    assert!(properties > 20_000);
}

#[test]
fn the_last_sdist_of_1_x() {
    agrees_with_python("1.104.0", &["storage/v20210601", "network/v20201101"]);
}

#[test]
fn the_first_sdist_of_2_x() {
    agrees_with_python("2.0.0", &["storage/v20220901"]);
}

#[test]
#[ignore = "downloads two more sdists, of the generator that 2.0.0 and 2.10.0 already cover"]
fn the_sdists_before_the_first_wheel() {
    for release in ["2.4.0", "2.9.0"] {
        agrees_with_python(release, &["storage/v20220901"]);
    }
}

#[test]
fn the_first_wheel() {
    agrees_with_python("2.10.0", &["storage/v20230101"]);
}

#[test]
fn typed_dict_twins_and_explicit_versions() {
    agrees_with_python("2.92.3", &["storage/v20230101"]);
}

#[test]
fn common_types_in_modules_of_their_own() {
    agrees_with_python("3.17.0", &[]);
}

#[test]
fn the_newest_generator() {
    agrees_with_python("3.29.0", &[]);
}
