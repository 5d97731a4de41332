//! `azx show --json`

use std::collections::BTreeMap;
use std::ops::Not;

use itertools::Itertools;
use serde::Serialize;

use super::Shown;
use crate::schema::tree::{Below, Branch, Node};
use crate::schema::{ApiVersion, Constraints, Flags, Kind, Property, ReleaseId, Token, Value, Variant};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Document<'a> {
    token: Token,
    kind: Kind,
    release: &'a ReleaseId,
    api_version: Option<ApiVersion>,
    api_versions: Vec<ApiVersion>,
    aliases: Vec<Token>,
    arm_type: Option<&'a str>,
    arm_type_inferred: Option<bool>,
    description: Option<&'a str>,
    deprecated: Option<String>,
    import: Option<String>,
    /// The release, or `arm`, that the properties are from.
    shape_from: &'a ReleaseId,
    /// Where the tree had to stop short.
    depth: Option<usize>,
    inputs: Vec<Entry<'a>>,
    outputs: Vec<Entry<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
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
    properties: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variants: Vec<VariantEntry<'a>>,
    #[serde(skip_serializing_if = "Not::not")]
    recursive: bool,
    #[serde(skip_serializing_if = "Not::not")]
    truncated: bool,
}

#[derive(Serialize)]
struct VariantEntry<'a> {
    name: String,
    /// The constant that selects it, by property name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    when: BTreeMap<&'a str, Value<'a>>,
    properties: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Not::not")]
    recursive: bool,
}

pub fn document<'a>(shown: &'a Shown) -> Document<'a> {
    let Shown { release, member, shape, link, outline, .. } = shown;
    Document {
        token: member.token(),
        kind: member.kind(),
        release: release.id(),
        api_version: shape.api_version(),
        api_versions: member.api_versions(),
        aliases: member.aliases(),
        arm_type: link.as_ref().map(|link| link.arm_type.as_str()),
        arm_type_inferred: link.as_ref().map(|link| link.is_inferred),
        description: member.description(),
        deprecated: member.extras().deprecated,
        import: crate::snippet::import_line(*member),
        shape_from: shown.shape_release.id(),
        depth: outline.reduced_depth,
        inputs: body(&outline.roots[0]),
        outputs: body(&outline.roots[1]),
    }
}

fn contents<'a>(below: &Below<'a>) -> Contents<'a> {
    let mut found = Contents {
        recursive: matches!(below, Below::Cycle),
        truncated: matches!(below, Below::Cut),
        ..Contents::default()
    };
    for Branch { node, below } in below.branches() {
        match node {
            Node::Property(property) => found.properties.push(entry(*property, contents(below))),
            Node::Variant(variant) => found.variants.push(variant_entry(variant, contents(below))),
        }
    }
    found
}

fn entry<'a>(property: Property<'a>, below: Contents<'a>) -> Entry<'a> {
    let (flags, extras) = (property.flags(), property.extras());
    Entry {
        name: property.name(),
        ty: property.ty().to_string(),
        required: property.is_required(),
        values: property.ty().enum_values().into_iter().map(|value| value.value()).collect(),
        default: property.default(),
        constant: property.constant(),
        description: property.description(),
        replaces: property.replaces(),
        secret: flags.contains(Flags::SECRET),
        read_only: flags.contains(Flags::READ_ONLY),
        write_only: flags.contains(Flags::WRITE_ONLY),
        deprecated: extras.deprecated,
        constraints: extras.constraints,
        below,
    }
}

fn variant_entry<'a>(variant: &Variant<'a>, below: Contents<'a>) -> VariantEntry<'a> {
    let when = variant.tag.and_then(|tag| Some((tag.name(), tag.constant()?))).into_iter().collect();
    VariantEntry {
        name: variant.object.ty().to_string(),
        when,
        properties: below.properties,
        recursive: below.recursive,
    }
}

/// A side is always a list of properties. A discriminated body lists those of all its variants,
/// and a property that differs between them carries the variants itself.
fn body<'a>(branches: &[Branch<'a>]) -> Vec<Entry<'a>> {
    let mut plain = Vec::new();
    let mut by_name: BTreeMap<&str, Vec<(&Variant, Property, &Below)>> = BTreeMap::new();
    for Branch { node, below } in branches {
        match node {
            Node::Property(property) => plain.push(entry(*property, contents(below))),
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
        let shared = Entry { required, ..entry(first, contents(below)) };
        if uses.iter().map(|(_, property, _)| (property.ty().key(), property.constant())).all_equal() {
            return shared;
        }
        let values = uses
            .iter()
            .flat_map(|(_, it, _)| it.ty().enum_values().into_iter().map(|value| value.value()).chain(it.constant()));
        let variants = uses.iter().flat_map(|(variant, _, below)| match contents(below) {
            inner if inner.properties.is_empty() => inner.variants,
            inner => vec![variant_entry(variant, inner)],
        });
        Entry {
            ty: uses.iter().map(|(_, property, _)| property.ty().to_string()).unique().join(" | "),
            values: values.unique().collect(),
            constant: None,
            below: Contents { variants: variants.collect(), truncated: shared.below.truncated, ..Contents::default() },
            ..shared
        }
    });
    plain.extend(merged);
    plain
}
