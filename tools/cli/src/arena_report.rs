//! `wandwork arena-report`

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use wandwork_engine::ArenaCases;

use crate::{files, output};

/// Runs the arena movement model's routing on supplied state, and reports each case
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A JSON file with your own `fixtures` and `chains`, in place of the recovered ones
    #[arg(value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Print one JSON object, with the whole state before and after
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let cases = match &args.cases {
        Some(file) => {
            serde_json::from_slice(&files::read_file(file)?).with_context(|| file.display().to_string())?
        }
        None => ArenaCases::recovered(),
    };
    // The report goes through text, so that each `f32` keeps its own shortest digits and not those of an `f64`.
    let mut report: Value = serde_json::from_str(&serde_json::to_string(&cases.report())?)?;
    if !args.json {
        let lists = report.as_object_mut().into_iter().flat_map(|report| report.values_mut());
        for finding in lists.filter_map(Value::as_array_mut).flatten() {
            *finding = row(finding);
        }
    }
    output::report(&report, args.json)
}

/// A finding as a table's row, which shows only the parts of the state that changed.
fn row(finding: &Value) -> Value {
    let before = finding["before"].as_object().into_iter().flatten();
    let changes = before.filter(|&(key, value)| finding["after"][key] != *value);
    let changes: Vec<_> =
        changes.map(|(key, value)| format!("{key} {value} > {}", finding["after"][key])).collect();
    json!({
        "input": finding["name"],
        "route": finding["route"],
        "routine": finding["routine"],
        "jump_check": finding["jump_check_ran"],
        "stored_up": finding["stored_up"],
        "events": finding["events"],
        "changes": if changes.is_empty() { "none".to_owned() } else { changes.join(", ").replace('"', "") },
    })
}
