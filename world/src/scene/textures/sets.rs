//! Finds the textures that surfaces name, and groups those of one size so that they can be drawn together.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;
use wandwork_package::{Install, ObjectRef, Package};

use super::load::Overlays;
use super::{Alpha, Texels, Texture, TextureLayer, images};
use crate::scene::{Problem, SceneSource};
use crate::stored::{Image, PolyFlags};

/// The number of layers that every GPU supports in a texture array.
const MOST_LAYERS: usize = 256;
const LARGEST_OVERLAY: u32 = 512;

/// Textures of one size and one number of mips: the layers of one array.
#[derive(Debug)]
#[non_exhaustive]
pub struct TextureSet {
    /// The width of the largest mip.
    pub width: u32,
    /// The height of the largest mip.
    pub height: u32,
    /// The number of mips. Each is half the size of the one before, and at least one texel.
    pub levels: u32,
    /// The textures, from 1 to 256 of them.
    pub layers: Vec<TextureLayer>,
}

/// Where a texture is among the sets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::scene) struct TextureSlot {
    pub set: u32,
    pub layer: u32,
    pub is_animated: bool,
}

struct LoadedTexture {
    texture: Texture,
    overlays: Overlays,
    /// The slots of the plain and the masked layer, once a surface has asked for each.
    slots: [Option<TextureSlot>; 2],
}

pub(in crate::scene) struct Textures<'a> {
    source: &'a SceneSource,
    install: &'a Install,
    known: FxHashMap<ObjectRef, LoadedTexture>,
    sets: Vec<TextureSet>,
    /// The macro and detail textures, by path. An absent one is `None`, and is not reported.
    overlays: Vec<(String, Option<Texture>)>,
    problems: Vec<Problem>,
}

impl<'a> Textures<'a> {
    /// Loads the `wanted` textures now. Others are loaded when they are asked for.
    pub(in crate::scene) fn new(
        source: &'a SceneSource,
        install: &'a Install,
        wanted: impl Iterator<Item = ObjectRef>,
    ) -> Self {
        let mut textures = Self {
            source,
            install,
            known: FxHashMap::default(),
            sets: Vec::new(),
            overlays: Vec::new(),
            problems: Vec::new(),
        };
        for object in wanted {
            textures.known(object);
        }
        textures
    }

    pub(in crate::scene) fn get(&mut self, object: ObjectRef) -> &Texture {
        &self.known(object).texture
    }

    fn known(&mut self, object: ObjectRef) -> &mut LoadedTexture {
        self.known.entry(object).or_insert_with(|| {
            let (map, install) = (&self.source.map, self.install);
            let mut load =
                |path, asset| Texture::load_with_overlays(install, path, asset, &mut self.problems);
            let (texture, overlays) = if !object.is_none() {
                load(map.path(object), install.resolve(map, object))
            } else if let Some(default) = &self.source.default_texture {
                let (texture, overlays) = load(default.path(), Ok(default.clone()));
                (Texture { flags: PolyFlags::empty(), ..texture }, overlays)
            } else {
                (Texture::placeholder(String::new()), Overlays::default())
            };
            LoadedTexture { texture, overlays, slots: [None; 2] }
        })
    }

    pub(in crate::scene) fn slot(&mut self, object: ObjectRef, masked: bool) -> TextureSlot {
        let known = self.known(object);
        if let Some(slot) = known.slots[usize::from(masked)] {
            return slot;
        }
        let layer = known.texture.layer(if masked { Alpha::Masked } else { Alpha::None });
        let [width, height, levels] = layer.shape();
        let has_room = |set: &TextureSet| {
            (set.width, set.height, set.levels) == (width, height, levels) && set.layers.len() < MOST_LAYERS
        };
        let set = self.sets.iter().position(has_room).unwrap_or_else(|| {
            self.sets.push(TextureSet { width, height, levels, layers: Vec::new() });
            self.sets.len() - 1
        });
        let is_animated = matches!(*layer.texels, Texels::Animated(_));
        let slot = TextureSlot { set: set as u32, layer: self.sets[set].layers.len() as u32, is_animated };
        self.sets[set].layers.push(layer);
        *self.known(object).slots[usize::from(masked)].insert(slot)
    }

    /// Returns a texture's macro texture and its detail texture, each as its layer and the size of its texels.
    pub(in crate::scene) fn overlays(&mut self, object: ObjectRef) -> [Option<(u32, Vec2)>; 2] {
        self.known(object)
            .overlays
            .clone()
            .map(|link| link.and_then(|(package, object)| self.overlay(&package, object)))
    }

    fn overlay(&mut self, package: &Arc<Package>, object: ObjectRef) -> Option<(u32, Vec2)> {
        let path = package.path(object);
        if self.overlays.len() < MOST_LAYERS && self.overlays.iter().all(|(known, _)| *known != path) {
            let texture = Texture::load(
                self.install,
                path.clone(),
                self.install.resolve(package, object),
                &mut Vec::new(),
            );
            let is_found = !matches!(*texture.texels, Texels::Placeholder(_));
            self.overlays.push((path.clone(), is_found.then_some(texture)));
        }
        let found = self.overlays.iter().filter_map(|(known, texture)| Some((known, texture.as_ref()?)));
        found
            .zip(0..)
            .find(|((known, _), _)| **known == path)
            .map(|((_, texture), number)| (number, texture.span.recip()))
    }

    /// Returns the sets, and one more set of the macro and detail textures, which are resized to one size.
    pub(in crate::scene) fn finish(mut self, problems: &mut Vec<Problem>) -> (Vec<TextureSet>, TextureSet) {
        problems.append(&mut self.problems);
        let found = self.overlays.iter().filter_map(|(_, texture)| texture.as_ref());
        let mut images: Vec<Image> = found.map(|texture| texture.decode(false).swap_remove(0)).collect();
        if images.is_empty() {
            images.push(Image { width: 1, height: 1, pixels: vec![[128; 4]] });
        }
        let side =
            images.iter().fold(1, |side, image| image.width.max(image.height).max(side)).min(LARGEST_OVERLAY);
        let layer = |image: &Image| TextureLayer {
            texels: Arc::new(Texels::Pixels(images::with_mips(images::resized(image, side, side)))),
            alpha: Alpha::None,
        };
        let layers = images.iter().map(layer).collect();
        (self.sets, TextureSet { width: side, height: side, levels: side.ilog2() + 1, layers })
    }
}
