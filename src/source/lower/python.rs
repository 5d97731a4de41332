//! Python

use itertools::Itertools;

use super::{for_each, lambda, method, number, result_of, text};
use crate::source::Location;
use crate::source::syntax::{
    Argument, Block, Class, Entry, Expr, Function, Import, Kind, Name, Parameter, Pattern, Statement, Takes, Unit,
};
use crate::source::tree::{Grammar, Node};

/// Types that stand for the one type inside them.
const WRAPPERS: [&str; 9] =
    ["Input", "Output", "Optional", "list", "List", "Sequence", "Iterable", "Awaitable", "Final"];

pub fn grammar() -> Grammar {
    Grammar::new(tree_sitter_python::LANGUAGE, |node| node.kind() == "string")
}

pub fn lower<'t>(root: Node<'_, 't>) -> Unit<'t> {
    let mut imports = Vec::new();
    Unit { body: block(Some(root), &mut imports), imports, ..Unit::default() }
}

fn block<'t>(node: Option<Node<'_, 't>>, imports: &mut Vec<Import<'t>>) -> Block<'t> {
    let mut block = Vec::new();
    node.into_iter().flat_map(Node::children).for_each(|child| statement(child, &mut block, imports));
    block
}

fn statement<'t>(node: Node<'_, 't>, out: &mut Block<'t>, imports: &mut Vec<Import<'t>>) {
    let evaluate = |node| Statement::Evaluate(expression(node));
    match node.kind() {
        "import_statement" | "import_from_statement" => import(node, imports),
        "function_definition" => {
            out.extend(node.field("name").map(|name| Statement::Function(name.name(), function(node, imports))));
        }
        "class_definition" => out.extend(class(node, imports).map(Statement::Class)),
        "assignment" | "augmented_assignment" => out.push(assignment(node)),
        "if_statement" => {
            let clauses = [node].into_iter().chain(node.fields("alternative"));
            out.extend(clauses.clone().filter_map(|clause| clause.field("condition")).map(evaluate));
            let bodies = clauses.map(|clause| block(clause.child("block"), imports));
            out.push(Statement::Branch(bodies.chain(node.child("else_clause").is_none().then(Vec::new)).collect()));
        }
        "for_statement" | "while_statement" => {
            out.extend(node.field("condition").map(evaluate));
            let each = node.field("left").map(pattern).zip(node.field("right").map(expression));
            out.push(Statement::Loop { each, body: block(node.field("body"), imports) });
            out.extend(block(node.field("alternative"), imports));
        }
        "try_statement" => {
            let mut body = block(node.field("body"), imports);
            body.extend(block(node.child("else_clause"), imports));
            let handlers = node.children().filter(|child| child.kind() == "except_clause");
            let handlers = handlers.map(|handler| block(Some(handler), imports)).collect_vec();
            out.push(Statement::Branch([body].into_iter().chain(handlers).collect()));
            out.extend(block(node.child("finally_clause"), imports));
        }
        "match_statement" => {
            out.extend(node.fields("subject").map(evaluate));
            let cases = node.field("body").into_iter().flat_map(Node::children);
            out.push(Statement::Branch(cases.map(|case| block(Some(case), imports)).chain([Vec::new()]).collect()));
        }
        "return_statement" => {
            out.push(Statement::Return(
                node.first_child().map_or(Expr { at: node.at(), kind: Kind::Null }, expression),
            ));
        }
        "raise_statement" => out.extend(node.children().map(evaluate).chain([Statement::Throw])),
        "delete_statement" => out.extend(node.children().map(|target| Statement::Delete(expression(target)))),
        "future_import_statement" => {}
        "block" | "expression_statement" | "decorated_definition" | "with_statement" | "ERROR" => {
            node.children().for_each(|child| statement(child, out, imports));
        }
        _ => out.push(evaluate(node)),
    }
}

fn import<'t>(node: Node<'_, 't>, imports: &mut Vec<Import<'t>>) {
    let names = |dotted: Node<'_, 't>| dotted.children().map(Node::name).collect_vec();
    let from = node.field("module_name").map(|module| match module.child("import_prefix") {
        Some(prefix) => {
            let dots = prefix.tokens().map(Node::name);
            dots.chain(module.child("dotted_name").map(names).unwrap_or_default()).collect()
        }
        None => names(module),
    });
    let open = from.clone().filter(|_| node.child("wildcard_import").is_some());
    imports.extend(open.map(|module| Import::of_module(module, None, node.at())));
    for item in node.fields("name") {
        let (path, alias) = (names(item.field("name").unwrap_or(item)), item.field("alias").map(Node::name));
        let Some(&first) = path.first() else { continue };
        imports.push(Import {
            member: from.is_some().then_some(first),
            binds_first_name: from.is_none() && alias.is_none() && path.len() > 1,
            item: item.at(),
            ..Import::of_module(from.clone().unwrap_or(path), alias.or(Some(first)), node.at())
        });
    }
}

fn assignment<'t>(node: Node<'_, 't>) -> Statement<'t> {
    let (target, value) = (field(node, "left"), field(node, "right"));
    let value = match node.field("operator").map(Node::text) {
        Some("|=") => return Statement::Evaluate(Expr { at: node.at(), kind: method(target, "update", vec![value]) }),
        Some("+=") => Expr { at: node.at(), kind: method(field(node, "left"), "concat", vec![value]) },
        Some(_) => Expr { at: node.at(), kind: Kind::Computed(vec![value]) },
        None => value.typed(node.field("type").map(ty)),
    };
    Statement::Assign { target, value, at: node.at() }
}

fn function<'t>(node: Node<'_, 't>, imports: &mut Vec<Import<'t>>) -> Function<'t> {
    let mut body = block(node.field("body"), imports);
    // A generator gives what is not followed, rather than nothing.
    if node.text().contains("yield") {
        body.insert(0, Statement::Branch(vec![vec![Statement::Return(Expr::unknown(node.at()))], Vec::new()]));
    }
    Function { parameters: parameters(node), returns: node.field("return_type").map(ty), ..lambda(body, node.at()) }
}

fn parameters<'t>(function: Node<'_, 't>) -> Vec<Parameter<'t>> {
    let parameter = |node: Node<'_, 't>| {
        let declared =
            if node.kind() == "typed_parameter" { node.first_child()? } else { node.field("name").unwrap_or(node) };
        let (takes, pattern) = match declared.kind() {
            "positional_separator" => return None,
            "keyword_separator" => (Takes::OtherPositional, Pattern::Ignored),
            "list_splat_pattern" => (Takes::OtherPositional, pattern(declared.first_child()?)),
            "dictionary_splat_pattern" => (Takes::OtherNamed, pattern(declared.first_child()?)),
            _ => (Takes::One, pattern(declared)),
        };
        let pattern = match node.field("value") {
            Some(default) => Pattern::Or(Box::new(pattern), expression(default)),
            None => pattern,
        };
        Some(Parameter { pattern, ty: node.field("type").map(ty), takes })
    };
    function.field("parameters").into_iter().flat_map(Node::children).filter_map(parameter).collect()
}

fn class<'t>(node: Node<'_, 't>, imports: &mut Vec<Import<'t>>) -> Option<Class<'t>> {
    let mut class = Class::named(node.field("name")?.name());
    class.bases = node.field("superclasses").into_iter().flat_map(Node::children).map(expression).collect();
    let mut others = Vec::new();
    for member in node.field("body")?.children() {
        let decorators = member.children().filter(|child| child.kind() == "decorator");
        others.extend(decorators.clone().map(|decorator| Statement::Evaluate(expression(decorator))));
        let is = |name: &str| decorators.clone().any(|decorator| decorator.text().trim_end().ends_with(name));
        let definition = member.field("definition").unwrap_or(member);
        let assigned = member.child("assignment").and_then(|assignment| assignment.field("left"));
        match (definition.kind(), definition.field("name").or(assigned).filter(|name| name.kind() == "identifier")) {
            ("class_definition", _) => class.nested.extend(self::class(definition, imports)),
            ("function_definition", Some(name)) => {
                let mut method = function(definition, imports);
                if let Some(&Parameter { pattern: Pattern::Name(first), takes: Takes::One, .. }) =
                    method.parameters.first()
                    && !is("staticmethod")
                {
                    method.receiver = Some(first);
                    method.parameters.remove(0);
                }
                if name.text() == "__init__" {
                    class.constructors.push(method);
                } else if is("property") || is(".setter") {
                    // Reading a property calls it, so its name must not give the function.
                    class.methods.push((Name { text: "", at: name.at() }, method));
                } else {
                    class.methods.push((name.name(), method));
                }
            }
            ("expression_statement", Some(name)) => {
                let assignment = member.child("assignment")?;
                class.fields.push((name.name(), field(assignment, "right").typed(assignment.field("type").map(ty))));
            }
            _ => statement(member, &mut others, imports),
        }
    }
    class.methods.push((Name { text: "", ..class.name }, lambda(others, class.name.at)));
    Some(class)
}

fn pattern<'t>(node: Node<'_, 't>) -> Pattern<'t> {
    match node.kind() {
        "identifier" => Pattern::Name(node.name()),
        "pattern_list" | "tuple_pattern" | "list_pattern" => Pattern::Items(node.children().map(pattern).collect()),
        _ => Pattern::Ignored,
    }
}

fn ty<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let inside = |node: Node<'_, 't>| node.children().filter(|child| child.text() != "None").map(ty).collect_vec();
    let mut parts = match node.kind() {
        "type" | "union_type" | "binary_operator" | "type_parameter" => inside(node),
        "member_type" => {
            return node
                .first_child()
                .zip(node.child("identifier"))
                .map_or(Expr::unknown(node.at()), |(outer, name)| ty(outer).member(name.name()));
        }
        "generic_type" | "subscript" => {
            let mut parts = inside(node);
            let is_wrapper = parts.first().and_then(Expr::last_name).is_some_and(|name| WRAPPERS.contains(&name));
            parts.split_off(usize::from(is_wrapper))
        }
        // A forward reference, such as "network.Subnet" or "Optional[network.Subnet]".
        "string" => {
            let written = node.unquoted().split(&['[', ']', ',', '|', ' ']).into_iter();
            let types = written.filter(|name| !name.text.is_empty() && name.text != "None").filter_map(|dotted| {
                let mut names = dotted.split(&['.']).into_iter();
                let first = names.next()?.into();
                Some(names.fold(first, Expr::member))
            });
            types.filter(|ty| !ty.last_name().is_some_and(|name| WRAPPERS.contains(&name))).collect()
        }
        _ => return expression(node),
    };
    if parts.len() == 1 { parts.remove(0) } else { Expr { at: node.at(), kind: Kind::Unknown(parts) } }
}

fn field<'t>(node: Node<'_, 't>, role: &str) -> Expr<'t> {
    node.field(role).map_or(Expr::unknown(node.at()), expression)
}

fn expression<'t>(node: Node<'_, 't>) -> Expr<'t> {
    let at = node.at();
    let parts = || node.children().map(expression).collect_vec();
    let kind = match node.kind() {
        "identifier" => Kind::Name(node.name()),
        "attribute" => match node.field("attribute") {
            Some(name) => Kind::Member(Box::new(field(node, "object")), name.name()),
            None => Kind::Unknown(parts()),
        },
        "dotted_name" => {
            return parts()
                .into_iter()
                .reduce(|outer, name| match name.kind {
                    Kind::Name(name) => outer.member(name),
                    _ => outer,
                })
                .unwrap_or(Expr::unknown(at));
        }
        "none" => Kind::Null,
        "true" | "false" => Kind::Boolean(node.kind() == "true"),
        "integer" | "float" => number(node),
        "string" if node.child("interpolation").is_none() => return text(node),
        "string" => {
            Kind::Computed(node.children().filter(|part| part.kind() == "interpolation").map(expression).collect())
        }
        "unary_operator" if node.child("integer").or(node.child("float")).is_some() => number(node),
        "concatenated_string" | "comparison_operator" | "not_operator" | "unary_operator" => Kind::Computed(parts()),
        "parenthesized_expression" | "await" | "decorator" => {
            return node.first_child().map_or(Expr::unknown(at), expression);
        }
        "type" => return ty(node),
        "keyword_argument" => return field(node, "value"),
        "call" => call(node),
        "subscript" => match node.field("subscript").map(Node::kind) {
            Some("slice") => method(field(node, "value"), "slice", vec![field(node, "subscript")]),
            _ if node.fields("subscript").count() > 1 => Kind::Unknown(parts()),
            _ => Kind::Index(Box::new(field(node, "value")), Box::new(field(node, "subscript"))),
        },
        "list" | "tuple" | "set" | "expression_list" | "pattern_list" | "tuple_pattern" | "list_pattern" => {
            Kind::List(node.children().map(argument).collect())
        }
        "dictionary" => Kind::Object(None, node.children().map(entry).collect()),
        "list_comprehension" | "set_comprehension" | "generator_expression" | "dictionary_comprehension" => {
            comprehension(node)
        }
        "conditional_expression" => match <[_; 3]>::try_from(parts()) {
            Ok([first, condition, second]) => Kind::choice(condition, vec![first, second]),
            Err(parts) => Kind::Unknown(parts),
        },
        "boolean_operator" if node.child("or").is_some() => {
            method(field(node, "left"), "??", vec![field(node, "right")])
        }
        "boolean_operator" => {
            Kind::choice(field(node, "left"), vec![field(node, "right"), Expr { at, kind: Kind::Null }])
        }
        "binary_operator" => match node.field("operator").map(Node::text) {
            Some("+") => method(field(node, "left"), "concat", vec![field(node, "right")]),
            Some("|") => method(field(node, "left"), "|", vec![field(node, "right")]),
            Some("*") => Kind::Unknown(parts()),
            _ => Kind::Computed(parts()),
        },
        "lambda" => {
            let body = vec![Statement::Return(field(node, "body"))];
            Kind::Function(Box::new(Function { parameters: parameters(node), ..lambda(body, at) }))
        }
        "assignment" => Kind::Then(vec![assignment(node)], Box::new(field(node, "left"))),
        "named_expression" => {
            let assign = Statement::Assign { target: field(node, "name"), value: field(node, "value"), at };
            Kind::Then(vec![assign], Box::new(field(node, "name")))
        }
        // `with open(path) as file`
        "as_pattern" => {
            let target = node.field("alias").and_then(Node::first_child).map(expression);
            let assign = target.map(|target| Statement::Assign { target, value: Expr::unknown(at), at });
            let source = node.first_child().map(|source| Statement::Evaluate(expression(source)));
            Kind::Then(source.into_iter().chain(assign).collect(), Box::new(Expr::unknown(at)))
        }
        _ => Kind::Unknown(parts()),
    };
    Expr { at, kind }
}

fn argument<'t>(node: Node<'_, 't>) -> Argument<'t> {
    match node.kind() {
        "keyword_argument" | "dictionary_splat" => Argument::Named(entry(node)),
        "list_splat" | "list_splat_pattern" => {
            Argument::Spread(node.first_child().map_or(Expr::unknown(node.at()), expression))
        }
        _ => Argument::Positional(expression(node)),
    }
}

fn entry<'t>(node: Node<'_, 't>) -> Entry<'t> {
    let at = node.at();
    match (node.kind(), node.field("name")) {
        ("keyword_argument", Some(key)) => Entry::Field { key: key.name(), value: field(node, "value"), at },
        ("pair", _) => Entry::Keyed { key: field(node, "key"), value: field(node, "value"), at },
        ("dictionary_splat", _) => Entry::Spread(node.first_child().map_or(Expr::unknown(at), expression)),
        _ => Entry::Spread(expression(node)),
    }
}

fn call<'t>(node: Node<'_, 't>) -> Kind<'t> {
    let at = node.at();
    let callee = field(node, "function");
    let mut arguments = match node.field("arguments") {
        Some(list) if list.kind() == "argument_list" => list.children().map(argument).collect_vec(),
        generator => generator.map(|generator| Argument::Positional(expression(generator))).into_iter().collect(),
    };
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

/// `[f(x) for x in xs]` is a list of what the loop `for x in xs: return f(x)` returns.
fn comprehension<'t>(node: Node<'_, 't>) -> Kind<'t> {
    let at = node.at();
    let made = match node.field("body") {
        Some(pair) if pair.kind() == "pair" => Kind::Object(None, vec![entry(pair)]),
        _ => Kind::List(vec![Argument::Positional(field(node, "body"))]),
    };
    let is_list = matches!(made, Kind::List(_));
    let clauses = node.children().skip(1).collect_vec();
    let body = clauses.into_iter().rfold(vec![Statement::Return(Expr { at, kind: made })], |body, clause| match clause
        .field("left")
    {
        Some(left) => vec![for_each(pattern(left), field(clause, "right"), body)],
        None => [Statement::Evaluate(expression(clause))].into_iter().chain(body).collect(),
    });
    let result = Expr { at, kind: result_of(body.into_iter().chain([Statement::Throw]).collect(), at) };
    if is_list { method(result, "values", Vec::new()) } else { result.kind }
}
