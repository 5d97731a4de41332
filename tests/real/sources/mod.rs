//! The real schema.json and catalog, real pip, and a real process under stress.

mod pip;
#[cfg(target_os = "linux")]
mod plugin;
#[path = "../../offline/sources/samples.rs"]
pub mod samples;
#[path = "../../offline/sources/server.rs"]
pub mod server;
#[cfg(target_os = "linux")]
mod stress;

use std::collections::HashMap;
use std::process::Command;

use azx::schema::{Kind, Token};
use serde_json::Value;

use crate::inputs;
use crate::support::command::Sandbox;

const SCHEMA: &str = "azure-native-2.0.0-dev.schema.json.xz";
const CATALOG: &str = "arm-types.tar.xz";

#[test]
fn every_version_of_every_catalog_type_opens() {
    let sandbox = Sandbox::holding(&[azx::import::read(&inputs::data(CATALOG), None).unwrap()]);
    let store = sandbox.store();
    let catalog = store.catalog().unwrap();
    let members = catalog.namespaces().unwrap().into_iter().flat_map(|name| catalog.explicit_members(name).unwrap());
    let types: Vec<_> = members.filter(|member| member.kind() == Kind::Resource).collect();
    assert_eq!((catalog.counts().unwrap().0, types.len(), catalog.date()), (3405, 34_509, Some("2026-08-20")));
    assert!(types.iter().all(|member| member.inputs().find("name").len() + member.outputs().find("name").len() > 0));
    assert!(sandbox.cache().join("arm.azx").metadata().unwrap().len() < 30_000_000);
    let accounts = catalog.explicit_versions("Microsoft.Storage", "storageAccounts").unwrap();
    let with_sftp = accounts.iter().filter(|member| member.find("properties.isSftpEnabled").is_some());
    assert_eq!((with_sftp.count(), accounts.len()), (12, 30));
}

#[test]
fn the_real_schema_loads_whole_and_states_arm_types() {
    let schema = azx::import::read(&inputs::data(SCHEMA), azx::schema::Version::parse("2.0.0")).unwrap();
    let members: HashMap<_, _> =
        schema.graphs.iter().flat_map(|graph| graph.members()).map(|it| (it.token(), it)).collect();
    let resources = members.values().filter(|member| member.kind() == Kind::Resource).count();
    assert_eq!((resources, members.len() - resources), (6128, 9057));
    let labels = std::fs::read_to_string(inputs::data("token-arm-types.tsv")).unwrap();
    let verdicts = labels.lines().filter_map(|row| {
        let (token, expected) = row.split_once('\t')?;
        Some(members.get(&Token::parse(token)?)?.extras().arm_type.map(|stated| stated.eq_ignore_ascii_case(expected)))
    });
    let verdicts: Vec<_> = verdicts.collect();
    let count = |verdict| verdicts.iter().filter(|&&it| it == verdict).count();
    println!("ARM types: {} right, {} wrong, {} withheld", count(Some(true)), count(Some(false)), count(None));
    assert!(count(Some(true)) > 800 && count(Some(false)) == 0);
}

/// Pulumi's own generator stands between the two importers.
#[test]
fn a_schema_and_the_sdk_generated_from_it_diff_as_empty() {
    const MODULES: [&str; 8] = [
        "storage",
        "storage/v20220901",
        "cdn",
        "datafactory",
        "containerservice",
        "kusto",
        "edgeorder",
        "costmanagement",
    ];
    let packed = std::fs::File::open(inputs::data(SCHEMA)).unwrap();
    let text = liblzma::decode_all(packed).unwrap();
    let whole: HashMap<&str, &serde_json::value::RawValue> = serde_json::from_slice(&text).unwrap();
    let mut part = serde_json::json!({"name": "azure-native", "version": "2.0.0-dev"});
    for section in ["types", "resources", "functions"] {
        let entries: HashMap<&str, &serde_json::value::RawValue> = serde_json::from_str(whole[section].get()).unwrap();
        for (token, json) in entries.iter().filter(|(token, _)| MODULES.contains(&token.split(':').nth(1).unwrap())) {
            part[section][token] = serde_json::from_str(json.get()).unwrap();
        }
    }
    let sandbox = Sandbox::new();
    sandbox.write("schema.json", part.to_string());
    inputs::run(&mut pulumi(
        &sandbox,
        &["package", "gen-sdk", "./schema.json", "--language", "python", "--out", "sdk"],
    ));

    // One required input less shows that an empty diff is no accident.
    part["resources"]["azure-native:storage:StorageAccount"]["requiredInputs"].as_array_mut().unwrap().pop();
    sandbox.write("changed.json", part.to_string());
    for (path, release) in [("schema.json", "2.900.0"), ("sdk", "2.901.0"), ("changed.json", "2.902.0")] {
        sandbox.ok(&["import", path, "--as", release]);
    }
    let changes = |old, new| sandbox.json(&["diff", old, new, "--docs"])["changes"].clone();
    assert_eq!(changes("2.900.0", "2.901.0"), Value::Array(Vec::new()));
    assert_eq!(changes("2.901.0", "2.900.0"), Value::Array(Vec::new()));
    assert_eq!(changes("2.901.0", "2.902.0")[0]["kind"], "now-optional");
}

/// The real Pulumi, with its home and its state in the sandbox and no reason to use the network.
pub fn pulumi(sandbox: &Sandbox, args: &[&str]) -> Command {
    let tools = crate::sdk::tools().join("conda/bin");
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut pulumi = Command::new(tools.join("pulumi"));
    pulumi.args(args).current_dir(sandbox.path()).env("PULUMI_HOME", sandbox.path().join("pulumi"));
    pulumi.env("PATH", std::env::join_paths([tools].into_iter().chain(std::env::split_paths(&path))).unwrap());
    pulumi.envs([("PULUMI_SKIP_UPDATE_CHECK", "true"), ("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true")]);
    pulumi
        .env("PULUMI_BACKEND_URL", format!("file://{}", sandbox.path().display()))
        .env("PULUMI_CONFIG_PASSPHRASE", "");
    pulumi
}
