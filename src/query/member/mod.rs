//! What does this resource or function look like?

mod json;

use anyhow::{Result, bail};

use super::Query;
use super::search::Resolved;
use crate::arm::{self, Link, Replacement};
use crate::lineage::{self, ShapeAt};
use crate::schema::tree::{self, Node, Outline};
use crate::schema::{self, ApiVersion, Member, Property, PropertyPath, Side};
use crate::store::Release;
use crate::timeline::Timeline;

/// A resource or function at one API version.
#[derive(Clone)]
pub struct Description<'a> {
    pub release: &'a Release,
    pub member: Member<'a>,
    /// The member whose properties these are: `member`, or its like at another API version.
    pub shape: Member<'a>,
    /// The release, added package or catalog that has `shape`.
    pub shape_release: &'a Release,
    /// Where the shape is from, unless that is `release`.
    pub shape_note: Option<String>,
    replacement: Option<Replacement<'a>>,
}

/// Whether another value for a property replaces its resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replaces {
    Yes,
    No,
    Unknown,
    /// It is no input of a Pulumi resource.
    NotApplicable,
}

/// A member with its inputs and outputs, down to some depth. It serializes as the JSON of `show`.
pub struct MemberTree<'a> {
    pub description: Description<'a>,
    pub link: Option<Link>,
    /// Its roots are the inputs and the outputs.
    pub outline: Outline<'a>,
}

/// One property with what lies below it. It serializes as the JSON of `show` with a path.
pub struct PropertyTree<'a> {
    pub description: Description<'a>,
    pub path: PropertyPath,
    pub side: Side,
    /// From the top down to the property.
    pub trail: Vec<Node<'a>>,
    pub property: Property<'a>,
    /// Such as `since 3.16.0 · API 2024-11-01`, or empty.
    pub since: String,
    /// Its one root is the property's type.
    pub outline: Outline<'a>,
}

/// How much of a tree to list.
#[derive(Clone, Copy)]
pub struct Extent {
    /// In path segments.
    pub depth: Option<usize>,
    /// The depth is reduced until the tree has no more properties than this.
    pub max_properties: usize,
}

impl<'a> Query<'a> {
    /// A member of `release` at its own API version, or at `version`.
    pub fn describe(
        self,
        release: &'a Release,
        Resolved { release: holder, member }: Resolved<'a>,
        version: Option<ApiVersion>,
    ) -> Result<Description<'a>> {
        let other_version = version.filter(|&version| member.api_version() != Some(version));
        let (shape, shape_release, shape_note) =
            match other_version.map(|version| lineage::shape_at(self.store, release, member, version)).transpose()? {
                None => (member, holder, (holder != release).then(|| format!("Shape from the imported {holder}."))),
                Some(ShapeAt::Known { member, origin, note }) => (member, origin.release(), note),
                Some(ShapeAt::Unknown { message, .. }) => bail!(message),
            };
        let replacement = Replacement::of(shape_release, shape)?;
        Ok(Description { release, member, shape, shape_release, shape_note, replacement })
    }

    pub fn member_tree(self, description: Description<'a>, extent: Extent) -> Result<MemberTree<'a>> {
        let Description { release, member, shape, .. } = description;
        let outline = tree::outline(&[shape.inputs(), shape.outputs()], extent.depth, extent.max_properties);
        Ok(MemberTree { description, link: arm::arm_type(self.store, release, member)?, outline })
    }

    /// The property at a path in any spelling: an input, or else an output.
    pub fn property_tree(self, description: Description<'a>, path: &str, extent: Extent) -> Result<PropertyTree<'a>> {
        let shape = description.shape;
        let (side, found) = match shape.inputs().resolve(path) {
            Ok(found) => (Side::Input, found),
            Err(_) => (Side::Output, schema::resolve(&[shape.inputs(), shape.outputs()], path)?),
        };
        let property = found.properties[0];
        Ok(PropertyTree {
            since: Timeline::new(self.store, description.release, description.member)?.since(&found.path),
            outline: tree::outline(&[property.ty()], extent.depth, extent.max_properties),
            trail: found.trail(),
            path: found.path,
            description,
            side,
            property,
        })
    }
}

impl Description<'_> {
    /// `trail` leads from the top of a side down to the property.
    pub fn replaces(&self, side: Side, trail: &[Node]) -> Replaces {
        let (Some(replacement), Side::Input, Some(Node::Property(_))) = (&self.replacement, side, trail.last()) else {
            return Replaces::NotApplicable;
        };
        let properties: Vec<_> = trail
            .iter()
            .filter_map(|node| if let Node::Property(property) = node { Some(*property) } else { None })
            .collect();
        match replacement.on_change(&properties) {
            Some(true) => Replaces::Yes,
            Some(false) => Replaces::No,
            None => Replaces::Unknown,
        }
    }
}
