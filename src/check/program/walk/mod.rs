//! Walks the inputs of a call beside their types, in the program's release and in the new one.

use std::sync::Arc;

use anyhow::Result;
use foldhash::HashSet;
use itertools::Itertools;

use super::binding::Site;
use super::fate::{Fate, Owner, Way};
use super::hints::{Doubt, slips};
use super::notes::{Notes, finding};
use super::successors::{Successor, Successors};
use super::values::{Choice, choices, has_free_keys, item_type, without_lists};
use super::{Across, Correction, Program, Safety, SourceFinding, Subject};
use crate::check::inputs::{Inspector, Judge};
use crate::check::value::{MAX_DEPTH, RedactedValue};
use crate::check::{Advice, Finding, Unchecked, Why};
use crate::diff::{Change, Detail, Rule};
use crate::schema::{self, Kind, Property, PropertyPath, Shape, Side, Type, TypeKey};
use crate::sdk::{Language, Meaning, Role, text_of};
use crate::source::{Call, Location, Object, Options, ReferenceId, Value, ValueKind};

mod fields;

pub use fields::spell_path;

struct Walk<'w, 'p, 'a> {
    program: &'w Program<'p, 'a>,
    notes: &'w mut Notes<'a>,
    fate: &'w Arc<Fate<'a>>,
    owners: Across<&'w Owner<'a>>,
    /// It is there if both owners are.
    judge: Option<Judge<'w, 'a>>,
    /// `None` for an object that reaches no call.
    call: Option<&'p Call>,
    /// The inputs from the top down to the value at hand: each as it is written, its place, and its wire name.
    trail: Vec<(&'p str, Location, &'a str)>,
    /// Values are shared, and recursive types could take one to the same place in very many ways.
    seen: HashSet<(*const (), Across<TypeKey>)>,
    depth: usize,
}

impl<'p, 'a> Program<'p, 'a> {
    /// Checks a site that names a member: the inputs and options of its calls, and then the name itself.
    pub fn check_member(
        &self,
        site: &Site<'p, 'a>,
        fate: &Arc<Fate<'a>>,
        inspector: &mut Inspector<'a>,
        notes: &mut Notes<'a>,
    ) {
        let first_finding = notes.findings.len();
        for (_, call) in self.calls_at(site).filter(|_| site.whole_role() == Some(Role::Callee)) {
            let is_whole = |inputs: &Value| matches!(&inputs.kind, ValueKind::Object(object) if object.gap.is_none());
            notes.count_call(call.at, choices(&call.inputs).all(is_whole));
            let resource = fate.resource(&call.options);
            for way in fate.ways() {
                let judge = way.route.map(|route| inspector.judge(route, &resource));
                let inputs = way.owners.map(|owner| owner.sdk.member.inputs());
                Walk::new(self, notes, fate, way, judge, Some(call)).value(&call.inputs, inputs);
                if way.owners.iter().all(|owner| owner.sdk.member.kind() == Kind::Resource) {
                    self.check_paths(call, fate, way, notes);
                }
            }
        }
        let breaks_input = notes.findings[first_finding..].iter().any(|found| found.finding.fails());
        let mut about_name = self.member_findings(site, fate, notes);
        about_name.iter_mut().filter(|_| !breaks_input).for_each(|found| found.finding.drop_way_to_stay());
        notes.names.extend(about_name.into_iter().map(|found| (site.id, found)));
    }

    /// Checks each object with a type of the SDK that reaches no call, against that type.
    pub fn check_other_objects(&self, successors: &mut Successors<'_, 'p, 'a>, notes: &mut Notes<'a>) -> Result<()> {
        let typed = self.uses.typed_objects.iter().filter_map(|value| match &value.kind {
            ValueKind::Object(object) => Some((object.ty?, value)),
            _ => None,
        });
        // In Python a type is called like a resource.
        let called = self.uses.calls.iter().map(|call| (call.callee, &call.inputs));
        let called = called.filter(|_| self.language() == Language::Python);
        let outermost_first =
            |(_, value): &(_, &Value)| (value.at.file, value.at.start, std::cmp::Reverse(value.at.end));
        let mut inspector = Inspector::default();
        for (ty, value) in typed.chain(called).sorted_by_key(outermost_first) {
            let site = &self.sites[ty.0];
            let is_input = matches!(site.bound().map(|bound| bound.meaning()), Some(Meaning::Object(_, Side::Input)));
            if notes.checked.contains(&value.at) || !(is_input || site.whole_role() == Some(Role::Arguments)) {
                continue;
            }
            let Some(typed) = successors.types_at(site, notes)? else { continue };
            let Some(way) = typed.way() else { continue };
            let resource = typed.fate.resource(&Options::default());
            let mut judge = way.route.map(|route| inspector.judge(route, &resource));
            judge.iter_mut().for_each(|judge| judge.trail.clone_from(&typed.trail));
            let mut walk = Walk::new(self, notes, &typed.fate, way, judge, None);
            walk.trail.extend(typed.trail.iter().map(|input| ("", value.at, input.name())));
            walk.value(value, typed.types);
        }
        Ok(())
    }
}

impl<'w, 'p, 'a> Walk<'w, 'p, 'a> {
    fn new(
        program: &'w Program<'p, 'a>,
        notes: &'w mut Notes<'a>,
        fate: &'w Arc<Fate<'a>>,
        way: Way<'w, 'a>,
        judge: Option<Judge<'w, 'a>>,
        call: Option<&'p Call>,
    ) -> Self {
        let (trail, seen) = Default::default();
        Self { program, notes, fate, owners: way.owners, judge, call, trail, seen, depth: 0 }
    }

    fn value(&mut self, value: &'p Value, types: Across<Type<'a>>) {
        let shared = match &value.kind {
            ValueKind::List(items) | ValueKind::OneOf(items) => Some(Arc::as_ptr(items).cast()),
            ValueKind::Object(object) => Some(Arc::as_ptr(object).cast()),
            _ => None,
        };
        if types.latest().is_none() || shared.is_some_and(|shared| !self.seen.insert((shared, types.map(Type::key)))) {
            return;
        }
        self.depth += 1;
        match &value.kind {
            ValueKind::Null => {}
            _ if self.depth > 2 * MAX_DEPTH => self.hidden(value.at, types),
            ValueKind::OneOf(choices) => choices.iter().for_each(|choice| self.value(choice, types)),
            ValueKind::List(items) => items.iter().for_each(|item| self.value(item, types.and_then(item_type))),
            ValueKind::Object(object) => self.object(value, object, types.map(without_lists)),
            ValueKind::Unknown | ValueKind::Computed => self.hidden(value.at, types),
            _ => self.scalar(value, types.map(without_lists)),
        }
        self.depth -= 1;
    }

    /// A value that was not followed, or the fields that an object may have besides its known ones.
    fn hidden(&mut self, at: Location, types: Across<Type<'a>>) {
        let has_objects = types.iter().any(|ty| ty.has_leaf(|leaf| matches!(leaf, Shape::Object(_))));
        let key = self.trail.last().map(|&(_, key, _)| key);
        if has_objects && self.call.is_some() {
            self.notes.count_input(key.unwrap_or(at), false);
        }
        // What is not followed is often written far away, as a parameter or a setting, so its key stands for it.
        self.unchecked(key.unwrap_or(at), types);
    }

    fn unchecked(&mut self, at: Location, types: Across<Type<'a>>) {
        let (Some(judge), Some((old, new)), Some(_)) = (&mut self.judge, types.both(), self.call) else { return };
        let is_touched = if old.objects().is_empty() {
            // A text that is worked out stays as it is, so only the loss of a value can touch it.
            judge.changes(old, new).is_some_and(|changes| changes.iter().any(Change::breaks_shape))
        } else {
            judge.may_touch(old, new)
        };
        if is_touched {
            let unchecked = Unchecked { path: self.path("").to_string(), why: Why::HiddenValue };
            self.notes.unchecked.push((self.subject(at), unchecked));
        }
    }

    fn scalar(&mut self, value: &Value, types: Across<Type<'a>>) {
        let has_enum = |ty: Type| ty.has_leaf(|leaf| matches!(leaf, Shape::Enum(_)));
        let Some(literal) = types.iter().any(has_enum).then(|| self.program.literal(value)).flatten() else { return };
        let redacted = RedactedValue::of_literal(&literal);
        let is_it = |known: schema::EnumValue| match (known.value().as_str(), literal.as_str()) {
            (Some(known), Some(text)) => known == text,
            _ => redacted.is(&known.value().to_json()),
        };
        if let (ValueKind::Constant(id), Some(new)) = (&value.kind, types.new) {
            let enums = new.enums();
            let with_value =
                enums.iter().find(|own| own.values().any(|known| redacted.spells(&known.value().to_json())));
            let mut old = types.old.iter().flat_map(|old| old.enums()).map(|own| own.name()).collect_vec();
            // A like enum's constant is as good as the place's own, and has to go somewhere if its enum is gone.
            let site = &self.program.sites[id.0];
            let gone = site.old.bound().filter(|_| with_value.is_some() && site.new_bound().is_none());
            old.extend(gone.map(|bound| bound.meaning().name()));
            with_value.or(enums.first()).into_iter().for_each(|&own| self.place(*id, &old, Meaning::Enum(own)));
        }
        // Azure stopped adding to its lists of machine sizes years ago, so most sizes in use are in none.
        let has_it =
            |own: schema::Enum| own.values().any(is_it) || (own.is_open() && own.name().ends_with("SizeTypes"));
        let takes = |ty: Type| ty.has_leaf(|leaf| if let Shape::Enum(own) = leaf { has_it(own) } else { true });
        if !types.iter().any(takes) {
            let Some(ty) = types.latest() else { return };
            let values = ty.enum_values().into_iter().map(|known| known.value()).collect_vec();
            let is_open = ty.enums().iter().any(|enumeration| enumeration.is_open());
            self.unknown_value(value, types, None, &values, is_open);
        }
        let (Some(judge), Some((old, new))) = (&mut self.judge, types.both()) else { return };
        if new.enums().iter().any(|own| own.values().any(is_it)) {
            return;
        }
        let is_checked_text = self.program.language() == Language::TypeScript
            && matches!(value.kind, ValueKind::Text(_))
            && new.enums().iter().all(|own| !own.is_open());
        for mut finding in judge.scalar(&redacted, old, new) {
            // Azure ignores a value's letter case, but the compiler does not.
            finding.change.breaking |= is_checked_text;
            let recased = new.enum_values().into_iter().find(|known| redacted.spells(&known.value().to_json()));
            let corrections = recased.and_then(|known| self.rewriting(value, text_of(known.value())));
            let found = self.found(value.at, finding, "");
            self.report(found.fixed(self.fate.limit(Safety::Unsafe), Vec::from_iter(corrections)));
        }
    }

    /// The correction that makes a text another, if it is written out plainly.
    fn rewriting(&self, value: &Value, new: String) -> Option<Correction> {
        let is_plain = |text: &str| text.chars().all(|c| c.is_alphanumeric() || " -_./".contains(c));
        let is_written = matches!(&value.kind, ValueKind::Text(text) if **text == *self.program.text(value.at));
        (is_written && is_plain(&new)).then_some(Correction::Respell(value.at, new))
    }

    /// `tag` is the property that has the value, if that is not the last of the trail.
    fn unknown_value(
        &mut self,
        value: &Value,
        types: Across<Type<'a>>,
        tag: Option<(Property<'a>, String)>,
        values: &[schema::Value<'a>],
        is_open: bool,
    ) {
        let Some(literal) = self.program.literal(value) else { return };
        let text = literal.as_str().map_or_else(|| literal.to_string(), str::to_owned);
        let known = values.iter().map(|&known| text_of(known)).collect_vec();
        // Azure takes a value in any letter case, and some open enums are flags, as in `Logging, Metrics`.
        let is_known = |flag: &str| known.iter().any(|known| known.eq_ignore_ascii_case(flag.trim()));
        // An empty text from elsewhere stands for no value, which the program is likely to test for.
        let is_fallback = text.is_empty() && self.call.is_none_or(|call| !call.at.contains(value.at));
        if is_fallback || (is_open && text.split(',').all(is_known)) {
            return;
        }
        // Any other text may be a secret, and even what it is close to would tell of it.
        let near = slips(&text, &known);
        let (name, spelling) = tag.map_or(("", String::new()), |(tag, spelling)| (tag.name(), spelling));
        let mut finding = finding(Rule::UnknownValue, Some(Side::Input), self.path(name));
        // Only these languages let a text past a closed enum.
        let is_let_through = matches!(self.program.language(), Language::Python | Language::Go) && is_known(&text);
        finding.change.breaking = !is_open && !is_let_through;
        finding.change.old = near.first().map(|_| Detail::of_json(&literal));
        finding.change.values = values.iter().map(|&known| Detail::literal(known)).collect();
        finding.advice.extend((!near.is_empty()).then(|| Advice::DidYouMean(near.clone())));
        finding.advice.extend(is_open.then_some(Advice::OpenEnum));
        let corrections = near.into_iter().exactly_one().ok().and_then(|only| self.rewriting(value, only));
        let found = self.found(value.at, finding, &spelling).fixed(Some(Safety::Unsafe), Vec::from_iter(corrections));
        let mut doubt = Doubt::new(found, self.owner(types));
        doubt.value = Some(literal);
        self.notes.doubts.push(doubt);
    }

    fn object(&mut self, value: &'p Value, object: &'p Object, types: Across<Type<'a>>) {
        let inside = types.and_then(|ty| if let Shape::Map(inner) = ty.shape() { Some(inner) } else { None });
        let site = object.ty.map(|id| &self.program.sites[id.0]);
        if let Some(inner) = inside.latest() {
            // Go names the type of a map after that of its items.
            let old = inside.old.iter().flat_map(|old| old.objects()).map(|own| own.name()).collect_vec();
            if let (Some(id), Shape::Object(new), Some(_)) = (object.ty, inner.shape(), inside.new) {
                self.place(id, &old, Meaning::Object(new, Side::Input));
            }
            self.notes.checked.insert(value.at);
            object.gap.into_iter().for_each(|gap| self.hidden(gap, inside));
            return object.fields.iter().for_each(|field| self.value(&field.value, inside));
        }
        // What the new type does not look into cannot be wrong, and what the old one did not is checked as new.
        if types.latest().is_none_or(has_free_keys) {
            return;
        }
        let types = types.and_then(|ty| Some(ty).filter(|&ty| !has_free_keys(ty)));
        let bounds = site.into_iter().flat_map(|site| site.old.bound().into_iter().chain(site.new_bound()));
        let declared = bounds.map(|bound| bound.meaning()).collect_vec();
        let names = declared.iter().map(|meaning| meaning.name()).collect_vec();
        let choose = |(ty, owner): (Type<'a>, &Owner<'a>)| self.program.choose(object, &names, ty, &owner.sdk);
        let Across { old, new } = types.zip(self.owners).and_then(choose);
        let is_certain = [&old, &new].into_iter().flatten().any(|choice| !matches!(choice, Choice::Likeliest(_)));
        let Some(objects) = self.variants(value, types, old, new) else { return };
        let is_own_type = declared.iter().any(|meaning| {
            matches!(meaning, Meaning::Member(..)) || objects.iter().any(|object| object.name() == meaning.name())
        });
        if let (Some(id), Some(new)) = (object.ty, objects.new) {
            self.place(id, objects.old.map(|old| old.name()).as_slice(), Meaning::Object(new, Side::Input));
        }
        if is_own_type || site.is_none() {
            self.notes.checked.insert(value.at);
        }
        let is_of_another_type = !declared.is_empty() && !is_own_type;
        self.fields(fields::Holder { value, object, types, objects, is_certain, is_of_another_type });
    }

    /// The object type in each release, after reporting a variant that either lacks.
    fn variants(
        &mut self,
        value: &Value,
        types: Across<Type<'a>>,
        old: Option<Choice<'a>>,
        new: Option<Choice<'a>>,
    ) -> Option<Across<schema::Object<'a>>> {
        let Some(before) = old.as_ref().and_then(Choice::variant) else {
            return match new.or(old)? {
                Choice::UnknownTag(tag, stated) => {
                    let variants = types.latest()?.variants();
                    let tags = variants.iter().filter_map(|variant| variant.tag?.constant()).collect_vec();
                    let spelling = self.owner(types).sdk.property(variants[0].object, tag);
                    // Azure may know more variants than the SDK, which passes an object of the base type on.
                    let is_open = matches!(self.program.language(), Language::Python | Language::Go);
                    self.unknown_value(&stated, types, Some((tag, spelling)), &tags, is_open);
                    None
                }
                choice => choice.variant().map(|variant| Across::new(variant.object)),
            };
        };
        let (Some(judge), Some((old_type, new_type))) = (&mut self.judge, types.both()) else {
            return Some(Across::old(before.object));
        };
        let pairs = judge.variants(old_type, new_type);
        let pair =
            pairs.iter().find(|(old, _)| old.is_some_and(|old| old.object.ty().key() == before.object.ty().key()));
        let partner = pair.and_then(|&(_, partner)| partner);
        let after = match new {
            // The program has been upgraded to a variant that the old release lacks.
            Some(Choice::Stated(stated))
                if !matches!(old, Some(Choice::Stated(_)))
                    && partner.is_none_or(|partner| partner.object.name() != stated.object.name()) =>
            {
                return Some(Across::new(stated.object));
            }
            Some(Choice::Stated(stated)) => partner.or(Some(stated)),
            _ => partner,
        };
        if after.is_none()
            && let Some(finding) = judge.lost_variant(pair?.0?, old_type, new_type)
        {
            self.report(self.found(value.at, finding, ""));
        }
        Some(Across { old: Some(before.object), new: after.map(|after| after.object) })
    }

    /// Notes that the type or enum that a site names becomes `new`, if it is the one that the place takes.
    /// `old` are the names of those that it took.
    fn place(&mut self, id: ReferenceId, old: &[&str], new: Meaning<'a>) {
        let site = &self.program.sites[id.0];
        let (Some(before), Some(owner)) = (site.old.bound().filter(|bound| bound.member().is_none()), self.owners.new)
        else {
            return;
        };
        let name = before.meaning().name();
        let is_meant = match site.new_bound() {
            Some(after) => {
                let home = after.module.home_of(after.meaning());
                let stays = after.meaning().name() == new.name() && home == owner.module.home_of(new);
                // Python and TypeScript take a like type of another module, which then need not follow this member.
                let is_of_member = self.owners.old.is_some_and(|owner| Arc::ptr_eq(&owner.module, &before.module));
                stays || (is_of_member && old.contains(&name))
            }
            None => old.contains(&name) || name == new.name(),
        };
        if is_meant {
            let placed = self.notes.placed.entry(site.id).or_default();
            if !placed.iter().any(|known| {
                Arc::ptr_eq(&known.fate, self.fate) && known.identity() == (owner.module.home_of(new), new.name())
            }) {
                placed.push(Successor::new(self.fate, owner, new));
            }
        }
    }

    /// The owner of the latest of some types.
    fn owner<T: Copy>(&self, types: Across<T>) -> &'w Owner<'a> {
        self.owners.zip(types).latest().expect("a type has an owner").0
    }

    /// The wire's path of a property of the object at hand, or for no name of the value at hand.
    fn path(&self, name: &str) -> PropertyPath {
        self.trail.iter().map(|&(.., name)| name).chain((!name.is_empty()).then_some(name)).collect()
    }

    /// As [`Self::path`], in the program's spelling.
    fn spelling(&self, key: &str) -> String {
        self.trail.iter().map(|&(key, ..)| key).chain([key]).filter(|key| !key.is_empty()).join(".")
    }

    fn subject(&self, at: Location) -> Subject {
        self.program.subject(at, self.fate, self.call)
    }

    fn found(&self, at: Location, finding: Finding, key: &str) -> SourceFinding {
        SourceFinding::new(self.subject(at), finding, self.spelling(key))
    }

    /// Of an object that reaches no call, nothing is known to be deployed, so only what breaks its code counts.
    fn report(&mut self, mut found: SourceFinding) {
        if self.call.is_none() {
            found.finding = Finding { risk: None, replacement_unknown: false, ..found.finding };
        }
        if self.call.is_some() || found.finding.change.breaking {
            self.notes.findings.push(found);
        }
    }
}

impl Program<'_, '_> {
    pub fn subject(&self, at: Location, fate: &Fate, call: Option<&Call>) -> Subject {
        let used_at = call.filter(|call| !call.at.contains(at)).map(|call| self.uses[call.callee].at);
        let name = call.and_then(|call| call.name.as_deref()).map(str::to_owned);
        Subject { at, token: Some(fate.token.clone()), name, used_at: used_at.filter(|&callee| callee != at) }
    }
}
