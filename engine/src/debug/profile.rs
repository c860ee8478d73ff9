//! Starts the profiler, carries it from level to level, and gathers what it has timed.

use std::collections::BTreeMap;

use wandwork_script::{ClassId, TimedCall, TimedCost, TimedKind};

use super::shares::{class_shares, function_shares, merged, system_shares};
use super::worst_ticks;
use crate::engine::Engine;
use crate::level::{LevelState, Queries, QueryTimer};
use crate::profiler::{self, PLACE_SIZE};
use crate::state::{
    Archetype, Call, CallKind, Place, Profile, Profiler, QueryCost, QueryCounts, Share, Span, TickLog,
};

/// The names of the physics modes, by number. The last stands for every number that names no mode.
const MODES: [&str; 13] = [
    "PHYS_None",
    "PHYS_Walking",
    "PHYS_Falling",
    "PHYS_Swimming",
    "PHYS_Flying",
    "PHYS_Rotating",
    "PHYS_Projectile",
    "PHYS_Rolling",
    "PHYS_Interpolating",
    "PHYS_MovingBrush",
    "PHYS_Spider",
    "PHYS_Trailer",
    "unknown",
];
/// The names of the kinds of query, in the order of `QueryKind`.
const QUERY_KINDS: [&str; 6] = ["sweeps", "lines", "sight_lines", "overlaps", "points", "actor_shapes"];

/// Starts timing afresh. Single calls are also kept as spans, up to the given number. With a log of ticks, the profile
/// is a detailed one.
pub(crate) fn start_profile(engine: &mut Engine, max_spans: usize, tick_log: Option<TickLog>) {
    let timer = tick_log.is_some().then(|| Box::new(QueryTimer::new(engine.level.map.bsp.clone())));
    engine.session.profiler = Profiler {
        load: std::mem::take(&mut engine.session.profiler.load),
        max_spans,
        tick_log,
        ..Profiler::default()
    };
    engine.level.queries = Queries { timer, ..Queries::default() };
    engine.level.vm.start_timing(max_spans);
}

/// Carries a running profile over to the next level, which has an engine of its own.
pub(crate) fn continue_profile(engine: &mut Engine, earlier: &mut Engine) {
    if !earlier.level.vm.is_timing() {
        return;
    }
    worst_ticks::take_recent_calls(earlier);
    let (max_spans, mut tick_log) =
        (earlier.session.profiler.max_spans, earlier.session.profiler.tick_log.take());
    let spans_left = max_spans - earlier.level.vm.timed_span_count();
    let mut profile = gather(earlier);
    let seconds = engine.session.profiler.load.iter().map(|(_, seconds)| seconds).sum();
    let cost = TimedCost { calls: 1, seconds, instructions: 0 };
    if let Some(log) = &mut tick_log {
        log.calls.push((profile.calls.len(), cost));
    }
    profile.calls.push(Call::system("travel", cost));
    start_profile(engine, spans_left, tick_log);
    engine.session.profiler.earlier = Some(profile);
}

pub(crate) fn finish_profile(engine: &mut Engine) -> Profile {
    let mut profile = gather(engine);
    profile.systems = system_shares(&profile.calls);
    profile.classes = merged(class_shares(&profile.calls).into_iter().chain(profile.classes));
    profile.functions = function_shares(&profile.calls);
    // A scheduler that runs physics over whole columns times no single actor, and so no mode.
    let in_columns = profile.calls.iter().filter(|call| call.name == "physics" && call.class.is_none());
    let in_columns = in_columns.map(|call| Share::whole("in_columns", call.total_ms, call.calls));
    profile.physics_modes = merged(in_columns.chain(profile.physics_modes));
    profile.actors = merged(profile.actors);
    profile.places = merged_places(profile.places);
    if let Some(log) = engine.session.profiler.tick_log.take() {
        worst_ticks::add_to(&mut profile, log);
    }
    profile
}

/// Stops timing, and returns the measurements of this level and the earlier ones, not yet summed up. `classes` has only
/// the counts of turns.
fn gather(engine: &mut Engine) -> Profile {
    profiler::name_timed_actors(engine, false);
    let spans = engine.level.vm.timed_spans().into_iter().map(|span| Span {
        call: span.call,
        actor: span.object,
        tick: None,
        start_ms: span.start * 1e3,
        ms: span.seconds * 1e3,
    });
    let tallies = engine.level.queries.timer.take().map(|timer| timer.settle());
    let query_costs = tallies.into_iter().flatten().zip(QUERY_KINDS);
    let (level, profiler) = (&engine.level, &engine.session.profiler);
    let (map, ms) = (level.map.package.name(), |time| level.vm.timing_seconds(time) * 1e3);
    let places = profiler.places.iter().map(|(place, usage)| Place {
        map: map.to_owned(),
        corner: (place.as_vec2() * PLACE_SIZE).to_array(),
        size: PLACE_SIZE,
        ms: ms(usage.time),
        physics_ms: ms(usage.physics),
    });
    let actors = profiler.actors.iter().map(|((name, _), usage)| Share {
        map: Some(map.to_owned()),
        ..Share::whole(name, ms(usage.time), usage.turns)
    });
    let turns = profiler
        .actors
        .iter()
        .map(|(&(_, class), usage)| Share::whole(&class_path(level, class), 0.0, usage.turns));
    let modes = profiler.modes.iter().zip(MODES).filter(|((runs, _), _)| *runs > 0);
    let (queries, awake) = (&level.queries, level.actors.awake_count());
    let mut profile = Profile {
        ticks: profiler.ticks,
        load: profiler.load.iter().map(|&(name, seconds)| Share::whole(name, seconds * 1e3, 1)).collect(),
        actors: actors.collect(),
        classes: merged(turns),
        physics_modes: modes.map(|(&(runs, time), name)| Share::whole(name, ms(time), runs)).collect(),
        places: places.collect(),
        spans: spans.collect(),
        queries: QueryCounts {
            sweeps: queries.sweeps.total(),
            lines: queries.lines.total(),
            sight_lines: queries.sight_lines.total(),
            overlaps: queries.overlaps.total(),
            points: queries.points.total(),
            actor_shapes: queries.actor_shapes.total(),
        },
        query_costs: query_costs
            .map(|(tally, name)| QueryCost { name, ms: tally.seconds * 1e3, nodes: tally.nodes })
            .collect(),
        archetypes: archetypes(level),
        awake,
        dormant: level.actors.all().count() - awake,
        objects: level.vm.object_count(),
        ..Profile::default()
    };
    let calls = engine.level.vm.finish_timing::<Engine>();
    profile.calls = describe_calls(&engine.level, calls);
    if let Some(earlier) = engine.session.profiler.earlier.take() {
        profile.follow(earlier);
    }
    profile
}

impl Profile {
    /// Puts an earlier level's calls and counts before this profile's own.
    fn follow(&mut self, earlier: Self) {
        let (calls, start_ms) =
            (earlier.calls.len(), earlier.spans.last().map_or(0.0, |last| last.start_ms + last.ms));
        for call in &mut self.calls {
            call.parent = call.parent.map(|parent| parent + calls);
        }
        for span in &mut self.spans {
            span.call += calls;
            span.start_ms += start_ms;
        }
        self.calls.splice(..0, earlier.calls);
        self.spans.splice(..0, earlier.spans);
        self.actors.extend(earlier.actors);
        self.classes.extend(earlier.classes);
        self.physics_modes.extend(earlier.physics_modes);
        self.places.extend(earlier.places);
        self.ticks += earlier.ticks;
        for (all, earlier) in self.query_costs.iter_mut().zip(earlier.query_costs) {
            all.ms += earlier.ms;
            all.nodes += earlier.nodes;
        }
        let (all, QueryCounts { sweeps, lines, sight_lines, overlaps, points, actor_shapes }) =
            (&mut self.queries, earlier.queries);
        all.sweeps += sweeps;
        all.lines += lines;
        all.sight_lines += sight_lines;
        all.overlaps += overlaps;
        all.points += points;
        all.actor_shapes += actor_shapes;
    }
}

fn class_path(level: &LevelState, class: ClassId) -> String {
    level.vm.path(level.vm.class_object(class))
}

fn describe_calls(level: &LevelState, calls: Vec<TimedCall>) -> Vec<Call> {
    let mut are_in_turns = Vec::new();
    let describe = |call: TimedCall| {
        let is_in_turn = call.parent.is_some_and(|parent| are_in_turns[parent]);
        let (kind, class) = match call.kind {
            TimedKind::Host(class) => (CallKind::System, class),
            TimedKind::Script(class) => (CallKind::Script, if is_in_turn { ClassId::NONE } else { class }),
            TimedKind::Native => (CallKind::Native, ClassId::NONE),
        };
        are_in_turns.push(is_in_turn || kind == CallKind::System && class != ClassId::NONE);
        let class = (class != ClassId::NONE).then(|| class_path(level, class));
        Call { kind, class, line: call.line, parent: call.parent, ..Call::system(&call.name, call.cost) }
    };
    calls.into_iter().map(describe).collect()
}

fn archetypes(level: &LevelState) -> Vec<Archetype> {
    let used = level.actors.storage.archetypes(|actor| level.is_alive(actor)).into_iter();
    let mut all: Vec<_> = used.map(|(components, actors)| Archetype { components, actors }).collect();
    all.sort_by(|a, b| (b.actors, &a.components).cmp(&(a.actors, &b.components)));
    all
}

/// Sums the visits to each square, of which a level that was entered twice has two.
fn merged_places(places: Vec<Place>) -> Vec<Place> {
    let mut merged = BTreeMap::<_, Place>::new();
    for place in places {
        let key = (place.map.clone(), place.corner.map(|at| at as i64));
        let sum = merged.entry(key).or_insert(Place { ms: 0.0, physics_ms: 0.0, ..place });
        sum.ms += place.ms;
        sum.physics_ms += place.physics_ms;
    }
    merged.into_values().collect()
}
