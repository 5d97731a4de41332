//! `azx` without a command: the explorer.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Context, Outcome, Output};
use crate::host::fetch::machine;
use crate::host::stack;
use crate::query::release::ReleaseSpec;
use crate::render::Look;
use crate::tui::{self, App, Mouse, Setup};

#[derive(clap::Args)]
pub struct Args {
    /// What to search for as the explorer opens
    query: Vec<String>,

    /// Open at what an upgrade does to the stack in this output of `pulumi stack export`
    #[arg(long, value_name = "FILE", conflicts_with = "query")]
    stack: Option<PathBuf>,

    /// The stack's current release [default: the one that the file names]
    #[arg(long, value_name = "RELEASE", requires = "stack")]
    from: Option<ReleaseSpec>,

    /// The release to compare the stack with [default: the newest stable one]
    #[arg(long, value_name = "RELEASE", requires = "stack")]
    to: Option<ReleaseSpec>,

    /// Leave the mouse to the terminal, for selecting text
    #[arg(long, env = "AZX_NO_MOUSE", value_parser = clap::builder::FalseyValueParser::new())]
    no_mouse: bool,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb,
        "the explorer needs a terminal; in a script or a pipe use `azx search QUERY`, and see `azx --help` for the other commands"
    );
    let setup = Setup {
        locations: context.locations.clone(),
        detection: context.detection().cloned(),
        pulumi_home: machine::pulumi_home(),
        look: Look::from_env(),
        mouse: if args.no_mouse { Mouse::Free } else { Mouse::Captured },
    };
    let mut app = App::new(context.query(), context.release_or_newest()?, setup, &args.query.join(" "));
    if let Some(path) = &args.stack {
        let to = context.resolve_to_check(&args.to.unwrap_or(ReleaseSpec::Latest))?;
        let from = args.from.map(|spec| context.resolve_to_check(&spec)).transpose()?;
        app = app.with_stack(stack::open(path)?, from, to);
    }
    let exit = tui::run(app)?;
    for code in &exit.unexported {
        super::output::note("This was neither copied nor saved:");
        output.verbatim(&format!("{code}\n"))?;
        output.flush()?;
    }
    if let Some(text) = exit.text {
        output.verbatim(&format!("{}\n", text.trim_end()))?;
    }
    output.flush()?;
    ensure!(exit.unsaved.is_empty(), exit.unsaved.join("; "));
    Ok(Outcome::Exit(exit.code))
}
