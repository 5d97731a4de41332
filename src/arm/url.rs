//! The inputs that go into a resource's URL, and what a change to an input does to the resource.

use anyhow::Result;

use crate::schema::{Flags, Kind, Member, Object, Property, Shape, Token};
use crate::store::Release;

/// The inputs of a resource that are parameters of its URL, by name, or `None` where the release
/// cannot tell.
///
/// No source marks them. They are the inputs that the function which reads the resource requires
/// too: `getX`, or `listX` where Azure has no GET for it.
pub fn url_parameters<'a>(release: &Release, resource: Member<'a>) -> Result<Option<Vec<Property<'a>>>> {
    let function = |verb| release.member(&Token { name: format!("{verb}{}", resource.name()), ..resource.token() });
    let reader = match function("get")? {
        None => function("list")?,
        getter => getter,
    };
    let Some(reader) = reader else { return Ok(None) };
    let arguments: Vec<_> = inputs(reader).collect();
    if arguments.iter().any(|argument| argument.flags().contains(Flags::REQUIRED_UNKNOWN)) {
        return Ok(None);
    }
    let is_required = |name| arguments.iter().any(|argument| argument.is_required() && argument.name() == name);
    // A schema.json shows the rare required argument that is a query parameter by not marking it. It
    // also leaves the mark off a URL parameter that the body repeats, but the body is in the outputs.
    let is_in_query = |input: &Property| {
        let is_output = resource.outputs().objects().iter().any(|object| object.property(input.name()).is_some());
        input.replaces() == Some(false) && !is_output
    };
    Ok(Some(inputs(resource).filter(|input| is_required(input.name()) && !is_in_query(input)).collect()))
}

fn inputs(member: Member<'_>) -> impl Iterator<Item = Property<'_>> {
    member.inputs().objects().into_iter().flat_map(Object::properties)
}

/// Which inputs of one resource make the provider replace it when they change.
#[derive(Clone, Debug)]
pub struct Replacement<'a> {
    url_parameters: Vec<Property<'a>>,
}

impl<'a> Replacement<'a> {
    /// `None` for what Pulumi never replaces: a function, or a type of Azure's catalog.
    pub fn of(release: &Release, member: Member<'a>) -> Result<Option<Self>> {
        if member.kind() == Kind::Function || release.is_catalog() {
            return Ok(None);
        }
        Ok(Some(Self { url_parameters: url_parameters(release, member)?.unwrap_or_default() }))
    }

    /// Whether the input at the end of `trail`, which starts at the top, is a URL parameter.
    pub fn is_in_url(&self, trail: &[Property]) -> bool {
        matches!(trail, [input] if self.url_parameters.contains(input))
    }

    /// Whether setting or unsetting the input at the end of `trail` replaces the resource, or
    /// `None` if that is unknown.
    pub fn on_presence(&self, trail: &[Property]) -> Option<bool> {
        if self.is_in_url(trail) { Some(true) } else { trail.last()?.replaces() }
    }

    /// Whether another value for the input at the end of `trail` replaces the resource, or `None`
    /// if that is unknown. The provider applies the mark of an object to every value inside it,
    /// but not the mark of a list.
    pub fn on_change(&self, trail: &[Property]) -> Option<bool> {
        let (_, parents) = trail.split_last()?;
        let objects = parents.iter().filter(|parent| !matches!(parent.ty().shape(), Shape::Array(_)));
        let answers: Vec<_> = objects.map(|object| object.replaces()).chain([self.on_presence(trail)]).collect();
        if answers.contains(&Some(true)) { Some(true) } else { answers.iter().all(Option::is_some).then_some(false) }
    }
}
