//! The ranking is frozen: no query of either set may lose its place.

use super::tokens;

/// The queries that do not have a right token first, each with its place among the first five.
fn misses(set: &str) -> Vec<(&str, Option<usize>)> {
    let places = set.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let [query, right, _kind] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let found = tokens("3.29.0", query, 5);
        (query, found.iter().position(|token| right.split(',').any(|right| right == token)).map(|index| index + 1))
    });
    places.filter(|(_, place)| *place != Some(1)).collect()
}

#[test]
fn tuning_queries() {
    assert_eq!(misses(include_str!("tuning.tsv")), []);
}

#[test]
fn held_out_queries() {
    assert_eq!(misses(include_str!("held-out.tsv")), [("acr credentials", Some(4))]);
}
