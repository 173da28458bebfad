// Checks of what the game says about joints. Each gives true if all is well, and may normalise its argument.
#ifndef API_JOINT_DEF_H
#define API_JOINT_DEF_H

#include "math/checks.h"
#include "thud/joint.h"

INTERNAL bool check_joint_def(thud_joint_def *def, thud_error *error);
// Of the type's own coordinate. Each may be NULL.
INTERNAL bool check_coordinate_settings(uint32_t type, const thud_joint_limits *limits, const thud_joint_motor *motor,
                                        const thud_joint_spring *spring, thud_error *error);
INTERNAL bool check_axis_index(uint32_t type, thud_joint_axis axis, thud_error *error);
INTERNAL bool check_axis_def(uint32_t type, uint32_t axis, const thud_axis_def *def, thud_error *error);
INTERNAL bool check_joint_drive(uint32_t type, thud_joint_drive *drive, thud_error *error);

#endif
