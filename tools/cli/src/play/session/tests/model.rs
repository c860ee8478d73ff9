//! Random play, against a model of what its players would expect to find again.
//!
//! Each step of play earns a number that no other has, so a number says which state a file holds.

use std::collections::{BTreeMap, HashMap};

use super::*;

const EPISODES: u64 = 100;
const STEPS: usize = 100;
const SLOTS: u32 = 3;

/// A state of the game.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Progress {
    slot: u32,
    points: i32,
    /// Whether the level has the mod's actor.
    has_pet: bool,
}

#[derive(Clone, Default)]
struct Model {
    /// What each slot's save holds.
    saved: BTreeMap<u32, Progress>,
    /// Where each slot's player was last known to be.
    latest: BTreeMap<u32, Progress>,
    /// The slot that was played last.
    last_slot: Option<u32>,
    quick_saves: Vec<Progress>,
}

struct Simulation {
    computer: Computer,
    model: Model,
    play: PlaySession,
    /// The state of the running game, or `None` at the title screen.
    now: Option<Progress>,
    earned: i32,
    random: u64,
    /// What each file that has been opened holds, by its checksum.
    opened: HashMap<u32, (i32, bool)>,
}

fn contents(game: &mut Game) -> (i32, bool) {
    (points(game), game.watch("Pet.Name").is_ok())
}

impl Simulation {
    fn new(seed: u64) -> Self {
        let computer = Computer::new();
        Self {
            play: computer.title(),
            computer,
            model: Model::default(),
            now: None,
            earned: 0,
            random: seed,
            opened: HashMap::new(),
        }
    }

    /// A random number less than `limit`.
    fn random_below(&mut self, limit: u32) -> u32 {
        self.random =
            self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) as u32 % limit
    }

    /// Records the present state as one that Continue must find again.
    fn mark(&mut self) {
        if let Some(now) = self.now {
            self.model.latest.insert(now.slot, now);
            self.model.last_slot = Some(now.slot);
        }
    }

    fn play(&mut self) {
        let Some(now) = &mut self.now else { return };
        self.earned += 1;
        now.points = self.earned;
        if self.computer.has_mod && !now.has_pet {
            now.has_pet = true;
            self.play.enter("call Player.Spawn Pets.Pet");
        }
        self.play.score(self.earned);
    }

    fn save(&mut self) {
        let Some(now) = self.now else { return };
        self.play.enter(&format!("SaveGame {}", now.slot));
        self.model.saved.insert(now.slot, now);
        self.mark();
    }

    fn is_playable(&self, progress: &Progress) -> bool {
        self.computer.has_mod || !progress.has_pet
    }

    fn load(&mut self, slot: u32) {
        let Some(&saved) = self.model.saved.get(&slot) else { return };
        self.mark();
        self.play.enter(&format!("open Save{slot}.usa"));
        if self.is_playable(&saved) {
            self.now = Some(saved);
            return self.mark();
        }
        // Playing a world without its mod is no progress, so the model stays as it is.
        self.play.score(-1).enter("open Title");
        self.now = None;
    }

    fn reload(&mut self) {
        if let Some(now) = self.now {
            self.load(now.slot);
        }
    }

    fn change_slot(&mut self) {
        self.mark();
        self.play.enter("open Title");
        self.now = None;
        let slot = self.random_below(SLOTS);
        if self.model.saved.contains_key(&slot) {
            return self.load(slot);
        }
        self.play.enter("open Barn");
        self.now = Some(Progress { slot, points: 0, has_pet: false });
        self.play();
        self.save();
    }

    fn quick_load(&mut self) {
        let Some(now) = self.now else { return };
        let Some(&quick) = self.model.quick_saves.iter().rfind(|quick| quick.slot == now.slot) else {
            return;
        };
        if self.is_playable(&quick) {
            self.mark();
            self.play.command(HostCommand::QuickLoad);
            self.now = Some(quick);
        }
    }

    /// Starts the program again, with Continue unless that must refuse.
    fn restart(&mut self) {
        let expected = self.model.last_slot.map(|slot| self.model.latest[&slot]);
        self.now = expected.filter(|progress| self.is_playable(progress));
        let continued = self.computer.continue_game();
        assert_eq!(continued.is_ok(), self.now.is_some(), "{:?}", continued.err());
        self.play = continued.unwrap_or_else(|_| self.computer.title());
        self.play.ticks(6);
    }

    /// Leaves the disk as a kill does at some point of a save: the previous save is written, then the slot, then the
    /// moment. Each is renamed into place whole, so the one that was being written is only a draft.
    fn die_while_saving(&mut self) {
        let Some(now) = self.now else { return };
        let files = [".previous.usa", ".usa"]
            .map(|end| self.computer.path(&format!("game/Save/Save{}{end}", now.slot)));
        let before = files.each_ref().map(|file| std::fs::read(file).ok());
        let model = self.model.clone();
        self.save();
        self.play.notices();
        let moment = self.computer.timeline().entries().pop().unwrap().file;
        let written = self.random_below(3) as usize;
        let unwritten = files.into_iter().zip(before).chain([(moment, None)]).skip(written);
        for (file, old) in unwritten {
            let new = std::fs::read(&file).unwrap_or_default();
            std::fs::write(file.with_file_name(format!(".{}.part", self.earned)), &new[..new.len() / 2])
                .unwrap();
            match old {
                Some(old) => std::fs::write(file, old).unwrap(),
                None => _ = std::fs::remove_file(file),
            }
        }
        if written < 2 {
            self.model = model;
        }
        self.restart();
    }

    fn quick_save(&mut self) {
        self.play.command(HostCommand::QuickSave);
        self.model.quick_saves.extend(self.now);
        self.mark();
    }

    fn quit(&mut self, switches_mod: bool) {
        self.mark();
        self.play.quit();
        self.computer.has_mod ^= switches_mod;
        self.restart();
    }

    fn step(&mut self) -> &'static str {
        let (name, act): (_, fn(&mut Self)) = match self.random_below(20) {
            _ if self.now.is_none() && self.random_below(2) == 0 => ("change slot", Self::change_slot),
            0..6 => ("play", Self::play),
            6..9 => ("save", Self::save),
            9 | 10 => ("load", Self::reload),
            11 => ("quick save", Self::quick_save),
            12 => ("quick load", Self::quick_load),
            13 | 14 => ("change slot", Self::change_slot),
            15 | 16 => ("die while saving", Self::die_while_saving),
            17 => ("switch the mod", |it| it.quit(true)),
            _ => ("quit", |it| it.quit(false)),
        };
        act(self);
        name
    }

    /// What a moment or a save holds, with the mod on.
    fn open(&mut self, file: &Path, flags: Flags) -> (i32, bool) {
        let bytes = std::fs::read(file).unwrap();
        // A file that ends with its own checksum would always give the same one.
        *self.opened.entry(crc32fast::hash(&bytes[..bytes.len() - 4])).or_insert_with(|| {
            let had_mod = std::mem::replace(&mut self.computer.has_mod, true);
            let found = contents(&mut self.computer.open_game(flags));
            self.computer.has_mod = had_mod;
            found
        })
    }

    fn open_slot(&mut self, slot: u32) -> (i32, bool) {
        let flags = Flags { map: Some(format!("?load={slot}")), ..Flags::default() };
        self.open(&self.computer.path(&format!("game/Save/Save{slot}.usa")), flags)
    }

    fn open_moment(&mut self, entry: &Entry) -> (i32, bool) {
        self.open(&entry.file, Flags { resume: Some(entry.file.clone()), ..Flags::default() })
    }

    fn check(&mut self, steps_taken: &[&str]) {
        self.play.notices();
        let model = self.model.clone();
        let timeline = self.computer.timeline();
        let entries = timeline.entries();
        let held = |progress: &Progress| (progress.points, progress.has_pet);
        if let Some(now) = self.now {
            assert_eq!(contents(&mut self.play.session.game), held(&now), "{steps_taken:?}");
        }
        for (&slot, saved) in &model.saved {
            assert_eq!(self.open_slot(slot), held(saved), "slot {slot}: {steps_taken:?}");
        }
        for (&slot, latest) in &model.latest {
            let found = match timeline.resume_points(&entries, Some(Line::Slot(Some(slot)))).next().unwrap() {
                crate::timeline::ResumePoint::Moment(entry) => self.open_moment(&entry),
                crate::timeline::ResumePoint::Slot { file, .. } => self.open_slot(file.slot),
            };
            assert_eq!(found, held(latest), "line {slot}: {steps_taken:?}");
        }
        let quick = entries.iter().filter(|entry| entry.intact_header().unwrap().kind == MomentKind::Quick);
        let quick: Vec<_> = quick.map(|entry| self.open_moment(entry)).collect();
        assert_eq!(quick, model.quick_saves.iter().map(held).collect::<Vec<_>>(), "{steps_taken:?}");
    }
}

fn run_episodes(seeds: impl Iterator<Item = u64>) {
    for seed in seeds {
        let mut simulation = Simulation::new(seed);
        let mut steps_taken = Vec::new();
        for _ in 0..STEPS {
            steps_taken.push(simulation.step());
            simulation.check(&steps_taken);
        }
    }
}

#[test]
fn all_progress_can_be_reached_after_each_of_ten_thousand_steps() {
    std::thread::scope(|scope| {
        for half in 0..2 {
            scope.spawn(move || run_episodes((half..EPISODES).step_by(2)));
        }
    });
}
