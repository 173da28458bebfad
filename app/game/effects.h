// What is only for show: the gems' glow, particles, and the camera's dip. None of it touches the world.
#ifndef GAME_EFFECTS_H
#define GAME_EFFECTS_H

#include "game/game.h"
#include "level/scenery.h"

typedef struct Particle {
    thud_vec3 position, velocity;
    float age, life, size;
    uint32_t colour;
    bool solid; // A tumbling shard, and not a spot of light.
} Particle;

typedef struct Effects {
    Particle *particles; // An stb_ds array.
    uint32_t seed;
    float dip, dip_speed; // Of the eye, as the knees take a landing.
    float rush;           // 0 to 1: widens the view in a sprint.
    float rewinding;      // 0 to 1.
    float gem_flash;      // 1 as a gem is taken, falling to 0.
    float fall_flash;     // Likewise after a long fall.
} Effects;

void effects_update(Effects *effects, const Game *game, float seconds);
void effects_firework(Effects *effects, thud_vec3 near);
void effects_free(Effects *effects);

// Sets the picture's camera to the player's eye.
void effects_aim(const Effects *effects, const Game *game, Picture *picture);
// Draws gems, balls and particles.
void effects_draw(const Effects *effects, const Game *game, const Scenery *scenery, Picture *picture);

#endif
