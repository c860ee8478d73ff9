// Shafts of light: from windows, and through fog. The source is the world's picture, whose alpha is its depth.

struct WindowShaft {
    // The columns hold the rows of the transform from a point, relative to the eye, into the shaft's box.
    to_box: mat3x4f,
    colour: vec3f,
    width: f32,
}

struct FogShaft {
    // The light's place in the picture, its depth, and the fog's radius as a share of the picture's height.
    place: vec4f,
    colour: vec3f,
}

struct Shafts {
    // A pixel's ray is `forward`, plus up to one of `right` and of `up`.
    forward: vec3f,
    steps: u32,
    right: vec3f,
    window_count: u32,
    up: vec3f,
    fog_count: u32,
    windows: array<WindowShaft, 12>,
    fog: array<FogShaft, 2>,
}

// A shaft that is wider than this many world units is fainter in proportion, or it would veil the whole room.
const SHAFT_WIDTH = 80.0;

@group(0) @binding(1) var<uniform> shafts: Shafts;

fn depth_at(uv: vec2f) -> f32 {
    let size = vec2f(textureDimensions(source));
    return textureLoad(source, vec2u(clamp(uv * size, vec2f(), size - 1.0)), 0).a;
}

fn through_window(shaft: WindowShaft, ray: vec3f, depth: f32) -> vec3f {
    let origin = vec4f(0.0, 0.0, 0.0, 1.0) * shaft.to_box;
    let along = vec4f(ray, 0.0) * shaft.to_box;
    let rate = 1.0 / select(along, vec3f(1e-9), abs(along) < vec3f(1e-9));
    let ends = array((vec3f(-1.0, -1.0, 0.0) - origin) * rate, (1.0 - origin) * rate);
    let entries = min(ends[0], ends[1]);
    let exits = max(ends[0], ends[1]);
    let first = max(max(entries.x, entries.y), max(entries.z, 0.0));
    let last = min(min(exits.x, exits.y), min(exits.z, depth));
    if last <= first {
        return vec3f();
    }
    var sum = 0.0;
    let stride = (last - first) / f32(shafts.steps);
    for (var taken = 0u; taken < shafts.steps; taken++) {
        let at = origin + along * (first + (f32(taken) + 0.5) * stride);
        let within = 1.0 - smoothstep(vec2f(0.55), vec2f(1.0), abs(at.xy));
        let streaks = 0.75 + 0.25 * sin(7.0 * at.y + 2.0 * sin(3.0 * at.x));
        sum += within.x * within.y * streaks * (1.0 - at.z) * smoothstep(0.0, 0.06, at.z);
    }
    let thickness = sum * stride * length(ray) / shaft.width;
    return shaft.colour * thickness / (1.0 + 2.0 * thickness) * min(SHAFT_WIDTH / shaft.width, 1.0);
}

// Streaks from a fog's light, which whatever stands before the light cuts.
fn through_fog(shaft: FogShaft, uv: vec2f, dither: f32) -> vec3f {
    let size = vec2f(textureDimensions(source));
    let reach = length((uv - shaft.place.xy) * size) / size.y / shaft.place.w;
    if reach >= 1.0 {
        return vec3f();
    }
    var seen = 0.0;
    for (var taken = 0u; taken < 2u * shafts.steps; taken++) {
        let share = (f32(taken) + dither) / f32(2u * shafts.steps);
        seen += f32(depth_at(mix(shaft.place.xy, uv, share * share)) > shaft.place.z);
    }
    let open = seen / f32(2u * shafts.steps);
    return shaft.colour * open * open * (1.0 - reach) * (1.0 - reach);
}

@fragment
fn shafts_of_light(in: Fragment) -> @location(0) vec4f {
    let ray = shafts.forward + shafts.right * (2.0 * in.uv.x - 1.0) + shafts.up * (1.0 - 2.0 * in.uv.y);
    let depth = depth_at(in.uv);
    // Shafts add as squares, so that a row of them does not become a haze.
    var squares = vec3f();
    for (var number = 0u; number < shafts.window_count; number++) {
        let light = through_window(shafts.windows[number], ray, depth);
        squares += light * light;
    }
    var total = sqrt(squares);
    let dither = fract(dot(in.position.xy, vec2f(0.7549, 0.5698)));
    for (var number = 0u; number < shafts.fog_count; number++) {
        total += through_fog(shafts.fog[number], in.uv, dither);
    }
    return vec4f(total / (1.0 + 0.5 * brightest(total)), 1.0);
}
