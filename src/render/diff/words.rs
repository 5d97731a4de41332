//! Which words of a text changed.

use similar::{Algorithm, DiffTag, capture_diff_slices};

#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    Kept,
    Removed,
    Added,
}

/// Words of context to keep on each side of a change.
const CONTEXT: usize = 8;
/// The comparison is quadratic at worst, so longer texts are shown as replaced whole.
const MAX_WORDS: usize = 5_000;

/// Both texts as runs of words, with the middle of long unchanged runs left out.
pub fn compare(old: &str, new: &str) -> Vec<(Run, String)> {
    let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let mut runs = Vec::new();
    if old.len().max(new.len()) > MAX_WORDS {
        runs.extend([(Run::Removed, old.join(" ")), (Run::Added, new.join(" "))]);
    } else {
        let steps = capture_diff_slices(Algorithm::Myers, &old, &new);
        for (position, step) in steps.iter().enumerate() {
            let (before, after) = (&old[step.old_range()], &new[step.new_range()]);
            match step.tag() {
                DiffTag::Equal => runs.push((Run::Kept, shorten(after, position > 0, position + 1 < steps.len()))),
                _ => runs.extend([(Run::Removed, before.join(" ")), (Run::Added, after.join(" "))]),
            }
        }
    }
    runs.retain(|(_, text)| !text.is_empty());
    runs
}

fn shorten(words: &[&str], follows_change: bool, precedes_change: bool) -> String {
    let (head, tail) = (CONTEXT * usize::from(follows_change), CONTEXT * usize::from(precedes_change));
    if words.len() > head + tail + CONTEXT {
        [&words[..head], &["…"], &words[words.len() - tail..]].concat().join(" ")
    } else {
        words.join(" ")
    }
}
