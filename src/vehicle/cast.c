// Finds the ground under each wheel.
#include "shapes/mesh/layout.h"
#include "space/rules/filter.h"
#include "vehicle/step.h"

// The cosine of the steepest face, against the suspension, that a wheel stands on.
static const float MIN_GROUND_COSINE = 0.3F;
enum { VEHICLES_IN_RUN = 8, WHEELS_IN_SEARCH = 8 };

// From the hub at the top of its travel, along the suspension.
typedef struct WheelCast {
    const Wheel *wheel;
    WheelStep *found;
    Vec3 origin;
    float reach; // how far the hub is followed
    Aabb box;
} WheelCast;

typedef struct GroundSearch {
    const Space *space;
    const Vehicle *vehicle;
    Vec3 down;
    uint32_t count;
    WheelCast casts[WHEELS_IN_SEARCH];
} GroundSearch;

static bool is_ground(const GroundSearch *search, const Hit *hit) {
    return !hit->started_inside && -v3_dot(hit->normal, search->down) >= MIN_GROUND_COSINE;
}

static bool sweep_wheel(const GroundSearch *search, const WheelCast *cast, const Body *body, Hit *hit) {
    const Vehicle *vehicle = search->vehicle;
    Vec3 left = vehicle_left(vehicle);
    Quat axle = quat_mul(thud_quat_about(vehicle->up, wheel_steer(cast->wheel)),
                         quat_from_axes((Mat3){vehicle->front, left, vehicle->up}));
    Shape tyre = thud_cylinder(cast->wheel->radius, cast->wheel->width);
    Transform start = {
        cast->origin, quat_mul(space_body(search->space, vehicle->body)->transform.rotation, axle), {1, 1, 1}};
    Sweep sweep = {.mover = {&tyre, &start}, .direction = search->down, .length = cast->reach};
    if (!shape_sweep(search->space->simd, body_placed_shape(body), &sweep, hit) || !is_ground(search, hit))
        return false;
    // It touches along a line across its tread, anywhere on which the sweep may report.
    Vec3 across = quat_rotate(start.rotation, v3(0, 1, 0));
    hit->point = v3_add_scaled(hit->point, across, v3_dot(v3_sub(cast->origin, hit->point), across));
    return true;
}

// `distance` comes back as the hub's. A wheel that scrapes a wall can't be swept, and falls back on the ray.
static bool cast_wheel(const GroundSearch *search, const WheelCast *cast, const Body *body, Hit *hit) {
    if (cast->wheel->width > 0 && sweep_wheel(search, cast, body, hit)) return true;
    float radius = cast->wheel->radius;
    if (!shape_ray(search->space->simd, body_placed_shape(body), cast->origin, search->down, cast->reach + radius, hit))
        return false;
    hit->distance -= radius;
    return is_ground(search, hit);
}

static bool cast_at_bodies(void *context, const uint32_t *bodies, uint32_t count) {
    const GroundSearch *search = context;
    for (uint32_t i = 0; i < count; i++) {
        if (bodies[i] == search->vehicle->body ||
            !space_bodies_collide(search->space, search->vehicle->body, bodies[i]))
            continue;
        const Body *body = space_body(search->space, bodies[i]);
        for (const WheelCast *cast = search->casts; cast < search->casts + search->count; cast++) {
            Hit hit;
            if (!aabb_overlaps(&cast->box, &body->bounds) || !cast_wheel(search, cast, body, &hit)) continue;
            WheelStep *found = cast->found;
            float compression = wheel_travel(cast->wheel) - hit.distance;
            if (compression < found->compression || (compression == found->compression && bodies[i] > found->ground))
                continue;
            found->ground = bodies[i];
            found->feature = hit.feature;
            found->point = hit.point;
            found->normal = hit.normal;
            found->compression = compression;
        }
    }
    return true;
}

static void cast_vehicle(const Vehicles *vehicles, const Space *space, const Vehicle *vehicle, float seconds) {
    const Body *body = space_body(space, vehicle->body);
    GroundSearch search;
    search.space = space;
    search.vehicle = vehicle;
    search.down = quat_rotate(body->transform.rotation, v3_negate(vehicle->up));
    for (uint32_t first = 0; first < vehicle->wheel_count; first += WHEELS_IN_SEARCH) {
        Aabb all = aabb_empty();
        search.count = min_u32(vehicle->wheel_count - first, WHEELS_IN_SEARCH);
        for (uint32_t i = 0; i < search.count; i++) {
            const Wheel *wheel = wheels_of(vehicles, vehicle) + first + i;
            WheelStep *found = &vehicles->steps.items[vehicle->first_wheel + first + i];
            *found = (WheelStep){
                .ground = NO_INDEX, .compression = -FLT_MAX, .stop_row = NO_INDEX, .first_row = NO_INDEX, .cast = true};
            float travel = wheel_travel(wheel);
            Vec3 origin = v3_add_scaled(wheel_rest_hub(wheel, &body->transform), search.down, -travel);
            // As far as it can fall in this step, so that a hard landing meets the bump stop in time.
            float reach = 2 * travel + max_f(v3_dot(body_velocity_at(body, origin), search.down), 0) * seconds;
            Aabb start = aabb_from_centre(origin, v3_splat(wheel->width > 0 ? wheel->radius + wheel->width / 2 : 0));
            Aabb box = aabb_swept(start, v3_scale(search.down, reach + wheel->radius));
            search.casts[i] = (WheelCast){wheel, found, origin, reach, box};
            all = aabb_union(all, box);
        }
        space_visit_box(space, IN_STATIC | IN_KINEMATIC | IN_DYNAMIC, all, cast_at_bodies, &search);
    }
}

// A level is too large for the cache, and a wheel is mostly over the same leaf of it as in the last step.
static void prefetch_ground(const Vehicles *vehicles, const Space *space, const Vehicle *vehicle) {
    const Wheel *wheels = wheels_of(vehicles, vehicle);
    for (const Wheel *wheel = wheels; wheel < wheels + min_u32(vehicle->wheel_count, WHEELS_IN_SEARCH); wheel++) {
        uint32_t ground = space_find(space, wheel->ground);
        if (ground == NO_INDEX || space_body(space, ground)->shape.kind != THUD_SHAPE_MESH) continue;
        const Mesh *mesh = shape_mesh(&space_body(space, ground)->shape);
        if (wheel->feature >= mesh->count) continue;
        size_t slots = mesh->leaf_slots[wheel->feature], first = wheel->feature - slots / BLOCK;
        prefetch_bytes(mesh->corners + 9 * first, 0, 9 * sizeof(float) * (slots % BLOCK + 1) - 1, false);
    }
}

typedef struct CastJob {
    const Vehicles *vehicles;
    const Space *space;
    float seconds;
} CastJob;

static void cast_vehicles(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const CastJob *job = context;
    const Vehicles *vehicles = job->vehicles;
    for (uint32_t i = begin; i < end; i++) {
        if (i + 1 < vehicles->casting.count)
            prefetch_ground(vehicles, job->space, &vehicles->all.items[vehicles->casting.items[i + 1]]);
        cast_vehicle(vehicles, job->space, &vehicles->all.items[vehicles->casting.items[i]], job->seconds);
    }
}

bool vehicles_begin_step(Vehicles *vehicles, Allocator *allocator) {
    if (!ARRAY_RESERVE(allocator, vehicles->steps, vehicles->wheels.count) ||
        !ARRAY_RESERVE(allocator, vehicles->casting, vehicles->all.count))
        return false;
    for (uint32_t i = 0; i < vehicles->all.count; i++)
        vehicles->steps.items[vehicles->all.items[i].first_wheel].cast = false;
    return true;
}

static bool ground_moves(const Space *space, thud_body ground) {
    uint32_t index = space_find(space, ground);
    if (index == NO_INDEX) return false;
    const Body *body = space_body(space, index);
    if (body->type == THUD_DYNAMIC) return body->flags & BODY_AWAKE;
    return !v3_is_zero(body->velocity) || !v3_is_zero(body->angular_velocity) ||
           !transform_equal(&body->previous, &body->transform);
}

void vehicles_cast(Vehicles *vehicles, Space *space, const Step *step) {
    vehicles->casting.count = 0;
    for (uint32_t i = 0; i < vehicles->all.count; i++) {
        const Vehicle *vehicle = &vehicles->all.items[i];
        const Body *body = space_body(space, vehicle->body);
        if (body->type != THUD_DYNAMIC || vehicles->steps.items[vehicle->first_wheel].cast) continue;
        if (body->flags & BODY_AWAKE) vehicles->casting.items[vehicles->casting.count++] = i;
        for (uint32_t k = 0; k < vehicle->wheel_count && !(body->flags & BODY_AWAKE); k++)
            if (ground_moves(space, wheels_of(vehicles, vehicle)[k].ground)) space_request_wake(space, vehicle->body);
    }
    tasks_for(space->tasks, vehicles->casting.count, VEHICLES_IN_RUN, cast_vehicles,
              &(CastJob){vehicles, space, step->seconds});
    for (uint32_t i = 0; i < vehicles->casting.count; i++) {
        const Vehicle *vehicle = &vehicles->all.items[vehicles->casting.items[i]];
        for (uint32_t k = 0; k < vehicle->wheel_count; k++) {
            uint32_t ground = vehicles->steps.items[vehicle->first_wheel + k].ground;
            if (ground != NO_INDEX && !(space_body(space, ground)->flags & BODY_AWAKE))
                space_request_wake(space, ground);
        }
    }
}
