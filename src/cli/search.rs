//! `azx search`

use anyhow::{Result, bail};

use super::{Context, Outcome, Output};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Context, _: &mut Output) -> Result<Outcome> {
    bail!("this command is not built yet")
}
