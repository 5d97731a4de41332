//! Code that creates a resource or calls a function.
//!
//! A [`Subject`] fixes the shape and the names. With a [`Selection`] it gives a [`Draft`], a
//! language-neutral tree of values, which one small printer per language turns into code.

mod arm;
mod build;
mod code;
mod commands;
mod error;
mod examples;
mod placeholder;
mod print;
mod request;
mod selection;
mod subject;
mod value;
mod variable;

pub use commands::import_line;
pub use error::SnippetError;
pub use examples::examples_code;
pub use selection::Selection;
pub use subject::Subject;

use crate::schema::Object;

/// The values of one snippet.
pub struct Draft<'a> {
    subject: &'a Subject<'a>,
    tree: build::Tree<'a>,
}

impl Draft<'_> {
    /// A whole program, which ends in a line feed.
    pub fn code(&self) -> String {
        let cut = match (self.tree.cut_at_depth, self.tree.cut_at_cycle) {
            (Some(depth), true) => Some(format!("below depth {depth} and where a type contains itself")),
            (Some(depth), false) => Some(format!("below depth {depth}")),
            (None, true) => Some("where a type contains itself".to_owned()),
            (None, false) => None,
        };
        let cut = cut.map(|place| format!("Optional properties are left out {place}."));
        let comment = |remark: &String| code::comment(remark, self.subject.language);
        let mut code: String = self.subject.remarks.iter().chain(&cut).map(comment).collect();
        if !code.is_empty() {
            code.push('\n');
        }
        code + &self.subject.printer().program(&self.tree.root)
    }

    /// Whether the property at this path is in the snippet, for whatever reason.
    pub fn includes(&self, path: &str) -> bool {
        self.tree.root.find(path).is_some()
    }

    /// Whether the snippet has this variant of the union at `path`.
    pub fn includes_variant(&self, path: &str, variant: Object) -> bool {
        let root = &self.tree.root;
        let records =
            if path.is_empty() { Some(vec![root]) } else { root.find(path).map(|(_, field)| field.node.records()) };
        records.iter().flatten().any(|record| record.object.ty().key() == variant.ty().key())
    }
}
