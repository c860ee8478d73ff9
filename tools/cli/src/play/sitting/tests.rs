use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use wandwork_engine::{Key, Level, Scheduler, Systems, register_scheduler};

use super::*;

/// The built-in game, with a second copy of its castle to travel to.
fn install() -> Arc<Install> {
    static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
        let mut files = wandwork_demo::files();
        let castle = files.iter().find(|(path, _)| path == "Maps/Castle.unr").unwrap().1.clone();
        files.extend(["Maps/Annex.unr", "Maps/Barn.unr"].map(|path| (path.to_owned(), castle.clone())));
        files
    });
    Install::from_files(FILES.clone()).into()
}

struct Seat(tempfile::TempDir);

impl Seat {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn start(&self, flags: Flags, continues: bool) -> Result<Sitting> {
        let flags = Flags { user_folder: Some(self.0.path().join("game")), ..flags };
        Sitting::start(install(), Path::new("demo"), flags, &Home::at(self.0.path()), continues)
    }

    fn play(&self) -> Sitting {
        self.start(Flags { map: Some("Annex".into()), ..Flags::default() }, false).unwrap()
    }

    fn report(&self) -> Flags {
        Flags { resume: Some(self.0.path().join("reports/report-0001.zip")), ..Flags::default() }
    }
}

fn run(sitting: &mut Sitting, key: &str, ticks: usize) -> u64 {
    let key = Key::from_name(key).unwrap();
    sitting.input(InputEvent::Press(key));
    (0..ticks).for_each(|_| _ = sitting.tick(1.0 / 60.0));
    sitting.input(InputEvent::Release(key));
    _ = sitting.tick(1.0 / 60.0);
    sitting.session.game.state_hash()
}

#[test]
fn a_quick_load_goes_back_exactly_and_past_a_damaged_save() {
    let seat = Seat::new();
    let mut sitting = seat.play();
    assert_eq!(sitting.serve(Errand::QuickLoad).unwrap(), "Not loaded: there is no quick save");
    let [first, second] = [40, 20].map(|ticks| {
        let hash = run(&mut sitting, "Up", ticks);
        assert_eq!(sitting.serve(Errand::QuickSave).unwrap(), "Quick saved");
        hash
    });
    assert_ne!(run(&mut sitting, "Down", 30), second);
    sitting.serve(Errand::QuickLoad);
    assert_eq!(sitting.session.game.state_hash(), second);
    std::fs::write(seat.0.path().join("game/quick.snapshot"), "torn").unwrap();
    assert!(sitting.serve(Errand::QuickLoad).unwrap().ends_with("An earlier one was loaded"));
    assert_eq!(sitting.session.game.state_hash(), first);
}

#[test]
fn entering_a_level_and_leaving_the_game_are_kept_to_continue_from() {
    let seat = Seat::new();
    assert_eq!(seat.start(Flags::default(), true).err().unwrap().to_string(), "there is nothing to continue");
    let mut sitting = seat.play();
    sitting.input(InputEvent::Command("open Barn".into()));
    run(&mut sitting, "Up", 200);
    assert_eq!(seat.start(Flags::default(), true).unwrap().map, "Barn");
    let last = run(&mut sitting, "Up", 10);
    assert_eq!(sitting.serve(Errand::Leave), None);
    assert_eq!(seat.start(Flags::default(), true).unwrap().session.game.state_hash(), last);

    // Looking in at the title screen loses nothing.
    seat.start(Flags::default(), false).unwrap().serve(Errand::Leave);
    assert_eq!(seat.start(Flags::default(), true).unwrap().session.game.state_hash(), last);
}

#[test]
fn a_report_holds_the_saves_that_its_replay_loads() {
    let seat = Seat::new();
    let mut sitting = seat.play();
    run(&mut sitting, "Up", 30);
    sitting.session.game.command("SaveGame 2").unwrap();
    let mut sitting = seat.play();
    sitting.input(InputEvent::Command("open Save2.usa".into()));
    let hash = run(&mut sitting, "Left", 150);
    assert!(sitting.serve(Errand::Report).unwrap().ends_with("report-0001.zip"));

    let mut again = Session::start(install(), &seat.report()).unwrap();
    while !again.is_over(f64::INFINITY) {
        again.tick(1.0);
    }
    again.finish().unwrap();
    assert_eq!(again.game.state_hash(), hash);

    // Whoever takes over can load them too.
    again.game.command("open Save2.usa").unwrap();
    (0..150).for_each(|_| _ = again.tick(1.0 / 60.0));
    let said = again.game.take_messages();
    assert!(!said.iter().any(|message| message.text.contains("no saved game")), "{said:?}");
}

#[test]
fn the_report_of_a_crash_crashes_again_in_the_same_tick() {
    /// Fails once anything has gone far down the hall.
    struct Brittle(Option<f32>);
    impl Scheduler for Brittle {
        fn tick(&mut self, level: &mut Level, step: f32) {
            let eye = level.viewer().x;
            assert!(eye < *self.0.get_or_insert(eye) + 150.0, "too far");
            level.visit(level.actors(), |level, actor| level.run(actor, Systems::all(), step));
        }
    }
    register_scheduler("brittle", || Box::new(Brittle(None)));
    let seat = Seat::new();
    let flags = Flags { map: Some("Annex".into()), scheduler: Some("brittle".into()), ..Flags::default() };
    let mut sitting = seat.start(flags, false).unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| run(&mut sitting, "Up", 600))).is_err());
    sitting.serve(Errand::Crash("too far"));

    let mut again = Session::start(install(), &seat.report()).unwrap();
    let replay = || std::iter::from_fn(|| (!again.is_over(f64::INFINITY)).then(|| again.tick(1.0))).count();
    assert!(catch_unwind(AssertUnwindSafe(replay)).is_err());
    assert!((again.time - sitting.session.time).abs() < 1e-4 && again.time > 0.3);
}

#[test]
fn a_report_can_be_played_under_other_rules() {
    let seat = Seat::new();
    let mut sitting = seat.play();
    let hash = run(&mut sitting, "Up", 30);
    sitting.serve(Errand::Report);

    let flags = Flags { movement: Some(wandwork_engine::Movement::Arena), ..seat.report() };
    let mut again = Session::start(install(), &flags).unwrap();
    while !again.is_over(f64::INFINITY) {
        again.tick(1.0);
    }
    again.finish().unwrap();
    assert_ne!(again.game.state_hash(), hash);
}
