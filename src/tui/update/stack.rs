//! A stack export, which narrows release diffs to its resources.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::check::{self, Stack};
use crate::render;
use crate::schema::ReleaseId;
use crate::store::Release;
use crate::tui::app::App;
use crate::tui::event::Lane;
use crate::tui::state::{Comparison, Level, Paged, Pair};

impl App {
    /// Opens the diff to `to`, from `from` or else from the stack's oldest release.
    pub fn open_stack(&mut self, stack: Stack, from: Option<&'static Release>, to: &'static Release) -> Result<()> {
        let own = || {
            let oldest = stack.releases().first().copied();
            self.setup.store.get(&ReleaseId::Provider(
                oldest.context("the stack names no release of azure-native; give it with --from")?,
            ))
        };
        let old = from.map_or_else(own, Ok)?;
        (self.stack, self.baseline) = (Some((Arc::new(stack), from)), Some(old.id().clone()));
        self.compare(Comparison::new(Pair::Releases(old, to), Level::Namespaces));
        Ok(())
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
        self.work(Lane::Files, job, |app, lines: Result<_>| match lines {
            Ok(lines) => app.open_pager(Paged::Findings(lines)),
            Err(error) => app.warn(error),
        });
    }

    fn read_stack(&mut self, path: &str) {
        let path = PathBuf::from(path.trim());
        self.work(
            Lane::Files,
            move |_| Stack::open(&path),
            |app, stack| {
                if let Err(error) = stack.and_then(|stack| app.open_stack(stack, None, app.setup.store.newest()?)) {
                    app.warn(error);
                }
            },
        );
    }
}
