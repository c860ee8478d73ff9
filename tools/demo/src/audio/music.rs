//! Tunes for a flute and a harp.

use std::collections::BTreeMap;

use wandwork_builder::{Assets, Error};

use super::synth::{RATE, Wave, add, envelope, pitch, sine, struck, to_pcm, wave};

const HARP: [(f32, f32); 4] = [(1.0, 1.0), (2.0, 0.45), (3.0, 0.2), (4.0, 0.08)];
/// Semitones above the key note, for each degree of its scale.
const MAJOR: [i32; 7] = [0, 2, 4, 5, 7, 9, 11];
const DORIAN: [i32; 7] = [0, 2, 3, 5, 7, 9, 10];
/// The echoes, each as a delay in seconds and a gain.
const ECHOES: [(f32, f32); 2] = [(0.19, 0.25), (0.41, 0.14)];

struct Tune {
    name: &'static str,
    /// The key note, in semitones from the A at 440 Hz.
    key: i32,
    scale: [i32; 7],
    /// The length of a beat, in seconds.
    beat: f32,
    /// One character for each beat, with spaces between the bars: a degree in hexadecimal, `-` to hold, or
    /// `.` to rest.
    melody: &'static str,
    /// For each bar, the degree that its chord stands on.
    chords: &'static str,
    /// For each beat of a bar, how many degrees above the chord's root the harp plays.
    figure: &'static [i32],
}

const TUNES: [Tune; 4] = [
    Tune {
        name: "Title",
        key: -7,
        scale: DORIAN,
        beat: 0.34,
        melody: "1-3-45 7--65- 6-4-6- 5----. 1-3-45 8--9a- 9-7-47 8----.",
        chords: "17451371",
        figure: &[0, 4, 7, 9, 7, 4],
    },
    Tune {
        name: "Halls",
        key: -4,
        scale: MAJOR,
        beat: 0.3,
        melody: "........ ........ 3-5-8-7- 6---4--. 2-4-6-54 5-----.. ........ 8-6-4-6- 5-3-1-3- 2-4-3-2- 1-----.. ........",
        chords: "141425641515",
        figure: &[0, 4, 9, 4, 7, 4, 9, 11],
    },
    Tune {
        name: "Flight",
        key: -2,
        scale: MAJOR,
        beat: 0.17,
        melody: "5-58-9 a--8-- 9-86-8 5----. 4-46-8 b--a-9 8-a9-7 9----. 5-58-9 a--c-- b-a9-8 6----. 4-68-6 5-8a-8 9-57-9 8----.",
        chords: "1141421513444151",
        figure: &[0, 7, 4, 9, 7, 4],
    },
    Tune {
        name: "Ending",
        key: -9,
        scale: MAJOR,
        beat: 0.3,
        melody: "1-3-45 8--75- 6-8-b- a----. 9-6-9a 8--53- 4-5-79 8-----",
        chords: "13412651",
        figure: &[0, 4, 7, 9, 11, 9],
    },
];

fn flute(hertz: f32, seconds: f32) -> Wave {
    wave(seconds, |time| {
        let turns = hertz * time + 0.3 * sine(5.2 * time) * time.min(1.0);
        (sine(turns) + 0.2 * sine(2.0 * turns)) * envelope(time, 0.05, 0.12, seconds)
    })
}

impl Tune {
    /// The pitch of a degree of the scale. Degree 1 is the key note.
    fn hertz(&self, degree: i32) -> f32 {
        pitch(self.key + 12 * (degree - 1).div_euclid(7) + self.scale[(degree - 1).rem_euclid(7) as usize])
    }

    fn play(&self) -> Wave {
        let beats = self.melody.replace(' ', "");
        let mut dry = wave(self.beat * beats.len() as f32, |_| 0.0);
        let (mut blown, mut plucked) = (BTreeMap::new(), BTreeMap::new());
        for (beat, note) in beats.char_indices() {
            let start = self.beat * beat as f32;
            if let Some(degree) = note.to_digit(16) {
                let held = 1 + beats[beat + 1..].chars().take_while(|&next| next == '-').count();
                let note = || flute(self.hertz(degree as i32), self.beat * held as f32);
                add(&mut dry, blown.entry((degree, held)).or_insert_with(note), start, 0.8);
            }
            let (bar, within) = (beat / self.figure.len(), beat % self.figure.len());
            let root = i32::from(self.chords.as_bytes()[bar] - b'0');
            let degree = root - if root > 4 { 14 } else { 7 } + self.figure[within];
            let note = plucked.entry(degree).or_insert_with(|| struck(self.hertz(degree), &HARP, 1.6));
            add(&mut dry, note, start, if within == 0 { 0.9 } else { 0.5 });
        }
        let mut mix = dry.clone();
        for (delay, gain) in ECHOES {
            add(&mut mix, &dry, delay, gain);
        }
        mix
    }
}

pub(super) fn package() -> Result<Vec<u8>, Error> {
    let mut assets = Assets::new("Tunes");
    for tune in &TUNES {
        assets.music(tune.name, RATE, &to_pcm(&tune.play(), 0.55))?;
    }
    Ok(assets.finish())
}
