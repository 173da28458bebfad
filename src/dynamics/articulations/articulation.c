// Turns each of a partition's articulations into links and rows, and solves it.
#include "dynamics/articulations/finder.h"

// A joint has six rows, and each that is not locked may have a motor, a spring and two limits. Few have them all, which
// leaves room for contacts.
enum { ROWS_A_JOINT = 10, SPARE_ROWS = 64, EDGES_A_JOINT = 3, CONTACTS_A_JOINT = 2, SPARE_CONTACTS_OF_LINKS = 16 };

// With no scratch it only measures.
static void *take_scratch(unsigned char *scratch, size_t *used, size_t count, size_t size) {
    size_t start = *used;
    *used += (count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return scratch ? scratch + start : NULL;
}

static size_t lay_out_scratch(unsigned char *scratch, uint32_t joints, Finder *finder, Articulation *articulation) {
    size_t used = 0, links = (size_t)joints + 2 + MAX_LOADS;
    SparseMatrix *matrix = &articulation->matrix;
    matrix->edge_capacity = EDGES_A_JOINT * (joints + MAX_LOADS);
    articulation->row_capacity = ROWS_A_JOINT * joints + SPARE_ROWS;
    finder->capacity = (1 + CONTACTS_A_JOINT) * joints + SPARE_CONTACTS_OF_LINKS;
    finder->bodies = take_scratch(scratch, &used, 2 * (size_t)joints + MAX_LOADS, sizeof(JoinedBody));
    finder->constraints = articulation->constraints =
        take_scratch(scratch, &used, finder->capacity, sizeof(LinkConstraint));
    matrix->order = take_scratch(scratch, &used, links, sizeof(uint32_t));
    matrix->nodes = take_scratch(scratch, &used, links, sizeof(MatrixNode));
    matrix->edges = take_scratch(scratch, &used, matrix->edge_capacity, sizeof(MatrixEdge));
    articulation->links = take_scratch(scratch, &used, links, sizeof(Link));
    articulation->axes = take_scratch(scratch, &used, articulation->row_capacity, sizeof(LinkAxis));
    articulation->rows = take_scratch(scratch, &used, articulation->row_capacity, sizeof(LinkRow));
    articulation->free_list = take_scratch(scratch, &used, articulation->row_capacity, sizeof(LinkRow *));
    return used;
}

size_t articulation_bytes(uint32_t joints) {
    return joints ? lay_out_scratch(NULL, joints, &(Finder){0}, &(Articulation){0}) : 0;
}

static void link_constraint(const Finder *finder, Articulation *articulation, LinkConstraint *constraint) {
    for (uint32_t side = 0; side < 2; side++) {
        constraint->links[side] = NO_INDEX;
        if (constraint->bodies[side] == NO_INDEX) continue;
        uint32_t *link = &finder->bodies[constraint->bodies[side]].link;
        SolverBody *body = (SolverBody *)constraint->lanes->solver_bodies[side][constraint->lane];
        if (*link >= articulation->matrix.node_count || articulation->links[*link].body != body) {
            Link *added = &articulation->links[ *link = matrix_add_node(&articulation->matrix)];
            added->body = body;
            const ContactBlock *contacts = (const ContactBlock *)constraint->lanes;
            added->side = !is_link_contact(constraint) ? &constraint->anchors->sides[side]
                          : side                       ? &contacts->b
                                                       : &contacts->a;
            added->lane = constraint->lane;
        }
        constraint->links[side] = *link;
    }
}

static bool is_between_two_links(const LinkConstraint *constraint) {
    return max_u32(constraint->links[0], constraint->links[1]) != NO_INDEX;
}

// Gives whether it can be solved exactly.
static bool link_articulation(const Finder *finder, Articulation *articulation, bool with_own_contacts) {
    SparseMatrix *matrix = &articulation->matrix;
    uint32_t joints = 0, jointed = 0;
    bool grounded = false;
    matrix->node_count = matrix->edge_count = articulation->axis_count = articulation->row_count = 0;
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        link_constraint(finder, articulation, constraint);
        bool between = is_between_two_links(constraint);
        constraint->edge = between && (!is_link_contact(constraint) || with_own_contacts)
                               ? matrix_edge_between(matrix, constraint->links[0], constraint->links[1])
                               : NO_INDEX;
        if (is_link_contact(constraint)) continue;
        grounded |= !between;
        joints++;
        jointed = matrix->node_count;
    }
    articulation->has_loop = joints >= jointed + grounded;
    if (!matrix_order(matrix)) return false;
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        if (!is_link_contact(constraint) && !read_joint_rows(articulation, constraint)) return false;
        if (is_link_contact(constraint) && (constraint->edge != NO_INDEX || !is_between_two_links(constraint)))
            read_contact_rows(articulation, constraint);
    }
    return true;
}

// Contacts among its links can make it too dense, and are then left to the sweeps.
static bool solve_articulation(const Finder *finder, Articulation *articulation, bool may_be_exact) {
    bool solving = finder->solver->pass != PASS_PREPARE;
    bool exact = may_be_exact && ((solving && link_articulation(finder, articulation, true)) ||
                                  link_articulation(finder, articulation, false));
    if (exact && solving) DISPATCH(finder->solver->sim->space->simd, solve_link_rows)(articulation);
    EACH_LINK_CONSTRAINT(articulation, constraint) {
        if (exact && solving)
            (is_link_contact(constraint) ? write_contact_rows : write_joint_rows)(articulation, constraint);
        if (is_link_contact(constraint)) continue;
        constraint->anchors->method[constraint->lane] = exact ? METHOD_EXACT : METHOD_REFINED;
        flag_bodies(finder->solver, constraint->lanes->constraints[constraint->lane], RESULT_EXACT);
    }
    return exact;
}

void solve_articulations(const Solver *solver, const Partition *partition) {
    const Group *group = partition->group;
    Finder finder = {.solver = solver};
    Articulation articulation = {.solver = solver};
    lay_out_scratch(solver->scratch, group->joint_count, &finder, &articulation);
    find_articulations(&finder, partition);
    // A large island is cut into leaves, with only scattered joints above them. Where one part of a leaf is too dense,
    // the rest are scraps of the same net.
    bool may_be_exact = group->member_count > 0;
    for (uint32_t i = 0; i < finder.body_count; i++) {
        articulation.first_constraint = finder.bodies[i].first_constraint;
        if (articulation.first_constraint == NO_INDEX || !finder.bodies[i].wanted) continue;
        bool exact = solve_articulation(&finder, &articulation, may_be_exact);
        partition->spare->exact |= exact;
        may_be_exact &= exact || !solver->dissected;
    }
}
