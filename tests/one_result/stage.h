// Scenes that between them use every feature, and a digest of all that a game could see of them.
//
// Their own arithmetic must be the same everywhere too: no libm, and one draw of chance a statement.
#ifndef ONE_RESULT_STAGE_H
#define ONE_RESULT_STAGE_H

#include "support/check.h"

enum { STEPS = 200, MOST_BODIES = 256, MOST_CHARACTERS = 40, MOST_JOINTS = 128 };

typedef struct Stage {
    thud_world *world;
    Chance chance;
    uint64_t seen; // A digest of the events, query results and states read so far.
    uint32_t event_kinds;
    thud_body bodies[MOST_BODIES];
    thud_character characters[MOST_CHARACTERS];
    thud_joint joints[MOST_JOINTS];
    uint32_t body_count, character_count, joint_count;
} Stage;

typedef struct Scene {
    const char *name;
    void (*build)(Stage *stage);
    void (*drive)(Stage *stage, uint32_t step);
    uint32_t event_kinds; // It has stopped testing what it was made for unless all of these happen.
} Scene;

extern const Scene PILE, BARGE, FLAILS, PYRAMID, JOINTS, MACHINES, BRIDGES, WALKERS, FLIGHT, ACTION;

thud_body_def body_at(thud_body_type type, thud_shape shape, float x, float y, float z);
thud_body add_body(Stage *stage, thud_body_def def);
// Like add_body(), and gives up the reference to the shape.
thud_body add_owner(Stage *stage, thud_body_def def);

// Release these. The terrain is 24 m square, and the bowl 16 m across.
thud_shape any_solid(Stage *stage, uint32_t kind);
thud_shape terrain(Stage *stage);
thud_shape bowl(void);

void see_bytes(Stage *stage, const void *bytes, size_t size);
void see_step(Stage *stage);
void see_queries(Stage *stage);

#endif
