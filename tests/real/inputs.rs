//! Real inputs, downloaded once into a folder outside the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use azx::schema::Schema;

/// `AZX_TEST_INPUTS`, or `~/.cache/azx-test-inputs`.
pub fn folder() -> PathBuf {
    let default = || std::env::home_dir().expect("a home folder").join(".cache/azx-test-inputs");
    std::env::var_os("AZX_TEST_INPUTS").map_or_else(default, PathBuf::from)
}

/// A file that no registry has, from `AZX_TEST_DATA` or from `shared/data` beside the checkout.
/// `.ci/real-tests` knows a test that lacks one by this panic's words.
pub fn data(name: &str) -> PathBuf {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data");
    let path = std::env::var_os("AZX_TEST_DATA").map_or_else(default, PathBuf::from).join(name);
    assert!(path.exists(), "{} is missing; set AZX_TEST_DATA to the folder that has it", path.display());
    path
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}; run .ci/setup first"));
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}:\n{stdout}\n{}", String::from_utf8_lossy(&output.stderr));
    stdout
}

pub fn wheel(release: &str) -> PathBuf {
    static DOWNLOADING: Mutex<()> = Mutex::new(());
    let wheels = folder().join("wheels");
    let path = wheels.join(format!("pulumi_azure_native-{release}-py3-none-any.whl"));
    let _one_at_a_time = DOWNLOADING.lock();
    if !path.exists() {
        let pip = ["-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest"];
        run(Command::new("python3").args(pip).arg(&wheels).arg(format!("pulumi-azure-native=={release}")));
    }
    path
}

/// A release read from its wheel.
pub fn schema(release: &str) -> Schema {
    azx::import::read(&wheel(release), None).unwrap()
}
