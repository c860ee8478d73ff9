//! From a stored file to samples.

use kira::Frame;
use symphonia_bundle_mp3::MpaDecoder;
use symphonia_core::codecs::audio::well_known::CODEC_ID_MP2;
use symphonia_core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia_core::packet::PacketRef;
use symphonia_core::units::{Duration, Timestamp};
use wandwork_world::sound::{Coding, Recording};

const MP2_FRAME: usize = 1152;

/// One lap of a WAV or an MPEG stream from a sample on, with its rate. `None` if it is neither.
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
        Coding::Mp2 { frames, played } => {
            let start = played.start.saturating_add(from);
            // The filter bank needs the frame before.
            let first = (start / MP2_FRAME).saturating_sub(1);
            let decoded = decode_mp2(frames.into_iter().skip(first), channels)?;
            Some((
                rate,
                Box::new(decoded.skip(start - first * MP2_FRAME).take(played.end.saturating_sub(start))),
            ))
        }
        _ => None,
    }
}

/// A damaged frame becomes silence, so that the rest keeps its time.
fn decode_mp2<'a>(
    frames: impl Iterator<Item = &'a [u8]>,
    channels: usize,
) -> Option<impl Iterator<Item = Frame>> {
    let mut decoder =
        MpaDecoder::try_new(AudioCodecParameters::new().for_codec(CODEC_ID_MP2), &Default::default()).ok()?;
    let mut samples = Vec::<f32>::new();
    Some(frames.flat_map(move |frame| {
        samples.clear();
        if let Ok(decoded) = decoder.decode_ref(&PacketRef::new(0, Timestamp::ZERO, Duration::ZERO, frame)) {
            decoded.copy_to_vec_interleaved(&mut samples);
        }
        samples.resize(MP2_FRAME * channels, 0.0);
        samples.chunks_exact(channels).map(|both| Frame::new(both[0], both[channels - 1])).collect::<Vec<_>>()
    }))
}
