//! Reading the values of a game's ini files.

use wandwork_package::Install;

/// The extension of the game's maps, without its dot.
pub(crate) fn map_extension(install: &Install) -> &str {
    install.defaults().get("URL", "MapExt").unwrap_or("unr").trim()
}

/// Whether a switch is on. It is on unless it says `False` or `0`, so an absent switch is on.
pub(crate) fn is_on(value: Option<&str>) -> bool {
    value.map(str::trim).is_none_or(|text| !text.eq_ignore_ascii_case("False") && text != "0")
}

/// The text after the first occurrence of `key`. The key must be given in lower case, and matches in any case.
pub(crate) fn after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.to_ascii_lowercase().find(key).map(|start| text[start + key.len()..].trim_start())
}

/// Finds a member of `(Command="Jump | Axis aUp Speed=300",Alias=Jump)`, by a key such as `alias=`.
///
/// The VM's parser of structs fills the words of a declared struct, and these values have no declaration in script.
/// This search is also looser: it needs no brackets, and finds the key anywhere in the text.
pub(crate) fn member<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let value = after(text, key)?;
    match value.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => value.split([',', ')']).next(),
    }
}

#[test]
fn a_member_ends_at_its_quote_or_else_at_a_comma_or_bracket() {
    let text = r#"(COMMAND="Say a, b)",Alias=Greet,Empty=)"#;
    assert_eq!(
        ["command=", "alias=", "empty=", "name="].map(|key| member(text, key)),
        [Some("Say a, b)"), Some("Greet"), Some(""), None]
    );
}
