#include "dynamics/articulations/finder.h"

#include "dynamics/graph.h"

static uint32_t slot_of_side(const Lanes *lanes, uint32_t lane, uint32_t side) {
    return side ? lanes->constraints[lane]->b : lanes->constraints[lane]->a;
}

// NO_INDEX unless it is among the finder's.
static uint32_t listed_body(const Finder *finder, float *body) {
    uint32_t number = pose_of(finder->solver, body)->number;
    return number < finder->body_count && finder->bodies[number].body == body ? number : NO_INDEX;
}

static JoinedBody *add_joined_body(Finder *finder, float *body) {
    uint32_t number = pose_of(finder->solver, body)->number = finder->body_count++;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a step with joints has scratch
    finder->bodies[number] =
        (JoinedBody){.body = body, .parent = number, .link = NO_INDEX, .first_constraint = NO_INDEX};
    return &finder->bodies[number];
}

static JoinedBody *root_of_body(const Finder *finder, uint32_t index) {
    JoinedBody *bodies = finder->bodies;
    while (bodies[index].parent != index) index = bodies[index].parent = bodies[bodies[index].parent].parent;
    return &bodies[index];
}

static void join_bodies(Finder *finder, FoundConstraint *joint) {
    const BodyResult *results = finder->solver->sim->dynamics->work.results.items;
    JoinedBody *root = NULL;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t slot = slot_of_side(joint->lanes, joint->lane, side);
        float *body = joint->lanes->solver_bodies[side][joint->lane];
        if (slot >= SIDE_KINEMATIC) continue;
        if (listed_body(finder, body) == NO_INDEX)
            add_joined_body(finder, body)->wanted = results[slot].flags & RESULT_EXACT;
        JoinedBody *own = root_of_body(finder, joint->bodies[side] = listed_body(finder, body));
        if (!root) root = own;
        if (own == root) continue;
        own->parent = root->parent;
        root->wanted |= own->wanted;
        own->wanted = false;
    }
}

// In the order in which they were made, which the blocks have lost.
static void list_joints_of_group(Finder *finder, const Partition *partition) {
    const Group *group = partition->group;
    const ConstraintRef *refs = finder->solver->sim->dynamics->work.constraints.items + group->first_constraint;
    for (const ConstraintRef *ref = refs; ref < refs + group->joint_count; ref++) {
        Lanes *lanes = lanes_at(partition, block_kind_of(ref->kind), ref->place / BLOCK);
        uint32_t lane = ref->place % BLOCK;
        if (finder->solver->pass != PASS_PREPARE && anchors_of(lanes)->method[lane] != METHOD_EXACT) continue;
        FoundConstraint *joint = &finder->constraints[finder->count++];
        *joint = (FoundConstraint){.lanes = lanes, .lane = lane, .next = NO_INDEX, .bodies = {NO_INDEX, NO_INDEX}};
        join_bodies(finder, joint);
    }
}

static LinkForm form_of_joint(const Solver *solver, const Lanes *lanes, uint32_t lane) {
    if (lanes->kind == CONSTRAINT_POINT_JOINT) return (LinkForm){.locked = LINEAR_ROWS, .options = FORM_POINT_JOINT};
    const JointTag *tag = &solver->sim->dynamics->joint_tags.items[lanes->constraints[lane]->id];
    const Joint *joint = (const Joint *)lanes->records[lane];
    bool kinematic = is_pushed_by_kinematic(lanes->constraints[lane]),
         coned = lanes->kind == CONSTRAINT_SWINGING_JOINT && joint_has_cone(joint),
         round = (tag->motors & SWING_ROWS) && ((const JointBlock *)lanes)->round_friction[lane] > 0;
    return (LinkForm){
        (uint8_t)tag->locked, (uint8_t)(tag->motors & ~tag->locked), (uint8_t)(tag->springs & ~tag->locked),
        (uint8_t)((tag->limited & ~tag->locked) | (uint32_t)coned << CONE_ROW),
        (uint8_t)((tag->springs && joint_has_drive(joint) ? FORM_DRIVE : 0) | (round ? FORM_ROUND_FRICTION : 0) |
                  (kinematic ? FORM_KINEMATIC : 0) | (kinematic || joint_is_breakable(joint) ? FORM_STRENGTH : 0))};
}

static void append_constraint(const Finder *finder, JoinedBody *root, uint32_t index) {
    *(root->first_constraint == NO_INDEX ? &root->first_constraint : &finder->constraints[root->last_constraint].next) =
        index;
    root->last_constraint = index;
}

static void give_joint_to_root(const Finder *finder, uint32_t index) {
    FoundConstraint *joint = &finder->constraints[index];
    JoinedBody *root = root_of_body(finder, min_u32(joint->bodies[0], joint->bodies[1]));
    if (!root->wanted) return;
    append_constraint(finder, root, index);
    joint->form = form_of_joint(finder->solver, joint->lanes, joint->lane);
    root->joint_count++;
    for (uint32_t side = 0; side < 2; side++) {
        if (joint->bodies[side] == NO_INDEX)
            root->grounded = true;
        else if (finder->bodies[joint->bodies[side]].link == NO_INDEX)
            finder->bodies[joint->bodies[side]].link = root->link_count++;
    }
    // A heavy link is a load on the light ones that it stands on.
    float a = body_of_side(finder->solver, joint->lanes, 0, joint->lane)->mass,
          b = body_of_side(finder->solver, joint->lanes, 1, joint->lane)->mass;
    root->has_load |= finder->solver->support == SUPPORT_CONTACT && masses_are_uneven(a, b);
}

// A bounce is answered before the substep, and a kinematic body's push is bounded over all its points.
static bool contact_may_be_exact(const Lanes *lanes, uint32_t lane) {
    return !lanes->hub && !is_pushed_by_kinematic(lanes->constraints[lane]) &&
           ((const Contact *)lanes->records[lane])->restitution == 0;
}

// A loose body that bears on a lighter link would push that link alone, so it becomes a link too.
static void list_loads(Finder *finder, Lanes *lanes) {
    const StepContext *sim = finder->solver->sim;
    for (uint32_t i = 0; lanes->two_sided && i < 2 * lanes->count && finder->load_count < MAX_LOADS; i++) {
        uint32_t lane = i / 2, side = i % 2, slot = slot_of_side(lanes, lane, side);
        uint32_t link = listed_body(finder, lanes->solver_bodies[!side][lane]);
        float *load = lanes->solver_bodies[side][lane];
        if (link == NO_INDEX || slot >= SIDE_KINEMATIC || listed_body(finder, load) != NO_INDEX ||
            finder->bodies[link].is_load || !root_of_body(finder, link)->wanted || !contact_may_be_exact(lanes, lane))
            continue;
        const Body *body = body_of_side(finder->solver, lanes, side, lane),
                   *bearer = body_of_side(finder->solver, lanes, !side, lane);
        if (body->type != THUD_DYNAMIC || body->mass <= bearer->mass ||
            rigid_of(sim, sim->dynamics->awake.items[slot])->first_joint != NO_INDEX)
            continue;
        JoinedBody *added = add_joined_body(finder, load), *root = root_of_body(finder, link);
        added->parent = link;
        added->is_load = root->has_load = true;
        root->is_struck |=
            v3_length(v3_sub(body->velocity, body_velocity_at(bearer, body->centre))) > STEADY_LOAD_SPEED;
        finder->load_count++;
    }
}

// To land on the level is a blow too.
static void note_landings(Finder *finder, Lanes *lanes) {
    for (uint32_t lane = 0; lane < lanes->count; lane++) {
        uint32_t link = listed_body(finder, lanes->solver_bodies[1][lane]);
        if (link == NO_INDEX || lanes->constraints[lane]->a != SIDE_STATIC || !root_of_body(finder, link)->has_load)
            continue;
        const Contact *contact = (const Contact *)lanes->records[lane];
        const Body *body = body_of_side(finder->solver, lanes, 1, lane);
        root_of_body(finder, link)->is_struck |=
            v3_dot(body_velocity_at(body, v3_add(body->centre, contact->arm)), contact->normal) < -STEADY_LOAD_SPEED;
    }
}

// Swept friction would hold a load on light links as a spring does, and it would sway for ever. But its bounds come
// from the substep before, and in a blow those are far off.
static LinkForm form_of_contact(const JoinedBody *root, bool own) {
    if (own) return (LinkForm){.options = FORM_CONTACT | FORM_OWN_CONTACT};
    return (LinkForm){.options = root->has_load && !root->is_struck ? FORM_CONTACT | FORM_FRICTION : FORM_CONTACT};
}

// Puts each contact within an articulation, or between one and the level, after that one's joints.
static void list_contacts(Finder *finder, Lanes *lanes) {
    lanes->exact = lanes->rigid = 0;
    for (uint32_t lane = 0; lane < lanes->count && finder->count < finder->capacity; lane++) {
        uint32_t a = listed_body(finder, lanes->solver_bodies[0][lane]),
                 b = listed_body(finder, lanes->solver_bodies[1][lane]);
        if (b == NO_INDEX) continue;
        JoinedBody *root = root_of_body(finder, b);
        if (!root->wanted || !contact_may_be_exact(lanes, lane) ||
            (a == NO_INDEX ? lanes->constraints[lane]->a != SIDE_STATIC : root_of_body(finder, a) != root))
            continue;
        bool own = a != NO_INDEX && !finder->bodies[a].is_load && !finder->bodies[b].is_load;
        finder->constraints[finder->count] =
            (FoundConstraint){lanes, lane, NO_INDEX, {a, b}, form_of_contact(root, own)};
        append_constraint(finder, root, finder->count++);
    }
}

static void visit_contact_blocks(Finder *finder, const Partition *partition, void (*visit)(Finder *, Lanes *)) {
    ContactBlock *block = (void *)partition->blocks[CONTACT_BLOCKS];
    for (uint32_t i = 0; i < partition->group->block_counts[CONTACT_BLOCKS]; i++, block = contact_block_after(block))
        visit(finder, &block->lanes);
}

void find_articulations(Finder *finder, const Partition *partition) {
    list_joints_of_group(finder, partition);
    for (uint32_t i = 0; i < finder->count; i++) give_joint_to_root(finder, i);
    visit_contact_blocks(finder, partition, list_loads);
    visit_contact_blocks(finder, partition, note_landings);
    visit_contact_blocks(finder, partition, list_contacts);
}
