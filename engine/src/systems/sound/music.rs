//! The music follows the player's `Song`, `SongSection` and `Transition`.

use std::rc::Rc;

use wandwork_script::Obj;

use super::load_clip;
use crate::engine::Engine;
use crate::level::variables::player_sound;
use crate::state::{Clip, Music, SongProgress};

// The values of script's `EMusicTransition`. `MTRAN_Segue`, which is 2, acts as `MTRAN_Instant` does.
const MTRAN_NONE: u8 = 0;
const MTRAN_INSTANT: u8 = 1;
const MTRAN_FADE: u8 = 3;
const MTRAN_FAST_FADE: u8 = 4;
const MTRAN_SLOW_FADE: u8 = 5;

/// The `SongSection` by which script asks for silence.
const SILENT_SECTION: u8 = 255;
/// Retail reports a song's end about this many seconds early, and maps are timed by that (docs/sound.md, "Music").
const EARLY_END: f64 = 0.85;
/// A fade is over when its gain is this low. The value is our choice, and allows for rounding.
const FADED_OUT: f32 = 1e-4;

/// How long retail takes to fade the old song out, or `None` if it stops at once.
fn fade_seconds(transition: u8) -> Option<f32> {
    match transition {
        MTRAN_FADE => Some(1.0),
        MTRAN_FAST_FADE => Some(1.0 / 3.0),
        MTRAN_SLOW_FADE => Some(5.0),
        _ => None,
    }
}

/// Advances the song and its fade by real `seconds`, and starts `Song` once the old one has faded out.
///
/// Writes the player's `bSongFinished`, and `Song` and `Transition` when a fade or a song ends.
pub(super) fn update_music(engine: &mut Engine, seconds: f32) {
    let pawn = engine.player.pawn;
    let transition = engine.level.read(pawn, player_sound::TRANSITION);
    let Music { current, tail } = &mut engine.sound.music;
    for (_, song) in [current.as_mut(), tail.as_mut()].into_iter().flatten() {
        song.position += f64::from(seconds);
    }
    tail.take_if(|(clip, song)| song.position > f64::from(clip.seconds) + EARLY_END);

    let is_faded = current.as_mut().is_none_or(|(_, song)| {
        let lower = |length| song.fade - seconds / length;
        song.fade = if transition == MTRAN_NONE { 1.0 } else { fade_seconds(transition).map_or(0.0, lower) };
        song.fade <= FADED_OUT
    });
    if transition != MTRAN_NONE && is_faded {
        change_song(engine);
        engine.level.write(pawn, player_sound::TRANSITION, MTRAN_NONE);
    }

    let has_percent =
        engine.level.is_alive(pawn) && player_sound::PERCENT_MUSIC_VOLUME(&engine.level.variables).exists();
    let share =
        has_percent.then(|| f32::from(engine.level.read(pawn, player_sound::PERCENT_MUSIC_VOLUME)) / 100.0);
    let is_changing = engine.level.read(pawn, player_sound::TRANSITION) != MTRAN_NONE;
    let Music { current, tail } = &mut engine.sound.music;
    // While the old song fades out, `PercentMusicVolume` already belongs to the new song.
    if !is_changing
        && let Some((_, song)) = current.as_mut()
        && let Some(share) = share
    {
        song.share = share;
    }
    let is_ending = |(clip, song): &mut (Rc<Clip>, SongProgress)| {
        !song.loops && clip.seconds > 0.0 && song.position + EARLY_END >= clip.seconds.into()
    };
    if let Some(ending) = current.take_if(is_ending) {
        *tail = Some(ending);
        // If script has asked for another song meanwhile, its request must stand.
        if !is_changing {
            engine.level.write(pawn, player_sound::SONG, Obj::NONE);
            engine.level.write(pawn, player_sound::TRANSITION, MTRAN_INSTANT);
        }
    }
    engine.level.write(pawn, player_sound::SONG_FINISHED, engine.sound.music.current.is_none());
}

/// Starts the player's `Song`. If that is already playing, it goes on from where it is.
fn change_song(engine: &mut Engine) {
    let pawn = engine.player.pawn;
    let section = engine.level.read(pawn, player_sound::SONG_SECTION);
    let loops = !engine.level.read(pawn, player_sound::DONT_LOOP_SONG);
    let clip =
        load_clip(engine, engine.level.read(pawn, player_sound::SONG)).filter(|_| section != SILENT_SECTION);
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
