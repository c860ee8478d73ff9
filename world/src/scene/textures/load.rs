//! Reads textures from packages, and their replacements from PNG files.

use std::sync::Arc;

use glam::Vec2;
use wandwork_package::{Asset, Install, ObjectRef, Package, Tag, TagValue};

use super::moving::{Field, Fire, Ice, Motion, Process, Program, Water};
use super::{LARGEST_SIDE, Texels, Texture, pictures};
use crate::scene::Problem;
use crate::stored::{self, BadTexture, Image, Mip, NativeData, Palette, PolyFlags, Spark, TextureFormat};

const LARGEST_PROCEDURAL_SIDE: i32 = 1024;
const MOST_FRAMES: usize = 256;
/// How many procedural textures may lie behind one another.
const DEEPEST_SOURCE: u32 = 3;
/// Palettes of earlier packages have no alpha.
const PALETTE_ALPHA_VERSION: u16 = 66;

/// A texture's booleans that add a flag wherever it is used.
const FLAG_TAGS: [(&str, PolyFlags); 11] = [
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
    ("bMirrored", PolyFlags::MIRROR),
];

type Found<T> = Result<T, Box<dyn std::error::Error>>;

/// Links to a texture's macro texture and to its detail texture.
pub(super) type Overlays = [Option<(Arc<Package>, ObjectRef)>; 2];

impl Texture {
    /// The texture with this path, or what replaces it, or else a placeholder.
    pub(crate) fn load(
        install: &Install,
        path: String,
        asset: Result<Asset, wandwork_package::Error>,
        problems: &mut Vec<Problem>,
    ) -> Self {
        Self::load_with_overlays(install, path, asset, problems).0
    }

    pub(super) fn load_with_overlays(
        install: &Install,
        path: String,
        asset: Result<Asset, wandwork_package::Error>,
        problems: &mut Vec<Problem>,
    ) -> (Self, Overlays) {
        let mut loader = Loader { install, problems };
        let loaded = asset.map_err(Box::from).and_then(|asset| {
            let object = Object::read(install, asset)?;
            let overlays = ["MacroTexture", "DetailTexture"]
                .map(|name| Some((object.asset.package().clone(), object.link(name)?)));
            Ok((loader.animated(object)?, overlays))
        });
        loaded.unwrap_or_else(|error| {
            let placeholder = Self::placeholder(path.clone());
            let texels = loader.replacement(&path).map(Arc::new).unwrap_or_else(|| {
                loader.note(path, &*error);
                placeholder.texels
            });
            (Self { texels, ..placeholder }, Overlays::default())
        })
    }
}

struct Loader<'a> {
    install: &'a Install,
    problems: &'a mut Vec<Problem>,
}

impl Loader<'_> {
    fn note(&mut self, object: String, cause: &dyn std::error::Error) {
        self.problems.push(Problem { object, cause: cause.to_string() });
    }

    /// A chain ends at a null link, at one that it has been through, or at a bad picture.
    fn animated(&mut self, first: Object) -> Found<Texture> {
        let (mut next, mut seen) = (first.linked("AnimNext"), vec![first.asset.clone()]);
        let motion = first.motion(Program::Frames(Vec::new()));
        let mut frames = vec![Arc::new(self.still(first)?)];
        while let Some(Ok(asset)) = next.take()
            && !seen.contains(&asset)
            && frames.len() < MOST_FRAMES
        {
            seen.push(asset.clone());
            let frame = Object::read(self.install, asset.clone()).and_then(|object| {
                next = object.linked("AnimNext");
                self.still(object)
            });
            match frame {
                Ok(frame) => frames.push(Arc::new(frame)),
                Err(error) => self.note(asset.path(), &*error),
            }
        }
        let mut texture = Texture::clone(&frames[0]);
        if frames.len() > 1 {
            texture.texels = Arc::new(Texels::Moving(Motion { program: Program::Frames(frames), ..motion }));
        }
        Ok(texture)
    }

    /// One picture of a chain, which may be procedural.
    fn still(&mut self, object: Object) -> Found<Texture> {
        let flags = FLAG_TAGS.iter().filter(|(name, _)| object.flag(name)).map(|&(_, flag)| flag).collect();
        let draw_scale = Some(object.float("DrawScale")).filter(|scale| scale.is_normal()).unwrap_or(1.0);
        let first = object.first_mip()?;
        let span = Vec2::new(first.width as f32, first.height as f32).max(Vec2::ONE) * draw_scale;
        let texels = match self.replacement(&object.asset.path()) {
            Some(texels) => texels,
            None if object.is_procedural() => {
                let (process, palette) = object.process(0)?;
                Texels::Moving(object.motion(Program::Procedure(Box::new(process), palette)))
            }
            None => object.into_stored()?,
        };
        Ok(Texture { flags, span, draw_scale, texels: Arc::new(texels) })
    }

    /// From `Textures/Package.Group.Name.png`, or the same without the group.
    fn replacement(&mut self, path: &str) -> Option<Texels> {
        let (package, name) = (path.split_once('.')?.0, path.rsplit_once('.')?.1);
        let files = [format!("Textures/{path}.png"), format!("Textures/{package}.{name}.png")];
        let (file, bytes) =
            files.into_iter().find_map(|file| self.install.read(&file).map(|bytes| (file, bytes)))?;
        match bytes.map_err(Box::from).and_then(|bytes| read_png(&bytes)) {
            Ok(image) => Some(Texels::Pixels(pictures::with_mips(image))),
            Err(error) => {
                self.problems.push(Problem { object: path.to_owned(), cause: format!("{file}: {error}") });
                None
            }
        }
    }
}

fn read_png(bytes: &[u8]) -> Found<Image> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    if width.max(height) > LARGEST_SIDE {
        return Err(
            format!("it is {width} by {height} pixels, and a side may be {LARGEST_SIDE} at most").into()
        );
    }
    let mut samples = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
    let pixels: Vec<_> = match reader.next_frame(&mut samples)?.color_type {
        png::ColorType::GrayscaleAlpha => {
            samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        }
        _ => samples.as_chunks().0.to_vec(),
    };
    if pixels.len() != (width * height) as usize {
        return Err("its pixels do not fill it".into());
    }
    Ok(Image { width, height, pixels })
}

/// A texture's export. A tag that it lacks is zero, as in the classes' defaults.
pub(super) struct Object<'a> {
    install: &'a Install,
    asset: Asset,
    tags: Vec<Tag>,
    texture: stored::Texture,
    sparks: Option<Vec<Spark>>,
}

impl<'a> Object<'a> {
    fn read(install: &'a Install, asset: Asset) -> Found<Self> {
        // Only a class of a game's own needs its package opened to learn what it extends.
        let read = |ancestry: &[String]| {
            asset.decode(|reader| {
                let tags = reader.prelude(asset.export().flags)?.tags;
                Ok(NativeData::read(ancestry, &tags, reader)?.map(|data| (tags, data)))
            })
        };
        let found = read(&[asset.class_name().to_owned()]).transpose();
        let (tags, texture, sparks) =
            match found.or_else(|| read(&install.ancestry(&asset)).transpose()).transpose()? {
                Some((tags, NativeData::Texture(texture))) => (tags, texture, None),
                Some((tags, NativeData::FireTexture(texture, sparks))) => (tags, texture, Some(sparks)),
                _ => return Err(format!("a {} is not a texture", asset.class_name()).into()),
            };
        Ok(Self { install, asset, tags, texture, sparks })
    }

    fn tag(&self, name: &str) -> Option<&TagValue> {
        stored::tag(&self.tags, &self.asset.package().reader_over(&[]), name)
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        self.tag(name) == Some(&TagValue::Bool(true))
    }

    pub(super) fn byte(&self, name: &str) -> u8 {
        if let Some(&TagValue::Byte(byte)) = self.tag(name) { byte } else { 0 }
    }

    pub(super) fn count(&self, name: &str) -> usize {
        if let Some(&TagValue::Int(count)) = self.tag(name) { count.max(0) as usize } else { 0 }
    }

    fn float(&self, name: &str) -> f32 {
        if let Some(&TagValue::Float(float)) = self.tag(name) { float } else { 0.0 }
    }

    /// The first elements of an array of structs that are eight bytes each.
    pub(super) fn records(&self, name: &str, count: usize) -> Vec<[u8; 8]> {
        let mut records = vec![[0; 8]; count];
        for tag in
            self.tags.iter().filter(|tag| self.asset.package().text(tag.name).eq_ignore_ascii_case(name))
        {
            if let (Some(record), TagValue::Struct(_, bytes)) =
                (records.get_mut(tag.index as usize), &tag.value)
            {
                *record = bytes.first_chunk().copied().unwrap_or_default();
            }
        }
        records
    }

    fn link(&self, name: &str) -> Option<ObjectRef> {
        let &TagValue::Object(object) = self.tag(name)? else { return None };
        (!object.is_none()).then_some(object)
    }

    fn linked(&self, name: &str) -> Option<Result<Asset, wandwork_package::Error>> {
        Some(self.install.resolve(self.asset.package(), self.link(name)?))
    }

    fn first_mip(&self) -> Found<&Mip> {
        Ok(self.texture.mips.first().ok_or("the texture has no mips")?)
    }

    fn is_procedural(&self) -> bool {
        self.texture.compressed.is_none() && self.texture.mips.first().is_some_and(|mip| mip.data.is_empty())
    }

    fn motion(&self, program: Program) -> Motion {
        let rates = ["MinFrameRate", "MaxFrameRate"].map(|name| self.float(name));
        Motion { program, rates, prime_count: self.byte("PrimeCount") }
    }

    fn palette(&self) -> Found<Option<Palette>> {
        let Some(asset) = self.linked("Palette").transpose()? else { return Ok(None) };
        let mut palette: Palette = stored::load(asset.package(), asset.reference(), "Palette")?;
        if asset.package().version() < PALETTE_ALPHA_VERSION {
            palette.colours.iter_mut().for_each(|colour| colour[3] = 255);
        }
        Ok(Some(palette))
    }

    /// What makes its palette indices, be it procedural or not, and the palette that they are for.
    fn process(&self, depth: u32) -> Found<(Process, Palette)> {
        let first = self.first_mip()?;
        let own_palette = || Found::Ok(self.palette()?.ok_or(BadTexture::NoPalette)?);
        if ![first.width, first.height].iter().all(|side| (1..=LARGEST_PROCEDURAL_SIDE).contains(side)) {
            return Err(format!(
                "{} by {} texels is no size for a procedural texture",
                first.width, first.height
            )
            .into());
        }
        let mut field = Field::new(first.width as usize, first.height as usize);
        if !self.is_procedural() {
            if TextureFormat::try_from(self.byte("Format"))? != TextureFormat::Paletted {
                return Err(format!("its source, {}, is not paletted", self.asset.name()).into());
            }
            field.indices.copy_from_slice(first.texels(TextureFormat::Paletted)?);
            return Ok((Process::Still(field), own_palette()?));
        }
        if let Some(sparks) = &self.sparks {
            return Ok((Process::Fire(Fire::read(self, field, sparks)), own_palette()?));
        }
        let behind = |name| {
            let asset = self.linked(name).filter(|_| depth < DEEPEST_SOURCE)?;
            Some(
                asset
                    .map_err(Box::from)
                    .and_then(|asset| Self::read(self.install, asset)?.process(depth + 1)),
            )
        };
        let (source, palette) = behind("SourceTexture").transpose()?.unzip();
        let mut classes = self.install.ancestry(&self.asset);
        classes.push(self.asset.class_name().to_owned());
        let is = |class: &str| classes.iter().any(|own| own.eq_ignore_ascii_case(class));
        let process = match source {
            source if is("ScriptedTexture") => {
                let base = source.map_or(field.clone(), |source| source.field().resized(&field));
                Process::Scripted { path: self.asset.path(), field: base.clone(), base }
            }
            Some(source) if is("IceTexture") => match behind("GlassTexture") {
                Some(Ok((glass, _))) if source.field().size() == field.size() => {
                    Process::Ice(Ice::read(self, field, source, glass))
                }
                _ => Process::Still(source.field().resized(&field)),
            },
            Some(source) if source.field().width > field.width || source.field().height > field.height => {
                return Err("its source is larger than it is".into());
            }
            source => Process::Water(Water::read(self, field, source)),
        };
        Ok((process, palette.map_or_else(own_palette, Ok)?))
    }

    fn into_stored(self) -> Found<Texels> {
        let (palette, formats) = (self.palette()?, ["Format", "CompFormat"].map(|name| self.byte(name)));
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
    mips.retain(|mip| mip.width.max(mip.height) <= LARGEST_SIDE as i32);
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
