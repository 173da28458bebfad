// Puts a level into a picture: its bodies, and the decoration that their properties ask for.
#ifndef LEVEL_SCENERY_H
#define LEVEL_SCENERY_H

#include "level/level.h"
#include "render/picture.h"

// Shapes that are only ever drawn. Each fits a box of size one about its origin.
typedef struct Scenery {
    thud_shape gem, cone, bush, pennant, envelope;
} Scenery;

Scenery scenery_create(void);
void scenery_free(Scenery *scenery);

// The picture's camera and clock must be set. `unseen` is left out: the character whose eyes these are.
void scenery_draw(const Scenery *scenery, const Level *level, thud_body unseen, Picture *picture);
// Adds the engine's own lines for the ::thud_draw_flag bits, within `reach` metres of a point.
void scenery_draw_debug(const Level *level, thud_body unseen, uint32_t flags, thud_vec3 centre, float reach,
                        Picture *picture);

#endif
