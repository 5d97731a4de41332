//! The resolver of property paths.

use azx::schema::tree::Node;
use azx::schema::{Member, PathError, PathSearch, ResolvedPath, Spelling, Token, flatten_path, paths_ending_with};
use azx::store::Store;
use heck::{ToPascalCase, ToSnakeCase};

use crate::support::fixture;

const KETTLE: &str = r#"
    resource kitchen:Kettle api=2024-01-01
      in eTag: string
      in etag: string
      in lambda: string
      in skuName: string
      in sku: Sku
      in lid: Hinged | Screwed
      in properties: Body
      in steps: Step[]
      out serial: string
      out kettle: Sku
      out sku: Sku
    object Sku
      tier: string
      odata.type: string
    object Body
      heatingRules: map<Rule>
      coolingRules: Rule[]
      sku: Sku
    object Rule
      maxTemperature: integer
    object Hinged
      kind*: string == "Hinged"
      colour: string
    object Screwed
      kind*: string == "Screwed"
      colour: integer
      turns: integer
    object Step
      steps: Step[]
      name: string
"#;

fn resolve<'a>(member: Member<'a>, typed: &str) -> Result<ResolvedPath<'a>, PathError> {
    azx::schema::resolve(&member.sides(), &member.undo_csharp_escape(typed))
}

fn with_kettle(check: impl FnOnce(Member)) {
    let store = fixture::store(&[("3.0.0", KETTLE)]);
    check(store.releases()[0].member(&Token::parse("kitchen:Kettle").unwrap()).unwrap().unwrap());
}

#[test]
fn every_spelling_leads_to_the_wire_names_and_the_closest_wins() {
    with_kettle(|kettle| {
        for (typed, expected) in [
            ("etag", "etag"),
            ("Etag", "etag"),
            ("e_tag", "eTag"),
            ("ETag", "eTag"),
            ("KettleValue.Tier", "kettle.tier"),
            ("lambda_", "lambda"),
            ("sku.odata.type", "sku.odata.type"),
            ("Sku.Odata_type", "sku.odata.type"),
            ("SKU.ODATA.TYPE", "sku.odata.type"),
            ("heating_rules.max_temperature", "properties.heatingRules.maxTemperature"),
            ("properties.sku.tier", "properties.sku.tier"),
            ("sku.properties.tier", "sku.tier"),
        ] {
            assert_eq!(resolve(kettle, typed).unwrap().path, expected, "{typed}");
        }
        for typed in ["", "sku.name", "sku.", ".sku", "sku..tier", "properties.lambda"] {
            assert!(resolve(kettle, typed).is_err(), "{typed}");
        }
        assert_eq!(resolve(kettle, "Serial").unwrap().path, "serial");
        assert_eq!(resolve(kettle, "sku").unwrap().properties[0], kettle.inputs().find("sku")[0]);
        assert!(kettle.find("Serial").is_none());
        assert!(resolve(kettle, "sku.odata_type").unwrap().path.names().eq(["sku", "odata.type"]));
        assert_eq!(flatten_path("properties.rules.properties.properties"), "rules.properties");
    });
}

#[test]
fn a_path_passes_through_every_variant() {
    with_kettle(|kettle| {
        assert_eq!(kettle.inputs().resolve("lid.colour").unwrap().properties.len(), 2);
        let trail = kettle.inputs().resolve("lid.turns").unwrap().trail();
        assert_eq!(trail.iter().map(Node::label).collect::<Vec<_>>(), ["lid", "Screwed", "turns"]);
        let search = PathSearch::new(&[kettle.inputs()], "lid.turns.left", Spelling::Exact);
        assert_eq!(search.furthest().unwrap().path, "lid.turns");
    });
}

#[test]
fn a_missing_path_names_the_nearest() {
    with_kettle(|kettle| {
        for (typed, expected) in [
            ("sku.teir", "sku.tier"),
            ("heatngRules.maxTemperature", "properties.heatingRules.maxTemperature"),
            ("turns", "lid.turns"),
            ("lambda.x", "lambda"),
            ("lid.colr", "lid.colour"),
        ] {
            let Err(PathError::NoSuchPath { nearest, .. }) = resolve(kettle, typed) else { panic!("{typed}") };
            assert_eq!(nearest[0], expected, "{typed}");
        }
        assert_eq!(paths_ending_with(&kettle.sides(), "turns"), ["lid.turns"]);
        assert_eq!(paths_ending_with(&kettle.sides(), "max_temperature").len(), 2);
    });
}

#[test]
fn an_over_long_path_is_refused() {
    with_kettle(|kettle| {
        assert!(resolve(kettle, &format!("{}name", "steps.".repeat(63))).is_ok());
        assert_eq!(resolve(kettle, &format!("{}name", "steps.".repeat(64))).err(), Some(PathError::TooLong));
        assert_eq!(resolve(kettle, &"x".repeat(5000)).err(), Some(PathError::TooLong));
    });
}

#[test]
fn real_paths_resolve_in_snake_and_pascal_case() {
    let store = Store::built_in();
    let release = store.releases().last().unwrap();
    let mut checked = 0;
    for member in ["storage", "containerservice", "web"].into_iter().flat_map(|name| release.members(name).unwrap()) {
        for (parent, object) in azx::schema::tree::reachable(&[member.inputs()], 1) {
            for path in object.properties().map(|property| parent.child(property.name())) {
                for case in [str::to_snake_case, str::to_pascal_case] {
                    let typed = path.names().map(case).collect::<Vec<_>>().join(".");
                    assert_eq!(member.inputs().resolve(&typed).unwrap().path, path, "{member:?} {typed}");
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 5000);
}
