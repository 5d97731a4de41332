//! Compares Pulumi's names, which are in camel case and singular, with ARM's, which are plural and
//! may have lost their capitals. A plural inside `policyrules` cannot be found word by word, as
//! `sdk::words` would, so both sides lose every letter that an ending may have.

use heck::ToSnakeCase;

/// The letters that tell `policy` from `policies`, and `status` from `statuses`.
const ENDINGS: [char; 4] = ['e', 'i', 's', 'y'];
const SHORTEST_STEM: usize = 3;

/// In lower case and without its ending.
pub(super) fn stem(word: &str) -> String {
    let mut stem = word.to_ascii_lowercase();
    stem.retain(|c| c.is_ascii_alphanumeric());
    let shortest = if stem.len() == SHORTEST_STEM && stem.ends_with('s') { 2 } else { SHORTEST_STEM };
    stem.truncate(stem.trim_end_matches(ENDINGS).len().max(shortest));
    stem
}

/// A short text that is searched for many words, most of which it lacks.
pub(super) struct Searchable {
    text: String,
    /// A bit for each pair of neighbouring letters.
    pairs: u128,
}

fn pair_bits(text: &str) -> impl Iterator<Item = u128> {
    text.as_bytes().array_windows().map(|&[first, second]| 1 << (first.wrapping_mul(11).wrapping_add(second) % 128))
}

impl Searchable {
    pub fn new(text: String) -> Self {
        Self { pairs: pair_bits(&text).fold(0, |all, bit| all | bit), text }
    }

    pub fn contains(&self, word: &str) -> bool {
        pair_bits(word).all(|bit| self.pairs & bit != 0) && self.text.contains(word)
    }
}

/// A name as the stems of its words: `DatabasePolicies` is `databa` and `polic`.
pub(super) struct Stems(pub Vec<String>);

impl Stems {
    pub fn of(name: &str) -> Self {
        Self(name.to_snake_case().split('_').map(stem).filter(|stem| !stem.is_empty()).collect())
    }

    pub fn without_last(mut self, endings: &[&str]) -> Self {
        self.0.pop_if(|last| endings.iter().any(|ending| stem(ending) == *last));
        self
    }

    /// Reads `TagByApi` as `ApiTag`.
    pub fn head_last(mut self) -> Self {
        if let Some(position @ 1..) = self.0.iter().position(|word| word == "by") {
            self.0.remove(position);
            self.0.rotate_left(position);
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The share of these words that occur in the text.
    pub fn share_in(&self, text: &str) -> f32 {
        let found = self.0.iter().filter(|word| text.contains(*word)).count();
        found as f32 / self.0.len().max(1) as f32
    }

    /// The share of a stemmed text that these words account for.
    pub fn share_of(&self, text: &str) -> f32 {
        let mut position = 0;
        let mut covered = 0;
        let mut follows_word = false;
        while position < text.len() {
            let rest = &text[position..];
            let is_here = |word: &&String| word.as_bytes()[0] == rest.as_bytes()[0] && rest.starts_with(*word);
            let word = self.0.iter().filter(is_here).map(String::len).max();
            // Inside the text a word still has its ending.
            follows_word = word.is_some() || (follows_word && rest.starts_with(ENDINGS));
            position += word.unwrap_or(1);
            covered += if follows_word { word.unwrap_or(1) } else { 0 };
        }
        covered as f32 / text.len().max(1) as f32
    }

    /// How alike the two are as wholes.
    pub fn likeness(&self, text: &str) -> f32 {
        match self.share_in(text) {
            0.0 => 0.0,
            share => share.midpoint(self.share_of(text)),
        }
    }

    /// Whether the text ends with the last word.
    pub fn ends(&self, text: &str) -> bool {
        self.0.last().is_some_and(|last| text.ends_with(last))
    }

    /// Whether any of these words has the first letter of a text that is not stemmed yet.
    pub fn may_begin(&self, text: &str) -> bool {
        let first = text.bytes().find(u8::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase());
        self.0.iter().any(|word| word.bytes().next() == first)
    }

    /// Whether the name ends with the whole text.
    pub fn is_named_after(&self, text: &str) -> bool {
        self.ends(text) && self.share_of(text) == 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_and_lost_capitals_do_not_matter() {
        for (name, segment) in
            [("PolicyRule", "policyrules"), ("DatabasePolicy", "databasePolicies"), ("VmStatus", "vmStatuses")]
        {
            assert_eq!(Stems::of(name).likeness(&stem(segment)), 1.0, "{name}");
        }
        assert_eq!(Stems::of("Kettle").likeness(&stem("toasters")), 0.0);
    }
}
