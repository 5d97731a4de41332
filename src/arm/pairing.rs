//! Pairs the properties of one of Pulumi's objects with ARM's, by undoing what the provider's
//! generator does to Azure's specification:
//!
//! - an object marked `x-ms-client-flatten` gives its properties to its parent;
//! - a property takes its `x-ms-client-name`, if it has one, and is put in lower camel case;
//! - the parameters of the URL become inputs, and `azureApiVersion` an output.
//!
//! The catalog has neither mark. Given `{accountName, kind, networkRuleSet}` and
//! `{name, kind, properties: {networkAcls}}`, `properties` is found to be flattened, `kind` pairs by
//! name, `accountName` is the URL's, and the two that are left pair by having the same type.

use itertools::Itertools;

use super::Basis;
use super::stems::Stems;
use super::url::Url;
use crate::schema::text::{fold_name, is_same_name};
use crate::schema::{ENVELOPE, Flags, Member, Object, Property, PropertyPath, Shape, Side, Type};

/// The output that the provider adds to every resource.
pub const API_VERSION_OUTPUT: &str = "azureApiVersion";
/// How many flattened objects may lie inside each other.
pub const MAX_FLATTENED: usize = 4;
/// The share of their children, values or words that two properties need in common.
const ALIKE_FOR_RENAME: f32 = 0.8;
const ALIKE_FOR_GUESS: f32 = 0.4;

/// What is special about the top of a resource.
pub(super) struct Top<'t, 'a> {
    pub side: Side,
    pub resource: Member<'a>,
    pub url: &'t Url<'a>,
}

/// A property in one dialect or both, and the objects that it holds in each.
pub struct Pairing<'a> {
    pub pulumi: Option<&'a str>,
    /// It starts with the flattened objects that the property lies in.
    pub arm: Option<PropertyPath>,
    pub basis: Basis,
    pub pulumi_objects: Vec<Object<'a>>,
    pub arm_objects: Vec<Object<'a>>,
    /// Whether the catalog marks it as sensitive.
    pub is_secret: bool,
}

impl<'a> Pairing<'a> {
    fn new(property: Option<Property<'a>>, field: Option<&Field<'a>>, basis: Basis) -> Self {
        Self {
            pulumi: property.map(Property::name),
            arm: field.map(|field| field.path.clone()),
            basis,
            pulumi_objects: property.map(|property| property.ty().objects()).unwrap_or_default(),
            arm_objects: field.map(|field| field.objects.clone()).unwrap_or_default(),
            is_secret: field.is_some_and(|field| field.property.flags().contains(Flags::SECRET)),
        }
    }

    /// For what one dialect has without declaring it.
    fn of_names(pulumi: &'a str, arm: &str, basis: Basis) -> Self {
        Self { pulumi: Some(pulumi), arm: Some([arm].into_iter().collect()), ..Self::new(None, None, basis) }
    }
}

/// A property of ARM's, which several variants may share.
#[derive(Clone)]
struct Field<'a> {
    path: PropertyPath,
    folded_name: String,
    property: Property<'a>,
    objects: Vec<Object<'a>>,
}

impl<'a> Field<'a> {
    fn all(parent: &PropertyPath, objects: &[Object<'a>]) -> Vec<Self> {
        let properties = objects.iter().flat_map(|object| object.properties()).sorted_by_key(|found| found.name());
        let field = |shared: &[Property<'a>]| Self {
            path: parent.child(shared[0].name()),
            folded_name: fold_name(shared[0].name()),
            property: shared[0],
            objects: shared.iter().flat_map(|each| each.ty().objects()).unique_by(|inner| inner.ty().key()).collect(),
        };
        properties.collect_vec().chunk_by(|a, b| a.name() == b.name()).map(field).collect()
    }

    /// What would take its place if it were flattened, which a list or a map never is.
    fn children(&self) -> Vec<Self> {
        let is_object = matches!(self.property.ty().shape(), Shape::Object(_) | Shape::Union(_));
        if is_object && self.path.names().len() <= MAX_FLATTENED {
            Self::all(&self.path, &self.objects)
        } else {
            Vec::new()
        }
    }

    /// The names that it, or objects flattened into it, would give to its parent, among `names`.
    fn gives(&self, names: &[String]) -> usize {
        let gives = |child: &Self| if names.contains(&child.folded_name) { 1 } else { child.gives(names) };
        self.children().iter().map(gives).sum()
    }
}

/// Each of Pulumi's objects with the variants of ARM's that have its tag, or else with all of them.
pub(super) fn variants<'a>(pulumi: Vec<Object<'a>>, arm: Vec<Object<'a>>) -> Vec<(Object<'a>, Vec<Object<'a>>)> {
    let tags = |object: Object<'a>| object.properties().filter_map(Property::constant);
    let with_variants = |object: Object<'a>| {
        let own = tags(object).collect_vec();
        let tagged = arm.iter().copied().filter(|&variant| tags(variant).any(|tag| own.contains(&tag))).collect_vec();
        (object, if tagged.is_empty() { arm.clone() } else { tagged })
    };
    pulumi.into_iter().filter(|_| !arm.is_empty()).map(with_variants).collect()
}

/// Every property of either dialect is in at least one of the pairings.
pub(super) fn pair<'a>(pulumi: Object<'a>, arm: &[Object<'a>], top: Option<&Top<'_, 'a>>) -> Vec<Pairing<'a>> {
    let mut pairer = Pairer {
        properties: pulumi.properties().collect(),
        fields: Field::all(&PropertyPath::default(), arm),
        top,
        pairings: Vec::new(),
    };
    pairer.flatten();
    if let Some(top) = top {
        pairer.pair_top(top);
    }
    pairer.pair_shifted_names();
    pairer.pair_by_name();
    while let Some((property, field, basis)) = pairer.best_rename() {
        let (property, field) = (pairer.properties.remove(property), pairer.fields.remove(field));
        pairer.pairings.push(Pairing::new(Some(property), Some(&field), basis));
    }
    pairer.finish()
}

/// Moves properties and fields into pairings until none is left.
struct Pairer<'t, 'a> {
    properties: Vec<Property<'a>>,
    fields: Vec<Field<'a>>,
    top: Option<&'t Top<'t, 'a>>,
    pairings: Vec<Pairing<'a>>,
}

impl<'a> Pairer<'_, 'a> {
    fn is_in_url(&self, property: Property) -> bool {
        self.top.is_some_and(|top| top.side == Side::Input && top.url.inputs.contains(&property))
    }

    fn flatten(&mut self) {
        let names = self.properties.iter().map(|property| fold_name(property.name())).collect_vec();
        loop {
            let unexplained = names.iter().zip(&self.properties).filter(|(name, property)| {
                self.fields.iter().all(|field| field.folded_name != **name) && !self.is_in_url(**property)
            });
            let unexplained = unexplained.map(|(name, _)| name.clone()).collect_vec();
            let scores =
                self.fields.iter().enumerate().filter_map(|(position, field)| {
                    Some((self.flattening_score(field, &names, &unexplained)?, position))
                });
            let Some((_, position)) = scores.max() else { return };
            let field = self.fields.remove(position);
            self.fields.extend(field.children());
            self.pairings.push(Pairing::new(None, Some(&field), Basis::Flattened));
        }
    }

    /// How many of Pulumi's names it would explain to flatten a field, if that is likelier than
    /// that Pulumi has the object under the same name or another.
    fn flattening_score(&self, field: &Field, names: &[String], unexplained: &[String]) -> Option<usize> {
        let is_envelope = field.property.name() == ENVELOPE;
        let has_namesake = names.contains(&field.folded_name);
        // In `properties.properties`, the namesake may be the inner one.
        let holds_own_name = || field.objects.iter().any(|object| object.property(field.property.name()).is_some());
        if field.objects.is_empty() || (has_namesake && !holds_own_name()) {
            return None;
        }
        let children = field.children();
        let wanted = unexplained.iter().chain(has_namesake.then_some(&field.folded_name)).cloned().collect_vec();
        let explained = if wanted.is_empty() { 0 } else { field.gives(&wanted) };
        let is_child = |name: &str| children.iter().any(|child| is_same_name(child.property.name(), name));
        // The rivals are the objects that the field itself may be. Of a vague one nothing can be seen.
        let rivals = self.properties.iter().zip(names).filter(|&(&property, name)| {
            wanted.contains(name) && fits(property, field.property) && (*name == field.folded_name || !is_child(name))
        });
        let shared_children = |(rival, _): (&Property, &String)| {
            let inner = rival.ty().properties().map(Property::name);
            inner.unique().filter(|name| is_child(name)).count() + usize::from(rival.is_vague())
        };
        let rival = rivals.map(shared_children).max().unwrap_or(0);
        let is_flattened = if is_envelope {
            explained > rival || (rival == 0 && !has_namesake)
        } else {
            explained > rival && explained * 2 >= children.len()
        };
        (is_flattened && !children.is_empty()).then_some(explained)
    }

    /// The catalog gives every resource a `name` and an `id`, and leaves out its `type`.
    fn pair_top(&mut self, top: &Top<'_, 'a>) {
        let has_field = |fields: &[Field], name| fields.iter().any(|field| is_same_name(field.property.name(), name));
        if top.side == Side::Output {
            if self.take_property("id").is_some() | self.take_field("id").is_some() {
                self.pairings.push(Pairing::of_names("id", "id", Basis::Same));
            }
            if self.take_property("type").is_some() {
                self.take_field("type");
                let basis = if has_field(&self.fields, "type") { Basis::Guessed } else { Basis::Same };
                self.pairings.push(Pairing::of_names("type", "type", basis));
            }
            let added = self.take_property(API_VERSION_OUTPUT);
            self.pairings.extend(added.map(|added| Pairing::new(Some(added), None, Basis::Unmapped)));
            return;
        }
        let name = self.take_field("name");
        let has_body_name = self.properties.iter().any(|&input| input.name() == "name" && !self.is_in_url(input));
        match (top.url.name, name) {
            (_, Some(name)) if has_body_name && !has_field(&self.fields, "name") => self.fields.push(name),
            (Some(input), name) => self.pairings.push(Pairing::new(Some(input), name.as_ref(), Basis::UrlParameter)),
            (None, name) => self.pairings.extend(name.map(|name| Pairing::new(None, Some(&name), Basis::UrlParameter))),
        }
        // A parameter can be in the body too, under the same name.
        let only_in_url =
            |input: &mut Property<'a>| top.url.inputs.contains(input) && !has_field(&self.fields, input.name());
        for input in self.properties.extract_if(.., only_in_url) {
            if self.pairings.iter().all(|pairing| pairing.pulumi != Some(input.name())) {
                self.pairings.push(Pairing::new(Some(input), None, Basis::UrlParameter));
            }
        }
        // The generator drops this input.
        if self.properties.iter().all(|input| !is_same_name(input.name(), "etag")) {
            let etag = self.take_field("etag");
            self.pairings.extend(etag.map(|etag| Pairing::new(None, Some(&etag), Basis::Unmapped)));
        }
    }

    fn take_property(&mut self, name: &str) -> Option<Property<'a>> {
        self.properties.extract_if(.., |property| property.name() == name).next()
    }

    fn take_field(&mut self, path: &str) -> Option<Field<'a>> {
        self.fields.extract_if(.., |field| field.path == path).next()
    }

    /// A rename can take a name that another property has on the wire, which is then renamed too:
    /// `type` and `apiType` become `apiType` and `soapApiType`. Their names would pair them wrongly.
    fn pair_shifted_names(&mut self) {
        let names = self.properties.iter().map(|property| fold_name(property.name())).collect_vec();
        let field_named = |name: &String| self.fields.iter().position(|field| field.folded_name == *name);
        let mut unpaired = (0..names.len()).filter(|&longer| field_named(&names[longer]).is_none());
        let shift = unpaired.find_map(|longer| {
            let extends = |property: usize, field: &Field| {
                names[property].ends_with(&field.folded_name) && fits(self.properties[property], field.property)
            };
            (0..names.len()).filter(|&middle| names[longer].ends_with(&names[middle])).find_map(|middle| {
                let shared = field_named(&names[middle]).filter(|&shared| extends(longer, &self.fields[shared]))?;
                let is_shorter = |field: &Field| !names.contains(&field.folded_name) && extends(middle, field);
                Some([(longer, shared), (middle, self.fields.iter().position(is_shorter)?)])
            })
        });
        let pairs = shift
            .into_iter()
            .flatten()
            .map(|(property, field)| (self.properties[property], self.fields[field].path.clone()));
        for (property, path) in pairs.collect_vec() {
            let (property, field) = (self.take_property(property.name()), self.take_field(&path));
            self.pairings.push(Pairing::new(property, field.as_ref(), Basis::Guessed));
        }
    }

    fn pair_by_name(&mut self) {
        for property in std::mem::take(&mut self.properties) {
            let name = fold_name(property.name());
            // Flattening can bring one name to the top twice, and the generator then keeps either.
            let namesakes =
                self.fields.iter().positions(|field| field.folded_name == name).max_set_by_key(|&position| {
                    let other = self.fields[position].property;
                    (fits(property, other), other.name() == property.name())
                });
            let Some(&outermost) = namesakes.iter().min_by_key(|&&position| self.fields[position].path.names().len())
            else {
                self.properties.push(property);
                continue;
            };
            let field = self.fields.remove(outermost);
            let basis = match (namesakes.len(), field.path.names().len()) {
                (1, 1) => Basis::Same,
                (1, _) => Basis::Flattened,
                _ => Basis::Guessed,
            };
            self.pairings.push(Pairing::new(Some(property), Some(&field), basis));
        }
    }

    /// The surest pair among what is left, as positions in `properties` and `fields`.
    fn best_rename(&self) -> Option<(usize, usize, Basis)> {
        let pairs = (0..self.properties.len()).cartesian_product(0..self.fields.len());
        let pairs = pairs.filter(|&(property, field)| fits(self.properties[property], self.fields[field].property));
        let rate = |(property, field): (usize, usize)| {
            (property, field, Likeness::of(self.properties[property], &self.fields[field]))
        };
        let pairs = pairs.map(rate).collect_vec();
        let judge = |&(property, field, likeness): &(usize, usize, Likeness)| {
            let rivals = pairs.iter().filter(|rival| (rival.0 == property) != (rival.1 == field)).map(|rival| rival.2);
            let is_alone = rivals.clone().next().is_none();
            if rivals.clone().any(|rival| rival.total() >= likeness.total()) {
                return None;
            }
            let has_own_type = likeness.structure >= ALIKE_FOR_RENAME
                && rivals.clone().all(|rival| rival.structure < ALIKE_FOR_RENAME);
            // Where Azure has edited the API version since, the two have different numbers left.
            let is_balanced =
                self.properties.len() == self.fields.len() && !self.may_be_in_query(self.properties[property]);
            let is_proven = has_own_type || (is_balanced && (is_alone || likeness.total() >= ALIKE_FOR_GUESS));
            let is_plausible = is_balanced || likeness.total() >= ALIKE_FOR_GUESS;
            let basis = if is_proven { Basis::Renamed } else { Basis::Guessed };
            (is_proven || is_plausible).then_some((property, field, basis))
        };
        pairs.iter().filter_map(judge).min_by_key(|&(.., basis)| basis)
    }

    /// A parameter of the query that the `get` function lacks shows only in not being an output.
    fn may_be_in_query(&self, input: Property) -> bool {
        let top = self.top.filter(|top| top.side == Side::Input && input.ty().objects().is_empty());
        top.is_some_and(|top| top.resource.outputs().find(input.name()).is_empty())
    }

    fn finish(mut self) -> Vec<Pairing<'a>> {
        let basis = |is_in_doubt| if is_in_doubt { Basis::Ambiguous } else { Basis::Unmapped };
        let is_paired_name =
            |name| self.pairings.iter().any(|done| done.pulumi.is_some_and(|other| is_same_name(name, other)));
        let fields = self.fields.iter().map(|field| {
            let could_be = self.properties.iter().any(|&property| fits(property, field.property));
            Pairing::new(None, Some(field), basis(could_be || is_paired_name(field.property.name())))
        });
        let properties = self.properties.iter().map(|&property| {
            let could_be = self.fields.iter().any(|field| fits(property, field.property));
            Pairing::new(Some(property), None, basis(could_be))
        });
        let unpaired = properties.chain(fields).collect_vec();
        self.pairings.extend(unpaired);
        self.pairings
    }
}

/// Whether the two sources could have given these types to one property.
fn fits(pulumi: Property, arm: Property) -> bool {
    fn types_fit(pulumi: Type, arm: Type) -> bool {
        use Shape::*;
        match (pulumi.shape(), arm.shape()) {
            (Array(ours), Array(theirs)) | (Map(ours), Map(theirs)) => types_fit(ours, theirs),
            (String | Enum(_), String | Enum(_)) | (Integer | Number, Integer | Number) | (Boolean, Boolean) => true,
            (Object(_) | Union(_) | Any, Object(_) | Union(_) | Any | Map(_)) | (Unknown, _) | (_, Unknown) => true,
            // The provider turns a map whose values are empty into a list of its keys.
            (Array(key), Map(_)) => matches!(key.shape(), String),
            _ => false,
        }
    }
    types_fit(pulumi.ty(), arm.ty())
}

/// Each runs from 0 to 1.
#[derive(Clone, Copy)]
struct Likeness {
    /// Of their children's names, or of their enums' values.
    structure: f32,
    words: f32,
}

impl Likeness {
    fn of(property: Property, field: &Field) -> Self {
        let parts = |ty: Type, objects: &[Object]| {
            let names = objects.iter().flat_map(|object| object.flattened()).map(|child| fold_name(child.name()));
            names.chain(ty.enum_values().into_iter().map(|value| value.value().to_string())).unique().collect_vec()
        };
        let words = |property: Property| Stems::of(property.name()).0;
        let share = |a: Vec<String>, b: Vec<String>| {
            2.0 * a.iter().filter(|item| b.contains(item)).count() as f32 / (a.len() + b.len()).max(1) as f32
        };
        // `notBefore` is `nbf` on the wire.
        let name = fold_name(property.name());
        let mut letters = name.chars();
        let is_abbreviated = name.get(..1) == field.folded_name.get(..1)
            && field.folded_name.chars().all(|letter| letters.contains(&letter));
        Self {
            structure: share(
                parts(property.ty(), &property.ty().objects()),
                parts(field.property.ty(), &field.objects),
            ),
            words: share(words(property), words(field.property)).max(if is_abbreviated { 0.5 } else { 0.0 }),
        }
    }

    fn total(self) -> f32 {
        self.structure + self.words
    }
}
