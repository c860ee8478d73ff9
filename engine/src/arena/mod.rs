//! Arena movement: a second way for the player to move, in the manner of the arena shooters.
//!
//! It is no port of anything in Unreal; see `docs/arena.md`. The model knows no actor and no script. [`step`] takes a
//! [`State`] and a [`Command`], asks the [`Surroundings`] about walls and water, and returns the new state with an
//! [`Outcome`]. `systems/physics/arena.rs` ties it to a pawn.
//!
//! Each number says where it is from. *Recovered*: the urt-rs project read it from Urban Terror. *Fitted*:
//! it matches one observation of theirs. Every other number is our choice. "The research" means that project's work.

mod moves;
mod report;
mod routing;
mod slide;
#[cfg(test)]
mod tests;

use glam::Vec3;
pub use report::ArenaCases;
use serde::{Deserialize, Serialize};

use self::routing::Routine;

/// How the player's pawn moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Movement {
    /// By the game's own physics.
    #[default]
    Retail,
    /// By the arena model, whenever the game's scripts let the player walk or swim.
    Arena,
}

impl std::str::FromStr for Movement {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut known = [Self::Retail, Self::Arena].into_iter();
        known
            .find(|known| known.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| format!("there is no movement {name}; there are retail and arena"))
    }
}

impl std::fmt::Display for Movement {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Retail => "retail",
            Self::Arena => "arena",
        })
    }
}

/// Bits of [`State::flags`]. The values are recovered, and the first two meanings are ours.
pub(crate) mod flag {
    /// The player has landed hard, and regains no stamina until the mode timer runs out.
    pub(crate) const WINDED: u32 = 32;
    /// The player is leaping out of water, and cannot steer.
    pub(crate) const LEAVING_WATER: u32 = 128;
    /// The jump key has not been let go since it last made a jump.
    pub(crate) const JUMP_HELD: u32 = 8192;
}

/// The value of [`State::ground`] while the player is in the air. Recovered.
pub(crate) const NO_GROUND: u32 = 1023;
const FULL_STAMINA: i32 = 30_000;
/// The value in a [`Command`] of a key that is fully pressed.
pub(crate) const FULL_PUSH: f32 = 127.0;
/// A surface can be walked on if its normal's Z is over this, as in retail's physics.
const MIN_WALKABLE_NORMAL_Z: f32 = 0.7;

/// All that the model keeps from one step to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct State {
    #[serde(with = "triple")]
    pub(crate) position: Vec3,
    #[serde(with = "triple")]
    pub(crate) velocity: Vec3,
    pub(crate) flags: u32,
    /// The world's number for what the player stands on, or [`NO_GROUND`].
    pub(crate) ground: u32,
    #[serde(with = "triple")]
    pub(crate) ground_normal: Vec3,
    /// There is a surface under the player, perhaps too steep to walk on.
    pub(crate) has_ground_plane: bool,
    pub(crate) is_walking: bool,
    /// 0 is dry, 1 over the feet, 2 over the waist and 3 over the head.
    pub(crate) water_level: u8,
    pub(crate) stamina: i32,
    pub(crate) legs: Legs,
    /// Milliseconds for which the legs keep their animation.
    pub(crate) leg_timer: u32,
    /// Milliseconds until `WINDED` and `LEAVING_WATER` end.
    pub(crate) mode_timer: u32,
    /// What is in inventory slot 0.
    pub(crate) first_item: u32,
}

impl Default for State {
    /// At rest on level ground.
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            velocity: Vec3::ZERO,
            flags: 0,
            ground: 0,
            ground_normal: Vec3::Z,
            has_ground_plane: true,
            is_walking: true,
            water_level: 0,
            stamina: FULL_STAMINA,
            legs: Legs::Idle,
            leg_timer: 0,
            mode_timer: 0,
            first_item: 0,
        }
    }
}

impl State {
    /// Hashes the fields that outlast a step and are not copied from the pawn's variables.
    pub(crate) fn digest(&self, hasher: &mut impl std::hash::Hasher) {
        let flags = [self.flags, self.is_walking.into(), self.legs as u32];
        let counts = [self.stamina as u32, self.leg_timer, self.mode_timer];
        for word in flags.into_iter().chain(counts) {
            hasher.write_u32(word);
        }
    }
}

/// The legs' animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Legs {
    Idle,
    Run,
    Jump,
    Land,
    Swim,
}

/// What the player asks for in one step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Command {
    pub(crate) milliseconds: f32,
    /// The direction in which the player looks. It may have any length.
    #[serde(with = "triple")]
    pub(crate) forward: Vec3,
    /// `ahead`, `right` and `up` are the movement keys, each from -127 to 127.
    pub(crate) ahead: i8,
    pub(crate) right: i8,
    pub(crate) up: i8,
}

impl Default for Command {
    fn default() -> Self {
        Self { milliseconds: 16.0, forward: Vec3::X, ahead: 0, right: 0, up: 0 }
    }
}

/// The player's size and speeds, with gravity and friction. In play they come from the pawn and its zone, so that a
/// map's gaps and steps stay within reach. Lengths are in Unreal units, and times in seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    pub(crate) half_height: f32,
    pub(crate) step_height: f32,
    pub(crate) run_speed: f32,
    pub(crate) swim_speed: f32,
    pub(crate) jump_speed: f32,
    /// The downward acceleration, as a positive number.
    pub(crate) gravity: f32,
    /// A factor on ground friction: 1 on ordinary ground, and less on ice.
    pub(crate) grip: f32,
}

impl Body {
    /// The body for the report's cases, which have no pawn.
    const USUAL: Self = Self {
        half_height: 28.0,
        step_height: 18.0,
        run_speed: 320.0,
        swim_speed: 160.0,
        jump_speed: 270.0,
        gravity: 800.0,
        grip: 1.0,
    };
}

/// What stopped a sweep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// The share of the sweep that is free.
    pub(crate) time: f32,
    pub(crate) normal: Vec3,
    /// The world's number for what was hit, which becomes [`State::ground`] if the player stands on it.
    pub(crate) ground: u32,
}

impl Contact {
    fn is_walkable(&self) -> bool {
        self.normal.z > MIN_WALKABLE_NORMAL_Z
    }
}

/// The world, as far as the model asks about it.
pub(crate) trait Surroundings {
    /// What would block the player's box on a move by `delta` that starts at `from`.
    fn sweep(&self, from: Vec3, delta: Vec3) -> Option<Contact>;

    fn is_water(&self, point: Vec3) -> bool;
}

/// Something that happened in a step, for the rest of the game to react to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    Jumped,
    /// Holds the velocity from just before the landing.
    Landed(Vec3),
}

impl Event {
    /// The event's number in a report. The jump's number is recovered.
    fn number(self) -> u32 {
        match self {
            Self::Jumped => 99,
            Self::Landed(_) => 1,
        }
    }
}

/// What came of one step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) events: Vec<Event>,
    /// The moves that took the player from the old position to the new, in order.
    pub(crate) moves: Vec<Vec3>,
    /// The routines that ran, in order.
    route: Vec<Routine>,
}

impl Outcome {
    /// The velocity just before this step's landing, if it had one.
    pub(crate) fn landing_velocity(&self) -> Option<Vec3> {
        self.events.iter().find_map(|event| match *event {
            Event::Landed(velocity) => Some(velocity),
            Event::Jumped => None,
        })
    }
}

/// A step that is under way. `routing` chooses what it does, `moves` sets its velocity, and `slide` moves it.
#[derive(Clone)]
struct Step<'a> {
    state: State,
    command: Command,
    body: Body,
    world: &'a dyn Surroundings,
    outcome: Outcome,
}

impl<'a> Step<'a> {
    fn new(state: State, command: Command, body: Body, world: &'a dyn Surroundings) -> Self {
        Self { state, command, body, world, outcome: Outcome::default() }
    }

    fn seconds(&self) -> f32 {
        self.command.milliseconds / 1000.0
    }

    fn has(&self, flag: u32) -> bool {
        self.state.flags & flag != 0
    }
}

/// Advances the model by one command.
pub(crate) fn step(state: State, command: Command, body: Body, world: &dyn Surroundings) -> (State, Outcome) {
    let mut step = Step::new(state, command, body, world);
    step.run();
    (step.state, step.outcome)
}

/// Serializes a vector as an array of three numbers.
mod triple {
    use super::{Deserialize, Serialize, Vec3};

    pub(super) fn serialize<S: serde::Serializer>(vector: &Vec3, to: S) -> Result<S::Ok, S::Error> {
        vector.to_array().serialize(to)
    }

    pub(super) fn deserialize<'a, D: serde::Deserializer<'a>>(from: D) -> Result<Vec3, D::Error> {
        Deserialize::deserialize(from).map(Vec3::from_array)
    }
}
