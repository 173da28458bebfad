// Finds a partition's articulations.
#include "dynamics/articulations/articulation.h"
#include "dynamics/graph.h"

// A joint has six rows, and each that is not locked may have a motor, a spring and two limits.
// Few have them all, which leaves room for contacts.
enum { ROWS_A_JOINT = 10, SPARE_ROWS = 64, EDGES_A_JOINT = 3, CONTACTS_A_JOINT = 2, SPARE_CONTACTS_OF_LINKS = 16 };
// Loose bodies that a partition's articulations take in.
enum { MAX_LOADS = 16 };

// A body with a joint in the partition: a tree of these is an articulation (union-find).
typedef struct JoinedBody {
    const float *body;
    uint32_t parent;
    uint32_t first_constraint, last_constraint, link;
    bool wanted, is_load;
} JoinedBody;

typedef struct Finder {
    const Solver *solver;
    JoinedBody *bodies;
    LinkConstraint *constraints;
    uint32_t body_count, load_count, count, capacity;
} Finder;

// With no scratch it only measures.
static void *take_scratch(unsigned char *scratch, size_t *used, size_t count, size_t size) {
    size_t start = *used;
    *used += (count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return scratch ? scratch + start : NULL;
}

static size_t lay_out_scratch(unsigned char *scratch, uint32_t joints, Finder *finder, Articulation *articulation) {
    size_t used = 0, links = (size_t)joints + 1 + MAX_LOADS;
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
    return used;
}

size_t articulation_bytes(uint32_t joints) {
    return joints ? lay_out_scratch(NULL, joints, &(Finder){0}, &(Articulation){0}) : 0;
}

static uint32_t slot_of_side(const LinkConstraint *constraint, uint32_t side) {
    const ConstraintRef *sides = constraint->lanes->constraints[constraint->lane];
    return side ? sides->b : sides->a;
}

// NULL for a side that is not dynamic.
static uint32_t *number_of_side(const Solver *solver, const LinkConstraint *constraint, uint32_t side) {
    return slot_of_side(constraint, side) < SIDE_KINEMATIC
               ? &pose_of(solver, constraint->lanes->solver_bodies[side][constraint->lane])->number
               : NULL;
}

static void list_block(Finder *finder, Lanes *lanes, Anchors *anchors) {
    for (uint32_t lane = 0; lane < lanes->count; lane++) {
        // Each one's method is chosen as it is prepared.
        if (finder->solver->pass != PASS_PREPARE && anchors->method[lane] != METHOD_EXACT) continue;
        LinkConstraint *constraint = &finder->constraints[finder->count++];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a step with joints has scratch
        *constraint = (LinkConstraint){.lanes = lanes, .anchors = anchors, .lane = lane};
        for (uint32_t side = 0; side < 2; side++)
            if (number_of_side(finder->solver, constraint, side))
                *number_of_side(finder->solver, constraint, side) = NO_INDEX;
    }
}

static uint32_t root_of_body(JoinedBody *bodies, uint32_t index) {
    while (bodies[index].parent != index) index = bodies[index].parent = bodies[bodies[index].parent].parent;
    return index;
}

static void join_bodies(Finder *finder, LinkConstraint *constraint) {
    const BodyResult *results = finder->solver->sim->dynamics->work.results.items;
    uint32_t root = NO_INDEX;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *number = number_of_side(finder->solver, constraint, side);
        if (number && *number == NO_INDEX) {
            *number = finder->body_count++;
            finder->bodies[*number] = (JoinedBody){
                constraint->lanes->solver_bodies[side][constraint->lane],     *number, NO_INDEX, NO_INDEX, NO_INDEX,
                results[slot_of_side(constraint, side)].flags & RESULT_EXACT, false};
        }
        constraint->bodies[side] = number ? *number : NO_INDEX;
        if (!number) continue;
        uint32_t own = root_of_body(finder->bodies, *number);
        if (root == NO_INDEX) root = own;
        finder->bodies[own].parent = root;
        finder->bodies[root].wanted |= finder->bodies[own].wanted;
    }
}

// NO_INDEX unless the body has a joint that was listed.
static uint32_t listed_body(const Finder *finder, float *body) {
    uint32_t number = pose_of(finder->solver, body)->number;
    return number < finder->body_count && finder->bodies[number].body == body ? number : NO_INDEX;
}

// A loose body that bears on a lighter link would push that link alone, so it becomes a link for this pass.
static void list_loads(Finder *finder, ContactBlock *block) {
    const Lanes *lanes = &block->lanes;
    const StepContext *sim = finder->solver->sim;
    for (uint32_t i = 0; lanes->two_sided && i < 2 * lanes->count && finder->load_count < MAX_LOADS; i++) {
        uint32_t lane = i / 2, side = i % 2, slot = side ? lanes->constraints[lane]->b : lanes->constraints[lane]->a;
        uint32_t link = listed_body(finder, lanes->solver_bodies[!side][lane]);
        float *load = lanes->solver_bodies[side][lane];
        if (link == NO_INDEX || slot >= SIDE_KINEMATIC || listed_body(finder, load) != NO_INDEX ||
            finder->bodies[link].is_load || !contact_may_be_exact(block, lane))
            continue;
        const Body *body = (const Body *)lanes->bodies[side][lane];
        if (body->type != THUD_DYNAMIC || body->mass <= ((const Body *)lanes->bodies[!side][lane])->mass ||
            rigid_of(sim, sim->dynamics->awake.items[slot])->first_joint != NO_INDEX)
            continue;
        pose_of(finder->solver, load)->number = finder->body_count;
        finder->bodies[finder->body_count++] = (JoinedBody){load, link, NO_INDEX, NO_INDEX, NO_INDEX, .is_load = true};
        finder->load_count++;
    }
}

// Puts each contact within an articulation, or between one and the level, after that one's joints.
static void list_contacts(Finder *finder, ContactBlock *block) {
    Lanes *lanes = &block->lanes;
    lanes->exact = lanes->rigid = 0;
    for (uint32_t lane = 0; lane < lanes->count && finder->count < finder->capacity; lane++) {
        uint32_t a = listed_body(finder, lanes->solver_bodies[0][lane]),
                 b = listed_body(finder, lanes->solver_bodies[1][lane]);
        if (b == NO_INDEX || !contact_may_be_exact(block, lane)) continue;
        uint32_t root = root_of_body(finder->bodies, b), *last = &finder->bodies[root].last_constraint;
        if (a == NO_INDEX ? lanes->constraints[lane]->a != SIDE_STATIC : root_of_body(finder->bodies, a) != root)
            continue;
        finder->constraints[finder->count] =
            (LinkConstraint){.lanes = lanes,
                             .lane = lane,
                             .next = NO_INDEX,
                             .bodies = {a, b},
                             .own = a != NO_INDEX && !finder->bodies[a].is_load && !finder->bodies[b].is_load};
        *last = finder->constraints[*last].next = finder->count++;
    }
}

static void visit_contact_blocks(Finder *finder, const Partition *partition, void (*visit)(Finder *, ContactBlock *)) {
    ContactBlock *block = (void *)partition->blocks[CONTACT_BLOCKS];
    for (uint32_t i = 0; i < partition->group->block_counts[CONTACT_BLOCKS]; i++, block = contact_block_after(block))
        visit(finder, block);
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
    if (exact && solving) solve_link_rows(articulation);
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
    JointBlock *blocks = (void *)partition->blocks[JOINT_BLOCKS];
    PointJointBlock *points = (void *)partition->blocks[POINT_JOINT_BLOCKS];
    for (uint32_t i = 0; i < group->block_counts[JOINT_BLOCKS]; i++)
        list_block(&finder, &blocks[i].lanes, &blocks[i].anchors);
    for (uint32_t i = 0; i < group->block_counts[POINT_JOINT_BLOCKS]; i++)
        list_block(&finder, &points[i].lanes, &points[i].anchors);
    for (uint32_t i = 0; i < finder.count; i++) join_bodies(&finder, &finder.constraints[i]);
    for (uint32_t i = finder.count; i-- > 0;) {
        LinkConstraint *constraint = &finder.constraints[i];
        JoinedBody *root =
            &finder.bodies[root_of_body(finder.bodies, min_u32(constraint->bodies[0], constraint->bodies[1]))];
        constraint->next = root->first_constraint;
        root->first_constraint = i;
        if (constraint->next == NO_INDEX) root->last_constraint = i;
    }
    if (solver->pass != PASS_PREPARE) {
        visit_contact_blocks(&finder, partition, list_loads);
        visit_contact_blocks(&finder, partition, list_contacts);
    }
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
