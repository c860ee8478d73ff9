//! Textures and palettes as PNG files, which keep their palettes and indices.

use anyhow::{Context, Result, ensure};
use wandwork_builder::Picture;
use wandwork_package::{Tag, TagValue};
use wandwork_world::stored::{self, Palette, Spark, Texture, TextureFormat};

use super::assets::Object;
use super::{Unpacker, list, option};
use crate::inspect::inner_path;

/// The tags that an import works out from the picture, or that mean nothing outside a run.
const DERIVED_TAGS: [&str; 12] = [
    "UBits",
    "VBits",
    "USize",
    "VSize",
    "MipZero",
    "MaxColor",
    "InternalTime",
    "Format",
    "CompFormat",
    "bHasComp",
    "bMasked",
    "Palette",
];

pub(super) struct Png {
    pub bytes: Vec<u8>,
    pub size: [i32; 2],
    /// Whether the picture's transparency is its palette's alpha, and not a mask.
    pub has_palette_alpha: bool,
}

impl Unpacker<'_> {
    pub(super) fn add_texture(
        &mut self,
        object: &Object,
        texture: &Texture,
        sparks: &[Spark],
    ) -> Result<String> {
        let names = object.names("NAME")?;
        let Png { bytes, size, has_palette_alpha } = self.picture(object, texture)?;
        let mut words = Vec::new();
        let flags = [
            (texture.mips.len() == 1, "MIPS=Off"),
            (is_masked(object), "FLAGS=2"),
            (texture.mips[0].data.is_empty(), "TEXELS=Off"),
            (has_palette_alpha, "PALETTEALPHA=On"),
        ];
        words.extend(flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, word)| word.to_owned()));
        if !object.asset.class_name().eq_ignore_ascii_case("Texture") {
            words.push(self.class_option(object)?);
        }
        if !sparks.is_empty() {
            let bytes = |spark: &Spark| {
                [spark.kind, spark.heat].into_iter().chain(spark.position).chain(spark.parameters)
            };
            words.push(format!("SPARKS={}", list(sparks.iter().flat_map(bytes))));
        }
        let (package, palette, mut settings) = (self.package, object.palette(), Vec::new());
        if palette.export().is_some() {
            words.push(option("PALETTE", &inner_path(package, palette))?);
        } else if format(object)? == TextureFormat::Paletted {
            let literal = format!("Palette'{}'", package.path(palette));
            settings.push(format!("Palette={}", if palette.is_none() { "None" } else { &literal }));
        }
        let is_derived = |tag: &&Tag| {
            let is = |name: &str| package.text(tag.name).eq_ignore_ascii_case(name);
            let mut clamps = ["UClamp", "VClamp"].into_iter().zip(size);
            DERIVED_TAGS.into_iter().any(is)
                || clamps.any(|(name, side)| is(name) && tag.value == TagValue::Int(side))
        };
        let properties = self.properties(object, object.tags.iter().filter(|tag| !is_derived(tag)), settings);
        let file = self.folder.add("Textures", object.asset.name(), ".png", bytes);
        let words: String = words.iter().map(|word| format!(" {word}")).collect();
        Ok(format!("TEXTURE IMPORT {names} FILE={file}{words}{properties}"))
    }

    pub(super) fn add_palette(&mut self, object: &Object, palette: &Palette) -> Result<String> {
        let names = object.names("NAME")?;
        let png = paletted([16, 16], &swatch([16, 16]), palette, false)?;
        let file = self.folder.add("Textures", object.asset.name(), ".png", png.bytes);
        Ok(format!(
            "PALETTE IMPORT {names} FILE={file}{}",
            if png.has_palette_alpha { " PALETTEALPHA=On" } else { "" }
        ))
    }

    /// A texture's largest mip. For a texture that is made while the game runs, it shows the palette.
    pub(super) fn picture(&mut self, object: &Object, texture: &Texture) -> Result<Png> {
        let mip = texture.mips.first().context("it has no picture")?;
        let (size, format) = ([mip.width, mip.height], format(object)?);
        Picture::check_size(size.map(|side| side as u32))?;
        if format != TextureFormat::Paletted {
            let bytes = wandwork_render::encode_png(&mip.to_rgba(format, None, false)?)?;
            self.note_changed(&object.asset, "it has no palette, and compiling reduces it to 255 colours");
            return Ok(Png { bytes, size, has_palette_alpha: false });
        }
        let greys = || Palette { colours: (0..=255).map(|grey| [grey, grey, grey, 255]).collect() };
        let palette = match self.install.resolve(self.package, object.palette()) {
            Ok(palette) => stored::load(palette.package(), palette.reference(), "Palette")?,
            Err(_) if object.palette().is_none() => greys(),
            Err(cause) => {
                self.note_missing(&object.asset, format!("its colours, for which greys stand in: {cause}"));
                greys()
            }
        };
        let indices = if mip.data.is_empty() { &swatch(size) } else { &mip.data };
        paletted(size, indices, &palette, is_masked(object))
    }
}

fn format(object: &Object) -> Result<TextureFormat> {
    Ok(if let Some(&TagValue::Byte(format)) = object.tag("Format") { format } else { 0 }.try_into()?)
}

fn is_masked(object: &Object) -> bool {
    object.tag("bMasked") == Some(&TagValue::Bool(true))
}

/// Indices that run through the whole palette, from the top left.
fn swatch([width, height]: [i32; 2]) -> Vec<u8> {
    let count = (width * height) as usize;
    (0..count).map(|texel| (texel * 256 / count) as u8).collect()
}

fn paletted(size: [i32; 2], indices: &[u8], palette: &Palette, is_masked: bool) -> Result<Png> {
    let count = (size[0] * size[1]) as usize;
    ensure!(indices.len() >= count, "it has {} texels of {count}", indices.len());
    let mut colours = palette.colours.clone();
    colours.resize(256, [0, 0, 0, 255]);
    // Most palettes' alpha is unused. It counts only where drawing would take it, which entry 128 decides.
    let has_palette_alpha = colours[128][3] != 255 && colours.iter().any(|colour| colour[3] != colours[0][3]);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size[0] as u32, size[1] as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(
        colours.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>(),
    );
    if has_palette_alpha {
        encoder.set_trns(colours.iter().map(|colour| colour[3]).collect::<Vec<_>>());
    } else if is_masked {
        encoder.set_trns(vec![0]);
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&indices[..count])?;
    writer.finish()?;
    Ok(Png { bytes, size, has_palette_alpha })
}
