//! Voices that babble each line's vowels. Scripts time their subtitles by these sounds, in every language.

use wandwork_builder::{Assets, Error};

use super::synth::{BandPass, RATE, Wave, envelope, sine, to_pcm, wave};
use crate::random::hash_random;
use crate::scripts;

/// The seconds that a letter takes to say, which is about how long it takes to read.
const LETTER: f32 = 0.048;
const SILENCE_AFTER: f32 = 0.7;
/// Each speaker, with the pitch of their voice in hertz. A line's key starts with the name of its speaker.
const VOICES: [(&str, f32); 3] = [("Tutor", 196.0), ("Caretaker", 104.0), ("Pupil", 290.0)];

/// The two lowest resonances of the mouth.
fn formants(letter: char) -> Option<[f32; 2]> {
    Some(match letter.to_ascii_lowercase() {
        'a' => [760.0, 1250.0],
        'e' => [500.0, 1900.0],
        'i' | 'y' => [320.0, 2300.0],
        'o' => [480.0, 880.0],
        'u' => [340.0, 800.0],
        _ => return None,
    })
}

fn word(text: &str, hertz: f32) -> Wave {
    let vowels: Vec<_> = text.chars().filter_map(formants).collect();
    let seconds = LETTER * (text.len() + 1) as f32;
    let spoken = LETTER * text.chars().filter(char::is_ascii_alphabetic).count() as f32 + 0.02;
    let (mut bands, mut phase) = (<[BandPass; 2]>::default(), 0.0_f32);
    wave(seconds, |time| {
        let syllable = time / spoken * vowels.len() as f32;
        let Some(mouth) = vowels.get(syllable as usize) else { return 0.0 };
        phase =
            (phase + hertz * (1.04 - 0.1 * time / spoken + 0.01 * sine(6.0 * time)) / RATE as f32).fract();
        let voiced: f32 =
            bands.iter_mut().zip(mouth).map(|(band, &at)| band.pass(phase - 0.5, at, 0.2)).sum();
        voiced * envelope(syllable.fract(), 0.2, 0.35, 1.0)
    })
}

fn line(text: &str, hertz: f32) -> Wave {
    let lilt = |index| 0.88 + 0.3 * hash_random(index, text.len() as i32);
    let words = text.split(' ').zip(0..).flat_map(|(text, index)| word(text, hertz * lilt(index)));
    words.chain(wave(SILENCE_AFTER, |_| 0.0)).collect()
}

pub(super) fn package() -> Result<Vec<u8>, Error> {
    let mut assets = Assets::new("Speech");
    for (key, text) in scripts::text("Words.int").lines().filter_map(|line| line.split_once('=')) {
        if let Some(&(_, hertz)) = VOICES.iter().find(|(speaker, _)| key.starts_with(speaker)) {
            assets.sound(key, RATE, &to_pcm(&line(text, hertz), 0.5), false)?;
        }
    }
    Ok(assets.finish())
}
