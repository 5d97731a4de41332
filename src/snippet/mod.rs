//! Code that creates resources and calls functions.
//!
//! A [`Subject`] fixes a member's shape and names, and a [`Selection`] says what to set in it, often
//! beginning from a [`Starter`]. [`compose`] wires such [`Draft`]s into a [`Program`]: a
//! language-neutral tree of [values](value), which one small printer per language turns into code.

mod arm;
mod build;
mod code;
mod compose;
mod derive;
mod error;
mod export;
mod generic;
mod input;
mod parents;
pub mod path;
mod placeholder;
mod plausible;
mod print;
mod program;
mod reference;
mod request;
pub mod secret;
mod selection;
mod starter;
mod subject;
pub mod template;
mod upstream;
pub mod value;
mod variable;
mod write;

pub use compose::{Draft, Needs, compose};
pub use error::SnippetError;
pub use export::text_outputs;
pub use generic::generic_resource;
pub use placeholder::{parse as parse_value, takes_any_text};
pub use program::{Declaration, Export, Program};
pub use reference::accesses;
pub use request::Request;
pub use selection::{Selection, Setting};
pub use starter::Starter;
pub use subject::Subject;
pub use upstream::{examples_code, import_line};
pub use value::Record;
pub use variable::unused;
pub use write::{SnippetRequest, Written, check_is_written, warning, write};
