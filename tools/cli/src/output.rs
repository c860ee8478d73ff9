//! Standard output and error. A report is built once, as JSON, and people are shown the same data.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use serde_json::Value;

/// A column is at most this wide. A longer cell pushes only its own row aside.
const MAX_COLUMN_WIDTH: usize = 48;

static IS_STDOUT_CLOSED: AtomicBool = AtomicBool::new(false);

static DIVERSION: OnceLock<fn(Stream, &str)> = OnceLock::new();

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Output,
    Error,
}

/// Hands all that is printed from now on to a function, for a command whose standard output carries a protocol.
pub(crate) fn divert(take: fn(Stream, &str)) {
    DIVERSION.get_or_init(|| take);
}

/// Writes to standard output. Unlike `print!`, it does not panic. If whatever read that has closed it, as `head` does,
/// the command goes on, since its files and its exit status are still wanted.
pub(crate) fn print(text: &str) -> Result<()> {
    if let Some(take) = DIVERSION.get() {
        take(Stream::Output, text);
        return Ok(());
    }
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_STDOUT_CLOSED.store(true, Ordering::Relaxed)
        }
        result => result.context("cannot write to standard output")?,
    }
    Ok(())
}

/// Whether whatever read standard output has closed it.
pub(crate) fn is_stdout_closed() -> bool {
    IS_STDOUT_CLOSED.load(Ordering::Relaxed)
}

/// Writes a line to standard error, if it can.
pub(crate) fn note(line: impl Display) {
    let line = printable(&line.to_string()) + "\n";
    match DIVERSION.get() {
        Some(take) => take(Stream::Error, &line),
        None => _ = io::stderr().write_all(line.as_bytes()),
    }
}

pub(crate) fn print_line(line: &str) -> Result<()> {
    print(&(printable(line) + "\n"))
}

/// Writes several lines to standard error, such as a script error with its call stack.
pub(crate) fn note_lines(text: impl Display) {
    for message in text.to_string().lines() {
        note(message);
    }
}

/// Shows a running count on standard error, if that is a terminal.
pub(crate) struct Progress(Option<&'static str>);

impl Progress {
    pub(crate) fn new(things: &'static str) -> Self {
        Self(io::IsTerminal::is_terminal(&io::stderr()).then_some(things))
    }

    pub(crate) fn hidden() -> Self {
        Self(None)
    }

    pub(crate) fn show(&self, done: usize, all: usize) {
        if let Some(things) = self.0 {
            _ = write!(io::stderr(), "\r{done} of {all} {things}");
        }
    }

    pub(crate) fn clear(&self) {
        if self.0.is_some() {
            _ = write!(io::stderr(), "\r{:40}\r", "");
        }
    }
}

/// Escapes control characters, which a file could use to break a line or to command the terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && c != '\t' { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// An `f32` with its own shortest digits, not those of the nearest `f64`.
pub(crate) fn float(value: f32) -> Value {
    value.to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

pub(crate) fn floats(values: impl Into<[f32; 3]>) -> Value {
    values.into().map(float).into()
}

/// Prints a JSON object, as it is or laid out for people.
pub(crate) fn report(report: &Value, as_json: bool) -> Result<()> {
    if as_json {
        return print(&format!("{report:#}\n"));
    }
    print(&to_text(report))
}

pub(crate) fn to_text(report: &Value) -> String {
    let mut text = String::new();
    lay_out(report, "", &mut text);
    text
}

fn lay_out(object: &Value, indent: &str, text: &mut String) {
    let entries = || object.as_object().into_iter().flatten();
    let width = entries().map(|(key, _)| key.len()).max().unwrap_or(0).min(MAX_COLUMN_WIDTH);
    let deeper = format!("{indent}  ");
    for (key, value) in entries() {
        let label = printable(key);
        match value {
            Value::Object(entries) if !entries.is_empty() => {
                *text += &format!("{indent}{label}\n");
                lay_out(value, &deeper, text);
            }
            Value::Array(rows) if rows.first().is_some_and(|row| row.is_object() || row.is_string()) => {
                *text += &format!("{indent}{label}\n");
                table(rows, &deeper, text);
            }
            _ => *text += &format!("{indent}{label:width$}  {}\n", cell(key, value)),
        }
    }
}

/// Appends a table that has a column for every key of any row.
fn table(rows: &[Value], indent: &str, text: &mut String) {
    let mut seen = HashSet::new();
    let keys = rows.iter().filter_map(Value::as_object).flat_map(|row| row.keys());
    let keys: Vec<&str> = keys.map(String::as_str).filter(|&key| seen.insert(key)).collect();
    if keys.is_empty() {
        return text.extend(rows.iter().map(|row| format!("{indent}{}\n", cell("", row))));
    }
    let cells = |row: &Value| -> Vec<String> {
        keys.iter().map(|&key| row.get(key).map_or_else(String::new, |value| cell(key, value))).collect()
    };
    // A watched field keeps the game's spelling.
    let heading =
        keys.iter().map(|&key| if key.contains('.') { printable(key) } else { key.to_uppercase() }).collect();
    let lines: Vec<_> = std::iter::once(heading).chain(rows.iter().map(cells)).collect();
    let width = |column: usize| {
        let lengths = lines.iter().map(|line| line[column].chars().count());
        lengths.filter(|&length| length <= MAX_COLUMN_WIDTH).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..keys.len()).map(width).collect();
    for line in &lines {
        let padded: String =
            line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        *text += &format!("{indent}{}\n", padded.trim_end());
    }
}

/// A value on one line. Structs look as they do in `defaultproperties`, and offsets are hexadecimal.
pub(crate) fn cell(key: &str, value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Object(members) if members.is_empty() => "none".into(),
        Value::String(text) => printable(text),
        Value::Number(number) => match (number.as_u64(), number.as_f64()) {
            (Some(offset), _) if key == "offset" => format!("{offset:#06x}"),
            (None, Some(number)) => number.to_string(),
            _ => number.to_string(),
        },
        Value::Bool(value) => value.to_string(),
        Value::Array(items) => {
            format!("({})", items.iter().map(|item| cell("", item)).collect::<Vec<_>>().join(", "))
        }
        Value::Object(members) => {
            let members =
                members.iter().map(|(key, value)| format!("{}={}", printable(key), cell("", value)));
            format!("({})", members.collect::<Vec<_>>().join(", "))
        }
    }
}
