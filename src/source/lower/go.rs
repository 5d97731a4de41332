//! Go.

use super::braces::*;
use super::{for_each, number};
use crate::source::syntax::{
    Argument, Block, Class, Entry, Expr, Function, Import, Kind, Name, Parameter, Statement, Takes, Unit,
};
use crate::source::tree::{Grammar, Node};

const CORE_SDK: &str = "github.com/pulumi/pulumi/sdk/";
/// The package at the top of azure-native's SDK is not named as its path is.
const ROOT_PACKAGE: (&str, &str) = ("pulumi-azure-native-sdk", "pulumiazurenativesdk");
/// The functions of Pulumi's that make a resource's options, one each.
const OPTIONS: [&str; 22] = [
    "AdditionalSecretOutputs",
    "Aliases",
    "DeleteBeforeReplace",
    "DeletedWith",
    "DependsOn",
    "DependsOnInputs",
    "HideDiffs",
    "IgnoreChanges",
    "Import",
    "Parent",
    "PluginDownloadURL",
    "Protect",
    "Provider",
    "ProviderMap",
    "Providers",
    "ReplaceOnChanges",
    "ReplaceWith",
    "RetainOnDelete",
    "Timeouts",
    "Transformations",
    "Transforms",
    "Version",
];

pub fn grammar() -> Grammar {
    Grammar::new(tree_sitter_go::LANGUAGE, |node| node.kind().ends_with("string_literal"))
}

pub fn lower<'t>(root: Node<'_, 't>) -> Unit<'t> {
    let declarations = root.children().filter(|node| node.kind() == "import_declaration");
    let specs = declarations.flat_map(|node| node.child("import_spec_list").unwrap_or(node).children());
    let mut go = Go { pulumi: Some("pulumi") };
    let mut imports = Vec::new();
    for spec in specs {
        let Some(path) = spec.field("path").map(Node::unquoted) else { continue };
        let module = path.split(&['/']);
        let local = match spec.field("name") {
            Some(name) => (name.kind() != "dot").then(|| name.name()),
            None => Some(package_name(&module).unwrap_or(path)),
        };
        if path.text.starts_with(CORE_SDK) && path.text.ends_with("/go/pulumi") {
            go.pulumi = local.map(|local| local.text);
        }
        imports.push(Import::of_module(module, local, spec.at()));
    }
    Unit { body: go.block(root.children()), imports, ..Unit::default() }
}

/// The last name but for a major version. `v20230101` is no such version, but a package.
fn package_name<'t>(module: &[Name<'t>]) -> Option<Name<'t>> {
    let is_major = |name: &str| name.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    let name = *module.iter().rfind(|name| !is_major(name.text))?;
    Some(if name.text == ROOT_PACKAGE.0 { Name { text: ROOT_PACKAGE.1, ..name } } else { name })
}

struct Go<'t> {
    /// The file's name for Pulumi's own package, or `None` if that is imported with a dot.
    pulumi: Option<&'t str>,
}

/// What a composite literal of some type makes.
#[derive(Clone, Copy, PartialEq)]
enum Composite {
    List,
    Map,
    Struct,
}

impl Composite {
    fn of(ty: Node) -> Self {
        match ty.kind() {
            "slice_type" | "array_type" | "implicit_length_array_type" => Self::List,
            "map_type" => Self::Map,
            "qualified_type" | "selector_expression" if ty.text().ends_with("Array") => Self::List,
            "qualified_type" | "selector_expression" if ty.text().ends_with("Map") => Self::Map,
            _ => Self::Struct,
        }
    }
}

impl<'t> Lowering<'t> for Go<'t> {
    fn statement(&self, node: Node<'_, 't>, block: &mut Block<'t>) {
        match node.kind() {
            "package_clause" | "import_declaration" => {}
            "const_declaration" | "var_declaration" | "var_spec_list" | "type_declaration" => {
                block.extend(self.block(node.children()));
            }
            "const_spec" | "var_spec" => {
                let mut values = node.field("value").into_iter().flat_map(Node::children);
                for name in node.fields("name") {
                    let ty = node.field("type");
                    let value = match (values.next(), ty) {
                        (Some(value), _) => self.expr(value).typed(ty.map(|ty| self.expr(ty))),
                        (None, Some(ty)) if node.field("value").is_none() => self.zero(ty),
                        (None, _) => Expr::unknown(name.at()),
                    };
                    block.push(Statement::Declare(pattern(Some(name)), value));
                }
            }
            "short_var_declaration" | "assignment_statement" | "receive_statement" => self.assignments(node, block),
            "inc_statement" | "dec_statement" => block.push(Statement::Evaluate(self.unary(node))),
            "type_alias" => block.push(Statement::Declare(pattern(node.field("name")), self.part(node, "type"))),
            "type_spec" => block.extend(self.type_parameters(node).into_iter().chain(self.named_type(node))),
            "function_declaration" => {
                block.extend(self.type_parameters(node));
                block.extend(node.field("name").map(|name| Statement::Function(name.name(), self.function(node))));
            }
            "method_declaration" => block.push(self.method(node)),
            "return_statement" => self.returned(node, block),
            "call_expression" if node.field("function").is_some_and(|name| name.text() == "panic") => {
                block.extend([Statement::Evaluate(self.part(node, "arguments")), Statement::Throw]);
            }
            "for_statement" if let Some(range) = node.child("range_clause") => {
                let mut names = range.field("left").into_iter().flat_map(Node::children);
                let mut body = vec![Statement::Declare(pattern(names.next()), Expr::unknown(range.at()))];
                body.extend(self.body(node.field("body")));
                block.push(for_each(pattern(names.next()), self.part(range, "right"), body));
            }
            "expression_switch_statement" | "type_switch_statement" | "select_statement" => {
                let mut scope = self.block(node.field("initializer"));
                let alias = node.field("alias").and_then(Node::first_child);
                scope.push(Statement::Declare(pattern(alias), unknown(vec![self.part(node, "value")], node.at())));
                let arms = node.children().filter(|arm| arm.kind().ends_with("_case"));
                scope.push(cases(arms.map(|arm| self.block(arm.children())).collect(), node.child("default_case")));
                block.push(Statement::Scope(scope));
            }
            _ => self.common_statement(node, block),
        }
    }

    fn expr(&self, node: Node<'_, 't>) -> Expr<'t> {
        let kind = match node.kind() {
            "identifier" | "type_identifier" => Kind::Name(node.name()),
            "package_identifier" => Kind::TypeName(node.name()),
            "nil" => Kind::Null,
            "true" | "false" => Kind::Boolean(node.kind() == "true"),
            "int_literal" | "float_literal" => number(node.text()),
            "interpreted_string_literal" | "raw_string_literal" => return string(node),
            "iota" | "rune_literal" | "binary_expression" => Kind::Computed(self.children(node)),
            "unary_expression" => match operator(node) {
                "&" | "*" => return self.inner(node),
                "<-" => return self.other(node),
                _ => return self.unary(node),
            },
            "parenthesized_expression" | "parenthesized_type" | "pointer_type" | "literal_element" => {
                return self.inner(node);
            }
            "slice_type" | "array_type" | "implicit_length_array_type" => return self.part(node, "element"),
            "selector_expression" | "qualified_type"
                if let (Some(owner), Some(name)) = (node.first_child(), node.children().last()) =>
            {
                Kind::Member(Box::new(self.expr(owner)), name.name())
            }
            "generic_type" | "type_instantiation_expression" => {
                return mentioning(node.children().skip(1).map(|ty| self.expr(ty)), self.part(node, "type"));
            }
            "parameter_declaration" | "variadic_parameter_declaration" | "field_declaration" => {
                return self.part(node, "type");
            }
            "index_expression" => Kind::Index(Box::new(self.part(node, "operand")), Box::new(self.part(node, "index"))),
            "type_assertion_expression" => {
                // `.(pulumi.StringOutput)` and `.(storage.SkuOutput)` name the wrapper, not the value.
                return mentioning([self.part(node, "type")], self.part(node, "operand"));
            }
            "composite_literal" if let Some(body) = node.field("body") => {
                return Expr { at: node.at(), ..self.composite(node.field("type"), body) };
            }
            "literal_value" => return self.composite(None, node),
            "func_literal" => Kind::Function(Box::new(self.function(node))),
            // The grammar cannot tell `f[T](a)` from a conversion.
            "type_conversion_expression" if node.child("generic_type").is_some() => {
                Kind::Call(Box::new(self.part(node, "type")), vec![Argument::Positional(self.part(node, "operand"))])
            }
            "call_expression" => return self.call(node),
            _ => return self.other(node),
        };
        Expr { at: node.at(), kind }
    }
}

impl<'t> Go<'t> {
    /// In `a, err := f()` the first name gets the value.
    fn assignments(&self, node: Node<'_, 't>, block: &mut Block<'t>) {
        let side = |role| node.field(role).into_iter().flat_map(Node::children);
        let is_list = node.field("right").is_some_and(|right| right.kind() == "expression_list");
        let mut values =
            if is_list { side("right").collect() } else { Vec::from_iter(node.field("right")) }.into_iter();
        for target in side("left") {
            let value = values.next().map_or(Expr::unknown(target.at()), |value| self.expr(value));
            block.push(if node.child(":=").is_some() || target.text() == "_" {
                Statement::Declare(pattern(Some(target)), value)
            } else if node.child("=").is_some() {
                Statement::Assign { target: self.expr(target), value, at: node.at() }
            } else {
                let value = Expr { at: node.at(), kind: Kind::Computed(vec![value]) };
                Statement::Assign { target: self.expr(target), value, at: node.at() }
            });
        }
        block.extend(self.block(values));
    }

    /// `return nil, err` gives the caller nothing that it will use, so it counts as throwing.
    fn returned(&self, node: Node<'_, 't>, block: &mut Block<'t>) {
        let nodes: Vec<_> = node.children().flat_map(Node::children).collect();
        let is_zero = |node: &Node| matches!(node.text(), "nil" | "\"\"") || node.text().ends_with("{}");
        if let [first, .., last] = &nodes[..]
            && is_zero(first)
            && !matches!(last.text(), "nil" | "true")
        {
            // An empty literal there is no value, and only its type is a use.
            block.extend(self.block([first.field("type").unwrap_or(*first)]));
            block.extend(self.block(nodes[1..].iter().copied()));
            return block.push(Statement::Throw);
        }
        block.extend(self.block(nodes.iter().skip(1).copied()));
        block.push(Statement::Return(nodes.first().map_or(Expr::unknown(node.at()), |&value| self.expr(value))));
    }

    /// What a variable holds before it is set. `nil` is left unknown, as `&x` may let anything set it.
    fn zero(&self, ty: Node<'_, 't>) -> Expr<'t> {
        let is_inputs = ty.kind() != "pointer_type" && ty.text().ends_with("Args");
        match Composite::of(ty) {
            Composite::Struct if !is_inputs => Expr::unknown(ty.at()).typed(Some(self.expr(ty))),
            _ => self.with_type(ty, self.elements(Some(ty), None, ty)),
        }
    }

    fn composite(&self, ty: Option<Node<'_, 't>>, body: Node<'_, 't>) -> Expr<'t> {
        let value = self.elements(ty, Some(body), body);
        match ty {
            Some(ty) => self.with_type(ty, value),
            None => value,
        }
    }

    fn with_type(&self, ty: Node<'_, 't>, value: Expr<'t>) -> Expr<'t> {
        match value.kind {
            Kind::Object(None, entries) if Composite::of(ty) == Composite::Struct => {
                Expr { at: ty.at().through(value.at), kind: Kind::Object(Some(Box::new(self.expr(ty))), entries) }
            }
            _ => mentioning([self.expr(ty)], Expr { at: ty.at().through(value.at), ..value }),
        }
    }

    /// The list or the object between a literal's braces. In `[]T{{…}}` the inner literal is a `T`.
    fn elements(&self, ty: Option<Node<'_, 't>>, body: Option<Node<'_, 't>>, place: Node) -> Expr<'t> {
        let composite = ty.map_or(Composite::Struct, Composite::of);
        let item_type = ty.and_then(|ty| ty.field("element").or(ty.field("value")));
        let value = |element: Node<'_, 't>| match element.child("literal_value") {
            Some(literal) => Expr { at: literal.at(), ..self.composite(item_type, literal) },
            None => self.expr(element),
        };
        let elements = body.into_iter().flat_map(Node::children);
        let is_keyless = body.is_some_and(|body| body.child("literal_element").is_some());
        if composite == Composite::List || is_keyless {
            let items = elements.map(|element| value(element.field("value").unwrap_or(element)));
            return Expr { at: place.at(), kind: list(items) };
        }
        let entries = elements.map(|element| match (element.field("key"), element.field("value")) {
            (Some(key), Some(item)) if composite == Composite::Struct && key.child("identifier").is_some() => {
                Entry::Field { key: key.name(), value: value(item), at: element.at() }
            }
            (Some(key), Some(item)) => keyed(self.expr(key), value(item), element.at()),
            _ => Entry::Spread(self.other(element)),
        });
        Expr { at: place.at(), kind: Kind::Object(None, entries.collect()) }
    }

    fn call(&self, node: Node<'_, 't>) -> Expr<'t> {
        let at = node.at();
        let Some(callee) = node.field("function") else { return self.other(node) };
        let nodes: Vec<_> = node.field("arguments").into_iter().flat_map(Node::children).collect();
        let arguments = |skipped| {
            let argument = |&node: &Node<'_, 't>| match node.kind() {
                "variadic_argument" => Argument::Spread(self.inner(node)),
                _ => Argument::Positional(self.expr(node)),
            };
            nodes.iter().skip(skipped).map(argument)
        };
        let kind = match (callee.text(), self.of_pulumi(callee), &nodes[..]) {
            ("append", _, &[start, ..]) => {
                Kind::List([Argument::Spread(self.expr(start))].into_iter().chain(arguments(1)).collect())
            }
            ("make", _, &[ty, ref sizes @ ..]) => return after(self.block(sizes.iter().copied()), self.zero(ty)),
            ("new", _, &[ty]) if ty.text().ends_with("Args") => return self.zero(ty),
            ("string" | "int" | "int32" | "int64" | "float64" | "bool" | "any", _, &[value]) => {
                return self.expr(value);
            }
            (_, Some(name), &[value]) if keeps_value(name.text) => return self.expr(value),
            (_, Some(key), _) if OPTIONS.contains(&key.text) => {
                let value = if let [only] = nodes[..] { self.expr(only) } else { self.part(node, "arguments") };
                Kind::Object(None, vec![Entry::Field { key, value, at }])
            }
            (_, Some(Name { text: "All" | "Composite", .. }), _) => Kind::List(arguments(0).collect()),
            ("fmt.Sprintf" | "len", ..) | (_, Some(Name { text: "Sprintf", .. }), _) => {
                Kind::Computed(nodes.iter().map(|&node| self.expr(node)).collect())
            }
            _ => Kind::Call(Box::new(self.expr(callee)), arguments(0).collect()),
        };
        mentioning(node.field("type_arguments").map(|types| self.expr(types)), Expr { at, kind })
    }

    /// `String`, for `pulumi.String`.
    fn of_pulumi(&self, callee: Node<'_, 't>) -> Option<Name<'t>> {
        let package = callee.field("operand").map(Node::text);
        (package == self.pulumi).then(|| callee.field("field").unwrap_or(callee).name())
    }

    fn function(&self, node: Node<'_, 't>) -> Function<'t> {
        let result = node.field("result");
        let mut results = result.map(|result| self.parameters(result)).unwrap_or_default();
        let returns = match result {
            Some(ty) if ty.kind() != "parameter_list" => Some(self.expr(ty)),
            _ => results.first_mut().and_then(|first| first.ty.take()),
        };
        let declare =
            |result: Parameter<'t>| Statement::Declare(result.pattern, Expr::unknown(node.at()).typed(result.ty));
        let mut body: Block = results.into_iter().map(declare).collect();
        body.extend(self.body(node.field("body")));
        let parameters = node.field("parameters").map(|list| self.parameters(list)).unwrap_or_default();
        Function { returns, ..function(parameters, body, node.at()) }
    }

    fn parameters(&self, list: Node<'_, 't>) -> Vec<Parameter<'t>> {
        let mut parameters = Vec::new();
        for declaration in list.children().filter(|node| node.kind().ends_with("parameter_declaration")) {
            let takes = if declaration.child("...").is_some() { Takes::OtherPositional } else { Takes::One };
            let unnamed = declaration.field("name").is_none().then_some(None);
            for name in declaration.fields("name").map(Some).chain(unnamed) {
                parameters.push(Parameter { takes, ..parameter(name, Some(self.part(declaration, "type"))) });
            }
        }
        parameters
    }

    fn type_parameters(&self, node: Node<'_, 't>) -> Block<'t> {
        self.block(node.field("type_parameters").into_iter().flat_map(Node::children).flat_map(|one| one.field("type")))
    }

    fn method(&self, node: Node<'_, 't>) -> Statement<'t> {
        let receiver = node.field("receiver").and_then(Node::first_child);
        // The name in `*Stack[T]`.
        let types = std::iter::successors(receiver.and_then(|receiver| receiver.field("type")), |ty| ty.first_child());
        let mut class = Class::named(types.last().unwrap_or(node).name());
        let receiver = receiver.and_then(|receiver| receiver.field("name")).map(Node::name);
        class.methods.push((node.field("name").unwrap_or(node).name(), Function { receiver, ..self.function(node) }));
        Statement::Class(class)
    }

    fn named_type(&self, spec: Node<'_, 't>) -> Option<Statement<'t>> {
        let ty = spec.field("type")?;
        let Some(fields) = ty.child("field_declaration_list") else { return Some(Statement::Evaluate(self.expr(ty))) };
        let mut class = Class::named(spec.field("name")?.name());
        for field in fields.children() {
            if field.field("name").is_none() {
                class.bases.push(self.part(field, "type"));
            }
            for name in field.fields("name") {
                class.fields.push((name.name(), Expr::unknown(name.at()).typed(Some(self.part(field, "type")))));
            }
        }
        Some(Statement::Class(class))
    }
}

/// Whether a function of Pulumi's gives its argument as an input: `String`, `IntPtr`, `ToStringArray`.
fn keeps_value(name: &str) -> bool {
    let name = name.strip_prefix("To").unwrap_or(name);
    let rest = ["String", "Int", "Float64", "Bool", "ID"].iter().find_map(|scalar| name.strip_prefix(scalar));
    let mut rest = rest.unwrap_or(name);
    while let Some(shorter) =
        ["Array", "Map", "Ptr", "From", "Ref", "Output"].iter().find_map(|word| rest.strip_prefix(word))
    {
        rest = shorter;
    }
    matches!(rest, "" | "Any" | "Secret" | "Unsecret")
}
