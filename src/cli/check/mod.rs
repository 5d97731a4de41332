//! `azx check`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::diff::{Format, FormatArgs};
use super::{Context, Outcome, Output, output};
use crate::host::stack;
use crate::query::release::ReleaseSpec;
use crate::render::check::{Outputs, markdown, text};
use crate::schema::ReleaseId;

/// Show what an upgrade does to one stack, and exit with 1 if it breaks or may replace anything
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pulumi stack export | azx check - --to 3.29.0
  azx check stack.json --to 3.29.0 --format markdown
  azx check ~/.pulumi/stacks/shop/prod.json --from 2.92.3 --to 3.29.0")]
pub struct Args {
    /// The output of `pulumi stack export`, a local backend's checkpoint file, or - for standard input
    file: PathBuf,

    /// The release to upgrade to
    #[arg(long, value_name = "RELEASE")]
    to: ReleaseSpec,

    /// The release in use [default: that of each resource's provider in FILE]
    #[arg(long, value_name = "RELEASE")]
    from: Option<ReleaseSpec>,

    /// List the outputs that are gone, rather than count them
    #[arg(long)]
    outputs: bool,

    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let release = |spec: &ReleaseSpec| {
        let release = context.resolve_to_check(spec)?;
        let is_release = matches!(release.id(), ReleaseId::Provider(_)) || release.is_part();
        ensure!(is_release, "{spec} is not a release of the provider; name one like 3.29.0");
        Ok(release)
    };
    let (from, to) = (args.from.as_ref().map(release).transpose()?, release(&args.to)?);
    let stack = if args.file.as_os_str() == "-" {
        ensure!(!io::stdin().is_terminal(), "nothing is piped in; run `pulumi stack export | azx check - --to {to}`");
        stack::read(io::stdin().lock(), "standard input")?
    } else {
        stack::open(&args.file)?
    };
    if let (Some(from), Ok(Some(own))) = (from, context.query().stack_release(&stack))
        && own != from
    {
        output::warn(&format!(
            "the stack itself uses {own}, which is held; with --from, changes since then may be missed"
        ));
    }
    let report = context.query().check(&stack, from, to, context.language())?;
    let outputs = if args.outputs { Outputs::Listed } else { Outputs::Counted };
    match args.format.chosen() {
        Format::Text => output.lines(text(&report, output.width(), outputs))?,
        Format::Markdown => output.verbatim(&markdown(&report, outputs))?,
        Format::Json => output.json(&report)?,
    }
    Ok(if report.fails() { Outcome::Negative } else { Outcome::Success })
}
