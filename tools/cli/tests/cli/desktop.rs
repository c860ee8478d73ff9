//! The launcher and the game in a real window, on a display that the test starts.

use std::io::{BufRead, BufReader, Lines, Read};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::support::{Desk, succeeded};

/// Ends a process that the test started, however the test ends.
pub(crate) struct Running(pub(crate) Child);

impl Running {
    pub(crate) fn signal(&self, name: &str) {
        succeeded(
            Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).output().unwrap(),
        );
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub(crate) fn lines_of(command: &mut Command) -> (Running, Lines<BufReader<ChildStdout>>) {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    (Running(child), lines)
}

pub(crate) struct Display {
    pub(crate) name: String,
    _server: Running,
}

impl Display {
    pub(crate) fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        let (server, mut numbers) =
            lines_of(xvfb.args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x1024x24"]));
        Self { name: format!(":{}", numbers.next().unwrap().unwrap()), _server: server }
    }

    pub(crate) fn xdotool(&self, line: &str) -> String {
        let mut command = Command::new("timeout");
        succeeded(
            command
                .args(["60", "xdotool"])
                .args(line.split(' '))
                .env("DISPLAY", &self.name)
                .output()
                .unwrap(),
        )
    }

    /// Runs a command to its end, which must be a success. Returns its standard error.
    #[track_caller]
    pub(crate) fn play(&self, desk: &Desk, line: &str) -> String {
        let output =
            desk.command(line).env("DISPLAY", &self.name).env("HOME", desk.path("")).output().unwrap();
        let notes = String::from_utf8_lossy(&output.stderr).into_owned();
        succeeded(output);
        notes
    }

    /// Opens a window and gives it the focus. The window is small, since it is drawn in software.
    pub(crate) fn open(&self, desk: &Desk, line: &str) -> Running {
        let mut command = desk.command(line);
        let running = Running(
            command
                .env("DISPLAY", &self.name)
                .env("HOME", desk.path(""))
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        self.xdotool("mousemove 1200 1000 search --sync --onlyvisible --name Wandwork windowsize %1 480 360 windowfocus --sync %1");
        running
    }
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let is_so = |_| is_so() || (std::thread::sleep(Duration::from_millis(50)), false).1;
    assert!((0..2400).any(is_so), "never: {what}");
}

#[track_caller]
pub(crate) fn wait_for_text(desk: &Desk, file: &str, text: &str) {
    wait_until(text, || std::fs::read_to_string(desk.path(file)).is_ok_and(|found| found.contains(text)));
}

#[track_caller]
pub(crate) fn wait_for_log(desk: &Desk, text: &str) {
    wait_for_text(desk, "home/wandwork.log", text);
}

/// Types a line into the window's console, and waits for the answer.
pub(crate) fn enter(display: &Display, desk: &Desk, line: &str, answer: &str) {
    display.xdotool("key grave");
    line.split(' ')
        .for_each(|word| _ = [format!("type {word}"), "key space".into()].map(|it| display.xdotool(&it)));
    display.xdotool("key Return");
    wait_for_log(desk, answer);
    display.xdotool("key grave");
}

fn launch_from(desk: &Desk, game: &str) {
    let display = Display::start();
    let first = display.open(desk, "");
    // The keys pick *Play your own copy*, and type a path.
    display.xdotool(&format!("key Return type ~/{game}"));
    display.xdotool("key Return");
    wait_for_text(desk, "home/settings.toml", game);
    wait_for_log(desk, &format!("playing {}", desk.path(game).display()));
    wait_for_log(desk, "drawing with");
    enter(&display, desk, "get Core.System SavePath", "../Save");
    drop(first);

    std::fs::remove_file(desk.path("home/wandwork.log")).unwrap();
    let _second = display.open(desk, "");
    wait_for_log(desk, &format!("playing {}", desk.path(game).display()));
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn the_launcher_goes_from_first_start_to_a_game_in_a_folder_and_remembers_it() {
    let desk = Desk::new();
    desk.text("demo export exported");
    desk.write("home/settings.toml", "what = [");
    launch_from(&desk, "exported");
    assert_eq!(desk.read("home/settings-set-aside-0001.toml"), b"what = [");
}

#[test]
#[ignore = "needs Xvfb, xorriso, and a GPU or lavapipe"]
fn the_launcher_goes_from_first_start_to_a_game_on_a_disc_image() {
    let desk = Desk::new();
    desk.text("demo export exported");
    let mut maker = Command::new("xorriso");
    succeeded(
        maker
            .args(["-as", "mkisofs", "-J", "-o", "disc.iso", "exported"])
            .current_dir(desk.path(""))
            .output()
            .unwrap(),
    );
    launch_from(&desk, "disc.iso");
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn tab_completes_in_the_window_s_console_and_typing_goes_on_after_the_completed_word() {
    let (desk, display) = (Desk::new(), Display::start());
    let _game = display.open(&desk, "demo --map Castle");
    wait_for_log(&desk, "drawing with");
    // These keys come faster than a software driver draws, so several reach the console in one frame.
    display.xdotool("key grave h e l Tab s a v Tab Return");
    wait_for_log(&desk, "SaveGame N: Saves in slot N");
}

/// Presses the key for a report, and returns its `report.json` and what playing it gives.
fn report(display: &Display, desk: &Desk, number: u32) -> (Value, Value) {
    let file = format!("home/reports/report-{number:04}.zip");
    display.xdotool("key F8");
    wait_for_log(desk, &file);
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(desk.read(&file))).unwrap();
    let [about, log, doctor] = ["report.json", "wandwork.log", "doctor.json"].map(|name| {
        let mut text = String::new();
        zip.by_name(name).unwrap().read_to_string(&mut text).unwrap();
        text
    });
    assert!(zip.by_name("picture.png").unwrap().size() > 20_000);
    assert!(log.contains("playing demo") && doctor.contains("missing_natives"));
    (serde_json::from_str(&about).unwrap(), desk.json(&format!("simulate demo --resume {file}")))
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn hotkeys_work_and_a_bug_report_reproduces_its_moment_in_a_new_process() {
    let (desk, display) = (Desk::new(), Display::start());
    desk.write("home/settings.toml", "version = 1\n[controls.keys]\nI = 'MoveForward'");
    let _game = display.open(&desk, "demo --map Castle");
    wait_for_log(&desk, "drawing with");
    display.xdotool("key F5");
    wait_for_log(&desk, "Quick saved");
    let ticks = |run: &Value| run["ticks"].as_i64().unwrap();
    let x = |run: &Value| run["player"]["location"][0].as_f64().unwrap();
    let quick_save = || {
        let listed = desk.json("saves demo");
        let quick = listed["moments"].as_array().unwrap().iter().rfind(|moment| moment["kind"] == "quick");
        desk.json(&format!("simulate demo --resume {} --seconds 0", quick.unwrap()["file"].as_str().unwrap()))
    };
    // The level fades in from black over its first three ticks, and a report's picture must show something.
    wait_until("a quick save after the fade", || {
        display.xdotool("key F5 sleep 1");
        ticks(&quick_save()) > 3
    });
    let start = quick_save();

    let mut number = 0;
    let mut next_report = || {
        number += 1;
        let (about, again) = report(&display, &desk, number);
        assert_eq!(about["state_hash"], again["state_hash"]);
        again
    };
    wait_until("a walk", || {
        // Part of the walk is in fast-forward, which the report replays as ordinary ticks.
        display.xdotool("keydown i keydown F6 sleep 0.1 keyup F6 sleep 0.4 mousemove_relative 7 0 keyup i");
        x(&next_report()) > x(&start) + 50.0
    });
    display.xdotool("key F12");
    wait_for_log(&desk, "shot-0001.png");
    assert!(desk.read("home/screenshots/shot-0001.png").len() > 20_000);
    display.xdotool("key F9");
    wait_for_log(&desk, "Quick save loaded");
    let before = next_report();
    assert_eq!(x(&before), x(&start));

    // No tick runs in three seconds without the focus, where there would otherwise be some 180.
    let root = display.xdotool("search --maxdepth 0 --name .*");
    display.xdotool(&format!("key F5 windowfocus {} sleep 3", root.trim()));
    let saved = quick_save();
    display.xdotool("search --onlyvisible --name Wandwork windowfocus --sync key F8 sleep 0");
    wait_for_log(&desk, &format!("report-{:04}.zip", number + 1));
    let after = desk.json(&format!("simulate demo --resume home/reports/report-{:04}.zip", number + 1));
    assert!(ticks(&after) - ticks(&saved) < 90, "{} to {}", ticks(&saved), ticks(&after));
}

#[test]
#[ignore = "needs weston, and a GPU or lavapipe"]
fn the_game_opens_under_wayland() {
    let desk = Desk::new();
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--use-pixman", "--no-config"]);
    weston.args(["--socket=wayland", "--width=640", "--height=480"]).env("XDG_RUNTIME_DIR", desk.path(""));
    let _compositor = lines_of(&mut weston);
    wait_until("the compositor's socket", || desk.path("wayland").exists());
    let mut play = desk.command("play demo --seconds 1 --record walk.replay");
    let mut game = Running(
        play.env("WAYLAND_DISPLAY", "wayland").env("XDG_RUNTIME_DIR", desk.path("")).spawn().unwrap(),
    );
    wait_until("the game's end", || game.0.try_wait().unwrap().is_some());
    assert!(game.0.wait().unwrap().success());
    assert!(String::from_utf8(desk.read("home/wandwork.log")).unwrap().contains("drawing with"));
    assert_eq!(desk.json("simulate demo --replay walk.replay")["ticks"], 60);
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn a_recording_made_in_the_window_with_the_overlay_replays_without_one() {
    let (desk, display) = (Desk::new(), Display::start());
    let mut running = display.open(&desk, "play demo --map Castle --seconds 12 --hz 50 --record run");
    wait_for_text(&desk, "run", " step ");
    display.xdotool("keydown Up mousemove_relative 40 0 key space key F3 key h");
    // The overlay is open by the frame that gives the game the next key.
    wait_for_text(&desk, "run", "press H");
    display.xdotool("key F7 key F4 key F1 key F2 sleep 1");
    // In the pause, a key reaches the game with the one tick that is asked for.
    let mark = |key: &str| {
        display.xdotool(&format!("key {} sleep 0.5 key F2", key.to_lowercase()));
        wait_for_text(&desk, "run", &format!("press {key}"));
        let text = String::from_utf8(desk.read("run")).unwrap();
        text.lines()
            .find_map(|line| line.strip_suffix(&format!(" press {key}"))?.parse::<u32>().ok())
            .unwrap()
    };
    let [first, second] = ["J", "K"].map(mark);
    assert_eq!(second, first + 1);
    display.xdotool("key F3 keyup Up");
    assert!(running.0.wait().unwrap().success());

    let text = String::from_utf8(desk.read("run")).unwrap();
    let hash = text.lines().rev().find_map(|line| Some(line.split_once(" hash ")?.1)).unwrap();
    assert!(text.contains("press Up") && text.ends_with(" end\n"));
    assert_eq!(desk.json("simulate demo --replay run")["state_hash"], hash);
}
