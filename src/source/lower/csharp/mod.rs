//! C#: its directives, declarations and statements.

mod expr;

use std::borrow::Cow;

use super::braces::*;
use super::for_each;
use crate::source::syntax::{
    Block, Class, Expr, Function, Import, Kind, Name, Parameter, Pattern, Statement, Takes, Unit,
};
use crate::source::tree::{Grammar, Node};

pub fn grammar() -> Grammar {
    let is_string =
        |node: Node| node.kind().ends_with("string_literal") || node.kind() == "interpolated_string_expression";
    Grammar { prepare: without_conditions, ..Grammar::new(tree_sitter_c_sharp::LANGUAGE, is_string) }
}

/// The grammar skips what follows `#else` and `#elif`. With the conditions blanked, every branch is read.
fn without_conditions(text: &str) -> Cow<'_, str> {
    let is_condition = |line: &str| {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        ["if", "elif", "else", "endif"].iter().any(|keyword| directive.starts_with(keyword))
    };
    if !text.lines().any(is_condition) {
        return text.into();
    }
    let blanked = |line: &str| " ".repeat(line.len() - 1) + "\n";
    text.split_inclusive('\n').map(|line| if is_condition(line) { blanked(line) } else { line.to_owned() }).collect()
}

pub fn lower<'t>(root: Node<'_, 't>) -> Unit<'t> {
    let declaration = root.children().find(|node| node.kind().ends_with("namespace_declaration"));
    let namespace = declaration.and_then(|declaration| declaration.field("name")).map_or("", Node::text);
    let mut unit = Unit { namespace, ..Unit::default() };
    add_namespace(root, &mut unit);
    unit
}

/// Namespaces are flattened, so a `using` inside one counts for the whole file.
fn add_namespace<'t>(namespace: Node<'_, 't>, unit: &mut Unit<'t>) {
    for node in namespace.children().filter(|node| node.role() != "name") {
        match node.kind() {
            "namespace_declaration" | "file_scoped_namespace_declaration" | "declaration_list" | "ERROR" => {
                add_namespace(node, unit);
            }
            "using_directive" if let Some(target) = node.children().last() => match dotted(target) {
                Some(module) => {
                    let import = Import::of_module(module, node.field("name").map(Node::name), node.at());
                    unit.imports.push(Import { is_global: node.child("global").is_some(), ..import });
                }
                None => unit.body.push(Statement::Evaluate(CSharp.expr(target))),
            },
            _ => CSharp.statement(node, &mut unit.body),
        }
    }
}

/// The names of `A.B.C` or `global::A.B.C`.
fn dotted<'t>(node: Node<'_, 't>) -> Option<Vec<Name<'t>>> {
    match node.kind() {
        "identifier" => Some(vec![identifier(node)]),
        "qualified_name" | "alias_qualified_name" => {
            let parts = node.children().filter(|part| part.text() != "global").map(dotted);
            Some(parts.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

/// Without type arguments, or the `@` that lets a keyword be a name.
fn identifier<'t>(node: Node<'_, 't>) -> Name<'t> {
    let mut name = if node.kind() == "generic_name" { node.first_child().unwrap_or(node) } else { node }.name();
    if let Some(text) = name.text.strip_prefix('@') {
        name.text = text;
        name.at.start += 1;
    }
    name
}

/// What follows the `=` of a variable, a property or a parameter.
fn initial_value<'n, 't>(node: Node<'n, 't>) -> Option<Node<'n, 't>> {
    node.tokens().skip_while(|token| token.kind() != "=").nth(1)
}

fn is_class(node: Node) -> bool {
    let kinds = ["class", "struct", "record", "interface", "enum"];
    node.kind().strip_suffix("_declaration").is_some_and(|kind| kinds.contains(&kind))
}

/// `a`, `(a, b)` or `var (a, b)`.
fn designation<'t>(node: Node<'_, 't>) -> Pattern<'t> {
    match node.kind() {
        "identifier" | "implicit_parameter" if node.text() != "_" => Pattern::Name(identifier(node)),
        "tuple_expression" | "parenthesized_variable_designation" => {
            Pattern::Items(node.children().map(designation).collect())
        }
        "argument" | "declaration_expression" => node.children().last().map_or(Pattern::Ignored, designation),
        _ => Pattern::Ignored,
    }
}

struct CSharp;

impl<'t> Lowering<'t> for CSharp {
    fn expr(&self, node: Node<'_, 't>) -> Expr<'t> {
        expr::lower(node)
    }

    fn statement(&self, node: Node<'_, 't>, block: &mut Block<'t>) {
        match node.kind() {
            _ if is_class(node) => block.push(Statement::Class(class(node))),
            "modifier" => {}
            "local_declaration_statement" => block.extend(self.block(node.children())),
            "variable_declaration" => {
                block.extend(variables(node).map(|(name, value)| Statement::Declare(Pattern::Name(name), value)));
            }
            "local_function_statement" | "method_declaration" if let Some(name) = node.field("name") => {
                block.push(Statement::Function(identifier(name), method(node)));
            }
            "assignment_expression" => match node.field("left") {
                Some(left) if matches!(left.kind(), "declaration_expression" | "tuple_expression") => {
                    let value = mentioning([self.expr(left)], self.part(node, "right"));
                    block.push(Statement::Declare(designation(left), value));
                }
                Some(left) if left.text() == "_" => block.push(Statement::Evaluate(self.part(node, "right"))),
                _ => block.push(self.assignment(node)),
            },
            "foreach_statement" => {
                let items = self.part(node, "right").typed(declared_type(node));
                block.push(for_each(
                    node.field("left").map_or(Pattern::Ignored, designation),
                    items,
                    self.body(node.field("body")),
                ));
            }
            "switch_statement" => {
                let sections = node.field("body").into_iter().flat_map(Node::children);
                let default = sections.clone().find(|section| section.child("default").is_some());
                // A label that shares the next one's statements is a section without any.
                let has_statements = |section: &Node| section.tokens().last().is_some_and(|last| last.kind() != ":");
                let (arms, labels): (Vec<_>, Vec<_>) = sections.partition(has_statements);
                block.extend(self.block(node.field("value").into_iter().chain(labels)));
                block.push(cases(arms.iter().map(|arm| self.block(arm.children())).collect(), default));
            }
            _ => self.common_statement(node, block),
        }
    }
}

/// Nothing for `var`.
fn declared_type<'t>(node: Node<'_, 't>) -> Option<Expr<'t>> {
    let ty = node.field("type").or(node.field("returns"))?;
    (!matches!(ty.kind(), "implicit_type" | "predefined_type")).then(|| expr::ty(ty))
}

/// A value that stands where `declaration` names a type, which `new()` then leaves out.
fn declared_value<'t>(declaration: Node<'_, 't>, value: Node<'_, 't>) -> Expr<'t> {
    match declaration.field("type").or(declaration.field("returns")) {
        Some(ty) if value.kind() == "implicit_object_creation_expression" => expr::creation(value, Some(ty)),
        _ => expr::lower(value),
    }
}

fn variable<'t>(declaration: Node<'_, 't>, declarator: Node<'_, 't>) -> (Name<'t>, Expr<'t>) {
    let name = identifier(declarator.field("name").unwrap_or(declarator));
    let value = initial_value(declarator).map_or(Expr::unknown(name.at), |value| declared_value(declaration, value));
    (name, value.typed(declared_type(declaration)))
}

fn variables<'t>(declaration: Node<'_, 't>) -> impl Iterator<Item = (Name<'t>, Expr<'t>)> {
    let declarators = declaration.children().filter(|node| node.kind() == "variable_declarator");
    declarators.map(move |declarator| variable(declaration, declarator))
}

fn parameters<'t>(list: Option<Node<'_, 't>>) -> Vec<Parameter<'t>> {
    let Some(list) = list else { return Vec::new() };
    if list.kind() == "implicit_parameter" {
        return vec![Parameter { pattern: designation(list), ty: None, takes: Takes::One }];
    }
    // The parts of `params T[] rest` are the list's own children.
    let own = list.children().filter(|node| node.kind() == "parameter");
    let lower = |node: Node<'_, 't>| {
        let mut pattern = node.field("name").map_or(Pattern::Ignored, designation);
        if let Some(default) = initial_value(node) {
            pattern = Pattern::Or(Box::new(pattern), expr::lower(default));
        }
        let takes = if node.kind() == "parameter" { Takes::One } else { Takes::OtherPositional };
        Parameter { pattern, ty: declared_type(node), takes }
    };
    own.chain(list.field("name").map(|_| list)).map(lower).collect()
}

/// A block, or `=> value`, of a member whose type `declaration` gives.
fn member_body<'t>(declaration: Node<'_, 't>, body: Option<Node<'_, 't>>) -> Block<'t> {
    match body.filter(|body| body.kind() == "arrow_expression_clause").and_then(Node::first_child) {
        Some(value) if value.kind() == "assignment_expression" => CSharp.block([value]),
        Some(value) => vec![Statement::Return(declared_value(declaration, value))],
        None => CSharp.body(body),
    }
}

fn method<'t>(node: Node<'_, 't>) -> Function<'t> {
    let mut body = CSharp.block(node.children().filter(|part| is_aside(*part)));
    if let Some(initializer) = node.child("constructor_initializer") {
        body.push(Statement::Evaluate(match initializer.child("base") {
            Some(_) => base_call(initializer),
            None => CSharp.other(initializer),
        }));
    }
    body.extend(member_body(node, node.field("body")));
    Function { returns: declared_type(node), ..function(parameters(node.field("parameters")), body, node.at()) }
}

/// A part of a declaration that only mentions names.
fn is_aside(node: Node) -> bool {
    matches!(node.kind(), "attribute_list" | "type_parameter_constraints_clause")
}

fn base_call<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let base = Expr { at: node.at(), kind: Kind::Super };
    Expr { at: node.at(), kind: Kind::Call(Box::new(base), expr::arguments(node.child("argument_list"))) }
}

fn class<'t>(node: Node<'_, 't>) -> Class<'t> {
    let mut class = Class::named(identifier(node.field("name").unwrap_or(node)));
    let mut primary = node.child("parameter_list").map(|list| keeping_parameters(parameters(Some(list)), list.at()));
    for base in node.child("base_list").into_iter().flat_map(|list| list.children().map(move |base| (list, base))) {
        let with_arguments = match base {
            (list, arguments) if arguments.kind() == "argument_list" => list,
            (_, base) => {
                class.bases.push(expr::ty(base.field("type").unwrap_or(base)));
                base
            }
        };
        if let (Some(primary), Some(_)) = (&mut primary, with_arguments.child("argument_list")) {
            primary.body.push(Statement::Evaluate(base_call(with_arguments)));
        }
    }
    class.constructors.extend(primary);
    let mut rest = CSharp.block(node.children().filter(|part| is_aside(*part)));
    for member in node.field("body").into_iter().flat_map(Node::children) {
        let name = identifier(member.field("name").unwrap_or(member));
        match member.kind() {
            _ if is_class(member) => class.nested.push(self::class(member)),
            "constructor_declaration" => class.constructors.push(method(member)),
            "method_declaration" => class.methods.push((name, method(member))),
            "field_declaration" | "property_declaration" | "enum_member_declaration" => {
                rest.extend(CSharp.block(member.children().filter(|part| is_aside(*part))));
                match member.child("variable_declaration") {
                    Some(declaration) => class.fields.extend(variables(declaration)),
                    None => class.fields.push(property(member, &mut rest)),
                }
            }
            _ => rest.push(Statement::Evaluate(CSharp.other(member))),
        }
    }
    // Operators, indexers, setters and attributes may name the SDK too.
    if !rest.is_empty() {
        class.methods.push((Name { text: "", ..class.name }, function(Vec::new(), rest, node.at())));
    }
    class
}

/// The bodies of its setters are added to `setters`.
fn property<'t>(node: Node<'_, 't>, setters: &mut Block<'t>) -> (Name<'t>, Expr<'t>) {
    let mut getter = node.child("arrow_expression_clause");
    for accessor in node.field("accessors").into_iter().flat_map(Node::children) {
        if accessor.child("get").is_some() {
            getter = accessor.field("body");
        } else if let Some(body) = accessor.field("body") {
            setters.push(Statement::Evaluate(value_of(member_body(node, Some(body)), body.at())));
        }
    }
    let (name, initial) = variable(node, node);
    match getter {
        Some(getter) => {
            let value = value_of(member_body(node, Some(getter)), getter.at()).typed(declared_type(node));
            (name, mentioning([initial], value))
        }
        None => (name, initial),
    }
}
