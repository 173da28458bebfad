#include "shapes/hull/hull.h"
#include "shapes/mesh/mesh.h"
#include "world/draw.h"

enum { HALF_RING_LINES = 12, PLANE_GRID_LINES = 10 };

// Metres each way of a plane that are drawn when no reach is given.
static const float PLANE_GRID_REACH = 20;

typedef struct MeshSketch {
    const thud_draw *draw;
    PlacedShape placed;
    uint32_t flags, colour;
} MeshSketch;

Aabb draw_region(const thud_draw *draw) {
    return draw->reach > 0 ? aabb_from_centre(draw->centre, v3_splat(min_f(draw->reach, 2 * PLANE_REACH)))
                           : aabb_from_centre(v3_splat(0), v3_splat(2 * PLANE_REACH));
}

void draw_line(const thud_draw *draw, Vec3 from, Vec3 to, uint32_t colour) {
    if (draw->reach > 0) {
        Vec3 along = v3_sub(to, from);
        float share = v3_dot(v3_sub(draw->centre, from), along) / max_f(v3_length_squared(along), FLT_MIN);
        if (v3_length(v3_sub(v3_lerp(from, to, clamp_f(share, 0, 1)), draw->centre)) > draw->reach) return;
    }
    draw->line(draw->context, from, to, colour);
}

void draw_mark(const thud_draw *draw, Vec3 point, uint32_t colour) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        Vec3 arm = v3_scale(v3(axis == 0, axis == 1, axis == 2), DRAW_MARK);
        draw_line(draw, v3_sub(point, arm), v3_add(point, arm), colour);
    }
}

void draw_arrow(const thud_draw *draw, Vec3 point, Vec3 direction, uint32_t colour) {
    draw_line(draw, point, v3_add_scaled(point, direction, DRAW_ARROW), colour);
}

static void draw_own_line(const thud_draw *draw, const Transform *place, Vec3 from, Vec3 to, uint32_t colour) {
    draw_line(draw, transform_point(place, from), transform_point(place, to), colour);
}

static Vec3 draw_corner(Aabb box, uint32_t bits) {
    return v3(bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y, bits & 4 ? box.max.z : box.min.z);
}

void draw_box(const thud_draw *draw, Aabb box, const Transform *place, uint32_t colour) {
    for (uint32_t corner = 0; corner < 8; corner++)
        for (uint32_t bit = 1; bit < 8; bit *= 2)
            if (!(corner & bit))
                draw_own_line(draw, place, draw_corner(box, corner), draw_corner(box, corner | bit), colour);
}

// From `centre + start`, by way of `centre + middle`, to the opposite side.
static void draw_half_ring(const thud_draw *draw, const Transform *place, Vec3 centre, Vec3 start, Vec3 middle,
                           uint32_t colour) {
    Vec3 last = v3_add(centre, start);
    for (uint32_t i = 1; i <= HALF_RING_LINES; i++) {
        float angle = THUD_PI * (float)i / HALF_RING_LINES;
        Vec3 next = v3_add_scaled(v3_add_scaled(centre, start, thud_cos(angle)), middle, thud_sin(angle));
        draw_own_line(draw, place, last, next, colour);
        last = next;
    }
}

static void draw_round(const thud_draw *draw, PlacedShape placed, uint32_t colour) {
    float radius = placed.shape->size.x / 2, half_length = shape_half_length(placed.shape);
    for (int end = -1; end <= 1; end += 2) {
        float side = (float)end * radius;
        Vec3 centre = v3(0, (float)end * half_length, 0), x = v3(side, 0, 0), y = v3(0, side, 0), z = v3(0, 0, side);
        draw_half_ring(draw, placed.transform, centre, x, y, colour);
        draw_half_ring(draw, placed.transform, centre, z, y, colour);
        draw_half_ring(draw, placed.transform, centre, x, z, colour);
        if (half_length == 0) continue;
        draw_half_ring(draw, placed.transform, centre, x, v3_negate(z), colour);
        draw_own_line(draw, placed.transform, v3_sub(x, centre), v3_add(x, centre), colour);
        draw_own_line(draw, placed.transform, v3_sub(z, centre), v3_add(z, centre), colour);
    }
}

static void draw_plane(const thud_draw *draw, const Transform *place, uint32_t colour) {
    Transform unscaled = {place->position, place->rotation, v3_splat(1)};
    float reach = draw->reach > 0 ? min_f(draw->reach, THUD_MAX_COORDINATE) : PLANE_GRID_REACH;
    float spacing = reach / PLANE_GRID_LINES;
    // In whole cells, so that the grid stands still as the camera moves.
    Vec3 middle = draw->reach > 0 ? inverse_transform_point(&unscaled, draw->centre) : v3_splat(0);
    float x = floorf(middle.x / spacing) * spacing, z = floorf(middle.z / spacing) * spacing;
    for (int i = -PLANE_GRID_LINES; i <= PLANE_GRID_LINES; i++) {
        float offset = (float)i * spacing;
        draw_own_line(draw, &unscaled, v3(x + offset, 0, z - reach), v3(x + offset, 0, z + reach), colour);
        draw_own_line(draw, &unscaled, v3(x - reach, 0, z + offset), v3(x + reach, 0, z + offset), colour);
    }
}

static bool draw_triangles(void *context, const TriangleBlock *block) {
    const MeshSketch *sketch = context;
    for (uint32_t slot = 0; slot < block->count; slot++) {
        Vec3 own[3], corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            own[k] = v3(block->corners[k][0][slot], block->corners[k][1][slot], block->corners[k][2][slot]);
            corners[k] = transform_point(sketch->placed.transform, own[k]);
        }
        Vec3 normal =
            transform_normal(sketch->placed.transform, v3_cross(v3_sub(own[1], own[0]), v3_sub(own[2], own[0])));
        if (sketch->flags & THUD_DRAW_NORMALS)
            draw_arrow(sketch->draw, v3_lerp(corners[0], v3_lerp(corners[1], corners[2], 0.5F), 2.0F / 3), normal,
                       DRAW_YELLOW);
        for (uint32_t k = 0; k < 3; k++) {
            if (sketch->flags & THUD_DRAW_SHAPES)
                draw_line(sketch->draw, corners[k], corners[(k + 1) % 3], sketch->colour);
            if (!(sketch->flags & THUD_DRAW_SMOOTH_NORMALS)) continue;
            Surface surface = shape_surface(sketch->placed, block->ids[slot], corners[k], normal, 0);
            draw_arrow(sketch->draw, corners[k], surface.smooth_normal, DRAW_CYAN);
        }
    }
    return true;
}

static void draw_convex(const thud_draw *draw, PlacedShape placed, uint32_t colour) {
    if (placed.shape->kind == THUD_SHAPE_BOX) {
        draw_box(draw, aabb_from_centre(v3_splat(0), v3_scale(placed.shape->size, 0.5F)), placed.transform, colour);
    } else if (placed.shape->kind == THUD_SHAPE_HULL) {
        const Hull *hull = shape_hull(placed.shape);
        for (uint32_t i = 0; i < hull->edge_count; i++)
            draw_own_line(draw, placed.transform, hull->vertices[hull->edges[i].from],
                          hull->vertices[hull->edges[i].to], colour);
    } else {
        draw_round(draw, placed, colour);
    }
}

void draw_placed(const thud_draw *draw, PlacedShape placed, uint32_t flags, uint32_t colour) {
    const Shape *shape = placed.shape;
    if (shape_has_triangles(shape)) {
        MeshSketch sketch = {draw, placed, flags, colour};
        Aabb region =
            draw->reach > 0 ? aabb_inverse_transformed(draw_region(draw), placed.transform) : shape->geometry->bounds;
        mesh_visit(shape->geometry->simd, shape_mesh(shape), region, draw_triangles, &sketch);
    } else if (!(flags & THUD_DRAW_SHAPES)) {
        return;
    } else if (shape->kind == THUD_SHAPE_PLANE) {
        draw_plane(draw, placed.transform, colour);
    } else if (shape->kind == THUD_SHAPE_COMPOUND) {
        const Compound *compound = shape_compound(shape);
        for (uint32_t i = 0; i < compound->count; i++) {
            Transform place = part_transform(&compound->parts[i], placed.transform);
            draw_convex(draw, (PlacedShape){&compound->parts[i].shape, &place}, colour);
        }
    } else {
        draw_convex(draw, placed, colour);
    }
}
