//! A snippet for 2.x, once fixed, passes its language's check for 3.x, or has a finding that says why not.

use std::process::Command;

use azx::query::Query;
use azx::query::check::{Choice, Program, Safety, SourceFile};
use azx::schema::Member;
use azx::sdk::Language;
use azx::snippet::Subject;
use azx::store::{Release, Store};
use itertools::Itertools;

use super::batch::{Batch, printed, tool};
use super::cases::{self, Mode};
use super::schemas::{self, Pair};
use super::{compiled, scripted};

/// Two that were split, one that was renamed, and one that stayed.
const OLD_NAMESPACES: [&str; 4] = ["cache", "devices", "documentdb", "storage"];
const NEW_NAMESPACES: [&str; 7] =
    ["cosmosdb", "deviceprovisioningservices", "iothub", "mongocluster", "redis", "redisenterprise", "storage"];
const SAMPLE: usize = 80;

fn members_of<'a>(release: &'a Release, namespaces: &[&str]) -> Vec<Member<'a>> {
    namespaces.iter().flat_map(|namespace| release.members(namespace).unwrap()).collect()
}

fn new_sdk() -> Pair {
    schemas::rebuilt("3.28.0", |release| members_of(release, &NEW_NAMESPACES))
}

/// The fixed snippets for which no error is left.
fn fixed<'a>(store: &'a Store, to: &str, language: Language) -> Batch<'a> {
    let [from, to] = ["2.92.3", to].map(|release| store.get(&release.parse().unwrap()).unwrap());
    let mut all = cases::of(&members_of(from, &OLD_NAMESPACES));
    all.retain(|case| case.mode != Mode::AwkwardText);
    let sample = cases::sample(all, SAMPLE);
    let total = sample.len();
    let passing = sample.into_iter().filter_map(|case| {
        let subject = Subject::new(store, from, case.member, None, language).unwrap();
        let path = format!("Main.{}", language.extension());
        let program = Program {
            folder: ".".to_owned(),
            language,
            files: vec![SourceFile::new(path.clone(), subject.program(&case.selection).unwrap().0)],
            shown_paths: vec![path],
            asked: vec![true],
            requirement: None,
            evidence: String::new(),
        };
        let query = Query::new(store);
        let checked = query.check_program(program, Some(from), Some(to)).unwrap();
        let mut fixed = query.fix_program(&checked, Choice::UpTo(Safety::Unsafe)).unwrap();
        let left = query.left_after(checked, &fixed).unwrap().checked.report;
        let is_excused = left.findings.iter().any(|found| found.finding.change.breaking);
        (!is_excused).then(|| (case, fixed.files.remove(0).text))
    });
    let (cases, codes): (Vec<_>, Vec<_>) = passing.multiunzip();
    println!("{language}: {} of {total} have no error left", cases.len());
    assert!(cases.len() * 2 > total);
    let batch = Batch::new(store, from, language, cases);
    for (position, code) in codes.iter().enumerate() {
        std::fs::write(batch.path().join(format!("s{position}.{}", language.extension())), code).unwrap();
    }
    batch
}

#[test]
#[ignore = "takes half a minute"]
fn python() {
    scripted::lint_python(&fixed(&Store::built_in(), "3.29.0", Language::Python));
}

#[test]
fn typescript() {
    scripted::compile_typescript("3.28.0", &fixed(&Store::built_in(), "3.28.0", Language::TypeScript));
}

#[test]
fn yaml() {
    let sdk = new_sdk();
    scripted::check_yaml(&sdk, &fixed(&sdk.store, "3.28.0", Language::Yaml));
}

#[test]
#[ignore = "generates an SDK, which takes half a minute"]
fn csharp() {
    let sdk = new_sdk();
    compiled::compile_csharp(&sdk, &fixed(&sdk.store, "3.28.0", Language::CSharp));
}

#[test]
#[ignore = "generates an SDK, which takes half a minute"]
fn java() {
    let sdk = new_sdk();
    compiled::compile_java(&sdk, &fixed(&sdk.store, "3.28.0", Language::Java));
}

#[test]
fn go_parses() {
    let store = Store::built_in();
    let batch = fixed(&store, "3.28.0", Language::Go);
    batch.spoil("return nil", "return )");
    // Without `-l`, since a fix does not align the values after a key that it changes.
    let complaints = printed(Command::new(tool("conda/bin/gofmt")).arg("-w").arg(batch.path()));
    batch.judge("gofmt", &complaints);
}

#[test]
#[ignore = "needs AZX_GO_SDKS and AZX_GO_PULUMI, as the check of the snippets themselves does"]
fn go() {
    let store = Store::built_in();
    for (release, sdk) in compiled::go_sdks().into_iter().filter(|(release, _)| release.starts_with("3.")) {
        compiled::check_go_types(&sdk, &fixed(&store, &release, Language::Go));
    }
}
