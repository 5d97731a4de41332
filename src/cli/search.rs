//! `azx search`

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;

use anyhow::{Context as _, Result, ensure};

use super::{Context, Outcome, Output, output};
use crate::import::decode;
use crate::query::search::{MAX_TEXT_BYTES, Mode, SearchAnswer, SearchRequest, Subject};
use crate::render::layout::{thousands, wrap_if};
use crate::render::paste;
use crate::render::search::{self as render, Rows};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx search aks node pool
  azx search azurerm_service_plan
  azx search Microsoft.Web/sites --limit 1 --json
  azx search web.SiteConfigArgs
  azx search aks AzureLinux3
  azx search '^storage' '!list'
  azx search --properties aks oidc
  npx tsc --noEmit | azx search -")]
pub struct Args {
    /// Words, a name in any SDK's spelling, a Terraform name, an ARM type or a pasted line; also 'exact, ^prefix,
    /// suffix$ and !not. `-` reads standard input
    #[arg(required = true)]
    query: Vec<String>,

    /// Search only property paths; some of the words may name the resource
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
    let mode = if args.properties { Mode::Properties } else { Mode::All };
    let text = if args.query == ["-"] { read_standard_input()? } else { args.query.join(" ") };
    let request = SearchRequest { release, text, mode, limit: args.limit.get() };
    let answer = context.query().search(&request)?;
    let results = &answer.results;
    let diagnosis = answer.diagnosis.iter().flat_map(paste::lines);
    if args.json {
        output.json(&answer)?;
        diagnosis.for_each(|line| output::note(&line.to_string()));
    } else {
        let width = output.width();
        output.lines(diagnosis.flat_map(|line| wrap_if(line, width, 2)))?;
        if answer.diagnosis.is_some() && results.total > 0 {
            output.line(String::new())?;
        }
        let query = if answer.diagnosis.is_some() || !output.has_color() { "" } else { &request.text };
        output.lines(Rows::new(&results.hits, query, width).lines(&results.hits))?;
    }
    output.flush()?;
    notes(&answer, &request, context).iter().for_each(|note| output::note(note));
    if results.total > results.hits.len() && !args.json && output.width().is_some() {
        output::note(&format!("{} more; `--limit` shows them.", thousands(results.total - results.hits.len())));
    }
    Ok(if results.total == 0 { Outcome::Negative } else { Outcome::Success })
}

fn read_standard_input() -> Result<String> {
    ensure!(!io::stdin().is_terminal(), "standard input is a terminal; pipe a message into `azx search -`");
    let bytes = decode::read_utf8(io::stdin().lock(), MAX_TEXT_BYTES).context("cannot read standard input")?;
    ensure!(
        bytes.len() <= MAX_TEXT_BYTES,
        "standard input is over the limit of {} KiB; pass only the lines with the error",
        MAX_TEXT_BYTES >> 10
    );
    let text = String::from_utf8_lossy(&bytes).trim().replace("\r\n", "\n");
    ensure!(!text.is_empty(), "standard input is empty; many tools write their errors elsewhere, so add `2>&1`");
    Ok(text)
}

/// What the hits do not show, with the next step.
fn notes(answer: &SearchAnswer, request: &SearchRequest, context: &Context) -> Vec<String> {
    let (release, results) = (request.release, &answer.results);
    let place = release.id().title();
    let mut notes = Vec::from_iter(results.subject.as_ref().map(render::subject));
    if let Some(Subject::UnknownArmType { is_in_catalog: None, .. }) = results.subject {
        notes.push("After `azx fetch arm`, azx can tell.".to_owned());
    }
    if answer.diagnosis.is_none()
        && let Some(best) = results.hits.first().filter(|_| !release.is_catalog())
        && let Some(other) = best.other_version()
    {
        let token = best.token.short();
        notes.push(format!("`azx snippet {token} --api {}` shows how to use that API version.", other.version));
    }
    if let Some(found) = &answer.elsewhere {
        let lead = if results.total > 0 { "Also,".to_owned() } else { format!("Not in {place}, but") };
        notes.push(format!("{lead} {}; add `-r {}` to see it.", render::elsewhere(found), found.release));
    }
    if notes.is_empty() && results.total == 0 && answer.diagnosis.is_none() {
        let other_way = context.store.catalog().map_or(", or run `azx fetch arm` to search every API version", |_| "");
        notes.push(format!("Nothing in {place} matches. Try fewer words{other_way}."));
    }
    notes
}
