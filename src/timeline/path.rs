//! Looks for a path in a shape, without regard to letter case.

use std::collections::VecDeque;

use foldhash::HashSet;

use crate::schema::tree::join_path;
use crate::schema::{Flags, Member, Object, Property, Shape, Side, Type};

/// ARM keeps most of a resource in an object of this name, which Pulumi often flattens away.
pub(super) const BAG: &str = "properties";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bags {
    AsWritten,
    /// A bag may be left out of the path, or be in the path alone.
    Optional,
}

/// What one side of a member has at a path.
#[derive(Default)]
pub(super) struct Search<'a> {
    /// Each with its path as the shape spells it. There are several where it passes through a union.
    pub found: Vec<(String, Property<'a>)>,
    /// Whether the path enters a type that the source left vague.
    pub is_hidden: bool,
}

pub(super) fn search_sides<'a>(member: Member<'a>, path: &str, bags: Bags) -> [Search<'a>; 2] {
    Side::BOTH.map(|side| search(member.side(side), path, bags))
}

pub(super) fn has(member: Member, path: &str, bags: Bags) -> bool {
    Side::BOTH.iter().any(|&side| !search(member.side(side), path, bags).found.is_empty())
}

/// What follows a name at the start of a path. A name can hold a dot, as `odata.type` does.
pub(super) fn after<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let (start, rest) = path.split_at_checked(name.len())?;
    start.eq_ignore_ascii_case(name).then(|| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') })?
}

fn search<'a>(root: Type<'a>, path: &str, bags: Bags) -> Search<'a> {
    let mut search = Search::default();
    let mut pending = VecDeque::from([(root, path, String::new())]);
    let mut seen = HashSet::default();
    while let Some((ty, rest, spelled)) = pending.pop_front() {
        if !seen.insert((ty.key(), rest.len())) {
            continue;
        }
        for object in ty.objects() {
            let mut is_matched = false;
            for (property, deeper) in object.properties().filter_map(|it| Some((it, after(rest, it.name())?))) {
                is_matched = true;
                let spelled = join_path(&spelled, property.name());
                if deeper.is_empty() {
                    search.found.push((spelled, property));
                } else {
                    search.is_hidden |= is_vague(property);
                    pending.push_back((property.ty(), deeper, spelled));
                }
            }
            if bags == Bags::Optional && !is_matched {
                pending.extend(past_bag(object, rest, &spelled));
            }
        }
    }
    search
}

/// Enters a bag that the path leaves out, or skips one that only the path has.
fn past_bag<'a, 'p>(object: Object<'a>, rest: &'p str, spelled: &str) -> Option<(Type<'a>, &'p str, String)> {
    match object.property(BAG) {
        Some(bag) => Some((bag.ty(), rest, join_path(spelled, BAG))),
        None => {
            after(rest, BAG).filter(|inner| !inner.is_empty()).map(|inner| (object.ty(), inner, spelled.to_owned()))
        }
    }
}

fn is_vague(property: Property) -> bool {
    let mut is_vague = false;
    property.ty().for_each_leaf(&mut |leaf| {
        is_vague |= matches!(leaf, Shape::Unknown)
            || (matches!(leaf, Shape::Any) && property.flags().contains(Flags::LOOSE_TYPE));
    });
    is_vague
}

/// The shortest paths of a member that end like `path`, or nearly so, each with its number of typos.
pub(super) fn near_misses(member: Member, path: &str) -> Vec<(usize, String)> {
    let wanted = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let mut pending = VecDeque::from(Side::BOTH.map(|side| (member.side(side), String::new())));
    let (mut seen, mut found) = (HashSet::default(), Vec::new());
    while let Some((ty, parent)) = pending.pop_front() {
        for property in ty.objects().into_iter().filter(|it| seen.insert(it.ty().key())).flat_map(Object::properties) {
            let (path, allowed) = (join_path(&parent, property.name()), wanted.len() / 5);
            if property.name().len().abs_diff(wanted.len()) <= allowed {
                let distance = strsim::osa_distance(&property.name().to_ascii_lowercase(), &wanted);
                found.extend((distance <= allowed).then(|| (distance, path.clone())));
            }
            pending.push_back((property.ty(), path));
        }
    }
    found
}
