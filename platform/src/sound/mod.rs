//! Mixes a game's [`Soundscape`](wandwork_world::sound::Soundscape), to the speakers or to a file.

#[cfg(not(target_os = "linux"))]
mod cpal;
mod decode;
mod file;
mod mixer;
#[cfg(target_os = "linux")]
mod pulse;
mod reverb;
mod song;
mod speakers;
#[cfg(test)]
mod tests;

pub use file::SoundFile;
use kira::backend::{Backend, Renderer};

use self::mixer::Mixer;
pub(crate) use self::speakers::Speakers;

/// The sample rate, in Hz, of a WAV file and of the PulseAudio stream. Other outputs use their device's rate.
const SAMPLE_RATE: u32 = 44_100;

/// A kira backend with no device. Its owner takes the renderer and calls `render` for samples.
struct PullBackend(Option<Renderer>);

impl Backend for PullBackend {
    type Settings = ();
    type Error = std::convert::Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        self.0 = Some(renderer);
        Ok(())
    }
}

impl Mixer<PullBackend> {
    fn pulled(pace: song::Pace) -> (Self, Renderer) {
        let Ok(mut mixer) = Self::new((), pace);
        let renderer = mixer.backend().0.take().expect("kira starts its backend");
        (mixer, renderer)
    }
}

/// Mixes the next `frames` samples of each channel, interleaved left and right.
fn render(renderer: &mut Renderer, frames: usize) -> Vec<f32> {
    let mut samples = vec![0.0; 2 * frames];
    renderer.on_start_processing();
    renderer.process(&mut samples, 2);
    samples
}
