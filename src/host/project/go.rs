//! `go.mod`, which names exact versions.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::Required;
use super::files::Files;
use crate::schema::{MissingNumber, Version};
use crate::sdk::GO_REPOSITORY;

/// Each namespace is a module of its own below the first; 1.x was one module, the second.
const MODULES: [&str; 2] = [GO_REPOSITORY, "github.com/pulumi/pulumi-azure-native/sdk"];

pub fn declared(files: &Files, folders: &[&Path]) -> Option<Required> {
    let file = folders.iter().map(|folder| folder.join("go.mod")).find(|file| file.is_file())?;
    files.declared(&file, &files.read(&file, in_go_mod)?, MissingNumber::Zero)
}

fn is_the_sdk(module: &str) -> bool {
    MODULES.iter().filter_map(|known| module.strip_prefix(known)).any(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The SDK's modules that a source file imports, as `go.mod` names them.
pub fn modules_in(source: &str) -> impl Iterator<Item = String> {
    let paths = source.lines().filter_map(|line| line.split("//").next()?.split(['"', '`']).nth(1));
    paths.filter(|path| is_the_sdk(path)).map(|path| {
        let Some(rest) = path.strip_prefix(MODULES[0]) else { return MODULES[1].to_owned() };
        // `/dns/v2/v20180501` is in `/dns/v2`, `/v2/config` in `/v2`, and 1.x's `/dns/v20180501` in `/dns`.
        let names = rest.split('/').skip(1).collect_vec();
        let length = names.iter().take(2).position(|name| major_in(name).is_some()).map_or(1, |last| last + 1);
        [MODULES[0]].iter().chain(names.iter().take(length)).join("/")
    })
}

fn major_in(name: &str) -> Option<u32> {
    name.strip_prefix('v').filter(|digits| digits.len() < 4)?.parse().ok()
}

/// A module's path without its major version, and that version.
fn split_major(module: &str) -> (&str, u32) {
    module.rsplit_once('/').and_then(|(stem, last)| Some((stem, major_in(last)?))).unwrap_or((module, 1))
}

/// `go.mod` for a program that imported the modules `before`, and now imports `after`. A module of an
/// older major version stays as long as something imports it, since Go can mix them.
///
/// Each line of the SDK is raised, kept or dropped, and the new modules are copies of their neighbours:
/// `…/network/v2 v2.90.0` may become `…/dns/v3 v3.28.0` and `…/network/v3 v3.28.0`.
pub fn raised(text: &str, before: &BTreeSet<String>, after: &BTreeSet<String>, to: Version) -> String {
    fn required(line: &str) -> Option<(&str, &str)> {
        let words = line.split("//").next()?.split_whitespace().skip_while(|word| *word == "require");
        words.map(|word| word.trim_matches('"')).collect_tuple().filter(|(module, _)| is_the_sdk(module))
    }
    let version = format!("v{}", to.semver());
    let is_new = |module: &str| split_major(module).1 == to.major;
    let root = format!("{}/v{}", MODULES[0], to.major);
    let mut directive = "";
    let lines = text.split_inclusive('\n').map(|line| {
        if line.starts_with(char::is_alphabetic) {
            directive = line;
        }
        (line, required(line).filter(|_| directive.starts_with("require")))
    });
    let lines = lines.collect_vec();
    let is_listed = |module: &str| lines.iter().any(|(_, own)| own.is_some_and(|(own, _)| own == module));
    let mut missing = after.iter().filter(|module| is_new(module) && !is_listed(module)).peekable();
    let last_direct = lines.iter().rposition(|(line, own)| own.is_some() && !line.contains("// indirect"));
    let last = last_direct.or_else(|| lines.iter().rposition(|(_, own)| own.is_some()));
    let mut result = String::new();
    for (position, &(line, own)) in lines.iter().enumerate() {
        let Some((module, old)) = own else {
            result += line;
            continue;
        };
        let like = |line: &str, other: &str| line.replacen(old, &version, 1).replacen(module, other, 1);
        let mut own_lines = Vec::new();
        let (stem, major) = split_major(module);
        let is_dropped = before.contains(module) && !after.contains(module);
        let is_root_of_none = stem == MODULES[0] && after.iter().all(|module| split_major(module).1 != major);
        if is_new(module) && !is_dropped {
            own_lines.push((module, like(line, module)));
        } else if is_root_of_none && !is_dropped && to.major > 1 {
            own_lines.extend((!is_listed(&root) && !after.contains(&root)).then(|| (&*root, like(line, &root))));
        } else if !is_dropped {
            own_lines.push((module, line.to_owned()));
        }
        // The new modules go where `go mod tidy` would sort them, and one keeps the comment of its former self.
        let is_direct = last_direct.is_none() || !line.contains("// indirect");
        let is_due = |new: &&String| Some(position) == last || (is_direct && split_major(new).0 <= stem);
        while let Some(new) = missing.next_if(is_due) {
            let end = line.trim_end_matches(['\r', '\n']).len();
            let code = line.split("//").next().unwrap_or(line).trim_end();
            let is_same = is_dropped && is_direct && split_major(new).0 == stem;
            own_lines
                .push((new, like(&if is_same { line.to_owned() } else { format!("{code}{}", &line[end..]) }, new)));
        }
        own_lines.sort();
        let separator = if line.ends_with('\n') { "" } else { "\n" };
        result += &own_lines.iter().map(|(_, line)| line).join(separator);
    }
    result
}

/// The newest of the modules that the program itself imports, or else of the indirect ones.
fn in_go_mod(text: &str) -> Result<Option<String>> {
    let mut block = None;
    let mut required = Vec::new();
    let mut replaced = foldhash::HashMap::default();
    for (number, line) in (1..).zip(text.lines()) {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let code = code.replace('(', " ( ").replace('"', "");
        let words: Vec<&str> = block.as_deref().into_iter().chain(code.split_whitespace()).collect();
        match words[..] {
            [directive, "("] => block = Some(directive.to_owned()),
            [_, ")"] => block = None,
            ["require", module, version] if is_the_sdk(module) => {
                required.push((module.to_owned(), !comment.trim().starts_with("indirect"), version.to_owned()));
            }
            ["replace", module, .., "=>", target, version] if is_the_sdk(target) => {
                replaced.insert(module.to_owned(), version.to_owned());
            }
            ["module" | "replace" | "exclude" | "tool", ..] => {}
            _ if words.iter().any(|word| is_the_sdk(word)) => bail!("line {number} is not a requirement"),
            _ => {}
        }
    }
    ensure!(block.is_none(), "a bracket is not closed");
    let versions = required.iter().map(|(module, is_direct, version)| {
        let version = replaced.get(module).unwrap_or(version);
        (is_direct, Version::parse(version), version)
    });
    Ok(versions.max().map(|(_, release, version)| match version.split_once('.') {
        // A pseudo-version such as `v2.0.0-20230601120000-0a1b2c3d4e5f` is some commit of that major version.
        Some((major, _)) if release.is_none() && major != "v0" => format!("{major}.*"),
        _ => version.clone(),
    }))
}
