//! `azx import`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::{Context, Outcome, Output};
use crate::render::layout::count;
use crate::schema::Version;
use crate::store::pack::{self, Pack};
use crate::store::{Cache, Saved};

/// Read a wheel, an SDK folder or a pack into the cache
#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The release that the file holds, if it does not say
    #[arg(long = "as", value_name = "RELEASE", value_parser = |text: &str| Version::parse(text).ok_or("write it like 3.29.0"))]
    release: Option<Version>,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    ensure!(args.release.is_none() || args.paths.len() == 1, "--as names one release, so give it one PATH");
    let cache = context.cache()?;
    for path in &args.paths {
        for saved in import(path, args.release, &cache).with_context(|| format!("cannot import {}", path.display()))? {
            output.line(describe(&saved))?;
        }
        output.flush()?;
    }
    Ok(Outcome::Success)
}

fn import(path: &Path, release: Option<Version>, cache: &Cache) -> Result<Vec<Saved>> {
    let mut start = Vec::new();
    if File::open(path).and_then(|file| file.take(16).read_to_end(&mut start)).is_ok() && pack::is_pack(&start) {
        ensure!(release.is_none(), "a pack names its own releases, so leave out --as");
        return cache.save_pack(&Pack::open(path, "export and copy it again")?);
    }
    Ok(vec![cache.save(&crate::import::read(path, release)?)?])
}

fn describe(saved: &Saved) -> String {
    let id = &saved.info.id;
    if saved.kept_existing {
        return format!("Kept the {id} already held, which tells more; `azx remove {id}` first to replace it");
    }
    format!(
        "Imported {id}: {}, {}",
        count(saved.resources as usize, "resource"),
        count(saved.functions as usize, "function")
    )
}
