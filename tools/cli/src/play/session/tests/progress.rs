//! The ways in which a player could lose progress.

use std::time::{Duration, SystemTime};

use super::*;

fn damage(file: &Path) {
    let mut bytes = std::fs::read(file).unwrap();
    let at = bytes.len() - 40;
    bytes[at] ^= 1;
    std::fs::write(file, bytes).unwrap();
}

#[test]
fn continue_after_quitting_by_way_of_the_title_is_where_the_level_was_left() {
    let computer = Computer::new();
    assert_eq!(computer.continue_game().err().unwrap().to_string(), "there is nothing to continue");
    computer
        .title()
        .enter("open Hall")
        .score(5)
        .enter("SaveGame 0")
        .score(6)
        .enter("open Title")
        .ticks(30)
        .quit();
    // Looking in at the title screen loses nothing either.
    computer.title().ticks(10).quit();

    let mut play = computer.continue_game().unwrap();
    assert!(play.notices().starts_with("Continuing from Hall, "));
    assert_eq!((play.ticks(90).points(), computer.points_in_slot(0)), (6, 5));
}

#[test]
fn a_moment_is_kept_on_each_occasion() {
    use MomentKind::*;

    let computer = Computer::new();
    let mut play = computer.play();
    play.ticks(61 * 60).enter("SaveGame 1").command(HostCommand::QuickSave);
    play.ticks(10).command(HostCommand::QuickLoad);
    play.ticks(10).enter("rewind 0.1").enter("open Save1.usa").ticks(4 * 60).pause();
    play.quit();
    let headers = computer.headers();
    let kinds: Vec<_> = headers.iter().map(|header| header.kind).collect();
    assert_eq!(kinds, [Entry, Timed, Save, Quick, Before, Before, Before, Load, Timed, Left]);
    assert_eq!([headers[1].slot, headers[2].slot], [None, Some(1)]);
    assert_eq!([1, 9].map(|index| headers[index].time_played()), ["0:01:00", "0:01:05"]);
}

#[test]
fn the_moment_of_entering_a_level_does_not_save_again() {
    let computer = Computer::new();
    computer.title().enter("open Hall").score(5).enter("SaveGame 0").quit();
    let entry = computer
        .timeline()
        .entries()
        .into_iter()
        .find(|it| it.intact_header().unwrap().kind == MomentKind::Entry)
        .unwrap();
    assert_eq!(
        (computer.resume(&entry.file).unwrap().ticks(90).points(), computer.points_in_slot(0)),
        (0, 5)
    );
}

#[test]
fn continue_goes_by_number_and_not_by_file_time() {
    let computer = Computer::new();
    let mut play = computer.play();
    play.score(1).command(HostCommand::QuickSave);
    play.score(50).quit();
    for (age, entry) in computer.timeline().entries().iter().enumerate() {
        let file = std::fs::File::options().append(true).open(&entry.file).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(1000 * age as u64)).unwrap();
    }
    assert_eq!(computer.continue_game().unwrap().points(), 50);
}

#[test]
fn a_save_that_has_no_moment_is_continued_from() {
    let computer = Computer::new();
    computer.play().score(1).enter("SaveGame 0").score(2).enter("SaveGame 0").notices();
    std::fs::remove_file(computer.timeline().entries().pop().unwrap().file).unwrap();
    assert_eq!(computer.continue_game().unwrap().points(), 2);

    // Here one console line both saves and leaves.
    computer
        .continue_game()
        .unwrap()
        .ticks(1)
        .enter("set Player.Points 3")
        .enter("open Title | SaveGame 0")
        .quit();
    assert_eq!(computer.continue_game().unwrap().points(), 3);
}

#[test]
fn a_damaged_moment_gives_way_to_the_same_player_s_last_good_one() {
    let computer = Computer::new();
    computer.play().score(1).enter("SaveGame 1").score(2).quit();
    computer.play().score(70).enter("SaveGame 2").quit();
    computer.start(Flags::default(), StartMode::Latest(Some(Line::Slot(Some(1))))).unwrap().score(3).quit();
    damage(&computer.timeline().entries().pop().unwrap().file);
    let mut play = computer.continue_game().unwrap();
    assert!(
        play.notices().contains("left.snapshot: it is damaged: its checksum is wrong. The last good one")
    );
    assert_eq!(play.points(), 2);
}

#[test]
fn trials_of_a_map_are_not_progress() {
    let computer = Computer::new();
    computer.title().enter("open Hall").score(77).quit();
    for _ in 0..2 {
        computer.trial("Hall").ticks(10).score(1).quit();
    }
    assert_eq!(computer.continue_game().unwrap().points(), 77);

    // A snapshot that someone else has sent is not progress either.
    let sent = computer.path("sent.snapshot");
    write_file(&sent, &Computer::new().play().score(4).session.game.snapshot().unwrap()).unwrap();
    computer.resume(&sent).unwrap().ticks(10).quit();
    assert_eq!(computer.continue_game().unwrap().points(), 77);
}

#[test]
fn a_moment_that_needs_an_absent_mod_names_it_and_stays_whole() {
    let mut computer = Computer { has_mod: true, ..Computer::new() };
    computer.play().enter("call Player.Spawn Pets.Pet").score(42).quit();
    computer.has_mod = false;
    let refusal = computer.continue_game().err().unwrap().to_string();
    assert!(
        refusal.contains(&format!(
            "it needs the mod {}",
            computer.path("pets").canonicalize().unwrap().display()
        )),
        "{refusal}"
    );

    // The player may go on without the mod, but Continue does not come back to that world.
    let mut play = computer.resume(&computer.timeline().entries().pop().unwrap().file).unwrap();
    assert!(play.notices().contains("(Pets.Pet), so Continue will not come back here"));
    play.score(43).enter("SaveGame 0").quit();
    computer.has_mod = true;
    let mut play = computer.continue_game().unwrap();
    assert_eq!((play.points(), play.session.game.watch("Pet.Name").unwrap().len()), (42, 1));
}

#[test]
fn a_damaged_mod_does_not_cost_any_progress() {
    let mut computer = Computer::new();
    computer.play().score(8).quit();
    write_file(&computer.path("pets/Rooms.u"), b"torn").unwrap();
    computer.has_mod = true;
    assert!(computer.continue_game().err().unwrap().to_string().contains("Rooms.u: not an Unreal package"));
    computer.play().quit();
    computer.has_mod = false;
    assert_eq!(computer.continue_game().unwrap().points(), 8);
}

#[test]
fn a_quick_load_is_exact_can_be_undone_and_passes_over_damage() {
    let computer = Computer::new();
    let mut play = computer.play();
    assert_eq!(play.command(HostCommand::QuickLoad).unwrap(), "Not loaded: there is no quick save");
    let [first, second] = [40, 20].map(|ticks| {
        let hash = play.walk(ticks);
        assert_eq!((play.command(HostCommand::QuickSave), play.notices()), (None, "Quick saved".to_owned()));
        hash
    });
    let latest = play.score(9).walk(30);
    play.command(HostCommand::QuickLoad);
    assert_eq!(play.session.game.state_hash(), second);
    play.ticks(20).command(HostCommand::Undo);
    assert_eq!(play.session.game.state_hash(), latest);

    damage(&computer.timeline().quick_saves(None)[0].file);
    assert!(play.command(HostCommand::QuickLoad).unwrap().ends_with("An earlier one was loaded"));
    assert_eq!(play.session.game.state_hash(), first);
    // The moment before the quick load is on the disk too, for a player who quits before noticing the mistake.
    play.quit();
    assert!(
        computer
            .timeline()
            .entries()
            .iter()
            .any(|entry| entry.intact_header().is_some() && computer.points_in(entry) == 9)
    );
}

#[test]
fn the_title_screen_is_never_a_quick_save() {
    let computer = Computer::new();
    computer.play().score(7).command(HostCommand::QuickSave);
    let mut play = computer.title();
    for _ in 0..2 {
        assert_eq!(play.command(HostCommand::QuickSave).unwrap(), "Not saved: this is the title screen");
    }
    play.command(HostCommand::QuickLoad);
    assert_eq!(play.points(), 7);
}

#[test]
fn each_slot_has_its_own_quick_save_and_its_own_line() {
    let computer = Computer::new();
    let mut play = computer.play();
    play.enter("SaveGame 1").score(11).command(HostCommand::QuickSave);
    play.score(12).enter("open Title").enter("open Barn").enter("SaveGame 2").score(21);
    assert_eq!(play.command(HostCommand::QuickLoad).unwrap(), "Not loaded: there is no quick save");
    play.quit();
    let [first, latest] = [Some(Line::Slot(Some(1))), None]
        .map(|line| computer.start(Flags::default(), StartMode::Latest(line)));
    let [mut first, mut latest] = [first.unwrap(), latest.unwrap()];
    assert_eq!([first.points(), latest.points()], [12, 21]);
    first.command(HostCommand::QuickLoad);
    assert_eq!(first.points(), 11);
}

#[test]
fn a_key_that_was_down_on_leaving_is_not_down_on_continuing() {
    let computer = Computer::new();
    let mut play = computer.play();
    play.input(InputEvent::Press(Key::from_name("Up").unwrap()));
    play.ticks(10).quit();
    assert_eq!(
        computer.continue_game().unwrap().ticks(30).session.game.report().player.unwrap().location.x,
        40.0
    );
}

#[test]
fn two_copies_number_their_moments_apart() {
    let computer = Computer::new();
    let mut copies = [computer.play(), computer.play()];
    for points in 0..20 {
        copies[points as usize % 2].score(points).command(HostCommand::QuickSave);
    }
    drop(copies);
    let mut kept: Vec<i32> =
        computer.timeline().quick_saves(None).iter().map(|entry| computer.points_in(entry)).collect();
    kept.sort();
    assert_eq!(kept, Vec::from_iter(0..20));
}

#[test]
fn thinning_keeps_to_its_budget_and_spares_what_matters() {
    let computer = Computer::new();
    computer.trial("Hall").ticks(10).quit();
    let mut play = computer.play();
    play.score(1).command(HostCommand::QuickSave);
    play.notices();
    let moment = play.session.game.moment().unwrap();
    let mut timeline = computer.timeline();
    let add = |timeline: &Timeline| {
        timeline
            .add(timeline.new_header(MomentKind::Timed, &moment, &play.install), &moment.snapshot)
            .unwrap()
    };
    timeline.budget.moments = 12;
    for _ in 0..120 {
        _ = add(&timeline);
    }
    let timed = |entry: &Entry| entry.intact_header().unwrap().kind == MomentKind::Timed;
    let numbers: Vec<u64> = timeline.entries().into_iter().filter(timed).map(|entry| entry.number).collect();
    let gaps: Vec<u64> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(numbers.len() == 13 && gaps[0] > 10 && gaps[9..] == [1, 1, 1], "{numbers:?}");

    timeline.budget.bytes = 0;
    add(&timeline);
    let kinds: Vec<_> = computer.headers().iter().map(|header| (header.kind, header.is_trial)).collect();
    let spared = [
        (MomentKind::Save, true),
        (MomentKind::Left, true),
        (MomentKind::Entry, false),
        (MomentKind::Quick, false),
        (MomentKind::Timed, false),
    ];
    assert_eq!(kinds, spared);
    assert!(timeline.entries().iter().all(|entry| computer.points_in(entry) <= 1));
}
