//! The built-in game, played from its title to its ending.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use wandwork_engine::{Game, InputEvent, InputScript, Key, MessageKind, Options};
use wandwork_package::Install;
use wandwork_tests::{CHAPTERS, Player};

use crate::pattern::{matches, plain};
use crate::{home, stage};

pub(crate) type Test = (&'static str, fn() -> Result<()>);

pub(crate) const TESTS: [Test; 9] = [
    ("playthrough_as_recorded", || check_story(stage::demo(), wandwork_demo::PLAYTHROUGH, "Unlatch")),
    ("playthrough_in_french", in_french),
    ("playthrough_by_the_test_player", by_the_test_player),
    ("playthrough_from_a_save", from_a_save),
    ("playthrough_under_phased", || under("phased")),
    ("playthrough_under_shuffled", || under("shuffled")),
    ("playthrough_under_budgeted", || under("budgeted")),
    ("playthrough_under_batched", || under("batched")),
    ("menus_outlast_a_damaged_save", a_damaged_save),
];

const HZ: f32 = 60.0;

/// What must come true, in this order: some fields, and their values.
const STORY: &[(&str, &str)] = &[
    ("map Player.Class", "Startup Onlooker"),
    ("map Player.Embers Wand.Known[1]", "Castle 0 None"),
    ("Player.State Tutor.State", "CutMoving Waiting"),
    ("FirstLesson.State Player.Timeouts", "Over 0"),
    ("Player.State Player.ViewTarget Wand.Known[1]", "Tracing LessonView PushSpell"),
    ("Lesson.State Lesson.Tries Lesson.Score Player.Points", "Over 1 0.95..1 95..100"),
    ("SideDoor.KeyNum GongGate.KeyNum", "1 0"),
    ("Spell.Class Spell.Target", "DudSpell Reticle0"),
    ("Spell.Class Spell.Target GongGate.KeyNum", "PushSpell Gong 0"),
    ("Gong.State GongGate.KeyNum", "Struck 1"),
    ("Player.Embers", "1"),
    // The block is pushed twice by 128, starting from 1119.
    ("Spell.Class Spell.Target Block.Location.Y", "PushSpell Block 1119"),
    ("Block.Location.Y Block.bInterpolating", "1247 False"),
    ("Block.Location.Y Block.bInterpolating", "1375 False"),
    ("Player.AnimSequence Player.Location.Z", "climb96 236.5~0.5"),
    ("Player.Physics Player.Base", "PHYS_Walking Block"),
    // The player catches the ledge in the air, and falls on until he is 82 under 430, which is 2 above where he will
    // stand.
    ("Player.State Player.Physics", "Catching PHYS_Falling"),
    ("Player.AnimSequence Player.Location.Z", "climb96 342..348.6"),
    ("SchoolHud.NewsTime Player.Location.Z Wand.Known[2]", "2.9..3 428.5~0.5 None"),
    ("Wand.Known[2]", "UnlockSpell"),
    ("Player.State Player.Health", "Dying 0"),
    // The game is as it was at the save point: the book is back, and the block is still pushed.
    ("Player.Health Wand.Known[2] Book.Tag Block.Location.Y Player.Embers", "100 None SpellBook 1375 1"),
    ("Player.AnimSequence Wand.Known[2]", "jump UnlockSpell"),
    ("Spell.Class Spell.Target", "PushSpell Wisp"),
    ("Spell.Class Spell.Target LockedGate.KeyNum", "UnlockSpell Padlock 0"),
    ("Padlock.State LockedGate.KeyNum", "Struck 1"),
    // The player has one wand, which is the wand that he brought.
    (
        "map Player.Embers Player.Points Wand.Known[1] Wand.Known[2]",
        "Beacon 1 130..135 PushSpell UnlockSpell",
    ),
    ("Player.Physics Kite.Passed", "PHYS_Flying 0"),
    ("Player.State Kite.Passed", "Gliding 7"),
    ("Player.State Player.Physics Player.Location.Z", "PlayerWalking PHYS_Walking 944.5~0.5"),
    ("Gloom.Pushes Player.bLockedOnTarget", "3 True"),
    ("Gloom.Pushes Player.bCastingBarred", "1 True"),
    ("Player.Burden Fire.bEmit", "Flame False"),
    // Points come from the lesson, an ember, a wisp, seven hoops, the Gloom and the beacon: 100 + 10 + 25 + 70 + 75 +
    // 100.
    ("Fire.bEmit Finale.State Player.Points", "True Over 375..380"),
];

fn start(install: Arc<Install>, change: impl FnOnce(&mut Options)) -> Result<Game> {
    let mut options = Options::default();
    options.strict = true;
    change(&mut options);
    Ok(Game::start(install, &options)?)
}

fn values(game: &mut Game, fields: &str) -> String {
    let read = |field| match field {
        "map" => vec![game.report().map],
        _ => game.watch(field).unwrap_or_default().iter().map(|(_, value)| plain(value)).collect(),
    };
    fields.split(' ').flat_map(read).collect::<Vec<_>>().join(" ")
}

/// Taps some keys, and leaves time for a change of level.
fn choose(game: &mut Game, keys: &str) {
    for key in keys.split(' ').map(|name| Key::from_name(name).expect(name)) {
        game.tick(HZ.recip());
        [InputEvent::Press(key), InputEvent::Release(key)].into_iter().for_each(|event| game.input(event));
    }
    (0..2 * HZ as u32).for_each(|_| game.tick(HZ.recip()));
}

/// Plays a recording, with no warning from any script. `spell` is what the book's spell is called.
fn check_story(install: Arc<Install>, recording: &str, spell: &str) -> Result<()> {
    let (mut game, mut script) = (start(install, |_| {})?, InputScript::parse("it", recording.as_bytes())?);
    let (mut story, mut has_named_spell) = (STORY.iter().peekable(), false);
    for tick in 0_u32.. {
        script.due(f64::from(tick) / f64::from(HZ)).for_each(|event| game.input(event));
        game.tick(HZ.recip());
        game.failure().map_or(Ok(()), Err)?;
        let complaint = game.take_messages().into_iter().find(|message| message.kind != MessageKind::Log);
        ensure!(complaint.is_none(), "tick {tick}: {complaint:?}");
        story.next_if(|(fields, expected)| matches(expected, &values(&mut game, fields)));
        has_named_spell |= values(&mut game, "SchoolHud.News").contains(spell);
        if script.end().is_none() {
            break;
        }
    }
    let advice = "if a level has changed, docs/game.md says how to record again";
    ensure!(story.peek().is_none(), "this never came true: {:?}; {advice}", story.peek());
    ensure!(has_named_spell, "the HUD never named {spell}");

    ensure!(game.shows_pointer(), "the ending's page is not open");
    choose(&mut game, "Enter");
    ensure!(game.report().map == "Startup" && game.shows_pointer(), "it does not lead back to the title");
    Ok(())
}

fn in_french() -> Result<()> {
    let mut files = stage::demo_files();
    let (_, ini) = files.iter_mut().find(|(path, _)| path.ends_with("Default.ini")).context("no ini")?;
    *ini = String::from_utf8_lossy(ini).replace("Language=int", "Language=fre").into();
    check_story(Install::from_files(files).into(), wandwork_demo::PLAYTHROUGH, "Déclic")
}

fn by_the_test_player() -> Result<()> {
    let recording = Player::new(&mut start(stage::demo(), |_| {})?, HZ).play(CHAPTERS)?;
    check_story(stage::demo(), &recording, "Unlatch")?;
    if std::env::var_os("WANDWORK_RECORD").is_some() {
        let heading =
            "# The test player's input, for 60 ticks a second. docs/game.md says how to record it again.\n";
        std::fs::write(home().join("../tools/demo/playthrough.txt"), format!("{heading}{recording}"))?;
    }
    Ok(())
}

/// Lets the test player finish the game under another scheduler, where the recorded input would go astray.
fn under(scheduler: &str) -> Result<()> {
    let mut game = start(stage::demo(), |options| options.scheduler = scheduler.to_owned())?;
    Player::new(&mut game, HZ).play(CHAPTERS)?;
    ensure!(values(&mut game, "Finale.State Player.Timeouts") == "Over 0" && game.shows_pointer());
    Ok(())
}

/// A new game picks the save point's file in the title's menu, and is played on at another rate.
fn from_a_save() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let start = || start(stage::demo(), |options| options.user_folder = Some(folder.path().to_owned()));
    let chapter = |title| CHAPTERS.iter().position(|chapter| chapter.0 == title).context("no such chapter");
    Player::new(&mut start()?, HZ).play(&CHAPTERS[..=chapter("The block")?])?;

    let mut game = start()?;
    choose(&mut game, "Down Enter Enter");
    let loaded = values(&mut game, "map Gong.State Player.Embers");
    ensure!(loaded == "Castle Struck 1" && !game.shows_pointer(), "{loaded}");
    Player::new(&mut game, 45.0).play(&CHAPTERS[chapter("The pit")?..])?;
    ensure!(values(&mut game, "Finale.State") == "Over" && game.shows_pointer());
    Ok(())
}

/// Loading a damaged save leaves the game paused under its menu, and in its own slot.
fn a_damaged_save() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut game = start(stage::demo(), |options| options.user_folder = Some(folder.path().to_owned()))?;
    choose(&mut game, "Enter Enter");
    let saves = folder.path().join("Save");
    std::fs::copy(saves.join("GameSaveInfo0"), saves.join("GameSaveInfo1"))?;
    std::fs::write(saves.join("Save1.usa"), &std::fs::read(saves.join("Save0.usa"))?[..1000])?;

    game.command("set Player.Embers 5")?;
    choose(&mut game, "Escape Down Down Enter Down Enter");
    let found = values(&mut game, "LevelInfo.Pauser Player.Embers");
    ensure!(found == "Pupil 5" && game.shows_pointer(), "{found}");

    choose(&mut game, "Escape Escape");
    game.command("call Player.KilledBy None")?;
    (0..4 * HZ as u32).for_each(|_| game.tick(HZ.recip()));
    let found = values(&mut game, "Player.Health Player.Embers");
    ensure!(found == "100 0", "{found}");
    Ok(())
}
