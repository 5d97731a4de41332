//! Choosing a release.

use std::rc::Rc;

use anyhow::Result;

use crate::host::fetch::Target;
use crate::render::layout::thousands;
use crate::render::{Line, Span, style};
use crate::schema::{Member, ReleaseId};
use crate::store::Release;
use crate::tui::app::{App, Focus};
use crate::tui::state::{Choice, Page, Picker};
use crate::{arm, lineage};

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
        self.setup.store.releases().iter().rev().map(choice).collect()
    }

    pub(super) fn pick_release(&mut self) {
        let catalog = match self.setup.store.catalog() {
            Some(catalog) => Choice::new(catalog, describe(catalog), move |app| app.switch_release(catalog)),
            None => fetch_choice(Target::Arm),
        };
        let wanted = self.missing_project_release().map(fetch_choice);
        let selected = wanted.as_ref().map_or(self.setup.release.to_string(), |wanted| wanted.name.clone());
        let choices = wanted
            .into_iter()
            .chain([fetch_choice(Target::Latest), catalog])
            .chain(self.release_choices(Self::switch_release));
        let picker = Picker::new("Release (type any other to fetch it)", choices.collect(), Some(&selected));
        self.open_picker(picker.or_typed(|typed| typed.parse().ok().map(fetch_choice)));
    }

    /// Stays on the same resource and row, wherever the resource has moved.
    pub(super) fn switch_release(&mut self, to: &'static Release) {
        self.search.namespace = None;
        let Some(page) = self.page.as_ref().filter(|_| self.focus == Focus::View) else {
            (self.setup.release, self.focus) = (to, Focus::Search);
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
                (self.setup.release, self.focus) = (to, Focus::Search);
                self.run_search();
                match absent {
                    Err(error) => self.warn(error),
                    _ => self.say(format!("{name} is not in {to}.")),
                }
            }
        }
    }

    fn same_in(&self, page: &Page, to: &'static Release) -> Result<Vec<Member<'static>>> {
        let store = self.setup.store;
        match (page.release.is_catalog(), to.is_catalog()) {
            (false, false) => lineage::counterparts(page.member, page.release, to),
            _ => arm::arm_type(store, page.release, page.member)?
                .map_or(Ok(Vec::new()), |link| arm::resources_of(store, to, &link.arm_type)),
        }
    }

    fn missing_project_release(&self) -> Option<Target> {
        let version = self.setup.project.as_ref()?.release.as_ref()?.version;
        self.setup.store.find(&ReleaseId::Provider(version)).is_none().then_some(Target::Release(version))
    }

    /// Tells of a project whose release is not held, and of damaged packs.
    pub(in crate::tui) fn report_start(&mut self) {
        if let Some(wanted) = self.missing_project_release() {
            let has_sdk = self.setup.project.as_ref().is_some_and(|project| project.python_sdk.is_some());
            let how = if has_sdk { "import it from the project's virtual environment" } else { "fetch it" };
            let shown = self.setup.release;
            self.warn(format_args!(
                "This project uses {wanted}, which is not held, so this is {shown}. Press ctrl-r to {how}."
            ));
        } else if let Some(problem) = self.setup.store.problems().first() {
            self.warn(problem);
        }
    }
}
