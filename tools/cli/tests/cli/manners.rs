//! What is expected of any desktop program, and the launcher's dealings with a real game.

use std::io::Read;

use crate::desktop::{Display, Running, wait_for_log, wait_for_text, wait_until};
use crate::support::Desk;

fn quit(mut window: Running) {
    window.signal("TERM");
    assert!(window.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn the_window_comes_back_as_it_was_left_and_takes_alt_enter() {
    let (desk, display) = (Desk::new(), Display::start());
    let window = display.open(&desk, "launcher");
    display.xdotool("search --name Wandwork windowmove --sync 70 50 key alt+Return");
    wait_for_text(&desk, "home/settings.toml", "full_screen = true");
    display.xdotool("key F11");
    wait_for_text(&desk, "home/settings.toml", "full_screen = false");
    display.xdotool("search --name Wandwork windowsize --sync %1 500 320 windowmove --sync %1 90 60 sleep 1");
    quit(window);

    let _again = Running(
        desk.command("launcher").env("DISPLAY", &display.name).env("HOME", desk.path("")).spawn().unwrap(),
    );
    let geometry = display.xdotool("search --sync --onlyvisible --name Wandwork getwindowgeometry");
    assert!(geometry.contains("90,60") && geometry.contains("500x320"), "{geometry}");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Xvfb"]
fn a_failure_to_start_is_in_a_dialog_and_in_the_log() {
    use std::os::unix::fs::PermissionsExt;
    let (desk, display) = (Desk::new(), Display::start());
    desk.write("bin/zenity", "#!/bin/sh\necho \"$@\" > dialog");
    std::fs::set_permissions(desk.path("bin/zenity"), PermissionsExt::from_mode(0o755)).unwrap();
    for (line, cause) in [("play Gone", "Gone"), ("launcher", "driver")] {
        let mut command = desk.command(line);
        command.env("DISPLAY", &display.name).env("PATH", desk.path("bin"));
        let output = command.env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        for file in ["dialog", "home/wandwork.log"] {
            let text = String::from_utf8(desk.read(file)).unwrap();
            assert!(text.contains(cause), "{line}: {file}: {text}");
        }
    }
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn the_pause_menu_is_about_the_game_that_was_named_and_its_report_takes_a_note() {
    let (desk, display) = (Desk::new(), Display::start());
    desk.text("demo export exported");
    desk.write("home/settings.toml", "[display]\nbrightness = 0.6\n[[games]]\npath = 'elsewhere'");
    let window = display.open(&desk, "play exported --map Castle");
    wait_for_log(&desk, "drawing with");
    let settings = String::from_utf8(desk.read("home/settings.toml")).unwrap();
    assert!(
        settings.find("exported") < settings.find("elsewhere") && settings.contains("exported"),
        "{settings}"
    );
    wait_for_text(&desk, "home/games/demo/Game.ini", "Brightness=0.6");

    // The keys go to Settings, Picture and Brightness, and from there to *Write a bug report*.
    display.xdotool("key F10 sleep 2 key Down Down Down Down Down Return Return Down Down Right");
    display.xdotool("key Escape Escape Down Return");
    wait_for_text(&desk, "home/games/demo/Game.ini", "Brightness=0.625");
    wait_for_log(&desk, "report-0001.zip");
    display.xdotool("type stuck");
    display.xdotool("key Return");
    wait_until("the note", || {
        let mut zip =
            zip::ZipArchive::new(std::io::Cursor::new(desk.read("home/reports/report-0001.zip"))).unwrap();
        let mut note = String::new();
        zip.by_name("note.txt").is_ok_and(|mut file| file.read_to_string(&mut note).is_ok())
            && note == "stuck\n"
    });
    quit(window);
    desk.text("simulate exported --resume home/reports/report-0001.zip");
}
