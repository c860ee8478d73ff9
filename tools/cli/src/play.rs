//! `wandwork play`

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use wandwork_engine::{InputEvent, MessageKind};
use wandwork_platform::{Desktop, Playable, Step};
use wandwork_world::Frame;

use crate::session::{Flags, Rate, Session};
use crate::{game, output, tour};

/// Plays a game in a window (the default)
#[derive(clap::Args)]
pub(crate) struct Args {
    /// An install folder, a disc image, or `demo`
    #[arg(default_value = game::DEMO)]
    pub game: PathBuf,
    #[command(flatten)]
    pub flags: Flags,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let install = args.flags.open(&args.game)?;
    let desktop = match Desktop::connect() {
        Ok(desktop) => desktop,
        // The tour would say nothing about another game, map or input.
        Err(error)
            if args.game == Path::new(game::DEMO)
                && args.flags.map.is_none()
                && [&args.flags.input, &args.flags.record, &args.flags.replay] == [&None; 3] =>
        {
            output::note(format!("note: {error}; running `wandwork tour` instead"));
            return tour::run(tour::Args::default());
        }
        Err(error) => bail!("{error}; `wandwork simulate` plays without one"),
    };
    let mut playing = Playing { session: Session::start(install, &args.flags)?, flags: &args.flags };
    let step = match args.flags.rate() {
        _ if let Some(seconds) = playing.session.tape.next_step() => Step::Fixed(seconds as f32),
        Rate::Fixed(hz) => Step::Fixed(hz.recip() as f32),
        Rate::Variable => Step::Variable,
    };
    playing.show_messages();
    desktop.play(&mut playing, "Wandwork", step)?;
    playing.session.finish()
}

struct Playing<'a> {
    session: Session,
    flags: &'a Flags,
}

impl Playing<'_> {
    fn show_messages(&mut self) {
        let messages = self.session.game.take_messages().into_iter();
        for message in messages {
            match message.kind {
                MessageKind::Log if !self.flags.log => {}
                // A closed pipe is no reason to end a game that someone is playing.
                MessageKind::Log | MessageKind::Event => _ = output::print_line(&message.text),
                _ => output::note_lines(message),
            }
        }
    }
}

impl Playable for Playing<'_> {
    fn input(&mut self, event: InputEvent) {
        if self.flags.replay.is_none() {
            self.session.game.input(event);
        }
    }

    fn tick(&mut self, seconds: f32) -> ControlFlow<()> {
        self.session.tick(seconds.into());
        self.show_messages();
        let is_over = self.session.is_over(self.flags.seconds.unwrap_or(f64::INFINITY));
        if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn frame(&mut self) -> Frame {
        self.session.game.frame()
    }
}
