//! `azx fetch`

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context as _, Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use signal_hook::consts::signal::{self, SIGINT};

use super::import::{each_in_turn, report};
use super::{Context, Outcome, Output, output};
use crate::host::fetch::machine::Machine;
use crate::host::fetch::{Arrival, Job, NoWheel, Part, Plan, Progress, Source, Target, fetch};
use crate::query::release::ReleaseSpec;
use crate::schema::ReleaseId;
use crate::store::Store;

#[cfg(unix)]
const STOPPING_SIGNALS: &[i32] = &[SIGINT, signal::SIGTERM, signal::SIGHUP];
#[cfg(not(unix))]
const STOPPING_SIGNALS: &[i32] = &[SIGINT, signal::SIGTERM];

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  azx fetch\n  azx fetch latest\n  azx fetch 2.72.0 3.6.0a1749688449 arm\n  \
                        azx fetch 3.29.0 --source schema\n\n\
                        Mirrors:\n  AZX_SCHEMA_URL  replaces the address that holds vX.Y.Z/provider/.../schema.json\n  \
                        AZX_ARM_URL     replaces the address of the catalog's archive")]
pub struct Args {
    /// A release such as 3.29.0, `latest`, or `arm` for Azure's type catalog
    /// [default: whatever is missing of the descriptions and flags of the release in use, and the catalog]
    #[arg(value_name = "RELEASE")]
    targets: Vec<Target>,

    /// Where a release comes from [default: the first of these that has it]
    #[arg(long, requires = "targets")]
    source: Option<Source>,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let cache = context.cache()?;
    let machine = Machine::new(context.detection());
    // The first signal stops pip or Pulumi and tidies up; a second one ends azx at once.
    let cancel = Arc::new(AtomicBool::new(false));
    for &signal in STOPPING_SIGNALS {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&cancel))?;
        signal_hook::flag::register(signal, Arc::clone(&cancel))?;
    }
    let get = |target, source| {
        let is_drawn = std::io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let bar = if is_drawn { ProgressBar::no_length() } else { ProgressBar::hidden() };
        let job = Job { cache: &cache, machine: &machine, progress: &|progress| show(&bar, progress), cancel: &cancel };
        let result = fetch(target, source, &job);
        bar.finish_and_clear();
        if result.is_err() && cancel.load(Ordering::Relaxed) {
            signal_hook::low_level::emulate_default_handler(SIGINT)?;
        }
        result
    };
    if args.targets.is_empty() {
        return get_everything(get, context, output);
    }
    each_in_turn(&args.targets.into_iter().unique().collect_vec(), |&target| {
        match get(target, args.source.unwrap_or(Source::Any)) {
            Err(error) if error.is::<NoWheel>() => {
                Err(anyhow!("{error:#}; `--source schema` gets its schema.json instead"))
            }
            result => tell(&result?, output),
        }
    })
}

fn get_everything(
    get: impl Fn(Target, Source) -> Result<Arrival>,
    context: &Context,
    output: &mut Output,
) -> Result<Outcome> {
    let release = release_in_use(context)?;
    let mut plan = Plan::new(release, Part::Descriptions);
    let held = || Store::open(&context.locations);
    while let Some((part, target, source)) = plan.next(&held()) {
        if let Some(arrival) = plan.record(part, get(target, source)) {
            tell(&arrival, output)?;
        }
    }
    let mut failures = plan.failures(&held());
    let Some(last) = failures.pop() else {
        output.line(format!("The descriptions and replacement flags of {release} are held, and Azure's catalog"))?;
        return Ok(Outcome::Success);
    };
    failures.iter().for_each(output::error);
    Err(last)
}

/// That of `-r`, else the project's, whether it is held or not, else the newest one held.
fn release_in_use(context: &Context) -> Result<Target> {
    match (&context.requested, context.unmet_requirement()) {
        (Some(ReleaseSpec::Id(ReleaseId::Provider(version))), _) => Ok(Target::Release(*version)),
        (None, Some(wanted)) => Target::meeting(wanted)
            .with_context(|| format!("this project uses {wanted}; name a release in that range to fetch")),
        _ => {
            let version = context.release_or_newest()?.id().version();
            version.map(Target::Release).context("`azx fetch arm` gets the catalog")
        }
    }
}

fn tell(Arrival { saved, local_source, passed_over }: &Arrival, output: &mut Output) -> Result<()> {
    passed_over.iter().for_each(|why| output::warn(why));
    report("Fetched", saved, output)?;
    if let Some(source) = local_source {
        output.line(format!("It came from {source}, with no download"))?;
    }
    output.flush()
}

/// Each step gets a line, and in a terminal a bar below it.
fn show(bar: &ProgressBar, Progress { step, received, total }: Progress) {
    if bar.message() != step {
        bar.suspend(|| output::note(&step));
        bar.set_message(step);
    }
    let template = match (received, total) {
        (0, _) => "  {spinner}",
        (_, None) => "  {spinner} {decimal_bytes}",
        (_, Some(_)) => "  [{bar:30}] {decimal_bytes} of {decimal_total_bytes}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.set_style(style.tick_chars("|/-\\ ").progress_chars("=> "));
    bar.set_length(total.unwrap_or_default());
    bar.set_position(received);
    bar.tick();
}
