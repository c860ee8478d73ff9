// Skins or morphs each point of each instance into the world.

struct Bone {
    rotation: vec4f,
    position: vec3f,
}

@group(0) @binding(0) var<storage> tables: array<u32>;
@group(0) @binding(1) var<storage> instances: array<Instance>;
@group(0) @binding(2) var<storage, read_write> points: array<vec4f>;
@group(0) @binding(3) var<storage> bones: array<Bone>;

fn vector_at(place: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(tables[place], tables[place + 1u], tables[place + 2u]));
}

fn turned(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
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
            posed += (turned(bone.rotation, vector_at(at)) + bone.position) * bitcast<f32>(tables[at + 3u]);
        }
    } else {
        for (var frame = 0; frame < 4; frame++) {
            posed += vector_at((*instance).frames[frame] + 3u * point) * (*instance).frame_weights[frame];
        }
    }
    points[(*instance).first_point + point] = vec4f(vec4f(posed, 1.0) * (*instance).to_world, 1.0);
}
