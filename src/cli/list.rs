//! `azx list`

use anyhow::Result;
use serde::Serialize;

use super::{Context, Outcome, Output};
use crate::render::layout::thousands;
use crate::render::{Line, style};
use crate::schema::ReleaseId;
use crate::store::{PackOrigin, Release};

/// List the releases held
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  azx list\n  azx list --json | jq -r '.[] | select(.descriptions) | .release'")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    release: &'a ReleaseId,
    origin: PackOrigin,
    source: String,
    date: Option<&'a str>,
    resources: u32,
    functions: u32,
    descriptions: bool,
}

fn row(release: &Release) -> Result<Row<'_>> {
    let (info, origin, (resources, functions)) = (release.info()?, release.origin()?, release.counts()?);
    if origin != PackOrigin::BuiltIn {
        // Damage is reported with the store's other problems.
        let _ = release.verify();
    }
    Ok(Row {
        release: release.id(),
        origin,
        source: info.source.to_string(),
        date: release.date(),
        resources,
        functions,
        descriptions: info.has_descriptions,
    })
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let rows: Vec<Row> = context.store.held().iter().filter_map(|release| row(release).ok()).collect();
    if args.json {
        output.json(&rows)?;
        return Ok(Outcome::Success);
    }
    let width = rows.iter().map(|row| row.release.to_string().len()).fold("RELEASE".len(), usize::max);
    let columns = |[release, date, resources, functions, origin, descriptions]: [&str; 6]| {
        format!("{release:width$}  {date:10}  {resources:>9}  {functions:>9}  {origin:8}  {descriptions}")
    };
    output.line(Line::styled(
        columns(["RELEASE", "BUILT", "RESOURCES", "FUNCTIONS", "ORIGIN", "DESCRIPTIONS"]),
        style::STRONG,
    ))?;
    for row in &rows {
        let descriptions = if row.descriptions { format!("yes, from {}", row.source) } else { "no".to_owned() };
        let (resources, functions) = (thousands(row.resources as usize), thousands(row.functions as usize));
        output.line(columns([
            &row.release.to_string(),
            row.date.unwrap_or("unknown"),
            &resources,
            &functions,
            &row.origin.to_string(),
            &descriptions,
        ]))?;
    }
    Ok(Outcome::Success)
}
