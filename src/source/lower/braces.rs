//! What Go, C# and Java have in common, down to the names in their grammars.

use crate::source::Location;
use crate::source::syntax::{Argument, Block, Entry, Expr, Function, Kind, Name, Parameter, Pattern, Statement, Takes};
use crate::source::tree::Node;

pub trait Lowering<'t> {
    fn expr(&self, node: Node<'_, 't>) -> Expr<'t>;

    fn statement(&self, node: Node<'_, 't>, block: &mut Block<'t>);

    /// The child in this role, which a syntax error may have left out.
    fn part(&self, node: Node<'_, 't>, role: &str) -> Expr<'t> {
        node.field(role).map_or(Expr::unknown(node.at()), |part| self.expr(part))
    }

    /// The value of a node that only wraps its last child.
    fn inner(&self, node: Node<'_, 't>) -> Expr<'t> {
        node.children().last().map_or(Expr::unknown(node.at()), |inner| self.expr(inner))
    }

    fn children(&self, node: Node<'_, 't>) -> Vec<Expr<'t>> {
        node.children().map(|child| self.expr(child)).collect()
    }

    /// Any node without a rule of its own. Inside a syntax error that may be a statement.
    fn other(&self, node: Node<'_, 't>) -> Expr<'t> {
        let kind = node.kind();
        if kind == "block" || kind.ends_with("_statement") {
            return after(self.block([node]), Expr::unknown(node.at()));
        }
        unknown(self.children(node), node.at())
    }

    fn block<'n>(&self, nodes: impl IntoIterator<Item = Node<'n, 't>>) -> Block<'t>
    where
        't: 'n,
    {
        let mut block = Vec::new();
        for node in nodes {
            self.statement(node, &mut block);
        }
        block
    }

    /// The statements of a block, or the one statement that stands in its place.
    fn body(&self, node: Option<Node<'_, 't>>) -> Block<'t> {
        match node {
            Some(block) if block.kind() == "block" => self.block(block.children()),
            other => self.block(other),
        }
    }

    /// The body of a lambda.
    fn body_or_value(&self, node: Option<Node<'_, 't>>) -> Block<'t> {
        match node {
            Some(value) if value.kind() != "block" => vec![Statement::Return(self.expr(value))],
            block => self.body(block),
        }
    }

    fn common_statement(&self, node: Node<'_, 't>, block: &mut Block<'t>) {
        match node.kind() {
            "block" => block.push(Statement::Scope(self.block(node.children()))),
            "expression_statement" | "statement_list" | "global_statement" | "ERROR" => {
                block.extend(self.block(node.children()));
            }
            "labeled_statement" => block.extend(self.block(node.children().skip(1))),
            "break_statement" | "continue_statement" | "goto_statement" => {}
            "return_statement" => block.push(Statement::Return(self.inner(node))),
            "throw_statement" => block.extend([Statement::Evaluate(self.inner(node)), Statement::Throw]),
            "if_statement" => {
                let mut scope = self.block(node.field("initializer"));
                scope.push(Statement::Evaluate(self.part(node, "condition")));
                scope.push(Statement::Branch(
                    ["consequence", "alternative"].map(|arm| self.body(node.field(arm))).into(),
                ));
                block.push(Statement::Scope(scope));
            }
            "for_statement" | "while_statement" | "do_statement" => {
                let head = node.child("for_clause").unwrap_or(node);
                let mut scope = self.block(head.children().filter(|part| !matches!(part.role(), "body" | "update")));
                // The update comes first, so that the body does not take the counter for its first value.
                let body = self.block(head.fields("update").chain(node.field("body")));
                scope.push(Statement::Loop { each: None, body });
                block.push(Statement::Scope(scope));
            }
            "try_statement" | "try_with_resources_statement" => {
                let is_handler = |part: &Node| part.kind() == "catch_clause";
                let is_last = |part: &Node| part.kind() == "finally_clause";
                let mut arms = vec![self.block(node.children().filter(|part| !is_handler(part) && !is_last(part)))];
                arms.extend(node.children().filter(is_handler).map(|handler| self.block(handler.children())));
                block.push(Statement::Branch(arms));
                block.extend(self.block(node.children().filter(is_last).flat_map(Node::children)));
            }
            kind if kind.ends_with("_statement") => block.push(Statement::Scope(self.block(node.children()))),
            _ => block.push(Statement::Evaluate(self.expr(node))),
        }
    }

    /// `a = b`, or `a += b` and its kin.
    fn assignment(&self, node: Node<'_, 't>) -> Statement<'t> {
        let (target, value) = (self.part(node, "left"), self.part(node, "right"));
        let kind = match operator(node) {
            "=" => return Statement::Assign { target, value, at: node.at() },
            "??=" => Kind::OneOf(vec![Expr::unknown(node.at()), value]),
            _ => Kind::Computed(vec![value]),
        };
        Statement::Assign { target, value: Expr { at: node.at(), kind }, at: node.at() }
    }

    /// `-1`, `!a`, `a++` and the like.
    fn unary(&self, node: Node<'_, 't>) -> Expr<'t> {
        let (at, operand) = (node.at(), self.inner(node));
        if node.child("++").or(node.child("--")).is_some() {
            return after(vec![Statement::Assign { target: operand, value: computed(at), at }], computed(at));
        }
        match operand.kind {
            Kind::Number(number) if node.child("-").is_some() => Expr { at, kind: Kind::Number(-number) },
            _ => Expr { at, kind: Kind::Computed(vec![operand]) },
        }
    }

    fn conditional(&self, node: Node<'_, 't>) -> Kind<'t> {
        Kind::choice(self.part(node, "condition"), vec![self.part(node, "consequence"), self.part(node, "alternative")])
    }
}

pub fn operator<'t>(node: Node<'_, 't>) -> &'t str {
    node.field("operator").map_or("", Node::text)
}

pub fn unknown(parts: Vec<Expr>, at: Location) -> Expr {
    Expr { at, kind: Kind::Unknown(parts) }
}

pub fn computed<'t>(at: Location) -> Expr<'t> {
    Expr { at, kind: Kind::Computed(Vec::new()) }
}

pub fn after<'t>(block: Block<'t>, value: Expr<'t>) -> Expr<'t> {
    if block.is_empty() { value } else { Expr { at: value.at, kind: Kind::Then(block, Box::new(value)) } }
}

/// A value, and types that are written with it but say nothing about it.
pub fn mentioning<'t>(types: impl IntoIterator<Item = Expr<'t>>, value: Expr<'t>) -> Expr<'t> {
    after(types.into_iter().map(Statement::Evaluate).collect(), value)
}

pub fn list<'t>(items: impl IntoIterator<Item = Expr<'t>>) -> Kind<'t> {
    Kind::List(items.into_iter().map(Argument::Positional).collect())
}

/// An entry of a map.
pub fn keyed<'t>(key: Expr<'t>, value: Expr<'t>, at: Location) -> Entry<'t> {
    match key.kind {
        Kind::Text(std::borrow::Cow::Borrowed(text)) => Entry::Field { key: Name { text, at: key.at }, value, at },
        _ => Entry::Keyed { key, value, at },
    }
}

/// A switch runs one of its cases, or none if it has no default.
pub fn cases<'t>(mut arms: Vec<Block<'t>>, default: Option<Node>) -> Statement<'t> {
    arms.extend(default.is_none().then(Vec::new));
    Statement::Branch(arms)
}

pub fn pattern<'t>(name: Option<Node<'_, 't>>) -> Pattern<'t> {
    name.filter(|name| name.text() != "_").map_or(Pattern::Ignored, |name| Pattern::Name(name.name()))
}

pub fn parameter<'t>(name: Option<Node<'_, 't>>, ty: Option<Expr<'t>>) -> Parameter<'t> {
    Parameter { pattern: pattern(name), ty, takes: Takes::One }
}

pub fn function<'t>(parameters: Vec<Parameter<'t>>, body: Block<'t>, at: Location) -> Function<'t> {
    Function { parameters, ..super::lambda(body, at) }
}

/// A string whose lines lose their margin, or that doubles its quotes, is only known to be a text.
pub fn string<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let inside = node.unquoted();
    if inside.text.contains(['\n', '"']) { computed(inside.at) } else { super::text(node.name()) }
}

/// A block that gives its value with `return`.
pub fn value_of(body: Block, at: Location) -> Expr {
    Expr { at, kind: super::result_of(body, at) }
}

/// The constructor of a record, which keeps each parameter in a field.
pub fn keeping_parameters(parameters: Vec<Parameter>, at: Location) -> Function {
    let names = parameters.iter().filter_map(|parameter| parameter.pattern.name());
    let this = || Expr { at, kind: Kind::This };
    let body = names.map(|name| Statement::Assign { target: this().member(name), value: name.into(), at: name.at });
    let body = body.collect();
    function(parameters, body, at)
}
