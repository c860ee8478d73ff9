//! A profile as one self-contained HTML page. `page.js` draws all but the maps, from the data that is gathered here.

use std::collections::BTreeMap;
use std::fmt::Write;

use glam::Vec2;
use serde_json::{Value, json};
use wandwork_engine::debug::{Call, CallKind, Place};

use super::{Measured, report};
use crate::frames::Findings;
use crate::output::cell;
use crate::page::{escape, scripted_document};
use crate::timing::rounded;

/// The timeline of a run with more ticks than this has only the slowest of every few.
const MAX_POINTS: usize = 100_000;
/// A single tick's lists are cut to this many rows, and its flame graph to boxes of this share, to keep the page small.
const TICK_ROWS: usize = 40;
const TICK_LEAST_SHARE: f64 = 0.002;
/// How much of the level the map shows beyond the actors.
const SURROUNDINGS: f32 = 768.0;

pub(super) fn html(measured: &Measured, findings: &[Findings]) -> String {
    let report = &measured.report;
    let title = format!("Profile of {}", cell("", &report["map"]));
    let figures = [
        ("ticks", &report["ticks"]),
        ("ms a tick, median", &report["tick_ms"]["median"]),
        ("ms a tick, 99th percentile", &report["tick_ms"]["p99"]),
        ("actors awake", &report["awake_actors"]),
        ("actors dormant", &report["dormant_actors"]),
        ("MB at most", &report["peak_memory_mb"]),
    ];
    let figures: String =
        figures.map(|(what, value)| format!("<p><b>{}</b>{what}</p>", cell("", value))).concat();
    let mut maps = String::new();
    for (name, walls) in &measured.walls {
        let places: Vec<_> = measured.profile.places.iter().filter(|place| place.map == *name).collect();
        if !places.is_empty() {
            _ = write!(maps, "<div><h3>{}</h3>{}</div>", escape(name), map(&places, walls));
        }
    }
    let views: String = findings.iter().map(Findings::html).collect();
    let style = [include_str!("page.css"), Findings::STYLE].concat();
    let body =
        format!("<header>{figures}</header>\n{views}{}<section>{maps}</section>", include_str!("page.html"));
    scripted_document(&title, &style, &body, include_str!("page.js"), &data(measured))
}

/// What `page.js` calls `Data`.
fn data(Measured { profile, report, tick_ms, first_tick, .. }: &Measured) -> Value {
    let worst = profile.worst_ticks.iter().map(|tick| {
        let mut part = report::slow_tick(tick);
        report::keep_top(&mut part, TICK_ROWS);
        part["flames"] = flames(&tick.calls, tick.ms * TICK_LEAST_SHARE);
        part
    });
    let worst: Value = worst.collect();
    let pairs = |key: &str| -> Value {
        let entries = report[key].as_object().into_iter().flatten();
        entries.map(|(name, value)| json!({ "name": name, "value": value })).collect()
    };
    json!({
        "timeline": timeline(tick_ms, *first_tick),
        "whole": {
            "ms": report["tick_ms"]["total"],
            "systems": report["systems"],
            "functions": report["functions"],
            "flames": flames(&profile.calls, 0.0),
        },
        "worst": worst,
        "tables": {
            "worst ticks": report::summaries(&worst),
            "classes": report["classes"],
            "actors": report["actors"],
            "physics by mode": report["physics"]["modes"],
            "collision queries": report["physics"]["queries"],
            "physics by place": report["physics"]["places"],
            "levels": report["levels"],
            "archetypes": report["archetypes"],
            "counts": pairs("counts"),
            "draws": pairs("draws"),
            "loading, in ms": pairs("load_ms"),
        },
    })
}

/// The points of the timeline, each a tick's number and its milliseconds.
fn timeline(tick_ms: &[f64], first_tick: u64) -> Vec<(u64, f64)> {
    let each = tick_ms.len().div_ceil(MAX_POINTS).max(1);
    let slowest = |(chunk, first): (&[f64], u64)| {
        (first..).zip(chunk.iter().copied().map(rounded)).max_by(|a, b| a.1.total_cmp(&b.1))
    };
    tick_ms.chunks(each).zip((first_tick..).step_by(each)).filter_map(slowest).collect()
}

/// A box of the flame graph, with those under it by name.
#[derive(Default)]
struct Flame<'a> {
    style: &'static str,
    line: Option<u32>,
    ms: f64,
    count: u64,
    children: BTreeMap<&'a str, Flame<'a>>,
}

/// The top boxes of a flame graph. Boxes of less than `least_ms` are left out.
fn flames(calls: &[Call], least_ms: f64) -> Value {
    let mut root = Flame::default();
    for call in calls {
        let mut chain: Vec<_> =
            std::iter::successors(Some(call), |call| Some(&calls[call.parent?])).collect();
        let mut flame = &mut root;
        while let Some(link) = chain.pop() {
            let (style, class) = match link.kind {
                CallKind::Script => ("script", None),
                CallKind::Native => ("native", None),
                _ => ("system", link.class.as_ref()),
            };
            for (name, style) in [(&link.name, style)].into_iter().chain(class.map(|name| (name, "class"))) {
                flame = flame.children.entry(name).or_default();
                if chain.is_empty() {
                    flame.style = style;
                    flame.line = call.line;
                    flame.ms += call.total_ms;
                    flame.count += call.calls;
                }
            }
        }
    }
    root.children(least_ms)
}

impl Flame<'_> {
    /// The boxes under this one, the widest first.
    fn children(&self, least_ms: f64) -> Value {
        let mut children: Vec<_> = self.children.iter().filter(|(_, flame)| flame.ms >= least_ms).collect();
        children.sort_by(|a, b| b.1.ms.total_cmp(&a.1.ms));
        let describe = |(name, flame @ Flame { style, line, ms, count, .. }): (&&str, &Flame)| {
            let ms = (ms * 1e6).round() / 1e6;
            let mut described =
                json!({ "name": name, "style": style, "line": line, "ms": ms, "count": count });
            described["children"] = flame.children(least_ms);
            described
        };
        children.into_iter().map(describe).collect()
    }
}

fn map(places: &[&Place], walls: &[[[f32; 2]; 2]]) -> String {
    let bounds = |points: Vec<Vec2>| [Vec2::min, Vec2::max].map(|best| points.iter().copied().reduce(best));
    let [least, most] = bounds(places.iter().map(|place| place.corner.into()).collect());
    let [first, last] = bounds(walls.iter().flatten().map(|&end| end.into()).collect());
    // Neither a far sky nor an actor that has fallen out of the world may shrink the map.
    let min = least
        .map(|least| least - SURROUNDINGS)
        .into_iter()
        .chain(first)
        .reduce(Vec2::max)
        .unwrap_or_default();
    let max = most
        .map(|most| most + SURROUNDINGS)
        .into_iter()
        .chain(last)
        .reduce(Vec2::min)
        .unwrap_or_default()
        .max(min);
    let corner = min - 64.0;
    let size = max - min + 128.0;
    let mut svg = String::new();
    let max_ms = places.iter().map(|place| place.ms).fold(f64::MIN_POSITIVE, f64::max);
    let max_physics_ms = places.iter().map(|place| place.physics_ms).fold(f64::MIN_POSITIVE, f64::max);
    for Place { corner: [x, y], size, ms, physics_ms, .. } in places {
        let strength = |share: f64| if share > 0.0 { 0.06 + 0.94 * share } else { 0.0 };
        let [all, physics] = [ms / max_ms, physics_ms / max_physics_ms].map(strength);
        _ = write!(
            svg,
            r#"<rect class="hot" x="{x}" y="{y}" width="{size}" height="{size}" style="--all:{all:.2};--physics:{physics:.2}">"#
        );
        _ = write!(
            svg,
            "<title>from ({x}, {y}): {ms:.3} ms, of which physics {physics_ms:.3}</title></rect>"
        );
    }
    let mut lines: Vec<_> =
        walls.iter().map(|[[a, b], [c, d]]| format!("M{a:.0} {b:.0}L{c:.0} {d:.0}")).collect();
    lines.sort();
    lines.dedup();
    format!(
        r#"<svg class="map" viewBox="{} {} {} {}">{svg}<path class="rule" d="{}"/></svg>"#,
        corner.x,
        corner.y,
        size.x,
        size.y,
        lines.concat()
    )
}

#[test]
fn a_thinned_timeline_keeps_a_spike_at_its_own_tick() {
    let mut tick_ms = vec![1.0; 3 * MAX_POINTS];
    tick_ms[2899] = 9.0;
    let points = timeline(&tick_ms, 1);
    assert_eq!((points.len(), points.iter().find(|(_, ms)| *ms > 1.0)), (MAX_POINTS, Some(&(2900, 9.0))));
}
