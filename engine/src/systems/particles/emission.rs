//! How many particles an emitter bears, where, and with what.

use glam::{Mat3, Vec2, Vec3};
use wandwork_script::{Obj, Random};

use super::motion::Forces;
use crate::actions::{self, Pair, UNIFORM, pick};
use crate::components::{Display, Owner, Particle, ParticleSystem};
use crate::level::LevelState;
use crate::level::variables::particle_fx;
use crate::math::in_cube;
use crate::systems::poses;

const OWNER_MESH: u8 = 2;
/// In one update of one emitter.
const MOST_BIRTHS: f32 = 65_536.0;

/// What a particle is given for life.
pub(crate) struct Traits {
    lifetime: Pair,
    drip_time: Pair,
    spin_rate: Pair,
    size: [Pair; 2],
    end_scale: Pair,
    alpha: [Pair; 2],
    colour: [[Pair; 3]; 2],
}

impl Traits {
    pub(super) fn draw(&self, system: &mut ParticleSystem) -> Particle {
        let (serial, mut chance) = (system.serial, || system.random.fraction());
        let size = chance();
        let particle = Particle {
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
            ..Particle::default()
        };
        system.serial = serial.wrapping_add(1);
        particle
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

pub(super) fn traits_of(level: &mut LevelState, emitter: Obj) -> Traits {
    let blend = actions::blend_of(level, emitter);
    let pair = |variable| blend.pair(level, variable);
    Traits {
        lifetime: pair(particle_fx::LIFETIME),
        drip_time: pair(particle_fx::DRIP_TIME),
        spin_rate: pair(particle_fx::SPIN_RATE),
        size: [particle_fx::SIZE_WIDTH, particle_fx::SIZE_LENGTH].map(pair),
        end_scale: pair(particle_fx::SIZE_END_SCALE),
        alpha: [particle_fx::ALPHA_START, particle_fx::ALPHA_END].map(pair),
        colour: [particle_fx::COLOUR_START, particle_fx::COLOUR_END]
            .map(|colour| blend.colours(level, colour)),
    }
}

fn pattern_source(level: &mut LevelState, emitter: Obj, axes: Mat3) -> Source {
    let pattern = level.read(emitter, particle_fx::PATTERN);
    let points = if pattern.is_none() { Vec::new() } else { level.gesture_points(pattern) };
    if points.is_empty() {
        return Source::Point;
    }
    let scale = level.get::<Display>(emitter).draw_scale;
    let placed = points.iter().map(|point| axes * Vec3::new(0.0, point.x - 0.5, 0.5 - point.y) * scale);
    Source::Pattern(placed.collect(), level.read(emitter, particle_fx::PERIOD))
}

/// It works on an owner that is not drawn too.
fn surface_of_owner(level: &mut LevelState, emitter: Obj) -> Option<Source> {
    let posed = poses::observed_pose(level, level.get::<Owner>(emitter).0)?;
    let (mesh, mut points) = (&posed.mesh, Vec::new());
    mesh.points(&posed.pose, &mut points);
    points.iter_mut().for_each(|point| *point = posed.to_world.transform_point3(*point));
    let corners: Vec<u32> =
        mesh.indices().iter().map(|&corner| mesh.corners()[corner as usize].point).collect();
    (corners.len() >= 3).then_some(Source::Surface(points, corners))
}

/// How many are due, and over how many seconds their births are spread.
fn due(
    level: &mut LevelState,
    emitter: Obj,
    system: &mut ParticleSystem,
    source: &Source,
    seconds: f32,
) -> (usize, f32) {
    let (rate, longest) = (
        actions::blend_of(level, emitter).rate(level, &mut system.random),
        actions::longest_life(level, emitter),
    );
    let mut span = system.since_last_birth + seconds;
    let gained = match source {
        _ if level.read(emitter, particle_fx::DISTRIBUTION) != UNIFORM => rate * span,
        Source::Pattern(points, period) => {
            let (from, to, _) = Source::segment(points, pick(*period, 0.5));
            (points.len() - 1) as f32 * from.distance(to) * period[1] / rate
        }
        _ => level.read(emitter, particle_fx::LAST_EMIT_LOCATION).distance(level.location(emitter)) / rate,
    };
    let mut count = level.read(emitter, particle_fx::RESIDUE) + if rate > 0.0 { gained } else { 0.0 };
    let (born, most) = (
        level.read(emitter, particle_fx::PARTICLES_EMITTED),
        level.read(emitter, particle_fx::PARTICLES_MAX),
    );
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
        system.since_last_birth += if rate > 0.0 { seconds } else { 0.0 };
        return (0, span);
    }
    system.since_last_birth = 0.0;
    level.write(emitter, particle_fx::RESIDUE, count.fract());
    level.write(emitter, particle_fx::PARTICLES_EMITTED, born.saturating_add(count as i32));
    ((count - skipped).min(MOST_BIRTHS) as usize, span)
}

pub(super) fn emit(
    level: &mut LevelState,
    emitter: Obj,
    system: &mut ParticleSystem,
    forces: &Forces,
    seconds: f32,
    room: usize,
) {
    let centre = forces.centre;
    if !level.read(emitter, particle_fx::EMITS) {
        system.since_last_birth = 0.0;
        return level.write(emitter, particle_fx::LAST_EMIT_LOCATION, centre);
    }
    let (axes, distribution) =
        (level.rotation(emitter).axes(), level.read(emitter, particle_fx::DISTRIBUTION));
    let source = pattern_source(level, emitter, axes);
    let (count @ 1.., span) = due(level, emitter, system, &source, seconds) else { return };
    let source =
        (distribution == OWNER_MESH).then(|| surface_of_owner(level, emitter)).flatten().unwrap_or(source);
    let trail = level.read(emitter, particle_fx::LAST_EMIT_LOCATION) - centre;
    level.write(emitter, particle_fx::LAST_EMIT_LOCATION, centre);

    let (traits, blend) = (traits_of(level, emitter), actions::blend_of(level, emitter));
    let pair = |variable| blend.pair(level, variable);
    let sides = [particle_fx::SOURCE_DEPTH, particle_fx::SOURCE_WIDTH, particle_fx::SOURCE_HEIGHT].map(pair);
    let (spreads, speed) =
        ([particle_fx::SPREAD_WIDTH, particle_fx::SPREAD_HEIGHT].map(pair), pair(particle_fx::SPEED));
    let inherits = level.read(emitter, particle_fx::INHERITS_VELOCITY);
    let inherited = if inherits { level.velocity(level.get::<Owner>(emitter).0) } else { Vec3::ZERO };
    for index in count.saturating_sub(room)..count {
        let (mut particle, random) = (traits.draw(system), &mut system.random);
        let share =
            if distribution == UNIFORM { (index + 1) as f32 / count as f32 } else { random.fraction() };
        let (origin, normal) = source.place(centre, share, random);
        let size = Vec3::from_array(sides.map(|side| pick(side, random.fraction())));
        particle.location = origin + axes * (size * in_cube(random)) + trail * (1.0 - share);
        particle.old_location = particle.location;
        let [(sin_yaw, cos_yaw), (sin_pitch, cos_pitch)] = spreads.map(|spread| {
            libm::sincosf((pick(spread, random.fraction()) * (2.0 * random.fraction() - 1.0)).to_radians())
        });
        let heading =
            normal.unwrap_or_else(|| axes * Vec3::new(cos_yaw * cos_pitch, sin_yaw * cos_pitch, sin_pitch));
        particle.velocity = heading * pick(speed, random.fraction()) + inherited;
        if forces.over((1.0 - share) * span).apply(level, &mut particle, random) {
            system.particles.push(particle);
        }
    }
    if let Ok(most @ 1..) = usize::try_from(level.read(emitter, particle_fx::PARTICLES_ALIVE)) {
        system.particles.drain(..system.particles.len().saturating_sub(most));
    }
}
