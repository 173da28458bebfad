#include "dynamics/joints/joints.h"
#include "world/def_checks.h"
#include "world/world.h"

static const float MAX_JOINT_FORCE = 1e20F, MAX_SPRING_FREQUENCY = 1e4F, MAX_SPRING_DAMPING = 1e3F;

thud_joint_def thud_joint_defaults(void) {
    return (thud_joint_def){.axis = {0, 1, 0}, .cone_angle = THUD_PI, .tag = DEF_TAG};
}

static bool check_has_coordinate(uint32_t type, bool used, const char *name, thud_error *error) {
    return !used || type != THUD_JOINT_FIXED ||
           refuse(error, THUD_ERROR_ARGUMENT, "%s is set, but a fixed joint has nothing free for it to act on", name);
}

static bool check_limits(uint32_t type, const thud_joint_limits *limits, thud_error *error) {
    if (!limits) return true;
    if (!limits->enabled)
        return check_left_alone(limits->low == 0, "limits.low", "limits.enabled", error) &&
               check_left_alone(limits->high == 0, "limits.high", "limits.enabled", error);
    float most = type == THUD_JOINT_BALL ? THUD_PI : THUD_MAX_COORDINATE;
    return check_has_coordinate(type, true, "limits", error) &&
           check_range(limits->low, type == THUD_JOINT_DISTANCE ? 0 : -most, most, "limits.low", error) &&
           check_range(limits->high, limits->low, most, "limits.high", error);
}

static bool check_motor(uint32_t type, const thud_joint_motor *motor, thud_error *error) {
    return !motor || (check_range(motor->speed, -THUD_MAX_SPIN, THUD_MAX_SPIN, "motor.speed", error) &&
                      check_range(motor->strength, 0, MAX_JOINT_FORCE, "motor.strength", error) &&
                      check_has_coordinate(type, motor->strength > 0, "motor", error));
}

static bool check_spring(uint32_t type, const thud_joint_spring *spring, thud_error *error) {
    return !spring || (check_range(spring->frequency, 0, MAX_SPRING_FREQUENCY, "spring.frequency", error) &&
                       check_range(spring->damping, 0, MAX_SPRING_DAMPING, "spring.damping", error) &&
                       check_range(spring->target, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE, "spring.target", error) &&
                       check_has_coordinate(type, spring->frequency > 0, "spring", error));
}

static bool check_members_suit_type(const thud_joint_def *def, thud_error *error) {
    if (def->type != THUD_JOINT_DISTANCE && !v3_is_zero(def->anchor_b))
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "anchor_b is set, but type is not THUD_JOINT_DISTANCE: other joints hold both bodies at anchor");
    return def->type == THUD_JOINT_BALL || def->cone_angle == THUD_PI ||
           refuse(error, THUD_ERROR_ARGUMENT, "cone_angle is set, but type is not THUD_JOINT_BALL: use limits");
}

static bool check_joint_def(thud_joint_def *def, thud_error *error) {
    if (!check_tag(def->tag, "thud_joint_defaults", error)) return false;
    if ((uint32_t)def->type > THUD_JOINT_FIXED)
        return refuse(error, THUD_ERROR_ARGUMENT, "type is %d, which is no joint type", (int)def->type);
    if (def->a.id && def->a.id == def->b.id)
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "b is the same body as a: join two bodies, or leave a out to join b to the world");
    return check_point(def->anchor, "anchor", error) && check_point(def->anchor_b, "anchor_b", error) &&
           check_direction(&def->axis, "axis", error) && check_limits(def->type, &def->limits, error) &&
           check_motor(def->type, &def->motor, error) && check_spring(def->type, &def->spring, error) &&
           check_range(def->cone_angle, 0, THUD_PI, "cone_angle", error) && check_members_suit_type(def, error) &&
           check_range(def->break_force, 0, MAX_JOINT_FORCE, "break_force", error) &&
           check_range(def->break_torque, 0, MAX_JOINT_FORCE, "break_torque", error);
}

static uint32_t find_joinable(thud_world *world, thud_body handle, const char *name) {
    uint32_t index = world_find_body(world, handle, name);
    if (index == NO_INDEX || space_body(&world->space, index)->type <= THUD_DYNAMIC) return index;
    world_refuse(world, THUD_ERROR_ARGUMENT,
                 "%s is a character or a projectile, which no joint can hold: use a dynamic or kinematic body", name);
    return NO_INDEX;
}

static thud_joint create_joint(thud_world *world, thud_joint_def def) {
    thud_error error;
    uint32_t a = NO_INDEX, b = NO_INDEX;
    if (!check_joint_def(&def, &error)) {
        world_fail(world, &error);
    } else if ((def.a.id && (a = find_joinable(world, def.a, "a")) == NO_INDEX) ||
               (b = find_joinable(world, def.b, "b")) == NO_INDEX) {
        return (thud_joint){0};
    } else if (world->dynamics.joint_count == THUD_MAX_BODIES) {
        world_refuse(world, THUD_ERROR_LIMIT, "the world already holds %d joints, the most that it can",
                     THUD_MAX_BODIES);
    } else if (!joints_reserve(&world->dynamics, &world->allocator) ||
               !ARRAY_RESERVE_MORE(&world->allocator, world->space.reports.pending, 1)) { // a touch between them ends
        world_refuse(world, THUD_ERROR_MEMORY, "out of memory for another joint");
    } else {
        StepContext sim = world_simulation(world);
        return joint_handle(&world->dynamics, joint_create(&sim, a, b, &def));
    }
    return (thud_joint){0};
}

thud_joint thud_joint_create(thud_world *world, const thud_joint_def *def) {
    if (!world || !def) return world_refuse(world, THUD_ERROR_ARGUMENT, "def is NULL"), (thud_joint){0};
    FloatMode mode = float_mode_enter();
    thud_joint joint = create_joint(world, *def);
    float_mode_leave(mode);
    return joint;
}

bool thud_joint_exists(const thud_world *world, thud_joint joint) {
    return world && joint_find(&world->dynamics, joint) != NO_INDEX;
}

static uint32_t world_find_joint(const thud_world *world, thud_joint joint) {
    if (thud_joint_exists(world, joint)) return joint_find(&world->dynamics, joint);
    world_refuse(world, THUD_ERROR_HANDLE, "joint is %s",
                 joint.id ? "a stale handle: it broke, or it or one of its bodies was destroyed" : "a null handle");
    return NO_INDEX;
}

thud_result thud_joint_destroy(thud_world *world, thud_joint joint) {
    uint32_t index = world_find_joint(world, joint);
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    StepContext sim = world_simulation(world);
    joint_destroy(&sim, index);
    return THUD_OK;
}

size_t thud_world_joints(const thud_world *world, thud_joint *joints, size_t capacity) {
    if (!world) return 0;
    size_t written = 0;
    for (uint32_t i = 0; joints && written < capacity && i < world->dynamics.joint_tags.count; i++)
        if (world->dynamics.joint_tags.items[i].b != NO_INDEX) joints[written++] = joint_handle(&world->dynamics, i);
    return world->dynamics.joint_count;
}

static thud_result adjust_joint(thud_world *world, thud_joint joint, const thud_joint_limits *limits,
                                const thud_joint_motor *motor, const thud_joint_spring *spring) {
    uint32_t index = world_find_joint(world, joint);
    if (index == NO_INDEX) return THUD_ERROR_HANDLE;
    uint32_t type = world->dynamics.joint_tags.items[index].type;
    thud_error error;
    if (!check_limits(type, limits, &error) || !check_motor(type, motor, &error) || !check_spring(type, spring, &error))
        return world_fail(world, &error);
    StepContext sim = world_simulation(world);
    joint_adjust(&sim, index, limits, motor, spring);
    return THUD_OK;
}

thud_result thud_joint_set_limits(thud_world *world, thud_joint joint, thud_joint_limits limits) {
    return adjust_joint(world, joint, &limits, NULL, NULL);
}

thud_result thud_joint_set_motor(thud_world *world, thud_joint joint, thud_joint_motor motor) {
    return adjust_joint(world, joint, NULL, &motor, NULL);
}

thud_result thud_joint_set_spring(thud_world *world, thud_joint joint, thud_joint_spring spring) {
    return adjust_joint(world, joint, NULL, NULL, &spring);
}

thud_joint_state thud_joint_get_state(const thud_world *world, thud_joint joint) {
    uint32_t index = world_find_joint(world, joint);
    if (index == NO_INDEX) return (thud_joint_state){0};
    FloatMode mode = float_mode_enter();
    thud_joint_state state = joint_describe(&world->dynamics, &world->space, index);
    float_mode_leave(mode);
    return state;
}
