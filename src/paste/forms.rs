//! The sentences of each tool, as [patterns](super::words::match_start) without quotes or end punctuation.
//!
//! | Hole | Takes |
//! |---|---|
//! | `module` | The package or one of its modules |
//! | `name`, `names` | What is looked for in it |
//! | `class` | Likewise, where only a capital letter tells that it is no property |
//! | `qualified` | A name with its module's before it |
//! | `owner` | A resource, function, type or enum |
//! | `part`, `parts` | A property or a value of the owner |
//! | `field` | A property with its owner's name before it |
//! | `expected`, `given` | The type that an input takes, and that of the value which it was given |
//! | `type`, `provider` | The halves of an ARM type |
//! | `version`, `versions` | The API version that was sent, and those that Azure takes |

use crate::sdk::Language::{self, CSharp, Go, Java, Python, TypeScript, Yaml};

/// What a sentence says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// A module or a name is imported or declared. All other forms are errors.
    Import,
    NoName,
    /// The owner lacks a property or constant. Its name tells whether that is an input.
    NoPart,
    NoInput,
    NoValue,
    MissingInput,
    /// An input has a value that it does not take.
    BadInput,
    /// Likewise, where the sentence names types and no input.
    WrongType,
    /// Azure's response has a value that the SDK's type cannot hold.
    BadOutput,
    RefusedVersion,
}

use Form::{BadInput, BadOutput, Import, MissingInput, NoInput, NoName, NoPart, NoValue, RefusedVersion, WrongType};

type Patterns = &'static [(Form, &'static str)];

/// Of two patterns that match at one word, the first counts.
pub(super) const FORMS: [(Option<Language>, Patterns); 7] = [
    (Some(TypeScript), TSC_AND_NODE),
    (Some(Python), PYTHON_MYPY_AND_PYRIGHT),
    (Some(CSharp), CSC_AND_DOTNET),
    (Some(Go), GO),
    (Some(Java), JAVAC),
    (Some(Yaml), YAML),
    (None, PULUMI_AND_AZURE),
];

const TSC_AND_NODE: Patterns = &[
    (NoName, "cannot find module {module}"),
    (NoName, "{module} has no exported member named {name}"),
    (NoName, "{module} has no exported member {name}"),
    (NoName, "property {name} does not exist on type typeof … {module}"),
    (NoName, "{name} is not a constructor"),
    (NoName, "properties of undefined reading {class}"),
    (NoPart, "property {part} does not exist on type typeof {owner}"),
    (NoPart, "property {part} does not exist on type {owner}"),
    (NoInput, "{part} does not exist in type {owner}"),
    (MissingInput, "property {part} is missing in type … but required in type {owner}"),
    (MissingInput, "missing the following properties from type {owner} {parts}"),
    (NoValue, "type {part} is not assignable to type {owner}"),
    (BadInput, "comes from property {part} which is declared here on type {owner}"),
    (BadInput, "parameter of type {owner} types of property {part} are incompatible"),
    (Import, "import type { {names} from {module}"),
    (Import, "import { {names} from {module}"),
    (Import, "import {_} from {module}"),
    (Import, "const { {names} = {module}"),
    (Import, "const {_} = {module}"),
];

const PYTHON_MYPY_AND_PYRIGHT: Patterns = &[
    (NoName, "no module named {module}"),
    (NoName, "stub for module named {module}"),
    (NoName, "import {module} could not be resolved"),
    (NoName, "cannot import name {name} from {module}"),
    (NoName, "module {module} has no attribute {name}"),
    (NoName, "module has no attribute {name}"),
    (NoName, "{name} is unknown import symbol"),
    (NoName, "{name} is not a known attribute of module {module}"),
    (NoName, "{name} is not a known member of module {module}"),
    (NoPart, "{owner} object has no attribute {part}"),
    (NoPart, "{owner} has no attribute {part}"),
    (NoPart, "cannot access attribute {part} for class {owner}"),
    (NoPart, "cannot access member {part} for type {owner}"),
    (NoInput, "{owner} got an unexpected keyword argument {part}"),
    (NoInput, "unexpected keyword argument {part} for overloaded function {owner}"),
    (NoInput, "unexpected keyword argument {part} for {owner}"),
    (NoInput, "extra key {part} for TypedDict {owner}"),
    (NoInput, "{part} is an undefined item in type {owner}"),
    (NoInput, "no parameter named {part}"),
    (NoInput, "{owner} got multiple values for argument {part}"),
    (NoValue, "ValueError {part} is not a valid {owner}"),
    (BadInput, "argument {part} to {owner} has incompatible type"),
    (BadInput, "cannot be assigned to parameter {part} of type"),
    (MissingInput, "{owner} missing {_} required {_} {_} {parts}"),
    (MissingInput, "missing named argument {part} for {owner}"),
    (MissingInput, "missing key {part} for TypedDict {owner}"),
    (MissingInput, "{part} is required in {owner}"),
    (MissingInput, "argument missing for parameter {part}"),
    (MissingInput, "arguments missing for parameters {parts}"),
    (MissingInput, "TypeError missing required property {part}"),
    (Import, "from {module} import {names}"),
    (Import, "from {module} import"),
];

const CSC_AND_DOTNET: Patterns = &[
    (NoName, "name {name} does not exist in the namespace {module}"),
    (NoName, "namespace name {name} could not be found"),
    (NoName, "name {name} does not exist in the current context"),
    (NoPart, "{owner} does not contain a definition for {part}"),
    (MissingInput, "{field} is required but was not given a value"),
    // An open enum is an `InputUnion<string, Kind>`.
    (WrongType, "convert type {given} to Pulumi.InputUnion<string , {expected}"),
    (WrongType, "convert from {given} to Pulumi.InputUnion<string , {expected}"),
    (WrongType, "convert type {given} … to {expected}"),
    (WrongType, "convert from {given} … to {expected}"),
    (BadOutput, "deserializing {field}"),
];

const GO: Patterns = &[
    (NoName, "provides package {module}"),
    (NoName, "does not contain package {module}"),
    (NoName, "could not import {module}"),
    (NoInput, "unknown field {part} in struct literal of type {owner}"),
    (NoPart, "type {owner} has no field or method {part}"),
    (NoName, "undefined {qualified}"),
    // The value is quoted as it was written, and since 1.18 its kind follows, as in `(value of struct type T)`.
    (WrongType, "cannot use … type {given} as type {expected}"),
    (WrongType, "cannot use … type {given} as the type {expected}"),
    (WrongType, "cannot use … type {given} as {expected} value"),
    (WrongType, "cannot use … as {expected} value"),
    (WrongType, "{given} does not implement {expected} missing"),
    (MissingInput, "invalid value for required argument {part}"),
];

const JAVAC: Patterns = &[
    (NoName, "package {module} does not exist"),
    (NoName, "symbol class {name} location package {module}"),
    (NoName, "symbol class {name} location"),
    (NoPart, "symbol method {part} … location variable {_} of type {owner}"),
    (NoPart, "symbol method {part} … location class {owner}"),
    (NoPart, "symbol variable {part} location class {owner}"),
    (MissingInput, "expected parameter {part} to be non-null"),
    (WrongType, "{given} cannot be converted to {expected}"),
];

const YAML: Patterns = &[
    (NoName, "unable to find resource type {module}"),
    (NoName, "unable to find function {module}"),
    (NoInput, "property {part} does not exist on {module}"),
    (Import, "type {module}"),
    (Import, "function {module}"),
];

const PULUMI_AND_AZURE: Patterns = &[
    (NoName, "resource type {module} not found"),
    (NoName, "invoke type {module} not found"),
    (NoName, "unknown resource type {module}"),
    (NoName, "unrecognized resource type {_} {module}"),
    (MissingInput, "missing required property {part}"),
    (BadInput, "{part} should be of type {_} but got"),
    (BadInput, "{part} must be an integer but got"),
    (BadInput, "{part} is too long {_} at most"),
    (BadInput, "{part} is too short {_} at least"),
    (BadInput, "{part} is {_} but expected one of"),
    (BadInput, "{part} does not match expression"),
    (MissingInput, "required parameter {part} is missing"),
    (MissingInput, "the {part} property is required"),
    (BadInput, "the value of parameter {part} is invalid"),
    (BadInput, "the parameter {part} has an invalid value"),
    (NoInput, "could not find member {_} on object of type {_} path {part}"),
    (RefusedVersion, "API version {version} for type {type} the supported api-versions are {versions}"),
    (
        RefusedVersion,
        "type {type} could not be found in the namespace {provider} for api version {version} … are {versions}",
    ),
    (RefusedVersion, "api-version {version} is invalid the supported versions are {versions}"),
    (Import, "import {module}"),
    (Import, "import static {module}"),
    (Import, "import * as {_} from {module}"),
    (Import, "using {module}"),
    (Import, "using {_} = {module}"),
    (Import, "resource {module}"),
    (Import, "resource {_} {module}"),
    (Import, "data {module}"),
    (Import, "type = {module}"),
];
