//! One bone's keys in one sequence, packed in HP1's way and unpacked.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use wandwork_package::portable::{self, Float};
use wandwork_world::stored::{FloatTrack, PackedKeys, PackedTrack};

/// A packed rotation's part is the sine of so many radians for each step.
const ANGLE_STEP: f32 = PI / 65534.0;
/// Under this W, a rotation is near enough to a half turn for its rounding to show.
const SENSITIVE_W: f32 = 0.1;
const POSITION_STEPS: f32 = 32767.0;
/// A frame that is within this share of the way from a key to the next takes that key as it is.
const SNAP: f32 = 0.002;

/// Adds a key for each frame to the pools. A list whose keys are all alike shrinks to one.
pub(super) fn pack(rotations: &[Quat], positions: &[Vec3], rate: f32, pools: &mut PackedKeys) -> PackedTrack {
    fn shrunk<T: PartialEq>(keys: &[T]) -> &[T] {
        if keys.iter().all(|key| *key == keys[0]) { &keys[..keys.len().min(1)] } else { keys }
    }
    let (rotations, positions) = (shrunk(rotations), shrunk(positions));
    pools.rotations.extend(rotations.iter().map(|&turn| packed_rotation(turn)));
    let position_scale = position_scale(positions);
    pools.positions.extend(positions.iter().map(|&at| packed_position(at, position_scale)));
    let times = rotations.len().max(positions.len()).max(1);
    pools.times.extend((0..times).map(|key| u8::from(key > 0)));
    let [rotations, positions, times] = [rotations.len(), positions.len(), times].map(|count| count as i32);
    PackedTrack { flags: 0, rotations, positions, times, position_scale, time_scale: rate.recip() }
}

fn packed_rotation(turn: Quat) -> [i16; 3] {
    // A rotation that was unpacked is left as it is, so that it packs to the same numbers again.
    let is_unit = (portable::dot(turn.into(), turn.into()).x - 1.0).abs() < 0.001;
    let turn = if is_unit { turn } else { portable::normalize_or_identity(turn) };
    let turn = if turn.w < 0.0 { -turn } else { turn };
    let steps = turn.xyz().map(|part| libm::asinf(part.clamp(-1.0, 1.0)) / ANGLE_STEP);
    let nearest = steps.round().to_array().map(|part| part as i16);
    if turn.w > SENSITIVE_W {
        return nearest;
    }
    // W is not stored, and a small one moves far with the rounding of the rest. So each way to round is tried.
    let rounded = |ups: usize| [0, 1, 2].map(|axis| (steps[axis].floor() + (ups >> axis & 1) as f32) as i16);
    let error = |key: &[i16; 3]| {
        let difference = (unpacked_rotation(key) - turn).into();
        portable::dot(difference, difference).x
    };
    (0..8).map(rounded).fold(nearest, |best, key| if error(&key) < error(&best) { key } else { best })
}

fn unpacked_rotation(key: &[i16; 3]) -> Quat {
    let axis = Vec3::from_array(key.map(|part| libm::sinf(f32::from(part) * ANGLE_STEP)));
    Quat::from_vec4(axis.extend((1.0 - axis.length_squared()).at_least(0.0).sqrt()))
}

fn packed_position(at: Vec3, scale: f32) -> [i16; 3] {
    (at / scale * POSITION_STEPS).round().to_array().map(|part| part as i16)
}

fn unpacked_position(key: [i16; 3], scale: f32) -> Vec3 {
    Vec3::from_array(key.map(f32::from)) * scale / POSITION_STEPS
}

/// The largest part of any key. Unpacking can move that part by its last bit, so if a neighbouring number gives
/// back every key exactly, the keys were packed with that one.
fn position_scale(positions: &[Vec3]) -> f32 {
    let largest =
        positions.iter().fold(f32::MIN_POSITIVE, |scale, at| scale.at_least(at.abs().max_element()));
    let is_exact =
        |&scale: &f32| positions.iter().all(|&at| unpacked_position(packed_position(at, scale), scale) == at);
    [largest, largest.next_up(), largest.next_down()].into_iter().find(is_exact).unwrap_or(largest)
}

/// Unpacks a track whose keys start at `taken` in the three pools, and moves `taken` past them. Returns `None` if
/// a pool has too few.
pub(super) fn unpack(track: &PackedTrack, pools: &PackedKeys, taken: &mut [usize; 3]) -> Option<FloatTrack> {
    fn run<'a, T>(pool: &'a [T], taken: &mut usize, count: i32) -> Option<std::slice::Iter<'a, T>> {
        let run = pool.get(*taken..)?.get(..usize::try_from(count).ok()?)?;
        *taken += run.len();
        Some(run.iter())
    }
    let position = |&key: &[i16; 3]| unpacked_position(key, track.position_scale);
    let time = |steps: &mut u64, &step: &u8| {
        *steps += u64::from(step);
        Some(*steps as f32 * track.time_scale)
    };
    Some(FloatTrack {
        flags: track.flags,
        rotations: run(&pools.rotations, &mut taken[0], track.rotations)?.map(unpacked_rotation).collect(),
        positions: run(&pools.positions, &mut taken[1], track.positions)?.map(position).collect(),
        times: run(&pools.times, &mut taken[2], track.times)?.scan(0, time).collect(),
    })
}

/// A track's rotation and position at a time, in a sequence that lasts for `length`. Each is `None` if the track
/// has no such keys.
pub(super) fn sample(track: &FloatTrack, time: f32, length: f32) -> (Option<Quat>, Option<Vec3>) {
    let key = track.times.partition_point(|&start| start <= time).saturating_sub(1);
    // Past the last key, the track leads back to the first.
    let (next, end) = track.times.get(key + 1).map_or((0, length), |&end| (key + 1, end));
    let start = track.times.get(key).copied().unwrap_or(end);
    let share = if end > start { (time - start) / (end - start) } else { 0.0 };
    let slerp = |from, to, share| portable::normalize_or_identity(portable::slerp(from, to, share));
    (
        between(&track.rotations, [key, next], share, slerp),
        between(&track.positions, [key, next], share, Vec3::lerp),
    )
}

fn between<T: Copy>(keys: &[T], around: [usize; 2], share: f32, mix: fn(T, T, f32) -> T) -> Option<T> {
    Some(match around.map(|key| keys.get(key).copied()) {
        [Some(from), Some(_)] if share < SNAP => from,
        [Some(_), Some(to)] if share > 1.0 - SNAP => to,
        [Some(from), Some(to)] if keys.len() > 1 => mix(from, to, share),
        _ => *keys.first()?,
    })
}
