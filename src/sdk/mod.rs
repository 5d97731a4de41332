//! What each of Pulumi's SDKs calls the schema's modules, members, types, properties and enum values.
//!
//! [`SdkNames`] goes from the schema to one language. The way back, as in [`ModuleNames`] and
//! [`members_named`], compares a text with those same names, so the two directions cannot disagree.

pub mod case;
mod declarations;
mod enums;
mod go;
mod index;
mod language;
mod module;
mod names;
mod registry;
mod reverse;
pub mod words;

pub use declarations::{Declarations, type_stem};
pub use enums::text_of;
pub use go::is_go_conversion;
pub use index::{Declared, Lookup, Meaning, ModuleNames, Section};
pub use language::Language;
pub use module::{ADDED_GO_MODULE, GO_REPOSITORY, Module, version_module};
pub use names::{Role, SdkNames};
pub use registry::registry_page;
pub use reverse::{may_declare, members_named, types_named};
