use std::io::Write;
use std::process::Stdio;

use azx::schema::ReleaseId;

use super::samples::{self, SCHEMA, assert_says};
use super::{member, read, refusal};
use crate::packs::outline;
use crate::support::command::{Ran, Sandbox};

fn id(text: &str) -> ReleaseId {
    text.parse().unwrap()
}

#[test]
fn it_gives_what_a_wheel_lacks() {
    let schema = read(SCHEMA.as_bytes()).unwrap();
    let kettle = member(&schema, "kitchen:Kettle");
    assert_eq!(
        outline::shape(kettle, 2),
        "input cosy: unknown
input finish: string | Finish (Matt Gloss) = Matt REPLACES
input kettle: string SECRET
input lid*: Lid
input lid.inner: Lid REPLACES
input tags: map<string>
output extra: any[]
output part*: LampResponse | integer
output part.kind: string == Lamp
"
    );
    let (extras, property) = (kettle.extras(), |path| kettle.find(path).unwrap().1);
    assert_eq!(kettle.description(), Some("A kettle, très chaud."));
    assert_eq!(kettle.examples(), Some("### Boil\n```python\nboil()\n```"));
    assert_eq!(extras.arm_type.as_deref(), Some("Example.Kitchen/kettles"));
    assert_eq!(
        extras.import_id.unwrap(),
        "/subscriptions/{subscriptionId}/providers/Example.Kitchen/kettles/{kettleName}"
    );
    assert_eq!(extras.csharp_namespace.as_deref(), Some("KitChen"));
    assert_eq!((kettle.api_versions().len(), kettle.aliases().len()), (2, 2));
    assert_eq!(property("kettle").extras().csharp_name.as_deref(), Some("KettleValue"));
    assert_eq!(property("cosy").extras().deprecated.as_deref(), Some("Use a lid."));
    assert_eq!(property("lid").ty().objects()[0].foreign_module(), Some("shared/v20200101"));
    assert_eq!((property("tags").replaces(), property("part").replaces()), (Some(false), None));
    let function = member(&schema, "kitchen:getKettle");
    assert_eq!(function.find("kettleName").unwrap().1.replaces(), None);
    assert_eq!(function.extras().deprecated.as_deref(), Some("Just look."));
}

#[test]
fn an_early_schema_without_replacement_flags_does_not_deny_them() {
    let schema = read(SCHEMA.replace("3.90.0", "1.5.0").replace("willReplace", "other").as_bytes()).unwrap();
    assert_eq!(member(&schema, "kitchen:Kettle").find("finish").unwrap().1.replaces(), None);
}

#[test]
fn every_encoding_and_compression_gives_the_same_pack() {
    let pack_from = |bytes: &[u8]| {
        let sandbox = Sandbox::new();
        let mut child = sandbox.command(&["import", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(bytes).unwrap();
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).stdout, "Imported 3.90.0: 1 resource, 1 function\n");
        std::fs::read(sandbox.cache().join("3.90.0.azx")).unwrap()
    };
    let (clean, crlf) = (pack_from(SCHEMA.as_bytes()), SCHEMA.replace('\n', "\r\n"));
    for bytes in [
        format!("\u{feff}{crlf}").into_bytes(),
        samples::utf16(&crlf),
        samples::gzip(&samples::utf16(SCHEMA)),
        samples::xz(SCHEMA.as_bytes()),
        zstd::encode_all(SCHEMA.as_bytes(), 1).unwrap(),
        SCHEMA.replace("\n    ", &format!("\n\t{}", " ".repeat(5000))).into_bytes(),
        serde_json::from_str::<serde_json::Value>(SCHEMA).unwrap().to_string().into_bytes(),
        clean.clone(),
    ] {
        assert!(pack_from(&bytes) == clean);
    }
}

#[test]
fn blanks_inside_a_string_survive_any_buffer_boundary() {
    let spaced = format!("a{}b", " ".repeat(200_000));
    let schema = read(SCHEMA.replace("A kettle, très chaud.", &spaced).as_bytes()).unwrap();
    assert_eq!(member(&schema, "kitchen:Kettle").description(), Some(&*spaced));
}

#[test]
fn any_part_of_the_json_can_straddle_two_reads() {
    let outline = |text: &str| outline::members(read(text.as_bytes()).unwrap().graphs[0].members());
    let schema = SCHEMA.replacen('{', r#"{"revision": -12.5e3, "private": false, "provider": null,"#, 1);
    let expected = outline(SCHEMA);
    for cut in (0..130).chain((130..schema.len()).step_by(41)) {
        assert_eq!(outline(&format!("{}{schema}", " ".repeat((1 << 18) - cut))), expected, "{cut}");
    }
}

#[test]
fn what_cannot_be_read_says_why() {
    let gzipped = samples::gzip(SCHEMA.as_bytes());
    assert_says(&refusal(&gzipped[..gzipped.len() - 3]), "cut short or damaged");
    assert_says(&refusal(&SCHEMA.as_bytes()[..900]), "cut short at line");
    assert_says(&refusal(br#"{"version": 3, "deployment": {"resources": []}}"#), "not a Pulumi package's schema");
    assert_says(&refusal(format!("{SCHEMA}}}").as_bytes()), "line 49: text follows");
    assert_says(&refusal(b"{\"name\": \"caf\xe9\"}"), "not UTF-8");
    for (old, new, expected) in [
        ("\"functions\":", "\"functions\"", "line 27: expected `:`"),
        ("\"azure-native\"", "\"aws\"", "the schema of \"aws\""),
        ("\"azure-native\"", "\"azure-native-extras\"", "the schema of \"azure-native-extras\""),
        ("\"version\"", "\"edition\"", "--as"),
        ("\"secret\": true", "\"secret\": 1", "azure-native:kitchen:Kettle: line 14: invalid type"),
        ("\"azure-native:kitchen:getKettle\"", "\"azure-native:kitchen:$(x)\"", "not a valid token"),
    ] {
        assert_says(&refusal(SCHEMA.replace(old, new).as_bytes()), expected);
    }
}

#[test]
fn one_module_at_one_api_version_replaces_nothing() {
    let sandbox = Sandbox::new();
    let package = SCHEMA.replace("azure-native", "azure-native_kitchen_v20220101").replace("3.90.0", "3.29.0");
    sandbox.write("module.json", package);
    assert_says(&sandbox.ok(&["import", "module.json"]), "3.29.0_kitchen_v20220101");
    let store = sandbox.store();
    assert_eq!(store.get(&id("3.29.0")).unwrap().counts().unwrap(), (2288, 2803));
    let versions = store.supplements().next().unwrap().explicit_versions("kitchen", "Kettle").unwrap();
    assert_eq!(versions[0].token().to_string(), "azure-native:kitchen/v20220101:Kettle");
    assert_eq!(versions[0].find("lid.inner").unwrap().1.replaces(), Some(true));
}

#[test]
fn a_plugins_explicit_versions_stay_out_of_a_3x_release() {
    let sandbox = Sandbox::new();
    let plugin = SCHEMA.replace("kitchen:getKettle", "kitchen/v20220101:getKettle");
    sandbox.write("plugin.json", &plugin);
    sandbox.write("unversioned.json", plugin.replace("\"version\"", "\"edition\""));
    sandbox.ok(&["import", "plugin.json"]);
    sandbox.ok(&["import", "unversioned.json", "--as", "2.999.0"]);
    let store = sandbox.store();
    let explicit = |release| store.get(&id(release)).unwrap().explicit_members("kitchen").unwrap().len();
    assert_eq!(["3.90.0", "3.90.0_explicit", "2.999.0"].map(explicit), [0, 1, 1]);
}

#[test]
fn a_tags_schema_keeps_the_wheels_explicit_versions_in_either_order() {
    let versioned =
        samples::SDK.replace("=== kitchen/", "=== kitchen/v20230101/").replace(":kitchen:", ":kitchen/v20230101:");
    for order in [["a.whl", "schema.json"], ["schema.json", "a.whl"]] {
        let sandbox = Sandbox::new();
        sandbox.write("a.whl", samples::zip(&samples::sdk_files(&versioned, "2.999.0")));
        sandbox.write("schema.json", SCHEMA.replace("3.90.0", "2.999.0"));
        sandbox.ok(&["import", order[0], order[1]]);
        let store = sandbox.store();
        let release = store.get(&id("2.999.0")).unwrap();
        assert_eq!(release.date(), Some("2026-03-04"));
        assert_eq!(release.explicit_versions("kitchen", "Kettle").unwrap()[0].description(), Some("A kettle."));
        assert!(release.members("kitchen").unwrap()[0].examples().is_some());
    }
}
