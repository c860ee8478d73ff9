//! Packages of textures, fonts, sounds, meshes, animations and gestures.

mod animation;
mod font;
mod mesh;
mod procedural;
mod texture;

use glam::Vec2;
use rustc_hash::FxHashMap;
use wandwork_package::{ObjectFlags, ObjectRef, PackageWriter, Tag, TagValue};
use wandwork_world::stored::{Font, FontPage, Image, Music, NativeData, Sound};

pub use self::animation::{Sequence, Track};
pub use self::mesh::{Bone, Face, Rig, Shape};
pub use self::texture::{BadPicture, Picture};
use crate::Error;
use crate::error::{Outcome, check_name};

const SHARED: ObjectFlags = ObjectFlags::LOADED.union(ObjectFlags::PUBLIC);
const ASSET: ObjectFlags = SHARED.union(ObjectFlags::STANDALONE);
const MAX_SAMPLE_RATE: u32 = 192_000;

/// A package of assets being written, such as a `.utx` or a `.uax`.
///
/// ```
/// use wandwork_world::stored::Image;
///
/// let mut assets = wandwork_builder::Assets::new("Bits");
/// assets.texture("Snow", &Image { width: 8, height: 8, pixels: vec![[255; 4]; 64] })?;
/// assets.sound("Tick", 22050, &[0, 9000, -9000, 0], false)?;
/// let package = wandwork_package::Package::parse("Bits.utx", assets.finish())?;
/// assert_eq!(package.exports_named("Snow").len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Assets {
    name: String,
    writer: PackageWriter,
    /// The assets by lower-case name. Palettes and font pages only reserve their names, and map to None.
    taken: FxHashMap<String, ObjectRef>,
}

impl Assets {
    /// An empty package. `name` is used only in errors, since a package takes its name from its file.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), writer: PackageWriter::new(), taken: FxHashMap::default() }
    }

    /// Adds a paletted texture with all its mips. The image's sides must be powers of two.
    ///
    /// Up to 255 colours are kept exactly. Pixels with an alpha under 128 become transparent, and make the
    /// texture masked.
    pub fn texture(&mut self, name: &str, image: &Image) -> Result<&mut Self, Error> {
        self.add(name, |assets| assets.add_texture(name, image, ASSET))
    }

    /// Adds a font from a picture of each character, which must be in Latin-1. A picture's width is the
    /// character's advance.
    pub fn font(&mut self, name: &str, characters: &[(char, Image)]) -> Result<&mut Self, Error> {
        self.add(name, |assets| {
            let (page, glyphs) = font::pack(characters)?;
            let texture = assets.add_texture(&format!("{name}Page"), &page, ObjectFlags::LOADED)?;
            let font = Font {
                pages: vec![FontPage { texture, glyphs }],
                glyphs_per_page: font::GLYPHS as i32,
                ..Font::default()
            };
            assets.export("Font", name, NativeData::Font(font))
        })
    }

    /// Adds a sound of one channel, with `rate` samples a second.
    pub fn sound(&mut self, name: &str, rate: u32, samples: &[i16], loops: bool) -> Result<&mut Self, Error> {
        self.add(name, |assets| {
            let mut sound =
                Sound { format: assets.writer.name("wav"), data: wav(rate, samples)?, ..Sound::default() };
            sound.words[0] = loops.into();
            assets.export("Sound", name, NativeData::Sound(sound))
        })
    }

    /// Adds a piece of music of one channel, with `rate` samples a second.
    pub fn music(&mut self, name: &str, rate: u32, samples: &[i16]) -> Result<&mut Self, Error> {
        self.add(name, |assets| {
            let words = [0, 0, 0, size_of_val(samples) as i32];
            let music = Music { format: assets.writer.name("wav"), data: wav(rate, samples)?, words };
            assets.export("Music", name, NativeData::Music(music))
        })
    }

    /// Adds one of HP1's `Gesture` objects: a path in the unit square, with Y downward.
    pub fn gesture(&mut self, name: &str, points: &[Vec2]) -> Result<&mut Self, Error> {
        self.add(name, |Self { writer, .. }| {
            let mut list = writer.body();
            list.write(&points.iter().map(|point| point.extend(0.0)).collect::<Vec<_>>());
            let tag = Tag::new(writer.name("Points"), TagValue::Array(list.into_bytes()));
            let class = writer.import_class("Engine", "Gesture");
            let (object, mut body) = (writer.export(class, ObjectRef::NONE, name, ASSET), writer.body());
            body.tags(&[tag]);
            writer.set_body(object, body);
            Ok(object)
        })
    }

    /// The bytes of the file.
    pub fn finish(self) -> Vec<u8> {
        self.writer.finish()
    }

    fn add(
        &mut self,
        name: &str,
        add: impl FnOnce(&mut Self) -> Outcome<ObjectRef>,
    ) -> Result<&mut Self, Error> {
        let object = self
            .check_free(name)
            .and_then(|()| add(self))
            .map_err(|cause| Error::new(&self.name, name, cause))?;
        self.taken.insert(name.to_ascii_lowercase(), object);
        Ok(self)
    }

    fn find(&self, name: &str) -> Outcome<ObjectRef> {
        let found = self.taken.get(&name.to_ascii_lowercase()).filter(|object| !object.is_none());
        found.copied().ok_or_else(|| format!("there is no {name} yet").into())
    }

    fn check_free(&self, name: &str) -> Outcome<()> {
        check_name(name)?;
        if self.taken.contains_key(&name.to_ascii_lowercase()) {
            Err(format!("there is a {name} already").into())
        } else {
            Ok(())
        }
    }

    fn add_texture(&mut self, name: &str, image: &Image, flags: ObjectFlags) -> Outcome<ObjectRef> {
        let picture = Picture::from_image(image)?;
        self.claim(&format!("{name}Palette"))?;
        self.claim(name)?;
        Ok(picture.export(&mut self.writer, name, flags))
    }

    fn claim(&mut self, name: &str) -> Outcome<()> {
        self.check_free(name)?;
        self.taken.insert(name.to_ascii_lowercase(), ObjectRef::NONE);
        Ok(())
    }

    fn export(&mut self, class: &str, name: &str, data: NativeData) -> Outcome<ObjectRef> {
        self.claim(name)?;
        Ok(export(&mut self.writer, ("Engine", class), (ObjectRef::NONE, name), ASSET, &[], data))
    }
}

fn export(
    writer: &mut PackageWriter,
    (package, class): (&str, &str),
    (group, name): (ObjectRef, &str),
    flags: ObjectFlags,
    tags: &[Tag],
    data: NativeData,
) -> ObjectRef {
    let class = writer.import_class(package, class);
    let object = writer.export(class, group, name, flags);
    let mut body = writer.body();
    body.tags(tags);
    data.write(&mut body);
    writer.set_body(object, body);
    object
}

/// A WAV file of one channel of 16-bit PCM.
fn wav(rate: u32, samples: &[i16]) -> Outcome<Vec<u8>> {
    if !(1..=MAX_SAMPLE_RATE).contains(&rate) {
        return Err(format!("its rate must be from 1 to {MAX_SAMPLE_RATE}").into());
    }
    let bytes = i32::try_from(size_of_val(samples)).map_err(|_| "it is too long for a package")? as u32;
    let [riff, wave, format, data] = [*b"RIFF", *b"WAVE", *b"fmt ", *b"data"].map(u32::from_le_bytes);
    let (pcm_and_mono, frame_bytes_and_bits) = (1 | 1 << 16, 2 | 16 << 16);
    let header =
        [riff, 36 + bytes, wave, format, 16, pcm_and_mono, rate, 2 * rate, frame_bytes_and_bits, data, bytes];
    Ok(header
        .into_iter()
        .flat_map(u32::to_le_bytes)
        .chain(samples.iter().flat_map(|sample| sample.to_le_bytes()))
        .collect())
}
