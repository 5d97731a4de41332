//! The map between a resource's properties and ARM's.

use azx::arm::Basis::*;
use azx::arm::{Dialect, PropertyMap};
use azx::schema::{Side, Token};

use crate::support::fixture;

const RELEASE: &str = r#"
    resource kitchen:Kettle api=2024-01-01
      in kettleName: string
      in resourceGroupName*: string
      in location: string
      in tags: map<string>
      in maxVolume: number
      in watts: integer
      in lidSettings: Lid
      in steps: (Boil | Wait)[]
      in baseType: string
      in roundBaseType: string
      in cordless: boolean
      out azureApiVersion: string
      out type: string
    function kitchen:getKettle
      in kettleName*: string
      in resourceGroupName*: string
    object Lid
      hinge: string
      knob: boolean
      rim: integer
      vent: boolean
      sealId: string
      spare: Lid
    object Boil
      kind*: string == "Boil"
      degrees: integer
    object Wait
      kind*: string == "Wait"
      seconds: integer
"#;

const CATALOG: &str = r#"
    resource Microsoft.Kitchen/kettles@2024-01-01
      in name*: string
      in location: string
      in tags: map<string>
      in properties: Body
    object Body
      Max_Volume: integer
      tags: map<string>
      element: Element
      cover: Cover
      steps: (Boil | Wait)[]
      type: string
      baseType: string
      filters: string[]
    object Element
      watts: integer
    object Cover
      hinge: string
      knob: boolean
      rim: integer
      vent: boolean
      id: string
      spare: Cover
    object Boil
      kind*: string == "Boil"
      degrees: integer
    object Wait
      kind*: string == "Wait"
      time: integer
"#;

#[test]
fn each_entry_says_how_it_is_known_and_reads_both_ways() {
    let store = fixture::store(&[("3.0.0", RELEASE), ("arm", CATALOG)]);
    let (release, catalog) = (store.newest().unwrap(), store.catalog().unwrap());
    let kettle = release.member(&Token::parse("kitchen:Kettle").unwrap()).unwrap().unwrap();
    let arm = catalog.member(&Token::parse("Microsoft.Kitchen/kettles@2024-01-01").unwrap()).unwrap().unwrap();
    let map = PropertyMap::new(release, kettle, arm).unwrap();
    for (pulumi, arm, basis) in [
        (Some("location"), Some("location"), Same),
        (Some("maxVolume"), Some("properties.Max_Volume"), Flattened),
        (Some("watts"), Some("properties.element.watts"), Flattened),
        (Some("steps.degrees"), Some("properties.steps.degrees"), Flattened),
        (Some("steps.seconds"), Some("properties.steps.time"), Renamed),
        (Some("lidSettings"), Some("properties.cover"), Renamed),
        (Some("lidSettings.spare.spare.sealId"), Some("properties.cover.spare.spare.id"), Renamed),
        (Some("kettleName"), Some("name"), UrlParameter),
        (Some("resourceGroupName"), None, UrlParameter),
        (Some("tags"), Some("tags"), Guessed),
        (Some("baseType"), Some("properties.type"), Guessed),
        (Some("roundBaseType"), Some("properties.baseType"), Guessed),
        (None, Some("properties.tags"), Ambiguous),
        (Some("cordless"), None, Unmapped),
        (None, Some("properties.filters"), Unmapped),
    ] {
        for (from, path) in [(Dialect::Pulumi, pulumi), (Dialect::Arm, arm)] {
            let Some(path) = path else { continue };
            let entry = map.get(Side::Input, from, path).unwrap();
            assert_eq!((entry.pulumi.as_deref(), entry.arm.as_deref(), entry.basis), (pulumi, arm, basis), "{path}");
        }
    }
    assert_eq!(map.get(Side::Output, Dialect::Pulumi, "type").unwrap().basis, Same);
    assert_eq!(map.get(Side::Output, Dialect::Pulumi, "azureApiVersion").unwrap().basis, Unmapped);
    assert_eq!(map.get(Side::Input, Dialect::Pulumi, "type"), None);
    assert!(map.entries(Side::Input).iter().any(|entry| entry.pulumi.as_deref() == Some("lidSettings.hinge")));
}
