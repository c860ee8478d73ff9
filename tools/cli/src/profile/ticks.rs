//! The range of `--ticks`.

use std::str::FromStr;

/// Ticks of a run, counted from 1. Both ends are included.
#[derive(Clone, Copy)]
pub(super) struct Ticks {
    pub(super) first: u64,
    /// `None` stands for the end of the run.
    pub(super) last: Option<u64>,
}

impl Default for Ticks {
    fn default() -> Self {
        Self { first: 1, last: None }
    }
}

impl FromStr for Ticks {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        /// A day at the highest rate, which is also the longest run that `--seconds` allows.
        const MAX_TICK: u64 = 86_400 * 200;
        let number = |text: &str| match text.parse() {
            Ok(tick @ 1..=MAX_TICK) => Ok(Some(tick)),
            _ if text.is_empty() => Ok(None),
            _ => Err(format!("expected ticks from 1 to {MAX_TICK}, as in 2900, 100..200 or 100..")),
        };
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match (number(first)?.unwrap_or(1), number(last)?) {
            (first, Some(last)) if last < first => Err("the range ends before it begins".to_owned()),
            (first, last) => Ok(Self { first, last }),
        }
    }
}
