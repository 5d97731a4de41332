//! Java's expressions and types.

use itertools::Itertools;

use super::{Java, anonymous_class, parameters, switch};
use crate::source::lower::braces::*;
use crate::source::lower::number;
use crate::source::syntax::{Argument, Entry, Expr, Kind, Name, Parameter, Pattern, Statement, Takes};
use crate::source::tree::Node;

/// Generic types that hold values of their one argument's type.
const HOLDERS: [&str; 8] =
    ["Output", "Optional", "CompletableFuture", "List", "ArrayList", "Set", "Collection", "Iterable"];

pub fn lower<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let at = node.at();
    let kind = match node.kind() {
        "identifier" | "type_identifier" => Kind::Name(node.name()),
        "null_literal" => Kind::Null,
        "true" | "false" => Kind::Boolean(node.kind() == "true"),
        "decimal_integer_literal" | "decimal_floating_point_literal" => number(node.text()),
        "string_literal" => return string(node),
        "binary_expression" | "instanceof_expression" | "character_literal" => Kind::Computed(Java.children(node)),
        "unary_expression" | "update_expression" => return Java.unary(node),
        "parenthesized_expression" | "annotated_type" | "wildcard" => return Java.inner(node),
        "this" => Kind::This,
        "super" => Kind::Super,
        "field_access" | "scoped_type_identifier" if let Some((owner, name)) = ends(node) => match name.text() {
            // A builder is read as the object that it builds.
            "Builder" if node.kind() == "scoped_type_identifier" => return lower(owner),
            "Empty" if owner.text().ends_with("Args") || owner.text().ends_with("Options") => {
                Kind::Object(Some(Box::new(lower(owner))), Vec::new())
            }
            _ => Kind::Member(Box::new(lower(owner)), name.name()),
        },
        "array_access" => Kind::Index(Box::new(Java.part(node, "array")), Box::new(Java.part(node, "index"))),
        "array_type" => return Java.part(node, "element"),
        "generic_type" if let Some((name, arguments)) = ends(node) => match arguments.children().exactly_one() {
            Ok(only) if HOLDERS.contains(&last_name(name)) => return lower(only),
            _ => return mentioning(Java.children(arguments), lower(name)),
        },
        "cast_expression" => return Java.part(node, "value").typed(node.field("type").map(lower)),
        "ternary_expression" => Java.conditional(node),
        "switch_expression" => {
            let arm = |case: Node<'_, 't>| match (case.kind(), case.child("expression_statement")) {
                ("switch_rule", Some(value)) => {
                    let mut block = Java.block(case.child("switch_label"));
                    block.push(Statement::Return(Java.inner(value)));
                    block
                }
                _ => Java.block(case.children()),
            };
            let mut body = switch(node, arm);
            body.push(Statement::Throw);
            return value_of(body, at);
        }
        "assignment_expression" => return after(Java.block([node]), Expr::unknown(at)),
        "lambda_expression" => {
            let body = Java.body_or_value(node.field("body"));
            Kind::Function(Box::new(function(parameters(node.field("parameters")), body, at)))
        }
        "method_reference" => return method_reference(node),
        "method_invocation" => return mentioning(node.field("type_arguments").map(lower), invocation(node)),
        "explicit_constructor_invocation" if node.child("super").is_some() => {
            Kind::Call(Box::new(Java.part(node, "constructor")), arguments(node))
        }
        "explicit_constructor_invocation" => return Java.part(node, "arguments"),
        "object_creation_expression" => return creation(node),
        "array_creation_expression" => {
            let items = node.field("value").map_or(Expr { at, kind: list([]) }, lower);
            return mentioning(node.children().filter(|part| part.role() != "value").map(lower), items);
        }
        "array_initializer" => list(Java.children(node)),
        "class_body" => anonymous_class(node),
        _ => return Java.other(node),
    };
    Expr { at, kind }
}

/// A node's first and last children.
fn ends<'n, 't>(node: Node<'n, 't>) -> Option<(Node<'n, 't>, Node<'n, 't>)> {
    node.first_child().zip(node.children().skip(1).last())
}

/// `List`, for `java.util.List`.
fn last_name<'t>(node: Node<'_, 't>) -> &'t str {
    match node.kind() {
        "field_access" | "scoped_type_identifier" => node.children().last().map_or("", Node::text),
        "identifier" | "type_identifier" => node.text(),
        _ => "",
    }
}

fn argument_nodes<'n, 't>(call: Node<'n, 't>) -> Vec<Node<'n, 't>> {
    call.field("arguments").into_iter().flat_map(Node::children).collect()
}

fn arguments<'t>(call: Node<'_, 't>) -> Vec<Argument<'t>> {
    argument_nodes(call).into_iter().map(|node| Argument::Positional(lower(node))).collect()
}

fn invocation<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let at = node.at();
    let Some(name) = node.field("name").map(Node::name) else { return Java.other(node) };
    let Some(owner) = node.field("object") else {
        return Expr { at, kind: Kind::Call(Box::new(name.into()), arguments(node)) };
    };
    let nodes = argument_nodes(node);
    let values = || nodes.iter().map(|&node| lower(node));
    let kind = match (last_name(owner), name.text, &nodes[..]) {
        ("Output" | "Optional" | "Either", "of" | "ofNullable" | "ofSecret" | "ofLeft" | "ofRight", &[value])
        | ("List" | "Set" | "Map", "copyOf", &[value])
        | ("Collections", "unmodifiableList" | "unmodifiableMap", &[value]) => return lower(value),
        ("List" | "Set" | "Stream" | "ImmutableList", "of", _)
        | ("Arrays", "asList", _)
        | ("Collections", "singletonList" | "emptyList", _)
        | ("Output", "ofList" | "tuple", _)
        | ("Output", "all", [_, _, ..]) => list(values()),
        ("Map" | "ImmutableMap", "of" | "entry", _)
        | ("Collections", "singletonMap" | "emptyMap", _)
        | ("Output", "ofMap", _)
            if nodes.len().is_multiple_of(2) =>
        {
            let entry = |(&key, &value): (&Node<'_, 't>, &Node<'_, 't>)| {
                keyed(lower(key), lower(value), key.at().through(value.at()))
            };
            Kind::Object(None, nodes.iter().tuples().map(entry).collect())
        }
        ("Map", "ofEntries", _) => Kind::Object(None, values().map(Entry::Spread).collect()),
        ("Output" | "String", "format" | "join", _) => Kind::Computed(values().collect()),
        (class, "builder", _) if class.starts_with(char::is_uppercase) => {
            Kind::Object(Some(Box::new(lower(owner))), values().map(Entry::Spread).collect())
        }
        _ => match lower(owner) {
            Expr { kind: Kind::Object(Some(ty), mut entries), .. } if is_building(owner) => {
                if is_building(node) {
                    let dot = node.child(".").map_or(name.at, Node::at);
                    let value = match nodes[..] {
                        [only] => lower(only),
                        _ => Expr { at: node.field("arguments").map_or(at, Node::at), kind: list(values()) },
                    };
                    entries.push(Entry::Field { key: name, value, at: dot.through(at) });
                }
                Kind::Object(Some(ty), entries)
            }
            owner => Kind::Call(Box::new(owner.member(name)), arguments(node)),
        },
    };
    Expr { at, kind }
}

/// Whether an object with a type is still a builder. With an argument, `build` sets an input of that name.
fn is_building(node: Node) -> bool {
    let is_build = node.field("name").is_none_or(|name| name.text() == "build");
    node.kind() == "object_creation_expression"
        || !is_build
        || node.field("arguments").and_then(Node::first_child).is_some()
}

fn creation<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let at = node.at();
    let Some(ty) = node.field("type").filter(|_| node.child("class_body").is_none()) else { return Java.other(node) };
    let type_arguments = ty.child("type_arguments").map(lower);
    let class = if type_arguments.is_some() { ty.first_child().unwrap_or(ty) } else { ty };
    // A collection's argument is its capacity, or a collection to copy.
    let copied = || argument_nodes(node).into_iter().map(lower).filter(|value| !matches!(value.kind, Kind::Number(_)));
    let kind = match last_name(class) {
        "ArrayList" | "LinkedList" | "HashSet" => Kind::List(copied().map(Argument::Spread).collect()),
        "HashMap" | "LinkedHashMap" | "TreeMap" => Kind::Object(None, copied().map(Entry::Spread).collect()),
        "Builder" if class.kind() == "scoped_type_identifier" => {
            Kind::Object(Some(Box::new(lower(class))), copied().map(Entry::Spread).collect())
        }
        _ => Kind::Call(Box::new(lower(class)), arguments(node)),
    };
    mentioning(type_arguments, Expr { at, kind })
}

/// `T::name` is read as `(T value) -> value.name()`, since a class of the SDK has only getters. With a
/// static method of the program that gives an unknown value.
fn method_reference<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let at = node.at();
    let Some((owner, name)) = ends(node) else { return Java.other(node) };
    let class = last_name(owner);
    if !class.starts_with(char::is_uppercase) || class.ends_with("Functions") {
        return lower(owner).member(name.name());
    }
    let value = Name { text: "value", at };
    let getter = Expr { at, kind: Kind::Call(Box::new(Expr::from(value).member(name.name())), Vec::new()) };
    let parameter = Parameter { pattern: Pattern::Name(value), ty: Some(lower(owner)), takes: Takes::One };
    Expr { at, kind: Kind::Function(Box::new(function(vec![parameter], vec![Statement::Return(getter)], at))) }
}
