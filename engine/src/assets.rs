//! What the simulation needs of brushes, meshes and sounds, each decoded once.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wandwork_package::{Asset, Error};
use wandwork_script::{Name, Obj};
use wandwork_world::stored::{self, Model, NativeData, Polys};
use wandwork_world::{Bounds, Bsp};

use crate::engine::Engine;

#[derive(Default)]
pub(crate) struct Assets {
    brushes: FxHashMap<Obj, Option<Bsp>>,
    meshes: FxHashMap<Obj, Rc<MeshFacts>>,
    sound_durations: FxHashMap<Obj, f32>,
}

/// Of a mesh or of a skeletal animation.
#[derive(Default)]
pub(crate) struct MeshFacts {
    /// About its origin, with its own scale applied.
    pub(crate) bounds: Option<Bounds>,
    pub(crate) sequences: Vec<Sequence>,
    pub(crate) default_animation: Obj,
}

#[derive(Clone)]
pub(crate) struct Sequence {
    pub(crate) name: Name,
    pub(crate) group: Name,
    pub(crate) frames: f32,
    /// Frames a second.
    pub(crate) rate: f32,
    /// Times from 0 to 1, with the functions to call then.
    pub(crate) notifies: Rc<[(f32, Name)]>,
}

impl Assets {
    /// Only one that has been [loaded](Engine::load_brush).
    #[inline]
    pub(crate) fn brush(&self, model: Obj) -> Option<&Bsp> {
        if model.is_none() { None } else { self.brushes.get(&model)?.as_ref() }
    }

    /// Only of one that has been [loaded](Engine::mesh).
    pub(crate) fn mesh_bounds(&self, mesh: Obj) -> Option<Bounds> {
        self.meshes.get(&mesh)?.bounds
    }
}

impl Engine {
    /// Reports an asset that cannot be decoded.
    fn decode<T>(&mut self, object: Obj, decode: impl FnOnce(&Asset) -> Result<T, Error>) -> Option<T> {
        decode(&self.vm.asset(object)?).map_err(|error| self.vm.report(&error)).ok()
    }

    pub(crate) fn load_brush(&mut self, model: Obj) {
        if !model.is_none() && !self.assets.brushes.contains_key(&model) {
            let bsp = self.decode(model, |asset| {
                let bad = |cause| Error::file(asset.package().file(), format!("{}: {cause}", asset.name()));
                Bsp::new(Model::load(asset.package(), asset.reference())?).map_err(bad)
            });
            self.assets.brushes.insert(model, bsp);
        }
    }

    /// The polygons that a brush was made from.
    pub(crate) fn brush_polygons(&mut self, model: Obj) -> Option<Polys> {
        let polys = self.assets.brush(model)?.model().polys;
        (!polys.is_none())
            .then(|| self.decode(model, |asset| stored::load(asset.package(), polys, "Polys")))?
    }

    fn native_data(&mut self, object: Obj) -> Option<NativeData> {
        self.decode(object, |asset| {
            asset.decode(|reader| {
                let tags = reader.prelude(asset.export().flags)?.tags;
                NativeData::read(&[asset.class_name()], &tags, reader)
            })
        })?
    }

    pub(crate) fn mesh(&mut self, object: Obj) -> Rc<MeshFacts> {
        if let Some(known) = self.assets.meshes.get(&object) {
            return known.clone();
        }
        let facts = Rc::new(self.read_mesh(object).unwrap_or_default());
        self.assets.meshes.insert(object, facts.clone());
        facts
    }

    fn read_mesh(&mut self, object: Obj) -> Option<MeshFacts> {
        let (data, asset) = (self.native_data(object)?, self.vm.asset(object)?);
        let package = asset.package();
        let (mesh, default_animation) = match &data {
            NativeData::Mesh(mesh) => (Some(&**mesh), Obj::NONE),
            NativeData::LodMesh(lod) => (Some(&lod.mesh), Obj::NONE),
            NativeData::SkeletalMesh(skeletal) => {
                (Some(&skeletal.lod.mesh), self.vm.object_at(package, skeletal.default_animation))
            }
            _ => (None, Obj::NONE),
        };
        let stored = if let NativeData::Animation(animation) = &data {
            &animation.sequences
        } else {
            &mesh?.sequences
        };
        let mut name = |index| self.vm.name(package.text(index));
        let sequences = stored.iter().map(|sequence| Sequence {
            name: name(sequence.name),
            group: name(sequence.group),
            frames: sequence.frames.max(1) as f32,
            rate: sequence.rate,
            notifies: sequence.notifies.iter().map(|notify| (notify.time, name(notify.function))).collect(),
        });
        let bounds = mesh.and_then(|mesh| {
            let corners = [mesh.primitive.bounds.min, mesh.primitive.bounds.max];
            Bounds::around(corners.map(|corner| (corner - mesh.origin) * mesh.scale))
        });
        Some(MeshFacts { bounds, sequences: sequences.collect(), default_animation })
    }

    /// In seconds, and the same with or without a sound device.
    pub(crate) fn sound_duration(&mut self, sound: Obj) -> f32 {
        if !self.assets.sound_durations.contains_key(&sound) {
            let seconds = if let Some(NativeData::Sound(sound)) = self.native_data(sound) {
                sound.duration()
            } else {
                0.0
            };
            self.assets.sound_durations.insert(sound, seconds);
        }
        self.assets.sound_durations[&sound]
    }

    /// The first colour of a texture's palette.
    pub(crate) fn first_colour(&mut self, texture: Obj) -> Option<[u8; 3]> {
        self.vm.load(texture);
        let NativeData::Palette(palette) =
            self.native_data(self.read(texture, crate::variables::bitmap::PALETTE))?
        else {
            return None;
        };
        palette.colours.first().map(|&[red, green, blue, _]| [red, green, blue])
    }
}
