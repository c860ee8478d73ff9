//! Moving the player's pawn by the arena model, in place of walking, falling and swimming.
//!
//! The model only asks questions. Its moves are then made for real, so triggers, zones and lifts hear of
//! them as they do of any other.

use glam::Vec3;
use wandwork_script::Obj;

use super::{continues, is_outside_world, velocity};
use crate::arena::{self, Body, Command, Contact, Event, FULL_PUSH, Outcome, State, Surroundings};
use crate::components::{OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{pawn, player_pawn, zone};
use crate::level::{LevelState, events};
use crate::state::Arena;
use crate::{actions, math};

/// The states of `Engine.PlayerPawn` in which the keys move the player. In any other, such as a
/// cutscene's, script does, and counts on retail's physics.
const STEERED_STATES: [&str; 2] = ["PlayerWalking", "PlayerSwimming"];
/// What a held key gives an axis, at the `Speed=300` of the usual bindings.
const HELD_AXIS: f32 = 6000.0;
/// The share of a full push that the walk key leaves.
const STROLL: f32 = 0.5;
const USUAL_GROUND_FRICTION: f32 = 8.0;

struct Around<'a>(&'a LevelState, Obj);

impl Surroundings for Around<'_> {
    fn sweep(&self, from: Vec3, delta: Vec3) -> Option<Contact> {
        let hit = actions::try_move(self.0, self.1, from, delta)?;
        Some(Contact { time: hit.time, normal: hit.normal, thing: 0 })
    }

    fn is_water(&self, point: Vec3) -> bool {
        self.0.read(self.0.region_at(point).zone, zone::IS_WATER)
    }
}

/// The model's state is kept if a save had some.
pub(crate) fn use_arena_movement(engine: &mut Engine, is_used: bool) {
    engine.arena = is_used.then(|| engine.arena.take().unwrap_or_default());
}

fn is_steered(level: &LevelState, player: Obj) -> bool {
    let state = level.vm.name_text(level.vm.state_name(player).unwrap_or_default());
    level.is_alive(player)
        && matches!(level.get(player), Physics::WALKING | Physics::FALLING | Physics::SWIMMING)
        && STEERED_STATES.iter().any(|steered| steered.eq_ignore_ascii_case(state))
}

/// Between `PlayerInput` and `PlayerTick`. It takes the jump key, so that script does not jump too.
pub(crate) fn take_arena_keys(engine: &mut Engine, delta_time: f32) {
    let player = engine.player.pawn;
    if engine.arena.is_none() || !is_steered(&engine.level, player) {
        return;
    }
    let pace = if engine.level.read(player, pawn::IS_WALKING) { STROLL } else { 1.0 };
    let key = |axis, pace: f32| {
        ((engine.level.read::<f32>(player, axis) / HELD_AXIS).clamp(-1.0, 1.0) * FULL_PUSH * pace).round()
            as i8
    };
    let is_tapped = engine.level.read(player, player_pawn::HAS_PRESSED_JUMP);
    let command = Command {
        milliseconds: delta_time * 1000.0,
        ahead: key(player_pawn::FORWARD_AXIS, pace),
        right: key(player_pawn::STRAFE_AXIS, pace),
        up: if is_tapped { i8::MAX } else { key(player_pawn::UP_AXIS, 1.0) },
        ..Command::default()
    };
    engine.level.write(player, player_pawn::HAS_PRESSED_JUMP, false);
    if let Some(arena) = &mut engine.arena {
        arena.command = Some(command);
        // A new press has come, so the key was let go, if only between two ticks.
        arena.state.flags &= if is_tapped { !arena::flag::JUMP_HELD } else { !0 };
    }
}

/// Returns false if retail's physics is to move this actor.
#[inline]
pub(super) fn move_in_arena(engine: &mut Engine, actor: Obj, delta_time: f32) -> bool {
    let Some(arena) = engine.arena.as_mut().filter(|_| actor == engine.player.pawn) else { return false };
    let (command, state) = (arena.command.take(), arena.state);
    // Outside the world, retail's physics tells script so.
    let is_arena =
        delta_time > 0.0 && is_steered(&engine.level, actor) && !is_outside_world(&engine.level, actor);
    command.filter(|_| is_arena).map(|command| run_arena(engine, actor, state, command, delta_time)).is_some()
}

fn run_arena(engine: &mut Engine, player: Obj, state: State, command: Command, delta_time: f32) {
    velocity::set_old_location(&mut engine.level, player);
    let zone = engine.level.zone(player);
    let body = Body {
        half_height: engine.level.extent(player).z,
        step_height: engine.level.read(player, pawn::MAX_STEP_HEIGHT),
        run_speed: engine.level.read(player, pawn::GROUND_SPEED),
        swim_speed: engine.level.read(player, pawn::WATER_SPEED),
        jump_speed: engine.level.read(player, pawn::JUMP_Z),
        gravity: -engine.level.read(zone, zone::GRAVITY).z,
        grip: engine.level.read(zone, zone::GROUND_FRICTION) / USUAL_GROUND_FRICTION,
    };
    let fastest = engine.level.read(zone, zone::TERMINAL_VELOCITY);
    let state = State {
        position: engine.level.location(player),
        velocity: math::capped(engine.level.velocity(player), fastest),
        is_walking: state.is_walking && engine.level.get::<Physics>(player) != Physics::FALLING,
        ..state
    };
    let command = Command { forward: engine.level.read(player, pawn::VIEW_ROTATION).forward(), ..command };
    let (state, mut outcome) = arena::step(state, command, body, &Around(&engine.level, player));
    engine.arena = Some(Arena { state, command: None });
    outcome.moves.push(velocity::zone_drift(&engine.level, player, zone, delta_time) * delta_time);
    carry_out(engine, player, &state, &outcome);
}

/// Stops where script takes over: by a teleport, a push, or a change of state.
fn carry_out(engine: &mut Engine, player: Obj, state: &State, outcome: &Outcome) -> Option<()> {
    let goes_on = |engine: &Engine| {
        (is_steered(&engine.level, player) && !engine.level.get::<OldLocation>(player).just_teleported)
            .then_some(())
    };
    engine.level.set(player, Velocity(state.velocity));
    if outcome.events.contains(&Event::Jumped) && engine.level.get::<Physics>(player) == Physics::WALKING {
        engine.trace(player, |_| "jumps".to_owned());
        actions::set_physics(engine, player, Physics::FALLING, None);
    }
    for &delta in &outcome.moves {
        goes_on(engine)?;
        actions::move_by(engine, player, delta);
    }
    goes_on(engine)?;
    let is_pushed = |engine: &Engine, velocity: Vec3| engine.level.velocity(player).z > velocity.z.max(0.0);
    let floor = actions::try_move(&engine.level, player, engine.level.location(player), Vec3::NEG_Z);
    let Some(floor) = floor.filter(|_| state.is_walking && !is_pushed(engine, state.velocity)) else {
        return lose_footing(engine, player);
    };
    if engine.level.get::<Physics>(player) == Physics::FALLING {
        // Script reckons the harm of a fall from the velocity that it finds.
        let impact = outcome.events.iter().find_map(|event| match *event {
            Event::Landed(velocity) => Some(velocity),
            Event::Jumped => None,
        });
        engine.level.set(player, Velocity(impact.unwrap_or(state.velocity)));
        engine.call_event(player, events::LANDED, (floor.normal,));
        goes_on(engine).filter(|()| !is_pushed(engine, impact.unwrap_or(state.velocity)))?;
        engine.level.set(player, Velocity(state.velocity));
    }
    if engine.level.get::<Physics>(player) == Physics::FALLING
        || !engine.level.read(engine.level.zone(player), zone::IS_WATER)
    {
        actions::set_physics(engine, player, Physics::WALKING, Some(floor.actor));
    }
    actions::set_base(engine, player, floor.actor);
    Some(())
}

fn lose_footing(engine: &mut Engine, player: Obj) -> Option<()> {
    let mode = engine.level.get::<Physics>(player);
    if mode == Physics::WALKING {
        engine.call_event(player, events::FALLING, ());
    }
    continues(&engine.level, player, mode)?;
    if mode == Physics::WALKING || !engine.level.read(engine.level.zone(player), zone::IS_WATER) {
        actions::set_physics(engine, player, Physics::FALLING, None);
    }
    actions::set_base(engine, player, Obj::NONE);
    Some(())
}
