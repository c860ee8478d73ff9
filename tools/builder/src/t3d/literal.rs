//! The `Name(3)=Value` lines of an actor, as written, before any class says what they mean.

/// The limit on nested structs, which is far above any real one.
const MAX_DEPTH: usize = 16;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Literal<'a> {
    /// A number, a name, or a reference such as `Sound'Package.Name'`.
    Word(&'a str),
    Quoted(&'a str),
    Members(Vec<Setting<'a>>),
}

/// The value of one element of a property or of a struct's member.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Setting<'a> {
    pub name: &'a str,
    pub index: usize,
    pub value: Literal<'a>,
}

impl<'a> Setting<'a> {
    /// Parses a whole line.
    pub(super) fn parse(line: &'a str) -> Result<Self, String> {
        let mut rest = line;
        let (name, index) = place(&mut rest)?;
        let value = if let Some(quoted) = rest.strip_prefix('"') {
            // The editor does not escape the quotes within a string.
            Literal::Quoted(
                quoted.strip_suffix('"').ok_or_else(|| format!("{name} lacks its closing quote"))?,
            )
        } else if rest.starts_with('(') {
            let members = members(&mut rest, 0)?;
            if !rest.is_empty() {
                return Err(format!("{} follows the value of {name}", excerpt(rest)));
            }
            members
        } else {
            Literal::Word(rest)
        };
        Ok(Self { name, index, value })
    }

    pub(super) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl<'a> Literal<'a> {
    pub(super) fn text(&self) -> Option<&'a str> {
        match *self {
            Self::Word(text) | Self::Quoted(text) => Some(text),
            Self::Members(_) => None,
        }
    }

    pub(super) fn member(&self, name: &str) -> Option<&Self> {
        let Self::Members(members) = self else { return None };
        members.iter().rfind(|member| member.is(name)).map(|member| &member.value)
    }

    pub(super) fn number(&self) -> Result<f64, String> {
        number(self.text().ok_or("expected a number, not a struct")?)
    }
}

/// Parses a number. Windows prints one that is not finite as `1.#INF00`, `-1.#IND00` or `1.#QNAN0`, and those
/// give NaN.
pub(super) fn number(text: &str) -> Result<f64, String> {
    let text = text.trim();
    match text.parse::<f64>() {
        _ if text.trim_start_matches(['+', '-', '0']).starts_with("1.#") => Ok(f64::NAN),
        Ok(number) if (number as f32).is_finite() => Ok(number),
        _ => Err(format!("{} is not a number", excerpt(text))),
    }
}

/// The start of some text, in quotes, for a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// Consumes `Name=`, `Name(3)=` or `Name[3]=`.
fn place<'a>(rest: &mut &'a str) -> Result<(&'a str, usize), String> {
    let malformed = || format!("expected Name=Value, but found {}", excerpt(rest));
    let (place, value) = rest.split_once('=').ok_or_else(malformed)?;
    let (name, index) =
        match place.trim().strip_suffix([')', ']']).and_then(|open| open.split_once(['(', '['])) {
            Some((name, index)) => (name.trim(), index.trim().parse::<u16>().map_err(|_| malformed())?),
            None => (place.trim(), 0),
        };
    if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        return Err(malformed());
    }
    *rest = value.trim_start();
    Ok((name, index.into()))
}

/// Consumes `(Name=Value,...)`.
fn members<'a>(rest: &mut &'a str, depth: usize) -> Result<Literal<'a>, String> {
    if depth == MAX_DEPTH {
        return Err(format!("structs are nested more than {MAX_DEPTH} deep"));
    }
    let mut found = Vec::new();
    *rest = &rest[1..];
    loop {
        *rest = rest.trim_start_matches([',', ' ', '\t']);
        if let Some(after) = rest.strip_prefix(')') {
            *rest = after.trim_start();
            return Ok(Literal::Members(found));
        }
        if rest.is_empty() {
            return Err("a struct lacks its closing bracket".into());
        }
        let (name, index) = place(rest)?;
        let value = if rest.starts_with('(') { members(rest, depth + 1)? } else { member_text(rest)? };
        found.push(Setting { name, index, value });
    }
}

/// Consumes a string or a word, up to the comma or bracket that ends it.
fn member_text<'a>(rest: &mut &'a str) -> Result<Literal<'a>, String> {
    if let Some(quoted) = rest.strip_prefix('"') {
        let is_last = |&end: &usize| quoted[end + 1..].trim_start().starts_with([',', ')']);
        let end = quoted.match_indices('"').map(|(at, _)| at).find(is_last);
        let end = end.ok_or("a string in a struct lacks its closing quote or bracket")?;
        *rest = &quoted[end + 1..];
        return Ok(Literal::Quoted(&quoted[..end]));
    }
    // A reference may name a map with commas or brackets in its name.
    let mut is_in_reference = false;
    let end = rest.find(|letter| {
        is_in_reference ^= letter == '\'';
        !is_in_reference && matches!(letter, ',' | ')')
    });
    let (word, after) = rest.split_at(end.ok_or("a struct lacks its closing bracket")?);
    *rest = after;
    Ok(Literal::Word(word.trim()))
}
