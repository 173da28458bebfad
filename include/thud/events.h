/** @file
 * Collision events: what happened in the last step, as an array to read afterwards.
 */
#ifndef THUD_EVENTS_H
#define THUD_EVENTS_H

#include "thud/math.h"

/** What happened. Each kind is a bit, so that a set of them can be asked for. */
typedef enum thud_event_kind {
    THUD_EVENT_BEGIN = 1,        /**< A pair began to touch, or something entered a sensor. */
    THUD_EVENT_STAY = 2,         /**< It still touches. Not sent for what a sleeping dynamic body lies on. */
    THUD_EVENT_END = 4,          /**< It parted, or a party was destroyed. Only the parties are set. */
    THUD_EVENT_IMPACT = 8,       /**< One hit, even between a pair that already touches elsewhere. */
    THUD_EVENT_ARRIVED = 16,     /**< `a` finished its timed move. */
    THUD_EVENT_CRUSHED = 32,     /**< The character or dynamic body `b` is squeezed by `a`. Sent in each such step. */
    THUD_EVENT_JOINT_BROKE = 64, /**< `joint`, between `a` and `b`, broke and is gone. */
    THUD_EVENT_RUNAWAY = 128     /**< `a` would have left the stated limits, and was stopped where it was. */
} thud_event_kind;

/** The kinds that a world queues at first: all but stays and impacts. */
#define THUD_EVENTS_DEFAULT 245U
/** Every kind. */
#define THUD_EVENTS_ALL 255U

/** One entry of the queue. Of a touching pair, `a` is the one that comes first among: sensor,
 * static, kinematic, dynamic, character, projectile. */
typedef struct thud_event {
    thud_event_kind kind;    /**< What happened. */
    bool sensor;             /**< Whether `a` is a sensor. */
    uint64_t step;           /**< thud_world_step_count() after the step that it happened in. */
    thud_body a;             /**< One party. It may have been destroyed since. */
    thud_body b;             /**< The other, or null. */
    uint64_t user_data_a;    /**< Still right for a destroyed party. */
    uint64_t user_data_b;    /**< Likewise. */
    thud_joint joint;        /**< For ::THUD_EVENT_JOINT_BROKE. */
    thud_vec3 point;         /**< Where they touch. */
    thud_vec3 normal;        /**< From a to b. */
    thud_vec3 smooth_normal; /**< The same, interpolated from a mesh's vertex normals. */
    float speed;             /**< How fast they were closing along the normal. */
    float impulse;           /**< Newton seconds along the normal in this step, for dynamic bodies and projectiles. */
    int32_t triangle;        /**< Of a's mesh or height field, or -1. */
    uint32_t material;       /**< Of a, at the point. */
    uint32_t material_b;     /**< Of b. */
    int32_t triangle_b;      /**< Of b's mesh or height field, or -1. */
    int32_t part;            /**< Of a's compound, or -1. */
    int32_t part_b;          /**< Of b's. */
    float slide_speed;       /**< How fast the surfaces slide over each other there after the step, belts included. */
} thud_event;

/** A view of the queue. It stays valid, whatever is created or destroyed, until the next step or restore. */
typedef struct thud_events {
    const thud_event *items; /**< In an order that is the same on every run. */
    size_t count;            /**< How many. */
} thud_events;

/** The events of the last thud_world_step(), or of all the steps of the last thud_world_advance(). */
THUD_API thud_events thud_world_events(const thud_world *world);

/** One place at which a body touches another. */
typedef struct thud_contact {
    thud_body other;    /**< What it touches. */
    uint64_t user_data; /**< The other's. */
    thud_vec3 point;    /**< The middle of the contact manifold. */
    thud_vec3 normal;   /**< From the other towards this body. */
    float impulse;      /**< Newton seconds along the normal, in the last step in which it was awake. */
    float slide_speed;  /**< How fast the surfaces slide over each other. */
    int32_t triangle;   /**< Of the other's mesh or height field, or -1. */
    int32_t part;       /**< Of the other's compound, or -1. */
    int32_t own_part;   /**< Of this body's. */
    uint32_t material;  /**< Of the other, at the point. */
    bool sensor;        /**< One of the two is a sensor, so they only overlap. */
} thud_contact;

/** What a body, a character or a sensor touches after the last step, asleep or not. There may be several contacts with
 * one other. Writes up to `capacity`, and gives how many there are. */
THUD_API size_t thud_body_contacts(const thud_world *world, thud_body body, thud_contact *contacts, size_t capacity);

/** Chooses the ::thud_event_kind bits to queue from now on. Other kinds cost nothing. */
THUD_API thud_result thud_world_set_events(thud_world *world, uint32_t kinds);

#endif
