//! Voices, ambient sounds and music, as script and a mixer see them.

use std::sync::{Arc, LazyLock};

use glam::vec3;
use wandwork_builder::{Assets, Brush, Map};
use wandwork_engine::{Game, Options};
use wandwork_package::{Install, ObjectFlags, ObjectRef, Package, PackageWriter};
use wandwork_world::sound::Voice;
use wandwork_world::stored::Sound;

/// The master gain at the shipped volume of 200: 0.984 · (⌊127 · 200 / 255⌋ / 128)².
const MASTER: f32 = 0.5886;
const STEP: f32 = 1.0 / 64.0;

const EAR: &str = "class Ear extends PlayerPawn;
    event PlayerTick(float DeltaTime);
    event PlayerCalcView(out Actor Viewer, out vector Place, out rotator Facing);";
const RULES: &str = "class Rules extends GameInfo;
    event PlayerPawn Login(string Portal, string Options, out string Error, class<PlayerPawn> SpawnClass)
    { local Ear Found; foreach AllActors(class'Ear', Found) return Found; }";
const BELL: &str = "class Bell extends Actor;
    function Sound Named(string Text) { return Sound(DynamicLoadObject(Text, class'Sound', true)); }
    function Ring() { PlaySound(Named(\"Tones.Second\")); }
    function Play(string Text, ESoundSlot Slot, float Volume, bool bYields, float Radius, float Pitch)
    { PlaySound(Named(\"Tones.\" $ Text), Slot, Volume, bYields, Radius, Pitch); }
    function Stop(string Text, ESoundSlot Slot) { StopSound(Named(\"Tones.\" $ Text), Slot); }
    function bool Tune(ESoundParam Which, float Value, ESoundSlot Slot) { return ModifySound(Which, Value,, Slot); }
    function float Length(string Text) { return GetSoundDuration(Named(Text)); }
    function Hum(string Text) { AmbientSound = Named(\"Tones.\" $ Text); }
    function Deliver() { Level.PawnList.ClientHearSound(self, 10, Named(\"Tones.Second\"), Location, vect(50,1000,200)); }
    function Cue(string Text, EMusicTransition How)
    { Ear(Level.PawnList).ClientSetMusic(Music(DynamicLoadObject(\"Tones.\" $ Text, class'Music', true)), 0, 0, How); }";

/// The listener is at the origin, facing along X. A wall stands 100 units behind the listener.
static INSTALL: LazyLock<Arc<Install>> = LazyLock::new(|| {
    let mut files = wandwork_demo::base();
    let ini = "[Engine.Engine]\nAudioDevice=Mixer\n[Mixer]\nSoundVolume=200\nMusicVolume=128\nAmbientFactor=0.7\n\
        EffectsChannels=16\nUseDigitalMusic=False";
    files.retain(|(path, _)| path != "System/Default.ini");
    files.push(("System/Default.ini".into(), ini.into()));
    let mut tones = Assets::new("Tones");
    for (name, samples, loops) in [("Second", 1000, false), ("Click", 10, false), ("Drone", 500, true)] {
        tones.sound(name, 1000, &vec![9000; samples], loops).unwrap();
    }
    tones.music("March", 1000, &[9000; 3000]).unwrap().music("Waltz", 1000, &[9000; 3000]).unwrap();
    files.extend([("Sounds/Tones.uax".into(), tones.finish()), ("Sounds/Speech.uax".into(), speech())]);
    let install = Install::from_files(files);
    crate::support::add_scripts(&install, "Hearing", &[EAR, RULES, BELL]);
    let mut map = Map::new("Hall");
    map.subtract(Brush::cuboid([-4096.0; 3], [4096.0; 3]));
    map.add(Brush::cuboid([-110.0, -500.0, -500.0], [-100.0, 500.0, 500.0]));
    map.place("Hearing.Ear", [0.0; 3]);
    map.place("Hearing.Bell", [500.0, 0.0, 0.0]);
    install.add(Package::parse("Hall.unr", map.build(&install).unwrap()).unwrap());
    install.into()
});

/// 100 frames of mono MPEG-2 layer II at 22,050 Hz and 64 kbit/s, with and without a count of decoded bytes.
fn speech() -> Vec<u8> {
    let mut writer = PackageWriter::new();
    let class = writer.import_class("Engine", "Sound");
    let mut frame = vec![0xff, 0xf5, 0x80, 0xc0];
    frame.resize(417, 0);
    for (name, decoded_bytes) in [("Counted", 230_400), ("Uncounted", 0), ("Trimmed", 44_100)] {
        let object = writer.export(class, ObjectRef::NONE, name, ObjectFlags::LOADED | ObjectFlags::PUBLIC);
        let words = [0, 1, 0, 0, 0, decoded_bytes, 0];
        let sound = Sound { format: writer.name("mp2"), data: frame.repeat(100), words };
        let mut body = writer.body();
        body.tags(&[]);
        body.write(&sound);
        writer.set_body(object, body);
    }
    writer.finish()
}

struct Hall(Game);

impl Hall {
    fn new() -> Self {
        let mut options = Options::default();
        (options.map, options.long_first_ticks) = (Some("Hall?Game=Hearing.Rules".into()), false);
        let mut hall = Self(Game::start(INSTALL.clone(), &options).unwrap());
        hall.run("call Player.SetPhysics PHYS_None");
        hall.tick(1);
        hall
    }

    /// Runs commands that are separated by semicolons, and returns what the last one printed.
    fn run(&mut self, lines: &str) -> String {
        lines.split(';').map(|line| self.0.command(line.trim()).unwrap()).fold(String::new(), |_, last| last)
    }

    /// Runs some ticks, and returns the voices that are still playing.
    fn tick(&mut self, ticks: usize) -> Vec<Voice> {
        (0..ticks).for_each(|_| self.0.tick(STEP));
        self.0.sound().voices.into_iter().filter(|voice| !voice.has_ended).collect()
    }

    fn names(&mut self, ticks: usize) -> Vec<String> {
        self.tick(ticks).iter().map(|voice| voice.sound.name().to_owned()).collect()
    }

    fn player(&mut self, field: &str) -> String {
        self.0.watch(&format!("Player.{field}")).unwrap().remove(0).1
    }

    fn songs(&mut self, ticks: usize) -> Vec<(String, f32, f64)> {
        self.tick(ticks);
        let songs = self.0.sound().songs.into_iter();
        let share = |gain: f32| (gain / (MASTER * 128.0 / 255.0) * 100.0).round() / 100.0;
        songs.map(|song| (song.music.name().to_owned(), share(song.gain), song.position)).collect()
    }
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.001, "{found} is not {expected}");
}

/// Plays a sound at a place, and returns its voice if it is heard.
fn heard_from(place: &str, arguments: &str) -> Option<Voice> {
    let mut hall = Hall::new();
    hall.run(&format!("teleport Bell {place}; call Bell.Play Second SLOT_Talk {arguments}"));
    hall.tick(1).pop()
}

#[test]
fn sound_durations_are_exact_with_no_device() {
    let mut hall = Hall::new();
    let lengths = [("Speech.Counted", 5.2245), ("Speech.Uncounted", 5.2245), ("Speech.Trimmed", 1.0)];
    for (name, seconds) in lengths.into_iter().chain([("Tones.Drone", 0.5), ("Tones.Absent", 0.0)]) {
        assert_near(hall.run(&format!("call Bell.Length {name}")).parse().unwrap(), seconds);
    }
}

#[test]
fn gain_falls_with_distance_and_is_clamped() {
    assert_near(heard_from("1500 0 0", "3.2 False 2000 1").unwrap().gain, 0.471);
    assert_near(heard_from("500 0 0", "3.2 False 2000 1").unwrap().gain, MASTER);
    // This sound comes from behind, past the wall's edge, 1250 units away.
    assert_near(heard_from("-50 1249 0", "1 False 2500 1").unwrap().gain, 0.5 * MASTER);
    assert_eq!(heard_from("500 0 0", "-1 False 2000 1").unwrap().gain, 0.0);
}

#[test]
fn pan_follows_the_angle_and_centres_what_is_near() {
    let quarter = 0.2785 * std::f32::consts::FRAC_PI_2;
    for (place, pan) in [("0 500 0", quarter), ("300 -300 0", -quarter / 2.0), ("0 50 0", quarter / 2.0)] {
        assert_near(heard_from(place, "1 False 1000 1").unwrap().pan, 0.5 + pan);
    }
}

#[test]
fn a_sound_starts_only_within_reach_and_a_wall_muffles_it() {
    let gain = |place| heard_from(place, "1 False 1000 1").map(|voice| voice.gain);
    assert_eq!([gain("870 0 0").is_some(), gain("885 0 0").is_some()], [true, false]);
    assert_near(gain("-600 0 0").unwrap(), 0.35 * 0.4 * MASTER);
    assert_eq!(gain("-700 0 0"), None);
    let mut hall = Hall::new();
    hall.run(
        "teleport Bell -700 0 0; set Bell.Instigator Ear0; call Bell.Play Second SLOT_Talk 1 False 1000 1",
    );
    assert_near(hall.tick(1)[0].gain, 0.35 * 0.3 * MASTER);
}

#[test]
fn an_owned_sound_is_played_as_any_other() {
    let mut hall = Hall::new();
    hall.run("call Bell.PlayOwnedSound Tones.Second SLOT_Misc 0.5 False 1000 2");
    let voice = hall.tick(1).remove(0);
    assert_near(voice.gain, 0.5 * (1.0 - 500.0 / 1000.0) * MASTER);
    assert_eq!(voice.pitch, 2.0);
}

#[test]
fn omitted_arguments_come_from_the_actor() {
    let mut hall = Hall::new();
    hall.run("set Bell.TransientSoundVolume 0.5; set Bell.TransientSoundPitch 128; call Bell.Ring");
    let voice = hall.tick(1).remove(0);
    assert_near(voice.gain, 0.5 * (1.0 - 500.0 / 1600.0) * MASTER);
    // At twice the pitch, a second lasts 32 ticks.
    assert_eq!((voice.pitch, hall.tick(31).len(), hall.tick(1).len()), (2.0, 1, 0));
}

#[test]
fn a_slot_holds_one_voice_and_slot_none_any_number() {
    let mut hall = Hall::new();
    hall.run("call Bell.Play Second SLOT_Talk 1; call Bell.Play Drone SLOT_Talk 1 True");
    assert_eq!(hall.names(10), ["Second"]);
    hall.run("call Bell.Play Drone SLOT_Talk 1; call Bell.Play Second SLOT_None 1; call Bell.Play Second SLOT_None 1");
    assert_eq!(hall.names(1), ["Drone", "Second", "Second"]);
    hall.run("call Bell.Stop Second SLOT_Talk; call Bell.Stop Drone SLOT_Misc");
    assert_eq!(hall.names(200), ["Drone"]);
    assert_eq!(
        [
            hall.run("call Bell.Tune SOUND_Pitch 1.5 SLOT_Misc"),
            hall.run("call Bell.Tune SOUND_Pitch 1.5 SLOT_Talk")
        ],
        ["False", "True"]
    );
    hall.run("call Bell.Tune SOUND_Volume 0.5 SLOT_Talk; call Bell.Tune SOUND_Radius 1000 SLOT_Talk");
    let voice = hall.tick(1).remove(0);
    assert_eq!(voice.pitch, 1.5);
    assert_near(voice.gain, 0.25 * MASTER);
    hall.run("call Bell.Stop Absent SLOT_Talk");
    assert_eq!(hall.tick(1), []);
}

#[test]
fn with_no_free_channel_the_faintest_voice_goes() {
    let mut hall = Hall::new();
    hall.run("call Bell.Play Drone SLOT_None 0.5");
    (0..15).for_each(|_| _ = hall.run("call Bell.Play Second SLOT_None 1"));
    hall.run("call Bell.Play Second SLOT_None 0.4");
    assert!(hall.names(1).contains(&"Drone".to_owned()));
    hall.run("call Bell.Play Second SLOT_None 0.6");
    assert_eq!(hall.names(1), ["Second"; 16]);
}

#[test]
fn a_voice_follows_its_actor_and_outlives_it() {
    let mut hall = Hall::new();
    hall.run("call Bell.Play Second SLOT_Talk 1 False 1000; teleport Bell 250 0 0; call Bell.Destroy");
    assert_near(hall.tick(20)[0].gain, 0.75 * MASTER);
}

#[test]
fn a_delivered_sound_has_its_volume_and_pitch_in_hundredths() {
    let mut hall = Hall::new();
    hall.run("call Bell.Deliver");
    let voice = hall.tick(1).remove(0);
    assert_near(voice.gain, 0.25 * MASTER);
    assert_eq!((voice.pitch, hall.run("call Bell.Tune SOUND_Pitch 1 SLOT_Talk")), (2.0, "True".into()));
}

#[test]
fn a_short_sound_is_still_in_a_frame_drawn_many_ticks_later() {
    let mut hall = Hall::new();
    hall.run("call Bell.Play Click SLOT_Talk 1");
    assert_eq!(hall.tick(16), []);
    assert_eq!(hall.0.sound().voices.iter().map(|voice| voice.sound.name()).collect::<Vec<_>>(), ["Click"]);
    hall.tick(16);
    assert_eq!(hall.0.sound().voices, []);
}

#[test]
fn a_sound_restarted_every_tick_is_not_heard_until_it_is_left_alone() {
    let mut hall = Hall::new();
    let heard = (0..10).map(|_| {
        hall.run("call Bell.Ring");
        hall.tick(1);
        hall.0.sound().voices.len()
    });
    assert_eq!(heard.collect::<Vec<_>>(), [1, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!([hall.tick(2).len(), hall.tick(1).len()], [0, 1]);
}

#[test]
fn an_ambient_sound_loops_live_and_rests_in_a_pause() {
    let mut hall = Hall::new();
    hall.run(
        "set Bell.SoundRadius 39; set Bell.SoundVolume 102; set Bell.SoundPitch 32; call Bell.Hum Second",
    );
    let voice = hall.tick(300).remove(0);
    assert_near(voice.gain, 2.0 * 0.7 * 0.4 * 0.5 * MASTER);
    assert_eq!((voice.pitch, voice.loops), (0.5, true));
    hall.run("set Bell.Velocity 900,0,0; teleport Bell 750 0 0");
    let later = hall.tick(1).remove(0);
    assert_eq!((later.id, later.pitch), (voice.id, 0.45));
    assert_near(later.gain, voice.gain / 2.0);

    hall.run("call Bell.Hum Click; call Bell.Play Drone SLOT_Talk 1");
    assert_eq!(hall.names(1), ["Drone", "Click"]);
    hall.run("set LevelInfo.Pauser Someone");
    assert_eq!(hall.names(1), ["Drone"]);
    hall.run("set LevelInfo.Pauser; teleport Bell 1001 0 0");
    assert_eq!(hall.names(1), ["Drone"]);
    hall.run("teleport Bell -900 0 0");
    assert_eq!(hall.names(1), ["Drone", "Click"]);
    hall.run("call Bell.Destroy");
    assert_eq!(hall.names(1), ["Drone"]);
}

#[test]
fn music_plays_whatever_use_digital_music_says_and_fades_out_before_a_change() {
    let mut hall = Hall::new();
    assert_eq!(hall.player("bSongFinished"), "True");
    hall.run("call Bell.Cue March MTRAN_SlowFade");
    assert_eq!(hall.songs(1), [("March".into(), 1.0, 0.0)]);
    assert_eq!([hall.player("bSongFinished"), hall.player("Transition")], ["False", "MTRAN_None"]);
    hall.run("call Bell.Cue March MTRAN_Fade");
    assert_eq!(hall.songs(32), [("March".into(), 0.5, 0.5)]);
    assert_eq!(hall.songs(32), [("March".into(), 1.0, 1.0)]);
    assert_eq!(hall.songs(256), [("March".into(), 1.0, 5.0)]);
    hall.run(
        "set LevelInfo.Pauser Someone; set Player.PercentMusicVolume 50; call Bell.Cue Waltz MTRAN_FastFade",
    );
    assert_eq!(hall.songs(16), [("March".into(), 0.25, 5.25)]);
    assert_eq!(hall.songs(6), [("Waltz".into(), 0.5, 0.0)]);
    hall.run("set Player.SongSection 255; set Player.Transition MTRAN_Instant");
    assert_eq!(hall.songs(1), []);
}

#[test]
fn a_song_that_does_not_loop_is_reported_early_and_plays_its_tail() {
    let mut hall = Hall::new();
    hall.run("set Player.bDontLoopSong True; call Bell.Cue March MTRAN_Instant");
    // The song lasts 3 s, so its end is reported at 2.15 s, which is 137.6 ticks.
    hall.tick(1 + 137);
    assert_eq!(hall.player("bSongFinished"), "False");
    hall.tick(1);
    assert_eq!(
        ["bSongFinished", "Song", "Transition"].map(|field| hall.player(field)),
        ["True", "None", "MTRAN_Instant"]
    );
    assert_eq!(hall.songs(54), [("March".into(), 1.0, 3.0)]);
    assert_eq!(hall.songs(64), []);
}

#[test]
fn reverb_is_that_of_the_listeners_zone() {
    let mut hall = Hall::new();
    assert_eq!(hall.0.sound().reverb, None);
    hall.run("set LevelInfo.bReverbZone True; set LevelInfo.MasterGain 51; set LevelInfo.CutoffHz 3000");
    hall.run("set LevelInfo.Delay[0] 50; set LevelInfo.Gain[0] 102; set LevelInfo.Delay[1] 255; set LevelInfo.Gain[1] 255");
    let reverb = hall.0.sound().reverb.unwrap();
    assert_eq!((reverb.gain, reverb.cutoff), (0.2, 3000.0));
    let [first, second, .., last] = reverb.taps.map(|(delay, gain)| vec3(delay, gain, 0.0));
    assert!(first.abs_diff_eq(vec3(0.1, 0.4, 0.0), 1e-6), "{first}");
    assert_eq!([second, last], [vec3(0.34, 0.999, 0.0), vec3(0.001, 0.001, 0.0)]);
}

#[test]
fn a_change_of_level_stops_every_voice_but_the_music() {
    let mut hall = Hall::new();
    hall.run("call Bell.Cue March MTRAN_Instant; call Bell.Play Drone SLOT_Talk 1");
    assert_eq!(hall.names(64), ["Drone"]);
    let before = hall.0.sound().songs.remove(0);
    hall.run("open Hall?Game=Hearing.Rules");
    assert!((0..200).any(|_| hall.tick(1).is_empty()));
    let after = hall.0.sound().songs.remove(0);
    assert!(after.id == before.id && after.position > before.position && after.gain > 0.0, "{after:?}");
}

#[test]
fn a_snapshot_keeps_voices_with_their_actors_and_a_fade_in_progress() {
    let mut hall = Hall::new();
    hall.run("call Bell.Cue March MTRAN_Instant; call Bell.Play Second SLOT_Talk 1; call Bell.Hum Drone");
    hall.tick(10);
    hall.run("call Bell.Cue Waltz MTRAN_Fade");
    hall.tick(10);
    let snapshot = hall.0.snapshot().unwrap();
    let mut resumed = Hall(Game::resume(INSTALL.clone(), &Options::default(), "snapshot", snapshot).unwrap());
    for hall in [&mut hall, &mut resumed] {
        hall.run("teleport Bell 0 300 0");
        assert_eq!(hall.names(10), ["Second", "Drone"]);
    }
    assert_eq!(resumed.0.sound(), hall.0.sound());
}
