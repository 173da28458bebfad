// Every piece of a world's simulated state. The names are those in a save, where they must keep their meaning for good.
#include "world/state_fields.h"

// clang-format off
#define BODY_LIST(F, U, C, T) \
    F(T, place) F(T, previous) F(T, centre) F(T, mass) F(T, velocity) F(T, gravity_scale) F(T, spin) F(T, friction) \
    F(T, local_centre) F(T, bounce) F(T, inverse_mass) F(T, inverse_inertia) F(T, rolling_resistance) F(T, box) \
    F(T, shape) F(T, type) F(T, flags) F(T, generation) F(T, slot) F(T, layers) F(T, mask) F(T, material) \
    U(T, events) U(T, user_data)
DEFINE_FIELDS(BODY_FIELDS, Body, BODY_LIST);

#define MOVED_LIST(F, U, C, T) F(T, before) F(T, body)
DEFINE_FIELDS(MOVED_FIELDS, Moved, MOVED_LIST);

#define PUSH_LIST(F, U, C, T) F(T, body) F(T, by) F(T, arm) F(T, direction) F(T, speed) F(T, force) F(T, carries)
DEFINE_FIELDS(PUSH_FIELDS, Push, PUSH_LIST);

#define MOVE_LIST(F, U, C, T) \
    F(T, elapsed) F(T, from) F(T, to) F(T, travel) F(T, arm) F(T, own_turn) F(T, short_turn) F(T, last_turn) \
    F(T, sweep) F(T, seconds) F(T, kind) F(T, ease) F(T, body)
DEFINE_FIELDS(MOVE_FIELDS, Move, MOVE_LIST);

#define PROJECTILE_LIST(F, U, C, T) \
    F(T, body) F(T, calm_steps) F(T, static_digest) F(T, other_digest) F(T, owner) F(T, course) F(T, slide) \
    F(T, linear_damping) F(T, angular_damping) F(T, contact_count) F(T, contact_normals) F(T, contact_bodies) \
    F(T, contact_features) F(T, spare)
DEFINE_FIELDS(PROJECTILE_FIELDS, Projectile, PROJECTILE_LIST);

#define TOUCH_LIST(F, U, C, T) \
    F(T, body) F(T, point) F(T, normal) F(T, feature) F(T, triangle) F(T, material) F(T, speed) F(T, press) F(T, flags)
#define CHARACTER_LIST(F, U, C, T) \
    F(T, gait.ground) F(T, gait.crushed_by) F(T, gait.anchor) F(T, gait.feet) F(T, gait.walk) F(T, gait.shove) \
    F(T, gait.drift) F(T, gait.rise) F(T, gait.velocity) F(T, gait.ground_point) F(T, gait.ground_normal) \
    F(T, gait.level) F(T, gait.ground_material) F(T, gait.footing) F(T, gait.flags) F(T, gait.yaw) F(T, gait.pitch) \
    F(T, gait.coyote_left) F(T, gait.jump_left) F(T, gait.eye_height) F(T, gait.eye_lag) F(T, gait.ground_place) \
    F(T, gait.sinking) \
    F(T, physique.radius) F(T, physique.height) F(T, physique.crouch_height) F(T, physique.eye_depth) \
    F(T, physique.step_height) F(T, physique.max_slope) F(T, physique.least_up) F(T, physique.jump_speed) \
    F(T, physique.gravity_scale) F(T, physique.mass) F(T, physique.strength) F(T, physique.ground_acceleration) \
    F(T, physique.air_acceleration) F(T, physique.coyote_time) F(T, physique.jump_buffer) F(T, physique.manual) \
    F(T, steering.move_x) F(T, steering.move_z) F(T, steering.forward) F(T, steering.right) F(T, steering.jump) \
    F(T, steering.crouch) \
    F(T, body) F(T, moved_by_hand) F(T, ran_away) U(T, landing_speed) F(T, travel) F(T, eye_travel) F(T, yaw_travel) \
    F(T, touch_count)
#define TOUCH_FIELD(T, member) REPEATED_FIELD(T, touches, member)
CHECK_FIELDS(CharacterTouch, TOUCH_LIST, 0);
CHECK_FIELDS(Character, CHARACTER_LIST, sizeof(MEMBER_OF(Character, touches)));
static const Field CHARACTER_FIELDS[] = {
    CHARACTER_LIST(HASHED_FIELD, UNHASHED_FIELD, , Character) TOUCH_LIST(TOUCH_FIELD, , , Character)};

#define RIGID_LIST(F, U, C, T) \
    F(T, force) F(T, linear_damping) F(T, torque) F(T, angular_damping) F(T, inertia) F(T, inverse_inertia) \
    F(T, core_centre) F(T, rounding) F(T, core_half) F(T, rest_seconds) F(T, inner_radius) F(T, outer_radius) \
    F(T, turn_radius) F(T, locks) F(T, flags) F(T, first_pair) F(T, pair_count) F(T, first_joint) \
    F(T, given_density) F(T, given_mass) F(T, given_centre) F(T, given_inertia)
DEFINE_FIELDS(RIGID_FIELDS, Rigid, RIGID_LIST);

#define DRIFT_LIST(F, U, C, T) F(T, travel) F(T, turn) F(T, next_travel) F(T, next_turn)
DEFINE_FIELDS(DRIFT_FIELDS, Drift, DRIFT_LIST);

#define PAIR_LIST(F, U, C, T) F(T, a) F(T, b) C(T, contact) F(T, flags) F(T, slack) F(T, stamp) F(T, hint.words)
DEFINE_FIELDS(PAIR_FIELDS, Pair, PAIR_LIST);

#define END_LIST(F, U, C, T) F(T, next) F(T, previous)
DEFINE_FIELDS(END_FIELDS, End, END_LIST);

#define CONTACT_LIST(F, U, C, T) \
    F(T, normal) F(T, friction) F(T, arm) F(T, bounce) F(T, x) F(T, y) F(T, gaps) F(T, loads) F(T, rubs) F(T, twist) \
    F(T, impulse) F(T, rolls) F(T, rolling_resistance) F(T, closing_speed) F(T, arm_a)
DEFINE_FIELDS(CONTACT_FIELDS, Contact, CONTACT_LIST);

#define CONTACT_TAG_LIST(F, U, C, T) C(T, next) F(T, feature_a) F(T, feature_b) F(T, points) F(T, touching)
DEFINE_FIELDS(CONTACT_TAG_FIELDS, ContactTag, CONTACT_TAG_LIST);

#define DRIVE_LIST(F, U, C, T) F(T, motor) F(T, spring) F(T, low) F(T, high)
#define JOINT_LIST(F, U, C, T) \
    F(T, frame_a) F(T, frame_b) F(T, anchor_a) F(T, rest_length) F(T, anchor_b) F(T, coordinate) F(T, force) \
    F(T, break_force) F(T, torque) F(T, break_torque) F(T, impulses) F(T, low) F(T, high) F(T, motor_speed) \
    F(T, motor_strength) F(T, spring_frequency) F(T, spring_damping) F(T, spring_target) F(T, cone_angle) \
    U(T, user_data)
#define DRIVE_FIELD(T, member) REPEATED_FIELD(T, drives, member)
CHECK_FIELDS(Drive, DRIVE_LIST, 0);
CHECK_FIELDS(Joint, JOINT_LIST, sizeof(MEMBER_OF(Joint, drives)));
static const Field JOINT_FIELDS[] = {
    JOINT_LIST(HASHED_FIELD, UNHASHED_FIELD, , Joint) DRIVE_LIST(DRIVE_FIELD, , , Joint)};

#define JOINT_TAG_LIST(F, U, C, T) F(T, a) F(T, b) F(T, type) F(T, kind) F(T, flags) F(T, generation)
DEFINE_FIELDS(JOINT_TAG_FIELDS, JointTag, JOINT_TAG_LIST);

// Events never change the simulation, so worlds that ask for different kinds have the same hash.
#define NOTICE_LIST(F, U, C, T) \
    U(T, a) U(T, b) U(T, user_data_a) U(T, user_data_b) U(T, joint) U(T, point) U(T, normal) U(T, smooth_normal) \
    U(T, speed) U(T, impulse) U(T, triangle) U(T, material) U(T, material_b) U(T, sensor)
#define PENDING_LIST(F, U, C, T) NOTICE_LIST(F, U, C, T) U(T, kind)
DEFINE_FIELDS(PENDING_FIELDS, Notice, PENDING_LIST);

_Static_assert(offsetof(thud_event, reserved) == 112, "EVENT_FIELDS must name every member of thud_event");
static const Field EVENT_FIELDS[] = {
    NOTICE_LIST(, UNHASHED_FIELD, , thud_event) UNHASHED_FIELD(thud_event, step)
    FIELD_OF(thud_event, kind, FIELD_U32, false)};

#define MEETING_LIST(F, U, C, T) \
    U(T, touch.a) U(T, touch.b) U(T, touch.feature_a) U(T, touch.feature_b) U(T, touch.point) U(T, touch.normal) \
    U(T, touch.speed) U(T, touch.impulse) U(T, generation_a) U(T, generation_b) U(T, flags)
DEFINE_FIELDS(MEETING_FIELDS, Meeting, MEETING_LIST);

#define LEG_LIST(F, U, C, T) U(T, body) U(T, from) U(T, to) U(T, start) U(T, end)
DEFINE_FIELDS(LEG_FIELDS, Leg, LEG_LIST);

#define DEPARTED_LIST(F, U, C, T) U(T, body) U(T, user_data) U(T, events)
DEFINE_FIELDS(DEPARTED_FIELDS, Departed, DEPARTED_LIST);

static const Field INDEX_FIELDS[] = {{"index", 0, sizeof(uint32_t), FIELD_U32, true, 0, 0}};
static const Field UNHASHED_INDEX_FIELDS[] = {{"index", 0, sizeof(uint32_t), FIELD_U32, false, 0, 0}};

#define SINGLES_LIST(F, U, T) \
    F(T, settings.step.seconds) F(T, settings.step.gravity) F(T, settings.rate) F(T, settings.substeps) \
    F(T, settings.sleep) F(T, settings.walls) U(T, clock.owed) U(T, clock.blend) \
    F(T, space.free_body) F(T, space.living) F(T, space.steps) \
    U(T, space.reports.kinds) U(T, space.reports.kinds_of_bodies) U(T, queue.sensors.all_changed) \
    F(T, motion.moving) F(T, dynamics.free_pair) F(T, dynamics.free_joint) F(T, dynamics.joint_count)
static const Field SINGLES_FIELDS[] = {
    SINGLES_LIST(HASHED_FIELD, UNHASHED_FIELD, thud_world)
    {"trees", offsetof(thud_world, space.broad), offsetof(Broad, nodes), FIELD_CACHE, false, 0, 0}};

#define STATE_AS(form, name, array, fields) TABLE_OF(name, form, thud_world, array, fields, COUNT_OF(fields))
#define STATE(name, array, fields) STATE_AS(TABLE_ARRAY, name, array, fields)
#define STATE_CACHE(array) TABLE_OF("", TABLE_ARRAY, thud_world, array, NULL, 0)
static const Table WORLD_TABLES[] = {
    {"world", TABLE_SINGLE, 0, sizeof(thud_world), SINGLES_FIELDS, COUNT_OF(SINGLES_FIELDS)},
    STATE("bodies", space.bodies, BODY_FIELDS),
    STATE_AS(TABLE_UNORDERED, "moved", space.moved, MOVED_FIELDS),
    STATE("wake_requests", space.wake_requests, INDEX_FIELDS),
    STATE("pushes", space.pushes, PUSH_FIELDS),
    STATE("kinematics", motion.kinematics, MOVE_FIELDS),
    STATE("projectiles", motion.projectiles, PROJECTILE_FIELDS),
    STATE("courses", motion.courses, MOVE_FIELDS),
    STATE("characters", characters.all, CHARACTER_FIELDS),
    STATE("rigids", dynamics.rigids, RIGID_FIELDS),
    STATE("drifts", dynamics.drifts, DRIFT_FIELDS),
    STATE("slots", dynamics.slots, INDEX_FIELDS),
    STATE("awake", dynamics.awake, INDEX_FIELDS),
    STATE("movers", dynamics.movers, INDEX_FIELDS),
    STATE_AS(TABLE_UNORDERED, "seekers", dynamics.seekers, INDEX_FIELDS),
    STATE("pairs", dynamics.pairs, PAIR_FIELDS),
    STATE("pair_ends", dynamics.pair_ends, END_FIELDS),
    STATE("awake_pairs", dynamics.awake_pairs, INDEX_FIELDS),
    STATE_AS(TABLE_CONTACTS, "contacts", dynamics.contacts, CONTACT_FIELDS),
    STATE_AS(TABLE_CONTACTS, "contact_tags", dynamics.contact_tags, CONTACT_TAG_FIELDS),
    STATE("joints", dynamics.joints, JOINT_FIELDS),
    STATE("joint_tags", dynamics.joint_tags, JOINT_TAG_FIELDS),
    STATE("joint_ends", dynamics.joint_ends, END_FIELDS),
    STATE("awake_joints", dynamics.awake_joints, INDEX_FIELDS),
    STATE("pending_events", space.reports.pending, PENDING_FIELDS),
    STATE("meetings", space.reports.meetings, MEETING_FIELDS),
    STATE("legs", space.reports.legs, LEG_FIELDS),
    STATE("touching", queue.touching, MEETING_FIELDS),
    STATE("departed", queue.departed, DEPARTED_FIELDS),
    STATE("changed", queue.sensors.changed, UNHASHED_INDEX_FIELDS),
    STATE("events", queue.events, EVENT_FIELDS),
    STATE_CACHE(dynamics.free_contacts),
    STATE_CACHE(space.moved_slots),
    STATE_CACHE(space.broad.nodes),
    STATE_CACHE(space.broad.seats),
};
// clang-format on

// Where each room's state ends. If one of these stops the build, add the new member above, then mend the number.
#define STATE_ENDS(end, bytes) _Static_assert(sizeof(void *) != 8 || (end) == (bytes), "state changed: " #end)
STATE_ENDS(sizeof(Settings), 64);
STATE_ENDS(offsetof(Space, reports), 104);
STATE_ENDS(offsetof(Space, broad) - offsetof(Space, reports), 56);
STATE_ENDS(offsetof(Motion, batches), 56);
STATE_ENDS(offsetof(Characters, nearby), 16);
STATE_ENDS(offsetof(Dynamics, work), 272);
STATE_ENDS(offsetof(Queue, sensors), 32);
STATE_ENDS(offsetof(Sensors, stirred), 24);
_Static_assert(COUNT_OF(WORLD_TABLES) <= MOST_TABLES, "raise MOST_TABLES");

Tables world_tables(void) { return (Tables){WORLD_TABLES, COUNT_OF(WORLD_TABLES)}; }
