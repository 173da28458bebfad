// After each random call, the lists and trees inside the world agree with each other and with brute force. This reads
// the world's structs, but calls only the public API.
#include "support/monkey_checks.h"
#include "world/world.h"

static bool has_bit(const Indices *bits, uint32_t index) { return bits->items[index / 32] >> index % 32 & 1; }
static bool is_awake_rigid(const Body *body) { return body->type == THUD_DYNAMIC && (body->flags & BODY_AWAKE); }
static const Body *body_at(const Monkey *monkey, uint32_t index) { return space_body(&monkey->world->space, index); }

// Gives the list's length.
static uint32_t check_list(const Monkey *monkey, uint32_t body, bool of_joints) {
    const Dynamics *dynamics = &monkey->world->dynamics;
    const ListNode *ends = of_joints ? dynamics->joint_ends.items : dynamics->pair_ends.items;
    const Rigid *rigid = &dynamics->rigids.items[body];
    uint32_t count = 0, previous = NO_INDEX;
    for (uint32_t end = of_joints ? rigid->first_joint : rigid->first_pair; end != NO_INDEX; end = ends[end].next) {
        uint32_t a = of_joints ? dynamics->joint_tags.items[end / 2].a : dynamics->pairs.items[end / 2].a;
        uint32_t b = of_joints ? dynamics->joint_tags.items[end / 2].b : dynamics->pairs.items[end / 2].b;
        monkey_assert(monkey, (end & 1 ? b : a) == body && ends[end].previous == previous);
        monkey_assert(monkey, body_at(monkey, body)->flags & BODY_ALIVE);
        if (is_awake_rigid(body_at(monkey, body)))
            monkey_assert(monkey, has_bit(of_joints ? &dynamics->awake_joints : &dynamics->awake_pairs, end / 2));
        previous = end, count++;
    }
    return count;
}

static void check_lists(const Monkey *monkey) {
    const Dynamics *dynamics = &monkey->world->dynamics;
    uint32_t pair_ends = 0, joint_ends = 0, listed = 0;
    for (uint32_t i = 0; i < monkey->world->space.bodies.count; i++) {
        uint32_t slot = dynamics->slots.items[i], pairs = check_list(monkey, i, false);
        monkey_assert(monkey, pairs == dynamics->rigids.items[i].pair_count);
        pair_ends += pairs, joint_ends += check_list(monkey, i, true), listed += slot != NO_INDEX;
        monkey_assert(monkey, (slot < SLOT_OF_KINEMATIC) == is_awake_rigid(body_at(monkey, i)));
        const Indices *list = slot & SLOT_OF_KINEMATIC ? &dynamics->movers : &dynamics->awake;
        monkey_assert(monkey, slot == NO_INDEX || list->items[slot & ~SLOT_OF_KINEMATIC] == i);
    }
    monkey_assert(monkey, listed == dynamics->awake.count + dynamics->movers.count);
    uint32_t contacts = dynamics->free_contacts.count;
    for (uint32_t i = 0; i < dynamics->pairs.count; i++) {
        const Pair *pair = &dynamics->pairs.items[i];
        if (pair->a != NO_INDEX) monkey_assert(monkey, body_at(monkey, pair->b)->type == THUD_DYNAMIC);
        pair_ends -= pair->a == NO_INDEX ? 0 : 2;
        for (uint32_t id = pair->contact; id != NO_INDEX; id = dynamics->contact_tags.items[id].next) contacts++;
    }
    for (uint32_t i = 0; i < dynamics->joint_tags.count; i++) {
        const JointTag *tag = &dynamics->joint_tags.items[i];
        if (tag->b != NO_INDEX) joint_ends -= tag->a == NO_INDEX ? 1 : 2;
    }
    monkey_assert(monkey, pair_ends == 0 && joint_ends == 0 && contacts == dynamics->contacts.count);
}

static Aabb box_in_slot(const TreeNode *node, uint32_t slot) {
    return (Aabb){{node->low[0][slot], node->low[1][slot], node->low[2][slot]},
                  {node->high[0][slot], node->high[1][slot], node->high[2][slot]}};
}

static void check_trees(const Monkey *monkey) {
    const Space *space = &monkey->world->space;
    uint32_t held = 0;
    for (uint32_t kind = 0; kind < TREE_COUNT; kind++) held += space->broad.trees[kind].count;
    for (uint32_t i = 0; i < space->bodies.count; i++) {
        const Body *body = body_at(monkey, i);
        if (!(body->flags & BODY_ALIVE) || (body->flags & BODY_DISABLED)) continue;
        held--;
        uint32_t child = i, tree = space->broad.nodes.items[space->broad.locations.items[i] / BLOCK].tree;
        for (uint32_t location = space->broad.locations.items[i]; location != NO_INDEX;) {
            const TreeNode *node = &space->broad.nodes.items[location / BLOCK];
            Aabb box = box_in_slot(node, location % BLOCK);
            monkey_assert(monkey, location % BLOCK < node->count && node->children[location % BLOCK] == child);
            monkey_assert(monkey, aabb_contains(&box, &body->bounds));
            child = location / BLOCK, location = node->location;
        }
        monkey_assert(monkey, space->broad.trees[tree].root == child);
        monkey_assert(monkey, (tree == TREE_AWAKE) == (is_awake_rigid(body) && !(body->flags & BODY_SENSOR)));
    }
    monkey_assert(monkey, held == 0);
}

static bool is_joined_apart(const Dynamics *dynamics, uint32_t a, uint32_t b) {
    for (uint32_t i = 0; i < dynamics->joint_tags.count; i++) {
        const JointTag *tag = &dynamics->joint_tags.items[i];
        if (!(tag->flags & JOINT_COLLIDES) && ((tag->a == a && tag->b == b) || (tag->a == b && tag->b == a)))
            return true;
    }
    return false;
}

static bool is_ignored(const Monkey *monkey, uint32_t a, uint32_t b) {
    const Space *space = &monkey->world->space;
    return (body_at(monkey, a)->flags & body_at(monkey, b)->flags & BODY_IGNORES) &&
           thud_body_is_ignored(monkey->world, space_handle(space, a), space_handle(space, b));
}

// It has yet to look for its pairs.
static bool is_unsought(const Monkey *monkey, uint32_t body) {
    return monkey->world->space.moved_slots.items[body] != NO_INDEX ||
           (monkey->world->dynamics.rigids.items[body].flags & (RIGID_FIND_ALL_PAIRS | RIGID_CROWDED));
}

static void check_pairs(const Monkey *monkey) {
    enum { MAX = MONKEY_BODIES + 1 + WALL_COUNT };
    const Dynamics *dynamics = &monkey->world->dynamics;
    uint8_t pairs[MAX][MAX] = {{0}};
    for (const Pair *pair = dynamics->pairs.items; pair && pair < dynamics->pairs.items + dynamics->pairs.count; pair++)
        if (pair->a != NO_INDEX) pairs[pair->a][pair->b]++, pairs[pair->b][pair->a]++;
    for (uint32_t i = 0; i < monkey->world->space.bodies.count; i++) {
        for (uint32_t k = 0; k < monkey->world->space.bodies.count; k++) {
            const Body *a = body_at(monkey, i), *b = body_at(monkey, k);
            if (i == k || b->type != THUD_DYNAMIC) continue;
            bool wanted = bodies_collide(a, b) && a->type != THUD_PROJECTILE &&
                          !((a->flags | b->flags) & (BODY_SENSOR | BODY_DISABLED)) &&
                          !is_joined_apart(dynamics, i, k) && !is_ignored(monkey, i, k);
            monkey_assert(monkey, pairs[i][k] <= wanted);
            if (wanted && aabb_overlaps(&a->bounds, &b->bounds) && !is_unsought(monkey, i) && !is_unsought(monkey, k))
                monkey_assert(monkey, pairs[i][k] == 1);
        }
    }
}

static void try_lists(uint32_t seed) {
    Monkey *monkey = monkey_create(seed, thud_world_defaults());
    for (int i = 1; i <= 800; i++) {
        monkey_call(monkey);
        if (i % 100 == 0) monkey_rest(monkey);
        check_lists(monkey), check_trees(monkey), check_pairs(monkey);
    }
    monkey_destroy(monkey);
}

static void lists_and_trees_stay_sound(void **state) {
    (void)state;
    for_each_seed(16, try_lists);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lists_and_trees_stay_sound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
