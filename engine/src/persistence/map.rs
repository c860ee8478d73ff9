//! Finding a map's package, and reading its geometry and its list of actors.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use wandwork_package::{Install, Package};
use wandwork_script::{MessageKind, Obj, Vm};
use wandwork_world::Bsp;
use wandwork_world::stored::Model;

use crate::error::Error;
use crate::ini;
use crate::level::{Map, ReachSpec, Scenery, StoredLevel, Url};

/// Opens the map that a URL names, by a path or from the install. Only the file's name is left in the URL, since
/// scripts use that as a key.
pub(crate) fn find_map(install: &Install, url: &mut Url) -> Result<Arc<Package>, Error> {
    let path = Path::new(&url.map).to_owned();
    if url.map.contains(['/', '\\']) || path.is_file() {
        url.map = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        return Ok(install.add(Package::open(&path)?));
    }
    installed_map(install, url)
}

/// Finds a map of the install or of its mods. Script can travel to no other.
pub(super) fn installed_map(install: &Install, url: &Url) -> Result<Arc<Package>, Error> {
    let extension = ini::map_extension(install);
    let stem = url.map.rsplit_once('.').filter(|(_, given)| given.eq_ignore_ascii_case(extension));
    let stem = stem.map_or(url.map.as_str(), |(stem, _)| stem);
    install.package(stem).map_err(|error| match error {
        wandwork_package::Error::AbsentPackage(_) => {
            Error::UnknownMap { name: stem.to_owned(), known: install.names_with_extension(extension) }
        }
        other => other.into(),
    })
}

/// Reads a map's geometry, zones and reach specs. It also returns the actors in slot order, without those whose classes
/// are absent.
pub(crate) fn read_map(
    vm: &mut Vm,
    package: Arc<Package>,
    StoredLevel { export: reference, level }: StoredLevel,
    url: Url,
    is_saved: bool,
    scenery: Option<Rc<Scenery>>,
) -> Result<(Map, Vec<Obj>), Error> {
    let bad = |cause: &dyn std::fmt::Display| wandwork_package::Error::file(package.file(), cause);
    let bsp = match &scenery {
        Some(scenery) => scenery.bsp.clone(),
        None => Bsp::new(Model::load(&package, level.model)?).map_err(|cause| bad(&cause))?.into(),
    };

    let (actor_class, info_class) = (vm.find_class("Engine.Actor")?, vm.find_class("Engine.LevelInfo")?);
    let mut actors = Vec::new();
    let mut listed = FxHashSet::default();
    let mut absent = Vec::new();
    for &stored in &level.actors {
        if !listed.insert(stored) {
            continue;
        }
        let Some(export) = stored.export().map(|index| &package.exports()[index]) else { continue };
        let object = vm.object_at(&package, stored);
        if vm.is_a(object, actor_class) {
            actors.push(object);
        } else if !export.flags.is_editor_only() {
            absent.push(export.class);
        }
    }
    let absent_actors = absent.len();
    let info = actors.first().copied().filter(|&first| vm.is_a(first, info_class));
    let info = info.ok_or_else(|| bad(&"its first actor is no LevelInfo"))?;
    if absent_actors > 0 {
        let text = format!(
            "{absent_actors} actors of {} are left out, because their classes are absent",
            package.name()
        );
        vm.diagnostics.say(MessageKind::Notice, text);
    }
    let zone_class = vm.find_class("Engine.ZoneInfo")?;
    let zones = bsp.model().zones.iter().map(|zone| {
        let object = vm.object_at(&package, zone.actor);
        if vm.is_a(object, zone_class) { object } else { Obj::NONE }
    });
    let zones = zones.collect();
    let reach_specs = level.reach_specs.iter().map(|spec| ReachSpec {
        start: vm.object_at(&package, spec.start),
        end: vm.object_at(&package, spec.end),
        distance: spec.distance,
        radius: spec.radius as f32,
        height: spec.height as f32,
        flags: spec.flags,
        is_pruned: spec.pruned != 0,
    });
    let reach_specs = reach_specs.collect();
    let (object, outer) = (vm.object_at(&package, reference), vm.package_object(&package));
    let base = package.size();
    let mut map = Map {
        package,
        url,
        bsp,
        info,
        object,
        outer,
        zones,
        reach_specs,
        absent_actors,
        lost: Vec::new(),
        is_loaded: false,
        scenery,
        base,
    };
    absent.sort_by_key(|class| class.0);
    absent.dedup();
    for class in absent {
        let path = map.package.path(class);
        if is_saved || path.split('.').next().is_some_and(|package| vm.install().mod_of(package).is_some()) {
            map.note_lost(path);
        }
    }
    Ok((map, actors))
}
