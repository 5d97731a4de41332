//! Pieces of JSON that borrow from their text where they can.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::limits::MAX_JSON_ENTRIES;

/// serde borrows a `Cow` only where it is a field, and not inside an option, a list or a map.
#[derive(Default, Deserialize)]
pub struct Text<'j>(#[serde(borrow)] Cow<'j, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// An object's entries in their order, or an array's items under empty keys.
pub struct Entries<'j, V>(pub Vec<(Text<'j>, V)>);

impl<V> Default for Entries<'_, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de: 'j, 'j, V: Deserialize<'de>> Deserialize<'de> for Entries<'j, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntriesVisitor(PhantomData))
    }
}

struct EntriesVisitor<'j, V>(PhantomData<Entries<'j, V>>);

impl<'de: 'j, 'j, V: Deserialize<'de>> Visitor<'de> for EntriesVisitor<'j, V> {
    type Value = Entries<'j, V>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        collect(std::iter::from_fn(|| map.next_entry().transpose()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        collect(items.map(|item| Ok((Text::default(), item?))))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Entries::default())
    }
}

fn collect<'j, V, E: Error>(entries: impl Iterator<Item = Result<(Text<'j>, V), E>>) -> Result<Entries<'j, V>, E> {
    let entries: Vec<_> = entries.take(MAX_JSON_ENTRIES + 1).collect::<Result<_, _>>()?;
    if entries.len() > MAX_JSON_ENTRIES {
        return Err(E::custom(format_args!(
            "an object or array has more than the limit of {MAX_JSON_ENTRIES} entries"
        )));
    }
    Ok(Entries(entries))
}
