//! Python, through Ruff's parser. tree-sitter's takes twice as long to parse a program as Ruff takes to lint it.

mod expr;
mod nesting;
mod statement;

use std::cell::Cell;

use ruff_python_ast::PySourceType;
use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_text_size::Ranged;

use super::Lowered;
use crate::source::syntax::{Import, Name, Unit};
use crate::source::{Cause, FileId, Location, Outline, Unparsed};

struct Lowering<'n, 't> {
    file: FileId,
    text: &'t str,
    /// Only if the file parsed, since a node that stands in for a missing one may lie inside a token.
    tokens: Option<&'n Tokens>,
    imports: Vec<Import<'t>>,
    /// Whether the function that is being lowered has a `yield` so far.
    has_yield: Cell<bool>,
}

pub fn lower(file: FileId, text: &str) -> Result<Lowered<'_>, Unparsed> {
    if nesting::is_too_deep(text) {
        return Err(Unparsed::new(file, 0, Cause::TooDeep));
    }
    let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
    let tokens = parsed.has_valid_syntax().then(|| parsed.tokens());
    let mut lowering = Lowering { file, text, tokens, imports: Vec::new(), has_yield: Cell::default() };
    let (body, outline) = (lowering.block(parsed.suite()), lowering.outline(parsed.tokens()));
    let syntax_error =
        parsed.errors().first().map(|error| Unparsed::new(file, lowering.at(error).start, Cause::Syntax));
    Ok(Lowered { unit: Unit { body, imports: lowering.imports, ..Unit::default() }, outline, syntax_error })
}

impl<'t> Lowering<'_, 't> {
    fn at(&self, node: impl Ranged) -> Location {
        let [start, end] = [node.start(), node.end()].map(|offset| self.text.floor_char_boundary(offset.into()));
        Location { file: self.file, start, end }
    }

    fn name(&self, node: impl Ranged) -> Name<'t> {
        let at = self.at(node);
        Name { text: &self.text[at.range()], at }
    }

    fn outline(&self, tokens: &Tokens) -> Outline {
        let mut outline = Outline { file: self.file, ..Outline::default() };
        let mut open_strings = Vec::new();
        for token in tokens {
            match token.kind() {
                TokenKind::Comment => outline.comments.push(self.at(token)),
                TokenKind::String if open_strings.is_empty() => outline.strings.push(self.at(token)),
                TokenKind::FStringStart | TokenKind::TStringStart => open_strings.push(self.at(token)),
                TokenKind::FStringEnd | TokenKind::TStringEnd => {
                    let outermost = open_strings.pop().filter(|_| open_strings.is_empty());
                    outline.strings.extend(outermost.map(|start| start.through(self.at(token))));
                }
                _ => {}
            }
        }
        outline
    }
}
