//! The inputs that go into a resource's URL rather than its body.

use anyhow::Result;

use crate::schema::{Member, Object, Property, Token};
use crate::store::Release;

/// The inputs of a resource that are parameters of its URL, or `None` where the release cannot tell.
///
/// No source marks them. They are the inputs that the resource's `get` function requires too.
pub fn url_parameters<'a>(release: &Release, resource: Member<'a>) -> Result<Option<Vec<Property<'a>>>> {
    let getter = Token { name: format!("get{}", resource.name()), ..resource.token() };
    let Some(getter) = release.member(&getter)? else { return Ok(None) };
    let arguments = getter.inputs().objects();
    let is_required = |input: &Property| {
        arguments.iter().filter_map(|object| object.property(input.name())).any(Property::is_required)
    };
    Ok(Some(resource.inputs().objects().into_iter().flat_map(Object::properties).filter(is_required).collect()))
}
