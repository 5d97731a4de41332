//! Puts the keys of ARM's objects on the properties of Pulumi's.

use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;

use super::NoteKind;
use super::data::{Data, Text};
use super::lost::LostKey;
use super::secrets::has_secret_label;
use super::writer::Writer;
use crate::arm::{Basis, Pairing};
use crate::schema::text::is_same_name;
use crate::schema::{ENVELOPE, Object, Property, join_path};
use crate::sdk::text_of;
use crate::snippet::secret::{holds_secret, is_secret, is_secret_name, is_value_name};
use crate::snippet::value::{Field, Node, Record};

/// ARM's name and Pulumi's, for everyday properties that only the catalog would pair.
const RENAMES: [(&str, &str); 4] = [
    ("supportsHttpsTrafficOnly", "enableHttpsTrafficOnly"),
    ("networkAcls", "networkRuleSet"),
    ("value", "iPAddressOrRange"),
    ("id", "virtualNetworkResourceId"),
];

/// Where a value stands.
#[derive(Clone, Default)]
pub struct Place<'a> {
    /// As the input has it, with list indexes.
    pub shown: String,
    pub arm_path: String,
    pub pulumi_path: String,
    /// What the value is called, for the key of a secret.
    pub label: String,
    pub is_secret: bool,
    /// The catalog's objects for it. A resource's body has `None`.
    pub arm_objects: Option<Vec<Object<'a>>>,
}

/// A record that is being filled.
pub struct Filling<'a> {
    pub record: Record<'a>,
    pub place: Place<'a>,
    pub pairings: Rc<Vec<Pairing<'a>>>,
    /// What to call its `value`, if another of its keys says that it is a secret.
    secret_label: Option<String>,
}

impl<'a> Filling<'a> {
    pub fn is_set(&self, property: Property) -> bool {
        self.record.fields.iter().any(|field| field.property == property)
    }

    pub fn set(&mut self, property: Property<'a>, node: Option<Node<'a>>) {
        self.record.fields.extend(node.map(|node| Field { property, node }));
    }

    /// `key` is its path below the object, in the input.
    pub fn place_of(&self, property: Property, key: &str) -> Place<'a> {
        let owner = &self.place.label;
        let label = self.secret_label.as_ref().filter(|_| is_value_name(property.name()));
        let is_inside_secret = match property.name() {
            "value" => self.place.is_secret,
            ENVELOPE => self.place.is_secret || is_secret_name(owner),
            _ => false,
        };
        let own_label = if matches!(property.name(), ENVELOPE | "value") { owner } else { property.name() };
        Place {
            shown: join_path(&self.place.shown, key),
            arm_path: join_path(&self.place.arm_path, key),
            pulumi_path: join_path(&self.place.pulumi_path, property.name()),
            label: label.map_or(own_label, String::as_str).to_owned(),
            is_secret: is_secret(property, owner) || label.is_some() || is_inside_secret,
            arm_objects: Some(Vec::new()),
        }
    }
}

impl<'a> Writer<'_, 'a> {
    pub fn begin(&mut self, object: Object<'a>, data: &Data, place: &Place<'a>) -> Filling<'a> {
        let label = data.get("name").and_then(Data::text).and_then(|name| self.secrets.readable(name));
        let is_labelled = has_secret_label(data) || data.get(ENVELOPE).is_some_and(has_secret_label);
        Filling {
            record: Record { object, fields: Vec::new() },
            pairings: self.pairings(object, place.arm_objects.as_deref()),
            place: place.clone(),
            secret_label: is_labelled.then(|| label.unwrap_or_else(|| place.label.clone())),
        }
    }

    /// Sets what the data has, and then what the object requires and the data lacks.
    pub fn finish(&mut self, mut filling: Filling<'a>, data: &Data) -> Result<Record<'a>> {
        let enveloped = with_envelope(data, filling.record.object);
        self.fill(&mut filling, enveloped.as_ref().unwrap_or(data), "")?;
        for property in filling.record.object.properties() {
            if filling.is_set(property) || !(property.is_required() || property.constant().is_some()) {
                continue;
            }
            let place = filling.place_of(property, property.name());
            let node = match property.value() {
                Some(value) => self.node(property.ty(), &Data::Text(text_of(value).as_str().into()), &place)?,
                None => Some(self.missing(property.ty(), &place)),
            };
            filling.set(property, node);
        }
        Ok(filling.record)
    }

    /// `prefix` is the path of the flattened object whose entries these are.
    fn fill(&mut self, filling: &mut Filling<'a>, data: &Data, prefix: &str) -> Result<()> {
        let object = filling.record.object;
        let is_input = |name: &str| object.property(name).is_some();
        for (key, value) in data.entries().iter().filter(|(_, value)| *value != Data::Null) {
            let Some(name) = key.fixed().filter(|name| is_input(name) || !holds_secret(name)) else {
                let shown = join_path(&filling.place.shown, &join_path(prefix, "…"));
                self.lose(&shown, value, "its key is an expression or a secret");
                continue;
            };
            self.entry(filling, &name, value, &join_path(prefix, &name))?;
        }
        Ok(())
    }

    fn entry(&mut self, filling: &mut Filling<'a>, name: &str, value: &Data, key: &str) -> Result<()> {
        let object = filling.record.object;
        let pairings = Rc::clone(&filling.pairings);
        let pairing =
            pairings.iter().find(|pairing| pairing.arm.as_ref().is_some_and(|arm| arm.eq_ignore_ascii_case(key)));
        let is_flattened = pairing.is_some_and(|pairing| pairing.pulumi.is_none() && pairing.basis == Basis::Flattened);
        let paired =
            pairing.filter(|pairing| pairing.basis.is_definite()).and_then(|pairing| object.property(pairing.pulumi?));
        let by_name = || object.property_like(name);
        let renamed = || {
            RENAMES.iter().filter(|(arm, _)| arm.eq_ignore_ascii_case(name)).find_map(|(_, own)| object.property(own))
        };
        // An API's `apiType` is ARM's `type`, so ARM's own `apiType` is not its namesake.
        let is_crossed = |own: &Property| {
            let is_paired = |other: &Pairing| other.pulumi == Some(own.name()) && other.arm.is_some();
            pairing.is_some_and(|pairing| pairing.pulumi.is_some() && !is_paired(pairing))
                && pairings.iter().any(is_paired)
        };
        let certain =
            paired.or_else(|| by_name().filter(|own| !is_crossed(own))).or_else(renamed).filter(|_| !is_flattened);
        let shown = join_path(&filling.place.shown, key);
        let Some(property) = certain.or_else(|| object.property(pairing?.pulumi?)) else {
            let is_envelope = is_flattened || name.eq_ignore_ascii_case(ENVELOPE) || name == "typeProperties";
            return match value.parts() {
                Data::Object(_) if is_envelope => self.fill(filling, value, key),
                Data::Text(text) if is_envelope => {
                    self.hold_back(text, &shown);
                    Ok(())
                }
                _ => self.unmatched(filling, name, value, key),
            };
        };
        let mut place = filling.place_of(property, key);
        let own_pairing = pairing.or_else(|| pairings.iter().find(|pairing| pairing.pulumi == Some(property.name())));
        place.arm_objects = Some(own_pairing.map(|pairing| pairing.arm_objects.clone()).unwrap_or_default());
        place.is_secret |= own_pairing.is_some_and(|pairing| pairing.is_secret);
        if let Some(catalog) =
            self.target().catalog.filter(|_| self.target().is_generic && filling.place.shown.is_empty())
        {
            place.arm_objects = Some(catalog.inputs().find(name).iter().flat_map(|own| own.ty().objects()).collect());
        }
        if filling.is_set(property) {
            if !self.repeats_name(value) {
                self.lose(&shown, value, &format!("another key already sets {}", property.name()));
            }
            return Ok(());
        }
        if certain.is_none() {
            self.note(NoteKind::Guess, format!("{shown} is taken to be {}, which is a guess.", place.pulumi_path));
        }
        let gap_uses = self.written.gap_uses;
        let node = match property.constant().map(text_of) {
            Some(constant)
                if value.text().and_then(Text::usual).is_none_or(|stated| stated.eq_ignore_ascii_case(&constant)) =>
            {
                if value.text().is_some_and(|text| text.fixed().is_none()) {
                    self.note(NoteKind::Guess, format!("{shown} picks a variant, and is taken to be {constant}."));
                }
                self.node(property.ty(), &Data::Text(constant.as_str().into()), &place)?
            }
            Some(_) => {
                self.written.need_own_version.insert(self.own);
                Some(self.misfit(property.ty(), &place, "a variant that this API version does not have"))
            }
            None => self.node(property.ty(), value, &place)?,
        };
        // The keys of a record count by themselves.
        if self.written.gap_uses > gap_uses && node.as_ref().is_some_and(|node| node.records().is_empty()) {
            self.written.counts.with_gap += 1;
        } else {
            self.written.counts.carried += 1;
        }
        filling.set(property, node);
        Ok(())
    }

    fn unmatched(&mut self, filling: &mut Filling<'a>, name: &str, value: &Data, key: &str) -> Result<()> {
        let Filling { place, record, .. } = &*filling;
        let shown = join_path(&place.shown, key);
        if self.target().is_generic {
            self.lose(&shown, value, "the generic resource has no input for it");
            return Ok(());
        }
        let lost = LostKey {
            member: self.target().member,
            shape: self.target().shape,
            version: self.resource().version,
            pulumi_path: join_path(&place.pulumi_path, name),
            arm_path: join_path(&place.arm_path, key),
        };
        let Some(reason) = self.explainer.reason(lost)? else { return Ok(()) };
        let is_open_input = |(inner, _): &(Text, Data)| {
            record
                .object
                .properties()
                .any(|own| !filling.is_set(own) && inner.fixed().is_some_and(|inner| is_same_name(&inner, own.name())))
        };
        if filling.pairings.is_empty() && !value.entries().is_empty() && value.entries().iter().all(is_open_input) {
            self.note(
                NoteKind::Guess,
                format!("The keys of {shown} are taken to be inputs of its parent, which is a guess."),
            );
            return self.fill(filling, value, key);
        }
        self.written.need_own_version.extend(reason.is_in_own_version.then_some(self.own));
        self.lose(&shown, value, &reason.text);
        Ok(())
    }
}

/// The CLI's own commands flatten `properties`, also where Pulumi keeps it. This puts their keys back inside.
fn with_envelope(data: &Data, object: Object) -> Option<Data> {
    let envelope = object.property(ENVELOPE).filter(|own| own.is_envelope() && data.get(ENVELOPE).is_none())?;
    let is_inner = |(key, value): &(Text, Data)| {
        let is_it = |own: Property| key.fixed().is_some_and(|key| is_same_name(&key, own.name()));
        *value != Data::Null && !object.properties().any(is_it) && envelope.ty().properties().any(is_it)
    };
    if !data.entries().iter().any(is_inner) {
        return None;
    }
    let is_outer = |(key, _): &(Text, Data)| object.properties().any(|own| key.is(own.name()));
    let (outer, inner): (Vec<_>, Vec<_>) = data.entries().iter().cloned().partition(is_outer);
    Some(Data::Object(outer.into_iter().chain([(ENVELOPE.into(), Data::Object(inner))]).collect_vec()))
}
