//! `azx check`

mod fix;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use clap::ValueEnum;
use itertools::Itertools;

use super::{Context, Outcome, Output, output, remedy};
use crate::host::project::Detection;
use crate::host::{sources, stack};
use crate::query::check::{CheckedStack, Checkup, Refused, Stack};
use crate::query::release::ReleaseSpec;
use crate::render::check::{Outputs, annotations, markdown, nothing_found, sarif, text};
use crate::schema::text::clean_line;
use crate::store::Release;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx check
  azx check infra --to latest
  azx check --to 3.29.0 --fix
  azx check --to 3.29.0 --format sarif > azx.sarif
  pulumi stack export | azx check . - --to 3.29.0
  azx check ~/.pulumi/stacks/shop/prod.json --from 2.92.3 --to 3.29.0")]
pub struct Args {
    /// A folder, a source file, the output of `pulumi stack export`, a local backend's checkpoint, or - for a
    /// stack on standard input
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// The release to upgrade to, which a stack needs [default: check source against its own release]
    #[arg(long, value_name = "RELEASE")]
    to: Option<ReleaseSpec>,

    /// The release in use [default: each project's own, and that of each resource's provider in a stack]
    #[arg(long, value_name = "RELEASE")]
    from: Option<ReleaseSpec>,

    #[command(flatten)]
    fix: fix::Args,

    /// List a stack's outputs that are gone, rather than count them
    #[arg(long)]
    outputs: bool,

    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Text,
    /// For a pull request
    Markdown,
    Json,
    /// For code scanning
    Sarif,
    /// Annotations of GitHub Actions
    Github,
}

/// The releases that the arguments name.
#[derive(Clone, Copy)]
struct Releases<'a> {
    from: Option<&'a Release>,
    to: Option<&'a Release>,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let (folders, exports): (Vec<_>, Vec<_>) =
        args.paths.iter().unique().cloned().partition(|path| sources::is_source(path));
    let releases = Releases { from: resolve(args.from.as_ref(), context)?, to: resolve(args.to.as_ref(), context)? };
    let stacks: Vec<_> = exports.iter().map(|path| read_stack(path, releases.to)).try_collect()?;
    // For source, `-r` names the release too. A stack has always said its own.
    let source_releases =
        Releases { from: resolve(args.from.as_ref().or(context.requested.as_ref()), context)?, ..releases };

    let (mut checkup, detections) = check_source(&folders, source_releases, context)?;
    for (path, stack) in exports.iter().zip(&stacks) {
        checkup.stacks.push(check_stack(path, stack, releases, context)?);
    }
    let has_source = !(checkup.programs.is_empty() && checkup.refused.is_empty() && checkup.unread.is_empty());
    let format = if args.json { Format::Json } else { args.format };
    // Text and Markdown say so themselves, unless a stack's report takes their place.
    if !folders.is_empty() && !has_source && (!stacks.is_empty() || matches!(format, Format::Json | Format::Sarif)) {
        output::note(&nothing_found());
    }
    if args.fix.is_asked() {
        ensure!(!folders.is_empty(), "a stack cannot be fixed; name the folder of its program");
    }
    let aftermath = args.fix.run(&mut checkup, &detections, source_releases, context, output)?;
    let outputs = if args.outputs { Outputs::Listed } else { Outputs::Counted };
    match format {
        _ if args.fix.diff => {}
        Format::Text => output.lines(text(&checkup, output.width(), outputs))?,
        Format::Markdown => output.verbatim(&markdown(&checkup, outputs))?,
        Format::Json => output.json(&checkup)?,
        Format::Sarif => output.json(&sarif(&checkup, outputs))?,
        Format::Github => output.verbatim(&annotations(&checkup, outputs))?,
    }
    for remark in aftermath {
        output.flush()?;
        output::note(&remark);
    }
    if !checkup.refused.is_empty() {
        output.flush()?;
        let folder = |refused: &Refused| {
            if refused.folder == "." { "this project".to_owned() } else { clean_line(&refused.folder).into_owned() }
        };
        bail!(
            checkup
                .refused
                .iter()
                .map(|refused| format!("cannot check {}: {}", folder(refused), refused.message))
                .join("\n")
        );
    }
    // Freeing it would only delay the exit.
    Ok(if ManuallyDrop::new(checkup).fails() { Outcome::Negative } else { Outcome::Success })
}

fn resolve<'a>(spec: Option<&ReleaseSpec>, context: &'a Context) -> Result<Option<&'a Release>> {
    spec.map(|spec| context.resolve_to_check(spec)).transpose()
}

/// Reads and checks the programs at `paths`. The second result has the project of each checked program.
fn check_source(
    paths: &[PathBuf],
    releases: Releases,
    context: &Context,
) -> Result<(Checkup<'static>, Vec<Detection>)> {
    let found = if paths.is_empty() { sources::Found::default() } else { sources::find(paths, Path::new("."))? };
    if releases.from.is_none() {
        for problem in found.projects.iter().flat_map(|sources| &sources.detection.problems) {
            output::warn(&format!("{problem}; --from names the release"));
        }
    }
    found.check(context.query(), releases.from, releases.to, |error| Ok(remedy::explain(&error)))
}

fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn read_stack(path: &Path, to: Option<&Release>) -> Result<Stack> {
    if !is_standard_input(path) {
        path.metadata().with_context(|| format!("cannot open {}", path.display()))?;
    }
    let Some(to) = to else {
        bail!(
            "{} is no folder or source file; to check it as a stack, name a release, as in --to latest",
            path.display()
        );
    };
    if !is_standard_input(path) {
        return stack::open(path);
    }
    ensure!(!io::stdin().is_terminal(), "nothing is piped in; run `pulumi stack export | azx check - --to {to}`");
    stack::read(io::stdin().lock(), "standard input")
}

fn check_stack<'s>(path: &Path, stack: &'s Stack, releases: Releases, context: &Context) -> Result<CheckedStack<'s>> {
    if let (Some(from), Ok(Some(own))) = (releases.from, context.query().stack_release(stack))
        && own != from
    {
        output::warn(&format!(
            "the stack itself uses {own}, which is held; with --from, changes since then may be missed"
        ));
    }
    let to = releases.to.context("a stack needs --to")?;
    let report = context.query().check(stack, releases.from, to, context.language())?;
    let file = (!is_standard_input(path)).then(|| sources::shown_path(path));
    Ok(CheckedStack { file, report })
}
