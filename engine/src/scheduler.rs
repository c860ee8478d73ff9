//! The order in which systems run. A scheduler holds no game logic.

use wandwork_script::Obj;

use crate::Error;
use crate::actors::{Owner, Physics, Region, Stages, Status};
use crate::engine::Engine;
use crate::variables::level;

/// The names that [`Options::scheduler`](crate::Options::scheduler) takes. The first is the default.
///
/// `exhaustive` has retail's order, but offers every stage to every actor. It is slower, and exists to
/// show that letting actors sleep changes nothing.
pub const SCHEDULERS: &[&str] = &["retail", "exhaustive"];

#[derive(Clone, Copy, Debug)]
pub(crate) enum Scheduler {
    Retail,
    Exhaustive,
}

/// How far the present tick has got.
#[derive(Default)]
pub(crate) struct Progress {
    /// The first slot not yet visited.
    cursor: usize,
    /// Those put off until their owners have ticked.
    waiting: Vec<Obj>,
    /// What `bTicked` equals once an actor has run. It flips after each tick.
    pub(crate) parity: bool,
}

impl Scheduler {
    pub(crate) fn named(name: &str) -> Result<Self, Error> {
        let index = SCHEDULERS.iter().position(|known| known.eq_ignore_ascii_case(name));
        let unknown =
            || Error::Unknown(format!("there is no scheduler {name}; there are {}", SCHEDULERS.join(", ")));
        index.map(|index| [Self::Retail, Self::Exhaustive][index]).ok_or_else(unknown)
    }

    pub(crate) fn tick(self, engine: &mut Engine, step: f32) {
        match self {
            Self::Retail => tick_level::<false>(engine, step),
            Self::Exhaustive => tick_level::<true>(engine, step),
        }
    }
}

/// Each actor completes its whole tick before the next slot begins, so a later slot sees this frame's
/// cues and positions of an earlier one. An actor spawned meanwhile ticks in the frame of its birth.
fn tick_level<const EXHAUSTIVE: bool>(engine: &mut Engine, step: f32) {
    let pause = Pause::of(engine);
    if pause == Pause::All && is_skipped(engine, engine.player.pawn, pause) {
        engine.read_player_input(step);
    }
    let next_slot = |engine: &Engine| match engine.progress.cursor {
        cursor if EXHAUSTIVE => (cursor < engine.actors.slots().len()).then_some(cursor),
        cursor => engine.actors.next_awake(cursor),
    };
    loop {
        while let Some(slot) = next_slot(engine) {
            engine.progress.cursor = slot + 1;
            visit::<EXHAUSTIVE>(engine, engine.actors.slots()[slot], pause, step);
        }
        engine.progress.cursor = engine.actors.slots().len();
        if !sweep_waiting::<EXHAUSTIVE>(engine, pause, step) {
            break;
        }
    }
    // Only a ring of owners is left.
    for actor in engine.progress.waiting.drain(..) {
        engine.actors.change_record(actor, |record| record.is_waiting = false);
    }
    engine.progress.cursor = 0;
    engine.progress.parity ^= true;
}

#[inline]
fn visit<const EXHAUSTIVE: bool>(engine: &mut Engine, actor: Obj, pause: Pause, step: f32) {
    let stages = if EXHAUSTIVE { Stages::all() } else { engine.actors.record(actor).stages };
    if (pause != Pause::None || stages.contains(Stages::STASIS)) && is_skipped(engine, actor, pause) {
        return;
    }
    if stages.contains(Stages::OWNED) && waits_for_owner(engine, actor, pause) {
        engine.actors.change_record(actor, |record| record.is_waiting = true);
        return engine.progress.waiting.push(actor);
    }
    tick_actor::<EXHAUSTIVE>(engine, actor, step);
}

/// Goes through the waiting actors once, latest first. Returns whether any ticked.
fn sweep_waiting<const EXHAUSTIVE: bool>(engine: &mut Engine, pause: Pause, step: f32) -> bool {
    let count = engine.progress.waiting.len();
    for index in (0..count).rev() {
        let actor = engine.progress.waiting[index];
        if !waits_for_owner(engine, actor, pause) {
            engine.actors.change_record(actor, |record| record.is_waiting = false);
            tick_actor::<EXHAUSTIVE>(engine, actor, step);
        }
    }
    engine.progress.waiting.retain(|&actor| engine.actors.record(actor).is_waiting);
    engine.progress.waiting.len() < count
}

/// Every system checks for itself whether it has work. The mask, which is read afresh after each, only
/// spares asking.
#[inline]
fn tick_actor<const EXHAUSTIVE: bool>(engine: &mut Engine, actor: Obj, step: f32) {
    let mut run = |stage: Stages, system: fn(&mut Engine, Obj, f32)| {
        if (EXHAUSTIVE || engine.actors.record(actor).stages.intersects(stage)) && engine.is_alive(actor) {
            system(engine, actor, step);
        }
    };
    run(Stages::ANIMATE | Stages::CHANNELS, Engine::animate);
    run(Stages::TICK | Stages::PAWN, Engine::send_tick);
    run(Stages::STATE_CODE, Engine::process_state);
    run(Stages::TIMER, Engine::run_timer);
    run(Stages::LIFE_SPAN, Engine::expire);
    run(Stages::PATH, Engine::manage_path);
    run(Stages::PHYSICS, Engine::run_physics);
    run(Stages::PAWN, Engine::update_pawn);
    run(Stages::ROOT_MOTION, Engine::move_with_root);
    run(Stages::EFFECT, Engine::advance_effect);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pause {
    None,
    AllButPlayers,
    All,
}

impl Pause {
    fn of(engine: &Engine) -> Self {
        match () {
            () if !engine.read(engine.map.info, level::PAUSER).is_none() => Self::All,
            () if engine.read(engine.map.info, level::IS_PLAYERS_ONLY) => Self::AllButPlayers,
            () => Self::None,
        }
    }
}

/// Whether it is static, paused, or in stasis where nobody has looked for a while.
fn is_skipped(engine: &Engine, actor: Obj, pause: Pause) -> bool {
    let status = engine.get::<Status>(actor);
    let is_paused = match pause {
        Pause::None => false,
        Pause::AllButPlayers => !status.always_ticks && !engine.is_player(actor),
        Pause::All => !status.always_ticks,
    };
    status.is_static
        || is_paused
        || status.may_rest
            && (status.must_rest || matches!(engine.get(actor), Physics::NONE | Physics::ROTATING))
            && engine.is_forgotten(engine.get::<Region>(actor).number)
}

fn waits_for_owner(engine: &Engine, actor: Obj, pause: Pause) -> bool {
    let Owner(owner) = engine.get(actor);
    engine.is_alive(owner) && !engine.has_ticked(owner) && !is_skipped(engine, owner, pause)
}

impl Engine {
    /// Derived, since an actor that is asleep is not visited to be marked.
    pub(crate) fn has_ticked(&self, actor: Obj) -> bool {
        let record = self.actors.record(actor);
        (record.slot as usize) < self.progress.cursor && !record.is_waiting
    }
}
