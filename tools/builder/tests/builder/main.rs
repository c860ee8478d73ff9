//! Builds maps and assets, and reads them back with the engine's readers.

mod actors;
mod assets;
mod geometry;
mod import;
mod meshes;
mod random;

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use wandwork_builder::{Brush, Map};
use wandwork_package::{Asset, Install, ObjectRef, Package, TagValue};
use wandwork_world::Bsp;
use wandwork_world::stored::{self, Level, Model};

static INSTALL: LazyLock<Install> = LazyLock::new(|| Install::from_files(wandwork_demo::base()));

struct Built {
    package: Arc<Package>,
    level: Level,
    bsp: Bsp,
}

fn build(map: &Map) -> Built {
    read_back(map.build(&INSTALL).unwrap())
}

fn read_back(bytes: Vec<u8>) -> Built {
    let package = Arc::new(Package::parse("Test.unr", bytes).unwrap());
    let level = ObjectRef::from_export(package.exports_named("MyLevel")[0]);
    let level: Level = stored::load(&package, level, "Level").unwrap();
    Built { bsp: Bsp::new(Model::load(&package, level.model).unwrap()).unwrap(), package, level }
}

impl Built {
    /// The elements of a property that an actor sets.
    fn tags(&self, actor: &str, property: &str) -> Vec<TagValue> {
        let actor = Asset::new(&self.package, self.package.exports_named(actor)[0]).unwrap();
        let tags = actor.object_header().unwrap().tags.into_iter();
        tags.filter(|tag| self.package.text(tag.name).eq_ignore_ascii_case(property))
            .map(|tag| tag.value)
            .collect()
    }

    fn object(&self, actor: &str, property: &str) -> ObjectRef {
        let [TagValue::Object(object)] = self.tags(actor, property)[..] else { panic!("no {property}") };
        object
    }
}

/// Returns a room that is 1,024 square and 256 high, with its floor at 0.
fn room() -> Map {
    let mut map = Map::new("Test");
    map.subtract(Brush::cuboid([-512., -512., 0.], [512., 512., 256.]));
    map
}

const PAWN: Vec3 = Vec3::new(15.0, 15.0, 42.0);
