//! `azx diff`

use anyhow::{Context as _, Result, bail, ensure};
use clap::ValueEnum;

use super::{Context, Outcome, Output, output};
use crate::diff::{Diff, Options, Scope};
use crate::render::diff::{Layout, markdown, text};
use crate::schema::{ApiVersion, Member, ReleaseId, Token};
use crate::store::{Release, Store};
use crate::{lineage, search};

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
    let (mut diff, note) = match [&args.old, &args.new].map(|text| (ReleaseId::parse(text), ApiVersion::parse(text))) {
        [(Some(old), _), (Some(new), _)] => of_releases(&context.store, [old, new], args.name.as_deref(), options)?,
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
    store: &'a Store,
    [old, new]: [ReleaseId; 2],
    name: Option<&str>,
    options: Options,
) -> Result<(Diff<'a>, Option<String>)> {
    ensure!(
        old != ReleaseId::Arm && new != ReleaseId::Arm,
        "Azure's catalog is no release of the provider; compare two of its API versions, as in \
         `azx diff -r arm 2023-01-01 2024-01-01 Microsoft.Storage/storageAccounts`"
    );
    let (old, new) = (store.get(&old)?, store.get(&new)?);
    let scope = name.map_or(Ok(Scope::All), |name| scope(store, old, new, name))?;
    warn_of_missing_docs(options, [old, new]);
    let diff = Diff::of_releases(store, old, new, &scope, options)?;
    let note = heir_of_explicit_version(&diff, old, new)?;
    Ok((diff, note))
}

/// An explicit-version resource is removed under its own token, but its users have somewhere to go.
fn heir_of_explicit_version(diff: &Diff, old: &Release, new: &Release) -> Result<Option<String>> {
    let mut entries = diff.entries();
    let (Some(entry), None) = (entries.next(), entries.next()) else { return Ok(None) };
    let (Some(gone), None, Some(version)) = (entry.old, entry.new, entry.token.version) else { return Ok(None) };
    let hint = |heir: &Member| {
        let (name, default) = (heir.token().short(), heir.api_version()?);
        Some(match default == version {
            true => format!("In {new}, {name} is at that API version."),
            false => format!("In {new}, {name} takes its place; see `azx diff -r {new} {version} {default} {name}`."),
        })
    };
    Ok(lineage::counterparts(gone, old, new)?.first().and_then(hint))
}

fn of_api_versions<'a>(
    context: &'a Context,
    [old, new]: [ApiVersion; 2],
    args: &Args,
) -> Result<(Diff<'a>, Option<String>)> {
    let name = args.name.as_deref().with_context(|| {
        format!("API versions belong to a resource; name one, as in `azx diff {old} {new} storage:StorageAccount`")
    })?;
    let (release, member) = context.member(name)?;
    let pair = lineage::shape_pair(&context.store, release, member, old, new)?;
    // An empty answer would read as "nothing breaks".
    ensure!(
        !(args.breaking && pair.is_from_catalog()),
        "these shapes are from Azure's catalog, which cannot tell what breaks a Pulumi program; leave out --breaking"
    );
    let options = Options { docs: args.docs, ..Options::default() };
    warn_of_missing_docs(options, [pair.old_origin.release(), pair.new_origin.release()]);
    Ok((Diff::of_shapes(member.token().unversioned(), pair.old, pair.new, options), Some(pair.note)))
}

fn warn_of_missing_docs(options: Options, releases: [&Release; 2]) {
    let mut bare: Vec<_> = releases.iter().filter(|it| !it.has_descriptions()).map(ToString::to_string).collect();
    bare.dedup();
    if options.docs && !bare.is_empty() {
        output::warn(&format!("descriptions are not compared until you run `azx fetch {}`", bare.join(" ")));
    }
}

/// NAME may be in either release alone.
fn scope(store: &Store, old: &Release, new: &Release, name: &str) -> Result<Scope> {
    let namespaces = [old.namespaces()?, new.namespaces()?].concat();
    let is_namespace = |name: &str| namespaces.iter().any(|known| known.eq_ignore_ascii_case(name));
    if namespaces.contains(&name) {
        return Ok(Scope::Namespace(name.to_owned()));
    }
    if let Some((namespace, version)) = name.split_once('/')
        && let Some(version) = ApiVersion::parse(version).filter(|_| is_namespace(namespace))
    {
        let members = [old.explicit_members(namespace)?, new.explicit_members(namespace)?].concat();
        let is_held = members.iter().any(|member| member.explicit_version() == Some(version));
        ensure!(is_held, "neither {old} nor {new} has the module {name}; leave out the API version");
        return Ok(Scope::Module(namespace.to_owned(), version));
    }
    if let Some(token) = Token::parse(name)
        && let Some(member) = old.member(&token)?.or(new.member(&token)?)
    {
        return Ok(Scope::member(member.token()));
    }
    match [new, old].map(|release| search::resolve(store, release, name)) {
        [Err(_), Err(_)] if is_namespace(name) => Ok(Scope::Namespace(name.to_owned())),
        [Err(error), Err(_)] => Err(error),
        found => Ok(Scope::Members(found.into_iter().flatten().map(Member::token).collect())),
    }
}
