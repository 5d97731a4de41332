//! What a program does with the SDK, in terms that are the same for every language.
//!
//! Names are as the program spells them. Nothing here says whether a release has them.

use std::ops::Index;
use std::sync::Arc;

use foldhash::HashSet;

use super::{FileId, Location};
use crate::schema::ApiVersion;
use crate::sdk::Language;
pub use crate::sdk::Section;

/// Every use of the SDK in one project's files.
#[derive(Debug)]
pub struct Uses {
    pub language: Language,
    pub imports: Vec<Import>,
    /// Each place that names something of the SDK, imports aside.
    pub references: Vec<Reference>,
    /// A call in a helper is here once for each way that it is reached.
    pub calls: Vec<Call>,
    /// Each object that the program gives a type of the SDK, as it is when the program ends. Those
    /// that reach a call are among its inputs too.
    pub typed_objects: Vec<Value>,
    pub reads: Vec<Read>,
    /// The keys that the program also reads by name, or that stand in a type of its own. No edit of
    /// one of them alone is right.
    pub shared_keys: HashSet<Location>,
    /// One for each file that was parsed, sorted by [`FileId`].
    pub outlines: Vec<Outline>,
    pub unparsed: Vec<Unparsed>,
}

/// One word of the source. Inside a string, such as an import path or a quoted key, it has no quotes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    pub text: Arc<str>,
    pub at: Location,
}

/// The way from the top of the SDK to a module or to a name in it. Its words can stand in several
/// places: with `import * as db from "@pulumi/azure-native/sql"`, the namespace of `db.Server` is in the import.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SdkPath {
    /// The API version of a package from `pulumi package add`.
    pub added_package: Option<ApiVersion>,
    /// Go's `v2`. Releases 1.x have none.
    pub major: Option<Word>,
    /// `storage`, or `Storage` in C#. `None` at the top of the SDK.
    pub namespace: Option<Word>,
    /// An explicit-version module: `v20230101`, or `V20230101` in C#.
    pub version: Option<Word>,
    pub section: Option<Section>,
    /// What follows the module: `SkuName` and `STANDARD_LRS`, `GetVault` and `Invoke`, or nothing.
    pub names: Vec<Word>,
}

/// One thing that a file imports from the SDK. `from pulumi_azure_native import network, web` has two.
#[derive(Clone, Debug)]
pub struct Import {
    pub path: SdkPath,
    pub binding: Binding,
    /// The whole statement. In Go, one line of the list.
    pub statement: Location,
    /// The part of it that is about this import alone: `web as w`, or all of it.
    pub item: Location,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Binding {
    /// The file's name for it. Without an alias, that word is also one of the path, or its package.
    Named(Word),
    /// Every name inside it: C#'s plain `using`, Python's and Java's `*`, Go's `.`.
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ImportId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ReferenceId(pub usize);

/// A dotted name that leads into the SDK, taken as far as it goes: `storage.SkuName.STANDARD_LRS`.
/// In YAML it is a token.
#[derive(Clone, Debug)]
pub struct Reference {
    pub path: SdkPath,
    pub at: Location,
    /// Its first word, `storage`.
    pub head: Location,
    /// The import that gives the first word its meaning. C#'s may be a `global using` of another file.
    /// `None` for a full name, and where the way leads through a variable or another file's export.
    pub import: Option<ImportId>,
}

/// A call of something in the SDK: mostly a resource's constructor or a function, but also
/// `Vault.get`, or Go's conversion to an enum.
#[derive(Clone, Debug)]
pub struct Call {
    pub callee: ReferenceId,
    pub at: Location,
    /// The resource's name in Pulumi, if that is a known text.
    pub name: Option<Arc<str>>,
    /// Python's keyword arguments, or the argument that holds the inputs. An empty object if there is none.
    pub inputs: Value,
    pub options: Options,
}

/// A resource's options, as far as they bear on a check.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The argument that holds them, if there is one. Go takes several, and this is the last.
    pub at: Option<Location>,
    /// Whether there may be more than these.
    pub is_incomplete: bool,
    pub ignore_changes: Vec<Word>,
    pub replace_on_changes: Vec<Word>,
    /// The types among its aliases.
    pub aliases: Vec<Word>,
    pub retain_on_delete: bool,
}

#[derive(Clone, Debug)]
pub struct Value {
    /// Where it is written, which may be far from where it is used. For a text, that is inside its quotes.
    pub at: Location,
    pub kind: ValueKind,
}

#[derive(Clone, Debug)]
pub enum ValueKind {
    /// `None`, `undefined` or `nil`, which sets nothing.
    Null,
    Text(Arc<str>),
    Number(f64),
    Boolean(bool),
    /// A name in the SDK, such as an enum's constant.
    Constant(ReferenceId),
    /// What the items may be, in no order. A part that was not followed is one unknown item.
    List(Arc<[Value]>),
    Object(Arc<Object>),
    /// Two or more, none of them another `OneOf`: the branches of a condition, or the items of a loop.
    OneOf(Arc<[Value]>),
    /// A text, number or boolean that is worked out when the program runs.
    Computed,
    /// Anything at all: a parameter, configuration, an output, or what was not followed.
    Unknown,
}

/// An object of the schema, or a map.
#[derive(Clone, Debug, Default)]
pub struct Object {
    /// The type that the program says it has.
    pub ty: Option<ReferenceId>,
    /// Each key once.
    pub fields: Vec<Field>,
    /// Where more fields may come from: a spread or a key that was not followed, or code that may change it.
    pub gap: Option<Location>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// As written, so `account_name`, `AccountName` or `accountName`.
    pub key: Word,
    /// The other places that set this key: another branch, or an entry that this one overrides.
    pub other_keys: Vec<Word>,
    /// The key with its value, without a comma: `a: 1`, `a=1`, `.a(1)`, the statement `x.a = 1`, or
    /// TypeScript's shorthand `a`, where it is the key alone.
    pub entry: Location,
    /// It is `OneOf` with a `Null` if only some branches set it.
    pub value: Value,
}

/// A chain of attributes on what a call returns, or on a value whose type is of the SDK. It sees
/// through `apply`, items and loops, and may end in something of the language, such as `length`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Read {
    /// The callee, or the type.
    pub of: ReferenceId,
    /// Every shorter chain is a read too. A getter of Java or Go counts as an attribute.
    pub path: Vec<Word>,
}

/// The parts of a file that are not code, in order.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub file: FileId,
    pub comments: Vec<Location>,
    /// Each with its quotes, and with any code inside it. In YAML, every scalar that is not a key.
    pub strings: Vec<Location>,
}

/// A file of which some or all could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unparsed {
    /// Where the trouble starts.
    pub at: Location,
    pub cause: Cause,
    /// Without this the file is only named, and fails no check.
    pub may_use_sdk: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The rest of the file is still read.
    Syntax,
    /// Past [`MAX_NESTING`](super::MAX_NESTING).
    TooDeep,
    /// The parser passed its limit of steps.
    TooComplex,
}

impl Unparsed {
    pub(super) fn new(file: FileId, start: usize, cause: Cause) -> Self {
        Self { at: Location { file, start, end: start }, cause, may_use_sdk: true }
    }
}

impl Uses {
    /// Whether all of a file was read.
    pub fn has_parsed(&self, file: FileId) -> bool {
        self.unparsed.iter().all(|unparsed| unparsed.at.file != file)
    }
}

impl Index<ReferenceId> for Uses {
    type Output = Reference;

    fn index(&self, id: ReferenceId) -> &Reference {
        &self.references[id.0]
    }
}

impl Index<ImportId> for Uses {
    type Output = Import;

    fn index(&self, id: ImportId) -> &Import {
        &self.imports[id.0]
    }
}
