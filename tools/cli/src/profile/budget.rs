//! `--baseline` and `--budget`, which guard counts of work. Unlike times, those are equal in equal runs.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::Measured;
use crate::files::read_file;

/// The version of a report's `counts`. It changes when a count comes to mean something else.
const VERSION: u64 = 1;
const GUARDED: [&str; 4] = ["instructions", "sweeps", "nodes", "draws"];
/// By default a count may exceed its baseline by this many percent, which a tenth more work is well beyond.
const DEFAULT_PERCENT: f64 = 5.0;

/// A report's `counts`, which is all that a baseline needs.
pub(super) fn counts(Measured { profile, tick_ms, .. }: &Measured, draws: u64) -> Value {
    json!({
        "version": VERSION,
        "ticks": tick_ms.len(),
        "instructions": profile.functions.iter().map(|function| function.instructions).sum::<u64>(),
        "sweeps": profile.queries.sweeps,
        "nodes": profile.query_costs.iter().map(|kind| kind.nodes).sum::<u64>(),
        "draws": draws,
    })
}

/// One value of `--budget`.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The count that it is for, or `None` for every count that has none of its own.
    count: Option<&'static str>,
    limit: Limit,
}

#[derive(Clone, Copy)]
enum Limit {
    PercentOverBaseline(f64),
    AtMost(u64),
}

impl FromStr for Allowance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, amount) = text.split_once('=').map_or((None, text), |(name, amount)| (Some(name), amount));
        let find = |name| {
            let known = GUARDED.into_iter().find(|&known| known == name);
            known.ok_or_else(|| format!("there is no count `{name}`; the counts are {}", GUARDED.join(", ")))
        };
        let count = name.map(find).transpose()?;
        let limit = match amount.strip_suffix('%').or(count.is_none().then_some(amount)) {
            Some(percent) => percent
                .parse()
                .ok()
                .filter(|percent| (0.0..1e9).contains(percent))
                .map(Limit::PercentOverBaseline),
            None => amount.parse().ok().map(Limit::AtMost),
        };
        Ok(Self { count, limit: limit.ok_or("expected a limit such as 2%, nodes=20% or sweeps=50000")? })
    }
}

/// The limits that a run must keep to. There may be none.
pub(super) struct Budget {
    /// The baseline's file and its count of ticks.
    baseline: Option<(String, u64)>,
    /// Each limited count's name, its value in the baseline, and its limit.
    limits: Vec<(&'static str, Option<u64>, u64)>,
}

impl Budget {
    pub(super) fn new(file: Option<&Path>, allowances: &[Allowance]) -> Result<Self> {
        let baseline = file.map(read_baseline).transpose()?;
        let before = |name: &str| baseline.as_ref().and_then(|counts| counts[name].as_u64());
        let is_relative = |allowance: &Allowance| matches!(allowance.limit, Limit::PercentOverBaseline(_));
        ensure!(
            baseline.is_some() || !allowances.iter().any(is_relative),
            "a --budget in percent needs a --baseline; without one, give a limit such as sweeps=50000"
        );
        let given = |count| allowances.iter().rfind(|it| it.count == count).map(|it| it.limit);
        let limit = |name| {
            let limit = match given(Some(name))
                .or(given(None))
                .unwrap_or(Limit::PercentOverBaseline(DEFAULT_PERCENT))
            {
                Limit::AtMost(limit) => limit,
                Limit::PercentOverBaseline(percent) => {
                    let before = before(name)?;
                    before.saturating_add((before as f64 * percent / 100.0) as u64)
                }
            };
            Some((name, before(name), limit))
        };
        Ok(Self {
            baseline: file.map(|file| file.display().to_string()).zip(before("ticks")),
            limits: GUARDED.into_iter().filter_map(limit).collect(),
        })
    }

    /// Adds the table `budget` to a report, and fails if the report's counts exceed it.
    pub(super) fn check(&self, report: &mut Value) -> Result<()> {
        let counts = report["counts"].clone();
        if let Some((file, ticks)) = &self.baseline {
            let own = &counts["ticks"];
            ensure!(
                own == ticks,
                "{file}: the baseline has {ticks} ticks and this run has {own}; run both with the same flags"
            );
        }
        let (mut rows, mut excesses) = (Vec::new(), Vec::new());
        for &(name, before, limit) in &self.limits {
            let count = counts[name].as_u64().unwrap_or(0);
            rows.push(json!({ "name": name, "count": count, "baseline": before, "limit": limit, "over": count > limit }));
            if count > limit {
                let growth = before.filter(|&before| before > 0).map(|before| {
                    format!(
                        " ({:+.1}% on the baseline's {before})",
                        (count as f64 / before as f64 - 1.0) * 100.0
                    )
                });
                excesses.push(format!(
                    "{count} {name}{}, where the limit is {limit}",
                    growth.unwrap_or_default()
                ));
            }
        }
        if !rows.is_empty() {
            report["budget"] = rows.into();
        }
        ensure!(excesses.is_empty(), "over budget: {}", excesses.join("; "));
        Ok(())
    }
}

/// Reads a report's `counts`, and checks that they are whole.
fn read_baseline(file: &Path) -> Result<Value> {
    let name = file.display();
    let not_a_baseline = || format!("{name}: not a baseline, which is what `profile --json` prints");
    // PowerShell redirects output as UTF-16.
    let text = wandwork_package::decode_text(&read_file(file)?).to_string();
    let report: Value = serde_json::from_str(&text).with_context(not_a_baseline)?;
    let counts = &report["counts"];
    let version = counts["version"]
        .as_u64()
        .context("it has no `counts` with a `version`")
        .with_context(not_a_baseline)?;
    ensure!(
        version == VERSION,
        "{name}: its counts are of version {version}, and this program's are of {VERSION}; write the baseline again"
    );
    if let Some(key) = GUARDED.into_iter().chain(["ticks"]).find(|&key| !counts[key].is_u64()) {
        bail!("{name}: `counts` has no whole number for `{key}`");
    }
    Ok(counts.clone())
}
