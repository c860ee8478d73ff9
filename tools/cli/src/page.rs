//! What the HTML pages share. A page is one file with no script, and every name in it is escaped.

use serde_json::Value;

use crate::output::{cell, printable};

const TABLE_ROWS: usize = 15;

pub(crate) fn escape(name: &str) -> String {
    printable(name).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A whole page, with `style` added to the common style sheet.
pub(crate) fn document(title: &str, style: &str, body: &str) -> String {
    let (title, common) = (escape(title), include_str!("page.css"));
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
        <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\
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
