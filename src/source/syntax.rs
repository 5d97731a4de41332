//! The one small language that each real one is lowered to. It keeps what moves values around, and
//! every name. What it has no word for becomes [`Kind::Unknown`], which still keeps the parts inside.

use std::borrow::Cow;

use super::Location;

/// One file.
#[derive(Debug, Default)]
pub struct Unit<'t> {
    /// In Go, C# and Java, what a file declares at its top is seen by others without an import.
    pub body: Vec<Statement<'t>>,
    pub imports: Vec<Import<'t>>,
    /// The first namespace of a C# file, or Java's package.
    pub namespace: &'t str,
}

/// An identifier, or a part of a string that serves as one.
#[derive(Clone, Copy, Debug)]
pub struct Name<'t> {
    pub text: &'t str,
    pub at: Location,
}

#[derive(Debug)]
pub struct Import<'t> {
    /// The module, split at each `.` in Python, C# and Java, and at each `/` in TypeScript and Go.
    /// Each leading dot of a relative import in Python is a name, `.`.
    pub module: Vec<Name<'t>>,
    /// What is taken from it, in Python and TypeScript.
    pub member: Option<Name<'t>>,
    /// The name that it gets, or `None` if it opens the module.
    pub local: Option<Name<'t>>,
    /// Python's `import a.b` names the module `a.b`, but binds `a`.
    pub binds_first_name: bool,
    /// C#'s `global using`.
    pub is_global: bool,
    pub statement: Location,
    /// The part of the statement that is about this import alone.
    pub item: Location,
}

#[derive(Debug)]
pub enum Statement<'t> {
    Evaluate(Expr<'t>),
    /// Makes variables of the enclosing block.
    Declare(Pattern<'t>, Expr<'t>),
    /// To a name, a member or an item. In Python an unknown name becomes a variable of the function.
    Assign {
        target: Expr<'t>,
        value: Expr<'t>,
        at: Location,
    },
    /// Of a member or an item.
    Delete(Expr<'t>),
    /// A named function, which is seen throughout its block.
    Function(Name<'t>, Function<'t>),
    Class(Class<'t>),
    /// A name for a type, which is seen throughout its block.
    Alias(Name<'t>, Expr<'t>),
    /// Exactly one of the blocks runs, so an `if` without `else` has an empty one. The condition is
    /// a statement of its own, before this.
    Branch(Vec<Block<'t>>),
    /// The body runs any number of times. `each` gets the items of a list, or the values of a map.
    Loop {
        each: Option<(Pattern<'t>, Expr<'t>)>,
        body: Block<'t>,
    },
    /// A block with a scope of its own.
    Scope(Block<'t>),
    /// Go returns its first value only, since the others are mostly errors.
    Return(Expr<'t>),
    /// `throw`, `raise` or `panic`.
    Throw,
}

pub type Block<'t> = Vec<Statement<'t>>;

#[derive(Debug)]
pub enum Pattern<'t> {
    Name(Name<'t>),
    /// `[a, b]` or `a, b`
    Items(Vec<Pattern<'t>>),
    /// `{ a, b: c, ...rest }`
    Fields(Vec<(Name<'t>, Pattern<'t>)>, Option<Name<'t>>),
    /// With a default.
    Or(Box<Pattern<'t>>, Expr<'t>),
    Ignored,
}

#[derive(Debug)]
pub struct Function<'t> {
    /// Without Python's `self`, which is [`Self::receiver`].
    pub parameters: Vec<Parameter<'t>>,
    /// The name for the instance, where that is not [`Kind::This`]: Python's `self`, or Go's receiver.
    pub receiver: Option<Name<'t>>,
    pub returns: Option<Expr<'t>>,
    pub body: Block<'t>,
    pub at: Location,
}

#[derive(Debug)]
pub struct Parameter<'t> {
    pub pattern: Pattern<'t>,
    pub ty: Option<Expr<'t>>,
    pub takes: Takes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    One,
    /// `*args`, `...rest` or `params`
    OtherPositional,
    /// `**kwargs`
    OtherNamed,
}

/// Also a struct, a record, an interface or an enum. In Go each method is a class of its own, with
/// the name of its type, and classes of one name are merged. So are C#'s partial classes.
#[derive(Debug)]
pub struct Class<'t> {
    pub name: Name<'t>,
    pub bases: Vec<Expr<'t>>,
    pub constructors: Vec<Function<'t>>,
    /// Static ones too. A property with a body is a field whose value calls a lambda.
    pub methods: Vec<(Name<'t>, Function<'t>)>,
    /// Static ones too. One without a value is `Unknown`, inside `Typed` if it has a type.
    pub fields: Vec<(Name<'t>, Expr<'t>)>,
    pub nested: Vec<Class<'t>>,
}

#[derive(Debug)]
pub struct Expr<'t> {
    pub at: Location,
    pub kind: Kind<'t>,
}

/// A type is an expression too: a name, or members of one. `Input<T>`, `T?`, `*T` and `List<T>` are
/// `T`, and any other type is `Unknown` with the types inside it. TypeScript spreads objects that only
/// their types describe, so there a type is also a `Record`, a `List`, a `OneOf` or `Computed`.
#[derive(Debug)]
pub enum Kind<'t> {
    Null,
    /// The expression's location is inside the quotes.
    Text(Cow<'t, str>),
    Number(f64),
    Boolean(bool),
    Name(Name<'t>),
    /// A name where only a type or a module can stand, so that no variable or field hides it.
    TypeName(Name<'t>),
    This,
    /// `super` or `base`. Calling it runs the base's constructor.
    Super,
    /// YAML's token, split at each `:` and `/`, or the [module](Import::module) that a `require` gives.
    Token(Vec<Name<'t>>),
    Member(Box<Expr<'t>>, Name<'t>),
    Index(Box<Expr<'t>>, Box<Expr<'t>>),
    /// With or without `new`. Calling a class of the program makes an instance.
    Call(Box<Expr<'t>>, Vec<Argument<'t>>),
    /// A literal, an initializer or a builder, with its type if it names one.
    Object(Option<Box<Expr<'t>>>, Vec<Entry<'t>>),
    /// Only `Positional` and `Spread` arguments. Go's `append(a, b)` is `[...a, b]`.
    List(Vec<Argument<'t>>),
    /// `a ? b : c` is `Then(a, OneOf(b, c))`, and `a ?? b` is `OneOf(a, b)`.
    OneOf(Vec<Expr<'t>>),
    /// Runs the block in a scope of its own, and then gives the value.
    Then(Block<'t>, Box<Expr<'t>>),
    Function(Box<Function<'t>>),
    /// A value, and the type that a declaration or a cast gives it. An object takes the type if it is written here.
    Typed {
        value: Box<Expr<'t>>,
        ty: Box<Expr<'t>>,
    },
    /// The type of an object, by its properties: the name, whether it is optional, and the type.
    Record(Vec<(Name<'t>, bool, Expr<'t>)>),
    /// A generic type with its arguments. A generic alias is a function of types.
    Generic(Box<Expr<'t>>, Vec<Expr<'t>>),
    /// The type of an object with the properties of all these types, or some of those.
    Intersection(Vec<Expr<'t>>, Option<Narrowing<'t>>),
    /// A text, number or boolean that is made of these parts.
    Computed(Vec<Expr<'t>>),
    Unknown(Vec<Expr<'t>>),
}

/// TypeScript's types of these names.
#[derive(Debug)]
pub enum Narrowing<'t> {
    Partial,
    /// `{ [K in keyof T]: … }`, which keeps only the keys.
    Mapped,
    Pick(Vec<Name<'t>>),
    Omit(Vec<Name<'t>>),
}

#[derive(Debug)]
pub enum Argument<'t> {
    Positional(Expr<'t>),
    /// `*list` or `...list`
    Spread(Expr<'t>),
    /// `name=value`, `name: value` or `**map`
    Named(Entry<'t>),
}

#[derive(Debug)]
pub enum Entry<'t> {
    /// `at` has the key and the value, without a comma.
    Field {
        key: Name<'t>,
        value: Expr<'t>,
        at: Location,
    },
    /// A key that is worked out.
    Keyed {
        key: Expr<'t>,
        value: Expr<'t>,
        at: Location,
    },
    Spread(Expr<'t>),
}

impl<'t> Name<'t> {
    /// What lies between a string's quotes, after any prefix such as `r` or `@`.
    pub fn unquoted(self) -> Self {
        const QUOTES: [char; 3] = ['"', '\'', '`'];
        let Some(prefix) = self.text.find(QUOTES) else { return self };
        let quoted = &self.text[prefix..];
        let is_tripled = quoted.len() >= 6 && quoted.as_bytes()[1..3] == [quoted.as_bytes()[0]; 2];
        let quote = &quoted[..if is_tripled { 3 } else { 1 }];
        let inside = &quoted[quote.len()..];
        let text = inside.strip_suffix(quote).unwrap_or(inside);
        let start = self.at.start + prefix + quote.len();
        Self { text, at: Location { start, end: start + text.len(), ..self.at } }
    }

    /// The parts between any of `separators`, each with its own location.
    pub fn split(self, separators: &[char]) -> Vec<Self> {
        let mut start = self.at.start;
        let parts = self.text.split(separators).map(|text| {
            let at = Location { start, end: start + text.len(), ..self.at };
            start = at.end + 1;
            Self { text, at }
        });
        parts.collect()
    }
}

impl<'t> Pattern<'t> {
    /// The variable that takes the whole value, if one does.
    pub fn name(&self) -> Option<Name<'t>> {
        match self {
            Self::Name(name) => Some(*name),
            Self::Or(inner, _) => inner.name(),
            _ => None,
        }
    }
}

impl<'t> From<Name<'t>> for Expr<'t> {
    fn from(name: Name<'t>) -> Self {
        Self { at: name.at, kind: Kind::Name(name) }
    }
}

impl<'t> Expr<'t> {
    pub fn unknown(at: Location) -> Self {
        Self { at, kind: Kind::Unknown(Vec::new()) }
    }

    pub fn member(self, name: Name<'t>) -> Self {
        Self { at: self.at.through(name.at), kind: Kind::Member(Box::new(self), name) }
    }

    pub fn typed(self, ty: Option<Self>) -> Self {
        match ty {
            Some(ty) => Self { at: self.at, kind: Kind::Typed { value: Box::new(self), ty: Box::new(ty) } },
            None => self,
        }
    }

    /// The last name of `a` or `a.b.c`.
    pub fn last_name(&self) -> Option<&'t str> {
        match self.kind {
            Kind::Name(name) | Kind::TypeName(name) | Kind::Member(_, name) => Some(name.text),
            _ => None,
        }
    }
}

impl<'t> Kind<'t> {
    /// `condition ? a : b`, or any other choice that looks at something first.
    pub fn choice(condition: Expr<'t>, choices: Vec<Expr<'t>>) -> Self {
        let one_of = Expr { at: condition.at, kind: Self::OneOf(choices) };
        Self::Then(vec![Statement::Evaluate(condition)], Box::new(one_of))
    }
}

impl<'t> Import<'t> {
    /// A statement that imports one module, under the name `local` or else opened.
    pub fn of_module(module: Vec<Name<'t>>, local: Option<Name<'t>>, statement: Location) -> Self {
        Self { module, member: None, local, binds_first_name: false, is_global: false, statement, item: statement }
    }
}

impl<'t> Class<'t> {
    pub fn named(name: Name<'t>) -> Self {
        let (bases, constructors, methods, fields, nested) = Default::default();
        Self { name, bases, constructors, methods, fields, nested }
    }
}
