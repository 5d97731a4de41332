//! Go, C# and Java, against SDKs that are generated or that the environment names.

use std::path::{Path, PathBuf};
use std::process::Command;

use azx::sdk::Language;
use azx::store::Store;
use itertools::Itertools;

use super::batch::{Batch, checker, printed, tool};
use super::cases;
use super::schemas::{self, Pair};
use super::scripted::built_in;
use super::starters;
use crate::inputs;

pub fn default_versions(pair: &Pair, language: Language) -> Batch<'_> {
    let mut members = cases::members(pair.release());
    members.retain(|member| member.explicit_version().is_none());
    Batch::new(&pair.store, pair.release(), language, cases::of(&members))
}

#[test]
fn go_is_as_gofmt_writes_it() {
    let store = Store::built_in();
    let samples = ["3.29.0", "2.92.3"].map(|release| built_in(&store, release, Language::Go, usize::MAX));
    for batch in samples.into_iter().chain([starters::batch(&store, store.newest().unwrap(), Language::Go)]) {
        format_go(&batch);
    }
}

pub fn format_go(batch: &Batch) {
    batch.spoil("return nil", "return  nil");
    batch.judge("gofmt", &printed(Command::new(tool("conda/bin/gofmt")).arg("-l").arg(batch.path())));
}

#[test]
#[ignore = "needs AZX_GO_SDKS, with a checkout of pulumi-azure-native-sdk per release, and AZX_GO_PULUMI, one of pulumi"]
fn go_type_checks_against_the_published_sdk() {
    let store = Store::built_in();
    for (release, sdk) in go_sdks() {
        let release = store.get(&release.parse().unwrap()).unwrap();
        let mut members = cases::members(release);
        // Some copies of the repository lack its largest files.
        members.retain(|member| sdk.join(member.token().module()).join("pulumiTypes.go").exists());
        let mut cases = cases::of(&members);
        if release.id().version() >= Some(starters::OLDEST_WITH_ALL) {
            cases.extend(starters::cases(release).into_iter().chain(super::converted::cases(release)));
        }
        check_go_types(&sdk, &Batch::new(&store, release, Language::Go, cases));
    }
}

/// Each release in `AZX_GO_SDKS`, with its checkout.
pub fn go_sdks() -> Vec<(String, PathBuf)> {
    let entries = std::fs::read_dir(std::env::var_os("AZX_GO_SDKS").expect("AZX_GO_SDKS")).unwrap().flatten();
    entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path())).sorted().rev().collect()
}

pub fn check_go_types(sdk: &Path, batch: &Batch) {
    let pulumi = PathBuf::from(std::env::var_os("AZX_GO_PULUMI").expect("AZX_GO_PULUMI"));
    batch.spoil("pulumi.String(\"<resource-group-name>\")", "pulumi.Int(1)");
    let mut go = Command::new(tool("conda/bin/go"));
    go.arg("run").arg(checker("check.go")).args([batch.path(), sdk, &pulumi]).env("CGO_ENABLED", "0");
    batch.judge("go/types", &inputs::run(&mut go));
}

fn only_entry(folder: &Path) -> PathBuf {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).exactly_one().ok().unwrap()
}

pub fn dotnet_environment(command: &mut Command) -> &mut Command {
    command.env("CONDA_PREFIX", tool("conda")).env("DOTNET_ROOT", tool("conda/lib/dotnet")).envs([
        ("DOTNET_ROLL_FORWARD", "Major"),
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ])
}

fn dotnet(program: &Path) -> Command {
    let mut command = Command::new(tool("conda/lib/dotnet/dotnet"));
    dotnet_environment(&mut command).arg(program);
    command
}

pub fn compile_csharp(pair: &Pair, batch: &Batch) {
    batch.spoil("\"<resource-group-name>\"", "1");
    let work = tempfile::tempdir().unwrap();
    let roslyn = only_entry(&tool("conda/lib/dotnet/sdk")).join("Roslyn/bincore");
    let framework = only_entry(&only_entry(&tool("conda/lib/dotnet/packs/Microsoft.NETCore.App.Ref")).join("ref"));
    let mut libraries = std::fs::read_dir(&framework).unwrap().map(|entry| entry.unwrap().path()).collect_vec();
    libraries.retain(|path| path.extension().is_some_and(|extension| extension == "dll"));
    for name in ["Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll"] {
        std::fs::copy(roslyn.join(name), work.path().join(name)).unwrap();
        libraries.push(roslyn.join(name));
    }
    std::fs::copy(roslyn.join("csc.runtimeconfig.json"), work.path().join("check.runtimeconfig.json")).unwrap();
    let program = work.path().join("check.dll");
    inputs::run(
        dotnet(&roslyn.join("csc.dll"))
            .args(["-nologo", "-nullable:enable", "-warnaserror", "-nowarn:1701"])
            .arg(format!("-out:{}", program.display()))
            .args(libraries.iter().map(|path| format!("-reference:{}", path.display())))
            .arg(checker("Check.cs")),
    );
    // The variable names `sdk/Pulumi` in a checkout of pulumi-dotnet.
    let core = std::env::var_os("AZX_DOTNET_PULUMI").map_or_else(|| checker("dotnet-core"), PathBuf::from);
    let sdk = pair.generate("dotnet", work.path());
    batch.judge("Roslyn", &inputs::run(dotnet(&program).args([batch.path(), &framework, &sdk, &core])));
}

#[test]
fn csharp_compiles_against_the_sdk_of_the_upstream_schema() {
    compile_csharp(schemas::upstream(), &default_versions(schemas::upstream(), Language::CSharp));
}

#[test]
fn csharp_compiles_for_a_built_in_release() {
    let pair = schemas::rebuilt("3.28.0", cases::members);
    compile_csharp(&pair, &default_versions(&pair, Language::CSharp));
}

#[test]
fn csharp_starters_compile() {
    let pair = schemas::rebuilt("3.28.0", starters::members);
    compile_csharp(&pair, &starters::batch(&pair.store, pair.release(), Language::CSharp));
}

#[test]
fn csharp_namespaces_are_those_of_the_upstream_schema() {
    let (store, upstream) = (Store::built_in(), &schemas::upstream().schema["language"]["csharp"]["namespaces"]);
    let release = store.get(&"2.92.3".parse().unwrap()).unwrap();
    let mut compared = 0;
    for (namespace, name) in upstream.as_object().unwrap() {
        if let Some(&member) = release.members(namespace).unwrap_or_default().first() {
            let subject = azx::snippet::Subject::new(&store, release, member, None, Language::CSharp).unwrap();
            let code = subject.program(&Default::default()).map(|(code, _)| code);
            let expected = format!(" = Pulumi.AzureNative.{};", name.as_str().unwrap());
            assert!(code.unwrap().contains(&expected), "{namespace}");
            compared += 1;
        }
    }
    assert!(compared > 180, "{compared}");
}

pub fn compile_java(pair: &Pair, batch: &Batch) {
    batch.spoil("\"<resource-group-name>\"", "1");
    let work = tempfile::tempdir().unwrap();
    inputs::run(
        Command::new("javac").args(["-Xlint:all", "-Werror", "-d"]).args([work.path(), &checker("Check.java")]),
    );
    let sdk = pair.generate("java", work.path()).join("src/main/java");
    let mut java = Command::new("java");
    // The second JIT compiler and the default collector double the CPU time of so short a run.
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn1g"]);
    java.args(["-Xss64m", "-Xmx8g", "-cp"]).arg(work.path()).arg("Check").args([batch.path(), &sdk]);
    batch.judge("javac", &inputs::run(&mut java));
}

#[test]
fn java_compiles_against_the_sdk_of_the_upstream_schema() {
    compile_java(schemas::upstream(), &default_versions(schemas::upstream(), Language::Java));
}

#[test]
fn java_compiles_for_a_built_in_release() {
    let pair = schemas::rebuilt("3.28.0", cases::members);
    compile_java(&pair, &default_versions(&pair, Language::Java));
}

#[test]
fn java_starters_compile() {
    let pair = schemas::rebuilt("3.28.0", starters::members);
    compile_java(&pair, &starters::batch(&pair.store, pair.release(), Language::Java));
}
