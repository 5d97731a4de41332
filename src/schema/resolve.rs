//! The one resolver: from a dotted path, in anyone's spelling, to the properties that it names.

use std::collections::VecDeque;

use foldhash::HashMap;
use heck::ToSnakeCase;
use itertools::{Either, Itertools};

use super::path::{ENVELOPE, path_below};
use super::text::{self, is_same_name};
use super::tree::{self, MAX_DEPTH, Node};
use super::{Object, Property, PropertyPath, Type};

const MAX_PATH_BYTES: usize = 4096;

/// How far a path may stray from the names in the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// The wire names, letter for letter.
    Exact,
    /// Each name may also be written as an SDK writes it: `ip_rules`, `IpRules`, `lambda_`.
    AnySdk,
    /// As `AnySdk`, and ARM's `properties` may be left out, or written where the type has none.
    Any,
}

/// Why a path leads to no property.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    #[error("the path is too long; a path has at most {MAX_DEPTH} names and {MAX_PATH_BYTES} bytes")]
    TooLong,
    #[error("there is no property {path:?}{}", did_you_mean(nearest))]
    NoSuchPath { path: String, nearest: Vec<PropertyPath> },
}

/// The end of a message about something that was not found: `; did you mean a or b?`, or nothing.
pub fn did_you_mean(nearest: &[impl std::fmt::Display]) -> String {
    if nearest.is_empty() { String::new() } else { format!("; did you mean {}?", text::series(nearest, "or")) }
}

/// What a path names.
#[derive(Clone)]
pub struct ResolvedPath<'a> {
    /// As the schema spells it.
    pub path: PropertyPath,
    /// Never empty. There are several where the path passes through a union.
    pub properties: Vec<Property<'a>>,
    /// The way down to the first of them.
    steps: Vec<PathStep<'a>>,
}

impl<'a> ResolvedPath<'a> {
    /// The rows of a property tree that lead to the first property, with the variants on the way.
    pub fn trail(&self) -> Vec<Node<'a>> {
        let nodes = self.steps.iter().flat_map(|step| {
            let variants = Some(step.holder.variants()).filter(|variants| variants.len() > 1);
            let taken = variants.into_iter().flatten().find(|variant| variant.object == step.object);
            taken.map(Node::Variant).into_iter().chain([Node::Property(step.property)])
        });
        nodes.collect()
    }
}

/// Finds a path below any of `roots`, in any spelling, or says which paths are nearest.
pub fn resolve<'a>(roots: &[Type<'a>], typed: &str) -> Result<ResolvedPath<'a>, PathError> {
    check_length(typed)?;
    let search = PathSearch::new(roots, typed, Spelling::Any);
    search
        .found()
        .ok_or_else(|| PathError::NoSuchPath { path: typed.to_owned(), nearest: search.nearest(roots, typed) })
}

/// Refuses a path that is longer than any in a real schema, before any work is done for it.
pub fn check_length(typed: &str) -> Result<(), PathError> {
    if typed.len() > MAX_PATH_BYTES || typed.split('.').count() > MAX_DEPTH {
        return Err(PathError::TooLong);
    }
    Ok(())
}

/// The shortest paths that end with `typed`. If there is only one, the types have no other.
pub fn paths_ending_with(roots: &[Type], typed: &str) -> Vec<PropertyPath> {
    let endings = tree::reachable(roots, text::MOST_SUGGESTED).into_iter().filter_map(|(parent, object)| {
        let ending = PathSearch::new(&[object.ty()], typed, Spelling::Any).found()?.path;
        Some(parent.names().chain(ending.names()).collect::<PropertyPath>())
    });
    endings.unique().collect()
}

/// One property on the way down.
#[derive(Clone, Copy)]
struct PathStep<'a> {
    /// The position of the step before in [`PathSearch::steps`].
    previous: Option<usize>,
    /// The type that the step before leads to, and the one of its objects that has the property.
    holder: Type<'a>,
    object: Object<'a>,
    property: Property<'a>,
}

/// How far a reading strays from what was typed. Of several readings the cheapest is taken.
type Cost = u32;
/// `e_tag` and `ETag` have the words of `eTag`, but only the letters of `etag`.
const SAME_WORDS: Cost = 1;
const SAME_LETTERS: Cost = 2;
/// More than any path's names can cost together.
const OTHER_ENVELOPE: Cost = 1000;

/// Every reading of a path below some types.
///
/// For `network_acls.ip_rules` in a type of the catalog, no name at the top fits, so the search
/// steps into `properties` with the whole path still to read. There `networkAcls` takes the first
/// name and `ipRules` the second, which gives `properties.networkAcls.ipRules`.
pub struct PathSearch<'a> {
    steps: Vec<PathStep<'a>>,
    /// Each step that took a name, with the length of the path left to read and the cost so far.
    readings: Vec<(usize, Cost, usize)>,
}

impl<'a> PathSearch<'a> {
    /// An over-long path finds nothing, unless it is exact, as those that azx itself spells are.
    pub fn new(roots: &[Type<'a>], typed: &str, spelling: Spelling) -> Self {
        let mut search = Self { steps: Vec::new(), readings: Vec::new() };
        if spelling != Spelling::Exact && check_length(typed).is_err() {
            return search;
        }
        let mut pending: VecDeque<_> = roots.iter().map(|&root| (root, typed, None, 0)).collect();
        // Variants share types, so without this the readings would multiply at every name.
        let mut cheapest = HashMap::default();
        while let Some((holder, rest, previous, cost)) = pending.pop_front() {
            let known = cheapest.entry((holder.key(), rest.len())).or_insert(Cost::MAX);
            if cost >= *known {
                continue;
            }
            *known = cost;
            for object in holder.objects() {
                for property in candidates(object, rest, spelling) {
                    let step = PathStep { previous, holder, object, property };
                    if let Some((deeper, strayed)) = take_name(rest, property) {
                        search.readings.push((deeper.len(), cost + strayed, search.steps.len()));
                        if !deeper.is_empty() {
                            pending.push_back((property.ty(), deeper, Some(search.steps.len()), cost + strayed));
                        }
                        search.steps.push(step);
                    } else if spelling == Spelling::Any && property.is_envelope() {
                        pending.push_back((property.ty(), rest, Some(search.steps.len()), cost + OTHER_ENVELOPE));
                        search.steps.push(step);
                    }
                }
            }
            if let Some(inner) = without_surplus_envelope(rest, holder).filter(|_| spelling == Spelling::Any) {
                pending.push_back((holder, inner, previous, cost + OTHER_ENVELOPE));
            }
        }
        search.readings.sort_unstable();
        search
    }

    /// The reading of the whole path that is closest to what was typed.
    pub fn found(&self) -> Option<ResolvedPath<'a>> {
        self.readings.first().filter(|(unread, ..)| *unread == 0).and_then(|_| self.furthest())
    }

    /// As much of the path as exists.
    pub fn furthest(&self) -> Option<ResolvedPath<'a>> {
        let &(unread, cost, best) = self.readings.first()?;
        let path = self.path_to(best);
        let ties = self.readings.iter().take_while(|reading| (reading.0, reading.1) == (unread, cost));
        let mut properties = Vec::new();
        for &(_, _, step) in ties {
            let property = self.steps[step].property;
            if !properties.contains(&property) && (step == best || self.path_to(step) == path) {
                properties.push(property);
            }
        }
        Some(ResolvedPath { path, properties, steps: self.steps_to(best) })
    }

    /// Whether the path goes on into a type that the source left vague, and so may exist after all.
    pub fn enters_vague_type(&self) -> bool {
        self.readings.iter().any(|&(unread, _, step)| unread > 0 && self.steps[step].property.is_vague())
    }

    fn steps_to(&self, last: usize) -> Vec<PathStep<'a>> {
        let upwards = std::iter::successors(Some(self.steps[last]), |step| Some(self.steps[step.previous?]));
        let mut steps = upwards.collect_vec();
        steps.reverse();
        steps
    }

    fn path_to(&self, last: usize) -> PropertyPath {
        self.steps_to(last).iter().map(|step| step.property.name()).collect()
    }

    /// The paths that a failed search may have meant: with a slip mended where the path breaks off,
    /// then those that end alike anywhere, and failing both the nearest names where it breaks off.
    fn nearest(&self, roots: &[Type<'a>], typed: &str) -> Vec<PropertyPath> {
        let furthest = self.furthest();
        let parent = furthest.as_ref().map(|furthest| furthest.path.clone()).unwrap_or_default();
        let holders = furthest.map_or(roots.to_vec(), |at| at.properties.into_iter().map(Property::ty).collect());
        let unread = &typed[typed.len() - self.readings.first().map_or(typed.len(), |reading| reading.0)..];
        let unread = path_below(unread, ENVELOPE).filter(|inner| !inner.is_empty()).unwrap_or(unread);
        let (wrong, after) = unread.split_at(unread.find('.').unwrap_or(unread.len()));
        let siblings = holders.iter().flat_map(|ty| ty.objects()).flat_map(Object::flattened).map(Property::name);
        let siblings = siblings.unique().collect_vec();
        let with_name = |name: &str| {
            let mended = format!("{}{after}", super::join_path(&parent, name));
            Some(Self::new(roots, &mended, Spelling::Any).furthest()?.path)
        };
        let mended = text::nearest(wrong, siblings.iter().copied(), |name| name).into_iter().filter_map(with_name);

        let everything = tree::reachable(roots, 1);
        let properties = everything.iter().flat_map(|(at, object)| object.properties().map(move |found| (at, found)));
        let last_name = typed.rsplit('.').next().unwrap_or_default();
        let alike = text::nearest(last_name, properties, |(_, property)| property.name());
        let alike = alike.into_iter().map(|(at, property)| at.child(property.name()));

        let mut nearest = paths_ending_with(roots, typed).into_iter().chain(mended).chain(alike).unique().collect_vec();
        if nearest.is_empty() {
            let by_distance = siblings.iter().sorted_by_cached_key(|name| text::distance(wrong, name));
            nearest.extend(by_distance.take(text::MOST_SUGGESTED).filter_map(|name| with_name(name)));
        }
        if siblings.is_empty() && !parent.is_empty() && !nearest.contains(&parent) {
            nearest.insert(0, parent);
        }
        nearest.truncate(text::MOST_SUGGESTED);
        nearest
    }
}

/// Each place where the first name of a path may end.
fn name_ends(path: &str) -> impl Iterator<Item = usize> {
    path.match_indices('.').map(|(end, _)| end).chain([path.len()])
}

/// The properties that a path may start with. An exact name can be looked up, which is far quicker.
fn candidates<'a>(object: Object<'a>, path: &str, spelling: Spelling) -> impl Iterator<Item = Property<'a>> {
    if spelling == Spelling::Exact {
        Either::Left(name_ends(path).filter_map(move |end| object.property(&path[..end])))
    } else {
        Either::Right(object.properties())
    }
}

/// If the path starts with the property's name: the rest of the path, and how far the name strays.
fn take_name<'p>(path: &'p str, property: Property) -> Option<(&'p str, Cost)> {
    let name = property.name();
    // A path that ends in a dot names nothing.
    let split_after = |end: usize| match &path[end..] {
        "" => Some(""),
        rest => rest.strip_prefix('.').filter(|deeper| !deeper.is_empty()),
    };
    if let Some(deeper) = path.starts_with(name).then(|| split_after(name.len())).flatten() {
        return Some((deeper, 0));
    }
    // No SDK changes the first letter, and comparing it alone spares most of the work.
    let initial = |text: &str| text.bytes().find(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    if initial(path) != initial(name) {
        return None;
    }
    // `odata.type` may be typed with its dot or as `odata_type`, but `sku.name` is never `skuName`.
    name_ends(path).take(1 + name.matches('.').count()).find_map(|end| {
        let typed = &path[..end];
        let cost = if is_same_name(typed, name) {
            if typed.to_snake_case() == name.to_snake_case() { SAME_WORDS } else { SAME_LETTERS }
        } else {
            property.csharp_name().filter(|csharp| is_same_name(typed, csharp)).map(|_| SAME_LETTERS)?
        };
        Some((split_after(end)?, cost))
    })
}

/// The rest of a path that starts with an envelope which this type has flattened away.
fn without_surplus_envelope<'p>(path: &'p str, holder: Type) -> Option<&'p str> {
    let after_envelope = |path: &'p str| Some(path.split_once('.').filter(|(name, _)| is_same_name(name, ENVELOPE))?.1);
    let inner = after_envelope(path)?;
    let has_envelope =
        holder.objects().iter().all(|object| object.property(ENVELOPE).is_some_and(Property::is_envelope));
    (!has_envelope || after_envelope(inner).is_some()).then_some(inner)
}
