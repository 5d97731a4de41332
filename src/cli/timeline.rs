//! `azx timeline`

use anyhow::Result;

use super::{Context, Outcome, Output, output};
use crate::query::timeline::{Axis, History, Topic};
use crate::render::timeline::{self, View};
use crate::render::{Line, Span, layout, style};

/// The axis is drawn for this width in a pipe, where rows are not cut.
const PIPE_WIDTH: usize = 80;

/// Show a resource along API versions and releases, or where one property exists
#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx timeline storage:StorageAccount
  azx timeline web:WebApp --path clientAffinityProxyEnabled
  azx timeline network:PrivateZone
  azx timeline -r arm Microsoft.KeyVault/vaults --path properties.enableRbacAuthorization")]
pub struct Args {
    /// A resource or function, also one that only other releases have
    name: String,

    /// A property, in Pulumi's spelling or ARM's, also one that this release lacks
    #[arg(long)]
    path: Option<String>,

    /// List every change of every step
    #[arg(long)]
    changes: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let asked = context.release()?;
    let topic = match &args.path {
        Some(path) => Topic::Path(path),
        None if args.json && !args.changes => Topic::Points,
        None => Topic::Changes,
    };
    let history = context.query().history(asked, &args.name, topic)?;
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
        output.json(&history)?;
    } else {
        text(&history, &args, output)?;
    }
    Ok(Outcome::Success)
}

fn text(History { timeline, trace, steps }: &History, args: &Args, output: &mut Output) -> Result<()> {
    let trace = trace.as_ref();
    let (width, row_width) = output.width().map_or((PIPE_WIDTH, usize::MAX), |width| (width, width));
    let mut title = vec![Span::styled(timeline.member().token().to_string(), style::HEADING)];
    title.extend(trace.map(|trace| Span::styled(trace.path.clone(), style::STRONG)));
    title.extend(trace.and_then(timeline::counterpart));
    output.lines(layout::wrap(&layout::separated(title), row_width, 2))?;
    for (axis, steps) in Axis::BOTH.into_iter().zip(steps) {
        let view = View { steps, trace, ..View::new(timeline, axis) };
        let (headings, rows) = view.table(row_width, 0..timeline.point_count(axis));
        if rows.is_empty() {
            continue;
        }
        output.lines(layout::wrap_all([Line::default(), view.summary(), Line::default()], row_width, 2))?;
        output.lines(view.axis(width).into_iter().chain(view.legend(width)))?;
        output.lines([Line::default(), headings])?;
        let last = rows.len() - 1;
        let mut is_folding = false;
        for (position, row) in rows.into_iter().enumerate() {
            if position < last && view.repeats(position) && (is_folding || view.repeats(position + 1)) {
                is_folding = true;
                continue;
            }
            if std::mem::take(&mut is_folding) {
                let text = format!("⋯ the same through {}", timeline.label(axis, position - 1));
                output.line(Line::styled(text, style::FAINT))?;
            }
            output.line(row)?;
            for change in if args.changes { view.changes(position) } else { Vec::new() } {
                output.line(change.after(layout::blank(4)))?;
            }
        }
        output.lines(view.notes(row_width))?;
    }
    Ok(())
}
