//! Adding to a game's history as the game is played. `rewind.rs` goes back in that history.

use super::Game;
use crate::error::Error;
use crate::history::{History, Origin, SECONDS_KEPT, Tick};
use crate::input::Entry;
use crate::persistence;

impl Game {
    /// From now on, keeps the last five minutes, so that the game can [`rewind`](Self::rewind) and
    /// [`undo`](Self::undo). It costs a snapshot every second or so, and changes nothing that the game does.
    pub fn keep_history(&mut self) {
        if self.history.is_none() {
            self.log_files();
            self.history = Some(History::default());
            self.begin_segment(Origin::Jump);
            self.log_files();
        }
    }

    /// Hands what the slots' files have given to the recording and the history.
    pub(crate) fn log_files(&mut self) {
        if self.history.is_none() && self.recorder.is_none() {
            return;
        }
        let journal = self.engine.session.files.take_journal();
        if let Some(recorder) = self.recorder.as_mut().filter(|recorder| recorder.notes_files) {
            for event in &journal.events {
                recorder.add(&Entry::File(event.clone()));
            }
        }
        let Some(history) = &mut self.history else { return };
        history.next.files.extend(journal.events);
        if let Some(undo) = history.undo.last_mut() {
            for (name, old) in journal.overwritten {
                undo.overwritten.entry(name).or_insert(old);
            }
        }
        if !journal.replaced.is_empty()
            && let Some(last) = history.last_mut()
        {
            let tick = last.end();
            last.replaced.extend(journal.replaced.into_iter().map(|replaced| (tick, replaced)));
        }
    }

    /// Adds the tick that has just ended to the history. It must follow the change of level that the tick may have
    /// ended with.
    pub(crate) fn end_tick_of_history(&mut self, has_travelled: bool) {
        let saved_slot = self.engine.player.saved_slot.take();
        let Some(history) = &mut self.history else { return };
        let next = Tick { was_settled: persistence::is_settled(&self.engine), ..Tick::default() };
        let ended = Tick { saved_slot, ..std::mem::replace(&mut history.next, next) };
        // An undo expires, so that a stray key cannot take back an hour of play.
        history.undo.retain_mut(|undo| {
            undo.seconds_played_since += ended.length();
            undo.seconds_played_since < SECONDS_KEPT
        });
        if let Some(last) = history.last_mut() {
            last.ticks.push(ended);
        }
        let wants_keyframe = history.wants_keyframe(self.engine.level.actors.slots().len());
        if has_travelled {
            self.announce_departure();
            self.begin_segment(Origin::Travel(self.map().to_owned()));
        } else if wants_keyframe {
            self.begin_segment(Origin::Play);
        }
        self.announce_progress(saved_slot.is_some() && !has_travelled);
    }

    /// Keeps the present as an undo and as a moment, so that the rewind or quick load which follows loses nothing.
    pub(crate) fn prepare_to_leave(&mut self) -> Result<(), Error> {
        self.log_files();
        let Some(history) = &mut self.history else { return Ok(()) };
        let snapshot = persistence::save_level(&mut self.engine, Some(self.ticks))?;
        let keyframe = history.keyframe(self.ticks, snapshot.clone(), &self.engine.level);
        history.push_undo(keyframe, self.engine.session.files.earlier());
        self.announce_leaving(snapshot);
        Ok(())
    }

    /// Starts a new segment after a quick load, since no ticks lead to the loaded state.
    pub(crate) fn note_jump(&mut self) {
        self.begin_segment(Origin::Jump);
    }

    /// Takes a keyframe. If that fails, the history is dropped and the player is told.
    pub(super) fn begin_segment(&mut self, origin: Origin) {
        let Some(history) = &mut self.history else { return };
        history.next = Tick { was_settled: persistence::is_settled(&self.engine), ..Tick::default() };
        match persistence::save_level(&mut self.engine, Some(self.ticks)) {
            Ok(snapshot) => {
                let keyframe = history.keyframe(self.ticks, snapshot, &self.engine.level);
                history.push(keyframe, origin);
            }
            Err(error) => {
                history.segments.clear();
                self.engine.level.notice(format!("the game cannot be rewound: {error}"));
            }
        }
    }
}
