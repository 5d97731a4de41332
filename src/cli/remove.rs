//! `azx remove`

use anyhow::{Result, bail};
use itertools::Itertools;

use super::{Context, Outcome, Output};
use crate::query::release::ReleaseSpec;
use crate::store::{PackOrigin, Release};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  azx remove 2.72.0 arm")]
pub struct Args {
    #[arg(required = true, value_name = "RELEASE")]
    releases: Vec<ReleaseSpec>,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let cache = context.cache()?;
    let mut own = Vec::new();
    for spec in &args.releases {
        let id = if let ReleaseSpec::Id(id) = spec { id } else { context.resolve(spec)?.id() };
        let held = context.store.find(id);
        let with_part = held.into_iter().chain(context.store.find_part(id));
        let removable = with_part.filter(|release| release.own_files().next().is_some()).collect_vec();
        match held.map(Release::origin) {
            _ if !removable.is_empty() => own.extend(removable),
            Some(Ok(PackOrigin::BuiltIn)) => bail!("{id} is built into azx and cannot be removed"),
            Some(_) => bail!("{id} is in a shared folder, which azx does not change"),
            None => bail!("{id} is not in the cache; `azx list` shows what is"),
        }
    }
    for release in own.into_iter().unique_by(|release| release.id()) {
        cache.remove(release)?;
        output.line(format!("Removed {release}"))?;
    }
    Ok(Outcome::Success)
}
