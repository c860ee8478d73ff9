//! Bug reports.

use std::panic::{AssertUnwindSafe, catch_unwind};

use wandwork_engine::{Level, Movement, Scheduler, Systems, register_scheduler};

use super::*;

pub(super) fn open_report(computer: &Computer, flags: Flags) -> Session {
    let resume = Some(computer.path("reports/report-0001.zip"));
    Session::start(computer.install(), &Flags { resume, ..flags }).unwrap()
}

pub(super) fn play_out(session: &mut Session) -> u64 {
    while !session.is_over(f64::INFINITY) {
        session.tick(1.0);
    }
    session.finish().unwrap();
    session.game.state_hash()
}

#[test]
fn a_report_replays_a_load_a_rewind_and_a_later_save_to_the_same_slot() {
    let computer = Computer::new();
    computer.play().score(3).enter("SaveGame 2");
    let mut play = computer.title();
    play.enter("open Save2.usa").walk(150);
    play.command(HostCommand::Rewind(70));
    let hash = play.score(9).enter("SaveGame 2").walk(20);
    assert!(play.command(HostCommand::Report).unwrap().ends_with("report-0001.zip"));
    let mut again = open_report(&computer, Flags::default());
    assert_eq!(play_out(&mut again), hash);

    // Whoever takes over can load the saves too.
    for line in ["set Player.Points 0", "open Save2.usa"] {
        again.game.command(line).unwrap();
        for _ in 0..60 {
            _ = again.tick(STEP.into());
        }
    }
    assert_eq!(points(&mut again.game), 9);
}

#[test]
fn a_report_made_while_recording_or_after_a_quick_load_replays() {
    let computer = Computer::new();
    let flags = Flags { record: Some(computer.path("run")), map: Some("Hall".into()), ..Flags::default() };
    let mut play = PlaySession::start(
        computer.install(),
        "rooms".as_ref(),
        flags,
        &Home::at(&computer.path("")),
        StartMode::FromFlags,
        false,
    )
    .unwrap();
    play.walk(30);
    let hash = play.enter("open Save0.usa").walk(30);
    play.command(HostCommand::Report);
    assert_eq!(play_out(&mut open_report(&computer, Flags::default())), hash);

    let computer = Computer::new();
    let mut play = computer.play();
    play.command(HostCommand::QuickSave);
    play.walk(30);
    play.command(HostCommand::QuickLoad);
    let hash = play.walk(10);
    play.command(HostCommand::Report);
    assert_eq!(play_out(&mut open_report(&computer, Flags::default())), hash);
}

#[test]
fn a_crash_leaves_an_earlier_moment_and_a_report_that_crashes_in_the_same_tick() {
    /// Fails once the player has gone far down the room.
    struct Brittle;
    impl Scheduler for Brittle {
        fn tick(&mut self, level: &mut Level, step: f32) {
            assert!(level.viewer().x < 1200.0, "too far");
            level.visit(level.actors(), |level, actor| level.run(actor, Systems::all(), step));
        }
    }
    register_scheduler("brittle", || Box::new(Brittle));
    let computer = Computer::new();
    let mut play = computer
        .start(Flags { scheduler: Some("brittle".into()), ..Flags::default() }, StartMode::FromFlags)
        .unwrap();
    play.enter("open Barn").score(6);
    assert!(catch_unwind(AssertUnwindSafe(|| play.walk(600))).is_err());
    play.report_crash("too far").unwrap();

    let mut again = open_report(&computer, Flags::default());
    assert!(catch_unwind(AssertUnwindSafe(|| play_out(&mut again))).is_err());
    assert!((again.time - play.session.time).abs() < 1e-4 && again.time > 5.0);

    // Continue is three seconds before the crash, and the player walks 240 units a second.
    drop(play);
    let mut continued = computer.continue_game().unwrap();
    let x = continued.session.game.report().player.unwrap().location.x;
    assert_eq!((continued.points(), x), (6, 480.0));
}

#[test]
fn a_report_can_be_played_under_other_rules() {
    let computer = Computer::new();
    let mut play = computer.play();
    let hash = play.walk(30);
    play.command(HostCommand::Report);
    let flags = Flags { movement: Some(Movement::Arena), ..Flags::default() };
    assert_ne!(play_out(&mut open_report(&computer, flags)), hash);
}
