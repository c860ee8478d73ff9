//! Reduces a picture to a palette and a chain of mips.

use color_quant::NeuQuant;
use glam::Vec4;
use rustc_hash::FxHashMap;
use wandwork_world::stored::{Image, Mip, Palette};

use crate::error::Outcome;

pub(super) const LARGEST_SIDE: u32 = 4096;
/// Index 0 is kept for holes.
const COLOURS: usize = 255;
/// The palette is learnt from about this many texels.
const SAMPLES: usize = 8192;
const LEAST_OPAQUE: u8 = 128;

pub(super) struct Paletted {
    pub palette: Palette,
    pub mips: Vec<Mip>,
    pub is_masked: bool,
    pub average: [u8; 4],
}

impl Paletted {
    pub(super) fn new(image: &Image) -> Outcome<Self> {
        let is_side = |side: u32| side.is_power_of_two() && side <= LARGEST_SIDE;
        if !is_side(image.width) || !is_side(image.height) {
            return Err(format!("its sides must be powers of two, up to {LARGEST_SIDE}").into());
        }
        check_size(image)?;
        let opaque = image.pixels.iter().filter(|pixel| pixel[3] >= LEAST_OPAQUE);
        let opaque: Vec<_> = opaque.map(|&[r, g, b, _]| [r, g, b, 255]).collect();
        let mut colours = Colours::new(&opaque);
        let levels: Vec<_> = std::iter::successors(Some(image.clone()), halved).collect();
        let mip = |level: &Image| Mip {
            data: level.pixels.iter().map(|&pixel| colours.index_of(pixel)).collect(),
            width: level.width as i32,
            height: level.height as i32,
            bits: [level.width, level.height].map(|side| side.ilog2() as u8),
        };
        let mips = levels.iter().map(mip).collect();
        let mut palette = [vec![[0; 4]], colours.list].concat();
        palette.resize(COLOURS + 1, [0, 0, 0, 255]);
        Ok(Self {
            palette: Palette { colours: palette },
            mips,
            is_masked: opaque.len() < image.pixels.len(),
            average: levels[levels.len() - 1].pixels[0],
        })
    }
}

pub(super) fn check_size(image: &Image) -> Outcome<()> {
    let (Image { width, height, .. }, pixels) = (image, image.pixels.len());
    if u64::from(*width) * u64::from(*height) == pixels as u64 {
        Ok(())
    } else {
        Err(format!("{pixels} pixels cannot be {width} by {height}").into())
    }
}

struct Colours {
    list: Vec<[u8; 4]>,
    /// None if the list holds every colour of the picture.
    network: Option<NeuQuant>,
    known: FxHashMap<[u8; 4], usize>,
}

impl Colours {
    fn new(pixels: &[[u8; 4]]) -> Self {
        let (mut list, mut known) = (Vec::new(), FxHashMap::default());
        for &pixel in pixels {
            known.entry(pixel).or_insert_with(|| {
                list.push(pixel);
                list.len() - 1
            });
            if list.len() > COLOURS {
                let network = NeuQuant::new(
                    (pixels.len() / SAMPLES).clamp(1, 30) as i32,
                    COLOURS,
                    pixels.as_flattened(),
                );
                let list =
                    network.color_map_rgb().as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
                return Self { list, network: Some(network), known: FxHashMap::default() };
            }
        }
        Self { list, network: None, known }
    }

    fn index_of(&mut self, [r, g, b, alpha]: [u8; 4]) -> u8 {
        if alpha < LEAST_OPAQUE {
            return 0;
        }
        let index = self.known.entry([r, g, b, 255]).or_insert_with_key(|pixel| {
            let error = |&index: &usize| {
                self.list[index].iter().zip(pixel).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum::<u32>()
            };
            let nearest = || (0..self.list.len()).min_by_key(error).unwrap_or(0);
            self.network.as_ref().map_or_else(nearest, |network| network.index_of(pixel))
        });
        *index as u8 + 1
    }
}

/// The next mip, if there is one. Holes lend it none of their colour.
fn halved(image: &Image) -> Option<Image> {
    let (width, height) = ((image.width / 2).max(1), (image.height / 2).max(1));
    let texel = |x: u32, y: u32| {
        let [r, g, b, alpha] =
            image.pixels[(y.min(image.height - 1) * image.width + x.min(image.width - 1)) as usize];
        if alpha < LEAST_OPAQUE { Vec4::ZERO } else { Vec4::from_array([r, g, b, 1].map(f32::from)) }
    };
    let pixel = |index: u32| {
        let (x, y) = (index % width * 2, index / width * 2);
        let sum = texel(x, y) + texel(x + 1, y) + texel(x, y + 1) + texel(x + 1, y + 1);
        (sum / sum.w.max(1.0)).with_w(sum.w * 64.0).to_array().map(|channel| (channel + 0.5) as u8)
    };
    (image.pixels.len() > 1).then(|| Image {
        width,
        height,
        pixels: (0..width * height).map(pixel).collect(),
    })
}
