//! Links inferred from Azure's real catalog, for releases without descriptions.

mod map;

use std::collections::HashMap;
use std::sync::LazyLock;

use azx::arm::{self, TypeLinker};
use azx::schema::{Kind, Member, Token};
use azx::store::Release;

use crate::inputs;
use crate::support::command::Sandbox;

/// The built-in releases, and the catalog.
pub fn with_catalog() -> Sandbox {
    static PACK: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let catalog = azx::import::read(&inputs::data("arm-types.tar.xz"), None).unwrap();
        std::fs::read(Sandbox::holding(&[catalog]).cache().join("arm.azx")).unwrap()
    });
    let sandbox = Sandbox::new();
    sandbox.write("cache/arm.azx", &*PACK);
    sandbox
}

pub fn resources(release: &Release) -> Vec<Member<'_>> {
    let members = release.namespaces().unwrap().into_iter().flat_map(|namespace| release.members(namespace).unwrap());
    members.filter(|member| member.kind() == Kind::Resource).collect()
}

#[test]
fn nearly_every_resource_is_linked_and_the_labels_agree() {
    let sandbox = with_catalog();
    let store = sandbox.store();
    let labels = std::fs::read_to_string(inputs::data("token-arm-types.tsv")).unwrap();
    let labels: HashMap<_, _> = labels.lines().filter_map(|row| row.split_once('\t')).collect();
    for (release, percent_linked) in [("3.29.0", 97), ("3.0.0", 93), ("2.92.3", 93)] {
        let release = store.get(&release.parse().unwrap()).unwrap();
        let (resources, mut linker) = (resources(release), TypeLinker::new(&store, release));
        let links =
            resources.iter().filter_map(|&it| Some((it.token().to_string(), linker.link(it).unwrap()?.arm_type)));
        let links: Vec<_> = links.collect();
        let labelled: Vec<_> = links.iter().filter(|(token, _)| labels.contains_key(&**token)).collect();
        let wrong: Vec<_> =
            labelled.iter().filter(|(token, link)| !labels[&**token].eq_ignore_ascii_case(link)).collect();
        println!(
            "{release}: {} of {} linked, {} of them labelled; wrong: {wrong:?}",
            links.len(),
            resources.len(),
            labelled.len()
        );
        assert!(links.len() * 100 >= resources.len() * percent_linked);
        assert!(labelled.len() > 850 && wrong.len() * 200 <= labelled.len());
    }
}

#[test]
fn hard_cases_are_linked_or_refused() {
    let sandbox = with_catalog();
    let store = sandbox.store();
    let release = store.get(&"3.29.0".parse().unwrap()).unwrap();
    for (name, expected) in [
        ("web:WebApp", Some("Microsoft.Web/sites")),
        ("web:AppServicePlan", Some("Microsoft.Web/serverfarms")),
        ("web:WebAppApplicationSettingsSlot", Some("Microsoft.Web/sites/slots/config")),
        ("app:Certificate", Some("Microsoft.App/managedEnvironments/certificates")),
        ("webpubsub:WebPubSub", Some("Microsoft.SignalRService/webPubSub")),
        ("cosmosdb:Fleet", Some("Microsoft.DocumentDB/fleets")),
        ("dns:RecordSet", None),
        ("trafficmanager:Endpoint", None),
        ("azuresphere:Catalog", None),
        ("resources:Resource", None),
        ("storage:Blob", None),
    ] {
        let member = release.member(&Token::parse(name).unwrap()).unwrap().unwrap();
        let found = arm::arm_type(&store, release, member).unwrap();
        assert_eq!(found.as_ref().map(|link| &*link.arm_type), expected, "{name}");
        assert!(expected.is_none_or(|it| arm::resources_of(&store, release, it).unwrap().contains(&member)), "{name}");
    }
}
