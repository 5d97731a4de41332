//! The packages, and the recipes for a user's CI.

mod launcher;
mod recipes;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::inputs;
use crate::support::command::{BINARY, Sandbox};

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn tool(path: &str) -> PathBuf {
    inputs::folder().join("tools/packaging").join(path)
}

/// This process's `PATH`, with `folders` first.
fn path_with(folders: impl IntoIterator<Item = PathBuf>) -> OsString {
    let inherited = std::env::var_os("PATH").unwrap();
    std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&inherited))).unwrap()
}

/// The folder that `packaging/build.sh` fills. maturin always compiles, so it is given a crate with azx's
/// metadata whose program only becomes the azx that these tests have built.
fn packages() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let copy = Sandbox::new();
        inputs::run(
            Command::new("cp").arg("-r").args(["packaging", "LICENSE", "README.md"].map(in_checkout)).arg(copy.path()),
        );
        let manifest = std::fs::read_to_string(in_checkout("Cargo.toml")).unwrap();
        copy.write("Cargo.toml", manifest.split_once("\n[").unwrap().0);
        let exec = format!("std::process::Command::new({BINARY:?}).args(std::env::args_os().skip(1)).exec()");
        copy.write("src/main.rs", format!("use std::os::unix::process::CommandExt; fn main() {{ let _ = {exec}; }}"));
        copy.write("packs/NOTICES.txt", "Some licence.\n");
        inputs::run(Command::new("cargo").args(["generate-lockfile", "--offline"]).current_dir(copy.path()));

        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages");
        let _ = std::fs::remove_dir_all(&folder);
        let mut build = Command::new(copy.path().join("packaging/build.sh"));
        build.arg(&folder).args(["--profile", "dev"]).current_dir(copy.path()).env_remove("CARGO_TARGET_DIR");
        inputs::run(build.env("AZX_BUILT_IN_PACKS", "packs").env("PATH", path_with([tool("venv/bin")])));
        folder
    });
    &FOLDER
}

#[test]
fn every_package_installs_and_answers() {
    let said = inputs::run(Command::new(in_checkout("packaging/check.sh")).arg(packages()).arg("--no-packs"));
    let expected = ["the archive", "npm, in a project", "npm, global", "the wheel"]
        .map(|package| format!("ok: {package}, azx {}\n", env!("CARGO_PKG_VERSION")));
    assert_eq!(said, expected.concat());
}

#[test]
fn the_check_of_a_package_notices_that_it_has_no_packs() {
    let output = Command::new(in_checkout("packaging/check.sh")).args(["--binary", BINARY]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains("no release has replacement flags"), "{said}");
}
