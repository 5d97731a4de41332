//! `azx diff`

use anyhow::{Context as _, Result, bail, ensure};
use clap::ValueEnum;
use itertools::Itertools;

use super::{Context, Outcome, Output, output};
use crate::query::Query;
use crate::query::diff::{Diff, DiffFilters, Options, Scope};
use crate::query::pair::Pair;
use crate::query::release::ReleaseSpec;
use crate::query::search::Resolved;
use crate::render::diff::{Layout, Offers, PULL_REQUEST_LIMIT, markdown, text};
use crate::render::{Line, style};
use crate::schema::{ApiVersion, Member, ReleaseId};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx diff 3.15.0 3.16.0 web:WebApp
  azx diff 2.92.3 3.29.0 network --breaking
  azx diff 3.28.0 latest storage keyvault web:WebApp
  azx diff 3.28.0 3.29.0 --format markdown
  azx diff 2023-01-01 2024-01-01 storage:StorageAccount
  azx diff -r arm 2023-01-01 2024-01-01 Microsoft.Storage/storageAccounts")]
pub struct Args {
    /// A release, or an API version of NAME
    old: String,

    /// The release or API version to compare it with
    new: String,

    /// Resources, functions, namespaces or explicit-version modules [default: everything]
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Show only the changes that can break a program
    #[arg(long)]
    breaking: bool,

    /// Show changed descriptions too
    #[arg(long)]
    docs: bool,

    /// List newly offered API versions under each resource and function, not once per namespace
    #[arg(long)]
    offers: bool,

    /// Exit with 1 if any change is reported
    #[arg(long)]
    exit_code: bool,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Json,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let (pair, scope) = what_to_compare(&args, context)?;
    // An empty answer would read as "nothing breaks".
    ensure!(
        !args.breaking || pair.can_tell_what_breaks(),
        "these shapes are from Azure's catalog, which cannot tell what breaks a Pulumi program; leave out --breaking"
    );
    let undescribed = pair.sources().into_iter().filter(|release| !release.has_descriptions()).dedup().join(" ");
    if args.docs && !undescribed.is_empty() {
        output::warn(&format!("descriptions are not compared until you run `azx fetch {undescribed}`"));
    }
    let mut diff = context.query().diff(&pair, &scope, Options { docs: args.docs, ..Options::default() })?;
    let note = successor_hint(context.query(), &diff, &pair)?.or(pair.note().map(str::to_owned));
    if args.breaking {
        diff = diff.narrowed(&DiffFilters { breaking_only: true, ..DiffFilters::default() });
    }
    let offers = if args.offers { Offers::Listed } else { Offers::suiting(&diff) };
    let format = if args.json { Format::Json } else { args.format };
    match format {
        Format::Text => {
            let layout = Layout::choose(output.width(), &diff);
            output.lines(text(&diff, note.as_deref(), layout, offers))?;
            if offers == Offers::Folded {
                output
                    .lines(vec![Line::styled("--offers lists them for each resource and function.", style::FAINT)])?;
            }
        }
        Format::Markdown => {
            let page = markdown(&diff, note.as_deref(), offers);
            output.verbatim(&page)?;
            if page.chars().count() > PULL_REQUEST_LIMIT {
                output::note("This is more than a GitHub comment holds; narrow it with --breaking or a namespace.");
            }
        }
        Format::Json => {
            note.iter().for_each(|note| output::note(note));
            output.json(&diff)?;
        }
    }
    let outcome = if args.exit_code && !diff.is_empty() { Outcome::Negative } else { Outcome::Success };
    // Freeing it would only delay the exit.
    std::mem::forget(diff);
    Ok(outcome)
}

fn what_to_compare<'a>(args: &Args, context: &'a Context) -> Result<(Pair<'a>, Scope)> {
    let query = context.query();
    let neither = |text| format!("{text:?} is neither a release, like 3.29.0, nor an API version, like 2024-01-01");
    match [&args.old, &args.new].map(|text| (text.parse::<ReleaseSpec>().ok(), ApiVersion::parse(text))) {
        [(Some(old), _), (Some(new), _)] => {
            ensure!(
                ![&old, &new].contains(&&ReleaseId::Arm.into()),
                "Azure's catalog is no release of the provider; compare two of its API versions, as in \
                 `azx diff -r arm 2023-01-01 2024-01-01 Microsoft.Storage/storageAccounts`"
            );
            let (old, new) = (context.resolve(&old)?, context.resolve(&new)?);
            Ok((Pair::Releases(old, new), query.diff_scope(old, new, &args.names)?))
        }
        [(_, Some(old)), (_, Some(new))] => {
            let name = args.names.iter().exactly_one().ok().with_context(|| {
                format!(
                    "API versions belong to a resource; name one, as in `azx diff {old} {new} storage:StorageAccount`"
                )
            })?;
            let Resolved { release, member } = query.resolve(context.release()?, name)?;
            Ok((Pair::Shapes(query.shape_pair(release, member, old, new)?), Scope::All))
        }
        [(None, None), _] => bail!(neither(&args.old)),
        [_, (None, None)] => bail!(neither(&args.new)),
        _ => bail!("{} and {} must be two releases or two API versions, not one of each", args.old, args.new),
    }
}

/// An explicit-version resource is removed under its own token, but its users have somewhere to go.
fn successor_hint<'a>(query: Query<'a>, diff: &Diff, pair: &Pair<'a>) -> Result<Option<String>> {
    let (Ok(entry), &Pair::Releases(old, new)) = (diff.entries().exactly_one(), pair) else { return Ok(None) };
    let (Some(gone), None, Some(version)) = (entry.old, entry.new, entry.token.version) else { return Ok(None) };
    let hint = |successor: &Member| {
        let (name, default) = (successor.token().short(), successor.api_version()?);
        Some(if default == version {
            format!("In {new}, {name} is at that API version.")
        } else {
            format!("In {new}, {name} takes its place; see `azx diff -r {new} {version} {default} {name}`.")
        })
    };
    Ok(query.counterparts(gone, old, new)?.first().and_then(hint))
}
