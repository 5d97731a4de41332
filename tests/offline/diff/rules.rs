//! An old and a new schema for every rule, and the manual's copy of the table.

use azx::diff::{self, Breaks, Rule};
use azx::schema::Side;

use super::*;

const TYPES: &str = r#"
    enum Finish Matt Gloss
    enum Coating Matt Gloss
    object Hinged
      kind*: string == "Hinged"
    object Screwed
      kind*: string == "Screwed"
    object Loose
      kind*: string == "Loose"
"#;

/// A kettle with this property on both sides.
fn kettle(property: &str) -> String {
    let lines = if property.is_empty() { String::new() } else { format!("in {property}\nout {property}") };
    format!("resource kitchen:Kettle # A kettle.\n{lines}\n{TYPES}")
}

fn finishes(values: &str) -> String {
    kettle("finish: string | Finish").replace("enum Finish Matt Gloss", &format!("enum Finish {values}"))
}

/// The old schema, the new one, and whether the rule breaks an input and an output.
fn fixture(rule: Rule) -> (String, String, [bool; 2]) {
    const NEITHER: [bool; 2] = [false, false];
    const INPUT: [bool; 2] = [true, false];
    const OUTPUT: [bool; 2] = [false, true];
    const BOTH: [bool; 2] = [true, true];
    let property = |old, new, breaks| (kettle(old), kettle(new), breaks);
    let members = |old, new, breaks| (format!("{}\n{old}", kettle("")), format!("{}\n{new}", kettle("")), breaks);
    match rule {
        Rule::ResourceAdded => members("", "resource kitchen:Pan", NEITHER),
        Rule::ResourceRemoved => members("resource kitchen:Pan", "", BOTH),
        Rule::ResourceMoved => members("resource kitchen:Pan", "resource galley:Pan aliases=kitchen:Pan", BOTH),
        Rule::FunctionAdded => members("", "function kitchen:getKettle", NEITHER),
        Rule::FunctionRemoved => members("function kitchen:getKettle", "", BOTH),
        Rule::FunctionMoved => members(
            "resource kitchen:Pan\nfunction kitchen:getPan",
            "resource galley:Pan aliases=kitchen:Pan\nfunction galley:getPan",
            BOTH,
        ),
        Rule::ApiVersionChanged => members(
            "resource kitchen:Pan api=2023-01-01 others=2024-01-01",
            "resource kitchen:Pan api=2024-01-01 others=2023-01-01",
            NEITHER,
        ),
        Rule::ApiVersionAdded => members(
            "resource kitchen:Pan api=2023-01-01",
            "resource kitchen:Pan api=2023-01-01 others=2024-01-01",
            NEITHER,
        ),
        Rule::ApiVersionRemoved => members(
            "resource kitchen:Pan api=2023-01-01 others=2022-01-01",
            "resource kitchen:Pan api=2023-01-01",
            NEITHER,
        ),
        Rule::PropertyRemoved => property("lid: Hinged", "", BOTH),
        Rule::OptionalAdded => property("", "lid: Hinged", NEITHER),
        Rule::RequiredAdded => property("", "lid*: Hinged", INPUT),
        Rule::NowRequired => property("volume: integer", "volume*: integer", INPUT),
        Rule::NowRequiredWithDefault => property("volume: integer = 1", "volume*: integer = 1", NEITHER),
        Rule::NowOptional => property("volume*: integer", "volume: integer", OUTPUT),
        Rule::TypeReplaced => property("label: string", "label: string[]", BOTH),
        Rule::TypeWidened => property("finish: Finish", "finish: string | Finish", OUTPUT),
        Rule::TypeNarrowed => property("finish: map<string>", "finish: map<Finish>", INPUT),
        Rule::TypeRestated => property("finish: string", "finish: string | Finish", NEITHER),
        Rule::TypeRenamed => property("finish: Finish[]", "finish: Coating[]", INPUT),
        Rule::EnumValueRemoved => (finishes("Matt Gloss"), finishes("Matt"), INPUT),
        Rule::EnumValueRecased => (finishes("Matt matt"), finishes("Matt"), NEITHER),
        Rule::EnumValueAdded => (finishes("Matt"), finishes("Gloss Matt"), NEITHER),
        Rule::VariantRemoved => property("lid: Hinged | Screwed", "lid: Hinged", INPUT),
        Rule::VariantAdded => property("lid: Hinged | Screwed", "lid: Loose | Screwed | Hinged", NEITHER),
        Rule::DefaultChanged => property("volume: integer = 1", "volume: integer = 2", NEITHER),
        Rule::RequiredDefaultRemoved => property("volume*: integer = 1", "volume*: integer", INPUT),
        Rule::ConstantChanged => property("volume: integer == 1", "volume: integer == 2", BOTH),
        Rule::ConstantToggled => property("volume: integer", "volume: integer == 2", NEITHER),
        Rule::NowReplaces => property("volume: integer +keeps", "volume: integer +replaces", NEITHER),
        Rule::NoLongerReplaces => property("volume: integer +replaces", "volume: integer +keeps", NEITHER),
        Rule::DescriptionChanged => property("volume: integer # In pints.", "volume: integer # In litres.", NEITHER),
        _ => unreachable!("{rule:?} is tested apart"),
    }
}

/// The others are for a program's source.
fn rules_of_shapes() -> impl Iterator<Item = &'static Rule> {
    Rule::ALL.iter().filter(|&&rule| rule <= Rule::UnknownName)
}

#[test]
fn each_rule_fires_on_its_fixture_and_is_silent_without_a_change() {
    let apart = [Rule::ConstraintChanged, Rule::EnumConstantRenamed, Rule::MayBeAnother, Rule::UnknownName];
    for &rule in rules_of_shapes().filter(|rule| !apart.contains(rule)) {
        let (old, new, breaks) = fixture(rule);
        let mut found = changes(&old, &new);
        found.retain(|change| {
            (rule, change.rule) != (Rule::FunctionMoved, Rule::ResourceMoved)
                && (rule, change.rule) != (Rule::NowRequiredWithDefault, Rule::NowRequired)
        });
        let sides: &[_] = match found.first().and_then(|change| change.side) {
            None => &[None],
            Some(_) if matches!(rule, Rule::NowReplaces | Rule::NoLongerReplaces | Rule::NowRequiredWithDefault) => {
                &[Some(Side::Input)]
            }
            Some(_) => &[Some(Side::Input), Some(Side::Output)],
        };
        let expected: Vec<_> = sides.iter().zip(breaks).map(|(&side, breaks)| (rule, side, breaks)).collect();
        assert_eq!(found.iter().map(|it| (it.rule, it.side, it.breaking)).collect::<Vec<_>>(), expected);
        assert_eq!(changes(&old, &old), [], "{rule:?}");
    }
}

#[test]
fn the_manual_lists_the_rules() {
    let row = |&rule: &Rule| {
        let breaks = match rule.breaks() {
            Breaks::Never => "no",
            Breaks::Inputs => "in inputs",
            Breaks::Outputs => "in outputs",
            Breaks::Always => "yes",
        };
        format!("| `{}` | {} | {breaks} |\n", rule.kind(), rule.meaning())
    };
    let table =
        format!("| Kind | When | Breaking |\n|---|---|---|\n{}\n", rules_of_shapes().map(row).collect::<String>());
    let manual = include_str!("../../../docs/diff.md").replace("\r\n", "\n");
    assert!(manual.contains(&table), "docs/diff.md should have this table:\n{table}");
}

#[test]
fn the_catalog_has_constraints_and_nothing_breaks_in_it() {
    use azx::schema::*;
    let mut builder = GraphBuilder::new("Example.Kitchen");
    for (version, type_name, max_length, flags) in
        [("2023-01-01", "Body", 24, Flags::empty()), ("2024-01-01", "BodyV2", 12, Flags::REQUIRED)]
    {
        let constraints = Constraints { max_length: Some(max_length), ..Constraints::default() };
        let extras = PropertyExtras { constraints, ..PropertyExtras::default() };
        let name =
            builder.property(&PropertySpec { name: "name", ty: TypeId::STRING, flags, extras, ..Default::default() });
        let inputs = builder.object(Naming { name: type_name, ..Naming::default() }, &[name]);
        builder.member(&MemberSpec {
            name: "kettles",
            is_explicit: true,
            api_version: ApiVersion::parse(version),
            inputs,
            ..MemberSpec::default()
        });
    }
    let graph = builder.finish().unwrap();
    let [old, new] = graph.members().collect::<Vec<_>>()[..] else { panic!("two members") };
    assert_eq!(
        diff::shapes(old, new, DOCS).iter().map(brief).collect::<Vec<_>>(),
        ["input name now-required", "input name constraint-changed length at most 24>length at most 12"]
    );
}

#[test]
fn what_a_source_cannot_tell_is_no_change() {
    for (vague, exact) in [
        ("lid: any +loose", "lid: Hinged | Screwed"),
        ("lid: any[] +loose", "lid: (Hinged | Screwed)[]"),
        ("finish: string +loose", "finish: Finish"),
        ("volume: integer +loose", "volume: integer = 2"),
        ("volume: integer", "volume: integer +replaces"),
        ("lid: unknown", "lid: Hinged"),
    ] {
        assert_eq!(briefs(&kettle(vague), &kettle(exact)), [""; 0], "{vague}");
        assert_eq!(briefs(&kettle(exact), &kettle(vague)), [""; 0], "{vague}");
    }
    assert_eq!(changes(&kettle("lid: any +loose"), &kettle("lid: Hinged"))[0].rule, Rule::TypeNarrowed);
}

#[test]
fn descriptions_count_only_on_request_and_where_both_sides_have_them() {
    let (old, new, _) = fixture(Rule::DescriptionChanged);
    assert!(whole(&pair(&old, &new), Options::default()).is_empty());
    assert_eq!(changes("resource kitchen:Kettle\nin volume: integer\nout volume: integer", &new), []);
    assert_eq!(changes(&old, &old.replace("In pints", "In  pints")), []);
}

#[test]
fn a_release_that_lists_no_other_api_versions_does_not_gain_them() {
    let (old, new, _) = fixture(Rule::ApiVersionAdded);
    let store = fixture::store(&[("2.10.0", &old), ("2.20.0", &new)]);
    assert!(
        Diff::of_releases(&store, release(&store, "2.10"), release(&store, "2.20"), &Scope::All, DOCS)
            .unwrap()
            .is_empty()
    );
}

#[test]
fn a_required_input_with_a_default_breaks_nothing() {
    assert!(changes(&kettle(""), &kettle("volume*: integer = 1")).iter().all(|change| !change.breaking));
}

#[test]
fn an_enum_that_gives_way_to_a_string_breaks_code_that_names_it() {
    let found = briefs(&kettle("finish: string | Finish"), &kettle("finish: string"));
    assert_eq!(
        found.iter().filter(|line| line.starts_with('!')).collect::<Vec<_>>(),
        ["! input finish type-renamed Finish>"]
    );
}
