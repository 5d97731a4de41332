//! The line that brings an existing resource into a stack.

use itertools::Itertools;

use super::print::LOGICAL_NAME;
use crate::schema::{Kind, Member};

/// The `pulumi import` line, where the source gave the form of the resource's ID.
pub fn import_line(member: Member) -> Option<String> {
    let id = member.extras().import_id.filter(|_| member.kind() == Kind::Resource)?;
    // Single quotes are literal in PowerShell too, but the shells escape one differently, and no ID has any.
    let id = id.split(['\'', '‘', '’', '‚', '‛']).join("%27");
    Some(format!("pulumi import {} {LOGICAL_NAME} '{id}'", member.token()))
}
