//! `azx completions` and `azx man`. Both rest on the commands' own definitions.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::{Cli, Outcome, Output, complete};
use crate::tui::keys::{self, Scope};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx completions bash > ~/.local/share/bash-completion/completions/azx
  azx completions zsh > ~/.zfunc/_azx      a folder in $fpath
  azx completions fish > ~/.config/fish/completions/azx.fish")]
pub struct CompletionsArgs {
    /// The shell to complete for
    shell: Shell,
}

pub fn completions(args: CompletionsArgs, output: &mut Output) -> Result<Outcome> {
    if let Some(script) = complete::script(args.shell) {
        output.verbatim(script)?;
        return Ok(Outcome::Success);
    }
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "azx", &mut script);
    output.verbatim(&String::from_utf8(script)?)?;
    Ok(Outcome::Success)
}

/// One page for everything, so that a packager installs one file.
pub fn man(output: &mut Output) -> Result<Outcome> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    let mut start = Vec::new();
    page.render_title(&mut start)?;
    page.render_name_section(&mut start)?;
    page.render_synopsis_section(&mut start)?;
    page.render_options_section(&mut start)?;

    let mut rest = Roff::new();
    let preformatted = |roff: &mut Roff, text: String| {
        roff.control("nf", []).text([roman(text)]).control("fi", []);
    };
    rest.control("SH", ["USAGE"]);
    preformatted(&mut rest, command.get_after_help().map(ToString::to_string).unwrap_or_default());
    rest.control("SH", ["COMMANDS"]);
    for subcommand in command.get_subcommands() {
        rest.control("SS", [subcommand.get_name()]);
        preformatted(&mut rest, subcommand.clone().term_width(72).render_help().to_string());
    }
    rest.control("SH", ["KEYS"]);
    for scope in Scope::ALL {
        rest.control("SS", [scope.title()]);
        for binding in keys::bindings(&[scope]) {
            rest.control("TP", []).text([bold(binding.keys)]).text([roman(binding.help)]);
        }
    }
    output.verbatim(&(String::from_utf8(start)? + &rest.render()))?;
    Ok(Outcome::Success)
}
