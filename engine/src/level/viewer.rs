//! A level to look at, with none of its script run.

use std::sync::Arc;

use wandwork_package::{Install, Rotator};
use wandwork_script::{Message, Obj, Vm};
use wandwork_world::{Camera, EmitterSource, Frame};

use super::{StoredLevel, Url, find_map, read_map};
use crate::Error;
use crate::actors::Roster;
use crate::engine::Engine;
use crate::variables::{warp_zone, zone};

/// A map as it is stored. Its lights, textures and particles move, and nothing else does.
pub struct Viewer(Box<Engine>);

impl std::fmt::Debug for Viewer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Viewer({})", self.0.map.package.name())
    }
}

impl Viewer {
    /// `map` is as [`Options::map`](crate::Options::map).
    pub fn open(install: impl Into<Arc<Install>>, map: Option<&str>) -> Result<Self, Error> {
        let install = install.into();
        let mut url = Url::parse(map.or(install.defaults().get("URL", "LocalMap")).unwrap_or_default());
        let package = find_map(&install, &mut url)?;
        let (mut vm, stored) = (Vm::new::<Engine>(install)?, StoredLevel::read(&package)?);
        let (map, actors) = read_map(&mut vm, package, stored, url, false, None)?;
        let mut engine = Engine::new(vm, map);
        engine.adopt(&actors);
        engine.forget_the_editor();
        engine.link_zones();
        engine.build_scene();
        Ok(Self(engine))
    }

    /// A level camera at each of its player starts.
    pub fn starts(&mut self) -> Vec<Camera> {
        let starts = self.0.actors_of("Engine.PlayerStart").into_iter();
        starts
            .map(|start| Camera {
                location: self.0.location(start),
                rotation: Rotator::new(0, self.0.rotation(start).yaw, 0),
                ..Camera::default()
            })
            .collect()
    }

    /// Lets time pass, seen from `camera`.
    pub fn tick(&mut self, seconds: f32, camera: Camera) {
        let engine = &mut *self.0;
        let step = engine.advance_clock(seconds);
        engine.map.view.place(camera, Obj::NONE);
        engine.aim_camera();
        engine.prepare_drawing(seconds);
        engine
            .actors
            .roster(Roster::Emitters)
            .into_iter()
            .for_each(|emitter| engine.advance_effect(emitter, step));
        engine.update_emitters();
    }

    /// What to draw after the last tick.
    pub fn frame(&mut self) -> Frame {
        self.0.frame()
    }

    /// The particles to draw with the [`frame`](Self::frame), `alpha` of the way through the last tick.
    pub fn particles(&mut self, alpha: f32) -> impl EmitterSource {
        crate::effects::Emitters { engine: &mut self.0, alpha }
    }

    /// Removes and returns what the engine has said.
    pub fn take_messages(&mut self) -> Vec<Message> {
        self.0.vm.diagnostics.take()
    }
}

impl Engine {
    fn actors_of(&mut self, class: &str) -> Vec<Obj> {
        let Ok(class) = self.vm.find_class(class) else { return Vec::new() };
        self.actors.all().filter(|&actor| self.vm.is_a(actor, class)).collect()
    }

    /// What `Engine`'s scripts do at the start: every zone takes the last sky, and warp zones pair by their tags.
    fn link_zones(&mut self) {
        let sky = self.actors_of("Engine.SkyZoneInfo").pop().unwrap_or_default();
        self.actors_of("Engine.ZoneInfo").into_iter().for_each(|actor| self.write(actor, zone::SKY, sky));
        let warps = self.actors_of("Engine.WarpZoneInfo");
        for &near in &warps {
            let wanted = self.vm.text(self.read(near, warp_zone::FAR_TAG));
            let is_far = |&far: &Obj| {
                far != near && self.vm.name_text(self.read(far, warp_zone::TAG)).eq_ignore_ascii_case(&wanted)
            };
            self.write(near, warp_zone::FAR_ZONE, warps.iter().copied().find(is_far).unwrap_or_default());
            self.write(near, warp_zone::FAR_LEVEL, self.map.object);
        }
    }
}
