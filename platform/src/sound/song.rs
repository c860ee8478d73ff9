//! Music, decoded a little ahead on a thread of its own, so that no song holds up a frame or the mixer.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TryRecvError};

use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};
use wandwork_world::sound::{Coding, Recording, Song};
use xmrsplayer::xmrsplayer::XmrsPlayer;

use super::{SAMPLE_RATE, decode};

const BLOCK_FRAMES: usize = 2048;
const BLOCKS_AHEAD: usize = 12;
/// The gain moves by at most its whole range in this many seconds, so that it does not click.
const GAIN_RAMP: f32 = 0.01;

/// What to do when the decoder is behind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    /// Play silence.
    RealTime,
    /// Wait for the decoder, so that the same run gives the same samples.
    Exact,
}

/// A sample rate in Hz, and samples at that rate.
type Block = (u32, Vec<Frame>);

/// Sets a song's gain. The song fades out and stops when its handle is dropped.
pub(super) struct SongHandle(Arc<AtomicU32>);

impl SongHandle {
    pub(super) fn set_gain(&self, gain: f32) {
        self.0.store(gain.to_bits(), Ordering::Relaxed);
    }
}

pub(super) struct Stream {
    blocks: Receiver<Block>,
    pace: Pace,
    rate: u32,
    block: std::vec::IntoIter<Frame>,
    /// Four samples for cubic interpolation. The position lies `fraction` of the way from the second to the third.
    window: [Frame; 4],
    fraction: f64,
    gain: f32,
    target_gain: Arc<AtomicU32>,
    is_over: bool,
}

impl Stream {
    pub(super) fn start(song: &Song, position: f64, pace: Pace, problems: Sender<String>) -> Self {
        let (sender, blocks) = mpsc::sync_channel(BLOCKS_AHEAD);
        let wanted = Song { position, ..song.clone() };
        // If no thread can be started, the sender is dropped and the stream ends at once.
        _ = std::thread::Builder::new().name("music".into()).spawn(move || {
            if let Err(cause) = decode_song(&wanted, &sender) {
                _ = problems.send(format!("the music {} cannot be played: {cause}", wanted.music.path()));
            }
        });
        Self {
            blocks,
            pace,
            rate: SAMPLE_RATE,
            block: Vec::new().into_iter(),
            window: [Frame::ZERO; 4],
            fraction: 3.0,
            gain: song.gain,
            target_gain: Arc::new(song.gain.to_bits().into()),
            is_over: false,
        }
    }

    fn next_frame(&mut self) -> Frame {
        if self.block.len() == 0 {
            let received = match self.pace {
                Pace::RealTime => self.blocks.try_recv(),
                Pace::Exact => self.blocks.recv().map_err(TryRecvError::from),
            };
            match received {
                Ok((rate, block)) => {
                    self.rate = rate;
                    self.block = block.into_iter();
                }
                Err(why) => self.is_over = why == TryRecvError::Disconnected,
            }
        }
        self.block.next().unwrap_or_default()
    }
}

impl SoundData for Stream {
    type Error = ();
    type Handle = SongHandle;

    fn into_sound(self) -> Result<(Box<dyn Sound>, SongHandle), ()> {
        let handle = SongHandle(self.target_gain.clone());
        Ok((Box::new(self), handle))
    }
}

impl Sound for Stream {
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        let is_dropped = Arc::strong_count(&self.target_gain) == 1;
        let wanted = if is_dropped { 0.0 } else { f32::from_bits(self.target_gain.load(Ordering::Relaxed)) };
        let max_change = dt as f32 / GAIN_RAMP;
        for frame in out {
            while self.fraction >= 1.0 {
                let [_, second, third, fourth] = self.window;
                self.window = [second, third, fourth, self.next_frame()];
                self.fraction -= 1.0;
            }
            self.gain += (wanted - self.gain).clamp(-max_change, max_change);
            let [first, second, third, fourth] = self.window;
            *frame = interpolate_frame(first, second, third, fourth, self.fraction as f32) * self.gain;
            self.fraction += f64::from(self.rate) * dt;
        }
        self.is_over |= is_dropped && self.gain == 0.0;
    }

    fn finished(&self) -> bool {
        self.is_over
    }
}

fn decode_song(song: &Song, sender: &SyncSender<Block>) -> Result<(), String> {
    let recording = Recording::load(&song.music).map_err(|error| error.to_string())?;
    if let Coding::Other(file) = recording.coding() {
        return play_module(file, song, sender);
    }
    let unknown = "its rate or number of channels is not supported";
    let (rate, _) = recording.rate_and_channels().ok_or(unknown)?;
    let seconds = if song.loops { song.position % f64::from(recording.duration()) } else { song.position };
    let mut from = (seconds * f64::from(rate)) as usize;
    loop {
        let sent = send(decode::samples(&recording, from).ok_or(unknown)?.1, rate, sender);
        let is_empty = sent == Some(0) && from == 0;
        if !song.loops || sent.is_none() || is_empty {
            return Ok(());
        }
        from = 0;
    }
}

fn play_module(file: &[u8], song: &Song, sender: &SyncSender<Block>) -> Result<(), String> {
    let module = xmrs::prelude::Module::load(file)
        .map_err(|_| "it is no WAV, MPEG layer II, or MOD, S3M, XM or IT module")?;
    let mut player = XmrsPlayer::new(&module, SAMPLE_RATE, 0);
    player.set_max_loop_count(usize::from(!song.loops));
    if song.section > 0 {
        player.goto(song.section.into(), 0, 0);
    }
    if song.position > 0.0 {
        player.seek_seconds((player.position_seconds() + song.position) % player.duration_seconds().max(1.0));
    }
    let frames = std::iter::from_fn(|| player.sample(true));
    send(frames.map(|(left, right)| Frame::new(left.into(), right.into()) / 32768.0), SAMPLE_RATE, sender);
    Ok(())
}

/// Sends the samples in blocks. Returns the number of blocks, or `None` if the stream has been dropped.
fn send(mut frames: impl Iterator<Item = Frame>, rate: u32, sender: &SyncSender<Block>) -> Option<usize> {
    let mut count = 0;
    loop {
        let block: Vec<Frame> = frames.by_ref().take(BLOCK_FRAMES).collect();
        if block.is_empty() {
            return Some(count);
        }
        sender.send((rate, block)).ok()?;
        count += 1;
    }
}
