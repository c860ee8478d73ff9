//! Chooses the files and the `#exec` lines for each export that is no part of a class.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use wandwork_compiler::formats::is_asset_name;
use wandwork_package::{Asset, ObjectRef, Tag, TagValue};
use wandwork_script_format::DefinitionKind;
use wandwork_world::stored::{Music, NativeData, Sound};

use super::{Unpacker, option};
use crate::inspect::{self, Contents, inner_path};

/// An export, decoded.
pub(super) struct Object {
    pub asset: Asset,
    pub tags: Vec<Tag>,
    pub data: Option<NativeData>,
}

impl Object {
    pub(super) fn tag(&self, name: &str) -> Option<&TagValue> {
        let is_named = |tag: &&Tag| self.asset.package().text(tag.name).eq_ignore_ascii_case(name);
        Some(&self.tags.iter().find(is_named)?.value)
    }

    pub(super) fn palette(&self) -> ObjectRef {
        if let Some(&TagValue::Object(palette)) = self.tag("Palette") { palette } else { ObjectRef::NONE }
    }

    /// The options that name the object: `key` for its own name, and `GROUP`.
    pub(super) fn names(&self, key: &str) -> Result<String> {
        let (package, outer) = (self.asset.package(), self.asset.export().outer);
        for name in package.enclosing(self.asset.reference()).map(|part| package.object_name(part)) {
            ensure!(is_asset_name(name), "source cannot name {name:?}");
        }
        let name = option(key, self.asset.name())?;
        Ok(if outer.is_none() {
            name
        } else {
            format!("{name} {}", option("GROUP", &inner_path(package, outer))?)
        })
    }
}

impl Unpacker<'_> {
    pub(super) fn add_assets(&mut self) {
        let mut objects = Vec::new();
        for asset in inspect::exports(self.package) {
            // A class's text lies beside the class in some packages, under the same name.
            let is_class = |&index: &usize| self.package.exports()[index].is_class();
            let is_in_class = DefinitionKind::of(asset.class_name()).is_some()
                && (!asset.export().outer.is_none()
                    || self.package.exports_named(asset.name()).iter().any(is_class));
            if is_in_class || asset.class_name() == "Package" {
                continue;
            }
            match self.decode(&asset) {
                Ok(object) => objects.push(object),
                Err(cause) => self.record(&asset, Err(cause)),
            }
        }
        // A texture's line brings its palette, and a font's line brings the pages that nothing else can use.
        let mut parts: HashSet<ObjectRef> =
            objects.iter().flat_map(|font| self.private_pages(font)).collect();
        parts.extend(objects.iter().map(Object::palette));
        for object in objects.iter().filter(|object| !parts.contains(&object.asset.reference())) {
            let outcome = self.add_asset(object, &objects).map(|lines| self.lines.extend(lines));
            self.record(&object.asset, outcome);
        }
    }

    pub(super) fn decode(&self, asset: &Asset) -> Result<Object> {
        let Contents { header, native, definition } = Contents::read(self.install, asset)?;
        ensure!(header.frame.is_none(), "an actor has no place in a source folder");
        ensure!(definition.is_none(), "it belongs to no class");
        Ok(Object { asset: asset.clone(), tags: header.tags, data: native })
    }

    /// Adds an object's files, and returns its lines. `all` has the package's other objects.
    fn add_asset(&mut self, object: &Object, all: &[Object]) -> Result<Vec<String>> {
        let mut lines = match &object.data {
            Some(NativeData::Texture(texture)) => return Ok(vec![self.add_texture(object, texture, &[])?]),
            Some(NativeData::FireTexture(texture, sparks)) => {
                return Ok(vec![self.add_texture(object, texture, sparks)?]);
            }
            Some(NativeData::Palette(palette)) => vec![self.add_palette(object, palette)?],
            Some(NativeData::Font(font)) => vec![self.add_font(object, font)?],
            Some(NativeData::Sound(sound)) => vec![self.add_sound(object, sound)?],
            Some(NativeData::Music(music)) => vec![self.add_music(object, music)?],
            Some(NativeData::Mesh(mesh)) => self.add_vertex_mesh(object, mesh, None)?,
            Some(NativeData::LodMesh(lod)) => self.add_vertex_mesh(object, &lod.mesh, Some(lod))?,
            Some(NativeData::SkeletalMesh(mesh)) => self.add_skeletal_mesh(object, mesh)?,
            Some(NativeData::Animation(animation)) => self.add_animation(object, animation, all)?,
            Some(_) => bail!("no `#exec` line imports one"),
            None => vec![format!("OBJ NEW {} {}", self.class_option(object)?, object.names("NAME")?)],
        };
        lines[0] += &self.properties(object, object.tags.iter(), Vec::new());
        Ok(lines)
    }

    pub(super) fn class_option(&self, object: &Object) -> Result<String> {
        option("CLASS", &self.package.path(object.asset.export().class))
    }

    /// The end of an object's line, with `settings` and these of its tags.
    pub(super) fn properties<'t>(
        &mut self,
        object: &Object,
        tags: impl Iterator<Item = &'t Tag>,
        mut settings: Vec<String>,
    ) -> String {
        let class = self.install.resolve(self.package, object.asset.export().class).ok();
        for tag in tags {
            match self.text.setting(self.package, class.as_ref(), tag) {
                Ok(Some(setting)) => settings.push(setting),
                Ok(None) => {
                    let name = self.package.text(tag.name);
                    self.note_changed(
                        &object.asset,
                        format!("{name} is left out, since its class has no such variable"),
                    );
                }
                Err(cause) => self.note_missing(&object.asset, format!("the property {cause:#}")),
            }
        }
        if settings.is_empty() { String::new() } else { format!(" ({})", settings.join(",")) }
    }

    fn add_sound(&mut self, object: &Object, sound: &Sound) -> Result<String> {
        let is_mpeg = !sound.data.starts_with(b"RIFF") && sound.duration() > 0.0;
        ensure!(is_mpeg || sound.is_pcm() || sound.data.is_empty(), "it is neither PCM nor MPEG audio");
        let (names, ending) = (object.names("NAME")?, if is_mpeg { ".mp2" } else { ".wav" });
        let file = self.folder.add("Sounds", object.asset.name(), ending, sound.data.clone());
        let loops = if sound.loops(self.package.version()) { "On" } else { "Off" };
        Ok(format!("AUDIO IMPORT {names} FILE={file} LOOP={loops}{}", length(sound.words[5])))
    }

    fn add_music(&mut self, object: &Object, music: &Music) -> Result<String> {
        let format = self.package.text(music.format).to_ascii_lowercase();
        ensure!(["it", "s3m", "xm", "mod", "mp2", "wav"].contains(&&*format), "its format is {format:?}");
        let names = object.names("NAME")?;
        let file = self.folder.add("Music", object.asset.name(), &format!(".{format}"), music.data.clone());
        Ok(format!("MUSIC IMPORT {names} FILE={file}{}", length(music.words[3])))
    }
}

fn length(decoded_bytes: i32) -> String {
    if decoded_bytes == 0 { String::new() } else { format!(" LENGTH={decoded_bytes}") }
}
