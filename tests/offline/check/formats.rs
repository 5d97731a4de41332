//! A check of source in each format.

use super::projects::{ZONE, check, project};
use super::*;
use crate::support::command::Sandbox;

const PROGRAM: &str = "from pulumi_azure_native import network, resources

SHARED = {\"location\": \"north\", \"colour\": \"red\"}
resources.ResourceGroup(\"group\", **SHARED)
if True:
\t名前 = network.Zone(\"first\", resource_group_name=\"g\")  # the first
network.Zone(\"second\", resource_group_name=\"g\")
";

fn output(sandbox: &Sandbox, format: &str) -> String {
    let ran = sandbox.run(&["check", "--to", "3.29.0", "--format", format]);
    assert_eq!(ran.code, 1, "{}", ran.stderr);
    ran.stdout
}

#[test]
fn text_and_markdown_show_each_line_and_fold_a_move() {
    let sandbox = Sandbox::new();
    project(&sandbox, "infra/", "==2.92.3", PROGRAM);
    insta::assert_snapshot!("text", output(&sandbox, "text"));
    insta::assert_snapshot!("markdown", output(&sandbox, "markdown"));
}

#[test]
fn text_lists_many_changes_of_api_version_in_one_entry() {
    let sandbox = Sandbox::new();
    project(&sandbox, "", "==2.92.3", format!("{PROGRAM}network.RouteTable(\"t\", resource_group_name=\"g\")\n"));
    let text = output(&sandbox, "text");
    let rows = text.split("\n\n").next().unwrap().lines().collect::<Vec<_>>();
    assert_eq!(
        rows[..2],
        [
            "warning[api-version-changed]: these get another default API version",
            "  resources.ResourceGroup: API version 2022-09-01 → 2024-03-01  __main__.py:4:1"
        ]
    );
    assert_eq!((rows.len(), text.matches("api-version-changed").count()), (4, 1));
}

#[test]
fn json_has_each_place_of_a_move() {
    let sandbox = Sandbox::new();
    project(&sandbox, "infra/", "==2.92.3", PROGRAM);
    let (_, report) = check(&sandbox, &["--to", "3.29.0"]);
    assert_eq!((&report["from"], &report["to"]), (&json!("2.92.3"), &json!("3.29.0")));
    let moves = report["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == "resource-moved");
    let fields = |finding: &Value| json!(["token", "to", "file", "line", "column", "fix"].map(|field| &finding[field]));
    let expected = |line, column| {
        json!(["azure-native:network:Zone", "azure-native:dns:Zone", "infra/__main__.py", line, column, "safe"])
    };
    assert_eq!(moves.map(fields).collect::<Vec<_>>(), [expected(6, 7), expected(7, 1)]);
    assert!(check(&sandbox, &[]).1.get("to").is_none());
}

#[test]
fn the_underline_stays_below_its_word_in_a_long_line() {
    let sandbox = Sandbox::new();
    let padding = "界 = 1; ".repeat(3000);
    project(
        &sandbox,
        "",
        "==3.29.0",
        ZONE.replace("network.Zone", &format!("{padding}network.Zone")).replace(")\n", &format!("); {padding}\n")),
    );
    let text = String::from_utf8(sandbox.command(&["check"]).env("COLUMNS", "60").output().unwrap().stdout).unwrap();
    let width = |text: &str| azx::render::Span::raw(text).width();
    let column =
        |word| text.lines().filter(|line| line.contains(" | ")).find_map(|line| Some(width(line.split_once(word)?.0)));
    assert!(column("^").is_some() && column("^") == column("Zone("), "{text}");
    assert!(text.lines().all(|line| width(line) <= 60), "{text}");
}

#[test]
fn fingerprints_survive_moved_lines_and_tell_findings_apart() {
    let sandbox = Sandbox::new();
    let results = |program: &str| {
        project(&sandbox, "a b/", "==2.92.3", program);
        serde_json::from_str::<Value>(&output(&sandbox, "sarif")).unwrap()["runs"][0]["results"].take()
    };
    let prints = |results: &Value| -> Vec<String> {
        results.as_array().unwrap().iter().map(|result| result["partialFingerprints"].to_string()).collect()
    };
    let [before, after] = [PROGRAM, &format!("\n\n{}", PROGRAM.replace('\t', "  "))].map(results);
    assert_eq!(prints(&before), prints(&after));
    assert!(itertools::Itertools::all_unique(&mut prints(&before).iter()));
    let moved = before.as_array().unwrap().iter().find(|result| result["ruleId"] == "resource-moved").unwrap();
    let region = json!({"startLine": 6, "startColumn": 7, "endLine": 6, "endColumn": 19});
    let expected = json!({"artifactLocation": {"uri": "a%20b/__main__.py"}, "region": region});
    assert_eq!(moved["locations"][0]["physicalLocation"], expected);
}

#[cfg(unix)]
#[test]
fn a_files_name_stays_text() {
    let sandbox = Sandbox::new();
    project(&sandbox, "a\n::warning::b,line=9%0A\x1b[2J`/", "==2.92.3", ZONE);
    let commands = output(&sandbox, "github");
    assert!(commands.lines().all(|line| line.starts_with("::") && line.contains(" title=azx")), "{commands}");
    assert!(
        commands
            .contains("file=a%0A%3A%3Awarning%3A%3Ab%2Cline=9%250A\u{fffd}[2J`/__main__.py,line=3,endLine=3,col=1,")
    );
    for format in ["text", "markdown", "json", "sarif", "github"] {
        let report = output(&sandbox, format);
        assert!(!report.contains('\x1b') && !report.contains("\n::warning::b"), "{report}");
    }
}

#[test]
fn markdown_fits_in_a_comment() {
    let sandbox = Sandbox::new();
    let keys: String = (0..250).map(|number| format!("    k{number}=1,\n")).collect();
    let program = format!("from pulumi_azure_native import resources\nresources.ResourceGroup(\"g\",\n{keys})\n");
    project(&sandbox, &format!("{}/", "long".repeat(60)), "==3.29.0", program);
    let page = output(&sandbox, "markdown");
    assert!(page.len() < 65_536 && page.contains("250 errors") && page.contains("more entries did not fit"), "{page}");
}
