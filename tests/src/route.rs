//! The route through the built-in game. It finds places by actors' names, so that a level's layout may change.

use std::f32::consts::TAU;

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3, vec2};

use crate::Player;

/// A chapter's title, and the function that plays it.
pub type Chapter = (&'static str, fn(&mut Player) -> Result<()>);

/// The chapters from the title to the ending. A game loaded from the first save point goes on with `The pit`.
pub const CHAPTERS: &[Chapter] = &[
    ("The title", title),
    ("The cutscene", cutscene),
    ("The lesson", lesson),
    ("A dud", dud),
    ("The gong", gong),
    ("The block", block),
    ("A fall", fall),
    ("The pit", pit),
    ("The lock", lock),
    ("The flight", flight),
    ("The beacon", beacon),
];

/// Counts of the mouse across a lesson's gesture.
const COUNTS_ACROSS: f32 = 500.0;
/// Far more casts than it takes to defeat the Gloom. If spells do no harm, a test must fail and not hang.
const MOST_CASTS: u32 = 100;

fn title(player: &mut Player) -> Result<()> {
    player.await_map("Startup")?;
    player.tap("Enter")?;
    player.tap("Enter")?;
    player.await_map("Castle")
}

fn cutscene(player: &mut Player) -> Result<()> {
    let aisle = player.place("AisleBack")?;
    player.run_toward(aisle, |player| Ok(player.sees("FirstLesson.State", "Playing")))?;
    player.stop()?;
    player.await_value("FirstLesson.State", "Over")
}

fn lesson(player: &mut Player) -> Result<()> {
    player.await_value("Lesson.bWaiting", "True")?;
    player.wait(0.5)?;
    player.hold("LeftMouse", true);
    for along in (1..=40_u8).map(|step| f32::from(step) / 40.0) {
        let wave = vec2(0.1 + 0.8 * along, 0.5 - 0.28 * Vec2::from_angle(TAU * along).y);
        let pen = vec2(player.number("Lesson.Pen.X")?, player.number("Lesson.Pen.Y")?);
        player.move_mouse((wave - pen) * COUNTS_ACROSS);
        player.wait(0.04)?;
    }
    player.hold("LeftMouse", false);
    player.await_value("Lesson.State", "Over")
}

fn dud(player: &mut Player) -> Result<()> {
    let door = player.place("SideDoor")?;
    player.run_to(door + Vec3::new(-40.0, -110.0, 0.0))?;
    player.run_to(door + Vec3::Y * 16.0)?;
    player.run_to(door + Vec3::Y * 140.0)?;
    let corner = door + Vec3::new(200.0, 240.0, 0.0);
    player.run_toward(corner, |player| Ok(player.error_to(corner, "Player.AimPitch")?.x.abs() < 20.0))?;
    player.stop()?;
    player.hold("LeftMouse", true);
    player.wait(0.8)?;
    player.let_fly()
}

fn gong(player: &mut Player) -> Result<()> {
    player.cast_at("Gong")?;
    player.take("GongEmber")?;
    let gate = player.place("GongGate")?;
    player.run_to(gate - Vec3::Y * 70.0)?;
    player.run_to(gate + Vec3::Y * 160.0)
}

fn block(player: &mut Player) -> Result<()> {
    for _ in 0..2 {
        player.cast_at("Block")?;
        player.await_value("Block.bInterpolating", "False")?;
    }
    // The player walks into the block to climb it, and then jumps at the ledge behind it.
    let hourglass = player.place("Hourglass")?;
    player.run_toward(hourglass, |player| {
        Ok(player.sees("Player.Base", "Block") && player.sees("Player.State", "PlayerWalking"))
    })?;
    player.tap("Space")?;
    player.take("Hourglass")
}

/// Runs into the pit, dies, and comes back at the save point.
fn fall(player: &mut Player) -> Result<()> {
    let padlock = player.place("Padlock")?;
    player.run_toward(padlock, |player| Ok(player.sees("Player.State", "Dying")))?;
    player.stop()?;
    player.await_value("Player.State", "PlayerWalking")?;
    player.await_daylight()
}

fn pit(player: &mut Player) -> Result<()> {
    player.take("Book")?;
    let (padlock, middle) = (player.place("Padlock")?, player.place("PitZone")?);
    player.run_toward(padlock, |player| Ok(player.place("Player")?.y > middle.y - 80.0))?;
    player.tap("Space")?;
    player.await_value("Player.Physics", "PHYS_Walking")?;
    player.stop()
}

fn lock(player: &mut Player) -> Result<()> {
    player.cast_at("Wisp")?;
    player.cast_at("Padlock")?;
    let exit = player.place("Exit")?;
    player.run_toward(exit, |player| Ok(player.read("Exit.Name").is_none()))?;
    player.stop()?;
    player.await_map("Beacon")
}

fn flight(player: &mut Player) -> Result<()> {
    let kite = player.place("Kite")?;
    player.run_toward(kite, |player| Ok(player.sees("Player.State", "Riding")))?;
    player.hold("Up", false);
    player.until("the last hoop", |player| {
        let Some(hoop) = player.read("Kite.NextHoop").filter(|hoop| hoop != "None") else { return Ok(true) };
        let hoop = player.place(&hoop)?;
        let error = player.error_to(hoop, "Player.ViewRotation.Pitch")?;
        if error.length() > 16.0 {
            player.move_mouse(error.clamp_length_max(16.0));
        }
        Ok(false)
    })?;
    player.await_value("Player.State", "PlayerWalking")
}

fn beacon(player: &mut Player) -> Result<()> {
    player.take("Hourglass")?;
    let flame = player.place("Flame")?;
    player.run_toward(flame, |player| Ok(player.sees("Player.Boss", "Gloom")))?;
    let mut casts = 0;
    while player.read("Gloom.Name").is_some() {
        ensure!(casts < MOST_CASTS, "the gloom is still there after {casts} spells");
        player.cast_at("Gloom")?;
        casts += 1;
    }
    player.run_toward(flame, |player| Ok(player.sees("Player.Burden", "Flame")))?;
    let brazier = player.place("Brazier")?;
    player.run_toward(brazier, |player| Ok(player.sees("Finale.State", "Playing")))?;
    player.stop()?;
    player.await_value("Finale.State", "Over")?;
    // The last event says how long the recording is.
    player.tap("Down")
}
