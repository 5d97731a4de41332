//! Expressions, but for calls.

use std::rc::Rc;

use itertools::Itertools;

use super::Evaluator;
use super::call::Arguments;
use super::declared::{Property, Record};
use super::memory::{ObjectId, Role, ScopeId};
use super::value::{Kind, Value};
use crate::sdk::Language;
use crate::source::syntax::{self, Entry, Expr, Name};
use crate::source::{Location, Read, ReferenceId};

impl<'p> Evaluator<'p> {
    pub(super) fn evaluate(&mut self, expression: &'p Expr<'p>, scope: ScopeId) -> Value<'p> {
        let value = self.dotted(expression, scope);
        self.finished(value, expression)
    }

    /// Ends a dotted name: if it leads into the SDK, that is a reference.
    pub(super) fn finished(&mut self, value: Value<'p>, expression: &Expr) -> Value<'p> {
        if !value.choices().iter().any(|choice| matches!(choice.kind, Kind::Path(..))) {
            return value;
        }
        let mut head = expression;
        while let syntax::Kind::Member(holder, _) = &head.kind {
            head = holder;
        }
        self.referred(value, expression.at, head.at)
    }

    pub(super) fn referred(&mut self, value: Value<'p>, at: Location, head: Location) -> Value<'p> {
        self.map(&value, |this, choice| match &choice.kind {
            Kind::Path(path, import) => Kind::Reference(this.recorder.reference(path, at, head, *import)).at(at),
            _ => choice.clone(),
        })
    }

    /// Applies `change` to each choice of a value.
    pub(super) fn map(
        &mut self,
        value: &Value<'p>,
        mut change: impl FnMut(&mut Self, &Value<'p>) -> Value<'p>,
    ) -> Value<'p> {
        self.spend(value.choices().len());
        Value::one_of(value.at, value.choices().iter().map(|choice| change(self, choice)))
    }

    /// As [`Self::evaluate`], where more of a dotted name may follow.
    pub(super) fn dotted(&mut self, expression: &'p Expr<'p>, scope: ScopeId) -> Value<'p> {
        self.spend(1);
        self.depth += 1;
        let value = self.unfinished(expression, scope);
        self.depth -= 1;
        value
    }

    fn unfinished(&mut self, expression: &'p Expr<'p>, scope: ScopeId) -> Value<'p> {
        let at = expression.at;
        match &expression.kind {
            syntax::Kind::Null => Kind::Null.at(at),
            syntax::Kind::Text(text) => Kind::Text(text).at(at),
            syntax::Kind::Number(number) => Kind::Number(*number).at(at),
            syntax::Kind::Boolean(boolean) => Kind::Boolean(*boolean).at(at),
            syntax::Kind::Name(name) => self.look_up(*name, scope),
            syntax::Kind::TypeName(name) => self.look_up_type(*name, scope),
            syntax::Kind::This => self.enclosing_method(scope).map_or(Value::unknown(at), |(_, this)| this),
            syntax::Kind::Super => Value::unknown(at),
            syntax::Kind::Token(names) => self.module_named(names, at.file).at(at),
            syntax::Kind::Member(holder, name) => {
                let holder = self.hidden_enum(holder, *name).unwrap_or_else(|| self.holder(holder, scope));
                self.member(&holder, *name)
            }
            syntax::Kind::Index(holder, key) => {
                let (holder, key) = (self.evaluate(holder, scope), self.evaluate(key, scope));
                self.item(&holder, &key)
            }
            syntax::Kind::Call(callee, arguments) => self.call(callee, arguments, at, scope),
            syntax::Kind::Object(ty, entries) => {
                let ty = ty.as_ref().map(|ty| self.evaluate(ty, scope));
                let object = self.memory.new_object(at);
                entries.iter().for_each(|entry| self.add_entry(object, entry, scope));
                let object = Kind::Object(object).at(at);
                ty.into_iter().for_each(|ty| self.give_type(&object, &ty));
                object
            }
            syntax::Kind::List(items) => {
                let items = self.arguments(items, at, scope).positional;
                self.memory.new_list(at, items)
            }
            syntax::Kind::OneOf(choices) => {
                Value::one_of(at, choices.iter().map(|choice| self.evaluate(choice, scope)).collect_vec())
            }
            syntax::Kind::Then(block, value) => {
                let inner = self.memory.new_scope(Some(scope), Role::Block);
                self.block(block, inner);
                self.evaluate(value, inner)
            }
            syntax::Kind::Function(function) => self.closure(function, scope),
            syntax::Kind::Typed { value, ty } => {
                let (value, ty) = (self.evaluate(value, scope), self.evaluate(ty, scope));
                if at.contains(value.at) {
                    self.give_type(&value, &ty);
                }
                self.of_type(&value, &ty)
            }
            syntax::Kind::Record(properties) => {
                let properties = properties.iter().map(|&(name, is_optional, ref ty)| Property {
                    name,
                    is_optional,
                    ty: self.evaluate(ty, scope),
                });
                Record { properties: properties.collect(), is_open: false }.into_value(at)
            }
            syntax::Kind::Generic(name, arguments) => {
                let generic = self.evaluate(name, scope);
                let arguments = Arguments::of(at, arguments.iter().map(|ty| self.evaluate(ty, scope)).collect());
                if matches!(generic.kind, Kind::Function(_)) { self.apply(&generic, &arguments) } else { generic }
            }
            syntax::Kind::Intersection(parts, narrowing) => {
                let whole = Record::intersection(&parts.iter().map(|part| self.evaluate(part, scope)).collect_vec());
                self.spend(whole.properties.len());
                narrowing.iter().fold(whole, Record::narrowed).into_value(at)
            }
            syntax::Kind::Computed(parts) | syntax::Kind::Unknown(parts) => {
                parts.iter().for_each(|part| _ = self.evaluate(part, scope));
                if matches!(expression.kind, syntax::Kind::Computed(_)) { Kind::Computed } else { Kind::Unknown }.at(at)
            }
        }
    }

    /// What stands before a dot.
    pub(super) fn holder(&mut self, expression: &'p Expr<'p>, scope: ScopeId) -> Value<'p> {
        let value = self.dotted(expression, scope);
        match &value.kind {
            Kind::Path(path, _) if path.is_whole(self.language) => self.finished(value, expression),
            _ => value,
        }
    }

    pub(super) fn add_entry(&mut self, object: ObjectId, entry: &'p Entry<'p>, scope: ScopeId) {
        match entry {
            Entry::Field { key, value, at } => {
                let value = self.evaluate(value, scope);
                // A key that is written counts as set, even if its value comes from a field that is not.
                let value = if value.is_absent() { Kind::Null.at(value.at) } else { value };
                self.memory.set_field(object, *key, *at, value);
            }
            Entry::Keyed { key, value, at } => {
                let (key, value) = (self.evaluate(key, scope), self.evaluate(value, scope));
                self.set_item(&Kind::Object(object).at(*at), &key, *at, value);
            }
            Entry::Spread(source) => {
                let value = self.evaluate(source, scope);
                self.spread(object, &value, source.at);
            }
        }
    }

    /// Gives an object, or the objects in a list, the type that the program says it has.
    pub(super) fn give_type(&mut self, value: &Value<'p>, ty: &Value<'p>) {
        let items = match value.kind {
            Kind::List(list) => {
                self.memory[list].items.iter().filter(|item| value.at.contains(item.at)).cloned().collect()
            }
            _ => vec![value.clone()],
        };
        let ty = if matches!(ty.kind, Kind::List(_)) { &self.any_item(ty) } else { ty };
        for item in items {
            match (item.kind, &ty.kind) {
                (Kind::Object(object), &Kind::Reference(ty)) if self.memory[object].ty.is_none() => {
                    self.memory[object].ty = Some(ty);
                    self.recorder.typed_object(object, self.memory[object].at);
                }
                (Kind::Object(object), &Kind::Class(class)) if self.language != Language::TypeScript => {
                    self.adopt(object, class);
                }
                _ => {}
            }
        }
    }

    /// `holder.name`. A null has no members, so it is no choice that the program goes on with.
    pub(super) fn member(&mut self, holder: &Value<'p>, name: Name<'p>) -> Value<'p> {
        self.spend(holder.choices().len());
        let choices = holder.choices().iter().filter(|choice| !choice.is_nothing());
        Value::one_of(name.at, choices.map(|choice| self.member_of_one(choice, name)))
    }

    fn member_of_one(&mut self, holder: &Value<'p>, name: Name<'p>) -> Value<'p> {
        let unknown = Value::unknown(name.at);
        match &holder.kind {
            &Kind::Object(object) => self.field(object, name),
            &Kind::Class(class) => self.own_member(class, holder, name).unwrap_or(unknown),
            Kind::Record(record) => self.declared_field(record, name),
            Kind::Module(module) => match self.module_member(module, name) {
                Some(member) => member,
                // A default import of a module that has no default export is the module.
                None if name.text == "default" => holder.clone(),
                None => match self.default_export(module, name).kind {
                    Kind::Object(object) => self.field(object, name),
                    _ => unknown,
                },
            },
            Kind::Qualifier(names) => self.qualified(&[&names[..], &[name]].concat()),
            Kind::Path(path, import) if !path.is_whole(self.language) => {
                let mut path = (**path).clone();
                path.push(self.language, name);
                Kind::Path(path.into(), *import).at(name.at)
            }
            &Kind::Reference(id) if !self.recorder.path(id).is_whole(self.language) => {
                let path = Kind::Path(self.recorder.path(id).clone().into(), None);
                self.member_of_one(&path.at(holder.at), name)
            }
            // The text of an enum's constant.
            Kind::Reference(_) if name.text == "value" => holder.clone(),
            Kind::Output(read) => self.recorder.read(read, name).map_or(unknown, |read| Kind::Output(read).at(name.at)),
            _ => unknown,
        }
    }
}

pub fn output_of<'p>(of: ReferenceId, at: Location) -> Value<'p> {
    Kind::Output(Rc::new(Read { of, path: Vec::new() })).at(at)
}
