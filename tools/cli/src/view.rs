//! `wandwork view`

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use glam::Vec3;
use wandwork_engine::{InputEvent, Key, Viewer};
use wandwork_package::Rotator;
use wandwork_platform::{Playable, TimeStep};
use wandwork_render::write_png;
use wandwork_world::{Camera, EmitterSource, Frame};

use crate::look::LookFlags;
use crate::overwriting::{self, FileKind};
use crate::{game, output};

pub(crate) const STEP: f32 = 1.0 / 60.0;
/// A picture is taken after this many ticks, by when particles have spread.
pub(crate) const SETTLING_TICKS: u32 = 60;
/// The camera's speed, in units a second.
const SPEED: f32 = 400.0;
const SHIFT_SPEED_FACTOR: f32 = 5.0;
/// The turn for each count of the mouse, at 65,536 to a full turn.
const MOUSE_TURN: f32 = 24.0;
/// The turn for each second that a turning key is held.
const KEY_TURN: f32 = 20_000.0;
const STRAIGHT_UP: i32 = 16_384;

/// Flies through a level without running its scripts
#[derive(clap::Args)]
#[command(
    after_help = "Keys: W A S D or the arrows fly, the mouse turns, Space and Ctrl rise and sink, Shift \
                        hurries, Tab goes to the next player start, P prints the camera, Escape ends."
)]
pub(crate) struct Args {
    /// A game's folder, disc image or zip, or `demo`
    #[arg(default_value = game::DEMO)]
    game: PathBuf,
    #[command(flatten)]
    choice: game::Choice,
    /// A map's name or path [default: the game's first map]
    #[arg(long)]
    map: Option<String>,
    /// Begin at this player start, counted from 0
    #[arg(long, value_name = "N")]
    start: Option<usize>,
    /// Begin here instead; a turn is 65536
    #[arg(long, value_name = "X,Y,Z,PITCH,YAW", value_parser = camera, allow_hyphen_values = true, conflicts_with = "start")]
    camera: Option<Camera>,
    /// Open no window, and save what the camera sees after one second
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// The screenshot's size
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720", requires = "screenshot")]
    size: (u32, u32),
    #[command(flatten)]
    look: LookFlags,
}

pub(crate) fn size(text: &str) -> Result<(u32, u32), &'static str> {
    let sides = text.split_once('x').and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    sides.ok_or("expected a size such as 1280x720")
}

fn camera(text: &str) -> Result<Camera, &'static str> {
    let numbers: Option<Vec<f32>> = text
        .split(',')
        .map(|part| part.trim().parse().ok().filter(|number: &f32| number.is_finite()))
        .collect();
    let Some(&[x, y, z, pitch, yaw]) = numbers.as_deref() else {
        return Err("expected five numbers with commas between");
    };
    Ok(Camera {
        location: Vec3::new(x, y, z),
        rotation: Rotator::new(pitch as i32, yaw as i32, 0),
        ..Camera::default()
    })
}

/// The flag that brings `view` to a camera's place and direction.
pub(crate) fn camera_flag(camera: &Camera) -> String {
    let Camera { location: Vec3 { x, y, z }, rotation: Rotator { pitch, yaw, .. }, .. } = camera;
    format!("--camera {x:.0},{y:.0},{z:.0},{pitch},{yaw}")
}

fn camera_without_a_start(viewer: &mut Viewer) -> Camera {
    let found = viewer.opening_camera();
    let (lacks, camera) = (if found.is_some() { "" } else { " and no floor" }, found.unwrap_or_default());
    output::note(format!(
        "note: the map has no player start{lacks}, so the view is from {}",
        camera_flag(&camera)
    ));
    camera
}

pub(crate) fn run(args: Args) -> Result<()> {
    overwriting::check(&[(args.screenshot.as_deref(), FileKind::Png)], &[])?;
    let mut viewer = Viewer::open(args.choice.open(&args.game)?.0, args.map.as_deref())?;
    let starts = viewer.starts();
    let camera = match args.start {
        Some(number) => *starts
            .get(number)
            .with_context(|| format!("there is no start {number}: the map has {}", starts.len()))?,
        None => {
            args.camera.or(starts.first().copied()).unwrap_or_else(|| camera_without_a_start(&mut viewer))
        }
    };
    if viewer.is_solid(camera.location) {
        output::note("note: the camera is in solid space, so it may see nothing");
    }
    let mut fly_camera = FlyCamera {
        viewer,
        camera,
        starts,
        start: args.start.unwrap_or(0),
        held: Vec::new(),
        is_over: false,
    };
    _ = fly_camera.tick(STEP);
    let Some(file) = args.screenshot else {
        let desktop = args.look.desktop().map_err(|error| anyhow!("{error}; --screenshot needs none"))?;
        return Ok(desktop.play(&mut fly_camera, "Wandwork", TimeStep::Fixed(STEP))?);
    };
    for _ in 1..SETTLING_TICKS {
        _ = fly_camera.tick(STEP);
    }
    Ok(write_png(
        &args.look.renderer()?.image(
            &fly_camera.frame(),
            fly_camera.particles(1.0),
            args.size.0,
            args.size.1,
        )?,
        &file,
    )?)
}

struct FlyCamera {
    viewer: Viewer,
    camera: Camera,
    starts: Vec<Camera>,
    start: usize,
    held: Vec<Key>,
    is_over: bool,
}

impl FlyCamera {
    /// An axis made of keys: 1 while a key of `more` is held, -1 for `less`, and 0 for both or neither.
    fn axis(&self, more: &[&str], less: &[&str]) -> f32 {
        let is_held = |names: &[&str]| f32::from(self.held.iter().any(|key| names.contains(&key.name())));
        is_held(more) - is_held(less)
    }

    fn turn(&mut self, up: f32, right: f32) {
        let rotation = (self.camera.rotation + Rotator::new(up as i32, right as i32, 0)).normalized();
        self.camera.rotation = Rotator::new(rotation.pitch.clamp(-STRAIGHT_UP, STRAIGHT_UP), rotation.yaw, 0);
    }

    fn press(&mut self, key: Key) {
        match key.name() {
            "Escape" => self.is_over = true,
            "P" => _ = output::print_line(&camera_flag(&self.camera)),
            "Tab" if !self.starts.is_empty() => {
                self.start = (self.start + 1) % self.starts.len();
                self.camera = Camera { shot: self.camera.shot + 1, ..self.starts[self.start] };
            }
            _ => self.held.push(key),
        }
    }
}

impl Playable for FlyCamera {
    fn input(&mut self, event: InputEvent) {
        match event {
            InputEvent::Press(key) => self.press(key),
            InputEvent::Release(key) => self.held.retain(|&held| held != key),
            InputEvent::Mouse { dx, dy } => self.turn(-dy * MOUSE_TURN, dx * MOUSE_TURN),
            _ => {}
        }
    }

    fn tick(&mut self, seconds: f32) -> ControlFlow<()> {
        self.turn(0.0, self.axis(&["Right"], &["Left"]) * KEY_TURN * seconds);
        let local = Vec3::new(self.axis(&["W", "Up"], &["S", "Down"]), self.axis(&["D"], &["A"]), 0.0);
        let direction = self.camera.rotation.axes() * local + Vec3::Z * self.axis(&["Space"], &["Ctrl"]);
        self.camera.location +=
            direction * SPEED * SHIFT_SPEED_FACTOR.powf(self.axis(&["Shift"], &[])) * seconds;
        self.viewer.tick(seconds, self.camera);
        for message in self.viewer.take_messages() {
            output::note_lines(message);
        }
        if self.is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn frame(&mut self) -> Frame {
        self.viewer.frame()
    }

    fn particles(&mut self, alpha: f32) -> Box<dyn EmitterSource + '_> {
        Box::new(self.viewer.particles(alpha))
    }
}
