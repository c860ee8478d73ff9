//! Decodes a stored WAV or MPEG file to samples.

use kira::Frame;
use symphonia_bundle_mp3::MpaDecoder;
use symphonia_core::codecs::audio::well_known::{CODEC_ID_MP1, CODEC_ID_MP2};
use symphonia_core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia_core::packet::PacketRef;
use symphonia_core::units::{Duration, Timestamp};
use wandwork_world::sound::{Coding, MpegLayer, Recording, at_accepted_bit_rate};

/// The filter bank of an MPEG decoder holds this many samples, so decoding starts at least so far back.
const FILTER_BANK: usize = 512;

/// Returns the sample rate of a WAV or MPEG recording, and its samples from index `from` to the end, without looping.
/// Returns `None` for another format, or if no frame of the stream can be decoded.
pub(super) fn samples(
    recording: &Recording,
    from: usize,
) -> Option<(u32, Box<dyn Iterator<Item = Frame> + '_>)> {
    let (rate, channels) = recording.rate_and_channels()?;
    match recording.coding() {
        Coding::Pcm { sample_bytes, data } => {
            let sample = |bytes: &[u8]| match *bytes {
                [low, high] => f32::from(i16::from_le_bytes([low, high])) / 32768.0,
                _ => (f32::from(bytes[0]) - 128.0) / 128.0,
            };
            let frames = data.chunks_exact(sample_bytes * channels).skip(from).map(move |both| {
                Frame::new(sample(&both[..sample_bytes]), sample(&both[both.len() - sample_bytes..]))
            });
            Some((rate, Box::new(frames)))
        }
        Coding::Mpeg { layer, frames, played } => {
            let mut decoder = Decoder::new(layer, channels)?;
            // A trial decoder makes sure that at least one frame is usable.
            frames.iter().find(|frame| decoder.decode(frame).is_some())?;
            let start = played.start.saturating_add(from);
            let length = layer.frame_samples();
            let first = start.saturating_sub(FILTER_BANK) / length;
            let mut decoder = Decoder::new(layer, channels)?;
            // A damaged frame becomes silence, so that the rest keeps its time.
            let decoded = frames
                .into_iter()
                .skip(first)
                .flat_map(move |frame| decoder.decode(frame).unwrap_or_else(|| vec![Frame::ZERO; length]));
            Some((
                rate,
                Box::new(decoded.skip(start - first * length).take(played.end.saturating_sub(start))),
            ))
        }
        _ => None,
    }
}

struct Decoder {
    codec: MpaDecoder,
    channels: usize,
    interleaved: Vec<f32>,
}

impl Decoder {
    fn new(layer: MpegLayer, channels: usize) -> Option<Self> {
        let id = if layer == MpegLayer::I { CODEC_ID_MP1 } else { CODEC_ID_MP2 };
        let codec =
            MpaDecoder::try_new(AudioCodecParameters::new().for_codec(id), &Default::default()).ok()?;
        Some(Self { codec, channels, interleaved: Vec::new() })
    }

    fn decode(&mut self, frame: &[u8]) -> Option<Vec<Frame>> {
        let frame = at_accepted_bit_rate(frame);
        let packet = PacketRef::new(0, Timestamp::ZERO, Duration::ZERO, &frame);
        self.interleaved.clear();
        self.codec.decode_ref(&packet).ok()?.copy_to_vec_interleaved(&mut self.interleaved);
        let samples = self.interleaved.chunks_exact(self.channels);
        Some(samples.map(|both| Frame::new(both[0], both[self.channels - 1])).collect())
    }
}
