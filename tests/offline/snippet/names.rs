//! The way back from the names that snippets use.

use azx::query::Query;
use azx::schema::{Member, tree};
use azx::sdk::{Language, Module, SdkNames};
use azx::store::{Release, Store};
use itertools::Itertools;

use super::{assert_has, code};

fn in_every_sdk<'a>(release: &'a Release, member: Member<'a>) -> impl Iterator<Item = SdkNames<'a>> {
    Language::ALL.into_iter().filter(|language| language.is_pulumi()).map(move |language| {
        let siblings = Module::members_beside(release, member).unwrap();
        SdkNames::new(language, release.id().version().unwrap(), member, member.explicit_version(), siblings)
    })
}

#[test]
fn each_sdks_names_lead_back_to_their_member_and_property() {
    let store = Store::built_in();
    let mut random = fastrand::Rng::with_seed(3);
    let (new, old) = (store.newest().unwrap(), store.get(&"2.92.3".parse().unwrap()).unwrap());
    for (release, members) in [(new, new.members("kusto")), (old, old.explicit_members("keyvault"))] {
        for member in random.choose_multiple(members.unwrap(), 5) {
            // The Java SDK of 2.x has no explicit-version modules.
            for names in
                in_every_sdk(release, member).filter(|names| release == new || names.language != Language::Java)
            {
                let name = format!("{}.{}", names.import_path(&names.module), names.callee());
                assert_eq!(Query::new(&store).resolve(release, &name).unwrap().member, member, "{name}");
                for (_, object) in tree::reachable(&[member.inputs()], 1) {
                    let spelled = object.properties().map(|property| names.property(object, property));
                    let found = spelled.map(|name| object.ty().resolve(&name).unwrap().path.to_string()).collect_vec();
                    assert_eq!(found, object.properties().map(|property| property.name()).collect_vec());
                }
            }
        }
    }
}

#[test]
fn a_value_may_be_given_as_the_languages_constant() {
    let store = Store::built_in();
    for (arguments, expected) in [
        ("python|kind=storage.Kind.STORAGE_V2", "kind=storage.Kind.STORAGE_V2,"),
        ("go|accessTier=AccessTierCool", "storage.AccessTierCool,"),
        ("go|kind=STORAGE_V2", "pulumi.String(\"STORAGE_V2\")"),
    ] {
        assert_has(&code(&store, "3.29.0", "storage:StorageAccount", arguments), &[expected]);
    }
}
