//! From the path of an output to the steps by which a program reads it.

use anyhow::{Result, bail, ensure};

use super::path::{self, Step};
use super::value::Access;
use crate::schema::{Kind, Member, Shape, text};

/// The way to a text among a member's outputs, such as `keys[0].value`. Every resource has `id` and `urn`.
pub fn accesses<'a>(member: Member<'a>, typed: &str) -> Result<Vec<Access<'a>>> {
    match (member.kind(), typed) {
        (Kind::Resource, "id") => return Ok(vec![Access::Id]),
        (Kind::Resource, "urn") => return Ok(vec![Access::Urn]),
        _ => {}
    }
    let name = member.token().short();
    let mut ty = member.outputs();
    let mut accesses = Vec::new();
    for step in path::steps(typed)? {
        let access;
        (access, ty) = match (step, ty.shape()) {
            (Step::Index(index), Shape::Array(item)) => (Access::Index(index), item),
            (Step::Key(key), Shape::Map(item)) => (Access::Key(key), item),
            (Step::Name(key), Shape::Map(item)) => (Access::Key(key.to_owned()), item),
            (Step::Name(wanted), Shape::Object(object)) => {
                let Some(property) = object.property_like(wanted) else {
                    let nearest = text::nearest(wanted, object.properties().map(|own| own.name()), |name| name);
                    bail!("{name} has no output {typed}{}", crate::schema::did_you_mean(&nearest));
                };
                (Access::Property(object, property), property.ty())
            }
            (_, Shape::Array(_)) => bail!("the output {typed} of {name} passes through a list; pick an item with [0]"),
            _ => bail!("the output {typed} of {name} cannot be followed into the type {ty}"),
        };
        accesses.push(access);
    }
    ensure!(
        matches!(ty.shape(), Shape::String),
        "the output {typed} of {name} is of type {ty}, and only text can be referred to"
    );
    Ok(accesses)
}
