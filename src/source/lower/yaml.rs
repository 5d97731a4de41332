//! Pulumi YAML. A resource is lowered to the call that TypeScript would make.

use foldhash::{HashMap, HashMapExt};
use itertools::Itertools;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

use crate::source::syntax::{Argument, Block, Entry, Expr, Kind, Name, Pattern, Statement, Unit};
use crate::source::tree::{Grammar, Node};
use crate::source::{Location, MAX_NESTING};

/// How many nodes all of a file's aliases may stand for. A few lines can ask for billions.
const MAX_ALIASED_NODES: usize = 200_000;
/// Of `${a.b.c}`.
const MAX_STEPS: usize = 100;
const MERGE_KEY: &str = "<<";
const BUILT_IN: &str = "fn::";

pub fn grammar() -> Grammar {
    Grammar::new(tree_sitter_yaml::LANGUAGE, is_string)
}

fn is_string(node: Node) -> bool {
    let is_scalar = node.children().any(|content| content.kind().ends_with("_scalar"));
    matches!(node.kind(), "flow_node" | "block_node") && node.role() != "key" && is_scalar
}

pub fn lower<'t>(root: Node<'_, 't>) -> Unit<'t> {
    let mut reader = Reader::default();
    if root.text().contains('&') {
        reader.resolve_aliases(root, 0);
    }
    // Pulumi reads the first document. After a syntax error there may be only its pieces.
    let document = root.child("document").or(root.child("ERROR")).unwrap_or(root);
    let program = document.children().find(|child| child.kind().ends_with("_node")).unwrap_or(document);
    Unit { body: reader.program(program), ..Unit::default() }
}

#[derive(Default)]
struct Reader<'n, 't> {
    anchors: HashMap<&'t str, (Node<'n, 't>, Extent)>,
    /// What each alias stands for. One that is not here is unknown.
    aliases: HashMap<Location, Node<'n, 't>>,
    aliased_nodes: usize,
    /// The first name of each `${…}` in the declaration that is being lowered.
    mentioned: Vec<&'t str>,
}

/// The size of a node with its aliases written out.
#[derive(Clone, Copy)]
struct Extent {
    nodes: usize,
    height: usize,
}

#[derive(Clone, Copy)]
struct Pair<'n, 't> {
    key: Name<'t>,
    key_node: Node<'n, 't>,
    value: Option<Node<'n, 't>>,
    at: Location,
}

/// Pulumi takes its own keys in any case.
fn find<'n, 't>(pairs: &[Pair<'n, 't>], key: &str) -> Option<Pair<'n, 't>> {
    pairs.iter().find(|pair| pair.key.text.eq_ignore_ascii_case(key)).copied()
}

impl<'n, 't> Reader<'n, 't> {
    /// An anchor counts once its node has ended, so no alias leads to itself.
    fn resolve_aliases(&mut self, node: Node<'n, 't>, depth: usize) -> Extent {
        let label = |node: Node<'n, 't>| node.first_child().map_or("", Node::text);
        if node.kind() == "alias"
            && let Some(&(target, extent)) = self.anchors.get(label(node))
            && self.aliased_nodes + extent.nodes <= MAX_ALIASED_NODES
            && depth + extent.height <= MAX_NESTING
        {
            self.aliased_nodes += extent.nodes;
            self.aliases.insert(node.at(), target);
            return extent;
        }
        let mut extent = Extent { nodes: 1, height: 1 };
        for child in node.children() {
            let inner = self.resolve_aliases(child, depth + 1);
            extent = Extent { nodes: extent.nodes + inner.nodes, height: extent.height.max(inner.height + 1) };
        }
        if let Some(anchor) = node.child("anchor") {
            self.anchors.insert(label(anchor), (node, extent));
        }
        extent
    }

    /// The scalar, sequence or mapping that a node holds or stands for.
    fn content(&self, node: Node<'n, 't>) -> Node<'n, 't> {
        let inner = match node.kind() {
            "block_node" | "flow_node" | "block_sequence_item" => {
                node.children().find(|child| !matches!(child.kind(), "anchor" | "tag"))
            }
            "alias" => self.aliases.get(&node.at()).copied(),
            _ => None,
        };
        inner.map_or(node, |inner| self.content(inner))
    }

    fn items(&self, node: Node<'n, 't>) -> Option<impl Iterator<Item = Node<'n, 't>> + use<'n, 't>> {
        let content = self.content(node);
        content.kind().ends_with("_sequence").then(|| content.children())
    }

    /// A mapping's entries, with those that `<<` merges in. A merge that cannot be followed stays.
    fn pairs(&self, mapping: Option<Node<'n, 't>>) -> Vec<Pair<'n, 't>> {
        let Some(mapping) = mapping.map(|node| self.content(node)) else { return Vec::new() };
        let nodes = match mapping.kind() {
            "block_mapping" | "flow_mapping" | "ERROR" => mapping.children().collect(),
            "flow_pair" => vec![mapping],
            _ => Vec::new(),
        };
        let mut pairs = Vec::new();
        let mut merged = Vec::new();
        for node in nodes {
            // `{ a }` has a key alone.
            let Some(key_node) = node.field("key").or((node.kind() == "flow_node").then_some(node)) else { continue };
            let key_node = self.content(key_node);
            let value = node.field("value");
            let pair = Pair { key: inside_quotes(key_node), key_node, value, at: trimmed(node) };
            let Some(value) = value.filter(|_| key_node.text() == MERGE_KEY) else {
                pairs.push(pair);
                continue;
            };
            for source in self.items(value).map_or(vec![value], Iterator::collect) {
                let is_mapping = self.content(source).kind().ends_with("_mapping");
                merged.extend(if is_mapping { self.pairs(Some(source)) } else { vec![pair] });
            }
        }
        if merged.is_empty() {
            return pairs;
        }
        pairs.into_iter().chain(merged).unique_by(|pair| pair.key.text).collect()
    }

    /// A whole file, or one of its components.
    fn program(&mut self, node: Node<'n, 't>) -> Block<'t> {
        let sections = self.pairs(Some(node));
        let section = |reader: &Self, key| reader.pairs(find(&sections, key).and_then(|pair| pair.value));
        let mut body = Vec::new();
        for component in section(self, "components") {
            body.extend(component.value.map(|component| Statement::Scope(self.program(component))));
        }
        let mut declarations = Vec::new();
        for (key, lower) in [("variables", Self::value as fn(&mut Self, _) -> _), ("resources", Self::resource)] {
            for pair in section(self, key) {
                self.mentioned.clear();
                let value = lower(self, pair);
                declarations.push(Declaration { name: pair.key, value, mentions: self.mentioned.clone() });
            }
        }
        body.extend(in_running_order(declarations));
        body.extend(section(self, "outputs").into_iter().map(|pair| Statement::Evaluate(self.value(pair))));
        body
    }

    fn resource(&mut self, declaration: Pair<'n, 't>) -> Expr<'t> {
        let pairs = self.pairs(declaration.value);
        let Some(token) = find(&pairs, "type").and_then(|pair| self.token(pair)) else {
            return Expr { at: declaration.at, kind: Kind::Unknown(vec![self.value(declaration)]) };
        };
        let name = match find(&pairs, "name") {
            Some(name) => self.value(name),
            None => Expr { at: declaration.key.at, kind: Kind::Text(declaration.key.text.into()) },
        };
        let (callee, inputs) = match find(&pairs, "get") {
            Some(get) => {
                let method = Name { text: "get", ..get.key };
                let state = Expr { at: get.at, kind: Kind::Unknown(vec![self.value(get)]) };
                (Expr { at: token.at, kind: Kind::Member(Box::new(token), method) }, state)
            }
            None => (token, self.inputs(&pairs, "properties", declaration.key.at)),
        };
        let options = find(&pairs, "options").map(|options| self.value(options));
        call(callee, [name, inputs].into_iter().chain(options), declaration.at)
    }

    fn token(&self, pair: Pair<'n, 't>) -> Option<Expr<'t>> {
        let scalar = self.content(pair.value?);
        scalar.kind().ends_with("_scalar").then(|| token(inside_quotes(scalar)))
    }

    /// The value of `key`. Where there is none, an empty object at `owner`.
    fn inputs(&mut self, pairs: &[Pair<'n, 't>], key: &str, owner: Location) -> Expr<'t> {
        match find(pairs, key).or(find(pairs, MERGE_KEY)).map(|pair| self.value(pair)) {
            None | Some(Expr { kind: Kind::Null, .. }) => Expr { at: owner, kind: Kind::Object(None, Vec::new()) },
            Some(inputs) => inputs,
        }
    }

    fn value(&mut self, pair: Pair<'n, 't>) -> Expr<'t> {
        pair.value.map_or(Expr { at: pair.key.at, kind: Kind::Null }, |value| self.expr(value))
    }

    fn expr(&mut self, outer: Node<'n, 't>) -> Expr<'t> {
        let node = self.content(outer);
        let is_tagged_text = outer.child("tag").is_some_and(|tag| tag.text() == "!!str");
        let kind = match node.kind() {
            "plain_scalar" if !is_tagged_text => match node.first_child().map_or("", Node::kind) {
                "null_scalar" => Kind::Null,
                "boolean_scalar" => Kind::Boolean(node.text().eq_ignore_ascii_case("true")),
                "integer_scalar" | "float_scalar" => super::number(node.text()),
                _ => return self.text(node),
            },
            "plain_scalar" | "single_quote_scalar" | "double_quote_scalar" | "block_scalar" => return self.text(node),
            "block_sequence" | "flow_sequence" => {
                Kind::List(node.children().map(|item| Argument::Positional(self.expr(item))).collect())
            }
            "block_mapping" | "flow_mapping" | "flow_pair" => match self.pairs(Some(node))[..] {
                [pair] if pair.key.text.get(..BUILT_IN.len()).is_some_and(|s| s.eq_ignore_ascii_case(BUILT_IN)) => {
                    return self.built_in(pair);
                }
                ref pairs => Kind::Object(None, pairs.iter().map(|&pair| self.entry(pair)).collect()),
            },
            "block_node" | "flow_node" | "block_sequence_item" => Kind::Null,
            _ => Kind::Unknown(node.children().map(|child| self.expr(child)).collect()),
        };
        Expr { at: trimmed(node), kind }
    }

    fn entry(&mut self, pair: Pair<'n, 't>) -> Entry<'t> {
        let value = self.value(pair);
        if pair.key_node.text() == MERGE_KEY {
            return Entry::Spread(Expr { at: pair.at, kind: Kind::Unknown(vec![value]) });
        }
        match self.text(pair.key_node) {
            Expr { kind: Kind::Text(text), .. } if text == pair.key.text => {
                Entry::Field { key: pair.key, value, at: pair.at }
            }
            key => Entry::Keyed { key, value, at: pair.at },
        }
    }

    /// A mapping whose one key starts with `fn::`.
    fn built_in(&mut self, pair: Pair<'n, 't>) -> Expr<'t> {
        let name = part(pair.key, BUILT_IN.len()..pair.key.text.len());
        let kind = match name.text.to_ascii_lowercase().as_str() {
            "invoke" => return self.invoke(pair),
            "secret" | "unsecret" => return self.value(pair),
            short_form if short_form.contains(':') => {
                return call(token(name), [self.inputs(&[pair], pair.key.text, name.at)], pair.at);
            }
            "select" => match pair.value.and_then(|value| self.items(value)?.collect_tuple()) {
                Some((index, list)) => Kind::Index(Box::new(self.expr(list)), Box::new(self.expr(index))),
                None => Kind::Unknown(vec![self.value(pair)]),
            },
            "join" | "tojson" | "tobase64" | "frombase64" | "readfile" | "filebase64" | "filebase64sha256" | "sha1"
            | "length" => Kind::Computed(vec![self.value(pair)]),
            _ => Kind::Unknown(vec![self.value(pair)]),
        };
        Expr { at: pair.at, kind }
    }

    fn invoke(&mut self, invoke: Pair<'n, 't>) -> Expr<'t> {
        let pairs = self.pairs(invoke.value);
        let Some(token) = find(&pairs, "function").and_then(|pair| self.token(pair)) else {
            return Expr { at: invoke.at, kind: Kind::Unknown(vec![self.value(invoke)]) };
        };
        let arguments = self.inputs(&pairs, "arguments", invoke.key.at);
        let options = find(&pairs, "options").map(|options| self.value(options));
        let result = call(token, [arguments].into_iter().chain(options), invoke.at);
        match find(&pairs, "return").and_then(|pair| pair.value) {
            Some(name) => {
                Expr { at: invoke.at, kind: Kind::Member(Box::new(result), inside_quotes(self.content(name))) }
            }
            None => result,
        }
    }

    /// `${a}` alone is that value, and with more around it a text. `$$` is one `$`.
    fn text(&mut self, scalar: Node<'n, 't>) -> Expr<'t> {
        let whole = inside_quotes(scalar);
        let mut parts = Vec::new();
        let mut offset = 0;
        while let Some(dollar) = whole.text[offset..].find('$') {
            offset += dollar + 1;
            if whole.text[offset..].starts_with('$') {
                offset += 1;
            } else if whole.text[offset..].starts_with('{') {
                let Some((access, length)) = self.access(part(whole, offset + 1..whole.text.len())) else {
                    return Expr { at: whole.at, kind: Kind::Unknown(parts) };
                };
                offset += 1 + length;
                if length + "${".len() == whole.text.len() {
                    return access;
                }
                parts.push(access);
            }
        }
        let has_escapes = match scalar.kind() {
            "double_quote_scalar" => whole.text.contains('\\'),
            "single_quote_scalar" => whole.text.contains('\''),
            kind => kind == "block_scalar",
        };
        let kind = if scalar.kind() == "block_scalar" && parts.len() == 1 {
            // `>-` with `${a}` alone on the next line is that value.
            Kind::Unknown(parts)
        } else if has_escapes || whole.text.contains('\n') || !parts.is_empty() {
            Kind::Computed(parts)
        } else if whole.text.contains("$$") {
            Kind::Text(whole.text.replace("$$", "$").into())
        } else {
            Kind::Text(whole.text.into())
        };
        Expr { at: whole.at, kind }
    }

    /// What follows `${`, such as `a.b[0]["c"]}`, and its length with the brace.
    fn access(&mut self, source: Name<'t>) -> Option<(Expr<'t>, usize)> {
        let mut expr: Option<Expr> = None;
        let mut offset = 0;
        for _ in 0..MAX_STEPS {
            let rest = source.text[offset..].trim_start_matches('.');
            offset = source.text.len() - rest.len();
            if rest.starts_with('}') {
                return Some((expr?, offset + 1));
            }
            // Between double quotes, the quotes of a key are escaped.
            let brackets = [("[\"", "\"]"), ("[\\\"", "\\\"]"), ("[", "]")];
            let (open, close) = brackets.into_iter().find(|(open, _)| rest.starts_with(open)).unwrap_or_default();
            let length = if open.is_empty() { rest.find(['.', '[', '}'])? } else { rest[open.len()..].find(close)? };
            let name = part(source, offset + open.len()..offset + open.len() + length);
            offset += open.len() + length + close.len();
            expr = Some(match expr {
                None => {
                    self.mentioned.push(name.text);
                    name.into()
                }
                Some(list) if open == "[" => {
                    let index =
                        Expr { at: name.at, kind: name.text.parse().map_or(Kind::Computed(Vec::new()), Kind::Number) };
                    Expr { at: list.at.through(name.at), kind: Kind::Index(Box::new(list), Box::new(index)) }
                }
                Some(object) => object.member(name),
            });
        }
        None
    }
}

struct Declaration<'t> {
    name: Name<'t>,
    value: Expr<'t>,
    mentions: Vec<&'t str>,
}

/// Each comes after those that it mentions. In a cycle, one of them sees an unknown name.
fn in_running_order(declarations: Vec<Declaration>) -> Block {
    let mut graph = DiGraph::<(), ()>::new();
    let mut nodes = HashMap::new();
    for declaration in &declarations {
        nodes.insert(declaration.name.text, graph.add_node(()));
    }
    for (position, declaration) in declarations.iter().enumerate() {
        for &mentioned in declaration.mentions.iter().filter_map(|name| nodes.get(name)) {
            graph.add_edge(NodeIndex::new(position), mentioned, ());
        }
    }
    let mut waiting = declarations.into_iter().map(Some).collect_vec();
    let mut search = DfsPostOrder::empty(&graph);
    let mut body = Vec::new();
    for start in graph.node_indices() {
        search.move_to(start);
        while let Some(node) = search.next(&graph) {
            let ready = waiting[node.index()].take();
            body.extend(ready.map(|ready| Statement::Declare(Pattern::Name(ready.name), ready.value)));
        }
    }
    body
}

fn call<'t>(callee: Expr<'t>, arguments: impl IntoIterator<Item = Expr<'t>>, at: Location) -> Expr<'t> {
    Expr { at, kind: Kind::Call(Box::new(callee), arguments.into_iter().map(Argument::Positional).collect()) }
}

fn token(name: Name) -> Expr {
    Expr { at: name.at, kind: Kind::Token(name.split(&[':', '/'])) }
}

fn part(name: Name, range: std::ops::Range<usize>) -> Name {
    let at = Location { start: name.at.start + range.start, end: name.at.start + range.end, ..name.at };
    Name { text: &name.text[range], at }
}

/// A block takes in the line ends and comments after it, so its end is that of its last token.
fn trimmed(node: Node) -> Location {
    let is_block = node.kind().starts_with("block_") && node.kind() != "block_scalar";
    node.tokens().last().filter(|_| is_block).map_or(node.at(), |last| node.at().through(trimmed(last)))
}

fn inside_quotes<'t>(scalar: Node<'_, 't>) -> Name<'t> {
    let whole = scalar.name();
    let is_quoted = scalar.kind().ends_with("quote_scalar") && whole.text.len() >= 2;
    if is_quoted && whole.text.ends_with(['"', '\'']) { part(whole, 1..whole.text.len() - 1) } else { whole }
}
