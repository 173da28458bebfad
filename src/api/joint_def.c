#include "api/joint_def.h"

#include "dynamics/joints/presets.h"
#include "world/def_checks.h"

static const float MAX_JOINT_FORCE = 1e20F, MAX_SPRING_FREQUENCY = 1e4F, MAX_SPRING_DAMPING = 1e3F;
static const float MIN_RATIO = 1e-3F, MAX_RATIO = 1e3F;
// The sine of the least angle between a frame's two axes.
static const float MIN_AXES_SINE = 1e-3F;

thud_joint_def thud_joint_defaults(void) {
    thud_joint_frame frame = {.rotation = quat_identity()};
    return (thud_joint_def){.axis = {0, 1, 0},
                            .cone_angle = THUD_PI,
                            .tag = DEF_TAG,
                            .drive.rotation = quat_identity(),
                            .frame_a = frame,
                            .frame_b = frame,
                            .ratio = 1};
}

static bool check_limits(uint32_t type, uint32_t axis, const thud_joint_limits *limits, thud_error *error) {
    if (!limits->enabled)
        return check_left_alone(limits->low == 0, "limits.low", "limits.enabled", error) &&
               check_left_alone(limits->high == 0, "limits.high", "limits.enabled", error);
    bool wraps = axis > TWIST_ROW || (axis == TWIST_ROW && type == THUD_JOINT_BALL);
    float most = wraps ? THUD_PI : THUD_MAX_COORDINATE;
    return check_range(limits->low, type == THUD_JOINT_DISTANCE ? 0 : -most, most, "limits.low", error) &&
           check_range(limits->high, limits->low, most, "limits.high", error);
}

static bool check_motor(const thud_joint_motor *motor, thud_error *error) {
    return check_range(motor->speed, -THUD_MAX_SPIN, THUD_MAX_SPIN, "motor.speed", error) &&
           check_range(motor->strength, 0, MAX_JOINT_FORCE, "motor.strength", error);
}

static bool check_spring(const thud_joint_spring *spring, thud_error *error) {
    if (!check_range(spring->frequency, 0, MAX_SPRING_FREQUENCY, "spring.frequency", error) ||
        !check_range(spring->damping, 0, MAX_SPRING_DAMPING, "spring.damping", error) ||
        !check_range(spring->target, -THUD_MAX_COORDINATE, THUD_MAX_COORDINATE, "spring.target", error) ||
        !check_range(spring->stiffness, 0, MAX_JOINT_FORCE, "spring.stiffness", error) ||
        !check_range(spring->damper, 0, MAX_JOINT_FORCE, "spring.damper", error) ||
        !check_range(spring->strength, 0, MAX_JOINT_FORCE, "spring.strength", error))
        return false;
    return spring->stiffness + spring->damper == 0 || spring->frequency + spring->damping == 0 ||
           refuse(error, THUD_ERROR_ARGUMENT,
                  "spring has both kinds of setting: give frequency and damping, or stiffness and damper");
}

static bool check_has_coordinate(uint32_t type, bool used, const char *name, thud_error *error) {
    if (!used || coordinate_axis(type) != NO_INDEX) return true;
    if (type == THUD_JOINT_FIXED)
        return refuse(error, THUD_ERROR_ARGUMENT, "%s is set, but a fixed joint has nothing free for it to act on",
                      name);
    return refuse(error, THUD_ERROR_ARGUMENT,
                  type == THUD_JOINT_FREE ? "%s is set, but a free joint has six axes: set it in one of axes"
                                          : "%s is set, but a gear or pulley takes none: set it on a hinge or slider",
                  name);
}

bool check_coordinate_settings(uint32_t type, const thud_joint_limits *limits, const thud_joint_motor *motor,
                               const thud_joint_spring *spring, thud_error *error) {
    return (!limits || (check_has_coordinate(type, limits->enabled, "limits", error) &&
                        check_limits(type, coordinate_axis(type), limits, error))) &&
           (!motor || (check_motor(motor, error) && check_has_coordinate(type, motor->strength > 0, "motor", error))) &&
           (!spring ||
            (check_spring(spring, error) && check_has_coordinate(type, spring_is_on(spring), "spring", error)));
}

static bool check_has_axes(uint32_t type, const char *name, thud_error *error) {
    return joint_has_six_axes(type) ||
           refuse(error, THUD_ERROR_ARGUMENT,
                  "%s is given, but a distance joint, gear or pulley has no axes of its own: use THUD_JOINT_FREE",
                  name);
}

bool check_axis_index(uint32_t type, thud_joint_axis axis, thud_error *error) {
    if ((uint32_t)axis >= THUD_AXIS_COUNT)
        return refuse(error, THUD_ERROR_ARGUMENT, "axis is %d, which is no thud_joint_axis", (int)axis);
    return check_has_axes(type, "axis", error);
}

bool check_axis_def(uint32_t type, uint32_t axis, const thud_axis_def *def, thud_error *error) {
    if ((uint32_t)def->mode > THUD_AXIS_FREE)
        return refuse(error, THUD_ERROR_ARGUMENT, "mode is %d, which is no thud_axis_mode", (int)def->mode);
    if (!check_limits(type, axis, &def->limits, error) || !check_motor(&def->motor, error) ||
        !check_spring(&def->spring, error))
        return false;
    return def->mode != THUD_AXIS_LOCKED || !axis_is_driven(def) ||
           refuse(error, THUD_ERROR_ARGUMENT,
                  "mode is THUD_AXIS_LOCKED, so its limits, motor or spring have nothing to act on: make it free");
}

static bool check_axes(const thud_joint_def *def, thud_error *error) {
    thud_axis_def own = {.limits = def->limits, .motor = def->motor, .spring = def->spring};
    for (uint32_t axis = 0; axis < THUD_AXIS_COUNT; axis++) {
        thud_error cause;
        if (!check_axis_def(def->type, axis, &def->axes[axis], &cause))
            return refuse(error, cause.code, "axes[%u].%s", (unsigned)axis, cause.message);
        if (!axis_is_given(&def->axes[axis])) continue;
        if (!check_has_axes(def->type, "axes", error)) return false;
        if (axis == coordinate_axis(def->type) && axis_is_driven(&own))
            return refuse(error, THUD_ERROR_ARGUMENT,
                          "axes[%u] is the axis that limits, motor and spring act on: set it in one place",
                          (unsigned)axis);
    }
    return true;
}

bool check_joint_drive(uint32_t type, thud_joint_drive *drive, thud_error *error) {
    if (quat_equal(drive->rotation, (Quat){0, 0, 0, 0})) drive->rotation = quat_identity();
    if (!check_vector(drive->offset, 2 * THUD_MAX_COORDINATE, "drive.offset", error) ||
        !check_rotation(&drive->rotation, "drive.rotation", error) ||
        !check_range(drive->frequency, 0, MAX_SPRING_FREQUENCY, "drive.frequency", error) ||
        !check_range(drive->damping, 0, MAX_SPRING_DAMPING, "drive.damping", error) ||
        !check_range(drive->force, 0, MAX_JOINT_FORCE, "drive.force", error) ||
        !check_range(drive->torque, 0, MAX_JOINT_FORCE, "drive.torque", error))
        return false;
    if (drive->frequency == 0) return true;
    return check_has_axes(type, "drive", error) &&
           (drive->force + drive->torque > 0 ||
            refuse(error, THUD_ERROR_ARGUMENT,
                   "drive.force and drive.torque are both zero: give the most that it may use"));
}

static bool check_only_for(bool is_default, bool suits, const char *name, const char *types, thud_error *error) {
    return is_default || suits || refuse(error, THUD_ERROR_ARGUMENT, "%s is set, but type is not %s", name, types);
}

static bool check_members_suit_type(const thud_joint_def *def, thud_error *error) {
    bool gear = def->type == THUD_JOINT_GEAR, pulley = def->type == THUD_JOINT_PULLEY;
    if (!check_only_for(v3_is_zero(def->anchor_b), def->type == THUD_JOINT_DISTANCE || pulley, "anchor_b",
                        "THUD_JOINT_DISTANCE or THUD_JOINT_PULLEY: other joints hold both bodies at anchor", error) ||
        !check_only_for(def->cone_angle == THUD_PI, def->type == THUD_JOINT_BALL || def->type == THUD_JOINT_FREE,
                        "cone_angle", "THUD_JOINT_BALL or THUD_JOINT_FREE: use limits", error) ||
        !check_only_for(v3_is_zero(def->axis_b), gear, "axis_b", "THUD_JOINT_GEAR", error) ||
        !check_only_for(def->ratio == 1, gear || pulley, "ratio", "THUD_JOINT_GEAR or THUD_JOINT_PULLEY", error) ||
        !check_only_for(v3_is_zero(def->pulley_a), pulley, "pulley_a", "THUD_JOINT_PULLEY", error) ||
        !check_only_for(v3_is_zero(def->pulley_b), pulley, "pulley_b", "THUD_JOINT_PULLEY", error))
        return false;
    if (def->type == THUD_JOINT_WHEEL && !def->local_frames && v3_is_zero(def->axis_y))
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "axis_y is zero, but a wheel needs it: give the direction of its suspension");
    return check_range(gear ? fabsf(def->ratio) : def->ratio, MIN_RATIO, MAX_RATIO, gear ? "ratio's size" : "ratio",
                       error);
}

static bool is_default_frame(thud_joint_frame frame) {
    return v3_is_zero(frame.position) && quat_equal(frame.rotation, quat_identity());
}

static bool check_frames(thud_joint_def *def, thud_error *error) {
    if (def->local_frames) {
        bool unused = v3_is_zero(def->anchor) && v3_is_zero(def->anchor_b) && v3_equal(def->axis, v3(0, 1, 0)) &&
                      v3_is_zero(def->axis_y) && v3_is_zero(def->axis_b);
        return (unused || refuse(error, THUD_ERROR_ARGUMENT,
                                 "local_frames is set, so the anchors and axes would not "
                                 "count: leave them at their defaults")) &&
               check_point(def->frame_a.position, "frame_a.position", error) &&
               check_point(def->frame_b.position, "frame_b.position", error) &&
               check_rotation(&def->frame_a.rotation, "frame_a.rotation", error) &&
               check_rotation(&def->frame_b.rotation, "frame_b.rotation", error);
    }
    if (!check_left_alone(is_default_frame(def->frame_a), "frame_a", "local_frames", error) ||
        !check_left_alone(is_default_frame(def->frame_b), "frame_b", "local_frames", error) ||
        !check_point(def->anchor, "anchor", error) || !check_point(def->anchor_b, "anchor_b", error) ||
        !check_direction(&def->axis, "axis", error) ||
        !(v3_is_zero(def->axis_b) || check_direction(&def->axis_b, "axis_b", error)))
        return false;
    if (v3_is_zero(def->axis_y)) return true;
    return check_direction(&def->axis_y, "axis_y", error) &&
           (v3_length(v3_cross(def->axis, def->axis_y)) > MIN_AXES_SINE ||
            refuse(error, THUD_ERROR_ARGUMENT, "axis_y lies along axis, but must point across it"));
}

bool check_joint_def(thud_joint_def *def, thud_error *error) {
    if (!check_tag(def->tag, "thud_joint_defaults", error)) return false;
    if ((uint32_t)def->type >= JOINT_TYPES)
        return refuse(error, THUD_ERROR_ARGUMENT, "type is %d, which is no joint type", (int)def->type);
    if (def->a.id && def->a.id == def->b.id)
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "b is the same body as a: join two bodies, or leave a out to join b to the world");
    return check_frames(def, error) &&
           check_coordinate_settings(def->type, &def->limits, &def->motor, &def->spring, error) &&
           check_range(def->cone_angle, 0, THUD_PI, "cone_angle", error) &&
           check_point(def->pulley_a, "pulley_a", error) && check_point(def->pulley_b, "pulley_b", error) &&
           check_members_suit_type(def, error) && check_axes(def, error) &&
           check_joint_drive(def->type, &def->drive, error) &&
           check_range(def->break_force, 0, MAX_JOINT_FORCE, "break_force", error) &&
           check_range(def->break_torque, 0, MAX_JOINT_FORCE, "break_torque", error);
}
