// The stored state of kinematic bodies and timed moves.
#ifndef KINEMATIC_STATE_H
#define KINEMATIC_STATE_H

#include "kinematic/kinematics.h"
#include "space/module.h"

// clang-format off
#define MOVE_LIST(F, U, B, C, T) \
    F(T, elapsed, "elapsed") F(T, from, "from") F(T, to, "to") F(T, translation, "travel") F(T, arm, "arm") \
    F(T, local_angles, "own_turn") F(T, target_rotation, "short_turn") F(T, world_rotation, "last_turn") F(T, total_angle, "sweep") \
    F(T, seconds, "seconds") F(T, kind, "kind") F(T, ease, "ease") F(T, body, "body") F(T, flags, "flags")
// clang-format on

INTERNAL bool is_saved_move(const Move *move);
INTERNAL const StateModule *kinematics_state(void);

#endif
