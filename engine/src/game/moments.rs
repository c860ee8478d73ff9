//! The moments of a game that are worth keeping, with what a player would know them by.

use wandwork_script::property_text;
use wandwork_world::{CapturedFrame, Flash};

use super::Game;
use crate::error::Error;
use crate::persistence::{self, Snapshot};
use crate::state::Playthrough;

/// A level's entry is taken this many ticks into it. By then its script has made the save that it makes on arrival,
/// which would otherwise be made again by whoever resumes it.
const ENTRY_TICK: u64 = 5;
/// Beyond this many that nobody has taken, the oldest are dropped.
const MOST_WAITING: usize = 16;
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
    /// It is about to be left: for another level, a slot, a quick save or an earlier time.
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
    /// Its map's name.
    pub map: String,
    /// The level's title, or that name if it has none.
    pub title: String,
    /// Whose it is.
    pub playthrough: Playthrough,
    /// Whether it is of the game's title screen.
    pub is_at_title: bool,
    /// Its [`Game::losses`].
    pub losses: Vec<String>,
    /// A slot that was saved later than this, as the level was being left.
    pub later_save: Option<u32>,
}

impl Game {
    /// From now on, takes a moment on each [`Occasion`]. It keeps the game's [history](Self::keep_history) too.
    pub fn watch_for_moments(&mut self) {
        self.keep_history();
        self.moments.get_or_insert_default();
    }

    /// Removes and returns those that it has taken, oldest first.
    pub fn take_moments(&mut self) -> Vec<(Occasion, Moment)> {
        self.moments.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// The game as it is now. While a level is being left it is the last tick before that began, since whoever
    /// resumed a later one would only leave again.
    pub fn moment(&mut self) -> Result<Moment, Error> {
        match persistence::is_settled(&self.engine) {
            true => self.present_moment(),
            false => self.last_settled_moment().unwrap_or_else(|| self.present_moment()),
        }
    }

    /// The game as it was so many ticks ago. It needs only the history, and so can be had after a tick has panicked.
    pub fn earlier_moment(&self, ticks_ago: u64) -> Result<Moment, Error> {
        let end =
            self.history.iter().flat_map(|history| history.segments.back()).map(|last| last.end()).next();
        self.earlier(end.unwrap_or(0).saturating_sub(ticks_ago))?.present_moment()
    }

    /// What this world lacks because of an absent or damaged mod: classes of actors, and packages with their faults.
    pub fn losses(&self) -> Vec<String> {
        let damaged = self.engine.level.vm.install().damaged_mod_packages();
        damaged.iter().map(ToString::to_string).chain(self.engine.level.map.lost.iter().cloned()).collect()
    }

    /// Whose game it is.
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

    /// Says that this is nobody's progress, as with a snapshot that came from elsewhere.
    pub fn mark_as_trial(&mut self) {
        self.engine.playthrough.is_trial = true;
    }

    fn present_moment(&mut self) -> Result<Moment, Error> {
        let snapshot = persistence::save_level(&mut self.engine, Some(self.ticks))?;
        Ok(self.moment_around(snapshot))
    }

    fn moment_around(&mut self, snapshot: Snapshot) -> Moment {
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

    fn last_settled_moment(&self) -> Option<Result<Moment, Error>> {
        let (history, mut later_save) = (self.history.as_ref()?, self.engine.player.saved_slot);
        let next =
            std::iter::once((self.ticks, &history.next)).filter(|_| !persistence::is_settled(&self.engine));
        let (tick, _) = next.chain(history.ticks_newest_first()).find(|(_, tick)| {
            later_save = later_save.or(tick.saved_slot);
            tick.was_settled
        })?;
        let moment = self.earlier(tick).and_then(|mut earlier| earlier.present_moment());
        Some(moment.map(|moment| Moment { later_save, ..moment }))
    }

    pub(super) fn announce(&mut self, occasion: Occasion) {
        if self.moments.is_some() {
            let moment = self.moment();
            self.add_moment(occasion, moment);
        }
    }

    /// `snapshot` is of the present, and spares taking another.
    pub(super) fn announce_leaving(&mut self, snapshot: Snapshot) {
        if self.moments.is_some() {
            let moment = if persistence::is_settled(&self.engine) {
                Ok(self.moment_around(snapshot))
            } else {
                self.moment()
            };
            self.add_moment(Occasion::Leaving, moment);
        }
    }

    /// The next level is in place already, so the one that was left is had from the history.
    pub(super) fn announce_departure(&mut self) {
        if self.moments.is_some()
            && let Some(moment) = self.last_settled_moment()
        {
            self.add_moment(Occasion::Leaving, moment);
        }
    }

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
                moments.drain(..moments.len().saturating_sub(MOST_WAITING));
            }
            (Err(error), _) => self.engine.level.notice(format!("this moment is not kept: {error}")),
            (Ok(_), None) => {}
        }
    }
}
