//! What the HTML pages share. A page is one file that loads nothing, and every name in it is escaped.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::output::{cell, printable};

const TABLE_ROWS: usize = 15;

pub(crate) fn escape(name: &str) -> String {
    printable(name).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A whole page, with `style` added to the common style sheet.
pub(crate) fn document(title: &str, style: &str, body: &str) -> String {
    assemble(title, style, body, "")
}

/// As [`document`], with a script. That finds its data as JSON in the element `#data`, and is the only one allowed to run.
pub(crate) fn scripted_document(title: &str, style: &str, body: &str, script: &str, data: &Value) -> String {
    // A browser hashes a script with plain line ends, whatever the file has.
    let script = script.replace("\r\n", "\n");
    let policy =
        format!("; img-src data:; script-src 'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(&script)));
    // Only a `<` can end the element, and in JSON that can only stand within a string.
    let data = data.to_string().replace('<', "\\u003c");
    let scripts = format!(
        r#"<script id="data" type="application/json">{data}</script><script type="module">{script}</script>"#
    );
    assemble(title, style, &format!("{body}\n{scripts}"), &policy)
}

fn assemble(title: &str, style: &str, body: &str, policy: &str) -> String {
    let (title, common) = (escape(title), include_str!("page.css"));
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
        <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'{policy}\">\
        <meta name=\"viewport\" content=\"width=device-width\"><title>{title}</title><style>{common}{style}</style>\n\
        <h1>{title}</h1>{body}</html>\n"
    )
}

/// An object as a row for each key, or the first few of a list of objects as a column for each key.
pub(crate) fn table(value: &Value) -> String {
    let row = |tag: &str, cells: Vec<String>| {
        format!(
            "<tr>{}</tr>",
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape(cell))).collect::<String>()
        )
    };
    let mut rows = String::new();
    for (key, value) in value.as_object().into_iter().flatten() {
        rows += &row("td", vec![key.replace('_', " "), cell("", value)]);
    }
    let entries = value.as_array().into_iter().flatten().filter_map(Value::as_object);
    for (index, entry) in entries.take(TABLE_ROWS).enumerate() {
        if index == 0 {
            rows += &row("th", entry.keys().map(|key| key.replace('_', " ")).collect());
        }
        rows += &row("td", entry.values().map(|value| cell("", value)).collect());
    }
    format!("<table>{rows}</table>")
}
