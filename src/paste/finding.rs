//! One fact about one name in a pasted text.
//!
//! Every name in it is the schema's own. Nothing is copied from the text, which may hold a secret.

use serde::Serialize;

use crate::schema::{ApiVersion, Enum, EnumValue, Member, ReleaseId, Side, Token};
use crate::search::{Hit, PropertyHit, Reason};

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub about: Subject,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Code in the text's own language.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub write: Vec<String>,
    /// An input to add to `write` with the objects around it, as `PATH` or `PATH=VALUE`.
    #[serde(skip)]
    pub input_to_write: Option<(Token, String)>,
    #[serde(skip)]
    pub(super) hits: Vec<Hit>,
}

/// What a finding is about. For an unknown name, that is where it was looked for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Subject {
    Package,
    /// `storage` or `storage/v20230101`.
    Module {
        name: String,
    },
    Member {
        token: Token,
    },
    Type {
        namespace: String,
        name: String,
    },
    /// An empty path is the whole side.
    Property {
        token: Token,
        side: Side,
        path: String,
    },
    Value {
        token: Token,
        path: String,
        value: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "answer", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Verdict {
    /// `since` is the release that brought it, unless the oldest one held has it.
    Exists {
        since: Option<ReleaseId>,
    },
    Spelled {
        spelling: String,
    },
    /// From `release` on, it is one of `to`.
    Moved {
        release: ReleaseId,
        to: Vec<String>,
    },
    /// It has this name only from `release` on, and is one of `here` until then.
    LaterName {
        release: ReleaseId,
        here: Vec<String>,
    },
    /// In `release`, a module's resources went to others. It `remains` if it kept some.
    Split {
        release: ReleaseId,
        remains: bool,
        successors: Vec<Successor>,
        removed: Vec<String>,
    },
    Removed {
        release: ReleaseId,
        likely_successor: Option<String>,
    },
    /// A later release brings it, perhaps under another name.
    Added {
        release: ReleaseId,
        name: Option<String>,
    },
    /// How a program gets the API version that the text names.
    ApiVersion {
        version: ApiVersion,
        way: Way,
    },
    /// The default API version lacks it, and this one has it.
    NeedsApiVersion {
        version: ApiVersion,
        way: Way,
    },
    /// Azure refuses the API version. `instead` is the best on offer that it takes.
    Refused {
        version: ApiVersion,
        instead: Option<ApiVersion>,
    },
    /// Azure knows the API version, so it is the location that lacks the resource.
    NotInLocation {
        version: ApiVersion,
    },
    /// Azure lists the API versions of Resource Manager itself, so the request did not reach the resource's provider.
    Misaddressed,
    /// What an input takes. `values` are those of its enum, which an open one does not insist on.
    Takes {
        r#type: String,
        values: Vec<String>,
        limits: Option<String>,
    },
    /// Azure sent an output in another type than the schema's. `changed_in` is the last release that changed that type.
    Mistyped {
        r#type: String,
        changed_in: Option<ReleaseId>,
    },
    Required,
    /// The message misses an input that this release does not mark as required.
    Optional,
    /// It is only on the other side.
    WrongSide,
    /// It belongs to another variant of a union.
    WrongVariant,
    /// The member has a property of that name at these paths.
    Elsewhere {
        paths: Vec<String>,
    },
    /// It is Pulumi's resource for the ARM type or the Terraform resource.
    Counterpart,
    /// azx knows no resource for the ARM type or the Terraform resource.
    NoCounterpart {
        needs_catalog: bool,
    },
    NotInstalled,
    /// The text fits this many resources and types. The findings after it are for the likeliest.
    Ambiguous {
        candidates: usize,
    },
    /// The text does not say which resource or type it is about. `candidates` members may be meant.
    NoOwner {
        candidates: usize,
    },
    Unknown {
        nearest: Vec<String>,
    },
    /// The enum has only these values.
    UnknownValue {
        values: Vec<String>,
        is_open: bool,
    },
}

/// A module that took some of another's resources.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Successor {
    pub module: String,
    /// The commonest first.
    pub resources: Vec<String>,
}

/// How a program gets an API version.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Way {
    Default,
    Module {
        name: String,
    },
    Package {
        command: String,
    },
    /// `nearest` is the next later API version on offer, or else the newest.
    NotOffered {
        nearest: Option<ApiVersion>,
    },
}

impl Subject {
    pub(super) fn of(member: Member) -> Self {
        Self::Member { token: member.token() }
    }
}

impl Finding {
    pub(super) fn new(about: Subject, verdict: Verdict) -> Self {
        Self { about, verdict, write: Vec::new(), input_to_write: None, hits: Vec::new() }
    }

    pub(super) fn leading_to<'a>(mut self, members: impl IntoIterator<Item = Member<'a>>) -> Self {
        self.hits.extend(members.into_iter().map(|member| Hit::of(member, None)));
        self
    }

    pub(super) fn leading_to_path(mut self, member: Member, side: Side, path: &str) -> Self {
        let property = (!path.is_empty()).then(|| PropertyHit { side, path: path.to_owned(), only_in: None });
        self.hits.push(Hit { property, ..Hit::of(member, None) });
        self
    }

    /// As [`Self::leading_to_path`], and an input is also the line to write.
    pub(super) fn setting(mut self, member: Member, side: Side, path: &str) -> Self {
        self.input_to_write = (side == Side::Input).then(|| (member.token(), path.to_owned()));
        self.leading_to_path(member, side, path)
    }

    /// Makes the properties that it leads to hits on one of their values.
    pub(super) fn of_value(mut self, value: EnumValue, enumeration: Enum) -> Self {
        for hit in self.hits.iter_mut().filter(|hit| hit.property.is_some()) {
            hit.reason = Some(Reason::of_value(value.value(), enumeration.name()));
        }
        self
    }

    pub(super) fn writing(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.write.extend(lines);
        self
    }
}
