//! What scripts draw over the world: the HUD, menus and text.

use std::sync::Arc;

use glam::Vec2;

use super::{Camera, MeshInstance, Style};
use crate::scene::Texture;
use crate::stored::PolyFlags;

/// A tile that shows no more texels a side than this, or whose whole texture is no larger than the next, is plain.
const PLAIN_TEXELS: f32 = 2.0;
const PLAIN_TEXTURE: f32 = 8.0;

/// A rectangle, with Y downward.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner. In a texel rectangle it may be the lesser, which flips the picture.
    pub max: Vec2,
}

impl Rect {
    /// From its top left corner and its size.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The least that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// What both cover, if that has an area.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let has_area = |rect: &Self| rect.min.cmplt(rect.max).all();
        let both = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        [self, other, both].iter().all(has_area).then_some(both)
    }
}

/// One frame's 2-D drawing, in order, in the canvas's own pixels.
#[derive(Debug, Clone, Default)]
pub struct Canvas {
    /// What scripts see as `SizeX` and `SizeY`. It is fitted to the screen as [`CanvasFit`] says.
    pub size: Vec2,
    /// What `PreRender` and `RenderOverlays` drew, which the flash covers.
    pub under_flash: Vec<CanvasItem>,
    /// What `PostRender` drew.
    pub over_flash: Vec<CanvasItem>,
}

/// One call's drawing.
#[derive(Debug, Clone)]
pub enum CanvasItem {
    /// `DrawTile`, or a glyph.
    Tile(Tile),
    /// `DrawActor` and `DrawClippedActor`.
    Mesh(Box<CanvasMesh>),
    /// `DrawPortal`: the level as another camera sees it.
    Portal {
        /// Its angle spans the rectangle's width.
        camera: Camera,
        /// Where it is shown.
        rect: Rect,
    },
}

/// Part of a texture in a rectangle.
#[derive(Debug, Clone)]
pub struct Tile {
    /// One with an alpha of its own is blended by that, unless it is paletted and the style is translucent.
    pub texture: Arc<Texture>,
    /// It is cut to the canvas.
    pub rect: Rect,
    /// Beyond the texture's size they repeat.
    pub texels: Rect,
    /// `DrawColor`.
    pub tint: [u8; 3],
    /// Masked is the same as normal.
    pub style: Style,
    /// Whether texels are filtered.
    pub smooth: bool,
    /// Whether palette index 0 is a hole: the texture's `bMasked` as it is now, and true for a glyph.
    pub masked: bool,
}

impl Tile {
    /// The whole texture, untinted and smooth, and masked if it was stored so.
    pub fn new(texture: Arc<Texture>, rect: Rect) -> Self {
        let texels = Rect { min: Vec2::ZERO, max: texture.size() };
        let masked = texture.flags().contains(PolyFlags::MASKED);
        Self { texture, rect, texels, tint: [255; 3], style: Style::Normal, smooth: true, masked }
    }

    /// Cuts it to `bounds`, and its texels to match. Returns whether anything is left.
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
    /// It is blended with the last tick's of the same `id`.
    pub mesh: MeshInstance,
    /// The player's, at the time of the call.
    pub camera: Camera,
    /// Whether it is drawn over all that came before.
    pub clear_depth: bool,
    /// The part of the canvas whose width the camera's angle spans. With none it is seen as the world is.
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
    /// Both sizes are in their own pixels. A side less than one counts as one.
    pub fn new(canvas: Vec2, screen: Vec2) -> Self {
        let (canvas, screen) = (canvas.max(Vec2::ONE), screen.max(Vec2::ONE));
        let (filling, whole) = (screen / canvas, Vec2::splat((screen / canvas).min_element()));
        // A canvas made to the screen's shape is off by a rounding, which must leave no gap.
        let scale = Vec2::select((screen - canvas * whole).cmple(whole * 2.0), filling, whole);
        Self { canvas, screen, scale, offset: (screen - canvas * scale) / 2.0 }
    }

    /// From a pixel of the screen, such as the pointer's. The result may lie outside the canvas.
    pub fn to_canvas(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.offset) / self.scale
    }

    /// The reverse of [`to_canvas`](Self::to_canvas).
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        point * self.scale + self.offset
    }

    /// The whole pixels that a part of the canvas covers. Rectangles that share an edge still do.
    pub fn snap(&self, rect: Rect) -> Rect {
        let [min, max] = [rect.min, rect.max].map(|corner| (self.to_screen(corner) + 0.5).floor());
        Rect { min, max }
    }

    /// The pixels that a tile covers and the texels that it shows there, if any. A plain one that spans the
    /// canvas, such as a cutscene's bar or a fade, reaches the screen's edges wherever it reaches the canvas's.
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
