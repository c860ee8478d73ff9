//! Reads textures from packages, and their replacements from PNG files.

use std::sync::Arc;

use glam::Vec2;
use wandwork_package::{Asset, Install, ObjectRef, Package};

use super::animated::{AnimationKind, Fire, Generator, Ice, IndexedImage, TextureAnimation, Water};
use super::export::TextureExport;
use super::{BadPng, LARGEST_SIDE, Texels, Texture, TextureError, TextureResult, images};
use crate::scene::{Problem, ProblemCause};
use crate::stored::{BadTexture, Mip, Palette, PolyFlags, TextureFormat};

const LARGEST_PROCEDURAL_SIDE: i32 = 1024;
const MOST_FRAMES: usize = 256;
/// The longest chain of procedural textures in which each is the source of the last.
const DEEPEST_SOURCE: u32 = 3;

/// The boolean tags of a texture, each with the flag that it adds wherever the texture is used.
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

/// Links to a texture's macro texture and to its detail texture.
pub(super) type Overlays = [Option<(Arc<Package>, ObjectRef)>; 2];

impl Texture {
    /// Loads the texture with this path, or the PNG file that replaces it, or else a placeholder.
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
        let loaded = asset.map_err(TextureError::from).and_then(|asset| {
            let object = TextureExport::read(install, asset)?;
            let overlays = ["MacroTexture", "DetailTexture"]
                .map(|name| Some((object.asset.package().clone(), object.link(name)?)));
            Ok((loader.animated(object)?, overlays))
        });
        loaded.unwrap_or_else(|error| {
            let placeholder = Self::placeholder(path.clone());
            let texels = loader.replacement(&path).map(Arc::new).unwrap_or_else(|| {
                loader.note(path, error);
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
    fn note(&mut self, object: String, cause: TextureError) {
        self.problems.push(Problem { object, cause: cause.into() });
    }

    /// Loads a texture with its `AnimNext` chain. The chain ends at a link to None, at a texture that it already
    /// holds, or at a bad texture.
    fn animated(&mut self, first: TextureExport) -> TextureResult<Texture> {
        let (mut next, mut seen) = (first.linked("AnimNext"), vec![first.asset.clone()]);
        let animation = first.animation(AnimationKind::Frames(Vec::new()));
        let mut frames = vec![Arc::new(self.still(first)?)];
        while let Some(Ok(asset)) = next.take()
            && !seen.contains(&asset)
            && frames.len() < MOST_FRAMES
        {
            seen.push(asset.clone());
            let frame = TextureExport::read(self.install, asset.clone()).and_then(|object| {
                next = object.linked("AnimNext");
                self.still(object)
            });
            match frame {
                Ok(frame) => frames.push(Arc::new(frame)),
                Err(error) => self.note(asset.path(), error),
            }
        }
        let mut texture = Texture::clone(&frames[0]);
        if frames.len() > 1 {
            texture.texels = Arc::new(Texels::Animated(TextureAnimation {
                kind: AnimationKind::Frames(frames),
                ..animation
            }));
        }
        Ok(texture)
    }

    /// Loads one texture without its `AnimNext` chain. The texture may still be procedural.
    fn still(&mut self, object: TextureExport) -> TextureResult<Texture> {
        let flags = FLAG_TAGS.iter().filter(|(name, _)| object.flag(name)).map(|&(_, flag)| flag).collect();
        let draw_scale = Some(object.float("DrawScale")).filter(|scale| scale.is_normal()).unwrap_or(1.0);
        let first = object.first_mip()?;
        let span = Vec2::new(first.width as f32, first.height as f32).max(Vec2::ONE) * draw_scale;
        let texels = match self.replacement(&object.asset.path()) {
            Some(texels) => texels,
            None if object.is_procedural() => {
                let (generator, palette) = object.generator(0)?;
                Texels::Animated(object.animation(AnimationKind::Procedural(Box::new(generator), palette)))
            }
            None => object.into_stored()?,
        };
        Ok(Texture { flags, span, draw_scale, texels: Arc::new(texels) })
    }

    /// Loads a texture's replacement from `Textures/Package.Group.Name.png`, or from the same name without the
    /// group.
    fn replacement(&mut self, path: &str) -> Option<Texels> {
        let (package, name) = (path.split_once('.')?.0, path.rsplit_once('.')?.1);
        let files = [format!("Textures/{path}.png"), format!("Textures/{package}.{name}.png")];
        let (file, bytes) =
            files.into_iter().find_map(|file| self.install.read(&file).map(|bytes| (file, bytes)))?;
        match bytes.map_err(BadPng::from).and_then(|bytes| images::read_png(&bytes)) {
            Ok(image) => Some(Texels::Pixels(images::with_mips(image))),
            Err(error) => {
                self.problems.push(Problem {
                    object: path.to_owned(),
                    cause: ProblemCause::Replacement { file, cause: error },
                });
                None
            }
        }
    }
}

impl TextureExport<'_> {
    fn animation(&self, kind: AnimationKind) -> TextureAnimation {
        let rates = ["MinFrameRate", "MaxFrameRate"].map(|name| self.float(name));
        TextureAnimation { kind, rates, prime_count: self.byte("PrimeCount") }
    }

    /// Returns the generator of this texture's palette indices, procedural or not, and the palette that they are
    /// for.
    fn generator(&self, depth: u32) -> TextureResult<(Generator, Palette)> {
        let first = self.first_mip()?;
        let own_palette = || TextureResult::Ok(self.palette()?.ok_or(BadTexture::NoPalette)?);
        if ![first.width, first.height].iter().all(|side| (1..=LARGEST_PROCEDURAL_SIDE).contains(side)) {
            return Err(TextureError::ProceduralSize(first.width, first.height));
        }
        let mut image = IndexedImage::new(first.width as usize, first.height as usize);
        if !self.is_procedural() {
            if TextureFormat::try_from(self.byte("Format"))? != TextureFormat::Paletted {
                return Err(TextureError::SourceNotPaletted(self.asset.name().to_owned()));
            }
            image.indices.copy_from_slice(first.texels(TextureFormat::Paletted)?);
            return Ok((Generator::Still(image), own_palette()?));
        }
        if let Some(sparks) = &self.sparks {
            return Ok((Generator::Fire(Fire::read(self, image, sparks)), own_palette()?));
        }
        let behind = |name| {
            let asset = self.linked(name).filter(|_| depth < DEEPEST_SOURCE)?;
            Some(
                asset
                    .map_err(TextureError::from)
                    .and_then(|asset| Self::read(self.install, asset)?.generator(depth + 1)),
            )
        };
        let (source, palette) = behind("SourceTexture").transpose()?.unzip();
        let mut classes = self.install.ancestry(&self.asset);
        classes.push(self.asset.class_name().to_owned());
        let is = |class: &str| classes.iter().any(|own| own.eq_ignore_ascii_case(class));
        let generator = match source {
            source if is("ScriptedTexture") => {
                let base = source.map_or(image.clone(), |source| source.image().resized(&image));
                Generator::Scripted { path: self.asset.path(), image: base.clone(), base }
            }
            Some(source) if is("IceTexture") => match behind("GlassTexture") {
                Some(Ok((glass, _))) if source.image().size() == image.size() => {
                    Generator::Ice(Ice::read(self, image, source, glass))
                }
                _ => Generator::Still(source.image().resized(&image)),
            },
            Some(source) if source.image().width > image.width || source.image().height > image.height => {
                return Err(TextureError::SourceTooLarge);
            }
            source => Generator::Water(Water::read(self, image, source)),
        };
        Ok((generator, palette.map_or_else(own_palette, Ok)?))
    }

    fn into_stored(self) -> TextureResult<Texels> {
        let (palette, formats) = (self.palette()?, ["Format", "CompFormat"].map(|name| self.byte(name)));
        let usable = |mips, format| usable_chain(mips, format, palette.is_some());
        let (mips, format) = usable(self.texture.mips, formats[0])
            .or_else(|error| self.texture.compressed.map_or(Err(error), |mips| usable(mips, formats[1])))?;
        Ok(Texels::Stored { mips, format, palette })
    }
}

/// Keeps the run of mips that a GPU can hold, that halve in size and that have all their texels. The result is
/// never empty.
fn usable_chain(
    mut mips: Vec<Mip>,
    format: u8,
    has_palette: bool,
) -> TextureResult<(Vec<Mip>, TextureFormat)> {
    let format = TextureFormat::try_from(format)?;
    if format == TextureFormat::Paletted && !has_palette {
        return Err(BadTexture::NoPalette.into());
    }
    mips.retain(|mip| mip.width.max(mip.height) <= LARGEST_SIDE as i32);
    let first = mips.first().ok_or(TextureError::TooLarge)?;
    first.texels(format)?;
    let (width, height) = (first.width, first.height);
    let fits = |&(mip, level): &(&Mip, u32)| {
        (mip.width, mip.height) == ((width >> level).max(1), (height >> level).max(1))
            && mip.texels(format).is_ok()
    };
    mips.truncate(mips.iter().zip(0..=width.max(height).ilog2()).take_while(fits).count());
    Ok((mips, format))
}
