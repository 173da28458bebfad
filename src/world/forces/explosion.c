// Rays go from the centre through a grid on each face of a convex part's box. One that reaches the part stands for its
// cell's solid angle, which at the distance of the hit is an area across the ray.
#include "world/forces/explosion.h"

#include "space/query.h"

#include <stdlib.h>

// Metres: a blast on a solid's surface, as at a rocket's hit, is set off this far outside it.
static const float BLAST_CLEARANCE = 0.01F;
enum { IN_BLASTED = IN_DYNAMIC | IN_PROJECTILES | IN_CHARACTERS, IN_SHIELDS = IN_STATIC | IN_KINEMATIC | IN_DYNAMIC };

typedef struct Blast {
    const Space *space;
    const thud_explosion_def *def;
    Vec3 centre;
    uint32_t ignored;
    Exposures *exposures;
} Blast;

typedef struct BlastRay {
    const Blast *blast;
    uint32_t target;
    Vec3 direction;
    bool blocked;
} BlastRay;

static bool blast_meets(const Blast *blast, uint32_t index) {
    return index != blast->ignored && (space_body(blast->space, index)->layers & blast->def->mask);
}

// A loose body with the blast inside it is what explodes, and shields nothing.
static float test_shield(void *context, uint32_t index, float length) {
    BlastRay *ray = context;
    const Blast *blast = ray->blast;
    const Body *body = space_body(blast->space, index);
    Hit hit;
    ray->blocked |=
        index != ray->target && blast_meets(blast, index) &&
        shape_ray(blast->space->simd, body_placed_shape(body), blast->centre, ray->direction, length, &hit) &&
        !(hit.started_inside && body->type == THUD_DYNAMIC);
    return ray->blocked ? -1 : length;
}

// `cell` is the outward normal of the cell times its area.
static void expose_cell(const Blast *blast, Exposure *exposure, uint32_t part, Vec3 to_cell, Vec3 cell) {
    const Body *body = space_body(blast->space, exposure->body);
    float reach = v3_length(to_cell);
    if (!(reach > 0)) return;
    BlastRay ray = {blast, exposure->body, v3_scale(to_cell, 1 / reach), false};
    Hit hit;
    if (!shape_ray(blast->space->simd, body_placed_shape(body), blast->centre, ray.direction, blast->def->radius,
                   &hit) ||
        hit.started_inside || (part != NO_INDEX && hit.feature != part))
        return;
    // Short of the hit, so that the floor that it stands on is not in the way.
    Path path = {blast->centre, ray.direction, v3_splat(0), hit.distance * 0.999F};
    space_visit_path(blast->space, IN_SHIELDS, &path, test_shield, &ray);
    if (ray.blocked) return;
    float spread = hit.distance / reach, area = fabsf(v3_dot(cell, ray.direction)) * spread * spread;
    Vec3 push = v3_scale(ray.direction, area * (1 - hit.distance / blast->def->radius));
    exposure->area += area;
    exposure->distance = min_f(exposure->distance, hit.distance);
    exposure->force = v3_add(exposure->force, push);
    exposure->moment = v3_add(exposure->moment, v3_cross(v3_sub(blast->centre, body->centre), push));
}

static void expose_part(const Blast *blast, Exposure *exposure, PlacedShape placed, uint32_t part, uint32_t cells) {
    Transform unplaced = transform_identity();
    Aabb box = shape_bounds(placed.shape, &unplaced);
    Mat3 edges = mat3_stretched(scaled_axes(placed.transform), aabb_half(box));
    const Vec3 half[3] = {edges.x, edges.y, edges.z};
    Vec3 to_middle = v3_sub(transform_point(placed.transform, aabb_centre(box)), blast->centre);
    bool inside = true;
    for (uint32_t axis = 0; axis < 3; axis++)
        inside &= fabsf(v3_dot(to_middle, half[axis])) <= v3_length_squared(half[axis]);
    for (uint32_t face = 0; face < 6; face++) {
        Vec3 out = v3_scale(half[face / 2], face % 2 ? -1.F : 1.F), u = half[(face / 2 + 1) % 3],
             v = half[(face / 2 + 2) % 3];
        Vec3 to_face = v3_add(to_middle, out);
        if (!inside && v3_dot(to_face, out) >= 0) continue;
        float step = 2 / (float)cells;
        Vec3 cell = v3_scale(v3_cross(u, v), step * step);
        for (uint32_t i = 0; i < cells * cells; i++) {
            uint32_t row = i / cells, column = i % cells;
            Vec3 to_row = v3_add_scaled(to_face, u, ((float)row + 0.5F) * step - 1);
            expose_cell(blast, exposure, part, v3_add_scaled(to_row, v, ((float)column + 0.5F) * step - 1), cell);
        }
    }
}

static void expose_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Blast *blast = context;
    for (Exposure *exposure = blast->exposures->items + begin; exposure < blast->exposures->items + end; exposure++) {
        const Body *body = space_body(blast->space, exposure->body);
        if (body->shape.kind != THUD_SHAPE_COMPOUND) {
            expose_part(blast, exposure, body_placed_shape(body), NO_INDEX, body->shape.kind == THUD_SHAPE_BOX ? 6 : 8);
            continue;
        }
        const Compound *compound = shape_compound(&body->shape);
        for (uint32_t i = 0; i < compound->count; i++) {
            Transform transform = part_transform(&compound->parts[i], &body->transform);
            PlacedShape placed = {&compound->parts[i].shape, &transform};
            expose_part(blast, exposure, placed, i, compound->count <= 8 ? 4 : 2);
        }
    }
}

static bool list_blasted(void *context, const uint32_t *bodies, uint32_t count) {
    const Blast *blast = context;
    for (uint32_t i = 0; i < count; i++) {
        Exposure exposure = {.body = bodies[i], .distance = FLT_MAX};
        if (blast_meets(blast, bodies[i]) && !ARRAY_PUSH(blast->space->allocator, *blast->exposures, exposure))
            return false;
    }
    return true;
}

static int compare_exposures(const void *a, const void *b) {
    uint32_t first = ((const Exposure *)a)->body, second = ((const Exposure *)b)->body;
    return (first > second) - (first < second);
}

bool find_exposures(const Space *space, const thud_explosion_def *def, Exposures *exposures) {
    Blast blast = {space, def, def->centre, space_find(space, def->ignore), exposures};
    thud_filter solids = {.mask = def->mask, .ignore = def->ignore};
    solids.kinds = THUD_FIND_STATIC | THUD_FIND_KINEMATIC | THUD_FIND_DYNAMIC | THUD_FIND_BOUNDS;
    thud_hit surface;
    if (query_closest_point(space, def->centre, BLAST_CLEARANCE, &solids, &surface) &&
        surface.distance > -BLAST_CLEARANCE)
        blast.centre = v3_add_scaled(surface.point, surface.normal, BLAST_CLEARANCE);
    exposures->count = 0;
    if (!space_visit_box(space, IN_BLASTED, aabb_from_centre(blast.centre, v3_splat(def->radius)), list_blasted,
                         &blast))
        return false;
    tasks_for(space->tasks, exposures->count, 4, expose_bodies, &blast);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < exposures->count; i++)
        if (exposures->items[i].area > 0) exposures->items[kept++] = exposures->items[i];
    exposures->count = kept;
    if (kept > 1) qsort(exposures->items, kept, sizeof *exposures->items, compare_exposures);
    return true;
}
