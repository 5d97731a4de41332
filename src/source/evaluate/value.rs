//! What the evaluator knows of a value.

use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use foldhash::HashSet;

use super::declared::Record;
use super::memory::{ListId, ObjectId, ScopeId};
use crate::source::modules::ModulePath;
use crate::source::syntax::{Function, Name};
use crate::source::{ImportId, Location, Read, ReferenceId, SdkPath};

/// Past this many choices, the rest are one unknown choice.
const MOST_CHOICES: usize = 512;

#[derive(Clone)]
pub struct Value<'p> {
    pub at: Location,
    pub kind: Kind<'p>,
}

#[derive(Clone)]
pub enum Kind<'p> {
    /// A variable or a field that has not been set.
    Absent,
    Null,
    Text(&'p str),
    Number(f64),
    Boolean(bool),
    Computed,
    Unknown,
    List(ListId),
    Object(ObjectId),
    /// Two or more, none of them another `OneOf`.
    OneOf(Rc<[Value<'p>]>),
    /// Several where a method is overloaded.
    Function(Rc<[Closure<'p>]>),
    Class(ClassId),
    /// An object of which only the declared type is known.
    Record(Rc<Record<'p>>),
    /// Only a variable holds this, until it is looked up.
    Alias(usize),
    Module(ModulePath<'p>),
    /// Words that may start a full name in the SDK, such as `com.pulumi`.
    Qualifier(Rc<[Name<'p>]>),
    /// A dotted name in the SDK that may go on, with the import of its first word.
    Path(Rc<SdkPath>, Option<ImportId>),
    Reference(ReferenceId),
    /// What the SDK returned, or a part of that.
    Output(Rc<Read>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassId(pub usize);

#[derive(Clone)]
pub struct Closure<'p> {
    pub function: &'p Function<'p>,
    pub scope: ScopeId,
    /// For a method: the class that declares it, and the instance or the class that it is called on.
    pub owner: Option<(ClassId, Value<'p>)>,
}

impl<'p> Kind<'p> {
    pub fn at(self, at: Location) -> Value<'p> {
        Value { at, kind: self }
    }
}

impl<'p> Value<'p> {
    pub fn unknown(at: Location) -> Self {
        Kind::Unknown.at(at)
    }

    /// Whether it is certainly unset or null.
    pub fn is_nothing(&self) -> bool {
        self.choices().iter().all(|choice| matches!(choice.kind, Kind::Absent | Kind::Null))
    }

    pub fn is_absent(&self) -> bool {
        self.choices().iter().all(|choice| matches!(choice.kind, Kind::Absent))
    }

    pub fn choices(&self) -> &[Self] {
        match &self.kind {
            Kind::OneOf(choices) => choices,
            _ => std::slice::from_ref(self),
        }
    }

    /// Any of the values. It is unknown if there are none.
    pub fn one_of(at: Location, values: impl IntoIterator<Item = Self>) -> Self {
        let mut values = values.into_iter().peekable();
        let Some(first) = values.next() else { return Self::unknown(at) };
        if values.peek().is_none() {
            return first;
        }
        let mut seen = HashSet::default();
        let mut choices = Vec::new();
        for value in [first].into_iter().chain(values) {
            choices.extend(value.choices().iter().filter(|choice| seen.insert(choice.identity())).cloned());
            if choices.len() > MOST_CHOICES {
                choices.truncate(MOST_CHOICES - 1);
                choices.push(Self::unknown(at));
                break;
            }
        }
        if choices.len() == 1 { choices.remove(0) } else { Kind::OneOf(choices.into()).at(at) }
    }

    /// Equal for values that a check cannot tell apart.
    fn identity(&self) -> (Discriminant<Kind<'p>>, Location, usize) {
        let (at, id) = match &self.kind {
            Kind::Absent | Kind::Computed | Kind::Unknown => Default::default(),
            Kind::List(ListId(id)) | Kind::Object(ObjectId(id)) | Kind::Class(ClassId(id)) => {
                (Location::default(), *id)
            }
            Kind::Record(record) => (Location::default(), Rc::as_ptr(record).addr()),
            Kind::Reference(id) => (self.at, id.0),
            Kind::Output(read) => (self.at, read.of.0),
            Kind::Path(path, _) => (self.at, Rc::as_ptr(path).addr()),
            Kind::Function(closures) => (self.at, Rc::as_ptr(closures).addr()),
            _ => (self.at, 0),
        };
        (discriminant(&self.kind), at, id)
    }
}
