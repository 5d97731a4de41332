//! Names as words, and the letter sets that rule most names out before they are split.

use std::ops::Range;

use arrayvec::ArrayVec;

use crate::sdk::words::starts_word;

/// Longer than any real name. Only this much of a name is matched by its words.
const MOST_LETTERS: usize = 160;
const MOST_WORDS: usize = 32;

/// A set of letters without regard to case. Other characters stand for some letter or none, which
/// only makes a name's set larger.
#[derive(Clone, Copy)]
pub(super) struct LetterSet(u32);

impl LetterSet {
    pub fn of(text: impl IntoIterator<Item = u8>) -> Self {
        // Every name goes through this, and a look-up takes half the instructions of a shift.
        static BITS: [u32; 256] = {
            let mut bits = [0; 256];
            let mut byte = 0;
            while byte < bits.len() {
                bits[byte] = 1 << (byte & 31);
                byte += 1;
            }
            bits
        };
        Self(text.into_iter().fold(0, |set, byte| set | BITS[usize::from(byte)]))
    }

    pub fn has(self, letter: u8) -> bool {
        self.0 & 1 << (letter & 31) != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether `other` lacks at most one of these letters.
    pub fn is_nearly_within(self, other: Self) -> bool {
        let missing = self.0 & !other.0;
        missing == 0 || missing.is_power_of_two()
    }
}

/// A name in lower case, without punctuation, and where its words end.
pub(super) struct Words {
    letters: ArrayVec<u8, MOST_LETTERS>,
    ends: ArrayVec<u8, MOST_WORDS>,
    /// How many words come before the last `/` of an ARM type.
    pub parents: usize,
}

impl Words {
    pub fn of(name: &str) -> Self {
        let name = &name.as_bytes()[..name.len().min(MOST_LETTERS)];
        let mut words = Self { letters: ArrayVec::new(), ends: ArrayVec::new(), parents: 0 };
        for (index, &byte) in name.iter().enumerate() {
            if !byte.is_ascii_alphanumeric() {
                words.parents = if byte == b'/' { words.ends.len() } else { words.parents };
                continue;
            }
            words.letters.push(byte.to_ascii_lowercase());
            let end = words.letters.len() as u8;
            if !starts_word(name, index) || words.ends.try_push(end).is_err() {
                *words.ends.last_mut().expect("the first letter starts a word") = end;
            }
        }
        words
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn letters(&self) -> &[u8] {
        &self.letters
    }

    fn start(&self, word: usize) -> usize {
        word.checked_sub(1).map_or(0, |previous| self.ends[previous].into())
    }

    pub fn get(&self, word: usize) -> &[u8] {
        &self.letters[self.start(word)..self.ends[word].into()]
    }

    /// The whole words, from `first` on, that spell `letters`.
    pub fn run(&self, first: usize, letters: &[u8]) -> Option<Range<usize>> {
        let start = self.start(first);
        if !self.letters[start..].starts_with(letters) {
            return None;
        }
        let last = self.ends.iter().position(|&end| usize::from(end) == start + letters.len())?;
        Some(first..last + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_at_case_changes_and_punctuation() {
        for (name, expected) in [
            ("PublicIPAddress", "public ip address"),
            ("listB2CTenantKeys", "list b2c tenant keys"),
            ("WebAppAuthSettingsV2Slot", "web app auth settings v2 slot"),
            ("_servers/firewall_rules", "servers firewall rules"),
        ] {
            let words = Words::of(name);
            let split: Vec<_> = (0..words.count()).map(|word| String::from_utf8_lossy(words.get(word))).collect();
            assert_eq!(split.join(" "), expected);
        }
    }
}
