//! What a change to an input does to its resource.

use anyhow::Result;

use super::url_parameters;
use crate::schema::{Dialect, Kind, Member, Property, Shape};
use crate::store::Release;

/// Which inputs of one resource make the provider replace it when they change.
#[derive(Clone, Debug)]
pub struct Replacement<'a> {
    url_parameters: Vec<Property<'a>>,
}

impl<'a> Replacement<'a> {
    /// `None` for what Pulumi never replaces: a function, or a type of Azure's catalog.
    pub fn of(release: &Release, member: Member<'a>) -> Result<Option<Self>> {
        if member.kind() == Kind::Function || Dialect::of(member) == Dialect::Arm {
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
