//! Walks a resource's inputs beside the diff of their types, and keeps the changes that they meet.

use std::rc::Rc;

use foldhash::HashMap;

use super::given::Given;
use super::plan::Route;
use super::{Advice, Affected, Finding, Unchecked, Why};
use crate::diff::{Change, Comparer, Detail, Lens, Options, Rule, Step, VariantPair, pair_variants};
use crate::schema::tree::join_path;
use crate::schema::{Object, Property, Shape, Side, Token, Type, TypeKey, Variant};

/// Remembers what it has compared, since most resources of a stack share their types.
#[derive(Default)]
pub struct Inspector<'a> {
    comparer: Comparer<'a>,
    variants: HashMap<(TypeKey, TypeKey), Rc<[VariantPair<'a>]>>,
}

impl<'a> Inspector<'a> {
    pub fn inspect(&mut self, route: &Route<'a>, inputs: &Given, outcome: &mut Affected) {
        let lens = Lens::new(route.old, route.new, Side::Input, Options::default());
        let mut walk = Walk { inspector: self, lens, to: route.to.as_ref(), outcome };
        walk.value(inputs, route.old.inputs(), route.new.inputs(), "");
    }
}

struct Walk<'w, 'a, 's> {
    inspector: &'w mut Inspector<'a>,
    lens: Lens,
    to: Option<&'w Token>,
    outcome: &'w mut Affected<'s>,
}

impl<'a> Walk<'_, 'a, '_> {
    /// The items of a list can meet one change many times.
    fn report(&mut self, change: Change, path: String, advice: Option<Advice>) {
        let is_harmless = matches!(advice, Some(Advice::AtDefault | Advice::StillFits));
        let change = Change { path, breaking: change.breaking && !is_harmless, ..change };
        let is_same =
            |known: &&mut Finding| known.to.as_ref() == self.to && known.change.identity() == change.identity();
        match self.outcome.findings.iter_mut().find(is_same) {
            Some(known) if change.breaking => (known.change, known.advice) = (change, advice),
            Some(_) => {}
            None => self.outcome.findings.push(Finding { change, to: self.to.cloned(), advice }),
        }
    }

    fn value(&mut self, given: &Given, old: Type<'a>, new: Type<'a>, path: &str) {
        let Some(pair) = self.inspector.comparer.compare(old, new, self.lens) else { return };
        let own_changes = self.inspector.comparer[pair].changes_to("").to_vec();
        for item in items(given, old) {
            match item {
                Given::Fields(_) => self.variant(item, old, new, path, &own_changes),
                Given::Opaque if self.inspector.comparer[pair].breaks() => {
                    let unchecked = Unchecked { path: path.to_owned(), why: Why::HiddenValue };
                    if !self.outcome.unchecked.contains(&unchecked) {
                        self.outcome.unchecked.push(unchecked);
                    }
                }
                _ => {
                    for change in own_changes.iter().filter(|change| loses_value(change, item)) {
                        self.report(change.clone(), path.to_owned(), None);
                    }
                }
            }
        }
    }

    fn variant(&mut self, given: &Given, old: Type<'a>, new: Type<'a>, path: &str, changes: &[Change]) {
        let known = self.inspector.variants.entry((old.key(), new.key()));
        let pairs = Rc::clone(known.or_insert_with(|| pair_variants(old, new).into()));
        // Where no tag tells, the object is the variant that has the most of its keys.
        let likeness =
            |variant: Variant| variant.object.properties().filter(|it| given.get(it.name()).is_some()).count();
        let olds = pairs.iter().filter_map(|&(old, new)| Some((old?, new)));
        let chosen = olds.clone().find(|(old, _)| is_tagged(given, old));
        let Some((old, partner)) = chosen.or_else(|| olds.max_by_key(|&(old, new)| (likeness(old), new.is_some())))
        else {
            return;
        };
        let by_tag = || pairs.iter().filter_map(|(_, new)| *new).find(|new| is_tagged(given, new));
        match partner.or_else(by_tag) {
            Some(new) => self.object(given, old.object, new.object, path),
            None => {
                let label = Some(Detail::of(old.label()));
                let removal = changes.iter().find(|change| change.rule == Rule::VariantRemoved && change.old == label);
                removal.into_iter().for_each(|change| self.report(change.clone(), path.to_owned(), None));
            }
        }
    }

    fn object(&mut self, given: &Given, old: Object<'a>, new: Object<'a>, path: &str) {
        let Some(id) = self.inspector.comparer.compare(old.ty(), new.ty(), self.lens) else { return };
        let pair = &self.inspector.comparer[id];
        let met = pair.changes.iter().filter_map(|change| Some((change.clone(), meets(change, given, old, new)?)));
        let met: Vec<_> = met.collect();
        let is_replaced = |name| met.iter().any(|(it, _)| it.path == name && it.rule == Rule::TypeReplaced);
        let deeper = pair.links.iter().filter_map(|&(step, _)| match step {
            Step::Property(name) if !is_replaced(name) => {
                Some((given.get(name)?, old.property(name)?, new.property(name)?))
            }
            _ => None,
        });
        let deeper: Vec<_> = deeper.collect();
        for (change, advice) in met {
            let path = join_path(path, &change.path);
            self.report(change, path, advice);
        }
        for (value, old, new) in deeper {
            self.value(value, old.ty(), new.ty(), &join_path(path, new.name()));
        }
    }
}

/// Whether a change to one of an object's properties touches this object, and with what advice.
fn meets(change: &Change, object: &Given, old: Object, new: Object) -> Option<Option<Advice>> {
    let name = change.path.as_str();
    let Some(value) = object.get(name) else {
        let relies_on_default = matches!(change.rule, Rule::DefaultChanged | Rule::RequiredDefaultRemoved);
        return (relies_on_default || matches!(change.rule, Rule::RequiredAdded | Rule::NowRequired)).then_some(None);
    };
    let is_at_default = || old.property(name).and_then(Property::default).is_some_and(|it| value.is(&it.to_json()));
    match change.rule {
        Rule::PropertyRemoved | Rule::DefaultChanged | Rule::RequiredDefaultRemoved if is_at_default() => {
            Some(Some(Advice::AtDefault))
        }
        Rule::PropertyRemoved => {
            let respelled = new.properties().map(Property::name).find(|other| other.eq_ignore_ascii_case(name));
            Some(respelled.map(|other| Advice::Respelled(other.to_owned())))
        }
        Rule::TypeNarrowed => Some(fits(value, new.property(name)?.ty()).then_some(Advice::StillFits)),
        Rule::TypeReplaced
        | Rule::TypeWidened
        | Rule::TypeRestated
        | Rule::ConstantChanged
        | Rule::ReplacementChanged => Some(None),
        _ => items(value, old.property(name)?.ty()).iter().any(|item| loses_value(change, item)).then_some(None),
    }
}

fn loses_value(change: &Change, item: &Given) -> bool {
    match (change.rule, &change.old) {
        (Rule::EnumValueRemoved, Some(gone)) => item.spells(&gone.to_json()),
        (Rule::EnumValueRecased, Some(gone)) => item.is(&gone.to_json()),
        _ => false,
    }
}

fn is_tagged(object: &Given, variant: &Variant) -> bool {
    variant.tag.is_some_and(|tag| {
        object.get(tag.name()).zip(tag.constant()).is_some_and(|(value, constant)| value.is(&constant.to_json()))
    })
}

/// What lies inside any lists and maps. The type says which fields are a map's, and so no properties.
fn items<'g>(given: &'g Given, ty: Type) -> Vec<&'g Given> {
    let choices = match ty.shape() {
        Shape::Union(union) => union.choices().map(Type::shape).collect(),
        shape => vec![shape],
    };
    let inside = |choice: &Shape| match (choice, given) {
        (Shape::Object(_), Given::Fields(_)) => Some(vec![given]),
        (&Shape::Array(item), Given::List(list)) => Some(list.iter().flat_map(|it| items(it, item)).collect()),
        (&Shape::Map(item), Given::Fields(map)) => Some(map.iter().flat_map(|(_, it)| items(it, item)).collect()),
        (_, Given::Fields(_) | Given::List(_)) => None,
        _ => Some(vec![given]),
    };
    choices.iter().find_map(inside).unwrap_or_default()
}

/// Whether the type is known to hold the value.
fn fits(given: &Given, ty: Type) -> bool {
    match (ty.shape(), given) {
        (Shape::Any, _) | (Shape::String, Given::Text { .. }) | (Shape::Boolean, Given::Boolean(_)) => true,
        (Shape::Number, Given::Number { .. }) | (Shape::Integer, Given::Number { is_whole: true, .. }) => true,
        (Shape::Union(union), _) => union.choices().any(|choice| fits(given, choice)),
        (Shape::Enum(enumeration), Given::Text { .. }) if enumeration.is_open() => true,
        (Shape::Enum(enumeration), _) => enumeration.values().any(|it| given.spells(&it.value().to_json())),
        (Shape::Array(item), Given::List(list)) => list.iter().all(|it| fits(it, item)),
        (Shape::Map(item), Given::Fields(map)) => map.iter().all(|(_, it)| fits(it, item)),
        (Shape::Object(object), Given::Fields(fields)) => {
            let set = object.properties().filter_map(|property| Some((given.get(property.name())?, property.ty())));
            object.properties().all(|property| !property.is_required() || given.get(property.name()).is_some())
                && set.filter(|&(value, ty)| fits(value, ty)).count() == fields.len()
        }
        _ => false,
    }
}
