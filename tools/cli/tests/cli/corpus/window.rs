//! `play` on a virtual display, worked with real key and mouse events, and followed through `--events`.

use std::io::{BufReader, Lines};
use std::process::ChildStdout;

use glam::Vec3;

use crate::desktop::{Display, Running, lines_of};
use crate::support::Desk;

struct Seat {
    events: Lines<BufReader<ChildStdout>>,
    _game: Running,
    display: Display,
}

/// A line such as `tick 9: P moves by [1.00, 0.00, 0.00] to [5.00, 0.00, 0.00], stopped at 0.5000 by ...`.
struct Move {
    way: Vec3,
    end: Vec3,
    /// The normal of what stopped the move.
    wall: Option<Vec3>,
}

impl Seat {
    fn at(desk: &Desk, map: &str, start: Vec3, yaw: i32) -> Self {
        let display = Display::start();
        desk.write(
            "stage",
            format!(
                "0 teleport Player {} {} {}\n0 set Player.ViewRotation.Yaw {yaw}",
                start.x, start.y, start.z
            ),
        );
        // `--seconds` ends the output, so that a wait for a line which never comes fails instead of hanging.
        let mut play = desk.command("play --input stage --events Player --seconds 60");
        let (game, events) =
            lines_of(play.arg(super::folder()).args(["--map", map]).env("DISPLAY", &display.name));
        let mut seat = Self { events, display, _game: game };
        seat.wait_for("tick 30:");
        seat.xdotool("mousemove 200 200 search --sync --onlyvisible --name Wandwork windowfocus --sync");
        seat
    }

    fn xdotool(&self, line: &str) {
        self.display.xdotool(line);
    }

    fn wait_for(&mut self, text: &str) {
        assert!(self.events.any(|line| line.unwrap().contains(text)), "the pawn never {text}");
    }

    #[track_caller]
    fn wait_for_move(&mut self, wanted: impl Fn(&Move) -> bool) -> Move {
        let moves = self.events.by_ref().map(Result::unwrap).filter(|line| line.contains(" moves by "));
        let mut moves = moves.map(|line| {
            let mut vectors = line.split('[').skip(1).map(|part| {
                let mut numbers = part.split([',', ']']).map(|number| number.trim().parse().unwrap());
                Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap()))
            });
            Move { way: vectors.next().unwrap(), end: vectors.next().unwrap(), wall: vectors.next() }
        });
        moves.find(wanted).expect("the pawn never made the move")
    }
}

/// Plays from the foot of a stair that rises along `ahead`, with a wall beyond its top.
fn walk_climb_stop_jump_and_turn(map: &str, foot: Vec3, (ahead, yaw): (Vec3, i32), rise: f32) {
    let desk = Desk::new();
    let mut seat = Seat::at(&desk, map, foot, yaw);
    seat.xdotool("keydown Up");
    let first = seat.wait_for_move(|step| step.way.dot(ahead) > 0.5).end;
    seat.wait_for_move(|step| step.way.z == 0.0 && step.wall.is_none() && step.end.z > first.z + rise);
    let is_held = |step: &Move| step.wall.is_some_and(|normal| normal.dot(ahead) < -0.9);
    // A stair's riser stops the pawn for one move, but a wall stops it for as long as it pushes.
    let (mut held_at, mut pushes) = (f32::MIN, 0);
    while pushes < 60 {
        let at = seat.wait_for_move(is_held).end.dot(ahead);
        (held_at, pushes) = if (at - held_at).abs() < 0.1 { (held_at, pushes + 1) } else { (at, 0) };
    }
    seat.xdotool("keyup Up key space");
    seat.wait_for("changes to physics 2");
    seat.wait_for_move(|step| step.way.z > 1.0);
    seat.wait_for("gets Landed");

    // Moving the mouse to the right turns the pawn to its right.
    seat.xdotool("mousemove_relative 300 0 keydown Down");
    let right = Vec3::Z.cross(ahead);
    seat.wait_for_move(|step| step.way.z == 0.0 && step.way.dot(right) < -0.5);
}

#[test]
#[ignore = "needs the corpus, and a GPU or lavapipe"]
fn a_person_can_walk_through_the_dungeon() {
    walk_climb_stop_jump_and_turn(
        "AS-TheDungeon]l[AL_COMP",
        Vec3::new(-1700.0, 2390.0, 215.0),
        (Vec3::X, 0),
        64.0,
    );
}

#[test]
#[ignore = "needs the corpus, and a GPU or lavapipe"]
fn a_person_can_walk_through_the_hp1_level() {
    walk_climb_stop_jump_and_turn("Early_Potions", Vec3::new(3540.0, 350.0, 1230.0), (Vec3::Y, 16384), 64.0);
}
