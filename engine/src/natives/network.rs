//! The natives that ask about the network. Their fixed answers are those of a game played offline, so they are not
//! stubs.

use wandwork_script::{Native, Obj, Str, native};

use crate::engine::Engine;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("LevelInfo", "GetAddressURL", |engine: &mut Engine, _: Obj| engine.level.vm.string(":7777")),
    native!("GameInfo", "GetNetworkNumber", || Str::NONE),
    native!("PlayerPawn", "GetPlayerNetworkAddress", || Str::NONE),
    native!("Pawn", "CheckValidSkinPackage", || true),
    native!("Actor", "GetCacheEntry", || false),
    native!("Actor", "MoveCacheEntry", || false),
];
