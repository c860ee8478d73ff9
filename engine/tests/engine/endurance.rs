//! Hours of play in the built-in game.

use wandwork_engine::{Game, InputEvent, Key, Options};
use wandwork_package::Install;
use wandwork_script::Random;

const TICKS_A_MINUTE: u32 = 30 * 60;
const KEYS: [&str; 12] =
    ["Up", "Up", "Up", "Down", "Left", "Right", "Space", "Ctrl", "LeftMouse", "LeftMouse", "Enter", "Escape"];

fn resident_kilobytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB")?.parse().ok())
        .unwrap()
}

#[test]
#[ignore = "takes half a minute"]
fn two_hours_of_random_input_travel_saves_and_loads_leave_memory_flat() {
    // The test runs again in a process of its own, or the memory of other tests would be measured too.
    if std::env::var_os("WANDWORK_TEST_ALONE").is_none() {
        let mut again = crate::resuming::this_test_again();
        // Without these settings glibc keeps freed memory for each thread, by amounts that differ from run to run.
        again.env("MALLOC_ARENA_MAX", "1").env("MALLOC_MMAP_THRESHOLD_", "65536");
        return assert!(again.arg("--nocapture").env("WANDWORK_TEST_ALONE", "1").status().unwrap().success());
    }
    let (install, folder, mut options) =
        (Install::from_files(wandwork_demo::files()), tempfile::tempdir().unwrap(), Options::default());
    let maps: Vec<String> =
        install.names_with_extension("unr").into_iter().filter(|map| map != "Entry").collect();
    options.user_folder = Some(folder.path().to_owned());
    let (mut game, mut random, mut sizes) =
        (Game::start(install, &options).unwrap(), Random::new(3), Vec::new());
    for minute in 0..120 {
        for tick in 0..TICKS_A_MINUTE {
            let key = Key::from_name(KEYS[random.int() as usize % KEYS.len()]).unwrap();
            match random.int() % 30 {
                0 => game.input(InputEvent::Press(key)),
                1..=3 => game.input(InputEvent::Release(key)),
                4..=6 => game.input(InputEvent::Mouse {
                    dx: (random.int() % 200 - 100) as f32,
                    dy: (random.int() % 20 - 10) as f32,
                }),
                _ => {}
            }
            game.tick(1.0 / 30.0);
            if tick % 30 == 0 {
                _ = (game.capture_frame(), game.sound(), game.take_messages());
            }
        }
        match minute % 4 {
            0 => _ = game.command(&format!("open {}", maps[minute / 4 % maps.len()])).unwrap(),
            1 => _ = game.command("SaveGame 5").unwrap(),
            2 => _ = game.command("open save5.usa").unwrap(),
            _ => game.snapshot().and_then(|snapshot| game.restore("Snapshot", snapshot)).unwrap(),
        }
        sizes.push(resident_kilobytes());
    }
    assert_eq!(game.report().script_errors, 0);
    let [second, last] = [1, 3].map(|quarter| *sizes[30 * quarter..][..30].iter().max().unwrap());
    eprintln!("the most memory in the second half hour was {second} kB, and in the last {last} kB");
    assert!(last < second + second / 10, "{sizes:?}");
}
