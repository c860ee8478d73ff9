//! Starts the profiler, and sums up what it has timed.

use std::collections::BTreeMap;

use wandwork_script::{ClassId, TimedCall, TimedKind};

use crate::engine::Engine;
use crate::level::{LevelState, Queries};
use crate::profiler::{self, PLACE_SIZE, TICK};
use crate::state::{Archetype, Call, CallKind, Place, Profile, Profiler, QueryCounts, Share, Span};

/// Starts timing afresh. Single calls are also kept as spans, up to the given number.
pub(crate) fn start_profile(engine: &mut Engine, max_spans: usize) {
    engine.session.profiler = Profiler {
        load: std::mem::take(&mut engine.session.profiler.load),
        max_spans,
        ..Profiler::default()
    };
    engine.level.queries = Queries::default();
    engine.level.vm.start_timing(max_spans);
}

/// Carries a running profile over to the next level, which has an engine of its own.
pub(crate) fn continue_profile(engine: &mut Engine, earlier: &mut Engine) {
    if earlier.level.vm.is_timing() {
        let (max_spans, mut profile) = (earlier.session.profiler.max_spans, finish_profile(earlier));
        profile.add_travel(engine.session.profiler.load.iter().map(|(_, seconds)| seconds * 1e3).sum());
        start_profile(engine, max_spans.saturating_sub(profile.spans.len()));
        engine.session.profiler.earlier = Some(profile);
    }
}

impl Profile {
    fn add_travel(&mut self, total_ms: f64) {
        let name = "travel".to_owned();
        self.calls.push(Call { name, kind: CallKind::System, class: None, parent: None, calls: 1, total_ms });
    }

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
        self.actors = ranked(self.actors.drain(..).chain(earlier.actors));
        self.ticks += earlier.ticks;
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

pub(crate) fn finish_profile(engine: &mut Engine) -> Profile {
    profiler::name_timed_actors(engine, false);
    let (profiler, ms) = (&engine.session.profiler, |time| engine.level.vm.timing_seconds(time) * 1e3);
    let whole = |name: &str, ms, calls| Share { name: name.to_owned(), self_ms: ms, total_ms: ms, calls };
    let mut places: Vec<_> = profiler.places.iter().collect();
    places.sort_by_key(|(place, _)| place.to_array());
    let places = places.into_iter().map(|(place, &time)| Place {
        corner: (place.as_vec2() * PLACE_SIZE).to_array(),
        size: PLACE_SIZE,
        ms: ms(time),
    });
    let spans = engine.level.vm.timed_spans().map(|(call, start, length)| Span {
        call,
        start_ms: start * 1e3,
        ms: length * 1e3,
    });
    let (queries, awake) = (&engine.level.queries, engine.level.actors.awake_count());
    let mut profile = Profile {
        ticks: profiler.ticks,
        load: profiler.load.iter().map(|&(name, seconds)| whole(name, seconds * 1e3, 1)).collect(),
        actors: ranked(profiler.actors.iter().map(|(name, &(turns, time))| whole(name, ms(time), turns))),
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
        archetypes: archetypes(&engine.level),
        awake,
        dormant: engine.level.actors.all().count() - awake,
        objects: engine.level.vm.object_count(),
        ..Profile::default()
    };
    let calls = engine.level.vm.finish_timing::<Engine>();
    profile.calls = calls.into_iter().map(|call| describe_call(&engine.level, call)).collect();
    if let Some(earlier) = engine.session.profiler.earlier.take() {
        profile.follow(earlier);
    }
    let is_system = |call: &Call| call.kind == CallKind::System;
    profile.systems = shares(&profile.calls, |call| match call.name.as_str() {
        name if name == TICK => Some("scheduler"),
        name => is_system(call).then_some(name),
    });
    for system in &mut profile.systems {
        system.total_ms = system.self_ms;
    }
    profile.classes = shares(&profile.calls, |call| call.class.as_deref());
    profile.functions = function_shares(&profile.calls);
    profile
}

fn describe_call(level: &LevelState, call: TimedCall) -> Call {
    let (kind, class) = match call.kind {
        TimedKind::Host(class) => (CallKind::System, Some(class).filter(|&class| class != ClassId::NONE)),
        TimedKind::Script => (CallKind::Script, None),
        TimedKind::Native => (CallKind::Native, None),
    };
    let class = class.map(|class| level.vm.path(level.vm.class_object(class)));
    Call {
        name: call.name,
        kind,
        class,
        parent: call.parent,
        calls: call.calls,
        total_ms: call.seconds * 1e3,
    }
}

fn archetypes(level: &LevelState) -> Vec<Archetype> {
    let used = level.actors.storage.archetypes();
    let mut all: Vec<_> = used.map(|(components, actors)| Archetype { components, actors }).collect();
    all.sort_by(|a, b| (b.actors, &a.components).cmp(&(a.actors, &b.components)));
    all
}

fn function_shares(calls: &[Call]) -> Vec<Share> {
    shares(calls, |call| (call.kind != CallKind::System).then_some(call.name.as_str()))
}

/// Sums the calls by the name that `name` gives each. A call within another of the same name adds nothing to the
/// total, so recursion counts once.
fn shares<'a>(calls: &'a [Call], name: impl Fn(&'a Call) -> Option<&'a str>) -> Vec<Share> {
    let mut shares = BTreeMap::<&str, Share>::new();
    for call in calls {
        let Some(own) = name(call) else { continue };
        let callers = std::iter::successors(call.parent, |&parent| calls[parent].parent);
        let mut callers = callers.filter_map(|parent| name(&calls[parent]));
        if let Some(caller) = callers.clone().next() {
            shares.entry(caller).or_default().self_ms -= call.total_ms;
        }
        let share = shares.entry(own).or_default();
        share.calls += call.calls;
        share.self_ms += call.total_ms;
        share.total_ms += if callers.any(|caller| caller == own) { 0.0 } else { call.total_ms };
    }
    ranked(shares.into_iter().map(|(name, share)| Share {
        name: name.to_owned(),
        self_ms: share.self_ms.max(0.0),
        ..share
    }))
}

fn ranked(shares: impl Iterator<Item = Share>) -> Vec<Share> {
    let mut shares: Vec<_> = shares.collect();
    shares.sort_by(|a, b| b.self_ms.total_cmp(&a.self_ms).then_with(|| a.name.cmp(&b.name)));
    shares
}

#[test]
fn recursion_counts_once_toward_a_total() {
    let call = |(name, parent, total_ms): (&str, Option<usize>, f64)| Call {
        name: name.to_owned(),
        kind: CallKind::Script,
        class: None,
        parent,
        calls: 1,
        total_ms,
    };
    let calls = [("A", None, 10.0), ("B", Some(0), 7.0), ("A", Some(1), 5.0)].map(call);
    let found = function_shares(&calls)
        .into_iter()
        .map(|share| (share.name, share.self_ms, share.total_ms, share.calls));
    assert_eq!(found.collect::<Vec<_>>(), [("A".to_owned(), 8.0, 10.0, 2), ("B".to_owned(), 2.0, 7.0, 1)]);
}
