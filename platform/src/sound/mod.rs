//! Mixes a game's [`Soundscape`], to the speakers or to a file.

mod decode;
mod file;
mod mixer;
#[cfg(target_os = "linux")]
mod pulse;
mod reverb;
mod song;
#[cfg(test)]
mod tests;

pub use file::SoundFile;
use kira::backend::{Backend, Renderer};
use wandwork_world::sound::Soundscape;

use self::mixer::Mixer;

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

/// The system's default audio output.
pub(crate) struct Speakers {
    #[cfg(target_os = "linux")]
    mixer: Mixer<PullBackend>,
    #[cfg(target_os = "linux")]
    _output: pulse::Output,
    #[cfg(not(target_os = "linux"))]
    mixer: Mixer<kira::DefaultBackend>,
}

impl Speakers {
    #[cfg(target_os = "linux")]
    pub(crate) fn open() -> Result<Self, String> {
        let socket =
            pulseaudio::socket_path_from_env().ok_or("no PulseAudio or PipeWire server was found")?;
        Self::at(socket)
    }

    #[cfg(target_os = "linux")]
    fn at(socket: std::path::PathBuf) -> Result<Self, String> {
        let (mixer, renderer) = Mixer::pulled(song::Pace::RealTime);
        Ok(Self { mixer, _output: pulse::Output::start(socket, renderer)? })
    }

    #[cfg(not(target_os = "linux"))]
    pub(crate) fn open() -> Result<Self, String> {
        let mixer = Mixer::new(Default::default(), song::Pace::RealTime);
        Ok(Self { mixer: mixer.map_err(|error: kira::backend::cpal::Error| error.to_string())? })
    }

    /// Starts, changes and stops sounds to match `soundscape`. Returns a message for each sound that cannot be played,
    /// the first time that it is met.
    pub(crate) fn sync(&mut self, soundscape: &Soundscape) -> Vec<String> {
        self.mixer.sync(soundscape)
    }

    /// Sets a gain from 0 to 1, which applies on top of the game's own volume settings.
    pub(crate) fn set_volume(&mut self, volume: f32) {
        self.mixer.set_volume(volume);
    }

    pub(crate) fn set_paused(&mut self, is_paused: bool) {
        self.mixer.set_paused(is_paused);
    }
}
