//! Runs the real binary in a scratch folder, with a cache of its own and a known environment.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use azx::schema::Schema;
use azx::store::{Cache, Locations, Store};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_azx");
/// Keeps every test's download on this machine: nothing listens on the discard port.
const NOWHERE: &str = "http://127.0.0.1:9";

pub struct Sandbox {
    _folder: TempDir,
    /// The folder as the binary sees it: a temporary folder is behind a link on macOS, and has a short name on Windows.
    path: PathBuf,
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("azx writes UTF-8");
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { path: dunce::canonicalize(folder.path()).unwrap(), _folder: folder }
    }

    /// A sandbox whose cache holds these schemas.
    pub fn holding(schemas: &[Schema]) -> Self {
        let sandbox = Self::new();
        for schema in schemas {
            Cache::new(&sandbox.locations()).unwrap().save(schema).unwrap();
        }
        sandbox
    }

    /// The working folder, which is also the home folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn cache(&self) -> PathBuf {
        self.path().join("cache")
    }

    pub fn locations(&self) -> Locations {
        Locations { cache: Some(self.cache()), shared: Vec::new() }
    }

    pub fn store(&self) -> Store {
        Store::open(&self.locations())
    }

    /// Writes a file below the working folder.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        // Collecting gives the platform's own separators.
        let path: PathBuf = self.path().join(name).components().collect();
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// The whole environment that the binary gets.
    pub fn environment(&self) -> Vec<(&'static str, OsString)> {
        let mut variables = vec![
            ("HOME", self.path().into()),
            ("PULUMI_HOME", self.path().join(".pulumi").into()),
            ("AZX_CACHE_DIR", self.cache().into()),
            ("AZX_SHARED_DIR", self.path().join("shared").into()),
            ("AZX_SCHEMA_URL", NOWHERE.into()),
            ("AZX_ARM_URL", NOWHERE.into()),
            ("PIP_NO_INDEX", "1".into()),
            ("LANG", "C.UTF-8".into()),
            ("TERM", "xterm-256color".into()),
        ];
        if cfg!(any(windows, target_os = "macos")) {
            // These always have a desktop, whose clipboard is the user's own. Over ssh azx leaves it alone.
            variables.push(("SSH_CONNECTION", "127.0.0.1 1 127.0.0.1 22".into()));
        }
        let inherited = ["PATH", "SystemRoot", "TEMP"];
        variables.extend(inherited.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        variables
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(self.path()).env_clear().envs(self.environment());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.command(args).output().unwrap().into()
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, 0, "azx {args:?}: {}", ran.stderr);
        ran.stdout
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat())).unwrap()
    }

    /// The message of a command that must fail.
    #[track_caller]
    pub fn error(&self, args: &[&str]) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, 2, "azx {args:?}: {}{}", ran.stdout, ran.stderr);
        ran.stderr
    }
}
