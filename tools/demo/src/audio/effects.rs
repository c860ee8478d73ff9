//! The sounds of spells, things and menus.

use wandwork_builder::{Assets, Error};

use super::synth::{
    BandPass, RATE, Wave, add, decay, envelope, pitch, sine, struck, to_pcm, wave, white_noise,
};

const GLASS: [(f32, f32); 3] = [(1.0, 1.0), (2.0, 0.3), (4.2, 0.15)];
const BRONZE: [(f32, f32); 6] =
    [(1.0, 1.0), (1.02, 0.7), (1.51, 0.6), (2.43, 0.6), (3.37, 0.4), (5.19, 0.25)];
const WOOD: [(f32, f32); 3] = [(1.0, 1.0), (2.7, 0.5), (6.1, 0.3)];

/// Bells, one after another.
fn chimes(semitones: &[i32], gap: f32, ring: f32) -> Wave {
    let mut mix = wave(gap * semitones.len() as f32 + ring, |_| 0.0);
    for (index, &note) in semitones.iter().enumerate() {
        add(&mut mix, &struck(pitch(note), &GLASS, ring), gap * index as f32, 1.0);
    }
    mix
}

/// Air that rushes from one pitch to another.
fn rush(seconds: f32, [from, to]: [f32; 2], width: f32) -> Wave {
    let mut band = BandPass::default();
    wave(seconds, |time| {
        let hertz = from + (to - from) * time / seconds;
        band.pass(white_noise(time), hertz, width) * envelope(time, seconds * 0.15, seconds * 0.7, seconds)
    })
}

/// A tone that slides from one pitch to another.
fn slide(seconds: f32, [from, to]: [f32; 2]) -> Wave {
    wave(seconds, |time| {
        let turns = time * (from + (to - from) * time / seconds / 2.0);
        (sine(turns) + 0.3 * sine(2.0 * turns)) * envelope(time, 0.01, seconds * 0.6, seconds)
    })
}

fn thud(seconds: f32, hertz: f32) -> Wave {
    let mut band = BandPass::default();
    wave(seconds, |time| {
        let body = sine(hertz * time) + 3.0 * band.pass(white_noise(time), 5.0 * hertz, 1.0);
        body * decay(time, seconds / 5.0) * envelope(time, 0.002, 0.01, seconds)
    })
}

/// A chord of one second. The pitches are whole numbers of hertz, so that it loops without a click.
fn hum(pitches: &[f32], flutter: f32) -> Wave {
    wave(1.0, |time| {
        pitches.iter().map(|hertz| sine(hertz * time)).sum::<f32>() * (3.0 + sine(flutter * time))
    })
}

/// Noise that wanders about a pitch, and loops.
fn drone(seconds: f32, hertz: f32, width: f32) -> Wave {
    let (mut band, mut mix, overlap) = (BandPass::default(), wave(seconds, |_| 0.0), 0.25);
    let noise = wave(seconds + overlap, |time| {
        let gust = 1.0 + 0.3 * sine(time / seconds) + 0.15 * sine(3.0 * time / seconds);
        band.pass(white_noise(time), hertz * gust, width)
            * envelope(time, overlap, overlap, seconds + overlap).sqrt()
    });
    add(&mut mix, &noise, 0.0, 1.0);
    mix
}

fn both(mut longer: Wave, other: &[f32], gain: f32) -> Wave {
    add(&mut longer, other, 0.0, gain);
    longer
}

pub(super) fn package() -> Result<Vec<u8>, Error> {
    let once = [
        ("Step", 0.2, thud(0.11, 130.0)),
        ("Jump", 0.25, rush(0.25, [500.0, 1400.0], 0.6)),
        ("Land", 0.45, thud(0.22, 85.0)),
        ("Hurt", 0.6, both(slide(0.3, [520.0, 240.0]), &thud(0.2, 90.0), 1.0)),
        ("Faint", 0.6, chimes(&[0, -4, -9, -12], 0.16, 0.9)),
        ("SpellBuild", 0.3, both(slide(0.7, [220.0, 660.0]), &rush(0.7, [600.0, 2800.0], 0.2), 4.0)),
        ("TargetLost", 0.2, slide(0.14, [880.0, 590.0])),
        ("PushCast", 0.7, both(rush(0.5, [2200.0, 350.0], 0.5), &slide(0.35, [330.0, 110.0]), 0.2)),
        ("UnlockCast", 0.5, chimes(&[7, 12, 16, 19], 0.05, 0.5)),
        ("Dud", 0.4, both(rush(0.3, [900.0, 250.0], 1.0), &slide(0.2, [160.0, 70.0]), 0.3)),
        ("Burst", 0.5, both(rush(0.35, [3000.0, 900.0], 0.8), &thud(0.25, 110.0), 0.5)),
        ("Gong", 0.8, struck(147.0, &BRONZE, 2.4)),
        ("Unlatch", 0.6, both(chimes(&[19, 24], 0.12, 0.4), &struck(700.0, &WOOD, 0.08), 2.0)),
        ("Grind", 0.6, rush(1.0, [190.0, 150.0], 0.35)),
        ("Clunk", 0.6, thud(0.4, 62.0)),
        ("Pickup", 0.45, chimes(&[12, 19], 0.07, 0.4)),
        ("Learn", 0.6, chimes(&[0, 4, 7, 12, 16], 0.11, 1.0)),
        ("Saved", 0.5, chimes(&[14, 9, 14, 21], 0.13, 0.8)),
        ("HoopPassed", 0.6, chimes(&[5, 12, 17], 0.05, 0.6)),
        ("Vanish", 0.6, both(slide(0.6, [300.0, 1500.0]), &rush(0.6, [400.0, 3000.0], 0.3), 3.0)),
        ("Kindle", 0.8, both(rush(1.8, [120.0, 1100.0], 0.9), &thud(0.8, 55.0), 0.3)),
        ("MenuMove", 0.2, struck(880.0, &WOOD, 0.06)),
        ("MenuChoose", 0.35, chimes(&[3, 10], 0.06, 0.25)),
    ];
    let looping = [
        ("SpellLoop", 0.12, hum(&[220.0, 331.0, 442.0], 6.0)),
        ("TargetLoop", 0.1, hum(&[880.0, 1321.0], 9.0)),
        ("Moan", 0.35, hum(&[98.0, 101.0, 139.0], 2.0)),
        ("Wind", 0.4, drone(4.0, 420.0, 0.4)),
        ("Blaze", 0.5, drone(2.0, 170.0, 1.2)),
    ];
    let mut assets = Assets::new("Noises");
    for (sounds, loops) in [(&once[..], false), (&looping[..], true)] {
        for (name, peak, wave) in sounds {
            assets.sound(name, RATE, &to_pcm(wave, *peak), loops)?;
        }
    }
    Ok(assets.finish())
}
