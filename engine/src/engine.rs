//! The one owner of a game's state, and the one way to raise an event in script.

use std::cell::RefCell;

use wandwork_script::{Arguments, Event, MessageKind, Obj, Reply, Value, Vm, call};

use crate::level::events::{self, EventId};
use crate::level::{LevelState, LifeState, Map};
use crate::state::{
    Arena, CanvasState, EntryLevel, Player, Playthrough, RenderCache, Session, Sound, TravelInventory,
    TravelState,
};

/// Script can spawn, destroy or move any actor from inside any event. So nothing here is borrowed
/// across one: systems copy components out and store them back.
///
/// Only a function that takes `&mut Engine` may run script.
pub(crate) struct Engine {
    pub(crate) level: LevelState,
    pub(crate) player: Player,
    /// Only with arena movement.
    pub(crate) arena: Option<Arena>,
    pub(crate) canvas: CanvasState,
    pub(crate) sound: Sound,
    pub(crate) travel: TravelState,
    /// What the player carried into this level, and so has again after a restart.
    pub(crate) entered_with: TravelInventory,
    pub(crate) entry: EntryLevel,
    pub(crate) playthrough: Playthrough,
    pub(crate) session: Session,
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
            render_cache: RefCell::default(),
        })
    }

    /// Raises an event. Any actor may have moved or gone by the time this returns.
    #[inline]
    pub(crate) fn call_event(
        &mut self,
        object: Obj,
        event_id: EventId,
        arguments: impl Arguments,
    ) -> Option<Reply> {
        self.call_found_event(object, self.level.event(event_id), arguments)
    }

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

    /// Raises an event and returns its result, or zero.
    pub(crate) fn call_for_result<T: Value>(
        &mut self,
        object: Obj,
        event_id: EventId,
        arguments: impl Arguments,
    ) -> T {
        self.call_event(object, event_id, arguments).map_or_else(T::zero, |reply| self.level.vm.result(reply))
    }

    /// Whether a person means this actor by `Player`, by a name, or by a class.
    pub(crate) fn answers_to(&self, actor: Obj, name: &str) -> bool {
        if name.eq_ignore_ascii_case("Player") {
            return actor == self.player.pawn;
        }
        self.level.vm.known_name(name).is_some_and(|class| self.level.vm.is_named_class(actor, class))
            || self.level.vm.object_name(actor).eq_ignore_ascii_case(name)
    }

    /// `what` finishes a sentence that starts with the actor's name.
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
    fn is_followed(&self, actor: Obj) -> bool {
        self.level.is_actor(actor)
            && self.session.tracer.followed.iter().any(|name| self.answers_to(actor, name))
    }

    /// `Tick` is left out where it would run nothing, so that sleeping makes no difference here either.
    #[cold]
    fn trace_event(&mut self, actor: Obj, event: Event) {
        let is_heard = self.level.vm.handles(actor, event);
        if is_heard || event != self.level.event(events::TICK) {
            let remark = if is_heard { "" } else { " (no handler)" };
            self.trace(actor, |level| format!("gets {}{remark}", level.vm.event_name(event)));
        }
    }
}
