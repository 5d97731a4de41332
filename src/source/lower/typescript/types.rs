//! TypeScript's types, as far as they tell an object's keys.

use itertools::Itertools;

use super::expression;
use crate::source::lower::lambda;
use crate::source::syntax::{Argument, Expr, Function, Kind, Name, Narrowing, Parameter, Pattern, Statement, Takes};
use crate::source::tree::Node;

/// A `type` or an `interface`.
pub fn alias<'t>(name: Name<'t>, node: Node<'_, 't>) -> Statement<'t> {
    let value = ty(node.field("value").unwrap_or(node));
    let Some(list) = node.field("type_parameters") else { return Statement::Alias(name, value) };
    let parameters = list.children().filter_map(|parameter| {
        let own = Pattern::Name(parameter.field("name")?.name());
        let default = parameter.field("value").and_then(Node::first_child).map_or(Expr::unknown(parameter.at()), ty);
        let constraint = parameter.field("constraint").map(ty);
        Some(Parameter { pattern: Pattern::Or(Box::new(own), default), ty: constraint, takes: Takes::One })
    });
    Statement::Function(
        name,
        Function { parameters: parameters.collect(), ..lambda(vec![Statement::Return(value)], node.at()) },
    )
}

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
            None => others.push(mapped(member).unwrap_or_else(|| ty(member))),
        }
    }
    others.push(Expr { at: node.at(), kind: Kind::Record(properties) });
    Kind::Intersection(others, None)
}

/// `[K in keyof T]: V`
fn mapped<'t>(member: Node<'_, 't>) -> Option<Expr<'t>> {
    let clause = member.child("mapped_type_clause").filter(|clause| clause.field("alias").is_none())?;
    let whole = clause.child("index_type_query")?.first_child()?;
    let keys = Expr { at: member.at(), kind: Kind::Intersection(vec![ty(whole)], Some(Narrowing::Mapped)) };
    Some(Expr {
        at: member.at(),
        kind: Kind::Then(vec![Statement::Evaluate(ty(member.field("type")?))], Box::new(keys)),
    })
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
        _ => Kind::Generic(Box::new(ty(name)), inside(list)),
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
