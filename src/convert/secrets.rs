//! Follows secrets through the input, so that what is one in any place is one in every place.
//!
//! What a secret is called and looks like is for [`crate::snippet::secret`] to say.

use foldhash::HashSet;

use super::data::{Data, Piece, Text};
use crate::snippet::secret::{
    SHORTEST_SOUGHT, holds_secret, is_secret_name, is_value_name, marks_value_secret, stands_in_for_secret,
};

#[derive(Default)]
pub struct Secrets {
    /// Config keys and constants whose values go into a secret.
    keys: HashSet<String>,
    texts: HashSet<String>,
}

impl Secrets {
    /// It grows with each thing that is learnt.
    pub fn count(&self) -> usize {
        self.keys.len() + self.texts.len()
    }

    /// Learns from all that names or contents mark as secret, whether or not it will be converted.
    pub fn search(&mut self, data: &Data, is_secret: bool) {
        match data.parts() {
            Data::Text(text) if is_secret || has_secret_content(text) => self.learn(text),
            Data::List(items) => items.iter().for_each(|item| self.search(item, is_secret)),
            Data::Object(entries) => {
                for (key, value) in entries {
                    let is_value = value.text().is_some() || value.get("value").is_some();
                    let is_named = is_value && key.fixed().is_some_and(|key| is_secret_name(&key));
                    self.search(value, is_named || (is_value_key(key) && (is_secret || has_secret_label(data))));
                }
            }
            _ => {}
        }
    }

    /// Learns from a text that is a secret. In `Server={server};Password={word}` only `word` is one by itself.
    pub fn learn(&mut self, text: &Text) {
        let is_compound =
            text.pieces().iter().any(|piece| matches!(piece, Piece::Literal(text) if text.contains(['=', '/', ' '])));
        let mut before = "";
        for piece in text.pieces() {
            let is_secret = !is_compound || text.pieces().len() == 1 || follows_mark(before);
            if let (true, Piece::Config { key, .. } | Piece::Constant { name: key, .. }) = (is_secret, piece) {
                self.keys.insert(key.clone());
            }
            before = piece.usual().unwrap_or_default();
            if is_secret && before.len() >= SHORTEST_SOUGHT && !is_reference(before) {
                self.texts.insert(before.to_owned());
            }
        }
    }

    /// The key under which a piece is a secret, if it is one.
    pub fn key_of<'p>(&self, piece: &'p Piece) -> Option<&'p str> {
        match piece {
            Piece::Secret(key) => Some(key),
            Piece::Config { key, .. } | Piece::Constant { name: key, .. } => {
                (self.keys.contains(key) || piece.usual().is_some_and(|text| self.is_in(text))).then_some(key)
            }
            Piece::Literal(_) | Piece::Gap { .. } => None,
        }
    }

    /// Whether a secret stands in what would be written of a text.
    pub fn shows_in(&self, text: &Text) -> bool {
        let written = |piece| if self.key_of(piece).is_some() { "<>" } else { Piece::usual(piece).unwrap_or("<>") };
        self.is_in(&text.pieces().iter().map(written).collect::<String>())
    }

    pub fn is_in(&self, text: &str) -> bool {
        holds_secret(text) || self.texts.iter().any(|secret| has(text, secret))
    }

    /// The text with no config set, if that is known and holds no secret.
    pub fn readable(&self, text: &Text) -> Option<String> {
        text.usual()
            .filter(|usual| !self.is_in(usual) && text.pieces().iter().all(|piece| self.key_of(piece).is_none()))
    }
}

/// Whether another key of an object says that its `value` is a secret, as `name` does in a list of settings.
pub fn has_secret_label(setting: &Data) -> bool {
    setting.entries().iter().any(|(key, value)| {
        let stated = match value {
            Data::Boolean(boolean) => Some(boolean.to_string()),
            Data::Scalar { default, .. } => default.clone(),
            other => other.text().and_then(Text::usual),
        };
        key.fixed().zip(stated).is_some_and(|(key, stated)| marks_value_secret(&key, &stated))
    })
}

fn is_value_key(key: &Text) -> bool {
    key.fixed().is_some_and(|key| is_value_name(&key))
}

/// Whether a text only says where a secret is kept.
pub fn is_reference(text: &str) -> bool {
    (stands_in_for_secret(text) || text.starts_with("/subscriptions/")) && !holds_secret(text)
}

/// A secret that is only letters may be an everyday word, so it does not count inside a longer one.
fn has(text: &str, secret: &str) -> bool {
    let is_word = || secret.chars().all(char::is_alphabetic);
    text.contains(secret) && (!is_word() || text.split(|c: char| !c.is_alphabetic()).any(|word| word == secret))
}

fn has_secret_content(text: &Text) -> bool {
    holds_secret(&text.pieces().iter().map(|piece| piece.usual().unwrap_or("x")).collect::<String>())
}

/// Whether what follows this text would be a secret, as after `;Password=`.
fn follows_mark(before: &str) -> bool {
    let last = before.rsplit(';').next().unwrap_or_default();
    holds_secret(&format!("{last}x")) && !holds_secret(last)
}
