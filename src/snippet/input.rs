//! From a path as it was typed to a place among a subject's inputs.

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;

use super::path::{self, Step};
use super::subject::{Source, Target};
use super::{SnippetError, Subject};
use crate::arm::{Basis, Dialect, PropertyMap};
use crate::schema::text::is_same_name;
use crate::schema::tree::{MAX_DEPTH, Node};
use crate::schema::{
    PathError, PathSearch, Property, PropertyPath, ResolvedPath, Shape, Side, Spelling, Type, check_length,
    did_you_mean, join_path,
};

/// A property, a list item or a map entry.
pub struct Place<'a> {
    /// As a [`Selection`](super::Selection) has it.
    pub path: String,
    /// The last property on the way: several where the path passes through a union.
    pub properties: Vec<Property<'a>>,
    pub types: Vec<Type<'a>>,
    /// The path of the last list that was entered without an index, and so at its first item.
    pub unindexed_list: Option<String>,
}

impl<'a> Place<'a> {
    fn enter_item(&mut self, index: usize) -> bool {
        self.enter(
            path::item(&self.path, index),
            |shape| if let Shape::Array(item) = shape { Some(item) } else { None },
        )
    }

    fn enter_entry(&mut self, key: &str) -> bool {
        let entered = self
            .enter(path::entry(&self.path, key), |shape| if let Shape::Map(item) = shape { Some(item) } else { None });
        entered || (self.enter_item(0) && self.enter_entry(key))
    }

    /// Anything may lie inside a value of any type.
    fn enter(&mut self, path: String, inside: impl Fn(Shape<'a>) -> Option<Type<'a>>) -> bool {
        let choices = self.types.iter().flat_map(|&ty| match ty.shape() {
            Shape::Union(union) => union.choices().collect(),
            _ => vec![ty],
        });
        let types = choices
            .filter_map(|ty| if matches!(ty.shape(), Shape::Any) { Some(ty) } else { inside(ty.shape()) })
            .collect_vec();
        if types.is_empty() {
            return false;
        }
        (self.path, self.types) = (path, types);
        true
    }

    fn note_list(&mut self) {
        if self.types.iter().any(|ty| matches!(ty.shape(), Shape::Array(_))) {
            self.unindexed_list = Some(self.path.clone());
        }
    }
}

impl<'a> Subject<'a> {
    /// Names may be in anyone's spelling. A name that follows a map and is no property is a key.
    ///
    /// In `subnets[1].nat_gateway.id`, each run of names is resolved together with those before it,
    /// as `subnets` and then `subnets.nat_gateway.id`, and what it adds to the wire's path is kept.
    pub(super) fn place(&self, typed: &str) -> Result<Place<'a>> {
        check_length(typed)?;
        if typed.is_empty() {
            return Err(self.no_such_input(typed));
        }
        if let Some(input) = self.placing_inputs().find(|input| is_same_name(input.name(), typed)) {
            let path = input.name().to_owned();
            return Ok(Place { path, properties: vec![input], types: vec![input.ty()], unindexed_list: None });
        }
        let steps = path::steps(typed)?;
        if steps.len() > 2 * MAX_DEPTH {
            bail!(PathError::TooLong);
        }
        let types = vec![self.shape().inputs()];
        let mut place = Place { path: String::new(), properties: Vec::new(), types, unindexed_list: None };
        let mut typed_names = String::new();
        let mut wire_names = PropertyPath::default();
        let mut rest = &steps[..];
        while let Some(step) = rest.first() {
            let names = rest.iter().map_while(|step| if let Step::Name(name) = step { Some(*name) } else { None });
            let names = names.collect_vec();
            let has_properties = place.types.iter().any(|ty| !ty.objects().is_empty());
            if let Some((count, found)) = self.longest_input(&typed_names, if has_properties { &names } else { &[] })? {
                for name in found.path.names().skip(wire_names.names().len()) {
                    place.note_list();
                    place.path = path::child(&place.path, name);
                    let properties =
                        place.types.iter().flat_map(|ty| ty.objects()).filter_map(|object| object.property(name));
                    place.types = properties.map(Property::ty).unique_by(|ty| ty.key()).collect();
                }
                typed_names = join_path(&typed_names, &names[..count].join("."));
                (wire_names, place.properties, rest) = (found.path, found.properties, &rest[count..]);
                continue;
            }
            match step {
                &Step::Index(index) if !place.enter_item(index) => {
                    bail!("{} is not a list, so {typed} names nothing", place.path)
                }
                Step::Key(key) if !place.enter_entry(key) => {
                    bail!("{} is not a map, so {typed} names nothing", place.path)
                }
                Step::Name(key) if !place.enter_entry(key) => {
                    return Err(self.no_such_input(&join_path(&typed_names, &names.join("."))));
                }
                _ => rest = &rest[1..],
            }
        }
        place.note_list();
        Ok(place)
    }

    /// The input that takes most of the names, and how many it takes.
    fn longest_input(&self, parent: &str, names: &[&str]) -> Result<Option<(usize, ResolvedPath<'a>)>> {
        let find =
            |typed: &str, spelling| writable(PathSearch::new(&[self.shape().inputs()], typed, spelling).found()?);
        let starts = || (1..=names.len()).rev().map(|count| (count, join_path(parent, &names[..count].join("."))));
        // Where `properties` is a map, `properties.kind` is a key of it, and not ARM's spelling of `kind`.
        let as_written = starts().find_map(|(count, typed)| Some((count, find(&typed, Spelling::AnySdk)?)));
        let is_leaf = |found: &ResolvedPath| found.properties.iter().all(|property| property.ty().objects().is_empty());
        if let Some(found) = as_written.filter(|(count, found)| *count == names.len() || is_leaf(found)) {
            return Ok(Some(found));
        }
        for (count, typed) in starts() {
            let found = match find(&typed, Spelling::Any) {
                None => self.in_shapes_spelling(&typed)?.and_then(|path| find(&path, Spelling::Any)),
                found => found,
            };
            if let Some(found) = found {
                return Ok(Some((count, found)));
            }
        }
        Ok(None)
    }

    fn no_such_input(&self, typed: &str) -> anyhow::Error {
        let shape = self.shape();
        let member = shape.token().short();
        match shape.inputs().resolve(typed) {
            Err(PathError::NoSuchPath { nearest, .. }) if shape.outputs().resolve(typed).is_err() => {
                // They say where the shape is from, which may be why it lacks the path.
                let remarks = self.remarks.iter().map(|remark| format!("\n{remark}")).join("");
                anyhow!("{member} has no input {typed:?}{}{remarks}", did_you_mean(&nearest))
            }
            _ => anyhow!("{typed} is an output of {member}, not an input"),
        }
    }

    /// Where the shape has a path that is in the other dialect. No code is written from a guess.
    fn in_shapes_spelling(&self, typed: &str) -> Result<Option<String>> {
        if let Source::Derived(derived) = &self.source {
            let mapping =
                PropertyMap::new(self.release, derived.shape, derived.in_arm)?.get(Side::Input, Dialect::Arm, typed);
            return Ok(mapping
                .filter(|own| own.basis.is_definite())
                .and_then(|own| own.pulumi)
                .map(|path| path.to_string()));
        }
        let counterpart = match (&self.target, self.generic()) {
            _ if Dialect::of(self.named) == Dialect::Arm => return Ok(None),
            (Target::Catalog(arm_type), _) => arm_type.counterpart,
            (_, Some(generic)) => generic.arm_type.counterpart,
            _ => return Ok(None),
        };
        let map = PropertyMap::new(self.release, self.named, counterpart)?;
        // The last names may be new in the catalog's API version, and so be ARM's already.
        let ends = typed.match_indices('.').map(|(end, _)| end).chain([typed.len()]);
        let known =
            ends.rev().find_map(|end| Some((map.get(Side::Input, Dialect::Pulumi, &typed[..end])?, &typed[end..])));
        let Some((mapping, rest)) = known else { return Ok(None) };
        match (mapping.arm, mapping.basis) {
            (None, Basis::UrlParameter) if rest.is_empty() => {
                bail!(SnippetError::UrlParameter { path: typed.to_owned(), is_generic: self.is_generic() })
            }
            (Some(guess), basis) if !basis.is_definite() && rest.is_empty() => {
                bail!("ARM's name for {typed} is not known for certain{}", did_you_mean(&[guess]))
            }
            (path, basis) => Ok(path.filter(|_| basis.is_definite()).map(|path| format!("{path}{rest}"))),
        }
    }
}

/// The catalog uses one type for a request and its response, and marks what only the response has.
fn writable(mut found: ResolvedPath) -> Option<ResolvedPath> {
    let is_read_only = |property: &Property| property.is_read_only();
    let mut parents = found.trail().into_iter().rev().skip(1);
    found.properties.retain(|property| !is_read_only(property));
    let is_blocked = parents.any(|node| matches!(node, Node::Property(parent) if is_read_only(&parent)));
    (!is_blocked && !found.properties.is_empty()).then_some(found)
}
