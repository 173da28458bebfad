#include "dynamics/joints/presets.h"

#include "dynamics/workspace.h"

typedef enum JointForm { FORM_SIX_AXES, FORM_DISTANCE, FORM_COUPLING } JointForm;

typedef struct Preset {
    JointForm form;
    uint32_t locked; // a bit for each row; the linear ones are the low octal digit
    uint32_t coordinate;
} Preset;

// A new type that only locks axes is one more row here.
static const Preset PRESETS[JOINT_TYPES] = {
    [THUD_JOINT_BALL] = {FORM_SIX_AXES, 007, THUD_AXIS_TURN_X},
    [THUD_JOINT_HINGE] = {FORM_SIX_AXES, 067, THUD_AXIS_TURN_X},
    [THUD_JOINT_SLIDER] = {FORM_SIX_AXES, 076, THUD_AXIS_MOVE_X},
    [THUD_JOINT_DISTANCE] = {FORM_DISTANCE, 001, THUD_AXIS_MOVE_X},
    [THUD_JOINT_FIXED] = {FORM_SIX_AXES, 077, NO_INDEX},
    [THUD_JOINT_FREE] = {FORM_SIX_AXES, 000, NO_INDEX},
    [THUD_JOINT_WHEEL] = {FORM_SIX_AXES, 067, THUD_AXIS_TURN_X},
    [THUD_JOINT_GEAR] = {FORM_COUPLING, 000, NO_INDEX},
    [THUD_JOINT_PULLEY] = {FORM_COUPLING, 000, NO_INDEX},
};

uint32_t coordinate_axis(uint32_t type) { return PRESETS[type].coordinate; }
bool joint_has_six_axes(uint32_t type) { return PRESETS[type].form == FORM_SIX_AXES; }

void joint_apply_preset(JointTag *tag) {
    tag->locked = PRESETS[tag->type].locked;
    tag->limited = 0;
}

static uint32_t with_bit(uint32_t bits, uint32_t bit, bool set) { return (bits & ~(1U << bit)) | (uint32_t)set << bit; }

void joint_set_axis(JointTag *tag, Joint *joint, uint32_t axis, const thud_axis_def *def) {
    bool by_type = (PRESETS[tag->type].locked >> axis & 1) && !axis_is_driven(def);
    tag->locked = with_bit(tag->locked, axis, def->mode == THUD_AXIS_AS_TYPE ? by_type : def->mode == THUD_AXIS_LOCKED);
    tag->limited = with_bit(tag->limited, axis, def->limits.enabled);
    const thud_joint_spring *spring = &def->spring;
    joint->axes[axis] =
        (JointAxis){def->limits.low, def->limits.high,  def->motor.speed, def->motor.strength, spring->frequency,
                    spring->damping, spring->stiffness, spring->damper,   spring->target,      spring->strength};
}

thud_axis_def joint_get_axis(const JointTag *tag, const Joint *joint, uint32_t axis) {
    const JointAxis *own = &joint->axes[axis];
    return (thud_axis_def){
        tag->locked >> axis & 1 ? THUD_AXIS_LOCKED : THUD_AXIS_FREE,
        {tag->limited >> axis & 1, own->low, own->high},
        {own->motor_speed, own->motor_strength},
        {own->frequency, own->damping, own->target, own->stiffness, own->damper, own->spring_strength}};
}

void joint_set_coordinate(JointTag *tag, Joint *joint, const thud_joint_limits *limits, const thud_joint_motor *motor,
                          const thud_joint_spring *spring) {
    uint32_t own = coordinate_axis(tag->type);
    if (own == NO_INDEX) return;
    // A ball joint's motor is also friction against its swing, and its spring pulls the swing back.
    for (uint32_t axis = own; axis < (tag->type == THUD_JOINT_BALL ? JOINT_ROWS : own + 1); axis++) {
        thud_axis_def def = joint_get_axis(tag, joint, axis);
        if (axis != own && def.mode == THUD_AXIS_LOCKED) continue;
        def.mode = THUD_AXIS_AS_TYPE;
        if (limits && axis == own) def.limits = *limits;
        if (motor) def.motor = (thud_joint_motor){axis == own ? motor->speed : 0, motor->strength};
        if (spring) def.spring = *spring;
        if (spring && axis != own) def.spring.target = 0;
        joint_set_axis(tag, joint, axis, &def);
    }
}

void joint_set_drive(Joint *joint, const thud_joint_drive *drive) {
    joint->drive_offset = quat_unrotate(joint->frame_a, drive->offset);
    joint->drive_rotation = quat_mul(quat_inverse(joint->frame_a), quat_mul(drive->rotation, joint->frame_a));
    joint->drive_frequency = drive->frequency;
    joint->drive_damping = drive->damping;
    joint->drive_force = drive->force;
    joint->drive_torque = drive->torque;
}

thud_joint_drive joint_get_drive(const Joint *joint) {
    return (thud_joint_drive){quat_rotate(joint->frame_a, joint->drive_offset),
                              quat_mul(joint->frame_a, quat_mul(joint->drive_rotation, quat_inverse(joint->frame_a))),
                              joint->drive_frequency,
                              joint->drive_damping,
                              joint->drive_force,
                              joint->drive_torque};
}

static ConstraintKind kind_of_joint(const JointTag *tag, const Joint *joint) {
    if (PRESETS[tag->type].form == FORM_COUPLING) return CONSTRAINT_COUPLING;
    if (PRESETS[tag->type].form == FORM_DISTANCE || (tag->locked & SWING_ROWS) == SWING_ROWS)
        return CONSTRAINT_AXIAL_JOINT;
    bool plain = !(tag->limited | tag->motors | tag->springs) && !joint_has_cone(joint) && !joint_is_breakable(joint);
    return plain && tag->locked == LINEAR_ROWS ? CONSTRAINT_POINT_JOINT : CONSTRAINT_SWINGING_JOINT;
}

void joint_classify(JointTag *tag, Joint *joint) {
    uint32_t kind = tag->kind;
    tag->motors = tag->springs = 0;
    for (uint32_t axis = 0; axis < JOINT_ROWS; axis++) {
        thud_axis_def def = joint_get_axis(tag, joint, axis);
        bool free = def.mode == THUD_AXIS_FREE, motor = free && def.motor.strength > 0;
        bool spring = free && (joint_has_drive(joint) || spring_is_on(&def.spring));
        tag->motors |= (uint32_t)motor << axis;
        tag->springs |= (uint32_t)spring << axis;
        AxisImpulses *impulses = &joint->axis_impulses[axis];
        if (!motor) impulses->motor = 0;
        if (!spring) impulses->spring = 0;
        if (!def.limits.enabled) impulses->low = impulses->high = 0;
    }
    tag->kind = kind_of_joint(tag, joint);
    if (tag->kind != kind) memset(joint->impulses, 0, sizeof joint->impulses);
}
