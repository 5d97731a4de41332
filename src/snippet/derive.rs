//! Pulumi's shape of an API version that only Azure's catalog has.
//!
//! The catalog says which inputs there are. The nearest API version that both sources have says how
//! Pulumi spells them, through the [`PropertyMap`]. So where 2024 has `properties.networkAcls` as
//! `networkRuleSet`, the `properties.networkAcls.ipv6Rules` of 2025 is `networkRuleSet.ipv6Rules`, of
//! which only the last name is a guess.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::value::{Record, Value};
use crate::arm::{Basis, MAX_FLATTENED, PropertyMap};
use crate::lineage::{Known, Shapes};
use crate::schema::text::{is_same_name, some_of};
use crate::schema::{
    ApiVersion, Dialect, ENVELOPE, Enum, EnumValueSpec, Flags, Graph, GraphBuilder, Member, MemberSpec, Naming, Object,
    Property, PropertyExtras, PropertyId, PropertySpec, Shape, Side, Type, TypeId, TypeKey, join_path, path_below,
    tree,
};
use crate::sdk::Language;
use crate::sdk::case::capitalized;
use crate::store::Store;

/// How many guesses a comment names.
const MOST_NAMED: usize = 8;

/// A shape in Pulumi's spelling that was worked out from the catalog's.
pub struct Derived<'a> {
    pub shape: Member<'a>,
    /// The catalog's shape of the same API version.
    pub in_arm: Member<'a>,
    /// The shape of another API version, whose names it has.
    pub model: Known<'a>,
    guesses: &'a Guesses,
}

/// What the model does not show. Objects go by their [`Type::index`].
#[derive(Default)]
struct Guesses {
    properties: HashSet<(usize, String)>,
    types: HashSet<usize>,
}

impl<'a> Derived<'a> {
    /// There is none unless the catalog has the version, and Pulumi's shape of some other version is held.
    pub fn at(store: &'a Store, shapes: &Shapes<'a>, version: ApiVersion) -> Result<Option<Arc<Self>>> {
        let (Some(in_arm), Some((model, model_in_arm))) = (shapes.of_catalog(version), model(shapes, version)) else {
            return Ok(None);
        };
        let in_arm = in_arm.member;
        let (holder, token) = (model.origin.release(), model.member.token());
        let key = format!("{} like {token} of {holder} as {}", in_arm.token(), shapes.member.token());
        let (graph, guesses) = store.memo.get(key, || {
            let model_types = tree::reachable(&[model.member.inputs()], 1);
            let deriver = Deriver {
                map: PropertyMap::new(holder, model.member, model_in_arm)?,
                builder: GraphBuilder::new(shapes.member.namespace()),
                guesses: Guesses::default(),
                model_types: model_types.into_iter().map(|(_, object)| object.name()).collect(),
                declared: HashMap::default(),
                pending: VecDeque::new(),
                flattens_envelopes: model.member.inputs().find(ENVELOPE).is_empty(),
            };
            deriver.member(shapes.member.name(), in_arm, model.member, model_in_arm)
        })?;
        Ok(graph.members().next().map(|shape| Arc::new(Self { shape, in_arm, model, guesses })))
    }

    /// Comments that name what is guessed among these inputs.
    pub fn remarks(&self, inputs: &Record, language: Language) -> Vec<String> {
        let (mut paths, mut types) = (Vec::new(), Vec::new());
        self.collect_guesses(inputs, "", &mut paths, &mut types);
        let names_types = match language {
            Language::Go | Language::CSharp | Language::Java => true,
            Language::Python => inputs.fields.iter().any(|field| field.node.has_union()),
            _ => false,
        };
        if !names_types {
            types.clear();
        }
        let remark = |what: &str, names: Vec<String>| {
            let names = names.into_iter().unique().collect_vec();
            (!names.is_empty()).then(|| format!("Guessed {what}: {}.", some_of(&names, MOST_NAMED)))
        };
        remark("from ARM's names", paths).into_iter().chain(remark("type names", types)).collect()
    }

    /// All that lies inside a guessed property is guessed too, so only the outermost is named.
    fn collect_guesses(&self, record: &Record, parent: &str, paths: &mut Vec<String>, types: &mut Vec<String>) {
        let holder = record.object.ty().index();
        types.extend(self.guesses.types.contains(&holder).then(|| record.object.name().to_owned()));
        for field in &record.fields {
            let path = join_path(parent, field.name());
            let is_guessed = self.guesses.properties.contains(&(holder, field.name().to_owned()));
            if is_guessed && paths.last().is_none_or(|outer| path_below(&path, outer).is_none()) {
                paths.push(path.clone());
            }
            for node in std::iter::once(&field.node).chain(field.node.items()) {
                if let Value::Choice(enumeration, value) = node.value
                    && !enumeration.is_open()
                    && value.name().or(value.python_name()).is_none()
                {
                    types.push(format!("{}.{}", enumeration.name(), value.value()));
                }
            }
            field.node.records().into_iter().for_each(|inner| self.collect_guesses(inner, &path, paths, types));
        }
    }
}

/// Pulumi's shape that is nearest to `version` in the catalog's order, and the catalog's shape to pair it with.
fn model<'a>(shapes: &Shapes<'a>, version: ApiVersion) -> Option<(Known<'a>, Member<'a>)> {
    let position = |version| shapes.catalog.partition_point(|(held, _)| *held < version);
    let others = shapes.pulumi.iter().filter(|(held, _)| *held != version);
    let &(nearest, model) = others.min_by_key(|&&(held, _)| {
        (shapes.of_catalog(held).is_none(), position(held).abs_diff(position(version)), held < version)
    })?;
    let (_, in_arm) = shapes.catalog.get(position(nearest)).or(shapes.catalog.last())?;
    Some((model, in_arm.member))
}

/// One place in three shapes: the catalog's of the wanted version, and the model's two where they have it.
#[derive(Clone)]
struct Site<'a> {
    wanted: Vec<Object<'a>>,
    model: Option<Object<'a>>,
    model_in_arm: Vec<Object<'a>>,
    /// In ARM's spelling.
    path: String,
}

struct Deriver<'a> {
    map: PropertyMap<'a>,
    builder: GraphBuilder,
    guesses: Guesses,
    declared: HashMap<(Vec<TypeKey>, Option<TypeKey>), TypeId>,
    /// Objects are defined nearest the top first, which keeps their paths short.
    pending: VecDeque<(TypeId, Site<'a>)>,
    /// Whether the service has its `properties` objects flattened.
    flattens_envelopes: bool,
    /// The names of the model's object types.
    model_types: HashSet<&'a str>,
}

/// What becomes of one of ARM's properties.
enum Fate<'a> {
    Flattened,
    Dropped,
    Known(Property<'a>, Basis),
    New,
}

fn writable<'a>(objects: &[Object<'a>]) -> Vec<Property<'a>> {
    let properties = objects.iter().flat_map(|object| object.properties());
    properties.filter(|property| !property.is_read_only()).unique_by(|own| own.name()).collect()
}

fn has_only_outputs(ty: Type) -> bool {
    matches!(ty.shape(), Shape::Object(object) if object.properties().len() > 0 && writable(&[object]).is_empty())
}

fn named<'a>(objects: &[Object<'a>], name: &str) -> Option<Property<'a>> {
    objects.iter().find_map(|object| object.property(name))
}

impl<'a> Deriver<'a> {
    fn member(
        mut self,
        name: &str,
        wanted: Member<'a>,
        model: Member<'a>,
        model_in_arm: Member<'a>,
    ) -> Result<(Graph, Guesses)> {
        let top = Site {
            wanted: wanted.inputs().objects(),
            model: model.inputs().objects().first().copied(),
            model_in_arm: model_in_arm.inputs().objects(),
            path: String::new(),
        };
        let inputs = self.builder.declare_object();
        let mut properties = self.properties(inputs, &top, 0);
        for input in model.inputs().properties() {
            let mapping = self.map.get(Side::Input, Dialect::Pulumi, input.name());
            // A required input that is not in the body is a parameter of the URL's query.
            if mapping.is_some_and(|own| own.basis == Basis::UrlParameter || (own.arm.is_none() && input.is_required()))
            {
                properties.push(self.copy(input));
            }
        }
        self.builder.define_object(inputs, Naming::default(), &properties);
        while let Some((id, site)) = self.pending.pop_front() {
            let properties = self.properties(id, &site, 0);
            let name = self.object_name(id, &site);
            self.builder.define_object(id, Naming { name, ..Naming::default() }, &properties);
        }
        let texts = model.outputs().properties().filter(|output| matches!(output.ty().shape(), Shape::String));
        let texts = texts.map(|output| self.copy(output)).collect_vec();
        let outputs = self.builder.object(Naming::default(), &texts);
        let api_version = wanted.api_version();
        self.builder.member(&MemberSpec { name, api_version, inputs, outputs, ..MemberSpec::default() });
        Ok((self.builder.finish()?, self.guesses))
    }

    /// Both sources take a type's name from Azure's specification, so the catalog's is a good guess.
    fn object_name(&mut self, id: TypeId, site: &Site<'a>) -> &'a str {
        let (wanted, before) = (site.wanted[0].name(), site.model_in_arm.first().map(|object| object.name()));
        match site.model.map(Object::name) {
            Some(name) if before == Some(wanted) || before != Some(name) => name,
            _ if self.model_types.contains(wanted) => wanted,
            _ => {
                self.guesses.types.insert(id.0 as usize);
                wanted
            }
        }
    }

    /// A parameter or an output, which is the same in every API version.
    fn copy(&mut self, property: Property<'a>) -> PropertyId {
        let ty = self.ty(property.ty(), Some(property.ty()), None, property.name());
        self.builder.property(&PropertySpec {
            name: property.name(),
            ty,
            flags: property.flags(),
            value: property.value().map(|value| value.to_json()),
            description: property.description().unwrap_or_default(),
            extras: property.extras(),
        })
    }

    /// The properties that a site gives to `holder`. `depth` counts the flattened objects around it.
    fn properties(&mut self, holder: TypeId, site: &Site<'a>, depth: usize) -> Vec<PropertyId> {
        let namesake =
            |property: Property| site.model?.properties().find(|own| is_same_name(own.name(), property.name()));
        // The map is slow to ask, and has nothing to add where every name is the same.
        let is_plain = writable(&site.model_in_arm).into_iter().all(|own| own.is_envelope() != namesake(own).is_some());
        let mut properties = Vec::new();
        for wanted in writable(&site.wanted) {
            let path = join_path(&site.path, wanted.name());
            let before = named(&site.model_in_arm, wanted.name());
            let fate = match (before, namesake(wanted)) {
                (Some(_), _) if site.model.is_some() && (!is_plain || site.path.is_empty()) => self.ask(site, &path),
                (_, Some(same)) => Fate::Known(same, Basis::Same),
                (Some(_), None) if site.model.is_some() && wanted.is_envelope() => Fate::Flattened,
                _ if wanted.is_envelope() && self.flattens_envelopes => Fate::Flattened,
                _ => Fate::New,
            };
            match fate {
                Fate::Flattened if depth < MAX_FLATTENED => {
                    let model_in_arm = before.map(|before| before.ty().objects()).unwrap_or_default();
                    let inner = Site { wanted: wanted.ty().objects(), model: site.model, model_in_arm, path };
                    properties.extend(self.properties(holder, &inner, depth + 1));
                }
                Fate::Flattened | Fate::Dropped => {}
                Fate::Known(model, basis) => {
                    if !basis.is_definite() {
                        self.guesses.properties.insert((holder.0 as usize, model.name().to_owned()));
                    }
                    properties.push(self.property(model.name(), wanted, Some(model), before, site));
                }
                // The provider's generator leaves out an object that has only outputs.
                Fate::New if has_only_outputs(wanted.ty()) => {}
                Fate::New => {
                    let name = lower_camel(wanted.name());
                    properties.push(self.property(&name, wanted, None, None, site));
                    self.guesses.properties.insert((holder.0 as usize, name));
                }
            }
        }
        properties
    }

    fn ask(&self, site: &Site<'a>, path: &str) -> Fate<'a> {
        let Some(mapping) = self.map.get(Side::Input, Dialect::Arm, path) else { return Fate::New };
        match &mapping.pulumi {
            _ if path == "name" && mapping.basis == Basis::UrlParameter => Fate::Dropped,
            Some(own) => {
                let property = own.names().next_back().and_then(|name| site.model?.property(name));
                property.map_or(Fate::New, |property| Fate::Known(property, mapping.basis))
            }
            None if mapping.basis <= Basis::Guessed => Fate::Flattened,
            // The provider's generator drops this input.
            None if path == "etag" => Fate::Dropped,
            None => Fate::New,
        }
    }

    /// `before` is the model's property as the catalog has it.
    fn property(
        &mut self,
        name: &str,
        wanted: Property<'a>,
        model: Option<Property<'a>>,
        before: Option<Property<'a>>,
        site: &Site<'a>,
    ) -> PropertyId {
        let model_type = model.filter(|model| !model.is_vague()).map(Property::ty);
        let ty = self.ty(wanted.ty(), model_type, before.map(Property::ty), &join_path(&site.path, wanted.name()));
        // Pulumi requires less than ARM where the provider fills a value in, as it does the location.
        let is_as_before = before.is_some_and(|before| before.is_required() == wanted.is_required());
        let is_merged = site.wanted.len() > 1;
        let mut flags = wanted.flags() & Flags::SECRET;
        flags.set(
            Flags::REQUIRED,
            model.filter(|_| is_as_before).map_or(wanted.is_required() && !is_merged, Property::is_required),
        );
        let constant = wanted.constant().filter(|_| !is_merged);
        flags.set(Flags::CONSTANT, constant.is_some());
        self.builder.property(&PropertySpec {
            name,
            ty,
            flags,
            value: constant.or(model.and_then(Property::default)).map(|value| value.to_json()),
            description: wanted.description().unwrap_or_default(),
            extras: PropertyExtras { csharp_name: model.and_then(Property::csharp_name), ..wanted.extras() },
        })
    }

    fn ty(&mut self, wanted: Type<'a>, model: Option<Type<'a>>, before: Option<Type<'a>>, path: &str) -> TypeId {
        let item = |ty: Option<Type<'a>>| match ty?.shape() {
            Shape::Array(item) | Shape::Map(item) => Some(item),
            _ => None,
        };
        let is_blank = |ty: Type<'a>| matches!(ty.shape(), Shape::Object(object) if writable(&[object]).is_empty());
        match (wanted.shape(), model.map(Type::shape)) {
            (_, Some(Shape::Any)) => TypeId::ANY,
            // The provider turns a map whose values are empty into a list of its keys.
            (Shape::Map(_), Some(Shape::Array(_))) => self.builder.array(TypeId::STRING),
            (Shape::Map(inner), None) if is_blank(inner) => self.builder.array(TypeId::STRING),
            (Shape::Array(inner), _) => {
                let inner = self.ty(inner, item(model), item(before), path);
                self.builder.array(inner)
            }
            (Shape::Map(inner), _) => {
                let inner = self.ty(inner, item(model), item(before), path);
                self.builder.map(inner)
            }
            (Shape::Enum(wanted), Some(Shape::Enum(model))) => self.enumeration(wanted, Some(model), path),
            (Shape::String, Some(Shape::Enum(model))) => self.enumeration(model, Some(model), path),
            (Shape::Enum(_), Some(Shape::String)) => TypeId::STRING,
            (Shape::Enum(wanted), _) => self.enumeration(wanted, None, path),
            (Shape::Object(_) | Shape::Union(_), _) if !wanted.objects().is_empty() => {
                self.objects(wanted, model, before, path)
            }
            // The catalog has one type for all numbers.
            (Shape::Integer | Shape::Any, Some(Shape::Number)) | (Shape::Number, _) => TypeId::NUMBER,
            (Shape::Integer, _) => TypeId::INTEGER,
            (Shape::Boolean, _) => TypeId::BOOLEAN,
            (Shape::String, _) => TypeId::STRING,
            _ => TypeId::ANY,
        }
    }

    /// Variants pair by their tags.
    fn objects(&mut self, wanted: Type<'a>, model: Option<Type<'a>>, before: Option<Type<'a>>, path: &str) -> TypeId {
        let counterpart = |ty: Option<Type<'a>>, object: Object<'a>| {
            let tags = object.properties().filter_map(Property::constant).collect_vec();
            let objects = ty?.objects();
            let has_tag =
                |other: &&Object| other.properties().filter_map(Property::constant).any(|tag| tags.contains(&tag));
            let untagged = |other: &&Object| other.properties().all(|property| property.constant().is_none());
            objects.iter().find(has_tag).or(objects.iter().exactly_one().ok().filter(untagged)).copied()
        };
        let mut choices = Vec::new();
        let variants = wanted.objects().into_iter().map(|object| (counterpart(model, object), object));
        // Variants that Pulumi has as one object are merged.
        let variants = variants.chunk_by(|(model, object)| model.map_or(object.ty().key(), |model| model.ty().key()));
        for (_, merged) in &variants {
            let (models, wanted): (Vec<_>, Vec<_>) = merged.unzip();
            let key =
                (wanted.iter().map(|object| object.ty().key()).collect(), models[0].map(|model| model.ty().key()));
            choices.push(*self.declared.entry(key).or_insert_with(|| {
                let id = self.builder.declare_object();
                let model_in_arm = wanted.iter().filter_map(|&object| counterpart(before, object)).collect();
                self.pending.push_back((id, Site { wanted, model: models[0], model_in_arm, path: path.to_owned() }));
                id
            }));
        }
        self.builder.union(&choices)
    }

    /// Values that the model has keep their names. The catalog names no enum, so a new one is called after its property.
    fn enumeration(&mut self, wanted: Enum<'a>, model: Option<Enum<'a>>, path: &str) -> TypeId {
        let values = wanted.values().map(|value| {
            let known = model.and_then(|model| model.values().find(|known| known.value() == value.value()));
            EnumValueSpec {
                value: value.value().to_json(),
                name: known.and_then(|known| known.name()).unwrap_or_default(),
                python_name: known.and_then(|known| known.python_name()).unwrap_or_default(),
                description: known.and_then(|known| known.description()).unwrap_or_default(),
            }
        });
        let guess = capitalized(path.rsplit('.').next().unwrap_or_default());
        let naming = Naming { name: model.map_or(&guess, |model| model.name()), ..Naming::default() };
        self.builder.enumeration(naming, model.unwrap_or(wanted).is_open(), &values.collect_vec())
    }
}

/// As the provider's generator names an input: `diskSizeGB` stays, `Tags` is `tags` and `odata.type` is `odataType`.
fn lower_camel(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).map(capitalized).join("");
    let (first, rest) = words.split_at(words.len().min(1));
    first.to_ascii_lowercase() + rest
}
