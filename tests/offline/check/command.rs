//! `azx check` and the files that it reads.

use std::fs::File;
use std::io::Write;

use super::*;
use crate::support::command::{Ran, Sandbox};

fn group(release: &str) -> Value {
    export(release, &[resource("group", "azure-native:resources:ResourceGroup", json!({"location": "north"}))])
}

#[test]
fn every_form_of_a_file_gives_the_same_result() {
    let stack = upgrade::shop();
    let plain = serde_json::to_string_pretty(&stack).unwrap();
    let windows = format!("\u{feff}{}", plain.replace('\n', "\r\n"));
    let checkpoint = json!({"version": 3, "checkpoint": {"stack": "prod", "latest": stack["deployment"]}}).to_string();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(checkpoint.as_bytes()).unwrap();
    let forms = [
        windows.clone().into_bytes(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        gzip.finish().unwrap(),
        zstd::encode_all(checkpoint.as_bytes(), 1).unwrap(),
        checkpoint.into_bytes(),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("plain.json", plain);
    let expected = sandbox.run(&["check", "plain.json", "--to", "3.29"]).stdout;
    for form in forms {
        let piped = File::open(sandbox.write("form", form)).unwrap();
        let ran = Ran::from(sandbox.command(&["check", "-", "--to", "3.29"]).stdin(piped).output().unwrap());
        assert_eq!((ran.code, &ran.stdout), (1, &expected), "{}", ran.stderr);
    }
}

#[test]
fn a_stack_that_needs_nothing_gets_one_sentence() {
    let sandbox = Sandbox::new();
    sandbox.write("group.json", group("3.28.0").to_string());
    sandbox.write("new.json", r#"{"version": 3, "checkpoint": {"stack": "dev"}}"#);
    assert_eq!(
        sandbox.ok(&["check", "group.json", "--to", "3.29"]),
        "Going from 3.28.0 to 3.29.0 changes nothing for this stack's 1 azure-native resource.\n"
    );
    assert_eq!(sandbox.ok(&["check", "new.json", "--to", "3.29"]), "This stack has no azure-native resources.\n");
}

#[test]
fn another_file_is_refused_without_being_quoted() {
    let sandbox = Sandbox::new();
    let too_deep = format!(
        r#"{{"deployment": {{"resources": [{{"urn": "a", "type": "azure-native:a:B", "inputs": {}"hunter2"{}}}]}}}}"#,
        "[".repeat(500),
        "]".repeat(500)
    );
    for content in [
        "",
        "name: hunter2\nruntime: python",
        r#"{"name": "hunter2"}"#,
        r#"{"deployment": "hunter2"}"#,
        r#"{"deployment": {"resources": [{"urn": "hunter2"#,
        r#"{"deployment": {"resources": [{"urn": "a", "type": "b", "custom": "hunter2"}]}}"#,
        &too_deep,
    ] {
        sandbox.write("file", content);
        let message = sandbox.error(&["check", "file", "--to", "3.29"]);
        assert!(message.contains("pulumi stack export") && !message.contains("hunter2"), "{message}");
    }
    File::create(sandbox.path().join("huge")).unwrap().set_len((1 << 30) + 1).unwrap();
    assert!(sandbox.error(&["check", "huge", "--to", "3.29"]).contains("over 1 GiB"));
}

#[test]
fn from_stands_in_for_a_release_that_is_unknown_or_not_held() {
    let sandbox = Sandbox::new();
    for (release, remedy) in [("2.89.1", "`azx fetch 2.89.1`, or take the nearest with --from 2.92.3"), ("", "--from")]
    {
        sandbox.write("stack.json", group(release).to_string());
        assert!(sandbox.error(&["check", "stack.json", "--to", "3.29"]).contains(remedy));
        assert_eq!(sandbox.json(&["check", "stack.json", "--to", "3.29", "--from", "2.92.3"])["from"], "2.92.3");
    }
}

#[test]
fn a_resources_name_stays_text() {
    let sandbox = Sandbox::new();
    let stack = export("2.92.3", &[resource("a::`b`\x1b[2J\n# c", "azure-native:media:MediaService", json!({}))]);
    sandbox.write("stack.json", stack.to_string());
    let output = |format| sandbox.run(&["check", "stack.json", "--to", "3.29", "--format", format]).stdout;
    assert!(output("text").contains("a::`b`\u{fffd}[2J # c"));
    assert!(output("markdown").contains("`` a::`b`\u{fffd}[2J # c ``"));
}
