// Seats a group's constraints in blocks, so that no body appears twice in one. It is greedy graph colouring in which
// a colour is given up as soon as it has filled a block, so only a group's last few blocks have empty lanes.
#include "dynamics/solver/partition.h"

enum { OPEN_BLOCKS = 32 };

typedef struct OpenBlock {
    uint32_t line, lanes;
    uint32_t bodies[BLOCK][2];
} OpenBlock;

typedef struct Colouring {
    uint32_t *blocks_of_body; // a bit for each open block that it is in
    uint32_t open;
    uint32_t single;  // the open blocks that are too short for a contact of several points
    uint32_t on_hubs; // and those that are for the contacts of one hub
    OpenBlock blocks[OPEN_BLOCKS];
} Colouring;

static void close_block(Colouring *colouring, uint32_t which) {
    const OpenBlock *block = &colouring->blocks[which];
    uint32_t *blocks_of_body = colouring->blocks_of_body;
    for (uint32_t i = 0, count = block->lanes; i < count; i++) {
        blocks_of_body[block->bodies[i][0]] &= ~(1U << which);
        blocks_of_body[block->bodies[i][1]] &= ~(1U << which);
    }
    colouring->open &= ~(1U << which);
}

static void close_blocks(Colouring *colouring) {
    while (colouring->open) close_block(colouring, lowest_bit(colouring->open));
}

NEVER_INLINE uint32_t open_block(Colouring *colouring, const ConstraintRef *constraint, Group *group) {
    BlockKind kind = block_kind_of(constraint->kind);
    if (colouring->open == UINT32_MAX) close_block(colouring, group->block_counts[kind] % OPEN_BLOCKS);
    uint32_t bit = ~colouring->open & (colouring->open + 1);
    colouring->open |= bit;
    colouring->single = points_of_constraint(constraint) == 1 ? colouring->single | bit : colouring->single & ~bit;
    colouring->on_hubs = constraint->flags & CONTACT_ON_HUB ? colouring->on_hubs | bit : colouring->on_hubs & ~bit;
    colouring->blocks[lowest_bit(bit)].line = group->lines[kind];
    colouring->blocks[lowest_bit(bit)].lanes = 0;
    group->block_counts[kind]++;
    group->lines[kind] += block_lines(kind, points_of_constraint(constraint));
    return bit;
}

ALWAYS_INLINE uint32_t colour_constraint(Colouring *colouring, const ConstraintRef *constraint, Group *group) {
    uint32_t a = later_dynamic_side(constraint), b = min_u32(constraint->a, constraint->b);
    uint32_t *blocks_of_body = colouring->blocks_of_body, of_a = blocks_of_body[a], of_b = blocks_of_body[b];
    uint32_t fitting = colouring->open & ~(of_a | of_b | colouring->on_hubs);
    if (constraint->flags & CONTACT_ON_HUB)
        fitting = colouring->on_hubs & blocks_of_body[constraint->a] & ~blocks_of_body[constraint->b];
    if (points_of_constraint(constraint) > 1) fitting &= ~colouring->single;
    if (!fitting) fitting = open_block(colouring, constraint, group);
    uint32_t which = lowest_bit(fitting);
    OpenBlock *block = &colouring->blocks[which];
    size_t lane = block->lanes++;
    block->bodies[lane][0] = a;
    block->bodies[lane][1] = b;
    blocks_of_body[a] |= 1U << which;
    blocks_of_body[b] |= 1U << which;
    if (block->lanes == BLOCK) close_block(colouring, which);
    return block->line * BLOCK + (uint32_t)lane;
}

void colour_groups(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Dynamics *dynamics = context;
    Workspace *work = &dynamics->work;
    Colouring colouring;
    colouring.blocks_of_body = work->open_blocks.items + (size_t)worker * dynamics->awake.count;
    colouring.open = colouring.single = colouring.on_hubs = 0;
    for (Group *group = work->groups.items + begin; group < work->groups.items + end; group++) {
        Group packed = *group;
        ConstraintRef *constraint = work->constraints.items + packed.first_constraint,
                      *last = constraint + packed.constraint_count;
        while (constraint < last) {
            uint32_t own = constraint->kind, count = 0, copies = 0;
            BlockKind kind = block_kind_of(own);
            for (; constraint < last && constraint->kind == own; constraint++, count++) {
                constraint->place = kind < WIDE_BLOCK_KINDS ? colour_constraint(&colouring, constraint, &packed)
                                                            : packed.block_counts[kind]++;
                copies += needs_copy(constraint);
            }
            packed.copy_count += copies;
            // Kinds of contact may share a block, but kinds of joint may not.
            if (kind >= CONTACT_BLOCKS) continue;
            packed.joint_count += count;
            close_blocks(&colouring);
        }
        close_blocks(&colouring);
        *group = packed;
    }
}
