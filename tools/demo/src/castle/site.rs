//! Builds a part of the castle in its own coordinates.

use glam::{Vec2, Vec3, vec2};
use wandwork_builder::{Actor, Brush, Map, Paint};
use wandwork_package::Rotator;
use wandwork_world::stored::PolyFlags;

use crate::art::paint;

// The compass points are yaws.
pub(super) const EAST: i32 = 0;
pub(super) const SOUTH: i32 = 16384;
pub(super) const WEST: i32 = 32768;
pub(super) const NORTH: i32 = 49152;

/// A light's hue, saturation (255 is white) and brightness.
pub(super) type Tint = [u8; 3];

pub(super) const fn dimmed([hue, saturation, _]: Tint, brightness: u8) -> Tint {
    [hue, saturation, brightness]
}

/// A local frame in the map: an origin and a yaw. For a site on a wall, +X points into the room.
pub(super) struct Site<'a> {
    map: &'a mut Map,
    origin: Vec3,
    turn: Rotator,
}

impl<'a> Site<'a> {
    pub(super) fn new(map: &'a mut Map) -> Self {
        Self { map, origin: Vec3::ZERO, turn: Rotator::ZERO }
    }

    pub(super) fn at(&mut self, origin: impl Into<Vec3>, yaw: i32) -> Site<'_> {
        Site { origin: self.point(origin), turn: self.turn + Rotator::new(0, yaw, 0), map: self.map }
    }

    pub(super) fn point(&self, local: impl Into<Vec3>) -> Vec3 {
        self.origin + self.turn.axes() * local.into()
    }

    fn placed(&self, brush: Brush) -> Brush {
        brush.turned(self.turn).moved(self.origin)
    }

    pub(super) fn subtract(&mut self, brush: Brush) {
        self.map.subtract(self.placed(brush));
    }

    pub(super) fn add(&mut self, brush: Brush) {
        self.map.add(self.placed(brush));
    }

    pub(super) fn add_semisolid(&mut self, brush: Brush) {
        self.map.add_semisolid(self.placed(brush));
    }

    /// Adds a detail that is too slight to stop anyone.
    pub(super) fn add_non_solid(&mut self, brush: Brush) {
        self.map.add_non_solid(self.placed(brush));
    }

    pub(super) fn portal(&mut self, brush: Brush) {
        self.map.add_portal(self.placed(brush));
    }

    pub(super) fn place(&mut self, class: &str, at: impl Into<Vec3>) -> &mut Actor {
        self.map.place(class, self.point(at)).turned(self.turn)
    }

    pub(super) fn light(
        &mut self,
        at: impl Into<Vec3>,
        [hue, saturation, brightness]: Tint,
        reach: f32,
    ) -> &mut Actor {
        let light = self.place("Light", at).set("LightRadius", (reach / 25.0) as u8);
        light.set("LightHue", hue).set("LightSaturation", saturation).set("LightBrightness", brightness)
    }

    pub(super) fn zone(&mut self, name: &str, at: impl Into<Vec3>, [hue, saturation, brightness]: Tint) {
        let zone = self.place("ZoneInfo", at).named(&format!("{name}Zone")).set("ZoneName", name);
        zone.set("bFogZone", true);
        zone.set("AmbientHue", hue).set("AmbientSaturation", saturation).set("AmbientBrightness", brightness);
    }
}

pub(super) fn block(a: impl Into<Vec3>, b: impl Into<Vec3>, texture: &str) -> Brush {
    Brush::cuboid(a, b).painted(&paint(texture))
}

/// Something round, from its base, its radii at the bottom and the top, and its height.
pub(super) fn drum(base: impl Into<Vec3>, radii: [f32; 2], height: f32, texture: &str) -> Brush {
    let sides = if radii[0].max(radii[1]) < 4.0 { 4 } else { 8 };
    Brush::round(base, radii, height, sides).painted(&paint(texture))
}

/// An outline in Y and Z, drawn out between two values of X.
pub(super) fn extruded(outline: &[Vec2], [from, to]: [f32; 2], texture: &str) -> Brush {
    Brush::prism(outline.iter().map(|point| [from, point.x, point.y]), Vec3::X * (to - from))
        .painted(&paint(texture))
}

/// A straight timber or bar of square section.
pub(super) fn strut(from: impl Into<Vec3>, to: impl Into<Vec3>, width: f32, texture: &str) -> Brush {
    let (from, to, half) = (from.into(), to.into(), width / 2.0);
    let bar = Brush::cuboid([0.0, -half, -half], [from.distance(to), half, half]);
    bar.painted(&paint(texture)).turned(Rotator::facing(to - from)).moved(from)
}

/// An outline in Y and Z as a sheet at `x`, seen from both sides.
pub(super) fn pane(outline: &[Vec2], x: f32, paint: &Paint) -> Brush {
    Brush::sheet(outline.iter().map(|point| [x, point.x, point.y]))
        .painted(paint)
        .flagged(PolyFlags::TWO_SIDED)
}

/// A rectangle in Y and Z, wound so that a sheet made of it faces +X.
pub(super) fn rectangle(half_width: f32, [bottom, top]: [f32; 2]) -> [Vec2; 4] {
    [vec2(-half_width, bottom), vec2(half_width, bottom), vec2(half_width, top), vec2(-half_width, top)]
}

/// Stretches a whole texture of `texels` over a rectangle that faces +X.
pub(super) fn fitted(texture: &str, texels: [f32; 2], half_width: f32, [bottom, top]: [f32; 2]) -> Paint {
    paint(texture).pinned(
        [0.0, half_width, top],
        [0.0, -2.0 * half_width / texels[0], 0.0],
        [0.0, 0.0, (bottom - top) / texels[1]],
    )
}

/// Open air that shows the sky all round.
pub(super) fn open_air(a: impl Into<Vec3>, b: impl Into<Vec3>) -> Brush {
    block(a, b, "SkyTop").flagged(PolyFlags::BACKDROP)
}
