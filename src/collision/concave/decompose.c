// Approximate convex decomposition. The piece whose hull stands out most from the solid is cut in two by a plane, again
// and again, and then neighbours are joined where their hull is still within the tolerance. The triangles themselves
// are cut, so flat sides stay exact (as in Wei, Liu, Ling and Su's CoACD, 2022).
#include "base/error.h"
#include "base/float_mode.h"
#include "collision/concave/pieces.h"

// Of the diagonal of the mesh's box.
static const float DEFAULT_TOLERANCE = 0.01F;
// Of the lines through a mesh: if more cross it an odd number of times, it is open.
static const float MAX_OPEN_FRACTION = 0.08F;
// Two pieces are not worth trying to join if their hull is this much larger than they are.
static const float MAX_JOINED_GROWTH = 1.25F;

thud_concave_def thud_concave_defaults(void) { return (thud_concave_def){.max_parts = 32, .tag = DEF_TAG}; }

#define KEEP(decomposer, array, item) \
    ((decomposer)->out_of_memory |= !ARRAY_PUSH(&(decomposer)->allocator, array, item))

static void release_piece(Decomposer *decomposer, Piece *piece) {
    ARRAY_RELEASE(&decomposer->allocator, piece->triangles);
    ARRAY_RELEASE(&decomposer->allocator, piece->planes);
    ARRAY_RELEASE(&decomposer->allocator, piece->corners);
    thud_shape_release(&piece->hull);
}

// Gives false if it has no hull.
static bool finish_piece(Decomposer *decomposer, Piece *piece) {
    decomposer->points.count = 0;
    for (uint32_t i = 0; i < 3 * piece->triangles.count; i++)
        KEEP(decomposer, decomposer->points, piece->triangles.items[i / 3].corners[i % 3]);
    for (uint32_t i = 0; i < piece->corners.count; i++) KEEP(decomposer, decomposer->points, piece->corners.items[i]);
    if (!decomposer->out_of_memory) piece->hull = simplified_hull(decomposer);
    if (piece->hull.geometry) measure_concavity(decomposer, piece, FLT_MAX);
    return piece->hull.geometry;
}

// The point that is `depth` behind each of three planes. `volume` is the triple product of their normals.
static Vec3 point_behind_planes(const CutPlane three[3], float volume, float depth) {
    Vec3 sum = v3_splat(0);
    for (uint32_t k = 0; k < 3; k++)
        sum =
            v3_add_scaled(sum, v3_cross(three[(k + 1) % 3].normal, three[(k + 2) % 3].normal), three[k].offset - depth);
    return v3_scale(sum, 1 / volume);
}

// Where the new cut meets two earlier ones within the solid, the piece has a corner that no triangle gives. A cut may
// run along a face, so the solid is looked for just inside the corner.
static void add_inner_corners(Decomposer *decomposer, Piece *piece, CutPlane cut) {
    const CutPlane *planes = piece->planes.items;
    float depth = 100 * decomposer->on_plane;
    for (uint32_t i = 0; i < piece->planes.count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const CutPlane three[] = {cut, planes[i], planes[j]};
            float volume = v3_dot(cut.normal, v3_cross(planes[i].normal, planes[j].normal));
            if (fabsf(volume) < 0.01F) continue;
            Vec3 corner = point_behind_planes(three, volume, 0);
            bool in_cell = true;
            for (uint32_t k = 0; k < piece->planes.count; k++) in_cell &= height_over_cut(planes[k], corner) <= depth;
            if (in_cell && distance_from_solid(decomposer, point_behind_planes(three, volume, depth)) <= 0)
                KEEP(decomposer, piece->corners, corner);
        }
    }
}

static bool cut_behind(Decomposer *decomposer, const Piece *whole, CutPlane cut, Piece *piece) {
    for (uint32_t i = 0; i < whole->triangles.count; i++) {
        Vec3 kept[4];
        uint32_t count = clip_behind_cut(&whole->triangles.items[i], cut, decomposer->on_plane, kept);
        for (uint32_t k = 2; k < count; k++)
            KEEP(decomposer, piece->triangles, ((Triangle){{kept[0], kept[k - 1], kept[k]}}));
    }
    for (uint32_t i = 0; i < whole->corners.count; i++)
        if (height_over_cut(cut, whole->corners.items[i]) <= decomposer->on_plane)
            KEEP(decomposer, piece->corners, whole->corners.items[i]);
    for (uint32_t i = 0; i < whole->planes.count; i++) KEEP(decomposer, piece->planes, whole->planes.items[i]);
    add_inner_corners(decomposer, piece, cut);
    KEEP(decomposer, piece->planes, cut);
    return finish_piece(decomposer, piece);
}

static void cut_pieces(Decomposer *decomposer, uint32_t max_parts) {
    Piece *pieces = decomposer->pieces.items;
    while (decomposer->pieces.count < max_parts && !decomposer->out_of_memory) {
        Piece *worst = pieces, halves[2] = {0};
        for (uint32_t i = 1; i < decomposer->pieces.count; i++)
            worst = pieces[i].concavity > worst->concavity ? &pieces[i] : worst;
        if (worst->concavity <= decomposer->tolerance) return;
        CutPlane cut = {{0, 0, 0}, 0};
        if (choose_cut(decomposer, worst, &cut) && cut_behind(decomposer, worst, cut, &halves[0]) &&
            cut_behind(decomposer, worst, (CutPlane){v3_negate(cut.normal), -cut.offset}, &halves[1])) {
            release_piece(decomposer, worst);
            *worst = halves[0];
            pieces[decomposer->pieces.count++] = halves[1];
        } else {
            release_piece(decomposer, &halves[0]);
            release_piece(decomposer, &halves[1]);
            worst->concavity = 0;
        }
    }
}

// On success `first` is the whole, and keeps only its hull up to date.
static bool try_to_join(Decomposer *decomposer, Piece *first, const Piece *second) {
    const Hull *a = shape_hull(&first->hull), *b = shape_hull(&second->hull);
    Aabb near = aabb_expanded(a->geometry.bounds, decomposer->tolerance);
    if (max_f(first->concavity, second->concavity) > decomposer->tolerance ||
        !aabb_overlaps(&near, &b->geometry.bounds))
        return false;
    decomposer->points.count = 0;
    for (uint32_t i = 0; i < a->vertex_count; i++) KEEP(decomposer, decomposer->points, a->vertices[i]);
    for (uint32_t i = 0; i < b->vertex_count; i++) KEEP(decomposer, decomposer->points, b->vertices[i]);
    float volume = hull_volume_of(decomposer, decomposer->points.items, decomposer->points.count);
    if (decomposer->out_of_memory || volume > MAX_JOINED_GROWTH * (float)(a->moments.volume + b->moments.volume))
        return false;
    Piece joined = {.hull = simplified_hull(decomposer)};
    if (!joined.hull.geometry) return false;
    measure_concavity(decomposer, &joined, decomposer->tolerance);
    bool fits = joined.concavity <= decomposer->tolerance;
    if (fits) SWAP(Shape, joined.hull, first->hull);
    thud_shape_release(&joined.hull);
    return fits;
}

static void join_pieces(Decomposer *decomposer) {
    Piece *pieces = decomposer->pieces.items;
    for (uint32_t i = 0; i < decomposer->pieces.count; i++) {
        for (uint32_t k = i + 1; k < decomposer->pieces.count && !decomposer->out_of_memory; k++) {
            if (!try_to_join(decomposer, &pieces[i], &pieces[k])) continue;
            release_piece(decomposer, &pieces[k]);
            pieces[k] = pieces[--decomposer->pieces.count];
            k = i;
        }
    }
}

static Shape compound_of_pieces(Decomposer *decomposer, thud_error *error) {
    ARRAY(thud_part) parts = {0};
    for (uint32_t i = 0; i < decomposer->pieces.count; i++)
        KEEP(decomposer, parts, ((thud_part){decomposer->pieces.items[i].hull, transform_identity(), 0}));
    Shape compound = {0};
    if (!decomposer->out_of_memory)
        compound = thud_compound_create(parts.items, parts.count, &decomposer->allocator.hooks, error);
    ARRAY_RELEASE(&decomposer->allocator, parts);
    return compound;
}

// Gives false, with the error filled in unless memory ran out, if there is no solid.
static bool start_pieces(Decomposer *decomposer, const thud_concave_def *def, thud_error *error) {
    Aabb bounds = decomposer->surface.geometry->bounds;
    float diagonal = v3_length(decomposer->surface.size);
    decomposer->tolerance = def->tolerance > 0 ? def->tolerance : DEFAULT_TOLERANCE * diagonal;
    decomposer->on_plane =
        4 * FLT_EPSILON * v3_length(v3_max(v3_abs(bounds.min), v3_abs(bounds.max))) + 1e-5F * diagonal;
    decomposer->out_of_memory = !ARRAY_RESERVE(&decomposer->allocator, decomposer->pieces, def->max_parts);
    Piece *whole = decomposer->pieces.items;
    if (!whole) return false;
    decomposer->pieces.count = 1;
    *whole = (Piece){0};
    for (size_t i = 0; i < def->triangle_count; i++) {
        Triangle triangle;
        for (size_t k = 0; k < 3; k++)
            triangle.corners[k] = def->vertices[def->indices ? def->indices[3 * i + k] : 3 * i + k];
        // One with no area may lie beyond the mesh.
        Aabb box =
            aabb_with_point(aabb_with_point((Aabb){triangle.corners[0], triangle.corners[0]}, triangle.corners[1]),
                            triangle.corners[2]);
        if (aabb_contains(&bounds, &box)) KEEP(decomposer, whole->triangles, triangle);
    }
    float voxel = 0.7F * min_f(decomposer->tolerance, 2 * DEFAULT_TOLERANCE * diagonal);
    decomposer->out_of_memory |= !voxels_build(&decomposer->voxels, &decomposer->allocator, whole->triangles.items,
                                               whole->triangles.count, bounds, voxel);
    if (decomposer->out_of_memory) return false;
    if (decomposer->voxels.open_fraction > MAX_OPEN_FRACTION)
        return refuse(error, THUD_ERROR_ARGUMENT,
                      "triangles make an open mesh, which has no inside: close its holes or give it thickness, or use "
                      "a hull, or a mesh on a static body");
    return finish_piece(decomposer, whole) || decomposer->out_of_memory ||
           refuse(error, THUD_ERROR_ARGUMENT, "triangles enclose no volume: give them some thickness");
}

static bool check_concave_def(const thud_concave_def *def, thud_error *error) {
    if (!check_given(def, "def", error) || !check_tag(def->tag, "thud_concave_defaults", error) ||
        !check_range(def->tolerance, 0, THUD_MAX_COORDINATE, "tolerance", error))
        return false;
    if (def->max_parts >= 1 && def->max_parts <= THUD_MAX_CONCAVE_PARTS) return true;
    return refuse(error, def->max_parts ? THUD_ERROR_LIMIT : THUD_ERROR_ARGUMENT,
                  "max_parts is %lu, but must be from 1 to %d", (unsigned long)def->max_parts, THUD_MAX_CONCAVE_PARTS);
}

Shape thud_concave_create(const thud_concave_def *def, const thud_allocator *allocator, thud_error *error) {
    Shape compound = {0};
    if (!check_concave_def(def, error)) return compound;
    thud_mesh_def mesh = thud_mesh_defaults();
    mesh.vertices = def->vertices;
    mesh.vertex_count = def->vertex_count;
    mesh.indices = def->indices;
    mesh.triangle_count = def->triangle_count;
    mesh.crease_angle = 0;
    Decomposer decomposer = {.surface = thud_mesh_create(&mesh, allocator, error)};
    if (!decomposer.surface.geometry) return compound;
    decomposer.allocator = allocator_from(allocator);
    FloatMode mode = float_mode_enter();
    if (start_pieces(&decomposer, def, error) && !decomposer.out_of_memory) {
        cut_pieces(&decomposer, def->max_parts);
        join_pieces(&decomposer);
        compound = compound_of_pieces(&decomposer, error);
    }
    float_mode_leave(mode);
    if (decomposer.out_of_memory) refuse_memory(error, "the convex decomposition");
    for (uint32_t i = 0; i < decomposer.pieces.count; i++) release_piece(&decomposer, &decomposer.pieces.items[i]);
    ARRAY_RELEASE(&decomposer.allocator, decomposer.pieces);
    ARRAY_RELEASE(&decomposer.allocator, decomposer.points);
    ARRAY_RELEASE(&decomposer.allocator, decomposer.voxels.cells);
    thud_shape_release(&decomposer.surface);
    return compound;
}
