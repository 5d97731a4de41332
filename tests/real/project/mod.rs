//! Ranges as real package managers read them.

use std::process::Command;

use azx::schema::Version;
use azx::schema::{MissingNumber, Requirement};
use itertools::{Itertools, iproduct};

const BOUNDS: [&str; 6] = ["2", "2.0", "2.1", "2.1.0", "2.1.1", "3.0.0"];

/// `judge` gets the ranges and the versions as JSON, and prints for each range the versions that it allows.
fn assert_agrees(judge: &mut Command, ranges: &[String], missing: MissingNumber) {
    let versions = iproduct!(1..4, 0..3, 0..3).map(|(major, minor, patch)| format!("{major}.{minor}.{patch}"));
    let versions = versions.collect_vec();
    let output = judge.arg(serde_json::json!([ranges, versions]).to_string()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let verdicts: Vec<Vec<String>> = serde_json::from_slice(&output.stdout).unwrap();
    for (range, expected) in ranges.iter().zip_eq(verdicts) {
        let requirement = Requirement::parse(range, missing).unwrap();
        let allowed = versions.iter().filter(|version| requirement.allows(Version::parse(version).unwrap()));
        assert_eq!(allowed.cloned().collect_vec(), expected, "{range}");
    }
}

fn clauses(operators: &[&str], bounds: &[&str]) -> Vec<String> {
    iproduct!(operators, bounds).map(|(operator, bound)| format!("{operator}{bound}")).collect()
}

#[test]
fn python_ranges_mean_what_they_mean_to_pip() {
    let mut ranges = clauses(&["==", "!=", "<", "<=", ">", ">= "], &BOUNDS);
    ranges.extend([clauses(&["~="], &BOUNDS[1..]), clauses(&["==", "!="], &["2.*", "2.1.*"])].concat());
    ranges.extend(iproduct!(ranges.clone(), [",<3", ", !=2.2.1"]).map(|(first, second)| first + second));
    let script = "import json, sys\nfrom pip._vendor.packaging.specifiers import SpecifierSet\n\
                  ranges, versions = json.loads(sys.argv[1])\n\
                  print(json.dumps([list(SpecifierSet(text).filter(versions)) for text in ranges]))";
    assert_agrees(Command::new("python3").args(["-c", script]), &ranges, MissingNumber::Zero);
}

#[test]
fn node_ranges_mean_what_they_mean_to_npm() {
    let bounds = [&BOUNDS[..], &["2.x", "2.1.*", "v2.1.1"]].concat();
    let mut ranges = clauses(&["", "=", "^", "~", "~>", "<", "<=", ">", ">= ", "1.1 - "], &bounds);
    let simple = ranges.clone().into_iter().filter(|range| !range.contains(" - "));
    ranges.extend(iproduct!(simple, [" <3", " || 1.x"]).map(|(first, second)| first + second));
    let script = "const npm = require('child_process').execSync('command -v npm').toString().trim();\
                  const semver = require('module').createRequire(require('fs').realpathSync(npm))('semver');\
                  const [ranges, versions] = JSON.parse(process.argv[1]);\
                  console.log(JSON.stringify(ranges.map(range => versions.filter(v => semver.satisfies(v, range)))))";
    assert_agrees(Command::new("node").args(["-e", script]), &ranges, MissingNumber::Any);
}
