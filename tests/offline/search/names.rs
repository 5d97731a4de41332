//! NAME, and a resource's functions.

use azx::query::Query;
use azx::query::search::{NameError, NameProblem};
use azx::schema::{Shape, tree};
use azx::sdk::{Language, SdkNames, types_named};
use azx::search::related;
use itertools::Itertools;

use super::{ATLAS, release};
use crate::support::command::Sandbox;
use crate::support::fixture;

fn resolved(in_release: &str, name: &str) -> String {
    let found = Query::new(&ATLAS).resolve(release(in_release), name);
    found.map_or_else(|error| error.to_string(), |found| found.member.token().short())
}

#[test]
fn every_form_names_the_same_member() {
    for name in [
        "azure-native:keyvault:ManagedHsm",
        "KeyVault:managedhsm",
        "keyvault.ManagedHsm",
        "pulumi_azure_native.keyvault.ManagedHsm",
        "Pulumi.AzureNative.KeyVault.ManagedHsm",
        " managed_hsm ",
    ] {
        assert_eq!(resolved("3.29.0", name), "keyvault:ManagedHsm", "{name}");
    }
    for name in [
        "storage/v20230101:StorageAccount",
        "storage.v20230101.storageaccount",
        "azure-native_storage_v20230101:storage:StorageAccount",
    ] {
        assert_eq!(resolved("2.92.3", name), "storage/v20230101:StorageAccount", "{name}");
    }
    assert_eq!(resolved("3.29.0", "storage/v20240101:StorageAccount"), "storage:StorageAccount");
}

#[test]
fn an_error_says_what_to_type_instead() {
    for (in_release, name, expected) in [
        (
            "3.29.0",
            "StorageAccount",
            "\n  azure-native:storage:StorageAccount\n  azure-native:databoxedge:StorageAccount",
        ),
        ("3.29.0", "storage:StorageAcount", "these?\n  azure-native:storage:StorageAccount"),
        ("3.29.0", "Microsoft.Web/sites/config", "the usual one is azure-native:web:WebAppApplicationSettings"),
        ("3.29.0", "aks clustr", "these?\n  azure-native:containerservice:ManagedCluster"),
        ("3.29.0", "network:PrivateZone", "moved to azure-native:privatedns:PrivateZone"),
        ("3.29.0", "documentdb/v20230415:DatabaseAccount", "moved to azure-native:cosmosdb:DatabaseAccount"),
        ("2.92.3", "privatedns:PrivateZone", "there is azure-native:network:PrivateZone"),
        ("3.29.0", "media:MediaService", "add `-r 3.5.1`"),
        ("3.29.0", "storage/v20230101:StorageAccount", "add `--api 2023-01-01`"),
        ("3.29.0", "zzqx\x1b[2J", "zzqx\u{fffd}[2J; `azx search"),
    ] {
        let message = Sandbox::new().run(&["show", "-r", in_release, name]).stderr;
        assert!(message.contains(expected), "{name}: {message}");
        assert!(!resolved(in_release, name).contains('`'), "only the command line words a flag: {name}");
    }
}

#[test]
fn terraform_names_and_arm_types_resolve_without_the_catalog() {
    for (in_release, name, expected) in [
        ("3.29.0", "azurerm_service_plan", "web:AppServicePlan"),
        ("3.29.0", "azurerm_private_dns_zone.internal", "privatedns:PrivateZone"),
        ("2.92.3", "azurerm_private_dns_zone", "network:PrivateZone"),
        ("3.29.0", "microsoft.keyvault/VAULTS", "keyvault:Vault"),
        ("3.29.0", "/subscriptions/0/resourceGroups/shop/providers/Microsoft.Web/sites/shop", "web:WebApp"),
        ("2.92.3", "Microsoft.Storage/storageAccounts@2023-01-01", "storage/v20230101:StorageAccount"),
    ] {
        assert_eq!(resolved(in_release, name), expected, "{name}");
    }
}

#[test]
fn a_name_may_be_as_any_sdk_declares_it() {
    for (name, expected) in [
        ("keyvault.NewVault", "keyvault:Vault"),
        ("ManagedHsmArgs", "keyvault:ManagedHsm"),
        ("storage.LookupStorageAccountOutput", "storage:getStorageAccount"),
        ("github.com/pulumi/pulumi-azure-native-sdk/storage/v3.NewBlob", "storage:Blob"),
        ("azure_native.storage.list_storage_account_keys_output", "storage:listStorageAccountKeys"),
        ("AzureNative.KeyVault.GetVault.InvokeAsync", "keyvault:getVault"),
        ("StorageFunctions.getStorageAccountPlain", "storage:getStorageAccount"),
        ("storage_v20240101.storage.StorageAccount", "storage:StorageAccount"),
    ] {
        assert_eq!(resolved("3.29.0", name), expected, "{name}");
    }
    assert!(resolved("3.29.0", "NewVault").contains("is ambiguous"));
    // Go says `Lookup` only where `Get` would collide.
    assert!(resolved("3.29.0", "authorization.LookupClientConfig").contains("has no"));
}

#[test]
fn the_name_of_a_type_leads_to_its_users() {
    for (name, first_user) in [
        ("SiteConfigArgs", "web:WebApp"),
        ("azure_native.web.SiteConfigArgsDict", "web:WebApp"),
        ("Pulumi.AzureNative.Web.Outputs.SiteConfigResponse", "web:WebApp"),
        ("types.input.keyvault.SkuArgs", "keyvault:Vault"),
        ("storage.SkuPtr", "storage:StorageAccount"),
        ("storage.IPRuleArray", "storage:StorageAccount"),
        ("com.pulumi.azurenative.storage.enums.SkuName", "storage:StorageAccount"),
    ] {
        let message = resolved("3.29.0", name);
        assert!(message.contains("is a type") && message.lines().nth(1).unwrap().ends_with(first_user), "{message}");
    }
    // No SDK has these: an output takes no arguments, and `web` has no such type.
    for name in ["SiteConfigResponseArgs", "SiteConfigPtrArgs", "web.ManagedClusterSKUArgs"] {
        assert!(resolved("3.29.0", name).contains("has no"), "{name}");
    }
}

#[test]
fn each_name_that_a_snippet_gives_a_type_leads_back_to_it() {
    let release = release("3.29.0");
    for token in ["keyvault:Vault", "servicebus:Namespace", "redis:Redis", "dns:RecordSet", "cdn:Endpoint"] {
        let member = Query::new(&ATLAS).resolve(release, token).unwrap().member;
        let siblings = release.members(member.namespace()).unwrap();
        for language in [Language::Python, Language::TypeScript, Language::Go, Language::CSharp, Language::Java] {
            let names = SdkNames::new(language, release.id().version().unwrap(), member, None, siblings.clone());
            let leads_back = |spelled: String, own: &str| {
                let found = types_named(release, &format!("{}.{spelled}", names.qualifier(&names.module))).unwrap();
                let is_own = |shape| match shape {
                    Shape::Object(object) => object.name() == own,
                    Shape::Enum(enumeration) => enumeration.name() == own,
                    _ => false,
                };
                assert!(found.iter().any(|&(user, shape)| user == member && is_own(shape)), "{language} {spelled}");
            };
            for (_, object) in tree::reachable(&[member.inputs()], 1).into_iter().skip(1).take(8) {
                leads_back(names.input_type(object), object.name());
                for enumeration in object.properties().flat_map(|property| property.ty().enums()) {
                    leads_back(names.enum_type(enumeration), enumeration.name());
                }
            }
        }
    }
}

#[test]
fn a_near_miss_is_never_taken() {
    for name in ["azurerm_service_pla", "azurerm_service_plan_extra", "Microsoft.KeyVault/vault", "aks clustr"] {
        let error = Query::new(&ATLAS).resolve(release("3.29.0"), name).err().expect(name);
        let problem = &error.downcast_ref::<NameError>().unwrap().problem;
        assert!(matches!(problem, NameProblem::Unknown { nearest, .. } if !nearest.is_empty()), "{name}: {error}");
    }
}

#[test]
fn a_name_may_come_from_another_release() {
    let found = Query::new(&ATLAS).resolve_anywhere(release("3.29.0"), "MediaService").unwrap();
    assert_eq!(format!("{} {}", found.release, found.member.token().short()), "3.5.1 media:MediaService");
}

#[test]
fn catalog_types_and_added_packages_resolve() {
    let store = fixture::store(&[
        ("3.0.0", "resource kitchen:Kettle api=2024-01-01 arm=Example.Kitchen/kettles"),
        ("3.0.0_kitchen_v20230101", "resource kitchen/v20230101:Kettle"),
        ("arm", "resource Example.Kitchen/kettles api=2024-01-01\nresource Example.Kitchen/kettles@2023-01-01"),
    ]);
    let resolve = |release: &str, name| Query::new(&store).resolve(store.get(&release.parse().unwrap()).unwrap(), name);
    let token = |release, name| resolve(release, name).unwrap().member.token().short();
    let added = resolve("3.0.0", "azure-native_kitchen_v20230101:kitchen:Kettle").unwrap();
    assert_eq!(added.release.to_string(), "3.0.0_kitchen_v20230101");
    assert_eq!(token("arm", "example.kitchen/KETTLES"), "Example.Kitchen/kettles");
    assert_eq!(token("arm", "kettles"), "Example.Kitchen/kettles");
    assert_eq!(token("arm", "Example.Kitchen/kettles@2023-01-01"), "Example.Kitchen/kettles@2023-01-01");
    assert_eq!(token("3.0.0", "Example.Kitchen/kettles"), "kitchen:Kettle");
    assert_eq!(token("3.0.0", "azure-native_kitchen_v20230101:kitchen:Kettle"), "kitchen/v20230101:Kettle");
}

#[test]
fn a_function_belongs_to_the_resource_with_the_longest_name() {
    let members = [
        "resource Pot",
        "resource PotLid",
        "function getPotKeys",
        "function getPot",
        "function listPots",
        "function getPotLid",
        "function getPottery",
    ];
    let store = fixture::store(&[("3.0.0", &members.map(|member| member.replace(' ', " kitchen:")).join("\n"))]);
    let release = store.newest().unwrap();
    let family = |name| {
        related(release, Query::new(&store).resolve(release, name).unwrap().member)
            .unwrap()
            .iter()
            .map(|it| it.name())
            .join(" ")
    };
    assert_eq!(family("listPots"), "Pot getPot getPotKeys listPots");
    assert_eq!(family("PotLid"), "PotLid getPotLid");
    assert_eq!(family("getPottery"), "getPottery");
}

#[test]
fn a_name_is_followed_across_several_moves() {
    let store = fixture::store(&[
        ("3.0.0", "resource galley:Kettle"),
        ("3.1.0", "resource pantry:Kettle aliases=galley:Kettle"),
        ("3.2.0", "resource kitchen:Kettle aliases=pantry:Kettle"),
    ]);
    let error = Query::new(&store).resolve(store.newest().unwrap(), "galley:Kettle").err().unwrap();
    assert!(error.to_string().ends_with("it moved to azure-native:kitchen:Kettle"), "{error}");
}

#[test]
fn an_added_package_gives_its_version_in_each_sdks_spelling() {
    let version = |package| azx::schema::added_package_version(package).map(|version| version.to_string());
    for package in ["azure-native_web_v20240101", "pulumi_azure_native_web_v20240101", "AzureNative_web_v20240101"] {
        assert_eq!(version(package).as_deref(), Some("2024-01-01"), "{package}");
    }
    for package in ["azure-native", "azure-native_v20240101", "azure-native_web_latest", "aws_web_v20240101"] {
        assert_eq!(version(package), None, "{package}");
    }
}
