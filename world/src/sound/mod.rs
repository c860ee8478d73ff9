//! Recordings, and what a mixer knows of a running game.

mod mpeg;

use wandwork_package::{Asset, Error};

pub(crate) use self::mpeg::MpegFrame;
pub use self::mpeg::{MpegLayer, at_accepted_bit_rate};
use crate::stored::{self, pcm_sample_bytes, wav_chunk, wav_format, wav_number};

/// All that is to be heard at one moment. It is a whole state and not a list of changes, so a mixer may skip any
/// soundscape.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Soundscape {
    /// Sounds that are playing, and those that ended within the last [`Voice::LINGER`] seconds.
    pub voices: Vec<Voice>,
    /// The music, and the tail of a song that has been reported as finished.
    pub songs: Vec<Song>,
    /// The reverb of the listener's zone, which applies to the music too.
    pub reverb: Option<Reverb>,
    /// How often the game has jumped in time, by a rewind, a restore or an undo. When the count changes, a mixer
    /// must find every position anew.
    pub jumps: u32,
}

/// One playing of a sound, in mono.
#[derive(Debug, Clone, PartialEq)]
pub struct Voice {
    /// An id that no other voice or song of the run has.
    pub id: u64,
    /// The `Sound` object that is played.
    pub sound: Asset,
    /// Real seconds since the voice started.
    pub age: f32,
    /// Seconds of the recording that have been played, earlier loops included.
    pub position: f64,
    /// Whether the sound starts again at its end.
    pub loops: bool,
    /// Whether the voice has ended or been cut off, at `position`.
    pub has_ended: bool,
    /// The volume from 0 to 1, after distance and the volume setting are applied.
    pub gain: f32,
    /// The pan, from 0 for left to 1 for right. The two sides get the square roots of `1 - pan` and `pan`.
    pub pan: f32,
    /// The factor on the recording's sample rate.
    pub pitch: f32,
}

impl Voice {
    /// A voice that has ended stays listed for this many seconds. That is longer than any run of ticks between two
    /// drawn frames, so the mixer misses no short sound.
    pub const LINGER: f32 = 0.4;
}

/// One playing of a piece of music.
#[derive(Debug, Clone, PartialEq)]
pub struct Song {
    /// An id that no other voice or song of the run has.
    pub id: u64,
    /// The `Music` object that is played.
    pub music: Asset,
    /// The position in a tracker module's order of patterns at which the song started.
    pub section: u8,
    /// Seconds of the music that have been played, earlier loops included.
    pub position: f64,
    /// Whether the music starts again at its end.
    pub loops: bool,
    /// The volume from 0 to 1, after the fade and the volume settings are applied.
    pub gain: f32,
}

/// A zone's echoes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reverb {
    /// The volume of the echoes, from 0 to 1.
    pub gain: f32,
    /// The frequency, in hertz, above which the echoes are filtered out.
    pub cutoff: f32,
    /// Each tap's delay in seconds, and its gain.
    pub taps: [(f32, f32); 6],
}

impl Reverb {
    /// The longest delay that a tap may have, in seconds.
    pub const LONGEST_DELAY: f32 = 0.34;
}

/// The file that a `Sound` or a `Music` holds.
#[derive(Debug, Clone)]
pub struct Recording {
    file: Vec<u8>,
    /// The decoded length of an MPEG stream, or 0 if the package does not store it.
    decoded_bytes: i32,
    loops: bool,
}

/// How a [`Recording`] is to be read.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Coding<'a> {
    /// Interleaved samples: unsigned bytes, or signed little-endian pairs of bytes.
    Pcm {
        /// The bytes in a sample: 1 or 2.
        sample_bytes: usize,
        /// The samples.
        data: &'a [u8],
    },
    /// MPEG audio.
    Mpeg {
        /// The layer of the first frame.
        layer: MpegLayer,
        /// The whole frames.
        frames: Vec<&'a [u8]>,
        /// The range of each channel's decoded samples that is played. It may reach past the stream's end.
        played: std::ops::Range<usize>,
    },
    /// Anything else, which should be a tracker module.
    Other(&'a [u8]),
}

impl Recording {
    /// Reads a `Sound` or a `Music`.
    pub fn load(asset: &Asset) -> Result<Self, Error> {
        let (package, object) = (asset.package(), asset.reference());
        if asset.class_name().eq_ignore_ascii_case("Music") {
            let music: stored::Music = stored::load(package, object, "Music")?;
            return Ok(Self { decoded_bytes: music.words[3], loops: false, file: music.data });
        }
        let sound: stored::Sound = stored::load(package, object, "Sound")?;
        Ok(Self { decoded_bytes: sound.words[5], loops: sound.loops(package.version()), file: sound.data })
    }

    /// Whether this is a sound that repeats until it is stopped.
    pub fn loops(&self) -> bool {
        self.loops
    }

    /// The length in seconds. It is zero if the file is empty, or is neither a WAV nor MPEG layer I or II.
    pub fn duration(&self) -> f32 {
        stored::audio_seconds(&self.file, self.decoded_bytes)
    }

    /// The sample rate and the number of channels. A tracker module has neither.
    pub fn rate_and_channels(&self) -> Option<(u32, usize)> {
        let (rate, channels) = match wav_format(&self.file) {
            Some(format) => (wav_number::<4>(format, 4)?, wav_number::<2>(format, 2)? as usize),
            None => MpegFrame::at(&self.file).map(|frame| (frame.rate as u32, frame.channels))?,
        };
        ((1..=384_000).contains(&rate) && (1..=2).contains(&channels)).then_some((rate, channels))
    }

    /// Whether the file has contents that are neither a WAV of plain samples nor MPEG audio that the games play.
    pub fn is_of_unknown_format(&self) -> bool {
        !self.file.is_empty() && pcm_sample_bytes(&self.file).is_none() && MpegFrame::at(&self.file).is_none()
    }

    /// The samples, still in their stored coding.
    pub fn coding(&self) -> Coding<'_> {
        if let Some(sample_bytes) = pcm_sample_bytes(&self.file) {
            let data = wav_chunk(&self.file, b"data").unwrap_or_default();
            return Coding::Pcm { sample_bytes, data };
        }
        let Some(first) = MpegFrame::at(&self.file) else { return Coding::Other(&self.file) };
        let samples = |bytes: usize| bytes / (2 * first.channels);
        let start = samples(first.layer.delay_bytes());
        let end =
            if self.decoded_bytes > 0 { start + samples(self.decoded_bytes as usize) } else { usize::MAX };
        Coding::Mpeg { layer: first.layer, frames: MpegFrame::all(&self.file).collect(), played: start..end }
    }
}
