//! `azx diff`

use anyhow::{Context as _, Result, bail, ensure};
use clap::ValueEnum;

use super::{Context, Outcome, Output, output};
use crate::query::Query;
use crate::query::diff::{Diff, Options, Scope};
use crate::query::pair::Pair;
use crate::query::release::ReleaseSpec;
use crate::query::search::Resolved;
use crate::render::diff::{Layout, markdown, text};
use crate::schema::{ApiVersion, Member, ReleaseId};
use crate::store::Release;

/// GitHub refuses a longer comment or description.
const PULL_REQUEST_LIMIT: usize = 65_536;

/// Show what changed between two releases, or two API versions of a resource
#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx diff 3.15.0 3.16.0 web:WebApp
  azx diff 2.92.3 3.29.0 network --breaking
  azx diff 3.28.0 3.29.0 --format markdown
  azx diff 2023-01-01 2024-01-01 storage:StorageAccount
  azx diff -r arm 2023-01-01 2024-01-01 Microsoft.Storage/storageAccounts")]
pub struct Args {
    /// A release, or an API version of NAME
    old: String,

    /// The release or API version to compare it with
    new: String,

    /// A resource, a function, a namespace or an explicit-version module [default: everything]
    name: Option<String>,

    /// Show only the changes that can break a program
    #[arg(long)]
    breaking: bool,

    /// Show changed descriptions too
    #[arg(long)]
    docs: bool,

    /// Exit with 1 if any change is reported
    #[arg(long)]
    exit_code: bool,

    #[command(flatten)]
    format: FormatArgs,
}

#[derive(clap::Args)]
pub struct FormatArgs {
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Markdown,
    Json,
}

impl FormatArgs {
    pub fn chosen(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let options = Options { docs: args.docs, ..Options::default() };
    let (mut diff, note) = match [&args.old, &args.new].map(|text| (text.parse().ok(), ApiVersion::parse(text))) {
        [(Some(old), _), (Some(new), _)] => of_releases(context, [old, new], args.name.as_deref(), options)?,
        [(_, Some(old)), (_, Some(new))] => of_api_versions(context, [old, new], &args)?,
        [(None, None), _] => bail!(neither(&args.old)),
        [_, (None, None)] => bail!(neither(&args.new)),
        _ => bail!("{} and {} must be two releases or two API versions, not one of each", args.old, args.new),
    };
    if args.breaking {
        diff.keep_breaking();
    }
    match args.format.chosen() {
        Format::Text => {
            let layout = Layout::choose(output.width(), &diff);
            output.lines(text(&diff, note.as_deref(), layout))?;
        }
        Format::Markdown => {
            let page = markdown(&diff, note.as_deref());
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

fn neither(text: &str) -> String {
    format!("{text:?} is neither a release, like 3.29.0, nor an API version, like 2024-01-01")
}

fn of_releases<'a>(
    context: &'a Context,
    [old, new]: [ReleaseSpec; 2],
    name: Option<&str>,
    options: Options,
) -> Result<(Diff<'a>, Option<String>)> {
    let query = context.query();
    ensure!(
        ![&old, &new].contains(&&ReleaseId::Arm.into()),
        "Azure's catalog is no release of the provider; compare two of its API versions, as in \
         `azx diff -r arm 2023-01-01 2024-01-01 Microsoft.Storage/storageAccounts`"
    );
    let (old, new) = (context.resolve(&old)?, context.resolve(&new)?);
    let scope = name.map_or(Ok(Scope::All), |name| query.diff_scope(old, new, name))?;
    warn_of_missing_docs(options, [old, new]);
    let diff = query.diff_releases(old, new, &scope, options)?;
    let note = successor_hint(query, &diff, old, new)?;
    Ok((diff, note))
}

/// An explicit-version resource is removed under its own token, but its users have somewhere to go.
fn successor_hint<'a>(query: Query<'a>, diff: &Diff, old: &'a Release, new: &'a Release) -> Result<Option<String>> {
    let mut entries = diff.entries();
    let (Some(entry), None) = (entries.next(), entries.next()) else { return Ok(None) };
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

fn of_api_versions<'a>(
    context: &'a Context,
    [old, new]: [ApiVersion; 2],
    args: &Args,
) -> Result<(Diff<'a>, Option<String>)> {
    let name = args.name.as_deref().with_context(|| {
        format!("API versions belong to a resource; name one, as in `azx diff {old} {new} storage:StorageAccount`")
    })?;
    let Resolved { release, member } = context.query().resolve(context.release()?, name)?;
    let pair = context.query().shape_pair(release, member, old, new)?;
    // An empty answer would read as "nothing breaks".
    ensure!(
        !args.breaking || Pair::Shapes(pair.clone()).can_tell_what_breaks(),
        "these shapes are from Azure's catalog, which cannot tell what breaks a Pulumi program; leave out --breaking"
    );
    let options = Options { docs: args.docs, ..Options::default() };
    warn_of_missing_docs(options, [pair.old_origin.release(), pair.new_origin.release()]);
    Ok((Diff::of_shapes(member.token().unversioned(), pair.old, pair.new, options), Some(pair.note)))
}

fn warn_of_missing_docs(options: Options, releases: [&Release; 2]) {
    let mut bare: Vec<_> =
        releases.iter().filter(|release| !release.has_descriptions()).map(ToString::to_string).collect();
    bare.dedup();
    if options.docs && !bare.is_empty() {
        output::warn(&format!("descriptions are not compared until you run `azx fetch {}`", bare.join(" ")));
    }
}
