//! The command line. Each command has a file with its arguments and its output.

mod check;
mod context;
mod diff;
mod export;
mod fetch;
mod import;
mod list;
mod output;
mod remove;
mod search;
mod show;
mod snippet;
mod timeline;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::schema::ReleaseId;
use context::Context;
use output::Output;

/// Explore Pulumi's azure-native provider: search, property trees, timelines, diffs and snippets
#[derive(Parser)]
#[command(name = "azx", version, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    /// The release to look at, or `arm` for Azure's catalog [default: the project's, else the newest stable one]
    #[arg(short, long, global = true)]
    release: Option<ReleaseId>,
}

#[derive(Subcommand)]
enum Command {
    Search(search::Args),
    Show(show::Args),
    Timeline(timeline::Args),
    Diff(diff::Args),
    Snippet(snippet::Args),
    Check(check::Args),
    List(list::Args),
    Fetch(fetch::Args),
    Import(import::Args),
    Export(export::Args),
    Remove(remove::Args),
}

/// How a command that did not fail ends.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Success,
    /// No match, a difference under `--exit-code`, or a breaking finding.
    Negative,
}

pub fn main() -> ExitCode {
    if let Some(code) = crate::clipboard::serve_if_asked() {
        return code;
    }
    let cli = Cli::parse();
    let context = Context::new(cli.release);
    let mut output = Output::new();
    let result = run(cli.command, &context, &mut output).and_then(|outcome| output.flush().map(|()| outcome));
    context.report_problems(result.as_ref().err());
    // Freeing every decoded block would only delay the exit.
    std::mem::forget(context);
    match result {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Negative) => ExitCode::from(1),
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}

fn run(command: Option<Command>, context: &Context, output: &mut Output) -> Result<Outcome> {
    match command {
        None => anyhow::bail!("name a command; `azx --help` lists them"),
        Some(Command::Search(args)) => search::run(args, context, output),
        Some(Command::Show(args)) => show::run(args, context, output),
        Some(Command::Timeline(args)) => timeline::run(args, context, output),
        Some(Command::Diff(args)) => diff::run(args, context, output),
        Some(Command::Snippet(args)) => snippet::run(args, context, output),
        Some(Command::Check(args)) => check::run(args, context, output),
        Some(Command::List(args)) => list::run(args, context, output),
        Some(Command::Fetch(args)) => fetch::run(args, context, output),
        Some(Command::Import(args)) => import::run(args, context, output),
        Some(Command::Export(args)) => export::run(args, context, output),
        Some(Command::Remove(args)) => remove::run(args, context, output),
    }
}
