//! Random access to a run of bytes in a file: a whole disc image, or one that is stored or deflated in a zip.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush};

/// A checkpoint takes about 43 KB, so these limits keep all of a stream's within 22 MB.
const MAX_CHECKPOINTS: u64 = 512;
const MIN_CHECKPOINT_SPACING: u64 = 1 << 20;
const BUFFER_BYTES: usize = 64 << 10;

pub(super) struct Span {
    file: File,
    start: u64,
    /// The length of the bytes once they are unpacked.
    pub(super) length: u64,
    deflated: Option<Deflated>,
}

/// A deflated stream can only be read forwards. So the decoder's state is kept at even intervals, and a read starts
/// from the last checkpoint before it.
struct Deflated {
    packed_length: u64,
    /// The longest read that is allowed, in bytes.
    max_read: u64,
    checkpoints: Vec<Checkpoint>,
}

#[derive(Clone)]
struct Checkpoint {
    decoder: Box<InflateState>,
    consumed: u64,
}

impl std::fmt::Debug for Span {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Span({} bytes)", self.length)
    }
}

impl Span {
    pub(super) fn whole(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        Ok(Self::stored(file, 0, length))
    }

    pub(super) fn stored(file: File, start: u64, length: u64) -> Self {
        Self { file, start, length, deflated: None }
    }

    /// Declares that the bytes are deflated to `packed_length`.
    pub(super) fn deflated(self, packed_length: u64, max_read: u64) -> Self {
        let first = Checkpoint { decoder: InflateState::new_boxed(DataFormat::Raw), consumed: 0 };
        Self { deflated: Some(Deflated { packed_length, max_read, checkpoints: vec![first] }), ..self }
    }

    /// Reads `count` bytes at `offset`. The caller has checked that they lie within the length.
    pub(super) fn read(&mut self, offset: u64, count: u64) -> io::Result<Vec<u8>> {
        let Some(deflated) = self.deflated.as_mut().filter(|_| count > 0) else {
            let mut bytes = vec![0; count as usize];
            self.file.seek(SeekFrom::Start(self.start + offset))?;
            return self.file.read_exact(&mut bytes).map(|()| bytes);
        };
        if count > deflated.max_read {
            return Err(io::Error::other(super::archive::BOMB));
        }
        let spacing = MIN_CHECKPOINT_SPACING.max(self.length / MAX_CHECKPOINTS);
        let nearest = ((offset / spacing) as usize).min(deflated.checkpoints.len() - 1);
        let (mut place, mut position) = (deflated.checkpoints[nearest].clone(), nearest as u64 * spacing);
        self.file.seek(SeekFrom::Start(self.start + place.consumed))?;
        let packed = (&self.file).take(deflated.packed_length - place.consumed);
        let mut packed = io::BufReader::with_capacity(BUFFER_BYTES, packed);
        let (mut bytes, mut buffer) = (Vec::new(), vec![0; BUFFER_BYTES]);
        while position < offset + count {
            let stop = ((position / spacing + 1) * spacing).min(offset + count);
            let room = (stop - position).min(BUFFER_BYTES as u64) as usize;
            let made = place.advance(&mut packed, &mut buffer[..room])?;
            bytes.extend(&buffer[offset.saturating_sub(position).min(made as u64) as usize..made]);
            position += made as u64;
            if position == deflated.checkpoints.len() as u64 * spacing {
                deflated.checkpoints.push(place.clone());
            }
        }
        Ok(bytes)
    }
}

impl Checkpoint {
    /// Decodes some more of the stream, and returns how many bytes that has put in `output`.
    fn advance(&mut self, packed: &mut impl io::BufRead, output: &mut [u8]) -> io::Result<usize> {
        let step = inflate(&mut self.decoder, packed.fill_buf()?, output, MZFlush::None);
        if step.bytes_consumed == 0 && step.bytes_written == 0 {
            return Err(io::Error::other(super::archive::DAMAGED));
        }
        packed.consume(step.bytes_consumed);
        self.consumed += step.bytes_consumed as u64;
        Ok(step.bytes_written)
    }
}
