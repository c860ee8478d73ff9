//! The engineer's overlay: live figures, pause and single step, a free camera, collision shapes and an inspector.
//!
//! The overlay only reads the game, so a game runs the same with it as without it.

mod camera;
mod frame_times;
mod panel;

use std::time::{Duration, Instant};

use egui::{Color32, Pos2, Rect};
use glam::{Vec2, Vec3};
use wandwork_engine::Game;
use wandwork_engine::debug::{Inspection, Outline, Profile};
use wandwork_render::Screen;
use wandwork_world::{Camera, Frame, View};
use winit::event::{MouseButton, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use self::camera::FreeCamera;
pub(crate) use self::frame_times::Work;
use self::frame_times::{FrameFigures, FrameTimes};

const PROFILE_INTERVAL: Duration = Duration::from_millis(500);
/// Collision shapes are drawn up to this many units from the camera.
const SHAPES_RADIUS: f32 = 1536.0;
/// A line is cut off this far in front of the eye.
const NEAR: f32 = 8.0;

#[derive(Default)]
pub(crate) struct Overlay {
    pub(crate) is_open: bool,
    is_paused: bool,
    wants_step: bool,
    shows_shapes: bool,
    free_camera: Option<FreeCamera>,
    /// The profile of the last half second in which the game ticked.
    profile: Profile,
    /// When the profile that is being measured began.
    timing_since: Option<Instant>,
    frame_times: FrameTimes,
    /// The figures of the last half second's frames.
    frame_figures: FrameFigures,
    lacks_timestamps: bool,
    last_update: Option<Instant>,
    /// The camera of the last frame.
    camera: Camera,
    /// The factor by which the player's setting widens that camera's field of view.
    widening: f32,
    outlines: Vec<Outline>,
    /// The direction from the camera through the cursor, unless the cursor is over a panel.
    ray: Option<Vec3>,
    /// The actor that was clicked, which stays in the inspector.
    pinned: Option<String>,
    was_clicked: bool,
    inspected: Option<Inspection>,
    filter: String,
    is_typing: bool,
}

impl Overlay {
    pub(crate) fn toggle(&mut self, game: Option<&mut Game>) {
        let Some(game) = game else { return };
        *self = Self { is_open: !self.is_open, shows_shapes: self.shows_shapes, ..Self::default() };
        if self.is_open { game.start_profile(0) } else { _ = game.finish_profile() }
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Whether one tick has been asked for since the last call.
    pub(crate) fn take_step(&mut self) -> bool {
        std::mem::take(&mut self.wants_step)
    }

    /// The time at which some work starts, for [`add_work`](Self::add_work). A closed overlay reads no clock.
    pub(crate) fn start_work(&self) -> Option<Instant> {
        self.is_open.then(Instant::now)
    }

    pub(crate) fn add_work(&mut self, work: Work, started: Option<Instant>) {
        if let Some(started) = started {
            self.frame_times.add_work(work, started.elapsed());
        }
    }

    /// Counts a frame that `screen` has shown. `ui_time` is what it took to lay out and paint egui.
    pub(crate) fn add_frame(&mut self, screen: &mut Screen, ui_time: Duration) {
        screen.set_measuring(self.is_open);
        if self.is_open {
            self.lacks_timestamps = !screen.has_timestamps();
            self.frame_times.add_work(Work::Overlay, ui_time);
            self.frame_times.add_frame(Instant::now(), screen.take_costs());
        }
    }

    fn step(&mut self) {
        self.is_paused = true;
        self.wants_step = true;
    }

    fn toggle_free_camera(&mut self) {
        self.free_camera = self.free_camera.is_none().then(|| FreeCamera::new(self.camera));
    }

    /// Handles an event, and returns whether it is kept from the game. A key that `closes` the overlay is always passed
    /// on, even while the player types in the filter.
    pub(crate) fn consumes(&mut self, event: &WindowEvent, closes: impl Fn(KeyCode) -> bool) -> bool {
        match event {
            _ if !self.is_open => false,
            WindowEvent::KeyboardInput { event, .. } => {
                let PhysicalKey::Code(code) = event.physical_key else { return false };
                let is_down = event.state.is_pressed();
                match code {
                    KeyCode::F1 if is_down => self.is_paused ^= !event.repeat,
                    KeyCode::F2 if is_down => self.step(),
                    KeyCode::F4 if is_down && !event.repeat => self.toggle_free_camera(),
                    KeyCode::F7 if is_down => self.shows_shapes ^= !event.repeat,
                    _ if self.is_typing => return !closes(code),
                    // Every release is passed on, since the game may have seen the press.
                    _ => {
                        return self
                            .free_camera
                            .as_mut()
                            .is_some_and(|free_camera| free_camera.key(code, is_down))
                            && is_down;
                    }
                }
                true
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.was_clicked |= state.is_pressed() && *button == MouseButton::Left && self.ray.is_some();
                true
            }
            WindowEvent::MouseWheel { .. } | WindowEvent::CursorMoved { .. } => true,
            _ => false,
        }
    }

    /// Asks the game what is to be shown, and puts the free camera in the frame.
    pub(crate) fn update(&mut self, game: Option<&mut Game>, frame: &mut Frame, field_of_view: f32) {
        let Some(game) = game.filter(|_| self.is_open) else { return };
        let now = Instant::now();
        let seconds = self.last_update.replace(now).map_or(0.0, |last| (now - last).as_secs_f32());
        if let Some(free_camera) = &mut self.free_camera {
            frame.camera = free_camera.fly(seconds);
            // Coronas were placed for the game's own camera.
            frame.coronas.clear();
        }
        self.camera = frame.camera;
        self.widening = (field_of_view / 2.0).to_radians().tan();
        let interval = now - *self.timing_since.get_or_insert(now);
        if interval >= PROFILE_INTERVAL {
            let profile = game.finish_profile();
            game.start_profile(0);
            if profile.ticks > 0 {
                self.profile = profile;
            }
            self.timing_since = Some(now);
            self.frame_figures = self.frame_times.finish(interval);
        }
        self.outlines =
            if self.shows_shapes { game.outlines(self.camera.location, SHAPES_RADIUS) } else { Vec::new() };
        let pointed = self.ray.and_then(|ray| game.actor_along(self.camera.location, ray));
        if std::mem::take(&mut self.was_clicked) {
            self.pinned.clone_from(&pointed);
        }
        self.inspected = self.pinned.as_ref().or(pointed.as_ref()).and_then(|name| game.inspect(name).ok());
    }

    pub(crate) fn show(&mut self, ui: &mut egui::Ui) {
        if !self.is_open {
            return;
        }
        let screen = ui.max_rect();
        let view = self.camera.view(screen.aspect_ratio()).widened(self.widening);
        for outline in &self.outlines {
            let colour = if outline.blocks { Color32::LIGHT_GREEN } else { Color32::LIGHT_BLUE };
            draw(ui, &view, outline, 1.0, if outline.is_awake { colour } else { colour.gamma_multiply(0.6) });
        }
        if let Some(found) = &self.inspected {
            draw(ui, &view, &found.outline, 2.0, Color32::YELLOW);
        }

        let panels = self.show_panels(ui.ctx(), screen);
        let (pointer, turn) = ui.input(|input| {
            let pointer = &input.pointer;
            (pointer.hover_pos(), if pointer.secondary_down() { pointer.delta() } else { egui::Vec2::ZERO })
        });
        if let Some(free_camera) = &mut self.free_camera {
            free_camera.turn(turn.x, turn.y);
        }
        let pointer = pointer.filter(|&at| !panels.iter().any(|panel| panel.contains(at)));
        self.ray = pointer.and_then(|at| ray_through(&view, &self.camera, screen, at));
    }
}

fn draw(ui: &egui::Ui, view: &View, outline: &Outline, width: f32, colour: Color32) {
    let screen = ui.max_rect();
    for ends in outline.lines.iter().filter_map(|&line| project(view, line)) {
        ui.painter()
            .line_segment(ends.map(|end| screen.lerp_inside(egui::vec2(end.x, end.y))), (width, colour));
    }
}

/// Projects the part of a line that is in front of the eye. Each coordinate goes from 0 to 1, across and down the
/// screen.
fn project(view: &View, [a, b]: [Vec3; 2]) -> Option<[Vec2; 2]> {
    let depth = |point: Vec3| (point - view.eye()).dot(view.forward()) - NEAR;
    let (near, far) = if depth(a) < depth(b) { (a, b) } else { (b, a) };
    let hidden = if depth(near) < 0.0 { depth(near) / (depth(near) - depth(far)) } else { 0.0 };
    if depth(far) > 0.0 { Some([view.project(near.lerp(far, hidden))?, view.project(far)?]) } else { None }
}

fn ray_through(view: &View, camera: &Camera, screen: Rect, at: Pos2) -> Option<Vec3> {
    let axes = camera.rotation.axes();
    // Projecting a point that is equally far forward, right and up gives the scale of each screen axis.
    let scale = view.project(view.eye() + axes * Vec3::splat(100.0))? - 0.5;
    let wanted = (at - screen.center()) / screen.size();
    Some(axes * Vec3::new(1.0, wanted.x / scale.x, wanted.y / scale.y))
}

#[test]
fn the_ray_through_a_point_s_picture_leads_to_it() {
    let rotation = wandwork_package::Rotator::new(-3000, 9000, 500);
    let camera = Camera { location: Vec3::new(10.0, -20.0, 30.0), rotation, ..Camera::default() };
    let screen = Rect::from_min_size(Pos2::ZERO, egui::vec2(1600.0, 900.0));
    let point = Vec3::new(200.0, 400.0, -150.0);
    let view = camera.view(screen.aspect_ratio()).widened(1.2);
    // The line's other end is behind the eye, so only this one keeps its place.
    let [_, shown] = project(&view, [camera.location - rotation.forward() * 50.0, point]).unwrap();
    let ray = ray_through(&view, &camera, screen, screen.lerp_inside(egui::vec2(shown.x, shown.y))).unwrap();
    assert!(ray.normalize().abs_diff_eq((point - camera.location).normalize(), 1e-3), "{ray}");
}
