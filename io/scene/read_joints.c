#include "scene/keys.h"
#include "scene/scene.h"

#define JOINT_BIT(type) (1 << THUD_JOINT_##type)

// The keys that only some types of joint use. On any other type they would silently do nothing.
static bool check_keys_suit_type(const Value *joint, thud_joint_type type) {
    enum {
        TWO_ENDS = JOINT_BIT(DISTANCE) | JOINT_BIT(PULLEY),
        COUPLINGS = JOINT_BIT(GEAR) | JOINT_BIT(PULLEY),
        NO_AXES = JOINT_BIT(DISTANCE) | COUPLINGS,
        NO_COORDINATE = JOINT_BIT(FIXED) | JOINT_BIT(FREE) | COUPLINGS,
        ALL = 0xFFFF
    };
    static const struct {
        const char *key;
        unsigned allowed, required;
        bool in_world; // local frames take its place
    } RULES[] = {
        {"anchor", ALL, ALL & ~JOINT_BIT(GEAR), true},
        {"anchor_b", TWO_ENDS, TWO_ENDS, true},
        {"axis", ALL, JOINT_BIT(HINGE) | JOINT_BIT(SLIDER) | JOINT_BIT(WHEEL) | JOINT_BIT(GEAR), true},
        {"axis_y", ALL & ~NO_AXES, JOINT_BIT(WHEEL), true},
        {"axis_b", JOINT_BIT(GEAR), 0, true},
        {"ratio", COUPLINGS, 0, false},
        {"pulley_a", JOINT_BIT(PULLEY), JOINT_BIT(PULLEY), false},
        {"pulley_b", JOINT_BIT(PULLEY), JOINT_BIT(PULLEY), false},
        {"cone_angle", JOINT_BIT(BALL) | JOINT_BIT(FREE), 0, false},
        {"limits", ALL & ~NO_COORDINATE, 0, false},
        {"motor", ALL & ~NO_COORDINATE, 0, false},
        {"spring", ALL & ~NO_COORDINATE, 0, false},
        {"axes", ALL & ~NO_AXES, 0, false},
        {"drive", ALL & ~NO_AXES, 0, false},
    };
    bool local = value_has(joint, "frame_a") || value_has(joint, "frame_b");
    for (size_t i = 0; i < LENGTH_OF(RULES); i++) {
        Value member = value_member(joint, RULES[i].key);
        if (local && RULES[i].in_world && member.json)
            return value_fail(&member, " means nothing beside \"frame_a\" or \"frame_b\"");
        if (!(local && RULES[i].in_world) && (RULES[i].required >> type & 1) && !value_require(joint, member.key))
            return false;
        if (member.json && !(RULES[i].allowed >> type & 1))
            return value_fail(&member, " means nothing to a %s joint", JOINT_WORDS[type].name);
    }
    return true;
}

static bool read_spring(const Value *spring, thud_joint_spring *def) {
    if (!spring->json) return true;
    if (!value_read_keys(spring, SPRING_KEYS, def)) return false;
    return value_has(spring, "stiffness") || value_has(spring, "damper") || value_require(spring, "frequency");
}

// The limits, motor and spring of a joint or of one of its axes.
static bool read_coordinate_keys(const Value *object, bool is_angle, thud_axis_def *def) {
    Value limits = value_member(object, "limits"), motor = value_member(object, "motor"),
          spring = value_member(object, "spring");
    float range[2] = {0};
    if (limits.json && !value_read_floats(&limits, 2, range)) return false;
    if (motor.json && !value_read_keys(&motor, MOTOR_KEYS, &def->motor)) return false;
    if (motor.json && value_has(&motor, "torque") == value_has(&motor, "force"))
        return value_fail(&motor, " needs either \"torque\" or \"force\": the most that it may use");
    if (!read_spring(&spring, &def->spring)) return false;
    if (range[0] > range[1]) return value_fail(&limits, " must be [low, high], with the lower first");
    def->limits = (thud_joint_limits){limits.json != NULL, range[0], range[1]};
    float *angles[] = {&def->limits.low, &def->limits.high, &def->motor.speed, &def->spring.target};
    for (size_t i = 0; is_angle && i < LENGTH_OF(angles); i++) *angles[i] = radians_from((double)*angles[i]);
    return true;
}

static bool read_joint_axes(const Value *axes, thud_joint_def *def) {
    static const Key MODE = CHOICE(thud_axis_def, mode, KEY_WORD, AXIS_WORDS);
    if (axes->json && !value_read_keys(axes, AXES_KEYS, NULL)) return false;
    for (size_t i = 0; i < THUD_AXIS_COUNT; i++) {
        Value axis = value_member(axes, AXES_KEYS[i].name);
        if (!axis.json) continue;
        def->axes[i].mode = THUD_AXIS_FREE;
        if (json_is_string(axis.json) ? !value_read_key(&axis, &MODE, &def->axes[i])
                                      : !value_read_keys(&axis, AXIS_KEYS, NULL) ||
                                            !read_coordinate_keys(&axis, i >= THUD_AXIS_TURN_X, &def->axes[i]))
            return false;
    }
    return true;
}

// The file has it along the world's axes, and the library along a's.
static bool read_drive(const thud_world *world, const Value *drive, thud_joint_def *def) {
    if (!drive->json) return true;
    if (!value_read_keys(drive, DRIVE_KEYS, &def->drive) || !value_require(drive, "frequency")) return false;
    if (!def->a.id) return true;
    thud_quat of_a = thud_body_transform(world, def->a).rotation, to_a = thud_quat_inverse(of_a);
    def->drive.offset = thud_rotate(to_a, def->drive.offset);
    def->drive.rotation = thud_quat_multiply(to_a, thud_quat_multiply(def->drive.rotation, of_a));
    return true;
}

static bool read_joint_settings(const thud_world *world, const Value *joint, thud_joint_def *def) {
    Value axes = value_member(joint, "axes"), drive = value_member(joint, "drive");
    Value frame_a = value_member(joint, "frame_a"), frame_b = value_member(joint, "frame_b");
    thud_axis_def own = {0};
    bool is_angle = def->type == THUD_JOINT_BALL || def->type == THUD_JOINT_HINGE || def->type == THUD_JOINT_WHEEL;
    if (!read_coordinate_keys(joint, is_angle, &own)) return false;
    def->limits = own.limits;
    def->motor = own.motor;
    def->spring = own.spring;
    def->local_frames = frame_a.json || frame_b.json;
    return (!frame_a.json || value_read_keys(&frame_a, FRAME_KEYS, &def->frame_a)) &&
           (!frame_b.json || value_read_keys(&frame_b, FRAME_KEYS, &def->frame_b)) && read_joint_axes(&axes, def) &&
           read_drive(world, &drive, def);
}

bool add_joint(thud_scene *scene, const Value *object, const thud_joint_def *def) {
    SceneJoint added = {0};
    if (!read_name(scene, object, scene->joint_names, scene->joints.count, &added.name)) return false;
    if (!ARRAY_RESERVE(&scene->arena, scene->joints, 1)) return value_fail_memory(object);
    added.joint = thud_joint_create(scene->world, def);
    scene->joints.items[scene->joints.count++] = added;
    return added.joint.id || value_forward_world(object, scene->world, JOINT_KEYS);
}

static bool read_joint(thud_scene *scene, const Value *joint) {
    thud_joint_def def = thud_joint_defaults();
    Value a = value_member(joint, "a"), b = value_member(joint, "b");
    return value_read_keys(joint, JOINT_KEYS, &def) && value_require(joint, "type") && value_require(joint, "b") &&
           (!a.json || read_reference(scene, &a, &def.a)) && read_reference(scene, &b, &def.b) &&
           check_keys_suit_type(joint, def.type) && read_joint_settings(scene->world, joint, &def) &&
           add_joint(scene, joint, &def);
}

bool read_joints(Reader *reader, const Value *joints) {
    for (size_t i = 0; i < json_array_size(joints->json); i++) {
        Value joint = value_item(joints, i);
        if (!read_joint(reader->scene, &joint)) return false;
    }
    return true;
}
