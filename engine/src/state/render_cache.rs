//! The state that only pictures need, which is all that making a frame may change.
//!
//! The cache reads the level and the packages. It never interns a name, links or loads an object, or records a
//! missing asset, so a game runs the same whether or not it is drawn.

use std::sync::Arc;

use hecs::Entity;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wandwork_package::{Asset, Error, TagValue};
use wandwork_script::Obj;
use wandwork_world::mesh::{Animation, Mesh, Poser};
use wandwork_world::scene::Texture;
use wandwork_world::stored::{self, Palette};

use crate::components::PoseLayer;
use crate::level::LevelState;
use crate::level::variables::bitmap;

/// What frames remember from one to the next. It is dropped with its engine.
#[derive(Default)]
pub(crate) struct RenderCache {
    pub(crate) assets: DrawnAssets,
    pub(crate) poses: DrawnPoses,
    pub(crate) coronas: Coronas,
}

impl RenderCache {
    /// Removes and returns the texts of the problems that frames have met since the last call.
    pub(crate) fn take_problems(&mut self) -> Vec<String> {
        std::mem::take(&mut self.assets.problems)
    }
}

/// The coronas that are visible or still fading out.
#[derive(Default)]
pub(crate) struct Coronas {
    /// Each light with its corona's strength, from 0 to 1. Only a map's own lights have coronas, and their handles
    /// are never reused.
    pub(crate) fades: Vec<(Obj, f32)>,
    /// The real time, in seconds, at which the fades were last advanced.
    pub(crate) faded_at: f64,
}

/// Which of an actor's two poses is meant.
#[derive(Clone, Copy)]
pub(crate) enum PoseKind {
    /// The pose of the actor's own `Mesh`.
    Own,
    /// The pose of a weapon's `ThirdPersonMesh`, in its holder's hand.
    Held,
}

/// A pose that is computed only to be drawn, with what it was last computed from.
pub(crate) struct DrawnPose {
    pub(crate) mesh: Obj,
    pub(crate) poser: Poser,
    pub(crate) parts: SmallVec<[PoseLayer; 2]>,
    /// The sequence of each of the `parts`, kept so that it is looked up by name only when it changes.
    pub(crate) sequences: SmallVec<[ResolvedSequence; 2]>,
}

/// Where a sequence is found: the linked animation, if the mesh uses one, and the sequence's index.
pub(crate) struct ResolvedSequence {
    pub(crate) animation: Option<Arc<Animation>>,
    pub(crate) index: Option<usize>,
}

/// The poses that are only drawn, found by an actor's handle without hashing.
#[derive(Default)]
pub(crate) struct DrawnPoses {
    /// For each handle and each [`PoseKind`], an index into `poses`.
    indices: Vec<[Option<u32>; 2]>,
    /// Each pose has its actor's entity, because a handle is reused after garbage collection and an entity is not.
    poses: Vec<(Entity, Option<DrawnPose>)>,
}

impl DrawnPoses {
    /// The place for one of an actor's poses. A pose that an earlier owner of the handle left there is discarded.
    #[inline]
    pub(crate) fn entry(&mut self, level: &LevelState, actor: Obj, kind: PoseKind) -> &mut Option<DrawnPose> {
        let entity = level.actors.storage.entity(actor);
        if self.indices.len() <= actor.index() {
            self.indices.resize(actor.index() + 1, [None; 2]);
        }
        let index = *self.indices[actor.index()][kind as usize].get_or_insert_with(|| {
            self.poses.push((entity, None));
            self.poses.len() as u32 - 1
        });
        let (owner, pose) = &mut self.poses[index as usize];
        if *owner != entity {
            *owner = entity;
            *pose = None;
        }
        pose
    }
}

/// The assets that frames have used, decoded by the level's shared library.
///
/// The keys are stored objects and the textures that script has made. Neither kind is ever collected, so their
/// handles are not reused.
#[derive(Default)]
pub(crate) struct DrawnAssets {
    textures: FxHashMap<Obj, Arc<Texture>>,
    palettes: FxHashMap<Obj, Arc<[[u8; 4]]>>,
    meshes: FxHashMap<Obj, Option<Arc<Mesh>>>,
    animations: FxHashMap<Obj, Option<Arc<Animation>>>,
    /// Each asset is loaded once, which bounds this list even if nobody takes it.
    problems: Vec<String>,
}

impl DrawnAssets {
    /// A texture, or a placeholder if the texture is damaged.
    pub(crate) fn texture(&mut self, level: &LevelState, object: Obj) -> Option<Arc<Texture>> {
        if object.is_none() {
            return None;
        }
        if let Some(known) = self.textures.get(&object).or_else(|| level.assets.known_texture(object)) {
            return Some(known.clone());
        }
        let asset = level.as_in_library(&level.vm.asset(object)?);
        let texture = level.assets.library.borrow_mut().texture(level.vm.install(), &asset);
        self.take_library_problems(level);
        self.textures.insert(object, texture.clone());
        Some(texture)
    }

    /// The colours of a texture's palette. A texture without a usable palette gives `None`, never an empty list.
    pub(crate) fn palette(&mut self, level: &LevelState, texture: Obj) -> Option<Arc<[[u8; 4]]>> {
        if texture.is_none() {
            return None;
        }
        let colours = match level.assets.known_palette(texture).or_else(|| self.palettes.get(&texture)) {
            Some(known) => known.clone(),
            None => {
                let colours = read_palette(level, texture, &level.vm.asset(texture)?);
                let colours: Arc<[_]> = self.note_error(colours).unwrap_or_default().into();
                self.palettes.insert(texture, colours.clone());
                colours
            }
        };
        (!colours.is_empty()).then_some(colours)
    }

    /// A mesh, or `None` if the object is not a mesh or is damaged.
    pub(crate) fn mesh(&mut self, level: &LevelState, object: Obj) -> Option<Arc<Mesh>> {
        if let Some(known) = self.meshes.get(&object) {
            return known.clone();
        }
        let asset = level.as_in_library(&level.vm.asset(object).filter(|asset| !is_animation(asset))?);
        let mesh = level.assets.library.borrow_mut().mesh(level.vm.install(), &asset);
        self.take_library_problems(level);
        let mesh = self.note_error(mesh);
        self.meshes.insert(object, mesh.clone());
        mesh
    }

    /// A skeletal animation, or `None` if the object is not an animation or is damaged.
    pub(crate) fn animation(&mut self, level: &LevelState, object: Obj) -> Option<Arc<Animation>> {
        if let Some(known) = self.animations.get(&object) {
            return known.clone();
        }
        let asset = level.as_in_library(&level.vm.asset(object).filter(is_animation)?);
        let animation = self.note_error(level.assets.library.borrow_mut().animation(&asset));
        self.animations.insert(object, animation.clone());
        animation
    }

    fn note_error<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.problems.push(error.to_string())).ok()
    }

    fn take_library_problems(&mut self, level: &LevelState) {
        for problem in level.assets.library.borrow_mut().take_problems() {
            let text =
                level.package_error(&problem).map_or_else(|| problem.to_string(), |error| error.to_string());
            self.problems.push(text);
        }
    }
}

fn is_animation(asset: &Asset) -> bool {
    asset.class_name().eq_ignore_ascii_case("Animation")
}

/// Reads a texture's colours. Its `Palette` variable is None until the VM has loaded the texture, and then the
/// reference is read from the texture's `asset`.
fn read_palette(level: &LevelState, texture: Obj, asset: &Asset) -> Result<Vec<[u8; 4]>, Error> {
    let palette = match level.vm.asset(level.read(texture, bitmap::PALETTE)) {
        Some(palette) => palette,
        None => {
            let (package, tags) = (asset.package(), asset.object_header()?.tags);
            let tag = tags.iter().find(|tag| package.text(tag.name).eq_ignore_ascii_case("Palette"));
            match tag.map(|tag| &tag.value) {
                Some(&TagValue::Object(palette)) if !palette.is_none() => {
                    level.vm.install().resolve(package, palette)?
                }
                _ => return Ok(Vec::new()),
            }
        }
    };
    Ok(stored::load::<Palette>(palette.package(), palette.reference(), "Palette")?.colours)
}
