//! The moments of a game that are worth keeping, with what a player would know them by.

use wandwork_script::property_text;
use wandwork_world::{CapturedFrame, Flash};

use super::Game;
use crate::error::Error;
use crate::persistence::{self, Snapshot};
use crate::state::Playthrough;

/// The moment of a level's entry is taken this many ticks into the level. By then the level's script has made its save
/// on arrival, which would otherwise be made again by whoever resumes the moment.
const ENTRY_TICK: u64 = 5;
/// When more moments than this are waiting to be taken, the oldest are dropped.
const MAX_WAITING_MOMENTS: usize = 16;
/// `LevelInfo`'s default for a title.
const UNTITLED: &str = "Untitled";

/// Why a game has taken a [`Moment`] by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occasion {
    /// A level has begun.
    Entered,
    /// A slot has been loaded.
    Loaded,
    /// Script has saved the game.
    Saved,
    /// The present is about to be left, for another level, a slot, a quick save or an earlier time.
    Leaving,
}

/// A snapshot that play can go on from.
#[derive(Clone)]
#[non_exhaustive]
pub struct Moment {
    /// The game itself.
    pub snapshot: Snapshot,
    /// The level as it was seen, without menus or fades.
    pub picture: CapturedFrame,
    /// The name of the level's map.
    pub map: String,
    /// The level's title, or the map's name if the level has no title.
    pub title: String,
    /// The playthrough that the moment belongs to.
    pub playthrough: Playthrough,
    /// Whether the moment shows the game's title screen.
    pub is_at_title: bool,
    /// The [`Game::losses`] at that time.
    pub losses: Vec<String>,
    /// A slot that was saved after this moment, as the level was being left.
    pub later_save: Option<u32>,
}

impl Game {
    /// From now on, takes a moment on each [`Occasion`]. It keeps the game's [history](Self::keep_history) too.
    pub fn watch_for_moments(&mut self) {
        self.keep_history();
        self.moments.get_or_insert_default();
    }

    /// Removes and returns the moments that the game has taken, oldest first.
    pub fn take_moments(&mut self) -> Vec<(Occasion, Moment)> {
        self.moments.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Takes a moment of the game as it is now. While a level is being left, the moment is of the last tick before that
    /// began, since whoever resumed a later tick would only leave again.
    pub fn moment(&mut self) -> Result<Moment, Error> {
        if persistence::is_settled(&self.engine) {
            return self.present_moment();
        }
        self.last_settled_moment().unwrap_or_else(|| self.present_moment())
    }

    /// Takes a moment of the game as it was this many ticks ago. This needs only the history, so it works after a tick
    /// has panicked.
    pub fn earlier_moment(&self, ticks_ago: u64) -> Result<Moment, Error> {
        let last = self.history.as_ref().and_then(|history| history.segments.back());
        let end = last.map_or(0, |last| last.end());
        self.earlier(end.saturating_sub(ticks_ago))?.present_moment()
    }

    /// What this world lacks because of an absent or damaged mod: classes of actors, and packages with their faults.
    pub fn losses(&self) -> Vec<String> {
        let damaged = self.engine.level.vm.install().damaged_mod_packages();
        damaged.iter().map(ToString::to_string).chain(self.engine.level.map.lost.iter().cloned()).collect()
    }

    /// The playthrough that this game belongs to.
    pub fn playthrough(&self) -> Playthrough {
        self.engine.playthrough
    }

    /// Whether no change of level is under way, so that a [`moment`](Self::moment) is of the present and costs little.
    pub fn is_settled(&self) -> bool {
        persistence::is_settled(&self.engine)
    }

    /// Whether the game is at its title screen.
    pub fn is_at_title(&self) -> bool {
        persistence::is_at_title(&self.engine)
    }

    /// Marks the playthrough as a trial, which counts as nobody's progress. That suits a snapshot that came from
    /// elsewhere.
    pub fn mark_as_trial(&mut self) {
        self.engine.playthrough.is_trial = true;
    }

    fn present_moment(&mut self) -> Result<Moment, Error> {
        let snapshot = persistence::save_level(&mut self.engine, Some(self.ticks))?;
        Ok(self.moment_with(snapshot))
    }

    fn moment_with(&mut self, snapshot: Snapshot) -> Moment {
        let mut picture = self.capture_frame();
        picture.frame.canvas = Default::default();
        picture.frame.flash = Flash::default();
        picture.frame.hides_world = false;
        let (map, info) = (self.map().to_owned(), self.engine.level.map.info);
        let title = property_text(&mut *self.engine, info, "Title");
        Moment {
            snapshot,
            picture,
            title: title
                .filter(|title| !title.is_empty() && title != UNTITLED)
                .unwrap_or_else(|| map.clone()),
            map,
            playthrough: self.playthrough(),
            is_at_title: self.is_at_title(),
            losses: self.losses(),
            later_save: None,
        }
    }

    /// Takes a moment of the latest tick before which no change of level was under way, if the history has such a tick.
    fn last_settled_moment(&self) -> Option<Result<Moment, Error>> {
        let history = self.history.as_ref()?;
        let mut later_save = self.engine.player.saved_slot;
        let next =
            std::iter::once((self.ticks, &history.next)).filter(|_| !persistence::is_settled(&self.engine));
        let (tick, _) = next.chain(history.ticks_newest_first()).find(|(_, tick)| {
            later_save = later_save.or(tick.saved_slot);
            tick.was_settled
        })?;
        let moment = self.earlier(tick).and_then(|mut earlier| earlier.present_moment());
        Some(moment.map(|moment| Moment { later_save, ..moment }))
    }

    /// Takes a moment of the present, if moments are watched for.
    pub(super) fn announce(&mut self, occasion: Occasion) {
        if self.moments.is_some() {
            let moment = self.moment();
            self.add_moment(occasion, moment);
        }
    }

    /// Takes a moment before a jump in time. `snapshot` is of the present, and saves taking another.
    pub(super) fn announce_leaving(&mut self, snapshot: Snapshot) {
        if self.moments.is_some() {
            let moment = if persistence::is_settled(&self.engine) {
                Ok(self.moment_with(snapshot))
            } else {
                self.moment()
            };
            self.add_moment(Occasion::Leaving, moment);
        }
    }

    /// Takes a moment of the level that was just left. The next level is in place already, so the moment comes from the
    /// history.
    pub(super) fn announce_departure(&mut self) {
        if self.moments.is_some()
            && let Some(moment) = self.last_settled_moment()
        {
            self.add_moment(Occasion::Leaving, moment);
        }
    }

    /// Takes a moment if the tick that has just ended saved the game, or was a level's [`ENTRY_TICK`].
    pub(super) fn announce_progress(&mut self, has_saved: bool) {
        if has_saved {
            self.announce(Occasion::Saved);
        }
        if self.engine.level.clock.ticks == ENTRY_TICK && persistence::is_settled(&self.engine) {
            self.announce(if self.engine.level.map.is_loaded { Occasion::Loaded } else { Occasion::Entered });
        }
    }

    fn add_moment(&mut self, occasion: Occasion, moment: Result<Moment, Error>) {
        match (moment, &mut self.moments) {
            (Ok(moment), Some(moments)) => {
                moments.push((occasion, moment));
                moments.drain(..moments.len().saturating_sub(MAX_WAITING_MOMENTS));
            }
            (Err(error), _) => self.engine.level.notice(format!("this moment is not kept: {error}")),
            (Ok(_), None) => {}
        }
    }
}
