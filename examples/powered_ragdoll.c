// A powered ragdoll: an arm of three bodies follows an animation through its joints' drives. A blow knocks it aside, it
// recovers, and with the drives off it goes limp. A whole figure has the same for each bone.
#include <math.h>
#include <stdio.h>
#include <thud/thud.h>

enum { BONES = 4 }; // The first is the chest, which is kinematic.

static const float LENGTHS[BONES] = {0.4F, 0.3F, 0.28F, 0.18F};

// Stands in for the game's animation: each bone's pose in the world. A bone's y runs along it.
static void animate(float seconds, thud_transform poses[BONES]) {
    thud_transform pose = thud_transform_at(thud_xyz(0, 1.3F, 0));
    for (int i = 0; i < BONES; i++) {
        poses[i] = pose;
        if (i + 1 == BONES) break;
        thud_vec3 joint = thud_transform_point(pose, thud_xyz(0, LENGTHS[i] / 2, 0));
        float bend = i == 0 ? -1.5F : 0.5F + 0.4F * thud_sin(2 * seconds);
        pose.rotation = thud_quat_multiply(pose.rotation, thud_quat_about(thud_xyz(0, 0, 1), bend));
        pose.position = thud_add(joint, thud_rotate(pose.rotation, thud_xyz(0, LENGTHS[i + 1] / 2, 0)));
    }
}

typedef struct Ragdoll {
    thud_body bones[BONES];
    thud_joint joints[BONES]; // Each to the bone before.
} Ragdoll;

// The joints' frames are in each body's own space, so it can be made in whatever pose the animation has.
static Ragdoll add_ragdoll(thud_world *world, const thud_transform poses[BONES]) {
    Ragdoll ragdoll = {0};
    thud_quat x_along_bone = thud_quat_about(thud_xyz(0, 0, 1), 90 * THUD_DEGREE);
    for (int i = 0; i < BONES; i++) {
        thud_body_def bone = thud_body_defaults();
        bone.type = i == 0 ? THUD_KINEMATIC : THUD_DYNAMIC;
        bone.shape = thud_capsule(0.045F, LENGTHS[i]);
        bone.position = poses[i].position;
        bone.rotation = poses[i].rotation;
        ragdoll.bones[i] = thud_body_create(world, &bone);
        if (i == 0) continue;

        thud_joint_def joint = thud_joint_defaults();
        joint.a = ragdoll.bones[i - 1];
        joint.b = ragdoll.bones[i];
        joint.local_frames = true;
        joint.frame_a = (thud_joint_frame){{0, LENGTHS[i - 1] / 2, 0}, x_along_bone};
        joint.frame_b = (thud_joint_frame){{0, -LENGTHS[i] / 2, 0}, x_along_bone};
        joint.cone_angle = 150 * THUD_DEGREE;
        joint.drive = (thud_joint_drive){.frequency = 25, .damping = 1, .torque = 40};
        ragdoll.joints[i] = thud_joint_create(world, &joint);
    }
    return ragdoll;
}

// Gives how far the hand strayed from the animation at the last step.
static float play(thud_world *world, const Ragdoll *ragdoll, const char *what, int steps) {
    thud_transform poses[BONES];
    float error = 0;
    for (int step = 0; step < steps; step++) {
        animate((float)(thud_world_step_count(world) + 1) / 60, poses);
        thud_body_follow(world, ragdoll->bones[0], poses[0], 0);
        for (int i = 1; i < BONES; i++) thud_joint_drive_to(world, ragdoll->joints[i], poses[i - 1], poses[i]);
        thud_world_step(world);
        thud_vec3 hand = thud_body_transform(world, ragdoll->bones[BONES - 1]).position;
        error = thud_length(thud_sub(hand, poses[BONES - 1].position));
    }
    printf("%-9s the hand is %.0f cm from the animation's\n", what, 100 * error);
    return error;
}

int main(void) {
    thud_world *world = thud_world_create(NULL, NULL);
    thud_transform poses[BONES];
    animate(0, poses);
    Ragdoll ragdoll = add_ragdoll(world, poses);

    float following = play(world, &ragdoll, "waving", 120);
    thud_body_add_impulse(world, ragdoll.bones[2], thud_xyz(0, 0, 15));
    float struck = play(world, &ragdoll, "struck", 6);
    float recovered = play(world, &ragdoll, "recovered", 120);
    for (int i = 1; i < BONES; i++) thud_joint_set_drive(world, ragdoll.joints[i], (thud_joint_drive){0});
    float limp = play(world, &ragdoll, "limp", 24);

    thud_world_destroy(world);
    return following < 0.05F && struck > 0.15F && recovered < 0.05F && limp > 0.4F ? 0 : 1;
}
