//! A level to look at, with none of its script run.

mod viewpoints;

use std::sync::Arc;

use wandwork_package::{Install, Rotator};
use wandwork_script::{Message, Obj, Vm};
use wandwork_world::{Camera, EmitterSource, Frame};

pub use self::viewpoints::Viewpoint;
use crate::engine::Engine;
use crate::error::Error;
use crate::extract::{self, Emitters};
use crate::level::variables::{warp_zone, zone};
use crate::level::{ActorSet, LevelState, StoredLevel, Url};
use crate::persistence::{self, find_map, read_map};
use crate::scenery;
use crate::systems::{camera, effects, particles, render_events};

/// A map as it is stored. Its lights, textures and particles move, and nothing else does.
pub struct Viewer(Box<Engine>);

impl std::fmt::Debug for Viewer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Viewer({})", self.0.level.map.package.name())
    }
}

impl Viewer {
    /// Opens a map, which is named as in [`Options::map`](crate::Options::map).
    pub fn open(install: impl Into<Arc<Install>>, map: Option<&str>) -> Result<Self, Error> {
        let install = install.into();
        let mut url = Url::parse(map.or(install.defaults().get("URL", "LocalMap")).unwrap_or_default());
        let package = find_map(&install, &mut url)?;
        let (mut vm, stored) = (Vm::new::<Engine>(install)?, StoredLevel::read(&package)?);
        let (map, actors) = read_map(&mut vm, package, stored, url, false, None)?;
        let mut engine = Engine::new(vm, map);
        engine.level.insert_loaded(&actors);
        persistence::forget_the_editor(&mut engine);
        link_zones(&mut engine.level);
        scenery::build_scene(&mut engine.level);
        Ok(Self(engine))
    }

    /// Returns a camera at each of the map's player starts, facing the start's way with no pitch or roll.
    pub fn starts(&mut self) -> Vec<Camera> {
        let starts = actors_of(&mut self.0.level, "Engine.PlayerStart").into_iter();
        starts
            .map(|start| Camera {
                location: self.0.level.location(start),
                rotation: Rotator::new(0, self.0.level.rotation(start).yaw, 0),
                ..Camera::default()
            })
            .collect()
    }

    /// Advances the lights, textures and particles by `seconds`, as seen from `camera`.
    pub fn tick(&mut self, seconds: f32, camera: Camera) {
        let engine = &mut *self.0;
        let delta_time = engine.level.advance_clock(seconds);
        engine.level.view.place(camera, Obj::NONE);
        camera::aim_camera(engine);
        render_events::prepare_drawing(engine, seconds);
        for emitter in engine.level.actors.members(ActorSet::Emitters) {
            effects::run(engine, emitter, delta_time);
        }
        particles::update_emitters(engine);
    }

    /// What to draw after the last tick.
    pub fn frame(&self) -> Frame {
        extract::frame(&self.0, &mut self.0.render_cache.borrow_mut())
    }

    /// The particles to draw with the [`frame`](Self::frame), `alpha` of the way through the last tick.
    pub fn particles(&self, alpha: f32) -> impl EmitterSource {
        Emitters { engine: &self.0, alpha }
    }

    /// Removes and returns what the engine has said.
    pub fn take_messages(&mut self) -> Vec<Message> {
        self.0.level.notice_all(self.0.render_cache.get_mut().take_problems());
        self.0.level.vm.diagnostics.take()
    }
}

fn actors_of(level: &mut LevelState, class: &str) -> Vec<Obj> {
    let Ok(class) = level.vm.find_class(class) else { return Vec::new() };
    level.actors.all().filter(|&actor| level.vm.is_a(actor, class)).collect()
}

/// Does what `Engine`'s scripts would do at the start: every zone takes the last sky, and warp zones are paired by
/// their tags.
fn link_zones(level: &mut LevelState) {
    let sky = actors_of(level, "Engine.SkyZoneInfo").pop().unwrap_or_default();
    for actor in actors_of(level, "Engine.ZoneInfo") {
        level.write(actor, zone::SKY_ZONE, sky);
    }
    let warps = actors_of(level, "Engine.WarpZoneInfo");
    for &near in &warps {
        let wanted = level.vm.text(level.read(near, warp_zone::OTHER_SIDE_URL));
        let is_far = |&far: &Obj| {
            far != near
                && level.vm.name_text(level.read(far, warp_zone::THIS_TAG)).eq_ignore_ascii_case(&wanted)
        };
        level.write(
            near,
            warp_zone::OTHER_SIDE_ACTOR,
            warps.iter().copied().find(is_far).unwrap_or_default(),
        );
        level.write(near, warp_zone::OTHER_SIDE_LEVEL, level.map.object);
    }
}
