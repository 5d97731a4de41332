//! What every command starts from: the store and the chosen release.

use std::sync::{Once, OnceLock};

use anyhow::Result;

use super::output;
use crate::host::project::{self, Detection, Project};
use crate::query::Query;
use crate::query::release::{DefaultRelease, Reason, ReleaseSpec};
use crate::query::snippet::Language;
use crate::schema::Requirement;
use crate::store::{Cache, Locations, Release, Store};

pub struct Context {
    pub locations: Locations,
    pub store: Store,
    /// The value of `-r`.
    pub requested: Option<ReleaseSpec>,
    detection: OnceLock<Option<Detection>>,
    explained: Once,
}

impl Context {
    pub fn new(requested: Option<ReleaseSpec>) -> Self {
        let locations = Locations::from_env();
        let store = Store::open(&locations);
        Self { store, locations, requested, detection: OnceLock::new(), explained: Once::new() }
    }

    pub fn query(&self) -> Query<'_> {
        Query::new(&self.store)
    }

    pub fn cache(&self) -> Result<Cache> {
        Cache::new(&self.locations)
    }

    /// What the files around the working folder say.
    pub fn detection(&self) -> Option<&Detection> {
        let detect = || {
            let active_environment = std::env::var_os("VIRTUAL_ENV").filter(|folder| !folder.is_empty());
            project::detect(&std::env::current_dir().ok()?, active_environment.map(Into::into))
        };
        self.detection.get_or_init(detect).as_ref()
    }

    pub fn project(&self) -> Option<&Project> {
        Some(&self.detection()?.project)
    }

    pub fn language(&self) -> Option<Language> {
        self.project()?.language
    }

    /// The release that a RELEASE argument names, with a warning if only a part of it is held.
    pub fn resolve(&self, spec: &ReleaseSpec) -> Result<&Release> {
        let release = self.query().release(spec)?;
        if release.is_part() && *spec != release.id().clone().into() {
            output::warn(&format!(
                "only a part of {spec} is held, so all else reads as missing; `azx fetch {spec}` gets the whole"
            ));
        }
        Ok(release)
    }

    fn default_release(&self) -> Result<DefaultRelease<'_>> {
        let required = self.detection().and_then(|detection| detection.required.as_ref());
        self.query().default_release(required.map(|required| &required.version))
    }

    /// The release named by `-r`, else the one that suits the project best, else the newest stable one.
    pub fn release_or_newest(&self) -> Result<&Release> {
        self.requested.as_ref().map_or_else(|| Ok(self.default_release()?.release), |spec| self.resolve(spec))
    }

    /// As [`Self::release_or_newest`], with a word on why wherever the project does not name that very release.
    pub fn release(&self) -> Result<&Release> {
        if self.requested.is_none()
            && let Some(detection) = self.detection()
        {
            let chosen = self.default_release()?;
            self.explained.call_once(|| explain(detection, chosen));
        }
        self.release_or_newest()
    }

    /// Warns of damaged packs, except one that the command's own error names.
    pub fn report_problems(&self, error: Option<&anyhow::Error>) {
        let said = error.map(|error| format!("{error:#}")).unwrap_or_default();
        for problem in self.store.problems().iter().filter(|problem| !said.contains(*problem)) {
            output::warn(problem);
        }
    }
}

fn explain(Detection { project, required, problems }: &Detection, DefaultRelease { release, reason }: DefaultRelease) {
    for problem in problems {
        output::warn(&format!("{problem}; this is {release}, and `-r` names another release"));
    }
    let Some(required) = required else { return };
    let wanted = &required.version;
    let uses = format!("this project uses {wanted} ({required})");
    let instead = match reason {
        Reason::Newest | Reason::Exact => return,
        Reason::NewestInRange => {
            return output::note(&format!("{uses}, so this is {release}, the newest such one held"));
        }
        Reason::Nearest => format!("{release}, the nearest that is"),
        Reason::MajorNotHeld(major) => format!("{release}, of another major version: no {major}.x release is held"),
    };
    let sdk = project.python_sdk.as_ref().map(|sdk| sdk.to_string_lossy());
    let remedy = match (sdk.as_deref().and_then(|sdk| shlex::try_quote(sdk).ok()), wanted) {
        (Some(sdk), _) => format!("`azx import {sdk}` gets it"),
        (None, Requirement::Exact(version)) => format!("`azx fetch {version}` gets it"),
        (None, Requirement::Range(_)) => "`azx fetch RELEASE` gets one in that range".to_owned(),
    };
    output::warn(&format!("{uses}, which is not held, so this is {instead}; {remedy}"));
}
