#include "dynamics/contacts/pairs.h"
#include "dynamics/state/state.h"

// clang-format off
#define RIGID_LIST(F, U, B, C, T) \
    B(T, inertia, "inertia") B(T, inverse_inertia, "inverse_inertia") B(T, core_centre, "core_centre") \
    B(T, rounding, "rounding") B(T, core_half, "core_half") B(T, rotation_radius, "turn_radius") \
    B(T, inner_radius, "inner_radius") B(T, outer_radius, "outer_radius") B(T, flags, "flags") \
    B(T, refinement, "refinement") B(T, strain_steps, "strain_steps") B(T, exact_steps, "exact_steps") \
    F(T, locks, "locks") \
    B(T, first_pair, "first_pair") B(T, pair_count, "pair_count") B(T, first_joint, "first_joint") \
    B(T, long_axis, "long_axis") B(T, position_error, "position_error") F(T, still_seconds, "rest_seconds") \
    B(T, settled_speed, "settled_speed") B(T, settling_seconds, "settling_seconds") \
    B(T, settling_path, "settling_path") B(T, settling_position, "settling_position") \
    B(T, settling_rotation, "settling_rotation") F(T, linear_damping, "linear_damping") \
    F(T, angular_damping, "angular_damping") F(T, force, "force") F(T, torque, "torque") \
    F(T, held_force, "held_force") F(T, held_torque, "held_torque") B(T, forced_slot, "forced_slot") \
    F(T, given_density, "given_density") F(T, given_mass, "given_mass") F(T, given_centre, "given_centre") \
    F(T, given_inertia, "given_inertia")
DEFINE_FIELDS(RIGID_FIELDS, Rigid, RIGID_LIST);

#define BODY_MOTION_LIST(F, U, B, C, T) \
    F(T, translation, "travel") F(T, rotation, "turn") F(T, next_translation, "next_travel") \
    F(T, next_rotation, "next_turn")
DEFINE_FIELDS(BODY_MOTION_FIELDS, BodyMotion, BODY_MOTION_LIST);

#define PAIR_LIST(F, U, B, C, T) \
    F(T, a, "a") F(T, b, "b") C(T, contact, "contact") F(T, flags, "flags") B(T, slack, "slack") \
    B(T, stamp, "stamp") B(T, hint.words, "hint.words")
DEFINE_FIELDS(PAIR_FIELDS, Pair, PAIR_LIST);

#define LIST_NODE_LIST(F, U, B, C, T) \
    F(T, next, "next") F(T, previous, "previous")
DEFINE_FIELDS(LIST_NODE_FIELDS, ListNode, LIST_NODE_LIST);

#define CONTACT_LIST(F, U, B, C, T) \
    F(T, normal, "normal") F(T, friction, "friction") F(T, arm, "arm") F(T, restitution, "bounce") F(T, x, "x") \
    F(T, y, "y") F(T, separations, "gaps") F(T, normal_impulses, "loads") \
    F(T, friction_impulses, "rubs") F(T, twist_impulse, "twist") \
    F(T, impulse, "impulse") F(T, closing_speed, "closing_speed") F(T, arm_a, "arm_a")
DEFINE_FIELDS(CONTACT_FIELDS, Contact, CONTACT_LIST);

#define CONTACT_EXTRAS_LIST(F, U, B, C, T) \
    F(T, rolling_impulses, "rolling_impulses") F(T, rolling_resistance, "rolling_resistance") \
    F(T, wedged_depth, "wedged_depth") F(T, surface_velocity, "surface_velocity")
DEFINE_FIELDS(CONTACT_EXTRAS_FIELDS, ContactExtras, CONTACT_EXTRAS_LIST);

#define CONTACT_TAG_LIST(F, U, B, C, T) \
    C(T, next, "next") F(T, feature_a, "feature_a") F(T, feature_b, "feature_b") F(T, points, "points") \
    F(T, flags, "flags")
DEFINE_FIELDS(CONTACT_TAG_FIELDS, ContactTag, CONTACT_TAG_LIST);

#define AXIS_LIST(F, U, B, C, T) \
    F(T, low, "low") F(T, high, "high") F(T, motor_speed, "motor_speed") F(T, motor_strength, "motor_strength") \
    F(T, frequency, "frequency") F(T, damping, "damping") F(T, stiffness, "stiffness") F(T, damper, "damper") \
    F(T, target, "target") F(T, spring_strength, "spring_strength")
#define AXIS_IMPULSE_LIST(F, U, B, C, T) \
    F(T, motor, "motor") F(T, spring, "spring") F(T, low, "low") F(T, high, "high")
#define JOINT_LIST(F, U, B, C, T) \
    F(T, frame_a, "frame_a") F(T, frame_b, "frame_b") F(T, anchor_a, "anchor_a") F(T, rest_length, "rest_length") \
    F(T, anchor_b, "anchor_b") F(T, coordinate, "coordinate") F(T, force, "force") F(T, break_force, "break_force") \
    B(T, impulses, "impulses") F(T, torque, "torque") F(T, break_torque, "break_torque") \
    F(T, cone_angle, "cone_angle") F(T, ratio, "ratio") U(T, user_data, "user_data") F(T, pulley_a, "pulley_a") \
    F(T, pulley_b, "pulley_b") F(T, drive_offset, "drive_offset") F(T, drive_rotation, "drive_rotation") \
    F(T, drive_frequency, "drive_frequency") F(T, drive_damping, "drive_damping") F(T, drive_force, "drive_force") \
    F(T, drive_torque, "drive_torque") B(T, cone_impulse, "cone_impulse")
#define AXIS_FIELD(T, member, name) REPEATED_FIELD(T, axes, member, "axes." name, FIELD_HASHED)
#define AXIS_IMPULSE_FIELD(T, member, name) \
    REPEATED_FIELD(T, axis_impulses, member, "axis_impulses." name, FIELD_HASHED | FIELD_BOOKKEEPING)
CHECK_FIELDS(JointAxis, AXIS_LIST, 0);
CHECK_FIELDS(AxisImpulses, AXIS_IMPULSE_LIST, 0);
CHECK_FIELDS(Joint, JOINT_LIST, sizeof(MEMBER_OF(Joint, axes)) + sizeof(MEMBER_OF(Joint, axis_impulses)));
static const Field JOINT_FIELDS[] = {
    FIELDS_IN(Joint, JOINT_LIST) AXIS_LIST(AXIS_FIELD, , , , Joint) AXIS_IMPULSE_LIST(AXIS_IMPULSE_FIELD, , , , Joint)};

#define JOINT_TAG_LIST(F, U, B, C, T) \
    F(T, a, "a") F(T, b, "b") F(T, type, "type") F(T, flags, "flags") F(T, generation, "generation") \
    F(T, locked, "locked") F(T, limited, "limited") B(T, kind, "kind") B(T, motors, "motors") B(T, springs, "springs")
DEFINE_FIELDS(JOINT_TAG_FIELDS, JointTag, JOINT_TAG_LIST);

#define DYNAMICS_LIST(F, U, B, C, T) \
    B(T, free_pair, "dynamics.free_pair") F(T, free_joint, "dynamics.free_joint") B(T, joint_count, "dynamics.joint_count")
static const Field DYNAMICS_FIELDS[] = {FIELDS_IN(Dynamics, DYNAMICS_LIST)};
static const Field INDEX_FIELDS[] = {INDEX_FIELD(FIELD_HASHED)};
// clang-format on

// For the tables of contacts.
static void visit_pair_by_pair(const Table *table, const void *owner, RowVisitor visit, void *context) {
    const Dynamics *dynamics = owner;
    const unsigned char *rows = NULL;
    memcpy(&rows, (const char *)owner + table->offset, sizeof rows);
    for (uint32_t i = 0; i < dynamics->pairs.count; i++)
        for (uint32_t id = dynamics->pairs.items[i].contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next)
            visit(context, table, rows + (size_t)id * table->row_size);
}

// clang-format off
#define KEPT(array, name, fields) ARRAY_TABLE(Dynamics, array, name, fields)
#define REBUILT(array, name, fields) KEPT(array, name, fields), .bookkeeping = true
static const Table DYNAMICS_TABLES[] = {
    {SINGLE_TABLE(Dynamics, DYNAMICS_FIELDS)},
    {KEPT(rigids, "rigids", RIGID_FIELDS), .form = TABLE_PER_BODY},
    {REBUILT(motions, "drifts", BODY_MOTION_FIELDS), .form = TABLE_PER_BODY},
    {REBUILT(slots, "slots", INDEX_FIELDS), .form = TABLE_PER_BODY},
    {REBUILT(awake, "awake", INDEX_FIELDS)},
    {REBUILT(movers, "movers", INDEX_FIELDS)},
    {REBUILT(searchers, "seekers", INDEX_FIELDS), .form = TABLE_UNORDERED},
    {REBUILT(forced, "forced", INDEX_FIELDS)},
    {KEPT(pairs, "pairs", PAIR_FIELDS)},
    {REBUILT(pair_ends, "pair_ends", LIST_NODE_FIELDS)},
    {REBUILT(awake_pairs, "awake_pairs", INDEX_FIELDS)},
    {REBUILT(contacts, "contacts", CONTACT_FIELDS), .visit = visit_pair_by_pair},
    {REBUILT(contact_tags, "contact_tags", CONTACT_TAG_FIELDS), .visit = visit_pair_by_pair},
    {REBUILT(contact_extras, "contact_extras", CONTACT_EXTRAS_FIELDS), .visit = visit_pair_by_pair},
    {KEPT(joints, "joints", JOINT_FIELDS)},
    {KEPT(joint_tags, "joint_tags", JOINT_TAG_FIELDS)},
    {REBUILT(joint_ends, "joint_ends", LIST_NODE_FIELDS)},
    {REBUILT(awake_joints, "awake_joints", INDEX_FIELDS)},
    {CACHE_TABLE(Dynamics, free_contacts)},
};
// clang-format on

STATE_ENDS(offsetof(Dynamics, work), 304);

static bool load_dynamics(void *self, Loading *loading) {
    Dynamics *dynamics = self;
    Allocator *allocator = loading->space->allocator;
    if (!dynamics_reserve(dynamics, allocator, loading->space->bodies.count) ||
        !ARRAY_RESERVE(allocator, dynamics->free_contacts, dynamics->contacts.count))
        return refuse_memory(loading->error, "the save");
    return dynamics_migrate(dynamics, loading) && (!loading->stale || dynamics_rebuild(dynamics, loading)) &&
           dynamics_check_loaded(dynamics, loading);
}

static void forget_dynamics_caches(void *self) { ((Dynamics *)self)->work.changes.count = 0; }

static void shift_dynamics(void *self, Space *space, Vec3 offset) {
    Dynamics *dynamics = self;
    for (uint32_t i = 0; i < dynamics->rigids.count; i++) {
        Rigid *rigid = &dynamics->rigids.items[i];
        if (space_body(space, i)->type != THUD_DYNAMIC) continue;
        rigid->settling_position = v3_add(rigid->settling_position, offset);
        // Boxes were rounded anew, and some may have come to overlap.
        request_pair_search(&(StepContext){.dynamics = dynamics, .space = space}, i);
    }
    for (uint32_t i = 0; i < dynamics->joints.count; i++) {
        const JointTag *tag = &dynamics->joint_tags.items[i];
        Joint *joint = &dynamics->joints.items[i];
        if (tag->b == NO_INDEX) continue;
        if (tag->a == NO_INDEX) joint->anchor_a = v3_add(joint->anchor_a, offset);
        if (tag->type != THUD_JOINT_PULLEY) continue;
        joint->pulley_a = v3_add(joint->pulley_a, offset);
        joint->pulley_b = v3_add(joint->pulley_b, offset);
    }
}

const StateModule *dynamics_state(void) {
    static const StateModule module = {.name = "dynamics",
                                       .version = 4,
                                       .tables = {DYNAMICS_TABLES, COUNT_OF(DYNAMICS_TABLES)},
                                       .load = load_dynamics,
                                       .forget_caches = forget_dynamics_caches,
                                       .shift = shift_dynamics};
    return &module;
}
