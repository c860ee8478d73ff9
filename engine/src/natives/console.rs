//! Console commands, key bindings and the clipboard.

use wandwork_script::{Native, Obj, Str, native, stub};

use crate::console;
use crate::engine::Engine;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "ConsoleCommand", command_for_text).costing(50_000),
    native!("PlayerPawn", "ConsoleCommand", command_for_text).costing(50_000),
    native!("Console", "ConsoleCommand", command_with_message).costing(50_000),
    native!("PlayerPawn", "ResetKeyboard", |engine: &mut Engine, _: Obj| console::reset_bindings(engine)).costing(1_000_000),
    native!("PlayerPawn", "CopyToClipboard", |engine: &mut Engine, _: Obj, text: Str| engine.player.clipboard = engine.level.vm.text(text)),
    native!("PlayerPawn", "PasteFromClipboard", |engine: &mut Engine, _: Obj| engine.level.vm.string(&engine.player.clipboard)),
    native!("GameInfo", "ParseKillMessage", parse_kill_message).costing(500),
    stub!("PlayerPawn", "ScreenToWorld", "gives a zero vector", || glam::Vec3::ZERO),
    stub!("Console", "SaveTimeDemo", "writes nothing", || ()),
];

/// Runs a console command and returns what it printed. A failure is logged, and gives `None`.
fn command(engine: &mut Engine, line: Str) -> Option<String> {
    let line = engine.level.vm.text(line);
    console::command(engine, &line)
        .map_err(|why| engine.level.notice(format!("script's command `{line}` did nothing: {why}")))
        .ok()
}

fn command_for_text(engine: &mut Engine, _: Obj, line: Str) -> Str {
    let printed = command(engine, line);
    engine.level.vm.string(&printed.unwrap_or_default())
}

/// Runs a console command, and raises the console's `Message` with what it printed.
fn command_with_message(engine: &mut Engine, this: Obj, line: Str) -> bool {
    let Some(printed) = command(engine, line) else { return false };
    console::show_in_console(engine, this, &printed);
    true
}

/// Puts the three names in place of the first `%k`, `%o` and `%w`.
fn parse_kill_message(
    engine: &mut Engine,
    _: Obj,
    killer: Str,
    victim: Str,
    weapon: Str,
    pattern: Str,
) -> Str {
    let names = [("%k", killer), ("%o", victim), ("%w", weapon)];
    let text = names.iter().fold(engine.level.vm.text(pattern), |text, &(mark, name)| {
        text.replacen(mark, &engine.level.vm.text(name), 1)
    });
    engine.level.vm.string(&text)
}
