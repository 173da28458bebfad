// Where two shapes touch, or nearly do.
#ifndef COLLISION_MANIFOLD_MANIFOLD_H
#define COLLISION_MANIFOLD_MANIFOLD_H

#include "collision/cast.h"
#include "simd/dispatch.h"

// The first CONTACT_POINTS of a manifold hold a body best. Any more are those that a slight tilt would bring to bear.
enum { CONTACT_POINTS = 4, MANIFOLD_POINTS = 12, MAX_MANIFOLDS = 8 };

// Whether a manifold may come from an edge of a that another body covers.
typedef enum SeamRisk {
    SEAM_NONE,
    SEAM_POSSIBLE, // it is at or near an edge
    SEAM_LIKELY    // and b is level with the face beyond that edge
} SeamRisk;

// Points that share a normal and a pair of materials.
typedef struct Manifold {
    Vec3 normal; // from a to b
    uint32_t count;
    Vec3 points[MANIFOLD_POINTS];       // on b's surface, relative to b's position so that they stay exact far out
    float separations[MANIFOLD_POINTS]; // along the normal; negative in overlap
    uint32_t feature_a, feature_b;      // as in Hit, at the deepest point
    SeamRisk seam;
} Manifold;

// What one call remembers for the next on the same pair, such as the last separating axis. It starts as zeros, and
// is part of the simulated state, so any contents must be safe.
typedef struct ManifoldHint {
    uint32_t words[2];
} ManifoldHint;

typedef struct Manifolds {
    uint32_t count;
    float clearance; // with no manifold: the shapes are at least this far apart
    bool on_bumps;   // a small tilt of b may bring other points than these to bear
    Manifold items[MAX_MANIFOLDS];
} Manifolds;

// Finds the points that are within `margin` of touching. `a` is of any kind; `b` is convex or a compound.
DECLARE_WIDE(void, find_manifolds, (PlacedShape a, PlacedShape b, float margin, ManifoldHint *hint, Manifolds *found));

// How b is predicted to move against a, along the world's axes.
typedef struct PieceMotion {
    Vec3 translation; // of b's position
    Vec3 rotation;
    float margin; // for a piece that does not move
    bool is_fast; // too fast to rock, so points beyond CONTACT_POINTS may be left out
} PieceMotion;

// A part of a compound b has a smaller margin if its own motion needs no more.
typedef struct ManifoldQuery {
    PlacedShape a, b;
    float margin;
    PieceMotion motion;
    ManifoldHint *hint;
    Manifolds *found;
} ManifoldQuery;

// The same for up to BLOCK pairs. Those of two boxes are done side by side.
DECLARE_WIDE(void, find_many_manifolds, (const ManifoldQuery *queries, uint32_t count));

// The plane of a face that holds a piece of b in front of it, along the world's axes from b's position.
typedef struct FacePlane {
    Vec3 normal;
    float offset;
    float separation; // of that piece from the face
    uint32_t part;    // of b
} FacePlane;

enum { MAX_FACE_PLANES = 16 };

typedef struct FacePlanes {
    uint32_t count;
    FacePlane items[MAX_FACE_PLANES];
} FacePlanes;

// Adds the planes of the faces of a that hold b.
DECLARE_WIDE(void, find_face_planes, (PlacedShape a, PlacedShape b, float margin, FacePlanes *planes));
// As find_manifolds, but as if the faces of a's neighbours were its own: see seams.inl.
DECLARE_WIDE(void, find_manifolds_among,
             (PlacedShape a, PlacedShape b, float margin, const FacePlanes *neighbours, Manifolds *found));

#endif
