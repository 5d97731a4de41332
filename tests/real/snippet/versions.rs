//! Shapes that are derived from the catalog, and the generic resource, against the real SDKs.

use azx::schema::{Kind, Member, Token};
use azx::sdk::Language;
use azx::snippet::{Draft, Needs, Selection, Subject, compose};
use azx::store::{Release, Store};
use itertools::Itertools;

use super::batch::Batch;
use super::cases::{self, Case, Mode};
use super::compiled::{compile_csharp, compile_java};
use super::schemas;
use super::scripted::{compile_typescript, run_python};
use crate::arm::with_catalog;

const RELEASE: &str = "3.28.0";
const SAMPLE: usize = 60;

/// A sample of the resources that have had several API versions, and the generic one.
fn members(release: &Release) -> Vec<Member<'_>> {
    let mut resources = cases::members(release);
    resources.retain(|member| member.kind() == Kind::Resource && member.api_versions().len() > 1);
    let generic = release.member(&Token::new("resources", "Resource", None)).unwrap();
    cases::sample(resources, SAMPLE).into_iter().chain(generic).unique().collect()
}

fn subject<'a>(store: &'a Store, release: &'a Release, case: &Case<'a>, language: Language) -> Option<Subject<'a>> {
    let holder = if case.mode == Mode::Generic { store.catalog().unwrap() } else { release };
    let subject = Subject::new(store, holder, case.member, None, language).ok()?;
    if case.mode == Mode::Generic { Some(subject) } else { subject.rederived().unwrap() }
}

pub fn code(store: &Store, release: &Release, case: &Case, language: Language) -> String {
    let mut draft = Draft::minimal(subject(store, release, case, language).unwrap());
    draft.selection = case.selection.clone();
    compose(vec![draft], Needs::Placeholders).unwrap().code().unwrap()
}

fn batch<'a>(store: &'a Store, release: &str, language: Language) -> Batch<'a> {
    let (release, catalog) = (store.get(&release.parse().unwrap()).unwrap(), store.catalog().unwrap());
    let newest_of =
        |provider| catalog.explicit_members(provider).unwrap().into_iter().rfind(|own| own.kind() == Kind::Resource);
    let types = cases::sample(catalog.namespaces().unwrap(), SAMPLE).into_iter().filter_map(newest_of);
    let generic = types.map(|member| (member, Mode::Generic));
    let members = generic.chain(members(release).into_iter().map(|member| (member, Mode::Rederived)));
    let cases = members.map(|(member, mode)| Case::new(member, mode, Selection::all()));
    let cases = cases.filter(|case| subject(store, release, case, language).is_some()).collect_vec();
    assert!(cases.iter().counts_by(|case| case.mode).values().filter(|&&count| count > SAMPLE / 3).count() == 2);
    Batch::new(store, release, language, cases)
}

#[test]
fn python_runs_under_mocks() {
    let sandbox = with_catalog();
    let store = sandbox.store();
    run_python(&store, "3.29.0", &batch(&store, "3.29.0", Language::Python));
}

#[test]
fn typescript_compiles() {
    let sandbox = with_catalog();
    compile_typescript(RELEASE, &batch(&sandbox.store(), RELEASE, Language::TypeScript));
}

#[test]
fn csharp_compiles() {
    let sandbox = with_catalog();
    compile_csharp(&schemas::rebuilt(RELEASE, members), &batch(&sandbox.store(), RELEASE, Language::CSharp));
}

#[test]
fn java_compiles() {
    let sandbox = with_catalog();
    compile_java(&schemas::rebuilt(RELEASE, members), &batch(&sandbox.store(), RELEASE, Language::Java));
}
