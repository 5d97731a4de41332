//! `azx export`

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;

use super::{Context, Outcome, Output};
use crate::import::decode::peek;
use crate::query::release::ReleaseSpec;
use crate::render::layout::count;
use crate::store::pack::Descriptions;
use crate::store::{PackOrigin, Store, pack, write_atomically};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  azx export releases.azx\n  azx export small.azx 3.29.0 arm --no-descriptions")]
pub struct Args {
    /// The pack to write. An existing file is replaced only if it is a pack, and nothing in it would be lost
    file: PathBuf,

    /// [default: everything that was fetched or imported]
    #[arg(value_name = "RELEASE")]
    releases: Vec<ReleaseSpec>,

    /// Leave out descriptions and examples
    #[arg(long)]
    no_descriptions: bool,

    /// Replace a pack even if it holds something that the new one lacks
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    ensure!(
        args.file.to_str().is_none_or(|name| name.parse::<ReleaseSpec>().is_err()),
        "{} is a release, and the file to write comes first: azx export FILE [RELEASE]...",
        args.file.display()
    );
    let store = &context.store;
    let releases: Vec<_> = if args.releases.is_empty() {
        store.held().iter().filter(|release| !matches!(release.origin(), Ok(PackOrigin::BuiltIn))).collect()
    } else {
        let named: Vec<_> = args.releases.iter().map(|spec| context.resolve(spec)).try_collect()?;
        named.into_iter().unique_by(|release| release.id()).collect()
    };
    ensure!(
        !releases.is_empty(),
        "nothing has been fetched or imported; run `azx fetch latest` first, or name built-in releases"
    );
    let path = args.file.display();
    ensure!(args.file.is_file() || !args.file.exists(), "{path} is not a regular file; choose another name");
    let start = File::open(&args.file).and_then(peek).map(|(start, _)| start).unwrap_or_default();
    ensure!(start.is_empty() || pack::is_pack(&start), "{path} exists and is not a pack; choose another name");
    let bytes = Store::export(&releases, if args.no_descriptions { Descriptions::Drop } else { Descriptions::Keep })?;
    if !start.is_empty() && !args.force {
        const REMEDY: &str = "choose another name, or add --force to replace it";
        let lost = Store::lost_by_replacing(&args.file, &bytes).map_err(|error| anyhow!("{error:#}; {REMEDY}"))?;
        ensure!(lost.is_empty(), "{path} would lose some or all of {}; {REMEDY}", lost.iter().join(", "));
    }
    write_atomically(&args.file, &bytes)?;
    let megabytes = bytes.len() as f64 / 1e6;
    output.line(format!("Wrote {} to {path} ({megabytes:.1} MB)", count(releases.len(), "release")))?;
    Ok(Outcome::Success)
}
