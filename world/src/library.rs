//! Loads each mesh, animation and texture once.

use std::collections::HashMap;
use std::sync::Arc;

use wandwork_package::{Asset, Error, Install, ObjectRef, Package};

use crate::mesh::{Animation, Mesh};
use crate::scene::{Problem, Texture};

/// The assets that actors have used. A renderer uploads each `Arc` once, so keep one library for a level or a game.
#[derive(Debug, Default)]
pub struct Library {
    meshes: HashMap<Asset, Loaded<Result<Arc<Mesh>, Error>>>,
    animations: HashMap<Asset, Result<Arc<Animation>, Error>>,
    textures: HashMap<Asset, Loaded<Arc<Texture>>>,
    problems: Vec<Problem>,
}

/// An asset, with the problems that loading it met.
#[derive(Debug)]
struct Loaded<T> {
    asset: T,
    problems: Vec<Problem>,
}

impl Library {
    /// Loads a vertex, LOD or skeletal mesh, with its own textures and animation. The mesh still loads if those are
    /// absent or bad: see [`Library::take_problems`].
    pub fn mesh(&mut self, install: &Install, asset: &Asset) -> Result<Arc<Mesh>, Error> {
        if let Some(known) = self.meshes.get(asset) {
            self.problems.extend_from_slice(&known.problems);
            return known.asset.clone();
        }
        let first_problem = self.problems.len();
        let mesh = Mesh::load(self, install, asset).map(Arc::new);
        let problems = self.problems[first_problem..].to_vec();
        self.meshes.insert(asset.clone(), Loaded { asset: mesh.clone(), problems });
        mesh
    }

    /// Loads a skeletal animation.
    pub fn animation(&mut self, asset: &Asset) -> Result<Arc<Animation>, Error> {
        self.animations.entry(asset.clone()).or_insert_with(|| Animation::load(asset).map(Arc::new)).clone()
    }

    /// Loads a texture, or a placeholder if the texture is bad.
    pub fn texture(&mut self, install: &Install, asset: &Asset) -> Arc<Texture> {
        let known = self.textures.entry(asset.clone()).or_insert_with(|| {
            let mut problems = Vec::new();
            let texture = Texture::load(install, asset.path(), Ok(asset.clone()), &mut problems);
            Loaded { asset: Arc::new(texture), problems }
        });
        self.problems.extend_from_slice(&known.problems);
        known.asset.clone()
    }

    /// Removes and returns what is left out or replaced by a placeholder in the assets that have been asked for
    /// since the last call. An asset that was already loaded counts too, so users of a shared library do not hide
    /// problems from each other.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        let mut distinct = Vec::new();
        for problem in self.problems.drain(..) {
            if !distinct.contains(&problem) {
                distinct.push(problem);
            }
        }
        distinct
    }

    pub(crate) fn linked_texture(
        &mut self,
        install: &Install,
        package: &Arc<Package>,
        object: ObjectRef,
    ) -> Option<Arc<Texture>> {
        (!object.is_none()).then(|| match install.resolve(package, object) {
            Ok(asset) => self.texture(install, &asset),
            absent => Arc::new(Texture::load(install, package.path(object), absent, &mut self.problems)),
        })
    }

    pub(crate) fn linked_animation(
        &mut self,
        install: &Install,
        package: &Arc<Package>,
        object: ObjectRef,
    ) -> Option<Arc<Animation>> {
        let asset = (!object.is_none()).then(|| install.resolve(package, object))?;
        asset
            .and_then(|asset| self.animation(&asset))
            .inspect_err(|error| self.note(package, object, error))
            .ok()
    }

    fn note(&mut self, package: &Package, object: ObjectRef, error: &Error) {
        self.problems.push(Problem { object: package.path(object), cause: error.clone().into() });
    }
}
