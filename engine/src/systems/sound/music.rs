//! The music follows the player's `Song`, `SongSection` and `Transition`.

use std::rc::Rc;

use wandwork_script::Obj;

use super::load_clip;
use crate::engine::Engine;
use crate::level::variables::listener;
use crate::state::{Clip, Music, SongProgress};

/// Script's `EMusicTransition`.
const NO_TRANSITION: u8 = 0;
const INSTANT: u8 = 1;
const SILENT_SECTION: u8 = 255;
/// Retail reports a song's end about this many seconds early, and maps are timed by that.
const EARLY_END: f64 = 0.85;

fn fade_seconds(transition: u8) -> Option<f32> {
    match transition {
        3 => Some(1.0),
        4 => Some(1.0 / 3.0),
        5 => Some(5.0),
        _ => None,
    }
}

pub(super) fn update_music(engine: &mut Engine, seconds: f32) {
    let pawn = engine.player.pawn;
    let transition = engine.level.read(pawn, listener::TRANSITION);
    let Music { current, tail } = &mut engine.sound.music;
    current.iter_mut().chain(tail.iter_mut()).for_each(|(_, song)| song.position += f64::from(seconds));
    tail.take_if(|(clip, song)| song.position > f64::from(clip.seconds) + EARLY_END);

    let is_faded = current.as_mut().is_none_or(|(_, song)| {
        let lower = |length| song.fade - seconds / length;
        song.fade =
            if transition == NO_TRANSITION { 1.0 } else { fade_seconds(transition).map_or(0.0, lower) };
        song.fade <= 1e-4
    });
    if transition != NO_TRANSITION && is_faded {
        change_song(engine);
        engine.level.write(pawn, listener::TRANSITION, NO_TRANSITION);
    }

    let has_percent =
        engine.level.is_alive(pawn) && listener::MUSIC_PERCENT(&engine.level.variables).exists();
    let share = has_percent.then(|| f32::from(engine.level.read(pawn, listener::MUSIC_PERCENT)) / 100.0);
    let is_changing = engine.level.read(pawn, listener::TRANSITION) != NO_TRANSITION;
    let Music { current, tail } = &mut engine.sound.music;
    // While the old song fades, the percentage is already the new one's.
    if let (Some((_, song)), Some(share), false) = (current.as_mut(), share, is_changing) {
        song.share = share;
    }
    let is_ending = |(clip, song): &mut (Rc<Clip>, SongProgress)| {
        !song.loops && clip.seconds > 0.0 && song.position + EARLY_END >= clip.seconds.into()
    };
    if let Some(ending) = current.take_if(is_ending) {
        *tail = Some(ending);
        // A song that has been asked for meanwhile is not to be lost.
        if !is_changing {
            engine.level.write(pawn, listener::SONG, Obj::NONE);
            engine.level.write(pawn, listener::TRANSITION, INSTANT);
        }
    }
    engine.level.write(pawn, listener::IS_SONG_FINISHED, engine.sound.music.current.is_none());
}

/// The same song goes on from where it is.
fn change_song(engine: &mut Engine) {
    let pawn = engine.player.pawn;
    let section = engine.level.read(pawn, listener::SONG_SECTION);
    let loops = !engine.level.read(pawn, listener::PLAYS_SONG_ONCE);
    let clip =
        load_clip(engine, engine.level.read(pawn, listener::SONG)).filter(|_| section != SILENT_SECTION);
    let old = engine.sound.music.current.take();
    engine.sound.music.current = clip.map(|clip| {
        // Only a tracker module has sections.
        let section = if clip.seconds > 0.0 { 0 } else { section };
        let song = match old.filter(|(old, song)| old.asset == clip.asset && song.section == section) {
            Some((_, song)) if song.loops && !loops && clip.seconds > 0.0 => {
                SongProgress { position: song.position % f64::from(clip.seconds), ..song }
            }
            Some((_, song)) => song,
            None => SongProgress {
                id: engine.sound.new_id(),
                section,
                loops,
                position: 0.0,
                fade: 1.0,
                share: 1.0,
            },
        };
        (clip, SongProgress { loops, fade: 1.0, ..song })
    });
}
