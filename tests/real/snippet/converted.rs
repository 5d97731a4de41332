//! Converted templates against each language's checks, and a Bicep file through the real compiler.
//!
//! `AZX_TEMPLATES` names a folder whose JSON files are checked too.

use std::sync::LazyLock;

use azx::convert::{Use, Versions, convert};
use azx::schema::{Member, Token};
use azx::sdk::Language;
use azx::snippet::value::{Node, Record, Value};
use azx::snippet::{Program, Selection};
use azx::store::{Release, Store};
use itertools::Itertools;

use super::batch::{Batch, tool};
use super::cases::{Case, Mode};
use super::compiled::{compile_csharp, compile_java, dotnet_environment, format_go};
use super::schemas;
use super::scripted::{check_yaml, compile_typescript, lint_python, run_python};
use crate::support::command::Sandbox;

const RELEASE: &str = "3.28.0";
const OWN: [&str; 2] =
    [include_str!("../../offline/convert/shop.json"), include_str!("../../offline/convert/estate.json")];

static OTHERS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let files = std::env::var_os("AZX_TEMPLATES")
        .into_iter()
        .flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name());
    let files = files.flatten().filter(|file| file.path().extension().is_some_and(|extension| extension == "json"));
    files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect()
});

/// A gap is meant not to compile, so each is taken out with what holds it. False if the record requires one.
fn close_gaps(record: &mut Record) -> bool {
    let mut is_whole = true;
    record.fields.retain_mut(|field| {
        let stays = can_stay(&mut field.node);
        is_whole &= stays || !field.property.is_required();
        stays
    });
    is_whole
}

fn can_stay(node: &mut Node) -> bool {
    match &mut node.value {
        Value::Code(_) => return false,
        Value::Record(record) => return close_gaps(record),
        Value::List(_, items) => items.retain_mut(can_stay),
        Value::Map(_, entries) => entries.retain_mut(|(_, item)| can_stay(item)),
        _ => {}
    }
    true
}

fn program<'a>(store: &'a Store, release: &'a Release, template: &str, language: Language) -> Option<Program<'a>> {
    let mut program = convert(store, release, template, language, Use::Program, Versions::Default).ok()?.program;
    program.declarations.iter_mut().all(|declaration| close_gaps(&mut declaration.inputs)).then_some(program)
}

pub fn code(store: &Store, release: &Release, template: &str, language: Language) -> Option<String> {
    Some(program(store, release, template, language)?.code().unwrap())
}

/// The templates that convert and have no gap in a required input, with the tokens in each.
fn usable(release: &Release) -> Vec<(&'static str, Vec<Token>)> {
    let store = Store::built_in();
    let release = store.get(release.id()).unwrap();
    let with_tokens = |template| {
        let declarations = program(&store, release, template, Language::Yaml)?.declarations;
        Some((template, declarations.iter().map(|own| own.subject.member().token()).collect()))
    };
    let own = OWN.map(|template| with_tokens(template).unwrap());
    own.into_iter().chain(OTHERS.iter().map(String::as_str).filter_map(with_tokens)).collect()
}

fn members(release: &Release) -> Vec<Member<'_>> {
    let tokens = usable(release).into_iter().flat_map(|(_, tokens)| tokens).unique();
    tokens.map(|token| release.member(&token).unwrap().unwrap()).collect()
}

/// The first is a plain snippet, which has the placeholder that the checks spoil.
pub fn cases(release: &Release) -> Vec<Case<'_>> {
    let case = |token: &Token, mode| Case::new(release.member(token).unwrap().unwrap(), mode, Selection::default());
    let converted =
        usable(release).into_iter().map(|(template, tokens)| Case { template, ..case(&tokens[0], Mode::Converted) });
    [case(&Token::new("web", "WebApp", None), Mode::Required)].into_iter().chain(converted).collect()
}

fn batch<'a>(store: &'a Store, release: &str, language: Language) -> Batch<'a> {
    let release = store.get(&release.parse().unwrap()).unwrap();
    Batch::new(store, release, language, cases(release))
}

#[test]
fn python_runs_under_mocks() {
    let store = Store::built_in();
    run_python(&store, "3.29.0", &batch(&store, "3.29.0", Language::Python));
}

#[test]
#[ignore = "takes half a minute, and the same programs run under mocks"]
fn python_passes_pyright_and_ruff() {
    lint_python(&batch(&Store::built_in(), "3.29.0", Language::Python));
}

#[test]
fn typescript_compiles() {
    compile_typescript(RELEASE, &batch(&Store::built_in(), RELEASE, Language::TypeScript));
}

#[test]
fn go_is_as_gofmt_writes_it() {
    format_go(&batch(&Store::built_in(), RELEASE, Language::Go));
}

#[test]
fn csharp_and_java_compile_and_yaml_fits_the_schema() {
    let pair = schemas::rebuilt(RELEASE, members);
    check_yaml(&pair, &batch(&pair.store, RELEASE, Language::Yaml));
    compile_csharp(&pair, &batch(&pair.store, RELEASE, Language::CSharp));
    compile_java(&pair, &batch(&pair.store, RELEASE, Language::Java));
}

#[test]
fn a_bicep_file_goes_through_the_real_compiler() {
    let (sandbox, folder) = (Sandbox::new(), tempfile::tempdir().unwrap());
    let convert = |source: &str| {
        let file = folder.path().join("main.bicep");
        std::fs::write(&file, source).unwrap();
        let mut command = sandbox.command(&["convert", file.to_str().unwrap(), "--lang", "typescript"]);
        let path =
            std::env::join_paths([tool("conda/bin"), tool("conda/lib/dotnet"), "/usr/bin".into(), "/bin".into()]);
        let output = dotnet_environment(&mut command).env("PATH", path.unwrap()).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let printed = convert(
        "@secure()\nparam word string\nparam name string = 'db'
        resource server 'Microsoft.Sql/servers@2021-11-01' = {
          name: '${name}-sql'\n location: 'westeurope'\n properties: { administratorLoginPassword: word }
          resource orders 'databases' = { name: 'orders', location: 'westeurope' }
        }",
    );
    for part in ["new sql.Database(", "serverName: server.name,", "config.requireSecret(\"word\")"] {
        assert!(printed.contains(part), "no {part} in:\n{printed}");
    }
    let printed = convert("param count int = 'LEAK'");
    assert!(printed.contains("BCP033 at 1,19") && !printed.contains("LEAK"), "{printed}");
}
