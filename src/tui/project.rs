//! The project that azx was started in: checking its source, and mending it with a fix or an editor.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context as _;

use super::context::Checkable;
use super::prelude::*;
use super::views::findings::{Findings, FindingsView};
use crate::host::editor::Editor;
use crate::host::project::Detection;
use crate::host::rewrite::{self, Change, Plan, Upgrade};
use crate::host::sources::{self, Found};
use crate::query::check::{Checkup, Choice as FixChoice, Safety};
use crate::render::check::diagnostic::{self, Diagnostic, Listed};
use crate::schema::{ReleaseId, Token};

/// The project's findings, and the work on them. It runs from the start, for the list of resources.
#[derive(Default)]
pub struct ProjectCheck {
    /// The release to take the project for, instead of the one that it names.
    from: Option<ReleaseId>,
    /// `None` for a check at the project's own release.
    to: Option<ReleaseId>,
    reading: Pending<Result<Found>>,
    checking: Pending<Result<(Checked, Findings)>>,
    fixing: Pending<Result<(Plan, Vec<Diagnostic>)>>,
    editing: Pending<Result<()>>,
    /// The last fix of each file. What is in it can be made again, so it is no uncommitted work.
    written: Vec<Change>,
    /// The upgrade's risks as they were before a fix. Once a resource has its new name, its source shows none.
    risks: Vec<Diagnostic>,
    checked: Option<Arc<Checked>>,
    pub findings: FindingsView,
}

/// Which findings to fix.
#[derive(Clone, Copy)]
pub enum Fixes {
    AllSafe,
    /// By its positions in the checkup and in its program's report.
    One {
        program: usize,
        finding: usize,
    },
}

struct Checked {
    checkup: Checkup<'static>,
    /// For each program of the checkup.
    detections: Vec<Detection>,
    members: Vec<Token>,
    /// The risks from before a fix that are not among the findings.
    masked: Vec<Diagnostic>,
}

impl ProjectCheck {
    pub fn is_busy(&self) -> bool {
        self.reading.is_running() || self.checking.is_running() || self.fixing.is_running() || self.editing.is_running()
    }

    /// Reads the source again. The old findings stay in sight until there are new ones.
    pub fn check(&mut self, cx: &mut Context) {
        let Some(folder) = cx.setup.detection.as_ref().map(|detection| detection.project.folder.clone()) else {
            return;
        };
        self.checking = Pending::default();
        self.reading = cx.perform(Lane::Project, move |_| {
            let mut found = sources::find(std::slice::from_ref(&folder), Path::new("."))?;
            let folder = dunce::canonicalize(folder)?;
            // Those further down are projects of their own.
            found.projects.retain(|sources| sources.detection.project.folder == folder);
            Ok(found)
        });
    }

    /// Lists the findings: for an upgrade, if one is given, and else as they were last asked for.
    pub fn list(&mut self, upgrade: Option<(&Release, &Release)>, cx: &mut Context) {
        if cx.setup.detection.is_none() {
            return cx.say("This is no project. Start azx in the folder of a Pulumi program to check its source.");
        }
        if let Some((old, new)) = upgrade {
            // A project that names no one release may be on the old side of the diff.
            let required = cx.required().map(|required| &required.version);
            let may_be_on = |version| required.is_none_or(|range| range.exact().is_none() && range.allows(version));
            self.from = old.id().version().is_some_and(may_be_on).then(|| old.id().clone());
            let to = Some(new.id().clone()).filter(|_| old != new);
            if std::mem::replace(&mut self.to, to) != self.to {
                self.risks.clear();
            }
            self.findings = FindingsView::default();
        }
        self.check(cx);
        cx.send(Command::ListFindingsOf(Checkable::Project));
    }

    pub fn act<'a>(&mut self, action: Action, cx: &mut Context<'a>) -> Result<()> {
        match action {
            Action::PickUpgrade => self.pick_upgrade(cx),
            Action::OpenEditor => self.open_editor(cx)?,
            Action::Fix => self.offer_fix(cx),
            Action::FixAll => cx.send(Command::Fix(Fixes::AllSafe)),
            _ => self.findings.act(action, cx)?,
        }
        Ok(())
    }

    fn pick_upgrade<'a>(&self, cx: &mut Context<'a>) {
        let first = self.checked.as_ref().and_then(|checked| checked.checkup.programs.first());
        let own = first.and_then(|checked| cx.query.store().find(&checked.report.from)).unwrap_or(cx.release);
        if cx.required().is_none() {
            let choices = releases::choices(cx, Command::PickUpgrade);
            return Picker::new("Which release does the project use?", choices).at(&own.to_string()).open(cx);
        }
        cx.send(Command::PickUpgrade(own));
    }

    fn open_editor(&mut self, cx: &mut Context) -> Result<()> {
        let (program, diagnostic) = self.findings.selected_in_source().context("this row is no finding")?;
        let place = diagnostic.place.as_ref();
        let file = match place.zip(program).zip(self.checked.as_ref()) {
            // A path as it is shown may have lost bytes that are not UTF-8.
            Some(((place, program), checked)) => {
                let below = &checked.checkup.programs[program].program.files[place.id.0].path;
                checked.detections[program].project.folder.join(below)
            }
            None => std::path::absolute(diagnostic.file.as_ref().context("this finding is in no file")?)?,
        };
        let [line, column] = place.map_or([1, 1], |place| [place.start.line, place.start.column]);
        let editor = Editor::from_env()?;
        let (job, pending) = Job::new(Lane::Project, move |_| editor.open(&file, line, column));
        cx.effects.push(SideEffect::HandOver(job));
        self.editing = pending;
        Ok(())
    }

    fn offer_fix(&self, cx: &mut Context) {
        let selected = self.findings.selected_in_source().and_then(|(program, diagnostic)| {
            let Listed::Finding(finding) = diagnostic.about.as_ref()?.position else { return None };
            Some((diagnostic.safety()?, Command::Fix(Fixes::One { program: program?, finding })))
        });
        match selected {
            None => cx.say(format!("azx has no fix for this; {} opens an editor.", key_for(Action::OpenEditor))),
            Some((Safety::Safe, fix)) => cx.send(fix),
            Some((Safety::Unsafe, fix)) => {
                let choices = [("Leave it", Command::ListFindings), ("Fix it", fix)];
                let choices = choices.map(|(name, command)| Choice::new(name, Line::default(), command));
                Picker::new("This fix may change what is deployed", choices).open(cx);
            }
        }
    }

    pub fn fix(&mut self, which: Fixes, cx: &mut Context) {
        let Some(checked) = self.checked.clone() else { return };
        let from = self.from.as_ref().and_then(|id| cx.query.store().find(id));
        let earlier = self.written.clone();
        let cache = cx.setup.locations.cache.clone();
        self.fixing = cx.ask(Lane::Project, move |query| fix(query, &checked, which, from, &earlier, cache.as_deref()));
    }

    fn take_in(&mut self, plan: Plan, risks: Vec<Diagnostic>, cx: &mut Context) {
        self.risks.extend(risks);
        cx.say(news(&plan));
        // The manifest now names the new release, from which the rest of the upgrade could not be seen.
        if plan.upgrades.iter().any(|upgrade| matches!(upgrade, Upgrade::Raised(_))) {
            let first = self.checked.as_ref().and_then(|checked| checked.checkup.programs.first());
            self.from = first.map(|checked| checked.report.from.clone());
        }
        self.written.retain(|earlier| plan.changes.iter().all(|change| change.path != earlier.path));
        self.written.extend(plan.changes);
    }

    /// Returns whether the list of the project's resources has changed.
    pub fn settle(&mut self, cx: &mut Context) -> bool {
        if let Some(outcome) = self.fixing.poll() {
            cx.report(outcome).into_iter().for_each(|(plan, risks)| self.take_in(plan, risks, cx));
            self.check(cx);
        }
        if let Some(outcome) = self.editing.poll() {
            cx.report(outcome);
            self.check(cx);
        }
        if let Some(found) = self.reading.poll() {
            let [from, to] = [&self.from, &self.to].map(|id| id.as_ref().and_then(|id| cx.query.store().find(id)));
            let risks = self.risks.clone();
            self.checking = cx.ask(Lane::Project, move |query| check(query, found?, from, to, risks));
        }
        match self.checking.poll() {
            Some(Ok((checked, findings))) => {
                let resources = checked.members.clone();
                // A fix or the editor may have changed the manifest.
                let own = checked.detections.iter().find(|read| read.project.language == cx.project_language());
                cx.setup.detection = own.cloned().or(cx.setup.detection.take());
                self.findings.show(findings);
                self.risks.clone_from(&checked.masked);
                self.checked = Some(Arc::new(checked));
                std::mem::replace(&mut cx.ui.project_resources, resources) != cx.ui.project_resources
            }
            Some(Err(error)) => {
                self.findings.report = Load::Failed(error.context("this project is not checked"));
                self.checked = None;
                false
            }
            None => false,
        }
    }
}

/// Asks for the release that the project is upgraded to from `own`.
pub fn pick_new<'a>(own: &'a Release, cx: &mut Context<'a>) {
    let choices = releases::choices(cx, |new| Command::CheckProject(own, new));
    Picker::new(format!("Check the upgrade from {own} to"), choices).open(cx);
}

fn check<'a>(
    query: Query<'a>,
    found: Found,
    from: Option<&'a Release>,
    to: Option<&'a Release>,
    mut masked: Vec<Diagnostic>,
) -> Result<(Checked, Findings)> {
    let (checkup, detections) = found.check(query, from, to, Err)?;
    if !masked.is_empty() {
        for current in checkup.programs.iter().flat_map(|checked| diagnostic::risks(checked, &[])) {
            let same = masked.iter().rposition(|earlier| earlier.is_same_finding(&current));
            same.into_iter().for_each(|position| drop(masked.remove(position)));
        }
    }
    let findings = Findings::of_source(&checkup, &masked);
    let members = checkup.programs.iter().map(|checked| query.members_in(checked)).flatten_ok().try_collect()?;
    Ok((Checked { checkup, detections, members, masked }, findings))
}

/// Returns what was written, and the risks that it does not settle.
fn fix(
    query: Query,
    checked: &Checked,
    which: Fixes,
    from: Option<&Release>,
    earlier: &[Change],
    cache: Option<&Path>,
) -> Result<(Plan, Vec<Diagnostic>)> {
    let projects = checked.detections.iter().map(|detection| &detection.project);
    let programs = checked.checkup.programs.iter().zip(projects).collect_vec();
    let (programs, choice) = match which {
        Fixes::AllSafe => (&programs[..], FixChoice::UpTo(Safety::Safe)),
        Fixes::One { program, finding } => (&programs[program..=program], FixChoice::One(finding)),
    };
    let mut plan = Plan::new(query, programs, choice)?;
    if let (Fixes::AllSafe, Some(to)) = (which, &checked.checkup.to) {
        plan.raise_manifests(query, programs, from, query.store().get(to)?)?;
    }
    plan.backup = rewrite::write_undoably(&plan.changes, earlier, cache)?;
    let risks =
        programs.iter().zip(&plan.fixes).flat_map(|((checked, _), fixed)| diagnostic::risks(checked, &fixed.findings));
    let risks = risks.collect();
    Ok((plan, risks))
}

fn news(plan: &Plan) -> String {
    let findings = layout::count(plan.fixes.iter().map(|fixed| fixed.findings.len()).sum(), "finding");
    let fixed = match plan.changes.len() {
        0 if plan.upgrades.is_empty() => "Nothing was changed: there is no fix that can be made by itself.".to_owned(),
        0 => "Nothing was changed: there is no safe fix.".to_owned(),
        _ if plan.fixes.iter().all(|fixed| fixed.edits.is_empty()) => "Raised the release in the manifest.".to_owned(),
        files => format!("Fixed {findings}, and changed {}.", layout::count(files, "file")),
    };
    let next_steps = plan.upgrades.iter().filter_map(|upgrade| match upgrade {
        Upgrade::Unchanged | Upgrade::Raised(None) => None,
        Upgrade::Raised(Some(refresh)) => Some(format!("To install the new release, run `{}`.", refresh.command)),
        Upgrade::Left(why) => Some(format!("Raise the SDK's version yourself: {why}.")),
    });
    let backup = plan.backup.as_ref().map(|folder| format!("Copies of the old files are in {}", folder.display()));
    [fixed].into_iter().chain(next_steps.unique()).chain(backup).join(" ")
}
