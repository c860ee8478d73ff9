//! `IceTexture`: a source is seen through a glass texture, whose indices are offsets, while one of the two slides.

use glam::{DVec2, dvec2};

use super::{Generator, IndexedImage, wrap};
use crate::scene::textures::export::TextureExport;

/// The seconds that one step counts as in retail, unless the texture follows real time.
const STEP: f64 = 1.0 / 120.0;

#[derive(Debug, Clone)]
pub(in crate::scene::textures) struct Ice {
    pub image: IndexedImage,
    /// The generators of `SourceTexture` and of `GlassTexture`.
    behind: Box<[Generator; 2]>,
    moves_glass: bool,
    is_real_time: bool,
    style: u8,
    /// The speed of the slide, in texels a second.
    speed: DVec2,
    frequency: f64,
    amplitude: f64,
    seconds: f64,
}

impl Ice {
    pub(in crate::scene::textures) fn read(
        object: &TextureExport,
        image: IndexedImage,
        source: Generator,
        glass: Generator,
    ) -> Self {
        let number = |name| f64::from(object.byte(name));
        Self {
            image,
            behind: Box::new([source, glass]),
            moves_glass: object.flag("MoveIce"),
            is_real_time: object.byte("TimeMethod") != 0,
            style: object.byte("PanningStyle"),
            speed: 2.0 * dvec2(128.0 - number("HorizPanSpeed"), number("VertPanSpeed") - 128.0),
            frequency: 0.0012 * (number("Frequency") + 1.0) / STEP,
            amplitude: number("Amplitude") + 1.0,
            seconds: 0.0,
        }
    }

    pub(super) fn prime(&mut self, steps: u8) {
        for generator in self.behind.iter_mut() {
            generator.prime(steps);
        }
        self.seconds = if self.is_real_time { 0.0 } else { STEP * f64::from(steps) };
        self.draw();
    }

    pub(super) fn step(&mut self, seconds: f32) {
        for generator in self.behind.iter_mut() {
            generator.step(seconds);
        }
        self.seconds += if self.is_real_time { seconds.into() } else { STEP };
        self.draw();
    }

    fn draw(&mut self) {
        let angle = self.frequency * self.seconds;
        let (sin, cos) = libm::sincos(angle);
        let sway = match self.style {
            1 => dvec2(sin, cos),
            2 => dvec2(sin, libm::cos(angle * 11.0 / 12.0)),
            3 => dvec2(sin / 2.0, 0.0),
            4 => dvec2(0.0, cos / 2.0),
            _ => DVec2::ZERO,
        };
        let slide = (self.speed * self.seconds).round() + (sway * self.amplitude).round();
        let slide = slide.rem_euclid(self.image.size().as_dvec2()).as_ivec2();
        let [source, glass] = self.behind.each_ref().map(Generator::image);
        let [of_source, of_glass] =
            [!self.moves_glass, self.moves_glass].map(|moves| slide * i32::from(moves));
        for (row, y) in self.image.indices.chunks_exact_mut(source.width).zip(0..) {
            let (source, glass) =
                (source.row((y + of_source.y) as usize), glass.row((y + of_glass.y) as usize));
            for (texel, x) in row.iter_mut().zip(0..) {
                let offset = i32::from(glass[wrap(x + of_glass.x, glass.len())]);
                *texel = source[wrap(x + of_source.x + offset, source.len())];
            }
        }
    }
}
