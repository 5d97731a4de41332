//! Writes down each use of the SDK as the evaluator meets it.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::Evaluator;
use super::call::Arguments;
use super::expression::output_of;
use super::memory::ObjectId;
use super::value::{Kind, Value};
use crate::schema::text::is_same_name;
use crate::sdk::Language;
use crate::source::syntax::{self, Name};
use crate::source::{
    Binding, Call, Field, Import, ImportId, Location, Object, Options, Read, Reference, ReferenceId, SdkPath, Uses,
    ValueKind, Word, uses,
};

/// Real inputs and outputs nest some 15 deep. What lies below this is unknown.
const MAX_VALUE_DEPTH: usize = 64;

pub struct Recorder {
    uses: Uses,
    references: HashMap<(Location, Rc<SdkPath>), ReferenceId>,
    reads: HashSet<Rc<Read>>,
    /// For each call, the function in which it was reached with unknown arguments, if it was.
    assumptions: Vec<Option<Location>>,
    typed_objects: Vec<ObjectId>,
    typed_places: HashSet<Location>,
    /// The typed objects that have been written out at the end, for those that hold them to share.
    final_objects: HashMap<ObjectId, Arc<Object>>,
    /// How many more values may be written out, in all and for one call. Shared parts are written
    /// each time, so ten lists that each hold the last ten times would never end.
    values_left: usize,
    most_per_call: usize,
}

impl Recorder {
    /// `size` is that of the program, in bytes.
    pub fn new(language: Language, size: usize) -> Self {
        let (imports, references, calls, typed_objects, reads, shared_keys, outlines, unparsed) = Default::default();
        Self {
            uses: Uses { language, imports, references, calls, typed_objects, reads, shared_keys, outlines, unparsed },
            references: HashMap::default(),
            reads: HashSet::default(),
            assumptions: Vec::new(),
            typed_objects: Vec::new(),
            typed_places: HashSet::default(),
            final_objects: HashMap::default(),
            values_left: 500_000 + size * 2,
            most_per_call: 10_000 + size / 2,
        }
    }

    pub fn import(&mut self, import: &syntax::Import, path: SdkPath) -> ImportId {
        let binding = import.local.map_or(Binding::Open, |local| Binding::Named(local.into()));
        self.uses.imports.push(Import { path, binding, statement: import.statement, item: import.item });
        ImportId(self.uses.imports.len() - 1)
    }

    pub fn reference(
        &mut self,
        path: &Rc<SdkPath>,
        at: Location,
        head: Location,
        import: Option<ImportId>,
    ) -> ReferenceId {
        *self.references.entry((at, Rc::clone(path))).or_insert_with(|| {
            self.uses.references.push(Reference { path: (**path).clone(), at, head, import });
            ReferenceId(self.uses.references.len() - 1)
        })
    }

    pub fn path(&self, reference: ReferenceId) -> &SdkPath {
        &self.uses[reference].path
    }

    /// One attribute further.
    pub fn read(&mut self, holder: &Read, name: Name) -> Option<Rc<Read>> {
        if holder.path.len() >= MAX_VALUE_DEPTH {
            return None;
        }
        let read = Rc::new(Read { of: holder.of, path: holder.path.iter().cloned().chain([name.into()]).collect() });
        if self.reads.insert(Rc::clone(&read)) {
            self.uses.reads.push((*read).clone());
        }
        Some(read)
    }

    pub fn share_key(&mut self, key: Name) {
        self.uses.shared_keys.insert(key.at);
    }

    /// Of the objects that one place makes, the first stands for all.
    pub fn typed_object(&mut self, object: ObjectId, at: Location) {
        if self.typed_places.insert(at) {
            self.typed_objects.push(object);
        }
    }
}

impl<'p> Evaluator<'p> {
    pub(super) fn call_sdk(&mut self, callee: ReferenceId, arguments: &Arguments<'p>) -> Value<'p> {
        let at = arguments.at;
        let path = self.recorder.path(callee);
        let is_python = self.language == Language::Python;
        if is_python && self.is_python_type(path, arguments) {
            let only_named =
                arguments.named.clone().filter(|_| arguments.get(0).is_none() && arguments.positional.is_exact);
            let object = only_named.unwrap_or_else(|| self.keywords(arguments, 0));
            self.give_type(&object, &Kind::Reference(callee).at(at));
            return object;
        }
        // Go's first argument is the context, so a call with only a text converts it to an enum.
        if let (Language::Go, [text @ Value { kind: Kind::Text(_), .. }]) =
            (self.language, &arguments.positional.items[..])
        {
            return text.clone();
        }
        let name_position = usize::from(self.language == Language::Go);
        let is_constructor = path.is_constructor(self.language);
        let inputs_position = name_position + usize::from(is_constructor);
        let keywords = self.keywords(arguments, inputs_position);
        let mut take = |name: &'static str| {
            let Kind::Object(object) = keywords.kind else { return None };
            let field = self.memory[object].fields.iter().find(|field| field.key.text == name)?;
            let found = (self.memory.get(field.cell).clone(), field.entry);
            self.remove_member(&keywords, name);
            Some(found)
        };
        let (name, inputs, options) = match (is_python, is_constructor) {
            (true, true) => (take("resource_name").filter(|_| arguments.get(0).is_none()), take("args"), take("opts")),
            (true, false) => (None, None, take("opts")),
            (false, _) => (take("name"), take("args"), take("options")),
        };
        let is_certain = |position| arguments.positional.is_exact || position < arguments.places.len();
        let positional = |position| match arguments.get(position) {
            _ if !is_certain(position) => Some(Value::unknown(at)),
            argument => argument.cloned(),
        };
        let name = name.map(|(name, _)| name).or_else(|| positional(name_position).filter(|_| is_constructor));
        let inputs = inputs.map(|(inputs, _)| inputs).or_else(|| positional(inputs_position));
        let inputs = match inputs.filter(|inputs| !inputs.is_nothing()) {
            // Python's second argument is the inputs or the options, and a function's are its inputs one by one.
            Some(inputs) if !is_python || (is_constructor && !self.has_keywords(&keywords)) => inputs,
            _ if is_python => keywords,
            _ => self.merged(at, &[]),
        };
        let last_place = arguments.places.get(inputs_position + 1..).and_then(<[_]>::last).copied();
        let mut call = Call {
            callee,
            at,
            name: name.and_then(|name| if let Kind::Text(text) = name.kind { Some(text.into()) } else { None }),
            inputs: self.export(&inputs),
            options: Options { at: options.as_ref().map(|&(_, entry)| entry).or(last_place), ..Options::default() },
        };
        let others = arguments.positional.items.iter().skip(inputs_position + 1);
        others
            .chain(options.as_ref().map(|(options, _)| options))
            .for_each(|given| self.read_options(given, &mut call.options, 0));
        self.recorder.uses.calls.push(call);
        self.recorder.assumptions.push(self.calls.assumed);
        output_of(callee, at)
    }

    /// The types that a function takes have no `Args` in their names. Unlike a resource, they are given no name.
    fn is_python_type(&self, path: &SdkPath, arguments: &Arguments<'p>) -> bool {
        let [name] = &path.names[..] else { return false };
        let has_only_inputs = match arguments.named {
            Some(Value { kind: Kind::Object(named), .. }) => {
                self.memory[named].gap.is_none() && self.memory.field(named, "resource_name").is_none()
            }
            _ => false,
        };
        let is_nameless = has_only_inputs && arguments.get(0).is_none() && arguments.positional.is_exact;
        name.text.ends_with("Args")
            || name.text.ends_with("Dict")
            || (is_nameless && path.is_constructor(self.language))
    }

    /// The named arguments as a new object, which has a gap if more than `expected` are not named.
    fn keywords(&mut self, arguments: &Arguments<'p>, expected: usize) -> Value<'p> {
        let object = self.merged(arguments.at, arguments.named.as_slice());
        if arguments.get(expected).is_some() || !arguments.positional.is_exact {
            self.escape(&object, arguments.places.get(expected).copied().unwrap_or(arguments.at));
        }
        object
    }

    fn has_keywords(&self, keywords: &Value) -> bool {
        let Kind::Object(object) = keywords.kind else { return false };
        self.memory[object].fields.iter().any(|field| !self.memory.get(field.cell).is_absent())
    }

    /// Options that were merged, or that Go takes one by one, are a list of objects.
    fn read_options(&mut self, given: &Value<'p>, options: &mut Options, depth: usize) {
        for choice in given.choices() {
            match choice.kind {
                Kind::Absent | Kind::Null => {}
                Kind::List(_) if depth < 4 => {
                    self.items(choice).iter().for_each(|item| self.read_options(item, options, depth + 1));
                }
                Kind::Object(object) => {
                    options.is_incomplete |= self.memory[object].gap.is_some();
                    for field in self.memory[object].fields.clone() {
                        self.read_option(field.key.text, &self.memory.get(field.cell).clone(), options);
                    }
                }
                _ => options.is_incomplete = true,
            }
        }
    }

    fn read_option(&mut self, key: &str, value: &Value<'p>, options: &mut Options) {
        let texts = if is_same_name(key, "ignoreChanges") {
            &mut options.ignore_changes
        } else if is_same_name(key, "replaceOnChanges") {
            &mut options.replace_on_changes
        } else if is_same_name(key, "aliases") {
            &mut options.aliases
        } else {
            options.retain_on_delete |=
                is_same_name(key, "retainOnDelete") && matches!(value.kind, Kind::Boolean(true));
            return;
        };
        // Java takes one of them without a list.
        let is_list = value.choices().iter().any(|choice| matches!(choice.kind, Kind::List(_)));
        let items = if is_list { self.items(value) } else { vec![value.clone()] };
        for item in items.iter().flat_map(Value::choices) {
            let text = match item.kind {
                Kind::Object(alias) => {
                    let ty = self.memory[alias].fields.iter().find(|field| is_same_name(field.key.text, "type"));
                    let Some(ty) = ty else { continue };
                    self.memory.get(ty.cell)
                }
                _ => item,
            };
            match text.kind {
                Kind::Text(known) => texts.push(Word { text: known.into(), at: text.at }),
                _ => options.is_incomplete |= !text.is_nothing(),
            }
        }
    }

    fn export(&mut self, value: &Value<'p>) -> uses::Value {
        let allowed = self.recorder.most_per_call.min(self.recorder.values_left);
        let mut left = allowed;
        let exported = self.exported(value, 0, &mut left);
        self.recorder.values_left -= allowed - left;
        exported
    }

    fn exported(&mut self, value: &Value<'p>, depth: usize, left: &mut usize) -> uses::Value {
        *left = left.saturating_sub(1);
        let kind = match &value.kind {
            Kind::Absent | Kind::Null => ValueKind::Null,
            Kind::Text(text) => ValueKind::Text((*text).into()),
            Kind::Number(number) => ValueKind::Number(*number),
            Kind::Boolean(boolean) => ValueKind::Boolean(*boolean),
            Kind::Computed => ValueKind::Computed,
            Kind::Reference(reference) => ValueKind::Constant(*reference),
            _ if depth >= MAX_VALUE_DEPTH || *left == 0 => ValueKind::Unknown,
            Kind::OneOf(choices) => {
                ValueKind::OneOf(choices.iter().map(|choice| self.exported(choice, depth, left)).collect())
            }
            &Kind::List(list) => {
                let items = self.memory[list].items.clone();
                ValueKind::List(items.iter().map(|item| self.exported(item, depth + 1, left)).collect())
            }
            &Kind::Object(object) if self.memory[object].class.is_none() => {
                let known = self.recorder.final_objects.get(&object).cloned();
                ValueKind::Object(known.unwrap_or_else(|| Arc::new(self.exported_object(object, depth + 1, left))))
            }
            Kind::Record(_) => {
                let object = self.merged(value.at, std::slice::from_ref(value));
                return self.exported(&object, depth, left);
            }
            _ => ValueKind::Unknown,
        };
        uses::Value { at: value.at, kind }
    }

    fn exported_object(&mut self, object: ObjectId, depth: usize, left: &mut usize) -> Object {
        let fields = self.memory[object].fields.clone().into_iter().filter_map(|field| {
            let mut value = Some(self.memory.get(field.cell)).filter(|value| !value.is_absent())?.clone();
            // Conditions are not weighed, so a null from elsewhere may be one that the program tests for first.
            if value.is_nothing() && !field.entry.contains(value.at) {
                value = Value::one_of(field.entry, [value, Value::unknown(field.entry)]);
            }
            let other_keys = field.other_keys.iter().filter(|key| key.at != field.key.at).unique_by(|key| key.at);
            Some(Field {
                key: field.key.into(),
                other_keys: other_keys.map(|&key| key.into()).collect(),
                entry: field.entry,
                value: self.exported(&value, depth, left),
            })
        });
        Object { fields: fields.collect(), ty: self.memory[object].ty, gap: self.memory[object].gap }
    }

    pub(super) fn into_uses(mut self) -> Uses {
        for object in std::mem::take(&mut self.recorder.typed_objects) {
            let exported = self.export(&Kind::Object(object).at(self.memory[object].at));
            if let ValueKind::Object(written) = &exported.kind {
                self.recorder.final_objects.insert(object, Arc::clone(written));
            }
            self.recorder.uses.typed_objects.push(exported);
        }
        let Recorder { mut uses, assumptions, .. } = self.recorder;
        let mut assumptions = assumptions.into_iter();
        uses.calls
            .retain(|_| !assumptions.next().flatten().is_some_and(|function| self.calls.has_known_callers(function)));
        uses
    }
}
