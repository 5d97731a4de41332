//! Defaults, constants and enum values.

use std::borrow::Cow;
use std::fmt;

use super::text;

/// A literal, held as escaped JSON so that it is both exact and safe to print.
///
/// It displays bare where that is unambiguous (`Allow`) and as JSON otherwise (`"\t"`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value<'a>(pub(super) &'a str);

impl<'a> Value<'a> {
    /// The JSON text, quotes included.
    pub fn as_json(self) -> &'a str {
        self.0
    }

    pub fn to_json(self) -> serde_json::Value {
        serde_json::from_str(self.0).unwrap_or_default()
    }

    /// The exact text of a string. It can hold control characters: escape it before printing.
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        match self.plain() {
            Some(plain) => Some(plain.into()),
            None => serde_json::from_str::<String>(self.0).ok().map(Cow::from),
        }
    }

    fn plain(self) -> Option<&'a str> {
        self.0.strip_prefix('"')?.strip_suffix('"').filter(|inner| !inner.contains('\\'))
    }
}

/// One spelling per value, whether its source wrote `1` or `1.0`.
pub(super) fn encode(value: &serde_json::Value) -> String {
    match value.as_f64() {
        Some(number) if value.is_f64() => number.to_string(),
        _ => text::escape_json(value.to_string()),
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let bare = self.plain().filter(|plain| !plain.is_empty() && plain.trim() == *plain);
        formatter.pad(bare.unwrap_or(self.0))
    }
}

impl serde::Serialize for Value<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
