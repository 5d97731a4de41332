//! Which changes replace a resource, by the provider's rules, on small schemas.

use super::*;
use crate::support::fixture;

/// The findings for a kettle whose input `dial` changes, as `! path kind risk`. `state` has the
/// resource's inputs and anything else that the state says of it.
fn findings(old: &str, new: &str, to: &str, state: Value) -> String {
    let kettle = |lines: &str| {
        format!("resource kitchen:Kettle\n{}\nenum Finish Matt Gloss\nenum Coat matt", lines.replace(';', "\n"))
    };
    let store = fixture::store(&[("3.1.0", &kettle(old)), (to, &kettle(new))]);
    let mut kettle = resource("", "azure-native:kitchen:Kettle", json!({}));
    kettle.as_object_mut().unwrap().extend(state.as_object().unwrap().clone());
    let report = report(&store, &export("3.1.0", &[kettle]), to);
    let unchecked = report["unchecked"].as_array().unwrap().iter().map(|gap| gap["why"].as_str().unwrap().to_owned());
    briefs(&report).into_iter().chain(unchecked).collect::<Vec<_>>().join("; ").replace(" input ", "")
}

fn set(inputs: Value) -> Value {
    json!({"inputs": inputs})
}

#[test]
fn a_value_that_changes_replaces_by_its_flag() {
    let old = "in dial: integer = 1";
    for (flag, dial, expected) in [
        ("+replaces", 1, "! dial default-changed replace"),
        ("", 1, "dial default-changed may-replace"),
        ("+keeps", 1, "dial default-changed"),
        ("+replaces", 7, ""),
    ] {
        let new = format!("in dial: integer = 2 {flag}");
        assert_eq!(findings(old, new.trim(), "3.29.0", set(json!({"dial": dial}))), expected);
    }
    let recased = findings("in dial: Finish", "in dial: Coat +replaces", "3.2.0", set(json!({"dial": "Matt"})));
    assert_eq!(recased, "dial enum-value-removed may-replace");
    let lost = findings("in dial: Finish", "in dial: Coat +replaces", "3.2.0", set(json!({"dial": "Gloss"})));
    assert_eq!(lost, "! dial enum-value-removed replace");
}

#[test]
fn a_value_that_disappears_replaces_only_before_3_26() {
    let at = |to| findings("in dial: integer = 1", "in dial: integer +replaces", to, set(json!({"dial": 1})));
    assert_eq!([at("3.25.0"), at("3.26.0")], ["! dial default-changed replace", "dial default-changed"]);
    // The new release has no rule for an input that it lacks.
    assert_eq!(
        findings("in dial: integer = 1 +replaces", "", "3.2.0", set(json!({"dial": 1}))),
        "dial property-removed"
    );
}

#[test]
fn a_value_that_appears_replaces_unless_a_top_level_output_has_it() {
    let new = "in dial: integer = 1 +replaces";
    for (old, outputs, expected) in [
        ("in dial: integer", json!({}), "! dial default-changed replace"),
        ("in dial: integer", json!({"dial": 2}), "! dial default-changed replace"),
        ("in dial: integer", json!({"dial": secret()}), "dial default-changed may-replace"),
        ("in dial: integer", json!({"dial": 1}), "dial default-changed"),
        ("", json!({}), "! dial property-added replace"),
        ("", json!({"dial": 1}), ""),
    ] {
        assert_eq!(findings(old, new, "3.29.0", json!({"outputs": outputs})), expected);
    }
    let nested = |state| {
        findings("in lid: Lid;object Lid", "in lid: Lid;object Lid;dial: integer = 1 +replaces", "3.29.0", state)
    };
    assert_eq!(
        nested(json!({"inputs": {"lid": {}}, "outputs": {"dial": 1, "lid": {"dial": 1}}})),
        "! lid.dial property-added replace"
    );
    assert_eq!(nested(json!({})), "");
}

#[test]
fn the_flag_of_an_object_covers_its_values_and_that_of_a_list_does_not() {
    for (ty, value, expected) in [
        ("Lid", json!({"dial": 1}), "! lid.dial default-changed replace"),
        ("Lid[]", json!([{"dial": 1}]), "lid.dial default-changed"),
    ] {
        let [old, new] =
            [1, 2].map(|default| format!("in lid: {ty} +replaces;object Lid;dial: integer = {default} +keeps"));
        assert_eq!(findings(&old, &new, "3.29.0", set(json!({"lid": value}))), expected);
    }
}

#[test]
fn a_secret_is_unchecked_only_if_it_may_hide_a_risk() {
    let hidden = |flag| {
        let [old, new] = [1, 2]
            .map(|default| format!("in lid: Lid +keeps;object Lid;next: Lid +keeps;dial: integer = {default} {flag}"));
        findings(&old, &new, "3.29.0", set(json!({"lid": secret()})))
    };
    assert_eq!([hidden("+replaces"), hidden("+keeps")], ["hidden-value", ""]);
}

#[test]
fn the_resources_own_options_count() {
    let with = |flag, option: &str, path| {
        let state = json!({"inputs": {"dial": 1}, option: [path]});
        findings("in dial: integer = 1", &format!("in dial: integer = 2 {flag}"), "3.29.0", state)
    };
    assert_eq!(with("+replaces", "ignoreChanges", "dial"), "dial default-changed");
    assert_eq!(with("+replaces", "ignoreChanges", "dials"), "! dial default-changed replace");
    assert_eq!(with("+keeps", "replaceOnChanges", "*"), "dial default-changed may-replace");
}

#[test]
fn a_required_input_that_loses_its_default_breaks() {
    let at_default = |old| findings(old, "in dial*: integer +keeps", "3.2.0", set(json!({"dial": 1})));
    assert_eq!(at_default("in dial*: integer = 1"), "! dial default-changed");
    assert_eq!(at_default("in dial: integer = 1"), "! dial now-required; dial default-changed");
}

#[test]
fn a_renamed_url_parameter_replaces_unless_an_output_has_its_value() {
    let [old, new] =
        ["kettleName", "name"].map(|name| format!("in {name}: string;function kitchen:getKettle;in {name}*: string"));
    let with = |outputs| findings(&old, &new, "3.29.0", json!({"inputs": {"kettleName": "k"}, "outputs": outputs}));
    assert_eq!(with(json!({})), "! kettleName property-removed replace");
    assert_eq!(with(json!({"name": "k"})), "! kettleName property-removed may-replace");
}

#[test]
fn the_state_follows_two_moves_only_with_an_alias_to_the_first_token() {
    let store = fixture::store(&[
        ("3.1.0", "resource a:Thing\nresource a:Other"),
        ("3.2.0", "resource b:Thing aliases=a:Thing"),
        ("3.3.0", "resource c:Thing aliases=b:Thing"),
    ]);
    let first = |resource, to| report(&store, &export("3.1.0", &[resource]), to)["findings"][0].clone();
    let thing = resource("t", "azure-native:a:Thing", json!({}));
    assert_eq!(first(thing.clone(), "3.2.0")["stateCarriesOver"], true);
    let twice = first(thing, "3.3.0");
    assert_eq!(
        [&twice["to"], &twice["risk"], &twice["alias"]],
        ["azure-native:c:Thing", "replace", "azure-native:a:Thing"]
    );

    let mut other = resource("o", "azure-native:a:Other", json!({}));
    assert_eq!(first(other.clone(), "3.3.0")["risk"], "replace");
    other["retainOnDelete"] = json!(true);
    assert_eq!(first(other, "3.3.0")["risk"], Value::Null);
}

#[test]
fn without_a_function_the_marked_names_are_the_url() {
    let renamed = findings(
        "in kettleName: string +replaces",
        "in name: string +replaces",
        "3.29.0",
        set(json!({"kettleName": "k"})),
    );
    assert_eq!(renamed, "! kettleName property-removed replace");
}

#[test]
fn a_major_release_without_a_trace_of_the_api_version_may_mean_another_resource() {
    let first = |to, new: &str| {
        let store = fixture::store(&[
            ("3.1.0", "resource a:Thing api=2018-01-01"),
            (to, &format!("resource a:Thing api=2024-01-01 {new}")),
        ]);
        briefs(&report(&store, &export("3.1.0", &[resource("t", "azure-native:a:Thing", json!({}))]), to)).join("; ")
    };
    assert_eq!(first("4.0.0", ""), "t api-version-changed may-replace");
    assert_eq!([first("4.0.0", "aliases=a/v20180101:Thing"), first("3.2.0", "")], ["t api-version-changed"; 2]);
}
