//! Telling what happens to chosen actors, in the order that it happens.

use glam::Vec3;
use wandwork_script::{Event, MessageKind, Obj};

use crate::collision::Hit;
use crate::engine::Engine;

#[derive(Default)]
pub(crate) struct Tracer {
    followed: Vec<String>,
    /// Counted from 1.
    pub(crate) tick: u64,
}

impl Tracer {
    #[inline(always)]
    pub(crate) fn is_on(&self) -> bool {
        !self.followed.is_empty()
    }

    pub(crate) fn follow(&mut self, name: &str) {
        self.followed.push(name.trim().to_owned());
    }
}

impl Engine {
    /// `what` finishes a sentence that starts with the actor's name.
    #[inline(always)]
    pub(crate) fn trace(&mut self, actor: Obj, what: impl FnOnce(&Self) -> String) {
        if self.tracer.is_on() && self.is_followed(actor) {
            let text = format!("tick {}: {} {}", self.tracer.tick, self.vm.object_name(actor), what(self));
            self.vm.diagnostics.say(MessageKind::Event, text);
        }
    }

    #[cold]
    fn is_followed(&self, actor: Obj) -> bool {
        self.is_actor(actor) && self.tracer.followed.iter().any(|name| self.answers_to(actor, name))
    }

    /// `Tick` is left out where it would run nothing, so that sleeping makes no difference here either.
    #[cold]
    pub(crate) fn trace_event(&mut self, actor: Obj, event: Event) {
        let is_heard = self.vm.handles(actor, event);
        if is_heard || event != self.event(crate::events::TICK) {
            let remark = if is_heard { "" } else { " (no handler)" };
            self.trace(actor, |engine| format!("gets {}{remark}", engine.vm.event_name(event)));
        }
    }

    #[cold]
    pub(crate) fn trace_move(&mut self, actor: Obj, way: Vec3, blocked: Option<Hit>) {
        self.trace(actor, |engine| {
            let end = engine.location(actor) + way * blocked.map_or(1.0, |hit| hit.time);
            let obstacle = blocked.map(|Hit { time, normal, actor, .. }| {
                format!(", stopped at {time:.4} by {} with normal {normal:.3}", engine.vm.object_name(actor))
            });
            format!("moves by {way:.2} to {end:.2}{}", obstacle.unwrap_or_default())
        });
    }
}
