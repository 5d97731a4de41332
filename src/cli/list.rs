//! `azx list`

use anyhow::Result;
use itertools::Itertools;

use super::{Context, Outcome, Output, output};
use crate::query::release::Held;
use crate::render::layout::thousands;
use crate::render::{Line, style};
use crate::schema::ReleaseId;
use crate::store::{NOTICES, PackOrigin};

/// A shorter run of releases is listed in full.
const SHORTEST_FOLDED_RUN: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  azx list\n  azx list --json | jq -r '.[] | select(.descriptions) | .release'")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Give each release a row in a terminal too, as in a pipe
    #[arg(long)]
    all: bool,

    /// Print the licences of the descriptions and the catalog that are built in, if any are
    #[arg(long, conflicts_with_all = ["json", "all"])]
    notices: bool,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    if args.notices {
        output.verbatim(if NOTICES.is_empty() {
            "This build of azx has no upstream text built in.\n"
        } else {
            NOTICES
        })?;
        return Ok(Outcome::Success);
    }
    let rows = context.query().list();
    if args.json {
        output.json(&rows)?;
        return Ok(Outcome::Success);
    }
    let folds = !args.all && output.width().is_some();
    let runs = rows.chunk_by(|a, b| folds && are_alike(a, b)).flat_map(fold).collect_vec();
    let labels = runs.iter().map(|run| label(run)).collect_vec();
    let width = labels.iter().map(String::len).fold("RELEASE".len(), usize::max);
    let columns = |[release, date, resources, functions, origin, descriptions]: [&str; 6]| {
        format!("{release:width$}  {date:10}  {resources:>9}  {functions:>9}  {origin:8}  {descriptions}")
    };
    let heading = columns(["RELEASE", "BUILT", "RESOURCES", "FUNCTIONS", "ORIGIN", "DESCRIPTIONS"]);
    output.line(Line::styled(heading, style::STRONG))?;
    for (run, release) in runs.iter().zip(&labels) {
        let row = &run[run.len() - 1];
        let descriptions = if row.descriptions { format!("yes, from {}", row.source) } else { "no".to_owned() };
        let [resources, functions] = [row.resources, row.functions].map(|count| thousands(count as usize));
        let date = row.date.unwrap_or("unknown");
        output.line(columns([release, date, &resources, &functions, &row.origin.to_string(), &descriptions]))?;
    }
    output.flush()?;
    if runs.len() < rows.len() {
        output::note("A row of several releases describes the last of them; `azx list --all` shows each.");
    }
    if rows.iter().any(|row| row.origin == PackOrigin::BuiltIn && row.descriptions) {
        output::note("The built-in descriptions are upstream's; `azx list --notices` prints their licences.");
    }
    Ok(Outcome::Success)
}

/// Whether two releases of one major version are held in the same way.
fn are_alike(a: &Held, b: &Held) -> bool {
    let manner = |row: &Held| match row.release {
        ReleaseId::Provider(version) => Some((version.major, row.origin, row.descriptions)),
        _ => None,
    };
    manner(a).is_some() && manner(a) == manner(b) && a.source == b.source
}

/// The rows for a run of like releases: one for all but the last, and one for that.
fn fold<'r, 'a>(run: &'r [Held<'a>]) -> impl Iterator<Item = &'r [Held<'a>]> {
    run.chunks(if run.len() < SHORTEST_FOLDED_RUN { 1 } else { run.len() - 1 })
}

fn label(run: &[Held]) -> String {
    match run {
        [first, .., last] => format!("{} to {} ({})", first.release, last.release, run.len()),
        _ => run[0].release.to_string(),
    }
}
