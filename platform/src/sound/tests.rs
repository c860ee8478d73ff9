//! The mixer's samples, against what the recordings and gains say they must be.

use std::f32::consts::TAU;
use std::sync::Arc;

use wandwork_package::{Asset, Install, ObjectFlags, ObjectRef, Package, PackageWriter};
use wandwork_world::sound::{Recording, Reverb, Song, Soundscape, Voice};
use wandwork_world::stored::{Music, Sound};

use super::song::Pace;
use super::{Mixer, PullBackend, SAMPLE_RATE, decode, render};

/// A sine wave at half of full scale, sampled at 22,050 Hz.
fn tone(hertz: f32, seconds: f32) -> Vec<i16> {
    let samples = 0..(seconds * 22_050.0) as usize;
    samples.map(|index| ((index as f32 / 22_050.0 * hertz * TAU).sin() * 16_384.0) as i16).collect()
}

fn wav(samples: &[i16]) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Int;
    let format = hound::WavSpec { channels: 1, sample_rate: 22_050, bits_per_sample: 16, sample_format };
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, format).unwrap();
    for &sample in samples.iter() {
        writer.write_sample(sample).unwrap();
    }
    writer.finalize().unwrap();
    file.into_inner()
}

fn asset(class: &str, data: Vec<u8>, decoded_bytes: i32) -> Asset {
    let mut writer = PackageWriter::new();
    let imported = writer.import_class("Engine", class);
    let format = writer.name("wav");
    let object = writer.export(imported, ObjectRef::NONE, "It", ObjectFlags::LOADED);
    let mut body = writer.body();
    body.tags(&[]);
    match class {
        "Music" => body.write(&Music { format, data, words: [0, 0, 0, decoded_bytes] }),
        _ => body.write(&Sound { format, data, words: [0, 0, 0, 0, 0, decoded_bytes, 0] }),
    };
    writer.set_body(object, body);
    Asset::new(&Arc::new(Package::parse("Test.uax", writer.finish()).unwrap()), 0).unwrap()
}

fn voice(file: Vec<u8>) -> Voice {
    let sound = asset("Sound", file, 0);
    Voice {
        id: 1,
        sound,
        age: 0.0,
        position: 0.0,
        loops: false,
        has_ended: false,
        gain: 1.0,
        pan: 0.0,
        pitch: 1.0,
    }
}

fn song(music: Asset) -> Song {
    Song { id: 1, music, section: 0, position: 0.0, loops: true, gain: 1.0 }
}

fn soundscape_of(voices: &[Voice], songs: &[Song]) -> Soundscape {
    let mut soundscape = Soundscape::default();
    soundscape.voices = voices.to_vec();
    soundscape.songs = songs.to_vec();
    soundscape
}

struct TestMixer(Mixer<PullBackend>, kira::backend::Renderer);

impl TestMixer {
    fn new() -> Self {
        let (mixer, renderer) = Mixer::pulled(Pace::Exact);
        Self(mixer, renderer)
    }

    /// Mixes `seconds` of a soundscape, and returns the left and the right channel.
    fn hear(&mut self, soundscape: &Soundscape, seconds: f32) -> [Vec<f32>; 2] {
        assert_eq!(self.0.sync(soundscape), [""; 0]);
        let both = render(&mut self.1, (seconds * SAMPLE_RATE as f32) as usize);
        [0, 1].map(|side| both.iter().skip(side).step_by(2).copied().collect())
    }
}

/// The amplitude of one frequency.
fn amplitude(samples: &[f32], hertz: f32) -> f32 {
    let part = |wave: fn(f32) -> f32| -> f32 {
        samples
            .iter()
            .zip(0..)
            .map(|(sample, at)| sample * wave(at as f32 / SAMPLE_RATE as f32 * hertz * TAU))
            .sum()
    };
    2.0 * part(f32::sin).hypot(part(f32::cos)) / samples.len() as f32
}

/// The time, in seconds, of the last sample that can be heard.
fn length(samples: &[f32]) -> f32 {
    samples
        .iter()
        .rposition(|sample| sample.abs() > 0.01)
        .map_or(0.0, |last| last as f32 / SAMPLE_RATE as f32)
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.008, "{found} is not {expected}");
}

#[test]
fn a_voice_has_its_gain_pan_and_pitch() {
    let voice = Voice { gain: 0.5, pan: 0.64, pitch: 2.0, ..voice(wav(&tone(440.0, 1.0))) };
    let [left, right] = TestMixer::new().hear(&soundscape_of(&[voice], &[]), 1.0);
    assert_near(length(&left), 0.5);
    assert_near(amplitude(&left[..22_050], 880.0), 0.5 * 0.5 * 0.6);
    assert_near(amplitude(&right[..22_050], 880.0), 0.5 * 0.5 * 0.8);
}

#[test]
fn eight_bit_samples_are_unsigned() {
    let mut file = wav(&[]);
    file[34] = 8;
    file[40] = 0;
    file[41] = 16;
    file.extend([192; 4096]);
    assert_near(TestMixer::new().hear(&soundscape_of(&[voice(file)], &[]), 0.1)[0][2000], 0.5);
}

#[test]
fn a_voice_that_began_and_ended_between_two_frames_is_heard_once_for_as_long_as_it_played() {
    let cut = Voice { age: 0.2, position: 0.1, has_ended: true, ..voice(wav(&tone(440.0, 1.0))) };
    let mut test_mixer = TestMixer::new();
    let soundscape = soundscape_of(&[cut], &[]);
    assert_near(length(&test_mixer.hear(&soundscape, 0.3)[0]), 0.1);
    assert_eq!(length(&test_mixer.hear(&soundscape, 0.3)[0]), 0.0);
}

#[test]
fn a_voice_from_a_snapshot_goes_on_where_it_was_and_stops_when_it_is_gone() {
    let voice = voice(wav(&[tone(440.0, 1.0), tone(660.0, 1.0)].concat()));
    let mut test_mixer = TestMixer::new();
    let [left, _] =
        test_mixer.hear(&soundscape_of(&[Voice { age: 1.0, position: 1.0, ..voice.clone() }], &[]), 0.5);
    assert_near(amplitude(&left, 660.0), 0.5);
    let [left, _] = test_mixer.hear(&soundscape_of(&[Voice { age: 0.5, position: 0.5, ..voice }], &[]), 0.4);
    assert_near(amplitude(&left, 440.0), 0.5);
    assert_near(length(&test_mixer.hear(&soundscape_of(&[], &[]), 0.2)[0]), 0.0);
}

#[test]
fn music_loops_follows_its_gain_and_ends_when_it_should() {
    let mut test_mixer = TestMixer::new();
    let song = song(asset("Music", wav(&tone(500.0, 0.2)), 0));
    assert_near(
        amplitude(&test_mixer.hear(&soundscape_of(&[], std::slice::from_ref(&song)), 1.0)[1], 500.0),
        0.5,
    );
    assert_near(
        amplitude(
            &test_mixer.hear(&soundscape_of(&[], &[Song { gain: 0.25, ..song.clone() }]), 1.0)[0],
            500.0,
        ),
        0.125,
    );
    assert_near(
        length(&test_mixer.hear(&soundscape_of(&[], &[Song { id: 2, loops: false, ..song }]), 1.0)[0]),
        0.2,
    );
}

#[test]
fn reverb_echoes_after_the_taps_delays() {
    let mut soundscape = soundscape_of(&[], &[]);
    let taps = [0.1, 0.3, 0.3, 0.05, 0.02, 0.3].map(|delay| (delay, 0.001));
    soundscape.reverb = Some(Reverb { gain: 0.5, cutoff: 20_000.0, taps });
    let mut test_mixer = TestMixer::new();
    test_mixer.hear(&soundscape, 0.2);
    soundscape.voices.push(voice(wav(&tone(500.0, 0.02))));
    // The sound starts on the left and changes sides at each stage, so it passes the first, fourth and fifth taps.
    let [left, right] = test_mixer.hear(&soundscape, 1.0);
    assert_near(length(&left), 0.02);
    assert_near(length(&right), 0.17 + 0.02);
    assert_near(amplitude(&right[7497..][..882], 500.0), 0.25);
}

#[test]
fn what_cannot_be_decoded_is_reported_once_and_is_silent() {
    let soundscape = soundscape_of(&[voice(b"RIFF".to_vec())], &[song(asset("Music", vec![1; 40], 0))]);
    let mut test_mixer = TestMixer::new();
    let mut problems = Vec::new();
    for _ in 0..3 {
        problems.extend(test_mixer.0.sync(&soundscape));
        assert_eq!(render(&mut test_mixer.1, 100), [0.0; 200]);
    }
    problems.sort();
    assert!(
        matches!(&problems[..], [music, sound] if music.contains("music Test.It") && sound.contains("sound Test.It"))
    );
}

#[test]
#[ignore = "needs twolame"]
fn mpeg_speech_and_music_start_on_time_and_last_their_stored_length() {
    let folder = tempfile::tempdir().unwrap();
    let samples = [vec![0; 4410], tone(500.0, 0.8), tone(1000.0, 0.2)].concat();
    std::fs::write(folder.path().join("in.wav"), wav(&samples)).unwrap();
    let mut encoder = std::process::Command::new("twolame");
    assert!(
        encoder
            .args(["--quiet", "-b", "64", "in.wav", "out.mp2"])
            .current_dir(&folder)
            .status()
            .unwrap()
            .success()
    );
    let stream = std::fs::read(folder.path().join("out.mp2")).unwrap();

    let speech = Voice { sound: asset("Sound", stream.clone(), 44_100), ..voice(Vec::new()) };
    let [left, _] = TestMixer::new().hear(&soundscape_of(&[speech], &[]), 1.5);
    assert_near(length(&left), 1.0);
    assert_near(left.iter().position(|sample| sample.abs() > 0.1).unwrap() as f32 / SAMPLE_RATE as f32, 0.2);
    assert_near(amplitude(&left[13_230..39_690], 500.0), 0.5);

    let music = Song { position: 2.5, ..song(asset("Music", stream, 44_100)) };
    let [left, _] = TestMixer::new().hear(&soundscape_of(&[], &[music]), 1.0);
    assert_near(length(&left[..28_000]), 0.5);
    assert_near(amplitude(&left[33_075..41_895], 500.0), 0.5);
}

/// MPEG-1 layer I in mono at 48 kHz and 128 kbit/s. Its lowest subband holds a steady half of full scale, which is a
/// steady level in the output too.
fn layer_one_frame() -> Vec<u8> {
    // The header; 8 bits a sample for subband 0, and none for the other 31; a scale factor of 1; and 12 samples.
    let fields =
        [(0xffff_44c0_u32, 32), (7, 4)].into_iter().chain([(0, 4); 31]).chain([(3, 6)]).chain([(191, 8); 12]);
    let bits: Vec<u32> =
        fields.flat_map(|(value, width)| (0..width).rev().map(move |bit| value >> bit & 1)).collect();
    let byte = |bits: &[u32]| bits.iter().zip((0..8).rev()).map(|(bit, place)| (bit << place) as u8).sum();
    let mut frame: Vec<u8> = bits.chunks(8).map(byte).collect();
    frame.resize(128, 0);
    frame
}

#[test]
fn mpeg_layer_one_sounds_and_lasts_384_samples_a_frame() {
    let recording = Recording::load(&asset("Sound", layer_one_frame().repeat(125), 0)).unwrap();
    assert_eq!(recording.duration(), 1.0);
    let (rate, samples) = decode::samples(&recording, 0).unwrap();
    let samples: Vec<f32> = samples.map(|frame| frame.left).collect();
    // 1,090 bytes are 545 samples, by which the filter bank has filled.
    assert_eq!((rate, samples.len()), (48_000, 48_000 - 545));
    assert!(samples.iter().all(|sample| (sample - 0.5).abs() < 0.01), "{:?}", &samples[..8]);
}

#[test]
fn mpeg_with_no_frame_that_decodes_is_reported() {
    // Layer I has no allocation 15.
    let mut frame = layer_one_frame();
    frame[4] = 0xff;
    let problems = TestMixer::new().0.sync(&soundscape_of(&[voice(frame.repeat(20))], &[]));
    assert!(
        matches!(&problems[..], [problem] if problem.contains("Test.It cannot be played")),
        "{problems:?}"
    );
}

#[test]
#[ignore = "needs twolame"]
fn mpeg_2_stereo_sounds_at_every_bit_rate() {
    let folder = tempfile::tempdir().unwrap();
    let both_sides: Vec<u8> =
        tone(500.0, 1.0).iter().flat_map(|sample| sample.to_le_bytes().repeat(2)).collect();
    std::fs::write(folder.path().join("in.raw"), both_sides).unwrap();
    for kilobits in ["32", "48", "56", "64", "80", "160"] {
        let raw = ["--quiet", "--raw-input", "--samplerate", "22050", "--channels", "2", "--mode", "s"];
        let mut encoder = std::process::Command::new("twolame");
        encoder.args(raw).args(["-b", kilobits, "in.raw", "out.mp2"]).current_dir(&folder);
        assert!(encoder.status().unwrap().success());
        let stream = std::fs::read(folder.path().join("out.mp2")).unwrap();
        let [left, _] = TestMixer::new().hear(&soundscape_of(&[voice(stream)], &[]), 1.0);
        assert!((amplitude(&left[4410..39_690], 500.0) - 0.5).abs() < 0.03, "{kilobits} kbit/s");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_modules_play_from_any_section_and_every_sound_decodes_to_its_duration() {
    let usual = || std::env::home_dir().unwrap_or_default().join(".cache/wandwork-corpus");
    let install = Install::open(&std::env::var_os("WANDWORK_CORPUS").map_or_else(usual, Into::into)).unwrap();
    let assets = |extension, class: &str| {
        let packages =
            install.names_with_extension(extension).into_iter().map(|name| install.package(&name).unwrap());
        let all = packages.flat_map(|package| (0..).map_while(move |index| Asset::new(&package, index)));
        all.filter(|asset| asset.class_name() == class).collect::<Vec<_>>()
    };
    let modules = assets("umx", "Music");
    assert_eq!(modules.len(), 3);
    for music in modules {
        let [first, later] = [0, 2].map(|section| {
            let [left, _] =
                TestMixer::new().hear(&soundscape_of(&[], &[Song { section, ..song(music.clone()) }]), 4.0);
            assert!(length(&left) > 3.0, "{}", music.path());
            left
        });
        assert!(first != later, "{}", music.path());
    }
    let sounds = [assets("uax", "Sound"), assets("u", "Sound")].concat();
    assert!(!sounds.is_empty());
    for sound in sounds {
        let recording = wandwork_world::sound::Recording::load(&sound).unwrap();
        let decoded = super::decode::samples(&recording, 0);
        let seconds = decoded.map_or(0.0, |(rate, samples)| samples.count() as f32 / rate as f32);
        assert!((seconds - recording.duration()).abs() < 0.001, "{}: {seconds}", sound.path());
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs pulseaudio"]
fn sound_reaches_a_pulseaudio_servers_null_sink_though_it_starts_late_and_restarts() {
    use std::io::Read;
    use std::process::{Child, Command, Stdio};

    struct Running(Child);
    impl Drop for Running {
        fn drop(&mut self) {
            _ = self.0.kill();
            _ = self.0.wait();
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let socket = folder.path().join("socket");
    let alone = |program: &str| {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).stderr(Stdio::null());
        command.env("HOME", folder.path()).env("XDG_RUNTIME_DIR", folder.path());
        command
    };
    let start_server = || {
        _ = std::fs::remove_file(&socket);
        let mut server = alone("pulseaudio");
        server.args([
            "-n",
            "--exit-idle-time=60",
            "--use-pid-file=no",
            "-L",
            "module-null-sink sink_name=ear norewinds=1",
        ]);
        server
            .arg("-L")
            .arg(format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()));
        let server = Running(server.spawn().unwrap());
        let is_up = |_| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            std::os::unix::net::UnixStream::connect(&socket).is_ok()
        };
        assert!((0..600).any(is_up));
        server
    };
    let hears_the_tone = || {
        let mut recorder = alone("parec");
        recorder.arg(format!("--server=unix:{}", socket.display())).stdout(Stdio::piped());
        recorder.args(["--device=ear.monitor", "--format=float32le", "--rate=44100", "--latency-msec=50"]);
        let mut recorder = Running(recorder.spawn().unwrap());
        // A busy machine may drop samples, so any one clean twentieth of a second will do.
        (0..600).any(|_| {
            let mut bytes = vec![0; 2205 * 8];
            recorder.0.stdout.as_mut().unwrap().read_exact(&mut bytes).unwrap();
            let samples = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
            let side = |side| amplitude(&samples.clone().skip(side).step_by(2).collect::<Vec<_>>(), 500.0);
            (side(0) - 0.3).abs() < 0.01 && (side(1) - 0.4).abs() < 0.01
        })
    };

    let sockets = [folder.path().join("absent"), socket.clone()];
    let mut speakers = super::Speakers::opened_by(Arc::new(move || super::pulse::Output::at(&sockets)));
    assert!(speakers.take_change() && speakers.absence().is_some_and(|cause| cause.contains("socket")));
    assert!(!speakers.take_change());
    // The recorder expects half of this gain, so each new device must be given the volume.
    speakers.set_volume(0.5);
    let looping = Voice { loops: true, pan: 0.64, gain: 2.0, ..voice(wav(&tone(500.0, 0.2))) };
    let soundscape = soundscape_of(&[looping], &[]);
    let mut next_absence = || {
        let has_changed = |_| {
            std::thread::sleep(std::time::Duration::from_millis(50));
            speakers.sync(&soundscape);
            speakers.take_change()
        };
        assert!((0..600).any(has_changed));
        speakers.absence().map(str::to_owned)
    };
    for _ in 0..2 {
        let server = start_server();
        assert_eq!(next_absence(), None);
        assert!(hears_the_tone());
        drop(server);
        assert_eq!(next_absence().unwrap(), "the sound device was lost");
    }
}
