// Dragging a body with the mouse: a ball joint ties the grabbed point to an unseen hand that heads for the cursor.
#ifndef VIEW_DRAG_H
#define VIEW_DRAG_H

#include <thud/thud.h>

// All zero holds nothing.
typedef struct Drag {
    thud_body hand;
    thud_joint joint;
    float distance; // Along the cursor's ray.
    thud_vec3 target;
} Drag;

// Takes hold of the dynamic body that the ray meets first, if any.
void drag_grab(Drag *drag, thud_world *world, thud_ray ray);
void drag_aim(Drag *drag, const thud_world *world, thud_ray ray);
void drag_release(Drag *drag, thud_world *world);
// Has the form of thud_world_def::before_step, with the drag as its context.
void drag_pull(void *drag, thud_world *world);

#endif
