// Dragging a body with the mouse: springs of bounded force pull the grabbed point to the cursor.
#ifndef VIEW_DRAG_H
#define VIEW_DRAG_H

#include <thud/thud.h>

// All zero holds nothing.
typedef struct Drag {
    thud_joint joint;
    float distance; // Along the cursor's ray.
    thud_vec3 start, target;
} Drag;

// Takes hold of the dynamic body that the ray meets first, if any.
void drag_grab(Drag *drag, thud_world *world, thud_ray ray);
void drag_aim(Drag *drag, thud_world *world, thud_ray ray);
void drag_release(Drag *drag, thud_world *world);

#endif
