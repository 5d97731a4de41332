//! `azx import`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};

use super::{Context, Outcome, Output, output};
use crate::import::whole_of;
use crate::render::layout::count;
use crate::schema::{ReleaseId, Version};
use crate::store::Saved;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  azx import pulumi_azure_native-3.29.0-py3-none-any.whl\n  azx import .venv\n  \
                        azx import schema.json.gz --as 3.29.0\n  \
                        pulumi package get-schema azure-native storage v20240101 | azx import -\n  \
                        azx import bicep-types-az-main.tar.gz releases.azx")]
pub struct Args {
    /// A file or a folder, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The release that the file holds, if it does not say
    #[arg(long = "as", value_name = "RELEASE", value_parser = parse_label)]
    label: Option<Version>,
}

fn parse_label(text: &str) -> Result<Version, &'static str> {
    Version::parse(text).ok_or("write a release of the provider, like 3.29.0; the catalog needs no --as")
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    ensure!(args.label.is_none() || args.paths.len() == 1, "--as names one release, so give it one PATH");
    let cache = context.cache()?;
    each_in_turn(&args.paths, |path| {
        let saved = if path.as_os_str() == "-" {
            ensure!(!io::stdin().is_terminal(), "standard input is a terminal; pipe a file into `azx import -`");
            cache.import_stream(io::stdin(), args.label).context("cannot import standard input")?
        } else {
            cache.import(path, args.label)?
        };
        report("Imported", &saved, output)
    })
}

/// One item's failure does not stop the others. Each error is told, and the last is returned.
pub(super) fn each_in_turn<T>(items: &[T], mut work: impl FnMut(&T) -> Result<()>) -> Result<Outcome> {
    let mut failure = None;
    for item in items {
        if let Err(error) = work(item) {
            failure.replace(error).iter().for_each(output::error);
        }
    }
    failure.map_or(Ok(Outcome::Success), Err)
}

pub(super) fn report(verb: &str, saved: &[Saved], output: &mut Output) -> Result<()> {
    for Saved { info, resources, functions, kept_existing, is_part } in saved {
        let id = &info.id;
        let counts = format!("{}, {}", count(*resources as usize, "resource"), count(*functions as usize, "function"));
        output.line(match (whole_of(id), id) {
            (Some(whole), _) => format!(
                "{verb} {id}: {counts}. That is only a part of {whole}, so it is used only where you name {whole}; \
                 `azx fetch {whole}` gets the whole"
            ),
            (None, ReleaseId::Supplement(..)) => {
                format!("{verb} {id}: its API versions now have shapes in timelines and diffs")
            }
            (None, ReleaseId::Arm) if *is_part => {
                format!("{verb} {id}: {counts}. That is only a part of the catalog; `azx fetch arm` adds the rest")
            }
            _ if *kept_existing => format!(
                "Kept the {id} already held, which is more complete or newer, and added only the members, descriptions and flags that it lacked; shapes that differ were not taken: {counts}"
            ),
            _ => format!("{verb} {id}: {counts}"),
        })?;
    }
    output.flush()
}
