//! Tells from the tokens how deep a file's tree can be, since the parser has no limit of its own.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

use crate::source::MAX_NESTING;

/// The file, an indented block, or what a pair of brackets holds.
#[derive(Default)]
struct Level {
    closer: Option<TokenKind>,
    /// The greatest height of the items that have ended.
    height: usize,
    /// The signs and keywords of the current item, each of which may put a node above all the rest.
    operators: usize,
    /// The greatest height of the brackets and blocks in the current item.
    inner_height: usize,
    /// How many lists without brackets are open, as in `lambda a, b:`. A comma there ends no item.
    bare_lists: usize,
}

impl Level {
    fn height(&self) -> usize {
        self.height.max(self.operators + self.inner_height)
    }

    /// Becomes a new level, and returns the one around that.
    fn enter(&mut self, closer: TokenKind) -> Self {
        self.operators += 1;
        std::mem::replace(self, Self { closer: Some(closer), ..Self::default() })
    }

    fn end_item(&mut self) {
        *self = Self { closer: self.closer, height: self.height(), ..Self::default() };
    }
}

pub fn is_too_deep(text: &str) -> bool {
    use TokenKind::*;
    let mut lexer = lexer::lex(text, Mode::Module);
    let (mut level, mut outer) = (Level::default(), Vec::<Level>::new());
    while level.height() + outer.len() <= MAX_NESTING {
        let token = lexer.next_token();
        match token {
            EndOfFile => return false,
            Newline | Semi => level.end_item(),
            Comma if level.bare_lists == 0 => level.end_item(),
            Comma => {}
            _ if level.closer == Some(token) => {
                let height = level.height();
                level = outer.pop().unwrap_or_default();
                level.inner_height = level.inner_height.max(height);
                if token == Dedent {
                    level.end_item();
                }
            }
            Lpar => outer.push(level.enter(Rpar)),
            Lsqb => outer.push(level.enter(Rsqb)),
            Lbrace => outer.push(level.enter(Rbrace)),
            Indent => outer.push(level.enter(Dedent)),
            _ => {
                level.operators += usize::from(token.is_operator() || token.is_keyword());
                match token {
                    Lambda | For | Yield => level.bare_lists += 1,
                    Colon | In => level.bare_lists = level.bare_lists.saturating_sub(1),
                    _ => {}
                }
            }
        }
    }
    true
}
