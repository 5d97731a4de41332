//! Bicep and AzAPI, from Azure's catalog.

use std::process::Command;
use std::sync::OnceLock;

use azx::schema::{Kind, Member};
use azx::sdk::Language;
use azx::store::{Release, Store};
use itertools::Itertools;

use super::batch::{Batch, printed, tool};
use super::cases::{self, Case, Mode};
use super::compiled::dotnet_environment;
use crate::inputs;

/// Bicep 0.29 has the types of mid-2024 built in.
const KNOWN_TO_BICEP: &str = "2024-01-01";
/// Bicep's own copy of a type is two years older than the catalog, and published versions get edited.
const DRIFT_PER_THOUSAND: usize = 30;
/// An unknown property, or one of another type: errors at the top of a resource, and warnings below it.
const DRIFT_CODES: [&str; 3] = ["BCP036", "BCP037", "BCP089"];

fn store() -> &'static Store {
    static STORE: OnceLock<Store> = OnceLock::new();
    STORE.get_or_init(|| Store::of(&[azx::import::read(&inputs::data("arm-types.tar.xz"), None).unwrap()]).unwrap())
}

/// Of each type, the newest version up to a date.
fn newest_cases<'a>(catalog: &'a Release, date: &str, limit: usize) -> Vec<Case<'a>> {
    let is_early = |member: &Member| member.kind() == Kind::Resource && member.api_version().unwrap().date() <= date;
    let of = |provider| {
        catalog.explicit_members(provider).unwrap().into_iter().filter(is_early).rev().unique_by(|it| it.name())
    };
    let members = cases::sample(catalog.namespaces().unwrap().into_iter().flat_map(of).collect(), limit);
    cases::of(&members).into_iter().filter(|case| case.mode != Mode::EachType).collect()
}

#[test]
fn azapi_is_as_tofu_fmt_writes_it() {
    let catalog = store().catalog().unwrap();
    let batch = Batch::new(store(), catalog, Language::AzApi, newest_cases(catalog, "9999", 500));
    batch.spoil("parent_id =", "parent_id  =");
    batch.judge(
        "tofu fmt",
        &printed(Command::new(tool("conda/bin/tofu")).args(["fmt", "-check", "-no-color"]).arg(batch.path())),
    );
}

#[test]
fn bicep_builds() {
    let catalog = store().catalog().unwrap();
    let batch = Batch::new(store(), catalog, Language::Bicep, newest_cases(catalog, KNOWN_TO_BICEP, 150));
    batch.spoil("  name: ", "  name = ");
    std::fs::write(batch.path().join("bicepconfig.json"), r#"{"analyzers": {"core": {"enabled": false}}}"#).unwrap();
    // As modules of one file, many are built by one process. A template holds at most 800.
    let stems = (0..batch.cases.len()).map(|position| format!("s{position}")).chain(["spoiled".to_owned()]);
    let mut complaints = String::new();
    for chunk in &stems.chunks(700) {
        let modules = chunk.map(|stem| format!("module {stem} '{stem}.bicep' = {{\n  name: '{stem}'\n}}\n")).join("");
        std::fs::write(batch.path().join("main.bicep"), modules).unwrap();
        let mut bicep = Command::new(tool("conda/bin/bicep"));
        dotnet_environment(&mut bicep).args(["build", "--no-restore", "main.bicep"]).current_dir(batch.path());
        let said = printed(&mut bicep);
        assert!(!said.contains("Unhandled exception"), "{said:.3000}");
        complaints += &said;
    }
    let is_drift = |line: &str| DRIFT_CODES.iter().any(|code| line.contains(code));
    let complaints = complaints.lines().filter(|line| !line.contains("main.bicep("));
    let (errors, warnings): (Vec<_>, Vec<_>) =
        complaints.partition(|line| line.contains(": Error ") && !is_drift(line));
    let (unknown, others): (Vec<&str>, Vec<_>) = warnings.iter().partition(|line| line.contains("BCP081"));
    let files =
        |lines: &[&str]| lines.iter().filter_map(|line| line.split_once(".bicep(")).map(|it| it.0).unique().count();
    println!("bicep: {} have a type that it does not know, and {} get another remark", files(&unknown), files(&others));
    println!("{:?}", others.iter().filter_map(|line| line.split_once(") : ")?.1.split(':').next()).counts());
    batch.judge("bicep build", &errors.join("\n"));
    assert!(files(&others) * 1000 <= batch.cases.len() * DRIFT_PER_THOUSAND, "{:.5000}", others.join("\n"));
}
