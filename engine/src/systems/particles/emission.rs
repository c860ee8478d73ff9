//! The birth of particles: how many an emitter emits, where they start, and with which values.

use glam::{Mat3, Vec2, Vec3};
use wandwork_package::portable::Float;
use wandwork_script::{Obj, Random};

use super::motion::Forces;
use crate::actions::{self, FloatParams, UNIFORM_DISTRIBUTION, pick};
use crate::components::{Display, Owner, Particle, ParticleSystem};
use crate::level::LevelState;
use crate::level::variables::particle_fx;
use crate::math::in_cube;
use crate::systems::poses;

/// The `Distribution` that emits from random points on the mesh of the emitter's owner.
const OWNER_MESH_DISTRIBUTION: u8 = 2;
/// Our limit on the births in one update of one emitter.
const MAX_BIRTHS: f32 = 65_536.0;

/// The random parameters from which a new particle draws the values that it keeps for life.
pub(crate) struct BirthParams {
    lifetime: FloatParams,
    drip_time: FloatParams,
    spin_rate: FloatParams,
    size: [FloatParams; 2],
    end_scale: FloatParams,
    alpha: [FloatParams; 2],
    colour: [[FloatParams; 3]; 2],
}

impl BirthParams {
    /// Draws a new particle from the system's random stream. As in retail, width and length share one draw, and so do
    /// the channels of a colour.
    pub(super) fn draw(&self, system: &mut ParticleSystem) -> Particle {
        let serial = system.serial;
        let mut chance = || system.random.fraction();
        let size = chance();
        let particle = Particle {
            lifetime: pick(self.lifetime, chance()).at_least(0.0),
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
    Pattern(Vec<Vec3>, FloatParams),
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

    /// Returns where a particle starts, and its direction if the source settles that.
    fn place(&self, centre: Vec3, share: f32, random: &mut Random) -> (Vec3, Option<Vec3>) {
        match self {
            Self::Point => (centre, None),
            Self::Pattern(points, period) => {
                let (from, to, along) = Self::segment(points, pick(*period, share));
                (centre + from.lerp(to, along), None)
            }
            Self::Surface(points, corners) => {
                // One draw has only 15 bits, which would not reach every triangle of a large mesh.
                let first = (random.int() << 15 | random.int()) as usize % (corners.len() / 3) * 3;
                let [a, b, c] = [0, 1, 2].map(|corner| points[corners[first + corner] as usize]);
                let within = Vec2::new(random.fraction(), random.fraction());
                let within = if within.element_sum() > 1.0 { 1.0 - within } else { within };
                (a + (b - a) * within.x + (c - a) * within.y, Some((b - a).cross(c - a).normalize_or_zero()))
            }
        }
    }
}

pub(super) fn birth_params_of(level: &mut LevelState, emitter: Obj) -> BirthParams {
    let blend = actions::blend_of(level, emitter);
    let pair = |variable| blend.pair(level, variable);
    BirthParams {
        lifetime: pair(particle_fx::LIFETIME),
        drip_time: pair(particle_fx::DRIP_TIME),
        spin_rate: pair(particle_fx::SPIN_RATE),
        size: [particle_fx::SIZE_WIDTH, particle_fx::SIZE_LENGTH].map(pair),
        end_scale: pair(particle_fx::SIZE_END_SCALE),
        alpha: [particle_fx::ALPHA_START, particle_fx::ALPHA_END].map(pair),
        colour: [particle_fx::COLOR_START, particle_fx::COLOR_END].map(|colour| blend.colours(level, colour)),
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

/// The posed mesh of the emitter's owner. It serves as a source even if the owner is not drawn.
fn surface_of_owner(level: &mut LevelState, emitter: Obj) -> Option<Source> {
    let posed = poses::observed_pose(level, level.get::<Owner>(emitter).0)?;
    let (mesh, mut points) = (&posed.mesh, Vec::new());
    mesh.points(&posed.pose, &mut points);
    for point in &mut points {
        *point = posed.to_world.transform_point3(*point);
    }
    let corners: Vec<u32> =
        mesh.indices().iter().map(|&corner| mesh.corners()[corner as usize].point).collect();
    (corners.len() >= 3).then_some(Source::Surface(points, corners))
}

/// Returns how many particles are due, and the seconds over which their births are spread. It updates
/// `EmissionResidue` and `ParticlesEmitted`.
fn births_due(
    level: &mut LevelState,
    emitter: Obj,
    system: &mut ParticleSystem,
    source: &Source,
    seconds: f32,
) -> (usize, f32) {
    let rate = actions::blend_of(level, emitter).rate(level, &mut system.random);
    let longest = actions::longest_life(level, emitter);
    let mut span = system.since_last_birth + seconds;
    let gained = if level.read(emitter, particle_fx::DISTRIBUTION) != UNIFORM_DISTRIBUTION {
        rate * span
    } else if let Source::Pattern(points, period) = source {
        // The length of the stretch in use is estimated from the segment in its middle.
        let (from, to, _) = Source::segment(points, pick(*period, 0.5));
        (points.len() - 1) as f32 * from.distance(to) * period[1] / rate
    } else {
        level.read(emitter, particle_fx::LAST_EMIT_LOCATION).distance(level.location(emitter)) / rate
    };
    let mut count =
        level.read(emitter, particle_fx::EMISSION_RESIDUE) + if rate > 0.0 { gained } else { 0.0 };
    let born = level.read(emitter, particle_fx::PARTICLES_EMITTED);
    let limit = level.read(emitter, particle_fx::PARTICLES_MAX);
    if limit > 0 {
        count = count.at_most(limit.saturating_sub(born) as f32);
    }
    // Particles that would be dead by now are skipped, but still count toward `ParticlesEmitted`.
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
    level.write(emitter, particle_fx::EMISSION_RESIDUE, count.fract());
    level.write(emitter, particle_fx::PARTICLES_EMITTED, born.saturating_add(count as i32));
    ((count - skipped).at_most(MAX_BIRTHS) as usize, span)
}

/// Emits the particles that are due after `seconds`, but no more than `room`, and moves each on by the time since its
/// birth.
pub(super) fn emit(
    level: &mut LevelState,
    emitter: Obj,
    system: &mut ParticleSystem,
    forces: &Forces,
    seconds: f32,
    room: usize,
) {
    let centre = forces.centre;
    if !level.read(emitter, particle_fx::EMIT) {
        system.since_last_birth = 0.0;
        level.write(emitter, particle_fx::LAST_EMIT_LOCATION, centre);
        return;
    }
    let axes = level.rotation(emitter).axes();
    let distribution = level.read(emitter, particle_fx::DISTRIBUTION);
    let mut source = pattern_source(level, emitter, axes);
    let (count, span) = births_due(level, emitter, system, &source, seconds);
    if count == 0 {
        return;
    }
    if distribution == OWNER_MESH_DISTRIBUTION
        && let Some(surface) = surface_of_owner(level, emitter)
    {
        source = surface;
    }
    let trail = level.read(emitter, particle_fx::LAST_EMIT_LOCATION) - centre;
    level.write(emitter, particle_fx::LAST_EMIT_LOCATION, centre);

    let (birth_params, blend) = (birth_params_of(level, emitter), actions::blend_of(level, emitter));
    let pair = |variable| blend.pair(level, variable);
    let sides = [particle_fx::SOURCE_DEPTH, particle_fx::SOURCE_WIDTH, particle_fx::SOURCE_HEIGHT].map(pair);
    let spreads = [particle_fx::ANGULAR_SPREAD_WIDTH, particle_fx::ANGULAR_SPREAD_HEIGHT].map(pair);
    let speed = pair(particle_fx::SPEED);
    let inherits = level.read(emitter, particle_fx::VELOCITY_RELATIVE);
    let inherited = if inherits { level.velocity(level.get::<Owner>(emitter).0) } else { Vec3::ZERO };
    for index in count.saturating_sub(room)..count {
        let mut particle = birth_params.draw(system);
        let random = &mut system.random;
        let share = if distribution == UNIFORM_DISTRIBUTION {
            (index + 1) as f32 / count as f32
        } else {
            random.fraction()
        };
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
    if let Ok(limit @ 1..) = usize::try_from(level.read(emitter, particle_fx::PARTICLES_ALIVE)) {
        system.particles.drain(..system.particles.len().saturating_sub(limit));
    }
}
