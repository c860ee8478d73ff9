//! Which of the arena model's routines moves the player, and the jump check. This follows the start of Urban Terror's
//! walking routine, as the research recovered it.

use glam::Vec3;

use super::{Event, FULL_STAMINA, Legs, NO_GROUND, Step, flag};

/// The least `up` that asks for a jump. 10 is recovered to jump; that 9 does not is inferred.
const JUMP_THRESHOLD: i8 = 10;
/// With this in inventory slot 0, a jump took stamina from 4000 to 400. Both numbers are fitted.
const HEAVY_ITEM: u32 = 17;
const LADEN_JUMP_COST: i32 = 3600;
/// The stamina that any other jump costs.
const JUMP_COST: i32 = 3000;
/// The share of its speed that a jump has with no stamina left.
const WEAKEST_JUMP: f32 = 0.6;
/// The stamina that returns in each millisecond.
const STAMINA_PER_MILLISECOND: i32 = 3;
/// A player that moves away from the ground at over this many units a second has left it.
const LIFT_OFF_SPEED: f32 = 10.0;
/// A landing at more than this many times the jump speed winds the player.
const HARD_LANDING: f32 = 1.5;
const WINDED_MILLISECONDS: u32 = 400;
/// The legs play their landing for this long.
const LANDING_MILLISECONDS: u32 = 120;
/// A step's length is clamped to this range.
const MIN_STEP_MILLISECONDS: f32 = 1.0;
const MAX_STEP_MILLISECONDS: f32 = 200.0;
/// Heights above the centre, in half heights, that water must cover for levels 1, 2 and 3.
const WATER_MARKS: [f32; 3] = [-0.95, 0.0, 0.7];

/// A part of a step. `docs/arena.md` has the tables by which they follow one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Routine {
    Clock,
    Timers,
    Actions,
    Queries,
    LeaveWater,
    Walk,
    JumpCheck,
    Swim,
    Air,
    OrdinaryWalk,
    AfterWalk,
}

impl Routine {
    /// Our name for the routine, and the number of the original's routine or instruction where that was recovered.
    pub(super) fn label(self) -> (&'static str, Option<u32>) {
        match self {
            Self::Clock => ("clock", None),
            Self::Timers => ("timers", None),
            Self::Actions => ("actions", None),
            Self::Queries => ("queries", None),
            Self::LeaveWater => ("leave_water", Some(41768)),
            Self::Walk => ("walk", Some(43626)),
            Self::JumpCheck => ("jump_check", Some(40966)),
            Self::Swim => ("swim", Some(41848)),
            Self::Air => ("air", Some(42838)),
            Self::OrdinaryWalk => ("ordinary_walk", Some(43683)),
            Self::AfterWalk => ("after_walk", Some(54433)),
        }
    }
}

impl Step<'_> {
    pub(super) fn run(&mut self) {
        self.prepare();
        let mode = self.select_mode();
        self.perform(mode);
        self.finish(mode);
    }

    /// Runs the routines that come before a mode is chosen.
    pub(super) fn prepare(&mut self) {
        for routine in [Routine::Clock, Routine::Timers, Routine::Actions, Routine::Queries] {
            self.perform(routine);
        }
    }

    pub(super) fn select_mode(&self) -> Routine {
        if self.has(flag::LEAVING_WATER) {
            Routine::LeaveWater
        } else if self.state.is_walking {
            Routine::Walk
        } else if self.state.water_level > 1 {
            Routine::Swim
        } else {
            Routine::Air
        }
    }

    /// Looks at ground and water again after the move, and gives stamina back.
    pub(super) fn finish(&mut self, mode: Routine) {
        if mode == Routine::Walk {
            self.perform(Routine::AfterWalk);
        }
        self.query_surroundings();
        if !self.has(flag::WINDED) && !self.outcome.events.contains(&Event::Jumped) {
            let regained = STAMINA_PER_MILLISECOND * self.whole_milliseconds() as i32;
            self.state.stamina = self.state.stamina.saturating_add(regained).min(FULL_STAMINA);
        }
    }

    /// Runs a routine, and records it in the outcome.
    pub(super) fn perform(&mut self, routine: Routine) {
        self.outcome.route.push(routine);
        match routine {
            Routine::Clock => {
                self.command.milliseconds =
                    self.command.milliseconds.clamp(MIN_STEP_MILLISECONDS, MAX_STEP_MILLISECONDS)
            }
            Routine::Timers => self.age_timers(),
            Routine::Actions if self.command.up < JUMP_THRESHOLD => self.state.flags &= !flag::JUMP_HELD,
            Routine::Actions | Routine::JumpCheck => {}
            Routine::Queries => self.query_surroundings(),
            Routine::Walk => {
                let next = self.enter_walk();
                self.perform(next);
            }
            Routine::LeaveWater => self.leave_water(),
            Routine::Swim => self.swim(),
            Routine::Air => self.air_move(),
            Routine::OrdinaryWalk => self.walk(),
            Routine::AfterWalk => self.animate_legs(),
        }
    }

    /// The entry to walking. Returns the routine that is to move the player.
    pub(super) fn enter_walk(&mut self) -> Routine {
        if self.state.water_level > 2 && self.command.forward.dot(self.state.ground_normal) > 0.0 {
            return Routine::Swim;
        }
        self.outcome.route.push(Routine::JumpCheck);
        let has_jumped = self.check_jump();
        if !has_jumped {
            Routine::OrdinaryWalk
        } else if self.state.water_level > 1 {
            Routine::Swim
        } else {
            Routine::Air
        }
    }

    /// Jumps if the key asks for it and has been let go since the last jump. Returns whether it did.
    fn check_jump(&mut self) -> bool {
        if self.command.up < JUMP_THRESHOLD {
            return false;
        }
        if self.has(flag::JUMP_HELD) {
            self.command.up = 0;
            return false;
        }
        self.leave_ground();
        let state = &mut self.state;
        let cost = if state.first_item == HEAVY_ITEM { LADEN_JUMP_COST } else { JUMP_COST };
        let paid = state.stamina.clamp(0, cost);
        let weariness = (1.0 - WEAKEST_JUMP) * (cost - paid) as f32 / cost as f32;
        state.velocity.z = self.body.jump_speed * (1.0 - weariness);
        state.stamina -= paid;
        state.flags |= flag::JUMP_HELD;
        state.legs = Legs::Jump;
        state.leg_timer = 0;
        self.outcome.events.push(Event::Jumped);
        true
    }

    pub(super) fn leave_ground(&mut self) {
        self.state.has_ground_plane = false;
        self.state.is_walking = false;
        self.state.ground = NO_GROUND;
    }

    fn whole_milliseconds(&self) -> u32 {
        self.command.milliseconds.round() as u32
    }

    fn age_timers(&mut self) {
        let passed = self.whole_milliseconds();
        self.state.leg_timer = self.state.leg_timer.saturating_sub(passed);
        self.state.mode_timer = self.state.mode_timer.saturating_sub(passed);
        if self.state.mode_timer == 0 {
            self.state.flags &= !(flag::WINDED | flag::LEAVING_WATER);
        }
    }

    /// Asks the world how deep the water is, and what is underfoot.
    fn query_surroundings(&mut self) {
        let (position, velocity) = (self.state.position, self.state.velocity);
        let is_wet = |&mark: &f32| self.world.is_water(position + Vec3::Z * (mark * self.body.half_height));
        self.state.water_level = WATER_MARKS.iter().rposition(is_wet).map_or(0, |mark| mark as u8 + 1);

        let was_walking = self.state.is_walking;
        self.leave_ground();
        let Some(contact) = self.underfoot() else { return };
        if velocity.z > 0.0 && velocity.dot(contact.normal) > LIFT_OFF_SPEED {
            return;
        }
        self.state.has_ground_plane = true;
        self.state.ground_normal = contact.normal;
        if contact.is_walkable() {
            self.state.is_walking = true;
            self.state.ground = contact.ground;
            if !was_walking {
                self.land(velocity);
            }
        }
    }

    /// Records a landing at `velocity`, once in a step. A fall that meets the floor calls this itself, since only the
    /// fall knows the velocity from before the floor stopped it.
    pub(super) fn land(&mut self, velocity: Vec3) {
        if self.outcome.landing_velocity().is_some() {
            return;
        }
        self.outcome.events.push(Event::Landed(velocity));
        self.state.legs = Legs::Land;
        self.state.leg_timer = LANDING_MILLISECONDS;
        self.state.flags &= !flag::LEAVING_WATER;
        if -velocity.z > HARD_LANDING * self.body.jump_speed {
            self.state.flags |= flag::WINDED;
            self.state.mode_timer = WINDED_MILLISECONDS;
        }
    }

    fn animate_legs(&mut self) {
        if self.state.is_walking && self.state.leg_timer == 0 {
            self.state.legs = if self.state.velocity == Vec3::ZERO { Legs::Idle } else { Legs::Run };
        }
    }
}
