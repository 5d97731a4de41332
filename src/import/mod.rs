//! Reads every source into the model. Nothing that is read is ever executed.

mod description;
pub mod limits;
pub mod sdk;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::schema::{Schema, Version};

/// Reads a file or folder, by its content rather than its name. `release` overrides its own version.
pub fn read(path: &Path, release: Option<Version>) -> Result<Schema> {
    if path.is_dir() {
        return sdk::read(&sdk::Folder::open(path)?, release);
    }
    let file = File::open(path).context("cannot open it")?;
    let mut start = Vec::new();
    (&file).take(2).read_to_end(&mut start)?;
    match &start[..] {
        b"PK" => sdk::read(&sdk::Wheel::open(file)?, release),
        _ => bail!("it is not a wheel, an SDK folder or a pack"),
    }
}
