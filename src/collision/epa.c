// The depth of overlap of convex cores, by an expanding polytope (van den Bergen, 2001).
#include "collision/gjk.h"

enum { POLYTOPE_CORNERS = 96, POLYTOPE_FACETS = 2 * POLYTOPE_CORNERS, POLYTOPE_RIM = 3 * POLYTOPE_FACETS };

typedef struct PolytopeFacet {
    DVec3 normal;
    double distance;
    uint8_t corners[3];
} PolytopeFacet;

typedef struct Polytope {
    Extreme corners[POLYTOPE_CORNERS];
    PolytopeFacet facets[POLYTOPE_FACETS];
    uint32_t corner_count, facet_count;
} Polytope;

typedef struct PolytopeRim {
    uint8_t edges[POLYTOPE_RIM][2];
    uint32_t count;
} PolytopeRim;

static DVec3 square_to_simplex(const Simplex *s) {
    if (s->count == 1) return (DVec3){0, 1, 0};
    DVec3 along = d3_sub(s->corners[1].point, s->corners[0].point);
    if (s->count == 3) return d3_normalize(d3_cross(along, d3_sub(s->corners[2].point, s->corners[0].point)));
    return d3_normalize(d3_cross(along, fabs(along.x) > fabs(along.z) ? (DVec3){0, 0, 1} : (DVec3){1, 0, 0}));
}

static void add_facet(Polytope *p, uint8_t a, uint8_t b, uint8_t c) {
    DVec3 first = p->corners[a].point;
    DVec3 normal = d3_normalize(d3_cross(d3_sub(p->corners[b].point, first), d3_sub(p->corners[c].point, first)));
    double distance = d3_length_squared(normal) > 0 ? d3_dot(normal, first) : DBL_MAX;
    p->facets[p->facet_count++] = (PolytopeFacet){normal, distance, {a, b, c}};
}

static void start_polytope(Polytope *p, const Simplex *s) {
    bool inside_out = d3_dot(square_to_simplex(&(Simplex){{s->corners[0], s->corners[1], s->corners[2]}, {0}, 3}),
                             d3_sub(s->corners[3].point, s->corners[0].point)) > 0;
    memcpy(p->corners, s->corners, sizeof s->corners);
    if (inside_out) p->corners[0] = s->corners[1], p->corners[1] = s->corners[0];
    p->corner_count = 4, p->facet_count = 0;
    add_facet(p, 0, 1, 2);
    add_facet(p, 1, 0, 3);
    add_facet(p, 2, 1, 3);
    add_facet(p, 0, 2, 3);
}

// An edge that two removed facets share is not on the rim.
static void toggle_rim_edge(PolytopeRim *rim, uint8_t from, uint8_t to) {
    for (uint32_t i = 0; i < rim->count; i++) {
        if (rim->edges[i][0] != to || rim->edges[i][1] != from) continue;
        memmove(rim->edges[i], rim->edges[--rim->count], sizeof rim->edges[i]);
        return;
    }
    rim->edges[rim->count][0] = from, rim->edges[rim->count++][1] = to;
}

static bool facet_sees(const PolytopeFacet *facet, DVec3 point, double resolution) {
    return d3_dot(facet->normal, point) - facet->distance > resolution / 1024;
}

// Gives false, and changes nothing, if there is no room.
static bool expand_polytope(Polytope *p, Extreme corner, double resolution) {
    PolytopeRim rim;
    uint32_t kept = 0;
    rim.count = 0;
    for (uint32_t i = 0; i < p->facet_count; i++) {
        const PolytopeFacet *facet = &p->facets[i];
        bool seen = facet_sees(facet, corner.point, resolution);
        kept += !seen;
        for (int k = 0; seen && k < 3; k++) toggle_rim_edge(&rim, facet->corners[k], facet->corners[(k + 1) % 3]);
    }
    if (p->corner_count == POLYTOPE_CORNERS || kept + rim.count > POLYTOPE_FACETS || kept == 0) return false;

    kept = 0;
    for (uint32_t i = 0; i < p->facet_count; i++)
        if (!facet_sees(&p->facets[i], corner.point, resolution)) p->facets[kept++] = p->facets[i];
    p->facet_count = kept;
    p->corners[p->corner_count] = corner;
    for (uint32_t i = 0; i < rim.count; i++) add_facet(p, rim.edges[i][0], rim.edges[i][1], (uint8_t)p->corner_count);
    p->corner_count++;
    return true;
}

static const PolytopeFacet *nearest_facet(const Polytope *p) {
    const PolytopeFacet *nearest = p->facets;
    for (uint32_t i = 1; i < p->facet_count; i++)
        if (p->facets[i].distance < nearest->distance) nearest = &p->facets[i];
    return nearest;
}

// A flat side is made of several facets, and only one of them holds the nearest point.
static DVec3 deepest_on_a(const Polytope *p, double resolution) {
    double level = nearest_facet(p)->distance + resolution, least = DBL_MAX;
    DVec3 on_a = p->corners[0].on_a;
    for (uint32_t i = 0; i < p->facet_count; i++) {
        const uint8_t *corners = p->facets[i].corners;
        if (p->facets[i].distance > level) continue;
        Simplex facet = {{p->corners[corners[0]], p->corners[corners[1]], p->corners[corners[2]]}, {0}, 3};
        double square = d3_length_squared(simplex_reduce(&facet));
        if (square < least) least = square, on_a = simplex_on_a(&facet);
    }
    return on_a;
}

CoreGap core_penetration(const CorePair *pair, Simplex *simplex) {
    CoreGap best = {simplex_on_a(simplex), {0, 1, 0}, -DBL_MAX};
    while (simplex->count < 4) {
        DVec3 normal = square_to_simplex(simplex);
        Extreme corner = pair_extreme(pair, normal);
        if (d3_dot(corner.point, normal) <= 2 * pair->resolution) return (CoreGap){best.on_a, normal, 0};
        simplex->corners[simplex->count++] = corner;
    }

    Polytope polytope;
    start_polytope(&polytope, simplex);
    for (;;) {
        const PolytopeFacet *facet = nearest_facet(&polytope);
        if (facet->distance == DBL_MAX) return (CoreGap){best.on_a, best.normal, 0};
        // Each support is a true way out, so the shortest yet is a safe answer whenever the search ends.
        Extreme corner = pair_extreme(pair, facet->normal);
        double depth = d3_dot(corner.point, facet->normal);
        if (-depth >= best.distance) best.normal = facet->normal, best.distance = -depth;
        if (depth - facet->distance <= pair->resolution || !expand_polytope(&polytope, corner, pair->resolution)) break;
    }
    best.on_a = deepest_on_a(&polytope, pair->resolution);
    return best;
}
