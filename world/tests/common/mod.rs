//! Opens real maps with no engine, for the tests and benchmarks of `world` and `render`.

#![allow(dead_code, reason = "each executable that includes this uses a part of it")]

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec3;
use wandwork_package::{Asset, Error, Install, ObjectRef, Package, Stored, Tag, TagValue};
use wandwork_world::scene::{Hsv, Light, MoverSource, SceneSource, ZoneLook};
use wandwork_world::stored::{self, Level, Model};
use wandwork_world::{Bsp, Camera, Frame, Placement, Sky};

/// The real files, from the folder named by `WANDWORK_CORPUS`.
pub(crate) fn corpus() -> Result<Install, Error> {
    let cached = || std::env::home_dir().unwrap_or_default().join(".cache/wandwork-corpus");
    Install::open(&std::env::var_os("WANDWORK_CORPUS").map_or_else(cached, PathBuf::from))
}

pub(crate) fn level(map: &Package) -> Level {
    stored::load(map, ObjectRef::from_export(map.exports_named("MyLevel")[0]), "Level").unwrap()
}

pub(crate) fn world(map: &Package) -> Bsp {
    Bsp::new(Model::load(map, level(map).model).unwrap()).unwrap()
}

/// A random generator that gives the same numbers on every run.
pub(crate) struct Random(pub u64);

impl Random {
    pub(crate) fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// Returns a point within `reach` of the origin on each axis.
    pub(crate) fn offset(&mut self, reach: f32) -> Vec3 {
        (Vec3::new(self.unit(), self.unit(), self.unit()) * 2.0 - 1.0) * reach
    }

    /// Returns a point within 96 of one of the model's points.
    pub(crate) fn near(&mut self, model: &Model) -> Vec3 {
        model.points[(self.unit() * model.points.len() as f32) as usize] + self.offset(96.0)
    }
}

/// An actor's own tags. Its class's defaults are not known, so readers supply the usual ones.
struct Actor<'a> {
    map: &'a Package,
    object: ObjectRef,
    tags: Vec<Tag>,
}

impl Actor<'_> {
    fn is(&self, part_of_class: &str) -> bool {
        self.map.class_name(self.object).contains(part_of_class)
    }

    fn tag(&self, name: &str) -> Option<&TagValue> {
        self.tags.iter().find(|tag| self.map.text(tag.name).eq_ignore_ascii_case(name)).map(|tag| &tag.value)
    }

    fn byte(&self, name: &str, default: u8) -> u8 {
        if let Some(&TagValue::Byte(byte)) = self.tag(name) { byte } else { default }
    }

    fn float(&self, name: &str) -> f32 {
        if let Some(&TagValue::Float(float)) = self.tag(name) { float } else { 1.0 }
    }

    fn flag(&self, name: &str) -> bool {
        self.tag(name) == Some(&TagValue::Bool(true))
    }

    fn members<T: Stored>(&self, name: &str) -> Option<T> {
        let TagValue::Struct(_, bytes) = self.tag(name)? else { return None };
        self.map.reader_over(bytes).read().ok()
    }

    fn placement(&self) -> Placement {
        Placement {
            location: self.members("Location").unwrap_or_default(),
            rotation: self.members("Rotation").unwrap_or_default(),
            main_scale: self.members("MainScale").unwrap_or(Vec3::ONE).into(),
            post_scale: self.members("PostScale").unwrap_or(Vec3::ONE).into(),
            pre_pivot: self.members("PrePivot").unwrap_or_default(),
        }
    }

    fn hsv(&self, prefix: &str, brightness: u8) -> Hsv {
        let part = |name, default| self.byte(&format!("{prefix}{name}"), default);
        Hsv {
            hue: part("Hue", 0),
            saturation: part("Saturation", 255),
            brightness: part("Brightness", brightness),
        }
    }

    fn light(&self) -> Light {
        let Placement { location, rotation, .. } = self.placement();
        Light {
            id: self.object.export().unwrap_or(0) as u32,
            actor: self.object,
            location,
            rotation,
            kind: self.byte("LightType", 1),
            effect: self.byte("LightEffect", if self.is("Spotlight") { 12 } else { 0 }),
            colour: self.hsv("Light", 64),
            radius: self.byte("LightRadius", 64),
            cone: self.byte("LightCone", 128),
            special: self.flag("bSpecialLit"),
            draw_scale: if self.map.version() >= 70 { self.float("DrawScale") } else { 1.0 },
            source: self.byte("LightSource", 0),
            radius_inner: self.byte("LightRadiusInner", 0),
            dark: self.flag("bDarkLight"),
            ..Light::default()
        }
    }

    fn mover(&self) -> Option<MoverSource> {
        let &TagValue::Object(model) = self.tag("Brush").filter(|_| self.tag("BasePos").is_some())? else {
            return None;
        };
        Some(MoverSource { model, lit_at: self.placement(), relit: self.flag("bDynamicLightMover") })
    }
}

/// A map as its actors' tags describe it: the scene's source, a frame that lacks the scene, and the player starts.
pub(crate) fn describe(map: &Arc<Package>, bsp: Arc<Bsp>) -> (SceneSource, Frame, Vec<Camera>) {
    let read = |object: ObjectRef| {
        Some(Actor { map, object, tags: Asset::new(map, object.export()?)?.object_header().ok()?.tags })
    };
    let actors: Vec<_> = level(map).actors.into_iter().filter_map(read).collect();
    let mut source = SceneSource::new(map.clone(), bsp.clone());
    // The model refers only to real lights, so it does no harm to describe every actor as a light.
    source.lights = actors.iter().map(Actor::light).collect();
    source.movers = actors.iter().filter_map(Actor::mover).collect();
    source.brightness = actors[0].float("Brightness");

    let sky = actors.iter().rfind(|actor| actor.is("SkyZoneInfo")).map(Actor::placement);
    let zones = bsp.model().zones.iter().map(|zone| {
        let actor = actors.iter().find(|actor| actor.object == zone.actor).unwrap_or(&actors[0]);
        let pan_speed = ["TexUPanSpeed", "TexVPanSpeed"].map(|name| actor.float(name));
        ZoneLook {
            ambient: actor.hsv("Ambient", 0),
            pan_speed,
            sky: sky.map(|_| 0),
            has_fog: actor.flag("bFogZone"),
            is_warp: false,
        }
    });
    source.zones = zones.collect();
    let frame = Frame {
        skies: sky.iter().map(|sky| Sky { location: sky.location, rotation: sky.rotation }).collect(),
        movers: source.movers.iter().map(|mover| Some(mover.lit_at)).collect(),
        ..Frame::default()
    };
    let starts = actors.iter().filter(|actor| actor.is("PlayerStart")).map(Actor::placement);
    let starts = starts.map(|start| Camera {
        location: start.location,
        rotation: start.rotation,
        ..Camera::default()
    });
    (source, frame, starts.collect())
}
