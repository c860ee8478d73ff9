//! Sounds and music, which each hold a whole file, and how long a sound lasts.

use wandwork_package::{Encoding, Lazy, Malformed, NameIndex, Reader, Stored, Writer};

use super::{since, write_since};
use crate::sound::MpegFrame;

/// For each of the words that follow a sound's data, the first version in which HP1 stores it.
const SOUND_WORDS: [u16; 7] = [70, 70, 70, 70, 71, 73, 74];
const MUSIC_WORDS: [u16; 4] = [71, 72, 74, 75];

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Sound {
    /// `wav`, or in HP1 also `mp2`.
    pub format: NameIndex,
    pub data: Vec<u8>,
    /// The words that HP1 stores after the data, each zero if the version lacks it: whether the sound loops,
    /// whether it is MP2, three unused words, the decoded length in bytes, and one more word.
    pub words: [i32; 7],
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Music {
    /// A tracker's extension, or in HP1 `mp2`.
    pub format: NameIndex,
    pub data: Vec<u8>,
    /// The words that HP1 stores after the data, each zero if the version lacks it. The last is the decoded length
    /// in bytes.
    pub words: [i32; 4],
}

macro_rules! stored_with_tail {
    ($($type:ty: $versions:expr),+) => {$(
        impl Stored for $type {
            fn read(reader: &mut Reader) -> Result<Self, Malformed> {
                let mut audio = Self { format: reader.read()?, data: Lazy::read(reader)?, ..Self::default() };
                for (word, version) in audio.words.iter_mut().zip($versions) {
                    *word = since(version, reader)?;
                }
                Ok(audio)
            }

            fn write(&self, writer: &mut Writer) {
                writer.write(&self.format);
                Lazy::write(&self.data, writer);
                for (word, version) in self.words.iter().zip($versions) {
                    write_since(version, word, writer);
                }
            }
        }
    )+};
}

stored_with_tail!(Sound: SOUND_WORDS, Music: MUSIC_WORDS);

impl Sound {
    /// The length in seconds. It is zero if the file is empty, or is neither a WAV nor MPEG layer I or II.
    pub fn duration(&self) -> f32 {
        audio_seconds(&self.data, self.words[5])
    }

    /// Whether the sound is a WAV file with plain samples of 8 or 16 bits, the only kind of WAV that the games
    /// play.
    pub fn is_pcm(&self) -> bool {
        pcm_sample_bytes(&self.data).is_some() && self.duration() > 0.0
    }

    /// Whether the sound repeats until it is stopped, given its package's version.
    pub fn loops(&self, version: u16) -> bool {
        if version >= SOUND_WORDS[0] {
            return self.words[0] != 0;
        }
        wav_chunk(&self.data, b"smpl")
            .and_then(|chunk| wav_number::<4>(chunk, 28))
            .is_some_and(|loops| loops > 0)
    }
}

pub(crate) fn audio_seconds(file: &[u8], decoded_bytes: i32) -> f32 {
    let seconds =
        if file.starts_with(b"RIFF") { wav_seconds(file) } else { mpeg_seconds(file, decoded_bytes) };
    seconds.filter(|seconds| seconds.is_finite()).unwrap_or(0.0) as f32
}

pub(crate) fn wav_number<const N: usize>(bytes: &[u8], at: usize) -> Option<u32> {
    Some(bytes.get(at..at + N)?.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte)))
}

/// The contents of a chunk, cut short if the file is.
pub(crate) fn wav_chunk<'a>(file: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    let mut rest = file.get(12..)?;
    loop {
        let length = (wav_number::<4>(rest, 4)? as usize).min(rest.len() - 8);
        if rest.starts_with(name) {
            return Some(&rest[8..8 + length]);
        }
        rest = rest.get(8 + length.next_multiple_of(2)..)?;
    }
}

pub(crate) fn wav_format(file: &[u8]) -> Option<&[u8]> {
    wav_chunk(file, b"fmt ").filter(|_| file.starts_with(b"RIFF"))
}

/// The bytes in a sample, or `None` unless the file is a WAV with plain samples of 8 or 16 bits.
pub(crate) fn pcm_sample_bytes(file: &[u8]) -> Option<usize> {
    let field = |at| wav_number::<2>(wav_format(file)?, at);
    let (1, bits @ (8 | 16)) = (field(0)?, field(14)?) else { return None };
    Some(bits as usize / 8)
}

fn wav_seconds(file: &[u8]) -> Option<f64> {
    let format = wav_format(file)?;
    let factors = [wav_number::<2>(format, 2)?, wav_number::<4>(format, 4)?, wav_number::<2>(format, 14)?];
    Some(wav_chunk(file, b"data")?.len() as f64 * 8.0 / factors.map(f64::from).iter().product::<f64>())
}

fn mpeg_seconds(stream: &[u8], decoded_bytes: i32) -> Option<f64> {
    let first = MpegFrame::at(stream)?;
    if decoded_bytes > 0 {
        return Some(f64::from(decoded_bytes) / (2 * first.channels * first.rate) as f64);
    }
    Some((MpegFrame::all(stream).count() * first.layer.frame_samples()) as f64 / first.rate as f64)
}
