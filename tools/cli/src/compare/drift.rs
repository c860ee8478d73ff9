//! Where a run's actors were, and how far that is from where they were in another run.

use std::collections::{BTreeMap, HashSet};

use glam::Vec3;

use super::cast::{ActorId, Cast};
use super::milestones::When;

const TICKS_BETWEEN_SAMPLES: usize = 30;
/// A run that has more places than this keeps only every second sample, which holds it to some 130 MB.
const MAX_PLACES: usize = 8_000_000;
/// How many of the actors that were furthest off are named, and from how many units on.
const FARTHEST: usize = 10;
const LEAST_NAMED: f32 = 0.01;

struct Sample {
    when: When,
    /// Sorted by actor.
    places: Vec<(ActorId, Vec3)>,
    player: Option<ActorId>,
}

/// Samples of the places of one run's actors.
#[derive(Default)]
pub(super) struct Tracks {
    samples: Vec<Sample>,
    /// The actors whose place has changed from one sample to the next.
    moved: HashSet<ActorId>,
    /// How often the time between samples has been doubled.
    thinnings: u32,
    places: usize,
}

/// The two places of each actor that is in both sorted lists.
fn in_both<'a>(
    first: &'a [(ActorId, Vec3)],
    second: &'a [(ActorId, Vec3)],
) -> impl Iterator<Item = (ActorId, [Vec3; 2])> + 'a {
    let mut second = second.iter().peekable();
    first.iter().filter_map(move |&(actor, place)| {
        while second.next_if(|(other, _)| *other < actor).is_some() {}
        second.next_if(|(other, _)| *other == actor).map(|&(_, other)| (actor, [place, other]))
    })
}

/// A place that is not a number is as far as can be from any other, and is no distance from itself.
fn distance([first, second]: [Vec3; 2]) -> f32 {
    let is_same = first.to_array().map(f32::to_bits) == second.to_array().map(f32::to_bits);
    if is_same { 0.0 } else { first.distance(second).min(f32::MAX) }
}

impl Tracks {
    pub(super) fn is_due(&self, tick: usize) -> bool {
        tick.is_multiple_of(TICKS_BETWEEN_SAMPLES << self.thinnings)
    }

    pub(super) fn add(&mut self, when: When, mut places: Vec<(ActorId, Vec3)>, player: Option<ActorId>) {
        places.sort_by_key(|&(actor, _)| actor);
        if let Some(last) = self.samples.last() {
            let moved = in_both(&last.places, &places).filter(|&(_, both)| distance(both) > 0.0);
            self.moved.extend(moved.map(|(actor, _)| actor));
        }
        if self.places > MAX_PLACES {
            self.thinnings += 1;
            let samples = std::mem::take(&mut self.samples);
            self.samples = samples.into_iter().filter(|sample| self.is_due(sample.when.tick)).collect();
            self.places = self.samples.iter().map(|sample| sample.places.len()).sum();
        }
        self.places += places.len();
        self.samples.push(Sample { when, places, player });
    }
}

/// The distances in one sample, between the two places of the actors that move.
pub(super) struct Spread {
    pub when: When,
    pub median: f32,
    pub max: f32,
    pub player: Option<f32>,
}

/// How far one actor was from its place in the reference, at one time.
#[derive(Clone)]
pub(super) struct Stray {
    pub map: String,
    pub actor: String,
    pub when: When,
    pub units: f32,
}

/// How far the actors of a run were from their places in the reference.
#[derive(Default)]
pub(super) struct Drift {
    /// A sample has no entry if the runs had no actor in common, as when they were in different levels.
    pub spreads: Vec<Option<Spread>>,
    /// How many actors that are in both runs ever moved.
    pub moving: usize,
    /// How many of those strayed beyond the tolerance.
    pub strayed: usize,
    /// The first actor to stray, and the first time that the player did.
    pub first: Option<Stray>,
    pub player: Option<Stray>,
    /// The actors that were furthest off, each at its worst.
    pub farthest: Vec<Stray>,
}

#[derive(Default)]
struct History {
    worst: (f32, When),
    /// The distance and time of the last sample, if that was beyond the tolerance.
    pending: Option<(f32, When)>,
    /// The same for the first sample that the next one confirmed.
    strayed: Option<(f32, When)>,
    is_player: bool,
}

impl Drift {
    /// An actor has strayed once it is beyond `tolerance` in two samples running. One sample is not enough, since it
    /// may fall between a teleport and the same teleport a tick later.
    pub(super) fn between([reference, other]: [&Tracks; 2], tolerance: f32, cast: &Cast) -> Self {
        let mut histories = BTreeMap::<ActorId, History>::new();
        let mut spreads = Vec::new();
        for sample in &reference.samples {
            let Ok(index) = other.samples.binary_search_by_key(&sample.when.tick, |it| it.when.tick) else {
                continue;
            };
            let (mut distances, mut player, mut has_company) = (Vec::new(), None, false);
            for (actor, both) in in_both(&sample.places, &other.samples[index].places) {
                let (units, is_player) = (distance(both), sample.player == Some(actor));
                has_company = true;
                player = player.or(is_player.then_some(units));
                if units > 0.0 || reference.moved.contains(&actor) || other.moved.contains(&actor) {
                    distances.push(units);
                    let history = histories.entry(actor).or_default();
                    history.is_player |= is_player;
                    history.add(units, sample.when, tolerance);
                }
            }
            distances.sort_unstable_by(f32::total_cmp);
            let at = |index: usize| distances.get(index).copied().unwrap_or(0.0);
            let (median, max) = (at(distances.len() / 2), at(distances.len().saturating_sub(1)));
            spreads.push(has_company.then_some(Spread { when: sample.when, median, max, player }));
        }

        let stray = |(actor, (units, when)): (ActorId, (f32, When))| {
            let member = cast.member(actor);
            Stray { map: member.map.clone(), actor: member.name.clone(), when, units }
        };
        let strays = || histories.iter().filter_map(|(&actor, history)| Some((actor, history.strayed?)));
        let tick = |(_, (_, when)): &(ActorId, (f32, When))| when.tick;
        let mut worst: Vec<_> = histories.iter().map(|(&actor, history)| (actor, history.worst)).collect();
        worst.retain(|(_, (units, _))| *units >= LEAST_NAMED);
        worst.sort_by(|(_, (a, _)), (_, (b, _))| b.total_cmp(a));
        Self {
            spreads,
            moving: histories.len(),
            strayed: strays().count(),
            first: strays().min_by_key(tick).map(stray),
            player: strays().filter(|(actor, _)| histories[actor].is_player).min_by_key(tick).map(stray),
            farthest: worst.into_iter().take(FARTHEST).map(stray).collect(),
        }
    }
}

impl History {
    fn add(&mut self, units: f32, when: When, tolerance: f32) {
        if units > self.worst.0 {
            self.worst = (units, when);
        }
        let beyond = (units > tolerance).then_some((units, when));
        self.strayed = self.strayed.or(beyond.and(self.pending));
        self.pending = beyond;
    }
}
