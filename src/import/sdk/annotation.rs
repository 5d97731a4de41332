//! Python's type annotations.

use serde_json::Value;

use super::lines::{Scanned, fault};
use super::literal;
use crate::schema::validate::MAX_TYPE_NESTING;
use crate::schema::{GraphBuilder, TypeId};

/// Each level of a type can be wrapped in `Optional` and `Input` too.
const MAX_DEPTH: u32 = 3 * MAX_TYPE_NESTING;

/// Finds the class that a quoted name, such as `'outputs.SkuResponse'`, stands for.
pub type Resolve<'r> = &'r dyn Fn(&str) -> Option<TypeId>;

#[derive(Default)]
pub struct Annotation {
    pub ty: TypeId,
    /// How many `Optional`s wrap the whole type.
    pub optionals: usize,
    pub constant: Option<Value>,
}

/// Reads `Optional[pulumi.Input[Sequence['SkuArgs']]]` as an optional array of `Sku`.
pub fn parse<'s>(text: &'s str, builder: &mut GraphBuilder, resolve: Resolve) -> Scanned<'s, Annotation> {
    let mut parser = Parser { rest: text, builder, resolve };
    match parser.expression(0)? {
        Some(annotation) if parser.rest.is_empty() => Ok(annotation),
        _ => fault(text, format!("the type `{text}` is not understood")),
    }
}

struct Parser<'s, 'c> {
    rest: &'s str,
    builder: &'c mut GraphBuilder,
    resolve: Resolve<'c>,
}

impl<'s> Parser<'s, '_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, prefix: &str) -> Scanned<'s, ()> {
        if self.eat(prefix) { Ok(()) } else { fault(self.rest, format!("`{prefix}` was expected in a type")) }
    }

    /// `None` for the TypedDict form of a class, which is not a type of its own.
    fn expression(&mut self, depth: u32) -> Scanned<'s, Option<Annotation>> {
        let start = self.rest;
        let plain = |ty| Ok(Some(Annotation { ty, ..Annotation::default() }));
        if depth > MAX_DEPTH {
            return fault(start, format!("a type is nested more than {MAX_TYPE_NESTING} deep"));
        }
        if let Some((name, rest)) = literal::quoted(start) {
            self.rest = rest;
            return match (self.resolve)(name) {
                Some(ty) => plain(ty),
                None if name.strip_suffix("Dict").is_some_and(|class| (self.resolve)(class).is_some()) => Ok(None),
                None => fault(start, format!("the type '{name}' is not declared")),
            };
        }
        let name;
        (name, self.rest) = start
            .split_at(start.bytes().position(|byte| matches!(byte, b'[' | b']' | b',' | b' ')).unwrap_or(start.len()));
        if self.eat("[") {
            let annotation = self.generic(name, depth + 1)?;
            self.expect("]")?;
            return Ok(Some(annotation));
        }
        match name.trim_start_matches('_').trim_start_matches("builtins.") {
            "str" => plain(TypeId::STRING),
            "int" => plain(TypeId::INTEGER),
            "float" => plain(TypeId::NUMBER),
            "bool" => plain(TypeId::BOOLEAN),
            "Any" => plain(TypeId::ANY),
            "pulumi.Asset" | "pulumi.Archive" => plain(TypeId::ASSET),
            _ => fault(start, format!("the type `{name}` is not understood")),
        }
    }

    fn inner(&mut self, depth: u32) -> Scanned<'s, Annotation> {
        let start = self.rest;
        self.expression(depth)?.map_or_else(|| fault(start, "a TypedDict stands without its class"), Ok)
    }

    fn generic(&mut self, name: &'s str, depth: u32) -> Scanned<'s, Annotation> {
        let ty = match name {
            "pulumi.Input" | "pulumi.Output" => return self.inner(depth),
            "Optional" => return self.inner(depth).map(|inner| Annotation { optionals: inner.optionals + 1, ..inner }),
            "Literal" => return self.constant(),
            // Older constructors wrap a class to accept a dict as well.
            "pulumi.InputType" => self.inner(depth)?.ty,
            "Sequence" => {
                let item = self.inner(depth)?.ty;
                self.builder.array(item)
            }
            "Mapping" => {
                self.inner(depth)?;
                self.expect(", ")?;
                let item = self.inner(depth)?.ty;
                self.builder.map(item)
            }
            "Union" => {
                let mut choices = Vec::from_iter(self.expression(depth)?.map(|choice| choice.ty));
                while self.eat(", ") {
                    choices.extend(self.expression(depth)?.map(|choice| choice.ty));
                }
                self.builder.union(&choices)
            }
            _ => return fault(name, format!("the type `{name}[…]` is not understood")),
        };
        Ok(Annotation { ty, ..Annotation::default() })
    }

    fn constant(&mut self) -> Scanned<'s, Annotation> {
        let start = self.rest;
        let length = literal::quoted(start).map(|(inside, _)| inside.len() + 2).or_else(|| start.find(']'));
        let Some((value, length)) = length.and_then(|length| Some((literal::parse(&start[..length])?, length))) else {
            return fault(start, "the value of a Literal is not understood");
        };
        self.rest = &start[length..];
        let ty = match &value {
            Value::Bool(_) => TypeId::BOOLEAN,
            Value::Number(number) if number.is_f64() => TypeId::NUMBER,
            Value::Number(_) => TypeId::INTEGER,
            _ => TypeId::STRING,
        };
        Ok(Annotation { ty, optionals: 0, constant: Some(value) })
    }
}
