// Particles and sprites. A vertex's number holds its corner in 5 bits, then the shape in 3, then the flags.

const LINE = 0u;
const BILLBOARD = 1u;
const LIQUID = 2u;
const SHARD = 3u;
const TRI_TUBE = 4u;
const SPRITE = 5u;

struct Quad {
    @location(0) serial: u32,
    @location(1) location: vec3f,
    // For a sprite, X holds how much nearer to the eye it is drawn.
    @location(2) velocity: vec3f,
    @location(3) size: vec2f,
    @location(4) spin: f32,
    @location(5) colour: vec4f,
}

// Maps each vertex of a quad's two triangles to one of its four corners, numbered around the quad.
fn corner_of(vertex: u32) -> u32 {
    return array(0u, 1u, 2u, 0u, 2u, 3u)[vertex % 6u];
}

// A corner of the kite shape of a liquid drop, with X across its path and Y back along it.
fn kite(corner: u32, size: vec2f, speed: f32) -> vec2f {
    if speed == 0.0 {
        return array(vec2f(), vec2f(0.5, -0.75), vec2f(0.0, -1.0), vec2f(-0.5, -0.75))[corner] * size;
    }
    let tail = size.y * sqrt(speed);
    let nose = sqrt(size.x * size.x * size.x / max(tail + size.x, 1e-6));
    return array(vec2f(0.0, tail), vec2f(nose, 0.0), vec2f(0.0, -nose), vec2f(-nose, 0.0))[corner];
}

@vertex
fn quad(in: Quad, @builtin(vertex_index) number: u32) -> Fragment {
    let vertex = number & 31u;
    let shape = (number >> 5u) & 7u;
    let rows = transpose(view.to_clip);
    let right = normalize(rows[0].xyz);
    let up = normalize(rows[1].xyz);
    let ahead = rows[3].xyz;
    let depth = dot(in.location - view.eye, ahead);

    var uv = array(vec2f(), vec2f(1.0, 0.0), vec2f(1.0), vec2f(0.0, 1.0))[corner_of(vertex)];
    if shape == SHARD {
        uv = array(vec2f(0.5, 0.0), vec2f(1.0), vec2f(0.0, 1.0))[vertex];
    }
    let flat = (uv - 0.5) * in.size;
    let path = unit_or(in.velocity - ahead * dot(in.velocity, ahead), -up);
    let turn = vec2f(cos(in.spin), sin(in.spin));
    var offset = right * (flat.x * turn.x - flat.y * turn.y) - up * (flat.x * turn.y + flat.y * turn.x);
    var alpha = in.colour.a;
    if shape == LINE {
        offset = cross(ahead, path) * flat.x - path * flat.y;
    } else if shape == LIQUID && vertex < 6u {
        let at = kite(corner_of(vertex), in.size, length(in.velocity));
        offset = cross(ahead, path) * at.x - path * at.y;
    } else if shape == TRI_TUBE {
        let axis = unit_or(in.velocity, vec3f(0.0, 0.0, 1.0));
        let side = unit_or(cross(axis, vec3f(0.0, 0.0, 1.0)), vec3f(1.0, 0.0, 0.0));
        let angle = in.spin + radians(120.0) * (f32(vertex / 6u) + uv.x);
        offset = (side * cos(angle) + cross(axis, side) * sin(angle)) * in.size.x / 2.0 - axis * flat.y;
    } else if shape == BILLBOARD {
        // Particles that cover much of the screen fade out, some sooner than others, to save fill rate.
        let share = in.size.x * in.size.y * length(rows[0].xyz) * length(rows[1].xyz) / (4.0 * depth * depth);
        let crowding = array(10.0, 4.0, 2.0, 8.0, 6.0, 1.0, 7.0, 3.0, 5.0, 9.0)[in.serial % 10u] * min(share, 1.0) / 2.0;
        alpha = select(alpha, min(alpha, 2.0 - crowding), crowding > 1.0);
    }
    var world = in.location + offset;
    if shape == SPRITE && depth > 2.0 {
        world = mix(view.eye, world, max(depth - in.velocity.x, 2.0) / depth);
    }
    return painted(world, uv, vec4f(in.colour.rgb * saturate(alpha), 1.0), number >> 8u);
}
