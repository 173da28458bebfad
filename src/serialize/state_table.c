// Every piece of a world's simulated state. The names are those in a save, where they must keep their meaning for good.
#include "serialize/state_fields.h"

// clang-format off
#define BODY_LIST(F, U, C, T) \
    F(T, transform, "place") F(T, previous, "previous") F(T, centre, "centre") F(T, mass, "mass") \
    F(T, velocity, "velocity") F(T, gravity_scale, "gravity_scale") F(T, angular_velocity, "spin") F(T, friction, "friction") \
    F(T, local_centre, "local_centre") F(T, restitution, "bounce") F(T, inverse_mass, "inverse_mass") \
    F(T, inverse_inertia, "inverse_inertia") F(T, rolling_resistance, "rolling_resistance") F(T, bounds, "box") \
    F(T, shape, "shape") F(T, type, "type") F(T, flags, "flags") F(T, generation, "generation") F(T, slot, "slot") \
    F(T, layers, "layers") F(T, mask, "mask") F(T, material, "material") U(T, events, "events") \
    U(T, user_data, "user_data")
DEFINE_FIELDS(BODY_FIELDS, Body, BODY_LIST);

#define MOVED_LIST(F, U, C, T) \
    F(T, before, "before") F(T, body, "body")
DEFINE_FIELDS(MOVED_FIELDS, MovedBody, MOVED_LIST);

#define PUSH_LIST(F, U, C, T) \
    F(T, body, "body") F(T, by, "by") F(T, arm, "arm") F(T, direction, "direction") F(T, speed, "speed") \
    F(T, force, "force") F(T, carries, "carries")
DEFINE_FIELDS(PUSH_FIELDS, Push, PUSH_LIST);

#define MOVE_LIST(F, U, C, T) \
    F(T, elapsed, "elapsed") F(T, from, "from") F(T, to, "to") F(T, travel, "travel") F(T, arm, "arm") \
    F(T, own_turn, "own_turn") F(T, short_turn, "short_turn") F(T, last_turn, "last_turn") F(T, sweep, "sweep") \
    F(T, seconds, "seconds") F(T, kind, "kind") F(T, ease, "ease") F(T, body, "body")
DEFINE_FIELDS(MOVE_FIELDS, Move, MOVE_LIST);

#define PROJECTILE_LIST(F, U, C, T) \
    F(T, body, "body") F(T, calm_steps, "calm_steps") F(T, static_digest, "static_digest") \
    F(T, other_digest, "other_digest") F(T, owner, "owner") F(T, course, "course") F(T, slide, "slide") \
    F(T, linear_damping, "linear_damping") F(T, angular_damping, "angular_damping") \
    F(T, contact_count, "contact_count") F(T, contact_normals, "contact_normals") \
    F(T, contact_bodies, "contact_bodies") F(T, contact_features, "contact_features") F(T, spare, "spare")
DEFINE_FIELDS(PROJECTILE_FIELDS, Projectile, PROJECTILE_LIST);

#define TOUCH_LIST(F, U, C, T) \
    F(T, body, "body") F(T, point, "point") F(T, normal, "normal") F(T, feature, "feature") \
    F(T, triangle, "triangle") F(T, material, "material") F(T, speed, "speed") F(T, press, "press") \
    F(T, flags, "flags")
#define CHARACTER_LIST(F, U, C, T) \
    F(T, gait.ground, "gait.ground") F(T, gait.crushed_by, "gait.crushed_by") F(T, gait.anchor, "gait.anchor") \
    F(T, gait.feet, "gait.feet") F(T, gait.walk, "gait.walk") F(T, gait.shove, "gait.shove") \
    F(T, gait.drift, "gait.drift") F(T, gait.rise, "gait.rise") F(T, gait.velocity, "gait.velocity") \
    F(T, gait.ground_point, "gait.ground_point") F(T, gait.ground_normal, "gait.ground_normal") \
    F(T, gait.level, "gait.level") F(T, gait.ground_material, "gait.ground_material") \
    F(T, gait.footing, "gait.footing") F(T, gait.flags, "gait.flags") F(T, gait.yaw, "gait.yaw") \
    F(T, gait.pitch, "gait.pitch") F(T, gait.coyote_left, "gait.coyote_left") F(T, gait.jump_left, "gait.jump_left") \
    F(T, gait.eye_height, "gait.eye_height") F(T, gait.eye_lag, "gait.eye_lag") \
    F(T, gait.ground_place, "gait.ground_place") F(T, gait.sinking, "gait.sinking") \
    F(T, physique.radius, "physique.radius") F(T, physique.height, "physique.height") \
    F(T, physique.crouch_height, "physique.crouch_height") F(T, physique.eye_depth, "physique.eye_depth") \
    F(T, physique.step_height, "physique.step_height") F(T, physique.max_slope, "physique.max_slope") \
    F(T, physique.least_up, "physique.least_up") F(T, physique.jump_speed, "physique.jump_speed") \
    F(T, physique.gravity_scale, "physique.gravity_scale") F(T, physique.mass, "physique.mass") \
    F(T, physique.strength, "physique.strength") F(T, physique.ground_acceleration, "physique.ground_acceleration") \
    F(T, physique.air_acceleration, "physique.air_acceleration") F(T, physique.coyote_time, "physique.coyote_time") \
    F(T, physique.jump_buffer, "physique.jump_buffer") F(T, physique.manual, "physique.manual") \
    F(T, steering.move_x, "steering.move_x") F(T, steering.move_z, "steering.move_z") \
    F(T, steering.forward, "steering.forward") F(T, steering.right, "steering.right") \
    F(T, steering.jump, "steering.jump") F(T, steering.crouch, "steering.crouch") F(T, body, "body") \
    F(T, moved_by_hand, "moved_by_hand") F(T, ran_away, "ran_away") U(T, landing_speed, "landing_speed") \
    F(T, travel, "travel") F(T, eye_travel, "eye_travel") F(T, yaw_travel, "yaw_travel") \
    F(T, touch_count, "touch_count")
#define TOUCH_FIELD(T, member, name) REPEATED_FIELD(T, touches, member, "touches." name)
CHECK_FIELDS(CharacterTouch, TOUCH_LIST, 0);
CHECK_FIELDS(Character, CHARACTER_LIST, sizeof(MEMBER_OF(Character, touches)));
static const Field CHARACTER_FIELDS[] = {
    CHARACTER_LIST(HASHED_FIELD, UNHASHED_FIELD, , Character) TOUCH_LIST(TOUCH_FIELD, , , Character)};

#define RIGID_LIST(F, U, C, T) \
    F(T, force, "force") F(T, linear_damping, "linear_damping") F(T, torque, "torque") \
    F(T, angular_damping, "angular_damping") F(T, inertia, "inertia") F(T, inverse_inertia, "inverse_inertia") \
    F(T, core_centre, "core_centre") F(T, rounding, "rounding") F(T, core_half, "core_half") \
    F(T, rest_seconds, "rest_seconds") F(T, inner_radius, "inner_radius") F(T, outer_radius, "outer_radius") \
    F(T, rotation_radius, "turn_radius") F(T, locks, "locks") F(T, flags, "flags") F(T, first_pair, "first_pair") \
    F(T, pair_count, "pair_count") F(T, first_joint, "first_joint") F(T, given_density, "given_density") \
    F(T, given_mass, "given_mass") F(T, given_centre, "given_centre") F(T, given_inertia, "given_inertia")
DEFINE_FIELDS(RIGID_FIELDS, Rigid, RIGID_LIST);

#define DRIFT_LIST(F, U, C, T) \
    F(T, translation, "travel") F(T, rotation, "turn") F(T, next_translation, "next_travel") \
    F(T, next_rotation, "next_turn")
DEFINE_FIELDS(DRIFT_FIELDS, BodyMotion, DRIFT_LIST);

#define PAIR_LIST(F, U, C, T) \
    F(T, a, "a") F(T, b, "b") C(T, contact, "contact") F(T, flags, "flags") F(T, slack, "slack") \
    F(T, stamp, "stamp") F(T, hint.words, "hint.words")
DEFINE_FIELDS(PAIR_FIELDS, Pair, PAIR_LIST);

#define END_LIST(F, U, C, T) \
    F(T, next, "next") F(T, previous, "previous")
DEFINE_FIELDS(END_FIELDS, ListNode, END_LIST);

#define CONTACT_LIST(F, U, C, T) \
    F(T, normal, "normal") F(T, friction, "friction") F(T, arm, "arm") F(T, restitution, "bounce") F(T, x, "x") \
    F(T, y, "y") F(T, separations, "gaps") F(T, normal_impulses, "loads") \
    F(T, friction_impulses, "rubs") F(T, twist_impulse, "twist") \
    F(T, impulse, "impulse") F(T, rolling_impulses, "rolls") F(T, rolling_resistance, "rolling_resistance") \
    F(T, closing_speed, "closing_speed") F(T, arm_a, "arm_a")
DEFINE_FIELDS(CONTACT_FIELDS, Contact, CONTACT_LIST);

#define CONTACT_TAG_LIST(F, U, C, T) \
    C(T, next, "next") F(T, feature_a, "feature_a") F(T, feature_b, "feature_b") F(T, points, "points") \
    F(T, touching, "touching")
DEFINE_FIELDS(CONTACT_TAG_FIELDS, ContactTag, CONTACT_TAG_LIST);

#define DRIVE_LIST(F, U, C, T) \
    F(T, motor, "motor") F(T, spring, "spring") F(T, low, "low") F(T, high, "high")
#define JOINT_LIST(F, U, C, T) \
    F(T, frame_a, "frame_a") F(T, frame_b, "frame_b") F(T, anchor_a, "anchor_a") F(T, rest_length, "rest_length") \
    F(T, anchor_b, "anchor_b") F(T, coordinate, "coordinate") F(T, force, "force") F(T, break_force, "break_force") \
    F(T, torque, "torque") F(T, break_torque, "break_torque") F(T, impulses, "impulses") F(T, low, "low") \
    F(T, high, "high") F(T, motor_speed, "motor_speed") F(T, motor_strength, "motor_strength") \
    F(T, spring_frequency, "spring_frequency") F(T, spring_damping, "spring_damping") \
    F(T, spring_target, "spring_target") F(T, cone_angle, "cone_angle") U(T, user_data, "user_data")
#define DRIVE_FIELD(T, member, name) REPEATED_FIELD(T, drives, member, "drives." name)
CHECK_FIELDS(AxisImpulses, DRIVE_LIST, 0);
CHECK_FIELDS(Joint, JOINT_LIST, sizeof(MEMBER_OF(Joint, drives)));
static const Field JOINT_FIELDS[] = {
    JOINT_LIST(HASHED_FIELD, UNHASHED_FIELD, , Joint) DRIVE_LIST(DRIVE_FIELD, , , Joint)};

#define JOINT_TAG_LIST(F, U, C, T) \
    F(T, a, "a") F(T, b, "b") F(T, type, "type") F(T, kind, "kind") F(T, flags, "flags") \
    F(T, generation, "generation")
DEFINE_FIELDS(JOINT_TAG_FIELDS, JointTag, JOINT_TAG_LIST);

// Events never change the simulation, so worlds that ask for different kinds have the same hash.
#define NOTICE_LIST(F, U, C, T) \
    U(T, a, "a") U(T, b, "b") U(T, user_data_a, "user_data_a") U(T, user_data_b, "user_data_b") U(T, joint, "joint") \
    U(T, point, "point") U(T, normal, "normal") U(T, smooth_normal, "smooth_normal") U(T, speed, "speed") \
    U(T, impulse, "impulse") U(T, triangle, "triangle") U(T, material, "material") U(T, material_b, "material_b") \
    U(T, sensor, "sensor")
#define PENDING_LIST(F, U, C, T) \
    NOTICE_LIST(F, U, C, T) U(T, kind, "kind")
DEFINE_FIELDS(PENDING_FIELDS, PendingEvent, PENDING_LIST);

_Static_assert(sizeof(thud_event) == 112, "EVENT_FIELDS must name every member of thud_event");
static const Field EVENT_FIELDS[] = {
    NOTICE_LIST(, UNHASHED_FIELD, , thud_event) UNHASHED_FIELD(thud_event, step, "step")
    FIELD_OF(thud_event, kind, "kind", FIELD_U32, false)};

#define MEETING_LIST(F, U, C, T) \
    U(T, touch.a, "touch.a") U(T, touch.b, "touch.b") U(T, touch.feature_a, "touch.feature_a") \
    U(T, touch.feature_b, "touch.feature_b") U(T, touch.point, "touch.point") U(T, touch.normal, "touch.normal") \
    U(T, touch.speed, "touch.speed") U(T, touch.impulse, "touch.impulse") U(T, generation_a, "generation_a") \
    U(T, generation_b, "generation_b") U(T, flags, "flags")
DEFINE_FIELDS(MEETING_FIELDS, TouchRecord, MEETING_LIST);

#define LEG_LIST(F, U, C, T) \
    U(T, body, "body") U(T, from, "from") U(T, to, "to") U(T, start, "start") U(T, end, "end")
DEFINE_FIELDS(LEG_FIELDS, PathSegment, LEG_LIST);

#define DEPARTED_LIST(F, U, C, T) \
    U(T, body, "body") U(T, user_data, "user_data") U(T, events, "events")
DEFINE_FIELDS(DEPARTED_FIELDS, Departed, DEPARTED_LIST);

static const Field INDEX_FIELDS[] = {{"index", 0, sizeof(uint32_t), FIELD_U32, true, 0, 0}};
static const Field UNHASHED_INDEX_FIELDS[] = {{"index", 0, sizeof(uint32_t), FIELD_U32, false, 0, 0}};

#define SINGLES_LIST(F, U, T) \
    F(T, settings.step.seconds, "settings.step.seconds") F(T, settings.step.gravity, "settings.step.gravity") \
    F(T, settings.rate, "settings.rate") F(T, settings.substeps, "settings.substeps") \
    F(T, settings.sleep, "settings.sleep") F(T, settings.walls, "settings.walls") U(T, clock.owed, "clock.owed") \
    U(T, clock.blend, "clock.blend") F(T, space.free_body, "space.free_body") F(T, space.living, "space.living") \
    F(T, space.steps, "space.steps") U(T, space.reports.kinds, "space.reports.kinds") \
    U(T, space.reports.kinds_of_bodies, "space.reports.kinds_of_bodies") \
    U(T, queue.sensors.all_changed, "queue.sensors.all_changed") F(T, motion.moving, "motion.moving") \
    F(T, dynamics.free_pair, "dynamics.free_pair") F(T, dynamics.free_joint, "dynamics.free_joint") \
    F(T, dynamics.joint_count, "dynamics.joint_count")
static const Field SINGLES_FIELDS[] = {
    SINGLES_LIST(HASHED_FIELD, UNHASHED_FIELD, thud_world)
    {"trees", offsetof(thud_world, space.broad), offsetof(BroadPhase, nodes), FIELD_CACHE, false, 0, 0}};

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
    STATE("drifts", dynamics.motions, DRIFT_FIELDS),
    STATE("slots", dynamics.slots, INDEX_FIELDS),
    STATE("awake", dynamics.awake, INDEX_FIELDS),
    STATE("movers", dynamics.movers, INDEX_FIELDS),
    STATE_AS(TABLE_UNORDERED, "seekers", dynamics.searchers, INDEX_FIELDS),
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
    STATE("touches", space.reports.touches, MEETING_FIELDS),
    STATE("segments", space.reports.segments, LEG_FIELDS),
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
_Static_assert(COUNT_OF(WORLD_TABLES) <= MAX_TABLES, "raise MOST_TABLES");

Tables world_tables(void) { return (Tables){WORLD_TABLES, COUNT_OF(WORLD_TABLES)}; }
