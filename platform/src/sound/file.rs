//! A run's sound, as a WAV file.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use kira::backend::Renderer;
use wandwork_package::Draft;
use wandwork_world::sound::Soundscape;

use super::mixer::Mixer;
use super::song::Pace;
use super::{PullBackend, SAMPLE_RATE, render};
use crate::Error;

/// A WAV file must stay under 4 GiB, which six hours of this format do.
const MAX_SECONDS: f64 = 6.0 * 3600.0;

/// Mixes what the speakers would get into a file: stereo, 16 bits, 44,100 Hz.
pub struct SoundFile {
    /// Dropping the writer completes the header, so a new file that is left unfinished can still be played.
    writer: hound::WavWriter<BufWriter<File>>,
    draft: Draft,
    mixer: Mixer<PullBackend>,
    renderer: Renderer,
    seconds: f64,
}

fn failure(path: &Path, cause: impl std::fmt::Display) -> Error {
    wandwork_package::Error::file(path.display(), cause).into()
}

impl SoundFile {
    /// Starts a file. An existing file is replaced only by [`finish`](Self::finish).
    pub fn create(path: &Path) -> Result<Self, Error> {
        let sample_format = hound::SampleFormat::Int;
        let format =
            hound::WavSpec { channels: 2, sample_rate: SAMPLE_RATE, bits_per_sample: 16, sample_format };
        let draft = Draft::create_growing(path)?;
        let writer = hound::WavWriter::new(BufWriter::new(draft.handle()?), format);
        let writer = writer.map_err(|cause| failure(path, cause))?;
        let (mixer, renderer) = Mixer::pulled(Pace::Exact);
        Ok(Self { writer, draft, mixer, renderer, seconds: 0.0 })
    }

    /// Mixes `seconds` more, starting from `soundscape`. Returns a message for each sound that cannot be played, the
    /// first time that it is met.
    pub fn add(&mut self, soundscape: &Soundscape, seconds: f64) -> Result<Vec<String>, Error> {
        self.seconds += seconds;
        if self.seconds > MAX_SECONDS {
            return Err(failure(self.draft.path(), "a WAV file cannot hold more than six hours"));
        }
        let problems = self.mixer.sync(soundscape);
        let end = (self.seconds * f64::from(SAMPLE_RATE)).round() as u32;
        for sample in render(&mut self.renderer, end.saturating_sub(self.writer.duration()) as usize) {
            let written = self.writer.write_sample((sample * 32768.0).round() as i16);
            written.map_err(|cause| failure(self.draft.path(), cause))?;
        }
        Ok(problems)
    }

    /// Completes the file.
    pub fn finish(self) -> Result<(), Error> {
        self.writer.finalize().map_err(|cause| failure(self.draft.path(), cause))?;
        Ok(self.draft.finish()?)
    }
}
