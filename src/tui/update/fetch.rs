//! Getting a release in the background, and moving the views over to it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use anyhow::Result;

use crate::host::fetch::{self, Progress, Source, Target};
use crate::import;
use crate::schema::ReleaseId;
use crate::store::{Cache, Release, Saved, Store};
use crate::tui::app::App;
use crate::tui::event::{Event, Lane, Message};
use crate::tui::keys::{Action, View, key_for};
use crate::tui::state::{Comparison, Fetching, Page, Pair};

impl App {
    /// Gets what the view in sight lacks: the catalog for a timeline, and otherwise descriptions.
    pub(super) fn fetch_descriptions(&mut self) {
        let compared = self.comparison.as_ref().filter(|_| self.view == View::Diff).map(Comparison::sources);
        let shown = self.page.as_ref().map_or(self.setup.release, |page| page.shape_release);
        let bare = compared.unwrap_or([shown; 2]).into_iter().find(|release| !release.has_descriptions());
        match bare.map(Release::id) {
            _ if self.view == View::Timeline && self.setup.store.catalog().is_none() => self.fetch(Target::Arm, false),
            Some(ReleaseId::Arm) => self.fetch(Target::Arm, false),
            Some(&ReleaseId::Provider(version)) => self.fetch(Target::Release(version), false),
            _ => self.say(format!(
                "The descriptions are already held; {} fetches other releases.",
                key_for(Action::PickRelease)
            )),
        }
    }

    pub(super) fn fetch(&mut self, target: Target, then_switch: bool) {
        let project = self.setup.project.as_ref().filter(|project| project.python_sdk.is_some());
        if project
            .and_then(|project| project.release.as_ref())
            .is_some_and(|used| target == Target::Release(used.version))
        {
            return self.import_installed();
        }
        self.obtain(format!("Fetching {target}"), then_switch, move |cache, progress, cancel| {
            fetch::fetch(target, Source::Any, cache, progress, cancel)
        });
    }

    pub(super) fn import_installed(&mut self) {
        match self.setup.project.as_ref().and_then(|project| project.python_sdk.clone()) {
            Some(sdk) => self.obtain("Importing the project's SDK".to_owned(), true, move |cache, _, _| {
                cache.save(&import::read(&sdk, None)?)
            }),
            None => self.say(format!(
                "No Pulumi project here has the Python SDK installed; {} fetches it instead.",
                key_for(Action::Fetch)
            )),
        }
    }

    fn obtain(
        &mut self,
        first_step: String,
        then_switch: bool,
        get: impl FnOnce(&Cache, &(dyn Fn(Progress) + Sync), &AtomicBool) -> Result<Vec<Saved>> + Send + 'static,
    ) {
        if self.fetching.is_some() {
            return self.say(format!(
                "One fetch is running; wait for it, or cancel it with {}.",
                key_for(Action::CancelFetch)
            ));
        }
        let (locations, cancel) = (self.setup.locations.clone(), Arc::new(AtomicBool::new(false)));
        self.fetching = Some(Fetching { progress: first_step, cancel: Arc::clone(&cancel) });
        let job = move |messages: &Sender<Message>| {
            let report = |progress| drop(messages.send(Message::Event(Event::FetchProgress(progress_line(progress)))));
            let saved = get(&Cache::new(&locations)?, &report, &cancel)?;
            Ok((saved, Store::open(&locations)))
        };
        self.work(Lane::Fetch, job, move |app, result: Result<(Vec<Saved>, Store)>| {
            app.fetching = None;
            match result {
                Ok((saved, store)) => app.adopt(Box::leak(Box::new(store)), &saved, then_switch),
                Err(error) if error.is::<fetch::Cancelled>() => app.say("Cancelled; nothing has changed."),
                Err(error) => app.warn(error),
            }
        });
    }

    /// Asks a running fetch to stop. False if there is none.
    pub(in crate::tui) fn cancel_fetch(&mut self) -> bool {
        self.fetching.as_ref().inspect(|fetching| fetching.cancel.store(true, Ordering::Relaxed)).is_some()
    }

    /// Moves every view over to a store that was opened after a fetch.
    fn adopt(&mut self, store: &'static Store, saved: &[Saved], then_switch: bool) {
        let again = |release: &'static Release| store.find(release.id()).unwrap_or(release);
        (self.setup.store, self.setup.release) = (store, again(self.setup.release));
        let (old_page, comparison) = (self.page.take(), self.comparison.take());
        let page = old_page.map(|old| match self.page_of_place(&old.place()) {
            Ok(page) => Page { axis: old.axis, followed_path: old.followed_path, selection: old.selection, ..page },
            Err(_) => old,
        });
        self.set_page(page);
        self.comparison = comparison.map(|mut comparison| {
            if let Pair::Releases(old, new) = comparison.pair {
                comparison.pair = Pair::Releases(again(old), again(new));
            }
            comparison.invalidate();
            comparison
        });
        if let Some(release) = saved.first().and_then(|saved| store.find(&saved.info.id)) {
            self.say(format!("{release} is now held, with its descriptions."));
            if then_switch && release != self.setup.release {
                self.switch_release(release);
            }
        }
    }
}

fn progress_line(Progress { step, received, total }: Progress) -> String {
    let megabytes = |bytes: u64| bytes as f64 / 1e6;
    match (received, total) {
        (0, _) => step,
        (_, None) => format!("{step}: {:.1} MB", megabytes(received)),
        (_, Some(total)) => format!("{step}: {:.1} of {:.1} MB", megabytes(received), megabytes(total)),
    }
}
