//! What a profile tells. Times are in milliseconds, summed over all its ticks.

use std::collections::BTreeMap;

use serde::Serialize;
use wandwork_script::{ClassId, TimedCall, TimedKind};

use super::PLACE_SIZE;
use crate::engine::Engine;

pub(super) const TICK: &str = "tick";
pub(super) const PROFILER: &str = "profiler";

/// Where the time of some ticks went. The lists of [`Share`]s have the greatest `self_ms` first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Profile {
    /// The ticks that were timed.
    pub ticks: u64,
    /// The phases of loading the last level, in order.
    pub load: Vec<Share>,
    /// Each with all the script that it ran, so `self_ms` sums to the whole.
    pub systems: Vec<Share>,
    /// The time of each class's actors' turns.
    pub classes: Vec<Share>,
    /// The time of each actor's turns.
    pub actors: Vec<Share>,
    /// Script functions, state code and `Engine`'s natives.
    pub functions: Vec<Share>,
    /// The tree of calls, parents first.
    pub calls: Vec<Call>,
    /// The first calls, one by one.
    pub spans: Vec<Span>,
    /// The time of the last level's actors by where they were, seen from above.
    pub places: Vec<Place>,
    /// Questions asked of the level's geometry.
    pub queries: QueryCounts,
    /// At the end, the largest first.
    pub archetypes: Vec<Archetype>,
    /// Actors that the last tick left with work to do.
    pub awake: usize,
    /// The others, which cost a tick nothing.
    pub dormant: usize,
    /// Objects that the VM holds, actors included.
    pub objects: usize,
}

/// The time that one thing took.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// What it is called.
    pub name: String,
    /// Less the time of others of its list that it called.
    pub self_ms: f64,
    /// With that time.
    pub total_ms: f64,
    /// How often it ran.
    pub calls: u64,
}

/// One place in the tree of calls.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Call {
    /// A system's name or a function's path.
    pub name: String,
    /// Which of those.
    pub kind: CallKind,
    /// For a system, the class of the actors that it ran for.
    pub class: Option<String>,
    /// An index into the same list.
    pub parent: Option<usize>,
    /// How often it ran.
    pub calls: u64,
    /// With all that it called.
    pub total_ms: f64,
}

/// What a [`Call`] runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CallKind {
    /// A part of the engine's tick.
    System,
    /// A function or a state's code.
    Script,
    /// One of `Engine`'s natives.
    Native,
}

/// One run of a [`Call`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Span {
    /// An index into [`Profile::calls`].
    pub call: usize,
    /// From the start of the profile.
    pub start_ms: f64,
    /// Its length.
    pub ms: f64,
}

/// A square of the map.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// Its least X and Y.
    pub corner: [f32; 2],
    /// Its side.
    pub size: f32,
    /// The time of the actors in it.
    pub ms: f64,
}

/// Counts of collision queries.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct QueryCounts {
    /// Boxes swept through the level.
    pub sweeps: u64,
    /// Lines traced through it, with their hits.
    pub lines: u64,
    /// Lines tested only for being clear.
    pub sight_lines: u64,
    /// Boxes tested for room.
    pub overlaps: u64,
    /// Points whose zone was found.
    pub points: u64,
    /// Actors that a sweep or a line came near.
    pub actor_shapes: u64,
}

/// Actors that own the same components.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Archetype {
    /// The bundles and tags that they own.
    pub components: String,
    /// How many there are.
    pub actors: usize,
}

impl Profile {
    pub(super) fn add_travel(&mut self, total_ms: f64) {
        let name = "travel".to_owned();
        self.calls.push(Call { name, kind: CallKind::System, class: None, parent: None, calls: 1, total_ms });
    }

    /// Puts an earlier level's calls and counts before its own.
    fn follow(&mut self, earlier: Self) {
        let (calls, start_ms) =
            (earlier.calls.len(), earlier.spans.last().map_or(0.0, |last| last.start_ms + last.ms));
        self.calls.iter_mut().for_each(|call| call.parent = call.parent.map(|parent| parent + calls));
        self.spans
            .iter_mut()
            .for_each(|span| (span.call, span.start_ms) = (span.call + calls, span.start_ms + start_ms));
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

impl Engine {
    pub(crate) fn finish_profile(&mut self) -> Profile {
        self.name_timed_actors(false);
        let (profiler, ms) = (&self.profiler, |time| self.vm.timing_seconds(time) * 1e3);
        let whole = |name: &str, ms, calls| Share { name: name.to_owned(), self_ms: ms, total_ms: ms, calls };
        let mut places: Vec<_> = profiler.places.iter().collect();
        places.sort_by_key(|(place, _)| place.to_array());
        let places = places.into_iter().map(|(place, &time)| Place {
            corner: (place.as_vec2() * PLACE_SIZE).to_array(),
            size: PLACE_SIZE,
            ms: ms(time),
        });
        let spans = self.vm.timed_spans().map(|(call, start, length)| Span {
            call,
            start_ms: start * 1e3,
            ms: length * 1e3,
        });
        let (queries, awake) = (&profiler.queries, self.actors.awake_count());
        let mut profile = Profile {
            ticks: profiler.ticks,
            load: profiler.load.iter().map(|&(name, seconds)| whole(name, seconds * 1e3, 1)).collect(),
            actors: ranked(profiler.actors.iter().map(|(name, &(turns, time))| whole(name, ms(time), turns))),
            places: places.collect(),
            spans: spans.collect(),
            queries: QueryCounts {
                sweeps: queries.sweeps.0.get(),
                lines: queries.lines.0.get(),
                sight_lines: queries.sight_lines.0.get(),
                overlaps: queries.overlaps.0.get(),
                points: queries.points.0.get(),
                actor_shapes: queries.actor_shapes.0.get(),
            },
            archetypes: self.archetypes(),
            awake,
            dormant: self.actors.all().count() - awake,
            objects: self.vm.object_count(),
            ..Profile::default()
        };
        let calls = self.vm.finish_timing::<Self>();
        profile.calls = calls.into_iter().map(|call| self.describe_call(call)).collect();
        self.profiler.earlier.take().into_iter().for_each(|earlier| profile.follow(earlier));
        let is_system = |call: &Call| call.kind == CallKind::System;
        profile.systems = shares(&profile.calls, |call| match call.name.as_str() {
            name if name == TICK => Some("scheduler"),
            name => is_system(call).then_some(name),
        });
        profile.systems.iter_mut().for_each(|system| system.total_ms = system.self_ms);
        profile.classes = shares(&profile.calls, |call| call.class.as_deref());
        profile.functions = function_shares(&profile.calls);
        profile
    }

    fn describe_call(&self, call: TimedCall) -> Call {
        let (kind, class) = match call.kind {
            TimedKind::Host(class) => (CallKind::System, Some(class).filter(|&class| class != ClassId::NONE)),
            TimedKind::Script => (CallKind::Script, None),
            TimedKind::Native => (CallKind::Native, None),
        };
        let class = class.map(|class| self.vm.path(self.vm.class_object(class)));
        Call {
            name: call.name,
            kind,
            class,
            parent: call.parent,
            calls: call.calls,
            total_ms: call.seconds * 1e3,
        }
    }

    fn archetypes(&self) -> Vec<Archetype> {
        let used = self.actors.world().archetypes().filter(|archetype| !archetype.is_empty());
        let mut all: Vec<_> = used
            .map(|archetype| Archetype {
                components: crate::actors::describe(archetype),
                actors: archetype.len() as usize,
            })
            .collect();
        all.sort_by(|a, b| (b.actors, &a.components).cmp(&(a.actors, &b.components)));
        all
    }
}

fn function_shares(calls: &[Call]) -> Vec<Share> {
    shares(calls, |call| (call.kind != CallKind::System).then_some(call.name.as_str()))
}

/// Sums the calls that `name` gives a name. One within another of its name adds nothing to the total.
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
