#include "dynamics/articulations/finder.h"

#include "dynamics/graph.h"

static uint32_t slot_of_side(const Lanes *lanes, uint32_t lane, uint32_t side) {
    return side ? lanes->constraints[lane]->b : lanes->constraints[lane]->a;
}

// NULL for a side that is not dynamic.
static uint32_t *number_of_side(const Solver *solver, const LinkConstraint *constraint, uint32_t side) {
    return slot_of_side(constraint->lanes, constraint->lane, side) < SIDE_KINEMATIC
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

static JoinedBody lone_body(const float *body, uint32_t parent) {
    return (JoinedBody){.body = body, .parent = parent, .first_constraint = NO_INDEX, .link = NO_INDEX};
}

static void join_bodies(Finder *finder, LinkConstraint *constraint) {
    const BodyResult *results = finder->solver->sim->dynamics->work.results.items;
    uint32_t root = NO_INDEX;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *number = number_of_side(finder->solver, constraint, side);
        if (number && *number == NO_INDEX) {
            *number = finder->body_count++;
            finder->bodies[*number] = lone_body(constraint->lanes->solver_bodies[side][constraint->lane], *number);
            finder->bodies[*number].wanted =
                results[slot_of_side(constraint->lanes, constraint->lane, side)].flags & RESULT_EXACT;
        }
        constraint->bodies[side] = number ? *number : NO_INDEX;
        if (!number) continue;
        uint32_t own = root_of_body(finder->bodies, *number);
        if (root == NO_INDEX) root = own;
        finder->bodies[own].parent = root;
        finder->bodies[root].wanted |= finder->bodies[own].wanted;
    }
}

// NO_INDEX unless it is among the finder's.
static uint32_t listed_body(const Finder *finder, float *body) {
    uint32_t number = pose_of(finder->solver, body)->number;
    return number < finder->body_count && finder->bodies[number].body == body ? number : NO_INDEX;
}

// A loose body that bears on a lighter link would push that link alone, so it becomes a link for this pass.
static void list_loads(Finder *finder, ContactBlock *block) {
    const Lanes *lanes = &block->lanes;
    const StepContext *sim = finder->solver->sim;
    for (uint32_t i = 0; lanes->two_sided && i < 2 * lanes->count && finder->load_count < MAX_LOADS; i++) {
        uint32_t lane = i / 2, side = i % 2, slot = slot_of_side(lanes, lane, side);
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
        finder->bodies[finder->body_count] = lone_body(load, link);
        finder->bodies[finder->body_count++].is_load = true;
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

void find_articulations(Finder *finder, const Partition *partition) {
    const Group *group = partition->group;
    JointBlock *blocks = (void *)partition->blocks[JOINT_BLOCKS];
    PointJointBlock *points = (void *)partition->blocks[POINT_JOINT_BLOCKS];
    for (uint32_t i = 0; i < group->block_counts[JOINT_BLOCKS]; i++)
        list_block(finder, &blocks[i].lanes, &blocks[i].anchors);
    for (uint32_t i = 0; i < group->block_counts[POINT_JOINT_BLOCKS]; i++)
        list_block(finder, &points[i].lanes, &points[i].anchors);
    for (uint32_t i = 0; i < finder->count; i++) join_bodies(finder, &finder->constraints[i]);
    for (uint32_t i = finder->count; i-- > 0;) {
        LinkConstraint *constraint = &finder->constraints[i];
        JoinedBody *root =
            &finder->bodies[root_of_body(finder->bodies, min_u32(constraint->bodies[0], constraint->bodies[1]))];
        constraint->next = root->first_constraint;
        root->first_constraint = i;
        if (constraint->next == NO_INDEX) root->last_constraint = i;
    }
    if (finder->solver->pass != PASS_PREPARE) {
        visit_contact_blocks(finder, partition, list_loads);
        visit_contact_blocks(finder, partition, list_contacts);
    }
}
