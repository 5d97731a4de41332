//! A stack export, which narrows release diffs to its resources.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::check::{self, Stack};
use crate::diff::Scope;
use crate::render;
use crate::schema::ReleaseId;
use crate::store::Release;
use crate::tui::app::App;
use crate::tui::event::Lane;
use crate::tui::keys::{Action, key_for};
use crate::tui::state::{Comparison, Level, Paged, Pair, Picker};

impl App {
    /// Opens the diff to `to`, from `from` or else from the stack's oldest release. Where the stack
    /// does not name a held release for every resource, the user is asked for one.
    pub fn open_stack(&mut self, stack: Stack, from: Option<&'static Release>, to: &'static Release) {
        let (stack, store) = (Arc::new(stack), self.setup.store);
        let held = |version| store.find(&ReleaseId::Provider(version));
        let missing = stack.releases().into_iter().find(|&version| held(version).is_none());
        let is_complete = missing.is_none() && stack.resources().iter().all(|resource| resource.release.is_some());
        let own = stack.releases().first().copied().and_then(held).filter(|_| is_complete);
        if let Some(old) = from.or(own) {
            return self.narrow_to(stack, from, [old, to]);
        }
        let title = match missing {
            Some(version) => format!("The stack's {version} is not held. Take it for"),
            None => "Which release does the stack use?".to_owned(),
        };
        let choices = self.release_choices(move |app, old| app.narrow_to(Arc::clone(&stack), Some(old), [old, to]));
        self.open_picker(Picker::new(title, choices, None));
    }

    fn narrow_to(&mut self, stack: Arc<Stack>, from: Option<&'static Release>, [old, new]: [&'static Release; 2]) {
        (self.stack, self.baseline) = (Some((stack, from)), Some(old.id().clone()));
        self.compare(Comparison::new(Pair::Releases(old, new), Level::Namespaces));
    }

    pub(super) fn close_stack(&mut self) {
        if self.stack.take().is_none() {
            return self.say(format!("No stack is open; {} opens one.", key_for(Action::Stack)));
        }
        self.abandon(Lane::Stack);
        self.abandon(Lane::Diff);
        if let Some(comparison) = &mut self.comparison {
            comparison.scope = Scope::All;
            comparison.invalidate();
        }
        self.say(format!("The stack is closed; {} opens another.", key_for(Action::Stack)));
    }

    pub(super) fn stack_key(&mut self) {
        let (Some((stack, from)), store) = (self.stack.clone(), self.setup.store) else {
            return self.open_prompt("file from `pulumi stack export`:", "", false, Self::read_stack);
        };
        let to = match self.comparison.as_ref().map(|comparison| &comparison.pair) {
            Some(&Pair::Releases(_, new)) => new,
            _ => self.setup.release,
        };
        let job = move |_: &_| Ok(render::check::text(&check::run(store, &stack, from, to)?, None));
        self.work(Lane::Stack, job, |app, lines: Result<_>| match lines {
            Ok(lines) => app.open_pager(Paged::Findings(lines)),
            Err(error) => app.warn(error),
        });
    }

    fn read_stack(&mut self, path: &str) {
        let path = PathBuf::from(path.trim());
        self.work(
            Lane::Stack,
            move |_| Stack::open(&path),
            |app, stack| match (stack, app.setup.store.newest()) {
                (Ok(stack), Ok(newest)) => app.open_stack(stack, None, newest),
                (Err(error), _) | (_, Err(error)) => app.warn(error),
            },
        );
    }
}
