//! Editing a snippet's values, and collecting resources into a program.

use std::sync::LazyLock;

use azx::store::Store;
use azx::tui::Event;
use proptest::prelude::*;

use super::harness::{Explorer, kitchen, parse};
use crate::support::command::Sandbox;
use crate::support::{fixture, seeded};

const SHOP: &str = "
resource shop:Oven api=2024-01-01
  in name*: string # What to call it.
  in adminPassword: string
  in finish: string | Finish
  in heaters: Heater[]
  in labels: string[]
  in lit: boolean
  in shelf: Link
  in tags: map<string>
  in watts: integer # How much it draws.
  out serial*: string
resource shop:Shelf api=2024-01-01
  in oven: string
  out name*: string
object Link
  id: string
object Heater
  turns: integer
  maker: string
enum Finish Red Steel";

fn at_oven() -> Explorer<'static> {
    static STORE: LazyLock<Store> = LazyLock::new(|| fixture::store(&[("3.2.0", SHOP)]));
    let mut explorer = Explorer::new(&STORE, 100, 40);
    explorer.press("oven<enter>4");
    explorer
}

fn built_in(columns: u16, rows: u16) -> Explorer<'static> {
    static STORE: LazyLock<Store> = LazyLock::new(Store::built_in);
    Explorer::new(&STORE, columns, rows)
}

/// Selects a property, by way of the filter.
fn to(name: &str) -> String {
    format!("f<ctrl-u>{name}<enter><esc>")
}

#[track_caller]
fn has(explorer: &mut Explorer, parts: &[&str]) {
    let code = explorer.printed().split_whitespace().collect::<String>();
    for part in parts {
        assert!(code.contains(&part.replace(' ', "")), "no {part} in:\n{}", explorer.printed());
    }
}

#[test]
fn each_kind_of_value_is_edited_in_place() {
    let mut explorer = at_oven();
    explorer.press(&to("name")).shows("What to call it.").press("<enter>quit 4 ?/ <enter>");
    assert!(explorer.exit.is_none());
    explorer.press(&to("lit")).press("<enter>").press(&to("finish")).press("<enter>ste<enter>");
    explorer
        .press(&to("watts"))
        .press("<enter>many<enter>")
        .shows("cannot be")
        .shows("= many")
        .press("<ctrl-u>900<enter>");
    has(&mut explorer, &[r#"name="quit 4 ?/ ""#, "lit=True", "Finish.STEEL", "watts=900"]);
    explorer.press("=2 * base<enter>").press(&to("lit")).press("<enter>");
    explorer.press(&to("finish")).press("<enter>Gold<enter>").shows("⚠ finish=Gold is not among");
    has(&mut explorer, &["watts=2 * base", "lit=False", r#"finish="Gold""#]);
    explorer.press("U").hides("⚠").press("<enter>red<esc>");
    has(&mut explorer, &["Finish.STEEL"]);
}

#[test]
fn a_long_value_is_whole_and_a_secret_stays_out_of_the_code() {
    let key = "k".repeat(5000);
    let mut explorer = at_oven();
    explorer.press(&to("name")).press("<enter>").burst([Event::Paste(key.clone())]).press("<enter>");
    explorer.press(&to("password")).press("<enter>hunter2<enter>").shows("holds a secret").hides("hunter2");
    assert!(explorer.printed().contains(&key) && !explorer.printed().contains("hunter2"));
}

#[test]
fn items_and_keys_are_added_and_removed() {
    let mut explorer = at_oven();
    explorer.press(&to("labels")).press("<enter>a<enter>ib<enter>ic<enter>").selects("[2]");
    has(&mut explorer, &[r#"["a", "b", "c",]"#]);
    has(explorer.press("kd"), &[r#"["a", "c",]"#]);
    explorer.press(&to("tags")).press("<enter>a.b<enter>x<enter>ienv<enter>prod<enter>").selects("env");
    has(&mut explorer, &[r#""a.b": "x""#, r#""env": "prod""#]);
    assert!(!explorer.press("d").printed().contains("prod"));
    explorer.press(&to("heaters")).press("ij<enter>one<enter>ij<enter>two<enter>");
    has(&mut explorer, &[r#"{"maker": "one",}, {"maker": "two",}"#]);
}

#[test]
fn a_program_is_collected_wired_renamed_and_taken_apart() {
    let mut explorer = at_oven();
    explorer.press("A/shelf<enter>4").shows("adds this to your program of 1").press("A,").shows("1/2");
    explorer.press(&to("shelf")).press("@shelf.id<enter>").shows("${shelf.id}");
    has(&mut explorer, &[r#""id": shelf.id"#, r#"shop.Shelf("shelf",)"#]);
    // A cycle is refused, and what was typed stays.
    explorer.press(".").press(&to("oven")).press("@oven.serial<enter>").shows("cycle").shows("= ${oven.serial}");
    explorer.press("<esc>g<enter><ctrl-u>oven<enter>").shows("another resource has").press("<ctrl-u>top<enter>");
    has(&mut explorer, &[r#""id": shelf.id"#, r#"shop.Shelf("top",)"#]);
    explorer.press("-").shows("shop:Oven").shows("refers to top, which is not here");
    has(&mut explorer, &[r#""id": "<top-id>""#]);
    explorer.press("UAooven<enter>").shows("1/3");
    has(&mut explorer, &[r#""id": top.id"#, r#"shop.Shelf("top",)"#, r#"shop.Shelf("shelf",)"#]);
}

#[test]
fn work_survives_searches_views_languages_and_releases() {
    let mut explorer = Explorer::new(kitchen(), 100, 30);
    explorer.press("kettle<enter>4").press(&to("power")).press("<enter><ctrl-u>7<enter>");
    let code = explorer.press(&to("name")).press("<enter>mine<enter>").printed();
    assert_eq!(explorer.press("1234/jar<enter>4/kettle<enter>4LLLLLLLL").printed(), code);
    explorer.press("r3.1<enter>").shows("galley:Kettle").shows("power is left out here");
    has(&mut explorer, &[r#"name="mine""#]);
    assert_eq!(explorer.press("r3.2<enter>").printed(), code);
}

#[test]
fn quitting_never_loses_work_silently() {
    assert!(at_oven().press("jjq").exit.take().unwrap().unexported.is_empty());
    let edited = || {
        let mut explorer = at_oven();
        explorer.press("j<enter>mine<enter>");
        explorer
    };
    assert!(edited().press("q").shows("Not copied").press("<esc>").shows("mine").exit.is_none());
    for keys in ["q<enter>", "<ctrl-c>", "<tab><ctrl-u><esc><enter>", "/shelf<enter>4Q"] {
        let mut explorer = edited();
        explorer.press(keys);
        assert!(explorer.exit.take().expect(keys).unexported.concat().contains("mine"), "{keys}");
    }
    for keys in ["q<down><enter>", "Q"] {
        assert!(edited().press(keys).exit.take().unwrap().unexported.is_empty(), "{keys}");
    }
    let sandbox = Sandbox::new();
    let path = sandbox.path().join("oven.py").display().to_string();
    let mut explorer = edited();
    explorer.press("w<ctrl-u>").burst([Event::Paste(path)]).press("<enter>Lq");
    assert!(explorer.exit.take().unwrap().unexported.is_empty());
    explorer.press("j q").shows("Not copied");
}

#[test]
fn the_words_searched_choose_a_starter_and_the_picker_another() {
    let sandbox = Sandbox::new();
    let snippet =
        |flags: &[&str]| sandbox.ok(&[&["snippet", "containerservice:ManagedCluster", "-l", "python"], flags].concat());
    let mut explorer = built_in(80, 24);
    assert_eq!(explorer.press("private aks<enter>4").printed(), snippet(&["--starter", "private"]));
    assert_eq!(explorer.press("/aks<enter>4").printed(), snippet(&[]));
    assert_eq!(explorer.press("smin<enter>").printed(), snippet(&["--minimal"]));
    explorer.press("spriv<enter>").press(&to("dnsPrefix")).press("<enter><ctrl-u>shop<enter>").press(&to("aadProfile"));
    let flags = ["--starter", "private", "--with", "dnsPrefix=shop", "--without", "aadProfile"];
    assert_eq!(explorer.press(" ").printed(), snippet(&flags));
    // Neighbours that differ only at their ends.
    explorer
        .press("fenablePrivateCluster<enter>")
        .shows("enablePrivateCluster ")
        .shows("enablePrivateClusterPublicFQDN");
}

#[test]
fn private_aks_and_a_vault_behind_an_endpoint_take_few_keys() {
    let keys = "private aks<enter>4A/private endpoint<enter>4svault<enter>BQ";
    assert_eq!(parse(keys).len(), 42);
    let code = built_in(80, 24).press(keys).exit.take().unwrap().text.unwrap();
    let command = "snippet containerservice:ManagedCluster --starter private network:PrivateEndpoint --starter vault --needs -l python";
    assert_eq!(code, Sandbox::new().ok(&command.split(' ').collect::<Vec<_>>()));
    for part in [
        "ResourceGroup(",
        "VirtualNetwork(",
        "Subnet(",
        "Vault(",
        "PrivateZone(",
        "VirtualNetworkLink(",
        "PrivateDnsZoneGroup(",
    ] {
        assert!(code.contains(part), "no {part} in:\n{code}");
    }
    assert!(!code.contains("\"<"), "{code}");
}

#[test]
fn the_code_follows_the_selected_row_in_each_language() {
    let mut explorer = built_in(80, 24);
    explorer.press("private aks<enter>4B").press(&to("agentPoolProfiles.vmSize"));
    for _ in 0..6 {
        let screen = explorer.screen();
        assert!(screen.lines().any(|line| line.contains('▌') && line.contains("Standard_")), "{screen}");
        explorer.press("L");
    }
}

#[test]
fn pasted_arm_json_opens_with_its_values_and_its_lost_keys() {
    let account = r#"{"type": "Microsoft.Storage/storageAccounts", "apiVersion": "2024-01-01", "name": "logs", "kind": "StorageV2",
        "sku": {"name": "Standard_ZRS"}, "tags": {"a.b": "c"}, "properties": {"accessTier": "Cool", "whistle": true}}"#;
    let network = r#"{"type": "Microsoft.Network/virtualNetworks", "apiVersion": "2024-05-01", "name": "hub",
        "properties": {"addressSpace": {"addressPrefixes": ["10.1.0.0/16", "10.2.0.0/16"]}}}"#;
    let mut explorer = built_in(100, 40);
    explorer.burst([Event::Paste(account.replace('\n', "\r"))]).shows("Converted 1 resource").shows("whistle");
    has(&mut explorer, &["STANDARD_ZRS", "AccessTier.COOL", r#""a.b": "c""#, r#"account_name="logs""#]);
    explorer.press("?").burst([Event::Paste(format!("[{account}, {network}]"))]).shows("program of 2");
    has(explorer.press(&to("accessTier")).press("<enter>hot<enter>"), &["AccessTier.HOT", r#""10.2.0.0/16""#]);
    explorer
        .burst([Event::Paste(account[..account.len() - 1].to_owned())])
        .shows("cannot convert")
        .shows("program of 2");
}

#[test]
fn a_pasted_template_keeps_its_references_and_its_order() {
    let paste = || [Event::Paste(include_str!("../convert/shop.json").to_owned())];
    let mut explorer = built_in(100, 40);
    has(
        explorer.burst(paste()),
        &["server_farm_id=app_service_plan.id", "account_name=storage_account.name", "depends_on=[storage_account]"],
    );
    // A second copy is wired to itself, and not to the first.
    has(explorer.burst(paste()), &["server_farm_id=shop_plan.id", "server_farm_id=shop_plan2.id"]);
}

#[test]
fn a_type_of_the_catalog_can_be_written_as_the_generic_resource() {
    use crate::snippet::any_version::{CATALOG, PULUMI};
    let group = "\nresource resources:ResourceGroup api=2024-01-01\n out name*: string";
    let store = fixture::store(&[("3.20.0", &format!("{PULUMI}{group}")), ("arm", CATALOG)]);
    let mut explorer = Explorer::new(&store, 100, 40);
    has(
        explorer.press("kettle<enter>rarm<enter>/<ctrl-u>spouts<enter>4LLB"),
        &["resources.Resource(", "resource_group_name=resource_group.name"],
    );
}

#[test]
fn a_picked_starter_survives_a_search() {
    let mut explorer = built_in(80, 24);
    let code = explorer.press("aks<enter>4spriv<enter>").printed();
    assert_eq!(explorer.press("/storage account<enter>4/aks<enter>4").printed(), code);
}

#[test]
fn the_filter_selects_the_exact_name_among_its_matches() {
    assert_eq!(built_in(80, 24).press("storage account<enter>flocation<enter>").printed(), "location");
}

#[test]
fn id_and_urn_are_among_a_resources_outputs() {
    at_oven().press("1furn<enter>G").selects("urn").shows("unique within its stack");
    assert_eq!(at_oven().press("1Gkk").selects("id").printed(), "id");
}

const STEPS: [&str; 17] = [
    "j",
    "jj",
    "jjj",
    "lj",
    "g",
    " ",
    "<enter>",
    "<enter>7<enter>",
    "i",
    "i7<enter>",
    "d",
    "=7<enter>",
    "@<enter>",
    "A",
    "-",
    ".",
    "a",
];

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_editing_can_be_undone(steps in prop::collection::vec(prop::sample::select(&STEPS[..]), 0..25)) {
        let mut explorer = at_oven();
        let before = explorer.printed();
        for step in &steps {
            // Escape closes a field or else leaves the view, and `4` returns to it.
            explorer.press(step).press("<esc>4");
        }
        prop_assert_eq!(explorer.press(&"U".repeat(steps.len() * 3)).printed(), before);
    }
}
