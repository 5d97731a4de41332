//! Lines to run in a shell.

use itertools::Itertools;

use super::print::LOGICAL_NAME;
use crate::schema::{ApiVersion, Kind, Member, PACKAGE};
use crate::store::Release;

/// The `pulumi package add` line, where this release gives that API version in this way: from 3.0.0
/// on, for a version that it names and that is not the default.
pub fn package_add_line(release: &Release, member: Member, version: ApiVersion) -> Option<String> {
    let is_default = member.explicit_version().is_none() && member.api_version() == Some(version);
    (!release.id().version()?.has_explicit_modules() && !is_default && member.api_versions().contains(&version)).then(
        || format!("pulumi package add {PACKAGE} {} {}", member.namespace().to_ascii_lowercase(), version.module()),
    )
}

/// The `pulumi import` line, where the source gave the form of the resource's ID.
pub fn import_line(member: Member) -> Option<String> {
    let id = member.extras().import_id.filter(|_| member.kind() == Kind::Resource)?;
    // Single quotes are literal in PowerShell too, but the shells escape one differently, and no ID has any.
    let id = id.split(['\'', '‘', '’', '‚', '‛']).join("%27");
    Some(format!("pulumi import {} {LOGICAL_NAME} '{id}'", member.token()))
}
