//! Reading the values of a game's ini files.

use wandwork_package::Install;

/// Without its dot.
pub(crate) fn map_extension(install: &Install) -> &str {
    install.defaults().get("URL", "MapExt").unwrap_or("unr").trim()
}

/// A switch is on unless it says `False` or `0`.
pub(crate) fn is_on(value: Option<&str>) -> bool {
    value.map(str::trim).is_none_or(|text| !text.eq_ignore_ascii_case("False") && text != "0")
}

/// What follows `key`, which is in lower case and may stand in any.
pub(crate) fn after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.to_ascii_lowercase().find(key).map(|start| text[start + key.len()..].trim_start())
}

/// A member of `(Command="Jump | Axis aUp Speed=300",Alias=Jump)`, by a key such as `alias=`.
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
