//! What does an upgrade do to this stack?

use anyhow::Result;

use crate::check::{self, Report, Resource, Stack};
use crate::query::Query;
use crate::query::release::Reason;
use crate::schema::{ReleaseId, Requirement, Version};
use crate::sdk::Language;
use crate::store::Release;

/// Why the release that a stack starts from has to be named.
#[derive(Clone, Debug, thiserror::Error)]
pub enum UnknownStackRelease {
    #[error("the stack does not say which release manages {resource}")]
    Unnamed { resource: String },
    /// `nearest` is of the same major version, and earlier if one is held, so that no change is missed.
    /// Nothing stands in for a release that is newer than any held.
    #[error("the stack uses release {version}, which is not held")]
    NotHeld { version: Version, nearest: Option<ReleaseId> },
}

impl<'a> Query<'a> {
    /// `from` overrides the release that the state gives for each resource. Advice is written in `language`.
    pub fn check<'s>(
        self,
        stack: &'s Stack,
        from: Option<&'a Release>,
        to: &'a Release,
        language: Option<Language>,
    ) -> Result<Report<'s>> {
        let starts = stack.resources.iter().map(|resource| match from {
            // An older release would stand in for one whose changes nobody here knows.
            Some(from) if !self.is_ahead(resource) => Ok(from),
            _ => self.release_of(resource),
        });
        let mut report = check::run(self.store, stack, &starts.collect::<Result<Vec<_>, _>>()?, to)?;
        if let Some(from) = from {
            report.from = vec![from.id().clone()];
        }
        Ok(Report { language, ..report })
    }

    /// The oldest release that manages a resource of the stack, if it has any.
    pub fn stack_release(self, stack: &Stack) -> Result<Option<&'a Release>, UnknownStackRelease> {
        let releases: Result<Vec<_>, _> = stack.resources.iter().map(|resource| self.release_of(resource)).collect();
        Ok(releases?.into_iter().min_by_key(|release| release.id().version()))
    }

    fn is_ahead(self, resource: &Resource) -> bool {
        resource.release.is_some_and(|own| self.is_newer_than_held(&Requirement::Exact(own)))
    }

    fn release_of(self, resource: &Resource) -> Result<&'a Release, UnknownStackRelease> {
        let unnamed = || UnknownStackRelease::Unnamed { resource: resource.name().to_owned() };
        let version = resource.release.ok_or_else(unnamed)?;
        self.release(&ReleaseId::Provider(version).into()).map_err(|_| {
            let found = self.default_release(Some(&Requirement::Exact(version))).ok();
            let nearest = found.filter(|found| found.reason == Reason::Nearest && !self.is_ahead(resource));
            let nearest = nearest.map(|found| found.release.id().clone());
            UnknownStackRelease::NotHeld { version, nearest }
        })
    }
}
