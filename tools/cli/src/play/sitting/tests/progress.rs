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
    let seat = Seat::new();
    assert_eq!(seat.go_on().err().unwrap().to_string(), "there is nothing to continue");
    seat.title()
        .enter("open Hall")
        .score(5)
        .enter("SaveGame 0")
        .score(6)
        .enter("open Title")
        .ticks(30)
        .quit();
    // Looking in at the title screen loses nothing either.
    seat.title().ticks(10).quit();

    let mut sitting = seat.go_on().unwrap();
    assert!(sitting.told().starts_with("Continuing from Hall, "));
    assert_eq!((sitting.ticks(90).points(), seat.points_in_slot(0)), (6, 5));
}

#[test]
fn a_moment_is_kept_on_each_occasion() {
    use Kind::*;

    let seat = Seat::new();
    let mut sitting = seat.play();
    sitting.ticks(61 * 60).enter("SaveGame 1").serve(Errand::QuickSave);
    sitting.ticks(10).serve(Errand::QuickLoad);
    sitting.ticks(10).enter("rewind 0.1").enter("open Save1.usa").ticks(4 * 60).serve(Errand::Pause);
    sitting.quit();
    let heads = seat.heads();
    let kinds: Vec<_> = heads.iter().map(|head| head.kind).collect();
    assert_eq!(kinds, [Entry, Timed, Save, Quick, Before, Before, Before, Load, Timed, Left]);
    assert_eq!([heads[1].slot, heads[2].slot], [None, Some(1)]);
    assert_eq!([1, 9].map(|place| heads[place].time_played()), ["0:01:00", "0:01:05"]);
}

#[test]
fn the_moment_of_entering_a_level_does_not_save_again() {
    let seat = Seat::new();
    seat.title().enter("open Hall").score(5).enter("SaveGame 0").quit();
    let entry =
        seat.timeline().entries().into_iter().find(|it| it.whole().unwrap().kind == Kind::Entry).unwrap();
    assert_eq!((seat.resume(&entry.file).unwrap().ticks(90).points(), seat.points_in_slot(0)), (0, 5));
}

#[test]
fn continue_goes_by_number_and_not_by_file_time() {
    let seat = Seat::new();
    let mut sitting = seat.play();
    sitting.score(1).serve(Errand::QuickSave);
    sitting.score(50).quit();
    for (age, entry) in seat.timeline().entries().iter().enumerate() {
        let file = std::fs::File::options().append(true).open(&entry.file).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(1000 * age as u64)).unwrap();
    }
    assert_eq!(seat.go_on().unwrap().points(), 50);
}

#[test]
fn a_save_that_has_no_moment_is_continued_from() {
    let seat = Seat::new();
    seat.play().score(1).enter("SaveGame 0").score(2).enter("SaveGame 0").told();
    std::fs::remove_file(seat.timeline().entries().pop().unwrap().file).unwrap();
    assert_eq!(seat.go_on().unwrap().points(), 2);

    // Saving and leaving in one action.
    seat.go_on().unwrap().ticks(1).enter("set Player.Points 3").enter("open Title | SaveGame 0").quit();
    assert_eq!(seat.go_on().unwrap().points(), 3);
}

#[test]
fn a_damaged_moment_gives_way_to_the_same_player_s_last_good_one() {
    let seat = Seat::new();
    seat.play().score(1).enter("SaveGame 1").score(2).quit();
    seat.play().score(70).enter("SaveGame 2").quit();
    seat.start(Flags::default(), Start::Latest(Some(Line::Slot(Some(1))))).unwrap().score(3).quit();
    damage(&seat.timeline().entries().pop().unwrap().file);
    let mut sitting = seat.go_on().unwrap();
    assert!(
        sitting.told().contains("left.snapshot: it is damaged: its checksum is wrong. The last good one")
    );
    assert_eq!(sitting.points(), 2);
}

#[test]
fn trials_of_a_map_are_not_progress() {
    let seat = Seat::new();
    seat.title().enter("open Hall").score(77).quit();
    for _ in 0..2 {
        seat.trial("Hall").ticks(10).score(1).quit();
    }
    assert_eq!(seat.go_on().unwrap().points(), 77);

    // Nor is a snapshot that someone else has sent.
    let sent = seat.path("sent.snapshot");
    write_file(&sent, &Seat::new().play().score(4).session.game.snapshot().unwrap()).unwrap();
    seat.resume(&sent).unwrap().ticks(10).quit();
    assert_eq!(seat.go_on().unwrap().points(), 77);
}

#[test]
fn a_moment_that_needs_an_absent_mod_names_it_and_stays_whole() {
    let mut seat = Seat { has_mod: true, ..Seat::new() };
    seat.play().enter("call Player.Spawn Pets.Pet").score(42).quit();
    seat.has_mod = false;
    let refusal = seat.go_on().err().unwrap().to_string();
    assert!(
        refusal
            .contains(&format!("it needs the mod {}", seat.path("pets").canonicalize().unwrap().display())),
        "{refusal}"
    );

    // Its player may go on without the mod, but that world is not what Continue gives.
    let mut sitting = seat.resume(&seat.timeline().entries().pop().unwrap().file).unwrap();
    assert!(sitting.told().contains("(Pets.Pet), so Continue will not come back here"));
    sitting.score(43).enter("SaveGame 0").quit();
    seat.has_mod = true;
    let mut sitting = seat.go_on().unwrap();
    assert_eq!((sitting.points(), sitting.session.game.watch("Pet.Name").unwrap().len()), (42, 1));
}

#[test]
fn a_damaged_mod_guts_no_moment() {
    let mut seat = Seat::new();
    seat.play().score(8).quit();
    write_file(&seat.path("pets/Rooms.u"), b"torn").unwrap();
    seat.has_mod = true;
    assert!(seat.go_on().err().unwrap().to_string().contains("Rooms.u: not an Unreal package"));
    seat.play().quit();
    seat.has_mod = false;
    assert_eq!(seat.go_on().unwrap().points(), 8);
}

#[test]
fn a_quick_load_is_exact_can_be_undone_and_passes_over_damage() {
    let seat = Seat::new();
    let mut sitting = seat.play();
    assert_eq!(sitting.serve(Errand::QuickLoad).unwrap(), "Not loaded: there is no quick save");
    let [first, second] = [40, 20].map(|ticks| {
        let hash = sitting.walk(ticks);
        assert_eq!((sitting.serve(Errand::QuickSave), sitting.told()), (None, "Quick saved".to_owned()));
        hash
    });
    let latest = sitting.score(9).walk(30);
    sitting.serve(Errand::QuickLoad);
    assert_eq!(sitting.session.game.state_hash(), second);
    sitting.ticks(20).serve(Errand::Undo);
    assert_eq!(sitting.session.game.state_hash(), latest);

    damage(&seat.timeline().quick_saves(None)[0].file);
    assert!(sitting.serve(Errand::QuickLoad).unwrap().ends_with("An earlier one was loaded"));
    assert_eq!(sitting.session.game.state_hash(), first);
    // What was left is on the disk too, for one who quits before they notice.
    sitting.quit();
    assert!(
        seat.timeline().entries().iter().any(|entry| entry.whole().is_some() && seat.points_in(entry) == 9)
    );
}

#[test]
fn the_title_screen_is_never_a_quick_save() {
    let seat = Seat::new();
    seat.play().score(7).serve(Errand::QuickSave);
    let mut sitting = seat.title();
    for _ in 0..2 {
        assert_eq!(sitting.serve(Errand::QuickSave).unwrap(), "Not saved: this is the title screen");
    }
    sitting.serve(Errand::QuickLoad);
    assert_eq!(sitting.points(), 7);
}

#[test]
fn each_slot_has_its_own_quick_save_and_its_own_line() {
    let seat = Seat::new();
    let mut sitting = seat.play();
    sitting.enter("SaveGame 1").score(11).serve(Errand::QuickSave);
    sitting.score(12).enter("open Title").enter("open Barn").enter("SaveGame 2").score(21);
    assert_eq!(sitting.serve(Errand::QuickLoad).unwrap(), "Not loaded: there is no quick save");
    sitting.quit();
    let [first, latest] =
        [Some(Line::Slot(Some(1))), None].map(|line| seat.start(Flags::default(), Start::Latest(line)));
    let [mut first, mut latest] = [first.unwrap(), latest.unwrap()];
    assert_eq!([first.points(), latest.points()], [12, 21]);
    first.serve(Errand::QuickLoad);
    assert_eq!(first.points(), 11);
}

#[test]
fn a_key_that_was_down_on_leaving_is_not_down_on_continuing() {
    let seat = Seat::new();
    let mut sitting = seat.play();
    sitting.input(InputEvent::Press(Key::from_name("Up").unwrap()));
    sitting.ticks(10).quit();
    assert_eq!(seat.go_on().unwrap().ticks(30).session.game.report().player.unwrap().location.x, 40.0);
}

#[test]
fn two_copies_number_their_moments_apart() {
    let seat = Seat::new();
    let mut copies = [seat.play(), seat.play()];
    for points in 0..20 {
        copies[points as usize % 2].score(points).serve(Errand::QuickSave);
    }
    drop(copies);
    let mut kept: Vec<i32> =
        seat.timeline().quick_saves(None).iter().map(|entry| seat.points_in(entry)).collect();
    kept.sort();
    assert_eq!(kept, Vec::from_iter(0..20));
}

#[test]
fn thinning_keeps_to_its_budget_and_spares_what_matters() {
    let seat = Seat::new();
    seat.trial("Hall").ticks(10).quit();
    let mut sitting = seat.play();
    sitting.score(1).serve(Errand::QuickSave);
    sitting.told();
    let (moment, mut timeline) = (sitting.session.game.moment().unwrap(), seat.timeline());
    let add = |timeline: &Timeline| {
        timeline.add(timeline.head(Kind::Timed, &moment, &sitting.install), &moment.snapshot).unwrap()
    };
    timeline.budget.moments = 12;
    (0..120).for_each(|_| _ = add(&timeline));
    let timed = |entry: &Entry| entry.whole().unwrap().kind == Kind::Timed;
    let numbers: Vec<u64> = timeline.entries().into_iter().filter(timed).map(|entry| entry.number).collect();
    let gaps: Vec<u64> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(numbers.len() == 13 && gaps[0] > 10 && gaps[9..] == [1, 1, 1], "{numbers:?}");

    timeline.budget.bytes = 0;
    add(&timeline);
    let kinds: Vec<_> = seat.heads().iter().map(|head| (head.kind, head.is_trial)).collect();
    let spared = [
        (Kind::Save, true),
        (Kind::Left, true),
        (Kind::Entry, false),
        (Kind::Quick, false),
        (Kind::Timed, false),
    ];
    assert_eq!(kinds, spared);
    assert!(timeline.entries().iter().all(|entry| seat.points_in(entry) <= 1));
}
