//! Going back in a game's history: rewinding, undoing, and looking back.

use std::sync::Arc;

use wandwork_script::{Changes, Diagnostics, MessageKind};
use wandwork_world::CapturedFrame;

use super::Game;
use super::moments::Occasion;
use crate::engine::Engine;
use crate::error::Error;
use crate::history::{History, Keyframe, Origin, Segment, Tick};
use crate::input::Entry;
use crate::options::Options;
use crate::persistence::{self, Save};
use crate::state::{Jump, UserFiles};
use crate::systems::input;

/// A sum of steps may fall short of a round number of seconds by this much.
const ROUNDING: f64 = 1e-4;

/// How the game looked a while ago.
#[derive(Clone)]
#[non_exhaustive]
pub struct Glimpse {
    /// The count of ticks to [`rewind`](Game::rewind) by in order to be there.
    pub ticks_ago: u64,
    /// The same distance in real seconds.
    pub seconds_ago: f64,
    /// What was drawn then.
    pub picture: CapturedFrame,
}

impl Game {
    /// Goes back by so many ticks, or as far as it can. The settings, the screen and the keys that are down stay as
    /// they are now. The game finds its slots as they were then, though their files are not changed.
    pub fn rewind(&mut self, ticks: u64) -> Result<(), Error> {
        self.go_back(ticks)?;
        self.record(&Entry::Back(ticks));
        Ok(())
    }

    /// Takes back the last [`rewind`](Self::rewind) or [`restore`](Self::restore), and all that was played since, unless
    /// that is over five minutes.
    pub fn undo(&mut self) -> Result<(), Error> {
        self.take_back()?;
        self.record(&Entry::Undo);
        Ok(())
    }

    /// How often the game has gone to another time, by a rewind, a restore or an undo, or has been reloaded.
    pub fn jumps(&self) -> u32 {
        self.engine.session.jumps
    }

    /// The count to [`rewind`](Self::rewind) by for so many real seconds, or for as many as are kept.
    pub fn ticks_in_last(&self, seconds: f64) -> u64 {
        let Some(history) = &self.history else { return 0 };
        let mut left = seconds;
        let mut count = 0;
        let mut ticks = history.ticks_newest_first();
        while left > ROUNDING
            && let Some((_, tick)) = ticks.next()
        {
            left -= tick.length();
            count += 1;
        }
        count
    }

    /// The real seconds that so many of the last ticks took.
    pub fn seconds_in_last(&self, ticks: u64) -> f64 {
        let all = self.history.iter().flat_map(History::ticks_newest_first);
        all.take(ticks as usize).map(|(_, tick)| tick.length()).sum()
    }

    /// Some frames from just before so many ticks ago, `stride` ticks apart and the newest last. It is empty where the
    /// history begins. The game itself does not change.
    pub fn look_back(&self, ticks_ago: u64, stride: u64) -> Result<Vec<Glimpse>, Error> {
        let history = self.history.as_ref().ok_or(Error::NoHistory)?;
        // A keyframe is passed over, since the HUD is drawn by a tick.
        let span = |segment: &Segment| {
            (segment.keyframe.tick + 1, segment.end().min(self.ticks.saturating_sub(ticks_ago)))
        };
        let Some(segment) = history.segments.iter().rfind(|segment| span(segment).0 < span(segment).1) else {
            return Ok(Vec::new());
        };
        let (first, end) = span(segment);
        let mut glimpses = Vec::new();
        let mut earlier = self.game_at_keyframe(&segment.keyframe)?;
        for (number, tick) in (first..end).zip(&segment.ticks) {
            self.unobserved(|| earlier.play_again(tick));
            if number == first || (end - 1 - number).is_multiple_of(stride.max(1)) {
                let ticks_ago = self.ticks - number;
                glimpses.push(Glimpse {
                    ticks_ago,
                    seconds_ago: self.seconds_in_last(ticks_ago),
                    picture: earlier.capture_frame(),
                });
            }
        }
        Ok(glimpses)
    }

    /// Carries out the rewind or the undo that a console command has asked for, if any.
    pub(crate) fn follow_jump(&mut self) {
        let Some(jump) = self.engine.player.jump.take() else { return };
        let outcome = match jump {
            Jump::Rewind(seconds) => {
                let ticks = self.ticks_in_last(seconds);
                let seconds = self.seconds_in_last(ticks);
                self.go_back(ticks).map(|()| format!("went back {seconds:.1} s"))
            }
            Jump::Undo => self.take_back().map(|()| "undone".to_owned()),
        };
        let text = outcome.unwrap_or_else(|error| error.to_string());
        self.engine.level.vm.diagnostics.say(MessageKind::Notice, text);
    }

    fn go_back(&mut self, ticks: u64) -> Result<(), Error> {
        let history = self.history.as_ref().ok_or(Error::NoHistory)?;
        let oldest = history.segments.front().ok_or(Error::NoHistory)?.keyframe.tick;
        let tick = self.ticks.saturating_sub(ticks).max(oldest);
        let mut earlier = self.earlier(tick)?;
        // Ticks are played again under the settings and the code that they had, but nobody means to rewind an option or
        // a reload.
        let (settings, install) = (self.engine.level.vm.setting_changes().0, self.engine.level.vm.install());
        let is_outdated = earlier.engine.level.vm.setting_changes().0 != settings
            || !Arc::ptr_eq(earlier.engine.level.vm.install(), install);
        if is_outdated {
            let snapshot = persistence::save_level(&mut earlier.engine, Some(tick))?;
            let keyframe = history.keyframe(tick, snapshot, &earlier.engine.level).on(install);
            earlier.engine = self.engine_at(&keyframe, Some(settings.clone()))?;
        }
        self.prepare_to_leave()?;
        let mut files = self.engine.session.files.earlier();
        if let Some(history) = &mut self.history {
            history.cut(tick, &mut files);
        }
        self.engine.session.files.set_earlier(files);
        self.take_over(earlier);
        if is_outdated {
            self.begin_segment(Origin::Jump);
        }
        Ok(())
    }

    fn take_back(&mut self) -> Result<(), Error> {
        let history = self.history.as_ref().ok_or(Error::NoHistory)?;
        let undo = history.undo.last().ok_or(Error::NothingToUndo)?;
        let keyframe = undo.keyframe.clone().on(self.engine.level.vm.install());
        let engine = self.engine_at(&keyframe, Some(self.engine.level.vm.setting_changes().0.clone()))?;
        let earlier = Self::from_engine(engine, &self.options, undo.keyframe.tick)?;
        self.log_files();
        self.announce(Occasion::Leaving);
        if let Some(history) = &mut self.history
            && let Some(undo) = history.undo.pop()
        {
            history.segments = undo.segments;
            if let Err(cause) = self.engine.session.files.put_back(&undo.overwritten) {
                self.engine.level.notice(cause);
            }
            // Putting a file back is no part of the game's past.
            self.engine.session.files.take_journal();
            self.engine.session.files.set_earlier(undo.files);
        }
        self.take_over(earlier);
        self.begin_segment(Origin::Jump);
        Ok(())
    }

    /// Continues from the state of `other`, a game of another time. The session, the screen and the keys stay those of
    /// this run.
    fn take_over(&mut self, other: Self) {
        let Self { mut engine, scheduler, ticks, .. } = other;
        // The other game's messages were delivered when its ticks were first played.
        engine.level.vm.diagnostics = Diagnostics::default();
        engine.session.wants_exit = false;
        engine.player.saved_slot = None;
        engine.session.requests.clear();
        persistence::use_files(&mut engine, self.engine.session.files.clone());
        for event in input::input_to_catch_up(&engine, &self.engine).into_iter().rev() {
            self.input.push_front(event);
        }
        persistence::hand_over_session(&mut engine, &mut self.engine);
        engine.session.jumps += 1;
        self.engine = engine;
        self.scheduler = scheduler;
        self.ticks = ticks;
        if let Some(history) = &mut self.history {
            history.next = Tick { was_settled: persistence::is_settled(&self.engine), ..Tick::default() };
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.note_going_back();
        }
    }

    /// Loads a keyframe into a new engine. That engine has no user folder, so nothing that it writes is kept.
    fn engine_at(&self, keyframe: &Keyframe, settings: Option<Changes>) -> Result<Box<Engine>, Error> {
        let save = Save::parse_snapshot(self.map(), keyframe.snapshot.to_bytes())?;
        let scenery = keyframe.scenery.borrow().clone();
        let engine = persistence::resume(
            &keyframe.install,
            UserFiles::default(),
            settings,
            save,
            scenery,
            self.engine.next_observer(),
        )?;
        keyframe.scenery.replace(engine.level.map.scenery.clone());
        Ok(engine)
    }

    /// Makes a separate game, in which the ticks after a keyframe can be played again.
    pub(super) fn game_at_keyframe(&self, keyframe: &Keyframe) -> Result<Self, Error> {
        Self::from_engine(
            self.engine_at(keyframe, None)?,
            &Options { strict: false, debugger: None, ..self.options.clone() },
            keyframe.tick,
        )
    }

    /// Makes a separate game in the state that this game had after this count of ticks.
    pub(super) fn earlier(&self, tick: u64) -> Result<Self, Error> {
        let history = self.history.as_ref().ok_or(Error::NoHistory)?;
        let segment = &history.segments[history.segment_at(tick).ok_or(Error::NoHistory)?];
        let mut earlier = self.game_at_keyframe(&segment.keyframe)?;
        for tick in segment.ticks.iter().take((tick - segment.keyframe.tick) as usize) {
            self.unobserved(|| earlier.play_again(tick));
        }
        Ok(earlier)
    }

    pub(super) fn play_again(&mut self, tick: &Tick) {
        for event in &tick.files {
            self.engine.session.files.expect(event.clone());
        }
        for entry in &tick.entries {
            match entry {
                Entry::Now(line) => _ = self.command(line),
                Entry::Input(event) => self.input(event.clone()),
                _ => {}
            }
        }
        self.tick(tick.length() as f32);
        self.engine.player.jump = None;
    }
}
