//! A resource's inputs, with every value and key reduced to a digest.
//!
//! State holds secrets, so no text of it outlives the parser. A digest can still be compared with
//! the names and values of a schema.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::quality::RandomState;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// The key that marks a secret, an asset, an archive or a resource reference in Pulumi's state.
const SIGNATURE_KEY: &str = "4dabf18193072939515e22adb298388d";
/// Stands for a value that was not known when the state was written.
const UNKNOWN_VALUE: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
/// How the Pulumi command line writes a secret that it may not show.
const HIDDEN_VALUE: &str = "[secret]";

/// Real inputs nest some 15 deep. What lies below this counts as hidden.
pub const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(u64);

impl Digest {
    fn of(text: &str) -> Self {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        Self(HASHER.hash_one(text))
    }
}

#[derive(Default, PartialEq)]
pub enum RedactedValue {
    #[default]
    Unset,
    /// Set, but secret, unknown, an asset, or nested too deep.
    Hidden,
    Text {
        exact: Digest,
        lower_case: Digest,
    },
    Number {
        digest: Digest,
        is_whole: bool,
    },
    Boolean(Digest),
    List(Vec<RedactedValue>),
    /// An object or a map, sorted by key.
    Fields(Vec<(Digest, RedactedValue)>),
}

impl RedactedValue {
    /// The field of that name, if it is set.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let Self::Fields(fields) = self else { return None };
        fields.binary_search_by_key(&Digest::of(name), |(key, _)| *key).ok().map(|position| &fields[position].1)
    }

    /// Reads JSON down to `depth` lists and objects.
    pub fn parse(json: &str, depth: usize) -> Option<Self> {
        Redactor { depth }.deserialize(&mut serde_json::Deserializer::from_str(json)).ok()
    }

    pub fn of_literal(literal: &serde_json::Value) -> Self {
        Redactor { depth: MAX_DEPTH }.deserialize(literal).unwrap_or_default()
    }

    pub fn of_text(text: &str) -> Self {
        Self::Text { exact: Digest::of(text), lower_case: Digest::of(&text.to_lowercase()) }
    }

    /// Whether this is a schema's literal.
    pub fn is(&self, literal: &serde_json::Value) -> bool {
        *self == Self::of_literal(literal)
    }

    /// How many fields are set.
    pub fn field_count(&self) -> usize {
        if let Self::Fields(fields) = self { fields.len() } else { 0 }
    }

    /// As [`Self::is`], in any letter case: Azure takes an enum's values that way.
    pub fn spells(&self, literal: &serde_json::Value) -> bool {
        match (self, literal.as_str()) {
            (Self::Text { lower_case, .. }, Some(text)) => *lower_case == Digest::of(&text.to_lowercase()),
            _ => self.is(literal),
        }
    }
}

#[derive(Clone, Copy)]
struct Redactor {
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for Redactor {
    type Value = RedactedValue;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<RedactedValue, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Redactor {
    type Value = RedactedValue;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a property value")
    }

    fn visit_unit<E>(self) -> Result<RedactedValue, E> {
        Ok(RedactedValue::Unset)
    }

    fn visit_bool<E>(self, value: bool) -> Result<RedactedValue, E> {
        Ok(RedactedValue::Boolean(Digest::of(if value { "true" } else { "false" })))
    }

    fn visit_i64<E: serde::de::Error>(self, value: i64) -> Result<RedactedValue, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: serde::de::Error>(self, value: u64) -> Result<RedactedValue, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E>(self, value: f64) -> Result<RedactedValue, E> {
        Ok(RedactedValue::Number { digest: Digest::of(&value.to_string()), is_whole: value.fract() == 0.0 })
    }

    fn visit_str<E>(self, text: &str) -> Result<RedactedValue, E> {
        Ok(match text {
            UNKNOWN_VALUE | HIDDEN_VALUE => RedactedValue::Hidden,
            _ => RedactedValue::of_text(text),
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<RedactedValue, A::Error> {
        let Some(depth) = self.depth.checked_sub(1) else {
            return IgnoredAny.visit_seq(items).map(|_| RedactedValue::Hidden);
        };
        std::iter::from_fn(|| items.next_element_seed(Self { depth }).transpose())
            .collect::<Result<_, _>>()
            .map(RedactedValue::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<RedactedValue, A::Error> {
        let Some(depth) = self.depth.checked_sub(1) else {
            return IgnoredAny.visit_map(entries).map(|_| RedactedValue::Hidden);
        };
        let mut fields = Vec::new();
        let mut is_hidden = false;
        while let Some(key) = entries.next_key::<String>()? {
            let value = entries.next_value_seed(Self { depth })?;
            is_hidden |= key == SIGNATURE_KEY;
            fields.extend((!matches!(value, RedactedValue::Unset)).then(|| (Digest::of(&key), value)));
        }
        fields.sort_by_key(|(key, _)| *key);
        Ok(if is_hidden { RedactedValue::Hidden } else { RedactedValue::Fields(fields) })
    }
}
