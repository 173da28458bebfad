#include "game/bot.h"

#include "window/list.h"
#include "window/numbers.h"

typedef enum Action {
    REACH, // Get to where the body is, or take it if it is a gem.
    LAND,  // Stand on it.
    PUSH,  // Push it until it is over the other body.
    PELT   // Throw at it until it has fallen.
} Action;

typedef struct Leg {
    Action action;
    const char *name;
    float x, z; // Metres from the body's middle.
    const char *other;
} Leg;

#define TO(name) \
    { REACH, name, 0, 0, NULL }
#define BESIDE(name, x, z) \
    { REACH, name, x, z, NULL }
#define ONTO(name) \
    { LAND, name, 0, 0, NULL }
#define ONTO_END(name, x, z) \
    { LAND, name, x, z, NULL }

// clang-format off
static const Leg route[] = {
    TO("path gem"), BESIDE("gate", 1.5f, 0), BESIDE("gate", -2, 0), TO("door gem"),
    BESIDE("tunnel", 0, 3), TO("tunnel gem"), BESIDE("tunnel", 0, -2.8f), BESIDE("stairs gem", 0, 4.6f), TO("stairs gem"),
    {PUSH, "crate", 0, 0, "mark"}, ONTO("crate"), TO("crate gem"), ONTO_END("ledge", 0, 2.5f), TO("ledge gem"),
    ONTO_END("ledge", 2.5f, 0), ONTO("hop 1"), ONTO("hop 2"), ONTO_END("beam 1", -1.4f, 0), ONTO_END("beam 1", 1.6f, 0),
    ONTO("hop 3"), ONTO("jetty"), TO("seesaw gem"), ONTO_END("seesaw", 2.4f, 0), ONTO_END("bastion", -2, 0),
    TO("bastion gem"), BESIDE("ladder", 0, -1), TO("ladder gem"),
    ONTO("hop 4"), ONTO("turntable"), TO("turntable gem"), ONTO_END("turntable", 0.2f, 1.2f), ONTO("hop 5"),
    ONTO_END("deck", 0, -1.2f), TO("deck gem"), {PELT, "block 1", 0, 0, "stack gem"}, TO("stack gem"),
    ONTO("landing"), ONTO("lift"), TO("lift gem"), ONTO_END("beam 2", 1.2f, 0), ONTO_END("beam 2", -1.3f, 0),
    ONTO("hop 6"), ONTO("hop 7"), ONTO("spoke 1"), ONTO("spoke 2"), ONTO("spoke 3"), ONTO("spoke 4"), ONTO("spoke 5"),
    ONTO("spoke 6"), TO("summit gem"),
};
// clang-format on

_Static_assert(COUNT_OF(route) < BOT_MAX_LEGS, "Bot::began has a place for each leg");

// In metres.
#define ARRIVED_WITHIN 0.35f
#define HIGHEST_JUMP 1.1f
#define FALLEN_BY 1.5f
#define PATIENCE 25.0f // Seconds on one leg before it tries again.

// What the bot takes in at a glance.
typedef struct Sight {
    const Game *game;
    const thud_world *world;
    thud_character_state self;
    thud_body body; // Of this leg.
    thud_vec3 goal; // For its feet.
} Sight;

bool bot_knows(const Game *game) {
    bool knows = game->level.built_in;
    for (size_t i = 0; knows && i < COUNT_OF(route); i++)
        knows = thud_scene_find(game->level.scene, route[i].name).id != 0;
    return knows;
}

static thud_vec3 horizontal_offset(thud_vec3 from, thud_vec3 to) { return thud_xyz(to.x - from.x, 0, to.z - from.z); }

static thud_vec3 position_of(const Sight *sight, const char *name) {
    return thud_body_transform(sight->world, thud_scene_find(sight->game->level.scene, name)).position;
}

static bool sees(const Sight *sight, thud_vec3 from, thud_vec3 direction, float length, uint32_t kinds) {
    thud_filter filter = {.kinds = kinds, .mask = 1, .ignore = sight->game->player.body};
    return thud_cast_ray_any(sight->world, (thud_ray){from, direction, length}, &filter);
}

static Sight glance(const Game *game, const Leg *leg) {
    const thud_world *world = game->level.world;
    Sight sight = {game,
                   world,
                   thud_character_get_state(world, game->player),
                   thud_scene_find(game->level.scene, leg->name),
                   {0, 0, 0}};
    if (!thud_body_exists(world, sight.body)) {
        // A gem that is gone still serves as a landmark.
        for (size_t i = 0; i < arrlenu(game->gems); i++)
            if (game->gems[i].actor->body.id == sight.body.id) sight.goal = game->gems[i].position;
    } else {
        sight.goal = thud_body_transform(world, sight.body).position;
    }
    sight.goal = thud_add(sight.goal, thud_xyz(leg->x, -1, leg->z));
    if (leg->action != LAND) return sight;
    thud_ray from_above = {raised(sight.goal, 30), {0, -1, 0}, INFINITY};
    thud_hit top;
    thud_shape shape = thud_body_get_def(world, sight.body).shape;
    if (thud_shape_cast_ray(shape, thud_body_transform(world, sight.body), from_above, &top, NULL))
        sight.goal = top.point;
    return sight;
}

// Anything loose at waist height between the bot and the leg's other body.
static bool sees_obstacle(const Sight *sight, const Leg *leg, thud_hit *hit) {
    thud_vec3 waist = raised(sight->self.position, 1), way = horizontal_offset(waist, position_of(sight, leg->other));
    thud_filter loose = {.kinds = THUD_FIND_DYNAMIC, .mask = 1};
    return thud_cast_ray(sight->world, thud_ray_between(waist, thud_add(waist, way)), &loose, hit);
}

static bool is_done(const Sight *sight, const Leg *leg) {
    bool there = thud_length(horizontal_offset(sight->self.position, sight->goal)) < ARRIVED_WITHIN;
    bool gone = !thud_body_exists(sight->world, sight->body);
    switch (leg->action) {
    case REACH:
        if (leg->x != 0 || leg->z != 0) return there;
        return gone && sight->self.grounded;
    case LAND:
        return there && sight->self.grounded && sight->self.ground.id == sight->body.id;
    case PUSH:
        return thud_length(horizontal_offset(sight->goal, position_of(sight, leg->other))) < ARRIVED_WITHIN;
    default:
        return !sees_obstacle(sight, leg, NULL);
    }
}

// Turns the head at a human pace.
static void look_at(Controls *controls, const Sight *sight, thud_vec3 point, float seconds) {
    thud_vec3 way = thud_sub(point, raised(sight->self.position, 1.6f));
    float level = hypotf(way.x, way.z), fraction = 1 - expf(-5 * seconds);
    if (level < 0.5f) return;
    controls->turn = remainderf(atan2f(-way.x, -way.z) - sight->self.yaw, 2 * THUD_PI) * fraction;
    controls->tilt = (atan2f(way.y, level + 2) - sight->self.pitch) * fraction;
}

// Leans on the stick so as to stop at the point, whichever way the head is turned.
static void walk_to(Controls *controls, const Sight *sight, thud_vec3 point) {
    thud_vec3 way = horizontal_offset(sight->self.position, point);
    way = thud_scale(thud_normalize(way), fminf(thud_length(way) * 1.6f, 1));
    float yaw = sight->self.yaw + controls->turn;
    controls->forward = -way.x * sinf(yaw) - way.z * cosf(yaw);
    controls->right = way.x * cosf(yaw) - way.z * sinf(yaw);
}

// Jumps at a gap or a low wall, and ducks under a low roof. Each new try takes off a little differently.
static void mind_the_way(Controls *controls, const Sight *sight, const Leg *leg, int tries) {
    const uint32_t fixed = THUD_FIND_STATIC | THUD_FIND_KINEMATIC;
    thud_vec3 feet = sight->self.position, way = horizontal_offset(feet, sight->goal), ahead = thud_normalize(way);
    if (thud_length(way) < ARRIVED_WITHIN) return;
    thud_vec3 toes = thud_add(feet, thud_scale(ahead, 0.2f + 0.08f * (float)(tries % 4)));
    bool gap = !sees(sight, raised(toes, 0.5f), thud_xyz(0, -1, 0), 1.1f, THUD_FIND_SOLID) && thud_length(way) > 0.8f;
    bool shins = sees(sight, raised(feet, 0.55f), ahead, 0.7f, leg->action == LAND ? THUD_FIND_SOLID : fixed);
    bool head = sees(sight, raised(feet, 1.5f), ahead, 1.2f, fixed);
    controls->crouch = head && !sees(sight, raised(feet, 0.55f), ahead, 1.3f, fixed);
    bool ledge = shins && sight->goal.y > feet.y + 0.3f && sight->goal.y < feet.y + HIGHEST_JUMP;
    controls->jump = sight->self.grounded && (gap || ledge);
}

// Gets behind the body first, as seen from where it should go.
static thud_vec3 pushing_position(const Sight *sight, const Leg *leg) {
    thud_vec3 way = thud_normalize(horizontal_offset(sight->goal, position_of(sight, leg->other)));
    bool behind = thud_dot(thud_normalize(horizontal_offset(sight->self.position, sight->goal)), way) > 0.97f;
    return behind ? sight->goal : thud_sub(sight->goal, thud_scale(way, 1.3f));
}

// A lift must come down, or take us up, first.
static bool must_wait(const Sight *sight, const Leg *leg) {
    if (leg->action != LAND || !sight->self.grounded || sight->self.ground.id == sight->body.id) return false;
    bool rising = thud_body_get_state(sight->world, sight->body).type == THUD_KINEMATIC &&
                  thud_body_velocity_at(sight->world, sight->body, sight->goal).y > 0.01f;
    return rising || sight->goal.y > sight->self.position.y + HIGHEST_JUMP;
}

// Where it is going; and as it gets there, where it goes next.
static thud_vec3 gaze(const Sight *sight, const Leg *leg) {
    thud_hit obstacle;
    if (leg->action == PELT && sees_obstacle(sight, leg, &obstacle)) return raised(obstacle.point, -0.5f);
    thud_vec3 next = leg + 1 < route + COUNT_OF(route) ? glance(sight->game, leg + 1).goal : sight->goal;
    float near = smoothstep(4, 0, thud_length(horizontal_offset(sight->self.position, sight->goal)));
    thud_vec3 onward = thud_scale(thud_normalize(thud_sub(next, sight->goal)), 2.5f * near * near);
    return raised(thud_add(sight->goal, onward), 1);
}

static Controls act(Bot *bot, const Sight *sight, const Leg *leg, float seconds) {
    Controls controls = {0};
    look_at(&controls, sight, gaze(sight, leg), seconds);
    bot->since_throw += seconds;
    if (leg->action == PELT) {
        controls.throw_ball = bot->since_throw > 0.45f && fabsf(controls.turn) < 0.3f * seconds;
        if (controls.throw_ball) bot->since_throw = 0;
    } else if (leg->action == PUSH) {
        walk_to(&controls, sight, pushing_position(sight, leg));
    } else if (!must_wait(sight, leg)) {
        walk_to(&controls, sight, sight->goal);
        mind_the_way(&controls, sight, leg, bot->rewinds);
    }
    return controls;
}

// Holds the key until it is back before the leg that went wrong, or as far back as time goes.
static bool keep_rewinding(Bot *bot, const Game *game) {
    float now = game_seconds(game);
    if (now >= bot->began[bot->leg] && history_fullness(&game->history, game->level.world) > 0) return true;
    while (bot->leg > 0 && bot->began[bot->leg] > now) bot->leg--;
    bot->lowest = thud_character_get_state(game->level.world, game->player).position.y - HIGHEST_JUMP;
    return false;
}

Controls bot_think(Bot *bot, const Game *game, float seconds) {
    if (bot->rewinding) bot->rewinding = keep_rewinding(bot, game);
    if (bot->rewinding) return (Controls){.rewind = true};
    Sight sight = glance(game, &route[bot->leg]);
    if (bot->leg + 1 < COUNT_OF(route) && is_done(&sight, &route[bot->leg])) {
        bot->began[++bot->leg] = game_seconds(game);
        bot->lowest = sight.self.position.y;
        sight = glance(game, &route[bot->leg]);
    }
    if (sight.self.position.y < bot->lowest - FALLEN_BY || game_seconds(game) > bot->began[bot->leg] + PATIENCE) {
        bot->rewinding = true;
        bot->rewinds++;
    }
    return act(bot, &sight, &route[bot->leg], seconds);
}
