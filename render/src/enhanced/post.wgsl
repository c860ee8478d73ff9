// Bloom, and the pass that takes the world's picture to the screen.

struct Post {
    // What multiplies the bloom and the shafts.
    bloom_gain: f32,
    shaft_gain: f32,
    smooths_edges: u32,
    maps_tones: u32,
}

// Colours below this are left as the level's author saw them.
const KNEE = 0.7;
// Only what is brighter than this blooms.
const BLOOM_THRESHOLD = 0.7;

@group(0) @binding(0) var<uniform> post: Post;
@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var edge_sampler: sampler;
@group(2) @binding(0) var bloom: texture_2d<f32>;
@group(3) @binding(0) var shaft_picture: texture_2d<f32>;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the screen.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let at = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Fragment(vec4f(at, 0.0, 1.0), vec2f(at.x, -at.y) * 0.5 + 0.5);
}

// The source's colour, so many of its texels away from a place.
fn beside(uv: vec2f, texels: vec2f) -> vec3f {
    return textureSampleLevel(source, edge_sampler, uv + texels / vec2f(textureDimensions(source)), 0.0).rgb;
}

fn diagonals(uv: vec2f, reach: f32) -> array<vec3f, 4> {
    return array(beside(uv, vec2f(-reach)), beside(uv, vec2f(reach, -reach)), beside(uv, vec2f(-reach, reach)), beside(uv, vec2f(reach)));
}

fn blurred(uv: vec2f, reach: f32) -> vec3f {
    let around = diagonals(uv, reach);
    return (around[0] + around[1] + around[2] + around[3]) / 4.0;
}

fn brightest(colour: vec3f) -> f32 {
    return max(colour.r, max(colour.g, colour.b));
}

@fragment
fn highlights(in: Fragment) -> @location(0) vec4f {
    let colour = blurred(in.uv, 1.0);
    return vec4f(colour * smoothstep(BLOOM_THRESHOLD, 1.3, brightest(colour)), 1.0);
}

@fragment
fn resample(in: Fragment) -> @location(0) vec4f {
    return vec4f((2.0 * blurred(in.uv, 1.0) + beside(in.uv, vec2f())) / 3.0, 1.0);
}

// Blurs along an edge, where the four diagonal neighbours show one.
fn with_smooth_edges(uv: vec2f) -> vec3f {
    let around = diagonals(uv, 0.5);
    let levels = vec4f(brightest(around[0]), brightest(around[1]), brightest(around[2]), brightest(around[3]));
    let slope = vec2f(levels.y + levels.w - levels.x - levels.z, levels.z + levels.w - levels.x - levels.y);
    let contrast = max(abs(slope.x), abs(slope.y));
    if contrast < max(0.06, 0.05 * dot(levels, vec4f(1.0))) {
        return beside(uv, vec2f());
    }
    // The nearer that an edge is to an axis, the longer its steps are.
    let along = vec2f(-slope.y, slope.x) / max(min(abs(slope.x), abs(slope.y)), contrast / 4.0);
    return (beside(uv, along * -0.5) + beside(uv, along * -0.17) + beside(uv, along * 0.17) + beside(uv, along * 0.5)) / 4.0;
}

@fragment
fn picture(in: Fragment) -> @location(0) vec4f {
    var colour = beside(in.uv, vec2f());
    if post.maps_tones == 0u {
        return vec4f(colour, 1.0);
    }
    if post.smooths_edges != 0u {
        colour = with_smooth_edges(in.uv);
    }
    colour += textureSampleLevel(bloom, edge_sampler, in.uv, 0.0).rgb * post.bloom_gain;
    colour += textureSampleLevel(shaft_picture, edge_sampler, in.uv, 0.0).rgb * post.shaft_gain;
    let over = max(colour - KNEE, vec3f()) / (1.0 - KNEE);
    return vec4f(min(colour, vec3f(KNEE)) + (1.0 - KNEE) * over / sqrt(1.0 + over * over), 1.0);
}

