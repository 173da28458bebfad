// A gravity gun: a joint's drive pulls a prop to a pose in front of the eye, with a bounded force.
#ifndef GAME_GRIP_H
#define GAME_GRIP_H

#include <thud/thud.h>

// All zero holds nothing.
typedef struct Grip {
    thud_joint joint;
    thud_body body;
    thud_quat rotation; // Of the body, relative to the eye.
    float distance;     // From the eye to its centre.
} Grip;

// The prop that the character looks at and could lift; or null.
thud_body grip_target(const thud_world *world, thud_character holder);
void grip_take(Grip *grip, thud_world *world, thud_character holder, thud_body body);
// Call once a frame. It lets go of a prop that is left far behind.
void grip_carry(Grip *grip, thud_world *world, thud_character holder);
void grip_drop(Grip *grip, thud_world *world, thud_character holder);
void grip_throw(Grip *grip, thud_world *world, thud_character holder);
// After a restore: takes up whatever the character held then.
void grip_recover(Grip *grip, const thud_world *world, thud_character holder);

#endif
