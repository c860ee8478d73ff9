// Skins or morphs each point of each instance into the world.

@group(0) @binding(0) var<storage> tables: array<u32>;
@group(0) @binding(1) var<storage> instances: array<Instance>;
@group(0) @binding(2) var<storage, read_write> points: array<vec4f>;
@group(0) @binding(3) var<storage> bones: array<mat3x4f>;

fn vector_at(place: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(tables[place], tables[place + 1u], tables[place + 2u]));
}

@compute @workgroup_size(64)
fn pose(@builtin(global_invocation_id) id: vec3u) {
    let instance = &instances[id.y];
    let point = id.x;
    if point >= (*instance).point_count {
        return;
    }
    var posed = vec3f();
    if (*instance).is_skeletal != 0u {
        let list = (*instance).influences + point;
        for (var at = tables[list]; at < tables[list + 1u]; at += 5u) {
            let bone = bones[(*instance).first_bone + tables[at + 4u]];
            posed += (vec4f(vector_at(at), 1.0) * bone) * bitcast<f32>(tables[at + 3u]);
        }
    } else {
        for (var frame = 0; frame < 4; frame++) {
            posed += vector_at((*instance).frames[frame] + 3u * point) * (*instance).frame_weights[frame];
        }
    }
    points[(*instance).first_point + point] = vec4f(vec4f(posed, 1.0) * (*instance).to_world, 1.0);
}
