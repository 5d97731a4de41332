//! `azx search`

use std::num::NonZeroUsize;

use anyhow::Result;

use super::{Context, Outcome, Output, output};
use crate::query::search::{Mode, SearchRequest};
use crate::render::layout::thousands;
use crate::render::search::{self as render, Rows};

/// Find resources and functions, or property paths, best first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx search aks node pool
  azx search azurerm_service_plan
  azx search Microsoft.Web/sites --limit 1 --json
  azx search '^storage' '!list'
  azx search --properties aks oidc")]
pub struct Args {
    /// Words, an abbreviation, a token, a Terraform name or an ARM type; also 'exact, ^prefix, suffix$ and !not
    #[arg(required = true)]
    query: Vec<String>,

    /// Search property paths; some of the words may name the resource
    #[arg(short, long)]
    properties: bool,

    /// The most hits to print
    #[arg(short = 'n', long, value_name = "N", default_value = "20")]
    limit: NonZeroUsize,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let release = context.release()?;
    let mode = if args.properties { Mode::Properties } else { Mode::Members };
    let request = SearchRequest { release, text: args.query.join(" "), mode, limit: args.limit.get() };
    let answer = context.query().search(&request)?;
    let results = &answer.results;
    if args.json {
        output.json(&answer)?;
    } else {
        let rows = Rows::new(&results.hits, &request.text, output.width());
        output.lines(results.hits.iter().map(|hit| rows.line(hit)))?;
    }
    output.flush()?;
    let place = if release.is_catalog() { "Azure's catalog".to_owned() } else { format!("release {release}") };
    match &answer.elsewhere {
        Some(found) => {
            let lead = if results.total > 0 { "Also,".to_owned() } else { format!("Not in {place}, but") };
            output::note(&format!("{lead} {}; add `-r {}` to see it.", render::elsewhere(found), found.release));
        }
        None if results.total == 0 => {
            let advice = match mode {
                Mode::Members => "Try fewer words, or `--properties` if it is a property.",
                Mode::Properties if context.store.catalog().is_some() => "Try fewer letters.",
                Mode::Properties => "Try fewer letters, or run `azx fetch arm` to search every API version.",
            };
            output::note(&format!("Nothing in {place} matches. {advice}"));
        }
        None if results.total > results.hits.len() && !args.json && output.width().is_some() => {
            output::note(&format!("{} more; `--limit` shows them.", thousands(results.total - results.hits.len())));
        }
        None => {}
    }
    Ok(if results.total == 0 { Outcome::Negative } else { Outcome::Success })
}
