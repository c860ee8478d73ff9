//! The results of profiling. Times are in milliseconds, summed over all the ticks of a profile.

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
    /// The counts of collision queries.
    pub queries: QueryCounts,
    /// The archetypes at the end of the profile, the largest first.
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
    /// The time, less that of the other entries of the same list that this one called.
    pub self_ms: f64,
    /// The time, including all that this entry called.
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
    /// Whether the name is a system's, a script function's or a native's.
    pub kind: CallKind,
    /// For a system, the class of the actors that it ran for.
    pub class: Option<String>,
    /// The caller, as an index into [`Profile::calls`].
    pub parent: Option<usize>,
    /// How often it ran.
    pub calls: u64,
    /// The time, including all that this call called.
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
    /// When the run began, counted from the start of the profile.
    pub start_ms: f64,
    /// How long the run took.
    pub ms: f64,
}

/// A square of the map.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The square's least X and Y.
    pub corner: [f32; 2],
    /// The length of the square's side.
    pub size: f32,
    /// The time of the actors in the square.
    pub ms: f64,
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
    /// The bundles and tags that they own.
    pub components: String,
    /// How many there are.
    pub actors: usize,
}
