//! Storing and restoring what is playing, for a snapshot or a change of level.

use std::rc::Rc;

use wandwork_script::Obj;

use super::format::{StoredSound, StoredVoice};
use crate::engine::Engine;
use crate::state::{ActiveVoice, Clip, Music, SongProgress};
use crate::systems::sound;

impl StoredSound {
    /// Drops the voices, since only the music plays on through a change of level.
    pub(crate) fn music_alone(self) -> Self {
        Self { voices: Vec::new(), ..self }
    }
}

pub(super) fn store_sound(engine: &Engine) -> StoredSound {
    let song = |song: &Option<(Rc<Clip>, SongProgress)>| {
        song.as_ref().map(|(clip, at)| (clip.asset.path(), (*at).into()))
    };
    let voices = engine.sound.voices.iter().map(|voice| StoredVoice {
        actor: (!voice.actor.is_none()).then(|| engine.level.vm.object_name(voice.actor)),
        sound: voice.clip.asset.path(),
        channel: voice.channel.into(),
    });
    let Music { current, tail } = &engine.sound.music;
    StoredSound {
        voices: voices.collect(),
        song: song(current),
        tail: song(tail),
        last_id: engine.sound.last_id,
    }
}

/// Restores what was playing. The snapshot's actors must be in place. A sound that the install no longer has is left
/// out.
pub(super) fn restore_sound(engine: &mut Engine, stored: StoredSound) {
    sound::read_sound_settings(engine);
    let voices = stored.voices.into_iter().take(engine.sound.settings.channels).filter_map(|voice| {
        let is_named = |name: &str, actor| engine.level.vm.object_name(actor).eq_ignore_ascii_case(name);
        let actor =
            voice.actor.and_then(|name| engine.level.actors.all().find(|&actor| is_named(&name, actor)));
        let (sound, clip) = named_clip(engine, &voice.sound, "Engine.Sound")?;
        Some(ActiveVoice { actor: actor.unwrap_or_default(), sound, clip, channel: voice.channel.into() })
    });
    engine.sound.voices = voices.collect();
    engine.sound.ended.clear();
    let [current, tail] = [stored.song, stored.tail].map(|song| {
        song.and_then(|(path, at)| Some((named_clip(engine, &path, "Engine.Music")?.1, at.into())))
    });
    engine.sound.music = Music { current, tail };
    engine.sound.last_id = stored.last_id;
}

fn named_clip(engine: &mut Engine, path: &str, class: &str) -> Option<(Obj, Rc<Clip>)> {
    let found = engine.level.vm.find_class(class).and_then(|class| engine.level.vm.find_object(path, class));
    let object = found.map_err(|error| engine.level.vm.report(&error)).ok()?;
    Some((object, sound::load_clip(engine, object)?))
}
