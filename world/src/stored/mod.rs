//! The data that native classes store after their tags, read and written for versions 61 to 76.
//!
//! The types mirror the files: fields are in file order, references and names are those of the object's
//! package, and an absent index is -1. Indices are not checked here; [`Bsp::new`](crate::Bsp::new) checks a model's.

#![allow(missing_docs, reason = "fields that mirror a file are described only where the name is not enough")]

mod animation;
mod audio;
mod flags;
mod font;
mod level;
mod mesh;
mod model;
mod polys;
mod texture;

use glam::Vec3;
use wandwork_package::{Error, Malformed, ObjectRef, Package, Reader, Stored, Tag, TagValue, Writer, record};

pub use self::animation::{
    Animation, AnimationBone, FloatMove, FloatTrack, Keys, Move, PackedKeys, PackedTrack,
};
pub use self::audio::{Music, Sound};
pub(crate) use self::audio::{audio_seconds, pcm_sample_bytes, wav_chunk, wav_format, wav_number};
pub use self::flags::{NodeFlags, PolyFlags, TEXTURE_FLAGS};
pub use self::font::{Font, FontPage, Glyph, SystemFont};
pub use self::level::{Level, ReachSpec, Url};
pub use self::mesh::{
    Bone, Face, FloatWedge, LodMesh, Material, Mesh, Notify, Sequence, SkeletalMesh, Triangle, Wedge,
};
pub use self::model::{
    Leaf, Lightmap, MAX_ZONES, Model, ModelParts, Node, NodeTable, NodeVertex, Surface, SurfaceTable,
    VectorTable, VertexTable, Zone,
};
pub use self::polys::{Polygon, Polys};
pub use self::texture::{BadTexture, Image, Mip, Palette, Spark, Texture, TextureFormat};

/// The versions from this one on are HP1's own.
pub(crate) const FIRST_HP1_VERSION: u16 = 70;

/// What follows the tags of an object whose class has native data.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum NativeData {
    Level(Box<Level>),
    Model(Box<Model>),
    Polys(Polys),
    Palette(Palette),
    /// A plain texture, or a procedural one whose state is in its tags.
    Texture(Texture),
    FireTexture(Texture, Vec<Spark>),
    Font(Font),
    /// Until version 63 a font is itself a texture.
    TextureFont(Texture, Vec<Glyph>),
    Sound(Sound),
    Music(Music),
    Mesh(Box<Mesh>),
    LodMesh(Box<LodMesh>),
    SkeletalMesh(Box<SkeletalMesh>),
    Animation(Box<Animation>),
    /// This and the next three are the parts of a version-61 model.
    Vectors(VectorTable),
    Nodes(NodeTable),
    Surfaces(SurfaceTable),
    Vertices(VertexTable),
}

impl NativeData {
    /// Reads what follows `tags`, for a class given as its name and then its ancestors', most derived first.
    /// If none of them has native data that this crate knows, it reads nothing.
    pub fn read(
        ancestry: &[impl AsRef<str>],
        tags: &[Tag],
        reader: &mut Reader,
    ) -> Result<Option<Self>, Malformed> {
        for class in ancestry {
            return Ok(Some(match class.as_ref().to_ascii_lowercase().as_str() {
                "level" => Self::Level(Box::new(reader.read()?)),
                "model" => Self::Model(Box::new(reader.read()?)),
                "polys" => Self::Polys(reader.read()?),
                "palette" => Self::Palette(reader.read()?),
                "firetexture" => Self::FireTexture(Texture::read(tags, reader)?, reader.read()?),
                "texture" | "scriptedtexture" | "icetexture" | "watertexture" | "wavetexture"
                | "wettexture" => Self::Texture(Texture::read(tags, reader)?),
                "font" if reader.version() <= 63 => {
                    Self::TextureFont(Texture::read(tags, reader)?, reader.read()?)
                }
                "font" => Self::Font(reader.read()?),
                "sound" => Self::Sound(reader.read()?),
                "music" => Self::Music(reader.read()?),
                "mesh" => Self::Mesh(Box::new(reader.read()?)),
                "lodmesh" => Self::LodMesh(Box::new(reader.read()?)),
                "skeletalmesh" => Self::SkeletalMesh(Box::new(reader.read()?)),
                "animation" => Self::Animation(Box::new(reader.read()?)),
                "vectors" => Self::Vectors(reader.read()?),
                "bspnodes" => Self::Nodes(reader.read()?),
                "bspsurfs" => Self::Surfaces(reader.read()?),
                "verts" => Self::Vertices(reader.read()?),
                _ => continue,
            }));
        }
        Ok(None)
    }

    /// Writes the data in the form of the writer's version. The tags must have been written first.
    pub fn write(&self, writer: &mut Writer) {
        match self {
            Self::Level(level) => level.write(writer),
            Self::Model(model) => model.write(writer),
            Self::Polys(polys) => polys.write(writer),
            Self::Palette(palette) => palette.write(writer),
            Self::Texture(texture) => texture.write(writer),
            Self::FireTexture(texture, sparks) => {
                texture.write(writer);
                sparks.write(writer);
            }
            Self::Font(font) => font.write(writer),
            Self::TextureFont(texture, glyphs) => {
                texture.write(writer);
                glyphs.write(writer);
            }
            Self::Sound(sound) => sound.write(writer),
            Self::Music(music) => music.write(writer),
            Self::Mesh(mesh) => mesh.write(writer),
            Self::LodMesh(mesh) => mesh.write(writer),
            Self::SkeletalMesh(mesh) => mesh.write(writer),
            Self::Animation(animation) => animation.write(writer),
            Self::Vectors(table) => table.write(writer),
            Self::Nodes(table) => table.write(writer),
            Self::Surfaces(table) => table.write(writer),
            Self::Vertices(table) => table.write(writer),
        }
    }
}

/// Reads the native data of one of a package's own exports, such as a [`Level`] or a [`Sound`], passing over
/// its tags. `class` is the name that its class must have. For a model, use [`Model::load`].
pub fn load<T: Stored>(package: &Package, object: ObjectRef, class: &str) -> Result<T, Error> {
    let is_of_class = |_: &usize| package.class_name(object).eq_ignore_ascii_case(class);
    let export = object.export().filter(is_of_class).ok_or_else(|| {
        Error::file(package.file(), format!("{} is not a {class} of this package", package.path(object)))
    })?;
    package.decode(export, |reader| {
        reader.object_header(package.exports()[export].flags)?;
        reader.read()
    })
}

/// The value of the tag called `name`, among those that `reader` returned.
pub(crate) fn tag<'a>(tags: &'a [Tag], reader: &Reader, name: &str) -> Option<&'a TagValue> {
    tags.iter().find(|tag| reader.name_text(tag.name).eq_ignore_ascii_case(name)).map(|tag| &tag.value)
}

record! {
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct BoundingBox {
        pub min: Vec3,
        pub max: Vec3,
        /// Zero if the corners mean nothing.
        pub valid: u8,
    }

    /// The bounds with which a model or a mesh starts.
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Primitive {
        pub bounds: BoundingBox,
        pub sphere: Sphere,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Sphere {
    pub centre: Vec3,
    /// Zero in version 61, which does not store it.
    pub radius: f32,
}

impl Stored for Sphere {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        Ok(Self { centre: reader.read()?, radius: since(62, reader)? })
    }

    fn write(&self, writer: &mut Writer) {
        writer.write(&self.centre);
        write_since(62, &self.radius, writer);
    }
}

/// Reads a value that versions before `version` lack.
fn since<T: Stored + Default>(version: u16, reader: &mut Reader) -> Result<T, Malformed> {
    if reader.version() >= version { reader.read() } else { Ok(T::default()) }
}

fn write_since<T: Stored>(version: u16, value: &T, writer: &mut Writer) {
    if writer.version() >= version {
        writer.write(value);
    }
}
