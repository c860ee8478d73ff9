//! Times a one-line change to a class of the built-in game, from saving the file until the new line runs in the window.
//!
//! The window opens on a display of its own, so this needs Xvfb, and a GPU or lavapipe.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const ROUNDS: usize = 9;
const GOAL_SECONDS: f64 = 2.0;
const WAND: &str = include_str!("../../demo/scripts/School/Classes/Wand.uc");
const FIRST_LINE_OF_TICK: &str = "if (Pawn(Owner) == None)";

/// A process, with the lines that it prints. It is ended when this is dropped.
struct Running(Child, Receiver<String>);

impl Running {
    fn start(command: &mut Command) -> std::io::Result<Self> {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Self(child, lines))
    }

    fn next_line(&self) -> String {
        self.1.recv_timeout(Duration::from_secs(120)).expect("the process goes on printing")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn main() {
    let Ok(display) =
        Running::start(Command::new("Xvfb").args(["-displayfd", "1", "-screen", "0", "800x600x24"]))
    else {
        return println!("This is skipped, since there is no Xvfb");
    };
    let folder = tempfile::tempdir().unwrap();
    let classes = folder.path().join("Mod/School/Classes");
    std::fs::create_dir_all(&classes).unwrap();
    let save = |round: usize| {
        let line = format!("Log(\"version {round}\");\n{FIRST_LINE_OF_TICK}");
        std::fs::write(classes.join("Wand.uc"), WAND.replace(FIRST_LINE_OF_TICK, &line)).unwrap();
    };
    save(0);
    let mut command = Command::new(env!("CARGO_BIN_EXE_wandwork"));
    command.args(["play", "demo", "--map", "Castle", "--mod", "Mod", "--log"]).current_dir(folder.path());
    command
        .env("WANDWORK_HOME", folder.path().join("home"))
        .env("WANDWORK_CACHE", folder.path().join("cache"));
    command.env("PULSE_SERVER", format!("unix:{}", folder.path().join("no-sound").display()));
    let game = Running::start(
        command.env("DISPLAY", format!(":{}", display.next_line())).env_remove("WAYLAND_DISPLAY"),
    )
    .unwrap();
    let await_version = |round: usize| while !game.next_line().ends_with(&format!("version {round}")) {};

    let time = |round: usize| {
        // The game plays for a while first, so that the last reload's first frames are not counted again.
        (0..30).for_each(|_| await_version(round - 1));
        let saved = Instant::now();
        save(round);
        await_version(round);
        saved.elapsed().as_secs_f64()
    };
    let mut seconds: Vec<f64> = (1..=ROUNDS).map(time).collect();
    seconds.sort_by(f64::total_cmp);
    let (median, worst) = (seconds[ROUNDS / 2], seconds[ROUNDS - 1]);
    println!(
        "A one-line change runs {median:.2} s after it is saved: the median of {ROUNDS}, of which the worst took {worst:.2} s"
    );
    println!("That is {:.2} of the goal of {GOAL_SECONDS} s", median / GOAL_SECONDS);
}
