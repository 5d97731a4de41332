//! `azx show`

use anyhow::Result;

use super::{Context, Outcome, Output, output};
use crate::query::member::Extent;
use crate::render;
use crate::render::layout::thousands;
use crate::schema::ApiVersion;
use crate::schema::tree::Outline;

/// Without `--depth`, a tree goes as deep as these many properties allow.
const READABLE_PROPERTIES: usize = 600;
const JSON_PROPERTIES: usize = 5000;
/// With `--depth`, the most that are listed. Paths through recursive types run to billions.
const MAX_PROPERTIES: usize = 200_000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx show storage:StorageAccount --depth 1
  azx show storage:StorageAccount --path network_rule_set.default_action
  azx show containerservice:ManagedCluster --api 2023-04-01 --json
  azx show -r arm Microsoft.KeyVault/vaults")]
pub struct Args {
    /// A token, `storage:StorageAccount`, an SDK's spelling or a Terraform name
    name: String,
    /// One property, in the wire's spelling, any SDK's or ARM's
    #[arg(long)]
    path: Option<String>,
    /// The shape at this API version instead of the default one
    #[arg(long, value_name = "VERSION")]
    api: Option<ApiVersion>,
    /// How many path segments to list [default: as many as stay readable]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let query = context.query();
    let release = context.release()?;
    let description = query.describe(release, query.resolve(release, &args.name)?, args.api)?;
    let max_properties = match (args.depth, args.json) {
        (Some(_), _) => MAX_PROPERTIES,
        (None, true) => JSON_PROPERTIES,
        (None, false) => READABLE_PROPERTIES,
    };
    let extent = Extent { depth: args.depth.map(|depth| depth as usize), max_properties };
    let warn_if_cut = |outline: &Outline| {
        if let (Some(_), Some(depth)) = (args.depth, outline.reduced_depth) {
            output::warn(&format!(
                "stopped at depth {depth}, since the next has more than the limit of {} properties; the explorer goes to any depth",
                thousands(max_properties)
            ));
        }
    };
    if let Some(path) = &args.path {
        let tree = query.property_tree(description, path, extent)?;
        warn_if_cut(&tree.outline);
        if args.json { output.json(&tree)? } else { output.lines(render::show::property(&tree, output.width()))? }
    } else {
        let tree = query.member_tree(description, extent)?;
        warn_if_cut(&tree.outline);
        if args.json { output.json(&tree)? } else { output.lines(render::show::member(&tree, output.width()))? }
    }
    Ok(Outcome::Success)
}
