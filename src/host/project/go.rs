//! `go.mod`, which names exact versions.

use std::path::Path;

use super::{Evidence, ProjectRelease, release_in};
use crate::schema::Version;

/// Each namespace is a module of its own below the first; 1.x was one module, the second.
const MODULES: [&str; 2] = ["github.com/pulumi/pulumi-azure-native-sdk", "github.com/pulumi/pulumi-azure-native/sdk"];

pub(super) fn release(folders: &[&Path]) -> Option<ProjectRelease> {
    let file = folders.iter().map(|folder| folder.join("go.mod")).find(|file| file.is_file())?;
    release_in(file, Evidence::Pinned, in_go_mod)
}

fn is_the_sdk(module: &str) -> bool {
    MODULES.iter().filter_map(|known| module.strip_prefix(known)).any(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The newest of the modules that the program itself imports, or else of the indirect ones.
fn in_go_mod(text: &str) -> Option<Version> {
    let (mut block, mut required, mut replaced) = (None, Vec::new(), foldhash::HashMap::default());
    for line in text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let words: Vec<&str> =
            block.into_iter().chain(code.split_whitespace().map(|it| it.trim_matches('"'))).collect();
        match words[..] {
            [directive, "("] => block = Some(directive),
            [_, ")"] => block = None,
            ["require", module, version] if is_the_sdk(module) => {
                required.push((module, !comment.trim().starts_with("indirect"), version));
            }
            ["replace", module, .., "=>", target, version] if is_the_sdk(target) => {
                replaced.insert(module, version);
            }
            _ => {}
        }
    }
    let versions = required.into_iter().filter_map(|(module, is_direct, version)| {
        Some((is_direct, Version::parse(replaced.get(module).unwrap_or(&version))?))
    });
    versions.max().map(|(_, version)| version)
}
