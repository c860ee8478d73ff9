//! Textures whose texels the engine computes.

use wandwork_package::{ObjectRef, Tag, TagValue};
use wandwork_world::stored::{Image, Mip, NativeData, Palette, Spark, Texture};

use super::texture::size_tags;
use super::{ASSET, Assets, Picture, SHARED, export};
use crate::Error;
use crate::error::Outcome;

const MAX_DROPS: usize = 256;
/// The texture's `SparksLimit`, which counts the sparks and the particles that they throw.
const SPARKS_LIMIT: i32 = 1024;

impl Assets {
    /// Adds a `Fire.FireTexture` that rises. The palette runs from cold to hot, and a lower `heat` makes the
    /// fire cool sooner.
    pub fn fire(
        &mut self,
        name: &str,
        size: [u32; 2],
        palette: &[[u8; 3]; 256],
        heat: u8,
        sparks: &[Spark],
    ) -> Result<&mut Self, Error> {
        self.add(name, |assets| {
            Picture::check_size(size)?;
            let palette =
                Palette { colours: palette.map(|[red, green, blue]| [red, green, blue, 255]).into() };
            let palette = assets.palette(name, palette)?;
            let tags = vec![
                ("Palette", TagValue::Object(palette)),
                ("RenderHeat", TagValue::Byte(heat)),
                ("bRising", TagValue::Bool(true)),
                ("NumSparks", TagValue::Int(sparks.len() as i32)),
                ("SparksLimit", TagValue::Int(SPARKS_LIMIT)),
            ];
            assets.blank(("Fire", "FireTexture"), name, size, tags, |texture| {
                NativeData::FireTexture(texture, sparks.to_vec())
            })
        })
    }

    /// Adds a `Fire.WetTexture` that ripples a picture. A drop's eight bytes are its type, its depth, its X
    /// and Y in cells of two texels, and four whose meaning depends on the type.
    pub fn water(
        &mut self,
        name: &str,
        source: &Image,
        amplitude: u8,
        drops: &[[u8; 8]],
    ) -> Result<&mut Self, Error> {
        self.add(name, |assets| {
            if drops.len() > MAX_DROPS {
                return Err(format!("it may have {MAX_DROPS} drops at most").into());
            }
            let kind = assets.writer.name("ADrop");
            let mut tags = vec![
                (
                    "SourceTexture",
                    TagValue::Object(assets.add_texture(&format!("{name}Source"), source, SHARED)?),
                ),
                ("WaveAmp", TagValue::Byte(amplitude)),
                ("NumDrops", TagValue::Int(drops.len() as i32)),
            ];
            tags.extend(drops.iter().map(|drop| ("Drops", TagValue::Struct(kind, drop.to_vec()))));
            assets.blank(
                ("Fire", "WetTexture"),
                name,
                [source.width, source.height],
                tags,
                NativeData::Texture,
            )
        })
    }

    /// Adds a `ScriptedTexture`, on which script draws over the `source` picture, using that picture's
    /// palette.
    pub fn scripted(&mut self, name: &str, source: &Image) -> Result<&mut Self, Error> {
        self.add(name, |assets| {
            let tags = vec![(
                "SourceTexture",
                TagValue::Object(assets.add_texture(&format!("{name}Source"), source, SHARED)?),
            )];
            assets.blank(
                ("Engine", "ScriptedTexture"),
                name,
                [source.width, source.height],
                tags,
                NativeData::Texture,
            )
        })
    }

    fn palette(&mut self, texture: &str, palette: Palette) -> Outcome<ObjectRef> {
        self.export("Palette", &format!("{texture}Palette"), NativeData::Palette(palette))
    }

    /// Adds a texture with no texels. Its size must have been checked. A run of tags with one name fills a
    /// static array.
    fn blank(
        &mut self,
        class: (&str, &str),
        name: &str,
        size: [u32; 2],
        mut tags: Vec<(&str, TagValue)>,
        data: impl FnOnce(Texture) -> NativeData,
    ) -> Outcome<ObjectRef> {
        self.claim(name)?;
        let (bits, [width, height]) = (size.map(|side| side.ilog2() as u8), size.map(|side| side as i32));
        let mip = Mip { data: Vec::new(), width, height, bits };
        tags.extend(size_tags(&mip));
        let (writer, mut stored) = (&mut self.writer, Vec::new());
        for run in tags.chunk_by(|a, b| a.0 == b.0) {
            stored.extend(run.iter().zip(0..).map(|((name, value), index)| Tag {
                name: writer.name(name),
                index,
                value: value.clone(),
            }));
        }
        let data = data(Texture { mips: vec![mip], compressed: None });
        Ok(export(writer, class, (ObjectRef::NONE, name), ASSET, &stored, data))
    }
}
