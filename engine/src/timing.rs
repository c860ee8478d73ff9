//! The clock, and the systems that only count time: `Tick`, state code and its waits, timers, life spans.

use wandwork_script::{Obj, run_state_code};

use crate::actors::{Animation, Kind, LifeSpan, Location, Physics, Region, Status, Timer};
use crate::engine::Engine;
use crate::events;
use crate::variables::{actor, level, pawn};

/// What state code can wait for. Saved games hold these numbers.
pub(crate) mod latent {
    pub(crate) const INTERPOLATION: u32 = 302;
    pub(crate) const SLEEP: u32 = 384;
    pub(crate) const ANIMATION: u32 = 385;
    pub(crate) const MOVE_TO: u32 = 501;
    pub(crate) const MOVE_TOWARD: u32 = 503;
    pub(crate) const STRAFE_TO: u32 = 505;
    pub(crate) const STRAFE_FACING: u32 = 507;
    pub(crate) const TURN_TO: u32 = 509;
    pub(crate) const TURN_TOWARD: u32 = 511;
    pub(crate) const LANDING: u32 = 528;

    pub(crate) fn name(code: u32) -> &'static str {
        match code {
            INTERPOLATION => "FinishInterpolation",
            SLEEP => "Sleep",
            ANIMATION => "FinishAnim",
            MOVE_TO => "MoveTo",
            MOVE_TOWARD => "MoveToward",
            STRAFE_TO => "StrafeTo",
            STRAFE_FACING => "StrafeFacing",
            TURN_TO => "TurnTo",
            TURN_TOWARD => "TurnToward",
            LANDING => "WaitForLanding",
            _ => "None",
        }
    }
}

#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Clock {
    /// Those of the level since it was loaded.
    pub(crate) ticks: u64,
    /// Level time. `TimeSeconds` is its float copy.
    pub(crate) seconds: f64,
    /// The present tick's real seconds, before time dilation.
    pub(crate) real_step: f32,
}

impl Engine {
    /// Returns the level's step. The clock runs even in a pause: HP1's story book is timed by it.
    pub(crate) fn advance_clock(&mut self, real_step: f32) -> f32 {
        let step = real_step * self.read(self.map.info, level::TIME_DILATION);
        let step = if step > 0.0 { step.min(1000.0) } else { 0.0 };
        self.clock = Clock {
            ticks: self.clock.ticks.saturating_add(1),
            seconds: self.clock.seconds + f64::from(step),
            real_step,
        };
        self.write(self.map.info, level::TIME_SECONDS, self.clock.seconds as f32);
        step
    }

    /// The local player gets `PlayerInput` and `PlayerTick` in place of `Tick`.
    #[inline]
    pub(crate) fn send_tick(&mut self, actor: Obj, step: f32) {
        if actor == self.player.pawn {
            self.tick_player(step);
        } else {
            self.send(actor, events::TICK, (step,));
        }
    }

    /// Makes an actor's state code wait. The action is the receiver's, whoever called it.
    pub(crate) fn wait_for(&mut self, actor: Obj, action: u32) {
        self.trace(actor, |_| format!("begins {}", latent::name(action)));
        self.vm.set_latent(actor, action);
    }

    /// Polls the latent action, then runs state code. With no code to resume, an action is never polled.
    pub(crate) fn process_state(&mut self, actor: Obj, step: f32) {
        if !self.vm.has_state_code(actor)
            || self.get::<Status>(actor).role < Status::AUTHORITY && !self.vm.is_state_simulated(actor)
        {
            return;
        }
        let action = self.vm.latent(actor);
        if action != 0 && self.poll(actor, action, step) && self.vm.latent(actor) == action {
            self.trace(actor, |_| format!("finishes {}", latent::name(action)));
            self.vm.set_latent(actor, 0);
        }
        if self.vm.latent(actor) == 0 && self.is_alive(actor) {
            run_state_code(self, actor);
        }
    }

    /// Returns whether the action is over.
    fn poll(&mut self, actor: Obj, action: u32, step: f32) -> bool {
        let count_down = |engine: &mut Self| {
            let left = engine.read(actor, actor::LATENT_FLOAT) - step;
            engine.write(actor, actor::LATENT_FLOAT, left);
            left
        };
        match action {
            latent::SLEEP => count_down(self) < step / 2.0,
            latent::ANIMATION => self.get::<Animation>(actor).is_finished,
            latent::INTERPOLATION => !self.read(actor, actor::IS_INTERPOLATING),
            latent::LANDING if self.get::<Physics>(actor) == Physics::FALLING => {
                if count_down(self) < 0.0 {
                    self.send(actor, events::LONG_FALL, ());
                }
                false
            }
            latent::LANDING => true,
            _ => !self.is(actor, Kind::PAWN) || self.steer(actor, action),
        }
    }

    /// Sends `Timer` once, however many periods have passed.
    pub(crate) fn run_timer(&mut self, actor: Obj, step: f32) {
        let mut is_due = false;
        self.change(actor, |timer: &mut Timer| {
            if timer.period > 0.0 {
                timer.elapsed += step;
                is_due = timer.elapsed >= timer.period;
            }
            if is_due {
                // Retail rounds the count of periods that have passed, so the remainder may be negative.
                timer.elapsed = libm::remainderf(timer.elapsed, timer.period);
                timer.period = if timer.repeats { timer.period } else { 0.0 };
            }
        });
        if is_due {
            self.send(actor, events::TIMER, ());
        }
    }

    /// Destroys an actor whose `LifeSpan` has run out.
    pub(crate) fn expire(&mut self, actor: Obj, step: f32) {
        let LifeSpan(left) = self.get(actor);
        if left == 0.0 {
            return;
        }
        self.set(actor, LifeSpan(left - step));
        if left - step <= 0.0001 {
            self.send(actor, events::EXPIRED, ());
            self.destroy(actor);
        }
    }

    /// The end of a pawn's tick: its weapon, sight, the eyes of a player, pain and speech.
    pub(crate) fn update_pawn(&mut self, actor: Obj, step: f32) {
        if !self.is(actor, Kind::PAWN) {
            return;
        }
        let weapon = self.read(actor, pawn::WEAPON);
        if !weapon.is_none() && self.is_alive(weapon) {
            // With no events, since a carried weapon touches nothing and makes no splash.
            self.set(weapon, self.get::<Location>(actor));
            self.set(weapon, self.get::<Region>(actor));
        }
        self.look_around(actor, step);
        if self.is_player(actor) {
            self.send(actor, events::UPDATE_EYE_HEIGHT, (step,));
        }
        for (countdown, signal) in
            [(pawn::PAIN_TIME, events::PAIN_TIMER), (pawn::SPEECH_TIME, events::SPEECH_TIMER)]
        {
            let left = self.read(actor, countdown);
            if left > 0.0 {
                let is_due = left - step < 0.001;
                self.write(actor, countdown, if is_due { 0.0 } else { left - step });
                if is_due {
                    self.send(actor, signal, ());
                }
            }
        }
        if self.read(actor, pawn::HAS_ADVANCED_TACTICS) {
            self.send(actor, events::UPDATE_TACTICS, (step,));
        }
    }
}
