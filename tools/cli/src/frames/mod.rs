//! `profile --draw` and `profile --tour`: what a run's frames cost, and which views of a map cost most.

mod report;
mod run;
mod sample;
mod tour;

use std::sync::Arc;

use anyhow::{Context, Result};
use wandwork_engine::Game;
use wandwork_package::Install;

pub(crate) use self::report::Findings;
use self::run::Run;
use self::sample::{Bench, Rank};
use crate::look::LookFlags;
use crate::view;

/// The page shows this many rows of each list, which fill three rows of three.
const PICTURES: usize = 9;

/// The flags with which `profile` measures drawing.
#[derive(clap::Args)]
#[group(skip)]
#[command(group(clap::ArgGroup::new("drawing").args(["draw", "tour"]).multiple(true)))]
pub(crate) struct DrawingFlags {
    /// Also draw a frame after every tick, and measure it; needs a GPU or a software driver
    #[arg(long)]
    draw: bool,
    /// Also look four ways from places all over the map, and report the worst views; needs the same
    #[arg(long)]
    tour: bool,
    /// The most places that the tour visits
    #[arg(long, value_name = "N", default_value_t = 48, value_parser = clap::value_parser!(u16).range(1..=4096), requires = "tour")]
    places: u16,
    /// What makes a frame or a view worse than another
    #[arg(long, value_enum, default_value_t, requires = "drawing")]
    rank: Rank,
    /// The size at which frames and views are drawn
    #[arg(long, value_name = "WxH", value_parser = view::size, default_value = "640x360", requires = "drawing")]
    size: (u32, u32),
    #[command(flatten)]
    look: LookFlags,
}

/// The measuring of drawing, from before a run's first tick until after its last.
pub(crate) struct Drawing {
    bench: Bench,
    run: Option<Run>,
    tour_places: Option<usize>,
    /// The map that the run began in, and the name or path by which `view` opens it.
    first_map: (String, String),
}

impl Drawing {
    /// Opens the GPU, or returns `None` if the flags ask for no drawing. `map` is the value of `--map`.
    pub(crate) fn start(flags: &DrawingFlags, game: &Game, map: Option<&str>) -> Result<Option<Self>> {
        if !flags.draw && !flags.tour {
            return Ok(None);
        }
        Ok(Some(Self {
            bench: Bench::new(flags.size, flags.rank, flags.look).context("drawing cannot be measured")?,
            run: flags.draw.then(Run::default),
            tour_places: flags.tour.then_some(flags.places.into()),
            first_map: (game.map().to_owned(), map.unwrap_or(game.map()).to_owned()),
        }))
    }

    /// Draws and measures the frame of tick number `tick`, if the run's frames are wanted.
    pub(crate) fn after_tick(&mut self, game: &Game, tick: u64) -> Result<()> {
        let (name, as_given) = &self.first_map;
        let map = if game.map() == name { as_given } else { game.map() };
        self.run.as_mut().map_or(Ok(()), |run| run.add_frame(&mut self.bench, game, map, tick))
    }

    /// Makes the tour if one is wanted. With `has_page`, the worst rows of each list get a picture.
    pub(crate) fn finish(mut self, install: Arc<Install>, has_page: bool) -> Result<Vec<Findings>> {
        let pictures = if has_page { PICTURES } else { 0 };
        let run = self.run.map(|run| run.finish(&mut self.bench, pictures));
        let tour = self
            .tour_places
            .map(|places| tour::tour(&mut self.bench, install, &self.first_map.1, places, pictures));
        run.into_iter().chain(tour).collect()
    }
}
