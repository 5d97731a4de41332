//! Links to a made-up catalog.

mod map;

use azx::arm::{self, Link};
use azx::schema::{Member, MemberExtras, Scope, Token};
use azx::store::Store;

use crate::support::fixture;

const RELEASE: &str = "
    resource kitchen:Cooker api=2024-01-01
      in name*: string
      in burners: integer
      in fuel: string
    resource kitchen:CookerTimer api=2024-01-01
      in name*: string
      in minutes: integer
    resource kitchen:CookerLight api=2024-01-01
      in name*: string
      in watts: integer
    resource kitchen:KettleFilter api=2024-01-01
      in kettleName*: string
      in filterName: string
      in mesh: string
    resource kitchen:Filter api=2024-01-01
      in parentName*: string
      in filterName: string
      in size: string
    resource kitchen:Toaster api=2024-01-01
      in toasterName: string
      in slots: integer
    resource kitchen:GasKettle api=2024-01-01
      in kettleName: string
      in kind*: string == \"Gas\"
      in nozzle: string
    resource kitchen:Stated api=2024-01-01 arm=Microsoft.Garden/sheds
    resource kitchen:Kettle
      in kettleName: string
    resource pantry:Jar api=2024-01-01 aliases=kitchen:Jar
      in jarName: string
      in lid: string";

const CATALOG: &str = "
    resource Microsoft.Kitchen/ranges api=2024-01-01
      in burners: integer
      in fuel: string
    resource Microsoft.Kitchen/ranges/config api=2024-01-01 inputs=Timer|Light outputs=Timer|Light
    resource Microsoft.Kitchen/ranges/config@2023-01-01 inputs=Timer|Fan outputs=Timer|Fan
    resource Microsoft.Kitchen/ranges/config@2024-01-01 inputs=Timer|Light outputs=Timer|Light
    resource Microsoft.Kitchen/kettles api=2024-01-01 inputs=Gas|Electric outputs=Gas|Electric
    resource Microsoft.Kitchen/kettles@2024-01-01 inputs=Gas|Electric outputs=Gas|Electric
    resource Microsoft.Kitchen/kettles/filters api=2024-01-01
      in mesh: string
    resource Microsoft.Kitchen/taps api=2024-01-01
    resource Microsoft.Kitchen/taps/filters api=2024-01-01
      in size: string
    resource Microsoft.Kitchen/hoods api=2024-01-01
    resource Microsoft.Kitchen/hoods/filters api=2024-01-01
      in size: string
    resource Microsoft.Kitchen/jars api=2024-01-01
      in lid: string
    resource Microsoft.Garage/toasters api=2019-01-01
      in wheels: integer
    object Timer
      name*: string == \"timer\"
      minutes: integer
    object Light
      name*: string == \"light\"
      watts: integer
    object Fan
      name*: string == \"fan\"
    object Gas
      kind*: string == \"Gas\"
      nozzle: string
    object Electric
      kind*: string == \"Electric\"
      watts: integer";

fn store() -> Store {
    fixture::store(&[("3.0.0", RELEASE), ("arm", CATALOG)])
}

fn resource<'a>(store: &'a Store, name: &str) -> Member<'a> {
    store.newest().unwrap().member(&Token::parse(name).unwrap()).unwrap().unwrap()
}

fn link_of(store: &Store, name: &str) -> Option<Link> {
    arm::arm_type(store, store.newest().unwrap(), resource(store, name)).unwrap()
}

#[test]
fn links_are_inferred_in_both_directions() {
    let store = store();
    for (name, arm_type) in [
        ("kitchen:Cooker", "Microsoft.Kitchen/ranges"),
        ("kitchen:CookerTimer", "Microsoft.Kitchen/ranges/config"),
        ("kitchen:KettleFilter", "Microsoft.Kitchen/kettles/filters"),
        ("kitchen:GasKettle", "Microsoft.Kitchen/kettles"),
        ("pantry:Jar", "Microsoft.Kitchen/jars"),
    ] {
        assert_eq!(link_of(&store, name), Some(Link { arm_type: arm_type.to_owned(), is_inferred: true }), "{name}");
        let found = arm::resources_of(&store, store.newest().unwrap(), &arm_type.to_uppercase()).unwrap();
        assert!(found.contains(&resource(&store, name)), "{name}: {found:?}");
    }
}

#[test]
fn doubt_gives_no_link() {
    let store = store();
    // Two types fit alike; only another provider has the name; it has no API version.
    for name in ["kitchen:Filter", "kitchen:Toaster", "kitchen:Kettle"] {
        assert_eq!(link_of(&store, name), None, "{name}");
    }
}

#[test]
fn a_stated_type_needs_no_catalog_and_nothing_is_inferred_without_one() {
    let store = fixture::store(&[("3.0.0", RELEASE)]);
    let stated = Link { arm_type: "Microsoft.Garden/sheds".to_owned(), is_inferred: false };
    assert_eq!(link_of(&store, "kitchen:Stated"), Some(stated));
    assert_eq!(link_of(&store, "kitchen:Cooker"), None);
}

#[test]
fn a_shared_body_is_narrowed_to_the_resources_variant() {
    let store = store();
    let bodies = |name: &str| {
        let arm_type = link_of(&store, name).unwrap().arm_type;
        let versions = arm::catalog_versions(store.catalog().unwrap(), &arm_type, resource(&store, name)).unwrap();
        versions.iter().map(|version| version.inputs().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(bodies("kitchen:GasKettle"), ["Gas"]);
    assert_eq!(bodies("kitchen:CookerTimer"), ["Timer", "Timer"]);
    assert_eq!(bodies("kitchen:CookerLight"), ["Light"]);
}

#[test]
fn a_type_has_the_scopes_where_it_is_written_or_else_read() {
    use Scope::{Extension, ResourceGroup, Subscription, Tenant};
    for (stored, expected) in [
        (r#"{"writable_scopes": 12, "readable_scopes": 1}"#, &[ResourceGroup, Subscription][..]),
        (r#"{"writable_scopes": 0, "readable_scopes": 17}"#, &[Tenant, Extension]),
        ("{}", &Scope::ALL),
    ] {
        let extras: MemberExtras = serde_json::from_str(stored).unwrap();
        let scopes: Vec<_> = Scope::ALL.into_iter().filter(|&scope| extras.has_scope(scope)).collect();
        assert_eq!(scopes, expected, "{stored}");
    }
}
