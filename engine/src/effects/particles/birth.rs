//! How many particles an emitter bears, where, and with what.

use glam::{Mat3, Vec2, Vec3};
use wandwork_script::{Obj, Random};

use super::motion::Forces;
use super::{Mote, Swarm};
use crate::actors::{Look, Owner};
use crate::effects::in_cube;
use crate::engine::Engine;
use crate::variables::{Variable, particles};

/// Values of `Distribution`. With the first, the rate is the distance between particles.
pub(super) const UNIFORM: u8 = 1;
const OWNER_MESH: u8 = 2;
/// In one update of one emitter.
const MOST_BIRTHS: f32 = 65_536.0;

/// A base, and how much may be added to it at random.
type Pair = [f32; 2];

fn pick([base, spread]: Pair, chance: f32) -> f32 {
    base + chance * spread
}

/// An emitter's parameters, taken by `ParentBlend` toward the defaults of its class's parent.
#[derive(Clone, Copy)]
pub(super) struct Blend {
    own: Obj,
    parent: Obj,
    share: f32,
}

impl Blend {
    fn mix(self, own: f32, parent: f32) -> f32 {
        own + (parent - own) * self.share.clamp(0.0, 1.0)
    }

    #[inline]
    pub(super) fn pair(self, engine: &Engine, variable: Variable<Pair>) -> Pair {
        let [own, parent] = [self.own, self.parent].map(|object| engine.read(object, variable));
        [0, 1].map(|part| self.mix(own[part], parent[part]))
    }

    fn colours(self, engine: &Engine, variable: Variable<[[u8; 4]; 2]>) -> [Pair; 3] {
        let [own, parent] = [self.own, self.parent].map(|object| engine.read(object, variable));
        [0, 1, 2].map(|channel| {
            [0, 1].map(|part| self.mix(own[part][channel].into(), parent[part][channel].into()))
        })
    }

    /// Two separate draws, blended without limits.
    fn rate(self, engine: &Engine, random: &mut Random) -> f32 {
        let [own, parent] = [self.own, self.parent]
            .map(|object| pick(engine.read(object, particles::RATE), random.fraction()));
        own + (parent - own) * self.share
    }
}

/// What a particle is given for life.
pub(super) struct Traits {
    lifetime: Pair,
    drip_time: Pair,
    spin_rate: Pair,
    size: [Pair; 2],
    end_scale: Pair,
    alpha: [Pair; 2],
    colour: [[Pair; 3]; 2],
}

impl Traits {
    pub(super) fn draw(&self, swarm: &mut Swarm) -> Mote {
        let (serial, mut chance) = (swarm.serial, || swarm.random.fraction());
        let size = chance();
        let mote = Mote {
            lifetime: pick(self.lifetime, chance()).max(0.0),
            drip_time: pick(self.drip_time, chance()),
            spin_rate: pick(self.spin_rate, chance()),
            size: Vec2::from_array(self.size.map(|side| pick(side, size))),
            end_scale: pick(self.end_scale, chance()),
            alpha: self.alpha.map(|alpha| pick(alpha, chance())),
            colour: self.colour.map(|channels| {
                let shared = chance();
                channels.map(|channel| pick(channel, shared) as u8)
            }),
            serial,
            ..Mote::default()
        };
        swarm.serial = serial.wrapping_add(1);
        mote
    }
}

/// Where particles start, before the source box is added.
enum Source {
    Point,
    /// A gesture's points as offsets from the emitter, and the stretch of them in use.
    Pattern(Vec<Vec3>, Pair),
    /// The points of the owner's mesh in the world, and the corners of its triangles.
    Surface(Vec<Vec3>, Vec<u32>),
}

impl Source {
    /// The segment that holds a share of a pattern's length, and how far along it that is.
    fn segment(points: &[Vec3], share: f32) -> (Vec3, Vec3, f32) {
        let last = points.len() - 1;
        let at = share.clamp(0.0, 1.0) * last as f32;
        let index = (at as usize).min(last.saturating_sub(1));
        (points[index], points[(index + 1).min(last)], at - index as f32)
    }

    /// With the way in which the particle must fly, if that is settled.
    fn place(&self, centre: Vec3, share: f32, random: &mut Random) -> (Vec3, Option<Vec3>) {
        match self {
            Self::Point => (centre, None),
            Self::Pattern(points, period) => {
                let (from, to, along) = Self::segment(points, pick(*period, share));
                (centre + from.lerp(to, along), None)
            }
            Self::Surface(points, corners) => {
                let first = (random.int() << 15 | random.int()) as usize % (corners.len() / 3) * 3;
                let [a, b, c] = [0, 1, 2].map(|corner| points[corners[first + corner] as usize]);
                let within = Vec2::new(random.fraction(), random.fraction());
                let within = if within.element_sum() > 1.0 { 1.0 - within } else { within };
                (a + (b - a) * within.x + (c - a) * within.y, Some((b - a).cross(c - a).normalize_or_zero()))
            }
        }
    }
}

impl Engine {
    pub(super) fn blend_of(&mut self, own: Obj) -> Blend {
        let share = self.read(own, particles::PARENT_BLEND);
        let parent = (share != 0.0 && share.is_finite())
            .then(|| self.vm.parent_class(self.vm.class_of(own)))
            .flatten();
        match parent.filter(|&parent| self.vm.derives(parent, self.variables.particles.class)) {
            Some(parent) => Blend { own, parent: self.vm.defaults(parent), share },
            None => Blend { own, parent: own, share: 0.0 },
        }
    }

    pub(super) fn traits(&mut self, emitter: Obj) -> Traits {
        let blend = self.blend_of(emitter);
        let pair = |variable| blend.pair(self, variable);
        Traits {
            lifetime: pair(particles::LIFETIME),
            drip_time: pair(particles::DRIP_TIME),
            spin_rate: pair(particles::SPIN_RATE),
            size: [particles::SIZE_WIDTH, particles::SIZE_LENGTH].map(pair),
            end_scale: pair(particles::SIZE_END_SCALE),
            alpha: [particles::ALPHA_START, particles::ALPHA_END].map(pair),
            colour: [particles::COLOUR_START, particles::COLOUR_END]
                .map(|colour| blend.colours(self, colour)),
        }
    }

    fn pattern(&mut self, emitter: Obj, axes: Mat3) -> Source {
        let pattern = self.read(emitter, particles::PATTERN);
        let points = if pattern.is_none() { Vec::new() } else { self.gesture_points(pattern) };
        if points.is_empty() {
            return Source::Point;
        }
        let scale = self.get::<Look>(emitter).scale;
        let placed = points.iter().map(|point| axes * Vec3::new(0.0, point.x - 0.5, 0.5 - point.y) * scale);
        Source::Pattern(placed.collect(), self.read(emitter, particles::PERIOD))
    }

    /// It works on an owner that is not drawn too.
    fn surface_of_owner(&mut self, emitter: Obj) -> Option<Source> {
        let posed = self.observed_pose(self.get::<Owner>(emitter).0)?;
        let (mesh, mut points) = (&posed.mesh, Vec::new());
        mesh.points(&posed.pose, &mut points);
        points.iter_mut().for_each(|point| *point = posed.to_world.transform_point3(*point));
        let corners: Vec<u32> =
            mesh.indices().iter().map(|&corner| mesh.corners()[corner as usize].point).collect();
        (corners.len() >= 3).then_some(Source::Surface(points, corners))
    }

    /// How many are due, and over how many seconds their births are spread.
    fn due(&mut self, emitter: Obj, swarm: &mut Swarm, source: &Source, seconds: f32) -> (usize, f32) {
        let (rate, longest) =
            (self.blend_of(emitter).rate(self, &mut swarm.random), self.longest_life(emitter));
        let mut span = swarm.barren + seconds;
        let gained = match source {
            _ if self.read(emitter, particles::DISTRIBUTION) != UNIFORM => rate * span,
            Source::Pattern(points, period) => {
                let (from, to, _) = Source::segment(points, pick(*period, 0.5));
                (points.len() - 1) as f32 * from.distance(to) * period[1] / rate
            }
            _ => self.read(emitter, particles::LAST_EMIT_LOCATION).distance(self.location(emitter)) / rate,
        };
        let mut count = self.read(emitter, particles::RESIDUE) + if rate > 0.0 { gained } else { 0.0 };
        let (born, most) = (self.read(emitter, particles::BORN), self.read(emitter, particles::MOST_BORN));
        if most > 0 {
            count = count.min(most.saturating_sub(born) as f32);
        }
        // Those that would be dead by now still count as born.
        let mut skipped = 0.0;
        if longest > 0.0 && span > longest {
            skipped = (count * (1.0 - longest / span)).floor();
            span = longest;
        }
        if count < 1.0 || !count.is_finite() {
            swarm.barren += if rate > 0.0 { seconds } else { 0.0 };
            return (0, span);
        }
        swarm.barren = 0.0;
        self.write(emitter, particles::RESIDUE, count.fract());
        self.write(emitter, particles::BORN, born.saturating_add(count as i32));
        ((count - skipped).min(MOST_BIRTHS) as usize, span)
    }

    pub(super) fn emit(
        &mut self,
        emitter: Obj,
        swarm: &mut Swarm,
        forces: &Forces,
        seconds: f32,
        room: usize,
    ) {
        let centre = forces.centre;
        if !self.read(emitter, particles::EMITS) {
            swarm.barren = 0.0;
            return self.write(emitter, particles::LAST_EMIT_LOCATION, centre);
        }
        let (axes, distribution) =
            (self.rotation(emitter).axes(), self.read(emitter, particles::DISTRIBUTION));
        let source = self.pattern(emitter, axes);
        let (count @ 1.., span) = self.due(emitter, swarm, &source, seconds) else { return };
        let source =
            (distribution == OWNER_MESH).then(|| self.surface_of_owner(emitter)).flatten().unwrap_or(source);
        let trail = self.read(emitter, particles::LAST_EMIT_LOCATION) - centre;
        self.write(emitter, particles::LAST_EMIT_LOCATION, centre);

        let (traits, blend) = (self.traits(emitter), self.blend_of(emitter));
        let pair = |variable| blend.pair(self, variable);
        let sides = [particles::SOURCE_DEPTH, particles::SOURCE_WIDTH, particles::SOURCE_HEIGHT].map(pair);
        let (spreads, speed) =
            ([particles::SPREAD_WIDTH, particles::SPREAD_HEIGHT].map(pair), pair(particles::SPEED));
        let inherits = self.read(emitter, particles::INHERITS_VELOCITY);
        let inherited = if inherits { self.velocity(self.get::<Owner>(emitter).0) } else { Vec3::ZERO };
        for index in count.saturating_sub(room)..count {
            let (mut mote, random) = (traits.draw(swarm), &mut swarm.random);
            let share =
                if distribution == UNIFORM { (index + 1) as f32 / count as f32 } else { random.fraction() };
            let (origin, normal) = source.place(centre, share, random);
            let size = Vec3::from_array(sides.map(|side| pick(side, random.fraction())));
            mote.location = origin + axes * (size * in_cube(random)) + trail * (1.0 - share);
            mote.came_from = mote.location;
            let [(sin_yaw, cos_yaw), (sin_pitch, cos_pitch)] = spreads.map(|spread| {
                libm::sincosf(
                    (pick(spread, random.fraction()) * (2.0 * random.fraction() - 1.0)).to_radians(),
                )
            });
            let heading = normal
                .unwrap_or_else(|| axes * Vec3::new(cos_yaw * cos_pitch, sin_yaw * cos_pitch, sin_pitch));
            mote.velocity = heading * pick(speed, random.fraction()) + inherited;
            if forces.over((1.0 - share) * span).apply(self, &mut mote, random) {
                swarm.motes.push(mote);
            }
        }
        if let Ok(most @ 1..) = usize::try_from(self.read(emitter, particles::MOST_ALIVE)) {
            swarm.motes.drain(..swarm.motes.len().saturating_sub(most));
        }
    }
}
