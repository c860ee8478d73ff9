//! Starting a map's actors, from the `GameInfo` to `SetInitialState`.

use wandwork_script::{ClassId, Obj, Str};

use crate::actions::{self, SpawnParams};
use crate::components::{BodyRegions, Kind};
use crate::engine::Engine;
use crate::error::Error;
use crate::level::variables::{actor, level_info};
use crate::level::{LevelState, events};

/// Spawns the `GameInfo`, raises `InitGame`, and then raises each start-up event on every actor before the next event.
/// It fails if `InitGame` gives an error.
pub(super) fn begin_play(engine: &mut Engine) -> Result<(), Error> {
    forget_the_editor(engine);
    let info = engine.level.map.info;
    let game = spawn_game_info(engine)?;
    engine.level.write(info, level_info::GAME, game);
    engine.level.write(info, level_info::BEGUN_PLAY, true);
    engine.level.write(info, level_info::STARTUP, true);
    engine.level.has_begun_play = true;

    let options = engine.level.vm.string(&engine.level.map.url.options());
    let reply = engine.call_event(game, events::INIT_GAME, (options, Str::NONE));
    let cause = reply.map_or(Str::NONE, |reply| engine.level.vm.argument::<Str>(reply, 1));
    if !cause.is_none() {
        return Err(refusal(&engine.level, &engine.level.vm.text(cause)));
    }
    for event_id in
        [events::PRE_BEGIN_PLAY, events::BEGIN_PLAY, events::POST_BEGIN_PLAY, events::SET_INITIAL_STATE]
    {
        // An actor that was spawned meanwhile has had all four events already.
        each_slot(engine, |engine, actor| {
            if !engine.level.read(actor, actor::SCRIPT_INITIALIZED) {
                engine.call_event(actor, event_id, ());
            }
        });
    }
    each_slot(engine, |engine, actor| {
        actions::attach_by_tag(engine, actor);
        actions::settle_at_start(engine, actor);
    });
    engine.level.write(info, level_info::STARTUP, false);

    put_static_actors_first(&mut engine.level);
    engine.call_event(game, events::DETAIL_CHANGE, ());
    Ok(())
}

/// Orders the slots: the level info, static actors, static actors with `bAlwaysRelevant`, and then the rest. The sort
/// is stable.
fn put_static_actors_first(level: &mut LevelState) {
    let mut order: Vec<Obj> = level.actors.all().collect();
    // The list may be empty, since script can destroy even the level info.
    order.get_mut(1..).unwrap_or_default().sort_by_key(|&actor| {
        if level.actors.record(actor).is_static {
            u8::from(level.read(actor, actor::ALWAYS_RELEVANT))
        } else {
            2
        }
    });
    level.actors.reorder(order);
}

/// The error for a level that script would not start. A script error, if there was one, is the better explanation.
pub(super) fn refusal(level: &LevelState, cause: &str) -> Error {
    let cause = level.first_error().unwrap_or_else(|| cause.to_owned());
    Error::Refused { map: level.map.package.file().to_owned(), cause }
}

/// Visits the living actors in slot order, including those that are spawned meanwhile.
pub(super) fn each_slot(engine: &mut Engine, mut visit: impl FnMut(&mut Engine, Obj)) {
    let mut slot = 0;
    while let Some(&actor) = engine.level.actors.slots().get(slot) {
        if engine.level.is_alive(actor) {
            visit(engine, actor);
        }
        slot += 1;
    }
}

/// Resets what a map holds from the editor, such as its clock and the regions from before the last rebuild.
pub(crate) fn forget_the_editor(engine: &mut Engine) {
    each_slot(engine, |engine, actor| {
        let location = engine.level.location(actor);
        engine.level.link_to_level(actor, engine.level.region_at(location));
        actions::start_emitter(&mut engine.level, actor);
        let fitted = engine.level.fit_collision_to_mesh(engine.level.get(actor), engine.level.get(actor));
        engine.level.set(actor, fitted);
        if engine.level.is(actor, Kind::PAWN) {
            let body = engine.level.get::<BodyRegions>(actor);
            let points = actions::body_points(location, &fitted, &body);
            let [foot, head] = points.map(|point| engine.level.region_at(point));
            engine.level.set(actor, BodyRegions { foot, head, ..body });
        }
    });
    let info = engine.level.map.info;
    engine.level.write(info, level_info::TIME_SECONDS, 0.0);
    engine.level.write(info, level_info::PAWN_LIST, Obj::NONE);
    engine.level.write(info, level_info::NET_MODE, 0);
    engine.level.write(info, level_info::HIGH_DETAIL_MODE, true);
    let build = engine.level.vm.string(&engine.level.vm.dialect().build.to_string());
    engine.level.write(info, level_info::ENGINE_VERSION, build);
    engine.level.write(info, level_info::MIN_NET_VERSION, build);
    let computer = engine.level.vm.string("Wandwork");
    engine.level.write(info, level_info::COMPUTER_NAME, computer);
    if engine.level.read(info, level_info::LEVEL_ENTER_TEXT).is_none() {
        let map = engine.level.vm.string(&engine.level.map.url.map.clone());
        engine.level.write(info, level_info::LEVEL_ENTER_TEXT, map);
    }
}

/// Spawns the `GameInfo`. Its class comes from the URL's `Game`, or else the map's `DefaultGameType`, or else the ini's
/// `DefaultGame`.
fn spawn_game_info(engine: &mut Engine) -> Result<Obj, Error> {
    let of_map =
        engine.level.vm.as_class(engine.level.read(engine.level.map.info, level_info::DEFAULT_GAME_TYPE));
    let named = engine.level.map.url.option("Game").map(str::to_owned);
    let class = match of_map.filter(|_| named.is_none()) {
        Some(class) => class,
        None => {
            let path = named.or_else(|| engine.level.setting("Engine.Engine", "DefaultGame"));
            class_or_default(&mut engine.level, path, "Engine.GameInfo")?
        }
    };
    let game = actions::spawn(engine, SpawnParams { class, ..SpawnParams::default() });
    game.ok_or_else(|| {
        let path = engine.level.vm.path(engine.level.vm.class_object(class));
        refusal(&engine.level, &format!("the game class {path} cannot be spawned"))
    })
}

/// Finds the class at `path`. If that class is absent or does not derive from `base`, it reports a missing asset and
/// gives `base`.
pub(super) fn class_or_default(
    level: &mut LevelState,
    path: Option<String>,
    base: &str,
) -> Result<ClassId, Error> {
    let stand_in = level.vm.find_class(base)?;
    let Some(path) = path.filter(|path| !path.is_empty()) else { return Ok(stand_in) };
    let found = level.vm.find_class(&path).ok();
    let why = match found {
        Some(class) if level.vm.derives(class, stand_in) => return Ok(class),
        Some(_) => format!("{path} does not derive from {base}"),
        None => format!("{path} is absent"),
    };
    level.vm.diagnostics.missing_asset(&path, format!("{why}, so {base} stands in for it"));
    Ok(stand_in)
}
