// Ear clipping. An ear is a corner whose triangle no edge enters, and round which the outline winds. Cutting it off
// lowers the winding number there and nowhere else, so an ear never covers what the polygon doesn't. An outline that
// touches itself can still run out of ears. It is then cut again, moved a little in or out so that it no longer
// touches.
#include "model/triangulate.h"

#include "model/affine.h"

#include <math.h>

// Each search for new ears takes quadratic time. A sound polygon needs few, and one that crosses itself has no right
// cut.
enum { MAX_EAR_SEARCHES = 4 };
// How far an outline is moved, as a fraction of its largest coordinate: more than an exporter's rounding.
static const double OUTLINE_OFFSET = 1e-5;

static DVec3 area_vector(const PolygonCorner *a, const PolygonCorner *b, const PolygonCorner *c) {
    DVec3 origin = dvec3_of(a->position);
    return dvec3_cross(dvec3_sub(dvec3_of(b->position), origin), dvec3_sub(dvec3_of(c->position), origin));
}

static void set_triangle(uint32_t *triangle, uint32_t a, uint32_t b, uint32_t c) {
    triangle[0] = a;
    triangle[1] = b;
    triangle[2] = c;
}

// The diagonal from the first corner serves, unless its two triangles face apart and the other's do less so.
static void cut_quad(const PolygonCorner *c, uint32_t (*triangles)[3]) {
    double first = dvec3_dot(area_vector(c, c + 1, c + 2), area_vector(c, c + 2, c + 3));
    double second = dvec3_dot(area_vector(c + 1, c + 2, c + 3), area_vector(c + 1, c + 3, c));
    uint32_t start = first <= 0 && second > first;
    set_triangle(triangles[0], start, start + 1, start + 2);
    set_triangle(triangles[1], start, start + 2, (start + 3) % 4);
}

// Projects along Newell's normal onto the nearest coordinate plane, so that the outline runs anticlockwise.
static void flatten_polygon(PolygonCorner *corners, uint32_t count) {
    DVec3 sum = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++) sum = dvec3_add(sum, area_vector(corners, corners + i - 1, corners + i));
    const double normal[3] = {sum.x, sum.y, sum.z};
    int w = fabs(sum.x) > fabs(sum.y) ? 0 : 1;
    if (fabs(sum.z) > fabs(normal[w])) w = 2;
    int u = (w + (normal[w] < 0 ? 2 : 1)) % 3, v = 3 - w - u;
    for (uint32_t i = 0; i < count; i++) {
        DVec3 offset = dvec3_sub(dvec3_of(corners[i].position), dvec3_of(corners[0].position));
        const double p[3] = {offset.x, offset.y, offset.z};
        double depth = normal[w] != 0 ? p[w] / normal[w] : 0;
        corners[i].x = p[u] - depth * normal[u];
        corners[i].y = p[v] - depth * normal[v];
        corners[i].before = (i + count - 1) % count;
        corners[i].after = (i + 1) % count;
    }
}

// Twice the signed area: positive if `c` lies to the left of the line from `a` to `b`.
static double side_of(const PolygonCorner *a, const PolygonCorner *b, const PolygonCorner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const PolygonCorner *corners, uint32_t i) {
    return side_of(corners + corners[i].before, corners + i, corners + corners[i].after);
}

static DVec3 direction_between(const PolygonCorner *a, const PolygonCorner *b) {
    double x = b->x - a->x, y = b->y - a->y, length = sqrt(x * x + y * y);
    return (DVec3){length > 0 ? x / length : 0, length > 0 ? y / length : 0, 0};
}

// Moves each corner inwards along its bisector. The end of a slit goes straight on.
static void offset_outline(PolygonCorner *corners, uint32_t count, double distance) {
    PolygonCorner first = corners[0], before = corners[count - 1];
    for (uint32_t i = 0; i < count; i++) {
        DVec3 in = direction_between(&before, corners + i),
              out = direction_between(corners + i, i + 1 < count ? corners + i + 1 : &first);
        DVec3 along = dvec3_add(in, out), inwards = dvec3_dot(along, along) > 1e-6 ? (DVec3){-along.y, along.x, 0} : in;
        double length = sqrt(dvec3_dot(inwards, inwards));
        before = corners[i];
        if (length == 0) continue;
        corners[i].x += distance * inwards.x / length;
        corners[i].y += distance * inwards.y / length;
    }
}

static bool is_strictly_convex(const PolygonCorner *corners, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!(turn_at(corners, i) > 0) || (i >= 2 && !(side_of(corners, corners + i - 1, corners + i) > 0)))
            return false;
    return true;
}

// By separating axes. To touch is not to enter.
static bool edge_enters(const PolygonCorner *p, const PolygonCorner *q, const PolygonCorner *const triangle[3]) {
    bool left = false, right = false;
    for (int i = 0; i < 3; i++) {
        const PolygonCorner *a = triangle[i], *b = triangle[(i + 1) % 3];
        if (side_of(a, b, p) <= 0 && side_of(a, b, q) <= 0) return false;
        left |= side_of(p, q, a) > 0;
        right |= side_of(p, q, a) < 0;
    }
    return left && right;
}

static bool is_ear(const PolygonCorner *corners, uint32_t tip) {
    if (!(turn_at(corners, tip) > 0)) return false;
    const PolygonCorner *const t[3] = {corners + corners[tip].before, corners + tip, corners + corners[tip].after};
    PolygonCorner centre = {.x = (t[0]->x + t[1]->x + t[2]->x) / 3, .y = (t[0]->y + t[1]->y + t[2]->y) / 3};
    int winding = 0;
    const PolygonCorner *p = t[1];
    do {
        const PolygonCorner *q = corners + p->after;
        if (edge_enters(p, q, t)) return false;
        if (p->y <= centre.y && q->y > centre.y) winding += side_of(p, q, &centre) > 0;
        if (p->y > centre.y && q->y <= centre.y) winding -= side_of(p, q, &centre) < 0;
        p = q;
    } while (p != t[1]);
    return winding > 0;
}

static void find_ears(PolygonCorner *corners, uint32_t start, uint32_t left) {
    for (uint32_t i = start; left--; i = corners[i].after) corners[i].is_ear = is_ear(corners, i);
}

// The next ear or, for want of one, the corner whose loss changes least.
static uint32_t next_tip(const PolygonCorner *corners, uint32_t start, uint32_t left) {
    uint32_t flattest = start;
    for (uint32_t i = start; left--; i = corners[i].after) {
        if (corners[i].is_ear) return i;
        if (fabs(turn_at(corners, i)) < fabs(turn_at(corners, flattest))) flattest = i;
    }
    return flattest;
}

static void clip_ears(PolygonCorner *corners, uint32_t count, uint32_t (*triangles)[3]) {
    uint32_t start = 1, searches = 0;
    find_ears(corners, start, count);
    for (uint32_t left = count; left >= 3; left--) {
        uint32_t tip = next_tip(corners, start, left);
        if (!corners[tip].is_ear && turn_at(corners, tip) != 0 && searches++ < MAX_EAR_SEARCHES) {
            find_ears(corners, start, left);
            tip = next_tip(corners, start, left);
        }
        uint32_t before = corners[tip].before, after = corners[tip].after;
        set_triangle(*triangles++, before, tip, after);
        corners[before].after = after;
        corners[after].before = before;
        find_ears(corners, before, 2);
        start = corners[after].after; // passing a corner over avoids a fan of slivers
    }
}

// Gives twice the area of the triangles that are turned over, which is zero for a right cut.
static double cut_offset_outline(PolygonCorner *corners, uint32_t count, double distance, uint32_t (*triangles)[3]) {
    flatten_polygon(corners, count);
    if (distance != 0) offset_outline(corners, count, distance);
    clip_ears(corners, count, triangles);
    flatten_polygon(corners, count);
    double wrong = 0;
    for (uint32_t i = 0; i < count - 2; i++)
        wrong -= fmin(0, side_of(corners + triangles[i][0], corners + triangles[i][1], corners + triangles[i][2]));
    return wrong;
}

static void cut_concave(PolygonCorner *corners, uint32_t count, uint32_t (*triangles)[3]) {
    double reach = 0, least = HUGE_VAL, best = 0;
    for (uint32_t i = 0; i < count; i++) reach = fmax(reach, (double)thud_length(corners[i].position));
    const double distances[] = {0, OUTLINE_OFFSET * reach, -OUTLINE_OFFSET * reach};
    for (size_t i = 0; i < LENGTH_OF(distances); i++) {
        double wrong = cut_offset_outline(corners, count, distances[i], triangles);
        if (wrong == 0) return;
        if (wrong < least) best = distances[i];
        least = fmin(least, wrong);
    }
    cut_offset_outline(corners, count, best, triangles);
}

void triangulate(PolygonCorner *corners, uint32_t count, uint32_t (*triangles)[3]) {
    if (count > 4) flatten_polygon(corners, count);
    if (count == 4)
        cut_quad(corners, triangles);
    else if (count > 4 && !is_strictly_convex(corners, count))
        cut_concave(corners, count, triangles);
    else
        for (uint32_t i = 2; i < count; i++) set_triangle(triangles[i - 2], 0, i - 1, i);
}
