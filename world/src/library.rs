//! Loads each mesh, animation and texture once.

use std::collections::HashMap;
use std::sync::Arc;

use wandwork_package::{Asset, Error, Install, ObjectRef, Package};

use crate::mesh::{Animation, Mesh};
use crate::scene::{Problem, Texture};

/// The assets that actors have used. A renderer uploads each `Arc` once, so keep one library for a level or a game.
#[derive(Debug, Default)]
pub struct Library {
    meshes: HashMap<Asset, Result<Arc<Mesh>, Error>>,
    animations: HashMap<Asset, Result<Arc<Animation>, Error>>,
    textures: HashMap<Asset, Arc<Texture>>,
    problems: Vec<Problem>,
}

impl Library {
    /// Loads a vertex, LOD or skeletal mesh, with its own textures and animation. The mesh still loads if those are
    /// absent or bad: see [`Library::take_problems`].
    pub fn mesh(&mut self, install: &Install, asset: &Asset) -> Result<Arc<Mesh>, Error> {
        if let Some(known) = self.meshes.get(asset) {
            return known.clone();
        }
        let mesh = Mesh::load(self, install, asset).map(Arc::new);
        self.meshes.entry(asset.clone()).or_insert(mesh).clone()
    }

    /// Loads a skeletal animation.
    pub fn animation(&mut self, asset: &Asset) -> Result<Arc<Animation>, Error> {
        self.animations.entry(asset.clone()).or_insert_with(|| Animation::load(asset).map(Arc::new)).clone()
    }

    /// Loads a texture, or a placeholder if the texture is bad.
    pub fn texture(&mut self, install: &Install, asset: &Asset) -> Arc<Texture> {
        let load = || Arc::new(Texture::load(install, asset.path(), Ok(asset.clone()), &mut self.problems));
        self.textures.entry(asset.clone()).or_insert_with(load).clone()
    }

    /// Removes and returns what has been left out or replaced by a placeholder since the last call.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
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
