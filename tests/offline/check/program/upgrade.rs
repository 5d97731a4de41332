//! What an upgrade does to a program, and which edits follow it.

use azx::sdk::Language::*;

use super::*;

const NONE: [&str; 0] = [];

#[test]
fn a_move_is_reported_at_each_place_and_takes_its_types_along() {
    let code = "def make(args: az.kitchen.TapArgs): pass
az.kitchen.Tap('t', spout=az.kitchen.SpoutArgs(width=1))
az.kitchen.Kettle('k', room='a', volume=1, spouts=[az.kitchen.SpoutArgs(width=2)])
az.kitchen.get_tap(tap_name='t')";
    let checked = upgrade(Python, code);
    let expected = [
        "! resource-moved az.kitchen.TapArgs safe",
        "! resource-moved az.kitchen.Tap safe",
        "! type-moved az.kitchen.SpoutArgs safe",
        "! function-moved az.kitchen.get_tap safe",
    ];
    assert_eq!(checked.briefs(), expected);
    let moved = &checked.report.findings[1];
    assert_eq!(moved.subject.token.as_ref().unwrap().short(), "kitchen:Tap");
    assert_eq!(moved.finding.to.as_ref().unwrap().short(), "plumbing:Tap");
    assert!(checked.fixed(Safety::Safe).contains("az.plumbing.Tap('t', spout=az.plumbing.SpoutArgs(width=1))"));
}

#[test]
fn a_value_for_two_resources_that_need_different_edits_has_no_fix() {
    let checked = upgrade(
        Python,
        "spout = az.kitchen.SpoutArgs(width=1)
loud = {'whistle': True}
az.kitchen.Tap('t', spout=spout, **loud)
az.kitchen.Kettle('k', room='a', volume=1, spouts=[spout], **loud)",
    );
    let expected = ["! type-moved az.kitchen.SpoutArgs", "! property-removed whistle"];
    assert_eq!(checked.briefs()[..2], expected);
}

#[test]
fn inputs_outputs_and_paths_are_respelled_safely_and_dropped_unsafely() {
    let checked = upgrade(
        TypeScript,
        "const common = { whistle: true, iPRating: 1, volume: 1 };
        const k = new az.kitchen.Kettle('k', { room: 'a', ...common, size: 'Huge', finish: az.kitchen.Finish.Matt },
            { ignoreChanges: ['iPRating', 'whistle'] });
        k.iPAddress; k.steam;",
    );
    let expected = [
        "! property-removed whistle unsafe",
        "! property-removed iPRating safe",
        "! enum-value-removed Huge MayReplace",
        "! type-renamed az.kitchen.Finish.Matt safe",
        "! unknown-path iPRating safe",
        "! unknown-path whistle",
        "! property-removed iPAddress safe",
        "! property-removed steam",
    ];
    assert_eq!(checked.briefs(), expected);
}

#[test]
fn source_tells_a_default_from_a_value_that_equals_it() {
    assert_eq!(upgrade(Python, "az.kitchen.Kettle('k', room='a')").briefs(), ["default-changed az.kitchen.Kettle"]);
    assert_eq!(upgrade(Python, "az.kitchen.Kettle('k', room='a', volume=1)").briefs(), NONE);
    let yaml =
        "runtime: yaml\nresources:\n  k:\n    type: azure-native:kitchen:Kettle\n    properties:\n      room: a\n";
    assert_eq!(upgrade(Yaml, yaml).briefs(), NONE);
}

#[test]
fn what_was_not_followed_is_unchecked_only_where_a_breaking_change_may_touch_it() {
    let code = "new az.kitchen.Kettle('k', { room: f(), volume: f(), lid: f(), finish: f(), size: `${f()}e` });
        new az.pantry.Jar('j', { ...rest() });
        new az.pantry.Jar('j', { ...silent() }); // azx: ignore
        new az.kitchen.Tap('t', { ...harmless() });";
    let checked = upgrade(TypeScript, code);
    assert_eq!(checked.unchecked(), ["size", "rest()"]);
    assert_eq!(checked.briefs(), ["! resource-moved az.kitchen.Tap safe"]);
}

#[test]
fn a_new_required_input_is_asked_for_until_it_is_set() {
    assert_eq!(upgrade(Python, "az.pantry.Jar('j', label='a')").briefs(), ["! property-added az.pantry.Jar"]);
    assert_eq!(upgrade(Python, "az.pantry.Jar('j', label='a', seal='b')").briefs(), NONE);
    let wrong_in_both = ["! missing-input az.pantry.Jar", "! unknown-input lid"];
    assert_eq!(upgrade(Python, "az.pantry.Jar('j', seal='b', lid=1)").briefs(), wrong_in_both);
}

#[test]
fn an_explicit_version_moves_safely_only_to_a_default_that_is_the_same() {
    let first = |version| upgrade(Python, &format!("az.kitchen.{version}.Kettle('k', room='a')")).briefs().remove(0);
    assert_eq!(first("v20240101"), "! resource-moved az.kitchen.v20240101.Kettle safe");
    assert_eq!(first("v20230101"), "! resource-moved az.kitchen.v20230101.Kettle unsafe");
}

#[test]
fn a_move_without_an_alias_is_unsafe_until_the_program_lists_one() {
    let store = fixture::store(&[
        ("2.0.0", "resource shed/v20230101:Rake\nresource shed:Rake api=2023-01-01"),
        ("3.0.0", "resource shed:Rake api=2023-01-01"),
    ]);
    let check = |options| {
        let code = with_import(TypeScript, &format!("new az.shed.v20230101.Rake('r', {{}}{options});"));
        check_in(&store, TypeScript, &code, "2.0.0", Some("3.0.0"))
    };
    assert_eq!(check("").briefs(), ["! resource-moved az.shed.v20230101.Rake Replace unsafe"]);
    assert!(check("").fixed(Safety::Unsafe).contains("azure-native:shed/v20230101:Rake"));
    let listed = check(", { aliases: [{ type: 'azure-native:shed/v20230101:Rake' }] }");
    assert_eq!(listed.briefs(), ["! resource-moved az.shed.v20230101.Rake safe"]);
}

#[test]
fn what_is_gone_is_reported_and_only_an_idle_import_goes_with_it() {
    let code = "from pulumi_azure_native import attic
from pulumi_azure_native.kitchen import Churn, PaddleArgs
Churn('c', paddle=PaddleArgs(length=1))
az.kitchen.get_churn()";
    let expected = [
        "! module-removed attic safe",
        "! resource-removed Churn",
        "! type-removed PaddleArgs",
        "! resource-removed Churn Replace",
        "! type-removed PaddleArgs",
        "! function-removed az.kitchen.get_churn",
    ];
    assert_eq!(upgrade(Python, code).briefs(), expected);
}

#[test]
fn a_reused_token_is_told_apart_by_its_inputs() {
    assert_eq!(
        upgrade(Python, "az.pantry.Tin('t', depth=1)").briefs(),
        ["! resource-moved az.pantry.Tin MayReplace unsafe"]
    );
    assert_eq!(upgrade(Python, "az.pantry.Tin('t', flavour='a')").briefs(), NONE);
    assert_eq!(upgrade(Python, "az.pantry.Tin('t', **f())").briefs(), ["! resource-moved az.pantry.Tin MayReplace"]);
}

#[test]
fn a_name_that_only_the_new_release_has_is_checked_against_that() {
    let code = "az.plumbing.Tap('t', spout=az.plumbing.SpoutArgs(widht=1))
az.kitchen.Kettle('k', room='a', volume=1, timer=1, ip_rating=1, finish=az.kitchen.Surface.MATT).ip_address";
    assert_eq!(upgrade(Python, code).briefs(), ["! unknown-input widht unsafe"]);
}

#[test]
fn a_second_fix_changes_nothing_and_leaves_nothing_that_had_one() {
    let programs = [
        (
            Python,
            "from pulumi_azure_native.kitchen import Tap, SpoutArgs, Finish
Tap('t', spout=SpoutArgs(width=1))
az.pantry.Tin('t', depth=1)
az.kitchen.v20240101.Kettle('k', room='a', timer=1)
az.kitchen.Kettle('k', room='a', i_p_rating=1, whistle=True, finish=Finish.MATT).i_p_address",
        ),
        (
            Go,
            r#"package main
            import "github.com/pulumi/pulumi-azure-native-sdk/kitchen/v2"
            func main() {
                kitchen.NewTap(ctx, "t", &kitchen.TapArgs{Spout: &kitchen.SpoutArgs{}})
                kitchen.NewKettle(ctx, "k", &kitchen.KettleArgs{Room: room, Finish: pulumi.String(kitchen.FinishMatt)})
                kitchen.LookupTapOutput(ctx, kitchen.LookupTapOutputArgs{TapName: name})
            }"#,
        ),
        (
            CSharp,
            r#"using Pulumi.AzureNative.Kitchen;
            new Tap("t", new TapArgs { Whistle = true });
            new Kettle("k", new() { Room = "a", Finish = Finish.Gloss, IPRating = 1 });"#,
        ),
    ];
    for ((language, code), most) in programs.into_iter().cartesian_product([Safety::Safe, Safety::Unsafe]) {
        let fixed = upgrade(language, code).fixed(most);
        assert!(fixed.to_lowercase().contains("plumbing") && fixed.contains("Surface"), "{fixed}");
        let again = check_in(&STORE, language, &fixed, "2.0.0", Some("3.0.0"));
        let fixes = again.report.findings.iter().filter_map(|found| found.fix.as_ref());
        assert_eq!(fixes.filter(|fix| fix.safety <= most).count(), 0, "{fixed}\n{:?}", again.briefs());
        assert_eq!(again.fixed(most), fixed);
    }
}

#[test]
fn a_borrowed_enum_becomes_that_of_the_programs_own_resources() {
    let store = Store::built_in();
    let constant = "az.network.IpAllocationMethod.STATIC";
    for value in [constant.to_owned(), format!("chosen({constant})")] {
        let code =
            format!("az.network.PublicIPAddress('a', resource_group_name='g', public_ip_allocation_method={value})");
        let checked = check_in(&store, Python, &with_import(Python, &code), "2.92.3", Some("3.28.0"));
        let renamed = checked.report.findings.iter().filter_map(|found| found.new_spelling.as_deref());
        assert_eq!(renamed.collect_vec(), ["network.IPAllocationMethod.STATIC"], "{value}");
    }
}
