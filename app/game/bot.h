// A player for the built-in course. It knows the order of the obstacles, finds its way by rays and by where things
// are now, and acts only through a player's controls. When it falls, it rewinds.
#ifndef GAME_BOT_H
#define GAME_BOT_H

#include "game/game.h"

#define BOT_MAX_LEGS 80

// All zero is a bot at the start.
typedef struct Bot {
    size_t leg;                // How far along its route it is.
    float began[BOT_MAX_LEGS]; // The game's time at the start of each leg,
    float lowest;              // and the height of the lower end of this one.
    float since_throw;
    bool rewinding;
    int rewinds;
} Bot;

bool bot_knows(const Game *game);
Controls bot_think(Bot *bot, const Game *game, float seconds);

#endif
