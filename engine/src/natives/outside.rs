//! What lies outside the level: the console, the URL, the game's files, and a network that is not there.

use wandwork_script::{Name, Native, Obj, Out, Str, native, stub};

use crate::engine::Engine;
use crate::events;
use crate::ini::{map_extension, member};

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "ConsoleCommand", command_for_text),
    native!("PlayerPawn", "ConsoleCommand", command_for_text),
    native!("Console", "ConsoleCommand", command_with_message),
    native!("PlayerPawn", "ResetKeyboard", |engine: &mut Engine, _: Obj| engine.reset_bindings()),
    native!("PlayerPawn", "CopyToClipboard", |engine: &mut Engine, _: Obj, text: Str| engine.player.clipboard = engine.vm.text(text)),
    native!("PlayerPawn", "PasteFromClipboard", |engine: &mut Engine, _: Obj| engine.vm.string(&engine.player.clipboard)),

    native!("PlayerPawn", "ClientTravel", client_travel),
    native!("PlayerPawn", "GetEntryLevel", |engine: &mut Engine, _: Obj| engine.entry_level()),
    native!("LevelInfo", "GetLocalURL", |engine: &mut Engine, _: Obj| engine.vm.string(&engine.map.url.to_string())),
    native!("Actor", "GetURLMap", |engine: &mut Engine, _: Obj| engine.vm.string(&engine.map.url.map)),
    native!("PlayerPawn", "UpdateURL", update_url),
    native!("PlayerPawn", "GetDefaultURL", default_url),
    native!("Actor", "GetMapName", map_name),
    native!("Actor", "GetNextInt", |engine: &mut Engine, _: Obj, class: Str, index: u32| listed(engine, class, index)[0]),
    native!("Actor", "GetNextIntDesc", listed_with_description),
    stub!("Actor", "GetNextSkin", "lists no skins", || ()),
    native!("Actor", "IsOSVer2kOrXP", || true),
    native!("GameInfo", "ParseKillMessage", kill_message),

    native!("LevelInfo", "GetAddressURL", |engine: &mut Engine, _: Obj| engine.vm.string(":7777")),
    native!("GameInfo", "GetNetworkNumber", || Str::NONE),
    native!("PlayerPawn", "GetPlayerNetworkAddress", || Str::NONE),
    native!("Pawn", "CheckValidSkinPackage", || true),
    native!("Actor", "GetCacheEntry", || false),
    native!("Actor", "MoveCacheEntry", || false),

    stub!("StatLog", "ExecuteLocalLogBatcher", "keeps no statistics", || ()),
    stub!("StatLog", "ExecuteSilentLogBatcher", "keeps no statistics", || ()),
    stub!("StatLog", "BatchLocal", "keeps no statistics", || ()),
    stub!("StatLog", "ExecuteWorldLogBatcher", "keeps no statistics", || ()),
    stub!("StatLog", "BrowseRelativeLocalURL", "keeps no statistics", || ()),
    stub!("StatLog", "InitialCheck", "keeps no statistics", || ()),
    stub!("StatLog", "LogMutator", "keeps no statistics", || ()),
    stub!("StatLog", "GetPlayerChecksum", "keeps no statistics", || ()),
    stub!("StatLog", "GetGMTRef", "keeps no statistics", || Str::NONE),
    stub!("StatLog", "GetMapFileName", "keeps no statistics", || Str::NONE),
    stub!("StatLogFile", "OpenLog", "keeps no statistics", || ()),
    stub!("StatLogFile", "CloseLog", "keeps no statistics", || ()),
    stub!("StatLogFile", "Watermark", "keeps no statistics", || ()),
    stub!("StatLogFile", "GetChecksum", "keeps no statistics", || ()),
    stub!("StatLogFile", "FileFlush", "keeps no statistics", || ()),
    stub!("StatLogFile", "FileLog", "keeps no statistics", || ()),

    // Retail left these unfinished or broken, or only times itself with them, and no game calls them in play.
    stub!("Actor", "CreateTextureFromScreenShot", "gives None", || Obj::NONE),
    stub!("Actor", "SaveObjectAsFile", "writes nothing", || false),
    stub!("Actor", "LoadObjectAsFile", "reads nothing", || false),
    stub!("PlayerPawn", "ScreenToWorld", "gives a zero vector", || glam::Vec3::ZERO),
    stub!("Console", "SaveTimeDemo", "writes nothing", || ()),
];

fn command(engine: &mut Engine, line: Str) -> Option<String> {
    let line = engine.vm.text(line);
    engine
        .command(&line)
        .map_err(|why| engine.notice(format!("script's command `{line}` did nothing: {why}")))
        .ok()
}

fn command_for_text(engine: &mut Engine, _: Obj, line: Str) -> Str {
    let printed = command(engine, line);
    engine.vm.string(&printed.unwrap_or_default())
}

/// What it prints goes to the console's `Message`.
fn command_with_message(engine: &mut Engine, this: Obj, line: Str) -> bool {
    let Some(printed) = command(engine, line) else { return false };
    if !printed.is_empty() {
        let text = engine.vm.string(&printed);
        engine.send(this, events::MESSAGE, (Obj::NONE, text, Name::NONE));
    }
    true
}

fn client_travel(engine: &mut Engine, this: Obj, url: Str, is_relative: bool, keeps_items: bool) {
    let url = engine.vm.text(url);
    engine.send(this, events::PRE_CLIENT_TRAVEL, ());
    engine.queue_travel(&url, is_relative, keeps_items);
}

fn update_url(engine: &mut Engine, _: Obj, key: Str, value: Str, is_default: bool) {
    let [key, value] = [key, value].map(|text| engine.vm.text(text));
    engine.map.url.set(&key, &value);
    if is_default {
        engine.vm.change_setting("User", "DefaultPlayer", &key, [value]);
    }
}

fn default_url(engine: &mut Engine, _: Obj, key: Str) -> Str {
    let key = engine.vm.text(key);
    let value = engine.vm.settings("User").get("DefaultPlayer", &key).unwrap_or_default().to_owned();
    engine.vm.string(&value)
}

/// Among the maps whose names start alike, the one so many steps from another.
fn map_name(engine: &mut Engine, _: Obj, prefix: Str, from: Str, steps: i32) -> Str {
    let [prefix, from] = [prefix, from].map(|text| engine.vm.text(text).to_lowercase());
    let (install, extension) = (engine.vm.install(), map_extension(engine.vm.install()));
    let files = install.names_with_extension(extension).into_iter().map(|stem| format!("{stem}.{extension}"));
    let maps: Vec<String> = files.filter(|map| map.to_lowercase().starts_with(&prefix)).collect();
    let spellings = [format!("{from}.{}", extension.to_lowercase()), from];
    let start = maps.iter().position(|map| spellings.contains(&map.to_lowercase()));
    let index = start.map_or(0, |start| (start as i64 + i64::from(steps)).rem_euclid(maps.len() as i64));
    engine.vm.string(maps.get(index as usize).map_or("", String::as_str))
}

/// The name and description of an object that the localisation files list for menus.
fn listed(engine: &mut Engine, class: Str, index: u32) -> [Str; 2] {
    let short = |path: &str| path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let (install, wanted) = (engine.vm.install(), short(&engine.vm.text(class)));
    let files = install
        .names_with_extension("int")
        .into_iter()
        .filter_map(|stem| install.ini(&format!("{stem}.int")).ok());
    let lines = files.flat_map(|file| file.all("Public", "Object").map(str::to_owned).collect::<Vec<_>>());
    let found = lines
        .filter(|line| member(line, "metaclass=").is_some_and(|class| short(class) == wanted))
        .nth(index as usize);
    ["name=", "description="]
        .map(|key| engine.vm.string(found.as_deref().and_then(|line| member(line, key)).unwrap_or_default()))
}

fn listed_with_description(
    engine: &mut Engine,
    _: Obj,
    class: Str,
    index: u32,
    name: Out<Str>,
    description: Out<Str>,
) {
    let [found_name, found_description] = listed(engine, class, index);
    name.set(found_name);
    description.set(found_description);
}

fn kill_message(engine: &mut Engine, _: Obj, killer: Str, victim: Str, weapon: Str, pattern: Str) -> Str {
    let names = [("%k", killer), ("%o", victim), ("%w", weapon)];
    let text = names
        .iter()
        .fold(engine.vm.text(pattern), |text, &(mark, name)| text.replacen(mark, &engine.vm.text(name), 1));
    engine.vm.string(&text)
}
