// One mesh in one view, as both posing and drawing read it.

const PLANE_LIGHT = 1u;
const AMBIENT_LIGHT = 2u;

struct Light {
    location: vec3f,
    radius: f32,
    colour: vec3f,
    boost: f32,
    forward: vec3f,
    source: u32,
}

struct Instance {
    // The columns hold the rows of the transform, so a point is multiplied from the left.
    to_world: mat3x4f,
    // These, like `influences` and `neighbours`, are offsets into `tables`.
    frames: vec4u,
    frame_weights: vec4f,
    first_point: u32,
    point_count: u32,
    first_bone: u32,
    is_skeletal: u32,
    influences: u32,
    neighbours: u32,
    fatness: f32,
    opacity: f32,
    scale_glow: f32,
    // The low half says whether the mesh is shiny, and the high half holds its zone.
    shiny_and_zone: u32,
    specular_gain: f32,
    specular_threshold: f32,
    ambient: vec3f,
    unlit: f32,
    lights: array<Light, 4>,
}

