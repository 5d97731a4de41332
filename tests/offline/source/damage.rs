//! Copies of a program whose trees have errors and missing nodes all over.

use azx::sdk::Language;

use super::{Reading, read};

const COPIES: usize = 12;
const SIGNS: [&str; 12] = ["é", "\"", "'", "{", "}", "(", ")", "[", "?.", "${", "*a ", "\n"];

/// Reads a file that must parse, and makes sure that no damaged copy of it causes a panic.
pub fn read_with_damaged_copies(language: Language, path: &str, text: &str) -> Reading {
    let mut random = fastrand::Rng::with_seed(text.len() as u64);
    for _ in 0..COPIES {
        let mut copy = text.to_owned();
        for _ in 0..random.usize(1..6) {
            let start = copy.floor_char_boundary(random.usize(..=copy.len()));
            let end = copy.floor_char_boundary(start + random.usize(..12));
            copy.replace_range(start..end, if random.bool() { random.choice(SIGNS).unwrap() } else { "" });
        }
        let damaged = read(language, &[(path, &copy)]);
        assert!(damaged.uses.references.iter().all(|reference| copy.get(reference.at.range()).is_some()), "{copy}");
    }
    let reading = read(language, &[(path, text)]);
    assert_eq!(reading.uses.unparsed, []);
    reading
}
