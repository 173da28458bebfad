// The rules: walk, throw, carry, drive, take every gem. All that changes in play lives in the world, so one snapshot
// rewinds it all: a gem is taken if its body is gone, and the timer is the count of steps.
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "game/controls.h"
#include "game/grip.h"
#include "game/history.h"
#include "level/spawn.h"

#define WALK_SPEED 4.6f // Metres a second.
#define SPRINT_SPEED 7.0f
#define CROUCH_SPEED 2.4f
#define FLYING_FACTOR 2.5f

typedef struct Gem {
    const Actor *actor; // A sensor with the property "pickup".
    thud_vec3 position;
} Gem;

// What happened in the last update, for effects.
typedef enum GameEventKind { GAME_EVENT_GEM, GAME_EVENT_BOUNCE, GAME_EVENT_LANDING } GameEventKind;

typedef struct GameEvent {
    GameEventKind kind;
    thud_vec3 point;
    float speed;
    const Gem *gem;
} GameEvent;

typedef struct Game {
    Level level;
    thud_character player;
    thud_character_def on_foot; // The player's settings when it neither drives nor flies through walls.
    Grip grip;
    thud_vec3 start;
    Spawn spawn;
    History history;
    float rewinding_for; // Seconds that the key has been held.
    // stb_ds arrays.
    Gem *gems;
    GameEvent *events;
    thud_body *balls; // Oldest first. Found anew after a rewind, which unthrows some and brings others back.
} Game;

// `step_height` is the level's own if negative. On failure there is nothing to free.
bool game_load(Game *game, LevelSource source, float step_height, thud_error *error);
void game_free(Game *game);
void game_restart(Game *game);
// Puts the player of a fresh game where another's stands.
void game_carry_on(Game *game, const Game *before);

void game_update(Game *game, Controls controls, float seconds);

// Whether the player may fly, drive and carry things: anywhere but on the course, which is a race.
bool game_is_sandbox(const Game *game);
// What the player drives, or null.
thud_vehicle game_vehicle(const Game *game);
bool game_flying(const Game *game);

// What the key for using things would do now.
typedef enum Use { USE_NOTHING, USE_GRAB, USE_THROW, USE_DRIVE, USE_LEAVE } Use;
Use game_use(const Game *game);

size_t game_gems_taken(const Game *game);
// The first in the level's order that is still there, or NULL.
const Gem *game_next_gem(const Game *game);
bool game_won(const Game *game);
float game_seconds(const Game *game);

#endif
