//! Reads the headers of MPEG audio frames.

use std::borrow::Cow;

/// Kilobits a second, for the bit rate indices from 1 to 14.
const MPEG1_LAYER_I: [usize; 14] = [32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448];
const MPEG1_LAYER_II: [usize; 14] = [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384];
const MPEG2_LAYER_I: [usize; 14] = [32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256];
const MPEG2_LAYER_II: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

/// The layers of MPEG audio that HP1 plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MpegLayer {
    /// Layer I holds the speech of the Dutch release.
    I,
    /// Layer II holds all other speech, and the music.
    II,
}

impl MpegLayer {
    /// How many samples of each channel a frame holds.
    pub fn frame_samples(self) -> usize {
        match self {
            Self::I => 384,
            Self::II => 1152,
        }
    }

    /// HP1 leaves out this many bytes of 16-bit output at the start of a stream: the codec's delay.
    pub(super) fn delay_bytes(self) -> usize {
        match self {
            Self::I => 1090,
            Self::II => 962,
        }
    }
}

pub(crate) struct MpegFrame {
    pub(crate) layer: MpegLayer,
    /// Samples a second.
    pub(crate) rate: usize,
    pub(crate) channels: usize,
    is_mpeg2: bool,
    bytes: usize,
}

impl MpegFrame {
    /// Reads the header at the start of `stream`.
    pub(crate) fn at(stream: &[u8]) -> Option<Self> {
        let [sync, version, rates, mode] = stream.first_chunk()?.map(usize::from);
        let (layer, is_mpeg2, kilobits) = match (sync, version & 0xfe) {
            (0xff, 0xfe) => (MpegLayer::I, false, MPEG1_LAYER_I),
            (0xff, 0xfc) => (MpegLayer::II, false, MPEG1_LAYER_II),
            (0xff, 0xf6) => (MpegLayer::I, true, MPEG2_LAYER_I),
            (0xff, 0xf4) => (MpegLayer::II, true, MPEG2_LAYER_II),
            _ => return None,
        };
        let rate = [44100, 48000, 32000].get(rates >> 2 & 3)? / if is_mpeg2 { 2 } else { 1 };
        // A frame's length, and its padding, are counted in slots.
        let slot_bytes = if layer == MpegLayer::I { 4 } else { 1 };
        let bits_a_second = 1000 * kilobits.get((rates >> 4).checked_sub(1)?)?;
        let slots = layer.frame_samples() / 8 / slot_bytes * bits_a_second / rate + (rates >> 1 & 1);
        let channels = if mode >> 6 == 3 { 1 } else { 2 };
        Some(Self { layer, rate, channels, is_mpeg2, bytes: slots * slot_bytes })
    }

    /// The whole frames that a stream starts with.
    pub(crate) fn all(mut stream: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(move || stream.split_off(..Self::at(stream)?.bytes))
    }
}

/// Rewrites a frame so that it decodes to the same samples, and is accepted by decoders that hold MPEG-2 to
/// MPEG-1's rules.
///
/// MPEG-1 forbids layer II in stereo at four low bit rates, and MPEG-2 does not. MPEG-2 has one table of allocations
/// for all rates, so such a frame can claim the highest rate, and be padded to that length.
pub fn at_accepted_bit_rate(frame: &[u8]) -> Cow<'_, [u8]> {
    const HIGHEST_INDEX: u8 = 14 << 4;
    if !MpegFrame::at(frame).is_some_and(|it| it.is_mpeg2 && it.layer == MpegLayer::II && it.channels == 2) {
        return frame.into();
    }
    let mut padded = frame.to_vec();
    padded[2] = padded[2] & 0x0f | HIGHEST_INDEX;
    padded.resize(MpegFrame::at(&padded).map_or(frame.len(), |header| header.bytes), 0);
    padded.into()
}
