//! The parameters that follow a scheduler's name, as in `budgeted:near=512:far=4096`.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// The `key=value` pairs that a scheduler was given. It is an error if the scheduler leaves any of them unread.
#[derive(Debug)]
pub struct Parameters {
    unread: Vec<(String, String)>,
    /// The keys that the scheduler has asked for.
    known: Vec<&'static str>,
}

impl Parameters {
    /// Splits `name:key=value:key=value` into the name and the parameters.
    pub(super) fn split(text: &str) -> (&str, Self) {
        let mut parts = text.split(':').map(str::trim);
        let name = parts.next().unwrap_or_default();
        let pairs = parts.map(|part| part.split_once('=').unwrap_or((part, "")));
        let unread = pairs.map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned())).collect();
        (name, Self { unread, known: Vec::new() })
    }

    /// The value of a parameter, if it was given. Keys ignore case.
    pub fn get<T: FromStr<Err: Display>>(&mut self, key: &'static str) -> Result<Option<T>, String> {
        self.known.push(key);
        let Some(index) = self.unread.iter().position(|(given, _)| given.eq_ignore_ascii_case(key)) else {
            return Ok(None);
        };
        let (_, value) = self.unread.remove(index);
        value.parse().map(Some).map_err(|error| format!("{key} cannot be `{value}`: {error}"))
    }

    /// As [`get`](Self::get), for a number that must lie within a range.
    pub fn within<T: FromStr<Err: Display> + PartialOrd + Display>(
        &mut self,
        key: &'static str,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, String> {
        match self.get(key)? {
            Some(value) if !range.contains(&value) => {
                Err(format!("{key} must be from {} to {}, and is {value}", range.start(), range.end()))
            }
            value => Ok(value),
        }
    }

    /// Fails if any parameter has not been read.
    pub(super) fn finish(self) -> Result<(), String> {
        let Some((key, _)) = self.unread.first() else { return Ok(()) };
        Err(if self.known.iter().any(|known| known.eq_ignore_ascii_case(key)) {
            format!("{key} is given twice")
        } else if self.known.is_empty() {
            format!("it takes no parameters, and was given `{key}`")
        } else {
            format!("it has no parameter `{key}`; it has {}", self.known.join(", "))
        })
    }
}
