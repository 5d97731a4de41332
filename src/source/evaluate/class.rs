//! The program's own classes.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::Evaluator;
use super::call::Arguments;
use super::memory::{ObjectId, Role, ScopeId};
use super::value::{ClassId, Closure, Kind, Value};
use crate::sdk::Language;
use crate::source::syntax::{self, Expr, Function, Name};

pub struct Class<'p> {
    /// Each declaration of it, with the scope that it stands in.
    parts: Vec<(&'p syntax::Class<'p>, ScopeId)>,
    methods: HashMap<&'p str, Vec<(&'p Function<'p>, ScopeId)>>,
    /// The fields whose first values have not been worked out yet.
    pending: HashMap<&'p str, (&'p Expr<'p>, ScopeId)>,
    /// Its nested classes, and the first values of its fields, which all instances share.
    statics: ObjectId,
    bases: Option<Vec<Value<'p>>>,
    last_instance: Option<ObjectId>,
}

impl<'p> Evaluator<'p> {
    pub(super) fn declare_class(&mut self, part: &'p syntax::Class<'p>, scope: ScopeId) {
        let home = self.home(scope);
        let namesake = self.memory.variable(home, part.name.text).map(|cell| &self.memory.get(cell).kind);
        let earlier = match namesake {
            Some(&Kind::Class(class)) if self.language != Language::Python => Some(class),
            _ => None,
        };
        let class = self.add_part(earlier, part, scope);
        self.memory.declare(home, part.name.text, Kind::Class(class).at(part.name.at));
    }

    fn add_part(&mut self, class: Option<ClassId>, part: &'p syntax::Class<'p>, scope: ScopeId) -> ClassId {
        let id = class.unwrap_or_else(|| {
            let (parts, methods, pending) = Default::default();
            let statics = self.memory.new_object(part.name.at);
            self.classes.push(Class { parts, methods, pending, statics, bases: None, last_instance: None });
            self.calls.uncalled_classes.push(ClassId(self.classes.len() - 1));
            ClassId(self.classes.len() - 1)
        });
        let inside = self.memory.new_scope(Some(scope), Role::Method(id, Kind::Class(id).at(part.name.at)));
        let class = &mut self.classes[id.0];
        class.parts.push((part, scope));
        for (name, value) in &part.fields {
            class.pending.entry(name.text).or_insert((value, inside));
        }
        for (name, method) in &part.methods {
            class.methods.entry(name.text).or_default().push((method, scope));
        }
        for nested in &part.nested {
            let value = Kind::Class(self.add_part(None, nested, inside)).at(nested.name.at);
            self.memory.set_field(self.statics(id), nested.name, nested.name.at, value);
        }
        id
    }

    pub(super) fn statics(&self, class: ClassId) -> ObjectId {
        self.classes[class.0].statics
    }

    fn bases(&mut self, class: ClassId) -> Vec<Value<'p>> {
        if self.classes[class.0].bases.is_none() {
            self.classes[class.0].bases = Some(Vec::new());
            let parts = self.classes[class.0].parts.clone().into_iter();
            let bases = parts.flat_map(|(part, scope)| part.bases.iter().map(move |base| (base, scope)));
            self.classes[class.0].bases = Some(bases.map(|(base, scope)| self.evaluate(base, scope)).collect());
        }
        self.classes[class.0].bases.clone().unwrap_or_default()
    }

    /// A class and then its ancestors among the program's own, the nearest first.
    fn ancestry(&mut self, class: ClassId) -> Vec<ClassId> {
        const MOST_ANCESTORS: usize = 32;
        let mut classes = vec![class];
        let mut position = 0;
        while let Some(&class) = classes.get(position).filter(|_| classes.len() < MOST_ANCESTORS) {
            for base in self.bases(class) {
                if let Kind::Class(base) = base.kind
                    && !classes.contains(&base)
                {
                    classes.push(base);
                }
            }
            position += 1;
        }
        classes
    }

    /// A member of `this`, as code inside `class` sees it.
    pub(super) fn own_member(&mut self, class: ClassId, this: &Value<'p>, name: Name<'p>) -> Option<Value<'p>> {
        match this.kind {
            Kind::Object(object) => {
                let class = self.memory[object].class.unwrap_or(class);
                let is_member =
                    self.memory.field(object, name.text).is_some() || self.class_member(class, this, name).is_some();
                is_member.then(|| self.field(object, name))
            }
            _ => self.class_member(class, this, name),
        }
    }

    /// A method or a field's first value, which may be inherited.
    pub(super) fn class_member(&mut self, class: ClassId, this: &Value<'p>, name: Name<'p>) -> Option<Value<'p>> {
        self.ancestry(class).into_iter().find_map(|class| self.declared_member(class, this, name))
    }

    /// `super.name`
    pub(super) fn inherited_member(&mut self, class: ClassId, this: &Value<'p>, name: Name<'p>) -> Option<Value<'p>> {
        self.ancestry(class).into_iter().skip(1).find_map(|class| self.declared_member(class, this, name))
    }

    fn declared_member(&mut self, class: ClassId, this: &Value<'p>, name: Name<'p>) -> Option<Value<'p>> {
        if let Some(methods) = self.classes[class.0].methods.get(name.text) {
            let closure = |&(function, scope)| Closure { function, scope, owner: Some((class, this.clone())) };
            return Some(Kind::Function(methods.iter().map(closure).collect()).at(name.at));
        }
        self.initialize(class, name);
        Some(self.memory.get(self.memory.field(self.statics(class), name.text)?).clone())
    }

    fn initialize(&mut self, class: ClassId, field: Name<'p>) {
        if self.depth < super::MAX_DEPTH
            && let Some((value, scope)) = self.classes[class.0].pending.remove(field.text)
        {
            let value = self.evaluate(value, scope);
            self.memory.initialize_field(self.statics(class), field, value);
        }
    }

    pub(super) fn adopt(&mut self, object: ObjectId, class: ClassId) {
        self.memory[object].class.get_or_insert(class);
        for class in self.ancestry(class) {
            self.classes[class.0].last_instance = Some(object);
        }
    }

    pub(super) fn instantiate(&mut self, class: ClassId, arguments: &Arguments<'p>) -> Value<'p> {
        let object = self.memory.new_object(arguments.at);
        self.adopt(object, class);
        let instance = Kind::Object(object).at(arguments.at);
        let ancestry = self.ancestry(class);
        if !self.construct(&ancestry, &instance, arguments) {
            self.construct_outside(&ancestry, arguments);
            // A dataclass or a record takes its fields. Their order is certain only without a base.
            let parts =
                self.classes[class.0].parts.iter().filter(|_| ancestry.len() == 1 && arguments.positional.is_exact);
            let fields = parts.flat_map(|(part, _)| &part.fields);
            for ((name, _), value) in fields.zip(&arguments.positional.items) {
                self.memory.set_field(object, *name, name.at, value.clone());
            }
            arguments.named.iter().for_each(|named| self.spread(object, named, arguments.at));
        }
        instance
    }

    /// `super(…)` in a constructor of `class`.
    pub(super) fn construct_base(&mut self, class: ClassId, this: &Value<'p>, arguments: &Arguments<'p>) {
        let ancestry = self.ancestry(class);
        if !self.construct(&ancestry[1..], this, arguments) {
            self.construct_outside(&ancestry, arguments);
        }
    }

    fn constructors(&self, class: ClassId, this: &Value<'p>) -> Vec<Closure<'p>> {
        let parts = self.classes[class.0].parts.iter();
        let all = parts.flat_map(|&(part, scope)| part.constructors.iter().map(move |function| (function, scope)));
        all.map(|(function, scope)| Closure { function, scope, owner: Some((class, this.clone())) }).collect()
    }

    /// Runs the constructor of the first of `classes` that has one, and says whether any has.
    fn construct(&mut self, classes: &[ClassId], this: &Value<'p>, arguments: &Arguments<'p>) -> bool {
        let found = classes.iter().map(|&class| self.constructors(class, this)).find(|all| !all.is_empty());
        found.map(|overloads| self.call_overloaded(&overloads, arguments)).is_some()
    }

    /// A class can extend a resource of the SDK.
    fn construct_outside(&mut self, ancestry: &[ClassId], arguments: &Arguments<'p>) {
        for base in ancestry.iter().flat_map(|&class| self.bases(class)).collect_vec() {
            if let Kind::Reference(base) = base.kind {
                self.call_sdk(base, arguments);
            }
        }
    }

    /// Walks the constructors, fields and methods that nothing has called.
    pub(super) fn run_uncalled_members(&mut self, class: ClassId) {
        let parts = self.classes[class.0].parts.clone();
        let at = self.memory[self.statics(class)].at;
        self.bases(class);
        let instance = self.classes[class.0].last_instance.unwrap_or_else(|| {
            let object = self.memory.new_object(at);
            self.memory[object].class = Some(class);
            object
        });
        let this = Kind::Object(instance).at(at);
        self.constructors(class, &this).iter().for_each(|constructor| self.run_if_uncalled(constructor));
        let mut seen = HashSet::default();
        for (part, scope) in parts {
            for (name, value) in &part.fields {
                self.initialize(class, *name);
                // Only one of two fields with the same name was pending.
                if !seen.insert(name.text) {
                    self.evaluate(value, scope);
                }
            }
            for (_, function) in &part.methods {
                self.run_if_uncalled(&Closure { function, scope, owner: Some((class, this.clone())) });
            }
        }
    }
}
