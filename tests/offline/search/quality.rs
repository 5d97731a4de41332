//! How often the right resource comes first. `--nocapture` shows the scores.

use super::tokens;

/// Asserts the shares of queries that have a right token first, and among the first five.
fn score(name: &str, queries: &str, show_misses: bool) {
    let (mut total, mut first, mut in_five) = (0, 0, 0);
    for line in queries.lines().filter(|line| !line.starts_with('#')) {
        let [query, right, _kind] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let found = tokens("3.29.0", query, 5);
        let rank = found.iter().position(|token| right.split(',').any(|right| right == token));
        total += 1;
        first += usize::from(rank == Some(0));
        in_five += usize::from(rank.is_some());
        if show_misses && rank != Some(0) {
            println!("{query}: wanted {right}, found {found:?}");
        }
    }
    println!("{name}: of {total} queries, {first} first and {in_five} in the first five");
    assert!(first * 100 >= total * 90 && in_five * 100 >= total * 98);
}

#[test]
fn tuning_queries() {
    score("tuning", include_str!("tuning.tsv"), true);
}

#[test]
fn held_out_queries() {
    score("held out", include_str!("held-out.tsv"), false);
}
