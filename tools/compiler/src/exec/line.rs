//! The grammar of an `#exec` line: words, then `KEY=value` options.

use std::collections::BTreeMap;

use super::Outcome;

#[derive(Clone, PartialEq)]
pub(super) struct Line {
    /// The command in upper case, such as `AUDIO IMPORT`.
    pub command: String,
    /// The options' values by upper-case key.
    options: BTreeMap<String, String>,
}

impl Line {
    pub(super) fn parse(text: &str) -> Outcome<Self> {
        let mut words = split(text.trim_start_matches('#'))?.into_iter();
        if !words.next().is_some_and(|word| word.eq_ignore_ascii_case("exec")) {
            return Err("expected `#exec`".into());
        }
        let (mut command, mut options) = (Vec::new(), BTreeMap::new());
        for word in words {
            match word.split_once('=') {
                Some((key, value)) => {
                    options.insert(key.to_ascii_uppercase(), value.to_owned());
                }
                None if options.is_empty() => command.push(word.to_ascii_uppercase()),
                None => {
                    return Err(format!(
                        "expected `KEY=value`, found `{word:.40}`; quote a value with spaces"
                    )
                    .into());
                }
            }
        }
        Ok(Self { command: command.join(" "), options })
    }

    pub(super) fn allow_only(&self, known: &[&str]) -> Outcome<()> {
        match self.options.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(format!("`{key:.40}` is not among the options, {}", known.join(", ")).into()),
            None => Ok(()),
        }
    }

    pub(super) fn option(&self, key: &str) -> Option<&str> {
        self.options.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(super) fn switch(&self, key: &str) -> Outcome<Option<bool>> {
        match self.option(key).map(str::to_ascii_lowercase).as_deref() {
            None => Ok(None),
            Some("on" | "true" | "yes" | "1") => Ok(Some(true)),
            Some("off" | "false" | "no" | "0") => Ok(Some(false)),
            Some(_) => Err(format!("`{key}` is On or Off").into()),
        }
    }
}

/// Splits at spaces outside double quotes, and drops the quotes and any comment.
fn split(text: &str) -> Outcome<Vec<String>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    for (at, c) in text.char_indices() {
        match c {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => word.push(c),
            '/' if word.is_empty() && text[at..].starts_with("//") => break,
            _ if c.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    if is_quoted { Err("this quote is never closed".into()) } else { Ok(words) }
}
