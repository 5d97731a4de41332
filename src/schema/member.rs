//! A resource or function.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::tables::{AliasRecord, MemberRecord};
use super::{
    ApiVersion, Graph, MemberExtras, PathSearch, Property, Spelling, Token, Type, TypeId, extras, path_below, text,
};

/// What a member is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    #[default]
    Resource,
    Function,
}

/// What a program writes, or what it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Side {
    Input,
    Output,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Input, Self::Output];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// Two members are equal when their records are equal and of one family, and so alike in every detail.
/// Members of different packs can be alike without being equal.
#[derive(Clone, Copy, derive_more::Debug)]
#[debug("{}", self.token())]
pub struct Member<'a> {
    graph: &'a Graph,
    record: &'a MemberRecord,
    sides: [TypeId; 2],
}

impl<'a> Member<'a> {
    pub(super) fn new(graph: &'a Graph, record: &'a MemberRecord) -> Self {
        Self { graph, record, sides: [record.inputs, record.outputs] }
    }

    /// The same member narrowed to other types of its own graph, such as one variant of its body.
    pub fn with_sides(self, inputs: Type<'a>, outputs: Type<'a>) -> Self {
        assert!([inputs, outputs].iter().all(|ty| std::ptr::eq(ty.graph, self.graph)), "a type of another graph");
        Self { sides: [inputs.id, outputs.id], ..self }
    }

    pub fn graph(self) -> &'a Graph {
        self.graph
    }

    pub fn kind(self) -> Kind {
        self.record.kind
    }

    pub fn namespace(self) -> &'a str {
        &self.graph.namespace
    }

    pub fn name(self) -> &'a str {
        self.graph.name(self.record.name)
    }

    pub fn token(self) -> Token {
        Token::new(self.namespace(), self.name(), self.explicit_version())
    }

    /// The API version that this shape describes. Hand-written resources have none.
    pub fn api_version(self) -> Option<ApiVersion> {
        ApiVersion::parse(self.graph.name(self.record.api_version))
    }

    /// The API version in the token, for a member of an explicit-version module.
    pub fn explicit_version(self) -> Option<ApiVersion> {
        self.record.is_explicit.then(|| self.api_version())?
    }

    /// The versions that the release names for this member, its own included, oldest first.
    pub fn api_versions(self) -> Vec<ApiVersion> {
        let names = self.graph.tables.lists.get(self.record.api_versions);
        names.iter().filter_map(|&name| ApiVersion::parse(self.graph.name(name))).collect()
    }

    /// Whether this is its own API version or one of [`Self::api_versions`].
    pub fn offers(self, version: ApiVersion) -> bool {
        let mut names = self.graph.tables.lists.get(self.record.api_versions).iter().chain([&self.record.api_version]);
        names.any(|&name| self.graph.name(name) == version.as_str())
    }

    fn alias_records(self) -> impl Iterator<Item = &'a AliasRecord> {
        let tables = &self.graph.tables;
        tables.lists.get(self.record.aliases).iter().map(|&id| &tables.aliases[id as usize])
    }

    /// The tokens that this member answers to besides its own. An alias alone does not prove a move.
    pub fn aliases(self) -> Vec<Token> {
        let (graph, own) = (self.graph, self.token());
        let tokens = self.alias_records().flat_map(|alias| {
            graph.tables.lists.get(alias.versions).iter().map(|&version| {
                Token::new(graph.name(alias.namespace), graph.name(alias.name), ApiVersion::parse(graph.name(version)))
            })
        });
        tokens.filter(|token| *token != own).collect()
    }

    /// Whether the token is among [`Self::aliases`].
    pub fn has_alias(self, token: &Token) -> bool {
        let token = (&*token.namespace, &*token.name, token.version.as_ref().map_or("", ApiVersion::as_str));
        self.token_parts() != token && self.lists(token)
    }

    /// Whether the token of `other` is this member's own or one of its aliases.
    pub fn answers_to(self, other: Self) -> bool {
        // The API versions of one resource share a list, which has each one's own token.
        (self.graph.family == other.graph.family && self.has_aliases() && self.record.aliases == other.record.aliases)
            || self.token_parts() == other.token_parts()
            || self.lists(other.token_parts())
    }

    fn lists(self, (namespace, name, version): (&str, &str, &str)) -> bool {
        let graph = self.graph;
        let has_version = |alias: &AliasRecord| {
            graph.tables.lists.get(alias.versions).iter().any(|&listed| graph.name(listed) == version)
        };
        self.alias_records().any(|alias| {
            graph.name(alias.name) == name && graph.name(alias.namespace) == namespace && has_version(alias)
        })
    }

    /// The namespace, the name and the explicit API version, which may be empty.
    fn token_parts(self) -> (&'a str, &'a str, &'a str) {
        let version = if self.record.is_explicit { self.graph.name(self.record.api_version) } else { "" };
        (self.namespace(), self.name(), version)
    }

    pub fn has_aliases(self) -> bool {
        self.record.aliases != 0
    }

    /// The namespaces and names among the aliases that differ from this member's own.
    pub fn other_names(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.alias_records()
            .map(move |alias| (self.graph.name(alias.namespace), self.graph.name(alias.name)))
            .filter(move |&name| name != (self.namespace(), self.name()))
    }

    /// A nameless object, or a union of objects for a catalog type with a discriminated body.
    pub fn side(self, side: Side) -> Type<'a> {
        Type { graph: self.graph, id: self.sides[side as usize] }
    }

    pub fn inputs(self) -> Type<'a> {
        self.side(Side::Input)
    }

    pub fn outputs(self) -> Type<'a> {
        self.side(Side::Output)
    }

    /// The inputs, then the outputs.
    pub fn sides(self) -> [Type<'a>; 2] {
        Side::BOTH.map(|side| self.side(side))
    }

    /// C# lets no property be named like its class, so the output `prefix` of a `Prefix` is
    /// `PrefixValue` there. A schema.json says so, and a Python SDK does not.
    pub fn undo_csharp_escape(self, typed: &str) -> Cow<'_, str> {
        match path_below(typed, &format!("{}Value", self.name())) {
            Some(_) if PathSearch::new(&self.sides(), typed, Spelling::Any).found().is_none() => {
                format!("{}{}", self.name(), &typed[self.name().len() + "Value".len()..]).into()
            }
            _ => typed.into(),
        }
    }

    /// The property at a path of exact wire names, among the inputs or else the outputs.
    pub fn find(self, path: &str) -> Option<(Side, Property<'a>)> {
        Side::BOTH.into_iter().find_map(|side| Some((side, *self.side(side).find(path).first()?)))
    }

    /// The description, less its sentences on API versions, its examples and its import section.
    pub fn description(self) -> Option<&'a str> {
        self.graph.description(self.record.description)
    }

    /// Whether it or a property at its top has a description. Otherwise it was stored without them.
    pub fn has_descriptions(self) -> bool {
        let mut properties = self.sides().into_iter().flat_map(Type::properties);
        self.description().is_some() || properties.any(|property| property.description().is_some())
    }

    /// Upstream's examples, as Markdown: a `###` title, then a fenced block per language.
    pub fn examples(self) -> Option<&'a str> {
        self.graph.examples(self.record.examples)
    }

    pub fn extras(self) -> MemberExtras {
        let mut extras: MemberExtras = extras::decode(self.graph.name(self.record.extras));
        if let Some(message) = self.graph.examples(extras.deprecated_at.take().unwrap_or(self.record.deprecation)) {
            extras.deprecated = Some(text::clean_line(message).into_owned());
        }
        extras
    }
}

impl PartialEq for Member<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.graph.family, self.sides) == (other.graph.family, other.sides)
            && (std::ptr::eq(self.record, other.record) || self.record == other.record)
    }
}

impl Eq for Member<'_> {}

impl std::hash::Hash for Member<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let MemberRecord { name, api_version, api_versions, aliases, .. } = self.record;
        (self.graph.family, self.sides, name, api_version, api_versions, aliases).hash(state);
    }
}
