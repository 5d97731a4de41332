//! The inputs that go into a resource's URL rather than its body.

use anyhow::Result;

use super::function_of;
use crate::schema::{Flags, Member, Property};
use crate::store::Release;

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
    let is_required = |name| arguments.iter().any(|argument| argument.is_required() && argument.name() == name);
    // The API version is a query parameter, and a schema.json shows any other by not marking it. It
    // also leaves the mark off a URL parameter that the body repeats, but the body is in the outputs.
    let is_in_query = |input: &Property| {
        let is_output = resource.outputs().properties().any(|output| output.name() == input.name());
        input.name() == "apiVersion" || (input.replaces() == Some(false) && !is_output)
    };
    Ok(Some(inputs().filter(|input| is_required(input.name()) && !is_in_query(input)).collect()))
}
