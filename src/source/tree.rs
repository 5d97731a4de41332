//! A file's syntax tree, copied out of tree-sitter in one pass. Its own nodes find a child or a
//! field by walking from the start each time, which would take longer than the parse.

use std::borrow::Cow;
use std::iter::successors;
use std::ops::ControlFlow;

use tree_sitter::{Language, ParseOptions, ParseState, Parser};

use super::syntax::Name;
use super::{Cause, FileId, Location, MAX_NESTING, Outline, Unparsed};

/// tree-sitter reports its progress every 100 steps, and real code takes about one step for each byte.
const STEPS_PER_BYTE: usize = 50;

/// A tree-sitter grammar, and what the shared code has to know of it.
pub struct Grammar {
    pub language: Language,
    /// Whether a node, which is not inside another such one, is a string.
    pub is_string: fn(Node) -> bool,
    /// Gives the text to parse, in which every byte keeps its place.
    pub prepare: fn(&str) -> Cow<str>,
}

impl Grammar {
    pub fn new(language: impl Into<Language>, is_string: fn(Node) -> bool) -> Self {
        Self { language: language.into(), is_string, prepare: |text| text.into() }
    }
}

struct Record {
    kind: u16,
    field: u16,
    is_named: bool,
    start: usize,
    end: usize,
    /// The position after its last descendant.
    after: usize,
}

/// Comments are left out.
pub struct Tree<'t> {
    file: FileId,
    text: &'t str,
    kinds: Vec<Box<str>>,
    fields: Vec<Box<str>>,
    /// Each node, and then its descendants.
    records: Vec<Record>,
    comments: Vec<Location>,
    /// The first one.
    pub syntax_error: Option<Unparsed>,
}

#[derive(Clone, Copy)]
pub struct Node<'n, 't> {
    tree: &'n Tree<'t>,
    index: usize,
}

impl<'t> Tree<'t> {
    pub fn parse(grammar: &Grammar, file: FileId, text: &'t str) -> Result<Self, Unparsed> {
        let language = &grammar.language;
        let refusal = |start, cause| Unparsed::new(file, start, cause);
        let parsed = parse_within_limit(language, &(grammar.prepare)(text)).ok_or(refusal(0, Cause::TooComplex))?;
        let kinds = (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id));
        let fields = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id));
        let mut tree = Self {
            file,
            text,
            kinds: kinds.map(|kind| kind.unwrap_or_default().into()).collect(),
            fields: fields.map(|field| field.unwrap_or_default().into()).collect(),
            records: Vec::with_capacity(parsed.root_node().descendant_count()),
            comments: Vec::new(),
            syntax_error: None,
        };
        let has_error = parsed.root_node().has_error();
        let mut cursor = parsed.walk();
        let mut ancestors = Vec::new();
        loop {
            let node = cursor.node();
            let (start, end) = (text.floor_char_boundary(node.start_byte()), text.floor_char_boundary(node.end_byte()));
            if has_error && (node.is_error() || node.is_missing()) {
                tree.syntax_error.get_or_insert(refusal(start, Cause::Syntax));
            }
            if node.is_extra() && !node.is_error() {
                tree.comments.extend(node.kind().ends_with("comment").then_some(Location { file, start, end }));
            } else {
                let (index, field) = (tree.records.len(), cursor.field_id().map_or(0, Into::into));
                let (kind, is_named) = (node.kind_id(), node.is_named());
                tree.records.push(Record { kind, field, is_named, start, end, after: index + 1 });
                if cursor.goto_first_child() {
                    ancestors.push(index);
                    if ancestors.len() > MAX_NESTING {
                        return Err(refusal(start, Cause::TooDeep));
                    }
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = ancestors.pop() else {
                    // A missing token of a hidden kind, such as the end of a line, has no node.
                    tree.syntax_error = tree.syntax_error.or(has_error.then(|| refusal(0, Cause::Syntax)));
                    return Ok(tree);
                };
                tree.records[parent].after = tree.records.len();
                cursor.goto_parent();
            }
        }
    }

    pub fn root(&self) -> Node<'_, 't> {
        Node { tree: self, index: 0 }
    }

    pub fn outline(&self, grammar: &Grammar) -> Outline {
        let mut strings = Vec::new();
        let mut index = 0;
        while let Some(record) = self.records.get(index) {
            let node = Node { tree: self, index };
            let is_string = record.is_named && (grammar.is_string)(node);
            strings.extend(is_string.then(|| node.at()));
            index = if is_string { record.after } else { index + 1 };
        }
        Outline { file: self.file, comments: self.comments.clone(), strings }
    }
}

/// Recovery from errors can take time that grows with the square of a file's size.
fn parse_within_limit(language: &Language, text: &str) -> Option<tree_sitter::Tree> {
    let mut parser = Parser::new();
    parser.set_language(language).ok()?;
    let mut reports_left = 100 + text.len() * STEPS_PER_BYTE / 100;
    let mut count = |_: &ParseState| {
        reports_left = reports_left.saturating_sub(1);
        if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut from = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut from, None, Some(ParseOptions::new().progress_callback(&mut count)))
}

impl<'n, 't> Node<'n, 't> {
    fn record(self) -> &'n Record {
        &self.tree.records[self.index]
    }

    /// The grammar's name for it, or the text of a keyword or a sign.
    pub fn kind(self) -> &'n str {
        self.tree.kinds.get(usize::from(self.record().kind)).map_or("ERROR", |kind| kind)
    }

    /// Its role in its parent, or nothing.
    pub fn role(self) -> &'n str {
        &self.tree.fields[usize::from(self.record().field)]
    }

    pub fn at(self) -> Location {
        Location { file: self.tree.file, start: self.record().start, end: self.record().end }
    }

    pub fn text(self) -> &'t str {
        &self.tree.text[self.at().range()]
    }

    pub fn name(self) -> Name<'t> {
        Name { text: self.text(), at: self.at() }
    }

    pub fn unquoted(self) -> Name<'t> {
        self.name().unquoted()
    }

    /// Its children, with the keywords and signs among them.
    pub fn tokens(self) -> impl Iterator<Item = Self> + Clone {
        let Self { tree, index } = self;
        let end = self.record().after;
        let inside = move |index: usize| (index < end).then_some(Self { tree, index });
        successors(inside(index + 1), move |child| inside(child.record().after))
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.tokens().filter(|child| child.record().is_named)
    }

    pub fn first_child(self) -> Option<Self> {
        self.children().next()
    }

    /// The first child, keyword or sign of this kind.
    pub fn child(self, kind: &str) -> Option<Self> {
        self.tokens().find(|child| child.kind() == kind)
    }

    pub fn field(self, role: &str) -> Option<Self> {
        self.tokens().find(|child| child.role() == role)
    }

    pub fn fields(self, role: &'static str) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.role() == role)
    }
}
