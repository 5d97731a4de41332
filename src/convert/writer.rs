//! Writes one declaration after the other, and keeps what they share.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

use super::choose::{Target, is_singleton_name};
use super::data::{Data, Piece, Text};
use super::id::absolute;
use super::lost::Explainer;
use super::names::Names;
use super::records::{Filling, Place};
use super::resources::ArmResource;
use super::secrets::Secrets;
use super::wiring::Wiring;
use super::{Chosen, Counts, Note, NoteKind, Use};
use crate::arm::{IdPart, Pairing, PropertyMap};
use crate::schema::{Object, Property, TypeKey};
use crate::sdk::Language;
use crate::snippet::accesses;
use crate::snippet::value::{Dynamic, Field, Node, Record, Reference, Value};
use crate::store::Release;

pub struct Writer<'w, 'a> {
    pub release: &'a Release,
    pub language: Language,
    pub usage: Use,
    pub chosen: &'w [Chosen<'a>],
    pub secrets: &'w mut Secrets,
    pub explainer: &'w mut Explainer<'a>,
    pub keys: Names,
    pub wiring: Wiring,
    /// The position of the resource that is being written.
    pub own: usize,
    pub written: Written<'a>,
}

/// What gathers while the resources are written.
#[derive(Default)]
pub struct Written<'a> {
    pub defaults: BTreeMap<String, String>,
    pub constants: BTreeMap<String, String>,
    pub notes: Vec<Note>,
    pub counts: Counts,
    /// The positions of the resources that have a setting which only their own API version may hold.
    pub need_own_version: BTreeSet<usize>,
    /// How often a gap has been written.
    pub gap_uses: usize,
    gap_names: HashMap<usize, String>,
    /// The gaps that concern the present resource as a whole.
    holds: Vec<String>,
    map: Option<PropertyMap<'a>>,
    pairings: HashMap<(TypeKey, Vec<TypeKey>), Rc<Vec<Pairing<'a>>>>,
}

impl Written<'_> {
    /// `counts` are those of the resources that are left out.
    pub fn after(counts: Counts) -> Self {
        Self { counts, ..Self::default() }
    }
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn resource(&self) -> &'w ArmResource {
        &self.chosen[self.own].resource
    }

    pub fn target(&self) -> &'w Target<'a> {
        &self.chosen[self.own].target
    }

    /// The inputs of each resource. Parents and `dependsOn` are linked first, so that it is an ID that gives way in a cycle.
    pub fn write(&mut self) -> Result<Vec<Record<'a>>> {
        (0..self.chosen.len()).for_each(|own| self.link_parents(own));
        (0..self.chosen.len()).for_each(|own| self.link_dependencies(own));
        (0..self.chosen.len()).map(|own| self.inputs(own)).collect()
    }

    fn link_parents(&mut self, own: usize) {
        let mut segments = self.chosen[own].resource.id.segments();
        segments.pop();
        if let Some((parent, _)) = self.wiring.holder(&segments) {
            self.wiring.link(own, parent);
        }
    }

    fn link_dependencies(&mut self, own: usize) {
        self.own = own;
        let mut outside = 0;
        for name in &self.resource().context.depends_on {
            let others = self.wiring.called(name).into_iter().filter(|&other| other != own).collect_vec();
            outside += usize::from(others.into_iter().filter(|&other| self.wiring.link(own, other)).count() == 0);
        }
        if outside > 0 {
            self.note(
                NoteKind::Lost,
                format!("dependsOn is left out where it names nothing in this program or makes a cycle ({outside})."),
            );
        }
    }

    fn inputs(&mut self, own: usize) -> Result<Record<'a>> {
        self.own = own;
        let (resource, target) = (self.resource(), self.target());
        let catalog = target.catalog.filter(|_| !target.is_generic);
        self.written.map = catalog.map(|arm| PropertyMap::new(self.release, target.shape, arm)).transpose()?;
        let label = if target.is_generic { resource.id.noun() } else { target.member.name().to_owned() };
        let place = Place { label, ..Place::default() };
        let body = self.variant(target.shape.inputs(), &resource.body, &place);
        let mut filling = self.begin(body, &resource.body, &place);
        if target.is_generic {
            self.generic_url(&mut filling)?;
        } else {
            self.url(&mut filling)?;
        }
        for gap in &resource.context.gaps {
            self.hold_back(&Text::from_iter([gap.clone()]), "the resource");
        }
        let mut record = self.finish(filling, &resource.body)?;
        self.place_holds(&mut record);
        Ok(record)
    }

    fn url(&mut self, filling: &mut Filling<'a>) -> Result<()> {
        let (resource, target) = (self.resource(), self.target());
        let id = &resource.id;
        let segments = id.segments();
        let up_to_name = |position: usize| segments[..segments.len() - 2 * (id.names.len() - 1 - position)].to_vec();
        for &(property, part) in target.url.iter().sorted_by_key(|(_, part)| order(*part)) {
            // The ID of what the parameter names, or else just its text.
            let (named, text) = match part {
                IdPart::Name(position) | IdPart::GuessedName(position) => (Some(up_to_name(position)), None),
                IdPart::ResourceGroup => (id.up_to("resourceGroups"), None),
                IdPart::Subscription => (id.up_to("subscriptions"), None),
                IdPart::ManagementGroup => {
                    (id.scope.get(..4).filter(|scope| scope[2].is("managementGroups")).map(<[_]>::to_vec), None)
                }
                IdPart::Scope if id.scope.len() == 1 => (None, Some(id.scope[0].clone())),
                IdPart::Scope => (None, Some(absolute(&id.scope))),
                IdPart::LastType => {
                    let last = id.arm_type.rsplit('/').next().unwrap_or_default();
                    let last = if property.name() == "recordType" { last.to_uppercase() } else { last.to_owned() };
                    (None, Some(last.as_str().into()))
                }
                IdPart::Unknown => (None, id.part_of_scope(property.name())),
            };
            let Some(text) = text.or_else(|| named.as_ref()?.last().cloned()) else { continue };
            let guess = match part {
                IdPart::GuessedName(position) => Some(format!("part {} of the name", position + 1)),
                IdPart::Unknown => Some("a part of the scope".to_owned()),
                _ => None,
            };
            if let Some(guess) = guess {
                self.note(NoteKind::Guess, format!("{} is taken to be {guess}, which is a guess.", property.name()));
            }
            self.set_parameter(filling, property, text, named.as_deref())?;
        }
        // Some bodies repeat the name.
        let body_name =
            filling.record.object.property("name").filter(|&name| name.is_required() && !filling.is_set(name));
        let is_given = resource.body.get("properties").is_some_and(|properties| properties.get("name").is_some());
        if let Some((property, name)) = body_name.filter(|_| !is_given).zip(id.names.last()) {
            let node = self.node(property.ty(), &Data::Text(name.clone()), &filling.place_of(property, "name"))?;
            filling.set(property, node);
        }
        for (position, name) in id.names.iter().enumerate().filter(|&(position, _)| !target.has_parameter_for(position))
        {
            let is_own = position + 1 == id.names.len() && target.takes_own_name(resource);
            let part = position + 1;
            if !is_own && !name.usual().is_some_and(|name| is_singleton_name(&name)) {
                self.note(
                    NoteKind::Lost,
                    format!(
                        "Part {part} of the name is left out: no input takes it, so the provider supplies its own."
                    ),
                );
            } else if name.fixed().is_none() {
                self.note(
                    NoteKind::Remark,
                    format!("Part {part} of the name cannot come from config, so it has its default."),
                );
            }
        }
        if !target.reaches(resource) {
            let name = self.new_gap("the resource", "a scope that it has no input for");
            self.written.holds.push(name);
        }
        Ok(())
    }

    /// `/subscriptions/s/resourceGroups/GROUP/providers/PROVIDER/PARENT/PATH/TYPE/NAME`
    fn generic_url(&mut self, filling: &mut Filling<'a>) -> Result<()> {
        let resource = self.resource();
        let segments = resource.id.segments();
        let [_, _, _, group, _, provider, parents @ .., ty, name] = &segments[..] else { return Ok(()) };
        let version = resource.version.iter().join("");
        for (input, text, named) in [
            ("resourceGroupName", group, Some(&segments[..4])),
            ("resourceProviderNamespace", provider, None),
            ("parentResourcePath", &Text::join(parents), None),
            ("resourceType", ty, None),
            ("apiVersion", &version.as_str().into(), None),
            ("resourceName", name, None),
        ] {
            if let Some(property) = filling.record.object.property(input) {
                self.set_parameter(filling, property, text.clone(), named)?;
            }
        }
        Ok(())
    }

    /// Sets an input of the URL. `named` is the ID of what it names, which the program may have.
    fn set_parameter(
        &mut self,
        filling: &mut Filling<'a>,
        property: Property<'a>,
        text: Text,
        named: Option<&[Text]>,
    ) -> Result<()> {
        let place = Place { is_secret: false, ..filling.place_of(property, property.name()) };
        let node = match named.and_then(|named| self.name_of_parent(property, named)) {
            Some(name) => Some(Node { declared: property.ty(), value: Value::Dynamic(name) }),
            None => self.node(property.ty(), &Data::Text(text), &place)?,
        };
        filling.set(property, node);
        Ok(())
    }

    /// A slot's `name` output is `app/slot`, which is not what its children take.
    fn name_of_parent(&mut self, input: Property, id: &[Text]) -> Option<Dynamic<'a>> {
        let is_plain = input.name() != "slot" && crate::snippet::takes_any_text(input.ty().shape());
        self.output_of(self.wiring.with_id(id).filter(|_| is_plain)?, "name")
    }

    /// There is none where the reference would make a cycle.
    pub fn output_of(&mut self, other: usize, output: &str) -> Option<Dynamic<'a>> {
        let accesses = accesses(self.chosen[other].target.referent, output).ok()?;
        self.wiring.link(self.own, other).then_some(Dynamic::Output(Reference { declaration: other, accesses }))
    }

    /// Whether a value is one of the resource's names, which its URL already has.
    pub fn repeats_name(&self, value: &Data) -> bool {
        let id = &self.resource().id;
        let in_url = id.segments().into_iter().chain([absolute(&id.scope)]);
        value.text().is_some_and(|text| in_url.map(|own| own.identity()).contains(&text.identity()))
    }

    pub fn pairings(&mut self, object: Object<'a>, arm: Option<&[Object<'a>]>) -> Rc<Vec<Pairing<'a>>> {
        let Some((map, catalog)) = self.written.map.as_ref().zip(self.target().catalog) else { return Rc::default() };
        let arm_keys =
            arm.map_or_else(|| vec![catalog.inputs().key()], |arm| arm.iter().map(|own| own.ty().key()).collect());
        Rc::clone(
            self.written
                .pairings
                .entry((object.ty().key(), arm_keys))
                .or_insert_with(|| Rc::new(map.inputs_of(object, arm))),
        )
    }

    /// Keeps the whole resource from being deployed, for the sake of something that no single input stands for.
    pub fn hold_back(&mut self, text: &Text, shown: &str) {
        let name = match text.pieces() {
            [gap @ Piece::Gap { .. }] => self.gap_name(gap, shown),
            _ => self.new_gap(shown, "a value that is not an object"),
        };
        self.written.holds.push(name);
    }

    /// Each goes on an input that is not set, so that deleting its line loses nothing.
    fn place_holds(&mut self, record: &mut Record<'a>) {
        for name in std::mem::take(&mut self.written.holds) {
            let value = self.undefined(&name);
            let is_free = |own: &Property| record.fields.iter().all(|field| field.property != *own);
            let free = record.object.property("tags").into_iter().chain(record.object.properties()).find(is_free);
            let advice = match (free, record.fields.first_mut()) {
                (Some(property), _) => {
                    record.fields.push(Field { property, node: Node { declared: property.ty(), value } });
                    format!("{name} holds the resource back. Once it is dealt with, delete {}.", property.name())
                }
                (None, Some(first)) => {
                    first.node.value = value;
                    format!("{name} holds the resource back. Once it is dealt with, set {}.", first.name())
                }
                (None, None) => continue,
            };
            self.note(NoteKind::Gap, advice);
        }
    }

    pub fn gap_name(&mut self, gap: &Piece, shown: &str) -> String {
        let Piece::Gap { id, cause } = gap else { return self.new_gap(shown, "a value that is not known here") };
        if let Some(name) = self.written.gap_names.get(id) {
            self.written.gap_uses += 1;
            return name.clone();
        }
        let name = self.new_gap(shown, cause);
        self.written.gap_names.insert(*id, name.clone());
        name
    }

    pub fn new_gap(&mut self, shown: &str, cause: &str) -> String {
        self.written.counts.gaps += 1;
        self.written.gap_uses += 1;
        let name = self.keys.fresh(&format!("TODO_{}", self.written.counts.gaps));
        self.note(NoteKind::Gap, format!("{name} in {shown} stands for {cause}."));
        name
    }

    pub fn lose(&mut self, shown: &str, value: &Data, reason: &str) {
        self.written.counts.lose([value].into_iter().chain(value.values()));
        self.note(NoteKind::Lost, format!("{shown} is left out: {reason}."));
    }

    pub fn note(&mut self, kind: NoteKind, text: String) {
        self.written.notes.push(Note { kind, resource: Some(self.chosen[self.own].name.clone()), text });
    }
}

/// From the outside in.
fn order(part: IdPart) -> Option<usize> {
    if let IdPart::Name(position) | IdPart::GuessedName(position) = part { Some(position) } else { None }
}
