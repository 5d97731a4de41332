//! Each language's syntax tree as a [`Unit`].
//!
//! A lowering keeps every name and every type of a file, since a fix has to find each use of an
//! import. What is only another way to write a list, an object or a choice becomes the plain form.

mod braces;
mod csharp;
mod go;
mod java;
mod python;
mod typescript;
mod yaml;

use std::borrow::Cow;

use super::syntax::{Argument, Block, Expr, Function, Kind, Name, Pattern, Statement, Unit};
use super::tree::{Node, Tree};
use super::{Cause, FileId, Location, Outline, SourceFile, Unparsed};
use crate::sdk::Language;

pub struct Lowered<'t> {
    pub unit: Unit<'t>,
    pub outline: Outline,
    /// The first one.
    pub syntax_error: Option<Unparsed>,
}

pub fn lower(language: Language, id: FileId, file: &SourceFile) -> Result<Lowered<'_>, Unparsed> {
    let (grammar, lower): (_, for<'n, 't> fn(Node<'n, 't>) -> Unit<'t>) = match language {
        Language::Python => return python::lower(id, &file.text),
        Language::TypeScript => (typescript::grammar(&file.path), typescript::lower),
        Language::Go => (go::grammar(), go::lower),
        Language::CSharp => (csharp::grammar(), csharp::lower),
        Language::Java => (java::grammar(), java::lower),
        Language::Yaml => (yaml::grammar(), yaml::lower),
        _ => return Err(Unparsed::new(id, 0, Cause::Syntax)),
    };
    let tree = Tree::parse(&grammar, id, &file.text)?;
    Ok(Lowered { unit: lower(tree.root()), outline: tree.outline(&grammar), syntax_error: tree.syntax_error })
}

/// A string without code inside. One with an escape is only known to be a text: no name in a schema needs one.
fn text(string: Name) -> Expr {
    let Name { text, at } = string.unquoted();
    Expr { at, kind: if text.contains('\\') { Kind::Computed(Vec::new()) } else { Kind::Text(Cow::Borrowed(text)) } }
}

fn number<'t>(literal: &str) -> Kind<'t> {
    literal.replace('_', "").parse().map_or(Kind::Computed(Vec::new()), Kind::Number)
}

/// `holder.name(arguments)`, for syntax that does what one of the evaluator's methods does.
fn method<'t>(holder: Expr<'t>, name: &'static str, arguments: Vec<Expr<'t>>) -> Kind<'t> {
    let name = Name { text: name, at: holder.at };
    Kind::Call(Box::new(holder.member(name)), arguments.into_iter().map(Argument::Positional).collect())
}

/// A function without parameters or a type.
fn lambda<'t>(body: Block<'t>, at: Location) -> Function<'t> {
    Function { parameters: Vec::new(), receiver: None, returns: None, body, at }
}

/// Runs `body`, which may return, and gives what it returns.
fn result_of<'t>(body: Block<'t>, at: Location) -> Kind<'t> {
    Kind::Call(Box::new(Expr { at, kind: Kind::Function(Box::new(lambda(body, at))) }), Vec::new())
}

/// A loop over the items of a list, or the values of a map.
fn for_each<'t>(pattern: Pattern<'t>, items: Expr<'t>, body: Block<'t>) -> Statement<'t> {
    Statement::Loop { each: Some((pattern, items)), body }
}
