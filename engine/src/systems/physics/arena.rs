//! Moves the player's pawn by the arena model, in place of walking, falling and swimming. Retail has nothing like
//! it, so every number here is our choice. See `docs/arena.md`.
//!
//! The model only makes test moves. Those are then made again for real, so that triggers, zones and lifts get the
//! same events as from any other move.

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::{Interrupted, check_mode, is_outside_world, velocity};
use crate::actions;
use crate::arena::{self, Body, Command, Contact, Event, FULL_PUSH, Outcome, State, Surroundings};
use crate::components::{Gait, OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{pawn, player_pawn, zone};
use crate::level::{LevelState, events};
use crate::math::clamp_length;
use crate::state::Arena;

/// The states of `Engine.PlayerPawn` in which the keys move the player. In any other state, such as a cutscene's,
/// script moves the player and counts on retail's physics.
const STEERED_STATES: [&str; 2] = ["PlayerWalking", "PlayerSwimming"];
/// The value that a held key gives an input axis, at the `Speed=300` of the usual bindings.
const HELD_AXIS: f32 = 6000.0;
/// The share of a fully pressed key that is left while the walk key is held.
const IS_WALKING_SCALE: f32 = 0.5;
/// The `ZoneGroundFriction` of ordinary ground, on which the model has a grip of 1.
const USUAL_GROUND_FRICTION: f32 = 8.0;

/// Answers the model's questions about the level, for one pawn.
struct PawnSurroundings<'a> {
    level: &'a LevelState,
    pawn: Obj,
}

impl Surroundings for PawnSurroundings<'_> {
    fn sweep(&self, from: Vec3, delta: Vec3) -> Option<Contact> {
        let hit = actions::test_move(self.level, self.pawn, from, delta)?;
        Some(Contact { time: hit.time, normal: hit.normal, ground: 0 })
    }

    fn is_water(&self, point: Vec3) -> bool {
        self.level.read(self.level.region_at(point).zone, zone::WATER_ZONE)
    }
}

/// Turns arena movement on or off. Turning it on keeps any state that a save brought. Raises no event.
pub(crate) fn use_arena_movement(engine: &mut Engine, is_used: bool) {
    engine.arena = is_used.then(|| engine.arena.take().unwrap_or_default());
}

/// Whether the keys are moving the player, in a physics mode that the model replaces.
fn is_steered(level: &LevelState, player: Obj) -> bool {
    let state = level.vm.name_text(level.vm.state_name(player).unwrap_or_default());
    level.is_alive(player)
        && matches!(level.get(player), Physics::WALKING | Physics::FALLING | Physics::SWIMMING)
        && STEERED_STATES.iter().any(|steered| steered.eq_ignore_ascii_case(state))
}

/// Reads the input axes into the model's next command. It runs between `PlayerInput` and `PlayerTick`, and clears
/// `bPressedJump` so that script does not jump too. Raises no event.
pub(crate) fn take_arena_keys(engine: &mut Engine, delta_time: f32) {
    let (level, player) = (&mut engine.level, engine.player.pawn);
    let Some(arena) = &mut engine.arena else { return };
    if !is_steered(level, player) {
        return;
    }
    let scale = if level.get::<Gait>(player).is_walking { IS_WALKING_SCALE } else { 1.0 };
    let key = |axis, scale: f32| {
        ((level.read::<f32>(player, axis) / HELD_AXIS).clamp(-1.0, 1.0) * FULL_PUSH * scale).round() as i8
    };
    let pressed_jump = level.read(player, player_pawn::PRESSED_JUMP);
    arena.command = Some(Command {
        milliseconds: delta_time * 1000.0,
        ahead: key(player_pawn::A_FORWARD, scale),
        right: key(player_pawn::A_STRAFE, scale),
        up: if pressed_jump { i8::MAX } else { key(player_pawn::A_UP, 1.0) },
        ..Command::default()
    });
    level.write(player, player_pawn::PRESSED_JUMP, false);
    if pressed_jump {
        // A new press means that the key was let go, if only between two ticks.
        arena.state.flags &= !arena::flag::JUMP_HELD;
    }
}

/// Moves the player by the model. Returns false, having moved nothing, if retail's physics is to move this actor.
///
/// Raises the events of [`apply_outcome`].
#[inline]
pub(super) fn try_arena_movement(engine: &mut Engine, actor: Obj, delta_time: f32) -> bool {
    let Some(arena) = engine.arena.as_mut().filter(|_| actor == engine.player.pawn) else { return false };
    let Some(command) = arena.command.take() else { return false };
    let state = arena.state;
    // A player outside the world is left to retail's physics, which raises `FellOutOfWorld`.
    let applies =
        delta_time > 0.0 && is_steered(&engine.level, actor) && !is_outside_world(&engine.level, actor);
    if applies {
        step_model(engine, actor, state, command, delta_time);
    }
    applies
}

/// Runs one step of the model from the pawn's own location and velocity. Raises the events of [`apply_outcome`].
fn step_model(engine: &mut Engine, player: Obj, state: State, command: Command, delta_time: f32) {
    let level = &mut engine.level;
    velocity::set_old_location(level, player);
    let zone = level.zone(player);
    let body = Body {
        half_height: level.extent(player).z,
        step_height: level.get::<Gait>(player).max_step_height,
        run_speed: level.get::<Gait>(player).ground_speed,
        swim_speed: level.read(player, pawn::WATER_SPEED),
        jump_speed: level.read(player, pawn::JUMP_Z),
        gravity: -level.read(zone, zone::ZONE_GRAVITY).z,
        grip: level.read(zone, zone::ZONE_GROUND_FRICTION) / USUAL_GROUND_FRICTION,
    };
    let state = State {
        position: level.location(player),
        velocity: clamp_length(level.velocity(player), level.read(zone, zone::ZONE_TERMINAL_VELOCITY)),
        is_walking: state.is_walking && level.get::<Physics>(player) != Physics::FALLING,
        ..state
    };
    let command = Command { forward: level.read(player, pawn::VIEW_ROTATION).forward(), ..command };
    let (state, mut outcome) = arena::step(state, command, body, &PawnSurroundings { level, pawn: player });
    engine.arena = Some(Arena { state, command: None });
    outcome.moves.push(
        velocity::scaled_zone_velocity(&level.surroundings(), zone, level.is_player(player), delta_time)
            * delta_time,
    );
    // Nothing is left to do, whether or not script interrupts.
    _ = apply_outcome(engine, player, &state, &outcome);
}

/// Fails if script has taken the player over, by a teleport or by a change of state or physics.
fn check_steered(level: &LevelState, player: Obj) -> Result<(), Interrupted> {
    if is_steered(level, player) && !level.get::<OldLocation>(player).just_teleported {
        Ok(())
    } else {
        Err(Interrupted)
    }
}

/// Whether script has thrown the player upward since its `Velocity` was set to `velocity`.
fn was_thrown_up(level: &LevelState, player: Obj, velocity: Vec3) -> bool {
    level.velocity(player).z > velocity.z.at_least(0.0)
}

/// Makes the model's moves for real, and gives the pawn the `Physics` and `Base` that match the model's state.
///
/// Raises the events of a move, `Landed` or `Falling`, and the events of [`actions::set_base`].
fn apply_outcome(
    engine: &mut Engine,
    player: Obj,
    state: &State,
    outcome: &Outcome,
) -> Result<(), Interrupted> {
    engine.level.set(player, Velocity(state.velocity));
    if outcome.events.contains(&Event::Jumped) && engine.level.get::<Physics>(player) == Physics::WALKING {
        engine.trace(player, |_| "jumps".to_owned());
        actions::set_physics(engine, player, Physics::FALLING, None);
    }
    for &delta in &outcome.moves {
        check_steered(&engine.level, player)?;
        actions::move_by(engine, player, delta);
    }
    let level = &mut engine.level;
    check_steered(level, player)?;
    let floor = actions::test_move(level, player, level.location(player), Vec3::NEG_Z);
    let Some(floor) = floor.filter(|_| state.is_walking && !was_thrown_up(level, player, state.velocity))
    else {
        return leave_floor(engine, player);
    };
    if level.get::<Physics>(player) == Physics::FALLING {
        // Script works out the damage of a fall from the `Velocity` that it finds in `Landed`.
        let impact = outcome.landing_velocity().unwrap_or(state.velocity);
        level.set(player, Velocity(impact));
        engine.call_event(player, events::LANDED, (floor.normal,));
        check_steered(&engine.level, player)?;
        if was_thrown_up(&engine.level, player, impact) {
            return Err(Interrupted);
        }
        engine.level.set(player, Velocity(state.velocity));
    }
    if engine.level.get::<Physics>(player) == Physics::FALLING || !is_in_water(&engine.level, player) {
        actions::set_physics(engine, player, Physics::WALKING, Some(floor.actor));
    }
    actions::set_base(engine, player, floor.actor);
    Ok(())
}

/// Makes a player with no floor fall, unless it is swimming. Raises `Falling` and the events of [`actions::set_base`].
fn leave_floor(engine: &mut Engine, player: Obj) -> Result<(), Interrupted> {
    let mode = engine.level.get::<Physics>(player);
    if mode == Physics::WALKING {
        engine.call_event(player, events::FALLING, ());
    }
    check_mode(&engine.level, player, mode)?;
    if mode == Physics::WALKING || !is_in_water(&engine.level, player) {
        actions::set_physics(engine, player, Physics::FALLING, None);
    }
    actions::set_base(engine, player, Obj::NONE);
    Ok(())
}

fn is_in_water(level: &LevelState, player: Obj) -> bool {
    level.read(level.zone(player), zone::WATER_ZONE)
}
