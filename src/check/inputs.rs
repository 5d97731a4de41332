//! What one change to an input means for one resource. A stack's state and a program's source are each
//! walked in their own way, and both ask the [`Judge`].

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::plan::Route;
use super::risk::{Hazard, Risk, Sent};
use super::value::{MAX_DEPTH, RedactedValue};
use super::{Advice, Finding, Resource};
use crate::diff::{Change, CompareRules, Comparer, Detail, Options, Rule, VariantPair, pair_variants};
use crate::schema::{Member, Object, Property, PropertyPath, Shape, Side, Type, TypeKey, Variant};

/// An old type and a new one.
type TypePair = (TypeKey, TypeKey);

/// Remembers what it has compared, since most resources share their types.
#[derive(Default)]
pub struct Inspector<'a> {
    comparer: Comparer<'a>,
    changes: HashMap<(TypePair, CompareRules), Option<Rc<[Change]>>>,
    variants: HashMap<TypePair, Rc<[VariantPair<'a>]>>,
    successors: HashMap<(Member<'a>, Member<'a>, Rule, PropertyPath), Option<Box<PropertyPath>>>,
}

impl<'a> Inspector<'a> {
    pub fn judge<'j>(&'j mut self, route: &'j Route<'a>, resource: &'j Resource) -> Judge<'j, 'a> {
        let rules = CompareRules::new(route.old, route.new, Side::Input, Options::default());
        Judge { inspector: self, rules, route, resource, trail: Vec::new() }
    }
}

/// What a resource has for one input.
#[derive(Clone, Copy)]
pub enum Setting<'v> {
    Unset,
    /// The provider gets this, from the program or as a default from the SDK.
    Sent(&'v RedactedValue),
    /// The program itself sets this.
    Written(&'v RedactedValue),
}

impl<'v> Setting<'v> {
    fn value(self) -> Option<&'v RedactedValue> {
        match self {
            Self::Unset => None,
            Self::Sent(value) | Self::Written(value) => Some(value),
        }
    }

    fn may_be_default_of(self, input: Property) -> bool {
        matches!((self, input.default()), (Self::Sent(value), Some(default)) if value.is(&default.to_json()))
    }
}

/// What one change of the diff means for one resource.
#[derive(Default)]
struct Impact<'a> {
    /// The change needs no edit to this program, although it may to others.
    is_harmless: bool,
    /// It is worth telling only if it may replace the resource.
    is_only_a_risk: bool,
    advice: Option<Advice>,
    /// What happens to the value sent, and the risk of that if the input forces a replacement.
    sent: Option<(Sent, Risk)>,
    /// The input that gets the value, if that is not the changed one.
    successor: Option<Property<'a>>,
}

impl Impact<'_> {
    fn sending(sent: Sent, worst: Risk) -> Self {
        Self { sent: Some((sent, worst)), ..Self::default() }
    }

    /// The provider gets an input that it did not get before, with a value yet to be chosen.
    fn appearing() -> Self {
        Self::sending(Sent::Appears(None), Risk::Replace)
    }

    fn harmless(advice: Advice) -> Self {
        Self { is_harmless: true, advice: Some(advice), ..Self::default() }
    }
}

/// Judges the inputs of one resource along one route.
pub struct Judge<'j, 'a> {
    inspector: &'j mut Inspector<'a>,
    rules: CompareRules,
    pub route: &'j Route<'a>,
    resource: &'j Resource,
    /// The new release's inputs from the top down to the value at hand. The walk keeps it up.
    pub trail: Vec<Property<'a>>,
}

impl<'a> Judge<'_, 'a> {
    pub fn path_to(&self, name: &str) -> PropertyPath {
        let names = self.trail.iter().map(|input| input.name());
        names.chain((!name.is_empty()).then_some(name)).collect()
    }

    fn hazard(&self, trail: &[Property], sent: &Sent, worst: Risk) -> Option<Hazard> {
        self.route.hazard(self.resource, trail, sent, worst)
    }

    /// The changes at the types' own level, or `None` if they do not differ at any depth.
    pub fn changes(&mut self, old: Type<'a>, new: Type<'a>) -> Option<Rc<[Change]>> {
        let Inspector { comparer, changes, .. } = &mut *self.inspector;
        let compare = || comparer.compare(old, new, self.rules).map(|pair| comparer[pair].changes[..].into());
        changes.entry(((old.key(), new.key()), self.rules)).or_insert_with(compare).clone()
    }

    pub fn variants(&mut self, old: Type<'a>, new: Type<'a>) -> Rc<[VariantPair<'a>]> {
        let known = self.inspector.variants.entry((old.key(), new.key()));
        Rc::clone(known.or_insert_with(|| pair_variants(old, new).into()))
    }

    /// What a change to one of an object's properties means for an object with this setting, if anything.
    pub fn property(&mut self, change: &Change, setting: Setting, old: Object<'a>, new: Object<'a>) -> Option<Finding> {
        let impact = self.impact(change, setting, old, new)?;
        self.finding(change, new.property(&change.path), impact)
    }

    /// The finding for a text, number or boolean that its enum has lost.
    pub fn scalar(&mut self, item: &RedactedValue, old: Type<'a>, new: Type<'a>) -> Vec<Finding> {
        let changes = self.changes(old, new).unwrap_or_default();
        let losses = changes.iter().filter(|change| change.path.is_empty() && loses_value(change, item));
        losses.filter_map(|change| self.finding(change, None, lost_value(change, new))).collect()
    }

    /// The finding for an object of a variant that the new type lacks.
    pub fn lost_variant(&mut self, variant: Variant, old: Type<'a>, new: Type<'a>) -> Option<Finding> {
        let label = Some(Detail::of(variant.label()));
        let changes = self.changes(old, new)?;
        let removal = changes.iter().find(|change| change.rule == Rule::VariantRemoved && change.old == label)?;
        self.finding(removal, None, Impact::sending(Sent::Changes, Risk::Replace))
    }

    /// `input` is the changed property in the new release, unless that is gone or ends the trail.
    fn finding(&mut self, change: &Change, input: Option<Property<'a>>, impact: Impact<'a>) -> Option<Finding> {
        let trail = [&self.trail[..], impact.successor.or(input).as_slice()].concat();
        let hazard = impact.sent.as_ref().and_then(|(sent, worst)| self.hazard(&trail, sent, *worst));
        let is_filled_in = matches!(impact.sent, Some((Sent::Appears(Some(_)), _))) && !change.breaking;
        if impact.is_only_a_risk && hazard.is_none() {
            return None;
        }
        let advice = match (impact.advice, hazard, &change.old) {
            (Some(Advice::AtDefault), Some(_), Some(old)) => Some(Advice::KeepValue(old.clone())),
            (None, Some(_), _) if is_filled_in && !self.route.is_in_url(&trail) => Some(Advice::IgnoreChanges),
            (advice, ..) => advice,
        };
        let breaking = change.breaking && !impact.is_harmless;
        let mut change = Change { path: self.path_to(&change.path), breaking, ..change.clone() };
        // A new spelling is certain, and its advice names it.
        if !matches!(advice, Some(Advice::Respelled(_) | Advice::SetUrlParameter(_) | Advice::ImportAgain(_))) {
            let key = (self.route.old, self.route.new, change.rule, change.path.clone());
            let guess = self.inspector.successors.entry(key).or_insert_with(|| {
                change.guess_successor(self.route.old, self.route.new);
                change.likely_successor.take()
            });
            change.likely_successor.clone_from(guess);
        }
        let mut finding = Finding::new(change, self.route.to.clone()).advising(advice);
        if let Some(hazard) = hazard {
            finding = Finding { replacement_unknown: hazard.lacks_flags, ..finding.at_risk(hazard.risk) };
        }
        Some(finding)
    }

    /// Whether some value of the old type would break, or would put the resource at risk.
    pub fn may_touch(&mut self, old: Type<'a>, new: Type<'a>) -> bool {
        self.may_touch_unseen(old, new, &mut HashSet::default())
    }

    fn may_touch_unseen(&mut self, old: Type<'a>, new: Type<'a>, seen: &mut HashSet<TypePair>) -> bool {
        let Some(pair) = self.inspector.comparer.compare(old, new, self.rules) else { return false };
        if !seen.insert((old.key(), new.key())) {
            return false;
        }
        let changes = &self.inspector.comparer[pair].changes;
        let is_recased = changes.iter().any(|change| change.rule == Rule::EnumValueRecased);
        if changes.iter().any(Change::breaks_shape)
            || (is_recased && self.hazard(&self.trail, &Sent::Changes, Risk::MayReplace).is_some())
            || self.trail.len() > MAX_DEPTH
        {
            return true;
        }
        let variants = self.variants(old, new);
        variants.iter().filter_map(|&(old, new)| Some((old?.object, new?.object))).any(|(old, new)| {
            let pair = self.inspector.comparer.compare(old.ty(), new.ty(), self.rules);
            pair.is_some_and(|pair| self.inspector.comparer[pair].changes.iter().any(Change::breaks_shape))
                || new.properties().any(|input| {
                    let before = old.property(input.name());
                    self.trail.push(input);
                    let sent = Sent::if_left_to_sdk(before, input);
                    let touches = sent.is_some_and(|sent| self.hazard(&self.trail, &sent, Risk::MayReplace).is_some())
                        || before.is_some_and(|before| self.may_touch_unseen(before.ty(), input.ty(), seen));
                    self.trail.pop();
                    touches
                })
        })
    }

    fn impact(&self, change: &Change, setting: Setting, old: Object<'a>, new: Object<'a>) -> Option<Impact<'a>> {
        let name = &*change.path;
        let value = setting.value();
        if let Some((before, after)) = self.route.renamed_url_parameter.filter(|_| self.trail.is_empty()) {
            if name == after.name() {
                return (change.rule == Rule::RequiredAdded).then(Impact::default);
            }
            if name == before.name() {
                return Some(self.renamed_url_parameter(value, after));
            }
        }
        match (value, old.property(name), new.property(name)) {
            (Some(_), Some(before), None) => Some(removed(setting, before, old, new)),
            (Some(_), Some(before), Some(after)) => changed_while_set(change, setting, before, after),
            (None, before, Some(after)) => {
                // The provider fills in a missing location, and makes up a missing name.
                let is_filled_in = self.route.is_in_url(&[after]) || name == "location";
                let is_new_at_top = self.trail.is_empty() && change.rule == Rule::OptionalAdded;
                if is_filled_in && is_new_at_top && after.value().is_none() {
                    return Some(Impact { is_only_a_risk: true, ..Impact::appearing() });
                }
                changed_while_unset(change, before, after)
            }
            _ => None,
        }
    }

    /// To the provider, the new name is an input that appears. Auto-naming finds no old value under
    /// it either, and draws a new name.
    fn renamed_url_parameter(&self, value: Option<&RedactedValue>, after: Property<'a>) -> Impact<'a> {
        let name = after.name().to_owned();
        let is_an_output = match self.route.output(self.resource, &name) {
            Some(RedactedValue::Hidden) if self.resource.outputs == RedactedValue::Hidden => true,
            output => value.is_some() && output == value,
        };
        let advice = if is_an_output { Advice::SetUrlParameter(name) } else { Advice::ImportAgain(name) };
        Impact { advice: Some(advice), successor: Some(after), ..Impact::appearing() }
    }
}

/// The new release has no rule for an input that it lacks, so losing one replaces nothing.
fn removed<'a>(setting: Setting, before: Property, old: Object, new: Object<'a>) -> Impact<'a> {
    if setting.may_be_default_of(before) {
        return Impact::harmless(Advice::AtDefault);
    }
    let Some(respelled) = respelled(before, old, new) else { return Impact::default() };
    let advice = Advice::Respelled(respelled.name().to_owned());
    Impact { advice: Some(advice), successor: Some(respelled), ..Impact::appearing() }
}

/// The new property whose name differs from that of a removed one only in letter case.
pub fn respelled<'a>(removed: Property, old: Object, new: Object<'a>) -> Option<Property<'a>> {
    let mut namesakes = new.properties().filter(|other| other.name().eq_ignore_ascii_case(removed.name()));
    namesakes.find(|other| old.property(other.name()).is_none())
}

fn changed_while_unset<'a>(change: &Change, before: Option<Property>, after: Property) -> Option<Impact<'a>> {
    let sent = match Sent::if_left_to_sdk(before, after) {
        Some(sent @ Sent::Appears(_)) => Some((sent, Risk::Replace)),
        // The old default is not in the state, so this program's SDK may not fill in the new one either.
        Some(Sent::Changes) => Sent::if_left_to_sdk(None, after).map(|sent| (sent, Risk::MayReplace)),
        _ => None,
    };
    match change.rule {
        Rule::RequiredAdded | Rule::NowRequired | Rule::RequiredDefaultRemoved => {
            Some(sent.map_or_else(Impact::appearing, |(sent, worst)| Impact::sending(sent, worst)))
        }
        Rule::DefaultChanged => Some(Impact { sent, ..Impact::default() }),
        Rule::OptionalAdded | Rule::ConstantToggled => Some(Impact { sent, is_only_a_risk: true, ..Impact::default() }),
        _ => None,
    }
}

fn changed_while_set<'a>(change: &Change, setting: Setting, before: Property, after: Property) -> Option<Impact<'a>> {
    let value = setting.value()?;
    let left_to_sdk = || Sent::if_left_to_sdk(Some(before), after).map(|sent| (sent, Risk::Replace));
    let must_change = || {
        let worst = if *value == RedactedValue::Hidden { Risk::MayReplace } else { Risk::Replace };
        if fits(value, after.ty()) { Impact::default() } else { Impact::sending(Sent::Changes, worst) }
    };
    match change.rule {
        Rule::DefaultChanged if setting.may_be_default_of(before) => {
            Some(Impact { sent: left_to_sdk(), ..Impact::harmless(Advice::AtDefault) })
        }
        Rule::RequiredDefaultRemoved | Rule::NowRequired if setting.may_be_default_of(before) => {
            Some(Impact { advice: Some(Advice::AtDefault), ..Impact::default() })
        }
        Rule::ConstantChanged | Rule::ConstantToggled => {
            let sent = match after.constant() {
                Some(constant) => (!value.is(&constant.to_json())).then_some((Sent::Changes, Risk::Replace)),
                None if matches!(setting, Setting::Written(_)) => None,
                None => left_to_sdk().map(|(sent, _)| (sent, Risk::MayReplace)),
            };
            Some(Impact { sent, is_only_a_risk: !change.breaking, ..Impact::default() })
        }
        Rule::TypeNarrowed if fits(value, after.ty()) => Some(Impact::harmless(Advice::StillFits)),
        Rule::TypeNarrowed | Rule::TypeReplaced => Some(must_change()),
        Rule::TypeWidened | Rule::TypeRestated | Rule::NowReplaces | Rule::NoLongerReplaces => Some(Impact::default()),
        _ => {
            let is_lost = items(value, before.ty()).iter().any(|item| loses_value(change, item));
            is_lost.then(|| lost_value(change, after.ty()))
        }
    }
}

fn loses_value(change: &Change, item: &RedactedValue) -> bool {
    match (change.rule, &change.old) {
        (Rule::EnumValueRemoved, Some(gone)) => item.spells(&gone.to_json()),
        (Rule::EnumValueRecased, Some(gone)) => item.is(&gone.to_json()),
        _ => false,
    }
}

/// A program can keep the old text where the enum is open, or Azure ignores its letter case. One
/// that uses the SDK's constant sends the new text.
fn lost_value<'a>(change: &Change, new: Type) -> Impact<'a> {
    let can_stay = change.rule == Rule::EnumValueRecased || new.enums().iter().any(|enumeration| enumeration.is_open());
    Impact::sending(Sent::Changes, if can_stay { Risk::MayReplace } else { Risk::Replace })
}

/// The values that an object has for the properties of a type.
pub fn set_properties<'v, 'a>(
    value: &'v RedactedValue,
    object: Object<'a>,
) -> impl Iterator<Item = (&'v RedactedValue, Property<'a>)> {
    object.properties().filter_map(|property| Some((value.get(property.name())?, property)))
}

/// What lies inside any lists and maps. The type says which fields are a map's, and so no properties.
pub fn items<'v>(value: &'v RedactedValue, ty: Type) -> Vec<&'v RedactedValue> {
    use RedactedValue::{Fields, List};
    let choices = match ty.shape() {
        Shape::Union(union) => union.choices().map(Type::shape).collect(),
        shape => vec![shape],
    };
    let inside = |choice: &Shape| match (choice, value) {
        (Shape::Object(_), Fields(_)) => Some(vec![value]),
        (&Shape::Array(inner), List(list)) => Some(list.iter().flat_map(|item| items(item, inner)).collect()),
        (&Shape::Map(inner), Fields(map)) => Some(map.iter().flat_map(|(_, item)| items(item, inner)).collect()),
        (_, Fields(_) | List(_)) => None,
        _ => Some(vec![value]),
    };
    choices.iter().find_map(inside).unwrap_or_default()
}

/// Whether the type is known to hold the value.
fn fits(value: &RedactedValue, ty: Type) -> bool {
    use RedactedValue::{Boolean, Fields, List, Number, Text};
    match (ty.shape(), value) {
        (Shape::Any, _) | (Shape::String, Text { .. }) | (Shape::Boolean, Boolean(_)) => true,
        (Shape::Number, Number { .. }) | (Shape::Integer, Number { is_whole: true, .. }) => true,
        (Shape::Union(union), _) => union.choices().any(|choice| fits(value, choice)),
        (Shape::Enum(enumeration), Text { .. }) if enumeration.is_open() => true,
        (Shape::Enum(enumeration), _) => enumeration.values().any(|known| value.spells(&known.value().to_json())),
        (Shape::Array(inner), List(list)) => list.iter().all(|item| fits(item, inner)),
        (Shape::Map(inner), Fields(map)) => map.iter().all(|(_, item)| fits(item, inner)),
        (Shape::Object(object), Fields(fields)) => {
            let fitting = set_properties(value, object).filter(|&(field, property)| fits(field, property.ty()));
            object.properties().all(|property| !property.is_required() || value.get(property.name()).is_some())
                && fitting.count() == fields.len()
        }
        _ => false,
    }
}
