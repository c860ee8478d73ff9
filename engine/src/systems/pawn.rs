//! A pawn's own work in a tick: its weapon, its sight and its countdowns.

use wandwork_script::Obj;

use super::ai;
use crate::components::{Dynamic, Kind, Location, PawnTimers, Region, Stages, Weapon};
use crate::engine::Engine;
use crate::level::{LevelState, events};

/// Retail ends `PainTime` and `SpeechTime` when fewer seconds than this are left.
const COUNTDOWN_THRESHOLD: f32 = 0.001;

/// Does the work that retail's `AActor::Tick` adds for a pawn, after physics.
///
/// Writes the `Location` and `Region` of the pawn's `Weapon`, and counts down `SightCounter`, `PainTime` and
/// `SpeechTime`. May raise, in this order: `SeePlayer`, `EnemyNotVisible`, a player's `UpdateEyeHeight`,
/// `PainTimer`, `SpeechTimer` and `UpdateTactics`.
#[inline(always)]
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    let level = &mut engine.level;
    let (kind, weapon) = (level.actors.record(actor).kind, level.get(actor));
    let timers = level.actors.storage.get_mut(actor).filter(|_| !level.tick_progress.is_exhaustive);
    if !timers.is_some_and(|timers| count_quietly(timers, kind, weapon, delta_time)) {
        run_with_events(engine, actor, delta_time);
    }
}

#[inline(never)]
fn run_with_events(engine: &mut Engine, actor: Obj, delta_time: f32) {
    if !engine.level.is(actor, Kind::PAWN) {
        return;
    }
    let weapon = engine.level.get::<Weapon>(actor).0;
    if !weapon.is_none() && engine.level.is_alive(weapon) {
        // The weapon is placed with no events, because a carried weapon touches nothing and makes no splash.
        engine.level.set(weapon, engine.level.get::<Location>(actor));
        engine.level.set(weapon, engine.level.get::<Region>(actor));
    }
    ai::update_sight(engine, actor, delta_time);
    if engine.level.is_player(actor) {
        engine.call_event(actor, events::UPDATE_EYE_HEIGHT, (delta_time,));
    }
    let mut is_due = false;
    engine
        .level
        .change(actor, |timers: &mut PawnTimers| is_due = count_down(&mut timers.pain_time, delta_time));
    if is_due {
        engine.call_event(actor, events::PAIN_TIMER, ());
    }
    engine
        .level
        .change(actor, |timers: &mut PawnTimers| is_due = count_down(&mut timers.speech_time, delta_time));
    if is_due {
        engine.call_event(actor, events::SPEECH_TIMER, ());
    }
    if engine.level.get::<PawnTimers>(actor).advanced_tactics {
        engine.call_event(actor, events::UPDATE_TACTICS, (delta_time,));
    }
}

/// Counts down the timers of every pawn that has no weapon and no event due, and defers the other pawns.
pub(super) fn run_columns(level: &mut LevelState, delta_time: f32, deferred: &mut Vec<Obj>) {
    let pawns = level.actors.storage.query::<(&mut Dynamic, &mut PawnTimers, &Weapon)>();
    for (dynamic, timers, &weapon) in pawns {
        if dynamic.stages.contains(Stages::PAWN) && !count_quietly(timers, dynamic.kind, weapon, delta_time) {
            dynamic.defer(deferred);
        }
    }
}

/// Counts a pawn's timers down, if that is all that it has to do in this tick. Returns whether it was.
#[inline(always)]
fn count_quietly(timers: &mut PawnTimers, kind: Kind, Weapon(weapon): Weapon, delta_time: f32) -> bool {
    let mut next = *timers;
    let has_event = ai::count_sight_down(&mut next, delta_time)
        || count_down(&mut next.pain_time, delta_time)
        || count_down(&mut next.speech_time, delta_time)
        || next.advanced_tactics;
    let is_quiet = !has_event && weapon.is_none() && !kind.contains(Kind::PLAYER_PAWN);
    if is_quiet {
        *timers = next;
    }
    is_quiet
}

/// Counts `PainTime` or `SpeechTime` down if it is running, and returns whether its event is due.
#[inline]
fn count_down(left: &mut f32, delta_time: f32) -> bool {
    let is_running = *left > 0.0;
    let is_due = is_running && *left - delta_time < COUNTDOWN_THRESHOLD;
    if is_running {
        *left = if is_due { 0.0 } else { *left - delta_time };
    }
    is_due
}
