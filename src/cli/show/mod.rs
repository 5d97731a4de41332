//! `azx show`

mod json;
mod text;

use anyhow::{Result, bail};

use super::{Context, Outcome, Output, output};
use crate::arm::{self, Link};
use crate::lineage::{self, ShapeAt};
use crate::render::layout::thousands;
use crate::schema::tree::{self, Outline};
use crate::schema::{ApiVersion, Member};
use crate::store::Release;

/// Without `--depth`, a tree goes as deep as these many properties allow.
const READABLE_PROPERTIES: usize = 600;
const JSON_PROPERTIES: usize = 5000;
/// With `--depth`, the most that are listed. Paths through recursive types run to billions.
const MAX_PROPERTIES: usize = 200_000;

/// Print the property tree of a resource or function
#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx show storage:StorageAccount --depth 1
  azx show ManagedCluster --api 2023-04-01 --json
  azx show -r arm Microsoft.KeyVault/vaults")]
pub struct Args {
    /// A token, `storage:StorageAccount` or a bare name, in any letter case
    name: String,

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

struct Shown<'a> {
    release: &'a Release,
    member: Member<'a>,
    /// The member whose properties are listed: `member`, or its like at another API version.
    shape: Member<'a>,
    shape_release: &'a Release,
    shape_note: Option<String>,
    link: Option<Link>,
    outline: Outline<'a>,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let (release, member) = context.member(&args.name)?;
    let (shape, shape_release, shape_note) =
        match args.api.map(|version| lineage::shape_at(&context.store, release, member, version)).transpose()? {
            None => (member, release, None),
            Some(ShapeAt::Known { member, origin, note }) => (member, origin.release(), note),
            Some(ShapeAt::Unknown { message, .. }) => bail!(message),
        };
    let limit = match (args.depth, args.json) {
        (Some(_), _) => MAX_PROPERTIES,
        (None, true) => JSON_PROPERTIES,
        (None, false) => READABLE_PROPERTIES,
    };
    let outline = tree::outline(&[shape.inputs(), shape.outputs()], args.depth.map(|depth| depth as usize), limit);
    if let (Some(_), Some(depth)) = (args.depth, outline.reduced_depth) {
        output::warn(&format!(
            "stopped at depth {depth}, since the next has more than the limit of {} properties; the explorer goes to any depth",
            thousands(limit)
        ));
    }
    let shown = Shown {
        release,
        member,
        shape,
        shape_release,
        shape_note,
        link: arm::arm_type(&context.store, release, member)?,
        outline,
    };
    match args.json {
        true => output.json(&json::document(&shown))?,
        false => text::print(&shown, output)?,
    }
    Ok(Outcome::Success)
}
