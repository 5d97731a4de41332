//! What differs between two types at their own level: an object's properties, an enum's values
//! or a union's variants.

use itertools::{EitherOrBoth, Itertools};

use super::types::{pair_variants, type_change};
use super::{Change, Detail, Options, Rule};
use crate::arm::{API_VERSION_OUTPUT, Dialect};
use crate::schema::{Enum, EnumValue, Flags, Kind, Member, Object, Property, Shape, Side, Type, Value, Variant};

/// What a comparison looks for, and how it judges what it finds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CompareRules {
    side: Side,
    has_docs: bool,
    has_replacement: bool,
    dialect: Dialect,
    ignores_version_output: bool,
}

impl CompareRules {
    pub(crate) fn new(old: Member, new: Member, side: Side, options: Options) -> Self {
        let dialect = Dialect::of(new);
        Self {
            side,
            has_docs: compares_docs(old, new, options),
            has_replacement: side == Side::Input && new.kind() == Kind::Resource && dialect == Dialect::Pulumi,
            dialect,
            ignores_version_output: options.across_api_versions && side == Side::Output,
        }
    }
}

pub(super) fn compares_docs(old: Member, new: Member, options: Options) -> bool {
    options.docs && old.has_descriptions() && new.has_descriptions()
}

pub(super) fn descriptions_differ(old: Option<&str>, new: Option<&str>) -> bool {
    old != new && old.unwrap_or_default().split_whitespace().ne(new.unwrap_or_default().split_whitespace())
}

/// The way from one pair of types to another.
#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Property(&'a str),
    /// The new variant. It adds no segment to the path.
    Variant(Variant<'a>),
}

/// The changes to one pair of types, and the pairs inside it that are still to be compared.
pub(super) struct ShallowDiff<'a> {
    rules: CompareRules,
    /// The name of the property being compared, or `None` for the type itself.
    at: Option<&'a str>,
    /// Each one's path is the name of a property, or empty for the type itself.
    pub changes: Vec<Change>,
    pub deeper: Vec<(Step<'a>, Type<'a>, Type<'a>)>,
    pub variant_count: usize,
}

impl<'a> ShallowDiff<'a> {
    fn new(rules: CompareRules) -> Self {
        Self { rules, at: None, changes: Vec::new(), deeper: Vec::new(), variant_count: 0 }
    }

    pub fn compare(old: Type<'a>, new: Type<'a>, rules: CompareRules) -> Self {
        let mut found = Self::new(rules);
        match (old.shape(), new.shape()) {
            (Shape::Object(old), Shape::Object(new)) => found.objects(old, new),
            _ => {
                found.enums(old, new);
                found.variants(old, new);
            }
        }
        found
    }

    /// The changes to one property, with an empty path.
    pub fn of_properties(old: Option<Property<'a>>, new: Option<Property<'a>>, rules: CompareRules) -> Self {
        let mut found = Self::new(rules);
        found.property(old, new);
        found
    }

    fn report(&mut self, rule: Rule, old: Option<Detail>, new: Option<Detail>) -> &mut Change {
        let mut change = Change::new(rule, Some(self.rules.side), old, new);
        change.path = self.at.into_iter().collect();
        change.breaking &= self.rules.dialect == Dialect::Pulumi;
        self.changes.push(change);
        self.changes.last_mut().expect("one was just added")
    }

    /// Each type is given as its foreign module, if it has one, and its name.
    fn type_names(&mut self, old: (Option<&str>, &str), new: (Option<&str>, &str)) {
        let has_moved = self.rules.side == Side::Input && old.0 != new.0;
        // No program names the catalog's types.
        if (old.1 != new.1 || has_moved)
            && !old.1.is_empty()
            && !new.1.is_empty()
            && self.rules.dialect == Dialect::Pulumi
        {
            let [old, new] = [old, new].map(|(module, name)| match module.filter(|_| has_moved) {
                Some(module) => Detail::of(format_args!("{module}:{name}")),
                None => Detail::of(name),
            });
            self.report(Rule::TypeRenamed, Some(old), Some(new));
        }
    }

    /// An input that takes a plain string in place of an enum takes the same values, but the enum is gone.
    fn lost_type_names(&mut self, old: Type, new: Type) {
        let enums = old.enums().into_iter().filter(|_| new.enums().is_empty()).map(Enum::name);
        let objects = old.objects().into_iter().filter(|_| new.objects().is_empty()).map(Object::name);
        for lost in enums.chain(objects).filter(|lost| !lost.is_empty()) {
            self.report(Rule::TypeRenamed, Some(Detail::of(lost)), None);
        }
    }

    /// Two names are compared only if both sources name values in the same way.
    fn constant_names(&mut self, old: EnumValue, new: EnumValue) {
        let names = old.python_name().zip(new.python_name()).or(old.name().zip(new.name()));
        if let Some((old, new)) = names.filter(|(old, new)| old != new && self.rules.side == Side::Input) {
            self.report(Rule::EnumConstantRenamed, Some(Detail::of(old)), Some(Detail::of(new)));
        }
    }

    /// Whether a program may leave the property out although it is required.
    fn is_filled_in(&self, property: Property) -> bool {
        self.rules.side == Side::Input && property.default().is_some()
    }

    /// Reading one description unpacks all of its namespace's, so `read` is called only if they are compared.
    fn descriptions<T>(&mut self, pair: [T; 2], read: fn(T) -> Option<&'a str>) -> Option<&mut Change> {
        let [old, new] = self.rules.has_docs.then(|| pair.map(read))?;
        descriptions_differ(old, new)
            .then(|| self.report(Rule::DescriptionChanged, old.map(Detail::of), new.map(Detail::of)))
    }

    fn objects(&mut self, old: Object<'a>, new: Object<'a>) {
        self.type_names((old.foreign_module(), old.name()), (new.foreign_module(), new.name()));
        for pair in old.properties().merge_join_by(new.properties(), |old, new| old.compare_names(*new)) {
            let (old, new) = pair.left_and_right();
            if old == new {
                continue;
            }
            let name = pair.into_left().name();
            if !(self.rules.ignores_version_output && name == API_VERSION_OUTPUT && old.xor(new).is_some()) {
                self.at = Some(name);
                self.property(old, new);
            }
        }
    }

    fn property(&mut self, old: Option<Property<'a>>, new: Option<Property<'a>>) {
        let rule = match (old, new) {
            (Some(old), Some(new)) => return self.kept_property(old, new),
            (None, None) => return,
            (Some(_), None) => Rule::PropertyRemoved,
            (None, Some(new)) if new.is_required() && !self.is_filled_in(new) => Rule::RequiredAdded,
            (None, Some(_)) => Rule::OptionalAdded,
        };
        let [old, new] = [old, new].map(|property| Some(Detail::of_type(property?.ty())));
        self.report(rule, old, new);
    }

    fn kept_property(&mut self, old: Property<'a>, new: Property<'a>) {
        if let Some(rule) = type_change(old, new) {
            let change = self.report(rule, Some(Detail::of_type(old.ty())), Some(Detail::of_type(new.ty())));
            if old.ty().enums().is_empty() {
                change.values = new.ty().enum_values().iter().map(|known| Detail::literal(known.value())).collect();
            }
            if !change.breaking && self.rules.side == Side::Input && self.rules.dialect == Dialect::Pulumi {
                self.lost_type_names(old.ty(), new.ty());
            }
        }
        // Most properties differ only because something inside them does.
        if !old.is_retyped(new) {
            self.attributes(old, new);
        }
        self.inside(old.ty().innermost(), new.ty().innermost());
    }

    /// All that a property has besides its name and its type.
    fn attributes(&mut self, old: Property<'a>, new: Property<'a>) {
        let either = old.flags() | new.flags();
        if old.is_required() != new.is_required() && !either.contains(Flags::REQUIRED_UNKNOWN) {
            let rule = match (new.is_required(), self.is_filled_in(new)) {
                (true, true) => Rule::NowRequiredWithDefault,
                (true, false) => Rule::NowRequired,
                (false, _) => Rule::NowOptional,
            };
            self.report(rule, None, None);
        }
        if old.value() != new.value() && !either.contains(Flags::DEFAULT_UNKNOWN) {
            let rule = match (old.constant(), new.constant()) {
                (Some(_), Some(_)) => Rule::ConstantChanged,
                (None, None) if old.is_required() && new.is_required() && new.value().is_none() => {
                    Rule::RequiredDefaultRemoved
                }
                (None, None) => Rule::DefaultChanged,
                _ => Rule::ConstantToggled,
            };
            self.report(rule, old.value().map(Detail::literal), new.value().map(Detail::literal));
        }
        if self.rules.has_replacement
            && let (Some(did), Some(does)) = (old.replaces(), new.replaces())
            && did != does
        {
            let rule = if does { Rule::NowReplaces } else { Rule::NoLongerReplaces };
            self.report(rule, Some(Detail::flag(did)), Some(Detail::flag(does)));
        }
        if self.rules.dialect == Dialect::Arm && old.extras_json() != new.extras_json() {
            let [old, new] = [old, new].map(|property| property.extras().constraints);
            if old != new {
                let [old, new] = [old, new].map(|limits| (!limits.is_empty()).then(|| Detail::of(limits)));
                self.report(Rule::ConstraintChanged, old, new);
            }
        }
        self.descriptions([old, new], Property::description);
    }

    fn inside(&mut self, old: Type<'a>, new: Type<'a>) {
        let has_inside = |ty: Type| matches!(ty.shape(), Shape::Object(_) | Shape::Union(_) | Shape::Enum(_));
        match (old.shape(), new.shape()) {
            _ if old.key() == new.key() => {}
            // Nameless enums are alike by chance, so they are not one shared type.
            (Shape::Enum(enumeration), Shape::Enum(_)) if enumeration.name().is_empty() => self.enums(old, new),
            _ if has_inside(old) && has_inside(new) => {
                self.deeper.push((Step::Property(self.at.unwrap_or_default()), old, new))
            }
            _ => {}
        }
    }

    fn enums(&mut self, old: Type<'a>, new: Type<'a>) {
        let (old_enums, new_enums) = (old.enums(), new.enums());
        match (&old_enums[..], &new_enums[..]) {
            ([], _) | (_, []) => return,
            ([old], [new]) => {
                self.type_names((old.foreign_module(), old.name()), (new.foreign_module(), new.name()));
                if !self.rules.has_docs && old.values().map(EnumValue::value).eq(new.values().map(EnumValue::value)) {
                    return old.values().zip(new.values()).for_each(|(old, new)| self.constant_names(old, new));
                }
            }
            _ => {}
        }
        let [old, new] = [old_enums, new_enums].map(|enums| {
            let mut values = enums.into_iter().flat_map(Enum::values).map(|known| (known.value(), known)).collect_vec();
            values.sort_by_key(|&(value, _)| value);
            values.dedup_by_key(|&mut (value, _)| value);
            values
        });
        let folded = |value: Value| value.as_json().to_lowercase();
        let mut new_folded: Option<foldhash::HashMap<String, EnumValue>> = None;
        for pair in old.iter().merge_join_by(&new, |old, new| old.0.cmp(&new.0)) {
            match pair {
                EitherOrBoth::Left((_, gone)) => {
                    let known = new_folded
                        .get_or_insert_with(|| new.iter().map(|&(value, added)| (folded(value), added)).collect());
                    let recased = known.get(&folded(gone.value())).copied();
                    let rule = if recased.is_some() { Rule::EnumValueRecased } else { Rule::EnumValueRemoved };
                    self.report(rule, Some(Detail::literal(gone.value())), None);
                    recased.into_iter().for_each(|recased| self.constant_names(*gone, recased));
                }
                EitherOrBoth::Right((_, added)) => {
                    self.report(Rule::EnumValueAdded, None, Some(Detail::literal(added.value())));
                }
                EitherOrBoth::Both((_, old), (_, new)) => {
                    self.constant_names(*old, *new);
                    if let Some(change) = self.descriptions([*old, *new], EnumValue::description) {
                        change.values = vec![Detail::literal(new.value())];
                    }
                }
            }
        }
    }

    fn variants(&mut self, old: Type<'a>, new: Type<'a>) {
        if old.objects().is_empty() || new.objects().is_empty() {
            return;
        }
        for (old, new) in pair_variants(old, new) {
            if let (Some(old), Some(new)) = (old, new) {
                self.variant_count += 1;
                self.deeper.push((Step::Variant(new), old.object.ty(), new.object.ty()));
            } else {
                let rule = if old.is_some() { Rule::VariantRemoved } else { Rule::VariantAdded };
                let [old, new] = [old, new].map(|variant| Some(Detail::of(variant?.label())));
                self.report(rule, old, new);
            }
        }
    }
}
