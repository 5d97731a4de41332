//! `azx remove`

use anyhow::{Result, bail};
use itertools::Itertools;

use super::{Context, Outcome, Output};
use crate::schema::ReleaseId;
use crate::store::{Origin, Release};

/// Delete releases from the cache
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  azx remove 2.72.0 arm")]
pub struct Args {
    #[arg(required = true, value_name = "RELEASE")]
    releases: Vec<ReleaseId>,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let cache = context.cache()?;
    if let Some(id) = args.releases.iter().find(|id| !cache.holds(id)) {
        match context.store.find(id).map(Release::origin) {
            Some(Ok(Origin::BuiltIn)) => bail!("{id} is built into azx and cannot be removed"),
            Some(_) => bail!("{id} is in a shared folder, which azx does not change"),
            None => bail!("{id} is not in the cache; `azx list` shows what is"),
        }
    }
    for id in args.releases.iter().unique() {
        cache.remove(id)?;
        output.line(format!("Removed {id}"))?;
    }
    Ok(Outcome::Success)
}
