//! Choosing a release, and getting one that is not held.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use crate::fetch::{self, Progress, Source, Target};
use crate::render::layout::thousands;
use crate::render::{Line, Span, style};
use crate::schema::ReleaseId;
use crate::store::{Cache, Release, Saved, Store};
use crate::tui::app::{App, Focus};
use crate::tui::event::{Event, Lane, Message};
use crate::tui::keys::{Action, View, key_for};
use crate::tui::state::{Choice, Comparison, Fetching, Page, Pair, Picker};
use crate::{diff, import, link};

fn describe(release: &Release) -> Line<'static> {
    let (Ok((resources, _)), Ok(origin)) = (release.counts(), release.origin()) else {
        return Line::styled("damaged; `azx list` has the remedy", style::ERROR);
    };
    let facts = format!(
        "{:10}  {:>5} resources  {origin:8}",
        release.date().unwrap_or_default(),
        thousands(resources as usize)
    );
    vec![
        Span::styled(facts, style::FAINT),
        Span::styled(if release.has_descriptions() { "  descriptions" } else { "" }, style::VALUE),
    ]
    .into()
}

fn fetch_choice(target: Target) -> Choice {
    let remark = match target {
        Target::Arm => "fetch Azure's catalog of every API version",
        Target::Latest => "fetch the newest, with descriptions",
        Target::Release(_) => "not held: fetch it",
    };
    Choice::new(target, Line::styled(remark, style::CHANGED), move |app| app.fetch(target, true))
}

impl App {
    /// The provider's releases, newest first.
    pub(super) fn release_choices(&self, choose: impl Fn(&mut Self, &'static Release) + 'static) -> Vec<Choice> {
        let choose = Rc::new(choose);
        let choice = |release: &'static Release| {
            let choose = Rc::clone(&choose);
            Choice::new(release, describe(release), move |app| choose(app, release))
        };
        self.session.store.releases().iter().rev().map(choice).collect()
    }

    pub(super) fn pick_release(&mut self) {
        let catalog = match self.session.store.catalog() {
            Some(catalog) => Choice::new(catalog, describe(catalog), move |app| app.switch_release(catalog)),
            None => fetch_choice(Target::Arm),
        };
        let wanted = self.missing_project_release().map(fetch_choice);
        let selected = wanted.as_ref().map_or(self.session.release.to_string(), |wanted| wanted.name.clone());
        let choices = wanted
            .into_iter()
            .chain([fetch_choice(Target::Latest), catalog])
            .chain(self.release_choices(Self::switch_release));
        let picker = Picker::new("Release (type any other to fetch it)", choices.collect(), Some(&selected));
        self.open_picker(picker.or_typed(|typed| typed.parse().ok().map(fetch_choice)));
    }

    /// Stays on the same resource and row, wherever the resource has moved.
    fn switch_release(&mut self, to: &'static Release) {
        self.search.namespace = None;
        let Some(page) = self.page.as_ref().filter(|_| self.focus == Focus::View) else {
            (self.session.release, self.focus) = (to, Focus::Search);
            return self.run_search();
        };
        let (place, name) = (page.place(), page.member.token().short());
        match self.same_in(page, to).map(|members| members.first().copied()) {
            Ok(Some(member)) => {
                let mut page = Page::new(to, member);
                page.tree.reveal(place.side, &place.path);
                self.go_to(page);
                if member.token() != place.token {
                    self.say(format!("In {to}, {name} is {}.", member.token().short()));
                }
            }
            absent => {
                (self.session.release, self.focus) = (to, Focus::Search);
                self.run_search();
                match absent {
                    Err(error) => self.warn(error),
                    _ => self.say(format!("{name} is not in {to}.")),
                }
            }
        }
    }

    fn same_in(&self, page: &Page, to: &'static Release) -> Result<Vec<crate::schema::Member<'static>>> {
        let store = self.session.store;
        match (page.release.is_catalog(), to.is_catalog()) {
            (false, false) => diff::counterparts(page.member, page.release, to),
            _ => link::arm_type(store, page.release, page.member)?
                .map_or(Ok(Vec::new()), |link| link::resources_of(store, to, &link.arm_type)),
        }
    }

    fn missing_project_release(&self) -> Option<Target> {
        let version = self.session.project.as_ref()?.release.as_ref()?.version;
        self.session.store.find(&ReleaseId::Provider(version)).is_none().then_some(Target::Release(version))
    }

    /// Tells of a project whose release is not held, and of damaged packs.
    pub(in crate::tui) fn report_start(&mut self) {
        if let Some(wanted) = self.missing_project_release() {
            let has_sdk = self.session.project.as_ref().is_some_and(|project| project.python_sdk.is_some());
            let how = if has_sdk { "import it from the project's virtual environment" } else { "fetch it" };
            let shown = self.session.release;
            self.warn(format_args!(
                "This project uses {wanted}, which is not held, so this is {shown}. Press ctrl-r to {how}."
            ));
        } else if let Some(problem) = self.session.store.problems().first() {
            self.warn(problem);
        }
    }

    /// Gets what the view in sight lacks: the catalog for a timeline, and otherwise descriptions.
    pub(super) fn fetch_descriptions(&mut self) {
        let compared = self.comparison.as_ref().filter(|_| self.view == View::Diff).map(Comparison::sources);
        let shown = self.page.as_ref().map_or(self.session.release, |page| page.shape_release);
        let bare = compared.unwrap_or([shown; 2]).into_iter().find(|release| !release.has_descriptions());
        match (self.missing_project_release(), bare.map(Release::id)) {
            _ if self.view == View::Timeline && self.session.store.catalog().is_none() => {
                self.fetch(Target::Arm, false)
            }
            (Some(wanted), _) => self.fetch(wanted, true),
            (_, Some(ReleaseId::Arm)) => self.fetch(Target::Arm, false),
            (_, Some(&ReleaseId::Provider(version))) => self.fetch(Target::Release(version), false),
            _ => self.say(format!(
                "The descriptions are already held; {} fetches other releases.",
                key_for(Action::PickRelease)
            )),
        }
    }

    fn fetch(&mut self, target: Target, then_switch: bool) {
        let project = self.session.project.as_ref().filter(|project| project.python_sdk.is_some());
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
        match self.session.project.as_ref().and_then(|project| project.python_sdk.clone()) {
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
        let (locations, cancel) = (self.session.locations.clone(), Arc::new(AtomicBool::new(false)));
        self.fetching = Some(Fetching { progress: first_step, cancel: Arc::clone(&cancel) });
        let job = move |messages: &std::sync::mpsc::Sender<Message>| {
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
        (self.session.store, self.session.release) = (store, again(self.session.release));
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
            if then_switch && release != self.session.release {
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
