//! A pawn's own work in a tick: its weapon, its sight and its countdowns.

use wandwork_script::Obj;

use super::ai;
use crate::components::{Kind, Location, Region};
use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::pawn;

/// Retail ends `PainTime` and `SpeechTime` when fewer seconds than this are left.
const COUNTDOWN_THRESHOLD: f32 = 0.001;

/// Does the work that retail's `AActor::Tick` adds for a pawn, after physics.
///
/// Writes the `Location` and `Region` of the pawn's `Weapon`, and counts down `SightCounter`, `PainTime` and
/// `SpeechTime`. May raise, in this order: `SeePlayer`, `EnemyNotVisible`, a player's `UpdateEyeHeight`,
/// `PainTimer`, `SpeechTimer` and `UpdateTactics`.
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    if !engine.level.is(actor, Kind::PAWN) {
        return;
    }
    let weapon = engine.level.read(actor, pawn::WEAPON);
    if !weapon.is_none() && engine.level.is_alive(weapon) {
        // The weapon is placed with no events, because a carried weapon touches nothing and makes no splash.
        engine.level.set(weapon, engine.level.get::<Location>(actor));
        engine.level.set(weapon, engine.level.get::<Region>(actor));
    }
    ai::update_sight(engine, actor, delta_time);
    if engine.level.is_player(actor) {
        engine.call_event(actor, events::UPDATE_EYE_HEIGHT, (delta_time,));
    }
    for (countdown, event_id) in
        [(pawn::PAIN_TIME, events::PAIN_TIMER), (pawn::SPEECH_TIME, events::SPEECH_TIMER)]
    {
        let left = engine.level.read(actor, countdown);
        if left > 0.0 {
            let is_due = left - delta_time < COUNTDOWN_THRESHOLD;
            engine.level.write(actor, countdown, if is_due { 0.0 } else { left - delta_time });
            if is_due {
                engine.call_event(actor, event_id, ());
            }
        }
    }
    if engine.level.read(actor, pawn::ADVANCED_TACTICS) {
        engine.call_event(actor, events::UPDATE_TACTICS, (delta_time,));
    }
}
