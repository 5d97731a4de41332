//! A member or a property as JSON.

use std::collections::BTreeMap;
use std::ops::Not;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Description, MemberTree, PropertyTree, Replaces, implicit_outputs};
use crate::schema::tree::{Below, Branch, Node};
use crate::schema::{Constraints, Flags, Property, Side, Value, Variant};

/// The fields of both in one object. A tree can be large, so it does not pass through [`json!`].
#[derive(Serialize)]
struct Document<Tree> {
    #[serde(flatten)]
    head: serde_json::Value,
    #[serde(flatten)]
    tree: Tree,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PropertyJson<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    ty: String,
    required: bool,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    values: Vec<Value<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<Value<'a>>,
    #[serde(rename = "const", skip_serializing_if = "Option::is_none")]
    constant: Option<Value<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replaces: Option<bool>,
    #[serde(skip_serializing_if = "Not::not")]
    secret: bool,
    #[serde(skip_serializing_if = "Not::not")]
    read_only: bool,
    #[serde(skip_serializing_if = "Not::not")]
    write_only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    deprecated: Option<String>,
    #[serde(skip_serializing_if = "Constraints::is_empty")]
    constraints: Constraints,
    #[serde(flatten)]
    below: Contents<'a>,
}

#[derive(Default, Serialize)]
struct Contents<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    properties: Vec<PropertyJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variants: Vec<VariantJson<'a>>,
    #[serde(skip_serializing_if = "Not::not")]
    recursive: bool,
    #[serde(skip_serializing_if = "Not::not")]
    truncated: bool,
}

#[derive(Serialize)]
struct VariantJson<'a> {
    name: String,
    /// The constant that selects it, by property name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    when: BTreeMap<&'a str, Value<'a>>,
    properties: Vec<PropertyJson<'a>>,
    #[serde(skip_serializing_if = "Not::not")]
    recursive: bool,
}

impl Serialize for MemberTree<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { description, link, outline } = self;
        let Description { release, member, shape, shape_release, .. } = description;
        let head = json!({
            "token": member.token(),
            "kind": member.kind(),
            "release": release.id(),
            "apiVersion": shape.api_version(),
            "apiVersions": member.api_versions(),
            "aliases": member.aliases(),
            "armType": link.as_ref().map(|link| &link.arm_type),
            "armTypeInferred": link.as_ref().map(|link| link.is_inferred),
            "description": member.description(),
            "deprecated": member.extras().deprecated,
            "import": crate::snippet::import_line(*member),
            "implicitOutputs": implicit_outputs(*member).map(|output| output.name).collect_vec(),
            "shapeFrom": shape_release.id(),
            "depth": outline.reduced_depth,
        });
        let body = |side| Place { description, side, trail: Vec::new() }.body(&outline.roots[side as usize]);
        let tree = BTreeMap::from([("inputs", body(Side::Input)), ("outputs", body(Side::Output))]);
        Document { head, tree }.serialize(serializer)
    }
}

impl Serialize for PropertyTree<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { description, path, side, trail, property, first_seen: [api_version, release], outline } = self;
        let head = json!({
            "token": description.member.token(),
            "release": description.release.id(),
            "apiVersion": description.shape.api_version(),
            "shapeFrom": description.shape_release.id(),
            "path": path,
            "side": side,
            "since": {"release": release, "apiVersion": api_version},
            "depth": outline.reduced_depth,
        });
        let place = Place { description, side: *side, trail: trail.clone() };
        Document { head, tree: place.entry(*property, place.listed(&outline.roots[0])) }.serialize(serializer)
    }
}

/// Where in a member the properties at hand are.
struct Place<'d, 'a> {
    description: &'d Description<'a>,
    side: Side,
    trail: Vec<Node<'a>>,
}

impl<'a> Place<'_, 'a> {
    fn inside(&self, property: Property<'a>) -> Self {
        Self { trail: [&self.trail[..], &[Node::Property(property)]].concat(), ..*self }
    }

    fn child(&self, property: Property<'a>, below: &Below<'a>) -> PropertyJson<'a> {
        let place = self.inside(property);
        place.entry(property, place.contents(below))
    }

    fn contents(&self, below: &Below<'a>) -> Contents<'a> {
        let listed = self.listed(below.branches());
        Contents { recursive: matches!(below, Below::Cycle), truncated: matches!(below, Below::Cut), ..listed }
    }

    fn listed(&self, branches: &[Branch<'a>]) -> Contents<'a> {
        let mut found = Contents::default();
        for Branch { node, below } in branches {
            match node {
                Node::Property(property) => found.properties.push(self.child(*property, below)),
                Node::Variant(variant) => found.variants.push(variant_entry(variant, self.contents(below))),
            }
        }
        found
    }

    /// The property at the end of the trail.
    fn entry(&self, property: Property<'a>, below: Contents<'a>) -> PropertyJson<'a> {
        let flags = property.flags();
        let extras = property.extras();
        PropertyJson {
            name: property.name(),
            ty: property.ty().to_string(),
            required: property.is_required(),
            values: property.ty().enum_values().into_iter().map(|value| value.value()).collect(),
            default: property.default(),
            constant: property.constant(),
            description: property.description(),
            replaces: match self.description.replaces(self.side, &self.trail) {
                Replaces::Yes => Some(true),
                Replaces::No => Some(false),
                Replaces::Unknown | Replaces::NotApplicable => None,
            },
            secret: flags.contains(Flags::SECRET),
            read_only: flags.contains(Flags::READ_ONLY),
            write_only: flags.contains(Flags::WRITE_ONLY),
            deprecated: extras.deprecated,
            constraints: extras.constraints,
            below,
        }
    }

    /// A side is always a list of properties. A discriminated body lists those of all its variants,
    /// and a property that differs between them carries the variants itself.
    fn body(&self, branches: &[Branch<'a>]) -> Vec<PropertyJson<'a>> {
        let mut plain = Vec::new();
        let mut by_name: BTreeMap<&str, Vec<(&Variant, Property, &Below)>> = BTreeMap::new();
        for Branch { node, below } in branches {
            match node {
                Node::Property(property) => plain.push(self.child(*property, below)),
                Node::Variant(variant) => {
                    for Branch { node, below } in below.branches() {
                        if let Node::Property(property) = node {
                            by_name.entry(property.name()).or_default().push((variant, *property, below));
                        }
                    }
                }
            }
        }
        let merged = by_name.into_values().map(|uses| {
            let (_, first, below) = uses[0];
            let required = uses.len() == branches.len() && uses.iter().all(|(_, property, _)| property.is_required());
            let shared = PropertyJson { required, ..self.child(first, below) };
            if uses.iter().map(|(_, property, _)| (property.ty().key(), property.constant())).all_equal() {
                return shared;
            }
            let values = uses.iter().flat_map(|(_, property, _)| property.listed_values());
            let variants =
                uses.iter().flat_map(|(variant, property, below)| match self.inside(*property).contents(below) {
                    inner if inner.properties.is_empty() => inner.variants,
                    inner => vec![variant_entry(variant, inner)],
                });
            let ty = uses.iter().map(|(_, property, _)| property.ty().to_string()).unique().join(" | ");
            let below =
                Contents { variants: variants.collect(), truncated: shared.below.truncated, ..Contents::default() };
            PropertyJson { ty, values: values.unique().collect(), constant: None, below, ..shared }
        });
        plain.extend(merged);
        plain
    }
}

fn variant_entry<'a>(variant: &Variant<'a>, below: Contents<'a>) -> VariantJson<'a> {
    let when = variant.tag.and_then(|tag| Some((tag.name(), tag.constant()?))).into_iter().collect();
    let Contents { properties, recursive, .. } = below;
    VariantJson { name: variant.object.ty().to_string(), when, properties, recursive }
}
