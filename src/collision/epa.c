// The depth of overlap of convex cores, by an expanding polytope (van den Bergen, 2001).
#include "collision/gjk.h"

enum { POLYTOPE_CORNERS = 96, POLYTOPE_FACES = 2 * POLYTOPE_CORNERS, HORIZON_EDGES = 3 * POLYTOPE_FACES };

typedef struct PolytopeFace {
    DVec3 normal;
    double distance;
    uint8_t corners[3];
} PolytopeFace;

typedef struct Polytope {
    GjkVertex corners[POLYTOPE_CORNERS];
    PolytopeFace faces[POLYTOPE_FACES];
    uint32_t corner_count, face_count;
} Polytope;

typedef struct Horizon {
    uint8_t edges[HORIZON_EDGES][2];
    uint32_t count;
} Horizon;

static DVec3 perpendicular_to_simplex(const Simplex *s) {
    if (s->count == 1) return (DVec3){0, -1, 0};
    DVec3 along = d3_sub(s->vertices[1].point, s->vertices[0].point);
    if (s->count == 3) return d3_normalize(d3_cross(along, d3_sub(s->vertices[2].point, s->vertices[0].point)));
    return d3_normalize(d3_cross(along, fabs(along.x) > fabs(along.z) ? (DVec3){0, 0, 1} : (DVec3){1, 0, 0}));
}

static void add_polytope_face(Polytope *p, uint8_t a, uint8_t b, uint8_t c) {
    DVec3 first = p->corners[a].point;
    DVec3 normal = d3_normalize(d3_cross(d3_sub(p->corners[b].point, first), d3_sub(p->corners[c].point, first)));
    double distance = d3_length_squared(normal) > 0 ? d3_dot(normal, first) : DBL_MAX;
    p->faces[p->face_count++] = (PolytopeFace){normal, distance, {a, b, c}};
}

static void start_polytope(Polytope *p, const Simplex *s) {
    bool inside_out =
        d3_dot(perpendicular_to_simplex(&(Simplex){{s->vertices[0], s->vertices[1], s->vertices[2]}, {0}, 3}),
               d3_sub(s->vertices[3].point, s->vertices[0].point)) > 0;
    memcpy(p->corners, s->vertices, sizeof s->vertices);
    if (inside_out) {
        p->corners[0] = s->vertices[1];
        p->corners[1] = s->vertices[0];
    }
    p->corner_count = 4;
    p->face_count = 0;
    add_polytope_face(p, 0, 1, 2);
    add_polytope_face(p, 1, 0, 3);
    add_polytope_face(p, 2, 1, 3);
    add_polytope_face(p, 0, 2, 3);
}

// An edge that two removed faces share is not on the horizon.
static void toggle_horizon_edge(Horizon *horizon, uint8_t from, uint8_t to) {
    for (uint32_t i = 0; i < horizon->count; i++) {
        if (horizon->edges[i][0] != to || horizon->edges[i][1] != from) continue;
        memmove(horizon->edges[i], horizon->edges[--horizon->count], sizeof horizon->edges[i]);
        return;
    }
    horizon->edges[horizon->count][0] = from;
    horizon->edges[horizon->count++][1] = to;
}

static bool face_sees(const PolytopeFace *face, DVec3 point, double resolution) {
    return d3_dot(face->normal, point) - face->distance > resolution / 1024;
}

// Gives false, and changes nothing, if there is no room.
static bool expand_polytope(Polytope *p, GjkVertex corner, double resolution) {
    Horizon horizon;
    uint32_t kept = 0;
    horizon.count = 0;
    for (uint32_t i = 0; i < p->face_count; i++) {
        const PolytopeFace *face = &p->faces[i];
        bool seen = face_sees(face, corner.point, resolution);
        kept += !seen;
        for (int k = 0; seen && k < 3; k++) toggle_horizon_edge(&horizon, face->corners[k], face->corners[(k + 1) % 3]);
    }
    if (p->corner_count == POLYTOPE_CORNERS || kept + horizon.count > POLYTOPE_FACES || kept == 0) return false;

    kept = 0;
    for (uint32_t i = 0; i < p->face_count; i++)
        if (!face_sees(&p->faces[i], corner.point, resolution)) p->faces[kept++] = p->faces[i];
    p->face_count = kept;
    p->corners[p->corner_count] = corner;
    for (uint32_t i = 0; i < horizon.count; i++)
        add_polytope_face(p, horizon.edges[i][0], horizon.edges[i][1], (uint8_t)p->corner_count);
    p->corner_count++;
    return true;
}

static const PolytopeFace *closest_face(const Polytope *p) {
    const PolytopeFace *nearest = p->faces;
    for (uint32_t i = 1; i < p->face_count; i++)
        if (p->faces[i].distance < nearest->distance) nearest = &p->faces[i];
    return nearest;
}

// A flat side is made of several faces, and only one of them holds the nearest point.
static DVec3 deepest_witness(const Polytope *p, double resolution) {
    double level = closest_face(p)->distance + resolution, least = DBL_MAX;
    DVec3 witness = p->corners[0].witness;
    for (uint32_t i = 0; i < p->face_count; i++) {
        const uint8_t *corners = p->faces[i].corners;
        if (p->faces[i].distance > level) continue;
        Simplex face = {{p->corners[corners[0]], p->corners[corners[1]], p->corners[corners[2]]}, {0}, 3};
        double square = d3_length_squared(simplex_reduce(&face, (DVec3){0, 0, 0}));
        if (square < least) {
            least = square;
            witness = simplex_witness(&face);
        }
    }
    return witness;
}

// A face of b - a looks the opposite way from the one in which b must move to get clear.
CoreSeparation epa_penetration(Gjk *gjk) {
    Simplex *simplex = &gjk->simplex;
    CoreSeparation best = {simplex_witness(simplex), {0, 1, 0}, -DBL_MAX};
    for (; simplex->count < 4; simplex->count++) {
        DVec3 normal = d3_negate(perpendicular_to_simplex(simplex));
        GjkVertex *lowest = &simplex->vertices[simplex->count];
        gjk->support(gjk->pair, normal, lowest);
        if (d3_dot(lowest->point, normal) >= -2 * gjk->tolerance) return (CoreSeparation){best.witness, normal, 0};
    }

    Polytope polytope;
    start_polytope(&polytope, simplex);
    for (;;) {
        const PolytopeFace *face = closest_face(&polytope);
        if (face->distance == DBL_MAX) return (CoreSeparation){best.witness, best.normal, 0};
        // Each support is a true way out, so the shortest yet is a safe answer whenever the search ends.
        DVec3 normal = d3_negate(face->normal);
        GjkVertex lowest;
        gjk->support(gjk->pair, normal, &lowest);
        double separation = d3_dot(lowest.point, normal);
        if (separation >= best.distance) {
            best.normal = normal;
            best.distance = separation;
        }
        if (-separation - face->distance <= gjk->tolerance || !expand_polytope(&polytope, lowest, gjk->tolerance))
            break;
    }
    best.witness = deepest_witness(&polytope, gjk->tolerance);
    return best;
}
