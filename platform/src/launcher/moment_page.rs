//! The page on which a game's moments are shown in pictures.

use std::path::{Path, PathBuf};

use super::{Launcher, Page, Row, StartPoint};

/// The limit on a decoded picture, in bytes. No moment's picture comes near it.
const MAX_PICTURE_BYTES: usize = 4 << 20;

/// The moments of one line, which is one player's game. `docs/saves.md` says how a game comes to belong to a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MomentLine {
    /// The line's name, such as `Slot 2`.
    pub name: String,
    /// The line's save slot, if it has one.
    pub slot: Option<u32>,
    /// The line's moments, newest first.
    pub moments: Vec<MomentCard>,
}

/// A moment as the launcher shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MomentCard {
    /// The moment's file, for [`StartPoint::Moment`].
    pub file: PathBuf,
    /// The level's title.
    pub level: String,
    /// Two lines of text on why and when the moment was taken.
    pub details: String,
    /// A PNG file, with 8 bits of red, green, blue and alpha.
    pub picture: Option<PathBuf>,
}

impl Launcher {
    pub(super) fn moment_rows(&self, line_index: usize) -> Vec<Row> {
        let lines = self.description().map_or(&[][..], |about| &about.lines);
        let (Some(line), count) = (lines.get(line_index), lines.len()) else { return Vec::new() };
        let begin = |start_point| move |launcher: &mut Self| launcher.play(start_point);
        let mut rows = Vec::new();
        if count > 1 {
            rows.push(Row::dial("Whose", line.name.clone(), move |launcher, by| {
                launcher.pages.pop();
                launcher.open_page(Page::Moments((line_index as i32 + by).rem_euclid(count as i32) as usize));
            }));
            if let Some(slot) = line.slot {
                rows.push(Row::button("Continue this slot", "", begin(StartPoint::Slot(slot))));
            }
        }
        rows.extend(line.moments.iter().map(|moment| {
            let row =
                Row::button(&moment.level, &moment.details, begin(StartPoint::Moment(moment.file.clone())));
            row.card(moment.picture.clone())
        }));
        rows
    }

    /// A moment's picture, which is read when it first comes into view.
    pub(super) fn picture(&mut self, context: &egui::Context, path: &Path) -> Option<egui::TextureId> {
        let load = || Some(context.load_texture("moment", read_picture(path)?, egui::TextureOptions::LINEAR));
        self.pictures.entry(path.to_owned()).or_insert_with(load).as_ref().map(egui::TextureHandle::id)
    }
}

fn read_picture(path: &Path) -> Option<egui::ColorImage> {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(wandwork_package::read_file(path).ok()?)).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size().filter(|&size| size <= MAX_PICTURE_BYTES)?];
    let frame = reader.next_frame(&mut pixels).ok()?;
    let size = [frame.width, frame.height].map(|side| side as usize);
    let is_usable = pixels.len() == size[0] * size[1] * 4 && size.iter().all(|&side| side <= 1024);
    is_usable.then(|| egui::ColorImage::from_rgba_unmultiplied(size, &pixels))
}
