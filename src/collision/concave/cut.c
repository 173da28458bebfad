// Where to cut a piece: by the plane that leaves the least volume in the hulls of its two sides. A ring's first cut
// saves none, so a plane also gains by passing near the worst point, and by leaving short sides.
#include "collision/concave/pieces.h"

enum { MAX_SAMPLED = 256, CUTS_ALONG_AXIS = 5, FACE_CUTS = 10, SIDE_DIRECTIONS = 25 };
enum { MAX_CUTS = 3 * (CUTS_ALONG_AXIS + 1) + FACE_CUTS + 2 };
// Of the hull's volume: the cost of missing the worst point by the piece's whole length, and of a side as long as that.
static const float MISS_COST = 0.15F, LENGTH_COST = 0.1F;
// The same for a cut that is in the plane of no face, and so leaves slivers on a shape of flat sides.
static const float OFF_FACE_COST = 0.01F;

uint32_t clip_behind_cut(const Triangle *triangle, CutPlane plane, float on_plane, Vec3 kept[4]) {
    float heights[3];
    for (uint32_t k = 0; k < 3; k++) {
        heights[k] = height_over_cut(plane, triangle->corners[k]);
        if (fabsf(heights[k]) <= on_plane) heights[k] = 0;
    }
    if (min_f(heights[0], min_f(heights[1], heights[2])) >= 0) return 0;
    uint32_t count = 0;
    for (uint32_t k = 0; k < 3; k++) {
        float from = heights[k], to = heights[(k + 1) % 3];
        if (from <= 0) kept[count++] = triangle->corners[k];
        if (from != 0 && to != 0 && (from < 0) != (to < 0))
            kept[count++] = v3_lerp(triangle->corners[k], triangle->corners[(k + 1) % 3], from / (from - to));
    }
    return count;
}

// Enough of a piece to judge cuts by: all of its larger triangles, and an even share of the rest.
typedef struct CutSearch {
    Decomposer *decomposer;
    const Piece *piece;
    Triangle sample[2 * MAX_SAMPLED];
    uint32_t count;
    Vec3 directions[SIDE_DIRECTIONS];
    CutPlane cuts[MAX_CUTS];
    uint32_t cut_count, face_cuts; // those in the planes of faces come first
} CutSearch;

static Vec3 triangle_area(const Triangle *t) {
    return v3_cross(v3_sub(t->corners[1], t->corners[0]), v3_sub(t->corners[2], t->corners[0]));
}

static void sample_triangles(CutSearch *search) {
    const Triangle *triangles = search->piece->triangles.items;
    uint32_t count = search->piece->triangles.count, stride = count / MAX_SAMPLED + 1;
    float total = 0;
    for (uint32_t i = 0; i < count; i++) total += v3_length(triangle_area(&triangles[i]));
    search->count = 0;
    for (uint32_t i = 0; i < count && search->count < COUNT_OF(search->sample); i++) {
        // Not every stride-th, which could be one row of a regular mesh.
        bool picked = (i * 2654435761U >> 8) % stride == 0;
        if (picked || v3_length(triangle_area(&triangles[i])) * MAX_SAMPLED > 2 * total)
            search->sample[search->count++] = triangles[i];
    }
}

// To the corners, edges and faces of a cube and to some points between, stretched to suit the piece's box.
static void choose_directions(CutSearch *search) {
    static const Vec3 ways[SIDE_DIRECTIONS] = {
        {1, 0, 0},  {0, 1, 0},  {0, 0, 1},  {1, 1, 0},  {1, -1, 0}, {1, 0, 1},  {1, 0, -1}, {0, 1, 1},  {0, 1, -1},
        {1, 1, 1},  {1, 1, -1}, {1, -1, 1}, {-1, 1, 1}, {3, 1, 1},  {3, 1, -1}, {3, -1, 1}, {-3, 1, 1}, {1, 3, 1},
        {1, 3, -1}, {1, -3, 1}, {-1, 3, 1}, {1, 1, 3},  {1, 1, -3}, {1, -1, 3}, {-1, 1, 3}};
    for (uint32_t i = 0; i < SIDE_DIRECTIONS; i++) search->directions[i] = v3_div(ways[i], search->piece->hull.size);
}

static void add_cut(CutSearch *search, Vec3 normal, Vec3 through) {
    if (!v3_is_zero(normal)) search->cuts[search->cut_count++] = (CutPlane){normal, v3_dot(normal, through)};
}

// The planes of the faces that lie deepest in the hull, for their size.
static void add_face_cuts(CutSearch *search) {
    const Hull *hull = shape_hull(&search->piece->hull);
    float scores[COUNT_OF(search->sample)], tolerance = search->decomposer->tolerance;
    for (uint32_t i = 0; i < search->count; i++) {
        Vec3 area = triangle_area(&search->sample[i]), normal = v3_normalize(area);
        float low = 0, high = 0;
        for (uint32_t k = 0; k < hull->vertex_count; k++) {
            float height = v3_dot(normal, v3_sub(hull->vertices[k], search->sample[i].corners[0]));
            low = min_f(low, height);
            high = max_f(high, height);
        }
        float depth = min_f(-low, high);
        scores[i] = depth > tolerance / 2 ? v3_length(area) * sqrtf(depth) : 0;
    }
    while (search->cut_count < FACE_CUTS && search->count) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < search->count; i++) best = scores[i] > scores[best] ? i : best;
        if (scores[best] == 0) break;
        add_cut(search, v3_normalize(triangle_area(&search->sample[best])), search->sample[best].corners[0]);
        scores[best] = 0;
        for (uint32_t i = 0; i < search->count; i++) {
            float farthest = 0;
            for (uint32_t k = 0; k < 3; k++)
                farthest =
                    max_f(farthest,
                          fabsf(height_over_cut(search->cuts[search->cut_count - 1], search->sample[i].corners[k])));
            if (farthest < tolerance / 2) scores[i] = 0;
        }
    }
    search->face_cuts = search->cut_count;
}

// Through the worst point, straight across the hull's face there: these follow a bend that lies along no axis.
static void add_cuts_across_worst(CutSearch *search) {
    const Hull *hull = shape_hull(&search->piece->hull);
    Vec3 worst = search->piece->worst, normal = hull->faces[0].normal, longest = v3_splat(0);
    float nearest = -FLT_MAX;
    for (const HullFace *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        float height = v3_dot(face->normal, worst) - face->offset;
        if (height > nearest) normal = face->normal;
        nearest = max_f(nearest, height);
    }
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            Vec3 chord = v3_sub(hull->vertices[i], hull->vertices[k]);
            chord = v3_add_scaled(chord, normal, -v3_dot(chord, normal));
            if (v3_length_squared(chord) > v3_length_squared(longest)) longest = chord;
        }
    }
    add_cut(search, v3_normalize(longest), worst);
    add_cut(search, v3_normalize(v3_cross(longest, normal)), worst);
}

static void list_cuts(CutSearch *search) {
    Aabb box = search->piece->hull.geometry->bounds;
    search->cut_count = 0;
    add_face_cuts(search);
    add_cuts_across_worst(search);
    for (uint32_t axis = 0; axis < 3; axis++) {
        Vec3 normal = v3(axis == 0, axis == 1, axis == 2);
        add_cut(search, normal, search->piece->worst);
        for (uint32_t i = 1; i <= CUTS_ALONG_AXIS; i++)
            add_cut(search, normal, v3_lerp(box.min, box.max, (float)i / (CUTS_ALONG_AXIS + 1)));
    }
}

// The farthest points each way along each direction.
typedef struct Extremes {
    Vec3 points[2 * SIDE_DIRECTIONS];
    float heights[2 * SIDE_DIRECTIONS];
    Aabb box;
} Extremes;

static void include_extreme(Extremes *extremes, const Vec3 *directions, Vec3 point) {
    for (uint32_t i = 0; i < SIDE_DIRECTIONS; i++) {
        float height = v3_dot(directions[i], point);
        for (uint32_t at = i; at < 2 * SIDE_DIRECTIONS; at += SIDE_DIRECTIONS) {
            if (height > extremes->heights[at]) {
                extremes->heights[at] = height;
                extremes->points[at] = point;
            }
            height = -height;
        }
    }
    extremes->box = aabb_with_point(extremes->box, point);
}

// Estimates the volume of the hull of what is behind a plane, and writes its length. Negative if nothing is.
static float volume_behind(const CutSearch *search, CutPlane plane, float *length) {
    Extremes extremes;
    extremes.box = aabb_empty();
    for (uint32_t i = 0; i < 2 * SIDE_DIRECTIONS; i++) extremes.heights[i] = -FLT_MAX;
    float deepest = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        Vec3 kept[4];
        for (uint32_t k = clip_behind_cut(&search->sample[i], plane, search->decomposer->on_plane, kept); k-- > 0;) {
            include_extreme(&extremes, search->directions, kept[k]);
            deepest = min_f(deepest, height_over_cut(plane, kept[k]));
        }
    }
    if (deepest > -search->decomposer->tolerance / 4) return -1;
    *length = 2 * v3_length(aabb_half(extremes.box));
    return hull_volume_of(search->decomposer, extremes.points, 2 * SIDE_DIRECTIONS);
}

bool choose_cut(Decomposer *decomposer, const Piece *piece, CutPlane *cut) {
    CutSearch search;
    search.decomposer = decomposer;
    search.piece = piece;
    sample_triangles(&search);
    choose_directions(&search);
    list_cuts(&search);
    float volume = (float)shape_hull(&piece->hull)->moments.volume, length = v3_length(piece->hull.size),
          least = FLT_MAX;
    for (uint32_t i = 0; i < search.cut_count; i++) {
        CutPlane plane = search.cuts[i];
        float lengths[2] = {0, 0}, behind = volume_behind(&search, plane, &lengths[0]);
        float front =
            behind < 0 ? -1 : volume_behind(&search, (CutPlane){v3_negate(plane.normal), -plane.offset}, &lengths[1]);
        if (front < 0) continue;
        float cost =
            (behind + front) / volume + (i < search.face_cuts ? 0 : OFF_FACE_COST) +
            (MISS_COST * fabsf(height_over_cut(plane, piece->worst)) + LENGTH_COST * max_f(lengths[0], lengths[1])) /
                length;
        if (cost < least) *cut = plane;
        least = min_f(least, cost);
    }
    return least < FLT_MAX;
}
