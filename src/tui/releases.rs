//! The pickers that choose a release.

use super::fetch::machine;
use super::prelude::*;
use crate::host::fetch::machine::LocalSource;
use crate::host::fetch::{Part, Source, Target};
use crate::schema::Requirement;
use crate::store::PackOrigin;

/// The provider's releases, newest first.
pub fn choices<'a>(cx: &Context<'a>, command: impl Fn(&'a Release) -> Command<'a>) -> Vec<Choice<'a>> {
    let newest_first = cx.query.store().releases().iter().rev();
    newest_first.map(|release| Choice::new(release, describe(release, cx), command(release))).collect()
}

pub fn fetch_choice<'a>(target: Target, afterwards: Afterwards) -> Choice<'a> {
    let remark = match target {
        Target::Arm => "fetch Azure's catalog of every API version",
        Target::Latest => "fetch the newest, with descriptions",
        Target::Release(_) => "not held: fetch it",
    };
    Choice::new(target, Line::raw(remark), Command::Fetch(Download::One(target, Source::Any), afterwards))
}

/// Asks for the release to look at, which need not be held.
pub fn pick<'a>(cx: &mut Context<'a>) {
    let fetch = |target| fetch_choice(target, Afterwards::SwitchToIt);
    let catalog = match cx.query.store().catalog() {
        Some(catalog) => Choice::new(catalog, describe(catalog, cx), Command::SwitchRelease(catalog)),
        None => fetch(Target::Arm),
    };
    let offer = project_choice(cx).or_else(|| local_choice(cx));
    let selected = offer.as_ref().map_or(cx.release.to_string(), |offer| offer.name.clone());
    let first = offer.into_iter().chain(everything_choice(cx)).chain([fetch(Target::Latest), catalog]);
    let first = first.unique_by(|choice| choice.name.clone());
    let picker = Picker::new("Release (type any other to fetch it)", first.chain(choices(cx, Command::SwitchRelease)));
    picker
        .at(&selected)
        .or_typed(|typed| Some(fetch_choice(typed.to_lowercase().parse().ok()?, Afterwards::SwitchToIt)))
        .open(cx);
}

/// Gets the project's release, if that is not held.
fn project_choice<'a>(cx: &Context) -> Option<Choice<'a>> {
    let target = Target::meeting(unmet_requirement(cx)?)?;
    let local = target.version().and_then(|version| machine(cx).sources(version).into_iter().next());
    let remark = local.map_or("fetch it for this project".to_owned(), |source| format!("read it from {source}"));
    let command = Command::Fetch(Download::One(target, Source::Any), Afterwards::SwitchToIt);
    Some(Choice::new(target, remark.into(), command))
}

fn local_choice<'a>(cx: &Context) -> Option<Choice<'a>> {
    let (target, source) = local_offer(cx)?;
    let command = Command::Fetch(Download::One(target, Source::Local), Afterwards::Stay);
    Some(Choice::new("local", format!("read {target} from {source}").into(), command))
}

/// Gets whatever is missing for the release in sight.
fn everything_choice<'a>(cx: &Context) -> Option<Choice<'a>> {
    let target = Target::Release(cx.release.id().version()?);
    let mut parts = [Part::Descriptions, Part::Flags, Part::Catalog].into_iter();
    let first = parts.find(|part| !part.is_held(target, cx.query.store())).filter(|&part| part != Part::Catalog)?;
    let command = Command::Fetch(Download::Everything(target, first), Afterwards::Stay);
    Some(Choice::new("all", format!("fetch descriptions, flags and catalog for {target}").into(), command))
}

/// The best source on this machine, if it adds to the release in sight.
fn local_offer(cx: &Context) -> Option<(Target, LocalSource)> {
    let version = cx.release.id().version()?;
    let target = Target::Release(version);
    let source = machine(cx).sources(version).into_iter().next()?;
    let brings = if source.has_flags() { Part::Flags } else { Part::Descriptions };
    (!brings.is_held(target, cx.query.store())).then_some((target, source))
}

/// Asks for two releases to diff, starting with the old one.
pub fn pick_two(cx: &mut Context) {
    let before_current = cx.query.store().releases().windows(2).find(|pair| pair[1] == *cx.release);
    let selected = before_current.map(|pair| pair[0].to_string()).unwrap_or_default();
    Picker::new("Diff from", choices(cx, Command::PickNewRelease)).at(&selected).open(cx);
}

pub fn pick_new<'a>(old: &'a Release, cx: &mut Context<'a>) {
    let choices = choices(cx, |new| Command::CompareReleases(old, new, Level::Namespaces));
    Picker::new(format!("Diff from {old} to"), choices).at(&cx.release.to_string()).open(cx);
}

/// What the project uses, if no held release is that.
fn unmet_requirement<'c>(cx: &'c Context) -> Option<&'c Requirement> {
    Some(&cx.required()?.version).filter(|wanted| cx.query.is_unmet(wanted))
}

/// Tells of a project whose release is not held or not understood, or else of a damaged pack, or else of a
/// source on this machine.
pub fn report_start(cx: &mut Context) {
    let shown = cx.release;
    let key = Scope::SEARCH.key_for(Action::PickRelease);
    if let Some(wanted) = unmet_requirement(cx) {
        let what = if wanted.exact().is_some() { "it" } else { "one in that range" };
        cx.warn(if cx.query.is_newer_than_held(wanted) {
            format!("This project is newer: it uses {wanted}, which is not held. {key} gets it.")
        } else {
            format!("This project uses {wanted}, which is not held, so this is {shown}. Press {key} to fetch {what}.")
        });
    } else if let Some(problem) = cx.setup.detection.as_ref().and_then(|detection| detection.problems.first()) {
        cx.warn(format!("{problem}; this is {shown}, and {key} picks another release"));
    } else if let Some(problem) = cx.query.store().problems().first() {
        cx.warn(problem);
    } else if let Some((_, source)) = local_offer(cx) {
        let what = if source.has_flags() { "Descriptions and flags" } else { "Descriptions" };
        cx.say(format!("{what} are in {source}; {key} reads them."));
    }
}

/// Most releases are built in and bare, so only what sets one apart is named.
fn describe(release: &Release, cx: &Context) -> Line {
    let (Ok((resources, _)), Ok(origin)) = (release.counts(), release.origin()) else {
        return Line::raw("damaged; `azx list` has the remedy");
    };
    let date = release.date().unwrap_or_default();
    let facts = format!("{date:10}  {:>5} resources", layout::thousands(resources as usize));
    let version = release.id().version();
    let pinned = cx.required().and_then(|required| required.version.exact());
    let marks = [
        (version.is_some() && version == pinned, "project"),
        (origin == PackOrigin::Shared, "shared"),
        (release.has_descriptions(), "descriptions"),
        (version.is_some_and(|version| Part::Flags.is_held(Target::Release(version), cx.query.store())), "flags"),
    ];
    let marks = marks.iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark).join(", ");
    vec![Span::faint(facts), layout::blank(2), Span::styled(marks, style::VALUE)].into()
}
