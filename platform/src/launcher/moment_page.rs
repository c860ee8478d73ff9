//! The page on which a game's moments are shown in pictures.

use std::path::{Path, PathBuf};

use super::{Beginning, Launcher, Order, Page, Row};

/// No moment's picture comes near this many bytes.
const LARGEST_PICTURE: usize = 4 << 20;

/// One player's moments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineOfMoments {
    /// Such as `Slot 2`.
    pub name: String,
    /// Its save slot, if it has one.
    pub slot: Option<u32>,
    /// Newest first.
    pub moments: Vec<MomentCard>,
}

/// A moment as a player is shown it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MomentCard {
    /// What to [begin](Beginning::Moment) from.
    pub file: PathBuf,
    /// The level's title.
    pub level: String,
    /// Two lines on why and when it was taken.
    pub details: String,
    /// A PNG file, with 8 bits of red, green, blue and alpha.
    pub picture: Option<PathBuf>,
}

impl Launcher {
    pub(super) fn moment_rows(&self, place: usize) -> Vec<Row> {
        let lines = self.description().map_or(&[][..], |about| &about.lines);
        let (Some(line), count) = (lines.get(place), lines.len()) else { return Vec::new() };
        let begin = |beginning| move |launcher: &mut Self| launcher.order = Some(Order::Start(beginning));
        let mut rows = Vec::new();
        if count > 1 {
            rows.push(Row::dial("Whose", line.name.clone(), move |launcher, by| {
                launcher.pages.pop();
                launcher.go(Page::Moments((place as i32 + by).rem_euclid(count as i32) as usize));
            }));
            rows.extend(
                line.slot.map(|slot| Row::button("Continue this slot", "", begin(Beginning::Slot(slot)))),
            );
        }
        rows.extend(line.moments.iter().map(|moment| Row {
            card: Some(moment.picture.clone()),
            ..Row::button(&moment.level, &moment.details, begin(Beginning::Moment(moment.file.clone())))
        }));
        rows
    }

    /// It is read when it first comes into view.
    pub(super) fn picture(&mut self, context: &egui::Context, path: &Path) -> Option<egui::TextureId> {
        let load = || Some(context.load_texture("moment", read_picture(path)?, egui::TextureOptions::LINEAR));
        self.pictures.entry(path.to_owned()).or_insert_with(load).as_ref().map(egui::TextureHandle::id)
    }
}

fn read_picture(path: &Path) -> Option<egui::ColorImage> {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(wandwork_package::read_file(path).ok()?)).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size().filter(|&size| size <= LARGEST_PICTURE)?];
    let frame = reader.next_frame(&mut pixels).ok()?;
    let size = [frame.width, frame.height].map(|side| side as usize);
    let is_usable = pixels.len() == size[0] * size[1] * 4 && size.iter().all(|&side| side <= 1024);
    is_usable.then(|| egui::ColorImage::from_rgba_unmultiplied(size, &pixels))
}
