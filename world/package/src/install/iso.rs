//! Disc images: ISO 9660 with Joliet or Rock Ridge names, in plain or raw sectors.

use std::io;

use parking_lot::Mutex;

use super::span::Span;

const SECTOR: u64 = 2048;
const FIRST_DESCRIPTOR: u32 = 16;
/// The sector layouts, each as a sector's size in the file and the offset of its data: a plain image, raw
/// mode 1, raw mode 2, those two with subchannels, and mode 2 without its sync bytes and header.
const SECTOR_LAYOUTS: [(u64, u64); 6] =
    [(SECTOR, 0), (2352, 16), (2352, 24), (2448, 16), (2448, 24), (2336, 8)];
// The flags of a directory record, from ECMA-119 9.1.6.
const FOLDER: u8 = 2;
/// The record is of a file that only goes with the one of its name, such as a Macintosh resource fork.
const ASSOCIATED: u8 = 4;
/// The file goes on in the next record.
const MULTI_EXTENT: u8 = 128;
const MAX_FOLDER_BYTES: u32 = 4 << 20;

#[derive(Debug)]
pub(super) struct Image {
    span: Mutex<Span>,
    length: u64,
    layout: (u64, u64),
    is_joliet: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    sector: u32,
    size: u32,
    flags: u8,
}

impl Entry {
    fn of_record(record: &[u8]) -> Option<Self> {
        let number = |at: usize| Some(u32::from_le_bytes(*record.get(at..)?.first_chunk()?));
        // Extended attributes come before the data.
        let sector = number(2)?.checked_add(record[1].into())?;
        Some(Self { sector, size: number(10)?, flags: *record.get(25)? })
    }

    pub(super) fn is_folder(&self) -> bool {
        self.flags & FOLDER != 0
    }
}

impl Image {
    /// Opens an image by trying each sector layout, and returns it with its root folder. Returns `None` for bytes that
    /// are no image.
    pub(super) fn open(span: Span) -> Option<(Self, Entry)> {
        let length = span.length;
        let mut image = Self { span: Mutex::new(span), length, layout: SECTOR_LAYOUTS[0], is_joliet: false };
        for layout in SECTOR_LAYOUTS {
            image.layout = layout;
            let descriptors = (FIRST_DESCRIPTOR..FIRST_DESCRIPTOR + 32).map_while(|sector| {
                let bytes = image.read(&Entry { sector, size: SECTOR as u32, flags: 0 }).ok()?;
                (&bytes[1..6] == b"CD001" && bytes[0] != 255).then_some(bytes)
            });
            // Volume descriptor type 1 is the primary one, and type 2 with the escape `%/` is Joliet's. The
            // root folder's record is at byte 156 of either.
            let is_joliet = |bytes: &Vec<u8>| bytes[0] == 2 && bytes[88..].starts_with(b"%/");
            if let Some(best) = descriptors.filter(|it| it[0] == 1 || is_joliet(it)).max_by_key(is_joliet)
                && let Some(root) = Entry::of_record(&best[156..])
            {
                image.is_joliet = is_joliet(&best);
                return Some((image, Entry { flags: FOLDER, ..root }));
            }
        }
        None
    }

    pub(super) fn read(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        let ((stride, skip), size) = (self.layout, u64::from(entry.size));
        let start = u64::from(entry.sector) * stride + skip;
        let span = size.checked_sub(1).map_or(0, |last| last / SECTOR * stride + last % SECTOR + 1);
        if span > 0 && start + span > self.length {
            return Err(io::Error::other("the disc image ends before this does; it is cut off or damaged"));
        }
        if entry.flags & MULTI_EXTENT != 0 {
            return Err(io::Error::other(
                "it is stored in pieces; mount the image, and choose the mounted disc",
            ));
        }
        let mut bytes = self.span.lock().read(start, span)?;
        if stride != SECTOR {
            bytes = bytes
                .chunks(stride as usize)
                .flat_map(|raw| raw.iter().take(SECTOR as usize))
                .copied()
                .collect();
        }
        Ok(bytes)
    }

    pub(super) fn entries(&self, folder: &Entry) -> io::Result<Vec<(String, Entry)>> {
        if folder.size > MAX_FOLDER_BYTES {
            return Err(io::Error::other("a folder of the disc image is damaged"));
        }
        let bytes = self.read(folder)?;
        // No record crosses a sector boundary, and a length of zero marks the rest of a sector as padding.
        let records = bytes.chunks(SECTOR as usize).flat_map(|mut rest| {
            std::iter::from_fn(move || {
                rest.split_off(..usize::from(*rest.first().filter(|&&length| length > 0)?))
            })
        });
        let entries = records.filter_map(|record| self.name(record).zip(Entry::of_record(record)));
        Ok(entries.filter(|(_, entry)| entry.flags & ASSOCIATED == 0).collect())
    }

    /// The name in a directory record, or `None` for the records of the folder itself and of its parent.
    fn name(&self, record: &[u8]) -> Option<String> {
        let length = usize::from(*record.get(32)?);
        let stored = record.get(33..33 + length).filter(|name| !matches!(name, [] | [0 | 1]))?;
        let name = match rock_ridge_name(record.get(33 + (length | 1)..).unwrap_or_default()) {
            _ if self.is_joliet => crate::decode_text(&[b"\xfe\xff", stored].concat()),
            Some(name) => String::from_utf8_lossy(name).into_owned(),
            None => crate::text::latin1(stored),
        };
        let name = name.split(';').next().unwrap_or_default().trim_end_matches('.');
        (!name.is_empty() && !name.contains(['/', '\\'])).then(|| name.to_owned())
    }
}

fn rock_ridge_name(mut fields: &[u8]) -> Option<&[u8]> {
    loop {
        let field = fields.split_off(..usize::from(*fields.get(2).filter(|&&length| length >= 4)?))?;
        if field.starts_with(b"NM") {
            return field.get(5..);
        }
    }
}
