//! What stands in for the Windows fonts that games ask for by name.
//!
//! Scripts measure text, so a character comes from the bundled DejaVu Sans wherever that has it, which is the same
//! on every machine. Only others, such as Chinese or Thai, come from the system's fonts.

use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};
use glam::Vec2;
use wandwork_world::Rect;
use wandwork_world::scene::Texture;

const HEIGHTS: std::ops::RangeInclusive<i32> = 4..=160;
/// The canvas is scaled up to the screen, so glyphs are drawn with about this many texels to their height.
const SHARP_HEIGHT: u32 = 64;
const COLUMNS: u32 = 8;
/// Empty texels round each glyph, which keep filtering from reaching its neighbours.
const MARGIN: u32 = 2;

#[derive(Clone, Default)]
pub(crate) struct Glyph {
    /// The texture that holds the glyph. A glyph with no page only takes up room.
    pub(crate) page: Option<Arc<Texture>>,
    pub(crate) texels: Rect,
    /// The size in the canvas's pixels.
    pub(crate) size: Vec2,
}

static SYSTEM_FONTS: LazyLock<fontdb::Database> = LazyLock::new(|| {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    fonts
});

/// An outline font at one size.
pub(crate) struct Typeface {
    face: String,
    /// The size of an em, in the canvas's pixels.
    height: u32,
    bundled: &'static [u8],
}

/// A page of glyphs while it is being drawn, as a grid of cells.
struct Sheet {
    /// The count of texels to a pixel of the canvas.
    sharpness: u32,
    cell: [u32; 2],
    baseline: f32,
    coverage: Vec<u8>,
    /// The width in the canvas's pixels of each character that has been found so far.
    widths: Vec<Option<u32>>,
}

impl Typeface {
    /// The count of characters on a page.
    pub(super) const PAGE: u16 = (COLUMNS * COLUMNS) as u16;

    pub(crate) fn new(face: &str, height: i32, is_bold: bool, is_italic: bool) -> Self {
        use dejavu::sans_condensed;
        let bundled = match (is_bold, is_italic) {
            (true, _) => sans_condensed::bold(),
            (false, true) => sans_condensed::oblique(),
            (false, false) => sans_condensed::regular(),
        };
        Self {
            face: face.to_owned(),
            height: height.saturating_abs().clamp(*HEIGHTS.start(), *HEIGHTS.end()) as u32,
            bundled,
        }
    }

    /// Draws the page of glyphs that starts with the character `first`.
    pub(super) fn page(&self, first: u16) -> Vec<Glyph> {
        let sharpness = (SHARP_HEIGHT / self.height).clamp(1, 4);
        let line = (self.height * 6).div_ceil(5);
        let cell = [self.height * 3 / 2, line].map(|side| side * sharpness + 2 * MARGIN);
        let mut sheet = Sheet {
            sharpness,
            cell,
            baseline: (self.height as f32 * 0.95).round() * sharpness as f32,
            coverage: vec![0; (cell[0] * cell[1] * COLUMNS * COLUMNS) as usize],
            widths: vec![None; Self::PAGE.into()],
        };
        if !self.fill(&mut sheet, first, self.bundled, 0) {
            self.fill_from_system(&mut sheet, first);
        }
        let page = Arc::new(Texture::from_coverage(cell[0] * COLUMNS, cell[1] * COLUMNS, &sheet.coverage));
        let glyph = |(width, index): (&Option<u32>, u32)| {
            let (size, min) = (Vec2::new(width.unwrap_or(0) as f32, line as f32), sheet.corner(index));
            Glyph { page: Some(page.clone()), texels: Rect { min, max: min + size * sharpness as f32 }, size }
        };
        sheet.widths.iter().zip(0..).map(glyph).collect()
    }

    /// Fills a sheet from the system's fonts, trying the face that script asked for first.
    fn fill_from_system(&self, sheet: &mut Sheet, first: u16) {
        let mut faces: Vec<_> = SYSTEM_FONTS.faces().collect();
        let is_asked = |face: &fontdb::FaceInfo| {
            face.families.iter().any(|family| family.0.eq_ignore_ascii_case(&self.face))
        };
        faces.sort_by_key(|face| {
            (
                !is_asked(face),
                face.style != fontdb::Style::Normal,
                face.weight.0.abs_diff(400),
                &face.post_script_name,
            )
        });
        for face in faces {
            if SYSTEM_FONTS.with_face_data(face.id, |bytes, index| self.fill(sheet, first, bytes, index))
                == Some(true)
            {
                return;
            }
        }
    }

    /// Draws the characters that are still missing and that this font has. Returns whether a quarter of the page is
    /// filled, which ends the search.
    fn fill(&self, sheet: &mut Sheet, first: u16, bytes: &[u8], index: u32) -> bool {
        let Ok(font) = FontRef::try_from_slice_and_index(bytes, index) else { return false };
        let em = (self.height * sheet.sharpness) as f32;
        let font = font
            .as_scaled(PxScale::from(em * font.height_unscaled() / font.units_per_em().unwrap_or(1000.0)));
        for place in 0..u32::from(Self::PAGE) {
            let character =
                char::from_u32(u32::from(first) + place).filter(|character| !character.is_control());
            let glyph =
                character.map(|character| font.scaled_glyph(character)).filter(|glyph| glyph.id.0 != 0);
            let Some(mut glyph) = glyph.filter(|_| sheet.widths[place as usize].is_none()) else { continue };
            let width = (font.h_advance(glyph.id) / sheet.sharpness as f32).round() as u32;
            sheet.widths[place as usize] = Some(width.min(self.height * 3 / 2));
            glyph.position = point(0.0, sheet.baseline);
            if let Some(outline) = font.outline_glyph(glyph) {
                let (offset, corner) = (outline.px_bounds().min, sheet.corner(place).as_uvec2());
                outline.draw(|x, y, covered| {
                    let [x, y] =
                        [x.wrapping_add_signed(offset.x as i32), y.wrapping_add_signed(offset.y as i32)];
                    if x < sheet.cell[0] - 2 * MARGIN && y < sheet.cell[1] - 2 * MARGIN {
                        let at = (corner.y + y) * sheet.cell[0] * COLUMNS + corner.x + x;
                        sheet.coverage[at as usize] = (covered * 255.0).round() as u8;
                    }
                });
            }
        }
        sheet.widths.iter().flatten().count() * 4 >= Self::PAGE.into()
    }
}

impl Sheet {
    fn corner(&self, place: u32) -> Vec2 {
        Vec2::new(
            (place % COLUMNS * self.cell[0] + MARGIN) as f32,
            (place / COLUMNS * self.cell[1] + MARGIN) as f32,
        )
    }
}
