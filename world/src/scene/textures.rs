//! Finds the textures that surfaces name, and groups those of one size so that they can be drawn together.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use wandwork_package::{Asset, Install, ObjectRef, Tag, TagValue};

use super::stand_in::{self, PLACEHOLDER_LEVELS, PLACEHOLDER_SIDE};
use super::{Problem, SceneSource};
use crate::stored::{self, BadTexture, Image, Mip, NativeData, Palette, PolyFlags, Spark, TextureFormat};

/// What every GPU offers: layers in an array, and texels a side.
const MOST_LAYERS: usize = 256;
const LARGEST_SIDE: i32 = 8192;
const LARGEST_PROCEDURAL_SIDE: i32 = 1024;
/// A placeholder repeats after this many texels, as most real textures do.
const PLACEHOLDER_SPAN: f32 = 256.0;

/// A texture's booleans that add a flag wherever it is used.
const FLAG_TAGS: [(&str, PolyFlags); 10] = [
    ("bInvisible", PolyFlags::INVISIBLE),
    ("bMasked", PolyFlags::MASKED),
    ("bTransparent", PolyFlags::TRANSLUCENT),
    ("bModulate", PolyFlags::MODULATED),
    ("bFakeBackdrop", PolyFlags::BACKDROP),
    ("bTwoSided", PolyFlags::TWO_SIDED),
    ("bAutoUPan", PolyFlags::AUTO_PAN_U),
    ("bAutoVPan", PolyFlags::AUTO_PAN_V),
    ("bNoSmooth", PolyFlags::NO_SMOOTH),
    ("bUnlit", PolyFlags::UNLIT),
];

/// Textures of one size and one number of mips: the layers of one array.
#[derive(Debug)]
#[non_exhaustive]
pub struct TextureSet {
    /// Of the largest mip.
    pub width: u32,
    /// Of the largest mip.
    pub height: u32,
    /// Each mip is half the size of the one before, and at least one texel.
    pub levels: u32,
    /// At least one and at most 256.
    pub layers: Vec<TextureLayer>,
}

/// A texture as one kind of surface uses it: a masked surface needs a copy with holes.
#[derive(Debug)]
pub struct TextureLayer {
    texels: Arc<Texels>,
    masked: bool,
}

impl TextureLayer {
    /// Its mips, from the largest down.
    pub fn decode(&self) -> Vec<Image> {
        let decode = |mip: &Mip, format, palette| {
            mip.to_rgba(format, palette, self.masked).expect("the mips were checked when they were found")
        };
        match &*self.texels {
            Texels::Stored { mips, format, palette } => {
                mips.iter().map(|mip| decode(mip, *format, palette.as_ref())).collect()
            }
            Texels::Fire { blank, sparks, heat, palette } => {
                vec![decode(&stand_in::fire(blank, sparks, *heat), TextureFormat::Paletted, Some(palette))]
            }
            Texels::Pixels(image) => vec![image.clone()],
            Texels::Placeholder(name) => stand_in::placeholder(name, self.masked),
        }
    }
}

#[derive(Debug)]
enum Texels {
    Stored { mips: Vec<Mip>, format: TextureFormat, palette: Option<Palette> },
    Fire { blank: Mip, sparks: Vec<Spark>, heat: u8, palette: Palette },
    Pixels(Image),
    Placeholder(String),
}

impl Texels {
    /// Width, height and mips.
    fn shape(&self) -> [u32; 3] {
        match self {
            Self::Stored { mips, .. } => [mips[0].width as u32, mips[0].height as u32, mips.len() as u32],
            Self::Fire { blank, .. } => [blank.width as u32, blank.height as u32, 1],
            Self::Pixels(image) => [image.width, image.height, 1],
            Self::Placeholder(_) => [PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, PLACEHOLDER_LEVELS],
        }
    }
}

/// A picture that has been found and checked. A [`Library`](crate::Library) loads those of actors.
pub struct Texture {
    pub(super) flags: PolyFlags,
    /// The texture coordinates after which it repeats.
    pub(super) span: Vec2,
    draw_scale: f32,
    texels: Arc<Texels>,
    /// Its set and layer, plain and masked, once a surface has asked for them.
    places: [Option<(u32, u32)>; 2],
}

pub(super) struct Textures<'a> {
    source: &'a SceneSource,
    install: &'a Install,
    known: HashMap<ObjectRef, Texture>,
    sets: Vec<TextureSet>,
    problems: Vec<Problem>,
}

impl<'a> Textures<'a> {
    pub(super) fn new(source: &'a SceneSource, install: &'a Install) -> Self {
        Self { source, install, known: HashMap::new(), sets: Vec::new(), problems: Vec::new() }
    }

    pub(super) fn get(&mut self, object: ObjectRef) -> &mut Texture {
        self.known.entry(object).or_insert_with(|| {
            let map = &self.source.map;
            let (name, found) = match &self.source.default_texture {
                _ if !object.is_none() => {
                    let asset = self.install.resolve(map, object).map_err(Box::from);
                    (map.path(object), asset.and_then(|asset| load(self.install, &asset)))
                }
                Some(default) => {
                    let plain = |texture| Texture { flags: PolyFlags::empty(), ..texture };
                    (default.path(), load(self.install, default).map(plain))
                }
                None => return Texture::placeholder(String::new()),
            };
            found.unwrap_or_else(|error| {
                self.problems.push(Problem { object: name.clone(), cause: error.to_string() });
                Texture::placeholder(name)
            })
        })
    }

    /// The set and layer that hold a texture.
    pub(super) fn place(&mut self, object: ObjectRef, masked: bool) -> (u32, u32) {
        let texture = self.get(object);
        if let Some(place) = texture.places[usize::from(masked)] {
            return place;
        }
        let layer = TextureLayer { texels: texture.texels.clone(), masked };
        let [width, height, levels] = layer.texels.shape();
        let has_room = |set: &TextureSet| {
            (set.width, set.height, set.levels) == (width, height, levels) && set.layers.len() < MOST_LAYERS
        };
        let set = self.sets.iter().position(has_room).unwrap_or_else(|| {
            self.sets.push(TextureSet { width, height, levels, layers: Vec::new() });
            self.sets.len() - 1
        });
        let place = (set as u32, self.sets[set].layers.len() as u32);
        self.sets[set].layers.push(layer);
        *self.get(object).places[usize::from(masked)].insert(place)
    }

    pub(super) fn finish(mut self, problems: &mut Vec<Problem>) -> Vec<TextureSet> {
        problems.append(&mut self.problems);
        self.sets
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Texture({})", self.size())
    }
}

impl Texture {
    /// A picture made by the program, which is blended by its alpha whatever the style. If its pixels do not
    /// fill it, or a side is not from 1 to 8192, it is a placeholder.
    pub fn from_image(image: Image) -> Self {
        let fits = [image.width, image.height].iter().all(|side| (1..=LARGEST_SIDE as u32).contains(side));
        if !fits || image.pixels.len() != (image.width * image.height) as usize {
            return Self::placeholder(String::new());
        }
        let span = Vec2::new(image.width as f32, image.height as f32);
        let (flags, texels) = (PolyFlags::TRANSLUCENT | PolyFlags::HIGHLIGHTED, Texels::Pixels(image));
        Self { flags, span, draw_scale: 1.0, texels: Arc::new(texels), places: [None; 2] }
    }

    /// As [`from_image`](Self::from_image), in white with this alpha: a page of anti-aliased glyphs.
    pub fn from_coverage(width: u32, height: u32, coverage: &[u8]) -> Self {
        let pixels = coverage.iter().map(|&alpha| [255, 255, 255, alpha]).collect();
        Self::from_image(Image { width, height, pixels })
    }

    /// What its booleans add wherever it is used.
    pub fn flags(&self) -> PolyFlags {
        self.flags
    }

    /// `USize` and `VSize`.
    pub fn size(&self) -> Vec2 {
        self.span / self.draw_scale
    }

    /// `DrawScale`.
    pub fn draw_scale(&self) -> f32 {
        self.draw_scale
    }

    /// Its mips, from the largest down. If `masked`, palette index 0 is a hole.
    pub fn decode(&self, masked: bool) -> Vec<Image> {
        TextureLayer { texels: self.texels.clone(), masked }.decode()
    }

    pub(crate) fn load(install: &Install, asset: &Asset) -> Found<Self> {
        load(install, asset)
    }

    pub(crate) fn placeholder(name: String) -> Self {
        let texels = Arc::new(Texels::Placeholder(name));
        Self {
            flags: PolyFlags::empty(),
            span: Vec2::splat(PLACEHOLDER_SPAN),
            draw_scale: 1.0,
            texels,
            places: [None; 2],
        }
    }
}

type Found<T> = Result<T, Box<dyn std::error::Error>>;

fn load(install: &Install, asset: &Asset) -> Found<Texture> {
    let object = TextureObject::read(install, asset)?;
    let flags = FLAG_TAGS.iter().filter(|(name, _)| object.tag(name) == Some(&TagValue::Bool(true)));
    let flags = flags.map(|&(_, flag)| flag).collect();
    let scale = match object.tag("DrawScale") {
        Some(&TagValue::Float(scale)) if scale.is_normal() => scale,
        _ => 1.0,
    };
    let first = object.first_mip()?;
    let span = Vec2::new(first.width as f32, first.height as f32).max(Vec2::ONE) * scale;
    // One that bends another texture's picture shows that picture, still.
    let texels = match object.linked("SourceTexture") {
        Some(source) if first.data.is_empty() => TextureObject::read(install, &source?)?.into_texels()?,
        _ => object.into_texels()?,
    };
    Ok(Texture { flags, span, draw_scale: scale, texels: Arc::new(texels), places: [None; 2] })
}

struct TextureObject<'a> {
    install: &'a Install,
    asset: &'a Asset,
    tags: Vec<Tag>,
    texture: stored::Texture,
    sparks: Option<Vec<Spark>>,
}

impl<'a> TextureObject<'a> {
    fn read(install: &'a Install, asset: &'a Asset) -> Found<Self> {
        // Only a class of a game's own needs its package opened to learn what it extends.
        let read = |ancestry: &[String]| {
            asset.decode(|reader| {
                let tags = reader.prelude(asset.export().flags)?.tags;
                Ok(NativeData::read(ancestry, &tags, reader)?.map(|data| (tags, data)))
            })
        };
        let found = read(&[asset.class_name().to_owned()]).transpose();
        let (tags, texture, sparks) =
            match found.or_else(|| read(&install.ancestry(asset)).transpose()).transpose()? {
                Some((tags, NativeData::Texture(texture))) => (tags, texture, None),
                Some((tags, NativeData::FireTexture(texture, sparks))) => (tags, texture, Some(sparks)),
                _ => return Err(format!("a {} is not a texture", asset.class_name()).into()),
            };
        Ok(Self { install, asset, tags, texture, sparks })
    }

    fn tag(&self, name: &str) -> Option<&TagValue> {
        stored::tag(&self.tags, &self.asset.package().reader_over(&[]), name)
    }

    fn byte(&self, name: &str) -> Option<u8> {
        if let Some(&TagValue::Byte(byte)) = self.tag(name) { Some(byte) } else { None }
    }

    fn linked(&self, name: &str) -> Option<Result<Asset, wandwork_package::Error>> {
        let &TagValue::Object(object) = self.tag(name)? else { return None };
        (!object.is_none()).then(|| self.install.resolve(self.asset.package(), object))
    }

    fn first_mip(&self) -> Found<&Mip> {
        Ok(self.texture.mips.first().ok_or("the texture has no mips")?)
    }

    fn into_texels(self) -> Found<Texels> {
        let palette = self.linked("Palette").map(|palette| {
            palette.and_then(|palette| {
                stored::load::<Palette>(palette.package(), palette.reference(), "Palette")
            })
        });
        let (palette, first) = (palette.transpose()?, self.first_mip()?);
        let is_small =
            [first.width, first.height].iter().all(|side| (1..=LARGEST_PROCEDURAL_SIDE).contains(side));
        if first.data.is_empty() && is_small && self.texture.compressed.is_none() {
            let (blank, heat) = (first.clone(), self.byte("RenderHeat").unwrap_or(stand_in::USUAL_HEAT));
            let palette = palette.ok_or(BadTexture::NoPalette)?;
            return Ok(match self.sparks {
                Some(sparks) => Texels::Fire { blank, sparks, heat, palette },
                None => Texels::Stored {
                    mips: vec![stand_in::calm_water()],
                    format: TextureFormat::Paletted,
                    palette: Some(palette),
                },
            });
        }
        let formats = ["Format", "CompFormat"].map(|name| self.byte(name).unwrap_or(0));
        let usable = |mips, format| usable_chain(mips, format, palette.is_some());
        let (mips, format) = usable(self.texture.mips, formats[0])
            .or_else(|error| self.texture.compressed.map_or(Err(error), |mips| usable(mips, formats[1])))?;
        Ok(Texels::Stored { mips, format, palette })
    }
}

/// The run of mips that a GPU can hold, that halve in size and that have all their texels. It is never empty.
fn usable_chain(mut mips: Vec<Mip>, format: u8, has_palette: bool) -> Found<(Vec<Mip>, TextureFormat)> {
    let format = TextureFormat::try_from(format)?;
    if format == TextureFormat::Paletted && !has_palette {
        return Err(BadTexture::NoPalette.into());
    }
    mips.retain(|mip| mip.width.max(mip.height) <= LARGEST_SIDE);
    let first = mips.first().ok_or("the texture is too large")?;
    first.texels(format)?;
    let (width, height) = (first.width, first.height);
    let fits = |&(mip, level): &(&Mip, u32)| {
        (mip.width, mip.height) == ((width >> level).max(1), (height >> level).max(1))
            && mip.texels(format).is_ok()
    };
    mips.truncate(mips.iter().zip(0..=width.max(height).ilog2()).take_while(fits).count());
    Ok((mips, format))
}
