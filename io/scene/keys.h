// Every key of a scene file. A test holds scenes/scene.schema.json to these tables.
#ifndef IO_SCENE_KEYS_H
#define IO_SCENE_KEYS_H

#include "base/value.h"

// clang-format off
#define MEMBER(Type, name, kind) {#name, kind, offsetof(Type, name), NULL}
#define CHOICE(Type, name, kind, words) {#name, kind, offsetof(Type, name), words}
#define OTHER(name) {#name, KEY_OTHER, 0, NULL}

static const Word EVENT_WORDS[] = {
    {"begin", THUD_EVENT_BEGIN}, {"stay", THUD_EVENT_STAY}, {"end", THUD_EVENT_END}, {"impact", THUD_EVENT_IMPACT},
    {"arrived", THUD_EVENT_ARRIVED}, {"crushed", THUD_EVENT_CRUSHED}, {"joint_broke", THUD_EVENT_JOINT_BROKE},
    {"runaway", THUD_EVENT_RUNAWAY}, {0}};
static const Word BODY_WORDS[] = {
    {"static", THUD_STATIC}, {"kinematic", THUD_KINEMATIC}, {"dynamic", THUD_DYNAMIC},
    {"projectile", THUD_PROJECTILE}, {0}};
static const Word LOCK_WORDS[] = {
    {"move_x", THUD_LOCK_MOVE_X}, {"move_y", THUD_LOCK_MOVE_Y}, {"move_z", THUD_LOCK_MOVE_Z},
    {"turn_x", THUD_LOCK_TURN_X}, {"turn_y", THUD_LOCK_TURN_Y}, {"turn_z", THUD_LOCK_TURN_Z},
    {"turn", THUD_LOCK_TURN}, {0}};
static const Word JOINT_WORDS[] = {
    {"ball", THUD_JOINT_BALL}, {"hinge", THUD_JOINT_HINGE}, {"slider", THUD_JOINT_SLIDER},
    {"distance", THUD_JOINT_DISTANCE}, {"fixed", THUD_JOINT_FIXED}, {"free", THUD_JOINT_FREE},
    {"wheel", THUD_JOINT_WHEEL}, {"gear", THUD_JOINT_GEAR}, {"pulley", THUD_JOINT_PULLEY}, {0}};
static const Word AXIS_WORDS[] = {{"locked", THUD_AXIS_LOCKED}, {"free", THUD_AXIS_FREE}, {0}};
static const Word COMBINE_WORDS[] = {
    {"default", THUD_COMBINE_DEFAULT}, {"multiply", THUD_COMBINE_MULTIPLY}, {"maximum", THUD_COMBINE_MAXIMUM},
    {"minimum", THUD_COMBINE_MINIMUM}, {"average", THUD_COMBINE_AVERAGE}, {0}};
static const Word EASE_WORDS[] = {{"steady", THUD_EASE_STEADY}, {"smooth", THUD_EASE_SMOOTH}, {0}};
static const Word UP_WORDS[] = {{"auto", THUD_UP_AUTO}, {"x", THUD_UP_X}, {"y", THUD_UP_Y}, {"z", THUD_UP_Z}, {0}};

static const Key SCENE_KEYS[] = {
    OTHER(thud), {"$schema", KEY_OTHER, 0, NULL}, OTHER(properties),
    OTHER(bounds), OTHER(bodies), OTHER(joints), OTHER(characters), OTHER(models),
    OTHER(materials), OTHER(vehicles), OTHER(explosions),
    MEMBER(thud_world_def, gravity, KEY_VEC3),
    MEMBER(thud_world_def, rate, KEY_FLOAT),
    MEMBER(thud_world_def, substeps, KEY_U32),
    MEMBER(thud_world_def, max_catch_up, KEY_U32),
    MEMBER(thud_world_def, sleep, KEY_BOOL),
    MEMBER(thud_world_def, scene_id, KEY_U64),
    CHOICE(thud_world_def, events, KEY_WORDS, EVENT_WORDS),
    {0}};

static const Key BOUNDS_KEYS[] = {OTHER(min), OTHER(max), {0}};

static const Key BODY_KEYS[] = {
    OTHER(name), OTHER(colour), OTHER(properties), OTHER(moves), OTHER(repeat), OTHER(owner),
    OTHER(parent), OTHER(ignore), OTHER(water), OTHER(field),
    OTHER(box), OTHER(sphere), OTHER(capsule), OTHER(cylinder), OTHER(hull), OTHER(concave),
    OTHER(compound), OTHER(mesh), OTHER(height_field), OTHER(plane),
    CHOICE(thud_body_def, type, KEY_WORD, BODY_WORDS),
    MEMBER(thud_body_def, position, KEY_VEC3),
    MEMBER(thud_body_def, rotation, KEY_QUAT),
    MEMBER(thud_body_def, scale, KEY_VEC3),
    MEMBER(thud_body_def, velocity, KEY_VEC3),
    MEMBER(thud_body_def, spin, KEY_VEC3),
    MEMBER(thud_body_def, layers, KEY_U32),
    MEMBER(thud_body_def, mask, KEY_U32),
    MEMBER(thud_body_def, material, KEY_U32),
    CHOICE(thud_body_def, events, KEY_WORDS, EVENT_WORDS),
    MEMBER(thud_body_def, user_data, KEY_U64),
    MEMBER(thud_body_def, friction, KEY_FLOAT),
    MEMBER(thud_body_def, bounce, KEY_FLOAT),
    MEMBER(thud_body_def, rolling_resistance, KEY_FLOAT),
    MEMBER(thud_body_def, density, KEY_FLOAT),
    MEMBER(thud_body_def, mass, KEY_FLOAT),
    MEMBER(thud_body_def, centre, KEY_VEC3),
    MEMBER(thud_body_def, inertia, KEY_VEC3),
    MEMBER(thud_body_def, gravity_scale, KEY_FLOAT),
    MEMBER(thud_body_def, linear_damping, KEY_FLOAT),
    MEMBER(thud_body_def, angular_damping, KEY_FLOAT),
    MEMBER(thud_body_def, buoyancy, KEY_FLOAT),
    MEMBER(thud_body_def, water_drag, KEY_FLOAT),
    CHOICE(thud_body_def, locks, KEY_WORDS, LOCK_WORDS),
    MEMBER(thud_body_def, slide, KEY_FLOAT),
    MEMBER(thud_body_def, sensor, KEY_BOOL),
    MEMBER(thud_body_def, ladder, KEY_BOOL),
    MEMBER(thud_body_def, one_way, KEY_BOOL),
    MEMBER(thud_body_def, smooth, KEY_BOOL),
    MEMBER(thud_body_def, can_sleep, KEY_BOOL),
    MEMBER(thud_body_def, asleep, KEY_BOOL),
    MEMBER(thud_body_def, disabled, KEY_BOOL),
    OTHER(sweep_dynamic), // every body is swept now
    {0}};

static const Key PART_KEYS[] = {
    OTHER(box), OTHER(sphere), OTHER(capsule), OTHER(cylinder), OTHER(hull),
    {"position", KEY_VEC3, offsetof(thud_part, transform.position), NULL},
    {"rotation", KEY_QUAT, offsetof(thud_part, transform.rotation), NULL},
    {"scale", KEY_VEC3, offsetof(thud_part, transform.scale), NULL},
    MEMBER(thud_part, material, KEY_U32),
    {0}};

static const Key MESH_KEYS[] = {
    OTHER(vertices), OTHER(triangles), OTHER(normals), OTHER(materials), OTHER(tolerance), OTHER(max_parts),
    MEMBER(thud_mesh_def, crease_angle, KEY_ANGLE),
    {0}};

static const Key MODEL_KEYS[] = {
    OTHER(file), OTHER(node), OTHER(without), OTHER(tolerance), OTHER(max_parts),
    MEMBER(thud_model_def, scale, KEY_FLOAT),
    CHOICE(thud_model_def, up, KEY_WORD, UP_WORDS),
    {0}};

static const Key LEVEL_KEYS[] = {
    OTHER(file), OTHER(without),
    MEMBER(thud_model_def, scale, KEY_FLOAT),
    CHOICE(thud_model_def, up, KEY_WORD, UP_WORDS),
    {0}};

static const Key HEIGHT_FIELD_KEYS[] = {OTHER(heights), OTHER(spacing), OTHER(materials), OTHER(holes), {0}};

static const Key MOVE_KEYS[] = {
    OTHER(at), OTHER(advance),
    {"over", KEY_FLOAT, offsetof(thud_move_def, seconds), NULL},
    MEMBER(thud_move_def, elapsed, KEY_FLOAT),
    CHOICE(thud_move_def, ease, KEY_WORD, EASE_WORDS),
    MEMBER(thud_move_def, position, KEY_VEC3),
    MEMBER(thud_move_def, rotation, KEY_QUAT),
    MEMBER(thud_move_def, scale, KEY_VEC3),
    MEMBER(thud_move_def, pivot, KEY_VEC3),
    MEMBER(thud_move_def, yaw, KEY_ANGLE),
    MEMBER(thud_move_def, pitch, KEY_ANGLE),
    MEMBER(thud_move_def, roll, KEY_ANGLE),
    MEMBER(thud_move_def, axis, KEY_VEC3),
    MEMBER(thud_move_def, angle, KEY_ANGLE),
    {0}};

static const Key JOINT_KEYS[] = {
    OTHER(name), OTHER(a), OTHER(b), OTHER(limits), OTHER(motor), OTHER(spring),
    OTHER(axes), OTHER(drive), OTHER(frame_a), OTHER(frame_b),
    CHOICE(thud_joint_def, type, KEY_WORD, JOINT_WORDS),
    MEMBER(thud_joint_def, anchor, KEY_VEC3),
    MEMBER(thud_joint_def, anchor_b, KEY_VEC3),
    MEMBER(thud_joint_def, axis, KEY_VEC3),
    MEMBER(thud_joint_def, axis_y, KEY_VEC3),
    MEMBER(thud_joint_def, axis_b, KEY_VEC3),
    MEMBER(thud_joint_def, ratio, KEY_FLOAT),
    MEMBER(thud_joint_def, pulley_a, KEY_VEC3),
    MEMBER(thud_joint_def, pulley_b, KEY_VEC3),
    MEMBER(thud_joint_def, cone_angle, KEY_ANGLE),
    MEMBER(thud_joint_def, break_force, KEY_FLOAT),
    MEMBER(thud_joint_def, break_torque, KEY_FLOAT),
    MEMBER(thud_joint_def, user_data, KEY_U64),
    MEMBER(thud_joint_def, collide, KEY_BOOL),
    {0}};

static const Key MOTOR_KEYS[] = {
    MEMBER(thud_joint_motor, speed, KEY_FLOAT),
    {"torque", KEY_FLOAT, offsetof(thud_joint_motor, strength), NULL},
    {"force", KEY_FLOAT, offsetof(thud_joint_motor, strength), NULL},
    {0}};

static const Key SPRING_KEYS[] = {
    MEMBER(thud_joint_spring, frequency, KEY_FLOAT),
    MEMBER(thud_joint_spring, damping, KEY_FLOAT),
    MEMBER(thud_joint_spring, target, KEY_FLOAT),
    MEMBER(thud_joint_spring, stiffness, KEY_FLOAT),
    MEMBER(thud_joint_spring, damper, KEY_FLOAT),
    MEMBER(thud_joint_spring, strength, KEY_FLOAT),
    {0}};

// In the order of thud_joint_axis.
static const Key AXES_KEYS[] = {
    OTHER(move_x), OTHER(move_y), OTHER(move_z), OTHER(turn_x), OTHER(turn_y), OTHER(turn_z), {0}};

static const Key AXIS_KEYS[] = {OTHER(limits), OTHER(motor), OTHER(spring), {0}};

static const Key DRIVE_KEYS[] = {
    MEMBER(thud_joint_drive, offset, KEY_VEC3),
    MEMBER(thud_joint_drive, rotation, KEY_QUAT),
    MEMBER(thud_joint_drive, frequency, KEY_FLOAT),
    MEMBER(thud_joint_drive, damping, KEY_FLOAT),
    MEMBER(thud_joint_drive, force, KEY_FLOAT),
    MEMBER(thud_joint_drive, torque, KEY_FLOAT),
    {0}};

static const Key FRAME_KEYS[] = {
    MEMBER(thud_joint_frame, position, KEY_VEC3),
    MEMBER(thud_joint_frame, rotation, KEY_QUAT),
    {0}};

static const Key MATERIAL_KEYS[] = {
    OTHER(id), OTHER(name),
    MEMBER(thud_material_def, friction, KEY_FLOAT),
    MEMBER(thud_material_def, bounce, KEY_FLOAT),
    MEMBER(thud_material_def, rolling_resistance, KEY_FLOAT),
    MEMBER(thud_material_def, traction, KEY_FLOAT),
    MEMBER(thud_material_def, velocity, KEY_VEC3),
    CHOICE(thud_material_def, friction_combine, KEY_WORD, COMBINE_WORDS),
    CHOICE(thud_material_def, bounce_combine, KEY_WORD, COMBINE_WORDS),
    {0}};

static const Key WATER_KEYS[] = {
    MEMBER(thud_water_def, density, KEY_FLOAT),
    MEMBER(thud_water_def, flow, KEY_VEC3),
    MEMBER(thud_water_def, drag, KEY_FLOAT),
    {0}};

static const Key FIELD_KEYS[] = {
    OTHER(priority),
    MEMBER(thud_field_def, gravity, KEY_VEC3),
    MEMBER(thud_field_def, pull, KEY_FLOAT),
    {0}};

static const Key EXPLOSION_KEYS[] = {
    OTHER(at), OTHER(ignore),
    MEMBER(thud_explosion_def, centre, KEY_VEC3),
    MEMBER(thud_explosion_def, radius, KEY_FLOAT),
    MEMBER(thud_explosion_def, impulse, KEY_FLOAT),
    MEMBER(thud_explosion_def, max_speed, KEY_FLOAT),
    MEMBER(thud_explosion_def, mask, KEY_U32),
    {0}};

static const Key VEHICLE_KEYS[] = {
    OTHER(body), OTHER(wheels), OTHER(gears), OTHER(input), OTHER(repeat),
    MEMBER(thud_vehicle_def, front, KEY_VEC3),
    MEMBER(thud_vehicle_def, up, KEY_VEC3),
    MEMBER(thud_vehicle_def, power, KEY_FLOAT),
    MEMBER(thud_vehicle_def, anti_roll, KEY_FLOAT),
    MEMBER(thud_vehicle_def, air_drag, KEY_FLOAT),
    MEMBER(thud_vehicle_def, shift_seconds, KEY_FLOAT),
    MEMBER(thud_vehicle_def, traction_control, KEY_BOOL),
    MEMBER(thud_vehicle_def, anti_lock, KEY_BOOL),
    {0}};

static const Key WHEEL_KEYS[] = {
    MEMBER(thud_wheel_def, position, KEY_VEC3),
    MEMBER(thud_wheel_def, radius, KEY_FLOAT),
    MEMBER(thud_wheel_def, width, KEY_FLOAT),
    MEMBER(thud_wheel_def, travel, KEY_FLOAT),
    MEMBER(thud_wheel_def, frequency, KEY_FLOAT),
    MEMBER(thud_wheel_def, damping, KEY_FLOAT),
    MEMBER(thud_wheel_def, friction, KEY_FLOAT),
    MEMBER(thud_wheel_def, sliding_grip, KEY_FLOAT),
    MEMBER(thud_wheel_def, peak_slip, KEY_FLOAT),
    MEMBER(thud_wheel_def, steers, KEY_BOOL),
    MEMBER(thud_wheel_def, drives, KEY_BOOL),
    MEMBER(thud_wheel_def, handbrake, KEY_BOOL),
    {0}};

static const Key DRIVER_KEYS[] = {
    OTHER(at),
    MEMBER(thud_vehicle_input, throttle, KEY_FLOAT),
    MEMBER(thud_vehicle_input, brake, KEY_FLOAT),
    MEMBER(thud_vehicle_input, steer, KEY_ANGLE),
    MEMBER(thud_vehicle_input, handbrake, KEY_BOOL),
    MEMBER(thud_vehicle_input, gear, KEY_U32),
    {0}};

static const Key CHARACTER_KEYS[] = {
    OTHER(name), OTHER(colour), OTHER(properties), OTHER(input), OTHER(repeat), OTHER(ignore), OTHER(up),
    MEMBER(thud_character_def, position, KEY_VEC3),
    MEMBER(thud_character_def, yaw, KEY_ANGLE),
    MEMBER(thud_character_def, radius, KEY_FLOAT),
    MEMBER(thud_character_def, height, KEY_FLOAT),
    MEMBER(thud_character_def, crouch_height, KEY_FLOAT),
    MEMBER(thud_character_def, eye_depth, KEY_FLOAT),
    MEMBER(thud_character_def, step_height, KEY_FLOAT),
    MEMBER(thud_character_def, max_slope, KEY_ANGLE),
    MEMBER(thud_character_def, jump_speed, KEY_FLOAT),
    MEMBER(thud_character_def, gravity_scale, KEY_FLOAT),
    MEMBER(thud_character_def, mass, KEY_FLOAT),
    MEMBER(thud_character_def, strength, KEY_FLOAT),
    MEMBER(thud_character_def, ground_acceleration, KEY_FLOAT),
    MEMBER(thud_character_def, air_acceleration, KEY_FLOAT),
    MEMBER(thud_character_def, coyote_time, KEY_FLOAT),
    MEMBER(thud_character_def, jump_buffer, KEY_FLOAT),
    MEMBER(thud_character_def, layers, KEY_U32),
    MEMBER(thud_character_def, mask, KEY_U32),
    MEMBER(thud_character_def, material, KEY_U32),
    CHOICE(thud_character_def, events, KEY_WORDS, EVENT_WORDS),
    MEMBER(thud_character_def, user_data, KEY_U64),
    MEMBER(thud_character_def, ghost, KEY_BOOL),
    MEMBER(thud_character_def, manual, KEY_BOOL),
    MEMBER(thud_character_def, flying, KEY_BOOL),
    MEMBER(thud_character_def, launch_off_ramps, KEY_BOOL),
    MEMBER(thud_character_def, slide_on_steep, KEY_BOOL),
    MEMBER(thud_character_def, crouch_jump, KEY_BOOL),
    MEMBER(thud_character_def, pushes_characters, KEY_BOOL),
    {0}};

static const Key INPUT_KEYS[] = {
    OTHER(at), OTHER(move),
    MEMBER(thud_input, forward, KEY_FLOAT),
    MEMBER(thud_input, right, KEY_FLOAT),
    MEMBER(thud_input, speed, KEY_FLOAT),
    MEMBER(thud_input, jump, KEY_BOOL),
    MEMBER(thud_input, crouch, KEY_BOOL),
    {0}};
// clang-format on

#endif
