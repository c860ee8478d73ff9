//! Wall time, as reports give it.

use std::time::Instant;

use serde_json::{Value, json};

pub(crate) fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_nanos() as f64 / 1e6
}

/// Rounds milliseconds to a tenth of a microsecond.
pub(crate) fn rounded(milliseconds: f64) -> f64 {
    (milliseconds * 1e4).round() / 1e4
}

/// The value at `percent` of a sorted list, or zero if the list is empty.
pub(crate) fn percentile(sorted: &[f64], percent: usize) -> f64 {
    sorted.get(sorted.len() * percent / 100).or(sorted.last()).copied().unwrap_or(0.0)
}

pub(crate) fn percentiles(mut tick_ms: Vec<f64>) -> Value {
    tick_ms.sort_by(f64::total_cmp);
    let at = |percent| rounded(percentile(&tick_ms, percent));
    // Adding zero turns the minus zero of an empty sum into plain zero.
    let total = rounded(tick_ms.iter().sum::<f64>() + 0.0);
    json!({ "median": at(50), "p90": at(90), "p99": at(99), "max": at(100), "total": total })
}
