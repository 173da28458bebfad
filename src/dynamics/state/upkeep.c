#include "dynamics/state/upkeep.h"

#include "dynamics/graph.h"

// So few free records are not worth a pass. More pairs than this for each dynamic body are mostly free ones.
enum { MIN_COMPACTED = 256, PAIRS_FOR_BODY = 32 };

static bool is_with_static(const Pair *pair) {
    return pair->a != NO_INDEX && !(pair->flags & (PAIR_BOTH_DYNAMIC | PAIR_WITH_KINEMATIC));
}

static void unlink_static_pairs(const Dynamics *dynamics) {
    for (uint32_t i = 0; i < dynamics->pairs.count; i++) {
        if (!is_with_static(&dynamics->pairs.items[i])) continue;
        Rigid *rigid = &dynamics->rigids.items[dynamics->pairs.items[i].a];
        rigid->first_pair = NO_INDEX;
        rigid->pair_count = 0;
    }
}

// The joints of other types of body are treated alike, which does them no harm.
void dynamics_unlink_static(const Dynamics *dynamics) {
    unlink_static_pairs(dynamics);
    for (uint32_t i = 0; i < dynamics->joint_tags.count; i++) {
        const JointTag *tag = &dynamics->joint_tags.items[i];
        if (tag->b == NO_INDEX) continue;
        dynamics->rigids.items[tag->b].first_joint = NO_INDEX;
        if (tag->a != NO_INDEX) dynamics->rigids.items[tag->a].first_joint = NO_INDEX;
    }
}

void dynamics_link_static(const Dynamics *dynamics) {
    unlink_static_pairs(dynamics);
    for (uint32_t i = 0; i < dynamics->pairs.count; i++) {
        if (!is_with_static(&dynamics->pairs.items[i])) continue;
        Rigid *rigid = &dynamics->rigids.items[dynamics->pairs.items[i].a];
        if (dynamics->pair_ends.items[2 * (size_t)i].previous == NO_INDEX) rigid->first_pair = 2 * i;
        rigid->pair_count++;
    }
    for (uint32_t end = 0; end < dynamics->joint_ends.count; end++) {
        const JointTag *tag = &dynamics->joint_tags.items[end / 2];
        uint32_t body = end % 2 ? tag->b : tag->a;
        if (tag->b != NO_INDEX && body != NO_INDEX && dynamics->joint_ends.items[end].previous == NO_INDEX)
            dynamics->rigids.items[body].first_joint = end;
    }
}

static void move_pair(Dynamics *dynamics, uint32_t from, uint32_t to) {
    const Pair *pair = &dynamics->pairs.items[from];
    ListNode *ends = dynamics->pair_ends.items;
    dynamics->pairs.items[to] = *pair;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t end = 2 * to + side;
        ListNode node = ends[end] = ends[2 * from + side];
        uint32_t *first = &dynamics->rigids.items[side ? pair->b : pair->a].first_pair;
        *(node.previous == NO_INDEX ? first : &ends[node.previous].next) = end;
        if (node.next != NO_INDEX) ends[node.next].previous = end;
    }
    if (!has_bit(&dynamics->awake_pairs, from)) return;
    clear_bit(&dynamics->awake_pairs, from);
    set_bit(&dynamics->awake_pairs, to);
}

static void compact_pairs(Dynamics *dynamics) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < dynamics->pairs.count; i++)
        if (dynamics->pairs.items[i].a != NO_INDEX && kept++ != i) move_pair(dynamics, i, kept - 1);
    dynamics->pairs.count = kept;
    dynamics->pair_ends.count = 2 * kept;
    dynamics->awake_pairs.count = (kept + 31) / 32;
    dynamics->free_pair = NO_INDEX;
}

// Each contact beyond the number in use moves to a free one below it.
static void compact_contacts(Dynamics *dynamics) {
    const uint32_t *spare = dynamics->free_contacts.items;
    uint32_t used = dynamics->contacts.count - dynamics->free_contacts.count;
    for (uint32_t i = 0; i < dynamics->pairs.count; i++) {
        for (uint32_t *link = &dynamics->pairs.items[i].contact; *link != NO_INDEX;
             link = &dynamics->contact_tags.items[*link].next) {
            if (*link < used) continue;
            while (*spare >= used) spare++;
            dynamics->contacts.items[*spare] = dynamics->contacts.items[*link];
            dynamics->contact_tags.items[*spare] = dynamics->contact_tags.items[*link];
            dynamics->contact_extras.items[*spare] = dynamics->contact_extras.items[*link];
            *link = *spare++;
        }
    }
    dynamics->contacts.count = dynamics->contact_tags.count = dynamics->contact_extras.count = used;
    dynamics->free_contacts.count = 0;
}

void dynamics_compact(Dynamics *dynamics, const Space *space) {
    uint64_t bodies = (uint64_t)space->broad.trees[TREE_AWAKE].count + space->broad.trees[TREE_ASLEEP].count;
    if (dynamics->free_pair != NO_INDEX && dynamics->pairs.count > MIN_COMPACTED + PAIRS_FOR_BODY * bodies)
        compact_pairs(dynamics);
    if (dynamics->free_contacts.count > MIN_COMPACTED + dynamics->contacts.count / 4 * 3) compact_contacts(dynamics);
}
