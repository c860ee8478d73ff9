//! A run's sound, as a WAV file.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use kira::backend::Renderer;
use wandwork_world::sound::Soundscape;

use super::mixer::Mixer;
use super::song::Pace;
use super::{Pulled, RATE, render};
use crate::Error;

/// A WAV file holds under 4 GiB.
const MOST_SECONDS: f64 = 6.0 * 3600.0;

/// Mixes what the speakers would get into a file: stereo, 16 bits, 44,100 Hz.
pub struct SoundFile {
    path: PathBuf,
    writer: hound::WavWriter<BufWriter<File>>,
    mixer: Mixer<Pulled>,
    renderer: Renderer,
    seconds: f64,
}

fn failure(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::File(format!("{}: {cause}", path.display()))
}

impl SoundFile {
    /// Replaces any file that is there.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let sample_format = hound::SampleFormat::Int;
        let format = hound::WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 16, sample_format };
        let writer = hound::WavWriter::create(path, format).map_err(|cause| failure(path, cause))?;
        let (mixer, renderer) = Mixer::pulled(Pace::Exact);
        Ok(Self { path: path.to_owned(), writer, mixer, renderer, seconds: 0.0 })
    }

    /// Adds so many seconds, which start as `soundscape` says. Returns what could not be played, each thing once.
    pub fn add(&mut self, soundscape: &Soundscape, seconds: f64) -> Result<Vec<String>, Error> {
        self.seconds += seconds;
        if self.seconds > MOST_SECONDS {
            return Err(failure(&self.path, "a WAV file cannot hold more than six hours"));
        }
        let problems = self.mixer.follow(soundscape);
        let end = (self.seconds * f64::from(RATE)).round() as u32;
        for sample in render(&mut self.renderer, end.saturating_sub(self.writer.duration()) as usize) {
            let written = self.writer.write_sample((sample * 32768.0).round() as i16);
            written.map_err(|cause| failure(&self.path, cause))?;
        }
        Ok(problems)
    }

    /// Completes the file.
    pub fn finish(self) -> Result<(), Error> {
        self.writer.finalize().map_err(|cause| failure(&self.path, cause))
    }
}
