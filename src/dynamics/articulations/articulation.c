// Finds a partition's articulations.
#include "dynamics/articulations/articulation.h"

// A joint has six rows, and each that is not locked may have a motor, a spring and two limits.
enum { ROWS_A_JOINT = 10, SPARE_ROWS = 32, EDGES_A_JOINT = 3 };

// A body with a joint in the partition: a tree of these is an articulation (union-find).
typedef struct JoinedBody {
    uint32_t parent;
    uint32_t first_joint, link;
    bool wanted;
} JoinedBody;

typedef struct Finder {
    const Solver *solver;
    JoinedBody *bodies;
    LinkJoint *joints;
    uint32_t body_count, joint_count;
} Finder;

// With no scratch it only measures.
static void *take_scratch(unsigned char *scratch, size_t *used, size_t count, size_t size) {
    size_t start = *used;
    *used += (count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return scratch ? scratch + start : NULL;
}

static size_t lay_out_scratch(unsigned char *scratch, uint32_t joints, Finder *finder, Articulation *articulation) {
    size_t used = 0, links = (size_t)joints + 1;
    SparseMatrix *matrix = &articulation->matrix;
    matrix->edge_capacity = EDGES_A_JOINT * joints;
    articulation->row_capacity = ROWS_A_JOINT * joints + SPARE_ROWS;
    finder->bodies = take_scratch(scratch, &used, 2 * (size_t)joints, sizeof(JoinedBody));
    finder->joints = articulation->joints = take_scratch(scratch, &used, joints, sizeof(LinkJoint));
    matrix->order = take_scratch(scratch, &used, links, sizeof(uint32_t));
    matrix->nodes = take_scratch(scratch, &used, links, sizeof(MatrixNode));
    matrix->edges = take_scratch(scratch, &used, matrix->edge_capacity, sizeof(MatrixEdge));
    articulation->links = take_scratch(scratch, &used, links, sizeof(Link));
    articulation->axes = take_scratch(scratch, &used, DRIVEN_ROWS * (size_t)joints, sizeof(LinkAxis));
    articulation->rows = take_scratch(scratch, &used, articulation->row_capacity, sizeof(LinkRow));
    return used;
}

size_t articulation_bytes(uint32_t joints) {
    return joints ? lay_out_scratch(NULL, joints, &(Finder){0}, &(Articulation){0}) : 0;
}

static uint32_t slot_of_side(const LinkJoint *joint, uint32_t side) {
    const ConstraintRef *constraint = joint->lanes->constraints[joint->lane];
    return side ? constraint->b : constraint->a;
}

// NULL for a side that is not dynamic.
static uint32_t *number_of_side(const Solver *solver, const LinkJoint *joint, uint32_t side) {
    return slot_of_side(joint, side) < SIDE_KINEMATIC
               ? &pose_of(solver, joint->lanes->solver_bodies[side][joint->lane])->number
               : NULL;
}

static void list_block(Finder *finder, Lanes *lanes, Anchors *anchors) {
    for (uint32_t lane = 0; lane < lanes->count; lane++) {
        // Each one's method is chosen as it is prepared.
        if (finder->solver->pass != PASS_PREPARE && anchors->method[lane] != METHOD_EXACT) continue;
        LinkJoint *joint = &finder->joints[finder->joint_count++];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a step with joints has scratch
        *joint = (LinkJoint){.lanes = lanes, .anchors = anchors, .lane = lane};
        for (uint32_t side = 0; side < 2; side++)
            if (number_of_side(finder->solver, joint, side)) *number_of_side(finder->solver, joint, side) = NO_INDEX;
    }
}

static uint32_t root_of_body(JoinedBody *bodies, uint32_t index) {
    while (bodies[index].parent != index) index = bodies[index].parent = bodies[bodies[index].parent].parent;
    return index;
}

// Leaves the numbers of the joint's bodies in its links.
static void join_bodies(Finder *finder, LinkJoint *joint) {
    const BodyResult *results = finder->solver->sim->dynamics->work.results.items;
    uint32_t root = NO_INDEX;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *number = number_of_side(finder->solver, joint, side);
        if (number && *number == NO_INDEX) {
            *number = finder->body_count++;
            finder->bodies[*number] =
                (JoinedBody){*number, NO_INDEX, NO_INDEX, results[slot_of_side(joint, side)].flags & RESULT_EXACT};
        }
        joint->links[side] = number ? *number : NO_INDEX;
        if (!number) continue;
        uint32_t own = root_of_body(finder->bodies, *number);
        if (root == NO_INDEX) root = own;
        finder->bodies[own].parent = root;
        finder->bodies[root].wanted |= finder->bodies[own].wanted;
    }
}

// Gives whether it can be solved exactly.
static bool link_articulation(const Finder *finder, Articulation *articulation) {
    SparseMatrix *matrix = &articulation->matrix;
    uint32_t joints = 0;
    bool grounded = false;
    matrix->node_count = matrix->edge_count = articulation->axis_count = articulation->row_count = 0;
    EACH_LINK_JOINT(articulation, joint) {
        for (uint32_t side = 0; side < 2; side++) {
            if (joint->links[side] == NO_INDEX) continue;
            uint32_t *link = &finder->bodies[joint->links[side]].link;
            if (*link == NO_INDEX) {
                Link *added = &articulation->links[ *link = matrix_add_node(matrix)];
                added->body = (SolverBody *)joint->lanes->solver_bodies[side][joint->lane];
                added->side = &joint->anchors->sides[side];
                added->lane = joint->lane;
            }
            joint->links[side] = *link;
        }
        bool between = max_u32(joint->links[0], joint->links[1]) != NO_INDEX;
        joint->edge = between ? matrix_edge_between(matrix, joint->links[0], joint->links[1]) : NO_INDEX;
        grounded |= !between;
        joints++;
    }
    articulation->has_loop = joints >= matrix->node_count + grounded;
    if (!matrix_order(matrix)) return false;
    EACH_LINK_JOINT(articulation, joint) {
        if (!read_link_rows(articulation, joint)) return false;
    }
    return true;
}

static bool solve_articulation(const Finder *finder, Articulation *articulation, bool may_be_exact) {
    bool exact = may_be_exact && link_articulation(finder, articulation);
    bool solving = exact && finder->solver->pass != PASS_PREPARE;
    if (solving) solve_link_rows(articulation);
    EACH_LINK_JOINT(articulation, joint) {
        if (solving) write_link_rows(articulation, joint);
        joint->anchors->method[joint->lane] = exact ? METHOD_EXACT : METHOD_REFINED;
        flag_bodies(finder->solver, joint->lanes->constraints[joint->lane], RESULT_EXACT);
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
    for (uint32_t i = 0; i < finder.joint_count; i++) join_bodies(&finder, &finder.joints[i]);
    for (uint32_t i = finder.joint_count; i-- > 0;) {
        LinkJoint *joint = &finder.joints[i];
        JoinedBody *root = &finder.bodies[root_of_body(finder.bodies, min_u32(joint->links[0], joint->links[1]))];
        joint->next = root->first_joint;
        root->first_joint = i;
    }
    // A large island is cut into leaves, with only scattered joints above them. Where one part of a leaf is too dense,
    // the rest are scraps of the same net.
    bool may_be_exact = group->member_count > 0;
    for (uint32_t i = 0; i < finder.body_count; i++) {
        articulation.first_joint = finder.bodies[i].first_joint;
        if (articulation.first_joint == NO_INDEX || !finder.bodies[i].wanted) continue;
        bool exact = solve_articulation(&finder, &articulation, may_be_exact);
        partition->spare->exact |= exact;
        may_be_exact &= exact || !solver->dissected;
    }
}
