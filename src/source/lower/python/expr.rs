//! Python's expressions and types.

use itertools::Itertools;
use ruff_python_ast::token::parentheses_iterator;
use ruff_python_ast::visitor::source_order::SourceOrderVisitor;
use ruff_python_ast::{self as ast, AnyNodeRef, ArgOrKeyword, BoolOp, Operator};

use super::Lowering;
use crate::source::lower::{for_each, lambda, method, number, result_of, text};
use crate::source::syntax::{Argument, Entry, Expr, Function, Kind, Pattern, Statement};
use crate::source::{Location, MAX_NESTING};

/// Types that stand for the one type inside them.
const WRAPPERS: [&str; 9] =
    ["Input", "Output", "Optional", "list", "List", "Sequence", "Iterable", "Awaitable", "Final"];

/// Collects the outermost expressions inside a node.
pub(super) struct Parts<'n>(Vec<&'n ast::Expr>);

impl<'n> Parts<'n> {
    pub(super) fn of(node: impl Into<AnyNodeRef<'n>>) -> Vec<&'n ast::Expr> {
        let mut parts = Self(Vec::new());
        node.into().visit_source_order(&mut parts);
        parts.0
    }
}

impl<'n> SourceOrderVisitor<'n> for Parts<'n> {
    fn visit_expr(&mut self, part: &'n ast::Expr) {
        self.0.push(part);
    }
}

impl<'t> Lowering<'_, 't> {
    pub(super) fn pattern(&self, node: &ast::Expr) -> Pattern<'t> {
        match node {
            ast::Expr::Name(name) => Pattern::Name(self.name(name)),
            ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
                Pattern::Items(elts.iter().map(|item| self.pattern(item)).collect())
            }
            _ => Pattern::Ignored,
        }
    }

    pub(super) fn ty(&self, node: &ast::Expr) -> Expr<'t> {
        let is_wrapper = |ty: &Expr| ty.last_name().is_some_and(|name| WRAPPERS.contains(&name));
        let mut parts = match node {
            ast::Expr::NoneLiteral(_) | ast::Expr::BinOp(_) | ast::Expr::Tuple(_) | ast::Expr::Subscript(_) => {
                let parts = Parts::of(node).into_iter().filter(|part| !part.is_none_literal_expr());
                let mut parts = parts.map(|part| self.ty(part)).collect_vec();
                parts.split_off(usize::from(node.is_subscript_expr() && parts.first().is_some_and(is_wrapper)))
            }
            // A forward reference, such as "network.Subnet" or "Optional[network.Subnet]".
            ast::Expr::StringLiteral(string) if !string.value.is_implicit_concatenated() => {
                let written = self.name(string).unquoted().split(&['[', ']', ',', '|', ' ']).into_iter();
                let types = written.filter(|name| !name.text.is_empty() && name.text != "None").filter_map(|dotted| {
                    let mut names = dotted.split(&['.']).into_iter();
                    let first = names.next()?.into();
                    Some(names.take(MAX_NESTING).fold(first, Expr::member))
                });
                types.filter(|ty| !is_wrapper(ty)).collect()
            }
            _ => return self.expression(node),
        };
        if parts.len() == 1 { parts.remove(0) } else { Expr { at: self.at(node), kind: Kind::Unknown(parts) } }
    }

    pub(super) fn expression(&self, node: &ast::Expr) -> Expr<'t> {
        use ast::Expr as Node;
        let at = self.at(node);
        let lower = |part| self.expression(part);
        let parts = || Parts::of(node).into_iter().map(lower).collect_vec();
        let is_plain = || ast::StringLike::try_from(node).is_ok_and(|string| !string.is_implicit_concatenated());
        let kind = match node {
            Node::Name(name) => Kind::Name(self.name(name)),
            Node::Attribute(member) => Kind::Member(Box::new(lower(&member.value)), self.name(&member.attr)),
            Node::NoneLiteral(_) => Kind::Null,
            Node::BooleanLiteral(boolean) => Kind::Boolean(boolean.value),
            Node::NumberLiteral(_) => number(self.name(node).text),
            Node::UnaryOp(signed) if signed.operand.is_number_literal_expr() => number(self.name(node).text),
            Node::StringLiteral(_) | Node::BytesLiteral(_) | Node::FString(_) | Node::TString(_) => match parts() {
                parts if parts.is_empty() && is_plain() => return text(self.name(node)),
                parts => Kind::Computed(parts),
            },
            Node::Compare(_) | Node::UnaryOp(_) => Kind::Computed(parts()),
            Node::Await(awaited) => return lower(&awaited.value),
            Node::Call(call) => {
                let arguments = call.arguments.iter_source_order().map(|argument| match argument {
                    ArgOrKeyword::Arg(argument) => self.argument(argument),
                    ArgOrKeyword::Keyword(keyword) => Argument::Named(self.keyword(keyword)),
                });
                self::call(lower(&call.func), arguments.collect(), at)
            }
            Node::Subscript(ast::ExprSubscript { value, slice, .. }) => match **slice {
                Node::Slice(_) => method(lower(value), "slice", vec![lower(slice)]),
                Node::Tuple(_) => Kind::Unknown(parts()),
                _ => Kind::Index(Box::new(lower(value)), Box::new(lower(slice))),
            },
            Node::List(ast::ExprList { elts, .. })
            | Node::Tuple(ast::ExprTuple { elts, .. })
            | Node::Set(ast::ExprSet { elts, .. }) => Kind::List(elts.iter().map(|item| self.argument(item)).collect()),
            Node::Dict(dict) => {
                Kind::Object(None, dict.iter().map(|item| self.entry(item.key.as_ref(), &item.value)).collect())
            }
            Node::ListComp(ast::ExprListComp { elt, generators, .. })
            | Node::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Node::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                let lists = self.comprehension(Kind::List(vec![self.argument(elt)]), generators, at);
                method(Expr { at, kind: lists }, "values", Vec::new())
            }
            Node::DictComp(ast::ExprDictComp { key, value, generators, .. }) => {
                self.comprehension(Kind::Object(None, vec![self.entry(key.as_deref(), value)]), generators, at)
            }
            Node::If(choice) => Kind::choice(lower(&choice.test), vec![lower(&choice.body), lower(&choice.orelse)]),
            Node::BoolOp(ast::ExprBoolOp { op, values, .. }) => {
                let join = |left: Expr<'t>, right: Expr<'t>| Expr {
                    at: left.at.through(right.at),
                    kind: match op {
                        BoolOp::Or => method(left, "??", vec![right]),
                        BoolOp::And => Kind::choice(left, vec![right, Expr { at, kind: Kind::Null }]),
                    },
                };
                values.iter().map(lower).reduce(join).unwrap_or(Expr::unknown(at)).kind
            }
            Node::BinOp(ast::ExprBinOp { left, op, right, .. }) => match op {
                Operator::Add => method(lower(left), "concat", vec![lower(right)]),
                Operator::BitOr => method(lower(left), "|", vec![lower(right)]),
                Operator::Mult => Kind::Unknown(parts()),
                _ => Kind::Computed(parts()),
            },
            Node::Lambda(ast::ExprLambda { parameters, body, .. }) => {
                let parameters = parameters.as_deref().map(|all| self.parameters(all)).unwrap_or_default();
                Kind::Function(Box::new(Function { parameters, ..lambda(vec![Statement::Return(lower(body))], at) }))
            }
            Node::Named(named) => return self.assigned(&named.target, lower(&named.value), at),
            Node::Yield(_) | Node::YieldFrom(_) => {
                self.has_yield.set(true);
                Kind::Unknown(parts())
            }
            _ => Kind::Unknown(parts()),
        };
        Expr { at, kind }
    }

    /// An assignment that also gives its value.
    pub(super) fn assigned(&self, target: &ast::Expr, value: Expr<'t>, at: Location) -> Expr<'t> {
        let assign = Statement::Assign { target: self.expression(target), value, at };
        Expr { at, kind: Kind::Then(vec![assign], Box::new(self.expression(target))) }
    }

    fn argument(&self, node: &ast::Expr) -> Argument<'t> {
        match node {
            ast::Expr::Starred(list) => Argument::Spread(self.expression(&list.value)),
            _ => Argument::Positional(self.expression(node)),
        }
    }

    fn keyword(&self, node: &ast::Keyword) -> Entry<'t> {
        let value = self.expression(&node.value);
        match &node.arg {
            Some(key) => Entry::Field { key: self.name(key), value, at: self.at(node) },
            None => Entry::Spread(value),
        }
    }

    fn entry(&self, key: Option<&ast::Expr>, value: &ast::Expr) -> Entry<'t> {
        let Some(key) = key else { return Entry::Spread(self.expression(value)) };
        let with_parentheses = |node: &ast::Expr| {
            let outermost = self.tokens.and_then(|tokens| parentheses_iterator(node.into(), None, tokens).last());
            outermost.map_or(self.at(node), |range| self.at(range))
        };
        let at = with_parentheses(key).through(with_parentheses(value));
        Entry::Keyed { key: self.expression(key), value: self.expression(value), at }
    }

    /// `[f(x) for x in xs]` is what the loop `for x in xs: return [f(x)]` returns.
    fn comprehension(&self, made: Kind<'t>, clauses: &[ast::Comprehension], at: Location) -> Kind<'t> {
        let body = clauses.iter().rfold(vec![Statement::Return(Expr { at, kind: made })], |body, clause| {
            let tests = clause.ifs.iter().map(|test| Statement::Evaluate(self.expression(test)));
            vec![for_each(self.pattern(&clause.target), self.expression(&clause.iter), tests.chain(body).collect())]
        });
        result_of(body.into_iter().chain([Statement::Throw]).collect(), at)
    }
}

/// Some functions of the language and of Pulumi only pass values on.
fn call<'t>(callee: Expr<'t>, mut arguments: Vec<Argument<'t>>, at: Location) -> Kind<'t> {
    let holder = match &callee.kind {
        Kind::Member(holder, _) if matches!(holder.kind, Kind::Super) => "super",
        Kind::Member(holder, _) => holder.last_name().unwrap_or("?"),
        _ => "",
    };
    let is_single = matches!(arguments[..], [Argument::Positional(_)]);
    match (holder, callee.last_name().unwrap_or_default()) {
        ("", "super") => Kind::Super,
        ("super", "__init__") => Kind::Call(Box::new(Expr { at, kind: Kind::Super }), arguments),
        ("", "dict") | ("" | "pulumi", "ResourceOptions" | "InvokeOptions" | "Alias") => as_object(arguments, at),
        ("Output", "all") if matches!(arguments[..], [Argument::Named(_), ..]) => as_object(arguments, at),
        ("Output", "all") | ("ResourceOptions", "merge") => Kind::List(arguments),
        ("Output", "concat" | "format" | "json_dumps")
        | ("json", "dumps")
        | ("", "str" | "int" | "bool" | "len" | "print" | "isinstance")
        | ("pulumi", "export") => Kind::Computed(vec![Expr { at, kind: Kind::List(arguments) }]),
        ("Output", "from_input" | "secret") if is_single => Kind::OneOf(vec![last(&mut arguments, at)]),
        ("" | "typing", "cast") => match <[_; 2]>::try_from(arguments) {
            Ok([Argument::Positional(ty), Argument::Positional(value)]) => Kind::OneOf(vec![value.typed(Some(ty))]),
            other => Kind::Unknown(vec![Expr { at, kind: Kind::List(other.map_or_else(|all| all, Vec::from)) }]),
        },
        ("" | "copy", "deepcopy" | "copy") if is_single => method(last(&mut arguments, at), "copy", Vec::new()),
        ("", "list" | "tuple" | "sorted" | "reversed") if is_single => {
            Kind::List(vec![Argument::Spread(last(&mut arguments, at))])
        }
        ("", "enumerate") if is_single => method(last(&mut arguments, at), "entries", Vec::new()),
        _ => Kind::Call(Box::new(callee), arguments),
    }
}

fn last<'t>(arguments: &mut Vec<Argument<'t>>, at: Location) -> Expr<'t> {
    match arguments.pop() {
        Some(Argument::Positional(argument)) => argument,
        _ => Expr::unknown(at),
    }
}

fn as_object<'t>(arguments: Vec<Argument<'t>>, at: Location) -> Kind<'t> {
    let entries = arguments.into_iter().map(|argument| match argument {
        Argument::Named(entry) => entry,
        Argument::Positional(source) => Entry::Spread(source),
        Argument::Spread(list) => Entry::Spread(Expr { at, kind: Kind::Unknown(vec![list]) }),
    });
    Kind::Object(None, entries.collect())
}
