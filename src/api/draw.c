#include "world/draw.h"
#include "space/rules/volumes.h"
#include "thud/joint.h"
#include "world/world.h"

enum { DRAW_OF_SHAPES = THUD_DRAW_SHAPES | THUD_DRAW_NORMALS | THUD_DRAW_SMOOTH_NORMALS };

// Metres: how much of an endless ray is drawn, and how far the walls are drawn above and below `centre`.
static const float ENDLESS_RAY_LENGTH = 1000, WALL_HALF_HEIGHT = 5;

static bool check_draw(const thud_draw *draw, thud_error *error) {
    if (!check_given(draw, "draw", error)) return false;
    if (!draw->line)
        return refuse(error, THUD_ERROR_ARGUMENT, "draw.line is NULL, but must be the function that draws");
    if (draw->flags & ~(uint32_t)THUD_DRAW_ALL)
        return refuse(error, THUD_ERROR_ARGUMENT, "draw.flags is 0x%X, but may hold only THUD_DRAW_ bits",
                      (unsigned)draw->flags);
    return check_range(draw->reach, 0, INFINITY, "draw.reach", error) &&
           check_vector(draw->centre, PLANE_REACH, "draw.centre", error);
}

static uint32_t body_colour(const Body *body) {
    static const uint32_t colours[] = {[THUD_STATIC] = DRAW_GREY,
                                       [THUD_KINEMATIC] = DRAW_BLUE,
                                       [THUD_DYNAMIC] = DRAW_ORANGE,
                                       [THUD_PROJECTILE] = DRAW_RED,
                                       [THUD_CHARACTER] = DRAW_GREEN};
    if (body->flags & BODY_WATER) return DRAW_CYAN;
    if (body->flags & BODY_SENSOR) return DRAW_VIOLET;
    return body->type == THUD_STATIC || (body->flags & BODY_AWAKE) ? colours[body->type] : DRAW_DIM;
}

static void draw_walls(const thud_world *world, const thud_draw *draw) {
    Aabb inside = aabb_from_centre(draw->centre, v3_splat(WALL_HALF_HEIGHT));
    for (uint32_t i = 0; i < WALL_COUNT; i++) {
        uint32_t index = space_find(&world->space, world->settings.walls[i]);
        if (index == NO_INDEX) return;
        const Transform *transform = &space_body(&world->space, index)->transform;
        Vec3 inward = plane_normal(transform);
        if (fabsf(inward.x) > fabsf(inward.z))
            *(inward.x > 0 ? &inside.min.x : &inside.max.x) = transform->position.x;
        else
            *(inward.z > 0 ? &inside.min.z : &inside.max.z) = transform->position.z;
    }
    Transform unmoved = transform_identity();
    draw_box(draw, inside, &unmoved, DRAW_WHITE);
}

static void draw_bodies(const Space *space, const thud_draw *draw) {
    Aabb region = draw_region(draw);
    Transform unmoved = transform_identity();
    uint32_t ignored = space_find(space, draw->ignore);
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        const Body *body = space_body(space, i);
        if (i == ignored) continue;
        if (!(body->flags & BODY_ALIVE) || (body->flags & (BODY_BOUNDS | BODY_DISABLED)) ||
            !aabb_overlaps(&body->bounds, &region))
            continue;
        if (draw->flags & DRAW_OF_SHAPES) draw_placed(draw, body_placed_shape(body), draw->flags, body_colour(body));
        if ((draw->flags & THUD_DRAW_BOUNDS) && body->shape.kind != THUD_SHAPE_PLANE)
            draw_box(draw, shape_bounds(&body->shape, &body->transform), &unmoved, DRAW_DIM);
    }
}

// Arrows from the sensor's origin: a second of flow, and the way that gravity pulls.
static void draw_volumes(const Space *space, const thud_draw *draw) {
    for (uint32_t i = 0; i < space->rules.volumes.count; i++) {
        const Volume *volume = &space->rules.volumes.items[i];
        const Body *body = space_body(space, volume->body);
        Vec3 origin = body->transform.position;
        if (body->flags & BODY_DISABLED) continue;
        if (!v3_is_zero(volume->flow)) draw_line(draw, origin, v3_add(origin, volume->flow), DRAW_CYAN);
        if (!v3_is_zero(volume->gravity)) draw_arrow(draw, origin, v3_normalize(volume->gravity), DRAW_VIOLET);
        for (uint32_t k = 0; k < 6 && volume->pull != 0; k++) {
            Vec3 out = v3_scale(v3(k / 2 == 0 ? 1 : 0, k / 2 == 1 ? 1 : 0, k / 2 == 2 ? 1 : 0), k % 2 ? -1 : 1);
            Vec3 rim = v3_add(origin, v3_mul(out, aabb_half(body->bounds)));
            draw_arrow(draw, rim, volume->pull > 0 ? v3_negate(out) : out, DRAW_VIOLET);
        }
    }
}

// Its rim, a spoke, and the travel of its suspension.
static void draw_wheel(const thud_draw *draw, const Body *body, const Vehicle *vehicle, const Wheel *wheel,
                       Transform hub) {
    enum { SIDES = 16 };
    Vec3 front = v3_scale(vehicle->front, wheel->radius), up = v3_scale(vehicle->up, wheel->radius),
         last = hub.position;
    for (uint32_t i = 0; i <= SIDES; i++) {
        float angle = (float)i * (2 * THUD_PI / SIDES);
        Vec3 next = transform_point(&hub, v3_add_scaled(v3_scale(front, thud_cos(angle)), up, thud_sin(angle)));
        draw_line(draw, last, next, body_colour(body));
        last = next;
    }
    Vec3 rest = wheel_rest_hub(wheel, &body->transform);
    Vec3 travel = v3_scale(quat_rotate(body->transform.rotation, vehicle->up), wheel_travel(wheel));
    draw_line(draw, v3_sub(rest, travel), v3_add(rest, travel), DRAW_GREEN);
}

static void draw_vehicles(const thud_world *world, const thud_draw *draw) {
    for (uint32_t i = 0; i < world->vehicles.all.count; i++) {
        const Vehicle *vehicle = &world->vehicles.all.items[i];
        const Body *body = space_body(&world->space, vehicle->body);
        thud_vehicle handle = {space_handle(&world->space, vehicle->body)};
        if ((body->flags & BODY_DISABLED) || handle.body.id == draw->ignore.id) continue;
        for (uint32_t k = 0; k < vehicle->wheel_count; k++) {
            thud_wheel_state state = thud_vehicle_get_wheel(world, handle, k);
            if (draw->flags & THUD_DRAW_SHAPES)
                draw_wheel(draw, body, vehicle, wheels_of(&world->vehicles, vehicle) + k, state.transform);
            if (!(draw->flags & THUD_DRAW_CONTACTS) || !state.ground.id) continue;
            draw_mark(draw, state.point, DRAW_RED);
            draw_arrow(draw, state.point, state.normal, DRAW_YELLOW);
        }
    }
}

static void draw_paths(const thud_world *world, const thud_draw *draw) {
    const Space *space = &world->space;
    const PathSegments *segments = &world->queue.last_segments;
    for (uint32_t i = 0; i < segments->count; i++)
        if (segments->items[i].body.id != draw->ignore.id)
            draw_line(draw, segments->items[i].from, segments->items[i].to, DRAW_YELLOW);
    uint32_t ignored = space_find(space, draw->ignore);
    // Only a bent path has segments, so each is also drawn straight from end to end.
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        const Body *body = space_body(space, i);
        bool swept = (body->flags & BODY_ALIVE) && (body->type == THUD_PROJECTILE || body->type == THUD_CHARACTER);
        if (swept && i != ignored && !v3_equal(body->previous.position, body->transform.position))
            draw_line(draw, body->previous.position, body->transform.position, DRAW_WHITE);
    }
}

static void draw_contact(void *context, Vec3 point, Vec3 normal, float impulse) {
    (void)impulse;
    draw_mark(context, point, DRAW_RED);
    draw_arrow(context, point, normal, DRAW_YELLOW);
}

static void draw_contacts(const thud_world *world, thud_draw draw) {
    dynamics_visit_contacts(&world->dynamics, &world->space, draw_contact, &draw);
    for (uint32_t i = 0; i < world->queue.touching.count; i++) {
        const TouchRecord *record = &world->queue.touching.items[i];
        if (!(record->flags & RECORD_SENSOR)) draw_contact(&draw, record->touch.point, record->touch.normal, 0);
    }
}

static bool draw_joints(const thud_world *world, const thud_draw *draw) {
    size_t count = thud_world_joints(world, NULL, 0);
    if (count == 0) return true;
    thud_joint *joints = allocate_bytes(world->space.allocator, count * sizeof *joints);
    if (!joints) return false;
    thud_world_joints(world, joints, count);
    for (size_t i = 0; i < count; i++) {
        thud_joint_state joint = thud_joint_get_state(world, joints[i]);
        draw_mark(draw, joint.anchor_a, DRAW_GREEN);
        draw_mark(draw, joint.anchor_b, DRAW_CYAN);
        if (joint.type == THUD_JOINT_PULLEY) {
            draw_line(draw, joint.anchor_a, joint.pulley_a, DRAW_WHITE);
            draw_line(draw, joint.pulley_a, joint.pulley_b, DRAW_WHITE);
            draw_line(draw, joint.pulley_b, joint.anchor_b, DRAW_WHITE);
            continue;
        }
        draw_line(draw, joint.anchor_a, joint.anchor_b, DRAW_WHITE);
        if (joint.type != THUD_JOINT_DISTANCE && joint.type != THUD_JOINT_FIXED)
            draw_arrow(draw, joint.anchor_a, joint.axis, DRAW_GREEN);
        Quat rotation = joint.a.id ? thud_body_transform(world, joint.a).rotation : quat_identity();
        if (joint.type == THUD_JOINT_WHEEL || joint.type == THUD_JOINT_FREE)
            draw_arrow(draw, joint.anchor_a, quat_rotate(quat_mul(rotation, joint.frame_a.rotation), v3(0, 1, 0)),
                       DRAW_YELLOW);
        if (joint.drive.frequency > 0)
            draw_mark(draw, v3_add(joint.anchor_a, quat_rotate(rotation, joint.drive.offset)), DRAW_RED);
    }
    release_bytes(world->space.allocator, joints, count * sizeof *joints);
    return true;
}

thud_result thud_world_draw(const thud_world *world, const thud_draw *draw) {
    thud_error error;
    if (!check_given(world, "world", &error) || !check_draw(draw, &error)) return world_fail(world, &error);
    if ((draw->flags & THUD_DRAW_JOINTS) && !draw_joints(world, draw))
        return world_refuse(world, THUD_ERROR_MEMORY, "out of memory for drawing the joints");
    draw_bodies(&world->space, draw);
    draw_vehicles(world, draw);
    if (draw->flags & THUD_DRAW_SHAPES) draw_volumes(&world->space, draw);
    if (draw->flags & THUD_DRAW_BOUNDS) draw_walls(world, draw);
    if (draw->flags & THUD_DRAW_SWEEPS) draw_paths(world, draw);
    if (draw->flags & THUD_DRAW_CONTACTS) draw_contacts(world, *draw);
    return THUD_OK;
}

static bool check_drawn_shape(const thud_draw *draw, const Shape *shape, Transform *transform, thud_error *error) {
    return check_draw(draw, error) && check_transform(transform, error) &&
           shape_check(shape, transform->scale, "shape", error);
}

thud_result thud_draw_shape(const thud_draw *draw, Shape shape, Transform transform, uint32_t colour,
                            thud_error *error) {
    if (!check_drawn_shape(draw, &shape, &transform, error)) return THUD_ERROR_ARGUMENT;
    draw_placed(draw, (PlacedShape){&shape, &transform}, draw->flags | THUD_DRAW_SHAPES, colour);
    return THUD_OK;
}

// Green as far as it got, and dim beyond.
static void draw_cast(const thud_draw *draw, Vec3 origin, Vec3 direction, float length, const thud_hit *hit) {
    Vec3 stop = v3_add_scaled(origin, direction, hit ? hit->distance : length);
    draw_line(draw, origin, stop, DRAW_GREEN);
    if (!hit) return;
    if (length > hit->distance) draw_line(draw, stop, v3_add_scaled(origin, direction, length), DRAW_DIM);
    draw_mark(draw, hit->point, DRAW_RED);
    draw_arrow(draw, hit->point, hit->normal, DRAW_YELLOW);
    if (!v3_equal(hit->normal, hit->smooth_normal)) draw_arrow(draw, hit->point, hit->smooth_normal, DRAW_CYAN);
}

thud_result thud_draw_ray(const thud_draw *draw, thud_ray ray, const thud_hit *hit, thud_error *error) {
    if (!check_draw(draw, error) || !check_point(ray.origin, "ray.origin", error) ||
        !check_direction(&ray.direction, "ray.direction", error) ||
        !check_range(ray.length, 0, INFINITY, "ray.length", error))
        return THUD_ERROR_ARGUMENT;
    draw_cast(draw, ray.origin, ray.direction, ray.length > PLANE_REACH ? ENDLESS_RAY_LENGTH : ray.length, hit);
    return THUD_OK;
}

thud_result thud_draw_sweep(const thud_draw *draw, Shape shape, Transform start, Vec3 travel, const thud_hit *hit,
                            thud_error *error) {
    if (!check_drawn_shape(draw, &shape, &start, error) || !check_vector(travel, PLANE_REACH, "travel", error))
        return THUD_ERROR_ARGUMENT;
    Transform end = start;
    end.position = v3_add(start.position, hit ? v3_scale(v3_normalize(travel), hit->distance) : travel);
    draw_placed(draw, (PlacedShape){&shape, &start}, THUD_DRAW_SHAPES, DRAW_GREEN);
    draw_placed(draw, (PlacedShape){&shape, &end}, THUD_DRAW_SHAPES, hit ? DRAW_RED : DRAW_GREEN);
    draw_cast(draw, start.position, v3_normalize(travel), v3_length(travel), hit);
    return THUD_OK;
}
