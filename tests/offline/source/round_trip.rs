//! Every snippet reads back to the same values, with no finding.

use azx::schema::{Kind, Token};
use azx::sdk::Language;
use azx::snippet::{Draft, Needs, Selection, Subject, compose};
use azx::store::Store;
use itertools::Itertools;

use super::read_back::read_back;

fn languages() -> impl Iterator<Item = Language> {
    Language::ALL.into_iter().filter(|language| language.is_pulumi())
}

#[test]
fn resources_and_functions_read_back_with_few_inputs_and_with_all() {
    let store = Store::built_in();
    let release = store.newest().unwrap();
    let mut members = ["keyvault", "storage"].map(|namespace| release.members(namespace).unwrap()).concat();
    fastrand::Rng::with_seed(3).shuffle(&mut members);
    let of_kind = |kind| members.iter().filter(move |member| member.kind() == kind).take(2);
    for (&member, language) in
        of_kind(Kind::Resource).chain(of_kind(Kind::Function)).cartesian_product(languages().collect_vec())
    {
        let drafts = [Selection::default(), Selection::all()].map(|selection| {
            let mut draft = Draft::minimal(Subject::new(&store, release, member, None, language).unwrap());
            draft.selection = selection;
            draft
        });
        let snippet = compose(drafts.into(), Needs::Placeholders).unwrap();
        assert_eq!(read_back(&store, release, language, &snippet), Ok(()), "{}", snippet.code().unwrap());
    }
}

#[test]
fn pythons_types_for_functions_and_gos_maps_of_maps_read_back() {
    let store = Store::built_in();
    let release = store.newest().unwrap();
    for (language, token) in [
        (Language::Python, "dependencymap:getMapDependencyViewForAllMachines"),
        (Language::Go, "resources:DeploymentStacksWhatIfResultsAtManagementGroup"),
    ] {
        let member = release.member(&Token::parse(token).unwrap()).unwrap().unwrap();
        let mut draft = Draft::minimal(Subject::new(&store, release, member, None, language).unwrap());
        draft.selection = Selection::all();
        let snippet = compose(vec![draft], Needs::Placeholders).unwrap();
        assert_eq!(read_back(&store, release, language, &snippet), Ok(()), "{}", snippet.code().unwrap());
    }
}

#[test]
fn a_wired_program_reads_back_and_a_wrong_one_does_not() {
    let store = Store::built_in();
    let release = store.newest().unwrap();
    for language in languages() {
        let drafts = ["storage:BlobContainer", "storage:listStorageAccountKeys", "keyvault:Vault"].map(|token| {
            let member = release.member(&Token::parse(token).unwrap()).unwrap().unwrap();
            let subject = Subject::new(&store, release, member, None, language).unwrap();
            let starter = subject.starter_for("").unwrap();
            Draft::new(subject, starter)
        });
        let mut snippet = compose(drafts.into(), Needs::Added).unwrap();
        assert_eq!(read_back(&store, release, language, &snippet), Ok(()), "{}", snippet.code().unwrap());

        snippet.declarations[0].inputs.fields.retain(|field| field.name() != "accountName");
        let fault = read_back(&store, release, language, &snippet).unwrap_err();
        assert!(fault.starts_with("MissingInput"), "{language}: {fault}");
    }
}
