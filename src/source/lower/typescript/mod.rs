//! TypeScript and JavaScript

mod imports;
mod types;

use std::borrow::Cow;

use itertools::Itertools;

use super::{for_each, lambda, method, number, text};
use crate::source::syntax::{
    Argument, Block, Class, Entry, Expr, Function, Kind, Name, Parameter, Pattern, Statement, Takes, Unit,
};
use crate::source::tree::{Grammar, Node};
use imports::{import, module, required};
use types::ty;

/// JavaScript may hold JSX, and TypeScript may not, since it has casts like `<T>value`.
pub fn grammar(path: &str) -> Grammar {
    let language = if path.ends_with("ts") {
        tree_sitter_typescript::LANGUAGE_TYPESCRIPT
    } else {
        tree_sitter_typescript::LANGUAGE_TSX
    };
    let is_string = |node: Node| matches!(node.kind(), "string" | "template_string" | "regex");
    Grammar { prepare: without_type_in_exports, ..Grammar::new(language, is_string) }
}

/// The grammar lacks TypeScript 5's `export type *`, which means the same here without its `type`.
fn without_type_in_exports(text: &str) -> Cow<'_, str> {
    const WRITTEN: &str = "export type *";
    if text.contains(WRITTEN) { text.replace(WRITTEN, "export      *").into() } else { text.into() }
}

pub fn lower<'t>(root: Node<'_, 't>) -> Unit<'t> {
    let mut imports = Vec::new();
    let mut body = Vec::new();
    for node in root.children() {
        if !import(node, &mut imports, &mut body) {
            statement(node, &mut body);
        }
    }
    Unit { body, imports, ..Unit::default() }
}

fn block<'t>(node: Option<Node<'_, 't>>) -> Block<'t> {
    let mut block = Vec::new();
    match node {
        Some(list) if matches!(list.kind(), "statement_block" | "else_clause" | "switch_case" | "switch_default") => {
            list.children().for_each(|child| statement(child, &mut block));
        }
        single => single.into_iter().for_each(|node| statement(node, &mut block)),
    }
    block
}

fn statement<'t>(node: Node<'_, 't>, out: &mut Block<'t>) {
    let evaluate = |node| Statement::Evaluate(expression(node));
    let declare = |name: Name<'t>, value| Statement::Declare(Pattern::Name(name), value);
    let name = node.field("name").map(Node::name);
    match node.kind() {
        "variable_declarator" => {
            let value = node.field("value").map_or(Expr { at: node.at(), kind: Kind::Null }, expression);
            let target = node.field("name").map_or(Pattern::Ignored, pattern);
            out.push(Statement::Declare(target, value.typed(node.field("type").map(ty))));
        }
        "function_declaration" | "generator_function_declaration" => {
            out.extend(name.map(|name| Statement::Function(name, function(node))))
        }
        "class_declaration" | "abstract_class_declaration" => {
            out.extend(name.map(|name| Statement::Class(class(node, name))))
        }
        "enum_declaration" => {
            let values = node.field("body").into_iter().flat_map(Node::children).map(|item| Entry::Field {
                key: item.field("name").unwrap_or(item).unquoted(),
                value: field(item, "value"),
                at: item.at(),
            });
            let object = Expr { at: node.at(), kind: Kind::Object(None, values.collect()) };
            out.extend(name.map(|name| declare(name, object)));
        }
        "type_alias_declaration" | "interface_declaration" => out.extend(name.map(|name| types::alias(name, node))),
        "function_signature" | "ambient_declaration" => out.push(Statement::Evaluate(ty(node))),
        "import_alias" => {
            if let Some((name, value)) = node.children().collect_tuple() {
                out.push(declare(name.name(), ty(value)));
            }
        }
        "export_statement" => {
            let default = Name { text: "default", at: node.at() };
            let declaration = node.field("declaration");
            for part in node.children() {
                match part.kind() {
                    "export_clause" => out.extend(part.children().map(|item| match item.field("alias") {
                        Some(alias) => declare(alias.unquoted(), field(item, "name")),
                        None => Statement::Evaluate(field(item, "name")),
                    })),
                    _ if declaration.is_some() => statement(part, out),
                    _ => out.push(declare(default, expression(part))),
                }
            }
            let named = declaration
                .and_then(|declaration| declaration.field("name"))
                .filter(|_| node.child("default").is_some());
            out.extend(named.map(|name| declare(default, name.name().into())));
        }
        "assignment_expression" | "augmented_assignment_expression" => out.push(assignment(node)),
        "if_statement" => {
            out.push(Statement::Evaluate(field(node, "condition")));
            out.push(Statement::Branch(vec![block(node.field("consequence")), block(node.field("alternative"))]));
        }
        "switch_statement" => {
            out.push(Statement::Evaluate(field(node, "value")));
            let cases = node.field("body").into_iter().flat_map(Node::children);
            let has_default = cases.clone().any(|case| case.kind() == "switch_default");
            out.push(Statement::Branch(
                cases.map(|case| block(Some(case))).chain((!has_default).then(Vec::new)).collect(),
            ));
        }
        "try_statement" => {
            let handler = node.field("handler").map(|handler| block(handler.field("body")));
            out.push(Statement::Branch([block(node.field("body"))].into_iter().chain(handler).collect()));
            out.extend(node.field("finalizer").map(|finalizer| Statement::Scope(block(finalizer.field("body")))));
        }
        "for_in_statement" => {
            let items = field(node, "right");
            let items = if node.child("of").is_some() {
                items
            } else {
                Expr { at: items.at, kind: Kind::Computed(vec![items]) }
            };
            out.push(for_each(node.field("left").map_or(Pattern::Ignored, pattern), items, block(node.field("body"))));
        }
        "for_statement" | "while_statement" | "do_statement" => {
            let mut body = Vec::new();
            node.children().for_each(|part| statement(part, &mut body));
            out.push(Statement::Loop { each: None, body });
        }
        "statement_block" => out.push(Statement::Scope(block(Some(node)))),
        "internal_module" | "module" => out.push(Statement::Scope(block(node.field("body")))),
        "return_statement" => {
            out.push(Statement::Return(
                node.first_child().map_or(Expr { at: node.at(), kind: Kind::Null }, expression),
            ));
        }
        "throw_statement" => out.extend(node.children().map(evaluate).chain([Statement::Throw])),
        "lexical_declaration" | "variable_declaration" | "expression_statement" | "labeled_statement" | "ERROR" => {
            node.children().for_each(|child| statement(child, out));
        }
        _ => out.push(evaluate(node)),
    }
}

fn assignment<'t>(node: Node<'_, 't>) -> Statement<'t> {
    let (at, value) = (node.at(), field(node, "right"));
    let left = node.field("left");
    let exported = left.and_then(|left| match (left.text(), left.field("object").map(Node::text)) {
        ("module.exports", _) => Some(Name { text: "default", at: left.at() }),
        (_, Some("exports" | "module.exports")) => left.field("property").map(Node::name),
        _ => None,
    });
    let value = match node.field("operator").map(Node::text) {
        None => value,
        Some("??=" | "||=") => Expr { at, kind: method(field(node, "left"), "??", vec![value]) },
        Some(_) => Expr { at, kind: Kind::Computed(vec![value]) },
    };
    match (exported, left) {
        (Some(name), _) => Statement::Declare(Pattern::Name(name), value),
        (_, Some(left)) if left.kind().ends_with("_pattern") => Statement::Declare(pattern(left), value),
        _ => Statement::Assign { target: field(node, "left"), value, at },
    }
}

fn function<'t>(node: Node<'_, 't>) -> Function<'t> {
    let mut body = Vec::new();
    let mut parameters = Vec::new();
    for declared in node.field("parameters").into_iter().flat_map(Node::children).chain(node.field("parameter")) {
        let target = declared.field("pattern").unwrap_or(declared);
        let (takes, name) = match target.kind() {
            "rest_pattern" => (Takes::OtherPositional, target.first_child().unwrap_or(target)),
            "this" => continue,
            _ => (Takes::One, target),
        };
        // `constructor(private props)` makes a field too.
        if declared.child("accessibility_modifier").or(declared.child("readonly")).is_some() {
            let target = Expr { at: name.at(), kind: Kind::This }.member(name.name());
            body.push(Statement::Assign { target, value: name.name().into(), at: name.at() });
        }
        let pattern = or_default(pattern(name), declared.field("value"));
        parameters.push(Parameter { pattern, ty: declared.field("type").map(ty), takes });
    }
    body.extend(node.field("type_parameters").map(|types| Statement::Evaluate(ty(types))));
    match node.field("body") {
        Some(statements) if statements.kind() == "statement_block" => body.extend(block(Some(statements))),
        _ => body.push(Statement::Return(field(node, "body"))),
    }
    if node.child("*").is_some() {
        body.push(Statement::Return(Expr::unknown(node.at())));
    }
    Function { parameters, returns: node.field("return_type").map(ty), ..lambda(body, node.at()) }
}

fn class<'t>(node: Node<'_, 't>, name: Name<'t>) -> Class<'t> {
    let mut class = Class::named(name);
    let heritage = node.child("class_heritage").into_iter().flat_map(Node::children).flat_map(Node::children);
    let (bases, types): (Vec<_>, Vec<_>) = heritage.partition(|part| part.role() == "value");
    class.bases = bases.into_iter().map(expression).collect();
    let mut others =
        types.into_iter().chain(node.field("type_parameters")).map(|part| Statement::Evaluate(ty(part))).collect_vec();
    for member in node.field("body").into_iter().flat_map(Node::children) {
        match (member.kind(), member.field("name").map(Node::unquoted)) {
            ("method_definition", Some(Name { text: "constructor", .. })) => class.constructors.push(function(member)),
            // Reading a property calls it, so its name must not give the function.
            ("method_definition", Some(name)) if member.child("get").or(member.child("set")).is_some() => {
                class.methods.push((Name { text: "", ..name }, function(member)));
            }
            ("method_definition", Some(name)) => class.methods.push((name, function(member))),
            ("public_field_definition", Some(name)) => match member.field("value") {
                Some(arrow) if arrow.kind() == "arrow_function" => {
                    others.extend(member.field("type").map(|annotation| Statement::Evaluate(ty(annotation))));
                    class.methods.push((name, function(arrow)));
                }
                _ => class.fields.push((name, field(member, "value").typed(member.field("type").map(ty)))),
            },
            ("class_static_block", _) => others.extend(block(member.field("body"))),
            _ => others.push(Statement::Evaluate(ty(member))),
        }
    }
    class.methods.push((Name { text: "", ..name }, lambda(others, name.at)));
    class
}

fn or_default<'t>(pattern: Pattern<'t>, default: Option<Node<'_, 't>>) -> Pattern<'t> {
    match default {
        Some(default) => Pattern::Or(Box::new(pattern), expression(default)),
        None => pattern,
    }
}

fn pattern<'t>(node: Node<'_, 't>) -> Pattern<'t> {
    match node.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => Pattern::Name(node.name()),
        "assignment_pattern" | "object_assignment_pattern" => {
            or_default(node.field("left").map_or(Pattern::Ignored, pattern), node.field("right"))
        }
        "array_pattern" => {
            let tokens = node.tokens().filter(|token| !matches!(token.kind(), "[" | "]")).collect_vec();
            let items = tokens.split(|token| token.kind() == ",");
            Pattern::Items(items.map(|item| item.first().copied().map_or(Pattern::Ignored, pattern)).collect())
        }
        "object_pattern" => {
            let fields = node.children().filter(|item| item.kind() != "rest_pattern").map(|item| {
                let key = item.field("key").or(item.field("left")).unwrap_or(item);
                (key.unquoted(), pattern(item.field("value").unwrap_or(item)))
            });
            Pattern::Fields(fields.collect(), node.child("rest_pattern").and_then(Node::first_child).map(Node::name))
        }
        _ => Pattern::Ignored,
    }
}

fn field<'t>(node: Node<'_, 't>, role: &str) -> Expr<'t> {
    node.field(role).map_or(Expr::unknown(node.at()), expression)
}

fn expression<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let at = node.at();
    let parts = || node.children().map(expression).collect_vec();
    let first = || node.first_child().map_or(Expr::unknown(at), expression);
    let kind = match node.kind() {
        "identifier" | "shorthand_property_identifier" => Kind::Name(node.name()),
        "this" => Kind::This,
        "super" => Kind::Super,
        "null" | "undefined" => Kind::Null,
        "true" | "false" => Kind::Boolean(node.kind() == "true"),
        "number" => number(node.text()),
        "string" | "template_string" if node.child("template_substitution").is_none() => return text(node.name()),
        "template_string" | "update_expression" => Kind::Computed(parts()),
        "parenthesized_expression" | "await_expression" | "non_null_expression" => return first(),
        "member_expression" => match node.field("property") {
            Some(name) => Kind::Member(Box::new(field(node, "object")), name.name()),
            None => Kind::Unknown(parts()),
        },
        "subscript_expression" => Kind::Index(Box::new(field(node, "object")), Box::new(field(node, "index"))),
        "call_expression" | "new_expression" => match required(node) {
            Some(source) => return module(source),
            None => call(node),
        },
        "object" => Kind::Object(None, node.children().map(entry).collect()),
        "array" => Kind::List(node.children().map(argument).collect()),
        "ternary_expression" => {
            Kind::choice(field(node, "condition"), vec![field(node, "consequence"), field(node, "alternative")])
        }
        "binary_expression" => match node.field("operator").map(Node::text) {
            Some("??" | "||") => method(field(node, "left"), "??", vec![field(node, "right")]),
            Some("&&") => Kind::choice(field(node, "left"), vec![field(node, "right"), Expr { at, kind: Kind::Null }]),
            _ => Kind::Computed(parts()),
        },
        "unary_expression" if node.child("delete").is_some() => {
            Kind::Then(vec![Statement::Delete(field(node, "argument"))], Box::new(Expr::unknown(at)))
        }
        "unary_expression" if node.child("-").and(node.child("number")).is_some() => number(node.text()),
        "unary_expression" => Kind::Computed(parts()),
        "arrow_function" | "function_expression" | "generator_function" => Kind::Function(Box::new(function(node))),
        "class" => {
            let name = node.field("name").map_or(Name { text: "class", at }, Node::name);
            Kind::Then(vec![Statement::Class(class(node, name))], Box::new(name.into()))
        }
        "assignment_expression" | "augmented_assignment_expression" => {
            Kind::Then(vec![assignment(node)], Box::new(field(node, "left")))
        }
        "as_expression" | "satisfies_expression" | "type_assertion" => {
            let mut parts = node.children().collect_vec();
            if node.kind() == "type_assertion" {
                parts.reverse();
            }
            let [value, cast] = parts[..] else { return first() };
            // A cast says that an object is to be taken for the type, not that it has all of it.
            if node.kind() != "satisfies_expression" && matches!(value.kind(), "object" | "array") {
                Kind::Then(vec![Statement::Evaluate(ty(cast))], Box::new(expression(value)))
            } else {
                return expression(value).typed(Some(ty(cast)));
            }
        }
        "type_arguments" => return ty(node),
        _ => Kind::Unknown(parts()),
    };
    Expr { at, kind }
}

fn argument<'t>(node: Node<'_, 't>) -> Argument<'t> {
    match node.first_child() {
        Some(list) if node.kind() == "spread_element" => Argument::Spread(expression(list)),
        _ => Argument::Positional(expression(node)),
    }
}

fn entry<'t>(node: Node<'_, 't>) -> Entry<'t> {
    let at = node.at();
    let value = || match node.kind() {
        "method_definition" => Expr { at, kind: Kind::Function(Box::new(function(node))) },
        _ => field(node, "value"),
    };
    match (node.kind(), node.field("key").or(node.field("name"))) {
        ("shorthand_property_identifier", _) => Entry::Field { key: node.name(), value: expression(node), at },
        (_, Some(key)) if key.kind() == "computed_property_name" => {
            Entry::Keyed { key: key.first_child().map_or(Expr::unknown(at), expression), value: value(), at }
        }
        (_, Some(key)) => Entry::Field { key: key.unquoted(), value: value(), at },
        ("spread_element", _) => Entry::Spread(node.first_child().map_or(Expr::unknown(at), expression)),
        _ => Entry::Spread(expression(node)),
    }
}

fn call<'t>(node: Node<'_, 't>) -> Kind<'t> {
    let at = node.at();
    let callee = node.field("function").or(node.field("constructor"));
    let list = node.field("arguments");
    if let Some(template) = list.filter(|list| list.kind() == "template_string") {
        let parts = callee.into_iter().chain([template]).map(expression).collect();
        return if callee.is_some_and(|tag| tag.text().ends_with("interpolate")) {
            Kind::Computed(parts)
        } else {
            Kind::Unknown(parts)
        };
    }
    let written = list.into_iter().flat_map(Node::children).collect_vec();
    let arguments = || written.iter().copied().map(argument).collect_vec();
    let kind = match (callee.map_or("", Node::text), &written[..]) {
        (
            "pulumi.output" | "pulumi.secret" | "pulumi.unsecret" | "pulumi.all" | "output" | "all" | "Promise.resolve"
            | "Promise.all" | "Object.freeze",
            &[value],
        ) => Kind::OneOf(vec![expression(value)]),
        ("pulumi.mergeOptions" | "mergeOptions", _) | ("Array", []) => Kind::List(arguments()),
        ("structuredClone", &[value]) => method(expression(value), "copy", Vec::new()),
        ("Object.entries", &[map]) => method(expression(map), "entries", Vec::new()),
        ("Object.values" | "Array.from", &[map]) => method(expression(map), "values", Vec::new()),
        ("Object.assign", &[target, ref sources @ ..]) => {
            method(expression(target), "update", sources.iter().copied().map(expression).collect())
        }
        (
            "JSON.stringify"
            | "pulumi.concat"
            | "pulumi.jsonStringify"
            | "String"
            | "Number"
            | "Boolean"
            | "Array.isArray"
            | "console.log",
            _,
        ) => Kind::Computed(vec![Expr { at, kind: Kind::List(arguments()) }]),
        ("Object.keys", &[map]) => Kind::Unknown(vec![expression(map)]),
        _ => Kind::Call(Box::new(callee.map_or(Expr::unknown(at), expression)), arguments()),
    };
    match node.field("type_arguments") {
        Some(types) => Kind::Then(vec![Statement::Evaluate(ty(types))], Box::new(Expr { at, kind })),
        None => kind,
    }
}
