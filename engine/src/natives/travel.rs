//! The natives that read the level's URL or travel to another level.

use wandwork_script::{Native, Obj, Str, native};

use crate::engine::Engine;
use crate::level::events;
use crate::persistence;
use crate::systems::entry_level;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("PlayerPawn", "ClientTravel", client_travel).costing(50_000),
    native!("PlayerPawn", "GetEntryLevel", |engine: &mut Engine, _: Obj| entry_level::entry_level(engine)),
    native!("LevelInfo", "GetLocalURL", |engine: &mut Engine, _: Obj| engine.level.vm.string(&engine.level.map.url.to_string())).costing(1000),
    native!("Actor", "GetURLMap", |engine: &mut Engine, _: Obj| engine.level.vm.string(&engine.level.map.url.map)),
    native!("PlayerPawn", "UpdateURL", update_url).costing(50_000),
    native!("PlayerPawn", "GetDefaultURL", get_default_url).costing(5000),
];

/// Raises `PreClientTravel`, and asks for the change of level, which happens between ticks.
fn client_travel(engine: &mut Engine, this: Obj, url: Str, is_relative: bool, keeps_items: bool) {
    let url = engine.level.vm.text(url);
    engine.call_event(this, events::PRE_CLIENT_TRAVEL, ());
    persistence::queue_travel(engine, &url, is_relative, keeps_items);
}

/// Sets an option of the level's URL. With `is_default`, the user's ini keeps it for later games too.
fn update_url(engine: &mut Engine, _: Obj, key: Str, value: Str, is_default: bool) {
    let [key, value] = [key, value].map(|text| engine.level.vm.text(text));
    engine.level.map.url.set(&key, &value);
    if is_default {
        engine.level.vm.change_setting("User", "DefaultPlayer", &key, [value]);
    }
}

fn get_default_url(engine: &mut Engine, _: Obj, key: Str) -> Str {
    let key = engine.level.vm.text(key);
    let value = engine.level.vm.settings("User").get("DefaultPlayer", &key).unwrap_or_default().to_owned();
    engine.level.vm.string(&value)
}
