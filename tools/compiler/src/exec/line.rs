//! The grammar of an `#exec` line: words, then `KEY=value` options, and then any properties in parentheses.

use std::collections::BTreeMap;

use super::Outcome;
use crate::formats::is_asset_name;

pub(super) struct Line {
    /// The command in upper case, such as `AUDIO IMPORT`.
    pub command: String,
    /// The options' values by upper-case key.
    options: BTreeMap<String, String>,
    /// Where in the line the properties start, at their `(`.
    pub properties: Option<usize>,
}

impl Line {
    pub(super) fn parse(text: &str) -> Outcome<Self> {
        let (words, rest) = split(text.trim_start_matches('#'))?;
        let mut words = words.into_iter();
        if !words.next().is_some_and(|word| word.eq_ignore_ascii_case("exec")) {
            return Err("expected `#exec`".into());
        }
        let (mut command, mut options) = (Vec::new(), BTreeMap::new());
        for word in words {
            match word.split_once('=') {
                Some((key, value)) => {
                    options.insert(key.to_ascii_uppercase(), value.to_owned());
                }
                // The word only makes the original compiler log more.
                None if word.eq_ignore_ascii_case("VERBOSE") => {}
                None if options.is_empty() => command.push(word.to_ascii_uppercase()),
                None => {
                    return Err(format!(
                        "expected `KEY=value`, found `{word:.40}`; quote a value with spaces"
                    )
                    .into());
                }
            }
        }
        let properties = rest.starts_with('(').then(|| text.len() - rest.len());
        Ok(Self { command: command.join(" "), options, properties })
    }

    /// Fails if the line has an option that is not among the words of `known`.
    pub(super) fn allow_only(&self, known: &str) -> Outcome<()> {
        match self.options.keys().find(|key| !known.split(' ').any(|word| word == *key)) {
            Some(key) => {
                Err(format!("`{key:.40}` is not among the options, {}", known.replace(' ', ", ")).into())
            }
            None => Ok(()),
        }
    }

    pub(super) fn option(&self, key: &str) -> Option<&str> {
        self.options.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub(super) fn required(&self, key: &str) -> Outcome<&str> {
        self.option(key).ok_or_else(|| format!("expected `{key}=`").into())
    }

    /// A file's path, with forward slashes.
    pub(super) fn file(&self, key: &str) -> Outcome<String> {
        Ok(self.required(key)?.replace('\\', "/"))
    }

    pub(super) fn name(&self, key: &str) -> Outcome<&str> {
        checked_name(self.required(key)?)
    }

    pub(super) fn switch(&self, key: &str) -> Outcome<Option<bool>> {
        match self.option(key).map(str::to_ascii_lowercase).as_deref() {
            None => Ok(None),
            Some("on" | "true" | "yes") => Ok(Some(true)),
            Some("off" | "false" | "no") => Ok(Some(false)),
            // Only a number's whole part counts: a real mesh with `MLOD=0.5` has no levels of detail.
            Some(_) => match self.number(key) {
                Ok(number) => Ok(number.map(|number| number.trunc() != 0.0)),
                Err(_) => Err(format!("`{key}` is On or Off").into()),
            },
        }
    }

    pub(super) fn number(&self, key: &str) -> Outcome<Option<f32>> {
        let parse = |text: &str| {
            let number =
                text.trim_end_matches(['f', 'F']).parse().ok().filter(|number: &f32| number.is_finite());
            number.ok_or_else(|| format!("`{key}` takes a number").into())
        };
        self.option(key).map(parse).transpose()
    }

    /// A whole number that fits `T`.
    pub(super) fn whole<T: std::str::FromStr>(&self, key: &str) -> Outcome<Option<T>> {
        self.option(key).map(|text| whole(key, text)).transpose()
    }

    /// Whole numbers with commas between them.
    pub(super) fn list<T: std::str::FromStr>(&self, key: &str) -> Outcome<Vec<T>> {
        self.option(key).into_iter().flat_map(|list| list.split(',')).map(|text| whole(key, text)).collect()
    }

    /// Three numbers, each of which is `absent` if the line lacks it.
    pub(super) fn triple(&self, [x, y, z]: [&str; 3], absent: f32) -> Outcome<[f32; 3]> {
        Ok([self.number(x)?, self.number(y)?, self.number(z)?].map(|part| part.unwrap_or(absent)))
    }
}

fn whole<T: std::str::FromStr>(key: &str, text: &str) -> Outcome<T> {
    // Exporters write every number with a fraction, as in `NUM=1.00`.
    let digits = text.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
    let number = digits.map_or(text, |(digits, _)| digits).parse();
    number.map_err(|_| format!("`{key}` takes a whole number, and `{text:.40}` is not one that fits").into())
}

pub(super) fn checked_name(name: &str) -> Outcome<&str> {
    if is_asset_name(name) {
        return Ok(name);
    }
    Err(format!("`{name:.70}` cannot be a name: use 1 to 63 characters, with no dot or quote").into())
}

/// Splits at spaces outside double quotes, and drops the quotes. It stops at a comment or at the properties, and
/// returns those as the rest.
fn split(text: &str) -> Outcome<(Vec<String>, &str)> {
    let (mut words, mut word, mut is_quoted, mut rest) = (Vec::new(), String::new(), false, "");
    for (at, c) in text.char_indices() {
        match c {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => word.push(c),
            _ if word.is_empty() && (c == '(' || text[at..].starts_with("//")) => {
                rest = &text[at..];
                break;
            }
            _ if c.is_whitespace() => words.push(std::mem::take(&mut word)),
            _ => word.push(c),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    if is_quoted { Err("this quote is never closed".into()) } else { Ok((words, rest)) }
}
