// One view: its eye, and the lights and the fog that it may see.

struct DynamicLight {
    location: vec3f,
    radius: f32,
    colour: vec3f,
    boost: f32,
    axis: vec3f,
    amount: f32,
    effect: u32,
    source: u32,
    special: u32,
    seed: u32,
}

struct FogSphere {
    location: vec3f,
    radius: f32,
    colour: vec3f,
    density: f32,
    opacity: f32,
}

struct View {
    // This matrix takes a point relative to the eye.
    to_clip: mat4x4f,
    eye: vec3f,
    shows_detail: u32,
    // A bit for each zone that has fog.
    fog_zones: vec2u,
    light_count: u32,
    fog_count: u32,
    lights: array<DynamicLight, 32>,
    // The spheres are sorted nearest first.
    fog: array<FogSphere, 32>,
}

// These are the bits of `PolyFlags`.
const MASKED = 0x2u;
const TRANSLUCENT = 0x4u;
const ENVIRONMENT = 0x10u;
const MODULATED = 0x40u;
const AUTO_PAN_U = 0x200u;
const AUTO_PAN_V = 0x400u;
const SMALL_WAVY = 0x2000u;
const SPECIAL_LIT = 0x100000u;
const UNLIT = 0x400000u;
// Retail's bias toward the sharper mip.
const LOD_BIAS = -0.5;

@group(0) @binding(0) var<uniform> view: View;

fn unit_or(direction: vec3f, fallback: vec3f) -> vec3f {
    let square = dot(direction, direction);
    return select(fallback, direction * inverseSqrt(square), square > 1e-12);
}

fn has_fog(zone: u32) -> bool {
    return (view.fog_zones[(zone >> 5u) & 1u] >> (zone & 31u) & 1u) != 0u;
}

// The fog's light, and how much it hides, between the eye and a point relative to it.
fn fog_before(point: vec3f) -> vec4f {
    let ray = unit_or(point, vec3f());
    var fog = vec4f();
    for (var left = view.fog_count; left > 0u; left--) {
        let sphere = view.fog[left - 1u];
        let centre = (sphere.location - view.eye) / sphere.radius;
        let closest = dot(centre, ray);
        let chord_square = max(1.0 - dot(centre, centre) + closest * closest, 0.0);
        let half_chord = sqrt(chord_square);
        let ends = clamp(vec2f(closest - length(point) / sphere.radius, closest), vec2f(-half_chord), vec2f(half_chord));
        let sums = ends * (3.0 * chord_square - ends * ends);
        let depth = 2.0 * saturate(sphere.density * (sums.y - sums.x));
        let hidden = min(depth * sphere.opacity, 1.0);
        fog = min(vec4f(fog.rgb * (1.0 - hidden) + depth * sphere.colour, fog.a + hidden), vec4f(1.0));
    }
    return fog;
}

