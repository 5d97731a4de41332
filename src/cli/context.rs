//! What every command starts from: the store and the chosen release.

use std::sync::{Once, OnceLock};

use anyhow::{Result, bail, ensure};

use super::output;
use crate::host::fetch::Target;
use crate::host::project::{self, Detection, Project, Required};
use crate::query::Query;
use crate::query::release::{DefaultRelease, Reason, ReleaseSpec};
use crate::query::snippet::Language;
use crate::schema::{ReleaseId, Requirement};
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
        self.detection.get_or_init(|| project::detect_in_shell(&std::env::current_dir().ok()?)).as_ref()
    }

    pub fn project(&self) -> Option<&Project> {
        Some(&self.detection()?.project)
    }

    pub fn language(&self) -> Option<Language> {
        self.project()?.language
    }

    /// The release that a RELEASE argument names, with a warning if only a part of it is held, or if
    /// `latest` is older than the project's own.
    pub fn resolve(&self, spec: &ReleaseSpec) -> Result<&Release> {
        let release = self.query().release(spec)?;
        if release.is_part() && *spec != release.id().clone().into() {
            output::warn(&format!(
                "only a part of {spec} is held, so all else reads as missing; `azx fetch {spec}` gets the whole"
            ));
        }
        if let Some(required) = self.newer_requirement().filter(|_| *spec == ReleaseSpec::Latest) {
            self.explained.call_once(|| output::warn(&ahead(required, &format!("`latest` is {release}"))));
        }
        Ok(release)
    }

    /// As [`Self::resolve`], for a check. In a project that is ahead of it, `latest` would be a downgrade.
    pub fn resolve_to_check(&self, spec: &ReleaseSpec) -> Result<&Release> {
        if let Some(required) = self.newer_requirement().filter(|_| *spec == ReleaseSpec::Latest) {
            bail!(ahead(required, "`latest` is not known"));
        }
        let release = self.resolve(spec)?;
        let is_release = matches!(release.id(), ReleaseId::Provider(_)) || release.is_part();
        ensure!(is_release, "{spec} is not a release of the provider; name one like 3.29.0");
        Ok(release)
    }

    fn required(&self) -> Option<&Required> {
        self.detection()?.required.as_ref()
    }

    /// What the project uses, if no held release is that.
    pub fn unmet_requirement(&self) -> Option<&Requirement> {
        Some(&self.required()?.version).filter(|wanted| self.query().is_unmet(wanted))
    }

    /// What the project uses, if that is newer than any release held.
    pub fn newer_requirement(&self) -> Option<&Required> {
        self.required().filter(|required| self.query().is_newer_than_held(&required.version))
    }

    fn default_release(&self) -> Result<DefaultRelease<'_>> {
        self.query().default_release(self.required().map(|required| &required.version))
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
            self.explained.call_once(|| {
                for problem in &detection.problems {
                    output::warn(&format!("{problem}; this is {}, and `-r` names another release", chosen.release));
                }
                match (self.newer_requirement(), &detection.required) {
                    (Some(required), _) => output::warn(&ahead(required, &format!("this is {}", chosen.release))),
                    (None, Some(required)) => explain(required, chosen),
                    (None, None) => {}
                }
            });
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

fn ahead(required: &Required, consequence: &str) -> String {
    let wanted = &required.version;
    format!(
        "this project uses {wanted} ({required}), which is newer than any release held, so {consequence}; {}",
        how_to_get(wanted)
    )
}

fn explain(required: &Required, DefaultRelease { release, reason }: DefaultRelease) {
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
    output::warn(&format!("{uses}, which is not held, so this is {instead}; {}", how_to_get(wanted)));
}

pub fn how_to_get(wanted: &Requirement) -> String {
    let target = Target::meeting(wanted).map_or("RELEASE".to_owned(), |target| target.to_string());
    format!("`azx fetch {target}` gets {}", if wanted.exact().is_some() { "it" } else { "one in that range" })
}
