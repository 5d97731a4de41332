//! TypeScript's types, as far as they tell an object's keys.

use itertools::Itertools;

use super::expression;
use crate::source::syntax::{Argument, Expr, Kind, Name, Narrowing, Statement};
use crate::source::tree::Node;

pub fn ty<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let at = node.at();
    let kind = match node.kind() {
        "type_identifier" | "identifier" => Kind::Name(node.name()),
        "nested_type_identifier" | "nested_identifier" | "member_expression" => match node.children().collect_tuple() {
            Some((outer, name)) => return ty(outer).member(name.name()),
            None => Kind::Unknown(inside(node)),
        },
        "call_expression" => return expression(node),
        "predefined_type" if matches!(node.text(), "string" | "number" | "boolean") => Kind::Computed(Vec::new()),
        "literal_type" | "template_literal_type" => Kind::Computed(inside(node)),
        "type_annotation" | "parenthesized_type" | "readonly_type" | "union_type" => Kind::OneOf(inside(node)),
        "array_type" => list_of(inside(node)),
        "intersection_type" | "extends_type_clause" => Kind::Intersection(inside(node), None),
        "interface_declaration" => Kind::Intersection(
            node.child("extends_type_clause").into_iter().chain(node.field("body")).map(ty).collect(),
            None,
        ),
        "object_type" | "interface_body" => record(node),
        "generic_type" => generic(node),
        "lookup_type" => match (node.first_child(), node.children().nth(1).and_then(keys).as_deref()) {
            (Some(holder), Some(&[key])) => {
                Kind::Index(Box::new(ty(holder)), Box::new(Expr { at: key.at, kind: Kind::Text(key.text.into()) }))
            }
            _ => Kind::Unknown(inside(node)),
        },
        _ => Kind::Unknown(inside(node)),
    };
    Expr { at, kind }
}

fn inside<'t>(node: Node<'_, 't>) -> Vec<Expr<'t>> {
    let parts = node.children().filter(|part| !matches!(part.text(), "undefined" | "null"));
    // The names of parameters and of properties refer to nothing.
    parts.filter(|part| part.role() != "pattern" && part.kind() != "property_identifier").map(ty).collect()
}

fn list_of(items: Vec<Expr>) -> Kind {
    Kind::List(items.into_iter().map(Argument::Positional).collect())
}

fn record<'t>(node: Node<'_, 't>) -> Kind<'t> {
    let mut properties = Vec::new();
    let mut others = Vec::new();
    for member in node.children() {
        match member.field("name").filter(|name| matches!(name.kind(), "property_identifier" | "string")) {
            Some(name) => {
                let declared = member.field("type").unwrap_or(member);
                properties.push((name.unquoted(), member.child("?").is_some(), ty(declared)));
            }
            // Such as `[key: string]: T`, which leaves the keys open.
            None => others.push(ty(member)),
        }
    }
    others.push(Expr { at: node.at(), kind: Kind::Record(properties) });
    Kind::Intersection(others, None)
}

fn generic<'t>(node: Node<'_, 't>) -> Kind<'t> {
    let Some((name, list)) = node.field("name").zip(node.field("type_arguments")) else {
        return Kind::Unknown(inside(node));
    };
    let arguments = list.children().collect_vec();
    let narrowed = |whole, narrowing| Kind::Intersection(vec![ty(whole)], Some(narrowing));
    match (name.text().rsplit('.').next().unwrap_or_default(), &arguments[..]) {
        ("Input" | "Output" | "Promise" | "Readonly" | "Required" | "NonNullable", &[inner]) => {
            Kind::OneOf(vec![ty(inner)])
        }
        ("Array" | "ReadonlyArray", _) => list_of(inside(list)),
        ("Partial", &[whole]) => narrowed(whole, Narrowing::Partial),
        ("Pick", &[whole, names]) if let Some(names) = keys(names) => narrowed(whole, Narrowing::Pick(names)),
        ("Omit", &[whole, names]) if let Some(names) = keys(names) => narrowed(whole, Narrowing::Omit(names)),
        _ => Kind::Then(vec![Statement::Evaluate(ty(list))], Box::new(ty(name))),
    }
}

/// The texts of `"a" | "b"`.
fn keys<'t>(node: Node<'_, 't>) -> Option<Vec<Name<'t>>> {
    match node.kind() {
        "literal_type" => Some(vec![node.child("string")?.unquoted()]),
        "union_type" => Some(node.children().map(keys).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}
