//! What does this resource or function look like?

mod json;

use anyhow::{Context, Result, bail};

use super::Query;
use super::search::{Hit, Resolved};
use crate::arm::{self, Link, Replacement};
use crate::lineage::{self, Access, ShapeAt};
pub use crate::lineage::{ShapeUnknown, Unknown};
use crate::schema::tree::{self, Node, Outline};
use crate::schema::{self, ApiVersion, Kind, Member, Property, PropertyPath, Side, Token};
use crate::search;
use crate::store::Release;
use crate::timeline::{Axis, FirstSeen, Timeline, Trace};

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
    /// Along API versions, and along releases.
    pub first_seen: [Option<FirstSeen>; 2],
    /// Its one root is the property's type.
    pub outline: Outline<'a>,
}

/// A path that the shape asked for lacks.
#[derive(Debug, thiserror::Error)]
#[error("{} has {path} only in other releases or API versions{fate}", member.short())]
pub struct InOtherShapes {
    pub member: Token,
    pub path: String,
    /// When it was removed and what may have replaced it, in brackets, or nothing.
    fate: String,
}

impl InOtherShapes {
    fn new(timeline: &Timeline, trace: Trace) -> Self {
        let fate = trace.lifetime.and_then(|lifetime| {
            let noun = if lifetime.axis == Axis::Releases { "release" } else { "API version" };
            let removed = timeline.label(lifetime.axis, lifetime.removed?);
            let guess = lifetime.successor.map(|path| format!("; {path} may replace it, which is a guess"));
            Some(format!(" (gone from {noun} {removed}{})", guess.unwrap_or_default()))
        });
        Self { member: timeline.member().token(), path: trace.path, fate: fate.unwrap_or_default() }
    }
}

/// An output that Pulumi gives every resource, and that no schema lists.
#[derive(Clone, Copy)]
pub struct ImplicitOutput {
    pub name: &'static str,
    pub description: &'static str,
}

/// Those that the member has, of `id` and `urn`.
pub fn implicit_outputs(member: Member) -> impl Iterator<Item = ImplicitOutput> {
    let all = [
        ImplicitOutput {
            name: "id",
            description: "The Azure resource ID, by which other resources refer to this one.",
        },
        ImplicitOutput { name: "urn", description: "Pulumi's own name for this resource, unique within its stack." },
    ];
    let has_them = member.kind() == Kind::Resource && !member.token().is_arm();
    all.into_iter().filter(move |output| has_them && member.outputs().find(output.name).is_empty())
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
                Some(found) => found.map(|ShapeAt { member, origin, note }| (member, origin.release(), note))?,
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
        let timeline = self.timeline(description.release, description.member)?;
        let find = |path: &str| match shape.inputs().resolve(path) {
            Ok(found) => Ok((Side::Input, found)),
            Err(_) => schema::resolve(&shape.sides(), path).map(|found| (Side::Output, found)),
        };
        // The timeline also knows what ARM renames, and which path ends so.
        let (side, found) = find(path).or_else(|error| {
            let trace = timeline.follow(path).map_err(|_| error)?;
            let at_version = timeline.versions.iter().position(|point| Some(point.version) == shape.api_version());
            let there = at_version.and_then(|position| trace.versions[position].spelling.as_ref());
            let spellings = [Some(&trace.path), trace.arm_path.as_ref(), there];
            let found = spellings.into_iter().flatten().find_map(|path| find(path).ok());
            anyhow::Ok(found.ok_or_else(|| InOtherShapes::new(&timeline, trace))?)
        })?;
        let property = found.properties[0];
        Ok(PropertyTree {
            first_seen: timeline.first_seen(&found.path),
            outline: tree::outline(&[property.ty()], extent.depth, extent.max_properties),
            trail: found.trail(),
            path: found.path,
            description,
            side,
            property,
        })
    }

    /// As [`Self::describe`], for a member that `release` itself holds.
    pub fn describe_member(
        self,
        release: &'a Release,
        member: Member<'a>,
        version: Option<ApiVersion>,
    ) -> Result<Description<'a>> {
        self.describe(release, Resolved { release, member }, version)
    }

    /// As [`Self::describe_member`], by its token.
    pub fn describe_token(
        self,
        release: &'a Release,
        token: &Token,
        version: Option<ApiVersion>,
    ) -> Result<Description<'a>> {
        let member = release.member(token)?.with_context(|| format!("release {release} has no {token}"))?;
        self.describe_member(release, member, version)
    }

    /// A hit's member, at the API version in which its property was found.
    pub fn describe_hit(self, release: &'a Release, hit: &Hit) -> Result<Description<'a>> {
        let own = self.describe_token(release, &hit.token, None)?;
        let Some(other) = hit.other_version() else { return Ok(own) };
        let source = self.store.get(&other.source)?;
        let shape_note = Some(format!("Not in the default API version. Shape from {}.", source.id().title()));
        Ok(Description { release, member: own.member, shape_note, ..self.describe_token(source, &other.token, None)? })
    }

    /// What a member of `from` is in `to`. Either may be the catalog.
    pub fn same_member_in(
        self,
        from: &'a Release,
        member: Member<'a>,
        to: &'a Release,
    ) -> Result<Option<Description<'a>>> {
        let found = if from.is_catalog() || to.is_catalog() {
            let link = arm::arm_type(self.store, from, member)?;
            link.map_or(Ok(Vec::new()), |link| arm::resources_of(self.store, to, &link.arm_type))?
        } else {
            self.counterparts(member, from, to)?
        };
        found.first().map(|&member| self.describe_member(to, member, None)).transpose()
    }

    /// The others among a resource and its functions.
    pub fn related(self, release: &'a Release, member: Member<'a>) -> Result<Vec<Member<'a>>> {
        Ok(search::related(release, member)?.into_iter().filter(|&other| other != member).collect())
    }
}

impl Description<'_> {
    /// The API version described, unless that is the member's own.
    pub fn other_version(&self) -> Option<ApiVersion> {
        self.shape.api_version().filter(|_| self.shape != self.member)
    }

    /// What a program needs in order to use an API version: a command in 3.x, and otherwise a token.
    pub fn way_to_use(&self, version: ApiVersion) -> Result<String> {
        let release = self.release;
        match lineage::way_to_api_version(release, self.member, version)? {
            Access::Package(package) => Ok(package.to_string()),
            Access::Module(explicit) => Ok(explicit.token().to_string()),
            Access::Default(_) => bail!("{version} is the default of release {release}, so no package has to be added"),
            Access::NotOffered(_) => bail!("release {release} does not offer API version {version}"),
        }
    }

    /// The command that adds the package for the API version described, if a program needs one.
    pub fn package_to_add(&self) -> Option<String> {
        let access = lineage::way_to_api_version(self.release, self.member, self.other_version()?).ok()?;
        if let Access::Package(package) = access { Some(package.to_string()) } else { None }
    }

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
