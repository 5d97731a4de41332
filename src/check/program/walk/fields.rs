//! The keys of one object: those that its type lacks, loses or needs.

use itertools::Itertools;

use super::super::hints::{Doubt, sole_slip};
use super::super::notes::finding;
use super::super::values::{PYTHON_OWN_KEYWORDS, choices, input_named, must_be_set};
use super::super::{Across, Correction, Safety, SourceFinding};
use super::Walk;
use crate::check::inputs::{Setting, respelled};
use crate::check::value::RedactedValue;
use crate::check::{Advice, Finding, Risk};
use crate::diff::{self, Change, Rule};
use crate::schema::text::{clean_line, nearest};
use crate::schema::{self, Property, PropertyPath, Side, Type};
use crate::sdk::{Language, SdkNames};
use crate::source::{Call, Field, Location, Object, ReferenceId, Value, ValueKind, Word};

/// An object of the source, with its type.
#[derive(Clone, Copy)]
pub struct Holder<'p, 'a> {
    pub value: &'p Value,
    pub object: &'p Object,
    /// The types of its place, which may be unions.
    pub types: Across<Type<'a>>,
    pub objects: Across<schema::Object<'a>>,
    /// Whether it is known which variant it is.
    pub is_certain: bool,
    /// Whether the program gives it a type that is not that of its place.
    pub is_of_another_type: bool,
}

impl<'p, 'a> Walk<'_, 'p, 'a> {
    pub(super) fn fields(&mut self, holder: Holder<'p, 'a>) {
        let objects = holder.objects;
        let changes = objects.both().and_then(|(old, new)| self.judge.as_mut()?.changes(old.ty(), new.ty()));
        let changes = changes.unwrap_or_default();
        // The wire names, in either release, of the inputs that some branch sets.
        let mut set = Vec::new();
        for field in &holder.object.fields {
            let key = &*field.key.text;
            let found = objects.zip(self.owners).and_then(|(object, owner)| input_named(&owner.sdk, object, key));
            if self.call.is_some() {
                self.notes.count_input(field.key.at, true);
            }
            let inputs = match (found.old, found.new, objects.both()) {
                (None, None, _) => {
                    self.unknown_key(holder, field);
                    continue;
                }
                (Some(before), _, Some((old, new))) => match new.property(before.name()) {
                    Some(after) => self.kept(holder, field, before, after, &changes),
                    None => {
                        let after = respelled(before, old, new);
                        self.removed(holder, field, before, after, &changes);
                        Across { old: Some(before), new: after }
                    }
                },
                (None, Some(after), Some((old, new))) => {
                    let before = self.predecessor(after, old, new);
                    before.into_iter().for_each(|before| self.removed(holder, field, before, Some(after), &changes));
                    self.notes.keep(field.key.at);
                    Across { old: before, new: Some(after) }
                }
                _ => {
                    self.notes.keep(field.key.at);
                    found
                }
            };
            if choices(&field.value).next().is_some() {
                let named = found.iter().chain(inputs.iter()).map(Property::name);
                set.extend(named);
            }
            self.descend(field, inputs);
        }
        if let Some(gap) = holder.object.gap {
            self.call.into_iter().for_each(|_| self.notes.count_input(gap, false));
            return self.unchecked(gap, objects.map(|object| object.ty()));
        }
        let unset = changes.iter().filter(|change| !change.path.is_empty() && !set.contains(&&*change.path));
        unset.for_each(|change| self.unset(holder, change));
        self.missing(holder, &set);
    }

    fn descend(&mut self, field: &'p Field, inputs: Across<Property<'a>>) {
        let Some(input) = inputs.latest() else { return };
        self.trail.push((&field.key.text, field.key.at, input.name()));
        self.judge.iter_mut().for_each(|judge| judge.trail.push(input));
        self.value(&field.value, inputs.map(Property::ty));
        self.judge.iter_mut().for_each(|judge| _ = judge.trail.pop());
        self.trail.pop();
    }

    /// The old input that a new one is only another name for.
    fn predecessor(
        &self,
        after: Property<'a>,
        old: schema::Object<'a>,
        new: schema::Object<'a>,
    ) -> Option<Property<'a>> {
        let in_url = self.judge.as_ref()?.route.renamed_url_parameter.filter(|_| self.trail.is_empty());
        in_url.filter(|&(_, renamed)| renamed == after).map(|(before, _)| before).or_else(|| respelled(after, new, old))
    }

    fn judged(&mut self, holder: Holder<'p, 'a>, change: &Change, setting: Setting) -> Option<Finding> {
        let (old, new) = holder.objects.both()?;
        self.judge.as_mut()?.property(change, setting, old, new)
    }

    /// Judges an input that both releases have, and gives those in which its value is to be followed.
    fn kept(
        &mut self,
        holder: Holder<'p, 'a>,
        field: &Field,
        before: Property<'a>,
        after: Property<'a>,
        changes: &[Change],
    ) -> Across<Property<'a>> {
        self.notes.keep(field.key.at);
        let program = self.program;
        let fits = |input: Property| choices(&field.value).all(|choice| program.has_form(choice, input.ty()));
        let mut inputs = Across { old: Some(before), new: Some(after) };
        for change in changes.iter().filter(|change| change.path == before.name()) {
            // A value of the new type is right, whether the program has been upgraded or the old type took anything.
            let has_objects = || !after.ty().objects().is_empty();
            let is_retyped = change.rule == Rule::TypeReplaced || (change.rule == Rule::TypeNarrowed && has_objects());
            if is_retyped && fits(after) {
                return if change.rule == Rule::TypeNarrowed && !before.ty().objects().is_empty() {
                    inputs
                } else {
                    Across::new(after)
                };
            }
            if change.rule == Rule::TypeReplaced {
                inputs = Across::old(before);
            }
            for choice in choices(&field.value) {
                if let Some(finding) = self.judged(holder, change, Setting::Written(&program.redact(choice))) {
                    self.report(self.found(field.key.at, finding, &field.key.text));
                }
            }
        }
        inputs
    }

    /// `after` is the input's new name, if it only has another.
    fn removed(
        &mut self,
        holder: Holder<'p, 'a>,
        field: &Field,
        before: Property<'a>,
        after: Option<Property<'a>>,
        changes: &[Change],
    ) {
        self.notes.take(field.key.at);
        let is_null = choices(&field.value).next().is_none();
        let removal =
            changes.iter().find(|change| change.rule == Rule::PropertyRemoved && change.path == before.name());
        let finding = removal.and_then(|change| self.judged(holder, change, Setting::Written(&RedactedValue::Hidden)));
        let (Some(mut finding), Some((old, new)), Some(owner)) = (finding, holder.objects.both(), self.owners.new)
        else {
            return;
        };
        let key = &*field.key.text;
        if after.is_some() && input_named(&owner.sdk, new, key) == after {
            // The program needs no edit, or has had it, but the provider still meets a new input.
            finding.change.breaking = finding.risk == Some(Risk::Replace);
            finding.advice.retain(|advice| !matches!(advice, Advice::Respelled(_)));
            self.notes.keep(field.key.at);
            if finding.risk.is_some() && !is_null {
                let found = self.found(field.key.at, finding, before.name());
                self.report(SourceFinding { new_spelling: Some(self.spelling(key)), ..found });
            }
            return;
        }
        if is_null && !self.is_refused(holder, field) {
            return;
        }
        let renamed_parameter = self.judge.as_ref().and_then(|judge| judge.route.renamed_url_parameter);
        let renamed_parameter = renamed_parameter.filter(|&(lost, _)| lost == before && self.trail.is_empty());
        let guess = finding.change.likely_successor.as_deref();
        let sibling =
            guess.and_then(|path| new.property(path.names().next_back()?).filter(|own| *path == self.path(own.name())));
        let successor = after.or(renamed_parameter.map(|(_, after)| after)).or(sibling);
        // A dictionary that has the wire's name goes on having it.
        let has_wire_key = key == before.name() && owner.sdk.property(old, before) != key;
        let new_key =
            successor.map(|input| if has_wire_key { input.name().to_owned() } else { owner.sdk.property(new, input) });
        let new_spelling = match &new_key {
            Some(key) => Some(self.spelling(key)),
            None => guess.map(|path| spell_path(&owner.sdk, Side::Input, path)),
        };
        for advice in &mut finding.advice {
            if let (Advice::Respelled(name) | Advice::SetUrlParameter(name) | Advice::ImportAgain(name), Some(key)) =
                (advice, &new_key)
            {
                name.clone_from(key);
            }
        }
        let keys = || [&field.key].into_iter().chain(&field.other_keys);
        let is_taken = |key: &String| holder.object.fields.iter().any(|other| *other.key.text == **key);
        let (safety, corrections) = match new_key.filter(|key| !is_taken(key)) {
            Some(key) => {
                // Where the flags are not held, any new name may replace, and no other edit keeps the value.
                let is_at_risk = finding.risk.is_some() && !finding.replacement_unknown;
                let is_safe = after.is_some_and(|after| self.keeps_type(before, after)) && !is_at_risk;
                let respell = |word: &Word| Correction::Respell(word.at, key.clone());
                (if is_safe { Safety::Safe } else { Safety::Unsafe }, keys().map(respell).collect())
            }
            // To drop what has a new home would hide that it should go there.
            None if new_spelling.is_some() || !field.other_keys.is_empty() => (Safety::Unsafe, Vec::new()),
            None => {
                let is_idle = matches!(field.value.kind, ValueKind::Null) && field.entry.contains(field.value.at);
                (if is_idle { Safety::Safe } else { Safety::Unsafe }, vec![Correction::RemoveEntry(field.entry)])
            }
        };
        for word in keys() {
            let found =
                SourceFinding { new_spelling: new_spelling.clone(), ..self.found(word.at, finding.clone(), key) };
            self.report(found.fixed(self.fate.limit(safety), corrections.clone()));
        }
    }

    fn keeps_type(&self, before: Property, after: Property) -> bool {
        let Some((old, new)) = self.owners.map(|owner| owner.sdk.member).both() else { return false };
        let changes = diff::properties((old, Some(before)), (new, Some(after)), Side::Input);
        !changes.iter().any(|change| change.path.is_empty() && change.rule == Rule::TypeReplaced)
    }

    /// Judges a change to an input that the program leaves to the SDK.
    fn unset(&mut self, holder: Holder<'p, 'a>, change: &Change) {
        use Rule::*;
        let inputs = holder.objects.and_then(|object| object.property(&change.path));
        let is_about_default = matches!(change.rule, DefaultChanged | ConstantChanged | ConstantToggled)
            || (change.rule == OptionalAdded && inputs.iter().any(|input| input.value().is_some()));
        // YAML has no SDK to fill anything in.
        let is_filled_in = self.program.language() != Language::Yaml;
        let default = inputs.old.and_then(Property::value).filter(|_| is_filled_in);
        let bears = is_about_default || matches!(change.rule, RequiredDefaultRemoved | NowRequired);
        if (is_about_default && !is_filled_in) || (default.is_some() && !bears) {
            return;
        }
        let default = default.map(|default| RedactedValue::of_literal(&default.to_json()));
        let Some(mut finding) = self.judged(holder, change, default.as_ref().map_or(Setting::Unset, Setting::Sent))
        else {
            return;
        };
        finding.advice.retain(|advice| *advice != Advice::AtDefault);
        let Some(((input, object), owner)) = inputs.zip(holder.objects).zip(self.owners).latest() else { return };
        self.report(self.found(self.place_of(holder), finding, &owner.sdk.property(object, input)));
    }

    fn missing(&mut self, holder: Holder<'p, 'a>, set: &[&str]) {
        // An object that reaches no call may be filled in further, unless it is of a Python class.
        let may_grow = self.call.is_none() && !self.is_python_class(holder);
        let Some(object) = holder.objects.latest().filter(|_| holder.is_certain && !may_grow) else { return };
        let owner = self.owner(holder.objects);
        let is_needed =
            |input: &Property| holder.objects.iter().all(|own| own.property(input.name()).is_some_and(must_be_set));
        for input in
            object.properties().filter(|input| input.is_required() && !set.contains(&input.name())).filter(is_needed)
        {
            let mut finding = finding(Rule::MissingInput, Some(Side::Input), self.path(input.name()));
            finding.change.breaking = owner.is_sure;
            let found = self.found(self.place_of(holder), finding, &owner.sdk.property(object, input));
            self.notes.findings.push(found);
        }
    }

    fn unknown_key(&mut self, holder: Holder<'p, 'a>, field: &Field) {
        let key = &*field.key.text;
        let Some(object) = holder.objects.latest() else { return };
        let owner = self.owner(holder.objects);
        let language = self.program.language();
        let is_parameter =
            language == Language::Python && object.name().is_empty() && PYTHON_OWN_KEYWORDS.contains(&key);
        let has_it = |(ty, owner): (Type<'a>, &super::Owner<'a>)| {
            ty.objects().into_iter().any(|variant| input_named(&owner.sdk, variant, key).is_some())
        };
        let is_refused = self.is_refused(holder, field);
        let is_of_another_variant = !holder.is_certain && holder.types.zip(self.owners).iter().any(has_it);
        if is_parameter || is_of_another_variant || (!is_refused && choices(&field.value).next().is_none()) {
            return;
        }
        let is_set = |spelling: &String| holder.object.fields.iter().any(|other| *other.key.text == **spelling);
        let spellings = object.properties().map(|input| owner.sdk.property(object, input)).filter(|own| !is_set(own));
        let mut near = nearest(key, spellings, |spelling| spelling.as_str());
        let slip = sole_slip(key, &near);
        if !is_refused {
            near = Vec::from_iter(slip.clone());
        }
        let mut finding = finding(Rule::UnknownInput, Some(Side::Input), self.path(&clean_line(key)));
        finding.change.breaking = is_refused;
        finding.advice.extend((!near.is_empty()).then_some(Advice::DidYouMean(near)));
        let respell = |word: &Word| Some(Correction::Respell(word.at, slip.clone()?));
        let corrections = [&field.key].into_iter().chain(&field.other_keys).filter_map(respell).collect();
        let found = SourceFinding { new_spelling: slip, ..self.found(field.key.at, finding, key) };
        let mut doubt = Doubt::new(found.fixed(Some(Safety::Unsafe), corrections), owner);
        doubt.is_refused = is_refused;
        // What only picks a resource out is often given all that the program knows of it, and loses nothing by that.
        let is_lookup = owner.sdk.is_function() || object.properties().map(Property::name).eq(["id"]);
        // An instance of a class that is spread brings its private fields along.
        doubt.needs_evidence = !is_refused && (is_lookup || key.starts_with('_'));
        doubt.may_break = owner.is_sure && !holder.is_of_another_type;
        self.notes.doubts.push(doubt);
    }

    /// Whether a key that the type lacks is an error in itself. TypeScript takes any wider object but a literal that
    /// is written for the place, and Python any dictionary, and the keys of those may be there for another use.
    fn is_refused(&self, holder: Holder, field: &Field) -> bool {
        let at = holder.value.at;
        let is_annotated = |ty: Location| {
            let between = Location { start: ty.end, end: at.start, ..at };
            let is_sign = |c: char| c.is_whitespace() || "=[]>(".contains(c);
            ty.file == at.file && ty.end <= at.start && self.program.text(between).chars().all(is_sign)
        };
        // A literal in the call itself, unless a function returns it or the callee is a parameter.
        let is_in_call = |call: &Call| {
            let start = self.trail.last().map_or(call.at.start, |&(_, key, _)| key.end);
            let before = self.program.text(Location { start, end: at.start, ..at });
            let open_brackets = before.matches('(').count().saturating_sub(before.matches(')').count());
            call.at.contains(at)
                && call.at.contains(self.program.uses[call.callee].at)
                && open_brackets <= usize::from(self.trail.is_empty())
        };
        let is_for_the_place = self.call.is_some_and(is_in_call)
            || holder.object.ty.is_some_and(|ty| is_annotated(self.program.uses[ty].at));
        match self.program.language() {
            _ if holder.is_of_another_type => false,
            Language::Python if self.is_python_class(holder) => true,
            Language::Python | Language::TypeScript => is_for_the_place && at.contains(field.key.at),
            _ => true,
        }
    }

    /// Whether the fields are the keyword arguments of something in the SDK.
    fn is_python_class(&self, holder: Holder) -> bool {
        let is_called = |ty: ReferenceId| holder.value.at.contains(self.program.uses[ty].at);
        self.program.language() == Language::Python
            && (holder.objects.iter().any(|object| object.name().is_empty()) || holder.object.ty.is_some_and(is_called))
    }

    /// What to underline for an input that is not there.
    fn place_of(&self, holder: Holder) -> Location {
        match self.call {
            Some(call) if self.trail.is_empty() => self.program.uses[call.callee].at,
            _ => holder.value.at,
        }
    }
}

/// A path of wire names as the language spells it.
pub fn spell_path(sdk: &SdkNames, side: Side, path: &PropertyPath) -> String {
    let mut ty = Some(sdk.member.side(side));
    let spell = |name: &str| {
        let mut holders = ty.into_iter().flat_map(Type::objects);
        let found = holders.find_map(|holder| Some((holder, holder.property(name)?)));
        ty = found.map(|(_, property)| property.ty());
        found.map_or_else(|| name.to_owned(), |(holder, property)| sdk.property(holder, property))
    };
    path.names().map(spell).join(".")
}
