//! What a search gives.

use std::fmt;

use crate::schema::{ApiVersion, Kind, Member, ReleaseId, Side, Token, Value, text};
use crate::store::Name;

/// The hits in one release.
#[derive(Clone, Debug, Default)]
pub struct Results {
    /// Best first.
    pub hits: Vec<Hit>,
    /// The number of matches, before any limit.
    pub total: usize,
    /// Whether even the best hit needed a guess: typos, scattered letters or a word left out.
    pub is_loose: bool,
    pub subject: Option<Subject>,
}

impl Results {
    /// These hits and then the others, up to `limit`. The first list that has any says whether all are guesses.
    pub(super) fn followed_by(mut self, others: Self, limit: usize) -> Self {
        if self.total == 0 {
            self.is_loose = others.is_loose;
        }
        self.total += others.total;
        let own = self.hits.len();
        for hit in others.hits {
            if self.hits[..own].iter().any(|known| known.token == hit.token && known.property == hit.property) {
                self.total -= 1;
            } else if self.hits.len() < limit {
                self.hits.push(hit);
            }
        }
        Self { subject: self.subject.or(others.subject), ..self }
    }
}

/// What a query names, where that is no member and so cannot be a hit.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// `resources` is `None` for one that the release no longer has. `moved_to` are the namespaces
    /// that have taken over resources of it, with the largest share first.
    Namespace { name: String, resources: Option<usize>, moved_to: Vec<String> },
    /// An ARM type that no resource is known to stand for. `is_in_catalog` is `None` without Azure's catalog.
    UnknownArmType { name: String, is_in_catalog: Option<bool> },
}

/// A resource or function, or one of its properties. A type, an enum or a value is a hit on a property
/// that has it, with a [`Reason`] that says so.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// A member of the searched release.
    pub token: Token,
    pub kind: Kind,
    /// Why it matched, where its name does not show that.
    pub reason: Option<Reason>,
    pub property: Option<PropertyHit>,
}

impl Hit {
    pub(crate) fn of(member: Member, reason: Option<Reason>) -> Self {
        Self { token: member.token(), kind: member.kind(), reason, property: None }
    }

    pub(crate) fn of_name(name: &Name, reason: Option<Reason>) -> Self {
        Self { token: name.token(), kind: name.kind, reason, property: None }
    }

    /// The enum value that it is about, as it is typed.
    pub fn value(&self) -> Option<String> {
        if let Some(Reason::Value { value, .. }) = &self.reason { Some(as_typed(value)) } else { None }
    }

    pub fn other_version(&self) -> Option<&OtherVersion> {
        self.property.as_ref()?.only_in.as_ref()
    }
}

/// The property that a hit is about.
#[derive(Clone, Debug, PartialEq)]
pub struct PropertyHit {
    pub side: Side,
    /// Dotted wire names. A path from Azure's catalog is in ARM's spelling.
    pub path: String,
    /// Set when the member's default API version lacks the property.
    pub only_in: Option<OtherVersion>,
}

/// An API version that has a property: the newest one, with a preference for those that the release
/// offers and then for stable ones. It is the default one where Pulumi renames ARM's property.
#[derive(Clone, Debug, PartialEq)]
pub struct OtherVersion {
    pub version: ApiVersion,
    /// What holds that shape: a release, a supplement or the catalog.
    pub source: ReleaseId,
    /// The member of `source` in which the path is found.
    pub token: Token,
}

/// Why a member matches words that are not in its name.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// A product name or abbreviation of the member.
    KnownAs(&'static str),
    /// A name of the member's service.
    Service(&'static str),
    Abbreviation {
        short: &'static str,
        long: &'static str,
    },
    /// The azurerm resource, without its prefix.
    Terraform(&'static str),
    ArmType(String),
    /// The name that Pulumi gives a catalog type, or that a later release gives a member.
    PulumiName(&'static str),
    MovedFrom(Token),
    /// The token that a later release gives the member.
    MovesTo(Token),
    /// A word of the query that had to be left out.
    Without(String),
    /// No query found it: the user opened it lately.
    Recent,
    /// No query found it: the project has it.
    InProject,
    /// The name is made of the words of an ARM type, but nothing shows that it stands for that type.
    NamedLikeArmType,
    /// ARM's path for a property that Pulumi calls something else.
    ArmProperty(String),
    /// The property holds the object type of this name.
    Type(String),
    Enum(String),
    /// The property takes this value. `enumeration` is the name of its enum, where it has one.
    Value {
        value: serde_json::Value,
        enumeration: Option<String>,
    },
}

impl Reason {
    /// `enumeration` is empty for a constant, and for an enum without a name.
    pub(crate) fn of_value(value: Value, enumeration: &str) -> Self {
        Self::Value {
            value: value.to_json(),
            enumeration: Some(enumeration.to_owned()).filter(|name| !name.is_empty()),
        }
    }

    /// Whether it is about a hit's property, rather than about its member.
    pub fn is_about_property(&self) -> bool {
        matches!(self, Self::ArmProperty(_) | Self::Type(_) | Self::Enum(_) | Self::Value { .. })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::KnownAs(name) => write!(formatter, "known as {name}"),
            Self::Service(name) => write!(formatter, "part of {name}"),
            Self::Abbreviation { short, long } => write!(formatter, "{short} = {long}"),
            Self::Terraform(name) => write!(formatter, "Terraform's azurerm_{name}"),
            Self::ArmType(arm_type) => write!(formatter, "ARM's {arm_type}"),
            Self::PulumiName(name) => write!(formatter, "Pulumi's {name}"),
            Self::MovedFrom(token) => write!(formatter, "moved from {}", token.short()),
            Self::MovesTo(token) => write!(formatter, "later {}", token.short()),
            Self::Without(word) => write!(formatter, "without \"{word}\""),
            Self::InProject => formatter.write_str("project"),
            Self::Recent => formatter.write_str("recent"),
            Self::NamedLikeArmType => formatter.write_str("a guess from the name"),
            Self::ArmProperty(path) => write!(formatter, "ARM's {path}"),
            Self::Type(name) => write!(formatter, "type {name}"),
            Self::Enum(name) => write!(formatter, "enum {name}"),
            Self::Value { value, .. } => write!(formatter, "value {}", text::clean_line(&as_typed(value))),
        }
    }
}

fn as_typed(value: &serde_json::Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
