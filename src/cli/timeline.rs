//! `azx timeline`

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{Context, Outcome, Output, output};
use crate::diff::Change;
use crate::render::timeline::View;
use crate::render::{Line, Span, layout, style};
use crate::schema::{ApiVersion, Member, ReleaseId, Token};
use crate::search;
use crate::timeline::{Axis, Event, Presence, Step, Timeline, Trace};

/// The axis is drawn for this width in a pipe, where rows are not cut.
const PIPE_WIDTH: usize = 80;
/// Recursive types would take a path of any length.
const MAX_PATH_LENGTH: usize = 1000;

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
    #[arg(long, value_parser = parse_path)]
    path: Option<String>,

    /// List every change of every step
    #[arg(long)]
    changes: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn parse_path(path: &str) -> Result<String> {
    ensure!(path.len() <= MAX_PATH_LENGTH, "it is longer than the limit of {MAX_PATH_LENGTH} characters");
    let is_dotted_names = path.split('.').all(|name| !name.is_empty()) && !path.contains(['[', ']', '*']);
    ensure!(
        is_dotted_names,
        "write names with dots between them and no marker for arrays, like networkRuleSet.ipRules.action"
    );
    Ok(path.to_owned())
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let asked = context.release()?;
    let (release, member) = search::resolve_anywhere(&context.store, asked, &args.name)?;
    let timeline = Timeline::new(&context.store, release, member)?;
    let trace = args.path.as_deref().map(|path| timeline.trace(path));
    if release != asked {
        let there = timeline.releases.iter().find(|point| point.release == asked).and_then(|point| point.member);
        let (name, successor) =
            (member.token().short(), there.map(|it| format!(", but {}", it.token())).unwrap_or_default());
        output::note(&format!("Release {asked} has no {name}{successor}. This timeline is as of release {release}."));
    }
    if let Some(trace) = trace.as_ref().filter(|trace| !trace.is_ever_present()) {
        let hint = timeline.paths_like(&trace.path).join(", ");
        let hint = if hint.is_empty() { hint } else { format!("; did you mean {hint}?") };
        output::warn(&format!("no known shape of {} has {}{hint}", member.token().short(), trace.path));
    }
    let needs_steps = trace.is_none() && (args.changes || !args.json);
    let steps =
        [Axis::ApiVersions, Axis::Releases].map(|axis| if needs_steps { timeline.steps(axis) } else { Vec::new() });
    match args.json {
        true => output.json(&json(&timeline, trace.as_ref(), &steps))?,
        false => text(&timeline, trace.as_ref(), &steps, args.changes, output)?,
    }
    Ok(Outcome::Success)
}

type Steps = [Vec<Option<Step>>; 2];

fn text(
    timeline: &Timeline,
    trace: Option<&Trace>,
    steps: &Steps,
    list_changes: bool,
    output: &mut Output,
) -> Result<()> {
    let (width, row_width) = output.width().map_or((PIPE_WIDTH, usize::MAX), |width| (width, width));
    let mut title = vec![Span::styled(timeline.member().token().to_string(), style::HEADING)];
    title.extend(trace.map(|trace| Span::styled(trace.path.clone(), style::STRONG)));
    title.extend(trace.and_then(|trace| trace.arm_path.as_ref()).map(|path| Span::raw(format!("in ARM {path}"))));
    output.lines(layout::wrap(&layout::separated(title), row_width, 2))?;
    for (axis, steps) in [Axis::ApiVersions, Axis::Releases].into_iter().zip(steps) {
        let view = View { steps, trace, ..View::new(timeline, axis) };
        let (headings, rows) = view.table(row_width, 0..timeline.point_count(axis));
        if rows.is_empty() {
            continue;
        }
        output.line("")?;
        output.lines(layout::wrap(&view.summary(), row_width, 2))?;
        output.line("")?;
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
            for change in if list_changes { view.changes(position) } else { Vec::new() } {
                output.line(Line::from_iter([layout::blank(4)].into_iter().chain(change.spans)))?;
            }
        }
        output.lines(view.notes(row_width))?;
    }
    Ok(())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Json<'t> {
    token: Token,
    release: &'t ReleaseId,
    #[serde(skip_serializing_if = "Option::is_none")]
    arm_type: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arm_type_inferred: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    catalog_date: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'t str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arm_path: Option<&'t str>,
    api_versions: Vec<VersionJson<'t>>,
    releases: Vec<ReleaseJson<'t>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct VersionJson<'t> {
    version: ApiVersion,
    default: bool,
    preview: bool,
    offered: bool,
    default_in: Vec<&'t ReleaseId>,
    shape: Option<&'static str>,
    shape_from: Option<&'t ReleaseId>,
    #[serde(flatten)]
    findings: Findings<'t>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReleaseJson<'t> {
    release: &'t ReleaseId,
    date: Option<&'t str>,
    token: Option<Token>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_tokens: Vec<Token>,
    api_version: Option<ApiVersion>,
    #[serde(flatten)]
    findings: Findings<'t>,
}

/// What `--path` and `--changes` add to a point.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Findings<'t> {
    /// Left out without a path, and null where it is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    present: Option<Option<bool>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes_from: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<&'t [Change]>,
}

fn source(is_catalog: bool) -> &'static str {
    if is_catalog { "arm" } else { "release" }
}

fn json<'t>(timeline: &'t Timeline, trace: Option<&'t Trace>, steps: &'t Steps) -> Json<'t> {
    let findings = |axis: Axis, position: usize| {
        let sighting = trace.map(|trace| &trace.along(axis)[position]);
        let step = steps[axis as usize].get(position).and_then(Option::as_ref);
        let (event, changes) = match sighting.and_then(|sighting| sighting.event.as_ref()) {
            Some(Event::Added) => (Some("added"), None),
            Some(Event::Removed) => (Some("removed"), None),
            Some(Event::Changed(changes)) => (Some("changed"), Some(&changes[..])),
            None => (None, step.map(|step| &step.changes[..])),
        };
        Findings {
            present: sighting.map(|it| (it.presence != Presence::Unknown).then_some(it.presence == Presence::Present)),
            event,
            since: step.map(|step| timeline.label(axis, step.since)),
            changes_from: step.map(|step| source(step.is_from_catalog)),
            changes,
        }
    };
    let api_versions = timeline.versions.iter().enumerate().map(|(position, point)| VersionJson {
        version: point.version,
        default: point.is_default,
        preview: !point.version.is_stable(),
        offered: point.is_offered,
        default_in: point.default_in.iter().map(|&release| timeline.releases[release].release.id()).collect(),
        shape: point.shape.ok().map(|known| source(known.origin.is_catalog())),
        shape_from: point.shape.ok().map(|known| known.origin.release().id()),
        findings: findings(Axis::ApiVersions, position),
    });
    let releases = timeline.releases.iter().enumerate().map(|(position, point)| ReleaseJson {
        release: point.release.id(),
        date: point.release.date(),
        token: point.member.map(Member::token),
        other_tokens: point.alternatives.iter().copied().map(Member::token).collect(),
        api_version: point.member.and_then(Member::api_version),
        findings: findings(Axis::Releases, position),
    });
    Json {
        token: timeline.member().token(),
        release: timeline.release().id(),
        arm_type: timeline.link().map(|link| &*link.arm_type),
        arm_type_inferred: timeline.link().map(|link| link.is_inferred),
        catalog_date: timeline.catalog().and_then(|catalog| catalog.release().date()),
        path: trace.map(|trace| &*trace.path),
        arm_path: trace.and_then(|trace| trace.arm_path.as_deref()),
        api_versions: api_versions.collect(),
        releases: releases.collect(),
    }
}
