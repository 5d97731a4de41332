//! C#'s expressions and types.

use itertools::Itertools;

use super::{CSharp, identifier, initial_value, parameters};
use crate::source::lower::braces::*;
use crate::source::lower::number;
use crate::source::syntax::{Argument, Entry, Expr, Function, Kind, Statement};
use crate::source::tree::Node;

/// Generic types that hold one value of their argument's type, or give it later.
const WRAPPERS: [&str; 4] = ["Input", "Output", "Task", "ValueTask"];
const ACCESSES: [&str; 6] = [
    "member_access_expression",
    "qualified_name",
    "alias_qualified_name",
    "element_access_expression",
    "invocation_expression",
    "conditional_access_expression",
];

/// What a generic type's name says of its values.
#[derive(Clone, Copy, PartialEq)]
enum Collection {
    List,
    Map,
}

impl Collection {
    fn of(ty: Node) -> Option<Self> {
        let ends_with = |ends: &[&str]| ends.iter().any(|end| identifier(ty).text.ends_with(end));
        match ty.kind() {
            "array_type" => Some(Self::List),
            "generic_name" if ends_with(&["Dictionary", "InputMap"]) => Some(Self::Map),
            "generic_name" if ends_with(&["List", "Array", "Set", "Collection", "Enumerable"]) => Some(Self::List),
            "qualified_name" | "member_access_expression" => Self::of(ty.field("name")?),
            "nullable_type" => Self::of(ty.field("type")?),
            _ => None,
        }
    }
}

pub fn ty<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let last = if node.kind() == "qualified_name" { node.field("name").unwrap_or(node) } else { node };
    let is_wrapper = WRAPPERS.contains(&identifier(last).text) || Collection::of(last) == Some(Collection::List);
    match node.kind() {
        "nullable_type" | "array_type" | "ref_type" | "scoped_type" if let Some(inner) = node.field("type") => {
            mentioning(node.field("rank").filter(|rank| rank.first_child().is_some()).map(lower), ty(inner))
        }
        _ if is_wrapper && let Ok(only) = type_arguments(last).into_iter().exactly_one() => only,
        _ => class(node),
    }
}

/// A name where only a type can stand, so that a property `Vault` does not hide the class `Vault`.
fn class<'t>(node: Node<'_, 't>) -> Expr<'t> {
    match (node.kind(), node.field("qualifier").zip(node.field("name"))) {
        ("identifier" | "generic_name", _) => {
            mentioning(type_arguments(node), Expr { at: node.at(), kind: Kind::TypeName(identifier(node)) })
        }
        ("nullable_type", _) if let Some(inner) = node.field("type") => class(inner),
        (_, Some((qualifier, name))) => member(class(qualifier), name),
        _ => lower(node),
    }
}

fn type_arguments<'t>(name: Node<'_, 't>) -> Vec<Expr<'t>> {
    name.child("type_argument_list").into_iter().flat_map(Node::children).map(ty).collect()
}

pub fn lower<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let at = node.at();
    let kind = match node.kind() {
        "identifier" | "generic_name" => return mentioning(type_arguments(node), identifier(node).into()),
        "null_literal" => Kind::Null,
        "boolean_literal" => Kind::Boolean(node.text() == "true"),
        "integer_literal" | "real_literal" => number(node.text()),
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" => return string(node),
        "interpolated_string_expression" | "character_literal" => {
            let holes = node.children().filter(|part| part.kind() == "interpolation");
            Kind::Computed(holes.map(|hole| CSharp.other(hole)).collect())
        }
        "binary_expression" if operator(node) == "??" => Kind::OneOf(CSharp.children(node)),
        "binary_expression" | "is_expression" | "is_pattern_expression" => Kind::Computed(CSharp.children(node)),
        "postfix_unary_expression" if node.child("!").is_some() => return CSharp.inner(node),
        "prefix_unary_expression" | "postfix_unary_expression" => return CSharp.unary(node),
        "parenthesized_expression"
        | "await_expression"
        | "checked_expression"
        | "ref_expression"
        | "argument"
        | "expression_element" => return CSharp.inner(node),
        "this" => Kind::This,
        "base" => Kind::Super,
        kind if ACCESSES.contains(&kind) => return access(node, &mut None),
        "cast_expression" | "as_expression" => {
            let (value, target) = if node.kind() == "as_expression" { ("left", "right") } else { ("value", "type") };
            return CSharp.part(node, value).typed(node.field(target).map(ty));
        }
        "conditional_expression" => CSharp.conditional(node),
        "switch_expression" if let Some(value) = node.first_child() => {
            let arm = |arm: Node<'_, 't>| {
                let mut parts = CSharp.children(arm);
                let result = parts.pop().unwrap_or(Expr::unknown(arm.at()));
                mentioning(parts, result)
            };
            Kind::choice(lower(value), node.children().skip(1).map(arm).collect())
        }
        "assignment_expression" => return after(CSharp.block([node]), Expr::unknown(at)),
        "declaration_expression" | "declaration_pattern" | "parameter" => {
            Kind::Unknown(node.field("type").map(ty).into_iter().collect())
        }
        "subpattern" | "attribute_argument" => return CSharp.inner(node),
        "attribute" => Kind::Unknown(node.child("attribute_argument_list").map(lower).into_iter().collect()),
        "lambda_expression" | "anonymous_method_expression" => {
            let parameters = parameters(node.fields("parameters").last());
            let body = CSharp.body_or_value(node.field("body").or(node.child("block")));
            let returns = node.field("type").map(ty);
            Kind::Function(Box::new(Function { returns, ..function(parameters, body, at) }))
        }
        "object_creation_expression" | "implicit_object_creation_expression" => {
            return creation(node, node.field("type"));
        }
        "array_creation_expression" | "implicit_array_creation_expression" => {
            let items = node.child("initializer_expression").into_iter().flat_map(Node::children);
            return mentioning(node.field("type").map(ty), Expr { at, kind: list(items.map(lower)) });
        }
        "initializer_expression" => initializer(node, None),
        "tuple_expression" => list(CSharp.children(node)),
        "collection_expression" => {
            let item = |element: Node<'_, 't>| match element.child("spread_element") {
                Some(spread) => Argument::Spread(CSharp.inner(spread)),
                None => Argument::Positional(CSharp.inner(element)),
            };
            Kind::List(node.children().map(item).collect())
        }
        "anonymous_object_creation_expression" => Kind::Object(None, anonymous_members(node)),
        "with_expression" => {
            let entry = |part: Node<'_, 't>| match (part.kind(), part.first_child(), initial_value(part)) {
                ("with_initializer", Some(key), Some(value)) => field(key, value),
                _ => Entry::Spread(lower(part)),
            };
            Kind::Object(None, node.children().map(entry).collect())
        }
        _ => return CSharp.other(node),
    };
    Expr { at, kind }
}

/// A member, an item or a call. In `a?.b.c()` the grammar has `.b.c()` apart, and `subject` is `a`.
fn access<'t>(node: Node<'_, 't>, subject: &mut Option<Expr<'t>>) -> Expr<'t> {
    let at = node.at();
    let first = node.tokens().next().unwrap_or(node);
    let last = node.children().last().unwrap_or(node);
    let has_both = first.at().end <= last.at().start && first.at() != last.at();
    let mut take_subject = || subject.take().unwrap_or(Expr::unknown(at));
    match node.kind() {
        kind if ACCESSES.contains(&kind) && !has_both => CSharp.other(node),
        "conditional_access_expression" => access(last, &mut Some(access(first, subject))),
        "member_binding_expression" => member(take_subject(), last),
        "element_binding_expression" => index(take_subject(), node),
        "postfix_unary_expression" if node.child("!").is_some() => access(first, subject),
        "alias_qualified_name" if first.text() == "global" => class(last),
        "member_access_expression"
            if last.text() == "Empty"
                && let Some(collection) = Collection::of(first) =>
        {
            mentioning([lower(first)], Expr { at, kind: empty(collection) })
        }
        "member_access_expression" | "qualified_name" | "alias_qualified_name" => member(access(first, subject), last),
        "element_access_expression" => index(access(first, subject), last),
        "invocation_expression" => call(node, access(first, subject)),
        _ => lower(node),
    }
}

fn member<'t>(owner: Expr<'t>, name: Node<'_, 't>) -> Expr<'t> {
    mentioning(type_arguments(name), inside_mentions(owner, |owner| owner.member(identifier(name))))
}

fn index<'t>(owner: Expr<'t>, keys: Node<'_, 't>) -> Expr<'t> {
    let key = keys.children().exactly_one().map_or_else(|_| CSharp.other(keys), lower);
    Expr { at: owner.at.through(keys.at()), kind: Kind::Index(Box::new(owner), Box::new(key)) }
}

/// Goes on from `F` in `F<T>`, so that the evaluator still sees which name it is.
fn inside_mentions<'t>(expr: Expr<'t>, next: impl FnOnce(Expr<'t>) -> Expr<'t>) -> Expr<'t> {
    match expr.kind {
        Kind::Then(block, inner) => after(block, inside_mentions(*inner, next)),
        _ => next(expr),
    }
}

fn call<'t>(node: Node<'_, 't>, callee: Expr<'t>) -> Expr<'t> {
    let at = node.at();
    let argument_list = node.field("arguments");
    let nodes = argument_list.into_iter().flat_map(Node::children).collect_vec();
    let values = || nodes.iter().map(|&node| lower(node));
    inside_mentions(callee, |callee| {
        let (owner, name) = match &callee.kind {
            Kind::Member(owner, name) => (owner.last_name().unwrap_or_default(), name.text),
            _ => ("", callee.last_name().unwrap_or_default()),
        };
        let kind = match (owner, name, &nodes[..]) {
            ("Output", "Create" | "CreateSecret" | "Unsecret", &[value]) | ("Task", "FromResult", &[value]) => {
                return lower(value);
            }
            ("Output", "Format" | "JsonSerialize", _)
            | ("string" | "String", "Format" | "Join" | "Concat", _)
            | ("", "nameof", _) => Kind::Computed(values().collect()),
            ("Output", "Tuple", _)
            | ("ImmutableArray" | "ImmutableList", "Create", _)
            | ("Array" | "Enumerable", "Empty", _) => list(values()),
            // Only an immutable map is added to right where it is made, and that gives the larger map.
            (_, "Add", &[key, value]) if matches!(&callee.kind, Kind::Member(map, _) if matches!(map.kind, Kind::Object(..))) =>
            {
                let Kind::Member(map, name) = callee.kind else { return callee };
                Kind::Object(None, vec![Entry::Spread(*map), keyed(lower(key), lower(value), name.at.through(at))])
            }
            _ => Kind::Call(Box::new(callee), arguments(argument_list)),
        };
        Expr { at, kind }
    })
}

pub fn arguments<'t>(list: Option<Node<'_, 't>>) -> Vec<Argument<'t>> {
    let argument = |node: Node<'_, 't>| {
        let mut value = CSharp.inner(node);
        // The callee sets an `out` or `ref` variable.
        if node.child("out").or(node.child("ref")).is_some() && matches!(value.kind, Kind::Name(_)) {
            let at = value.at;
            value = after(vec![Statement::Assign { target: value, value: Expr::unknown(at), at }], Expr::unknown(at));
        }
        match node.field("name") {
            Some(name) => Argument::Named(Entry::Field { key: identifier(name), value, at: node.at() }),
            None => Argument::Positional(value),
        }
    };
    list.into_iter().flat_map(Node::children).map(argument).collect()
}

/// `new T(…) { … }`, where any of the three may be left out.
pub fn creation<'t>(node: Node<'_, 't>, type_node: Option<Node<'_, 't>>) -> Expr<'t> {
    let at = node.at();
    let collection = type_node.and_then(Collection::of);
    let arguments = arguments(node.child("argument_list"));
    let contents = node.child("initializer_expression").filter(|braces| braces.first_child().is_some());
    let contents = contents.map(|braces| initializer(braces, collection));
    if let Some(collection) = collection {
        // An argument is a capacity, a comparer, or a collection to copy.
        let copied = arguments.into_iter().filter_map(|argument| match argument {
            Argument::Positional(Expr { kind: Kind::Number(_), .. }) => None,
            Argument::Positional(value) | Argument::Spread(value) => Some(value),
            Argument::Named(entry) => Some(unknown(vec![Expr { at, kind: Kind::Object(None, vec![entry]) }], at)),
        });
        let kind = match contents.unwrap_or(empty(collection)) {
            Kind::List(items) => Kind::List(copied.map(Argument::Spread).chain(items).collect()),
            Kind::Object(_, entries) => Kind::Object(None, copied.map(Entry::Spread).chain(entries).collect()),
            other => other,
        };
        return mentioning(type_node.map(ty), Expr { at, kind });
    }
    let class = type_node.map(class);
    let name = class.as_ref().and_then(Expr::last_name).unwrap_or_default();
    let is_inputs = name.ends_with("Args") || name.ends_with("Options");
    let kind = match contents {
        Some(Kind::Object(_, entries)) if arguments.is_empty() => Kind::Object(class.map(Box::new), entries),
        None if arguments.is_empty() && (is_inputs || class.is_none()) => Kind::Object(class.map(Box::new), Vec::new()),
        Some(items) if arguments.is_empty() => return mentioning(class, Expr { at, kind: items }),
        contents => {
            let made = Kind::Call(Box::new(class.unwrap_or(Expr::unknown(at))), arguments);
            match contents {
                Some(contents) => Kind::Unknown(vec![Expr { at, kind: made }, Expr { at, kind: contents }]),
                None => made,
            }
        }
    };
    Expr { at, kind }
}

fn empty<'t>(collection: Collection) -> Kind<'t> {
    match collection {
        Collection::List => Kind::List(Vec::new()),
        Collection::Map => Kind::Object(None, Vec::new()),
    }
}

/// `{ A = 1 }`, `{ ["a"] = 1 }` and `{ { "a", 1 } }` are objects, and `{ a, b }` is a list.
fn initializer<'t>(braces: Node<'_, 't>, collection: Option<Collection>) -> Kind<'t> {
    let pair = |node: Node<'_, 't>| node.kind() == "initializer_expression" && node.children().count() == 2;
    let has_entries = braces.children().any(|node| node.kind() == "assignment_expression" || pair(node));
    if !has_entries && collection != Some(Collection::Map) {
        return list(CSharp.children(braces));
    }
    let entry = |node: Node<'_, 't>| match (node.kind(), node.children().collect_tuple()) {
        ("assignment_expression", Some((key, value))) if key.kind() == "identifier" => field(key, value),
        ("assignment_expression", Some((key, value))) => keyed(only_key(key), lower(value), node.at()),
        ("initializer_expression", Some((key, value))) => keyed(lower(key), lower(value), node.at()),
        _ => Entry::Spread(lower(node)),
    };
    Kind::Object(None, braces.children().map(entry).collect())
}

/// The `"a"` of `["a"]`.
fn only_key<'t>(brackets: Node<'_, 't>) -> Expr<'t> {
    brackets.children().exactly_one().map_or_else(|_| CSharp.other(brackets), |key| CSharp.inner(key))
}

fn field<'t>(key: Node<'_, 't>, value: Node<'_, 't>) -> Entry<'t> {
    let at = key.at().through(value.at());
    let mut lowered = lower(value);
    // Of the types that an input can have, only a list or a map can be made with a bare `new()`.
    if value.kind() == "implicit_object_creation_expression"
        && value.children().count() == 1
        && matches!(lowered.kind, Kind::Object(..))
    {
        lowered.kind = empty(Collection::List);
    }
    Entry::Field { key: identifier(key), value: lowered, at }
}

/// `new { A = 1, b.C }`
fn anonymous_members<'t>(node: Node<'_, 't>) -> Vec<Entry<'t>> {
    let tokens = node.tokens().skip(2).collect_vec();
    let members = tokens.split(|token| matches!(token.kind(), "," | "}"));
    let entry = |member: &[Node<'_, 't>]| match *member {
        [key, _, value] => Some(field(key, value)),
        [value] => Some(field(value.field("name").unwrap_or(value), value)),
        _ => None,
    };
    members.filter_map(entry).collect()
}
