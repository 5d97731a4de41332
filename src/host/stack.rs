//! Reads a stack's state from a file or a pipe.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::import::decode;
use crate::query::check::Stack;

/// Some ten times the state of 20,000 resources.
const MAX_BYTES: u64 = 1 << 30;
const REMEDY: &str = "make one with `pulumi stack export --file stack.json`";

pub fn open(path: &Path) -> Result<Stack> {
    let label = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot open {label}"))?;
    let facts = file.metadata()?;
    ensure!(!facts.is_dir(), "{label} is a folder, not a stack export; {REMEDY}");
    ensure!(facts.len() <= MAX_BYTES, too_large(&label));
    read(file, &label)
}

/// The source may be compressed, as a local backend's checkpoints are. `label` names it in errors.
pub fn read(source: impl Read, label: &str) -> Result<Stack> {
    let read = decode::decompressed(source).and_then(|plain| decode::read_utf8(plain, MAX_BYTES as usize));
    let json = read.map_err(decode::explain).with_context(|| format!("cannot read {label}"))?;
    ensure!(json.len() as u64 <= MAX_BYTES, too_large(label));
    Stack::parse(&json).map_err(|why| anyhow!("{label} is not a Pulumi stack export ({why}); {REMEDY}"))
}

fn too_large(label: &str) -> String {
    format!("{label} is over 1 GiB, which is too large for a stack export; {REMEDY}")
}
