//! Carries a path between Pulumi's spelling and ARM's.
//!
//! Pulumi renames a few properties, such as `networkAcls` to `networkRuleSet`, and neither source
//! records that. Two shapes of the same API version show it: each has a name that the other lacks.

use heck::ToSnakeCase;
use itertools::Itertools;

use super::path::{self, BAG, Bags, after};
use crate::schema::{Member, Object, Property, Shape, Side, Type};

/// The share of their children or of their words that two properties need in common.
const LIKENESS_NEEDED: f32 = 0.4;
/// Names that one source has for reasons of its own.
const NEVER_RENAMED: [&str; 5] = ["azureApiVersion", "name", BAG, "resourceGroupName", "type"];

/// An input's path as `to` spells it, with its bags and its letter case. `from` is the shape that
/// the path was written for.
pub fn respell(path: &str, from: Member, to: Member) -> Option<String> {
    let [inputs, _] = path::search_sides(to, &translate(path, from, to)?, Bags::Optional);
    inputs.found.into_iter().next().map(|(spelling, _)| spelling)
}

/// The path of `from` as `to` spells it, less any bags. It is `None` where a segment may have been
/// renamed but it is not clear to what. Segments that neither shape has stay as they are.
pub(super) fn translate(path: &str, from: Member, to: Member) -> Option<String> {
    let [mut from, mut to] = [from, to].map(|member| level(Side::BOTH.map(|side| member.side(side))));
    let (mut rest, mut translated) = (path, Vec::new());
    while !rest.is_empty() {
        let Some((name, deeper)) = from.iter().find_map(|it| Some((it.name(), after(rest, it.name())?))) else {
            match after(rest, BAG).filter(|inner| !inner.is_empty()) {
                Some(inner) => rest = inner,
                None => break,
            }
            continue;
        };
        let other_name = match named(&to, name).next() {
            Some(same) => same.name(),
            None => renamed(name, &from, &to)?,
        };
        from = level(named(&from, name).map(Property::ty));
        to = level(named(&to, other_name).map(Property::ty));
        translated.push(other_name);
        rest = deeper;
    }
    Some(translated.into_iter().chain((!rest.is_empty()).then_some(rest)).join("."))
}

/// The properties of some types, with those of their bags in the bags' place.
fn level<'a>(types: impl IntoIterator<Item = Type<'a>>) -> Vec<Property<'a>> {
    let properties = |ty: Type<'a>| ty.objects().into_iter().flat_map(Object::properties);
    let unpacked = |property: Property<'a>| match property.name() == BAG && !property.ty().objects().is_empty() {
        true => properties(property.ty()).collect(),
        false => vec![property],
    };
    types.into_iter().unique_by(|ty| ty.key()).flat_map(properties).flat_map(unpacked).collect()
}

fn named<'l, 'a>(level: &'l [Property<'a>], name: &'l str) -> impl Iterator<Item = Property<'a>> + 'l {
    level.iter().copied().filter(move |property| property.name().eq_ignore_ascii_case(name))
}

/// The name that stands in for `name`, which is `name` itself if nothing could.
fn renamed<'a>(name: &'a str, from: &[Property<'a>], to: &[Property<'a>]) -> Option<&'a str> {
    let property = named(from, name).next()?;
    let unmatched = |these: &[Property<'a>], others: &[Property]| {
        let is_candidate = |it: &Property| {
            family(it.ty()) == family(property.ty())
                && named(others, it.name()).next().is_none()
                && !NEVER_RENAMED.contains(&it.name())
                // Pulumi also adds the parameters of the URL, which are names.
                && it.name().ends_with("Name") == name.ends_with("Name")
        };
        these.iter().copied().filter(is_candidate).unique_by(|it| it.name()).collect_vec()
    };
    let (gone, candidates) = (unmatched(from, to), unmatched(to, from));
    let best_for = |property: Property, among: &[Property<'a>]| {
        let best = among.iter().map(|&it| (likeness(property, it), it)).max_set_by(|a, b| a.0.total_cmp(&b.0));
        best.into_iter().exactly_one().ok()
    };
    if candidates.is_empty() {
        return Some(name);
    }
    let (likeness, best) = best_for(property, &candidates)?;
    let is_mutual = best_for(best, &gone).is_some_and(|(_, back)| back.name() == name);
    let is_only_choice = gone.len() == 1 && candidates.len() == 1 && property.is_required() == best.is_required();
    (is_mutual && (likeness >= LIKENESS_NEEDED || is_only_choice)).then(|| best.name())
}

/// Types that the two sources may give to one property share a letter.
fn family(ty: Type) -> char {
    match ty.shape() {
        Shape::String | Shape::Enum(_) => 's',
        Shape::Integer | Shape::Number => 'n',
        Shape::Boolean => 'b',
        Shape::Array(_) => 'a',
        _ => 'o',
    }
}

fn likeness(a: Property, b: Property) -> f32 {
    let words = |property: Property| property.name().to_snake_case().split('_').map(str::to_owned).collect_vec();
    let children =
        |property: Property| level([property.ty()]).iter().map(|it| it.name().to_owned()).unique().collect_vec();
    let overlap = |a: Vec<String>, b: Vec<String>| {
        2.0 * a.iter().filter(|item| b.contains(item)).count() as f32 / (a.len() + b.len()).max(1) as f32
    };
    overlap(words(a), words(b)).max(overlap(children(a), children(b)))
}
