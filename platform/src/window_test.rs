//! A real window on a virtual X display, worked by `xdotool`.

use std::ops::ControlFlow;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

use wandwork_engine::{InputEvent, Key};
use wandwork_world::Frame;

use crate::{Cause, Desktop, Playable, TimeStep};

/// Set in the copy of the test that has the display.
const INSIDE: &str = "WANDWORK_TEST_HAS_DISPLAY";
const TITLE: &str = "WandworkTest";

/// Sends each input event to the test, and ends the game when the thread that acts as the user has finished.
struct Recorder {
    events: Sender<InputEvent>,
    user: Receiver<()>,
}

impl Playable for Recorder {
    fn input(&mut self, event: InputEvent) {
        _ = self.events.send(event);
    }

    fn tick(&mut self, seconds: f32) -> ControlFlow<()> {
        assert_eq!(seconds, 0.02);
        match self.user.try_recv() {
            Err(TryRecvError::Disconnected) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    fn frame(&mut self) -> Frame {
        Frame::default()
    }
}

fn xdotool(line: &str) -> String {
    let output =
        Command::new("timeout").args(["60", "xdotool"]).args(line.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn act_as_user(events: &Receiver<InputEvent>) {
    let key = |name| Key::from_name(name).unwrap();
    let next = || events.recv_timeout(Duration::from_secs(60)).unwrap();
    let expect_tap =
        |name| assert_eq!([next(), next()], [InputEvent::Press(key(name)), InputEvent::Release(key(name))]);
    // A frame's motion is shared between its ticks, so only a second tap is sure to come after all of it.
    let motion_of = |moves: &str| {
        let mut sum = [0.0; 2];
        for before_tap in [moves, ""] {
            xdotool(&format!("{before_tap} key m"));
            for event in
                std::iter::repeat_with(next).take_while(|event| *event != InputEvent::Release(key("M")))
            {
                if let InputEvent::Mouse { dx, dy } = event {
                    sum = [sum[0] + dx, sum[1] + dy];
                }
            }
        }
        sum.map(f32::round)
    };

    let window = xdotool(&format!("search --sync --onlyvisible --name {TITLE}"));
    xdotool(&format!("mousemove 200 200 windowfocus --sync {window} key Up"));
    expect_tap("Up");
    xdotool("click 1");
    expect_tap("LeftMouse");
    assert_eq!(motion_of(&"mousemove_relative -- 1 -1 ".repeat(20)), [20.0, -20.0]);
    assert_eq!(motion_of("mousemove_relative 3000 0 mousemove_relative 3000 0"), [6000.0, 0.0]);

    xdotool(&format!("windowsize --sync {window} 333 222 mousemove 100 100 key Escape"));
    expect_tap("Escape");
    assert_eq!(motion_of("mousemove_relative 5 5"), [0.0; 2]);
    // The click that takes the mouse back is not the game's.
    xdotool("click 1 key Return");
    expect_tap("Enter");
    assert_eq!(motion_of("mousemove_relative 5 5"), [5.0; 2]);

    let root = xdotool("search --maxdepth 0 --name .*");
    xdotool("keydown w");
    assert_eq!(next(), InputEvent::Press(key("W")));
    xdotool(&format!("mousemove 600 500 windowfocus {root}"));
    let released = next();
    // The window gets the focus back, because a paused game would never see that the user has finished.
    xdotool(&format!("keyup w windowfocus {window}"));
    assert_eq!(released, InputEvent::Release(key("W")));
}

/// A process has one event loop, so each test runs again in a copy of its own. Returns whether this is that copy.
fn has_display(test: &str) -> bool {
    let is_inside = std::env::var_os(INSIDE).is_some();
    if !is_inside {
        let mut copy = Command::new("xvfb-run");
        copy.args([
            "--auto-servernum",
            &format!("--server-num={}", 100 + 10 * test.len()),
            "--server-args=-screen 0 1280x1024x24",
        ])
        .arg(std::env::current_exe().unwrap());
        copy.args(["--ignored", test]).env(INSIDE, "1").env_remove("WAYLAND_DISPLAY");
        copy.env_remove("PULSE_SERVER").env_remove("PULSE_RUNTIME_PATH").env_remove("XDG_RUNTIME_DIR");
        let output = copy.output().unwrap();
        let [report, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(output.status.success() && report.contains("1 passed"), "{report}{errors}");
    }
    is_inside
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_panic_in_a_tick_asks_for_a_report_and_ends_as_an_error() {
    struct Panicking;
    impl Playable for Panicking {
        fn input(&mut self, _: InputEvent) {}
        fn tick(&mut self, _: f32) -> ControlFlow<()> {
            panic!("it broke")
        }
        fn frame(&mut self) -> Frame {
            Frame::default()
        }
        fn report_crash(&mut self, panic: &str) -> Result<Option<String>, Cause> {
            Ok((panic == "it broke").then(|| "Reported".to_owned()))
        }
    }
    if has_display("a_panic_in_a_tick") {
        let ended = Desktop::connect().unwrap().play(&mut Panicking, TITLE, TimeStep::Fixed(0.02));
        assert_eq!(ended.unwrap_err().to_string(), "Wandwork crashed: it broke. Reported");
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn real_keys_and_mouse_reach_the_game() {
    if !has_display("real_keys_and_mouse") {
        return;
    }
    let (events, received) = mpsc::channel();
    let (present, user) = mpsc::channel();
    let acting = std::thread::spawn(move || {
        let _present = present;
        act_as_user(&received);
    });
    Desktop::connect().unwrap().play(&mut Recorder { events, user }, TITLE, TimeStep::Fixed(0.02)).unwrap();
    acting.join().unwrap();
}
