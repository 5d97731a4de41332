//! The open stack: reading it, checking it, and going from a finding to its diff.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context as _;

use super::context::Checkable;
use super::prelude::*;
use super::views::findings::{Findings, FindingsView};
use crate::host;
use crate::host::fetch::Target;
use crate::query::check::{Stack, UnknownStackRelease};
use crate::query::diff::Scope as DiffScope;
use crate::query::pair::Pair;
use crate::render::check::Outputs;
use crate::schema::ReleaseId;

/// The one stack that can be open.
#[derive(Default)]
pub struct StackFile {
    reading: Pending<Result<Stack>>,
    upgrade: Option<Upgrade>,
    pub findings: FindingsView,
    outputs: Outputs,
}

/// What is checked.
struct Upgrade {
    stack: Arc<Stack>,
    /// The release to take the stack for, instead of those that it names.
    from: Option<ReleaseId>,
    /// Where the diff of the whole stack starts.
    oldest: ReleaseId,
    to: ReleaseId,
}

impl StackFile {
    /// Asks for a file or, once one is open, lists its findings: for the upgrade to `compared`, if that is given.
    pub fn ask_or_list(&mut self, compared: Option<&Release>, cx: &mut Context) {
        let Some(upgrade) = &mut self.upgrade else {
            return Prompt::open("file from `pulumi stack export`:", "", Command::ReadStack, cx);
        };
        if let Some(to) = compared.filter(|to| *to.id() != upgrade.to) {
            upgrade.to = to.id().clone();
            self.findings = FindingsView::default();
        }
        cx.send(Command::ListFindingsOf(Checkable::Stack));
    }

    /// The keys of the findings.
    pub fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        let Some(Upgrade { oldest, to, .. }) = &self.upgrade else { return Ok(()) };
        let store = cx.query.store();
        match action {
            Action::Widen => cx.send(Command::CompareReleases(store.get(oldest)?, store.get(to)?, Level::Namespaces)),
            Action::FoldUnchanged => {
                self.outputs = if self.outputs == Outputs::Counted { Outputs::Listed } else { Outputs::Counted };
                self.findings.report = Load::NotStarted;
            }
            _ => self.findings.act(action, cx)?,
        }
        Ok(())
    }

    pub fn read(&mut self, path: String, cx: &mut Context) {
        self.reading = cx.perform(Lane::Stack, move |_| host::stack::open(Path::new(&path)));
    }

    /// Opens the stack's findings, or first asks for its release where the file does not settle that.
    pub fn open<'a>(&mut self, stack: Arc<Stack>, from: Option<&'a Release>, to: &'a Release, cx: &mut Context<'a>) {
        let (title, fetch) = match from.map_or_else(|| cx.query.stack_release(&stack), |from| Ok(Some(from))) {
            Ok(Some(old)) => {
                cx.ui.stack_scope = Some(DiffScope::InUse(stack.tokens()));
                cx.ui.baseline = Some(old.id().clone());
                let from = from.map(|from| from.id().clone());
                let upgrade = Upgrade { stack, from, oldest: old.id().clone(), to: to.id().clone() };
                *self = Self { upgrade: Some(upgrade), ..Self::default() };
                cx.send(Command::OpenDiff(Pair::Releases(old, to), Box::default()));
                return cx.send(Command::ListFindingsOf(Checkable::Stack));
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
        if std::mem::take(self).upgrade.is_none() {
            return cx.say(format!("No stack is open; {key} opens one."));
        }
        cx.ui.stack_scope = None;
        cx.say(format!("The stack is closed; {key} opens another."));
    }

    pub fn settle(&mut self, cx: &mut Context) {
        // A stack that was read waits while an overlay is open, since it may need one of its own.
        if cx.overlay.is_none()
            && let Some(stack) = self.reading.poll()
        {
            let read = cx.report(stack.and_then(|stack| Ok((Arc::new(stack), cx.query.store().newest()?))));
            cx.commands.extend(read.map(|(stack, to)| Command::OpenStack { stack, from: None, to }));
        }
    }

    /// Runs while the findings are in sight.
    pub fn settle_findings(&mut self, cx: &mut Context) {
        let FindingsView { report, cursor } = &mut self.findings;
        if let Some(findings) = report.poll().filter(|_| cursor.row == 0) {
            // The first finding comes after the titles of its section and its resources.
            cursor.row = (0..3).find(|&row| findings.is_finding(row)).unwrap_or(0);
        }
        let (Load::NotStarted, Some(Upgrade { stack, from, to, .. })) = (&report, &self.upgrade) else { return };
        let stack = Arc::clone(stack);
        let from = from.as_ref().and_then(|id| cx.query.store().find(id));
        let to = cx.query.store().get(to);
        let language = cx.project_language();
        let outputs = self.outputs;
        *report = Load::Running(cx.ask(Lane::Stack, move |query| {
            let report = query.check(&stack, from, to?, language).context("this stack is not checked")?;
            Ok(Findings::of_stack(&report, outputs))
        }));
    }
}
