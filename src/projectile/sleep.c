#include "projectile/sleep.h"
#include "base/hash.h"
#include "projectile/acceleration.h"
#include "space/rules/filter.h"
#include "space/rules/volumes.h"

enum { NON_STATIC_TREES = IN_KINEMATIC | IN_DYNAMIC | IN_CHARACTERS };

typedef struct Surroundings {
    const Space *space;
    uint32_t own;
    uint64_t digest; // a sum, so that the order of the visit doesn't matter
    bool busy;
} Surroundings;

static uint64_t neighbour_digest(const Space *space, uint32_t index) {
    const Body *body = space_body(space, index);
    float facts[] = {body->shape.size.x,      body->shape.size.y, body->shape.size.z,
                     (float)body->shape.kind, body->friction,     (float)body->material};
    uint64_t digest = hash_word(space_handle(space, index).id, body->shape.geometry ? body->shape.geometry->hash : 0);
    return hash_bytes(hash_bytes(digest, &body->transform, sizeof body->transform), facts, sizeof facts);
}

static bool add_neighbours(void *context, const uint32_t *bodies, uint32_t count) {
    Surroundings *surroundings = context;
    for (uint32_t i = 0; i < count; i++) {
        const Body *body = space_body(surroundings->space, bodies[i]);
        if (!space_bodies_collide(surroundings->space, surroundings->own, bodies[i])) continue;
        surroundings->busy |= body_has_moved(body);
        surroundings->digest += neighbour_digest(surroundings->space, bodies[i]);
    }
    return true;
}

static Surroundings digest_neighbours(const StepMotion *motion, const Projectile *projectile, uint32_t trees) {
    Surroundings surroundings = {motion->space, projectile->body, 0, false};
    space_visit_box(motion->space, trees, space_body(motion->space, projectile->body)->bounds, add_neighbours,
                    &surroundings);
    return surroundings;
}

static uint64_t level_digest(const StepMotion *motion, const Projectile *projectile) {
    const Space *space = motion->space;
    uint64_t digest =
        hash_bytes(digest_neighbours(motion, projectile, IN_STATIC).digest, &motion->step->gravity, sizeof(Vec3));
    for (uint32_t i = 0; i < space->rules.materials.count; i++)
        digest = hash_bytes(digest, &space->rules.materials.items[i], sizeof(Material));
    return digest;
}

// Water and fields count among the other bodies, since they may move too.
static Surroundings digest_others(const StepMotion *motion, const Projectile *projectile) {
    Surroundings others = {0};
    if (motion->space->broad.occupied & NON_STATIC_TREES)
        others = digest_neighbours(motion, projectile, NON_STATIC_TREES);
    if (!space_has_volumes(motion->space)) return others;
    Vec3 acceleration = projectile_acceleration(motion->space, motion->step, projectile->body);
    others.digest = hash_bytes(others.digest, &acceleration, sizeof acceleration);
    return others;
}

bool projectile_try_sleep(const StepMotion *motion, Projectile *projectile) {
    Surroundings others = digest_others(motion, projectile);
    if (others.busy) return false;
    projectile->other_digest = others.digest;
    projectile->static_digest = level_digest(motion, projectile);
    return true;
}

bool projectile_stays_asleep(const StepMotion *motion, const Projectile *projectile, bool level_changed) {
    if (level_changed && level_digest(motion, projectile) != projectile->static_digest) return false;
    Surroundings others = digest_others(motion, projectile);
    return !others.busy && others.digest == projectile->other_digest;
}
