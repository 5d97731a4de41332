//! What every command starts from: the store and the chosen release.

use std::sync::OnceLock;

use anyhow::Result;

use super::output;
use crate::host::project::{self, Project};
use crate::schema::{Member, ReleaseId};
use crate::snippet::Language;
use crate::store::{Cache, Locations, Release, Store};

pub struct Context {
    pub locations: Locations,
    pub store: Store,
    /// The value of `-r`.
    pub requested: Option<ReleaseId>,
    project: OnceLock<Option<Project>>,
}

impl Context {
    pub fn new(requested: Option<ReleaseId>) -> Self {
        let locations = Locations::from_env();
        Self { store: Store::open(&locations), locations, requested, project: OnceLock::new() }
    }

    pub fn cache(&self) -> Result<Cache> {
        Cache::new(&self.locations)
    }

    /// The Pulumi project around the working folder.
    pub fn project(&self) -> Option<&Project> {
        self.project.get_or_init(|| project::detect(&std::env::current_dir().ok()?)).as_ref()
    }

    pub fn language(&self) -> Option<Language> {
        self.project()?.language
    }

    /// The release named by `-r`, else the project's if that is held, else the newest stable one.
    pub fn release_or_newest(&self) -> Result<&Release> {
        let of_project = || self.store.find(&ReleaseId::Provider(self.project()?.release.as_ref()?.version));
        match &self.requested {
            Some(id) => self.store.get(id),
            None => of_project().map_or_else(|| self.store.newest(), Ok),
        }
    }

    /// As [`Self::release_or_newest`], with a warning where that is not the project's release.
    pub fn release(&self) -> Result<&Release> {
        let release = self.release_or_newest()?;
        let project = self.requested.is_none().then(|| self.project()).flatten();
        if let Some((project, used)) = project.and_then(|project| Some((project, project.release.as_ref()?)))
            && release.id().version() != Some(used.version)
        {
            let remedy = match &project.python_sdk {
                Some(sdk) => format!("azx import {}", shlex::try_quote(&sdk.to_string_lossy())?),
                None => format!("azx fetch {}", used.version),
            };
            output::warn(&format!(
                "this project uses {} ({used}), which is not held, so this is {release}; `{remedy}` gets it",
                used.version
            ));
        }
        Ok(release)
    }

    /// The member that NAME means in the chosen release.
    pub fn member(&self, name: &str) -> Result<(&Release, Member<'_>)> {
        let release = self.release()?;
        Ok((release, crate::search::resolve(&self.store, release, name)?))
    }

    /// Warns of damaged packs, except one that the command's own error names.
    pub fn report_problems(&self, error: Option<&anyhow::Error>) {
        let said = error.map(|error| format!("{error:#}")).unwrap_or_default();
        for problem in self.store.problems().iter().filter(|problem| !said.contains(*problem)) {
            output::warn(problem);
        }
    }
}
