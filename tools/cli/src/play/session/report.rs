//! How a play session writes a bug report.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use anyhow::{Context, Result};
use wandwork_engine::Game;
use wandwork_render::{Renderer, encode_png};

use super::PlaySession;
use crate::bug_report::BugReport;
use crate::play::log;
use crate::timeline;

const PICTURE_SIZE: [u32; 2] = [960, 540];

impl PlaySession {
    /// Writes a bug report, and returns a message with its path. After a crash the game is in mid-tick, so only its
    /// history is relied on.
    pub(super) fn report(&mut self, crash: Option<&str>) -> Result<String> {
        let game = &mut self.session.game;
        let (snapshot, replay) = game.recent_play().context("the game has no snapshot")?;
        let state_hash = crash.is_none().then(|| game.state_hash());
        // Drawing may be the very fault, and a report is worth having without its picture.
        let picture = self.draws_pictures.then(|| catch_unwind(AssertUnwindSafe(|| picture_of(game))));
        let report = BugReport {
            snapshot: snapshot.to_bytes(),
            replay,
            language: self.install.language().to_owned(),
            mods: timeline::mods_of(&self.install).into_iter().map(PathBuf::from).collect(),
            saves: None,
            picture: picture.and_then(|drawn| drawn.ok()?.ok()),
        };
        let about = serde_json::json!({
            "game": self.game.display().to_string(),
            "map": self.map,
            "state_hash": state_hash.map(|hash| format!("{hash:016x}")),
            "crash": crash,
        });
        let own_saves = self.flags.user_folder.iter().map(|folder| folder.join("Save"));
        let saves: Vec<_> = own_saves.chain(self.flags.retail_saves.iter().cloned()).collect();
        let path =
            report.write(&self.home, about, &log::recent(), &self.install, self.flags.profile(), &saves)?;
        Ok(format!("A bug report is in {}", self.last_report.insert(path).display()))
    }
}

fn picture_of(game: &Game) -> Result<Vec<u8>> {
    let [width, height] = PICTURE_SIZE;
    Ok(encode_png(&Renderer::new()?.image(&game.frame(), game.particles(1.0), width, height)?)?)
}
