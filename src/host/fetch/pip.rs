//! Has the user's pip download a wheel. It is never allowed to build or install anything.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;

use super::{Job, redact};
use crate::schema::Version;

const PROJECT: &str = "pulumi-azure-native";
const WAYS_TO_RUN: [&[&str]; 5] =
    [&["pip"], &["pip3"], &["python3", "-m", "pip"], &["python", "-m", "pip"], &["py", "-m", "pip"]];
/// Only at `-vv` does pip say why an index gave it nothing.
const ARGUMENTS: [&str; 6] = ["download", "--no-deps", "--only-binary=:all:", "--no-cache-dir", "-vv", "--dest"];
/// As variables, because an old pip refuses a flag that it does not know.
const SETTINGS: [(&str, &str); 7] = [
    ("PIP_DISABLE_PIP_VERSION_CHECK", "1"),
    ("PIP_IGNORE_REQUIRES_PYTHON", "1"),
    ("PIP_NO_COLOR", "1"),
    ("PIP_NO_INPUT", "1"),
    ("PIP_PROGRESS_BAR", "off"),
    ("PIP_QUIET", "0"),
    ("PIP_REQUIRE_VIRTUALENV", "0"),
];
/// A shell's and Windows's codes for "no such program", which shims pass on.
const NOT_FOUND_CODES: [i32; 2] = [127, 9009];

pub enum Outcome {
    Wheel(PathBuf),
    NoPip,
    NoWheel,
}

/// Why pip failed. Of several causes in its output, the first of these is the one to tell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    NoPip,
    DiskFull,
    Login,
    Certificate,
    Network,
    Server,
    NoWheel,
}

const SIGNS: [(Cause, &[&str]); 7] = [
    (Cause::NoPip, &["No module named pip", "No module named 'pip'"]),
    (Cause::DiskFull, &["No space left on device", "Disk quota exceeded", "File too large", "not enough space"]),
    (Cause::Login, &["401 Client Error", "403 Client Error", "401 Error", "HTTP error 401", "HTTP error 403"]),
    (Cause::Certificate, &["CERTIFICATE_VERIFY_FAILED"]),
    (Cause::Network, &["connection broken by", "connection error:", "NewConnectionError", "timed out", "ProxyError"]),
    (Cause::Server, &["Server Error", "error responses"]),
    (Cause::NoWheel, &["No matching distribution found"]),
];

#[derive(Default)]
struct Transcript {
    cause: Option<Cause>,
    last_error: String,
    /// The size of the wheel, which pip gives roughly.
    total: Option<u64>,
}

impl Transcript {
    fn hear(&mut self, line: &str) {
        let causes = SIGNS.iter().filter(|(_, signs)| signs.iter().any(|sign| line.contains(sign)));
        let proxy_login = line.contains("407 Proxy Authentication").then_some(Cause::Login);
        self.cause = causes.map(|(cause, _)| *cause).chain(proxy_login).chain(self.cause).min();
        if let Some(error) = line.strip_prefix("ERROR: ") {
            error.clone_into(&mut self.last_error);
        }
        let megabytes = || line.trim().strip_prefix("Downloading ")?.strip_suffix(" MB)")?.rsplit_once('(');
        self.total = megabytes().and_then(|(_, size)| Some((size.parse::<f64>().ok()? * 1e6) as u64)).or(self.total);
    }
}

/// Without a version, the latest. Everything that pip writes stays in `scratch`.
pub fn download(job: &Job, version: Option<Version>, scratch: &Path) -> Result<Outcome> {
    let (requirement, step) = match version {
        Some(version) => (format!("{PROJECT}=={version}"), format!("Downloading the wheel of {version} with pip")),
        None => (PROJECT.to_owned(), "Downloading the latest wheel with pip".to_owned()),
    };
    for way in WAYS_TO_RUN {
        let (mut child, lines) = match start(way, &requirement, scratch) {
            // A folder on the PATH that the user may not enter hides "not found".
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) => continue,
            started => started.with_context(|| format!("cannot run {}", way[0]))?,
        };
        let watched = watch(job, &step, &mut child, &lines, scratch);
        if watched.is_err() {
            let _ = child.kill().and_then(|()| child.wait());
        }
        let (status, transcript) = watched?;
        if status.success() {
            let is_wheel = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "whl");
            let wheel = std::fs::read_dir(scratch)?.flatten().map(|entry| entry.path()).find(is_wheel);
            return Ok(Outcome::Wheel(wheel.context("pip ended without downloading a wheel; try `--source schema`")?));
        }
        match transcript.cause {
            Some(Cause::NoPip) => {}
            None if status.code().is_some_and(|code| NOT_FOUND_CODES.contains(&code)) => {}
            Some(Cause::NoWheel) => return Ok(Outcome::NoWheel),
            Some(Cause::DiskFull) => {
                bail!("the disk is full; free some space in {} and try again", job.cache.folder().display())
            }
            Some(Cause::Login) => bail!("pip's index or proxy refused the login; check pip's credentials"),
            Some(Cause::Certificate) => bail!("pip does not trust its index's certificate; check pip's `cert` setting"),
            Some(Cause::Network) => bail!(
                "pip cannot reach its index; check the network and pip's proxy, try `--source schema`, or fetch on \
                 another machine and bring the result with `azx export` and `azx import`"
            ),
            Some(Cause::Server) => bail!("pip's index answers with errors; try again later, or `--source schema`"),
            None => bail!(
                "pip failed ({status}) {}; `pip download --no-deps --only-binary=:all: {requirement}` tells more",
                redact::text(&transcript.last_error)
            ),
        }
    }
    Ok(Outcome::NoPip)
}

/// The running pip, and the lines of both its outputs.
fn start(way: &[&str], requirement: &str, scratch: &Path) -> io::Result<(Child, Receiver<String>)> {
    const MAX_LINE_BYTES: u64 = 1 << 16;
    let (reader, writer) = io::pipe()?;
    let mut command = Command::new(way[0]);
    command.args(&way[1..]).args(ARGUMENTS).arg(scratch).arg(requirement);
    command.envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, scratch)));
    command.envs(SETTINGS);
    if way.len() > 1 {
        // `python -m` would prefer a pip.py in the working folder.
        command.current_dir(scratch);
    }
    let child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    let (sender, lines) = mpsc::sync_channel(256);
    thread::spawn(move || {
        let (mut reader, mut line) = (BufReader::new(reader), Vec::new());
        while reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|length| length > 0)
            && sender.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
        {
            line.clear();
        }
    });
    Ok((child, lines))
}

fn watch(
    job: &Job,
    step: &str,
    child: &mut Child,
    lines: &Receiver<String>,
    scratch: &Path,
) -> Result<(ExitStatus, Transcript)> {
    let mut transcript = Transcript::default();
    loop {
        job.check_cancel()?;
        let sizes = WalkDir::new(scratch).into_iter().flatten().filter_map(|entry| entry.metadata().ok());
        let received = sizes.filter(|metadata| metadata.is_file()).map(|metadata| metadata.len()).max().unwrap_or(0);
        job.report(step, received, transcript.total.map(|total| total.max(received)));
        let next_report = std::time::Instant::now() + Job::TICK;
        while let Some(wait) = next_report.checked_duration_since(std::time::Instant::now()) {
            match lines.recv_timeout(wait) {
                Ok(line) => transcript.hear(&line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok((child.wait()?, transcript)),
            }
        }
    }
}
