//! Snippets, from small schemas and from the built-in releases.

pub mod any_version;
mod command;
mod languages;
mod names;
mod programs;
mod properties;
mod settings;
mod values;
mod versions;

use azx::query::Query;
use azx::query::snippet::{Needs, SnippetPart, SnippetRequest};
use azx::schema::{Member, Token};
use azx::sdk::Language;
use azx::store::{Release, Store};

fn find<'a>(store: &'a Store, release: &str, token: &str) -> (&'a Release, Member<'a>) {
    let release = store.get(&release.parse().unwrap()).unwrap();
    (release, release.member(&Token::parse(token).unwrap()).unwrap().expect(token))
}

/// `arguments` are as on the command line: `LANG [PATH[=VALUE] | --all | @VERSION]...`, with `|` between them.
fn attempt(store: &Store, release: &str, token: &str, arguments: &str) -> Result<String, String> {
    let (release, member) = find(store, release, token);
    let mut words = arguments.split('|');
    let language: Language = words.next().unwrap().parse().unwrap();
    let version = words.clone().find_map(|word| word.strip_prefix('@')?.parse().ok());
    let all = words.clone().any(|word| word == "--all");
    let with: Vec<_> = words.filter(|word| !word.starts_with(['@', '-'])).map(str::to_owned).collect();
    let parts =
        [SnippetPart { member, version, request: SnippetRequest { with, all, minimal: true, ..Default::default() } }];
    let written = Query::new(store).snippet(release, &parts, language, Needs::Placeholders);
    written.map(|written| written.code).map_err(|error| error.to_string())
}

#[track_caller]
fn code(store: &Store, release: &str, token: &str, arguments: &str) -> String {
    attempt(store, release, token, arguments).unwrap()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
