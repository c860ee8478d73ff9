// The shadows that meshes and movers cast, each of one caster from one light, in one tile of an atlas.

struct Shadow {
    // Where the light is.
    origin: vec3f,
    // The instance number of the mover that casts it, or 0 for a mesh.
    mover: u32,
    // What the light adds to a surface where it falls in full.
    colour: vec3f,
    // The distances along `forward` at which the shadow has faded out, and at which the caster starts and ends.
    end: f32,
    // These two are scaled so that the caster fills the tile.
    right: vec3f,
    near: f32,
    up: vec3f,
    far: f32,
    forward: vec3f,
    // How far the light reaches, and the factor on its falloff.
    radius: f32,
    boost: f32,
}

struct Shadows {
    count: u32,
    tiles_across: u32,
    all: array<Shadow, 16>,
}

fn shadow_clip(shadow: Shadow, point: vec3f) -> vec4f {
    let offset = point - shadow.origin;
    return vec4f(dot(shadow.right, offset), dot(shadow.up, offset), shadow.near, dot(shadow.forward, offset));
}

