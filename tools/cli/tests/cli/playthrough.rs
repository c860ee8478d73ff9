//! The sound of the built-in game's playthrough, as `simulate` mixes it.

use crate::support::Desk;

/// The sample rate at which sounds are compared: half that of the game's recordings, and a quarter that of the mix.
const RATE: f64 = 11_025.0;
/// How much of a sound is looked for, and how far from its time it may start: two ticks.
const SNIPPET: f64 = 0.15;
const LEEWAY: f64 = 2.0 / 60.0;
/// The `Cast` notify is a tenth into a sequence that lasts half a second.
const RELEASE_TO_CAST: f64 = 0.05;

/// The 16-bit samples of a WAV file.
fn samples(file: &[u8]) -> Vec<f64> {
    let start = file.windows(4).position(|tag| tag == b"data").unwrap() + 8;
    file[start..].as_chunks().0.iter().map(|&pair| f64::from(i16::from_le_bytes(pair))).collect()
}

/// Returns the times at which an event occurs in a chapter of the recording.
fn times(chapter: &str, event: &str) -> Vec<f64> {
    let lines =
        wandwork_demo::PLAYTHROUGH.lines().skip_while(|line| line.strip_prefix("# ") != Some(chapter));
    let events = lines.skip(1).map_while(|line| line.split_once(' '));
    events.filter(|(_, text)| *text == event).map(|(time, _)| time.parse().unwrap()).collect()
}

/// Returns the best correlation of the start of `sound` with the mix, between two times. A perfect match gives 1.
fn likeness(mix: &[f64], sound: &[f64], [from, to]: [f64; 2], seconds: f64) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let sound = &sound[..sound.len().min((seconds * RATE) as usize)];
    let stretch = &mix[(from.max(0.0) * RATE) as usize..(to * RATE) as usize + sound.len()];
    let best = stretch.windows(sound.len()).map(|part| dot(part, sound) / dot(part, part).max(1.0).sqrt());
    best.fold(0.0, f64::max) / dot(sound, sound).sqrt()
}

#[test]
fn each_sound_is_heard_when_its_input_says() {
    let desk = Desk::new();
    desk.write("play", wandwork_demo::PLAYTHROUGH);
    let report = desk.json("simulate demo --input play --strict --sound mix.wav");
    assert_eq!(report["script_errors"], 0);
    let mix: Vec<f64> = samples(&desk.read("mix.wav")).chunks_exact(8).map(|two| two[0] + two[1]).collect();
    let recording = |name: &str| {
        desk.text(&format!("inspect {} --game demo -o {name}.wav", name.replace('.', " ")));
        samples(&desk.read(&format!("{name}.wav"))).into_iter().step_by(2).collect::<Vec<_>>()
    };

    let cues = [
        ("The title", "press Enter", 0.0, "Noises.MenuChoose"),
        ("A dud", "press LeftMouse", 0.0, "Noises.SpellBuild"),
        ("A dud", "release LeftMouse", RELEASE_TO_CAST, "Noises.Dud"),
        ("The gong", "release LeftMouse", RELEASE_TO_CAST, "Speech.PupilPush"),
        ("The block", "release LeftMouse", RELEASE_TO_CAST, "Noises.PushCast"),
        ("The pit", "press Space", 0.0, "Noises.Jump"),
        ("The beacon", "release LeftMouse", RELEASE_TO_CAST, "Noises.PushCast"),
    ];
    for (chapter, event, delay, name) in cues {
        let (sound, times) = (recording(name), times(chapter, event));
        assert!(!times.is_empty(), "{chapter}");
        for time in times.into_iter().map(|time| time + delay) {
            let near = |time: f64| likeness(&mix, &sound, [time - LEEWAY, time + LEEWAY], SNIPPET);
            let (then, before) = (near(time), near(time - 0.6));
            assert!(then > 0.35 && then > 2.0 * before, "{name} at {time}: {then}, and {before} before");
        }
    }

    // Each tune must start during the event that causes it, and no other tune may be heard in its place.
    let [start, lesson, flight, ending] = [
        0.0,
        times("The cutscene", "press Up")[0],
        times("The flight", "release Up")[0],
        times("The beacon", "release Up").pop().unwrap(),
    ];
    let tunes = ["Title", "Halls", "Flight", "Ending"].map(|name| recording(&format!("Tunes.{name}")));
    for (index, time) in [start, lesson, flight, ending].into_iter().enumerate() {
        // The previous tune is still playing until that event, so it is looked for only afterwards.
        let from = |tune: usize| if tune + 1 == index { time + 0.1 } else { time - 0.5 };
        let found = [0, 1, 2, 3].map(|tune| likeness(&mix, &tunes[tune], [from(tune), time + 1.2], SNIPPET));
        assert!(found[index] > 0.6 && found.iter().all(|&other| other <= found[index]), "{index}: {found:?}");
    }
}
