//! Asks git whether it could restore a file.
//!
//! `git status` runs what a repository's configuration names: a file monitor, filters and hooks. So the
//! committed content is read with `git cat-file`, which runs none of them, and is compared here.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::{ffi, io};

use crate::host::repository_top;
use crate::schema::text::clean_line;

/// Why git could not restore a file. It displays as what follows the file's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unsaved {
    #[error("has changes that are not committed")]
    Modified,
    #[error("has never been committed")]
    Untracked,
    #[error("is not in a git repository")]
    NoRepository,
    #[error("cannot be looked up in git: {0}")]
    Unknown(String),
}

/// `None` if the last commit has this text for the file, line ends aside, which git may convert.
pub fn unsaved(file: &Path, text: &str) -> Option<Unsaved> {
    let folder = file.parent().unwrap_or(file);
    if repository_top(folder).is_none() {
        return Some(Unsaved::NoRepository);
    }
    let mut object = ffi::OsString::from("HEAD:./");
    object.push(file.file_name().unwrap_or_default());
    let ask = || -> io::Result<_> {
        let committed = run(git(folder).args(["cat-file", "blob"]).arg(&object))?;
        if committed.status.success() {
            let is_same = crate::host::decode(&committed.stdout).replace("\r\n", "\n") == text.replace("\r\n", "\n");
            return Ok((!is_same).then_some(Unsaved::Modified));
        }
        let repository = run(git(folder).args(["rev-parse", "--git-dir"]))?;
        let complaint = String::from_utf8_lossy(&repository.stderr);
        let complaint = clean_line(complaint.lines().next().unwrap_or_default()).into_owned();
        Ok(Some(if repository.status.success() { Unsaved::Untracked } else { Unsaved::Unknown(complaint) }))
    };
    ask().unwrap_or_else(|error| Some(Unsaved::Unknown(format!("git does not start ({})", error.kind()))))
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).args(["--no-pager", "-c", "core.fsmonitor="]);
    // A partial clone would fetch a missing object, by a command of its own choice.
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
    // Inside a hook these name the repository of the hook, relative to another folder.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    git
}

fn run(git: &mut Command) -> io::Result<Output> {
    git.stdin(Stdio::null()).output()
}
