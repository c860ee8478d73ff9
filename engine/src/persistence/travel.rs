//! Leaving one level for another, or for a saved game: the fade, the loading screen, and what a failure does.

use wandwork_package::portable::Float;
use wandwork_script::Str;

use super::load::PendingLevel;
use super::map::installed_map;
use super::{carried, inventory, playthrough, session};
use crate::engine::Engine;
use crate::error::Error;
use crate::level::variables::{console, level_info, player_pawn};
use crate::level::{StoredLevel, Url, events};
use crate::state::{Destination, TravelInventory, TravelState, UserFiles};
use crate::systems::{input, render_events};
use crate::{actions, canvas};

/// How long a loading screen stays up, in real seconds. This is our choice: retail shows it for as long as loading
/// takes, which here is too short to read it.
const LOADING_SCREEN_TIME: f32 = 0.75;

/// Asks for a change of level, unless the picture is already fading for one. The caller goes on using this level until
/// the tick is over.
pub(crate) fn queue_travel(engine: &mut Engine, url: &str, is_relative: bool, keeps_items: bool) {
    if matches!(engine.travel, TravelState::None | TravelState::Queued(_) | TravelState::Arriving(_)) {
        engine.travel = TravelState::Queued(Destination { url: url.to_owned(), is_relative, keeps_items });
    }
}

/// Counts down to the level's `NextURL`, and starts the fade if travel is queued. It runs after each tick of the level,
/// even in a pause.
pub(crate) fn poll_travel(engine: &mut Engine, seconds: f32) {
    let info = engine.level.map.info;
    if !engine.level.read(info, level_info::NEXT_URL).is_none() && engine.travel == TravelState::None {
        let left = engine.level.read(info, level_info::NEXT_SWITCH_COUNTDOWN) - seconds;
        engine.level.write(info, level_info::NEXT_SWITCH_COUNTDOWN, left);
        if left <= 0.0 {
            let url = engine.level.vm.text(engine.level.read(info, level_info::NEXT_URL));
            let keeps_items = engine.level.read(info, level_info::NEXT_ITEMS);
            queue_travel(engine, &url, true, keeps_items);
        }
    }
    let TravelState::Queued(destination) = &engine.travel else { return };
    engine.travel = TravelState::Fading(destination.clone(), brightness_of_fade(engine));
    engine.level.write(info, level_info::PAUSER, Str::NONE);
    engine.level.write(info, level_info::LEVEL_ACTION, 0);
    engine.level.write(engine.player.pawn, player_pawn::SHOW_MENU, false);
}

#[inline]
pub(crate) fn is_between_levels(engine: &Engine) -> bool {
    matches!(engine.travel, TravelState::Fading(..) | TravelState::Arriving(_))
}

/// Whether a snapshot taken now would stay in this level.
pub(crate) fn is_settled(engine: &Engine) -> bool {
    matches!(engine.travel, TravelState::None | TravelState::Arriving(_))
        && engine.level.read(engine.level.map.info, level_info::NEXT_URL).is_none()
}

/// Advances the fade or the loading screen, in place of a tick of the level. The fade raises the render events.
pub(crate) fn advance_travel(engine: &mut Engine, seconds: f32) {
    let fade_time = engine.level.read(engine.player.console, console::FADEOUT_TIME);
    match &mut engine.travel {
        TravelState::Fading(_, brightness) => {
            *brightness =
                if fade_time > 0.0 { (*brightness - seconds / fade_time).at_least(0.0) } else { 0.0 };
            let brightness = *brightness;
            set_fade(engine, brightness);
            render_events::raise_render_events(engine, seconds);
        }
        TravelState::Arriving(left) if *left > seconds => *left -= seconds,
        _ => {
            engine.travel = TravelState::None;
            input::press_held_keys_again(engine);
        }
    }
}

/// Travels, at the end of the tick in which the picture became black, and returns the next level's engine. If travel
/// fails, the player is told and this level plays on.
#[inline]
pub(crate) fn arrive(engine: &mut Engine) -> Option<Box<Engine>> {
    let TravelState::Fading(destination, 0.0) = &engine.travel else { return None };
    let destination = destination.clone();
    engine.travel = TravelState::None;
    match travel(engine, &destination) {
        Ok(next) => Some(next),
        Err(error) => {
            cancel_travel(engine, &error);
            None
        }
    }
}

fn brightness_of_fade(engine: &Engine) -> f32 {
    let fades = engine.level.read(engine.player.console, console::DREW_WORLD)
        && engine.level.read(engine.player.console, console::FADEOUT_TIME) > 0.0;
    if fades {
        engine.level.read(engine.player.pawn, player_pawn::FLASH_FOG_PLANE)[3].at_most(1.0)
    } else {
        0.0
    }
}

fn set_fade(engine: &mut Engine, brightness: f32) {
    let [red, green, blue, _] = engine.level.read(engine.player.pawn, player_pawn::FLASH_FOG_PLANE);
    engine.level.write(engine.player.pawn, player_pawn::FLASH_FOG_PLANE, [red, green, blue, brightness]);
}

/// Reads the next level. No script checks that a map exists, so this is done before anything is given up.
fn read_destination(engine: &Engine, destination: &Destination) -> Result<PendingLevel, Error> {
    let install = engine.level.vm.install().clone();
    let changes = engine.level.vm.setting_changes().0.clone();
    let url = Url::parse(&destination.url);
    if let Some(slot) = UserFiles::slot_of(&url) {
        return PendingLevel::of_slot(&install, &engine.session.files, &changes, slot);
    }
    let present = &engine.level.map.url;
    let base = if destination.is_relative { present.clone() } else { present.bare() };
    let url = url.relative_to(&base);
    let package = installed_map(&install, &url)?;
    let stored = StoredLevel::read(&package)?;
    PendingLevel::of_map(&install, changes, package, stored, url)
}

fn travel(engine: &mut Engine, destination: &Destination) -> Result<Box<Engine>, Error> {
    let mut pending = read_destination(engine, destination)?;
    let has_loading_screen = render_events::draw_loading_screen(engine, &pending.title());
    engine.call_event(engine.player.console, events::NOTIFY_LEVEL_CHANGE, ());
    let inventory = if destination.keeps_items {
        inventory::store_inventory(engine)
    } else if Url::parse(&destination.url).option("Restart").is_some() {
        engine.entered_with.clone()
    } else {
        TravelInventory::default()
    };
    let mut next = pending.begin(
        Some(carried::carry_over(engine)?),
        &inventory,
        engine.session.files.clone(),
        engine.next_observer(),
    )?;
    session::hand_over_session(&mut next, engine);
    playthrough::continue_playthrough(&mut next, engine);
    next.player.saved_slot = next.player.saved_slot.or(engine.player.saved_slot);
    engine.level.vm.install().release(engine.level.map.package.name());
    next.canvas.overlay = std::mem::take(&mut engine.canvas.overlay);
    canvas::begin_fade_in(&mut next);
    if has_loading_screen && next.travel == TravelState::None {
        next.travel = TravelState::Arriving(LOADING_SCREEN_TIME);
    }
    Ok(next)
}

fn cancel_travel(engine: &mut Engine, error: &Error) {
    set_fade(engine, 1.0);
    input::press_held_keys_again(engine);
    engine.level.write(engine.level.map.info, level_info::NEXT_URL, Str::NONE);
    actions::tell_player(engine, error.to_string());
}
