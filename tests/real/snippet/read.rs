//! Snippets read back as programs, to the same values and with no finding.

#[path = "../../offline/source/read_back.rs"]
mod read_back;

use azx::sdk::Language;
use azx::snippet::{Draft, Needs, Subject, compose};
use azx::store::{Release, Store};
use itertools::Itertools;

use super::cases::{self, Case, Mode};
use super::starters;

const SAMPLE: usize = 200;

fn check(store: &Store, release: &Release, cases: &[Case]) {
    let fault = |case: &Case, language| {
        let snippet = if case.starts.is_empty() {
            let mut draft = Draft::minimal(Subject::new(store, release, case.member, None, language).unwrap());
            draft.selection = case.selection.clone();
            compose(vec![draft], Needs::Placeholders).unwrap()
        } else {
            let needs = if case.mode == Mode::Starter { Needs::Placeholders } else { Needs::Added };
            starters::program(store, release, language, &case.starts, needs)
        };
        let fault = read_back::read_back(store, release, language, &snippet).err()?;
        Some(format!("{language} {:?} {:?}: {fault}", case.member, case.mode))
    };
    let languages = Language::ALL.into_iter().filter(|language| language.is_pulumi());
    // Before 3.0.0, Java's SDK has no explicit versions.
    let has_sdk = |&(language, case): &(Language, &Case)| {
        language != Language::Java || Subject::new(store, release, case.member, None, language).is_ok()
    };
    let runs = languages.cartesian_product(cases).filter(has_sdk).collect_vec();
    let faults = runs.iter().filter_map(|&(language, case)| fault(case, language)).collect_vec();
    println!("{release}: {} of {} snippets read back", runs.len() - faults.len(), runs.len());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn starters_read_back() {
    let store = Store::built_in();
    let release = store.newest().unwrap();
    check(&store, release, &starters::cases(release));
}

#[test]
fn members_read_back() {
    let store = Store::built_in();
    for release in [store.newest().unwrap(), store.get(&"2.92.3".parse().unwrap()).unwrap()] {
        check(&store, release, &cases::sample(cases::of(&cases::members(release)), SAMPLE));
    }
}
