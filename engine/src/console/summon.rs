//! The console's `summon`.

use glam::Vec3;
use wandwork_package::{Asset, Install, Rotator};
use wandwork_script::did_you_mean;

use super::commands::Answer;
use crate::actions::{self, SpawnParams};
use crate::components::Collision;
use crate::engine::Engine;
use crate::state::split_word;

/// The room between the player's cylinder and the new actor's.
const GAP: f32 = 72.0;
/// The work of searching the game's packages for a class.
const WORK_PER_SEARCH: usize = 200_000;
/// The limit on a class's ancestors, which ends the walk up a damaged hierarchy.
const MAX_ANCESTRY: usize = 256;

/// Whether the engine's command takes the place of an `exec` function. Retail's own `Summon` wants a package's name,
/// works only with cheats on, and fails without a word.
pub(super) fn hides(function: &str) -> bool {
    function.eq_ignore_ascii_case("summon")
}

/// Runs `summon CLASS` or `summon PACKAGE.CLASS`, and answers with the new actor's name.
pub(super) fn summon(engine: &mut Engine, line: &str) -> Answer {
    let (level, pawn) = (&mut engine.level, engine.player.pawn);
    level.vm.charge(WORK_PER_SEARCH);
    let path = class_path(level.vm.install(), split_word(line).0)?;
    let class = level.vm.find_class(&path).map_err(|error| error.to_string())?;
    if !level.is_alive(pawn) {
        return Err("there is no player to put it in front of".into());
    }
    if level.vm.is_abstract(class) {
        return Err(format!("{path} is abstract, so only its subclasses can be summoned"));
    }
    let values = level.prefab(class).components;
    if values.tick_flags.is_static || values.tick_flags.no_delete {
        return Err(format!("{path} has bStatic or bNoDelete, so only a map can hold one"));
    }
    let (own, new) = (level.get::<Collision>(pawn), values.collision);
    let rotation = Rotator::new(0, level.rotation(pawn).yaw, 0);
    let location = level.location(pawn)
        + rotation.forward() * (own.radius + GAP + new.radius)
        + Vec3::Z * if new.height > own.height { new.height - own.height } else { 0.0 };
    let params = SpawnParams { class, instigator: pawn, location, rotation, ..SpawnParams::default() };
    let actor = actions::spawn(engine, params);
    let actor = actor.ok_or_else(|| format!("{path} has no room here, or has destroyed itself"))?;
    Ok(engine.level.vm.object_name(actor))
}

/// The `Package.Class` that a name means.
fn class_path(install: &Install, typed: &str) -> Result<String, String> {
    let (package, name) = typed.split_once('.').unwrap_or(("", typed));
    if name.is_empty() {
        return Err("expected the name of a class".into());
    }
    let found = actor_classes(install, package, |class| class.eq_ignore_ascii_case(name));
    match &found.iter().map(Asset::path).collect::<Vec<_>>()[..] {
        [only] => Ok(only.clone()),
        [] => {
            let close = actor_classes(install, package, |class| did_you_mean(name, [class]).is_some());
            let hint = did_you_mean(name, close.iter().map(Asset::name)).unwrap_or_default();
            Err(format!("there is no class of actor {typed}{hint}"))
        }
        several => Err(format!("say which one is meant: {}", several.join(", "))),
    }
}

/// The classes of actor whose names are wanted, in one package or, if its name is empty, in all. Nothing is linked.
pub(super) fn actor_classes(
    install: &Install,
    package: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Asset> {
    let names = if package.is_empty() { install.script_package_names() } else { vec![package.to_owned()] };
    let parent = |class: &Asset| install.resolve(class.package(), class.export().parent).ok();
    let mut found = Vec::new();
    for package in names.iter().filter_map(|name| install.package(name).ok()) {
        let exports = package.exports().iter().enumerate();
        let wanted = exports.filter(|(_, export)| export.is_class() && is_wanted(package.text(export.name)));
        found.extend(wanted.filter_map(|(index, _)| Asset::new(&package, index)).filter(|class| {
            let mut lineage = std::iter::successors(Some(class.clone()), parent).take(MAX_ANCESTRY);
            lineage.any(|ancestor| ancestor.name().eq_ignore_ascii_case("Actor"))
        }));
    }
    found
}
