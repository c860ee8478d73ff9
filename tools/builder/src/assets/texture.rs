//! Reduces a picture to a palette and a chain of mips.

use color_quant::NeuQuant;
use glam::Vec4;
use rustc_hash::FxHashMap;
use wandwork_package::portable::Float;
use wandwork_package::{ObjectFlags, ObjectRef, PackageWriter, Tag, TagValue};
use wandwork_world::stored::{Image, Mip, NativeData, Palette, Texture};

use super::{SHARED, export};
use crate::error::Outcome;

pub(super) const MAX_SIDE: u32 = 4096;
/// The colours available to a picture. Index 0 is kept for transparent texels.
const COLOURS: usize = 255;
/// The palette is learnt from about this many texels.
const SAMPLES: usize = 8192;
const TRANSPARENT: [u8; 4] = [0; 4];
const MIN_OPAQUE_ALPHA: u8 = 128;

/// A paletted texture with its mips, for a package that is written some other way than by
/// [`Assets`](crate::Assets).
#[derive(Debug, Clone)]
pub struct Picture {
    palette: Palette,
    mips: Vec<Mip>,
    is_masked: bool,
    average: [u8; 4],
}

/// Why a picture cannot be a texture.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadPicture(String);

impl Picture {
    /// Whether a texture can have this width and height.
    pub fn check_size(size: [u32; 2]) -> Result<(), BadPicture> {
        if size.iter().all(|&side| side.is_power_of_two() && side <= MAX_SIDE) {
            return Ok(());
        }
        Err(BadPicture(format!("its sides must be powers of two, up to {MAX_SIDE}")))
    }

    /// Quantizes an image as [`Assets::texture`](crate::Assets::texture) describes.
    pub fn from_image(image: &Image) -> Result<Self, BadPicture> {
        let opaque = image.pixels.iter().filter(|pixel| pixel[3] >= MIN_OPAQUE_ALPHA);
        let opaque: Vec<_> = opaque.map(|&[r, g, b, _]| [r, g, b, 255]).collect();
        Self::new(image, Colours::new(&opaque), opaque.len() < image.pixels.len())
    }

    /// Makes a picture from a palette and indices, in rows from the top, and keeps both. If it is masked,
    /// index 0 is transparent.
    pub fn from_indices(
        [width, height]: [u32; 2],
        indices: Vec<u8>,
        palette: &[[u8; 3]],
        is_masked: bool,
    ) -> Result<Self, BadPicture> {
        let mut list: Vec<_> = palette.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
        list.resize(COLOURS + 1, [0, 0, 0, 255]);
        list[0][3] = if is_masked { 0 } else { 255 };
        let pixels = indices.iter().map(|&index| list[usize::from(index)]).collect();
        let colours = Colours { list, first: is_masked.into(), network: None, known: FxHashMap::default() };
        let mut picture = Self::new(&Image { width, height, pixels }, colours, is_masked)?;
        // The indices are put back as given, since a palette may hold one colour twice.
        picture.mips[0].data = indices;
        Ok(picture)
    }

    fn new(image: &Image, mut colours: Colours, is_masked: bool) -> Result<Self, BadPicture> {
        Self::check_size([image.width, image.height])?;
        check_pixel_count(image).map_err(|cause| BadPicture(cause.to_string()))?;
        let levels: Vec<_> = std::iter::successors(Some(image.clone()), halved).collect();
        let mip = |level: &Image| Mip {
            data: level.pixels.iter().map(|&pixel| colours.index_of(pixel)).collect(),
            width: level.width as i32,
            height: level.height as i32,
            bits: [level.width, level.height].map(|side| side.ilog2() as u8),
        };
        let mips = levels.iter().map(mip).collect();
        colours.list.resize(COLOURS + 1, [0, 0, 0, 255]);
        let average = levels[levels.len() - 1].pixels[0];
        Ok(Self { palette: Palette { colours: colours.list }, mips, is_masked, average })
    }

    /// Drops every mip but the full size.
    pub fn without_mips(mut self) -> Self {
        self.mips.truncate(1);
        self
    }

    /// The picture's colours.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// The tags and the mips of the picture's `Texture`. `palette` is the export that holds its colours.
    pub fn into_texture(self, writer: &mut PackageWriter, palette: ObjectRef) -> (Vec<Tag>, Texture) {
        let brightest = [0, 1, 2, 3]
            .map(|channel| self.palette.colours.iter().map(|colour| colour[channel]).fold(0, u8::max));
        let colour = writer.name("Color");
        let mut tags = vec![("Palette", TagValue::Object(palette))];
        tags.extend(size_tags(&self.mips[0]));
        tags.push(("MipZero", TagValue::Struct(colour, self.average.to_vec())));
        tags.push(("MaxColor", TagValue::Struct(colour, brightest.to_vec())));
        if self.is_masked {
            tags.push(("bMasked", TagValue::Bool(true)));
        }
        let tags = tags.into_iter().map(|(name, value)| Tag::new(writer.name(name), value)).collect();
        (tags, Texture { mips: self.mips, compressed: None })
    }

    /// Adds the texture and its palette to a package.
    pub(super) fn export(self, writer: &mut PackageWriter, name: &str, flags: ObjectFlags) -> ObjectRef {
        let colours = NativeData::Palette(self.palette.clone());
        let place = (ObjectRef::NONE, &*format!("{name}Palette"));
        let palette = export(writer, ("Engine", "Palette"), place, SHARED, &[], colours);
        let (tags, texture) = self.into_texture(writer, palette);
        let texture = NativeData::Texture(texture);
        export(writer, ("Engine", "Texture"), (ObjectRef::NONE, name), flags, &tags, texture)
    }
}

/// The properties that give a texture's size, from its largest mip.
pub(super) fn size_tags(mip: &Mip) -> [(&'static str, TagValue); 6] {
    [
        ("UBits", TagValue::Byte(mip.bits[0])),
        ("VBits", TagValue::Byte(mip.bits[1])),
        ("USize", TagValue::Int(mip.width)),
        ("VSize", TagValue::Int(mip.height)),
        ("UClamp", TagValue::Int(mip.width)),
        ("VClamp", TagValue::Int(mip.height)),
    ]
}

pub(super) fn check_pixel_count(image: &Image) -> Outcome<()> {
    let (Image { width, height, .. }, pixels) = (image, image.pixels.len());
    if u64::from(*width) * u64::from(*height) == pixels as u64 {
        Ok(())
    } else {
        Err(format!("{pixels} pixels cannot be {width} by {height}").into())
    }
}

struct Colours {
    list: Vec<[u8; 4]>,
    /// The first entry of `list` that is not transparent.
    first: usize,
    /// The quantizer, or `None` if `list` holds every colour of the picture.
    network: Option<NeuQuant>,
    known: FxHashMap<[u8; 4], usize>,
}

impl Colours {
    fn new(pixels: &[[u8; 4]]) -> Self {
        let (mut list, mut known) = (vec![TRANSPARENT], FxHashMap::default());
        for &pixel in pixels {
            known.entry(pixel).or_insert_with(|| {
                list.push(pixel);
                list.len() - 1
            });
            if list.len() > COLOURS + 1 {
                let network = NeuQuant::new(
                    (pixels.len() / SAMPLES).clamp(1, 30) as i32,
                    COLOURS,
                    pixels.as_flattened(),
                );
                list.truncate(1);
                list.extend(network.color_map_rgb().as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]));
                return Self { list, first: 1, network: Some(network), known: FxHashMap::default() };
            }
        }
        Self { list, first: 1, network: None, known }
    }

    fn index_of(&mut self, [r, g, b, alpha]: [u8; 4]) -> u8 {
        if alpha < MIN_OPAQUE_ALPHA {
            return 0;
        }
        let index = self.known.entry([r, g, b, 255]).or_insert_with_key(|pixel| {
            let error = |&index: &usize| {
                self.list[index].iter().zip(pixel).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum::<u32>()
            };
            let nearest = || (self.first..self.list.len()).min_by_key(error).unwrap_or(0);
            self.network.as_ref().map_or_else(nearest, |network| network.index_of(pixel) + self.first)
        });
        *index as u8
    }
}

/// The next mip, if there is one. Transparent texels do not add to its colours.
fn halved(image: &Image) -> Option<Image> {
    let (width, height) = ((image.width / 2).max(1), (image.height / 2).max(1));
    let texel = |x: u32, y: u32| {
        let [r, g, b, alpha] =
            image.pixels[(y.min(image.height - 1) * image.width + x.min(image.width - 1)) as usize];
        if alpha < MIN_OPAQUE_ALPHA { Vec4::ZERO } else { Vec4::from_array([r, g, b, 1].map(f32::from)) }
    };
    let pixel = |index: u32| {
        let (x, y) = (index % width * 2, index / width * 2);
        let sum = texel(x, y) + texel(x + 1, y) + texel(x, y + 1) + texel(x + 1, y + 1);
        (sum / sum.w.at_least(1.0)).with_w(sum.w * 64.0).to_array().map(|channel| (channel + 0.5) as u8)
    };
    (image.pixels.len() > 1).then(|| Image {
        width,
        height,
        pixels: (0..width * height).map(pixel).collect(),
    })
}
