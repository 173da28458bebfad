#include "scene/keys.h"
#include "scene/scene.h"

#define JOINT_BIT(type) (1U << THUD_JOINT_##type)

// The keys that only some types of joint use. On any other type they would silently do nothing.
static bool check_keys_suit_type(const Value *joint, thud_joint_type type) {
    static const struct {
        const char *key;
        unsigned allowed, required;
    } RULES[] = {
        {"anchor", ~0U, ~0U},
        {"anchor_b", JOINT_BIT(DISTANCE), JOINT_BIT(DISTANCE)},
        {"axis", ~0U, JOINT_BIT(HINGE) | JOINT_BIT(SLIDER)},
        {"cone_angle", JOINT_BIT(BALL), 0},
        {"limits", ~JOINT_BIT(FIXED), 0},
        {"motor", ~JOINT_BIT(FIXED), 0},
        {"spring", ~JOINT_BIT(FIXED), 0},
    };
    for (size_t i = 0; i < LENGTH_OF(RULES); i++) {
        Value member = value_member(joint, RULES[i].key);
        if ((RULES[i].required >> type & 1) && !value_require(joint, member.key)) return false;
        if (member.json && !(RULES[i].allowed >> type & 1))
            return value_fail(&member, " means nothing to a %s joint", JOINT_WORDS[type].name);
    }
    return true;
}

static bool read_coordinate_keys(const Value *joint, thud_joint_def *def) {
    Value limits = value_member(joint, "limits"), motor = value_member(joint, "motor");
    Value spring = value_member(joint, "spring");
    float range[2] = {0};
    if (limits.json && !value_read_floats(&limits, 2, range)) return false;
    if (motor.json && !value_read_keys(&motor, MOTOR_KEYS, &def->motor)) return false;
    if (motor.json && value_has(&motor, "torque") == value_has(&motor, "force"))
        return value_fail(&motor, " needs either \"torque\" or \"force\": the most that it may use");
    if (spring.json && !(value_read_keys(&spring, SPRING_KEYS, &def->spring) && value_require(&spring, "frequency")))
        return false;
    if (range[0] > range[1]) return value_fail(&limits, " must be [low, high], with the lower first");
    def->limits = (thud_joint_limits){limits.json != NULL, range[0], range[1]};
    if (def->type != THUD_JOINT_BALL && def->type != THUD_JOINT_HINGE) return true;
    float *angles[] = {&def->limits.low, &def->limits.high, &def->motor.speed, &def->spring.target};
    for (size_t i = 0; i < LENGTH_OF(angles); i++) *angles[i] = radians_from((double)*angles[i]);
    return true;
}

static bool read_joint(thud_scene *scene, const Value *joint) {
    thud_joint_def def = thud_joint_defaults();
    Value a = value_member(joint, "a"), b = value_member(joint, "b");
    if (!value_read_keys(joint, JOINT_KEYS, &def) || !value_require(joint, "type") || !value_require(joint, "b") ||
        (a.json && !read_reference(scene, &a, &def.a)) || !read_reference(scene, &b, &def.b) ||
        !check_keys_suit_type(joint, def.type) || !read_coordinate_keys(joint, &def) ||
        !read_name(joint, scene->joint_names, joint->index))
        return false;
    scene->joints[joint->index] = thud_joint_create(scene->world, &def);
    if (scene->joints[joint->index].id) return true;
    thud_error cause = thud_world_error(scene->world);
    return value_forward_def(joint, JOINT_KEYS, &cause);
}

bool read_joints(Reader *reader, const Value *joints) {
    for (size_t i = 0; i < json_array_size(joints->json); i++) {
        Value joint = value_item(joints, i);
        if (!read_joint(reader->scene, &joint)) return false;
    }
    return true;
}
