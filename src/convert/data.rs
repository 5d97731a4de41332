//! ARM's JSON after its expressions are translated.

use itertools::Itertools;
use serde_json::Number;

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Null,
    Boolean(bool),
    Number(Number),
    /// Also a gap or a secret of any type, as its only piece.
    Text(Text),
    List(Vec<Data>),
    Object(Vec<(Text, Data)>),
    /// A parameter that is a number or a boolean. The default is in JSON's spelling.
    Scalar {
        key: String,
        default: Option<String>,
        is_boolean: bool,
    },
    /// A parameter that is an object or an array, or a part of one. Where a list or a map of text is wanted,
    /// it is the one config value `key`. Anywhere else its `parts` stand for it: its default, with config in
    /// place of each text, number and boolean. Without a default they are a single piece of text.
    Structure {
        key: String,
        parts: Box<Data>,
    },
}

/// No literal is empty, and no two are next to each other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Literal(String),
    /// A parameter, or something that the deployment supplies, such as its resource group.
    Config {
        key: String,
        default: Option<String>,
    },
    /// A variable that is plain text.
    Constant {
        name: String,
        text: String,
    },
    /// The config key of a secret. Its value is not kept.
    Secret(String),
    /// What was not translated. Equal expressions have the same `id`, and the `cause` quotes none of their text.
    Gap {
        id: usize,
        cause: String,
    },
}

impl Data {
    /// Itself, or what stands for it if it is a [`Self::Structure`].
    pub fn parts(&self) -> &Self {
        if let Self::Structure { parts, .. } = self { parts } else { self }
    }

    pub fn into_parts(self) -> Self {
        if let Self::Structure { parts, .. } = self { *parts } else { self }
    }

    pub fn text(&self) -> Option<&Text> {
        if let Self::Text(text) = self.parts() { Some(text) } else { None }
    }

    pub fn entries(&self) -> &[(Text, Self)] {
        if let Self::Object(entries) = self.parts() { entries } else { &[] }
    }

    /// ARM reads keys in any letter case.
    pub fn get(&self, name: &str) -> Option<&Self> {
        self.entries().iter().find(|(key, _)| key.is(name)).map(|(_, value)| value)
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let items = if let Self::List(items) = self.parts() { &items[..] } else { &[] };
        items.iter().chain(self.entries().iter().map(|(_, value)| value))
    }

    /// Lays another object over this one, at every level. It is false where an object would replace an expression.
    pub fn merge(&mut self, patch: Self) -> bool {
        match (self, patch) {
            (own @ Self::Structure { .. }, patch) => {
                *own = own.parts().clone();
                own.merge(patch)
            }
            (own @ (Self::Text(_) | Self::Object(_)), Self::Structure { parts, .. }) => own.merge(*parts),
            (Self::Text(_), Self::Object(_)) => false,
            (Self::Object(entries), Self::Object(added)) => added.into_iter().all(|(key, value)| {
                match entries.iter_mut().find(|(own, _)| own.identity() == key.identity()) {
                    Some((_, own)) => return own.merge(value),
                    None => entries.push((key, value)),
                }
                true
            }),
            (_, Self::Null) => true,
            (own, patch) => {
                *own = patch;
                true
            }
        }
    }

    /// The values of the keys at every level, but for nulls.
    pub fn values(&self) -> Vec<&Self> {
        let own = self.entries().iter().map(|(_, value)| value).filter(|value| **value != Self::Null);
        own.chain(self.children().flat_map(Self::values)).collect()
    }

    /// Whether it is text with a gap in it, or a gap of any type.
    pub fn is_gap(&self) -> bool {
        self.text().is_some_and(|text| text.pieces().iter().any(|piece| matches!(piece, Piece::Gap { .. })))
    }

    /// About how many bytes a copy takes.
    pub fn size(&self) -> usize {
        let texts = self.text().into_iter().chain(self.entries().iter().map(|(key, _)| key));
        let pieces = texts.flat_map(Text::pieces).map(|piece| size_of::<Piece>() + piece.usual().map_or(0, str::len));
        size_of::<Self>() + pieces.sum::<usize>() + self.children().map(Self::size).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.children().map(Self::depth).max().unwrap_or(0)
    }
}

impl From<Piece> for Data {
    fn from(piece: Piece) -> Self {
        Self::Text(Text::from_iter([piece]))
    }
}

impl Piece {
    /// Its text, where that is the same in every deployment.
    pub fn fixed(&self) -> Option<&str> {
        if let Self::Literal(text) | Self::Constant { text, .. } = self { Some(text) } else { None }
    }

    /// Its text when no config is set.
    pub fn usual(&self) -> Option<&str> {
        if let Self::Config { default, .. } = self { default.as_deref() } else { self.fixed() }
    }
}

impl Text {
    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    pub fn fixed(&self) -> Option<String> {
        self.0.iter().map(Piece::fixed).collect()
    }

    pub fn usual(&self) -> Option<String> {
        self.0.iter().map(Piece::usual).collect()
    }

    /// Whether it is always this word, in any letter case.
    pub fn is(&self, word: &str) -> bool {
        matches!(&self.0[..], [only] if only.fixed().is_some_and(|text| text.eq_ignore_ascii_case(word)))
    }

    /// Equal for two texts that always name the same thing in Azure.
    pub fn identity(&self) -> String {
        let identity = |piece: &Piece| match piece {
            Piece::Literal(text) | Piece::Constant { text, .. } => text.to_lowercase(),
            Piece::Config { key, .. } | Piece::Secret(key) => format!("\0{key}\0"),
            Piece::Gap { id, .. } => format!("\0{id}\0"),
        };
        self.0.iter().map(identity).collect()
    }

    /// What lies between its slashes.
    pub fn segments(&self) -> Vec<Self> {
        let mut segments = Vec::new();
        let mut open = Vec::new();
        for piece in &self.0 {
            let Some(text) = piece.fixed().filter(|text| text.contains('/')) else {
                open.push(piece.clone());
                continue;
            };
            for (position, part) in text.split('/').enumerate() {
                if position > 0 {
                    segments.push(open.drain(..).collect());
                }
                open.push(Piece::Literal(part.to_owned()));
            }
        }
        segments.push(open.into_iter().collect());
        segments
    }

    /// The segments with slashes between them.
    pub fn join<'t>(segments: impl IntoIterator<Item = &'t Self>) -> Self {
        let pieces = segments.into_iter().map(|segment| segment.0.clone());
        Itertools::intersperse(pieces, vec![Piece::Literal("/".to_owned())]).flatten().collect()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::from_iter([Piece::Literal(text.to_owned())])
    }
}

impl FromIterator<Piece> for Text {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        let pieces = pieces.into_iter().filter(|piece| !matches!(piece, Piece::Literal(text) if text.is_empty()));
        let joined = pieces.coalesce(|before, after| match (before, after) {
            (Piece::Literal(before), Piece::Literal(after)) => Ok(Piece::Literal(before + &after)),
            apart => Err(apart),
        });
        Self(joined.collect())
    }
}
