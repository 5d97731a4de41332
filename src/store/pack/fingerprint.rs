//! Tells whether two objects are alike all the way down, cycles included.
//!
//! Objects that reach one another form a component. A component is hashed as a whole, after the
//! components that it refers to, and each object's fingerprint is that hash plus its place in it.
//! For example, with `Rule → Condition → Rule` and `Condition → Range`, `Range` is hashed first, and
//! then the other two together. A change to `Range` changes all three fingerprints.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::write::Descriptions;
use crate::schema::{Object, Shape, Type, TypeKey};

pub type Fingerprint = u128;

/// An object that the depth-first search has entered and whose component is not complete.
struct Open<'a> {
    key: TypeKey,
    /// Covers everything but which objects it refers to.
    own_hash: u128,
    references: Vec<Object<'a>>,
    next_reference: usize,
    /// The lowest position on the stack that it is known to reach.
    lowest: usize,
}

#[derive(Clone, Copy)]
enum State {
    Open(usize),
    Done(Fingerprint),
}

pub struct Fingerprints {
    descriptions: Descriptions,
    states: HashMap<TypeKey, State>,
    bytes: Vec<u8>,
}

impl Fingerprints {
    pub fn new(descriptions: Descriptions) -> Self {
        Self { descriptions, states: HashMap::default(), bytes: Vec::new() }
    }

    /// Tarjan's algorithm, without recursion, since a chain of types can be any length.
    pub fn of(&mut self, root: Object) -> Fingerprint {
        let mut stack = Vec::new();
        // Positions on the stack, from the root to the object being visited.
        let mut path = Vec::new();
        if !self.states.contains_key(&root.ty().key()) {
            path.push(self.enter(root, &mut stack));
        }
        while let Some(&at) = path.last() {
            let open = &mut stack[at];
            if let Some(&next) = open.references.get(open.next_reference) {
                open.next_reference += 1;
                match self.states.get(&next.ty().key()) {
                    None => path.push(self.enter(next, &mut stack)),
                    Some(&State::Open(position)) => open.lowest = open.lowest.min(position),
                    Some(State::Done(_)) => {}
                }
                continue;
            }
            path.pop();
            let lowest = open.lowest;
            match path.last() {
                Some(&parent) if lowest < at => stack[parent].lowest = stack[parent].lowest.min(lowest),
                _ => self.close(stack.split_off(at)),
            }
        }
        match self.states[&root.ty().key()] {
            State::Done(fingerprint) => fingerprint,
            State::Open(_) => unreachable!("the search closes every component"),
        }
    }

    fn enter<'a>(&mut self, object: Object<'a>, stack: &mut Vec<Open<'a>>) -> usize {
        let mut references = Vec::new();
        self.bytes.clear();
        self.text(object.name());
        self.text(object.foreign_module().unwrap_or_default());
        self.description(|| object.description());
        for property in object.properties() {
            self.text(property.name());
            self.bytes.extend(property.flags().bits().to_le_bytes());
            self.text(property.value().map_or("", |value| value.as_json()));
            self.text(property.extras_json());
            self.description(|| property.description());
            self.hash_type(property.ty(), &mut references);
        }
        let (key, position) = (object.ty().key(), stack.len());
        self.states.insert(key, State::Open(position));
        stack.push(Open { key, own_hash: xxh3_128(&self.bytes), references, next_reference: 0, lowest: position });
        position
    }

    fn hash_type<'a>(&mut self, ty: Type<'a>, references: &mut Vec<Object<'a>>) {
        let shape = ty.shape();
        self.bytes.push(match shape {
            Shape::Unknown => b'?',
            Shape::Any => b'*',
            Shape::String => b's',
            Shape::Integer => b'i',
            Shape::Number => b'n',
            Shape::Boolean => b'b',
            Shape::Asset => b'f',
            Shape::Array(_) => b'a',
            Shape::Map(_) => b'm',
            Shape::Union(_) => b'u',
            Shape::Enum(enumeration) if enumeration.is_open() => b'E',
            Shape::Enum(_) => b'e',
            Shape::Object(_) => b'o',
        });
        match shape {
            Shape::Array(item) | Shape::Map(item) => self.hash_type(item, references),
            Shape::Union(union) => {
                self.count(union.choices().len());
                union.choices().for_each(|choice| self.hash_type(choice, references));
            }
            Shape::Enum(enumeration) => {
                self.text(enumeration.name());
                self.text(enumeration.foreign_module().unwrap_or_default());
                self.description(|| enumeration.description());
                self.count(enumeration.values().len());
                for value in enumeration.values() {
                    self.text(value.value().as_json());
                    self.text(value.name().unwrap_or_default());
                    self.text(value.python_name().unwrap_or_default());
                    self.description(|| value.description());
                }
            }
            Shape::Object(object) => references.push(object),
            _ => {}
        }
    }

    fn close(&mut self, mut component: Vec<Open>) {
        // Sorting makes the hash independent of where the search entered. If two hashes tie, equal
        // components may get different fingerprints and be stored twice, but unequal ones never match.
        component.sort_by_key(|open| open.own_hash);
        for (place, open) in component.iter().enumerate() {
            self.states.insert(open.key, State::Open(place));
        }
        self.bytes.clear();
        for open in &component {
            self.bytes.extend(open.own_hash.to_le_bytes());
            for reference in &open.references {
                let target = match self.states[&reference.ty().key()] {
                    State::Open(place) => place as u128,
                    State::Done(fingerprint) => fingerprint,
                };
                self.bytes.extend(target.to_le_bytes());
            }
        }
        let whole = xxh3_128(&self.bytes);
        for (place, open) in component.iter().enumerate() {
            self.states.insert(open.key, State::Done(whole.wrapping_add(place as u128)));
        }
    }

    fn count(&mut self, count: usize) {
        self.bytes.extend((count as u32).to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.bytes.extend_from_slice(text.as_bytes());
    }

    fn description<'a>(&mut self, read: impl FnOnce() -> Option<&'a str>) {
        if self.descriptions == Descriptions::Keep {
            self.text(read().unwrap_or_default());
        }
    }
}
