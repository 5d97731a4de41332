//! Which part of a resource ID each parameter of a resource's URL takes.

use anyhow::Result;
use itertools::Itertools;

use super::stems::{Stems, stem};
use super::url::{SCOPES, likely_url_parameters, url_parameters};
use crate::schema::{Member, Property};
use crate::store::Release;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdPart {
    /// The name after a segment of the type, counted from 0.
    Name(usize),
    /// Likewise, where only its position suggests it.
    GuessedName(usize),
    /// The last segment of the type itself, as `CNAME` is a record set's `recordType`.
    LastType,
    ResourceGroup,
    Subscription,
    ManagementGroup,
    /// All that stands before the provider.
    Scope,
    Unknown,
}

/// No source gives the order of a URL's parameters. The optional one names the resource, the others
/// pair with the segments that they are named after, and what is left is paired in order.
///
/// For `storageAccounts/blobServices/containers`, `containerName` is optional and so takes the last
/// name, and `accountName` takes the first. No parameter takes the second, which is always `default`.
pub fn id_parts<'a>(release: &Release, resource: Member<'a>, arm_type: &str) -> Result<Vec<(Property<'a>, IdPart)>> {
    // A resource that is written by hand has no API version, and repeats its URL among its outputs.
    let is_name = |input: &Property| input.is_required() && input.name().ends_with("Name");
    let mut parameters = url_parameters(release, resource)?.unwrap_or_else(|| match resource.api_version() {
        Some(_) => likely_url_parameters(resource),
        None => resource.inputs().properties().filter(is_name).collect(),
    });
    let mut segments = arm_type.split('/').skip(1).map(stem).enumerate().collect_vec();
    let is_scope = |input: &Property| input.is_required() && SCOPES.contains(&input.name());
    let mut parts =
        parameters.extract_if(.., |input| is_scope(input)).map(|input| (input, scope_part(input))).collect_vec();
    if let Ok(own) = parameters.iter().positions(|input| !input.is_required()).exactly_one() {
        parts.extend(segments.pop().map(|(last, _)| (parameters.remove(own), IdPart::Name(last))));
    }
    if parameters.len() > segments.len()
        && let Some(position) =
            parameters.iter().position(|input| ["recordType", "endpointType"].contains(&input.name()))
    {
        parts.push((parameters.remove(position), IdPart::LastType));
    }
    loop {
        let likeness = |parameter: usize, segment: usize| {
            Stems::of(parameters[parameter].name()).without_last(&["name", "id"]).likeness(&segments[segment].1)
        };
        // Of equals the outermost segment wins, since it is the inner ones whose names are fixed.
        let pairs = (0..parameters.len()).cartesian_product((0..segments.len()).rev());
        let best = pairs.map(|(parameter, segment)| (likeness(parameter, segment), parameter, segment));
        let Some((_, parameter, segment)) = best.filter(|best| best.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        parts.push((parameters.remove(parameter), IdPart::Name(segments.remove(segment).0)));
    }
    // The outermost name is never fixed.
    let is_certain = parameters.len() == 1 && matches!(segments[..], [_] | [(0, _), ..]);
    let mut positions = segments.into_iter().map(|(position, _)| position);
    for input in parameters {
        let part = match positions.next() {
            Some(position) if is_certain => IdPart::Name(position),
            Some(position) => IdPart::GuessedName(position),
            None if input.name() == "groupId" || input.name() == "groupName" => IdPart::ManagementGroup,
            None => IdPart::Unknown,
        };
        parts.push((input, part));
    }
    Ok(parts)
}

fn scope_part(input: Property) -> IdPart {
    match input.name() {
        "resourceGroup" | "resourceGroupName" => IdPart::ResourceGroup,
        "managementGroupId" | "managementGroupName" => IdPart::ManagementGroup,
        "subscriptionId" => IdPart::Subscription,
        _ => IdPart::Scope,
    }
}

/// Whether a resource's name has the whole of a word, as `WebAppApplicationSettings` has `appsettings`.
/// Its first word does not count, since that is the service's.
pub fn is_named_for(resource: Member, word: &str) -> bool {
    let mut stems = Stems::of(resource.name());
    stems.0.drain(..stems.0.len().min(1));
    stems.share_of(&stem(word)) == 1.0
}
