// Draws a mover's depth into the tile of the shadow atlas that has the instance's number.

@group(0) @binding(0) var<uniform> shadows: Shadows;
@group(1) @binding(2) var<storage> placements: array<mat4x4f>;

@vertex
fn vertex(@location(0) position: vec3f, @builtin(instance_index) number: u32) -> @builtin(position) vec4f {
    let shadow = shadows.all[number];
    return shadow_clip(shadow, (placements[shadow.mover] * vec4f(position, 1.0)).xyz);
}
