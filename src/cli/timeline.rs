//! `azx timeline`

use std::mem::ManuallyDrop;

use anyhow::Result;
use itertools::{Itertools, izip};

use super::{Context, Outcome, Output, output};
use crate::query::timeline::{Axis, History, Previews, Topic};
use crate::render::timeline::{self, Row, View};
use crate::render::{Line, Span, layout, style};

/// The axis is drawn for this width in a pipe, where rows are not cut.
const PIPE_WIDTH: usize = 80;
/// With the prompt after them, these fill a terminal of 24 lines.
const SCREENFUL: usize = 23;
const MOST_THREADS: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx timeline storage:StorageAccount
  azx timeline web:WebApp --path clientAffinityProxyEnabled
  azx timeline containerservice:AgentPool --path osSKU=AzureLinux3 --stable
  azx timeline network:PrivateZone --all
  azx timeline -r arm Microsoft.KeyVault/vaults --path properties.enableRbacAuthorization")]
pub struct Args {
    /// A resource or function, also one that only other releases have
    name: String,

    /// A property, in Pulumi's spelling or ARM's, also one that this release lacks; or one value of its enum
    #[arg(long, value_name = "PATH[=VALUE]")]
    path: Option<String>,

    /// Leave out preview API versions
    #[arg(long)]
    stable: bool,

    /// List every release and API version, instead of a screenful
    #[arg(long)]
    all: bool,

    /// List every change of every step
    #[arg(long)]
    changes: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let asked = context.release()?;
    if context.store.catalog().is_some() {
        start_threads();
    }
    let topic = match &args.path {
        Some(path) => Topic::Path(path),
        None if args.changes => Topic::Changes,
        None if args.json => Topic::Points,
        None => Topic::Summary,
    };
    let previews = if args.stable { Previews::Hidden } else { Previews::Shown };
    // Freeing thousands of changes would only delay the exit.
    let history = &*ManuallyDrop::new(History { previews, ..context.query().history(asked, &args.name, topic)? });
    let (release, member) = (history.timeline.release(), history.timeline.member());
    if release != asked {
        let there =
            history.timeline.releases.iter().find(|point| point.release == asked).and_then(|point| point.member);
        let successor = there.map(|successor| format!(", but {}", successor.token())).unwrap_or_default();
        let name = member.token().short();
        output::note(&format!("Release {asked} has no {name}{successor}. This timeline is as of release {release}."));
    }
    if let Some(trace) = history.trace.as_ref().filter(|trace| trace.is_completed) {
        output::note(&format!("The only path that ends so is {}.", trace.path));
    }
    if args.json {
        output.json(history)?;
    } else {
        text(history, &args, output)?;
    }
    Ok(Outcome::Success)
}

/// The catalog is read beside the releases. That is over before a thread for every core would have started.
fn start_threads() {
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    // If the pool exists already, it will do.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global();
}

fn text(History { timeline, trace, steps, previews }: &History, args: &Args, output: &mut Output) -> Result<()> {
    let width = output.width().unwrap_or(usize::MAX);
    let axis_width = output.width().unwrap_or(PIPE_WIDTH);
    let view = |axis| View {
        steps: &steps[axis as usize],
        trace: trace.as_ref(),
        previews: *previews,
        ..View::new(timeline, axis)
    };
    let axes = [Axis::Releases, Axis::ApiVersions].into_iter().filter(|&axis| timeline.point_count(axis) > 0);
    let views: Vec<_> = axes.map(view).collect();
    let head = head(view(Axis::ApiVersions), width);
    let summaries: Vec<_> = views.iter().map(|view| layout::wrap(&view.summary(), width, 2)).collect();
    let mut notes = notes(view(Axis::ApiVersions), width);

    // Every change is listed under its own row, also one that an earlier preview had.
    let is_unfolded = |view: &View| args.all || (args.changes && view.axis == Axis::ApiVersions);
    let mut rows: Vec<_> =
        views.iter().map(|view| if is_unfolded(view) { view.every_row() } else { view.folded_rows() }).collect();
    let mut has_axes = true;
    if !args.all && !args.changes {
        let taken = head.len() + notes.len() + summaries.iter().map(|summary| 1 + summary.len()).sum::<usize>();
        let room = SCREENFUL.saturating_sub(taken);
        let needed: usize = rows.iter().map(Vec::len).sum();
        has_axes = needed + 2 * views.len() <= room;
        if needed > room {
            rows = shortened(&views, &rows, room.saturating_sub(1));
            notes.push(Line::styled("For more, run azx timeline with --all or --changes.", style::FAINT));
        }
    }

    output.lines(head)?;
    for (view, summary, rows) in izip!(&views, summaries, rows) {
        output.lines([Line::default()].into_iter().chain(summary))?;
        output.lines(has_axes.then(|| view.axis(axis_width)).into_iter().flatten())?;
        for (row, line) in rows.iter().zip(view.lines(&rows, width)) {
            output.line(line)?;
            if args.changes && !row.is_fold() {
                output.lines(view.changes(row.position()).into_iter().map(|line| line.after(layout::blank(4))))?;
            }
        }
    }
    output.lines(notes)
}

/// The answer, then what it is about.
fn head(view: View, width: usize) -> Vec<Line> {
    let mut lines = view.answer(width);
    if let Some(trace) = view.trace {
        let names = [view.timeline.member().token().short(), timeline::followed(trace)];
        let title = names.into_iter().map(Span::raw).chain(timeline::counterpart(trace));
        lines.extend(layout::wrap(&layout::separated(title.map(|span| span.also(style::FAINT))), width, 2));
    }
    lines
}

/// Where the shapes are from, then the commands that get the unknown ones and that write the code.
/// A command is not wrapped, so that it can be copied.
fn notes(view: View, width: usize) -> Vec<Line> {
    let timeline = view.timeline;
    let fetch = view.needs_catalog().then(|| "For the unknown ones, get Azure's catalog: azx fetch arm".to_owned());
    let snippet = view.version_to_use().map(|version| {
        let name = timeline.member().token().unversioned().short();
        format!("For code: azx snippet {name} -r {} --api {version} --lang LANG", timeline.release())
    });
    let commands = fetch.into_iter().chain(snippet).map(|text| Line::styled(text, style::FAINT));
    layout::wrap_all(view.source_note(None), width, 2).into_iter().chain(commands).collect()
}

/// The rows of all axes in `room` lines. Each axis gets its share, and what the others leave of theirs.
fn shortened(views: &[View], rows: &[Vec<Row>], mut room: usize) -> Vec<Vec<Row>> {
    let mut shortened = vec![Vec::new(); views.len()];
    for (done, index) in (0..views.len()).sorted_by_key(|&index| rows[index].len()).enumerate() {
        shortened[index] = views[index].rows_within(room / (views.len() - done));
        room = room.saturating_sub(shortened[index].len());
    }
    shortened
}
