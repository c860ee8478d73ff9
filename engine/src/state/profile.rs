//! The results of profiling. Times are in milliseconds, summed over all the ticks of a profile.

use std::sync::Arc;

use serde::Serialize;

/// Where the time of some ticks went. The lists of [`Share`]s have the greatest `self_ms` first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Profile {
    /// The ticks that were timed.
    pub ticks: u64,
    /// The phases of loading the last level, in order.
    pub load: Vec<Share>,
    /// The time of each system, including the script that it ran, so `self_ms` sums to the whole.
    pub systems: Vec<Share>,
    /// The time of each class's actors' turns, and of the script that ran on its objects outside any turn.
    pub classes: Vec<Share>,
    /// The time of each actor's turns.
    pub actors: Vec<Share>,
    /// Script functions, state code and `Engine`'s natives.
    pub functions: Vec<Share>,
    /// The time of the `physics` system by the mode that each actor had, including the script that it ran.
    pub physics_modes: Vec<Share>,
    /// The tree of calls, parents first.
    pub calls: Vec<Call>,
    /// The slowest ticks of a detailed profile, the worst first.
    pub worst_ticks: Vec<SlowTick>,
    /// The first calls, one by one.
    pub spans: Vec<Span>,
    /// The time of each level's actors by where they were, seen from above.
    pub places: Vec<Place>,
    /// The counts of collision queries.
    pub queries: QueryCounts,
    /// What each kind of collision query cost, in a detailed profile.
    pub query_costs: Vec<QueryCost>,
    /// The living actors' archetypes at the end of the profile, the largest first.
    pub archetypes: Vec<Archetype>,
    /// The count of actors that the last tick left with work to do.
    pub awake: usize,
    /// The count of the other actors, which cost a tick nothing.
    pub dormant: usize,
    /// The count of objects in the VM, including actors.
    pub objects: usize,
}

/// The time that one thing took.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// The name of the phase, system, class, actor or function.
    pub name: String,
    /// For an actor, its level.
    pub map: Option<String>,
    /// For script, the source line of its first statement, if its class has its text.
    pub line: Option<u32>,
    /// The time, less that of the other entries of the same list that this one called.
    pub self_ms: f64,
    /// The time, including all that this entry called.
    pub total_ms: f64,
    /// How often it ran. For a class or an actor, this counts turns.
    pub calls: u64,
    /// The VM's instructions that it ran itself.
    pub instructions: u64,
}

/// One tick, by itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlowTick {
    /// The number that the tick was given when it ended.
    pub tick: u64,
    /// The time that it was said to have taken.
    pub ms: f64,
    /// As [`Profile::systems`]. The entry `other` is the time that no system accounts for.
    pub systems: Vec<Share>,
    /// As [`Profile::functions`].
    pub functions: Vec<Share>,
    /// As [`Profile::calls`].
    pub calls: Vec<Call>,
}

/// One place in the tree of calls.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Call {
    /// A system's name or a function's path.
    pub name: String,
    /// Whether the name is a system's, a script function's or a native's.
    pub kind: CallKind,
    /// For a system, the class of the actors that it ran for. For script outside any actor's turn, the class of the
    /// objects that it ran on.
    pub class: Option<String>,
    /// As [`Share::line`].
    pub line: Option<u32>,
    /// The caller, as an index into the same list.
    pub parent: Option<usize>,
    /// How often it ran.
    pub calls: u64,
    /// The time, including all that this call called.
    pub total_ms: f64,
    /// The VM's instructions that it ran itself.
    pub instructions: u64,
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
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Span {
    /// An index into [`Profile::calls`].
    pub call: usize,
    /// The name of the actor, or other object, that it ran for.
    pub actor: Option<Arc<str>>,
    /// The number of its tick, in a detailed profile.
    pub tick: Option<u64>,
    /// When the run began, counted from the start of the profile.
    pub start_ms: f64,
    /// How long the run took.
    pub ms: f64,
}

/// A square of the map.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The level.
    pub map: String,
    /// The square's least X and Y.
    pub corner: [f32; 2],
    /// The length of the square's side.
    pub size: f32,
    /// The time of the actors in the square.
    pub ms: f64,
    /// The part of that time which was physics.
    pub physics_ms: f64,
}

/// What the collision queries of one kind cost, whoever made them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QueryCost {
    /// The name of the kind's field in [`QueryCounts`].
    pub name: &'static str,
    /// Their time. In a tick with many, a sample of them is timed.
    pub ms: f64,
    /// The nodes of the level's BSP that they would visit without any cache or pruned tree.
    pub nodes: u64,
}

/// Counts of collision queries.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct QueryCounts {
    /// Boxes swept through the level.
    pub sweeps: u64,
    /// Lines traced through the level to find what they hit.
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
    /// The bundles and extra components that they own.
    pub components: String,
    /// How many there are.
    pub actors: usize,
}
