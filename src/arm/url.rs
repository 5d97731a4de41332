//! The inputs that go into a resource's URL rather than its body.

use anyhow::Result;
use itertools::Itertools;

use super::function_of;
use crate::schema::{Flags, Member, Property, Shape};
use crate::store::Release;

/// Path parameters that stand before the provider in a resource ID.
pub(super) const SCOPES: [&str; 10] = [
    "managementGroupId",
    "managementGroupName",
    "resourceGroup",
    "resourceGroupName",
    "resourceId",
    "resourceScope",
    "resourceUri",
    "scope",
    "scopeId",
    "subscriptionId",
];

/// The inputs that a resource's URL is made from.
pub(super) struct Url<'a> {
    /// Those of its query included.
    pub inputs: Vec<Property<'a>>,
    /// The one among them that names the resource.
    pub name: Option<Property<'a>>,
}

impl<'a> Url<'a> {
    pub fn of(release: &Release, resource: Member<'a>) -> Result<Self> {
        let known = url_parameters(release, resource)?;
        let getter = function_of(release, resource, "get")?.filter(|_| known.is_some());
        let mut inputs = known.unwrap_or_else(|| likely_url_parameters(resource));
        // The provider makes up a name where none is given, so that parameter alone is optional.
        let below_scope = inputs.iter().copied().filter(|input| !SCOPES.contains(&input.name()));
        let optional = below_scope.filter(|input| !input.is_required()).exactly_one().ok();
        let name = optional.or_else(|| inputs.iter().copied().find(|input| input.name() == "name"));
        let is_argument =
            |input: &Property| getter.is_some_and(|getter| !getter.inputs().find(input.name()).is_empty());
        inputs.extend(resource.inputs().properties().filter(is_argument));
        Ok(Self { inputs, name })
    }
}

/// The inputs of a resource that are parameters of its URL, by name, or `None` where the release
/// cannot tell.
///
/// No source marks them. They are the inputs that the function which reads the resource requires
/// too: `getX`, or `listX` where Azure has no GET for it. Without either, they are the names that a
/// schema.json marks as forcing a replacement.
pub fn url_parameters<'a>(release: &Release, resource: Member<'a>) -> Result<Option<Vec<Property<'a>>>> {
    let reader = match function_of(release, resource, "get")? {
        None => function_of(release, resource, "list")?,
        getter => getter,
    };
    let inputs = || resource.inputs().properties();
    let Some(reader) = reader else {
        let is_name = |input: &Property| input.name() == "name" || input.name().ends_with("Name");
        let flags_are_known = inputs().any(|input| input.replaces().is_some());
        return Ok(
            flags_are_known.then(|| inputs().filter(is_name).filter(|input| input.replaces() == Some(true)).collect())
        );
    };
    let arguments: Vec<_> = reader.inputs().properties().collect();
    if arguments.iter().any(|argument| argument.flags().contains(Flags::REQUIRED_UNKNOWN)) {
        return Ok(None);
    }
    let required = arguments.iter().filter(|argument| argument.is_required()).map(|argument| argument.name());
    let named = resource.inputs().objects().into_iter().cartesian_product(required);
    let required_inputs = named.filter_map(|(inputs, name)| inputs.property(name));
    // The API version is a query parameter, and a schema.json shows any other by not marking it. It
    // also leaves the mark off a URL parameter that the body repeats, but the body is in the outputs.
    let is_in_query = |input: &Property| {
        let is_output = || resource.outputs().properties().any(|output| output.name() == input.name());
        input.name() == "apiVersion" || (input.replaces() == Some(false) && !is_output())
    };
    Ok(Some(required_inputs.filter(|input| !is_in_query(input)).collect()))
}

/// The inputs that look like parameters of the URL, for a resource whose release cannot tell.
pub(super) fn likely_url_parameters(resource: Member<'_>) -> Vec<Property<'_>> {
    let is_likely = |input: &Property| {
        let could_be = input.is_required() || input.name().ends_with("Name") || input.name().ends_with("Id");
        let is_text = matches!(input.ty().shape(), Shape::String);
        is_text && could_be && (input.name() == "name" || resource.outputs().find(input.name()).is_empty())
    };
    resource.inputs().properties().filter(is_likely).collect()
}
