//! A profile as JSON, which the tables and the page also show.

use serde_json::{Value, json};
use wandwork_engine::debug::{Profile, Share, SlowTick};
use wandwork_world::CapturedFrame;
use wandwork_world::scene::{Culling, DrawList};

use super::{Measured, budget};
use crate::session::Session;
use crate::timing::{percentiles, rounded};

/// The report's lists that grow with the game, and that `--top` cuts short.
const RANKINGS: [&str; 7] =
    ["/worst_ticks", "/systems", "/classes", "/actors", "/functions", "/archetypes", "/physics/places"];
/// The report has this many of the worst ticks. The page has all that the engine keeps.
const WORST_TICKS: usize = 20;

pub(super) fn of(measured: &Measured, session: &mut Session) -> Value {
    let Measured { profile, tick_ms, .. } = measured;
    let whole: f64 = tick_ms.iter().sum();
    let mut maps = Vec::new();
    for (map, _) in &measured.levels {
        if !maps.contains(&map.as_str()) {
            maps.push(map);
        }
    }
    let load = profile.load.iter().map(|phase| (phase.name.clone(), json!(rounded(phase.total_ms))));
    let draws = draws(&session.game.capture_frame());
    let mut report = json!({
        "map": if maps.is_empty() { session.game.map().to_owned() } else { maps.join(", ") },
        "ticks": tick_ms.len(),
        "levels": levels(measured),
        "load_ms": load.collect::<serde_json::Map<_, _>>(),
        "tick_ms": percentiles(tick_ms.clone()),
        "worst_ticks": profile.worst_ticks.iter().take(WORST_TICKS).map(slow_tick).collect::<Value>(),
        "systems": rows(&profile.systems, whole, "runs"),
        "classes": rows(&profile.classes, whole, "turns"),
        "actors": rows(&profile.actors, whole, "turns"),
        "functions": function_rows(&profile.functions, whole),
        "physics": physics(profile, whole),
        "collision_queries": profile.queries,
        "awake_actors": profile.awake,
        "dormant_actors": profile.dormant,
        "archetypes": profile.archetypes,
        "draws": draws,
        "counts": budget::counts(measured, draw_count(&draws)),
        "objects": profile.objects,
        "peak_memory_mb": peak_bytes().map(|bytes| (bytes as f64 / 1e5).round() / 10.0),
        "state_hash": format!("{:016x}", session.game.state_hash()),
    });
    session.add_counters(&mut report);
    report
}

pub(crate) fn keep_top(report: &mut Value, rows: usize) {
    for pointer in RANKINGS {
        if let Some(list) = report.pointer_mut(pointer).and_then(Value::as_array_mut) {
            list.truncate(rows);
        }
    }
    for tick in report.get_mut("worst_ticks").and_then(Value::as_array_mut).into_iter().flatten() {
        keep_top(tick, rows);
    }
}

pub(super) fn slow_tick(tick: &SlowTick) -> Value {
    json!({
        "tick": tick.tick,
        "ms": rounded(tick.ms),
        "systems": rows(&tick.systems, tick.ms, "runs"),
        "functions": function_rows(&tick.functions, tick.ms),
    })
}

/// A flat row for each of some [`slow_tick`]s, with its costliest system and function.
pub(super) fn summaries(ticks: &Value) -> Value {
    let summary = |tick: &Value| {
        let (system, function) = (&tick["systems"][0], &tick["functions"][0]);
        json!({
            "tick": tick["tick"],
            "ms": tick["ms"],
            "system": system["name"],
            "system_ms": system["self_ms"],
            "function": function["name"],
            "function_ms": function["self_ms"],
        })
    };
    ticks.as_array().into_iter().flatten().map(summary).collect()
}

fn percent(ms: f64, whole: f64) -> f64 {
    (ms / whole * 1000.0).round() / 10.0
}

/// The rows of a list, whose counts go under the key `counted`.
fn rows(shares: &[Share], whole: f64, counted: &str) -> Vec<Value> {
    let row = |share: &Share| {
        let mut row = json!({ "name": share.name });
        if let Some(map) = &share.map {
            row["map"] = json!(map);
        }
        row["self_ms"] = json!(rounded(share.self_ms));
        row["percent"] = json!(percent(share.self_ms, whole));
        row["total_ms"] = json!(rounded(share.total_ms));
        row[counted] = json!(share.calls);
        row
    };
    shares.iter().map(row).collect()
}

fn function_rows(functions: &[Share], whole: f64) -> Vec<Value> {
    let mut rows = rows(functions, whole, "calls");
    for (row, function) in rows.iter_mut().zip(functions) {
        row["instructions"] = json!(function.instructions);
        row["line"] = json!(function.line);
    }
    rows
}

fn levels(measured: &Measured) -> Value {
    let mut start = 0;
    let row = |(map, ticks): &(String, usize)| {
        let (first_tick, ms) = (measured.first_tick + start as u64, &measured.tick_ms[start..][..*ticks]);
        start += ticks;
        json!({ "map": map, "first_tick": first_tick, "ticks": ticks, "ms": rounded(ms.iter().sum()) })
    };
    measured.levels.iter().map(row).collect()
}

fn physics(profile: &Profile, whole: f64) -> Value {
    let (counts, mut queries) = (json!(profile.queries), profile.query_costs.clone());
    queries.sort_by(|a, b| b.ms.total_cmp(&a.ms));
    let queries = queries.iter().map(|kind| {
        json!({
            "name": kind.name,
            "ms": rounded(kind.ms),
            "percent": percent(kind.ms, whole),
            "count": counts[kind.name],
            "nodes": kind.nodes,
        })
    });
    let mut places: Vec<_> = profile.places.iter().filter(|place| place.physics_ms > 0.0).collect();
    places.sort_by(|a, b| b.physics_ms.total_cmp(&a.physics_ms));
    let places = places.iter().map(|place| {
        let ([x, y], ms) = (place.corner.map(|least| (least + place.size / 2.0) as i64), place.physics_ms);
        json!({ "map": place.map, "x": x, "y": y, "ms": rounded(ms), "percent": percent(ms, whole) })
    });
    json!({
        "modes": rows(&profile.physics_modes, whole, "runs"),
        "queries": queries.collect::<Value>(),
        "places": places.collect::<Value>(),
    })
}

/// The number of things to draw in a frame that [`draws`] has described.
fn draw_count(draws: &Value) -> u64 {
    ["level_calls", "meshes", "sprites", "decals", "emitters"]
        .iter()
        .filter_map(|&key| draws[key].as_u64())
        .sum()
}

/// What the last frame asks of a renderer, in a wide window. No GPU is needed to tell.
fn draws(CapturedFrame { frame, emitters }: &CapturedFrame) -> Value {
    let mut list = DrawList::default();
    if let Some(scene) = &frame.scene {
        scene.select(&frame.camera.view(16.0 / 9.0), &frame.movers, Culling::On, &mut list);
    }
    let calls = || list.solid.iter().chain(&list.blended);
    json!({
        "level_calls": calls().count(),
        "level_triangles": calls().map(|draw| draw.indices.len() / 3).sum::<usize>(),
        "meshes": frame.meshes.len(),
        "sprites": frame.sprites.len(),
        "decals": frame.decals.len(),
        "emitters": emitters.len(),
    })
}

#[cfg(target_os = "linux")]
fn peak_bytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"))?;
    Some(peak.parse::<usize>().ok()? * 1024)
}

/// The memory that the process holds at present. A level's memory is kept until the level ends, so this is near the
/// peak.
#[cfg(not(target_os = "linux"))]
fn peak_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|memory| memory.physical_mem)
}
