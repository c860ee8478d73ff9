//! A profile as one self-contained HTML page.

use std::collections::BTreeMap;
use std::fmt::Write;

use glam::{DVec2, Vec2};
use wandwork_engine::debug::{Call, CallKind, Place};

use super::Measured;
use crate::output::cell;
use crate::page::{document, escape, table};

const WIDTH: f64 = 1200.0;
const ROW_HEIGHT: f64 = 20.0;
const MAX_BARS: usize = 600;
/// How much of the level the map shows beyond the actors.
const SURROUNDINGS: f32 = 768.0;
/// The width of a letter in the flame graph.
const LETTER_WIDTH: f64 = 7.0;

pub(super) fn html(measured: &Measured, walls: &[[[f32; 2]; 2]]) -> String {
    let report = &measured.report;
    let profile = &measured.profile;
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
    let tables =
        ["systems", "functions", "classes", "actors", "archetypes", "load_ms", "collision_queries", "draws"];
    let tables =
        tables.map(|key| format!("<div><h2>{}</h2>{}</div>", key.replace('_', " "), table(&report[key])));
    let body = format!(
        "<header>{figures}</header>\n\
        <h2>Tick timeline</h2>{timeline}\n\
        <h2>Flame graph</h2><p class=\"note\">Width is time. Under the tick come <i class=\"system\">systems</i>, \
        <i class=\"class\">classes</i>, <i class=\"script\">script</i> and <i class=\"native\">natives</i>. \
        Point at anything for its figures.</p>{flames}\n\
        <h2>Where the time goes</h2><p class=\"note\">From above, with X to the right and Y down. \
        The stronger a square, the more time its actors took.</p>{map}\n\
        <section>{tables}</section>",
        timeline = timeline(&measured.tick_ms),
        flames = flames(&profile.calls),
        map = map(&profile.places, walls),
        tables = tables.concat(),
    );
    document(&title, include_str!("page.css"), &body)
}

/// Draws the ticks as bars. A bar shows the slowest of the ticks that it stands for, and a bar far above the rest is
/// cut off and marked.
fn timeline(tick_ms: &[f64]) -> String {
    const HEIGHT: f64 = 140.0;
    let each = tick_ms.len().div_ceil(MAX_BARS).max(1);
    let bars: Vec<f64> =
        tick_ms.chunks(each).map(|ticks| ticks.iter().copied().fold(0.0, f64::max)).collect();
    let mut sorted = bars.clone();
    sorted.sort_by(f64::total_cmp);
    let top = sorted.get(sorted.len() * 95 / 100).map_or(1.0, |usual| 2.0 * usual);
    let width = WIDTH / bars.len() as f64;
    let mut svg = String::new();
    for (index, &ms) in bars.iter().enumerate() {
        let x = index as f64 * width;
        let height = (ms / top).min(1.0) * HEIGHT;
        let tick = index * each + 1;
        let y = ROW_HEIGHT + HEIGHT - height;
        let class = if ms > top { "hot" } else { "bar" };
        _ = write!(
            svg,
            r#"<rect class="{class}" x="{x:.2}" y="{y:.1}" width="{width:.2}" height="{height:.1}">"#
        );
        _ = write!(svg, "<title>tick {tick}: {ms:.3} ms</title></rect>");
    }
    let foot = HEIGHT + 2.0 * ROW_HEIGHT;
    let last = tick_ms.len();
    format!(
        r#"<svg viewBox="0 0 {WIDTH} {foot}">{svg}<path class="rule" d="M0 {ROW_HEIGHT}H{WIDTH}"/><text y="14">{top:.3} ms</text>
        <text y="{0}">tick 1</text><text x="{WIDTH}" y="{0}" text-anchor="end">tick {last}</text></svg>"#,
        foot - 4.0
    )
}

/// A box of the flame graph, with those under it by name.
#[derive(Default)]
struct Flame<'a> {
    style: &'static str,
    ms: f64,
    calls: u64,
    children: BTreeMap<&'a str, Flame<'a>>,
}

fn flames(calls: &[Call]) -> String {
    let mut root = Flame::default();
    for call in calls {
        let mut chain: Vec<_> =
            std::iter::successors(Some(call), |call| Some(&calls[call.parent?])).collect();
        let mut flame = &mut root;
        while let Some(link) = chain.pop() {
            let style = match link.kind {
                CallKind::Script => "script",
                CallKind::Native => "native",
                _ => "system",
            };
            for (name, style) in
                [(&link.name, style)].into_iter().chain(link.class.iter().map(|name| (name, "class")))
            {
                flame = flame.children.entry(name).or_default();
                if chain.is_empty() {
                    flame.style = style;
                    flame.ms += call.total_ms;
                    flame.calls += call.calls;
                }
            }
        }
    }
    let whole = root.children.values().map(|flame| flame.ms).sum();
    let mut svg = String::new();
    let bottom = root.draw_children(DVec2::ZERO, whole, &mut svg);
    format!(r#"<svg class="flames" viewBox="0 0 {WIDTH} {bottom}">{svg}</svg>"#)
}

impl Flame<'_> {
    /// Draws the boxes under this one, the widest first, and returns the lowest y that was reached.
    fn draw_children(&self, mut at: DVec2, whole: f64, svg: &mut String) -> f64 {
        let mut children: Vec<_> =
            self.children.iter().filter(|(_, flame)| flame.ms / whole * WIDTH >= 0.5).collect();
        children.sort_by(|a, b| b.1.ms.total_cmp(&a.1.ms));
        let mut bottom = at.y;
        for (name, flame @ Flame { style, ms, calls, .. }) in children {
            let [x, y] = at.to_array();
            let width = ms / whole * WIDTH;
            let percent = ms / whole * 100.0;
            let room = ((width - 6.0) / LETTER_WIDTH) as usize;
            let label = match name.chars().count().saturating_sub(room) {
                _ if room < 4 => String::new(),
                0 => (*name).to_owned(),
                extra => std::iter::once('…').chain(name.chars().skip(extra + 1)).collect(),
            };
            _ = write!(svg, "<g><title>{}: {ms:.3} ms, {percent:.1}%, {calls} calls</title>", escape(name));
            _ = write!(
                svg,
                r#"<rect class="{style}" x="{x:.1}" y="{y}" width="{width:.1}" height="{ROW_HEIGHT}"/>"#
            );
            _ = write!(svg, r#"<text x="{:.1}" y="{}">{}</text></g>"#, x + 3.0, y + 14.0, escape(&label));
            bottom = bottom.max(flame.draw_children(at.with_y(y + ROW_HEIGHT), whole, svg));
            at.x += width;
        }
        bottom
    }
}

fn map(places: &[Place], walls: &[[[f32; 2]; 2]]) -> String {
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
    for Place { corner: [x, y], size, ms, .. } in places {
        let strength = 0.06 + 0.94 * ms / max_ms;
        _ = write!(
            svg,
            r#"<rect class="hot" x="{x}" y="{y}" width="{size}" height="{size}" opacity="{strength:.2}">"#
        );
        _ = write!(svg, "<title>({x}, {y}): {ms:.3} ms</title></rect>");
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
