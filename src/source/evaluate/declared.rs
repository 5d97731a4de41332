//! What a value that was not followed is known to be, from the type that the program declares for it.
//!
//! A type evaluates to such a value: `string` to a computed one, `T[]` to a list, and an interface to
//! a [`Record`]. So in `(group: Group) => new Vault("a", { ...group })` the keys are those of `Group`.

use std::rc::Rc;

use itertools::Itertools;

use super::expression::output_of;
use super::memory::{ObjectId, ScopeId};
use super::value::{Kind, Value};
use super::{Evaluator, MAX_DEPTH};
use crate::source::Location;
use crate::source::syntax::{Expr, Name, Narrowing};

/// How far into objects and lists a type is applied at once.
const MAX_TYPE_DEPTH: usize = 3;

#[derive(Default)]
pub struct Record<'p> {
    pub properties: Vec<Property<'p>>,
    /// Whether it may have others.
    pub is_open: bool,
}

#[derive(Clone)]
pub struct Property<'p> {
    pub name: Name<'p>,
    pub is_optional: bool,
    pub ty: Value<'p>,
}

/// A type's name, which can be used above where it stands, and in itself.
pub enum Alias<'p> {
    Pending(&'p Expr<'p>, ScopeId),
    /// It is unknown while it is worked out.
    Known(Value<'p>),
}

impl<'p> Record<'p> {
    /// Of two properties with one name, the later counts.
    pub fn into_value(mut self, at: Location) -> Value<'p> {
        self.properties = self.properties.into_iter().rev().unique_by(|property| property.name.text).collect();
        self.properties.reverse();
        Kind::Record(Rc::new(self)).at(at)
    }

    /// `A & B`. Of a union in it, each property may be there or not.
    pub fn intersection(parts: &[Value<'p>]) -> Self {
        let mut all = Self::default();
        for part in parts {
            for choice in part.choices() {
                let Kind::Record(record) = &choice.kind else {
                    all.is_open = true;
                    continue;
                };
                let is_optional = |property: &Property| property.is_optional || part.choices().len() > 1;
                let properties = record.properties.iter();
                all.properties.extend(properties.map(|own| Property { is_optional: is_optional(own), ..own.clone() }));
                all.is_open |= record.is_open;
            }
        }
        all
    }

    pub fn narrowed(mut self, narrowing: &Narrowing<'p>) -> Self {
        let is_among = |names: &[Name], property: &Property| names.iter().any(|name| name.text == property.name.text);
        match narrowing {
            Narrowing::Partial => self.properties.iter_mut().for_each(|property| property.is_optional = true),
            Narrowing::Mapped => {
                for property in &mut self.properties {
                    *property = Property { is_optional: true, ty: Value::unknown(property.name.at), ..*property };
                }
            }
            Narrowing::Omit(names) => self.properties.retain(|property| !is_among(names, property)),
            Narrowing::Pick(names) => {
                self.properties.retain(|property| is_among(names, property));
                if std::mem::take(&mut self.is_open) {
                    let unseen =
                        names.iter().map(|&name| Property { name, is_optional: true, ty: Value::unknown(name.at) });
                    self.properties.splice(..0, unseen);
                }
            }
        }
        self
    }
}

impl<'p> Evaluator<'p> {
    pub(super) fn declare_alias(&mut self, name: Name<'p>, ty: &'p Expr<'p>, scope: ScopeId) {
        self.aliases.push(Alias::Pending(ty, scope));
        self.memory.declare(scope, name.text, Kind::Alias(self.aliases.len() - 1).at(name.at));
    }

    pub(super) fn alias(&mut self, index: usize) -> Value<'p> {
        let (ty, scope) = match &self.aliases[index] {
            Alias::Known(value) => return value.clone(),
            Alias::Pending(ty, _) if self.depth >= MAX_DEPTH => return Value::unknown(ty.at),
            &Alias::Pending(ty, scope) => (ty, scope),
        };
        self.aliases[index] = Alias::Known(Value::unknown(ty.at));
        let value = self.evaluate(ty, scope);
        self.aliases[index] = Alias::Known(value.clone());
        value
    }

    /// `value`, with what its type tells of the parts that are unknown.
    pub(super) fn of_type(&mut self, value: &Value<'p>, ty: &Value<'p>) -> Value<'p> {
        self.refined(value, ty, 0)
    }

    fn refined(&mut self, value: &Value<'p>, ty: &Value<'p>, depth: usize) -> Value<'p> {
        self.map(value, |this, choice| match (&choice.kind, &ty.kind) {
            (Kind::Unknown, _) => this.any_of_type(ty, choice.at, 0),
            (&Kind::Object(object), Kind::Record(record)) if depth < MAX_TYPE_DEPTH && this.steps_left > 0 => {
                this.spend(record.properties.len());
                for property in &record.properties {
                    if let Some(cell) = this.memory.field(object, property.name.text) {
                        let field = this.refined(&this.memory.get(cell).clone(), &property.ty, depth + 1);
                        this.memory.set(cell, field);
                    } else if let Some(gap) = this.memory[object].gap.filter(|_| !property.is_optional) {
                        this.add_declared(object, property, gap);
                    }
                }
                choice.clone()
            }
            _ => choice.clone(),
        })
    }

    /// Gives an object a field that only a type tells of, and whose value comes from `at`.
    pub(super) fn add_declared(&mut self, object: ObjectId, property: &Property<'p>, at: Location) {
        let value = self.declared_value(property, at);
        self.recorder.share_key(property.name);
        self.overlay(object, [property.name], property.name.at, &value);
    }

    fn any_of_type(&mut self, ty: &Value<'p>, at: Location, depth: usize) -> Value<'p> {
        self.map(ty, |this, choice| match choice.kind {
            Kind::Reference(of) => output_of(of, at),
            Kind::Computed | Kind::Record(_) => choice.kind.clone().at(at),
            Kind::List(_) if depth < MAX_TYPE_DEPTH => {
                let item = this.any_item(choice);
                let item = this.any_of_type(&item, at, depth + 1);
                this.list_of(at, vec![item])
            }
            _ => Value::unknown(at),
        })
    }

    /// The value of one property, which is written `at`.
    fn declared_value(&mut self, property: &Property<'p>, at: Location) -> Value<'p> {
        let value = self.any_of_type(&property.ty, at, 0);
        Value::one_of(at, [value].into_iter().chain(property.is_optional.then(|| Kind::Absent.at(at))))
    }

    pub(super) fn declared_field(&mut self, record: &Record<'p>, name: Name<'p>) -> Value<'p> {
        self.spend(record.properties.len() / 16);
        match record.properties.iter().find(|property| property.name.text == name.text) {
            Some(property) => self.declared_value(property, name.at),
            None => Value::unknown(name.at),
        }
    }
}
