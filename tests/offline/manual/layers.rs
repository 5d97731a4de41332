//! The source keeps to the layers of the architecture page.

use std::fs;

use itertools::Itertools;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::{in_project, read};

const ENGINES: [&str; 11] =
    ["sdk", "arm", "lineage", "diff", "search", "timeline", "paste", "snippet", "convert", "source", "check"];
const FRONT_ENDS: [&str; 2] = ["tui", "cli"];
/// The flags that an engine may word, in a comment of the code that it writes.
const PULUMIS_FLAGS: [&str; 2] = ["pulumi config set --secret ", "pulumi config set --path "];
/// The starts of the paths that reach outside the process.
const IO: [&str; 16] = [
    "std::env",
    "std::fs",
    "std::io",
    "std::net",
    "std::path",
    "std::process",
    "crate::import::decode",
    "crate::import::read",
    "crate::store::Cache",
    "crate::store::Locations",
    "Store::built_in",
    "Store::open",
    "crossterm",
    "ratatui",
    "println",
    "eprintln",
];

/// What one file names, macros included and comments left out.
#[derive(Default)]
struct Names {
    /// With every `use` group spelled out, and a leading `super` resolved.
    paths: Vec<String>,
    literals: Vec<String>,
}

impl Names {
    /// `module` is the file's own path below the crate, such as `["diff", "pair"]`.
    fn of(source: &str, module: &[&str]) -> Self {
        let mut names = Self::default();
        let code = source.split("#[cfg(test)]").next().unwrap();
        names.gather(code.parse().unwrap(), &[]);
        for path in &mut names.paths {
            let ups = path.split("::").take_while(|&segment| segment == "super").count();
            if ups > 0 {
                let parent = module[..module.len().saturating_sub(ups)].iter().copied();
                let resolved = ["crate"].into_iter().chain(parent).chain(path.split("::").skip(ups)).join("::");
                *path = resolved;
            }
        }
        names
    }

    fn gather(&mut self, tokens: TokenStream, prefix: &[String]) {
        let mut path = prefix.to_vec();
        let mut colons = 0;
        let mut is_attribute = false;
        for token in tokens {
            if colons < 2 && !matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':') {
                path = prefix.to_vec();
            }
            match &token {
                TokenTree::Ident(name) => {
                    path.push(name.to_string());
                    self.paths.push(path.join("::"));
                }
                TokenTree::Group(group) if is_attribute && group.stream().to_string().starts_with("doc") => {}
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => self.gather(group.stream(), &path),
                TokenTree::Group(group) => self.gather(group.stream(), &[]),
                TokenTree::Literal(literal) => self.literals.push(literal.to_string()),
                TokenTree::Punct(_) => {}
            }
            let mark = if let TokenTree::Punct(mark) = token { mark.as_char() } else { ' ' };
            colons = if mark == ':' { colons + 1 } else { 0 };
            is_attribute = mark == '#' || (mark == '!' && is_attribute);
        }
    }
}

/// What is wrong with one file of the module `module[0]`.
fn offences(source: &str, module: &[&str], order: &[&str]) -> Vec<String> {
    let layer = module[0];
    let position = order.iter().position(|listed| *listed == layer).unwrap_or_else(|| panic!("{layer} is not listed"));
    let is_pure = ENGINES.contains(&layer) || layer == "query";
    let Names { paths, literals } = Names::of(source, module);
    let is_forbidden = |path: &String| {
        let used = path.strip_prefix("crate::").unwrap_or_default();
        order[position + 1..].contains(&used)
            || (FRONT_ENDS.contains(&layer) && ENGINES.contains(&used))
            || (is_pure && IO.contains(&path.as_str()))
    };
    let words_a_command = |literal: &String| {
        let is_flag = |word: &str| word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic));
        let own_words = PULUMIS_FLAGS.iter().fold(literal.clone(), |text, flag| text.replace(flag, ""));
        let has_own_flag = own_words.split([' ', '`', '"']).any(is_flag);
        is_pure && (literal.contains("`azx ") || literal.contains("`-r") || has_own_flag)
    };
    paths.into_iter().filter(is_forbidden).chain(literals.into_iter().filter(words_a_command)).collect()
}

fn order(page: &str) -> Vec<&str> {
    let table = page.split("\n## ").next().unwrap();
    table.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0)).collect()
}

#[test]
fn every_file_keeps_to_its_layer() {
    let page = read("docs/architecture.md");
    let files = walkdir::WalkDir::new(in_project("src")).into_iter().flatten();
    let mut found = Vec::new();
    for file in files.filter(|entry| entry.file_type().is_file()) {
        let path = file.path().strip_prefix(in_project("src")).unwrap().with_extension("");
        let module = path.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod").collect_vec();
        if !matches!(module[..], ["lib" | "main"]) {
            let offences = offences(&fs::read_to_string(file.path()).unwrap(), &module, &order(&page));
            found.extend(offences.into_iter().map(|offence| format!("{}: {offence}", path.display())));
        }
    }
    assert_eq!(found, [""; 0]);
}

#[test]
fn each_kind_of_offence_is_noticed() {
    let page = read("docs/architecture.md");
    for (module, source, expected) in [
        (["diff", "pair"], "use crate::{schema::Type, render::{Line, Span}};", "crate::render"),
        (["diff", "pair"], "fn f() { super::super::query::ask() }", "crate::query"),
        (["tui", "page"], "fn f() { vec![crate::diff::align()] }", "crate::diff"),
        (["check", "stack"], "use std::{collections::BTreeSet, fs::File};", "std::fs"),
        (["query", "diff"], "/// Like `--json`.\nconst HINT: &str = \"add --from\";", "\"add --from\""),
        (["snippet", "code"], r#"const A: &str = "pulumi config set --all";"#, r#""pulumi config set --all""#),
    ] {
        assert_eq!(offences(source, &module, &order(&page)), [expected]);
    }
}
