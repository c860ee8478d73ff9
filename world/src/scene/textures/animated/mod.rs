//! Textures that change: `AnimNext` chains, procedural textures and scripted textures.

mod fire;
mod ice;
mod scripted;
mod water;

use std::sync::Arc;

use glam::IVec2;
use wandwork_package::portable::Float;

pub(super) use self::fire::Fire;
pub(super) use self::ice::Ice;
pub use self::scripted::{ScriptedTextureDraws, ScriptedTile};
pub(super) use self::water::Water;
use super::{Alpha, Texture, coloured, colours, images};
use crate::Frame;
use crate::stored::{Image, Palette};

/// A texture with no `MaxFrameRate` steps every frame in retail. Here it steps at most this many times a second,
/// which is our choice.
const USUAL_RATE: f32 = 60.0;
/// A frame may come this many seconds early and still count, so that a steady 60 Hz never skips a step.
const EARLY: f32 = 0.001;
/// Retail runs a procedural texture for at least this many steps before it is first shown.
const LEAST_PRIMING: u8 = 48;

#[derive(Debug, Clone)]
pub(super) struct TextureAnimation {
    pub kind: AnimationKind,
    /// `MinFrameRate` and `MaxFrameRate`.
    pub rates: [f32; 2],
    pub prime_count: u8,
}

#[derive(Debug, Clone)]
pub(super) enum AnimationKind {
    Frames(Vec<Arc<Texture>>),
    Procedural(Box<Generator>, Palette),
}

impl TextureAnimation {
    pub(super) fn shape(&self) -> [u32; 3] {
        match &self.kind {
            AnimationKind::Frames(frames) => frames[0].texels.shape(),
            AnimationKind::Procedural(generator, _) => {
                [generator.image().width as u32, generator.image().height as u32, 1]
            }
        }
    }
}

/// An image of palette indices, in rows from the top. Coordinates wrap around its edges.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct IndexedImage {
    pub width: usize,
    pub height: usize,
    pub indices: Vec<u8>,
}

impl IndexedImage {
    pub(super) fn new(width: usize, height: usize) -> Self {
        Self { width, height, indices: vec![0; width * height] }
    }

    pub(super) fn size(&self) -> IVec2 {
        IVec2::new(self.width as i32, self.height as i32)
    }

    /// Resizes the image to the size of `like`, by repeating or dropping texels.
    pub(super) fn resized(&self, like: &Self) -> Self {
        let Self { width, height, .. } = *like;
        let index = |at| self.row(at / width * self.height / height)[at % width * self.width / width];
        Self { width, height, indices: (0..width * height).map(index).collect() }
    }

    fn row(&self, y: usize) -> &[u8] {
        &self.indices[y % self.height * self.width..][..self.width]
    }

    fn place(&self, at: IVec2) -> usize {
        wrap(at.y, self.height) * self.width + wrap(at.x, self.width)
    }

    fn plot(&mut self, at: IVec2, index: u8) {
        let place = self.place(at);
        self.indices[place] = index;
    }
}

/// Wraps a coordinate into `0..side`. Sides are powers of two in every real file, which spares a division.
#[inline]
fn wrap(at: i32, side: usize) -> usize {
    if side.is_power_of_two() { at as usize & (side - 1) } else { at.rem_euclid(side as i32) as usize }
}

/// A small random generator that gives the same bytes on every run. It is apart from script's, so drawing cannot
/// change a game.
#[derive(Debug, Clone, Default)]
struct Random(u32);

impl Random {
    fn byte(&mut self) -> u8 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (self.0 >> 24) as u8
    }

    /// Returns a number in `0..limit`.
    fn below(&mut self, limit: i32) -> i32 {
        i32::from(self.byte()) * limit / 256
    }
}

/// Computes the palette indices of a procedural or scripted texture, or of the plain source behind one.
#[derive(Debug, Clone)]
pub(super) enum Generator {
    Still(IndexedImage),
    Fire(Fire),
    Water(Water),
    Ice(Ice),
    Scripted { path: String, base: IndexedImage, image: IndexedImage },
}

impl Generator {
    pub(super) fn image(&self) -> &IndexedImage {
        match self {
            Self::Still(image) | Self::Scripted { image, .. } => image,
            Self::Fire(fire) => &fire.image,
            Self::Water(water) => &water.image,
            Self::Ice(ice) => &ice.image,
        }
    }

    /// Advances by one step, `seconds` after the last. Returns whether the image may have changed.
    fn step(&mut self, seconds: f32) -> bool {
        match self {
            Self::Still(_) | Self::Scripted { .. } => return false,
            Self::Water(water) => return water.step(seconds),
            Self::Fire(fire) => fire.step(),
            Self::Ice(ice) => ice.step(seconds),
        }
        true
    }

    fn prime(&mut self, steps: u8) {
        match self {
            Self::Water(water) => water.prime(steps),
            Self::Ice(ice) => ice.prime(steps),
            _ => {
                for _ in 0..steps {
                    self.step(0.0);
                }
            }
        }
    }
}

/// Keeps one animated texture's state. It advances only when asked, so a texture that is out of sight costs
/// nothing.
#[derive(Debug)]
pub struct Animator {
    animation: TextureAnimation,
    alpha: Alpha,
    /// The current frame of an `AnimNext` chain.
    frame: usize,
    /// The real time at which the texture was last drawn, or `None` before the first time.
    last_drawn: Option<f64>,
    waited: f32,
    since_step: f32,
}

impl Animator {
    pub(super) fn new(animation: &TextureAnimation, alpha: Alpha) -> Self {
        Self { animation: animation.clone(), alpha, frame: 0, last_drawn: None, waited: 0.0, since_step: 0.0 }
    }

    /// Advances the texture; call it whenever the texture is drawn. Returns the new mips on the first call, and
    /// afterwards whenever they may have changed. Further calls at the same real time change nothing.
    pub fn advance(&mut self, frame: &Frame) -> Option<Vec<Image>> {
        let has_stepped = match self.last_drawn.replace(frame.real_time) {
            None => {
                self.prime();
                true
            }
            Some(last) => self.is_due((frame.real_time - last).at_least(0.0) as f32) && self.step(),
        };
        let mut is_painted = false;
        if let AnimationKind::Procedural(generator, palette) = &mut self.animation.kind
            && let Generator::Scripted { path, base, image } = &mut **generator
            && let Some(draws) = frame.scripted_textures.iter().find(|draws| draws.texture == *path)
        {
            let painted = draws.on(base, palette);
            is_painted = std::mem::replace(image, painted) != *image;
        }
        (has_stepped || is_painted).then(|| self.mips())
    }

    pub(super) fn picture(mut self) -> Vec<Image> {
        self.prime();
        self.mips()
    }

    fn prime(&mut self) {
        match &mut self.animation.kind {
            AnimationKind::Frames(frames) => {
                self.frame = usize::from(self.animation.prime_count) % frames.len()
            }
            AnimationKind::Procedural(generator, _) => {
                generator.prime(self.animation.prime_count.max(LEAST_PRIMING))
            }
        }
    }

    fn is_due(&mut self, seconds: f32) -> bool {
        self.waited += seconds;
        self.since_step += seconds;
        let (rates, early) = match self.animation.rates {
            [_, 0.0] => ([USUAL_RATE; 2], EARLY),
            rates => (rates.map(|rate| if rate > 0.1 { rate.at_most(100.0) } else { 0.1 }), 0.0),
        };
        let [longest, shortest] = rates.map(f32::recip);
        let is_due = seconds > 0.0 && self.waited + early >= shortest;
        if is_due {
            self.waited = (self.waited - longest).clamp(0.0, longest);
        }
        is_due
    }

    fn step(&mut self) -> bool {
        match &mut self.animation.kind {
            AnimationKind::Frames(frames) => {
                self.frame = (self.frame + 1) % frames.len();
                true
            }
            AnimationKind::Procedural(generator, _) => generator.step(std::mem::take(&mut self.since_step)),
        }
    }

    fn mips(&self) -> Vec<Image> {
        let [width, height, levels] = self.animation.shape();
        match &self.animation.kind {
            AnimationKind::Frames(frames) => {
                let layer = frames[self.frame].layer(self.alpha);
                let mut mips = layer.decode();
                if layer.shape() != [width, height, levels] {
                    mips = images::with_mips(images::resized(&mips[0], width, height));
                    mips.truncate(levels as usize);
                }
                mips
            }
            AnimationKind::Procedural(generator, palette) => {
                vec![coloured(width, height, &generator.image().indices, &colours(palette, self.alpha))]
            }
        }
    }
}
