// Checks the arguments of queries, with a world and without one.
#include "space/query.h"
#include "world/world.h"

enum { ALL_FIND_KINDS = THUD_FIND_SOLID | THUD_FIND_SENSORS | THUD_FIND_BOUNDS };

// In halves: compilers clear a whole one with a string instruction, which takes a tenth as long as the ray did.
static inline void describe_miss(thud_hit *hit, bool failed) {
    memset(hit, 0, offsetof(thud_hit, triangle));
    hit->triangle = hit->part = -1;
    memset((char *)hit + offsetof(thud_hit, material), 0, sizeof *hit - offsetof(thud_hit, material));
    hit->failed = failed;
}

static inline bool check_query_filter(const thud_filter *filter, thud_error *error) {
    if (!filter) return true;
    if (filter->kinds & ~(uint32_t)ALL_FIND_KINDS)
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "filter.kinds is %lu, which holds bits that are not THUD_FIND_ values",
                      (unsigned long)filter->kinds);
    return filter->ignore_more_count == 0 || check_given(filter->ignore_more, "filter.ignore_more", error);
}

// Normalises the direction. The first test passes nearly every ray, at a fraction of the cost of the rest.
static inline bool check_query_ray(thud_ray *ray, thud_error *error) {
    float square = v3_length_squared(ray->direction);
    if (square > 1e-20F && square < 1e20F && ray->length >= 0 && v3_within(ray->origin, THUD_MAX_COORDINATE)) {
        if (fabsf(square - 1) > 2 * FLT_EPSILON) ray->direction = v3_scale(ray->direction, 1 / sqrtf(square));
        return true;
    }
    return check_point(ray->origin, "ray.origin", error) && check_direction(&ray->direction, "ray.direction", error) &&
           check_range(ray->length, 0, INFINITY, "ray.length", error);
}

static bool check_hit_array(const thud_hit *hits, size_t capacity, thud_error *error) {
    return capacity == 0 || check_given(hits, "hits", error);
}

static bool check_placed(const Shape *shape, Transform *place, const char *shape_name, const char *place_name,
                         thud_error *error) {
    thud_error cause;
    if (!check_transform(place, &cause)) return refuse(error, cause.code, "%s.%s", place_name, cause.message);
    return shape_check(shape, place->scale, shape_name, error);
}

static bool check_query_shape(const Shape *shape, Transform *place, const char *place_name, thud_error *error) {
    return check_placed(shape, place, "shape", place_name, error) &&
           (shape_is_convex(shape) || shape->kind == THUD_SHAPE_COMPOUND ||
            refuse(error, THUD_ERROR_ARGUMENT, "shape must be a box, sphere, capsule, cylinder, hull or compound"));
}

static bool check_sweep(const Shape *shape, Transform *start, Vec3 travel, Sweep *sweep, thud_error *error) {
    if (!check_query_shape(shape, start, "start", error) || !check_vector(travel, PLANE_REACH, "travel", error))
        return false;
    *sweep = (Sweep){
        .mover = {shape, start}, .direction = v3_normalize_or(travel, v3(0, -1, 0)), .length = v3_length(travel)};
    return true;
}

static bool check_point_and_reach(Vec3 point, float reach, thud_error *error) {
    return check_point(point, "point", error) && check_range(reach, 0, INFINITY, "reach", error);
}

static inline void clear_query_error(thud_error *error) {
    if (!error) return;
    error->code = THUD_OK;
    error->message[0] = '\0';
}

// Gives false if the arguments did not pass or there is no world, and tells the world and the filter why.
static inline bool query_may_run(const thud_world *world, const thud_filter *filter, bool passed, thud_error *error) {
    if (passed && world) {
        if (filter) clear_query_error(filter->error);
        return true;
    }
    if (passed) check_given(world, "world", error);
    world_fail(world, error);
    if (filter && filter->error) *filter->error = *error;
    return false;
}

static inline bool end_query(FloatMode mode, bool ran, bool found, thud_hit *hit) {
    float_mode_leave(mode);
    if (!found && hit) describe_miss(hit, !ran);
    return found;
}

thud_ray thud_ray_between(Vec3 from, Vec3 to) {
    FloatMode mode = float_mode_enter();
    thud_ray ray = {from, thud_sub(to, from), 0};
    ray.length = thud_length(ray.direction);
    float_mode_leave(mode);
    // Even a ray that goes nowhere needs a direction.
    if (ray.length == 0) ray.direction = v3(0, 0, -1);
    return ray;
}

bool thud_cast_ray(const thud_world *world, thud_ray ray, const thud_filter *filter, thud_hit *hit) {
    thud_error error;
    FloatMode mode = float_mode_enter();
    bool passed = check_query_ray(&ray, &error) && check_query_filter(filter, &error);
    bool runs = query_may_run(world, filter, passed, &error);
    return end_query(mode, runs, runs && query_ray(&world->space, &ray, filter, hit), hit);
}

bool thud_cast_ray_any(const thud_world *world, thud_ray ray, const thud_filter *filter) {
    return thud_cast_ray(world, ray, filter, NULL);
}

size_t thud_cast_ray_all(const thud_world *world, thud_ray ray, const thud_filter *filter, thud_hit *hits,
                         size_t capacity) {
    thud_error error;
    FloatMode mode = float_mode_enter();
    bool passed =
        check_query_ray(&ray, &error) && check_query_filter(filter, &error) && check_hit_array(hits, capacity, &error);
    size_t count = query_may_run(world, filter, passed, &error)
                       ? query_ray_all(&world->space, &ray, filter, (HitList){hits, capacity})
                       : 0;
    float_mode_leave(mode);
    return count;
}

// Casts those of up to RAY_BATCH rays that come before a bad one. Gives how many that is.
static uint32_t cast_good_rays(const thud_world *world, const thud_ray *rays, size_t count, const thud_filter *filter,
                               thud_hit *hits, size_t *found) {
    thud_ray checked[RAY_BATCH];
    uint32_t good = 0;
    for (; good < count && good < RAY_BATCH; good++) {
        checked[good] = rays[good];
        if (!check_query_ray(&checked[good], NULL)) break;
    }
    // All start as misses, since a branch on each could not be predicted.
    for (uint32_t i = 0; hits && i < good; i++) describe_miss(&hits[i], false);
    if (good) *found += query_rays(&world->space, checked, good, filter, hits);
    return good;
}

static void report_bad_ray(const thud_world *world, thud_ray ray, size_t index, const thud_filter *filter) {
    thud_error cause, named;
    check_query_ray(&ray, &cause);
    refuse(&named, cause.code, "rays[%zu]%s", index, cause.message + strlen("ray"));
    query_may_run(world, filter, false, &named);
}

size_t thud_cast_rays(const thud_world *world, const thud_ray *rays, size_t count, const thud_filter *filter,
                      thud_hit *hits) {
    thud_error error;
    bool passed = (count == 0 || check_given(rays, "rays", &error)) && check_query_filter(filter, &error);
    bool runs = query_may_run(world, filter, passed, &error);
    size_t found = 0;
    FloatMode mode = float_mode_enter();
    for (size_t i = 0; i < count;) {
        uint32_t cast = runs ? cast_good_rays(world, rays + i, count - i, filter, hits ? hits + i : NULL, &found) : 0;
        if (cast == 0 && runs) report_bad_ray(world, rays[i], i, filter);
        if (cast == 0 && hits) describe_miss(&hits[i], true);
        i += max_u32(cast, 1);
    }
    float_mode_leave(mode);
    return found;
}

bool thud_sweep(const thud_world *world, Shape shape, Transform start, Vec3 travel, const thud_filter *filter,
                thud_hit *hit) {
    thud_error error;
    Sweep sweep;
    FloatMode mode = float_mode_enter();
    bool passed = check_sweep(&shape, &start, travel, &sweep, &error) && check_query_filter(filter, &error);
    bool runs = query_may_run(world, filter, passed, &error);
    return end_query(mode, runs, runs && query_sweep(&world->space, &sweep, filter, hit), hit);
}

size_t thud_overlap(const thud_world *world, Shape shape, Transform transform, const thud_filter *filter,
                    thud_hit *hits, size_t capacity) {
    thud_error error;
    FloatMode mode = float_mode_enter();
    bool passed = check_query_shape(&shape, &transform, "transform", &error) && check_query_filter(filter, &error) &&
                  check_hit_array(hits, capacity, &error);
    PlacedShape other = {&shape, &transform};
    size_t count = query_may_run(world, filter, passed, &error)
                       ? query_overlap(&world->space, other, filter, (HitList){hits, capacity})
                       : 0;
    float_mode_leave(mode);
    return count;
}

bool thud_closest_point(const thud_world *world, Vec3 point, float reach, const thud_filter *filter, thud_hit *hit) {
    thud_error error;
    FloatMode mode = float_mode_enter();
    bool passed = check_point_and_reach(point, reach, &error) && check_query_filter(filter, &error);
    bool runs = query_may_run(world, filter, passed, &error);
    return end_query(mode, runs, runs && query_closest_point(&world->space, point, reach, filter, hit), hit);
}

static bool check_query_box(Aabb box, thud_error *error) {
    if (box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z) return true;
    return refuse(error, THUD_ERROR_ARGUMENT, "box.min (%g, %g, %g) must be no more than box.max (%g, %g, %g)",
                  (double)box.min.x, (double)box.min.y, (double)box.min.z, (double)box.max.x, (double)box.max.y,
                  (double)box.max.z);
}

size_t thud_overlap_aabb(const thud_world *world, Aabb box, const thud_filter *filter, thud_body *bodies,
                         size_t capacity) {
    thud_error error;
    FloatMode mode = float_mode_enter();
    bool passed = check_query_box(box, &error) && check_query_filter(filter, &error) &&
                  (capacity == 0 || check_given(bodies, "bodies", &error));
    size_t count =
        query_may_run(world, filter, passed, &error) ? query_box(&world->space, box, filter, bodies, capacity) : 0;
    float_mode_leave(mode);
    return count;
}

// A query with no world, from its first check to its answer.
typedef struct LoneQuery {
    PlacedShape target;
    FloatMode mode;
    thud_simd simd;
    Hit hit;
} LoneQuery;

static bool start_lone_query(LoneQuery *query, const Shape *target, Transform *place, thud_error *error) {
    query->target = (PlacedShape){target, place};
    query->mode = float_mode_enter();
    // A miss must not look like a failure.
    clear_query_error(error);
    if (!check_placed(target, place, "target", "place", error)) return false;
    query->simd = target->geometry ? target->geometry->simd : THUD_SIMD_SCALAR;
    return true;
}

static bool end_lone_query(const LoneQuery *query, bool ran, bool found, thud_hit *hit) {
    if (found && hit) shape_describe_hit(query->target, &query->hit, 0, hit);
    return end_query(query->mode, ran, found, hit);
}

bool thud_shape_cast_ray(Shape target, Transform place, thud_ray ray, thud_hit *hit, thud_error *error) {
    LoneQuery query;
    bool runs = start_lone_query(&query, &target, &place, error) && check_query_ray(&ray, error);
    bool found = runs && shape_first_hit(query.simd, query.target, &ray, hit ? &query.hit : NULL);
    return end_lone_query(&query, runs, found, hit);
}

bool thud_shape_sweep(Shape target, Transform place, Shape shape, Transform start, Vec3 travel, thud_hit *hit,
                      thud_error *error) {
    LoneQuery query;
    Sweep sweep;
    bool runs = start_lone_query(&query, &target, &place, error) && check_sweep(&shape, &start, travel, &sweep, error);
    bool found = runs && shape_sweep(query.simd, query.target, &sweep, &query.hit);
    return end_lone_query(&query, runs, found, hit);
}

bool thud_shape_overlap(Shape target, Transform place, Shape shape, Transform transform, thud_hit *hit,
                        thud_error *error) {
    LoneQuery query;
    bool runs =
        start_lone_query(&query, &target, &place, error) && check_query_shape(&shape, &transform, "transform", error);
    bool found =
        runs && shape_nearest(query.simd, query.target, (PlacedShape){&shape, &transform}, -MIN_OVERLAP, &query.hit);
    return end_lone_query(&query, runs, found, hit);
}

bool thud_shape_closest_point(Shape target, Transform place, Vec3 point, float reach, thud_hit *hit,
                              thud_error *error) {
    LoneQuery query;
    bool runs = start_lone_query(&query, &target, &place, error) && check_point_and_reach(point, reach, error);
    bool found = runs && shape_closest_point(query.simd, query.target, point, reach, &query.hit);
    return end_lone_query(&query, runs, found, hit);
}
