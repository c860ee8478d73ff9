//! What the player carries from level to level: the `travel` variables of the pawn and of its inventory.

use std::sync::Arc;

use wandwork_package::{ObjectRef, Package};
use wandwork_script::{Obj, Saver, overwrite};

use crate::actions::{self, SpawnParams};
use crate::components::Kind;
use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::level_info;
use crate::state::TravelInventory;

pub(super) fn store_inventory(engine: &mut Engine) -> TravelInventory {
    let pawn = engine.player.pawn;
    if !engine.level.is_alive(pawn) {
        return TravelInventory::default();
    }
    let mut saver = Saver::for_travel(&mut engine.level.vm, &engine.level.map.package);
    for carried in [pawn].into_iter().chain(engine.level.inventory(pawn)) {
        saver.include(&engine.level.vm, carried);
    }
    let (writer, manifest) = saver.finish(engine);
    TravelInventory::from_bytes(writer.finish(), manifest)
}

/// Gives a pawn what the player carried, and raises `TravelPreAccept`, `AcceptInventory` and `TravelPostAccept`. The
/// pawn is the one that `Login` returned, and may be of another class than the pawn that was stored.
pub(super) fn restore_inventory(engine: &mut Engine, inventory: &TravelInventory, pawn: Obj) {
    engine.call_event(pawn, events::TRAVEL_PRE_ACCEPT, ());
    let mut items = Vec::new();
    if let Some(package) = &inventory.package {
        engine.level.vm.expect_layouts(package, &inventory.manifest, 0);
        items = spawn_inventory(engine, package, pawn);
    }
    for &item in items.iter().rev() {
        engine.call_event(item, events::TRAVEL_PRE_ACCEPT, ());
    }
    let game = engine.level.read(engine.level.map.info, level_info::GAME);
    engine.call_event(game, events::ACCEPT_INVENTORY, (pawn,));
    for &item in items.iter().rev() {
        engine.call_event(item, events::TRAVEL_POST_ACCEPT, ());
    }
    engine.call_event(pawn, events::TRAVEL_POST_ACCEPT, ());
}

/// Spawns the items, and then gives them and the pawn their stored variables. Returns the items that are still alive.
fn spawn_inventory(engine: &mut Engine, package: &Arc<Package>, pawn: Obj) -> Vec<Obj> {
    let (location, rotation) = (engine.level.location(pawn), engine.level.rotation(pawn));
    let mut carried = vec![pawn];
    for export in &package.exports()[1..] {
        let class = engine.level.vm.object_at(package, export.class);
        let item = engine.level.vm.as_class(class).and_then(|class| {
            actions::spawn(
                engine,
                SpawnParams { class, owner: pawn, location, rotation, ..SpawnParams::default() },
            )
        });
        carried.push(item.unwrap_or_default());
    }
    // Every export needs its actor before any variable is read, since the variables refer to one another.
    for (index, &object) in carried.iter().enumerate() {
        engine.level.vm.redirect_export(package, ObjectRef::from_export(index), object);
    }
    for (index, &object) in carried.iter().enumerate() {
        overwrite(engine, object, package, ObjectRef::from_export(index));
    }
    carried.retain(|&item| engine.level.is_alive(item) && !engine.level.is(item, Kind::PLAYER_PAWN));
    carried
}
