//! The findings of a run's frames or of a tour, as JSON, as text and as a part of the page.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Map, Value, json};
use wandwork_render::{GpuPass, GpuTimes};

use super::sample::{Bench, Sample};
use crate::output::{self, cell, floats};
use crate::page::escape;
use crate::timing::{percentiles, rounded};
use crate::view::camera_flag;

const NO_TIMESTAMPS: &str = "This adapter has no timestamps, so the GPU's passes are not timed.";

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Run,
    Tour,
}

/// One of the worst frames or views.
pub(super) struct Row {
    /// The keys that say which it is.
    pub label: Value,
    pub map: String,
    pub sample: Sample,
    /// A PNG file.
    pub picture: Option<Vec<u8>>,
}

/// Sums over all the frames or views.
#[derive(Default)]
pub(super) struct Totals {
    total_ms: Vec<f64>,
    cpu: Means,
    gpu: Means,
    draws: u64,
    triangles: u64,
}

/// The sums of named times, which always come in the same order.
#[derive(Default)]
struct Means {
    sums: Vec<(&'static str, Duration)>,
    count: u32,
}

impl Means {
    fn add(&mut self, times: impl Iterator<Item = (&'static str, Duration)>) {
        self.count += 1;
        for (index, (name, time)) in times.enumerate() {
            match self.sums.get_mut(index) {
                Some((_, sum)) => *sum += time,
                None => self.sums.push((name, time)),
            }
        }
    }

    fn to_json(&self) -> Option<Value> {
        (self.count > 0).then(|| by_name(self.sums.iter().map(|&(name, sum)| (name, sum / self.count))))
    }
}

impl Totals {
    pub(super) fn add(&mut self, sample: &Sample) {
        self.total_ms.push(sample.total.as_secs_f64() * 1e3);
        self.cpu.add(sample.parts());
        if let Some(times) = sample.cost.gpu {
            self.gpu.add(passes(times));
        }
        self.draws += sample.cost.counts.draws;
        self.triangles += sample.cost.counts.triangles();
    }
}

fn passes(times: GpuTimes) -> impl Iterator<Item = (&'static str, Duration)> {
    GpuPass::ALL.map(|pass| (pass.name(), times.of(pass))).into_iter().chain([("total", times.total())])
}

fn milliseconds(time: Duration) -> f64 {
    rounded(time.as_secs_f64() * 1e3)
}

fn by_name(times: impl Iterator<Item = (&'static str, Duration)>) -> Value {
    times.map(|(name, time)| (name, milliseconds(time))).collect()
}

/// Joins the keys of two objects.
fn joined(first: &Value, second: &Value) -> Value {
    let entries = [first, second].into_iter().filter_map(Value::as_object).flatten();
    entries.map(|(key, value)| (key.clone(), value.clone())).collect::<Map<_, _>>().into()
}

/// Quotes a word for a POSIX shell if it needs that, as the brackets in many maps' names do.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|character| character.is_alphanumeric() || "-_./".contains(character));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

impl Row {
    fn view_flags(&self) -> String {
        format!("--map {} {}", quoted(&self.map), camera_flag(&self.sample.camera))
    }

    fn to_json(&self) -> Value {
        let Sample { camera, total, cost, .. } = self.sample;
        let figures = json!({
            "location": floats(camera.location),
            "rotation": camera.rotation.to_array(),
            "total_ms": milliseconds(total),
            "cpu_ms": by_name(self.sample.parts()),
            "gpu_ms": cost.gpu.map(|times| by_name(passes(times))),
            "views": cost.counts.views,
            "draws": cost.counts.draws,
            "triangles": cost.counts.triangles(),
            "level_triangles": cost.counts.level_triangles,
            "actor_triangles": cost.counts.actor_triangles,
            "canvas_triangles": cost.counts.canvas_triangles,
            "view_flags": self.view_flags(),
        });
        joined(&self.label, &figures)
    }

    /// The row's figures that fit on one line, after its place in the list.
    fn brief(&self, rank: usize) -> Value {
        let Sample { total, cost, .. } = self.sample;
        let figures = json!({
            "total_ms": milliseconds(total),
            "views": cost.counts.views,
            "draws": cost.counts.draws,
            "triangles": cost.counts.triangles(),
            "view_flags": self.view_flags(),
        });
        joined(&joined(&json!({ "rank": rank }), &self.label), &figures)
    }

    fn figure(&self, rank: usize) -> Option<String> {
        let Sample { total, cost, .. } = self.sample;
        let label = self.label.as_object()?.iter().filter(|(_, value)| !value.is_null());
        let label =
            label.map(|(key, value)| format!("{key} {}", cell("", value))).collect::<Vec<_>>().join(", ");
        let list = |times: &mut dyn Iterator<Item = (&'static str, Duration)>| {
            let shown = times
                .map(|(name, time)| (name.replace('_', " "), milliseconds(time)))
                .filter(|&(_, ms)| ms >= 0.005);
            shown.map(|(name, ms)| format!("{name}&nbsp;{ms:.2}")).collect::<Vec<_>>().join(", ")
        };
        let gpu = cost.gpu.map(|times| format!("<br>GPU: {}", list(&mut passes(times)))).unwrap_or_default();
        Some(format!(
            "<figure><img alt=\"The view from {label}\" src=\"data:image/png;base64,{picture}\">\
            <figcaption><b>{rank}. {total:.2} ms, {draws} draws, {triangles} triangles</b> {label}\
            <p class=\"note\">CPU: {cpu}{gpu}</p><code>{flags}</code></figcaption></figure>",
            label = escape(&label),
            picture = BASE64_STANDARD.encode(self.picture.as_ref()?),
            total = milliseconds(total),
            draws = cost.counts.draws,
            triangles = cost.counts.triangles(),
            cpu = list(&mut self.sample.parts()),
            flags = escape(&self.view_flags()),
        ))
    }
}

/// What `--draw` or `--tour` found.
pub(crate) struct Findings {
    subject: Subject,
    summary: Value,
    /// The worst first.
    rows: Vec<Row>,
}

impl Findings {
    /// The style sheet that [`html`](Self::html) needs.
    pub(crate) const STYLE: &str = include_str!("page.css");

    pub(super) fn new(subject: Subject, bench: &Bench, totals: Totals, rows: Vec<Row>) -> Self {
        let summary = json!({
            "adapter": bench.renderer.adapter(),
            "timestamps": bench.renderer.has_timestamps(),
            "size": [bench.size.0, bench.size.1],
            "look": bench.renderer.settings().look.name(),
            "quality": bench.renderer.settings().quality.name(),
            "ranked_by": bench.rank.name(),
            "count": totals.total_ms.len(),
            "draws": totals.draws,
            "triangles": totals.triangles,
            "total_ms": percentiles(totals.total_ms),
            "mean_cpu_ms": totals.cpu.to_json(),
            "mean_gpu_ms": totals.gpu.to_json(),
        });
        Self { subject, summary, rows }
    }

    /// The key of these findings in a profile's report.
    pub(crate) fn key(&self) -> &'static str {
        match self.subject {
            Subject::Run => "frames",
            Subject::Tour => "tour",
        }
    }

    fn has_timestamps(&self) -> bool {
        self.summary["timestamps"] == true
    }

    /// The summary, and the first `top` rows.
    pub(crate) fn to_json(&self, top: usize) -> Value {
        joined(
            &self.summary,
            &json!({ "worst": self.rows.iter().take(top).map(Row::to_json).collect::<Value>() }),
        )
    }

    /// As [`to_json`](Self::to_json), for people. A row is too wide for a terminal, so it is spread over three tables.
    pub(crate) fn to_text(&self, top: usize) -> String {
        let ranked = || (1..).zip(self.rows.iter().take(top));
        let times = |key: &str| -> Value {
            ranked().map(|(rank, row)| joined(&json!({ "rank": rank }), &row.to_json()[key])).collect()
        };
        let tables = json!({
            "worst": ranked().map(|(rank, row)| row.brief(rank)).collect::<Value>(),
            "worst_cpu_ms": times("cpu_ms"),
            "worst_gpu_ms": if self.has_timestamps() { times("gpu_ms") } else { NO_TIMESTAMPS.into() },
        });
        output::to_text(&json!({ self.key(): joined(&self.summary, &tables) }))
    }

    /// A heading and the rows that have pictures.
    pub(crate) fn html(&self) -> String {
        let (title, things) = match self.subject {
            Subject::Run => ("The run's worst frames", "frames"),
            Subject::Tour => ("The map's worst views", "views"),
        };
        let summary = &self.summary;
        let about = format!(
            "Of {} {things} at {} by {} in the {} look, ranked by {}, on {}. The median took {} ms. Times are in milliseconds. {}",
            summary["count"],
            summary["size"][0],
            summary["size"][1],
            cell("", &summary["look"]),
            cell("", &summary["ranked_by"]),
            cell("", &summary["adapter"]),
            summary["total_ms"]["median"],
            if self.has_timestamps() { "" } else { NO_TIMESTAMPS },
        );
        let figures: String = (1..).zip(&self.rows).filter_map(|(rank, row)| row.figure(rank)).collect();
        format!(
            "<h2>{title}</h2><p class=\"note\">{} Give a picture's flags to <code>wandwork view</code> to stand there.</p>\
            <div class=\"views\">{figures}</div>\n",
            escape(&about)
        )
    }
}

#[test]
fn a_map_s_name_survives_a_shell() {
    assert_eq!(
        ["Maps/Hall_2.unr", "AS-Fort][", "It's"].map(quoted),
        ["Maps/Hall_2.unr", "'AS-Fort]['", r"'It'\''s'"]
    );
}
