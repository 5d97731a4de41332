//! A stack export, which narrows release diffs to its resources.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::{
    Action, Afterwards, Command, Context, Download, Lane, Level, Pager, Pending, Picker, Prompt, hint, jobs, key_for,
    releases, remedy,
};
use crate::host;
use crate::host::fetch::Target;
use crate::query::Query;
use crate::query::check::{Stack, UnknownStackRelease};
use crate::query::diff::Scope as DiffScope;
use crate::render::{self, Line};
use crate::schema::ReleaseId;
use crate::store::Release;

/// The one stack that can be open.
#[derive(Default)]
pub enum StackFile {
    #[default]
    Closed,
    Reading(Pending<Result<Stack>>),
    Open {
        stack: Arc<Stack>,
        /// The release to take the stack for, instead of those that it names.
        from: Option<ReleaseId>,
        /// The verdict of the first check, if that fails. A diff alone does not show a replacement.
        alarm: Option<Pending<Option<String>>>,
        findings: Option<Pending<Result<Findings>>>,
    },
}

/// A check's report, and the download that would settle its unknown replacements.
pub struct Findings(Vec<Line>, Option<Download>);

impl StackFile {
    /// Asks for a file or, once one is open, lists what moving it to `to` breaks.
    pub fn ask_or_check<'a>(&mut self, to: &'a Release, cx: &mut Context<'a>) {
        let Self::Open { stack, from, findings, .. } = self else { return Prompt::StackFile.open("", cx) };
        let stack = Arc::clone(stack);
        let from = from.as_ref().and_then(|id| cx.query.store().find(id));
        let language = cx.project_language();
        let check = move |query: Query<'a>| {
            let report = query.check(&stack, from, to, language)?;
            let mut lines = render::check::findings(&report, None);
            let flags =
                remedy::schema_json(to.id()).filter(|_| report.findings().any(|found| found.replacement_unknown));
            if flags.is_some() {
                let meaning =
                    format_args!("fetches which inputs of {to} force a replacement, right after you close this");
                lines.extend([Line::default(), hint(Action::Fetch, meaning)]);
            }
            Ok(Findings(lines, flags))
        };
        *findings = Some(cx.ask(Lane::Stack, check));
    }

    pub fn read(&mut self, path: String, cx: &mut Context) {
        *self = Self::Reading(cx.perform(Lane::Stack, move |_| host::stack::open(Path::new(&path))));
    }

    /// Opens the stack's diff, or first asks for its release where the file does not settle that.
    pub fn open<'a>(&mut self, stack: Arc<Stack>, from: Option<&'a Release>, to: &'a Release, cx: &mut Context<'a>) {
        let (title, fetch) = match from.map_or_else(|| cx.query.stack_release(&stack), |from| Ok(Some(from))) {
            Ok(Some(old)) => {
                cx.send(Command::NarrowDiffs(DiffScope::Members(stack.tokens())));
                cx.send(Command::CompareReleases([old, to], Level::Namespaces));
                let checked = Arc::clone(&stack);
                let alarm = cx.ask(Lane::Stack, move |query| {
                    let report = query.check(&checked, from, to, None).ok()?;
                    report.fails().then(|| render::check::verdict(&report))
                });
                *self =
                    Self::Open { stack, from: from.map(|from| from.id().clone()), alarm: Some(alarm), findings: None };
                return;
            }
            Err(UnknownStackRelease::NotHeld { version, .. }) => (
                format!("The stack's {version} is not held: fetch it, or take another"),
                Some(releases::fetch_choice(Target::Release(version), Afterwards::Stay)),
            ),
            Ok(None) | Err(UnknownStackRelease::Unnamed { .. }) => {
                ("Which release does the stack use?".to_owned(), None)
            }
        };
        let held = releases::choices(cx, |old| Command::OpenStack { stack: Arc::clone(&stack), from: Some(old), to });
        Picker::new(title, fetch.into_iter().chain(held)).open(cx);
    }

    pub fn close(&mut self, cx: &mut Context) {
        let key = key_for(Action::Stack);
        if let Self::Closed = std::mem::take(self) {
            return cx.say(format!("No stack is open; {key} opens one."));
        }
        cx.send(Command::NarrowDiffs(DiffScope::All));
        cx.say(format!("The stack is closed; {key} opens another."));
    }

    /// A result waits while an overlay is open, since it may need one of its own.
    pub fn settle(&mut self, cx: &mut Context) {
        match self {
            _ if cx.overlay.is_some() => {}
            Self::Reading(pending) => {
                let Some(stack) = pending.poll() else { return };
                *self = Self::Closed;
                match stack.and_then(|stack| Ok((stack, cx.query.store().newest()?))) {
                    Ok((stack, newest)) => self.open(Arc::new(stack), None, newest, cx),
                    Err(error) => cx.fail(&error),
                }
            }
            Self::Open { alarm: alarm @ Some(_), findings: None, .. } => {
                if let Some(verdict) = jobs::finished(alarm).flatten() {
                    cx.warn(format!("{verdict} {} lists the findings.", key_for(Action::Stack)));
                }
            }
            Self::Open { findings, .. } => match jobs::finished(findings) {
                Some(Ok(Findings(lines, flags))) => {
                    cx.ui.offer = flags;
                    Pager::Findings(lines).open(cx);
                }
                Some(Err(error)) => cx.fail(&error),
                None => {}
            },
            Self::Closed => {}
        }
    }
}
