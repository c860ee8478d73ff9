//! Comforts: ways to make a game easier on its player, which its profile describes. See `docs/comforts.md`.
//!
//! A comfort reads the game, and changes it only by console commands. Replays, the history and bug reports hold those
//! commands, so none of them needs to know of comforts.

use anyhow::{Result, bail};
use serde::{Deserialize, Deserializer};
use wandwork_engine::debug::Condition;
use wandwork_engine::{Game, InputEvent, Key};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Comfort {
    /// The name in `--comfort` and in the settings.
    pub name: String,
    pub label: String,
    /// One sentence for the player.
    pub description: String,
    /// The game is run fast while this holds.
    skip: Option<Test>,
    /// The game is run fast from a press of Jump, for as long as this holds.
    skip_on_jump: Option<Test>,
    #[serde(default)]
    rules: Vec<Rule>,
    #[serde(default)]
    hides_flashes: bool,
}

/// Console commands that run before each tick in which a condition holds. A rule keeps no memory of having run, so it
/// works the same after a rewind or a load.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    when: Test,
    commands: Vec<String>,
}

/// A condition in a profile.
#[derive(Clone, Debug)]
struct Test(Condition);

impl<'de> Deserialize<'de> for Test {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(serde::de::Error::custom)
    }
}

impl Test {
    /// A condition that names an absent variable is false, since the player's class differs from level to level.
    fn holds(&self, game: &mut Game) -> bool {
        game.holds(&self.0).unwrap_or(false)
    }
}

/// The comforts that are switched on in one run.
pub(crate) struct Comforts {
    chosen: Vec<Comfort>,
    /// Whether a comfort is skipping without having been asked.
    skips_unasked: bool,
    is_in_cutscene: bool,
    /// [`Game::jumps`] when the player asked to skip the present cutscene. Going to another time ends the skip.
    asked_at: Option<u32>,
    /// The keys whose presses were kept from the game, so that their releases must be too.
    taken_keys: Vec<Key>,
    /// Whether the last event was a press that was taken. The character that it types follows it.
    has_taken_press: bool,
}

impl Comforts {
    /// Picks comforts by name. Fails on a name that the game does not offer.
    pub(crate) fn choose(offered: &[Comfort], names: &[String]) -> Result<Self> {
        let is_named = |comfort: &Comfort, name: &String| comfort.name.eq_ignore_ascii_case(name);
        if let Some(unknown) = names.iter().find(|name| !offered.iter().any(|it| is_named(it, name))) {
            let lines = offered.iter().map(|it| format!("{} ({})", it.name, it.label));
            let known = Some(lines.collect::<Vec<_>>().join(", ")).filter(|known| !known.is_empty());
            bail!("this game has no comfort {unknown}; it has {}", known.as_deref().unwrap_or("none"));
        }
        let chosen = offered.iter().filter(|comfort| names.iter().any(|name| is_named(comfort, name)));
        Ok(Self {
            chosen: chosen.cloned().collect(),
            skips_unasked: false,
            is_in_cutscene: false,
            asked_at: None,
            taken_keys: Vec::new(),
            has_taken_press: false,
        })
    }

    pub(crate) fn is_skipping(&self) -> bool {
        self.skips_unasked || self.asked_at.is_some()
    }

    pub(crate) fn can_skip(&self) -> bool {
        self.is_in_cutscene && !self.is_skipping()
    }

    pub(crate) fn hides_flashes(&self) -> bool {
        self.chosen.iter().any(|comfort| comfort.hides_flashes)
    }

    /// Finds out whether there is something to skip. The game is only read.
    pub(crate) fn observe(&mut self, game: &mut Game) {
        self.skips_unasked = self.chosen.iter().flat_map(|it| &it.skip).any(|test| test.holds(game));
        self.is_in_cutscene = self.chosen.iter().flat_map(|it| &it.skip_on_jump).any(|test| test.holds(game));
        self.asked_at.take_if(|jumps| !self.is_in_cutscene || *jumps != game.jumps());
    }

    /// Returns whether an event belongs to a request to skip. The game must not get such an event, since its script
    /// may remember a jump until the cutscene is over.
    pub(crate) fn takes(&mut self, event: &InputEvent, game: &mut Game) -> bool {
        let follows_taken_press = std::mem::take(&mut self.has_taken_press);
        match *event {
            InputEvent::Press(key) => {
                self.has_taken_press = self.taken_keys.contains(&key) || self.asks_to_skip(key, game);
                self.has_taken_press
            }
            InputEvent::Release(key) => self.taken_keys.extract_if(.., |taken| *taken == key).count() > 0,
            InputEvent::Typed(_) => follows_taken_press,
            _ => false,
        }
    }

    fn asks_to_skip(&mut self, key: Key, game: &mut Game) -> bool {
        self.observe(game);
        // The game must hear the release of a key that it takes to be down.
        if !self.is_in_cutscene || game.held_keys().contains(&key) || !is_jump(key, game) {
            return false;
        }
        self.asked_at = Some(game.jumps());
        self.taken_keys.push(key);
        true
    }

    /// Runs the commands of each rule that holds. A rule whose command fails is dropped, and the player is told.
    pub(crate) fn apply_rules(&mut self, game: &mut Game) {
        for Comfort { name, rules, .. } in &mut self.chosen {
            rules.retain(|rule| {
                if !rule.when.holds(game) {
                    return true;
                }
                let failure = rule.commands.iter().find_map(|line| Some((line, game.command(line).err()?)));
                if let Some((line, error)) = &failure {
                    game.tell(format!("the comfort {name} does not work in this game: {line}: {error}"));
                }
                failure.is_none()
            });
        }
    }
}

/// Whether the game binds a key to `Jump`, which is a command of the original engine's own player.
fn is_jump(key: Key, game: &mut Game) -> bool {
    let jumps =
        |commands: &str| commands.split('|').any(|command| command.trim().eq_ignore_ascii_case("Jump"));
    game.bindings().iter().any(|(bound, commands)| *bound == key && jumps(commands))
}

#[cfg(test)]
mod tests;
