// A glTF joint's limits and drives, as the six axes of a free joint.
#include "scene/level/gltf.h"

#include <math.h>

// Stands for no limit on a force.
static const double UNBOUNDED_FORCE = 1e20;

// In glTF's order and units: three linear axes, then three angular.
typedef struct GltfJoint {
    Level *level;
    size_t node;
    double low[THUD_AXIS_COUNT], high[THUD_AXIS_COUNT];
    double stiffness[THUD_AXIS_COUNT], damping[THUD_AXIS_COUNT]; // of a soft limit
    double shortest, longest;                                    // the distance between the anchors
    double cone;
    int twist; // the glTF axis that is the joint's x; -1 until it is chosen
    thud_joint_def def;
    double metres; // in a unit of the file
} GltfJoint;

static bool read_limit_axes(const Value *limit, int *first, bool axes[3], size_t *count) {
    Value list = value_member(limit, value_has(limit, "linearAxes") ? "linearAxes" : "angularAxes");
    *first = value_has(limit, "linearAxes") ? THUD_AXIS_MOVE_X : THUD_AXIS_TURN_X;
    for (size_t i = 0; i < json_array_size(list.json); i++) {
        Value item = value_item(&list, i);
        uint64_t axis;
        if (!value_read_integer(&item, 2, &axis)) return false;
        *count += !axes[axis];
        axes[axis] = true;
    }
    return *count || value_fail(limit, " needs \"linearAxes\" or \"angularAxes\"");
}

// With two or three axes, it bounds a distance or an angle, and not each coordinate.
static bool read_gltf_limit(GltfJoint *joint, const Value *limit) {
    double low = -HUGE_VAL, high = HUGE_VAL, stiffness = HUGE_VAL, damping = 0;
    bool axes[3] = {false};
    int first;
    size_t count = 0;
    if (!read_limit_axes(limit, &first, axes, &count) || !value_read_numbers(limit, "min", 1, &low) ||
        !value_read_numbers(limit, "max", 1, &high) || !value_read_numbers(limit, "stiffness", 1, &stiffness) ||
        !value_read_numbers(limit, "damping", 1, &damping))
        return false;
    if (low > high) return value_fail(limit, " has a min above its max");
    bool round = count > 1 && high != 0, linear = first == THUD_AXIS_MOVE_X;
    if (stiffness < HUGE_VAL && (round || (count == 1 && low != high)) &&
        !level_warn(joint->level, joint->node, "has a %s limit, which is made hard", "soft"))
        return false;
    if (round && linear && count == 3) {
        joint->shortest = fmax(low, 0);
        joint->longest = high;
        return true;
    }
    if (round && (linear || count == 3 || low > 0) &&
        !level_warn(joint->level, joint->node,
                    "has a round limit on %zu axes, of which only the max is kept, for each axis alone", count))
        return false;
    for (int k = 0; k < 3; k++) {
        if (round && !linear && count == 2 && !axes[k]) joint->twist = k;
        if (round && !linear && count == 2) joint->cone = high;
        if (!axes[k] || (round && !linear && count == 2)) continue;
        joint->low[first + k] = fmax(joint->low[first + k], count == 1 ? low : -high);
        joint->high[first + k] = fmax(joint->low[first + k], fmin(joint->high[first + k], high));
        joint->stiffness[first + k] = stiffness;
        joint->damping[first + k] = damping;
    }
    return true;
}

// Only the twist can go all the way round, so it is the axis with the widest range. Between two that are free, as in a
// universal joint, it is the third.
static void choose_twist(GltfJoint *joint) {
    const double *low = joint->low + THUD_AXIS_TURN_X, *high = joint->high + THUD_AXIS_TURN_X;
    if (joint->twist >= 0) return;
    int widest = 0, narrowest = 0, endless = 0;
    for (int k = 0; k < 3; k++) {
        if (high[k] - low[k] > high[widest] - low[widest]) widest = k;
        if (high[k] - low[k] < high[narrowest] - low[narrowest]) narrowest = k;
        endless += high[k] - low[k] == HUGE_VAL;
    }
    joint->twist = endless == 2 ? narrowest : widest;
}

static thud_axis_def *own_axis(GltfJoint *joint, int gltf_axis) {
    return &joint->def.axes[gltf_axis / 3 * 3 + (gltf_axis % 3 + 3 - joint->twist) % 3];
}

static void set_limited_axes(GltfJoint *joint) {
    for (int i = 0; i < THUD_AXIS_COUNT; i++) {
        thud_axis_def *axis = own_axis(joint, i);
        double unit = i < THUD_AXIS_TURN_X ? joint->metres : 1, low = joint->low[i] * unit,
               high = joint->high[i] * unit;
        double reach = (double)(i >= THUD_AXIS_TURN_X && i % 3 != joint->twist ? THUD_PI : THUD_MAX_COORDINATE);
        if (low == high && joint->stiffness[i] < HUGE_VAL)
            axis->spring = (thud_joint_spring){
                .target = (float)low, .stiffness = (float)joint->stiffness[i], .damper = (float)joint->damping[i]};
        else if (low == 0 && high == 0)
            axis->mode = THUD_AXIS_LOCKED;
        else if (low > -reach || high < reach)
            axis->limits = (thud_joint_limits){true, (float)fmin(fmax(low, -reach), reach),
                                               (float)fmax(fmin(high, reach), -reach)};
    }
    if (joint->cone < (double)THUD_PI) joint->def.cone_angle = (float)joint->cone;
}

// Along or about one of glTF's axes of the joint, for the two bodies alone.
static double effective_mass(const GltfJoint *joint, int axis) {
    const thud_world *world = joint->level->reader->scene->world;
    thud_quat frame = joint->def.frame_a.rotation;
    if (joint->def.a.id) frame = thud_quat_multiply(thud_body_transform(world, joint->def.a).rotation, frame);
    int own = (axis % 3 + 3 - joint->twist) % 3;
    thud_vec3 n = thud_rotate(frame, thud_xyz((float)(own == 0), (float)(own == 1), (float)(own == 2)));
    const thud_body bodies[] = {joint->def.a, joint->def.b};
    float inverse = 0;
    for (size_t i = 0; i < LENGTH_OF(bodies); i++) {
        thud_mass_properties body = bodies[i].id ? thud_body_get_mass(world, bodies[i]) : (thud_mass_properties){0};
        const thud_vec3 *rows = body.inverse_inertia;
        if (axis >= THUD_AXIS_TURN_X)
            inverse += thud_dot(n, thud_xyz(thud_dot(rows[0], n), thud_dot(rows[1], n), thud_dot(rows[2], n)));
        else if (body.mass > 0)
            inverse += 1 / body.mass;
    }
    return inverse > 0 ? 1 / (double)inverse : 0;
}

// force = stiffness * (position target - x) + damping * (velocity target - v). The term of the velocity target is
// constant, so it only moves a spring's target. Without a spring that can hold it, it is a motor that stalls as it
// would.
static bool read_gltf_drive(GltfJoint *joint, const Value *drive) {
    double stiffness = 0, damping = 0, position = 0, velocity = 0, most = UNBOUNDED_FORCE;
    Value index = value_member(drive, "axis");
    uint64_t number;
    if (!value_read_integer(&index, 2, &number) || !value_read_numbers(drive, "stiffness", 1, &stiffness) ||
        !value_read_numbers(drive, "damping", 1, &damping) ||
        !value_read_numbers(drive, "positionTarget", 1, &position) ||
        !value_read_numbers(drive, "velocityTarget", 1, &velocity) || !value_read_numbers(drive, "maxForce", 1, &most))
        return false;
    bool angular = value_member_is(drive, "type", "angular");
    int which = (int)number + (angular ? THUD_AXIS_TURN_X : 0);
    thud_axis_def *axis = own_axis(joint, which);
    if (axis->mode == THUD_AXIS_LOCKED || most == 0) return true;
    double unit = angular ? 1 : joint->metres,
           mass = value_member_is(drive, "mode", "acceleration") ? effective_mass(joint, which) : 1;
    double push = damping * velocity;
    most = fmin(most, UNBOUNDED_FORCE);
    if (push != 0 && (stiffness == 0 || (angular && !axis->limits.enabled && fabs(push) > stiffness * (double)THUD_PI)))
        axis->motor = (thud_joint_motor){(float)(velocity * unit), (float)fmin(most, fabs(push) * unit * mass)};
    else
        axis->spring = (thud_joint_spring){.target = (float)((position + (push != 0 ? push / stiffness : 0)) * unit),
                                           .stiffness = (float)(stiffness * mass),
                                           .damper = (float)(damping * mass),
                                           .strength = most < UNBOUNDED_FORCE ? (float)most : 0};
    return true;
}

// A node's frame on the nearest body at or above it; a null body is the world.
static void place_joint_frame(const GltfJoint *joint, size_t node, thud_body *body, thud_joint_frame *frame) {
    const Level *level = joint->level;
    size_t holder = level->roles[node].scope;
    for (size_t i = node; holder == NO_NODE && i != NO_NODE;
         i = node_index(level->model, level->model->nodes[i].parent))
        if (level->roles[i].body.id) holder = i;
    *body = holder == NO_NODE ? (thud_body){0} : level->roles[holder].body;
    // A third of a turn about (1, 1, 1) takes x to y, y to z and z to x.
    static const thud_quat CYCLES[3] = {{0, 0, 0, 1}, {0.5F, 0.5F, 0.5F, 0.5F}, {-0.5F, -0.5F, -0.5F, 0.5F}};
    thud_transform own = level_frame(level, node), pose = level_frame(level, body->id ? holder : NO_NODE);
    thud_quat to_body = thud_quat_inverse(pose.rotation),
              up = affine_decompose(&level->model->to_thud).transform.rotation;
    frame->position = thud_rotate(to_body, thud_sub(own.position, pose.position));
    frame->rotation =
        thud_quat_multiply(thud_quat_multiply(to_body, own.rotation), thud_quat_multiply(up, CYCLES[joint->twist]));
}

// A joint's b can't be the world, so a static body that touches nothing stands for it.
static bool add_world_anchor(GltfJoint *joint, size_t node) {
    Level *level = joint->level;
    thud_body_def def = thud_body_defaults();
    def.layers = def.mask = 0;
    def.position = joint->def.frame_b.position;
    joint->def.frame_b.position = thud_xyz(0, 0, 0);
    Value value = level_value(level, node, NULL);
    if (!add_body(level->reader, &value, def, &value,
                  &(SceneShape){.shape = thud_sphere(0.01F), .model = level->model}))
        return false;
    joint->def.b = level->reader->scene->entities.items[level->reader->scene->entities.count - 1].body;
    return true;
}

static bool add_named_joint(const GltfJoint *joint, const thud_joint_def *def) {
    Level *level = joint->level;
    thud_scene *scene = level->reader->scene;
    json_t *keys =
        level_named_keys(level, NULL, scene->joint_names, level->model->nodes[joint->node].name, joint->node);
    Value value = level_value(level, joint->node, keys);
    return keys && add_joint(scene, &value, def);
}

// A bound on the distance is a joint of its own.
static bool add_gltf_joint(const GltfJoint *joint) {
    bool has_rope = joint->shortest > 0 || joint->longest < HUGE_VAL, has_axes = joint->def.cone_angle < THUD_PI;
    for (size_t i = 0; i < THUD_AXIS_COUNT; i++) {
        const thud_axis_def *axis = &joint->def.axes[i];
        has_axes |= axis->mode || axis->limits.enabled || axis->motor.strength > 0 ||
                    axis->spring.stiffness + axis->spring.damper > 0;
    }
    if ((has_axes || !has_rope) && !add_named_joint(joint, &joint->def)) return false;
    thud_joint_def rope = joint->def;
    rope.type = THUD_JOINT_DISTANCE;
    rope.cone_angle = THUD_PI;
    memset(rope.axes, 0, sizeof rope.axes);
    rope.limits = (thud_joint_limits){true, (float)(joint->shortest * joint->metres),
                                      (float)fmin(joint->longest * joint->metres, (double)THUD_MAX_COORDINATE)};
    return !has_rope || add_named_joint(joint, &rope);
}

static bool create_gltf_joint(Level *level, size_t node, const Value *object) {
    GltfJoint joint = {
        .level = level, .node = node, .longest = HUGE_VAL, .cone = HUGE_VAL, .twist = -1, .def = thud_joint_defaults()};
    Value connected = value_member(object, "connectedNode"), nodes = value_member(level->root, "nodes"), other;
    Value index = value_member(object, "joint"),
          list = gltf_physics_list(level, "KHR_physics_rigid_bodies", "physicsJoints"), description;
    if (!value_follow(&connected, &nodes, &other) || !value_follow(&index, &list, &description)) return false;
    size_t far_node = level->model->gltf_nodes[other.index];
    if (far_node == NO_NODE || level->roles[far_node].skipped)
        return level_warn(level, node, "is joined to a node that is not in the %s", "level");
    for (size_t i = 0; i < THUD_AXIS_COUNT; i++) {
        joint.low[i] = -HUGE_VAL;
        joint.high[i] = joint.stiffness[i] = HUGE_VAL;
    }
    Value limits = value_member(&description, "limits"), drives = value_member(&description, "drives");
    for (size_t i = 0; i < json_array_size(limits.json); i++) {
        Value limit = value_item(&limits, i);
        if (!read_gltf_limit(&joint, &limit)) return false;
    }
    DVec3 x = affine_column(&level->model->to_thud, 0);
    joint.metres = sqrt(dvec3_dot(x, x));
    joint.def.type = THUD_JOINT_FREE;
    joint.def.local_frames = true;
    joint.def.collide = json_is_true(json_object_get(object->json, "enableCollision"));
    choose_twist(&joint);
    set_limited_axes(&joint);
    place_joint_frame(&joint, node, &joint.def.a, &joint.def.frame_a);
    place_joint_frame(&joint, far_node, &joint.def.b, &joint.def.frame_b);
    if (joint.def.a.id == joint.def.b.id)
        return level_warn(level, node, "has a joint with both ends on one %s, which is left out", "body");
    if (!joint.def.b.id && !add_world_anchor(&joint, far_node)) return false;
    for (size_t i = 0; i < json_array_size(drives.json); i++) {
        Value drive = value_item(&drives, i);
        if (!read_gltf_drive(&joint, &drive)) return false;
    }
    return add_gltf_joint(&joint);
}

bool create_gltf_joints(Level *level) {
    for (size_t i = 0; i < level->model->node_count; i++) {
        Value physics = level_value(level, i, level->model->details[i].physics),
              joint = value_member(&physics, "joint");
        if (joint.json && !level->roles[i].skipped && !create_gltf_joint(level, i, &joint)) return false;
    }
    return true;
}
