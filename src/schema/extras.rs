//! Facts that few members and properties have.
//!
//! They are stored as JSON, so a new field needs no new pack format.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::text;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MemberExtras {
    /// The ARM type, where the source states it. It is never inferred here.
    pub arm_type: Option<String>,
    /// The resource ID template that `pulumi import` takes.
    pub import_id: Option<String>,
    /// The deprecation message, which may be empty.
    pub deprecated: Option<String>,
    /// Where among the examples a pack of format 1 keeps that message instead.
    pub deprecated_at: Option<u32>,
    /// Where a catalog type can be deployed, as the sum of its [`Scope`]s. Zero for a read-only type.
    pub writable_scopes: Option<u8>,
    /// Where a read-only catalog type can be read, in the same bits.
    pub readable_scopes: Option<u8>,
    /// The namespace as C# spells it.
    pub csharp_namespace: Option<String>,
}

/// Where a resource is deployed. Its number is the catalog's bit for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Tenant = 1,
    ManagementGroup = 2,
    Subscription = 4,
    ResourceGroup = 8,
    /// It is attached to another resource.
    Extension = 16,
}

impl Scope {
    /// The most usual first.
    pub const ALL: [Self; 5] =
        [Self::ResourceGroup, Self::Subscription, Self::ManagementGroup, Self::Tenant, Self::Extension];
}

impl MemberExtras {
    /// Such a type can be looked up but not created.
    pub fn is_read_only(&self) -> bool {
        self.writable_scopes == Some(0)
    }

    /// Whether it can be written there or, if it is read-only, read. Where the catalog does not say, it can.
    pub fn has_scope(&self, scope: Scope) -> bool {
        let bits = self.writable_scopes.filter(|_| !self.is_read_only()).or(self.readable_scopes);
        bits.is_none_or(|bits| bits & scope as u8 != 0)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PropertyExtras {
    /// The deprecation message, which may be empty.
    pub deprecated: Option<String>,
    /// The property's name in C#, where it is not the usual one.
    pub csharp_name: Option<String>,
    #[serde(flatten)]
    pub constraints: Constraints,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Constraints {
    pub min_length: Option<i64>,
    pub max_length: Option<i64>,
    pub min_value: Option<i64>,
    pub max_value: Option<i64>,
    pub pattern: Option<String>,
}

impl Constraints {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl fmt::Display for Constraints {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let range = |what, min, max| match (min, max) {
            (Some(min), Some(max)) => Some(format!("{what} {min} to {max}")),
            (Some(min), None) => Some(format!("{what} at least {min}")),
            (None, Some(max)) => Some(format!("{what} at most {max}")),
            (None, None) => None,
        };
        let parts = [
            range("length", self.min_length, self.max_length),
            range("value", self.min_value, self.max_value),
            self.pattern.as_ref().map(|pattern| format!("pattern {pattern}")),
        ];
        formatter.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// The fields that are set, or nothing if none is.
pub(super) fn encode<T: Serialize + Default + PartialEq>(extras: &T) -> String {
    if *extras == T::default() {
        return String::new();
    }
    let Ok(Json::Object(mut fields)) = serde_json::to_value(extras) else {
        unreachable!("extras are plain structs");
    };
    fields.retain(|_, value| !value.is_null());
    text::escape_json(Json::Object(fields).to_string())
}

pub(super) fn decode<T: DeserializeOwned + Default>(json: &str) -> T {
    if json.is_empty() {
        return T::default();
    }
    let mut fields: serde_json::Map<String, Json> = serde_json::from_str(json).unwrap_or_default();
    for value in fields.values_mut() {
        if let Json::String(raw) = value {
            *raw = text::clean_line(raw).into_owned();
        }
    }
    serde_json::from_value(Json::Object(fields)).unwrap_or_default()
}
