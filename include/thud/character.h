/** @file
 * The character controller: an upright capsule that walks, climbs, jumps, rides, swims and flies.
 *
 * Its position is its feet, but the `thud_body_` functions give the middle of its capsule. Destroy it with
 * `thud_body_destroy(world, character.body)`.
 */
#ifndef THUD_CHARACTER_H
#define THUD_CHARACTER_H

#include "thud/frame.h"

/** How to make a character, or to change one. */
typedef struct thud_character_def {
    thud_vec3 position;  /**< Of the feet. Inside a wall or floor, it finds its way out. */
    float yaw;           /**< About its up; zero faces -z when that is +y, and +y when it is +z. */
    float radius;        /**< From 0.02 to 1,000. It keeps 5 mm of air beyond this. Default 0.3. */
    float height;        /**< At least twice the radius. Default 1.8. */
    float crouch_height; /**< Kept between twice the radius and the height. Default 1. */
    float eye_depth;     /**< How far the eye is below the top of the head. Default 0.15. */
    float step_height;   /**< The highest ledge that it walks up, exactly, and follows down. Default 0.35. */
    float max_slope;     /**< Radians: the steepest ground that it stands on, 85 degrees at most. Default 50 degrees. */
    float jump_speed;    /**< Upward, relative to the ground that it leaves. Default 5. */
    float gravity_scale; /**< Of the gravity along its up, which is all that it feels. Default 1. */
    float mass;          /**< Among dynamic bodies; with zero, none moves it. Default 80. */
    float strength;      /**< The most newtons that it pushes with. Default 500. */

    float ground_acceleration; /**< Metres a second squared; zero, the default, is instant. */
    float air_acceleration;    /**< Likewise in the air. */
    float coyote_time;         /**< Seconds after leaving a ledge in which it may still jump. Default 0. */
    float jump_buffer;         /**< Seconds before landing in which a jump is remembered. Default 0. */

    uint32_t layers;    /**< As for a body. Default 1. */
    uint32_t mask;      /**< As for a body. Default: all. */
    uint32_t material;  /**< As for a body. */
    uint32_t events;    /**< As for a body. */
    uint64_t user_data; /**< As for a body. */

    bool ghost;   /**< It and other characters ignore each other. */
    bool manual;  /**< Only thud_character_move() moves it, even in steps without a call. */
    uint32_t tag; /**< Set by thud_character_defaults(). */

    thud_vec3 up;        /**< From its feet to its head, of any length but zero. Default (0, 1, 0). */
    bool follow_gravity; /**< It turns its up against the gravity where it is, as on a planet. */
    bool flying;         /**< It feels no gravity, and follows all of `move`, and its pitch. */

    bool launch_off_ramps;  /**< Running off the lip of a ramp, it keeps its upward speed. */
    bool slide_on_steep;    /**< In the air, a steep face deflects its velocity instead of being a wall: surfing. */
    bool crouch_jump;       /**< In the air, crouching lifts its feet instead of lowering its head. */
    bool pushes_characters; /**< It shoves the characters that it walks into. */
} thud_character_def;

/** A person-sized character at the origin. */
THUD_API thud_character_def thud_character_defaults(void);
/** Adds a character. Gives a null handle on failure. */
THUD_API thud_character thud_character_create(thud_world *world, const thud_character_def *def);
/** The character behind a body from a hit or an event; null if it is no character. Never an error. */
THUD_API thud_character thud_character_of(const thud_world *world, thud_body body);
/** The character's settings, with its position and yaw as they are now. */
THUD_API thud_character_def thud_character_get_def(const thud_world *world, thud_character character);
/** Changes its settings. A changed position is a teleport. */
THUD_API thud_result thud_character_set_def(thud_world *world, thud_character character, const thud_character_def *def);

/** What the player asks for. All zero stands still. */
typedef struct thud_input {
    thud_vec3
        move; /**< The desired velocity in the world, relative to the ground. A walker drops the part along its up. */
    float forward; /**< Adds a velocity along its view: -1 to 1, as from keys or a stick. */
    float right;   /**< Likewise. The two together are cut to length one, so diagonals are no faster. */
    float speed;   /**< Metres a second that full `forward` or `right` asks for. They do nothing without it. */
    bool jump;     /**< Kept until a step has seen it. */
    bool crouch;   /**< It rises again when this is false and there is room. */
} thud_input;

/** Sets the input for the coming steps. It holds until the next call. */
THUD_API thud_result thud_character_steer(thud_world *world, thud_character character, thud_input input);
/** Turns the view at once, as the mouse does: left and up are positive. Pitch stops short of straight up or down. */
THUD_API thud_result thud_character_turn(thud_world *world, thud_character character, float yaw, float pitch);
/** Sets the view at once. */
THUD_API thud_result thud_character_look(thud_world *world, thud_character character, float yaw, float pitch);
/** Moves it now, by its own time step of up to 10 seconds, as a server does for each packet. The next world step
 * only lets its ground carry it and kinematic bodies push it. */
THUD_API thud_result thud_character_move(thud_world *world, thud_character character, thud_input input, float seconds);
/** Puts its feet somewhere at once, at rest. */
THUD_API thud_result thud_character_teleport(thud_world *world, thud_character character, thud_vec3 position);
/** Adds a velocity that steering doesn't erase: a jump pad, or knockback. The ground wears it off. */
THUD_API thud_result thud_character_push(thud_world *world, thud_character character, thud_vec3 velocity);
/** Sets `own_velocity` and `push_velocity` of its state. Its next move keeps to `own` whatever the input's velocity,
 * which takes over again after that. A walker leaves the ground if the two together go up. */
THUD_API thud_result thud_character_set_velocity(thud_world *world, thud_character character, thud_vec3 own,
                                                 thud_vec3 push);

/** What holds a character up. */
typedef enum thud_footing {
    THUD_IN_AIR = 0,    /**< Nothing. */
    THUD_ON_GROUND = 1, /**< Ground that it can stand on. */
    THUD_ON_STEEP = 2,  /**< A face too steep, which it slides down. */
    THUD_ON_LADDER = 3, /**< A ladder. */
    THUD_IN_WATER = 4   /**< Water: it swims. */
} thud_footing;

/** A character after its last move. */
typedef struct thud_character_state {
    thud_vec3 position;       /**< Of the feet. */
    thud_vec3 velocity;       /**< In the world, a platform's included. */
    float yaw;                /**< As in its definition. */
    float pitch;              /**< Up is positive. */
    float height;             /**< Its height or its crouch height. */
    float landing_speed;      /**< How hard it landed in the last step or advance; zero if it didn't. */
    thud_footing footing;     /**< What holds it up. */
    thud_vec3 ground_normal;  /**< Of that surface. */
    uint32_t ground_material; /**< Of that surface. */
    thud_body ground;         /**< Null in the air. */
    thud_body crushed_by;     /**< The body that squeezes it, or null. */
    bool grounded;            /**< Short for `footing == THUD_ON_GROUND`. */
    bool crouched;            /**< Whether it is at its crouch height. */

    thud_vec3 up;              /**< From its feet to its head. */
    thud_vec3 own_velocity;    /**< From its input, less what walls took. A walker's jump or fall is part of this. */
    thud_vec3 push_velocity;   /**< What is left of pushes and hits. */
    thud_vec3 ground_velocity; /**< Of the platform, belt or current that carries it, or that it last left. */
} thud_character_state;

/** The character after its last move; zeros for a bad handle. */
THUD_API thud_character_state thud_character_get_state(const thud_world *world, thud_character character);
/** The camera: between the last two steps, smooth on stairs and in a crouch, and looking where it looks now. */
THUD_API thud_frame thud_character_eye(const thud_world *world, thud_character character);
/** Where to draw its model: the feet, between the last two steps and smooth on stairs, with its up and its yaw. */
THUD_API thud_frame thud_character_pose(const thud_world *world, thud_character character);

/** One surface that a character touches. */
typedef struct thud_touch {
    thud_body body;    /**< Whose surface. */
    thud_vec3 point;   /**< On it. */
    thud_vec3 normal;  /**< Towards the character. */
    int32_t triangle;  /**< Of a mesh or height field, or -1. */
    uint32_t material; /**< At the point. */
} thud_touch;

/** Writes up to `capacity` surfaces that it touched in its last move, ground first, and gives how many: 12 at most. */
THUD_API size_t thud_character_touches(const thud_world *world, thud_character character, thud_touch *touches,
                                       size_t capacity);

/** All that a character's next move depends on, for client-side prediction. */
typedef struct thud_character_snapshot {
    uint8_t bytes[384]; /**< The same on every platform, so it can be sent as it is. */
} thud_character_snapshot;

/** Saves one character's state. */
THUD_API thud_result thud_character_save(const thud_world *world, thud_character character,
                                         thud_character_snapshot *snapshot);
/** Puts one character back in a saved state, leaving the rest of the world alone. If its ground has moved since, its
 * next move starts from the same spot on that ground. */
THUD_API thud_result thud_character_restore(thud_world *world, thud_character character,
                                            const thud_character_snapshot *snapshot);
/** thud_character_move() for a move that was already made once: it trips no sensor and shoves no body. */
THUD_API thud_result thud_character_replay(thud_world *world, thud_character character, thud_input input,
                                           float seconds);

#endif
