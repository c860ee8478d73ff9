//! Moving the player's pawn by the arena model, in place of walking, falling and swimming.
//!
//! The model only asks questions. Its moves are then made for real, so triggers, zones and lifts hear of
//! them as they do of any other.

use glam::Vec3;
use wandwork_script::Obj;

use crate::actors::{Physics, Stride, Velocity};
use crate::arena::{self, Body, Command, Contact, Event, FULL_PUSH, Outcome, State, Surroundings};
use crate::engine::Engine;
use crate::events;
use crate::variables::{pawn, player_pawn, zone};

/// The states of `Engine.PlayerPawn` in which the keys move the player. In any other, such as a
/// cutscene's, script does, and counts on retail's physics.
const STEERED_STATES: [&str; 2] = ["PlayerWalking", "PlayerSwimming"];
/// What a held key gives an axis, at the `Speed=300` of the usual bindings.
const HELD_AXIS: f32 = 6000.0;
/// The share of a full push that the walk key leaves.
const STROLL: f32 = 0.5;
const USUAL_GROUND_FRICTION: f32 = 8.0;

/// The arena model's part of a game.
#[derive(Default)]
pub(crate) struct Arena {
    /// All that a snapshot must keep.
    pub(crate) state: State,
    /// This tick's keys, until physics has used them.
    command: Option<Command>,
}

struct Around<'a>(&'a Engine, Obj);

impl Surroundings for Around<'_> {
    fn sweep(&self, from: Vec3, way: Vec3) -> Option<Contact> {
        let hit = self.0.try_move(self.1, from, way)?;
        Some(Contact { time: hit.time, normal: hit.normal, thing: 0 })
    }

    fn is_water(&self, point: Vec3) -> bool {
        self.0.read(self.0.region_at(point).zone, zone::IS_WATER)
    }
}

impl Engine {
    /// The model's state is kept if a save had some.
    pub(crate) fn use_arena_movement(&mut self, is_used: bool) {
        self.arena = is_used.then(|| self.arena.take().unwrap_or_default());
    }

    fn is_steered(&self, player: Obj) -> bool {
        let state = self.vm.name_text(self.vm.state_name(player).unwrap_or_default());
        self.is_alive(player)
            && matches!(self.get(player), Physics::WALKING | Physics::FALLING | Physics::SWIMMING)
            && STEERED_STATES.iter().any(|steered| steered.eq_ignore_ascii_case(state))
    }

    /// Between `PlayerInput` and `PlayerTick`. It takes the jump key, so that script does not jump too.
    pub(crate) fn take_arena_keys(&mut self, step: f32) {
        let player = self.player.pawn;
        if self.arena.is_none() || !self.is_steered(player) {
            return;
        }
        let pace = if self.read(player, pawn::IS_WALKING) { STROLL } else { 1.0 };
        let key = |axis, pace: f32| {
            ((self.read::<f32>(player, axis) / HELD_AXIS).clamp(-1.0, 1.0) * FULL_PUSH * pace).round() as i8
        };
        let is_tapped = self.read(player, player_pawn::HAS_PRESSED_JUMP);
        let command = Command {
            milliseconds: step * 1000.0,
            ahead: key(player_pawn::FORWARD_AXIS, pace),
            right: key(player_pawn::STRAFE_AXIS, pace),
            up: if is_tapped { i8::MAX } else { key(player_pawn::UP_AXIS, 1.0) },
            ..Command::default()
        };
        self.write(player, player_pawn::HAS_PRESSED_JUMP, false);
        if let Some(arena) = &mut self.arena {
            arena.command = Some(command);
            // A new press has come, so the key was let go, if only between two ticks.
            arena.state.flags &= if is_tapped { !arena::flag::JUMP_HELD } else { !0 };
        }
    }

    /// Returns false if retail's physics is to move this actor.
    #[inline]
    pub(super) fn move_in_arena(&mut self, actor: Obj, step: f32) -> bool {
        let Some(arena) = self.arena.as_mut().filter(|_| actor == self.player.pawn) else { return false };
        let (command, state) = (arena.command.take(), arena.state);
        // Outside the world, retail's physics tells script so.
        let is_arena = step > 0.0 && self.is_steered(actor) && !self.is_outside_world(actor);
        command.filter(|_| is_arena).map(|command| self.run_arena(actor, state, command, step)).is_some()
    }

    fn run_arena(&mut self, player: Obj, state: State, command: Command, step: f32) {
        self.begin_stride(player);
        let zone = self.zone(player);
        let body = Body {
            half_height: self.extent(player).z,
            step_height: self.read(player, pawn::MAX_STEP_HEIGHT),
            run_speed: self.read(player, pawn::GROUND_SPEED),
            swim_speed: self.read(player, pawn::WATER_SPEED),
            jump_speed: self.read(player, pawn::JUMP_Z),
            gravity: -self.read(zone, zone::GRAVITY).z,
            grip: self.read(zone, zone::GROUND_FRICTION) / USUAL_GROUND_FRICTION,
        };
        let fastest = self.read(zone, zone::TERMINAL_VELOCITY);
        let state = State {
            position: self.location(player),
            velocity: crate::motion::capped(self.velocity(player), fastest),
            is_walking: state.is_walking && self.get::<Physics>(player) != Physics::FALLING,
            ..state
        };
        let command = Command { forward: self.read(player, pawn::VIEW_ROTATION).forward(), ..command };
        let (state, mut outcome) = arena::step(state, command, body, &Around(self, player));
        self.arena = Some(Arena { state, command: None });
        outcome.moves.push(self.drift(player, zone, step) * step);
        self.carry_out(player, &state, &outcome);
    }

    /// Stops where script takes over: by a teleport, a push, or a change of state.
    fn carry_out(&mut self, player: Obj, state: &State, outcome: &Outcome) -> Option<()> {
        let goes_on = |engine: &Self| {
            (engine.is_steered(player) && !engine.get::<Stride>(player).has_teleported).then_some(())
        };
        self.set(player, Velocity(state.velocity));
        if outcome.events.contains(&Event::Jumped) && self.get::<Physics>(player) == Physics::WALKING {
            self.trace(player, |_| "jumps".to_owned());
            self.set_physics(player, Physics::FALLING, None);
        }
        for &way in &outcome.moves {
            goes_on(self)?;
            self.move_by(player, way);
        }
        goes_on(self)?;
        let is_pushed = |engine: &Self, velocity: Vec3| engine.velocity(player).z > velocity.z.max(0.0);
        let floor = self.try_move(player, self.location(player), Vec3::NEG_Z);
        let Some(floor) = floor.filter(|_| state.is_walking && !is_pushed(self, state.velocity)) else {
            return self.lose_footing(player);
        };
        if self.get::<Physics>(player) == Physics::FALLING {
            // Script reckons the harm of a fall from the velocity that it finds.
            let impact = outcome.events.iter().find_map(|event| match *event {
                Event::Landed(velocity) => Some(velocity),
                Event::Jumped => None,
            });
            self.set(player, Velocity(impact.unwrap_or(state.velocity)));
            self.send(player, events::LANDED, (floor.normal,));
            goes_on(self).filter(|()| !is_pushed(self, impact.unwrap_or(state.velocity)))?;
            self.set(player, Velocity(state.velocity));
        }
        if self.get::<Physics>(player) == Physics::FALLING || !self.read(self.zone(player), zone::IS_WATER) {
            self.set_physics(player, Physics::WALKING, Some(floor.actor));
        }
        self.set_base(player, floor.actor);
        Some(())
    }

    fn lose_footing(&mut self, player: Obj) -> Option<()> {
        let mode = self.get::<Physics>(player);
        if mode == Physics::WALKING {
            self.send(player, events::FALLING, ());
        }
        self.continues(player, mode)?;
        if mode == Physics::WALKING || !self.read(self.zone(player), zone::IS_WATER) {
            self.set_physics(player, Physics::FALLING, None);
        }
        self.set_base(player, Obj::NONE);
        Some(())
    }
}
