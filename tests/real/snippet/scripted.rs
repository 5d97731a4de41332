//! Python, TypeScript and YAML.

use std::process::Command;

use azx::sdk::Language;
use azx::store::Store;

use super::batch::{Batch, checker, printed, tool};
use super::cases::{self, AWKWARD_TEXT, Mode};
use super::schemas::{self, Pair};
use super::starters;
use crate::inputs;

pub fn built_in<'a>(store: &'a Store, release: &str, language: Language, limit: usize) -> Batch<'a> {
    let release = store.get(&release.parse().unwrap()).unwrap();
    Batch::new(store, release, language, cases::sample(cases::of(&cases::members(release)), limit))
}

fn all_starters<'a>(store: &'a Store, release: &str, language: Language) -> Batch<'a> {
    starters::batch(store, store.get(&release.parse().unwrap()).unwrap(), language)
}

/// Each program must register or invoke what the YAML snippet of the same case names, with the same inputs.
pub fn run_python(store: &Store, release: &str, batch: &Batch) {
    batch.write(store, store.get(&release.parse().unwrap()).unwrap(), Language::Yaml);
    let spoiled = batch.spoil("<resource-group-name>", "another");
    std::fs::copy(batch.path().join(format!("s{spoiled}.yaml")), batch.path().join("spoiled.yaml")).unwrap();
    let mut python = Command::new(tool("venv/bin/python"));
    python.arg("-B").arg(checker("run_programs.py")).arg(batch.path()).env("PYTHONPATH", inputs::wheel(release));
    batch.judge("run under mocks", &inputs::run(&mut python));
}

fn run_python_sample(store: &Store, release: &str, limit: usize) {
    run_python(store, release, &built_in(store, release, Language::Python, limit));
}

#[test]
fn python_runs_under_mocks() {
    run_python_sample(&Store::built_in(), "3.29.0", usize::MAX);
}

#[test]
fn python_starters_run_under_mocks() {
    let store = Store::built_in();
    run_python(&store, "3.29.0", &all_starters(&store, "3.29.0", Language::Python));
}

#[test]
fn python_runs_with_types_from_other_modules() {
    run_python_sample(&Store::built_in(), "3.17.0", 600);
}

#[test]
fn python_runs_on_a_release_with_sub_modules_and_no_typed_dictionaries() {
    run_python_sample(&Store::of(&[inputs::schema("2.10.0")]).unwrap(), "2.10.0", 400);
}

#[test]
fn python_passes_pyright_and_ruff() {
    lint_python(&built_in(&Store::built_in(), "3.29.0", Language::Python, 400));
}

#[test]
#[ignore = "takes half a minute, and the same programs run under mocks"]
fn python_starters_pass_pyright_and_ruff() {
    lint_python(&all_starters(&Store::built_in(), "3.29.0", Language::Python));
}

pub fn lint_python(batch: &Batch) {
    batch.spoil("=\"<resource-group-name>\"", " = 1");
    let ruff = printed(
        Command::new(tool("venv/bin/ruff"))
            .args([
                "check",
                "--isolated",
                "--no-cache",
                "--select=E225,E251,F,I",
                "--preview",
                "--output-format=concise",
            ])
            .arg(batch.path()),
    );
    batch.judge("ruff", &ruff);

    let sdk = tempfile::tempdir().unwrap();
    inputs::run(Command::new("unzip").arg("-q").arg(inputs::wheel("3.29.0")).current_dir(&sdk));
    let settings = serde_json::json!({"extraPaths": [sdk.path()], "typeCheckingMode": "standard"});
    std::fs::write(batch.path().join("pyrightconfig.json"), settings.to_string()).unwrap();
    let mut pyright = Command::new(tool("node/node_modules/.bin/pyright"));
    pyright.arg("--pythonpath").arg(tool("venv/bin/python")).env("NODE_OPTIONS", "--max-old-space-size=8192");
    batch.judge(
        "pyright",
        &printed(pyright.current_dir(batch.path()))
            .lines()
            .filter(|line| line.contains(" - "))
            .collect::<Vec<_>>()
            .join("\n"),
    );
}

fn compile_typescript_sample(release: &str) {
    compile_typescript(release, &built_in(&Store::built_in(), release, Language::TypeScript, usize::MAX));
}

pub fn compile_typescript(release: &str, batch: &Batch) {
    batch.spoil("resourceGroupName:", "resourceGroup:");
    let modules = schemas::node_project(release).join("node_modules");
    let options = serde_json::json!({
        "strict": true, "noEmit": true, "skipLibCheck": true, "types": [], "target": "es2020",
        "module": "commonjs", "paths": {"*": [modules.join("*")]},
    });
    std::fs::write(batch.path().join("tsconfig.json"), serde_json::json!({"compilerOptions": options}).to_string())
        .unwrap();
    let mut tsc = Command::new(tool("node/node_modules/.bin/tsc"));
    batch.judge(
        "tsc --strict",
        &printed(tsc.current_dir(batch.path()).env("NODE_OPTIONS", "--max-old-space-size=8192")),
    );
}

#[test]
fn typescript_compiles() {
    compile_typescript_sample("3.28.0");
}

#[test]
fn typescript_starters_compile() {
    compile_typescript("3.28.0", &all_starters(&Store::built_in(), "3.28.0", Language::TypeScript));
}

#[test]
#[ignore = "installs a gigabyte"]
fn typescript_compiles_for_older_releases() {
    compile_typescript_sample("3.17.0");
    compile_typescript_sample("2.92.3");
}

fn check_yaml_sample(pair: &Pair) {
    let batch = super::compiled::default_versions(pair, Language::Yaml);
    assert!(batch.cases.iter().any(|case| case.mode == Mode::AwkwardText));
    check_yaml(pair, &batch);
}

pub fn check_yaml(pair: &Pair, batch: &Batch) {
    batch.spoil("resourceGroupName:", "resourceGroup:");
    let mut python = Command::new(tool("venv/bin/python"));
    python.arg("-B").arg(checker("check_yaml.py")).args([batch.path(), &pair.write(batch.path())]);
    batch.judge("against the schema", &inputs::run(python.arg(AWKWARD_TEXT)));
}

#[test]
fn yaml_fits_the_upstream_schema() {
    check_yaml_sample(schemas::upstream());
}

#[test]
fn yaml_fits_a_built_in_release() {
    check_yaml_sample(&schemas::rebuilt("3.28.0", cases::members));
}

#[test]
fn yaml_starters_fit_their_release() {
    let pair = schemas::rebuilt("3.28.0", starters::members);
    check_yaml(&pair, &starters::batch(&pair.store, pair.release(), Language::Yaml));
}
