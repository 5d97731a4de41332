//! One letter case for each provider and type. The catalog's varies from version to version.

use foldhash::HashMap;
use itertools::Itertools;

use crate::schema::{ApiVersion, Token};

/// The best spelling is the newest of those that have not lost their inner capitals.
type Ranked<'a> = (bool, Option<ApiVersion>, &'a str);

/// For each path in lower case, how its last segment is spelled. So a child agrees with its parent.
pub struct Spellings<'a>(HashMap<String, Ranked<'a>>);

impl<'a> Spellings<'a> {
    pub fn of(tokens: impl Iterator<Item = &'a Token>) -> Self {
        let mut best: HashMap<String, Ranked> = HashMap::default();
        for token in tokens {
            for (path, segment) in segments(token) {
                let ranked = (segment.bytes().skip(1).any(|byte| byte.is_ascii_uppercase()), token.version, segment);
                best.entry(path).and_modify(|best| *best = ranked.max(*best)).or_insert(ranked);
            }
        }
        Self(best)
    }

    /// `token` is one of those that the spellings came from.
    pub fn apply(&self, token: &Token) -> Token {
        let mut spelled = segments(token).map(|(path, _)| self.0[&path].2);
        Token::new(spelled.next().unwrap_or_default(), &spelled.join("/"), None)
    }
}

fn segments(token: &Token) -> impl Iterator<Item = (String, &str)> {
    [&*token.namespace].into_iter().chain(token.name.split('/')).scan(String::new(), |path, segment| {
        path.extend(["/", &segment.to_ascii_lowercase()]);
        Some((path.clone(), segment))
    })
}
