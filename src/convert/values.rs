//! Turns data into a value of the type that its place has.

use std::cmp::Reverse;

use anyhow::Result;
use heck::ToLowerCamelCase;
use itertools::Itertools;
use serde_json::Value as Json;

use super::choose::fit;
use super::data::{Data, Piece, Text};
use super::id::{absolute, path_segments};
use super::records::Place;
use super::secrets::{has_secret_label, is_reference};
use super::writer::Writer;
use super::{NoteKind, Use};
use crate::schema::{Flags, Object, Shape, Type, join_path};
use crate::sdk::Language;
use crate::snippet::secret::{is_secret_name, is_value_name};
use crate::snippet::value::{Dynamic, Node, Part, Value};
use crate::snippet::{parse_value, takes_any_text};

impl<'a> Writer<'_, 'a> {
    /// There is none for a null.
    pub fn node(&mut self, declared: Type<'a>, data: &Data, place: &Place<'a>) -> Result<Option<Node<'a>>> {
        if let Data::Structure { key, parts } = data {
            return match (self.whole_config(declared, key, parts, place), declared.shape()) {
                (Some(value), _) => Ok(Some(Node { declared, value })),
                (None, Shape::Any) if parts.text().is_some() && !parts.is_gap() => {
                    Ok(Some(self.misfit(declared, place, &format!("the parameter {key}, whose type is not known"))))
                }
                (None, _) => self.node(declared, parts, place),
            };
        }
        let ty = narrow(declared, data);
        let value = match (ty.shape(), data) {
            (_, Data::Null) => return Ok(None),
            (Shape::Object(_) | Shape::Union(_), Data::Object(_)) => {
                let object = self.variant(ty, data, place);
                let filling = self.begin(object, data, place);
                Value::Record(self.finish(filling, data)?)
            }
            (Shape::Array(item), Data::List(items)) => self.list(item, items, place)?,
            (Shape::Any | Shape::Unknown, Data::List(items)) => self.list(ty, items, place)?,
            (Shape::Map(item), Data::Object(_)) => self.map(item, data, place)?,
            (Shape::Any | Shape::Unknown, Data::Object(_)) => self.map(ty, data, place)?,
            // The provider takes a list of the keys where a map's values are empty or Azure's to fill.
            (Shape::Array(item), Data::Object(entries))
                if matches!(item.shape(), Shape::String)
                    && entries.iter().all(|(_, value)| is_filled_by_azure(value)) =>
            {
                self.list(item, &entries.iter().map(|(key, _)| Data::Text(key.clone())).collect_vec(), place)?
            }
            _ => self.scalar(ty, data, place),
        };
        Ok(Some(Node { declared, value }))
    }

    /// A parameter as one config value, where a list or a map of text is wanted and its default has only harmless text.
    fn whole_config(&self, ty: Type, key: &str, parts: &Data, place: &Place) -> Option<Value<'a>> {
        let (Shape::Array(item) | Shape::Map(item)) = ty.shape() else { return None };
        if self.usage != Use::Program || place.is_secret || !matches!(item.shape(), Shape::String) {
            return None;
        }
        let harmless = |data: &Data| match data.text()?.pieces() {
            // The keys of a parameter's own parts start with its key.
            [Piece::Config { key: own, .. }] if own.starts_with(key) => {
                self.secrets.readable(data.text()?).map(Json::from)
            }
            _ => None,
        };
        let entry = |(name, value): &(Text, Data)| {
            Some((name.fixed().filter(|name| !is_secret_name(name) && !self.secrets.is_in(name))?, harmless(value)?))
        };
        let default = match (ty.shape(), parts) {
            (_, Data::Text(_)) => None,
            (Shape::Array(_), Data::List(items)) => Some(items.iter().map(harmless).collect::<Option<Json>>()?),
            (Shape::Map(_), Data::Object(entries)) => Some(entries.iter().map(entry).collect::<Option<Json>>()?),
            _ => return None,
        };
        Some(Value::TypedConfig { key: key.to_owned(), default: default.map(|default| default.to_string()) })
    }

    pub fn variant(&mut self, ty: Type<'a>, data: &Data, place: &Place) -> Object<'a> {
        let best = ty.objects().into_iter().max_set_by_key(|&object| fit(object, data));
        if best.len() > 1 {
            let shown = if place.shown.is_empty() { "The body" } else { &place.shown };
            self.note(
                NoteKind::Guess,
                format!("{shown} is taken to be a {}, though others fit as well.", best[0].name()),
            );
        }
        best[0]
    }

    fn list(&mut self, ty: Type<'a>, items: &[Data], place: &Place<'a>) -> Result<Value<'a>> {
        let mut nodes = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let place = Place { shown: format!("{}[{index}]", place.shown), ..place.clone() };
            // In a free-form list a null holds the position of what follows.
            let null = matches!(ty.shape(), Shape::Any).then_some(Node { declared: ty, value: Value::Null });
            nodes.extend(self.node(ty, item, &place)?.or(null));
        }
        Ok(Value::List(ty, nodes))
    }

    fn map(&mut self, ty: Type<'a>, data: &Data, place: &Place<'a>) -> Result<Value<'a>> {
        let mut nodes: Vec<(String, Node)> = Vec::new();
        for (key, value) in data.entries() {
            let Some(name) = self.secrets.readable(key) else {
                let gap = self.new_gap(&place.shown, "an entry whose key is computed or secret");
                nodes.push((gap.clone(), Node { declared: ty, value: self.undefined(&gap) }));
                continue;
            };
            if key.fixed().is_none() {
                self.note(
                    NoteKind::Remark,
                    format!("A key of {} is written with its parameter's default.", place.shown),
                );
            }
            // Where Pulumi takes any value, the catalog may still know its keys.
            let objects = place.arm_objects.iter().flatten().filter(|_| matches!(ty.shape(), Shape::Any));
            let known = objects.flat_map(|object| object.properties()).filter(|own| key.is(own.name())).collect_vec();
            if !known.is_empty() && known.iter().all(|own| own.is_read_only()) {
                continue;
            }
            let inner_objects = known.iter().flat_map(|own| own.ty().objects()).collect();
            let is_value = is_value_name(&name);
            let setting = data.get("name").and_then(Data::text).and_then(|name| self.secrets.readable(name));
            // A parameter's `type` says nothing secret, and nor does a reference to a vault.
            let is_harmless = (name == "type" && data.entries().len() > 1) || name == "reference";
            let inner = Place {
                shown: join_path(&place.shown, &name),
                is_secret: (place.is_secret && !is_harmless)
                    || is_secret_name(&name)
                    || known.iter().any(|own| own.flags().contains(Flags::SECRET))
                    || (is_value && has_secret_label(data)),
                label: if is_value { setting.unwrap_or_else(|| place.label.clone()) } else { name.clone() },
                arm_objects: if known.is_empty() { place.arm_objects.clone() } else { Some(inner_objects) },
                ..place.clone()
            };
            nodes.extend(self.node(ty, value, &inner)?.map(|node| (name, node)));
        }
        // Two expressions can give one key, which most languages refuse.
        for name in nodes.iter().map(|(name, _)| name.clone()).duplicates().collect_vec() {
            self.lose(&join_path(&place.shown, &name), &Data::Null, "the key is there twice, and the first is kept");
        }
        Ok(Value::Map(ty, nodes.into_iter().unique_by(|(name, _)| name.clone()).collect()))
    }

    fn scalar(&mut self, ty: Type<'a>, data: &Data, place: &Place) -> Value<'a> {
        let shape = ty.shape();
        let is_free_form = matches!(shape, Shape::Any | Shape::Unknown);
        let text = match data {
            Data::Text(text) => text.clone(),
            Data::Boolean(boolean) if is_free_form => return Value::Boolean(*boolean),
            Data::Boolean(boolean) => return self.literal(ty, &boolean.to_string(), place),
            Data::Number(number) if is_free_form && !place.is_secret => return Value::number(number),
            Data::Number(number) => number.to_string().trim_end_matches(".0").into(),
            Data::Scalar { key, default, is_boolean } => {
                let is_same_type = if *is_boolean {
                    matches!(shape, Shape::Boolean)
                } else {
                    matches!(shape, Shape::Integer | Shape::Number)
                };
                let default = default.clone().filter(|default| !is_same_type || parse_value(shape, default).is_some());
                if is_same_type && self.usage == Use::Program {
                    return Value::TypedConfig { key: key.clone(), default };
                }
                if is_free_form && !place.is_secret {
                    let Some(default) = default else {
                        return self.misfit(ty, place, &format!("the parameter {key}")).value;
                    };
                    self.note_inlined(key, place);
                    return parse_value(if *is_boolean { Shape::Boolean } else { Shape::Integer }, &default)
                        .unwrap_or(Value::Text(default));
                }
                Text::from_iter([Piece::Config { key: key.clone(), default }])
            }
            _ => return self.misfit(ty, place, &format!("a value that is not of the type {ty}")).value,
        };
        self.text(ty, &text, place)
    }

    fn literal(&mut self, ty: Type<'a>, text: &str, place: &Place) -> Value<'a> {
        let cause = if ty.enums().is_empty() {
            format!("a value that is not of the type {ty}")
        } else {
            "a value that this API version does not list".to_owned()
        };
        parse_value(ty.shape(), text).unwrap_or_else(|| self.misfit(ty, place, &cause).value)
    }

    fn text(&mut self, ty: Type<'a>, text: &Text, place: &Place) -> Value<'a> {
        let shape = ty.shape();
        let is_listed = matches!(text.pieces(), [Piece::Literal(own)] if matches!(parse_value(shape, own), Some(Value::Choice(..))));
        let may_be_secret = !is_listed && takes_any_text(shape) && !text.pieces().is_empty();
        let is_pointer = text.pieces().first().and_then(Piece::fixed).is_some_and(is_reference);
        if may_be_secret && ((place.is_secret && !is_pointer) || self.secrets.shows_in(text)) {
            return self.secret(text, place);
        }
        match text.pieces() {
            [] => return self.literal(ty, "", place),
            [Piece::Literal(own)] if !own.starts_with('/') => return self.literal(ty, own, place),
            // It might be of any type.
            [gap @ Piece::Gap { .. }] if matches!(shape, Shape::Any) => {
                let name = self.gap_name(gap, &place.shown);
                return self.undefined(&name);
            }
            _ if takes_any_text(shape) => return self.dynamic(text, place),
            [Piece::Config { key, default: None }]
                if matches!(shape, Shape::Boolean | Shape::Integer | Shape::Number) && self.usage == Use::Program =>
            {
                return Value::TypedConfig { key: key.clone(), default: None };
            }
            _ => {}
        }
        if let Some(gap) = text.pieces().iter().find(|piece| matches!(piece, Piece::Gap { .. })) {
            let name = self.gap_name(gap, &place.shown);
            return self.undefined(&name);
        }
        let Some(usual) = self.secrets.readable(text) else {
            return self.misfit(ty, place, &format!("text from config where the type is {ty}")).value;
        };
        for piece in text.pieces() {
            if let Piece::Config { key, .. } = piece {
                self.note_inlined(key, place);
            }
        }
        self.literal(ty, &usual, place)
    }

    fn note_inlined(&mut self, key: &str, place: &Place) {
        if self.usage == Use::Program {
            self.note(
                NoteKind::Remark,
                format!("{} cannot come from config, so it has the default of {key}.", place.shown),
            );
        }
    }

    fn secret(&mut self, text: &Text, place: &Place) -> Value<'a> {
        if place.is_secret {
            self.secrets.learn(text);
        }
        let key = match text.pieces() {
            [Piece::Secret(key) | Piece::Config { key, default: None }] => key.clone(),
            pieces => {
                let key = match pieces {
                    [Piece::Config { key, .. } | Piece::Constant { name: key, .. }] => key.clone(),
                    // One key for equal values would tell that two passwords are the same.
                    _ => self
                        .keys
                        .of(&format!("secret {} {}", self.own, place.shown), &place.label.to_lower_camel_case()),
                };
                self.note(
                    NoteKind::Secret,
                    format!("{} is a secret, so its value is left out and the code reads {key}.", place.shown),
                );
                key
            }
        };
        Value::Dynamic(Dynamic::Secret(key))
    }

    /// Text with config in it, or the ID of another resource or of a part of one.
    fn dynamic(&mut self, text: &Text, place: &Place) -> Value<'a> {
        let is_id = text.pieces().first().and_then(Piece::fixed).is_some_and(|start| start.starts_with('/'));
        let segments = if is_id { path_segments(text) } else { Vec::new() };
        let wired = self.wiring.holder(&segments).and_then(|(other, length)| {
            // A group's ID is the start of every other, and says nothing about them.
            let rest = &segments[length..];
            let is_inside = rest.first().is_none_or(|next| !next.is("providers"));
            Some((self.output_of(is_inside.then_some(other)?, "id")?, absolute(rest)))
        });
        let id = wired.as_ref().map(|(id, _)| Part::Dynamic(id.clone()));
        let rest = wired.as_ref().map_or(text, |(_, rest)| rest);
        Value::joined(id.into_iter().chain(rest.pieces().iter().map(|piece| self.part(piece, place))))
    }

    fn part(&mut self, piece: &Piece, place: &Place) -> Part<'a> {
        if let Some(key) = self.secrets.key_of(piece) {
            if piece.usual().is_some() {
                self.note(NoteKind::Secret, format!("{key} goes into a secret, so its value is left out."));
            }
            return Part::Dynamic(Dynamic::Secret(key.to_owned()));
        }
        if let (Some(usual), Use::Selections) = (piece.usual(), self.usage) {
            return Part::Text(usual.to_owned());
        }
        Part::Dynamic(match piece {
            Piece::Literal(text) => return Part::Text(text.clone()),
            Piece::Config { key, default } => {
                self.written.defaults.extend(default.clone().map(|default| (key.clone(), default)));
                Dynamic::Config(key.clone())
            }
            Piece::Constant { name, text } => {
                self.written.constants.insert(name.clone(), text.clone());
                Dynamic::Constant(name.clone())
            }
            Piece::Secret(key) => Dynamic::Secret(key.clone()),
            // What `listKeys()` and its like give are secrets.
            Piece::Gap { cause, .. } if cause.starts_with("a call of list") => {
                Dynamic::Secret(self.gap_name(piece, &place.shown))
            }
            Piece::Gap { .. } => Dynamic::Config(self.gap_name(piece, &place.shown)),
        })
    }

    /// A gap for a required input that the data lacks.
    pub fn missing(&mut self, declared: Type<'a>, place: &Place) -> Node<'a> {
        if place.is_secret && matches!(declared.shape(), Shape::String) {
            return Node { declared, value: self.secret(&Text::default(), place) };
        }
        self.misfit(declared, place, "an input that is required and not given")
    }

    /// Text becomes config that has to be set, and anything else a name that nothing defines.
    pub fn misfit(&mut self, declared: Type<'a>, place: &Place, cause: &str) -> Node<'a> {
        let name = self.new_gap(&place.shown, cause);
        let is_text = matches!(declared.shape(), Shape::String);
        Node { declared, value: if is_text { Value::Dynamic(Dynamic::Config(name)) } else { self.undefined(&name) } }
    }

    /// YAML would take a bare name for text. A selection may be written in any language, and none accepts YAML's form.
    pub fn undefined(&self, name: &str) -> Value<'a> {
        let is_bare = self.language != Language::Yaml && self.usage == Use::Program;
        Value::Code(if is_bare { name.to_owned() } else { format!("${{{name}}}") })
    }
}

fn is_filled_by_azure(identity: &Data) -> bool {
    matches!(identity.parts(), Data::Null | Data::Object(_))
        && identity.entries().iter().all(|(key, _)| key.is("principalId") || key.is("clientId") || key.is("tenantId"))
}

/// The choice of a union that suits the data. A union of objects stays whole.
fn narrow<'a>(ty: Type<'a>, data: &Data) -> Type<'a> {
    let Shape::Union(union) = ty.shape() else { return ty };
    if matches!(data, Data::Object(_)) && union.choices().any(|choice| matches!(choice.shape(), Shape::Object(_))) {
        return ty;
    }
    let usual = data.text().and_then(Text::usual);
    let suitability = |choice: &Type| match (choice.shape(), data) {
        (shape @ Shape::Enum(_), _)
            if matches!(usual.as_ref().and_then(|text| parse_value(shape, text)), Some(Value::Choice(..))) =>
        {
            3
        }
        (Shape::Array(_), Data::List(_))
        | (Shape::Map(_), Data::Object(_))
        | (Shape::Boolean, Data::Boolean(_))
        | (Shape::Integer | Shape::Number, Data::Number(_)) => 2,
        (shape, _) => u8::from(takes_any_text(shape)),
    };
    union.choices().min_by_key(|choice| Reverse(suitability(choice))).map_or(ty, |choice| narrow(choice, data))
}
