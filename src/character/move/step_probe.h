// What the capsule's cap cannot tell: how high the thing that it touches really is. A small ball is dropped on it to
// find out, so the answer is the same at any speed and angle, and for any kind of shape.
#ifndef CHARACTER_MOVE_STEP_PROBE_H
#define CHARACTER_MOVE_STEP_PROBE_H

#include "character/move/context.h"

// Whether a walking character may be lifted by this plane.
INTERNAL bool is_floor(MoveContext *ctx, const ContactPlane *plane);
// Whether a steep plane is the side of something with a top no higher than `highest`, and how high that is.
INTERNAL bool find_step_top(MoveContext *ctx, const ContactPlane *plane, float highest, float *top);
// The highest such top among them, within a step of the ground; -FLT_MAX if there is none.
INTERNAL float highest_step_top(MoveContext *ctx, const Blockers *blockers);
// Whether there is anything straight below a point, within `depth`.
INTERNAL bool has_ground_below(MoveContext *ctx, Vec3 point, float depth);

#endif
