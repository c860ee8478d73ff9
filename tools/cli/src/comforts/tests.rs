//! The built-in game's comforts.

use std::path::Path;

use wandwork_engine::{InputEvent, InputScript, Key};
use wandwork_world::Flash;

use crate::flags::Flags;
use crate::session::Session;

const STEP: f64 = 1.0 / 60.0;
const ENTER_CLASSROOM: &str = "0 teleport Player 1320 20 236.5\n0 press Up\n1.5 release Up";

fn flags(map: &str, comforts: &[&str]) -> Flags {
    let comforts = comforts.iter().map(|&name| name.to_owned()).collect();
    Flags { map: Some(map.to_owned()), comforts, strict: true, ..Flags::default() }
}

fn start(flags: &Flags, input: &str) -> Session {
    let mut session = Session::start(flags.open(Path::new(crate::game::DEMO)).unwrap(), flags).unwrap();
    session.script = InputScript::parse("input", input.as_bytes()).unwrap();
    session
}

fn value(session: &mut Session, field: &str) -> String {
    session.game.watch(field).unwrap().remove(0).1
}

#[track_caller]
fn run_until(session: &mut Session, mut is_done: impl FnMut(&mut Session) -> bool) {
    let limit = session.time + 60.0;
    while !is_done(session) {
        assert!(session.time < limit);
        session.tick(STEP);
    }
}

fn holds(condition: &str) -> impl FnMut(&mut Session) -> bool {
    let condition = condition.parse().unwrap();
    move |session| session.game.holds(&condition).unwrap()
}

fn tap(session: &mut Session, key: &str) {
    let key = Key::from_name(key).unwrap();
    session.input(InputEvent::Press(key));
    session.input(InputEvent::Release(key));
}

#[test]
fn skipping_each_cutscene_of_the_game_leaves_the_state_that_watching_does() {
    let mut watched = start(&flags("Startup", &[]), wandwork_demo::PLAYTHROUGH);
    let mut skipped = start(&flags("Startup", &["skip-cutscenes"]), wandwork_demo::PLAYTHROUGH);
    let mut scenes = Vec::new();
    while !watched.is_over(120.0) {
        assert!(!watched.can_skip() && !watched.is_skipping());
        if skipped.can_skip() {
            scenes.push(value(&mut skipped, "Player.Scene"));
            tap(&mut skipped, "Space");
        }
        let was_skipping = skipped.is_skipping();
        watched.tick(STEP);
        skipped.tick(STEP);
        if was_skipping && !skipped.is_skipping() {
            assert_eq!(skipped.game.state_hash(), watched.game.state_hash(), "{scenes:?}");
        }
    }
    // The lesson has a speech before the tracing, and another after it.
    let names: Vec<_> = scenes.iter().filter_map(|scene| scene.rsplit('.').next()).collect();
    let names: Vec<_> = names.iter().map(|name| name.trim_end_matches('\'')).collect();
    assert_eq!(names, ["FirstLesson", "Lesson", "Lesson", "Finale"]);
    assert!(!skipped.is_skipping() && skipped.game.shows_pointer());
    assert_eq!(skipped.game.state_hash(), watched.game.state_hash());
}

#[test]
fn only_a_jump_in_a_cutscene_is_kept_from_the_game() {
    for (comforts, remembers_jump) in [(&[][..], "True"), (&["skip-cutscenes"], "False")] {
        let mut session = start(&flags("Castle", comforts), ENTER_CLASSROOM);
        run_until(&mut session, holds("Player.State == CutMoving"));
        tap(&mut session, "C");
        assert!(!session.is_skipping());
        tap(&mut session, "Space");
        session.tick(STEP);
        assert_eq!(value(&mut session, "Player.bPressedJump"), remembers_jump);
        assert_eq!(session.is_skipping(), !comforts.is_empty());
    }
    let mut session = start(&flags("Castle", &["skip-cutscenes"]), "1 press Space");
    run_until(&mut session, holds("Player.Velocity.Z > 100"));
}

#[test]
fn a_skip_follows_the_jump_key_and_ends_at_a_menu_or_a_rewind() {
    let mut session = start(&flags("Castle", &["skip-cutscenes"]), ENTER_CLASSROOM);
    session.game.keep_history();
    session.game.command("set Input J jump | Button bRun").unwrap();
    run_until(&mut session, holds("Player.State == CutMoving && tick > 100"));
    tap(&mut session, "J");
    assert!(session.is_skipping() && !session.can_skip());
    session.game.rewind(2).unwrap();
    session.tick(STEP);
    assert!(!session.is_skipping() && session.can_skip());

    tap(&mut session, "J");
    tap(&mut session, "Escape");
    session.tick(STEP);
    assert!(!session.is_skipping() && !session.can_skip());
}

#[test]
fn the_opening_is_skipped_unasked_and_nothing_else_is() {
    for comforts in [&[][..], &["skip-opening"]] {
        let mut session = start(&flags("Castle", comforts), ENTER_CLASSROOM);
        run_until(&mut session, |session| {
            let is_opening = holds("Player.Scene == FirstLesson")(session);
            assert_eq!(session.is_skipping(), is_opening && !comforts.is_empty());
            holds("Player.State == Tracing")(session)
        });
        assert_eq!(value(&mut session, "FirstLesson.State"), "Over");
    }
}

#[test]
fn a_lesson_is_passed_without_tracing_and_that_replays_and_rewinds() {
    let mut unaided = start(&flags("Castle", &[]), ENTER_CLASSROOM);
    run_until(&mut unaided, |session| session.time > 30.0);
    assert_eq!([value(&mut unaided, "Player.State"), value(&mut unaided, "Player.Points")], ["Tracing", "0"]);

    let folder = tempfile::tempdir().unwrap();
    let file = Some(folder.path().join("run"));
    let mut aided =
        start(&Flags { record: file.clone(), ..flags("Castle", &["pass-lessons"]) }, ENTER_CLASSROOM);
    aided.game.keep_history();
    let mut has_passed =
        holds("Lesson.State == Over && Player.State == PlayerWalking && Player.Points == 100");
    run_until(&mut aided, &mut has_passed);
    aided.game.rewind(30).unwrap();
    assert!(!has_passed(&mut aided));
    run_until(&mut aided, |session| session.time > 30.0);
    assert!(has_passed(&mut aided));
    assert!(holds("SideDoor.KeyNum == 1")(&mut aided));
    let (hash, (snapshot, since)) = (aided.game.state_hash(), aided.game.recent_play().unwrap());
    aided.finish().unwrap();

    // A replay goes as it was recorded, whichever comforts are on.
    for comforts in [&[][..], &["pass-lessons", "skip-opening"]] {
        let mut replayed = start(&Flags { replay: file.clone(), ..flags("Castle", comforts) }, "");
        run_until(&mut replayed, |session| session.is_skipping() || session.is_over(f64::INFINITY));
        replayed.finish().unwrap();
        assert_eq!(replayed.game.state_hash(), hash);
    }

    // This is the pair that a bug report holds.
    let mut replay = wandwork_engine::Replay::parse("report", since.as_bytes()).unwrap();
    let install = crate::game::open(Path::new(crate::game::DEMO)).unwrap();
    let mut reported = replay.resume(std::sync::Arc::new(install), snapshot.to_bytes()).unwrap();
    while let Some(seconds) = replay.feed(&mut reported).unwrap() {
        reported.tick(seconds);
    }
    assert_eq!(reported.state_hash(), hash);
}

#[test]
fn flashes_are_hidden_from_the_picture_alone() {
    let [(plain, plain_hash), (calm, calm_hash)] = [&[][..], &["fewer-flashes"]].map(|comforts| {
        let mut session = start(&flags("Castle", comforts), "2 call Player.TakeDamage 1");
        run_until(&mut session, |session| session.time > 2.05);
        (session.frame().flash, session.game.state_hash())
    });
    assert!(plain.fog.x > 0.2, "{plain:?}");
    assert_eq!((calm, calm_hash), (Flash::default(), plain_hash));
}

#[test]
fn a_wrong_name_or_rule_is_told() {
    let wrong = flags("Castle", &["god-mode"]);
    let error = Session::start(wrong.open(Path::new(crate::game::DEMO)).unwrap(), &wrong).err().unwrap();
    assert!(error.to_string().contains("no comfort god-mode; it has skip-opening ("), "{error}");

    let folder = tempfile::tempdir().unwrap();
    let mut own = flags("Castle", &["mine"]);
    let file = own.choice.profile.insert(folder.path().join("mine.toml")).clone();
    let profile = |when: &str| {
        let head = "[[comforts]]\nname = 'mine'\nlabel = ''\ndescription = ''";
        std::fs::write(
            &file,
            format!("{head}\nrules = [{{ when = '{when}', commands = ['set Nobody.X 1'] }}]"),
        )
        .unwrap();
    };
    profile("tick >");
    let error = format!("{:#}", own.open(Path::new(crate::game::DEMO)).unwrap_err());
    assert!(error.contains("line 5: expected a value"), "{error}");
    profile("tick > 2");
    let mut session = start(&own, "");
    run_until(&mut session, |session| session.time > 0.5);
    let messages = session.game.take_messages();
    assert_eq!(messages.iter().filter(|it| it.text.contains("the comfort mine does not work")).count(), 1);
}
