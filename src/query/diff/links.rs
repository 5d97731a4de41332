//! Where is this resource or function documented?

use anyhow::{Context, Result, bail, ensure};

use crate::query::Query;
use crate::query::member::Description;
use crate::schema::{ApiVersion, Kind, ReleaseId};
use crate::store::NotHeld;
use crate::{arm, sdk};

impl<'a> Query<'a> {
    /// The registry documents only the last release of each major version.
    pub fn registry_link(self, at: &Description<'a>) -> Result<String> {
        let major = at.release.major().context("Azure's catalog has no pages in Pulumi's registry")?;
        let token = at.member.token().unversioned();
        let last = self.store.releases().iter().rfind(|release| release.major() == Some(major)).unwrap_or(at.release);
        ensure!(
            last.member(&token)?.is_some(),
            "Pulumi's registry has no page for {}, which is not in {last}",
            token.short()
        );
        let is_earlier = Some(major) < self.store.newest()?.major();
        sdk::registry_page(&token, is_earlier.then_some(major))
            .with_context(|| format!("no address is known for the pages of {major}.x in Pulumi's registry"))
    }

    pub fn reference_link(self, at: &Description<'a>, version: ApiVersion) -> Result<String> {
        ensure!(at.member.kind() == Kind::Resource, "Microsoft's template reference has resources, and no functions");
        let unknown = format!("the ARM type of {} is not known", at.member.token().short());
        match arm::arm_type(self.store, at.release, at.member)? {
            Some(link) => Ok(arm::reference_page(&link.arm_type, version)),
            None if self.store.catalog().is_none() => Err(NotHeld(ReleaseId::Arm)).context(unknown),
            None => bail!(unknown),
        }
    }
}
