//! Editing a mod's sources while it is played.

use std::time::Duration;

use super::reports::{open_report, play_out};
use super::*;

const CAT: &str = "class Cat extends Actor;
    var int Lives, Whiskers, Steps, Naps;
    var localized string Sound;
    event Tick(float DeltaTime) { Steps += 1; }
    auto state Napping { Begin: Sleep(0.1); Doze: Naps++; Sleep(1000); }
    defaultproperties { Lives=9\nWhiskers=12 }";

impl Computer {
    fn with_cat() -> Self {
        let computer = Self { has_mod: true, ..Self::new() };
        computer.save("Cat", CAT);
        computer
    }

    fn save(&self, class: &str, text: &str) {
        write_file(&self.path(&format!("pets/Pets/Classes/{class}.uc")), text.as_bytes()).unwrap();
    }
}

impl PlaySession {
    fn show(&mut self, path: &str) -> String {
        self.session.game.watch(path).unwrap().remove(0).1
    }

    /// Waits for the watcher, and returns the error if the game has not been reloaded.
    fn await_reload(&mut self) -> Result<(), String> {
        let take = |_| {
            std::thread::sleep(Duration::from_millis(20));
            self.watcher.as_ref().unwrap().take()
        };
        let rebuilt = (0..6000).find_map(take).expect("the watcher notices the change");
        if self.take_up(rebuilt) { Ok(()) } else { Err(self.reload_error().unwrap().to_owned()) }
    }
}

#[test]
fn values_are_kept_by_name_and_defaults_code_and_texts_follow_the_files() {
    let computer = Computer::with_cat();
    let mut play = computer.play();
    play.enter("summon Cat").enter("set Cat.Whiskers 5").score(7).ticks(20);
    let steps: i32 = play.show("Cat.Steps").parse().unwrap();
    let changed = CAT
        .replace("var int Lives", "var vector Bowl; var int Lives")
        .replace("Lives=9\nWhiskers=12", "Lives=8\nWhiskers=11")
        .replace("Steps += 1", "Steps += 100")
        .replace("Naps++;", "Lives += 0; Naps += 10;");
    computer.save("Cat", &changed);
    play.await_reload().unwrap();
    play.ticks(1);
    let found =
        ["Cat.Lives", "Cat.Whiskers", "Cat.Steps", "Cat.Naps", "Player.Points"].map(|path| play.show(path));
    // The changed state code has gone on from `Doze`.
    assert_eq!(found, ["8", "5", &(steps + 100).to_string(), "11", "7"]);

    write_file(&computer.path("pets/Pets.int"), b"[Cat]\nSound=Purr").unwrap();
    play.await_reload().unwrap();
    assert_eq!(play.show("Cat.Sound"), "Purr");

    computer.save("Cat", &CAT.replace("Napping", "Hunting"));
    play.await_reload().unwrap();
    assert_eq!(play.ticks(30).show("Cat.State"), "None");
}

#[test]
fn an_event_that_a_replaced_class_gains_reaches_the_actors_of_its_compiled_subclasses() {
    let computer = Computer::with_cat();
    let classes =
        [("Pet", "class Pet extends Actor;"), ("Dog", "class Dog extends Pet; auto state Sitting {}")];
    write_file(&computer.path("pets/Pets.u"), &compiled("Pets", &classes, &FILES)).unwrap();
    let mut play = computer.play();
    play.enter("summon Dog").enter("summon Cat").enter("call Cat.Disable Tick");
    let steps = play.show("Cat.Steps");
    computer.save("Pet", "class Pet extends Actor; var int Age; event Tick(float DeltaTime) { Age++; }");
    play.await_reload().unwrap();
    assert_eq!([play.ticks(3).show("Dog.Age"), play.show("Cat.Steps")], ["3", &steps]);
}

#[test]
fn a_mistake_or_a_missing_class_leaves_the_old_code_playing() {
    let computer = Computer::with_cat();
    let mut play = computer.play();
    let hash = play.enter("summon Cat").session.game.state_hash();
    computer.save("Cat", &CAT.replace("Steps += 1", "Stops += 1"));
    let error = play.await_reload().unwrap_err();
    assert!(error.contains("Cat.uc:4:35: ") && error.contains("`Stops`"), "{error}");
    computer.save("Cat", "");
    assert!(play.await_reload().unwrap_err().contains("Cat.uc:1:1: "));
    std::fs::rename(computer.path("pets/Pets/Classes/Cat.uc"), computer.path("pets/Pets/Classes/Cat.uc~"))
        .unwrap();
    assert!(play.await_reload().unwrap_err().contains("the level has actors of Pets.Cat"));
    assert_eq!(play.session.game.state_hash(), hash);

    play.command(HostCommand::Reload);
    play.await_reload().unwrap();
    assert!(play.reload_error().is_none() && play.session.game.watch("Cat.Steps").is_err());
}

#[test]
fn a_rewind_reaches_the_true_past_and_goes_on_with_the_new_code() {
    let computer = Computer::with_cat();
    let mut play = computer.play();
    let steps: i32 = play.enter("summon Cat").ticks(20).show("Cat.Steps").parse().unwrap();
    play.ticks(10);
    computer.save("Cat", &CAT.replace("Steps += 1", "Steps += 100"));
    play.await_reload().unwrap();
    play.ticks(5).command(HostCommand::Rewind(15));
    let mut gained = |ticks| play.ticks(ticks).show("Cat.Steps").parse::<i32>().unwrap() - steps;
    assert_eq!([gained(0), gained(1)], [0, 100]);

    computer.save("Cat", &CAT.replace("Steps += 1", "Steps += 10000"));
    play.await_reload().unwrap();
    play.command(HostCommand::Undo);
    assert_eq!(play.ticks(1).show("Cat.Steps"), (steps + 10 + 500 + 10000).to_string());

    let hash = play.walk(70);
    play.command(HostCommand::Report);
    assert_eq!(play_out(&mut open_report(&computer, Flags::default())), hash);
}

#[test]
fn a_recording_is_not_reloaded() {
    let computer = Computer::with_cat();
    let flags = Flags { record: Some(computer.path("run")), map: Some("Barn".into()), ..Flags::default() };
    let home = Home::at(&computer.path("home"));
    let mut play =
        PlaySession::start(computer.install(), "rooms".as_ref(), flags, &home, StartMode::FromFlags, false)
            .unwrap();
    play.enter("summon Cat");
    computer.save("Cat", &CAT.replace("Steps += 1", "Steps += 100"));
    assert!(play.await_reload().unwrap_err().contains("a recording is of one version"));
    let hash = play.walk(70);
    play.quit();
    computer.save("Cat", CAT);
    let flags = Flags { replay: Some(computer.path("run")), ..Flags::default() };
    assert_eq!(play_out(&mut Session::start(computer.install(), &flags).unwrap()), hash);
}
