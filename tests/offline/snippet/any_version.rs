//! API versions and types that only Azure's catalog has.

use azx::lineage::Moves;
use azx::schema::Token;
use azx::sdk::words::noun_of;
use azx::store::Store;

use super::{assert_has, attempt, code};
use crate::support::command::Sandbox;
use crate::support::fixture;

pub const PULUMI: &str = "
    resource kitchen:Kettle api=2024-01-01 others=2025-01-01 arm=Example.Kitchen/kettles
      in resourceGroupName*: string
      in kettleName: string
      in lidSettings: Lid
      in whistle: boolean
      in pin: string
      in storageAccount: Account
    function kitchen:getKettle
      in resourceGroupName*: string
      in kettleName*: string
    object Lid
      hinges: number
      finish: string | Finish
    object Account
      key: string
    enum Finish Matt Gloss
    resource resources:Resource api=2024-01-01
      in resourceGroupName*: string
      in resourceProviderNamespace*: string
      in parentResourcePath*: string
      in resourceType*: string
      in apiVersion*: string
      in resourceName: string
      in properties: any";
pub const CATALOG: &str = "
    resource Example.Kitchen/kettles@2024-01-01
      in name*: string
      in properties: Old
    resource Example.Kitchen/kettles@2025-01-01
      in name*: string
      in properties: New
    resource Example.Kitchen/kettles@2026-01-01
      in name*: string
      in zones: string[]
      in properties: New
    resource Example.Kitchen/kettles/spouts@2026-01-01
      in name*: string
    object Old
      cover: Cover
      whistle: boolean
      pin: string +secret
      storageAccount: Account
    object Account
      key: string
    object Cover
      hinges: integer
      finish: string | OldFinish
    object New
      cover: NewCover
      state: string +readonly
    object NewCover
      hinges: integer
      finish: string | NewFinish
      seal: Seal
    object Seal
      width*: integer
    enum OldFinish Matt Gloss
    enum NewFinish Matt Gloss Satin";

fn kettle(arguments: &str) -> Result<String, String> {
    attempt(&fixture::store(&[("3.20.0", PULUMI), ("arm", CATALOG)]), "3.20.0", "kitchen:Kettle", arguments)
}

#[test]
fn a_version_that_only_the_catalog_has_gets_its_own_inputs_in_pulumis_spelling() {
    let go =
        kettle("go|@2025-01-01|lidSettings.seal|lidSettings.hinges=2|lidSettings.finish=Satin|kettleName").unwrap();
    assert_has(&go, &["kitchen.LidArgs{", "kitchen.SealArgs{", "Float64(2)", "String(\"Satin\")", "KettleName:"]);
    assert_has(&go, &["Guessed from ARM's names: lidSettings.seal.\n", "Guessed type names: Seal.\n"]);
    let typescript = kettle("ts|@2025-01-01|properties.cover.seal").unwrap();
    assert_has(&typescript, &["lidSettings: {\n        seal: {"]);
    assert!(!typescript.contains("type names"));
    for gone in ["whistle", "state"] {
        assert_has(&kettle(&format!("ts|@2025-01-01|{gone}")).unwrap_err(), &["has no input"]);
    }
}

#[test]
fn a_version_that_is_not_offered_is_the_generic_resource() {
    let yaml = kettle("yaml|@2026-01-01|lidSettings.seal.width=3|kettleName=tea|resourceGroupName=home").unwrap();
    assert_has(
        &yaml,
        &[
            "type: azure-native:resources:Resource",
            "resourceGroupName: home\n      resourceProviderNamespace: Example.Kitchen\n      parentResourcePath: \"\"",
            "resourceType: kettles\n      apiVersion: \"2026-01-01\"\n      resourceName: tea",
            "properties:\n        cover:\n          seal:\n            width: 3",
        ],
    );
    assert_has(&kettle("yaml|@2026-01-01|zones").unwrap_err(), &["has no input for zones; bicep and azapi can"]);
    assert_has(&kettle("yaml|@2027-01-01").unwrap_err(), &["it offers 2024-01-01, 2025-01-01", "not in the catalog"]);
}

#[test]
fn a_type_that_pulumi_lacks_is_the_generic_resource_below_its_parents() {
    let store = fixture::store(&[("3.1.0", PULUMI), ("arm", CATALOG)]);
    let python = code(&store, "arm", "Example.Kitchen/kettles/spouts@2026-01-01", "python");
    assert_has(
        &python,
        &["parent_resource_path=\"kettles/<kettle-name>\"", "resource_type=\"spouts\"", "read it back"],
    );
}

#[test]
fn a_bland_name_is_a_secret_by_its_owner_or_the_catalogs_mark() {
    for arguments in ["yaml|pin=hunter2", "yaml|storageAccount.key=hunter2"] {
        assert!(!kettle(arguments).unwrap().contains("hunter2"), "{arguments}");
    }
}

/// Looking for a starter rules a member out by its name, which is sound only while this holds.
#[test]
fn no_member_with_a_starter_had_an_unrelated_name_before_it_moved() {
    let store = Store::built_in();
    let moves = Moves::between(&store, store.newest().unwrap(), store.get(&"2.92.3".parse().unwrap()).unwrap());
    let headers = include_str!("../../../assets/starters.txt").lines().filter_map(|line| line.strip_prefix('['));
    for (token, _) in headers.filter_map(|header| header.split_once(' ')) {
        let member = store.newest().unwrap().member(&Token::parse(token).unwrap()).unwrap().unwrap();
        if let [former] = moves.counterparts(member).unwrap()[..] {
            assert!(token.ends_with(noun_of(former.name())), "{token} was {former:?}");
        }
    }
}

#[test]
fn a_starter_with_an_unlisted_value_is_offered_with_a_comment_where_no_other_holds() {
    let output = Sandbox::new().ok(&["snippet", "-r", "2.92.3", "cache:Redis", "--lang", "yaml"]);
    assert_has(&output, &["does not list sku.name=Basic"]);
}
