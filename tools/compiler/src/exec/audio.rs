//! `#exec AUDIO IMPORT` and `#exec MUSIC IMPORT`. Each stores its file whole.

use wandwork_world::stored::{Music, NativeData, Sound};

use super::line::Line;
use super::objects::Data;
use super::{Importer, Outcome, name_or_stem};

/// The last package version in which a sound's WAV data itself says whether it loops.
const LAST_VERSION_WITH_WAV_LOOPS: u16 = 69;
const MUSIC_FORMATS: [&str; 6] = ["it", "s3m", "xm", "mod", "mp2", "wav"];

pub(super) fn import_sound(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let file = line.file("FILE")?;
    let mut sound = importer.read(&file, |_, data| {
        let sound = Sound { data, ..Sound::default() };
        // The games hold sounds with no data at all.
        if sound.is_pcm() || is_mpeg(&sound) || sound.data.is_empty() {
            return Ok(sound);
        }
        Err("not a WAV file with 8- or 16-bit PCM samples, nor MPEG layer II".into())
    })?;
    sound.format = importer.writer.name(if is_mpeg(&sound) { "mp2" } else { "wav" });
    sound.words[0] = line.switch("LOOP")?.unwrap_or(sound.loops(LAST_VERSION_WITH_WAV_LOOPS)).into();
    sound.words[1] = is_mpeg(&sound).into();
    sound.words[5] = line.whole("LENGTH")?.unwrap_or(0);
    let data = Data::Native(NativeData::Sound(sound));
    importer.add_asset(line, ("Engine", "Sound"), name_or_stem(line, &file)?, data).map(drop)
}

fn is_mpeg(sound: &Sound) -> bool {
    !sound.data.starts_with(b"RIFF") && sound.duration() > 0.0
}

pub(super) fn import_music(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let file = line.file("FILE")?;
    let extension = file.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    if !MUSIC_FORMATS.contains(&extension.as_str()) {
        return Err(format!("{file}: music has one of the extensions {}", MUSIC_FORMATS.join(", ")).into());
    }
    let (data, length) = (importer.read(&file, |_, data| Ok(data))?, line.whole("LENGTH")?.unwrap_or(0));
    let music = Music { format: importer.writer.name(&extension), data, words: [0, 0, 0, length] };
    let data = Data::Native(NativeData::Music(music));
    importer.add_asset(line, ("Engine", "Music"), name_or_stem(line, &file)?, data).map(drop)
}
