//! Bug reports.

use std::panic::{AssertUnwindSafe, catch_unwind};

use wandwork_engine::{Level, Movement, Scheduler, Systems, register_scheduler};

use super::*;

fn open_report(seat: &Seat, flags: Flags) -> Session {
    let resume = Some(seat.path("reports/report-0001.zip"));
    Session::start(seat.install(), &Flags { resume, ..flags }).unwrap()
}

fn play_out(session: &mut Session) -> u64 {
    while !session.is_over(f64::INFINITY) {
        session.tick(1.0);
    }
    session.finish().unwrap();
    session.game.state_hash()
}

#[test]
fn a_report_replays_a_load_a_rewind_and_a_later_save_to_the_same_slot() {
    let seat = Seat::new();
    seat.play().score(3).enter("SaveGame 2");
    let mut sitting = seat.title();
    sitting.enter("open Save2.usa").walk(150);
    sitting.serve(Errand::Rewind(70));
    let hash = sitting.score(9).enter("SaveGame 2").walk(20);
    assert!(sitting.serve(Errand::Report).unwrap().ends_with("report-0001.zip"));
    let mut again = open_report(&seat, Flags::default());
    assert_eq!(play_out(&mut again), hash);

    // Whoever takes over can load the saves too.
    for line in ["set Player.Points 0", "open Save2.usa"] {
        again.game.command(line).unwrap();
        (0..60).for_each(|_| _ = again.tick(STEP.into()));
    }
    assert_eq!(points(&mut again.game), 9);
}

#[test]
fn a_report_made_while_recording_or_after_a_quick_load_replays() {
    let seat = Seat::new();
    let flags = Flags { record: Some(seat.path("run")), map: Some("Hall".into()), ..Flags::default() };
    let mut sitting = Sitting::start(
        seat.install(),
        "rooms".as_ref(),
        flags,
        &Home::at(&seat.path("")),
        Start::AsFlagged,
        false,
    )
    .unwrap();
    sitting.walk(30);
    let hash = sitting.enter("open Save0.usa").walk(30);
    sitting.serve(Errand::Report);
    assert_eq!(play_out(&mut open_report(&seat, Flags::default())), hash);

    let seat = Seat::new();
    let mut sitting = seat.play();
    sitting.serve(Errand::QuickSave);
    sitting.walk(30);
    sitting.serve(Errand::QuickLoad);
    let hash = sitting.walk(10);
    sitting.serve(Errand::Report);
    assert_eq!(play_out(&mut open_report(&seat, Flags::default())), hash);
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
    let seat = Seat::new();
    let mut sitting = seat
        .start(Flags { scheduler: Some("brittle".into()), ..Flags::default() }, Start::AsFlagged)
        .unwrap();
    sitting.enter("open Barn").score(6);
    assert!(catch_unwind(AssertUnwindSafe(|| sitting.walk(600))).is_err());
    sitting.serve(Errand::Crash("too far"));

    let mut again = open_report(&seat, Flags::default());
    assert!(catch_unwind(AssertUnwindSafe(|| play_out(&mut again))).is_err());
    assert!((again.time - sitting.session.time).abs() < 1e-4 && again.time > 5.0);

    // Three seconds earlier, at 240 units a second.
    drop(sitting);
    let mut continued = seat.go_on().unwrap();
    let x = continued.session.game.report().player.unwrap().location.x;
    assert_eq!((continued.points(), x), (6, 480.0));
}

#[test]
fn a_report_can_be_played_under_other_rules() {
    let seat = Seat::new();
    let mut sitting = seat.play();
    let hash = sitting.walk(30);
    sitting.serve(Errand::Report);
    let flags = Flags { movement: Some(Movement::Arena), ..Flags::default() };
    assert_ne!(play_out(&mut open_report(&seat, flags)), hash);
}
