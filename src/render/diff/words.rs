//! Which words of a text changed.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::diff::{Change, Detail};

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
pub fn compare(change: &Change) -> Vec<(Run, String)> {
    let [old, new] = [&change.old, &change.new].map(|text| text.as_ref().map_or("", Detail::as_str));
    let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let mut runs = Vec::new();
    if old.len().max(new.len()) > MAX_WORDS {
        runs.extend([(Run::Removed, old.join(" ")), (Run::Added, new.join(" "))]);
    } else {
        let steps = capture_diff_slices(Algorithm::Myers, &old, &new);
        for (position, step) in steps.iter().enumerate() {
            let (before, after) = (&old[step.old_range()], &new[step.new_range()]);
            match step.tag() {
                DiffTag::Equal => {
                    let head = if position > 0 { CONTEXT } else { 0 };
                    let tail = if position + 1 < steps.len() { CONTEXT } else { 0 };
                    runs.push((Run::Kept, shorten(after, head, tail)));
                }
                _ => runs.extend([(Run::Removed, before.join(" ")), (Run::Added, after.join(" "))]),
            }
        }
    }
    runs.retain(|(_, text)| !text.is_empty());
    runs
}

fn shorten(words: &[&str], head: usize, tail: usize) -> String {
    if words.len() > head + tail + CONTEXT {
        [&words[..head], &["…"], &words[words.len() - tail..]].concat().join(" ")
    } else {
        words.join(" ")
    }
}
