//! What a conversion came to.

use super::layout::count;
use crate::query::convert::{Converted, Counts};

/// `3 resources; 41 of 42 keys carried over, and 2 more without a known value; 2 gaps to fill in, named TODO_ and a number.`
pub fn summary(converted: &Converted) -> String {
    let Counts { carried, lost, with_gap, lost_resources, gaps, .. } = converted.counts;
    let mut summary = count(converted.resource_count, "resource");
    if lost_resources > 0 {
        summary += &format!(", and {lost_resources} left out");
    }
    summary += &format!("; {carried} of {} carried over", count(carried + lost, "key"));
    if with_gap > 0 {
        summary += &format!(", and {with_gap} more without a known value");
    }
    if gaps > 0 {
        summary += &format!("; {} to fill in, named TODO_ and a number", count(gaps, "gap"));
    }
    summary + "."
}
