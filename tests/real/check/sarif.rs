//! SARIF's own schema accepts every kind of result, and refuses a spoiled log.

use std::process::Command;

use serde_json::{Value, json};

use crate::inputs;
use crate::support::command::Sandbox;

/// Prints the errors in the log that its argument names.
const VALIDATE: &str = r#"
const ajv = new (require("ajv"))({ schemaId: "id", format: "full", allErrors: true });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const schema = require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
ajv.validate(schema, require(process.argv[1]));
console.log(JSON.stringify(ajv.errors ?? []));
"#;

fn errors(sandbox: &Sandbox, log: &Value) -> String {
    let file = sandbox.write("log.json", log.to_string());
    inputs::run(Command::new("node").args(["-e", VALIDATE]).arg(file).current_dir(inputs::folder().join("tools/sarif")))
}

#[test]
fn a_log_is_valid_against_the_schema() {
    let sandbox = Sandbox::new();
    let program = "from pulumi_azure_native import network, web\nshared = dict(colour=1)\n\
                   web.WebApp('site', resource_group_name='g', **shared)\nnetwork.Zone('a', resource_group_name='g')\n";
    for (folder, release) in [("old é [1]: 100%", "==2.92.3"), ("ahead", "==3.99.0"), ("unpinned", "")] {
        sandbox.write(&format!("{folder}/Pulumi.yaml"), "name: shop\nruntime: python\n");
        sandbox.write(&format!("{folder}/requirements.txt"), format!("pulumi-azure-native{release}\n"));
        sandbox.write(&format!("{folder}/__main__.py"), program);
    }
    sandbox.write("unpinned/broken.py", "import pulumi_azure_native\ndef (:\n");
    sandbox.write(
        "unpinned/wide.py",
        "import pulumi_azure_native".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    let gone = json!({"urn": "urn:pulumi:a::b::azure-native:media:Asset::clip", "custom": true, "type": "azure-native:media:Asset"});
    sandbox.write("stack.json", json!({"version": 3, "deployment": {"resources": [gone]}}).to_string());

    for (args, fewest_results) in [(&["."][..], 6), (&["stack.json", "--from", "2.92.3"], 1), (&["cache"], 0)] {
        std::fs::create_dir_all(sandbox.cache()).unwrap();
        let ran = sandbox.run(&[&["check", "--to", "3.29.0", "--format", "sarif"], args].concat());
        let mut log: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert!(log["runs"][0]["results"].as_array().unwrap().len() >= fewest_results, "{log:#}");
        assert_eq!(errors(&sandbox, &log), "[]\n");
        log["runs"][0]["columnKind"] = json!("bytes");
        assert!(errors(&sandbox, &log).contains("columnKind"));
    }
}
