//! What is wrong at a program's own release.

use azx::sdk::Language::*;

use super::*;

const NONE: [&str; 0] = [];

#[test]
fn a_sound_program_has_no_finding_in_any_language() {
    let programs = [
        (
            Python,
            "k = az.kitchen.Kettle('k', room='a', i_p_rating=1, lid=az.kitchen.LidArgs(material=az.kitchen.Material.STEEL),
                heat={'fuel': 'Gas', 'pressure': 1}, shelves={'any key': {'material': 'Glass'}}, extras={'free': 1},
                opts=pulumi.ResourceOptions(ignore_changes=['i_p_rating', 'spouts[*].width', 'shelves[\"a.b\"].hinged']))
print(k.id, k.urn, k.lid.material, k.tags['x'], k.i_p_address.apply(str), az.kitchen.Size.SMALL.value, az.__version__)
az.kitchen.Kettle.get('k', 'id').steam, az.Provider('p'), az.config.location, az.kitchen.get_tap_output(tap_name='t').flow",
        ),
        (
            TypeScript,
            "const lid: az.types.input.kitchen.LidArgs = { material: az.kitchen.Material.Steel };
            const k = new az.kitchen.v20240101.Kettle('k', { room: 'a', timer: 1 });
            new az.kitchen.Kettle('k', { room: 'a', lid, size: undefined }).lid.apply(lid => lid?.material.length);
            az.kitchen.Kettle.isInstance(k);",
        ),
        (
            Go,
            r#"package main
            import "github.com/pulumi/pulumi-azure-native-sdk/kitchen/v2"
            func main() {
                k, _ := kitchen.NewKettle(ctx, "k", &kitchen.KettleArgs{Room: pulumi.String("a"), Size: kitchen.SizeSmall,
                    Spouts: kitchen.SpoutArray{&kitchen.SpoutArgs{Width: pulumi.Int(1)}}})
                use(k.ID(), k.Lid.Material(), k.Lid.ToLidResponsePtrOutput(), kitchen.LookupTap, kitchen.GetTap)
            }"#,
        ),
        (
            CSharp,
            r#"using Pulumi.AzureNative.Kitchen;
            using Pulumi.AzureNative.Kitchen.Inputs;
            var k = new Kettle("k", new() { Room = "a", Size = Size.Small, Spouts = new SpoutArgs { Width = 1 } });
            Console.WriteLine(k.Id, k.IPAddress, GetTap.Invoke(new() { TapName = "t" }).Apply(tap => tap.Flow));"#,
        ),
        (
            Java,
            r#"import com.pulumi.azurenative.kitchen.*;
            import com.pulumi.azurenative.kitchen.inputs.SpoutArgs;
            import com.pulumi.azurenative.kitchen.inputs.GetTapArgs;
            class App { void run() {
                new Kettle("k", KettleArgs.builder().room("a").spouts(SpoutArgs.builder().width(1).build()).build()).steam();
                KitchenFunctions.getTap(GetTapArgs.builder().tapName("t").build()).applyValue(tap -> tap.flow());
            } }"#,
        ),
        (Yaml, "runtime: yaml\nresources:\n  k:\n    type: azure-native:kitchen:Kettle\n    properties:\n      room: a\n"),
    ];
    for (language, code) in programs {
        let checked = own(language, code);
        assert_eq!(checked.briefs(), NONE, "{language}");
        let coverage = checked.report.coverage;
        assert!(coverage.calls > 0 && coverage.calls == coverage.calls_understood, "{language}: {coverage:?}");
    }
}

#[test]
fn an_unknown_name_is_reported_at_its_word_with_the_nearest() {
    let checked = own(Python, "az.kitchn.Kettle\naz.kitchen.Ketle\naz.kitchen.Size.SMAL\naz.kitchen.v20200101.Kettle");
    let expected = ["kitchn", "Ketle unsafe", "SMAL unsafe", "v20200101"];
    assert_eq!(checked.briefs(), expected.map(|rest| format!("! unknown-name {rest}")));
    assert!(checked.words().contains("the SDK has no kitchen.Size.SMAL\ndid you mean SMALL?"), "{}", checked.words());
}

#[test]
fn names_are_exact_in_letter_case_and_section() {
    let checked =
        own(TypeScript, "az.kitchen.kettleArgs; az.kitchen.LidArgs; az.types.output.kitchen.LidArgs; az.Kitchen.Tap;");
    assert_eq!(checked.briefs().len(), 4, "{:?}", checked.briefs());
}

#[test]
fn a_name_of_another_release_says_which_and_what_it_is_here() {
    assert_eq!(
        own(Python, "az.plumbing.Tap('t')").words(),
        "the SDK has no plumbing\ndid you mean kitchen.Tap?\nit arrives in release 3.0.0"
    );
}

#[test]
fn an_unknown_input_names_the_release_and_the_api_version_that_have_it() {
    let checked = own(Python, "az.kitchen.Kettle('k', room='a', timer=1, lid={'material': 'Steel', 'hnged': True})");
    assert_eq!(checked.briefs(), ["! unknown-input timer", "! unknown-input hnged unsafe"]);
    assert_eq!(
        checked.words(),
        "kitchen:Kettle has no input timer\nit arrives in release 3.0.0\nanother API version has it: use \
         kitchen/v20240101:Kettle\nkitchen:Kettle has no input lid.hnged\ndid you mean hinged?"
    );
}

#[test]
fn a_missing_input_needs_a_whole_object() {
    let missing = |inputs| own(TypeScript, &format!("new az.kitchen.Kettle('k', {inputs});")).briefs();
    assert_eq!(missing("{ room: undefined }"), ["! missing-input az.kitchen.Kettle"]);
    assert_eq!(missing("{ room: 'a', heat: { fuel: 'Gas' } }"), ["! missing-input { fuel: 'Gas' }"]);
    assert_eq!(missing("{ ...other() }"), NONE);
    assert_eq!(missing("{ room: flag ? 'a' : undefined }"), NONE);
}

#[test]
fn a_union_is_judged_by_its_tag_or_else_by_any_variant() {
    let heat = |heat| own(TypeScript, &format!("new az.kitchen.Kettle('k', {{ room: 'a', heat: {heat} }});")).briefs();
    assert_eq!(heat("{ fuel: 'Electric', pressure: 1 }"), ["! unknown-input pressure"]);
    assert_eq!(heat("{ fuel: 'Coal' }"), ["! unknown-value Coal"]);
    assert_eq!(heat("{ fuel: which(), pressure: 1, watts: 2 }"), NONE);
}

#[test]
fn an_unknown_value_breaks_only_a_closed_enum_and_is_shown_only_if_near() {
    let checked = own(TypeScript, "new az.kitchen.Kettle('k', { room: 'a', size: 'Larg', finish: 'Matt-hunter2' });");
    assert_eq!(checked.briefs(), ["! unknown-value Larg unsafe", "unknown-value Matt-hunter2"]);
    let all = format!("{}{:?}", checked.words(), checked.report.findings);
    assert!(all.contains("has no value Larg") && !all.contains("hunter2"), "{all}");
}

#[test]
fn a_wider_object_in_typescript_is_wrong_only_where_a_key_is_meant_for_the_resource() {
    let wide = "const shared = { room: 'a', label: 'b', note: 'c', timer: 1, whisle: true };
        new az.kitchen.Kettle('k', { ...shared });
        new az.pantry.Jar('j', shared);";
    assert_eq!(
        own(TypeScript, wide).briefs(),
        ["unknown-input note", "! unknown-input timer", "! unknown-input whisle"]
    );
}

#[test]
fn unknown_outputs_and_paths_are_found() {
    let checked = own(
        TypeScript,
        "const k = new az.kitchen.Kettle('k', { room: 'a' }, { ignoreChanges: ['spouts[0].widht', 'extras.a', 'steam'] });
        k.stem; k.lid.apply(lid => lid.hinged); k.tags.anything;",
    );
    let expected = [
        "! unknown-path spouts[0].widht unsafe",
        "unknown-path steam",
        "! unknown-output stem unsafe",
        "! unknown-output hinged",
    ];
    assert_eq!(checked.briefs(), expected);
}

#[test]
fn a_typed_object_that_reaches_no_call_is_checked_against_its_type() {
    assert_eq!(own(Python, "lid = az.kitchen.LidArgs(colour=1)").briefs().len(), 2);
    let partial = "const lid: az.types.input.kitchen.LidArgs = { colour: 1 };";
    assert_eq!(own(TypeScript, partial).briefs(), ["! unknown-input colour"]);
}

#[test]
fn a_place_that_many_calls_reach_has_one_finding() {
    let code = "def make(name):\n    az.kitchen.Tap(name, colour=name)\nmake('a')\nmake('b')";
    let checked = own(Python, code);
    assert_eq!(checked.briefs(), ["! unknown-input colour"]);
    assert_eq!((checked.report.coverage.calls, &checked.report.findings[0].subject.name), (1, &None));
}

#[test]
fn a_comment_silences_its_own_line_or_the_next() {
    let checked = own(
        Python,
        "az.kitchen.A  # azx: ignore
az.kitchen.B
# azx: ignore[unknown-input, unknown-name]
az.kitchen.C
az.kitchen.D  # azx: ignore[unknown-input]
az.kitchen.E, '# azx: ignore'
az.kitchen.F  # azx: ignored",
    );
    assert_eq!(checked.briefs(), ["B", "D", "E", "F"].map(|name| format!("unknown-name {name}")));
    assert_eq!(checked.report.silenced, 2);
}

#[test]
fn coverage_counts_what_was_not_followed() {
    let code = "new az.kitchen.Kettle('a', { room: f(), lid: g() }); new az.kitchen.Tap('b', { ...h() });";
    let coverage = own(TypeScript, code).report.coverage;
    assert_eq!([coverage.calls, coverage.calls_understood, coverage.inputs, coverage.inputs_understood], [2, 1, 3, 1]);
}

#[test]
fn a_wider_object_for_a_lookup_and_an_empty_fallback_are_no_findings() {
    let store = fixture::store(&[(
        "1.0.0",
        "resource shed:Rake\n in hook: Ref\n in size: Size\nfunction shed:getRake\n in rakeName: string\nobject Ref\n id: string\nenum Size Small",
    )]);
    let code = "const known = { id: 'a', colour: 'b' }, wanted = { rakeName: 'a', colour: 'b' };
        function size(text) { if (text) { return text; } return ''; }
        const own = { _cached: true };
        new az.shed.Rake('a', { ...own, hook: known, size: size(process.env.SIZE) });
        new az.shed.Rake('b', { hook: { id: 'a', weight: 1 }, size: '' });
        az.shed.getRake(wanted);";
    let checked = check_in(&store, TypeScript, &with_import(TypeScript, code), "1.0.0", None);
    assert_eq!(checked.briefs(), ["! unknown-input weight", "! unknown-value "]);
}

#[test]
fn go_has_the_input_and_output_forms_of_nested_collections() {
    let code = "package main\nimport \"github.com/pulumi/pulumi-azure-native-sdk/kitchen/v2\"
        var a kitchen.LidMapMapInput\nvar b kitchen.LidArrayMapOutput\n";
    assert!(own(Go, code).briefs().is_empty());
}
