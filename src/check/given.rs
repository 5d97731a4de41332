//! A resource's inputs, with every value and key reduced to a digest.
//!
//! State holds secrets, so no text of it outlives the parser. A digest can still be compared with
//! the names and values of a schema.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::quality::RandomState;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// The key that marks a secret, an asset, an archive or a resource reference in Pulumi's state.
const SIGNATURE_KEY: &str = "4dabf18193072939515e22adb298388d";
/// Stands for a value that was not known when the state was written.
const UNKNOWN_VALUE: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";
/// How the Pulumi command line writes a secret that it may not show.
const HIDDEN_VALUE: &str = "[secret]";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Digest(u64);

impl Digest {
    fn of(text: &str) -> Self {
        static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);
        Self(HASHER.hash_one(text))
    }
}

#[derive(Default)]
pub enum Given {
    #[default]
    Unset,
    /// Set, but secret, unknown or an asset.
    Opaque,
    Text {
        exact: Digest,
        lower_case: Digest,
    },
    Number {
        digest: Digest,
        is_whole: bool,
    },
    Boolean(Digest),
    List(Vec<Given>),
    /// An object or a map, sorted by key.
    Fields(Vec<(Digest, Given)>),
}

impl Given {
    /// The field of that name, if it is set.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let Self::Fields(fields) = self else { return None };
        fields.binary_search_by_key(&Digest::of(name), |(key, _)| *key).ok().map(|position| &fields[position].1)
    }

    /// Whether this is a schema's literal. Only a scalar can be.
    pub fn is(&self, literal: &serde_json::Value) -> bool {
        match (self, Self::deserialize(literal).unwrap_or_default()) {
            (Self::Text { exact: this, .. }, Self::Text { exact: that, .. })
            | (Self::Number { digest: this, .. }, Self::Number { digest: that, .. })
            | (Self::Boolean(this), Self::Boolean(that)) => *this == that,
            _ => false,
        }
    }

    /// As [`Self::is`], in any letter case: Azure takes an enum's values that way.
    pub fn spells(&self, literal: &serde_json::Value) -> bool {
        match (self, literal.as_str()) {
            (Self::Text { lower_case, .. }, Some(text)) => *lower_case == Digest::of(&text.to_lowercase()),
            _ => self.is(literal),
        }
    }
}

impl<'de> Deserialize<'de> for Given {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reducer)
    }
}

struct Reducer;

impl<'de> Visitor<'de> for Reducer {
    type Value = Given;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a property value")
    }

    fn visit_unit<E>(self) -> Result<Given, E> {
        Ok(Given::Unset)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Given, E> {
        Ok(Given::Boolean(Digest::of(if value { "true" } else { "false" })))
    }

    fn visit_i64<E: serde::de::Error>(self, value: i64) -> Result<Given, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u64<E: serde::de::Error>(self, value: u64) -> Result<Given, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Given, E> {
        Ok(Given::Number { digest: Digest::of(&value.to_string()), is_whole: value.fract() == 0.0 })
    }

    fn visit_str<E>(self, text: &str) -> Result<Given, E> {
        Ok(match text {
            UNKNOWN_VALUE | HIDDEN_VALUE => Given::Opaque,
            _ => Given::Text { exact: Digest::of(text), lower_case: Digest::of(&text.to_lowercase()) },
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Given, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Given::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Given, A::Error> {
        let (mut fields, mut is_opaque) = (Vec::new(), false);
        while let Some((key, value)) = entries.next_entry::<String, Given>()? {
            is_opaque |= key == SIGNATURE_KEY;
            fields.extend((!matches!(value, Given::Unset)).then(|| (Digest::of(&key), value)));
        }
        fields.sort_by_key(|(key, _)| *key);
        Ok(if is_opaque { Given::Opaque } else { Given::Fields(fields) })
    }
}
