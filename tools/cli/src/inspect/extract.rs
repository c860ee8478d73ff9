//! Saves objects as ordinary files.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use wandwork_package::{Asset, Install, Tag, TagValue};
use wandwork_script_format::Definition;
use wandwork_world::Library;
use wandwork_world::stored::{self, Image, NativeData, Palette, Texture};

use super::contents::{Contents, definition};
use super::defaults::PropertyText;
use crate::{output, overwriting};

/// The text of the class that holds the object, or of the object if it is a text.
pub(super) fn source(object: &Asset) -> Result<String> {
    let package = object.package();
    let read = |object: wandwork_package::ObjectRef| definition(&Asset::new(package, object.export()?)?);
    let text = package.enclosing(object.reference()).find_map(|scope| {
        let buffer = match read(scope)? {
            Definition::Class(class) => read(class.state.body.source)?,
            other => other,
        };
        if let Definition::TextBuffer(buffer) = buffer { Some(buffer.text) } else { None }
    });
    let text = text.filter(|text| !text.trim_matches(|letter| letter <= ' ').is_empty());
    text.with_context(|| {
        format!("{}: {} has no stored source: it was stripped", package.file(), object.name())
    })
}

/// A source's bytes. Without a byte order mark, a Windows editor may read UTF-8 as Latin-1.
pub(crate) fn source_file(text: &str) -> Vec<u8> {
    let mark = if text.is_ascii() { "" } else { "\u{feff}" };
    format!("{mark}{text}").into_bytes()
}

pub(super) fn save(install: &Install, object: &Asset, path: &Path) -> Result<Value> {
    let package = object.package();
    let write = |bytes: &[u8], format: &str| {
        overwriting::write(path, bytes, &[package.file().as_ref()]).map(|()| format.to_lowercase())
    };
    // An object that cannot be decoded is the one whose bytes a researcher most wants.
    let contents = Contents::read(install, object).inspect_err(|error| output::note(error)).ok();
    let format = match contents.map(|contents| (contents.header.tags, contents.definition, contents.native)) {
        Some((_, Some(Definition::Class(_) | Definition::TextBuffer(_)), _)) => {
            let source = PropertyText::new(install).class_source(object)?;
            let format = write(&source_file(&source.text), "text")?;
            source.require_whole(object).map(|()| format)?
        }
        Some((_, _, Some(NativeData::Sound(sound)))) => write(&sound.data, package.text(sound.format))?,
        Some((_, _, Some(NativeData::Music(music)))) => write(&music.data, package.text(music.format))?,
        Some((tags, _, Some(NativeData::Texture(texture) | NativeData::TextureFont(texture, _)))) => {
            let image = picture(install, object, &tags, &texture);
            let image = image.context(format!("{}: {}", package.file(), object.name()))?;
            write(&wandwork_render::encode_png(&image)?, "png")?
        }
        Some((_, _, Some(NativeData::Mesh(_) | NativeData::LodMesh(_) | NativeData::SkeletalMesh(_)))) => {
            let mut library = Library::default();
            let bytes = super::gltf::write(object.name(), &library.mesh(install, object)?);
            for message in library.take_problems().iter() {
                output::note(message);
            }
            write(&bytes.context(format!("{}: {}", package.file(), object.name()))?, "glb")?
        }
        _ => write(object.decode(|reader| Ok(reader.rest()))?, "raw")?,
    };
    Ok(json!({ "file": path.display().to_string(), "format": format }))
}

fn picture(install: &Install, object: &Asset, tags: &[Tag], texture: &Texture) -> Result<Image> {
    let package = object.package();
    let tag =
        |name: &str| Some(&tags.iter().find(|tag| package.text(tag.name).eq_ignore_ascii_case(name))?.value);
    let format = if let Some(&TagValue::Byte(format)) = tag("Format") { format } else { 0 };
    let palette: Option<Palette> = match tag("Palette") {
        Some(&TagValue::Object(palette)) if !palette.is_none() => {
            let palette = install.resolve(package, palette)?;
            Some(stored::load(palette.package(), palette.reference(), "Palette")?)
        }
        _ => None,
    };
    let mip = texture.mips.first().filter(|mip| !mip.data.is_empty());
    let mip = mip.context("the texture is made while the game runs, so it stores no picture")?;
    Ok(mip.to_rgba(format.try_into()?, palette.as_ref(), tag("bMasked") == Some(&TagValue::Bool(true)))?)
}
