//! The command line. Each command has a file with its arguments and its output.

mod check;
mod complete;
mod context;
mod convert;
mod diff;
mod explore;
mod export;
mod fetch;
mod import;
mod list;
mod manual;
mod output;
mod remedy;
mod remove;
mod search;
mod show;
mod snippet;
mod timeline;

use std::mem::ManuallyDrop;
use std::process::ExitCode;
#[cfg(unix)]
use std::sync::{Arc, atomic::AtomicBool};

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::query::release::ReleaseSpec;
use context::Context;
use output::Output;

const AFTER_HELP: &str = "Examples:
  azx                                  open the explorer; ? lists its keys
  azx storage account                  open it at a search
  azx search azurerm_service_plan      which resource is this?
  azx timeline web:WebApp --path clientAffinityProxyEnabled
  azx diff 3.15.0 3.16.0 --breaking
  pulumi stack export | azx check - --to 3.29.0

Environment:
  AZX_CACHE_DIR   the folder for fetched and imported releases
  AZX_SHARED_DIR  read-only folders of packs [default: /usr/local/share/azx]
  AZX_CLIPBOARD   auto, system, osc52, tmux or none
  AZX_ASCII       1 draws with ASCII only, 0 with Unicode [default: by locale]
  NO_COLOR        turns colour off

Exit codes: 0; 1 for no match, a difference under --exit-code or a check that fails; 2 for an error.";

/// Explore Pulumi's azure-native provider: search, property trees, timelines, diffs and snippets
#[derive(Parser)]
#[command(name = "azx", version, max_term_width = 100, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    explore: explore::Args,

    /// The release to look at, `latest`, or `arm` for Azure's catalog [default: the project's, else the newest stable one]
    #[arg(short, long, global = true)]
    release: Option<ReleaseSpec>,
}

// Deferred, so that a run builds only its own command's arguments.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Find resources, functions, properties, types and values, or explain a pasted error
    Search(search::Args),
    /// Print the property tree of a resource or function, or one property in full
    Show(show::Args),
    /// Show a resource along API versions and releases, or where one property exists
    Timeline(timeline::Args),
    /// Show what changed between two releases, or two API versions of a resource
    Diff(diff::Args),
    /// Print code that creates resources or calls functions
    Snippet(snippet::Args),
    /// Turn ARM JSON or Bicep into Pulumi code
    Convert(convert::Args),
    /// Find what is wrong in a program, or what an upgrade breaks or replaces, and exit with 1 if anything is
    Check(check::Args),
    /// List the releases held
    List(list::Args),
    /// Get releases, with their descriptions, or Azure's catalog: from this machine, or else by download
    Fetch(fetch::Args),
    /// Read a wheel, sdist, SDK folder, schema.json, ARM catalog or pack into the cache
    Import(import::Args),
    /// Write releases to one pack, to carry to another machine
    Export(export::Args),
    /// Delete releases from the cache
    Remove(remove::Args),
    /// Print a shell's completion script
    Completions(manual::CompletionsArgs),
    /// Print the man page
    #[command(after_help = "Examples:\n  azx man > /usr/local/share/man/man1/azx.1")]
    Man,
}

/// How a command that did not fail ends.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Success,
    /// No match, a difference under `--exit-code`, or a check that fails.
    Negative,
    /// The explorer ended, perhaps on a signal.
    Exit(u8),
}

pub fn main() -> ExitCode {
    if let Some(code) = crate::host::clipboard::serve_if_asked() {
        return code;
    }
    if let Some(candidates) = complete::answer_if_asked() {
        let mut output = Output::new();
        return output
            .verbatim(&candidates)
            .and_then(|()| output.flush())
            .map_or(ExitCode::from(2), |()| ExitCode::SUCCESS);
    }
    // A write past `ulimit -f` then fails with an error that can be explained, instead of killing azx.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::default()));
    let cli = Cli::parse();
    // Freeing what was decoded would only delay the exit.
    let context = &*ManuallyDrop::new(Context::new(cli.release.clone()));
    let mut output = Output::new();
    let result = run(cli, context, &mut output).and_then(|outcome| output.flush().map(|()| outcome));
    context.report_problems(result.as_ref().err());
    match result {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Negative) => ExitCode::from(1),
        Ok(Outcome::Exit(code)) => ExitCode::from(code),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli, context: &Context, output: &mut Output) -> Result<Outcome> {
    // The allocator keeps freed memory for a second, which would take these near or past their memory budget.
    #[cfg(target_os = "linux")]
    if matches!(cli.command, None | Some(Command::Fetch(_) | Command::Import(_))) {
        const PURGE_DELAY_MS: std::ffi::c_long = 10;
        mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, PURGE_DELAY_MS);
    }
    match cli.command {
        None => explore::run(cli.explore, context, output),
        Some(Command::Search(args)) => search::run(args, context, output),
        Some(Command::Show(args)) => show::run(args, context, output),
        Some(Command::Timeline(args)) => timeline::run(args, context, output),
        Some(Command::Diff(args)) => diff::run(args, context, output),
        Some(Command::Snippet(args)) => snippet::run(args, context, output),
        Some(Command::Convert(args)) => convert::run(args, context, output),
        Some(Command::Check(args)) => check::run(args, context, output),
        Some(Command::List(args)) => list::run(args, context, output),
        Some(Command::Fetch(args)) => fetch::run(args, context, output),
        Some(Command::Import(args)) => import::run(args, context, output),
        Some(Command::Export(args)) => export::run(args, context, output),
        Some(Command::Remove(args)) => remove::run(args, context, output),
        Some(Command::Completions(args)) => manual::completions(args, output),
        Some(Command::Man) => manual::man(output),
    }
}
