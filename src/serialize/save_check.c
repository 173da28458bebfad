// Every index, list and size that the rooms use without looking, but for those of the dynamics.
#include "serialize/save_check.h"

#include "api/character.h"

// Metres: the most that any tolerance or size of a character can sensibly be.
#define SAVED_SIZE THUD_MAX_COORDINATE

static const char *settings_fault(const thud_world *world) {
    const Settings *settings = &world->settings;
    if (!is_between(settings->rate, 1, 10000) || fabsf(settings->step.seconds * settings->rate - 1) > 1e-5F)
        return "the rate is out of range";
    if (settings->substeps < 1 || settings->substeps > 64) return "the substeps are out of range";
    if (!v3_within(settings->step.gravity, THUD_MAX_COORDINATE)) return "the gravity is out of range";
    if (!(world->clock.owed >= -1 && world->clock.owed <= 2) || !is_between(world->clock.blend, 0, 1))
        return "the clock is out of range";
    for (uint32_t i = 0; i < WALL_COUNT; i++) {
        uint32_t wall = space_find(&world->space, settings->walls[i]);
        if (wall != NO_INDEX && space_body(&world->space, wall)->type != THUD_STATIC) return "a wall is not static";
    }
    return NULL;
}

static bool is_saved_transform(const Transform *place) {
    return is_saved_point(place->position) && is_saved_rotation(place->rotation) &&
           check_scale(place->scale, "scale", NULL);
}

static bool shape_suits_type(const Body *body) {
    const Shape *shape = &body->shape;
    switch (body->type) {
    case THUD_STATIC:
        return true;
    case THUD_KINEMATIC:
        return shape->kind != THUD_SHAPE_PLANE;
    case THUD_CHARACTER:
        return shape->kind == THUD_SHAPE_CAPSULE;
    default:
        return shape_is_convex(shape) || shape->kind == THUD_SHAPE_COMPOUND;
    }
}

static const char *living_body_fault(const Body *body) {
    if (body->type > THUD_CHARACTER || !body->generation) return "one has no type or no handle";
    if (!is_saved_transform(&body->transform) || !is_saved_transform(&body->previous) ||
        !is_saved_point(body->centre) || !is_saved_point(body->local_centre))
        return "one is out of range, or its rotation or scale is";
    // A timed move may be part of the way through a change of scale that no definition could have.
    bool scaled_by_move = body->type == THUD_KINEMATIC || body->type == THUD_PROJECTILE;
    if (!shape_suits_type(body) || !(shape_check(&body->shape, body->transform.scale, "shape", NULL) ||
                                     (scaled_by_move && shape_check(&body->shape, v3_splat(1), "shape", NULL))))
        return "one has a shape that it can't have";
    if (!is_saved_speed(body->velocity) || !is_saved_speed(body->angular_velocity)) return "one is too fast";
    if (!v3_within(body->bounds.min, SAVED_SPEED) || !v3_within(body->bounds.max, SAVED_SPEED) ||
        v3_min_component(v3_sub(body->bounds.max, body->bounds.min)) < 0)
        return "one has a box that is out of range";
    bool weighs = body->type == THUD_DYNAMIC || body->type == THUD_PROJECTILE;
    if (body->mass < 0 || (weighs && body->mass < FLT_MIN) || v3_min_component(body->inverse_mass) < 0 ||
        (body->type != THUD_DYNAMIC && !v3_is_zero(body->inverse_mass)))
        return "one has a mass that it can't have";
    if (!is_between(body->friction, 0, SAVED_SIZE) || !is_between(body->restitution, 0, 1) ||
        !is_between(body->rolling_resistance, 0, SAVED_SIZE) || fabsf(body->gravity_scale) > SAVED_SIZE)
        return "one has a surface or a gravity scale out of range";
    if (((body->flags & BODY_SENSOR) && body->type > THUD_KINEMATIC) ||
        ((body->flags & BODY_AWAKE) && body->type == THUD_STATIC) ||
        ((body->flags & BODY_WAKE_REQUESTED) && body->type != THUD_DYNAMIC))
        return "one has a flag that its type can't have";
    return NULL;
}

static const char *bodies_fault(const thud_world *world) {
    const Space *space = &world->space;
    if (space->bodies.count > THUD_MAX_BODIES + WALL_COUNT) return "there are too many";
    uint32_t living = 0;
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        const Body *body = space_body(space, i);
        const char *fault = body->flags & BODY_ALIVE ? living_body_fault(body) : NULL;
        if (fault) return fault;
        if (!(body->flags & BODY_ALIVE) && (body->flags || body->type || body->shape.kind || !body->generation))
            return "a destroyed one is not empty";
        living += body->flags & BODY_ALIVE;
    }
    uint32_t next = space->free_body, unused = space->bodies.count - living;
    for (; unused && next < space->bodies.count && !saved_body(space, next); unused--)
        next = space_body(space, next)->slot;
    return living != space->living || unused || next != NO_INDEX ? "the list of free places is broken" : NULL;
}

// Uses `moved_slots`, which is rebuilt afterwards, to see that no body is listed twice.
static const char *changes_fault(const thud_world *world) {
    enum { SEEN_MOVED = 1, SEEN_WAKING = 2 };
    const Space *space = &world->space;
    uint32_t *seen = space->moved_slots.items;
    for (uint32_t i = 0; i < space->bodies.count; i++) seen[i] = 0;
    for (uint32_t i = 0; i < space->moved.count; i++) {
        uint32_t index = space->moved.items[i].body;
        const Body *body = saved_body(space, index);
        if (!body || seen[index] || body->type == THUD_PROJECTILE || (body->flags & BODY_SENSOR))
            return "a moved body is missing, or listed twice";
        seen[index] = SEEN_MOVED;
    }
    for (uint32_t i = 0; i < space->wake_requests.count; i++) {
        uint32_t index = space->wake_requests.items[i];
        const Body *body = saved_body(space, index);
        if (!body || !(body->flags & BODY_WAKE_REQUESTED) || (seen[index] & SEEN_WAKING))
            return "a waking body is missing, or listed twice";
        seen[index] |= SEEN_WAKING;
    }
    for (uint32_t i = 0; i < space->pushes.count; i++) {
        const Push *push = &space->pushes.items[i];
        if (!is_saved_point(push->arm) || !is_saved_direction(push->direction) || push->force < 0)
            return "a push is out of range";
    }
    return NULL;
}

static uint32_t count_of_type(const Space *space, thud_body_type type) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < space->bodies.count; i++) count += space_body(space, i)->type == (uint32_t)type;
    return count;
}

static bool is_record_of(const Space *space, uint32_t index, thud_body_type type, uint32_t slot) {
    const Body *body = saved_body(space, index);
    return body && body->type == (uint32_t)type && body->slot == slot;
}

static bool is_saved_move(const Move *move) {
    if (move->kind > MOVE_ARRIVED || move->ease > THUD_EASE_SMOOTH) return false;
    if (move->kind == MOVE_FRESH) return true;
    Vec3 turns = v3_max(v3_abs(move->own_turn), v3_max(v3_abs(move->short_turn), v3_abs(move->last_turn)));
    return move->elapsed >= 0 && move->elapsed <= (double)FLT_MAX && move->seconds >= 0 &&
           is_saved_transform(&move->from) && (move->kind == MOVE_ENDLESS || is_saved_transform(&move->to)) &&
           is_saved_point(move->travel) && is_saved_point(move->arm) && v3_within(turns, 2 * MAX_ANGLE) &&
           is_between(move->sweep, 0, 8 * MAX_ANGLE);
}

static const char *kinematics_fault(const thud_world *world) {
    const Motion *motion = &world->motion;
    if (motion->kinematics.count != count_of_type(&world->space, THUD_KINEMATIC) ||
        motion->moving > motion->kinematics.count)
        return "the count is wrong";
    for (uint32_t i = 0; i < motion->kinematics.count; i++) {
        const Move *move = &motion->kinematics.items[i];
        if (!is_record_of(&world->space, move->body, THUD_KINEMATIC, i)) return "one has the wrong body";
        if (!is_saved_move(move)) return "a move is out of range";
    }
    return NULL;
}

static const char *projectiles_fault(const thud_world *world) {
    const Motion *motion = &world->motion;
    if (motion->projectiles.count != count_of_type(&world->space, THUD_PROJECTILE)) return "the count is wrong";
    uint32_t courses = 0;
    for (uint32_t i = 0; i < motion->projectiles.count; i++) {
        const Projectile *projectile = &motion->projectiles.items[i];
        if (!is_record_of(&world->space, projectile->body, THUD_PROJECTILE, i)) return "one has the wrong body";
        if (projectile->contact_count > KEPT_CONTACTS || !is_between(projectile->slide, 0, SAVED_SIZE) ||
            projectile->linear_damping < 0 || projectile->angular_damping < 0)
            return "one has a number out of range";
        for (uint32_t c = 0; c < KEPT_CONTACTS; c++)
            if (!is_saved_direction(projectile->contact_normals[c])) return "a normal is out of range";
        if (projectile->course == NO_INDEX) continue;
        const Move *course =
            projectile->course < motion->courses.count ? &motion->courses.items[projectile->course] : NULL;
        if (!course || course->body != projectile->body || course->kind != MOVE_TIMED || !is_saved_move(course))
            return "a move is missing, or out of range";
        courses++;
    }
    return courses == motion->courses.count ? NULL : "a move has no projectile";
}

static bool is_saved_physique(const Physique *p) {
    const float sizes[] = {p->radius, p->height, p->crouch_height};
    const float amounts[] = {p->mass, p->strength, p->ground_acceleration, p->air_acceleration};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (!is_between(sizes[i], MIN_CHARACTER_SIZE, MAX_CHARACTER_SIZE)) return false;
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        if (amounts[i] < 0) return false;
    return is_between(p->crouch_height, 2 * p->radius, p->height) && is_between(p->eye_depth, 0, p->height) &&
           is_between(p->step_height, 0, p->height) && is_between(p->max_slope, 0, THUD_PI / 2) &&
           is_between(p->least_up, 0, 1) && is_between(p->jump_speed, 0, THUD_MAX_SPEED) &&
           fabsf(p->gravity_scale) <= SAVED_SIZE && is_between(p->coyote_time, 0, MAX_CHARACTER_SECONDS) &&
           is_between(p->jump_buffer, 0, MAX_CHARACTER_SECONDS);
}

static const char *characters_fault(const thud_world *world) {
    const Characters *characters = &world->characters;
    if (characters->all.count != count_of_type(&world->space, THUD_CHARACTER)) return "the count is wrong";
    for (uint32_t i = 0; i < characters->all.count; i++) {
        const Character *character = &characters->all.items[i];
        const Steering *wish = &character->steering;
        if (!is_record_of(&world->space, character->body, THUD_CHARACTER, i)) return "one has the wrong body";
        if (!is_saved_physique(&character->physique)) return "one has a size or a setting out of range";
        if (!gait_is_sound(&character->gait) || !is_saved_point(character->travel) ||
            !v3_within(v3(wish->move_x, wish->move_z, max_f(fabsf(wish->forward), fabsf(wish->right))),
                       2 * THUD_MAX_SPEED))
            return "one has a place or a speed out of range";
        if (character->touch_count > MAX_TOUCHES) return "one touches too much";
        for (uint32_t t = 0; t < character->touch_count; t++)
            if ((uint32_t)character->touches[t].body.id >= world->space.bodies.count ||
                !is_saved_direction(character->touches[t].normal))
                return "a touch is out of range";
    }
    return NULL;
}

static const char *events_fault(const thud_world *world) {
    const Space *space = &world->space;
    const Queue *queue = &world->queue;
    for (uint32_t i = 0; i < queue->touching.count; i++) {
        const TouchRecord *pair = &queue->touching.items[i];
        if (pair->touch.a >= space->bodies.count || pair->touch.b >= space->bodies.count ||
            (!queue->departed.count && !(saved_body(space, pair->touch.a) && saved_body(space, pair->touch.b))))
            return "a touch has a body that is missing";
    }
    for (uint32_t i = 0; i < space->reports.touches.count; i++)
        if (space->reports.touches.items[i].flags & ~(uint32_t)(RECORD_SENSOR | RECORD_PASSING))
            return "a meeting has an unknown flag";
    for (uint32_t i = 0; i < space->reports.segments.count; i++) {
        const PathSegment *leg = &space->reports.segments.items[i];
        if (!is_saved_point(leg->from) || !is_saved_point(leg->to) || !is_between(leg->start, 0, 2) ||
            !is_between(leg->end, 0, 2))
            return "a path is out of range";
    }
    for (uint32_t i = 0; i < queue->sensors.changed.count; i++)
        if (queue->sensors.changed.items[i] >= space->bodies.count) return "a changed body is missing";
    return NULL;
}

bool check_loaded_state(thud_world *world, Allocator *allocator, thud_error *error) {
    // Each relies on those before it.
    static const struct {
        const char *part;
        const char *(*fault)(const thud_world *world);
    } CHECKS[] = {{"bodies", bodies_fault},
                  {"settings", settings_fault},
                  {"lists", changes_fault},
                  {"kinematics", kinematics_fault},
                  {"projectiles", projectiles_fault},
                  {"characters", characters_fault},
                  {"events", events_fault},
                  {"rigid bodies", rigids_fault},
                  {"pairs", pairs_fault},
                  {"contacts", contacts_fault},
                  {"joints", joints_fault}};
    if (!ARRAY_RESERVE(allocator, world->space.moved_slots, world->space.bodies.count))
        return refuse_memory(error, "the save");
    for (size_t i = 0; i < COUNT_OF(CHECKS); i++) {
        const char *fault = CHECKS[i].fault(world);
        if (fault) return refuse_damaged(error, CHECKS[i].part, fault);
    }
    return true;
}
