//! `azx search`

use std::num::NonZeroUsize;

use anyhow::Result;
use serde::Serialize;

use super::{Context, Outcome, Output, output};
use crate::render::layout::thousands;
use crate::render::search::{self as render, Rows};
use crate::schema::{ApiVersion, Kind, ReleaseId, Side, Token};
use crate::search::{Hit, Mode, Reason, Results, Searcher};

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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    token: &'a Token,
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<Side>,
    #[serde(skip_serializing_if = "Option::is_none")]
    api_version: Option<ApiVersion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<&'a ReleaseId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_from: Option<&'a Token>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<String>,
}

fn row(hit: &Hit) -> Row<'_> {
    let property = hit.property.as_ref();
    let other = hit.other_version();
    Row {
        token: &hit.token,
        kind: hit.kind,
        path: property.map(|property| property.path.as_str()),
        side: property.map(|property| property.side),
        api_version: other.map(|other| other.version),
        source: other.map(|other| &other.source),
        moved_from: match &hit.reason {
            Some(Reason::MovedFrom(token)) => Some(token),
            _ => None,
        },
        why: hit.reason.as_ref().map(Reason::to_string),
    }
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let (query, release) = (args.query.join(" "), context.release()?);
    let mode = if args.properties { Mode::Properties } else { Mode::Members };
    let searcher = Searcher::new(&context.store, release);
    let mut results = searcher.search(&query, mode, args.limit.get())?;
    let elsewhere = if results.is_doubtful() { searcher.elsewhere(&query, mode)? } else { None };
    if results.is_loose && elsewhere.as_ref().is_some_and(|found| found.is_sure) {
        results = Results::default();
    }
    if args.json {
        output.json(&results.hits.iter().map(row).collect::<Vec<_>>())?;
    } else {
        let rows = Rows::new(&results.hits, &query, output.width());
        output.lines(results.hits.iter().map(|hit| rows.line(hit)))?;
    }
    output.flush()?;
    let place = if release.is_catalog() { "Azure's catalog".to_owned() } else { format!("release {release}") };
    match elsewhere {
        Some(found) if results.total > 0 => {
            output::note(&format!("Also, {}; add `-r {}` to see it.", render::elsewhere(&found), found.release));
        }
        Some(found) => output::note(&format!(
            "Not in {place}, but {}; add `-r {}` to see it.",
            render::elsewhere(&found),
            found.release
        )),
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
