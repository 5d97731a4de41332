//! Java: its imports, declarations and statements.

mod expr;

use super::braces::*;
use super::for_each;
use crate::source::syntax::{
    Block, Class, Expr, Function, Import, Kind, Name, Parameter, Pattern, Statement, Takes, Unit,
};
use crate::source::tree::{Grammar, Node};

pub fn grammar() -> Grammar {
    Grammar::new(tree_sitter_java::LANGUAGE, |node| node.kind() == "string_literal")
}

pub fn lower<'t>(root: Node<'_, 't>) -> Unit<'t> {
    let import = |node: Node<'_, 't>| {
        let module = dotted(node.first_child()?);
        let local = module.last().copied().filter(|_| node.child("asterisk").is_none());
        Some(Import::of_module(module, local, node.at()))
    };
    let imports = root.children().filter(|node| node.kind() == "import_declaration").filter_map(import);
    let package = root.child("package_declaration").and_then(|declaration| declaration.children().last());
    Unit { imports: imports.collect(), body: Java.block(root.children()), namespace: package.map_or("", Node::text) }
}

fn dotted<'t>(node: Node<'_, 't>) -> Vec<Name<'t>> {
    if node.kind() == "scoped_identifier" { node.children().flat_map(dotted).collect() } else { vec![node.name()] }
}

fn is_class(node: Node) -> bool {
    let kinds = ["class", "record", "interface", "enum", "annotation_type"];
    node.kind().strip_suffix("_declaration").is_some_and(|kind| kinds.contains(&kind))
}

struct Java;

impl<'t> Lowering<'t> for Java {
    fn expr(&self, node: Node<'_, 't>) -> Expr<'t> {
        expr::lower(node)
    }

    fn statement(&self, node: Node<'_, 't>, block: &mut Block<'t>) {
        match node.kind() {
            _ if is_class(node) => block.push(Statement::Class(class(node))),
            "package_declaration" | "import_declaration" | "module_declaration" => {}
            "constructor_body" | "resource_specification" => block.extend(self.block(node.children())),
            "local_variable_declaration" => {
                block.extend(variables(node).map(|(name, value)| Statement::Declare(Pattern::Name(name), value)));
            }
            "resource" if node.field("name").is_some() => {
                block.push(Statement::Declare(
                    pattern(node.field("name")),
                    self.part(node, "value").typed(declared_type(node)),
                ));
            }
            "method_declaration" if let Some(name) = node.field("name") => {
                block.push(Statement::Function(name.name(), method(node)));
            }
            "assignment_expression" => block.push(self.assignment(node)),
            "enhanced_for_statement" => {
                let items = self.part(node, "value").typed(declared_type(node));
                block.push(for_each(pattern(node.field("name")), items, self.body(node.field("body"))));
            }
            "switch_expression" => block.extend(switch(node, |rule| self.block(rule.children()))),
            "yield_statement" => block.push(Statement::Return(self.inner(node))),
            _ => self.common_statement(node, block),
        }
    }
}

/// `arm` lowers one case, with its label.
fn switch<'n, 't>(node: Node<'n, 't>, arm: impl Fn(Node<'n, 't>) -> Block<'t>) -> Block<'t> {
    let all = node.field("body").into_iter().flat_map(Node::children);
    let default = all.clone().flat_map(Node::children).find(|label| label.child("default").is_some());
    // A label that shares the next one's statements is a case without any.
    let has_statements = |case: &Node| case.children().any(|part| part.kind() != "switch_label");
    let (arms, labels): (Vec<_>, Vec<_>) = all.partition(has_statements);
    let mut block = Java.block(node.field("condition").into_iter().chain(labels));
    block.push(cases(arms.into_iter().map(arm).collect(), default));
    block
}

/// Nothing for `var`.
fn declared_type<'t>(node: Node<'_, 't>) -> Option<Expr<'t>> {
    node.field("type").filter(|ty| ty.text() != "var").map(expr::lower)
}

fn variables<'t>(declaration: Node<'_, 't>) -> impl Iterator<Item = (Name<'t>, Expr<'t>)> {
    declaration.fields("declarator").map(move |declarator| {
        let name = declarator.field("name").unwrap_or(declarator).name();
        (name, Java.part(declarator, "value").typed(declared_type(declaration)))
    })
}

fn parameters<'t>(list: Option<Node<'_, 't>>) -> Vec<Parameter<'t>> {
    let lower = |node: Node<'_, 't>| match node.child("variable_declarator") {
        Some(declarator) => {
            let ty = node.children().find(|part| part.kind() != "modifiers").map(expr::lower);
            Parameter { takes: Takes::OtherPositional, ..parameter(declarator.field("name"), ty) }
        }
        None => parameter(node.field("name").or(Some(node)), declared_type(node)),
    };
    match list {
        Some(only) if only.kind() == "identifier" => vec![lower(only)],
        list => list.into_iter().flat_map(Node::children).map(lower).collect(),
    }
}

fn method<'t>(node: Node<'_, 't>) -> Function<'t> {
    let mut body = Java.block(node.field("type_parameters"));
    body.extend(Java.body(node.field("body")));
    Function { returns: declared_type(node), ..function(parameters(node.field("parameters")), body, node.at()) }
}

fn class<'t>(node: Node<'_, 't>) -> Class<'t> {
    let mut class = Class::named(node.field("name").unwrap_or(node).name());
    let bases = ["superclass", "super_interfaces", "extends_interfaces", "type_parameters"];
    class.bases.extend(bases.iter().filter_map(|kind| node.child(kind)).map(|base| Java.inner(base)));
    class
        .constructors
        .extend(node.field("parameters").map(|list| keeping_parameters(parameters(Some(list)), list.at())));
    add_members(node.field("body").unwrap_or(node), &mut class);
    class
}

fn add_members<'t>(body: Node<'_, 't>, class: &mut Class<'t>) {
    for member in body.children() {
        let name = member.field("name").unwrap_or(member).name();
        match member.kind() {
            _ if is_class(member) => class.nested.push(self::class(member)),
            "enum_body_declarations" => add_members(member, class),
            "constructor_declaration" => class.constructors.push(method(member)),
            "method_declaration" => class.methods.push((name, method(member))),
            "field_declaration" | "constant_declaration" => class.fields.extend(variables(member)),
            "enum_constant" => {
                class.fields.push((name, unknown(member.children().skip(1).map(expr::lower).collect(), name.at)));
            }
            // An initializer block, which may name the SDK too.
            _ => class.fields.push((name, Java.other(member))),
        }
    }
}

/// The body of `new T() { … }`, or of an enum's constant.
fn anonymous_class<'t>(body: Node<'_, 't>) -> Kind<'t> {
    let mut class = Class::named(body.name());
    add_members(body, &mut class);
    Kind::Then(vec![Statement::Class(class)], Box::new(Expr::unknown(body.at())))
}
