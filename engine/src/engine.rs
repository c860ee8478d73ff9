//! The one owner of a game's state, and the one way to raise an event in script.

use std::cell::RefCell;

use wandwork_script::{Arguments, Event, MessageKind, Obj, Progress, Reply, Value, Vm, call};

use crate::level::events::{self, EventId};
use crate::level::{LevelState, LifeState, Map};
use crate::state::{
    Arena, CanvasState, EntryLevel, Player, Playthrough, RenderCache, Session, Sound, TravelInventory,
    TravelState,
};

/// Something that a debugger is told of.
#[derive(Clone, Copy)]
pub(crate) enum Observation {
    /// The tick with this number is about to run.
    Tick(u64),
    /// A system of this name begins, for an actor or for none.
    SystemBegins(&'static str, Obj),
    SystemEnds,
    Script(Progress),
    /// The program wants the game stopped here, between ticks.
    Break,
}

/// A debugger's side of one level. It reads the engine, and must change nothing that the game can see.
pub(crate) trait Observer {
    fn observe(&mut self, engine: &mut Engine, observation: Observation);

    /// The same debugger's side of another level.
    fn successor(&self) -> Box<dyn Observer>;
}

/// All the state of one level and of the run around it. Each level gets a new `Engine`.
///
/// Script can spawn, destroy or move any actor from inside any event. So nothing here stays borrowed across an event:
/// systems copy components out and store them back.
///
/// Only a function that takes `&mut Engine` may run script.
pub(crate) struct Engine {
    pub(crate) level: LevelState,
    pub(crate) player: Player,
    /// The state of arena movement, or `None` with retail movement.
    pub(crate) arena: Option<Arena>,
    pub(crate) canvas: CanvasState,
    pub(crate) sound: Sound,
    pub(crate) travel: TravelState,
    /// What the player carried into this level. A restart gives it back.
    pub(crate) entered_with: TravelInventory,
    pub(crate) entry: EntryLevel,
    pub(crate) playthrough: Playthrough,
    pub(crate) session: Session,
    /// The debugger, if there is one. The level's VM is then debugged.
    pub(crate) observer: Option<Box<dyn Observer>>,
    /// The only state that making a frame changes. Nothing in the simulation reads it.
    pub(crate) render_cache: RefCell<RenderCache>,
}

impl Engine {
    pub(crate) fn new(vm: Vm, map: Map) -> Box<Self> {
        Box::new(Self {
            level: LevelState::new(vm, map),
            player: Player::default(),
            arena: None,
            canvas: CanvasState::default(),
            sound: Sound::default(),
            travel: TravelState::default(),
            entered_with: TravelInventory::default(),
            entry: EntryLevel::default(),
            playthrough: Playthrough::default(),
            session: Session::default(),
            observer: None,
            render_cache: RefCell::default(),
        })
    }

    /// Raises an event. Any actor may have moved or gone by the time this returns.
    ///
    /// No event is raised before play has begun, on an actor that is gone, or if `dropevent` filters it out.
    #[inline]
    pub(crate) fn call_event(
        &mut self,
        object: Obj,
        event_id: EventId,
        arguments: impl Arguments,
    ) -> Option<Reply> {
        self.call_found_event(object, self.level.event(event_id), arguments)
    }

    /// Does as [`call_event`](Self::call_event) does, for an event that the caller has already looked up.
    pub(crate) fn call_found_event(
        &mut self,
        object: Obj,
        event: Event,
        arguments: impl Arguments,
    ) -> Option<Reply> {
        if !self.level.has_begun_play || self.level.actors.record(object).life_state == LifeState::Gone {
            return None;
        }
        if !self.session.event_filters.is_empty()
            && self.session.event_filters.drops(&mut self.level, object, event, arguments)
        {
            return None;
        }
        if self.session.tracer.is_on() {
            self.trace_event(object, event);
        }
        call(self, object, event, arguments)
    }

    /// Raises an event and returns its result, which is zero if no script ran.
    pub(crate) fn call_for_result<T: Value>(
        &mut self,
        object: Obj,
        event_id: EventId,
        arguments: impl Arguments,
    ) -> T {
        self.call_event(object, event_id, arguments).map_or_else(T::zero, |reply| self.level.vm.result(reply))
    }

    /// Tells the debugger, if there is one. Runs no script.
    #[inline(always)]
    pub(crate) fn tell_observer(&mut self, observation: Observation) {
        if self.observer.is_some()
            && let Some(mut observer) = self.observer.take()
        {
            observer.observe(self, observation);
            self.observer = Some(observer);
        }
    }

    /// The observer to give to an engine that is to replace this one.
    pub(crate) fn next_observer(&self) -> Option<Box<dyn Observer>> {
        self.observer.as_ref().map(|observer| observer.successor())
    }

    /// Whether `name`, as typed in a command, means this actor. It may be `Player`, an actor's name or a class's name.
    pub(crate) fn answers_to(&self, actor: Obj, name: &str) -> bool {
        if name.eq_ignore_ascii_case("Player") {
            return actor == self.player.pawn;
        }
        self.level.vm.known_name(name).is_some_and(|class| self.level.vm.is_named_class(actor, class))
            || self.level.vm.object_name(actor).eq_ignore_ascii_case(name)
    }

    /// Logs a line about an actor if that actor is being traced. `what` finishes a sentence that starts with the
    /// actor's name.
    #[inline(always)]
    pub(crate) fn trace(&mut self, actor: Obj, what: impl FnOnce(&LevelState) -> String) {
        if self.session.tracer.is_on() && self.is_followed(actor) {
            let text = format!(
                "tick {}: {} {}",
                self.session.tracer.tick,
                self.level.vm.object_name(actor),
                what(&self.level)
            );
            self.level.vm.diagnostics.say(MessageKind::Event, text);
        }
    }

    #[cold]
    fn is_followed(&mut self, actor: Obj) -> bool {
        let mut is_followed = false;
        for index in 0..self.session.tracer.followed.len() {
            if self.level.is_actor(actor) && self.answers_to(actor, &self.session.tracer.followed[index].0) {
                self.session.tracer.followed[index].1 = true;
                is_followed = true;
            }
        }
        is_followed
    }

    /// Logs an event. A `Tick` with no handler is left out, so that the trace is the same whether or not the actor
    /// sleeps.
    #[cold]
    fn trace_event(&mut self, actor: Obj, event: Event) {
        let is_heard = self.level.vm.handles(actor, event);
        if is_heard || event != self.level.event(events::TICK) {
            let remark = if is_heard { "" } else { " (no handler)" };
            self.trace(actor, |level| format!("gets {}{remark}", level.vm.event_name(event)));
        }
    }
}
