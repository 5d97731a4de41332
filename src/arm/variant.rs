//! Narrows a discriminated body to the variant that a resource stands for.
//!
//! `Microsoft.Web/sites/config` is one type, and a dozen resources in Pulumi.

use itertools::Itertools;

use super::stems::{Stems, stem};
use super::type_fit::{names_in, overlap, property_names};
use crate::schema::{Member, Object, Side, Variant};

/// How much better than any other a variant must fit.
const LEAD_NEEDED: f32 = 0.1;

pub(super) fn narrow<'a>(versions: Vec<Member<'a>>, resource: Member) -> Vec<Member<'a>> {
    // The version nearest the resource's own has the most alike shape.
    let (earlier, later) =
        versions.split_at(versions.partition_point(|held| held.api_version() <= resource.api_version()));
    let nearest_first = earlier.iter().rev().interleave(later).filter(|version| version.inputs().objects().len() > 1);
    let Some(label) = nearest_first
        .clone()
        .find_map(|&version| by_constant(version, resource))
        .or_else(|| by_likeness(*nearest_first.clone().next()?, resource))
    else {
        return versions;
    };
    let narrowed = |version: Member<'a>| {
        let [inputs, outputs] = Side::BOTH.map(|side| match &version.side(side).variants()[..] {
            variants if variants.iter().all(|variant| variant.tag.is_none()) => Some(version.side(side)),
            variants => variants
                .iter()
                .find(|variant| variant.label().eq_ignore_ascii_case(&label))
                .map(|variant| variant.object.ty()),
        });
        Some(version.with_sides(inputs?, outputs?))
    };
    versions.into_iter().filter_map(narrowed).collect()
}

/// The resource has the variant's tag as a constant of its own.
fn by_constant(version: Member, resource: Member) -> Option<String> {
    let is_own = |variant: &&Variant| {
        let own = variant.tag.and_then(|tag| resource.find(tag.name())?.1.constant());
        own.is_some_and(|own| own.to_string().eq_ignore_ascii_case(&variant.label()))
    };
    version.inputs().variants().iter().find(is_own).map(Variant::label)
}

/// A body that is discriminated by `name` joins several URLs, each a resource of its own, so one
/// variant must be it.
fn by_likeness(version: Member, resource: Member) -> Option<String> {
    let name = Stems::of(resource.name());
    let properties = property_names(resource);
    let variants =
        version.inputs().variants().into_iter().filter(|variant| variant.tag.is_some_and(|tag| tag.name() == "name"));
    let outputs = version.outputs().variants();
    let fit = |variant: Variant| {
        let output = outputs.iter().filter(|output| output.label() == variant.label()).map(|output| output.object);
        let objects: Vec<Object> = output.chain([variant.object]).collect();
        (name.share_of(&stem(&variant.label())) + overlap(&properties, &names_in(objects)), variant.label())
    };
    let mut ranked = variants.map(fit).sorted_by(|a, b| b.0.total_cmp(&a.0));
    let (best, label) = ranked.next()?;
    (best - ranked.next()?.0 >= LEAD_NEEDED).then_some(label)
}
