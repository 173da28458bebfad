// A body's colliders as one shape.
#include "scene/level/level.h"

#include <math.h>

// Metres: given to a flat mesh that must have volume, as a loose sheet must.
static const float SHEET_THICKNESS = 0.01F;
// The part of its size by which a mesh's vertices may miss the corners of a box, and the mesh still be that box.
static const float BOX_TOLERANCE = 1e-4F;
// Metres: stands for no end in a plane that must be made of triangles.
static const float WIDE_PLANE = 1e4F;
enum { TAPER_SIDES = 32, TAPER_RINGS = 8 };

typedef struct ShapeDraft {
    Level *level;
    const Collider *collider; // in hand
    thud_body_def *def;
    Affine to_body; // from the selection's space
    Arena arena;
    ARRAY(thud_part) parts; // which own their shapes
    Soup soup;              // of those that stay triangles
} ShapeDraft;

thud_transform level_frame(const Level *level, size_t node) {
    if (node >= level->model->node_count) return thud_transform_at(thud_xyz(0, 0, 0));
    Affine matrix = selected_matrix(level->model, level->selected, node);
    thud_transform frame = affine_decompose(&matrix).transform;
    frame.scale = thud_xyz(1, 1, 1);
    return frame;
}

Collider *add_collider(Level *level, ColliderList *list, size_t node) {
    Collider *collider = arena_allocate(&level->arena, 1, sizeof *collider);
    if (!collider) {
        level_fail_memory(level);
        return NULL;
    }
    *collider = (Collider){.node = node, .turn = affine_identity()};
    *(list->last ? &list->last->next : &list->first) = collider;
    list->last = collider;
    return collider;
}

json_t *level_named_keys(Level *level, json_t *keys, const json_t *names, const char *name, size_t node) {
    const char *unique = name;
    while (unique && json_object_get(names, unique)) unique = arena_format(&level->arena, "%s#%zu", unique, node);
    json_t *named = keys ? json_copy(keys) : json_object();
    if (!json_array_append_new(level->reader->made_keys, named) && unique &&
        (!*name || !json_object_set_new(named, "name", json_string_nocheck(unique))))
        return named;
    level_fail_memory(level);
    return NULL;
}

static const thud_allocator *draft_allocator(const ShapeDraft *draft) {
    return &draft->level->reader->scene->game.allocator;
}

static bool fail_collider(const ShapeDraft *draft, const thud_error *cause) {
    Value value = level_value(draft->level, draft->collider->node, NULL);
    return value_forward(&value, cause);
}

// Takes the shape's reference.
static bool add_part(ShapeDraft *draft, thud_shape shape, thud_transform transform, uint32_t material) {
    if (ARRAY_PUSH(&draft->arena, draft->parts, (thud_part){shape, transform, material})) return true;
    thud_shape_release(&shape);
    return level_fail_memory(draft->level);
}

static bool add_hull(ShapeDraft *draft, const thud_vec3 *points, size_t count, uint32_t material) {
    thud_error cause;
    thud_shape hull = thud_hull_create(points, count, draft_allocator(draft), &cause);
    if (!hull.kind && cause.code == THUD_ERROR_ARGUMENT && count >= 3) {
        // It is flat. The widest triangle from the first point gives its normal.
        thud_vec3 side = {0, 0, 0}, normal = {0, 0, 0}, *both = arena_allocate(&draft->arena, count, 2 * sizeof *both);
        if (!both) return level_fail_memory(draft->level);
        for (size_t i = 0; i < count; i++)
            if (thud_length(thud_sub(points[i], points[0])) > thud_length(side)) side = thud_sub(points[i], points[0]);
        for (size_t i = 0; i < count; i++) {
            thud_vec3 cross = thud_cross(side, thud_sub(points[i], points[0]));
            if (thud_length(cross) > thud_length(normal)) normal = cross;
        }
        for (size_t i = 0; i < 2 * count; i++)
            both[i] = thud_add(points[i / 2],
                               thud_scale(thud_normalize(normal), i % 2 ? SHEET_THICKNESS / 2 : -SHEET_THICKNESS / 2));
        hull = thud_hull_create(both, 2 * count, draft_allocator(draft), &cause);
    }
    return hull.kind ? add_part(draft, hull, thud_transform_at(thud_xyz(0, 0, 0)), material)
                     : fail_collider(draft, &cause);
}

// Rings of points: round a cone's two ends, or round the two spheres of a tapered capsule.
static bool add_tapered(ShapeDraft *draft, const ImplicitShape *shape, const Affine *matrix) {
    thud_vec3 points[2 * (TAPER_RINGS + 1) * TAPER_SIDES];
    size_t count = 0, rings = shape->kind == THUD_SHAPE_CAPSULE ? TAPER_RINGS : 0;
    for (size_t end = 0; end < 2; end++)
        for (size_t i = 0; i < (rings + 1) * TAPER_SIDES; i++) {
            size_t ring = i / TAPER_SIDES;
            float radius = end ? shape->top : shape->bottom,
                  round = 2 * THUD_PI * (float)(i % TAPER_SIDES) / TAPER_SIDES;
            float down = rings ? THUD_PI * (float)ring / (float)rings : THUD_PI / 2, across = radius * thud_sin(down);
            float y = (end ? shape->height : -shape->height) / 2 + (rings ? radius * thud_cos(down) : 0);
            points[count++] = affine_point(matrix, thud_xyz(across * thud_cos(round), y, across * thud_sin(round)));
        }
    return add_hull(draft, points, count, 0);
}

static bool add_plane(ShapeDraft *draft, const ImplicitShape *shape, const Affine *matrix) {
    float x = shape->size.x > 0 ? shape->size.x / 2 : WIDE_PLANE,
          z = shape->size.z > 0 ? shape->size.z / 2 : WIDE_PLANE;
    thud_vec3 corners[4] = {{-x, 0, -z}, {-x, 0, z}, {x, 0, z}, {x, 0, -z}};
    if (!needs_volume(draft->def)) {
        static const uint32_t INDICES[] = {0, 1, 2, 0, 2, 3}, NONE[2] = {0};
        thud_node sheet = {
            .mesh = {
                .vertices = corners, .vertex_count = 4, .indices = INDICES, .triangle_count = 2, .materials = NONE}};
        return soup_add_node(&draft->soup, &sheet, matrix, NULL) || level_fail_memory(draft->level);
    }
    for (size_t i = 0; i < 4; i++) corners[i] = affine_point(matrix, corners[i]);
    return add_hull(draft, corners, 4, 0);
}

static bool is_nearly(float a, float b) { return fabsf(a - b) <= 1e-5F * (fabsf(a) + fabsf(b)); }

// A scale goes into the sizes where it can, since a scaled round shape is slower.
static bool add_implicit(ShapeDraft *draft, const ImplicitShape *given, const Affine *matrix, uint32_t material) {
    if (given->kind == THUD_SHAPE_PLANE) return add_plane(draft, given, matrix);
    if (given->kind != THUD_SHAPE_BOX && given->top != given->bottom) return add_tapered(draft, given, matrix);
    Decomposition split = affine_decompose(matrix);
    thud_vec3 scale = {fabsf(split.transform.scale.x), split.transform.scale.y, split.transform.scale.z};
    bool absorbs = given->kind == THUD_SHAPE_BOX ||
                   (is_nearly(scale.x, scale.z) && (is_nearly(scale.x, scale.y) || given->kind == THUD_SHAPE_CYLINDER));
    thud_vec3 k = absorbs ? scale : thud_xyz(1, 1, 1);
    split.transform.scale = absorbs ? thud_xyz(1, 1, 1) : scale;
    float radius = given->top * k.x, height = given->height * k.y;
    thud_shape shape = given->kind == THUD_SHAPE_BOX
                           ? thud_box(given->size.x * k.x, given->size.y * k.y, given->size.z * k.z)
                       : given->kind == THUD_SHAPE_CYLINDER ? thud_cylinder(radius, height)
                       : height > 0                         ? thud_capsule(radius, height + 2 * radius)
                                                            : thud_sphere(radius);
    if (!split.has_rest) return add_part(draft, shape, split.transform, material);
    // Only a hull can be sheared.
    Soup sheared = {0};
    bool added = (soup_add_shape(&sheared, shape, matrix, 0) || level_fail_memory(draft->level)) &&
                 add_hull(draft, sheared.vertices.items, sheared.vertices.count, material);
    arena_release(&sheared.arena);
    return added;
}

static thud_aabb bounds_of_points(const thud_vec3 *points, size_t count) {
    thud_aabb bounds = {points[0], points[0]};
    for (size_t i = 1; i < count; i++) {
        thud_vec3 p = points[i];
        bounds.min = thud_xyz(fminf(bounds.min.x, p.x), fminf(bounds.min.y, p.y), fminf(bounds.min.z, p.z));
        bounds.max = thud_xyz(fmaxf(bounds.max.x, p.x), fmaxf(bounds.max.y, p.y), fmaxf(bounds.max.z, p.z));
    }
    return bounds;
}

static bool are_box_corners(const thud_vec3 *points, size_t count, thud_vec3 centre, thud_vec3 size) {
    unsigned seen = 0;
    for (size_t i = 0; i < count; i++) {
        thud_vec3 p = thud_sub(points[i], centre),
                  miss = thud_sub(thud_xyz(fabsf(p.x), fabsf(p.y), fabsf(p.z)), thud_scale(size, 0.5F));
        if (thud_length(miss) > BOX_TOLERANCE * thud_length(size)) return false;
        seen |= 1U << ((p.x > 0) + 2 * (p.y > 0) + 4 * (p.z > 0));
    }
    return seen == 0xFF;
}

// The capsule or cylinder along a unit `axis` through `centre` that is as wide and as long as the points. Gives a
// measure of its volume.
static float fit_about_axis(const thud_vec3 *points, size_t count, thud_vec3 centre, thud_vec3 axis,
                            ImplicitShape *shape) {
    float radius = 0, reach = 0;
    for (size_t i = 0; i < count; i++) {
        thud_vec3 p = thud_sub(points[i], centre);
        radius = fmaxf(radius, thud_length(thud_cross(p, axis)));
        reach = fmaxf(reach, fabsf(thud_dot(p, axis)));
    }
    shape->top = shape->bottom = radius;
    shape->height = 2 * (shape->kind == THUD_SHAPE_CAPSULE ? reach - radius : reach);
    return radius * radius * (shape->kind == THUD_SHAPE_CAPSULE ? fmaxf(reach, radius) : reach);
}

// Tries the node's own axes, and the way to the farthest point, which is a capsule's tip.
static Affine fit_round_shape(const thud_vec3 *points, size_t count, thud_vec3 centre, ImplicitShape *shape) {
    thud_vec3 farthest = {0, 0, 0}, best = {0, 1, 0};
    for (size_t i = 0; i < count; i++)
        if (thud_length(thud_sub(points[i], centre)) > thud_length(farthest)) farthest = thud_sub(points[i], centre);
    shape->top = shape->bottom = thud_length(farthest);
    if (shape->kind == THUD_SHAPE_SPHERE) return affine_identity();
    const thud_vec3 axes[] = {{1, 0, 0}, {0, 0, 1}, thud_normalize(farthest)};
    for (size_t i = 0; i < LENGTH_OF(axes); i++)
        if (fit_about_axis(points, count, centre, axes[i], shape) <
            0.99F * fit_about_axis(points, count, centre, best, shape))
            best = axes[i];
    fit_about_axis(points, count, centre, best, shape);
    if (best.y < 0) best = thud_scale(best, -1);
    const double shortest_arc[4] = {(double)best.z, 0, (double)-best.x, 1 + (double)best.y};
    return affine_compose((DVec3){0, 0, 0}, shortest_arc, (DVec3){1, 1, 1});
}

static bool add_concave(ShapeDraft *draft, const Soup *soup, const Affine *frame, bool *refused) {
    thud_error cause;
    thud_mesh_def mesh = soup_mesh(soup);
    thud_shape compound = mesh_shape(&mesh, (MeshUse){.kind = THUD_SHAPE_COMPOUND}, draft_allocator(draft), &cause);
    *refused = !compound.kind;
    if (*refused)
        return cause.code == THUD_ERROR_MEMORY
                   ? level_fail_memory(draft->level)
                   : level_warn(draft->level, draft->collider->node, "collides as its convex hull: %s", cause.message);
    size_t count = thud_compound_parts(compound, NULL, 0);
    thud_part *parts = arena_allocate(&draft->arena, count, sizeof *parts);
    bool added = parts || level_fail_memory(draft->level);
    if (parts) thud_compound_parts(compound, parts, count);
    for (size_t i = 0; added && i < count; i++) {
        Affine placed = affine_after(*frame, affine_of_transform(parts[i].transform));
        added = add_part(draft, thud_shape_retain(parts[i].shape), affine_decompose(&placed).transform,
                         soup->materials.items[0]);
    }
    thud_shape_release(&compound);
    return added;
}

// The soup is in the collider's own frame, which `frame` takes to the body's.
static bool add_fitted(ShapeDraft *draft, Fit fit, Soup *soup, const Affine *frame) {
    thud_vec3 *points = soup->vertices.items;
    size_t count = soup->vertices.count;
    thud_aabb bounds = bounds_of_points(points, count);
    thud_vec3 centre = thud_scale(thud_add(bounds.min, bounds.max), 0.5F), size = thud_sub(bounds.max, bounds.min);
    ImplicitShape shape = {
        .kind = THUD_SHAPE_BOX,
        .size = {fmaxf(size.x, SHEET_THICKNESS), fmaxf(size.y, SHEET_THICKNESS), fmaxf(size.z, SHEET_THICKNESS)}};
    Affine placed = affine_after(*frame, affine_translation(dvec3_of(centre)));
    if (fit == FIT_SPHERE || fit == FIT_CAPSULE || fit == FIT_CYLINDER) {
        shape.kind = fit == FIT_SPHERE    ? THUD_SHAPE_SPHERE
                     : fit == FIT_CAPSULE ? THUD_SHAPE_CAPSULE
                                          : THUD_SHAPE_CYLINDER;
        placed = affine_after(placed, fit_round_shape(points, count, centre, &shape));
    } else if (fit != FIT_BOUNDS && fminf(size.x, fminf(size.y, size.z)) >= THUD_MIN_SIZE &&
               are_box_corners(points, count, centre, size)) {
        shape.size = size;
    } else if (fit != FIT_BOUNDS) {
        bool convex = fit != FIT_CONCAVE;
        if (!convex && !add_concave(draft, soup, frame, &convex)) return false;
        for (size_t i = 0; convex && i < count; i++) points[i] = affine_point(frame, points[i]);
        return !convex || add_hull(draft, points, count, soup->materials.items[0]);
    }
    return add_implicit(draft, &shape, &placed, soup->materials.items[0]);
}

static bool gather_collider(const Level *level, const Collider *collider, Affine to_frame, Soup *soup) {
    NodeRange hidden = collider->geometry;
    for (size_t i = hidden.count ? hidden.first : collider->node; i != NO_NODE;) {
        Affine matrix = affine_after(to_frame, selected_matrix(level->model, level->selected, i));
        if (!soup_add_node(soup, &level->model->nodes[i], &matrix, level->selected->hidden))
            return level_fail_memory(level);
        i = !hidden.count ? level->roles[i].next_piece : i + 1 < hidden.first + hidden.count ? i + 1 : NO_NODE;
    }
    return true;
}

static bool draft_collider(ShapeDraft *draft, const Collider *collider) {
    const Level *level = draft->level;
    draft->collider = collider;
    if (level->model->details[collider->node].vanishes) return true;
    if (!collider->fit) {
        Affine own = affine_after(selected_matrix(level->model, level->selected, collider->node),
                                  level->model->details[collider->node].rest);
        Affine matrix = affine_after(affine_after(draft->to_body, own), collider->turn);
        return add_implicit(draft, &collider->shape, &matrix, 0);
    }
    if (collider->fit == FIT_MESH && !needs_volume(draft->def))
        return gather_collider(level, collider, draft->to_body, &draft->soup);
    Affine own = affine_of_transform(level_frame(level, collider->node)), frame = affine_after(draft->to_body, own);
    Soup soup = {0};
    bool added = gather_collider(level, collider, affine_inverse(own), &soup) &&
                 (!soup.materials.count ||
                  add_fitted(draft, collider->fit == FIT_MESH ? FIT_CONCAVE : collider->fit, &soup, &frame));
    arena_release(&soup.arena);
    return added;
}

// Within the rounding of a float, as a node's matrix times its inverse is.
static bool is_in_place(thud_transform t, thud_vec3 far) {
    return thud_length(t.position) <= 1e-6F * (1 + thud_length(far)) &&
           thud_length(thud_xyz(t.rotation.x, t.rotation.y, t.rotation.z)) <= 1e-6F && t.scale.x == 1 &&
           t.scale.y == 1 && t.scale.z == 1;
}

// A body has one shape, so convex parts beside a mesh become triangles too.
static bool finish_draft(ShapeDraft *draft, thud_shape *shape) {
    thud_error cause;
    if (draft->soup.materials.count) {
        for (size_t i = 0; i < draft->parts.count; i++) {
            Affine matrix = affine_of_transform(draft->parts.items[i].transform);
            if (!soup_add_shape(&draft->soup, draft->parts.items[i].shape, &matrix, draft->parts.items[i].material))
                return level_fail_memory(draft->level);
        }
        thud_mesh_def mesh = soup_mesh(&draft->soup);
        *shape = thud_mesh_create(&mesh, draft_allocator(draft), &cause);
    } else if (draft->parts.count == 1 && is_in_place(draft->parts.items[0].transform, draft->def->position)) {
        *shape = thud_shape_retain(draft->parts.items[0].shape);
        if (!draft->def->material) draft->def->material = draft->parts.items[0].material;
    } else if (draft->parts.count) {
        *shape = thud_compound_create(draft->parts.items, draft->parts.count, draft_allocator(draft), &cause);
    } else {
        return true;
    }
    return shape->kind || fail_collider(draft, &cause);
}

bool build_collider_shape(Level *level, const Collider *first, thud_body_def *def, thud_shape *shape) {
    *shape = (thud_shape){0};
    bool endless = first && first->shape.kind == THUD_SHAPE_PLANE && thud_length(first->shape.size) == 0;
    if (endless && !first->next && def->type == THUD_STATIC && !def->sensor &&
        level->roles[first->node].owner == first->node) {
        def->rotation = thud_quat_multiply(def->rotation, affine_decompose(&first->turn).transform.rotation);
        if (first->material_id) def->material = first->material_id;
        *shape = thud_plane();
        return true;
    }
    ShapeDraft draft = {.level = level, .def = def};
    draft.to_body = affine_inverse(affine_of_transform((thud_transform){def->position, def->rotation, {1, 1, 1}}));
    bool built = true;
    for (const Collider *collider = first; built && collider; collider = collider->next) {
        size_t part = draft.parts.count, triangle = draft.soup.materials.count;
        if (collider->layers == first->layers && collider->mask == first->mask)
            built = draft_collider(&draft, collider);
        while (collider->material_id && part < draft.parts.count)
            draft.parts.items[part++].material = collider->material_id;
        while (collider->material_id && triangle < draft.soup.materials.count)
            draft.soup.materials.items[triangle++] = collider->material_id;
    }
    built = built && finish_draft(&draft, shape);
    for (size_t i = 0; i < draft.parts.count; i++) thud_shape_release(&draft.parts.items[i].shape);
    arena_release(&draft.arena);
    arena_release(&draft.soup.arena);
    return built;
}
