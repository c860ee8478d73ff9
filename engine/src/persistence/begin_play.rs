//! From stored actors to a level that has begun play.

use glam::Vec3;
use wandwork_script::{ClassId, Obj, Str};

use crate::actions::{self, SpawnParams};
use crate::components::{Collision, Kind};
use crate::engine::Engine;
use crate::error::Error;
use crate::level::variables::{actor, level_info, pawn};
use crate::level::{LevelState, events};

pub(super) fn begin_play(engine: &mut Engine) -> Result<(), Error> {
    forget_the_editor(engine);
    let info = engine.level.map.info;
    let game = spawn_game_info(engine)?;
    engine.level.write(info, level_info::GAME, game);
    engine.level.write(info, level_info::HAS_BEGUN_PLAY, true);
    engine.level.write(info, level_info::IS_STARTING_UP, true);
    engine.level.has_begun_play = true;

    let options = engine.level.vm.string(&engine.level.map.url.options());
    let reply = engine.call_event(game, events::INIT_GAME, (options, Str::NONE));
    if let Some(cause) =
        reply.map(|reply| engine.level.vm.argument::<Str>(reply, 1)).filter(|cause| !cause.is_none())
    {
        return Err(refusal(&engine.level, &engine.level.vm.text(cause)));
    }
    for event_id in
        [events::PRE_BEGIN_PLAY, events::BEGIN_PLAY, events::POST_BEGIN_PLAY, events::SET_INITIAL_STATE]
    {
        // One spawned meanwhile has had all four already.
        each_slot(engine, |engine, actor| {
            if !engine.level.read(actor, actor::IS_SCRIPT_INITIALIZED) {
                engine.call_event(actor, event_id, ());
            }
        });
    }
    each_slot(engine, |engine, actor| {
        actions::attach_by_tag(engine, actor);
        actions::settle_at_start(engine, actor);
    });
    engine.level.write(info, level_info::IS_STARTING_UP, false);

    let mut order: Vec<Obj> = engine.level.actors.all().collect();
    // The level info stays first. Script may have destroyed even that.
    order.get_mut(1..).unwrap_or_default().sort_by_key(|&actor| {
        match engine.level.actors.record(actor).is_static {
            true => u8::from(engine.level.read(actor, actor::IS_ALWAYS_RELEVANT)),
            false => 2,
        }
    });
    engine.level.actors.reorder(order);
    engine.call_event(game, events::DETAIL_CHANGE, ());
    Ok(())
}

pub(super) fn refusal(level: &LevelState, cause: &str) -> Error {
    let cause = level.first_error().unwrap_or_else(|| cause.to_owned());
    Error::Refused { map: level.map.package.file().to_owned(), cause }
}

/// Goes through the slots in order, those that are added meanwhile too.
pub(super) fn each_slot(engine: &mut Engine, mut visit: impl FnMut(&mut Engine, Obj)) {
    let mut slot = 0;
    while let Some(&actor) = engine.level.actors.slots().get(slot) {
        if engine.level.is_alive(actor) {
            visit(engine, actor);
        }
        slot += 1;
    }
}

/// Maps hold the editor's clock, and regions from before the last rebuild.
pub(crate) fn forget_the_editor(engine: &mut Engine) {
    each_slot(engine, |engine, actor| {
        let location = engine.level.location(actor);
        engine.level.link_to_level(actor, engine.level.region_at(location));
        actions::start_emitter(&mut engine.level, actor);
        let fitted = engine.level.fit_collision_to_mesh(engine.level.get(actor), engine.level.get(actor));
        engine.level.set(actor, fitted);
        if engine.level.is(actor, Kind::PAWN) {
            let (feet, eyes) =
                (engine.level.get::<Collision>(actor).height, engine.level.read(actor, pawn::EYE_HEIGHT));
            engine.level.write(actor, pawn::FOOT_REGION, engine.level.region_at(location - Vec3::Z * feet));
            engine.level.write(actor, pawn::HEAD_REGION, engine.level.region_at(location + Vec3::Z * eyes));
        }
    });
    let info = engine.level.map.info;
    engine.level.write(info, level_info::TIME_SECONDS, 0.0);
    engine.level.write(info, level_info::PAWN_LIST, Obj::NONE);
    engine.level.write(info, level_info::NET_MODE, 0);
    engine.level.write(info, level_info::IS_HIGH_DETAIL, true);
    let build = engine.level.vm.string(&engine.level.vm.dialect().build.to_string());
    engine.level.write(info, level_info::ENGINE_VERSION, build);
    engine.level.write(info, level_info::MIN_NET_VERSION, build);
    let computer = engine.level.vm.string("Wandwork");
    engine.level.write(info, level_info::COMPUTER_NAME, computer);
    if engine.level.read(info, level_info::ENTER_TEXT).is_none() {
        let map = engine.level.vm.string(&engine.level.map.url.map.clone());
        engine.level.write(info, level_info::ENTER_TEXT, map);
    }
}

/// From the URL, else the map, else the ini.
fn spawn_game_info(engine: &mut Engine) -> Result<Obj, Error> {
    let of_map =
        engine.level.vm.as_class(engine.level.read(engine.level.map.info, level_info::DEFAULT_GAME_TYPE));
    let named = engine.level.map.url.option("Game").map(str::to_owned);
    let class = match of_map.filter(|_| named.is_none()) {
        Some(class) => class,
        None => {
            let path = named.or_else(|| engine.level.setting("Engine.Engine", "DefaultGame"));
            class_or_engines_own(&mut engine.level, path, "Engine.GameInfo")?
        }
    };
    let game = actions::spawn(engine, SpawnParams { class, ..SpawnParams::default() });
    game.ok_or_else(|| {
        refusal(
            &engine.level,
            &format!(
                "the game class {} cannot be spawned",
                engine.level.vm.path(engine.level.vm.class_object(class))
            ),
        )
    })
}

/// The class so named if it is there and derives from `own`. Otherwise says so, and gives `own`.
pub(super) fn class_or_engines_own(
    level: &mut LevelState,
    path: Option<String>,
    own: &str,
) -> Result<ClassId, Error> {
    let stand_in = level.vm.find_class(own)?;
    let Some(path) = path.filter(|path| !path.is_empty()) else { return Ok(stand_in) };
    let found = level.vm.find_class(&path).ok();
    let why = match found {
        Some(class) if level.vm.derives(class, stand_in) => return Ok(class),
        Some(_) => format!("{path} does not derive from {own}"),
        None => format!("{path} is absent"),
    };
    level.vm.diagnostics.missing_asset(&path, format!("{why}, so {own} stands in for it"));
    Ok(stand_in)
}
