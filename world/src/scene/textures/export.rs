//! A texture as its package stores it, with its tags read by name.

use wandwork_package::{Asset, Install, ObjectRef, Tag, TagValue};

use super::{TextureError, TextureResult};
use crate::stored::{self, Mip, NativeData, Palette, Spark};

/// Palettes have an alpha from this package version on.
const PALETTE_ALPHA_VERSION: u16 = 66;

/// A texture's decoded export. A tag that it lacks reads as zero, as in the classes' defaults.
pub(super) struct TextureExport<'a> {
    pub install: &'a Install,
    pub asset: Asset,
    tags: Vec<Tag>,
    pub texture: stored::Texture,
    pub sparks: Option<Vec<Spark>>,
}

impl<'a> TextureExport<'a> {
    pub(super) fn read(install: &'a Install, asset: Asset) -> TextureResult<Self> {
        // The class's own name is tried first, since only a class of the game's own needs its package opened to
        // learn what it extends.
        let read = |ancestry: &[String]| {
            asset.decode(|reader| {
                let tags = reader.object_header(asset.export().flags)?.tags;
                Ok(NativeData::read(ancestry, &tags, reader)?.map(|data| (tags, data)))
            })
        };
        let found = match read(&[asset.class_name().to_owned()])? {
            None => read(&install.ancestry(&asset))?,
            found => found,
        };
        let (tags, texture, sparks) = match found {
            Some((tags, NativeData::Texture(texture))) => (tags, texture, None),
            Some((tags, NativeData::FireTexture(texture, sparks))) => (tags, texture, Some(sparks)),
            _ => return Err(TextureError::Class(asset.class_name().to_owned())),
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

    pub(super) fn float(&self, name: &str) -> f32 {
        if let Some(&TagValue::Float(float)) = self.tag(name) { float } else { 0.0 }
    }

    /// Reads the first `count` elements of an array of structs that are eight bytes each.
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

    pub(super) fn link(&self, name: &str) -> Option<ObjectRef> {
        let &TagValue::Object(object) = self.tag(name)? else { return None };
        (!object.is_none()).then_some(object)
    }

    pub(super) fn linked(&self, name: &str) -> Option<Result<Asset, wandwork_package::Error>> {
        Some(self.install.resolve(self.asset.package(), self.link(name)?))
    }

    pub(super) fn first_mip(&self) -> TextureResult<&Mip> {
        self.texture.mips.first().ok_or(TextureError::NoMips)
    }

    pub(super) fn is_procedural(&self) -> bool {
        self.texture.compressed.is_none() && self.texture.mips.first().is_some_and(|mip| mip.data.is_empty())
    }

    pub(super) fn palette(&self) -> TextureResult<Option<Palette>> {
        let Some(asset) = self.linked("Palette").transpose()? else { return Ok(None) };
        let mut palette: Palette = stored::load(asset.package(), asset.reference(), "Palette")?;
        if asset.package().version() < PALETTE_ALPHA_VERSION {
            for [.., alpha] in &mut palette.colours {
                *alpha = 255;
            }
        }
        Ok(Some(palette))
    }
}
