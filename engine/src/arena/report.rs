//! `wandwork arena-report`: running the arena model on supplied state, as the research ran the original.

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};
use wandwork_package::portable::Float;

use super::routing::Routine;
use super::{Body, Command, Contact, State, Step, Surroundings, flag};

/// States and commands to put through the arena model's routing.
///
/// A *fixture* enters walking directly. A *chain* is a whole step. Both can be read from JSON.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ArenaCases {
    pub(super) fixtures: Vec<Case>,
    pub(super) tilted_fixtures: Vec<Case>,
    pub(super) chains: Vec<Case>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Case {
    name: String,
    pub(super) state: State,
    pub(super) command: Command,
}

/// The report's three lists. The field names here and in [`Finding`] are its JSON keys.
#[derive(Serialize)]
pub(super) struct Findings {
    pub(super) fixtures: Vec<Finding>,
    pub(super) tilted_fixtures: Vec<Finding>,
    pub(super) chains: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub(super) struct Finding {
    name: String,
    pub(super) input: Command,
    /// The routine that moved the player.
    pub(super) route: &'static str,
    pub(super) routine: Option<u32>,
    pub(super) jump_check_ran: bool,
    /// Every routine that ran, with its number if that is known.
    pub(super) path: Vec<String>,
    pub(super) before: State,
    /// The state as the mode is entered.
    pub(super) at_entry: State,
    /// The state where the research stops: as the movement is requested, or ordinary walking begins.
    pub(super) after: State,
    pub(super) stored_up: i8,
    pub(super) events: Vec<u32>,
    /// The state once our own movement has run too.
    pub(super) moved: State,
}

/// The supplied ground and water, which last wherever the player goes. Nothing else is in the way.
struct Supplied(State);

impl Surroundings for Supplied {
    fn sweep(&self, from: Vec3, delta: Vec3) -> Option<Contact> {
        let normal = self.0.ground_normal.normalize_or(Vec3::Z);
        let (gap, approach) = ((from - self.0.position).dot(normal), -delta.dot(normal));
        let meets = self.0.has_ground_plane && approach > 1e-4 && gap < approach;
        meets.then(|| Contact { time: (gap / approach).at_least(0.0), normal, ground: self.0.ground })
    }

    fn is_water(&self, point: Vec3) -> bool {
        // Each surface, in half heights above the centre, lies between the marks of its water level and the next.
        let surface = [f32::NEG_INFINITY, -0.5, 0.35, f32::INFINITY][usize::from(self.0.water_level.min(3))];
        point.z - self.0.position.z < surface * Body::USUAL.half_height
    }
}

impl ArenaCases {
    /// The research's 24 fixtures and 4 chains.
    ///
    /// The research does not give the ground's normal, so the fixtures come twice: on level ground, where none
    /// takes the deep-water bypass, and tilted so that four do.
    pub fn recovered() -> Self {
        let state = State { stamina: 4000, leg_timer: 77, first_item: 17, ..State::default() };
        let grid = |ground_normal| {
            let case = |index: usize| {
                let (water_level, forward_z) = ([0, 2, 3][index / 8], [-3.0, 0.0][index / 4 % 2]);
                let (up, flags) = ([9, 10][index / 2 % 2], [0, flag::JUMP_HELD][index % 2]);
                Case {
                    name: format!("level {water_level}, forward Z {forward_z}, up {up}, flags {flags}"),
                    state: State { water_level, flags, ground_normal, ..state },
                    command: Command { forward: vec3(3.0, 0.0, forward_z), up, ..Command::default() },
                }
            };
            (0..24).map(case).collect()
        };
        // What tells the two chains of a pair apart is not known. Here one asks for a jump.
        let chain = |(flags, up)| Case {
            name: format!("flags {flags}, up {up}"),
            state: State { flags, mode_timer: 200, ..state },
            command: Command { up, ..Command::default() },
        };
        Self {
            fixtures: grid(Vec3::Z),
            tilted_fixtures: grid(vec3(1.0, 0.0, 1.0)),
            chains: [(32, 9), (32, 10), (160, 9), (160, 10)].map(chain).into(),
        }
    }

    /// Runs every case. The result has the same three lists.
    pub fn report(&self) -> impl Serialize + use<> {
        self.run()
    }

    pub(super) fn run(&self) -> Findings {
        let each = |cases: &[Case], is_chain| cases.iter().map(|case| case.run(is_chain)).collect();
        Findings {
            fixtures: each(&self.fixtures, false),
            tilted_fixtures: each(&self.tilted_fixtures, false),
            chains: each(&self.chains, true),
        }
    }
}

impl Case {
    pub(super) fn run(&self, is_chain: bool) -> Finding {
        let world = Supplied(self.state);
        let mut step = Step::new(self.state, self.command, Body::USUAL, &world);

        // A copy is stopped at each point of interest, and the step itself runs as it does in play.
        let mut stopped = step.clone();
        if is_chain {
            stopped.prepare();
        }
        let at_entry = stopped.state;
        let mode = if is_chain { stopped.select_mode() } else { Routine::Walk };
        let route = if mode == Routine::Walk { stopped.enter_walk() } else { mode };
        if is_chain {
            step.run()
        } else {
            step.perform(Routine::Walk)
        }

        let labelled = |routine: &Routine| match routine.label() {
            (name, Some(number)) => format!("{name} {number}"),
            (name, None) => name.to_owned(),
        };
        Finding {
            name: self.name.clone(),
            input: self.command,
            route: route.label().0,
            routine: route.label().1,
            jump_check_ran: step.outcome.route.contains(&Routine::JumpCheck),
            path: step.outcome.route.iter().map(labelled).collect(),
            before: self.state,
            at_entry,
            after: stopped.state,
            stored_up: step.command.up,
            events: step.outcome.events.iter().map(|event| event.number()).collect(),
            moved: step.state,
        }
    }
}
