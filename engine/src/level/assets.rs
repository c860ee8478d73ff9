//! What the simulation needs of brushes, meshes and textures, each decoded once.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;
use wandwork_package::{Asset, Error, ObjectRef};
use wandwork_script::{Name, Obj};
use wandwork_world::mesh::{self, Mesh, MeshPlacement};
use wandwork_world::scene::{Problem, Texture};
use wandwork_world::stored::{self, Model, NativeData, Polys};
use wandwork_world::{Bounds, Bsp, Library};

use super::LevelState;
use super::map::Map;
use super::variables::{bitmap, gesture};

/// Retail's `CompareGesture` reads at most this many points of a drawing. No real gesture has over 32 points, so the
/// limit is applied to gestures too.
pub(crate) const MAX_GESTURE_POINTS: usize = 1024;

/// The assets that ticks have needed. A fault in one is recorded as a missing asset, which fails a strict game.
#[derive(Default)]
pub(crate) struct Assets {
    brushes: FxHashMap<Obj, Option<Bsp>>,
    /// The decoded meshes, animations and textures. Frames share them, and so do the engines that a rewind makes.
    pub(crate) library: Rc<RefCell<Library>>,
    meshes: FxHashMap<Obj, Rc<MeshInfo>>,
    textures: FxHashMap<Obj, Arc<Texture>>,
    palettes: FxHashMap<Obj, Arc<[[u8; 4]]>>,
}

/// A mesh or a skeletal animation, with its names interned. An absent or damaged one has the default value.
#[derive(Default)]
pub(crate) struct MeshInfo {
    pub(crate) mesh: Option<Arc<Mesh>>,
    pub(crate) animation: Option<Arc<mesh::Animation>>,
    /// The `Animation` that a skeletal mesh names, or None.
    pub(crate) default_animation: Obj,
    /// The mesh's box about its origin, with the mesh's own scale applied.
    pub(crate) bounds: Option<Bounds>,
    /// The sequences that can be played. A skeletal mesh has those of its default animation.
    pub(crate) sequences: Vec<Sequence>,
    /// The bones' names. The list is empty unless the mesh is skeletal.
    pub(crate) bones: Vec<Name>,
}

/// An animation sequence: Unreal's `FMeshAnimSeq`.
#[derive(Clone)]
pub(crate) struct Sequence {
    pub(crate) name: Name,
    pub(crate) group: Name,
    pub(crate) frames: f32,
    /// The rate in frames a second.
    pub(crate) rate: f32,
    /// The functions to call while the sequence plays, each with its time from 0 to 1.
    pub(crate) notifies: Rc<[(f32, Name)]>,
}

impl Assets {
    pub(crate) fn of(map: &Map) -> Self {
        Self {
            library: map.scenery.as_ref().map(|scenery| scenery.library.clone()).unwrap_or_default(),
            ..Self::default()
        }
    }

    /// A brush's BSP, if the brush has been [loaded](super::LevelState::load_brush).
    #[inline]
    pub(crate) fn brush(&self, model: Obj) -> Option<&Bsp> {
        if model.is_none() { None } else { self.brushes.get(&model)?.as_ref() }
    }

    /// Registers a texture that script has made, which no package holds.
    pub(crate) fn add_texture(&mut self, object: Obj, texture: Arc<Texture>) {
        self.textures.insert(object, texture);
    }

    /// A texture that script has made or the simulation has [loaded](super::LevelState::texture).
    pub(crate) fn known_texture(&self, object: Obj) -> Option<&Arc<Texture>> {
        self.textures.get(&object)
    }

    /// The colours of a texture whose palette has been [loaded](super::LevelState::palette).
    pub(crate) fn known_palette(&self, texture: Obj) -> Option<&Arc<[[u8; 4]]>> {
        self.palettes.get(&texture)
    }

    /// A mesh's box, if the mesh has been [loaded](super::LevelState::mesh).
    pub(crate) fn mesh_bounds(&self, mesh: Obj) -> Option<Bounds> {
        self.meshes.get(&mesh)?.bounds
    }
}

impl LevelState {
    /// Decodes a stored object. One that cannot be decoded is recorded as a missing asset.
    fn decode<T>(&mut self, object: Obj, decode: impl FnOnce(&Asset) -> Result<T, Error>) -> Option<T> {
        decode(&self.vm.asset(object)?).map_err(|error| self.vm.report(&error)).ok()
    }

    pub(super) fn load_brush(&mut self, model: Obj) {
        if !model.is_none() && !self.assets.brushes.contains_key(&model) {
            let bsp = self.decode(model, |asset| {
                let bad = |cause| Error::file(asset.package().file(), format!("{}: {cause}", asset.name()));
                // Collision needs none of the lighting, which is most of a model's size.
                let (lightmaps, shadow_bits, lights) = Default::default();
                Bsp::new(Model {
                    lightmaps,
                    shadow_bits,
                    lights,
                    ..Model::load(asset.package(), asset.reference())?
                })
                .map_err(bad)
            });
            self.assets.brushes.insert(model, bsp);
        }
    }

    /// The polygons that a brush was made from.
    pub(crate) fn brush_polygons(&mut self, model: Obj) -> Option<Polys> {
        let polys = self.assets.brush(model)?.model().polys;
        if polys.is_none() {
            return None;
        }
        self.decode(model, |asset| stored::load(asset.package(), polys, "Polys"))
    }

    /// The data that follows a stored object's variables, such as a font's glyphs or a palette's colours.
    pub(crate) fn native_data(&mut self, object: Obj) -> Option<NativeData> {
        self.decode(object, |asset| {
            asset.decode(|reader| {
                let tags = reader.object_header(asset.export().flags)?.tags;
                NativeData::read(&[asset.class_name()], &tags, reader)
            })
        })?
    }

    /// Loads a mesh or a skeletal animation. This interns its names, so only a tick or a load may call it.
    pub(crate) fn mesh(&mut self, object: Obj) -> Rc<MeshInfo> {
        if let Some(known) = self.assets.meshes.get(&object) {
            return known.clone();
        }
        let info = Rc::new(self.read_mesh(object).unwrap_or_default());
        self.assets.meshes.insert(object, info.clone());
        info
    }

    /// The key by which the library knows an asset. The library is shared with earlier engines of this level, so the
    /// map's own assets are named by the scenery's package and not by this engine's snapshot.
    pub(crate) fn as_in_library(&self, asset: &Asset) -> Asset {
        let is_of_map =
            Arc::ptr_eq(asset.package(), &self.map.package) && asset.index() < self.map.base.exports;
        let scenery = self.map.scenery.as_ref().filter(|_| is_of_map);
        scenery
            .and_then(|scenery| Asset::new(&scenery.package, asset.index()))
            .unwrap_or_else(|| asset.clone())
    }

    fn read_mesh(&mut self, object: Obj) -> Option<MeshInfo> {
        let asset = self.vm.asset(object)?;
        let (shared, library) = (self.as_in_library(&asset), &self.assets.library);
        let loaded = if asset.class_name().eq_ignore_ascii_case("Animation") {
            library.borrow_mut().animation(&shared).map(|animation| (None, Some(animation)))
        } else {
            library.borrow_mut().mesh(self.vm.install(), &shared).map(|mesh| (Some(mesh), None))
        };
        self.report_library();
        let (mesh, animation) = loaded.map_err(|error| self.vm.report(&error)).ok()?;
        let stored =
            mesh.as_ref().map(|mesh| mesh.sequences(None)).or(animation.as_ref().map(|it| it.sequences()))?;
        let sequences = stored.iter().map(|sequence| Sequence {
            name: self.vm.name(&sequence.name),
            group: self.vm.name(&sequence.group),
            frames: sequence.frames as f32,
            rate: sequence.rate,
            notifies: sequence
                .notifies
                .iter()
                .map(|notify| (notify.time, self.vm.name(&notify.function)))
                .collect(),
        });
        let sequences = sequences.collect();
        let bones = mesh.iter().flat_map(|mesh| mesh.bones()).map(|bone| self.vm.name(&bone.name)).collect();
        let bounds = mesh.as_ref().and_then(|mesh| {
            let (Bounds { min, max }, placed) = (mesh.bounds(), mesh.to_world(&MeshPlacement::default()));
            let corner =
                |index: u8| glam::Vec3::select([1, 2, 4].map(|axis| index & axis != 0).into(), max, min);
            Bounds::around((0..8).map(|index| placed.transform_point3(corner(index))))
        });
        let default_animation =
            mesh.as_ref().map_or(ObjectRef::NONE, |mesh| mesh.default_animation_reference());
        let default_animation = self.vm.object_at(asset.package(), default_animation);
        Some(MeshInfo { mesh, animation, default_animation, bounds, sequences, bones })
    }

    /// Loads a texture. A damaged one gives a placeholder, and is recorded as a missing asset.
    pub(crate) fn texture(&mut self, object: Obj) -> Option<Arc<Texture>> {
        if object.is_none() {
            return None;
        }
        if let Some(known) = self.assets.textures.get(&object) {
            return Some(known.clone());
        }
        let asset = self.as_in_library(&self.vm.asset(object)?);
        let texture = self.assets.library.borrow_mut().texture(self.vm.install(), &asset);
        self.report_library();
        self.assets.textures.insert(object, texture.clone());
        Some(texture)
    }

    fn report_library(&mut self) {
        let problems = self.assets.library.borrow_mut().take_problems();
        for problem in &problems {
            self.report_problem(problem);
        }
    }

    /// Records the problem's object as a missing asset.
    pub(crate) fn report_problem(&mut self, problem: &Problem) {
        match self.package_error(problem) {
            None => self.vm.diagnostics.missing_asset(&problem.object, problem),
            Some(error) => self.vm.report(&error),
        }
    }

    /// Why the package of the problem's object cannot be opened, if it cannot. That error is reported in place of
    /// the problem, or else an absent package would be reported once for each of its textures.
    pub(crate) fn package_error(&self, problem: &Problem) -> Option<Error> {
        self.vm.install().package(problem.object.split('.').next().unwrap_or_default()).err()
    }

    /// Loads the colours of a texture's palette. The list is empty if the texture has no palette.
    pub(crate) fn palette(&mut self, texture: Obj) -> Arc<[[u8; 4]]> {
        if !self.assets.palettes.contains_key(&texture) {
            self.vm.load(texture);
            let colours = match self.native_data(self.read(texture, bitmap::PALETTE)) {
                Some(NativeData::Palette(palette)) => palette.colours.into(),
                _ => Arc::default(),
            };
            self.assets.palettes.insert(texture, colours);
        }
        self.assets.palettes[&texture].clone()
    }

    /// A `Gesture`'s points, which lie in a unit square with Y downward.
    pub(crate) fn gesture_points(&mut self, gesture: Obj) -> Vec<Vec3> {
        self.vm.load(gesture);
        self.vm.elements(self.read(gesture, gesture::POINTS)).take(MAX_GESTURE_POINTS).collect()
    }
}
