//! Checks the numbers that the engine itself takes from the game's settings. Those of script's variables are checked as
//! they are read.

use wandwork_script::Vm;

use crate::ini::after;

/// The keys of `[Engine.Engine]` that name a device's section, and the numbers that are read there.
const DEVICES: [(&str, &[&str]); 2] = [
    ("ViewportManager", &["Brightness", "WindowedViewportX", "WindowedViewportY"]),
    (
        "AudioDevice",
        &["SoundVolume", "MusicVolume", "AmbientFactor", "DopplerSpeed", "Latency", "EffectsChannels"],
    ),
];

/// Gives a note for each number of the display, the sound and the key bindings that cannot be read whole.
pub(crate) fn check_numbers(vm: &mut Vm) {
    let (system, mut numbers) = (vm.settings("System"), Vec::new());
    for (device, keys) in DEVICES {
        let section = system.get("Engine.Engine", device).unwrap_or_default();
        let number = |key: &&str| {
            Some((format!("default.ini, [{section}] {key}"), system.get(section, key)?.to_owned()))
        };
        numbers.extend(keys.iter().filter_map(number));
    }
    for (key, commands) in vm.settings("User").section("Engine.Input") {
        let speeds =
            commands.split('|').flat_map(|command| ["speed=", "speedbase="].map(|name| after(command, name)));
        let words = speeds.flatten().filter_map(|rest| rest.split([' ', '\t', '"']).next());
        numbers.extend(words.map(|word| (format!("defuser.ini, [Engine.Input] {key}"), word.to_owned())));
    }
    for (place, text) in numbers {
        vm.check_number(&place, &text);
    }
}
