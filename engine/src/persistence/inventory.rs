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

/// The pawn is whichever `Login` gave, and may be of another class than the one that was packed.
pub(super) fn restore_inventory(engine: &mut Engine, inventory: &TravelInventory, pawn: Obj) {
    engine.call_event(pawn, events::TRAVEL_PRE_ACCEPT, ());
    let items = inventory.package.as_ref().map_or_else(Vec::new, |package| {
        engine.level.vm.expect_layouts(package, &inventory.manifest, 0);
        spawn_inventory(engine, package, pawn)
    });
    items.iter().rev().for_each(|&item| _ = engine.call_event(item, events::TRAVEL_PRE_ACCEPT, ()));
    engine.call_event(
        engine.level.read(engine.level.map.info, level_info::GAME),
        events::ACCEPT_INVENTORY,
        (pawn,),
    );
    items
        .iter()
        .rev()
        .chain([&pawn])
        .for_each(|&carried| _ = engine.call_event(carried, events::TRAVEL_POST_ACCEPT, ()));
}

fn spawn_inventory(engine: &mut Engine, package: &Arc<Package>, pawn: Obj) -> Vec<Obj> {
    let (location, rotation, mut carried) =
        (engine.level.location(pawn), engine.level.rotation(pawn), vec![pawn]);
    for export in &package.exports()[1..] {
        let class = engine.level.vm.object_at(package, export.class);
        let birth = |class| SpawnParams { class, owner: pawn, location, rotation, ..SpawnParams::default() };
        carried.push(
            engine
                .level
                .vm
                .as_class(class)
                .and_then(|class| actions::spawn(engine, birth(class)))
                .unwrap_or_default(),
        );
    }
    let exports = (0..).map(ObjectRef::from_export);
    exports
        .clone()
        .zip(&carried)
        .for_each(|(export, &object)| engine.level.vm.redirect_export(package, export, object));
    exports.zip(&carried).for_each(|(export, &object)| overwrite(engine, object, package, export));
    carried.retain(|&item| engine.level.is_alive(item) && !engine.level.is(item, Kind::PLAYER_PAWN));
    carried
}
