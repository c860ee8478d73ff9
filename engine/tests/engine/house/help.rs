//! The console's `help`, its suggestions and its completion.

use wandwork_engine::{Game, InputEvent, Key, Replay};

use super::{House, install, options};
use crate::support::add_scripts;

const JUGGLER: &str = "class Juggler extends Guest;
    exec function Juggle(int Count, class<Actor> Kind, optional Pawn Partner) { GotoState('Juggling'); }
    exec function Snap() {}
    function Jumble() {}
    state Juggling { exec function DropAll(optional EPhysics Mode) {} }";

/// The house, with a player who has `exec` functions of his own.
fn juggler() -> House {
    let (install, mut options) = (install(), options(None));
    add_scripts(&install, "Circus", &[JUGGLER]);
    options.map = Some("Room_A?Class=Circus.Juggler".into());
    let mut house = House(Game::start(install, &options).unwrap());
    house.ticks(1);
    house
}

impl House {
    fn refusal(&mut self, line: &str) -> String {
        self.0.command(line).unwrap_err().to_string()
    }

    fn completed(&mut self, line: &str) -> String {
        self.0.complete(line, &[]).line
    }

    /// Types a text into the game's own console, with a tab for the Tab key.
    fn type_in(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            let tab = Key::from_name("Tab").unwrap();
            let key = [InputEvent::Press(tab), InputEvent::Release(tab)];
            let events = if character == '\t' { key.into() } else { vec![InputEvent::Typed(character)] };
            events.into_iter().for_each(|event| self.0.input(event));
        }
        self.ticks(1)
    }
}

#[test]
fn help_lists_what_can_be_reached_in_the_present_state() {
    let mut house = juggler();
    let listed = house.run("help");
    let place = |text: &str| listed.find(text).unwrap_or_else(|| panic!("no {text} in {listed}"));
    let order = [
        "of Circus.Juggler:\n",
        "\n  Juggle <int Count> <class<Actor> Kind> [Pawn Partner]\n",
        "\n  Jump [float F]\n",
        "of House.Desk:\n  Sulk\n  Type\n",
        "\n  teleport ACTOR X Y Z ",
    ];
    assert!(order.map(place).is_sorted());
    // The player's `Snap` hides the engine's, `Jumble` is no exec function, and `DropAll` is another state's.
    assert_eq!(["Snap", "Jumble", "DropAll"].map(|name| listed.matches(name).count()), [1, 0, 0]);
    assert_eq!(house.refusal("help DropAll"), "there is no command DropAll");

    house.run("juggle");
    assert_eq!(house.run("help dropall"), "DropAll [EPhysics Mode]: An exec function of Circus.Juggler");
    assert_eq!(house.run("HELP savegame"), "SaveGame N: Saves in slot N");
}

#[test]
fn a_near_miss_gets_a_suggestion_that_can_be_run() {
    let mut house = juggler();
    assert_eq!(house.refusal("telport Player 0 0 0"), "there is no command telport; did you mean teleport?");
    // `Jumble` is as near as `Juggle` is, but is no command.
    assert_eq!(house.refusal("help Jumgle"), "there is no command Jumgle; did you mean Juggle?");
    assert_eq!(house.refusal("Jumbl"), "there is no command Jumbl");
}

#[test]
fn each_word_is_completed_with_what_its_command_takes_there() {
    let mut house = juggler();
    let hash = house.0.state_hash();
    for (typed, expected) in [
        ("tele", "teleport "),
        ("getcu", "GetCurrent"),
        ("Jump | jug", "Jump | Juggle "),
        ("Jumb", "Jumb"),
        ("help sul", "help Sulk "),
        ("teleport doz", "teleport Dozer "),
        ("teleport Dozer doz", "teleport Dozer doz"),
        ("set doz", "set Dozer."),
        ("set Player.bea", "set Player.Beans "),
        // Only some pawns have that variable.
        ("set Pawn.bea", "set Pawn.bea"),
        ("set player.card", "set player.Cards"),
        ("set player.Cards[1].bh", "set player.Cards[1].bHas "),
        ("set Nobody.bea", "set Nobody.bea"),
        ("set Input mousewheelu", "set Input MouseWheelUp "),
        ("get hou", "get House."),
        ("get House.gu", "get House.Guest "),
        ("get House.Guest bea", "get House.Guest Beans "),
        ("call Player.jumb", "call Player.Jumble "),
        ("call Desk.sul", "call Desk.Sulk "),
        ("open room", "open Room_"),
        ("summon jug", "summon Juggler "),
        ("summon Engine.roundr", "summon Engine.RoundRobin "),
        // A canvas is no actor.
        ("summon canv", "summon canv"),
        ("Juggle 3 slee", "Juggle 3 Sleeper "),
        ("Juggle 3 Book doz", "Juggle 3 Book Dozer "),
        ("Juggle doz", "Juggle doz"),
        ("é.é é", "é.é é"),
    ] {
        assert_eq!(house.completed(typed), expected);
    }
    assert_eq!(house.0.complete("open r", &[]).listing().unwrap(), "Room_A  Room_B");
    assert_eq!(house.0.complete("qui", &["quicksave"]).candidates, ["quicksave", "Quit"]);
    let all = house.0.complete("set Player.", &[]);
    assert!(all.listing().unwrap().ends_with(&format!("  and {} more", all.candidates.len() - 48)));
    assert_eq!(house.0.state_hash(), hash);
}

#[test]
fn tab_completes_in_the_game_s_own_console_and_a_replay_does_the_same() {
    let mut house = House(Game::start(install(), &options(None)).unwrap());
    house.0.start_recording().unwrap();
    house.ticks(1).run("Type");
    assert_eq!(house.type_in("\tgetcu\t").desk("TypedStr"), "GetCurrent");
    assert_eq!(house.desk("Said"), "GetCurrentColorDepth  GetCurrentRes");
    house.run("Type");
    house.type_in("set Player.bea\t7").0.input(InputEvent::Press(Key::from_name("Enter").unwrap()));
    assert_eq!(house.ticks(1).show("Player.Beans"), "7");
    // The console keeps its last line when it is closed, and Tab then leaves that alone.
    house.call("Tell TypedStr tele");
    assert_eq!(house.type_in("\t").desk("TypedStr"), "tele");

    let mut replay = Replay::parse("typed", house.0.finish_recording().as_bytes()).unwrap();
    let mut again = House(replay.start(install()).unwrap());
    while let Some(seconds) = replay.feed(&mut again.0).unwrap() {
        again.0.tick(seconds);
    }
    assert_eq!(again.show("Player.Beans"), "7");
}
