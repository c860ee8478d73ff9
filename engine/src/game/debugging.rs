//! The methods of [`Game`] for debugging tools: watching, tracing, inspecting, comparing and profiling.

use glam::Vec3;
use wandwork_package::portable::Float;

use super::Game;
use crate::debug::{self, Condition, Difference, Happening, Inspection, Outline, Participant};
use crate::error::Error;
use crate::state::{Outcomes, Profile, TickLog};

impl Game {
    /// Reads `Actor.Field` as text, for each actor that the first part names: `Player`, an actor's name,
    /// or a class. The field may be an element or a member, as in `Door.KeyPos[1].Z`, or `State` or
    /// `Latent`. Each value comes with its `Actor.Field`.
    pub fn watch(&mut self, what: &str) -> Result<Vec<(String, String)>, Error> {
        debug::watch(&mut self.engine, what)
    }

    /// Whether a name, as in [`watch`](Self::watch), stands for an actor now or may do so later. If not, it is misspelt.
    pub fn may_come_to_exist(&self, actor: &str) -> bool {
        debug::may_come_to_exist(&self.engine, actor)
    }

    /// Whether a condition holds now. The error says which field an actor lacks.
    pub fn holds(&mut self, condition: &Condition) -> Result<bool, Error> {
        condition.holds(&mut self.engine, None, self.ticks).map_err(Error::Command)
    }

    /// From now on, tells of the events, state changes, latent actions, moves and spawns of the actors
    /// so named, as [`Message`](crate::Message)s. It takes the same names as [`watch`](Self::watch), and those of actors
    /// that do not exist yet.
    pub fn trace_events(&mut self, actors: &str) {
        self.engine.session.tracer.follow(actors);
    }

    /// The names given to [`trace_events`](Self::trace_events) for which nothing has been told, which may be misspelt.
    pub fn untraced_names(&self) -> Vec<String> {
        let followed = self.engine.session.tracer.followed.iter();
        followed.filter(|(_, is_traced)| !is_traced).map(|(name, _)| name.clone()).collect()
    }

    /// Times every system, actor and script function from now on. The first calls, up to the given count, are also kept
    /// one by one as [`Profile::spans`]. Profiling changes nothing that the game does.
    pub fn start_profile(&mut self, max_spans: usize) {
        debug::start_profile(&mut self.engine, max_spans, None);
    }

    /// As [`start_profile`](Self::start_profile), and also times collision queries, counts their BSP nodes and keeps
    /// the slowest ticks. [`end_profiled_tick`](Self::end_profiled_tick) must follow every tick.
    pub fn start_detailed_profile(&mut self, max_spans: usize) {
        debug::start_profile(&mut self.engine, max_spans, Some(TickLog::default()));
    }

    /// Tells a detailed profile the last tick's number, and its milliseconds by the caller's clock. The profiler does
    /// its slower work here, so the caller should keep this call off that clock.
    pub fn end_profiled_tick(&mut self, tick: u64, ms: f64) {
        debug::end_profiled_tick(&mut self.engine, tick, ms);
    }

    /// Stops timing, and returns the profile of the ticks since [`start_profile`](Self::start_profile).
    pub fn finish_profile(&mut self) -> Profile {
        debug::finish_profile(&mut self.engine)
    }

    /// The first value, in slot order, that another game of the same data does not share.
    pub fn first_difference(&mut self, other: &mut Self) -> Option<Difference> {
        debug::first_difference(&mut self.engine, &mut other.engine)
    }

    /// A quick hash of the state. Two games with the same one have no [`first_difference`](Self::first_difference).
    /// Unlike [`state_hash`](Self::state_hash), it is good only within one process, and equal states may rarely differ in it.
    pub fn fingerprint(&self) -> u64 {
        debug::state_fingerprint(&self.engine)
    }

    /// From now on, logs every change of state, trigger, spawn and destruction, until it is
    /// [taken](Self::take_outcomes). A level's start-up events are left out. This changes nothing that the game does.
    pub fn record_outcomes(&mut self) {
        self.engine.session.outcomes.get_or_insert_with(Box::<Outcomes>::default);
    }

    /// Removes and returns what has been logged, in order. Each number is an index into
    /// [`participants`](Self::participants).
    pub fn take_outcomes(&mut self) -> Vec<(usize, Happening)> {
        self.engine.session.outcomes.as_mut().map(|log| std::mem::take(&mut log.fresh)).unwrap_or_default()
    }

    /// Everyone that the log of outcomes has met, in any level. The list only grows.
    pub fn participants(&self) -> &[Participant] {
        self.engine.session.outcomes.as_ref().map_or(&[], |log| &log.participants)
    }

    /// Where each actor is that is not static, with its index into [`participants`](Self::participants). The player's
    /// pawn is also given apart. There are none unless outcomes are [recorded](Self::record_outcomes).
    pub fn places(&mut self) -> (Vec<(usize, Vec3)>, Option<usize>) {
        let (level, player) = (&self.engine.level, self.engine.player.pawn);
        let Some(log) = &mut self.engine.session.outcomes else { return Default::default() };
        let movable = level.actors.all().filter(|&actor| !level.actors.record(actor).is_static);
        let places = movable.map(|actor| (log.participant(level, actor), level.location(actor))).collect();
        (places, level.is_alive(player).then(|| log.participant(level, player)))
    }

    /// The shapes of the colliding actors that are within `reach` of a point on every axis.
    pub fn outlines(&self, centre: Vec3, reach: f32) -> Vec<Outline> {
        debug::outlines(&self.engine.level, centre, reach)
    }

    /// The name of the actor that a ray points at.
    pub fn actor_along(&self, start: Vec3, direction: Vec3) -> Option<String> {
        debug::actor_along(&self.engine.level, start, direction)
    }

    /// The first actor that answers to a name, as in [`watch`](Self::watch).
    pub fn inspect(&mut self, actor: &str) -> Result<Inspection, Error> {
        debug::inspect(&mut self.engine, actor)
    }

    /// The level's walls, seen from above: the two ends of each.
    pub fn floor_plan(&self) -> Vec<[[f32; 2]; 2]> {
        let model = self.engine.level.map.bsp.model();
        let walls = model.nodes.iter().filter(|node| node.plane.normal.z.abs() < 0.1);
        let ends = walls.filter_map(|node| {
            let vertices =
                model.vertices.iter().skip(node.first_vertex as usize).take(node.vertex_count.into());
            let points = vertices.filter_map(|vertex| model.points.get(vertex.point as usize));
            let along = Vec3::Z.cross(node.plane.normal);
            let by_place = |a: &&Vec3, b: &&Vec3| a.dot(along).order(&b.dot(along));
            Some([points.clone().min_by(by_place)?, points.max_by(by_place)?].map(|end| [end.x, end.y]))
        });
        ends.collect()
    }
}
