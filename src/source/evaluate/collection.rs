//! Reading and changing objects and lists.

use itertools::Itertools;

use super::Evaluator;
use super::memory::{List, ObjectId};
use super::statement::Flow;
use super::value::{Kind, Value};
use crate::sdk::Language;
use crate::source::Location;
use crate::source::syntax::Name;

impl<'p> Evaluator<'p> {
    pub(super) fn field(&mut self, id: ObjectId, name: Name<'p>) -> Value<'p> {
        let field = self.memory.whole_field(id, name.text);
        field.into_iter().for_each(|field| self.recorder.share_key(field.key));
        let own = field.map(|field| self.memory.get(field.cell).clone());
        let own = own.unwrap_or(Kind::Absent.at(self.memory[id].at));
        let object = &self.memory[id];
        let otherwise = match (object.class, object.gap) {
            _ if !own.choices().iter().any(Value::is_absent) => return own,
            (Some(class), _) => {
                let inherited = self.class_member(class, &Kind::Object(id).at(name.at), name);
                inherited.filter(|value| !value.is_nothing()).unwrap_or(Value::unknown(name.at))
            }
            (None, Some(gap)) => Value::unknown(gap),
            (None, None) => return own,
        };
        self.map(&own, |_, choice| if choice.is_absent() { &otherwise } else { choice }.clone())
    }

    /// `holder[key]`
    pub(super) fn item(&mut self, holder: &Value<'p>, key: &Value<'p>) -> Value<'p> {
        self.map(holder, |this, holder| match (&holder.kind, &key.kind) {
            (&Kind::Object(object), &Kind::Text(text)) => this.field(object, Name { text, at: key.at }),
            (Kind::Record(record), &Kind::Text(text)) => this.declared_field(record, Name { text, at: key.at }),
            (Kind::List(_), &Kind::Number(position)) if position >= 0.0 => this.item_at(holder, position as usize),
            // Go's `f[T]`.
            (Kind::Function(_), _) => holder.clone(),
            // The text may be an attribute or a map's key.
            (Kind::Output(_), Kind::Text(_)) => Value::unknown(key.at),
            _ => this.any_item(holder),
        })
    }

    pub(super) fn item_at(&mut self, list: &Value<'p>, position: usize) -> Value<'p> {
        self.map(list, |this, choice| match choice.kind {
            Kind::List(list) if this.memory[list].is_exact => {
                this.memory[list].items.get(position).cloned().unwrap_or(Kind::Absent.at(choice.at))
            }
            _ => this.any_item(choice),
        })
    }

    /// Any item of a list, or any value of a map. An item of an output has that output's path.
    pub(super) fn any_item(&mut self, holder: &Value<'p>) -> Value<'p> {
        let items = self.items(holder);
        Value::one_of(holder.at, items)
    }

    pub(super) fn items(&mut self, holder: &Value<'p>) -> Vec<Value<'p>> {
        let mut items = Vec::new();
        for choice in holder.choices() {
            match choice.kind {
                Kind::Absent | Kind::Null => {}
                Kind::List(list) => items.extend_from_slice(&self.memory[list].items),
                Kind::Object(object) => {
                    let object = &self.memory[object];
                    items.extend(object.fields.iter().map(|field| self.memory.get(field.cell).clone()));
                    items.extend(object.other_values.iter().cloned().chain(object.gap.map(Value::unknown)));
                }
                Kind::Output(_) => items.push(choice.clone()),
                _ => items.push(Value::unknown(choice.at)),
            }
        }
        self.spend(items.len());
        // Without this, each of `a = [...a, ...a]` would double the work.
        if self.steps_left == 0 && items.len() > 1 {
            return vec![Value::unknown(holder.at)];
        }
        items
    }

    /// What a loop gets. In Python, that is a dictionary's keys.
    pub(super) fn looped(&mut self, holder: &Value<'p>) -> Value<'p> {
        match holder.kind {
            Kind::Object(_) if self.language == Language::Python => Kind::Computed.at(holder.at),
            _ => self.any_item(holder),
        }
    }

    pub(super) fn list_of(&mut self, at: Location, items: Vec<Value<'p>>) -> Value<'p> {
        self.memory.new_list(at, List { items, is_exact: false })
    }

    pub(super) fn set_member(&mut self, holder: &Value<'p>, name: Name<'p>, entry: Location, value: Value<'p>) {
        if value.is_absent() {
            return self.remove_member(holder, name.text);
        }
        for choice in holder.choices() {
            match choice.kind {
                Kind::Object(object) => self.memory.set_field(object, name, entry, value.clone()),
                Kind::Class(class) => self.memory.set_field(self.statics(class), name, entry, value.clone()),
                _ => {}
            }
        }
    }

    pub(super) fn remove_member(&mut self, holder: &Value<'p>, key: &'p str) {
        for choice in holder.choices() {
            if let Kind::Object(object) = choice.kind
                && let Some(cell) = self.memory.field(object, key)
            {
                self.memory.set(cell, Kind::Absent.at(choice.at));
            }
        }
    }

    /// `holder[key] = value`
    pub(super) fn set_item(&mut self, holder: &Value<'p>, key: &Value<'p>, entry: Location, value: Value<'p>) {
        if let Kind::Text(text) = key.kind {
            return self.set_member(holder, Name { text, at: key.at }, entry, value);
        }
        for choice in holder.choices() {
            match choice.kind {
                Kind::Object(object) => {
                    self.memory[object].gap.get_or_insert(key.at);
                    if value.is_absent() {
                        self.may_lose_any(object);
                    } else {
                        self.memory[object].other_values.push(value.clone());
                    }
                }
                Kind::List(_) => self.push(choice, std::slice::from_ref(&value)),
                _ => {}
            }
        }
    }

    /// A key that is not known was removed, so no field is certain to be there, nor worth a finding.
    fn may_lose_any(&mut self, object: ObjectId) {
        for field in self.memory[object].fields.clone() {
            self.memory.set(field.cell, Kind::Absent.at(field.entry));
        }
    }

    pub(super) fn push(&mut self, list: &Value<'p>, items: &[Value<'p>]) {
        for choice in list.choices() {
            if let Kind::List(list) = choice.kind {
                self.spend(items.len());
                self.memory[list].items.extend_from_slice(items);
                self.memory[list].is_exact = false;
            }
        }
    }

    /// A new object with the fields of each source in turn.
    pub(super) fn merged(&mut self, at: Location, sources: &[Value<'p>]) -> Value<'p> {
        let object = self.memory.new_object(at);
        sources.iter().for_each(|source| self.spread(object, source, source.at));
        Kind::Object(object).at(at)
    }

    /// Copies the fields of `source`, which is written `at`, into `target`.
    pub(super) fn spread(&mut self, target: ObjectId, source: &Value<'p>, at: Location) {
        match source.choices() {
            [only] => self.spread_one(target, only, at),
            choices => {
                self.branches(choices, |this, choice| {
                    this.spread_one(target, choice, at);
                    Flow::GoesOn
                });
            }
        }
    }

    fn spread_one(&mut self, target: ObjectId, source: &Value<'p>, at: Location) {
        let gap = match source.kind {
            Kind::Absent | Kind::Null | Kind::Boolean(_) => None,
            Kind::Object(source) if source == target => None,
            Kind::Record(ref record) => {
                self.spend(record.properties.len());
                record.properties.iter().for_each(|property| self.add_declared(target, property, at));
                record.is_open.then_some(at)
            }
            Kind::Object(source) if self.steps_left > 0 || self.memory[source].fields.len() < 100 => {
                let fields = self.memory[source].fields.clone();
                self.spend(fields.len());
                for field in fields {
                    let keys = field.other_keys.into_iter().unique_by(|key| key.at).chain([field.key]);
                    self.overlay(target, keys, field.entry, &self.memory.get(field.cell).clone());
                }
                let others = Some(&self.memory[source].other_values).filter(|others| !others.is_empty());
                let others = others.map(|others| Value::one_of(at, others.iter().cloned()));
                self.memory[target].other_values.extend(others);
                self.memory[source].gap.or(self.memory[source].class.map(|_| at))
            }
            _ => Some(at),
        };
        self.memory[target].gap = self.memory[target].gap.or(gap);
    }

    /// Sets a field, but keeps its old value wherever the new one is absent.
    pub(super) fn overlay(
        &mut self,
        target: ObjectId,
        keys: impl IntoIterator<Item = Name<'p>>,
        entry: Location,
        value: &Value<'p>,
    ) {
        if value.is_absent() {
            return;
        }
        for key in keys {
            let before = self.memory.field(target, key.text).map(|cell| self.memory.get(cell).clone());
            let value =
                self.map(value, |_, choice| before.as_ref().filter(|_| choice.is_absent()).unwrap_or(choice).clone());
            self.memory.set_field(target, key, entry, value);
        }
    }

    /// Code that is not followed has got hold of a value, and may add to it.
    pub(super) fn escape(&mut self, value: &Value<'p>, at: Location) {
        for choice in value.choices() {
            match choice.kind {
                Kind::Object(object) => _ = self.memory[object].gap.get_or_insert(at),
                Kind::List(list) if self.memory[list].items.is_empty() => self.push(choice, &[Value::unknown(at)]),
                _ => {}
            }
        }
    }
}
