// The last pass: the display's gamma.

@group(0) @binding(0) var<uniform> exponent: f32;
@group(1) @binding(0) var picture: texture_2d_array<f32>;

// One triangle that covers the screen.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let colour = textureLoad(picture, vec2u(position.xy), 0, 0).rgb;
    if exponent == 1.0 {
        return vec4f(colour, 1.0);
    }
    return vec4f(pow(colour, vec3f(exponent)), 1.0);
}
