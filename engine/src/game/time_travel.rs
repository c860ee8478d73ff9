//! Takes a debugger backward in time.
//!
//! The game itself never goes back. It finishes its tick, and then waits while copies of it replay the history: first to
//! find the last place where the debugger would have stopped, and then to stop there. When the debugger has run on to the
//! end of the history, the game carries on. So going back changes no hash, and loses no input.

use super::Game;
use crate::debug::Debugger;
use crate::engine::Observation;
use crate::history::Segment;

impl Game {
    /// Stops in the [debugger](crate::Options::debugger), between ticks. Returns when that runs on from here.
    pub fn stop_in_debugger(&mut self) {
        loop {
            self.engine.tell_observer(Observation::Break);
            if !self.follow_debugger() {
                return;
            }
        }
    }

    fn debugger(&self) -> Option<&Debugger> {
        self.options.debugger.as_ref().and_then(|attached| attached.downcast())
    }

    #[inline]
    pub(super) fn prepare_for_debugger(&mut self) {
        if self.history.is_none() && self.debugger().is_some_and(Debugger::has_client) {
            self.keep_history();
        }
    }

    /// Replays something that the debugger has already seen.
    pub(super) fn unobserved(&self, replay: impl FnOnce()) {
        let was_muted = self.debugger().map(|debugger| debugger.mute(true));
        replay();
        if let Some((debugger, was_muted)) = self.debugger().zip(was_muted) {
            debugger.mute(was_muted);
        }
    }

    /// Shows the debugger the past for as long as it stays there. Returns whether it went there at all.
    #[inline]
    pub(super) fn follow_debugger(&mut self) -> bool {
        let Some(debugger) = self.debugger() else { return false };
        let Some(mut from) = debugger.departure() else { return false };
        let present = debugger.enter_past();
        let segments: Vec<&Segment> =
            self.history.iter().flat_map(|it| &it.segments).map(|it| &**it).collect();
        loop {
            debugger.begin_search();
            let first = segments.iter().rposition(|segment| {
                segment.keyframe.tick < from.tick && {
                    self.replay(segment, |tick| tick <= from.tick);
                    debugger.has_found()
                }
            });
            debugger.seek();
            for segment in &segments[first.unwrap_or(0)..] {
                self.replay(segment, |_| debugger.departure().is_none());
            }
            let Some(next) = debugger.departure() else { break };
            from = next;
        }
        debugger.leave_past(present);
        true
    }

    /// Plays a segment again in a copy of the game, for as long as `goes_on` says so of the next tick's number.
    fn replay(&self, segment: &Segment, goes_on: impl Fn(u64) -> bool) {
        if !goes_on(segment.keyframe.tick + 1) {
            return;
        }
        // A keyframe that cannot be read shows the debugger nothing.
        let Ok(mut copy) = self.game_at_keyframe(&segment.keyframe) else { return };
        for (number, tick) in (segment.keyframe.tick + 1..).zip(&segment.ticks) {
            if !goes_on(number) {
                return;
            }
            copy.play_again(tick);
        }
    }
}
