//! What a snapshot keeps of the sound: plain data, with names for references.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use wandwork_script::Obj;

use super::Clip;
use super::music::{Music, Progress};
use super::voices::{Channel, Playing};
use crate::engine::Engine;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredSound {
    voices: Vec<StoredVoice>,
    song: Option<(String, Progress)>,
    tail: Option<(String, Progress)>,
    last_id: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredVoice {
    actor: Option<String>,
    sound: String,
    channel: Channel,
}

impl StoredSound {
    /// What plays on through a change of level.
    pub(crate) fn music_alone(self) -> Self {
        Self { voices: Vec::new(), ..self }
    }
}

impl Engine {
    pub(crate) fn store_sound(&self) -> StoredSound {
        let song =
            |song: &Option<(Rc<Clip>, Progress)>| song.as_ref().map(|(clip, at)| (clip.asset.path(), *at));
        let voices = self.sound.voices.iter().map(|voice| StoredVoice {
            actor: (!voice.actor.is_none()).then(|| self.vm.object_name(voice.actor)),
            sound: voice.clip.asset.path(),
            channel: voice.channel,
        });
        let Music { current, tail } = &self.sound.music;
        StoredSound {
            voices: voices.collect(),
            song: song(current),
            tail: song(tail),
            last_id: self.sound.last_id,
        }
    }

    /// Once the snapshot's actors are in place. What the install no longer has is left out.
    pub(crate) fn restore_sound(&mut self, stored: StoredSound) {
        self.read_sound_settings();
        let voices = stored.voices.into_iter().take(self.sound.settings.channels).filter_map(|voice| {
            let is_named = |name: &str, actor| self.vm.object_name(actor).eq_ignore_ascii_case(name);
            let actor = voice.actor.and_then(|name| self.actors.all().find(|&actor| is_named(&name, actor)));
            let (sound, clip) = self.named_clip(&voice.sound, "Engine.Sound")?;
            Some(Playing { actor: actor.unwrap_or_default(), sound, clip, channel: voice.channel })
        });
        self.sound.voices = voices.collect();
        self.sound.ended.clear();
        let [current, tail] = [stored.song, stored.tail]
            .map(|song| song.and_then(|(path, at)| Some((self.named_clip(&path, "Engine.Music")?.1, at))));
        self.sound.music = Music { current, tail };
        self.sound.last_id = stored.last_id;
    }

    fn named_clip(&mut self, path: &str, class: &str) -> Option<(Obj, Rc<Clip>)> {
        let found = self.vm.find_class(class).and_then(|class| self.vm.find_object(path, class));
        let object = found.map_err(|error| self.vm.report(&error)).ok()?;
        Some((object, self.clip(object)?))
    }
}
