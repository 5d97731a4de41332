//! Which changes touch a resource, on small schemas.

use super::*;
use crate::support::fixture;

const OLD: &str = r#"
    resource kitchen:Kettle api=2023-01-01 others=2022-01-01,2021-01-01
      in whistle: boolean
      in cordless: boolean = false
      in volume: integer = 1
      in finish: (string | Finish)[]
      in grade: string
      in label: string
      in tags: map<string>
      in shelves: map<Shelf>
      in lid: Hinged | Screwed | Loose
    resource kitchen/v20210101:Kettle
      in dial: string
    resource kitchen/v20220101:Kettle
      in dial: string
    resource kitchen/v20230101:Kettle
      in whistle: boolean
    enum Finish Matt Gloss satin
    object Shelf
      height: integer
      whistle: boolean
    object Hinged
      kind*: string == "hinged"
      spring: boolean
    object Screwed
      kind*: string == "screwed"
      spring: boolean
    object Loose
      kind*: string == "loose"
"#;
const NEW: &str = r#"
    resource kitchen:Kettle api=2023-01-01 others=2022-01-01 aliases=kitchen/v20210101:Kettle,kitchen/v20220101:Kettle,kitchen/v20230101:Kettle
      in volume: integer = 2 +keeps
      in finish: (string | Finish)[] +keeps
      in grade: Grade +keeps
      in label: string[] +keeps
      in tags: map<string> +keeps
      in shelves: map<Shelf> +keeps
      in lid: Hinged | Screwed +keeps
      in timer: integer +keeps
    enum Finish Matt Satin
    enum Grade A B
    object Shelf
      height*: integer +keeps
      whistle: boolean +keeps
    object Hinged
      kind*: string == "hinged" +keeps
    object Screwed
      kind*: string == "screwed" +keeps
      spring: boolean +keeps
"#;

fn check(resources: &[Value]) -> Value {
    report(&fixture::store(&[("3.1.0", OLD), ("3.2.0", NEW)]), &export("3.1.0", resources), "3.2.0")
}

/// Sets `volume`, so that its changed default is out of the way.
fn kettle(mut inputs: Value) -> Value {
    inputs.as_object_mut().unwrap().entry("volume").or_insert(json!(5));
    resource("k", "azure-native:kitchen:Kettle", inputs)
}

#[test]
fn only_changes_that_the_inputs_meet_are_findings() {
    let unknown = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
    for (inputs, expected) in [
        (json!({}), ""),
        (json!({"whistle": null}), ""),
        (json!({"whistle": false}), "! k input whistle property-removed"),
        (json!({"whistle": secret()}), "! k input whistle property-removed"),
        (json!({"whistle": unknown}), "! k input whistle property-removed"),
        (json!({"cordless": true}), "! k input cordless property-removed"),
        (json!({"cordless": false}), "k input cordless property-removed"),
        (json!({"volume": null}), "k input volume default-changed"),
        (json!({"volume": 1.0}), "k input volume default-changed"),
        (json!({"finish": ["Matt", "Hammered"]}), ""),
        (json!({"finish": ["Matt", "Gloss", "GLOSS"]}), "! k input finish enum-value-removed"),
        (json!({"finish": ["satin"]}), "k input finish enum-value-removed"),
        (json!({"finish": ["Satin"]}), ""),
        (json!({"grade": "A"}), "k input grade type-changed"),
        (json!({"grade": "Z"}), "! k input grade type-changed"),
        (json!({"label": "x"}), "! k input label type-changed"),
        (json!({"tags": {"whistle": "loud", "label": "x"}}), ""),
        (json!({"shelves": {"whistle": {"height": secret(), "whistle": true}}}), ""),
        (json!({"shelves": {"height": {}, "low": {}}}), "! k input shelves.height now-required"),
        (json!({"lid": {"kind": "screwed", "spring": true}}), ""),
        (json!({"lid": {"kind": "hinged", "spring": true}}), "! k input lid.spring property-removed"),
        (json!({"lid": {"kind": "loose"}}), "! k input lid variant-removed"),
    ] {
        assert_eq!(briefs(&check(&[kettle(inputs.clone())])).join("\n"), expected, "{inputs}");
    }
}

#[test]
fn a_secret_over_a_breaking_change_is_unchecked() {
    let mut shown = secret();
    shown["plaintext"] = json!("\"Gloss\"");
    let report = check(&[kettle(json!({"shelves": secret(), "finish": [shown], "tags": secret()}))]);
    assert_eq!(briefs(&report), [""; 0]);
    let paths: Vec<_> = report["unchecked"].as_array().unwrap().iter().map(|it| &it["path"]).collect();
    assert_eq!(paths, ["finish", "shelves"]);
}

#[test]
fn an_explicit_version_is_the_default_or_a_package_or_gone() {
    let at = |version: &str| {
        let report = check(&[resource(
            "k",
            &format!("azure-native:kitchen/{version}:Kettle"),
            json!({"dial": "x", "volume": 5}),
        )]);
        assert_eq!(report["findings"][0]["to"], "azure-native:kitchen:Kettle");
        (briefs(&report), report["findings"][0]["advice"].as_str().unwrap().to_owned())
    };
    assert_eq!(
        at("v20230101").1,
        "a change of code only: the state carries over; its default API version is 2023-01-01, the one in use"
    );
    let (findings, advice) = at("v20220101");
    assert_eq!(findings, ["! k resource-moved", "k api-version-changed", "! k input dial property-removed"]);
    assert!(advice.contains("`pulumi package add azure-native@3.2.0 kitchen v20220101`"));
    let (findings, advice) = at("v20210101");
    assert_eq!(findings, ["! k resource-moved", "k api-version-changed", "! k input dial property-removed"]);
    assert!(advice.ends_with("; API version 2021-01-01 is no longer offered"));
}

#[test]
fn an_added_package_needs_its_version_to_stay_on_offer() {
    let at = |version: &str| {
        let package = format!("azure-native_kitchen_{version}");
        let inputs = json!({"version": "0.0.1", "__internal": {"name": "azure-native", "version": "3.1.0", "parameterization": "e30="}});
        let kettle = resource("k", &format!("{package}:kitchen:Kettle"), json!({"dial": "x"}));
        briefs(&check(&[provider(&package, "main", inputs), kettle]))
    };
    assert_eq!(at("v20220101"), [""; 0]);
    assert_eq!(
        at("v20210101"),
        ["! k api-version-removed replace", "k api-version-changed", "! k input dial property-removed"]
    );
}

#[test]
fn each_resource_has_its_own_providers_release() {
    let mut upgraded = kettle(json!({"whistle": true}));
    upgraded["provider"] = json!(format!("{URN}::pulumi:providers:azure-native::default_3_2_0::0000"));
    let report =
        check(&[provider("azure-native", "default_3_2_0", json!({})), upgraded, kettle(json!({"label": "x"}))]);
    assert_eq!(briefs(&report), ["! k input label type-changed"]);
    assert_eq!((&report["from"], &report["releases"]), (&json!("3.1.0"), &json!(["3.1.0", "3.2.0"])));
}

#[test]
fn what_the_program_does_not_manage_is_left_out() {
    let flagged = |flag: &str| {
        let mut resource = kettle(json!({"whistle": true}));
        resource[flag] = json!(true);
        resource
    };
    let others = ["random:index/randomId:RandomId", "azure:core/resourceGroup:ResourceGroup"]
        .map(|it| resource("o", it, json!({})));
    let report = check(&[&[flagged("delete"), flagged("external")], &others[..]].concat());
    assert_eq!((briefs(&report).len(), &report["checked"], &report["skipped"]), (0, &json!(1), &json!(2)));
}
