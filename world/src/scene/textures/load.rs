//! Reads textures from packages, and their replacements from PNG files.

use std::sync::Arc;

use glam::Vec2;
use wandwork_package::{Asset, Install, ObjectRef, Package};

use super::export::TextureExport;
use super::moving::{Field, Fire, Ice, Motion, Process, Program, Water};
use super::{Found, LARGEST_SIDE, Texels, Texture, pictures};
use crate::scene::Problem;
use crate::stored::{BadTexture, Mip, Palette, PolyFlags, TextureFormat};

const LARGEST_PROCEDURAL_SIDE: i32 = 1024;
const MOST_FRAMES: usize = 256;
/// How many procedural textures may lie behind one another.
const DEEPEST_SOURCE: u32 = 3;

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
            let object = TextureExport::read(install, asset)?;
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
    fn animated(&mut self, first: TextureExport) -> Found<Texture> {
        let (mut next, mut seen) = (first.linked("AnimNext"), vec![first.asset.clone()]);
        let motion = first.motion(Program::Frames(Vec::new()));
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
    fn still(&mut self, object: TextureExport) -> Found<Texture> {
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
        match bytes.map_err(Box::from).and_then(|bytes| pictures::read_png(&bytes)) {
            Ok(image) => Some(Texels::Pixels(pictures::with_mips(image))),
            Err(error) => {
                self.problems.push(Problem { object: path.to_owned(), cause: format!("{file}: {error}") });
                None
            }
        }
    }
}

impl TextureExport<'_> {
    fn motion(&self, program: Program) -> Motion {
        let rates = ["MinFrameRate", "MaxFrameRate"].map(|name| self.float(name));
        Motion { program, rates, prime_count: self.byte("PrimeCount") }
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
