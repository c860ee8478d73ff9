//! Leaving one level for another, or for a saved game: the fade, the loading screen, and what a failure does.

use serde::{Deserialize, Serialize};
use wandwork_script::Str;

use super::luggage::Luggage;
use super::{Arrival, StoredLevel, Url, installed_map};
use crate::engine::Engine;
use crate::saving::UserFiles;
use crate::variables::{console, level, player_pawn};
use crate::{Error, events};

/// Real seconds. Retail's loading screen stays up for as long as loading takes, which here is too short to read it.
const LOADING_SCREEN_TIME: f32 = 0.75;

/// How far a change of level has got. The level ticks only in the first two.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Passage {
    #[default]
    None,
    Queued(Destination),
    /// With how bright the picture still is.
    Fading(Destination, f32),
    /// The new level is in place behind its loading screen, for so many more seconds.
    Arriving(f32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Destination {
    url: String,
    /// Whether the present options carry over.
    is_relative: bool,
    keeps_items: bool,
}

impl Engine {
    /// The caller goes on using this level until the tick is over.
    pub(crate) fn queue_travel(&mut self, url: &str, is_relative: bool, keeps_items: bool) {
        if matches!(self.passage, Passage::None | Passage::Queued(_) | Passage::Arriving(_)) {
            self.passage = Passage::Queued(Destination { url: url.to_owned(), is_relative, keeps_items });
        }
    }

    /// After each tick of the level, paused or not.
    pub(crate) fn poll_travel(&mut self, seconds: f32) {
        let info = self.map.info;
        if !self.read(info, level::NEXT_URL).is_none() && self.passage == Passage::None {
            let left = self.read(info, level::NEXT_COUNTDOWN) - seconds;
            self.write(info, level::NEXT_COUNTDOWN, left);
            if left <= 0.0 {
                self.queue_travel(
                    &self.vm.text(self.read(info, level::NEXT_URL)),
                    true,
                    self.read(info, level::NEXT_KEEPS_ITEMS),
                );
            }
        }
        let Passage::Queued(destination) = &self.passage else { return };
        self.passage = Passage::Fading(destination.clone(), self.brightness_of_fade());
        self.write(info, level::PAUSER, Str::NONE);
        self.write(info, level::ACTION, 0);
        self.write(self.player.pawn, player_pawn::SHOWS_MENU, false);
    }

    #[inline]
    pub(crate) fn is_between_levels(&self) -> bool {
        matches!(self.passage, Passage::Fading(..) | Passage::Arriving(_))
    }

    /// Whether a snapshot taken now would stay in this level.
    pub(crate) fn is_settled(&self) -> bool {
        matches!(self.passage, Passage::None | Passage::Arriving(_))
            && self.read(self.map.info, level::NEXT_URL).is_none()
    }

    /// What a tick does between levels, in place of ticking and drawing one.
    pub(crate) fn follow_passage(&mut self, seconds: f32) {
        let fade_time = self.read(self.player.console, console::FADE_OUT_TIME);
        match &mut self.passage {
            Passage::Fading(_, brightness) => {
                *brightness =
                    if fade_time > 0.0 { (*brightness - seconds / fade_time).max(0.0) } else { 0.0 };
                let brightness = *brightness;
                self.set_fade(brightness);
                self.draw(seconds);
            }
            Passage::Arriving(left) if *left > seconds => *left -= seconds,
            _ => {
                self.passage = Passage::None;
                self.press_held_keys_again();
            }
        }
    }

    /// The end of a tick. Once the picture is black, gives the next level's engine, or else plays on.
    #[inline]
    pub(crate) fn arrive(&mut self) -> Option<Box<Self>> {
        let Passage::Fading(destination, 0.0) = &self.passage else { return None };
        let destination = destination.clone();
        self.passage = Passage::None;
        self.travel(&destination).map_err(|error| self.stay(&error)).ok()
    }

    fn brightness_of_fade(&self) -> f32 {
        let fades = self.read(self.player.console, console::DREW_WORLD)
            && self.read(self.player.console, console::FADE_OUT_TIME) > 0.0;
        if fades { self.read(self.player.pawn, player_pawn::FLASH_PLANE)[3].min(1.0) } else { 0.0 }
    }

    fn set_fade(&mut self, brightness: f32) {
        let [red, green, blue, _] = self.read(self.player.pawn, player_pawn::FLASH_PLANE);
        self.write(self.player.pawn, player_pawn::FLASH_PLANE, [red, green, blue, brightness]);
    }

    /// No script checks that a file is there, so the next level is read before anything is given up.
    fn read_destination(&mut self, destination: &Destination) -> Result<Arrival, Error> {
        let (install, changes) = (self.vm.install().clone(), self.vm.setting_changes().0.clone());
        let url = Url::parse(&destination.url);
        if let Some(slot) = UserFiles::slot_of(&url) {
            return Arrival::of_slot(&install, &self.files, &changes, slot);
        }
        let url = url.relative_to(&if destination.is_relative {
            self.map.url.clone()
        } else {
            self.map.url.bare()
        });
        let package = installed_map(&install, &url)?;
        let stored = StoredLevel::read(&package)?;
        Arrival::of_map(&install, changes, package, stored, url)
    }

    fn travel(&mut self, destination: &Destination) -> Result<Box<Self>, Error> {
        let mut arrival = self.read_destination(destination)?;
        let has_loading_screen = self.draw_loading_screen(&arrival.title());
        self.send(self.player.console, events::NOTIFY_LEVEL_CHANGE, ());
        let luggage = match Url::parse(&destination.url).option("Restart") {
            _ if destination.keeps_items => self.pack(),
            Some(_) => self.map.entered_with.clone(),
            None => Luggage::default(),
        };
        let mut next = arrival.begin(Some(self.carry_over()?), &luggage, self.files.clone())?;
        next.succeed(self);
        next.continue_playthrough(self);
        next.player.saved_slot = next.player.saved_slot.or(self.player.saved_slot);
        self.vm.install().release(self.map.package.name());
        next.overlay = std::mem::take(&mut self.overlay);
        next.begin_fade_in();
        if has_loading_screen && next.passage == Passage::None {
            next.passage = Passage::Arriving(LOADING_SCREEN_TIME);
        }
        Ok(next)
    }

    fn stay(&mut self, error: &Error) {
        self.set_fade(1.0);
        self.press_held_keys_again();
        self.write(self.map.info, level::NEXT_URL, Str::NONE);
        self.tell_player(error.to_string());
    }

    /// Takes from the engine before it what belongs to the program, not to the game.
    pub(crate) fn succeed(&mut self, earlier: &mut Self) {
        self.vm.diagnostics.continue_from(std::mem::take(&mut earlier.vm.diagnostics));
        self.tracer = std::mem::take(&mut earlier.tracer);
        self.event_filters.extend(earlier.event_filters.lines());
        self.continue_profile(earlier);
        self.use_arena_movement(earlier.arena.is_some());
        self.sound.jumps = earlier.sound.jumps;
        self.player.wants_exit |= earlier.player.wants_exit;
        self.player.requests.append(&mut earlier.player.requests);
    }
}
