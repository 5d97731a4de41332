//! From a project or a stack to its upgrade, and from a resource to its reference pages.

use azx::store::Store;
use serde_json::json;

use super::harness::{Explorer, kitchen};
use super::keys::open_stack;
use crate::support::command::Sandbox;
use crate::support::fixture;
use crate::support::pty::Pty;

#[test]
fn a_finding_leads_to_its_row_of_the_diff_and_back() {
    let mut explorer = Explorer::new(kitchen(), 80, 24);
    open_stack(explorer.press("jar<enter>"), "galley:Kettle", json!({"version": "3.1.0"}));
    explorer.press("N").selects("whistle").press("<enter>").shows("3.1.0 → 3.2.0 · galley:Kettle").selects("whistle");
    explorer.press("<esc>").shows("This stack").selects("whistle");
    assert!(explorer.printed().contains("`whistle`: removed"));
    explorer.press("<enter>1").shows("kitchen:Kettle").press("S").selects("whistle");
}

#[test]
fn an_explicit_version_has_moved_in_every_view_of_a_stack() {
    let store = Store::built_in();
    let mut explorer = Explorer::new(&store, 120, 30);
    open_stack(explorer.press("aks<enter>"), "storage/v20230101:StorageAccount", json!({"version": "2.92.3"}));
    for keys in ["", "<enter>", "<esc>u<enter>"] {
        explorer.press(keys).shows("moved to storage:StorageAccount").hides("StorageAccount  removed");
    }
}

#[test]
fn findings_name_keys_rather_than_commands() {
    let mut explorer = Explorer::new(kitchen(), 120, 24);
    open_stack(explorer.press("jar<enter>"), "pantry:Jar", json!({"version": "3.0.5"}));
    explorer.press("3.1<enter>").shows("fetching 3.0.5 with r").hides("azx fetch");
}

#[test]
#[cfg_attr(windows, ignore = "Windows' pseudo-console waits for answers that Pty does not give")]
fn in_a_project_the_diff_looks_forward() {
    let sandbox = Sandbox::new();
    sandbox.write("Pulumi.yaml", "name: shop\nruntime: python\n");
    sandbox.write("requirements.txt", "pulumi-azure-native==2.92.3\n");
    let mut pty = Pty::azx(&sandbox, &["network:PrivateZone"]);
    pty.wait_for("›network:PrivateZone");
    pty.send("\r3");
    pty.wait_for(&format!("2.92.3 → {}", Store::built_in().newest().unwrap()));
    pty.wait_for("moved to privatedns:PrivateZone");
}

#[test]
fn a_long_enum_row_is_wrapped_and_stays_in_sight() {
    let inputs: String = (0..20).map(|number| format!("in part{number:02}: integer\n")).collect();
    let old = "resource kitchen:Kettle\nin tea: Tea\nenum Tea Plain";
    let new = format!(
        "resource kitchen:Kettle\n{inputs}in tea: Tea\nenum Tea Plain Assam Ceylon Darjeeling Keemun Oolong Sencha Yunnan"
    );
    let store = fixture::store(&[("3.1.0", old), ("3.2.0", &new)]);
    let mut explorer = Explorer::new(&store, 80, 24);
    explorer.press("kettle<enter>3").press(&"n".repeat(20)).selects("tea").shows("+Assam").shows("+Yunnan");
}

#[test]
fn links_name_the_major_version_and_the_api_version() {
    use azx::query::Query;
    let store = Store::built_in();
    let query = Query::new(&store);
    let at = |release: &str, token| {
        let release = store.get(&release.parse().unwrap()).unwrap();
        query.describe_token(release, &azx::schema::Token::parse(token).unwrap(), None).unwrap()
    };
    let registry = |release, token| query.registry_link(&at(release, token));
    assert!(registry("3.16.0", "web:WebApp").unwrap().ends_with("/azure-native/api-docs/web/webapp/"));
    assert!(registry("2.92.3", "web/v20230101:WebApp").unwrap().ends_with("/azure-native@2.x/api-docs/web/webapp/"));
    assert!(registry("3.0.0", "media:MediaService").unwrap_err().to_string().contains("no page"));
    let version = azx::schema::ApiVersion::parse("2023-04-01").unwrap();
    let page = azx::arm::reference_page("Microsoft.Network/virtualNetworks/subnets", version);
    assert!(page.ends_with("/azure/templates/microsoft.network/2023-04-01/virtualnetworks/subnets"));
    Explorer::new(&store, 120, 24).press("aks<enter>M").shows("is not known").shows("F fetches");
}

#[test]
fn descriptions_line_up_beside_types_of_any_length() {
    let long = "AVeryLongNameForTheTypeOfTheLidsThatFitThisKettle";
    let text = format!(
        "resource kitchen:Kettle\nin lids: {long}[] # Covers.\nin size: integer # Cups.\nobject {long}\n a: string"
    );
    let store = fixture::store(&[("3.1.0", &text)]);
    let screen = Explorer::new(&store, 100, 24).press("kettle<enter>").shows("…[]").screen();
    let column = |word| screen.lines().find_map(|line| Some(line.split_once(word)?.0.chars().count())).unwrap();
    assert_eq!(column("Covers."), column("Cups."));
}
