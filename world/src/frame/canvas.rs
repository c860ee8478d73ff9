//! What scripts draw over the world: the HUD, menus and text.

use std::sync::Arc;

use glam::Vec2;

use super::{Camera, MeshInstance, Style};
use crate::scene::Texture;
use crate::stored::PolyFlags;

/// A tile counts as one plain colour if it shows at most this many texels a side, or if its whole texture is at
/// most [`PLAIN_TEXTURE`] texels a side.
const PLAIN_TEXELS: f32 = 2.0;
const PLAIN_TEXTURE: f32 = 8.0;

/// A rectangle, with Y downward.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner. In a rectangle of texels it may be less than `min`, which flips the picture.
    pub max: Vec2,
}

impl Rect {
    /// Makes a rectangle from its top left corner and its size.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// The width and the height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The overlap of two rectangles, or `None` if it has no area.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let has_area = |rect: &Self| rect.min.cmplt(rect.max).all();
        let both = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        [self, other, both].iter().all(has_area).then_some(both)
    }
}

/// One frame's 2-D drawing, in order, in the canvas's own pixels.
#[derive(Debug, Clone, Default)]
pub struct Canvas {
    /// The size that scripts see as `SizeX` and `SizeY`. [`CanvasFit`] fits it to the screen.
    pub size: Vec2,
    /// What `PreRender` drew, which the world covers.
    pub under_world: Vec<CanvasItem>,
    /// What `RenderOverlays` drew, which the flash covers.
    pub under_flash: Vec<CanvasItem>,
    /// What `PostRender` drew.
    pub over_flash: Vec<CanvasItem>,
}

/// What one call of a `Canvas` function drew.
#[derive(Debug, Clone)]
pub enum CanvasItem {
    /// `DrawTile`, or a glyph.
    Tile(Tile),
    /// `DrawActor` and `DrawClippedActor`.
    Mesh(Box<CanvasMesh>),
    /// `DrawPortal`: the level as another camera sees it.
    Portal {
        /// The camera, whose field of view spans the rectangle's width.
        camera: Camera,
        /// Where on the canvas the view is shown.
        rect: Rect,
    },
}

/// Part of a texture in a rectangle.
#[derive(Debug, Clone)]
pub struct Tile {
    /// The texture. If it has an alpha channel, the tile is blended by that, except that a paletted texture in the
    /// translucent style ignores its alpha.
    pub texture: Arc<Texture>,
    /// Where the tile lies. Any part outside the canvas is clipped.
    pub rect: Rect,
    /// The part of the texture that is shown. Beyond its size the texture repeats.
    pub texels: Rect,
    /// `DrawColor`.
    pub tint: [u8; 3],
    /// `Style`. Masked is drawn as normal is, since `masked` decides about holes.
    pub style: Style,
    /// Whether texels are filtered.
    pub smooth: bool,
    /// Whether palette index 0 is a hole: the texture's `bMasked` as it is now, and true for a glyph.
    pub masked: bool,
}

impl Tile {
    /// Makes a tile of the whole texture, untinted and smooth, and masked if the texture was stored so.
    pub fn new(texture: Arc<Texture>, rect: Rect) -> Self {
        let texels = Rect { min: Vec2::ZERO, max: texture.size() };
        let masked = texture.flags().contains(PolyFlags::MASKED);
        Self { texture, rect, texels, tint: [255; 3], style: Style::Normal, smooth: true, masked }
    }

    /// Clips the tile to `bounds`, and its texels to match. Returns whether anything is left.
    pub fn clip(&mut self, bounds: Rect) -> bool {
        let Some(kept) = self.rect.intersection(bounds) else { return false };
        self.texels = self.texels_in(kept);
        self.rect = kept;
        true
    }

    fn texels_in(&self, part: Rect) -> Rect {
        let texel = |at: Vec2| self.texels.min + (at - self.rect.min) / self.rect.size() * self.texels.size();
        if part == self.rect { self.texels } else { Rect { min: texel(part.min), max: texel(part.max) } }
    }

    fn is_plain(&self) -> bool {
        self.texels.size().abs().max_element() <= PLAIN_TEXELS
            || self.texture.size().max_element() <= PLAIN_TEXTURE
    }
}

/// A mesh drawn on the canvas. It is lit by the level where it stands.
#[derive(Debug, Clone)]
pub struct CanvasMesh {
    /// The mesh, which is interpolated from the last tick's canvas mesh of the same `id`.
    pub mesh: MeshInstance,
    /// The player's camera at the time of the call.
    pub camera: Camera,
    /// Whether depth is cleared first, so that the mesh is drawn over all that came before.
    pub clear_depth: bool,
    /// The part of the canvas whose width the camera's field of view spans. With `None`, the mesh is projected as
    /// the world is.
    pub rect: Option<Rect>,
}

/// Where a canvas lies on a screen: as large as will fit whole, and centred.
///
/// ```
/// use glam::vec2;
/// use wandwork_world::CanvasFit;
///
/// let fit = CanvasFit::new(vec2(640.0, 480.0), vec2(1920.0, 1080.0));
/// assert_eq!(fit.to_canvas(vec2(240.0, 0.0)), vec2(0.0, 0.0));
/// assert_eq!(fit.to_screen(vec2(640.0, 480.0)), vec2(1680.0, 1080.0));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct CanvasFit {
    canvas: Vec2,
    screen: Vec2,
    scale: Vec2,
    offset: Vec2,
}

impl CanvasFit {
    /// Fits a canvas to a screen. Each size is in its own pixels, and a side less than one counts as one.
    pub fn new(canvas: Vec2, screen: Vec2) -> Self {
        let (canvas, screen) = (canvas.max(Vec2::ONE), screen.max(Vec2::ONE));
        let (filling, whole) = (screen / canvas, Vec2::splat((screen / canvas).min_element()));
        // A canvas made to the screen's shape differs from it by a rounding, and is stretched so that no gap shows.
        let scale = Vec2::select((screen - canvas * whole).cmple(whole * 2.0), filling, whole);
        Self { canvas, screen, scale, offset: (screen - canvas * scale) / 2.0 }
    }

    /// Converts a pixel of the screen, such as the pointer's, to the canvas. The result may lie outside the canvas.
    pub fn to_canvas(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.offset) / self.scale
    }

    /// The reverse of [`to_canvas`](Self::to_canvas).
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        point * self.scale + self.offset
    }

    /// Converts a part of the canvas to whole pixels of the screen. Rectangles that share an edge still share it
    /// afterwards.
    pub fn snap(&self, rect: Rect) -> Rect {
        let [min, max] = [rect.min, rect.max].map(|corner| (self.to_screen(corner) + 0.5).floor());
        Rect { min, max }
    }

    /// Returns the pixels that a tile covers and the texels that it shows there, or `None` if it is off the canvas.
    /// A plain tile that spans the canvas, such as a cutscene's bar or a fade, is stretched to the screen's edges
    /// wherever it reaches the canvas's.
    pub fn place(&self, tile: &Tile) -> Option<(Rect, Rect)> {
        let kept = tile.rect.intersection(Rect { min: Vec2::ZERO, max: self.canvas })?;
        let mut pixels = self.snap(kept);
        let (starts, ends) = (kept.min.cmple(Vec2::splat(0.5)), kept.max.cmpge(self.canvas - 0.5));
        if (starts & ends).any() && tile.is_plain() {
            pixels.min = Vec2::select(starts, Vec2::ZERO, pixels.min);
            pixels.max = Vec2::select(ends, self.screen, pixels.max);
        }
        Some((pixels, tile.texels_in(kept)))
    }
}
