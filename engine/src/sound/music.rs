//! The music follows the player's `Song`, `SongSection` and `Transition`.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use wandwork_script::Obj;
use wandwork_world::sound::Song;

use super::Clip;
use crate::engine::Engine;
use crate::variables::listener;

/// Script's `EMusicTransition`.
const NO_TRANSITION: u8 = 0;
const INSTANT: u8 = 1;
const SILENT_SECTION: u8 = 255;
/// Retail reports a song's end about this many seconds early, and maps are timed by that.
const EARLY_END: f64 = 0.85;

#[derive(Default)]
pub(super) struct Music {
    pub(super) current: Option<(Rc<Clip>, Progress)>,
    /// The last moments of a song that script has been told is over.
    pub(super) tail: Option<(Rc<Clip>, Progress)>,
}

/// All of a song that is no reference. Snapshots store it as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Progress {
    id: u64,
    section: u8,
    loops: bool,
    position: f64,
    /// Falls from 1 to 0 in a transition.
    fade: f32,
    /// From `PercentMusicVolume`.
    share: f32,
}

fn fade_seconds(transition: u8) -> Option<f32> {
    match transition {
        3 => Some(1.0),
        4 => Some(1.0 / 3.0),
        5 => Some(5.0),
        _ => None,
    }
}

impl Engine {
    pub(super) fn update_music(&mut self, seconds: f32) {
        let pawn = self.player.pawn;
        let transition = self.read(pawn, listener::TRANSITION);
        let Music { current, tail } = &mut self.sound.music;
        current.iter_mut().chain(tail.iter_mut()).for_each(|(_, song)| song.position += f64::from(seconds));
        tail.take_if(|(clip, song)| song.position > f64::from(clip.seconds) + EARLY_END);

        let is_faded = current.as_mut().is_none_or(|(_, song)| {
            let lower = |length| song.fade - seconds / length;
            song.fade =
                if transition == NO_TRANSITION { 1.0 } else { fade_seconds(transition).map_or(0.0, lower) };
            song.fade <= 1e-4
        });
        if transition != NO_TRANSITION && is_faded {
            self.change_song();
            self.write(pawn, listener::TRANSITION, NO_TRANSITION);
        }

        let has_percent = self.is_alive(pawn) && listener::MUSIC_PERCENT(&self.variables).exists();
        let share = has_percent.then(|| f32::from(self.read(pawn, listener::MUSIC_PERCENT)) / 100.0);
        let is_changing = self.read(pawn, listener::TRANSITION) != NO_TRANSITION;
        let Music { current, tail } = &mut self.sound.music;
        // While the old song fades, the percentage is already the new one's.
        if let (Some((_, song)), Some(share), false) = (current.as_mut(), share, is_changing) {
            song.share = share;
        }
        let is_ending = |(clip, song): &mut (Rc<Clip>, Progress)| {
            !song.loops && clip.seconds > 0.0 && song.position + EARLY_END >= clip.seconds.into()
        };
        if let Some(ending) = current.take_if(is_ending) {
            *tail = Some(ending);
            // A song that has been asked for meanwhile is not to be lost.
            if !is_changing {
                self.write(pawn, listener::SONG, Obj::NONE);
                self.write(pawn, listener::TRANSITION, INSTANT);
            }
        }
        self.write(pawn, listener::IS_SONG_FINISHED, self.sound.music.current.is_none());
    }

    /// The same song goes on from where it is.
    fn change_song(&mut self) {
        let pawn = self.player.pawn;
        let section = self.read(pawn, listener::SONG_SECTION);
        let loops = !self.read(pawn, listener::PLAYS_SONG_ONCE);
        let clip = self.clip(self.read(pawn, listener::SONG)).filter(|_| section != SILENT_SECTION);
        let old = self.sound.music.current.take();
        self.sound.music.current = clip.map(|clip| {
            // Only a tracker module has sections.
            let section = if clip.seconds > 0.0 { 0 } else { section };
            let song = match old.filter(|(old, song)| old.asset == clip.asset && song.section == section) {
                Some((_, song)) if song.loops && !loops && clip.seconds > 0.0 => {
                    Progress { position: song.position % f64::from(clip.seconds), ..song }
                }
                Some((_, song)) => song,
                None => {
                    Progress { id: self.sound.new_id(), section, loops, position: 0.0, fade: 1.0, share: 1.0 }
                }
            };
            (clip, Progress { loops, fade: 1.0, ..song })
        });
    }

    pub(super) fn heard_songs(&self) -> Vec<Song> {
        let (music, settings) = (&self.sound.music, &self.sound.settings);
        let songs = music.current.iter().chain(&music.tail).map(|(clip, song)| Song {
            id: song.id,
            music: clip.asset.clone(),
            section: song.section,
            position: song.position,
            loops: song.loops,
            gain: (song.fade * settings.music * song.share).clamp(0.0, 1.0) * settings.master,
        });
        songs.collect()
    }
}
