#include "game/grip.h"

#include "level/level.h"
#include "window/list.h"
#include "window/numbers.h"

#define GRIP_TAG 0x67726970U // The joint's user data, by which it is found after a rewind.
#define REACH 6.0f           // Metres.
#define MAX_MASS 150.0f
#define MAX_ACCELERATION 60.0f // Metres a second squared: the force is in proportion to the mass.
#define THROW_SPEED 15.0f
#define MAX_THROW_IMPULSE 700.0f // Newton seconds, so that heavy things go less far.

thud_body grip_target(const thud_world *world, thud_character holder) {
    thud_frame eye = thud_character_eye(world, holder);
    thud_hit hit;
    if (!thud_cast_ray(world, (thud_ray){eye.position, eye.front, REACH}, &(thud_filter){.ignore = holder.body}, &hit))
        return (thud_body){0};
    thud_body_state state = thud_body_get_state(world, hit.body);
    bool underfoot = thud_character_get_state(world, holder).ground.id == hit.body.id;
    return state.type == THUD_DYNAMIC && state.mass <= MAX_MASS && !underfoot ? hit.body : (thud_body){0};
}

static Grip grip_of(const thud_world *world, thud_character holder, thud_joint joint) {
    thud_body body = thud_joint_get_state(world, joint).b;
    thud_quat view = thud_frame_transform(thud_character_eye(world, holder)).rotation;
    thud_quat relative = thud_quat_multiply(thud_quat_inverse(view), thud_body_transform(world, body).rotation);
    return (Grip){joint, body, relative, 1.4f + body_radius(world, body)};
}

void grip_take(Grip *grip, thud_world *world, thud_character holder, thud_body body) {
    thud_body_state state = thud_body_get_state(world, body);
    thud_joint_def def = thud_joint_defaults();
    def.type = THUD_JOINT_FREE;
    def.b = body;
    def.anchor = state.centre;
    def.user_data = GRIP_TAG;
    float force = MAX_ACCELERATION * state.mass;
    def.drive =
        (thud_joint_drive){.frequency = 4, .damping = 1, .force = force, .torque = force * body_radius(world, body)};
    thud_joint joint = thud_joint_create(world, &def);
    if (!joint.id) return;
    *grip = grip_of(world, holder, joint);
    // Or the holder could stand on it, and lift itself.
    thud_body_set_ignored(world, holder.body, body, true);
}

void grip_carry(Grip *grip, thud_world *world, thud_character holder) {
    if (!thud_joint_exists(world, grip->joint)) {
        *grip = (Grip){0}; // The body was destroyed.
        return;
    }
    thud_frame eye = thud_character_eye(world, holder);
    thud_body_state body = thud_body_get_state(world, grip->body);
    if (distance_between(body.centre, eye.position) > REACH + 2 * grip->distance) {
        grip_drop(grip, world, holder);
        return;
    }
    // Below the line of sight, so that the holder sees over it.
    thud_vec3 centre =
        thud_add(eye.position, thud_scale(thud_sub(eye.front, thud_scale(eye.up, 0.25f)), grip->distance));
    thud_vec3 origin = thud_rotate(thud_quat_inverse(body.rotation), thud_sub(body.position, body.centre));
    thud_transform pose = thud_transform_at(centre);
    pose.rotation = thud_quat_multiply(thud_frame_transform(eye).rotation, grip->rotation);
    pose.position = thud_transform_point(pose, origin);
    thud_joint_drive_to(world, grip->joint, thud_transform_at(thud_xyz(0, 0, 0)), pose);
}

void grip_drop(Grip *grip, thud_world *world, thud_character holder) {
    if (thud_joint_exists(world, grip->joint)) {
        thud_joint_destroy(world, grip->joint);
        thud_body_set_ignored(world, holder.body, grip->body, false);
    }
    *grip = (Grip){0};
}

void grip_throw(Grip *grip, thud_world *world, thud_character holder) {
    thud_frame eye = thud_character_eye(world, holder);
    float impulse = fminf(THROW_SPEED * thud_body_get_state(world, grip->body).mass, MAX_THROW_IMPULSE);
    thud_vec3 direction = thud_normalize(thud_add(eye.front, thud_scale(eye.up, 0.2f)));
    thud_body_add_impulse(world, grip->body, thud_scale(direction, impulse));
    grip_drop(grip, world, holder);
}

void grip_recover(Grip *grip, const thud_world *world, thud_character holder) {
    thud_joint *joints = NULL;
    arrsetlen(joints, thud_world_joints(world, NULL, 0));
    thud_world_joints(world, joints, arrlenu(joints));
    *grip = (Grip){0};
    for (size_t i = 0; i < arrlenu(joints); i++)
        if (thud_joint_get_state(world, joints[i]).user_data == GRIP_TAG) *grip = grip_of(world, holder, joints[i]);
    arrfree(joints);
}
