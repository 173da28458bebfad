#include "shapes/mesh/mesh.h"
#include "shapes/type.h"
#include "world/draw.h"

enum { PLANE_GRID_LINES = 10 };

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
        float fraction = v3_dot(v3_sub(draw->centre, from), along) / max_f(v3_length_squared(along), FLT_MIN);
        if (v3_length(v3_sub(v3_lerp(from, to, clamp_f(fraction, 0, 1)), draw->centre)) > draw->reach) return;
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

static void draw_own_line(const thud_draw *draw, const Transform *transform, Vec3 from, Vec3 to, uint32_t colour) {
    draw_line(draw, transform_point(transform, from), transform_point(transform, to), colour);
}

typedef struct WireframePen {
    const thud_draw *draw;
    const Transform *transform;
    uint32_t colour;
} WireframePen;

static void draw_wire(const void *context, Vec3 from, Vec3 to) {
    const WireframePen *pen = context;
    draw_own_line(pen->draw, pen->transform, from, to, pen->colour);
}

void draw_box(const thud_draw *draw, Aabb box, const Transform *transform, uint32_t colour) {
    emit_box_edges(&(LineSink){draw_wire, &(WireframePen){draw, transform, colour}}, box);
}

static void draw_plane(const thud_draw *draw, const Transform *transform, uint32_t colour) {
    Transform unscaled = {transform->position, transform->rotation, v3_splat(1)};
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
    shape_type(placed.shape)
        ->wireframe(placed.shape, &(LineSink){draw_wire, &(WireframePen){draw, placed.transform, colour}});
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
            Transform transform = part_transform(&compound->parts[i], placed.transform);
            draw_convex(draw, (PlacedShape){&compound->parts[i].shape, &transform}, colour);
        }
    } else {
        draw_convex(draw, placed, colour);
    }
}
