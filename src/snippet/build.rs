//! From a member's inputs and a selection to a tree of values.

use std::cmp::Reverse;

use anyhow::{Result, bail};
use foldhash::{HashMap, HashSet};
use heck::{ToKebabCase, ToLowerCamelCase};
use itertools::Itertools;
use serde_json::Value as Json;

use super::path::{self, Step};
use super::placeholder::{self, Slot};
use super::template::{OutputName, Owner, Piece, Template};
use super::value::{Dynamic, Field, Node, Part, Record, Reference, Value};
use super::{Selection, Setting, Subject, secret, variable};
use crate::schema::tree::{MAX_DEPTH, OpenObjects};
use crate::schema::{Object, PathSearch, Property, Shape, Spelling, Type, Variant};
use crate::sdk::case::identifier;

/// How many path segments "all" goes down.
const ALL_DEPTH: usize = 8;
/// "All" goes less deep until it has at most this many properties.
const ALL_FIELDS: usize = 2_000;
/// The limit on what is required or ticked. No real shape comes near it.
const MAX_FIELDS: usize = 20_000;

/// The key of a map's entry where none was given.
const MAP_KEY: &str = "<key>";

struct TooLarge;

/// The outputs that a program has, of those that a selection refers to. The others become placeholders.
pub type Links<'a> = HashMap<OutputName, Reference<'a>>;

/// The values of a snippet, and remarks on them. `config_keys` are those made up so far for the
/// program's secrets, each of which gets its own.
pub fn build<'a>(
    subject: &Subject<'a>,
    selection: &Selection,
    links: &Links<'a>,
    config_keys: &mut Vec<String>,
) -> Result<(Record<'a>, Vec<String>)> {
    let member = subject.shape();
    let deepest = if selection.is_all() { ALL_DEPTH } else { 0 };
    for depth in (0..=deepest).rev() {
        let mut builder = Builder {
            selection,
            links,
            config_keys: config_keys.clone(),
            remarks: Vec::new(),
            all_depth: depth,
            room: if depth > 1 { ALL_FIELDS } else { MAX_FIELDS },
            open: OpenObjects::default(),
            cut_at_depth: false,
            cut_at_cycle: false,
        };
        let Some(body) = builder.variants(member.inputs(), "").next() else {
            bail!("{} has no inputs to write", member.token());
        };
        if let Ok(root) = builder.root(subject, body) {
            let too_deep = builder.cut_at_depth.then(|| format!("below depth {depth}"));
            let cycles = builder.cut_at_cycle.then(|| "where a type contains itself".to_owned());
            let places = too_deep.into_iter().chain(cycles).join(" and ");
            builder.remarks.extend((!places.is_empty()).then(|| format!("Optional properties are left out {places}.")));
            *config_keys = builder.config_keys;
            return Ok((root, builder.remarks));
        }
    }
    bail!("a snippet of {} would have over {MAX_FIELDS} properties or {MAX_DEPTH} levels", member.token())
}

struct Builder<'s, 'a> {
    selection: &'s Selection,
    links: &'s Links<'a>,
    config_keys: Vec<String>,
    remarks: Vec<String>,
    all_depth: usize,
    /// How many more fields the tree may have.
    room: usize,
    open: OpenObjects,
    cut_at_depth: bool,
    cut_at_cycle: bool,
}

impl<'a> Builder<'_, 'a> {
    fn root(&mut self, subject: &Subject<'a>, body: Variant<'a>) -> Result<Record<'a>, TooLarge> {
        let owner = variable::noun(subject.shape());
        let mut root = self.record(body, "", &owner)?;
        for property in subject.placing_inputs() {
            let path = property.name();
            let usual = subject.generic().and_then(|generic| generic.usual_text(path)).map(Setting::Text);
            let setting = self.selection.setting(path).or(usual.as_ref());
            let slot = Slot { property, owner: &owner, label: None, setting, is_ticked: false, is_sensitive: false };
            root.fields.push(Field { property, node: self.node(property.ty(), path, slot)? });
        }
        Ok(root)
    }

    fn record(&mut self, variant: Variant<'a>, path: &str, name: &str) -> Result<Record<'a>, TooLarge> {
        if self.open.depth() == MAX_DEPTH {
            return Err(TooLarge);
        }
        let object = variant.object;
        self.open.enter(object);
        let mut fields = Vec::new();
        let implied = self.implied(object, path);
        // In a list of settings, `name` says what `value` is.
        let label = self.selection.value(&path::child(path, "name")).filter(|label| secret::is_secret_name(label));
        for property in object.properties() {
            let path = path::child(path, property.name());
            if implied == Some(property) || self.wants(property, &path) {
                self.room = self.room.checked_sub(1).ok_or(TooLarge)?;
                let slot = Slot {
                    property,
                    owner: name,
                    label: label.filter(|_| property.name() == "value"),
                    setting: self.selection.setting(&path),
                    is_ticked: implied == Some(property) || self.selection.is_ticked(&path),
                    is_sensitive: self.selection.is_sensitive(&path),
                };
                fields.push(Field { property, node: self.node(property.ty(), &path, slot)? });
            }
        }
        self.open.leave();
        fields.sort_by_key(|field| rank(field.property));
        Ok(Record { object, fields })
    }

    /// What an object that would be empty is there for: to refer to a resource, or to switch something on.
    fn implied(&self, object: Object<'a>, path: &str) -> Option<Property<'a>> {
        let is_set = self.selection.deepest_below(path).next().is_some() || self.selection.value(path).is_some();
        if path.is_empty() || is_set || self.selection.is_all() || object.properties().any(Property::is_required) {
            return None;
        }
        let is_writable = |property: &Property| !property.is_read_only();
        ["id", "enabled"].into_iter().filter_map(|name| object.property(name)).find(is_writable)
    }

    fn wants(&mut self, property: Property, path: &str) -> bool {
        if property.is_read_only() {
            return false;
        }
        // An optional constant is still what tells a variant from the others.
        if property.is_required() || property.constant().is_some() || self.selection.is_ticked(path) {
            return true;
        }
        if !self.selection.is_all() || self.selection.is_unticked(path) {
            return false;
        }
        let objects = property.ty().objects();
        if !objects.is_empty() && objects.iter().all(|&object| self.open.contains(object)) {
            self.cut_at_cycle = true;
            return false;
        }
        let is_too_deep = self.open.depth() > self.all_depth;
        self.cut_at_depth |= is_too_deep;
        !is_too_deep
    }

    fn node(&mut self, declared: Type<'a>, path: &str, slot: Slot<'a, '_>) -> Result<Node<'a>, TooLarge> {
        if let Some(Setting::Code(code)) = slot.setting {
            return Ok(Node { declared, value: Value::Code(code.clone()) });
        }
        let ty = self.narrow(declared, path, slot);
        let value = match (ty.shape(), self.selection.subscripts(path).next()) {
            (Shape::Array(item), None) if slot.text() == Some("[]") => Value::List(item, Vec::new()),
            (Shape::Map(item), None) if slot.text() == Some("{}") => Value::Map(item, Vec::new()),
            (Shape::Array(item), None) if holds_only_objects(item) => {
                let records = self.variants(item, path).map(|variant| self.record(variant, path, slot.inner_owner()));
                let items = records.map_ok(|record| Node { declared: item, value: Value::Record(record) });
                Value::List(item, items.try_collect()?)
            }
            (Shape::Array(item), _) => self.list(item, path, slot)?,
            (Shape::Map(item), _) => self.map(item, path, slot)?,
            (Shape::Any, Some(Step::Index(_))) => self.list(ty, path, slot)?,
            (Shape::Any, Some(_)) => self.map(ty, path, slot)?,
            (Shape::Object(_) | Shape::Union(_), _) => match self.variants(ty, path).next() {
                Some(variant) => Value::Record(self.record(variant, path, slot.inner_owner())?),
                None => Value::Null,
            },
            _ => self.leaf(ty, slot),
        };
        Ok(Node { declared, value })
    }

    fn list(&mut self, ty: Type<'a>, list: &str, slot: Slot<'a, '_>) -> Result<Value<'a>, TooLarge> {
        let count = self.selection.item_count(list).max(1);
        let mut items = Vec::new();
        let mut gaps = Vec::new();
        for index in 0..count {
            let path = path::item(list, index);
            let setting = self.selection.setting(&path).or(slot.setting.filter(|_| index == 0));
            if count > 1 && setting.is_none() && !self.selection.is_ticked(&path) && !self.has_properties(&path) {
                gaps.push(path.clone());
            }
            items.extend(self.item(ty, &path, Slot { setting, ..slot })?);
        }
        self.remarks.extend(
            gaps.first().map(|gap| format!("{gap} was not set, but a later item was. Fill it in or remove it.")),
        );
        Ok(Value::List(ty, items))
    }

    fn map(&mut self, ty: Type<'a>, map: &str, slot: Slot<'a, '_>) -> Result<Value<'a>, TooLarge> {
        let keys = self.selection.keys(map);
        let mut entries = Vec::new();
        // An entry without a key has the path of its map, so a map inside it would take the same keys.
        let is_set_without_key = slot.setting.is_some() || self.has_properties(map);
        if keys.is_empty() || (is_set_without_key && !matches!(ty.shape(), Shape::Any | Shape::Map(_))) {
            entries.extend(self.item(ty, map, slot)?.map(|item| (MAP_KEY.to_owned(), item)));
        }
        for key in &keys {
            let path = path::entry(map, key);
            // In `{"adminPassword": {"value": …}}` it is the outer key that says what the value is.
            let label = slot.label.filter(|outer| key == "value" && secret::is_secret_name(outer)).or(Some(key));
            let slot = Slot { setting: self.selection.setting(&path), label, ..slot };
            entries.extend(self.item(ty, &path, slot)?.map(|item| (key.clone(), item)));
        }
        Ok(Value::Map(ty, entries))
    }

    fn has_properties(&self, path: &str) -> bool {
        self.selection.deepest_below(path).next().is_some()
    }

    /// An item of a collection, unless that would enter a cycle.
    fn item(&mut self, ty: Type<'a>, path: &str, slot: Slot<'a, '_>) -> Result<Option<Node<'a>>, TooLarge> {
        if !path.ends_with("[0]") && path.ends_with(']') {
            self.room = self.room.checked_sub(1).ok_or(TooLarge)?;
        }
        Ok(Some(self.node(ty, path, slot)?).filter(|node| !matches!(node.value, Value::Null)))
    }

    fn leaf(&mut self, ty: Type<'a>, slot: Slot<'a, '_>) -> Value<'a> {
        let shape = ty.shape();
        let json = slot.text().filter(|_| matches!(shape, Shape::Any)).and_then(|text| serde_json::from_str(text).ok());
        match (slot.setting, json) {
            _ if slot.property.constant().is_some() => slot.fill(shape),
            (Some(Setting::Template(template)), _) if placeholder::takes_any_text(shape) => {
                self.template(template, slot)
            }
            (_, Some(json @ (Json::Array(_) | Json::Object(_)))) => self.json(ty, &json, slot),
            _ if slot.label.is_none() && slot.is_open_object(shape) => slot.fill(shape),
            _ if matches!(shape, Shape::String | Shape::Any) && slot.is_secret() => self.secret(slot),
            // Below a value of any type, nothing but the text says what a number or a boolean is.
            (_, Some(json)) if slot.label.is_some() => self.json(ty, &json, slot),
            _ => slot.fill(shape),
        }
    }

    fn json(&mut self, any: Type<'a>, json: &Json, slot: Slot<'a, '_>) -> Value<'a> {
        let mut node =
            |json, label| Node { declared: any, value: self.json(any, json, Slot { label, setting: None, ..slot }) };
        match json {
            Json::Null => Value::Null,
            Json::Bool(boolean) => Value::Boolean(*boolean),
            Json::Number(number) => Value::number(number),
            Json::Array(items) => Value::List(any, items.iter().map(|item| node(item, slot.label)).collect()),
            Json::Object(entries) => {
                let marks_secret = |(key, item): &(&String, &Json)| {
                    secret::marks_value_secret(key, &item.as_str().map_or_else(|| item.to_string(), str::to_owned))
                };
                let mark = entries.iter().find(marks_secret).map(|(_, item)| item.as_str());
                let named = mark.map(|name| name.filter(|name| secret::is_secret_name(name)).unwrap_or("secret"));
                let inherited = slot.label.filter(|label| secret::is_secret_name(label));
                // To ARM a null is an absent key, and Java's maps hold none.
                let entries = entries.iter().filter(|(_, item)| !item.is_null()).map(|(key, item)| {
                    let label = named.or(inherited).filter(|_| secret::is_value_name(key)).unwrap_or(key);
                    (key.clone(), node(item, Some(label)))
                });
                Value::Map(any, entries.collect())
            }
            Json::String(text) if slot.is_secret_with(Some(text)) => self.secret(slot),
            Json::String(text) => Value::Text(text.clone()),
        }
    }

    fn secret(&mut self, slot: Slot) -> Value<'a> {
        let words = slot.words().replace(|c: char| !c.is_ascii_alphanumeric(), "-").to_lower_camel_case();
        let stem = if words.is_empty() { "secret".to_owned() } else { identifier(&words) };
        let key = variable::unused(&stem, |key| self.config_keys.iter().any(|taken| taken == key));
        self.config_keys.push(key.clone());
        Value::Dynamic(Dynamic::Secret(key))
    }

    /// One with a secret in its text, or a secret that is only a placeholder, comes from config as a whole.
    fn template(&mut self, Template(pieces): &Template, slot: Slot) -> Value<'a> {
        if pieces.iter().any(|piece| matches!(piece, Piece::Text(text) if secret::holds_secret(text))) {
            return self.secret(slot);
        }
        let parts = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => Part::Text(text.clone()),
            Piece::Config(key) if pieces.len() > 1 || !slot.is_secret() => Part::Dynamic(Dynamic::Config(key.clone())),
            Piece::Config(key) | Piece::Secret(key) => Part::Dynamic(Dynamic::Secret(key.clone())),
            Piece::Output(output) => match self.links.get(output) {
                Some(reference) => Part::Dynamic(Dynamic::Output(reference.clone())),
                None => Part::Text(prompt_for(output)),
            },
        });
        match Value::joined(parts) {
            Value::Text(text) if slot.is_secret_with(Some(&text)) => self.secret(slot),
            value => value,
        }
    }

    /// One choice of a union, unless all its choices are objects.
    fn narrow(&self, ty: Type<'a>, path: &str, slot: Slot) -> Type<'a> {
        let Shape::Union(union) = ty.shape() else { return ty };
        if holds_only_objects(ty) {
            return ty;
        }
        let wants_object = self.selection.variant(path).is_some() || self.has_properties(path);
        let subscript = self.selection.subscripts(path).next();
        let fit = |choice: &Type| {
            let chosen = slot.text().and_then(|text| placeholder::parse(choice.shape(), text));
            let is_asked = match (&subscript, choice.shape()) {
                (Some(Step::Index(_)), Shape::Array(_)) | (Some(Step::Key(_)), Shape::Map(_)) => true,
                (_, shape) => matches!(slot.setting, Some(Setting::Template(_))) && placeholder::takes_any_text(shape),
            };
            let is_enum = matches!(choice.shape(), Shape::Enum(_));
            let is_listed = matches!(chosen, Some(Value::Choice(..)));
            Reverse((is_asked, is_listed, chosen.is_some(), wants_object != choice.objects().is_empty(), is_enum))
        };
        union.choices().min_by_key(fit).map_or(ty, |choice| self.narrow(choice, path, slot))
    }

    /// The chosen variant, else the one that has most of what is ticked. For a list there follow as many
    /// others as it takes to hold everything ticked. There is none where each would enter a cycle unasked.
    fn variants(&self, ty: Type<'a>, path: &str) -> std::vec::IntoIter<Variant<'a>> {
        let may_reenter = self.selection.is_ticked(path::base(path));
        let mut candidates = ty.variants();
        candidates.retain(|variant| may_reenter || !self.open.contains(variant.object));
        if candidates.len() < 2 {
            return candidates.into_iter();
        }
        let mut candidates =
            candidates.into_iter().map(|variant| (variant, self.ticked_in(variant, path))).collect_vec();
        let mut label = self.selection.variant(path);
        let mut picked = Vec::new();
        loop {
            let score = |(variant, ticked): &&(Variant, HashSet<String>)| {
                let is_chosen = label.is_some_and(|label| variant.label() == label);
                Reverse((is_chosen, ticked.len(), !self.open.contains(variant.object)))
            };
            let best =
                candidates.iter().min_by_key(score).filter(|(_, ticked)| picked.is_empty() || !ticked.is_empty());
            let Some((variant, taken)) = best.cloned() else { return picked.into_iter() };
            candidates.iter_mut().for_each(|(_, ticked)| ticked.retain(|path| !taken.contains(path)));
            picked.push(variant);
            label = None;
        }
    }

    /// The ticked paths below `parent` that a variant has. It lacks a constant that was given another value.
    fn ticked_in(&self, variant: Variant, parent: &str) -> HashSet<String> {
        let ty = variant.object.ty();
        // One search for each deepest path also answers for all that lie on the way to it.
        let ends = self
            .selection
            .deepest_below(parent)
            .filter_map(|path| PathSearch::new(&[ty], &path::plain(path), Spelling::Exact).furthest());
        let mut ticked = HashSet::default();
        ends.for_each(|end| ticked.extend(end.path.prefixes().map(str::to_owned)));
        ticked.retain(|path| {
            let Some(chosen) = self.selection.value(&path::child(parent, path)) else { return true };
            let allows = |property: &Property| {
                property.constant().is_none_or(|own| own.to_string().eq_ignore_ascii_case(chosen))
            };
            ty.find(path).iter().any(allows)
        });
        ticked
    }
}

/// `<subnet-id>`
fn prompt_for(OutputName { owner, path }: &OutputName) -> String {
    let owner = match owner {
        Owner::Member { token, .. } => crate::sdk::words::noun_of(&token.name),
        Owner::Named(name) => name,
    };
    placeholder::prompt(&format!("{owner}-{}", path::plain(path)).to_kebab_case(), None)
}

fn holds_only_objects(ty: Type) -> bool {
    match ty.shape() {
        Shape::Object(_) => true,
        Shape::Union(union) => union.choices().all(holds_only_objects),
        _ => false,
    }
}

/// What a thing is comes first, then where it goes, then what it requires.
fn rank(property: Property) -> u8 {
    match property.name() {
        _ if property.constant().is_some() => 0,
        "name" | "resourceGroupName" => 1,
        "location" => 2,
        _ if property.is_required() => 3,
        _ => 4,
    }
}
