// Finds a partition's articulations, and the contacts that belong to each.
#ifndef DYNAMICS_ARTICULATIONS_FINDER_H
#define DYNAMICS_ARTICULATIONS_FINDER_H

#include "dynamics/solver/partition.h"

// Loose bodies that a partition's articulations take in.
enum { MAX_LOADS = 16 };
// Along the two tangents, and about the normal.
enum { FRICTION_ROWS = 3 };

enum {
    FORM_POINT_JOINT = 1 << 0,
    FORM_DRIVE = 1 << 1,
    FORM_ROUND_FRICTION = 1 << 2,
    FORM_STRENGTH = 1 << 3, // it breaks or yields
    FORM_KINEMATIC = 1 << 4,
    FORM_CONTACT = 1 << 5,
    FORM_OWN_CONTACT = 1 << 6, // between two jointed links
    FORM_FRICTION = 1 << 7     // of a contact: it has rows for that too
};

// Which rows a constraint has. Those of one form are read and solved by the same steps.
typedef struct LinkForm {
    uint8_t locked, motors, springs, limits; // a bit for each row
    uint8_t options;
} LinkForm;

static inline bool forms_match(const LinkForm *a, const LinkForm *b) { return memcmp(a, b, sizeof *a) == 0; }
static inline bool is_contact_form(const LinkForm *form) { return form->options & FORM_CONTACT; }

// A lane of a block of joints or of contacts.
typedef struct FoundConstraint {
    Lanes *lanes;
    uint32_t lane;
    uint32_t next;      // in its articulation
    uint32_t bodies[2]; // among the finder's; NO_INDEX unless dynamic
    LinkForm form;
} FoundConstraint;

// A body with a joint in the partition, or a load on one: a tree of these is an articulation (union-find).
typedef struct JoinedBody {
    const float *body;
    uint32_t parent;
    // Its number in its articulation, by the order of the joints, so that those built alike are numbered alike. A load
    // has none until it is in a batch.
    uint32_t link;
    bool is_load;
    // The rest is for a root.
    bool wanted, grounded, has_load, is_struck;
    uint32_t first_constraint, last_constraint, joint_count, link_count;
} JoinedBody;

static inline bool has_loop(const JoinedBody *root) { return root->joint_count >= root->link_count + root->grounded; }

typedef struct Finder {
    const Solver *solver;
    JoinedBody *bodies;
    FoundConstraint *constraints;
    uint32_t body_count, load_count, count, capacity;
} Finder;

#define EACH_CONSTRAINT_OF(finder, root, found)                                                 \
    for (FoundConstraint * (found) = &(finder)->constraints[(root)->first_constraint]; (found); \
         (found) = (found)->next == NO_INDEX ? NULL : &(finder)->constraints[(found)->next])

// Each root that stays `wanted` gets the list of its articulation's constraints, with the joints first.
INTERNAL void find_articulations(Finder *finder, const Partition *partition);

#endif
