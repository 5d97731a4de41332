//! Lines to run in a shell.

use itertools::Itertools;

use super::print::LOGICAL_NAME;
use crate::lineage::{Access, way_to_api_version};
use crate::schema::{ApiVersion, Kind, Member};
use crate::store::Release;

/// The `pulumi package add` line, where that is the way to this API version.
pub fn package_add_line(release: &Release, member: Member, version: ApiVersion) -> Option<String> {
    let Ok(Access::Package(package)) = way_to_api_version(release, member, version) else { return None };
    Some(package.to_string())
}

/// The `pulumi import` line, where the source gave the form of the resource's ID.
pub fn import_line(member: Member) -> Option<String> {
    let id = member.extras().import_id.filter(|_| member.kind() == Kind::Resource)?;
    // Single quotes are literal in PowerShell too, but the shells escape one differently, and no ID has any.
    let id = id.split(['\'', '‘', '’', '‚', '‛']).join("%27");
    Some(format!("pulumi import {} {LOGICAL_NAME} '{id}'", member.token()))
}
