//! What a profile tells. Times are in milliseconds, summed over all its ticks.

use serde::Serialize;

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
