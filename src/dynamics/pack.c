// Seats a group's constraints in blocks, so that no body appears twice in one. It is greedy graph colouring in which
// a colour is given up as soon as it has filled a block, so only a group's last few blocks have empty lanes.
#include "dynamics/dynamics.h"
#include "dynamics/solver.h"

enum { OPEN_BLOCKS = 32 };

typedef struct OpenBlock {
    uint32_t number, lanes;
    uint32_t bodies[2 * BLOCK];
} OpenBlock;

typedef struct Packer {
    uint32_t *blocks_of_body; // a bit for each open block that it is in
    uint32_t open;
    OpenBlock blocks[OPEN_BLOCKS];
} Packer;

BlockKind block_kind_of(uint32_t link_kind) {
    return link_kind < LINK_POINT_JOINT    ? JOINT_BLOCKS
           : link_kind == LINK_POINT_JOINT ? POINT_JOINT_BLOCKS
           : link_kind < LINK_PUSH         ? CONTACT_BLOCKS
                                           : PUSH_ROWS;
}

static void close_block(Packer *packer, uint32_t which) {
    const OpenBlock *block = &packer->blocks[which];
    for (uint32_t i = 0; i < 2 * block->lanes; i++) packer->blocks_of_body[block->bodies[i]] &= ~(1U << which);
    packer->open &= ~(1U << which);
}

static void close_blocks(Packer *packer) {
    while (packer->open) close_block(packer, lowest_bit(packer->open));
}

static uint32_t seat_link(Packer *packer, const Link *link, uint32_t *block_count) {
    uint32_t b = min_u32(link->a, link->b), a = max_u32(link->a, link->b) >= SIDE_MOVER ? b : max_u32(link->a, link->b);
    uint32_t fitting = packer->open & ~(packer->blocks_of_body[a] | packer->blocks_of_body[b]);
    if (!fitting) {
        if (packer->open == UINT32_MAX) close_block(packer, *block_count % OPEN_BLOCKS);
        fitting = ~packer->open & (packer->open + 1);
        packer->open |= fitting;
        packer->blocks[lowest_bit(fitting)].number = (*block_count)++;
        packer->blocks[lowest_bit(fitting)].lanes = 0;
    }
    uint32_t which = lowest_bit(fitting);
    OpenBlock *block = &packer->blocks[which];
    size_t lane = block->lanes++;
    block->bodies[2 * lane] = a, block->bodies[2 * lane + 1] = b;
    packer->blocks_of_body[a] |= 1U << which;
    packer->blocks_of_body[b] |= 1U << which;
    if (block->lanes == BLOCK) close_block(packer, which);
    return block->number * BLOCK + (uint32_t)lane;
}

void pack_groups(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Dynamics *dynamics = context;
    Workspace *work = &dynamics->work;
    Packer packer;
    packer.blocks_of_body = work->open_blocks.items + (size_t)worker * dynamics->awake.count;
    packer.open = 0;
    for (Group *group = work->groups.items + begin; group < work->groups.items + end; group++) {
        Group packed = *group;
        uint32_t last_kind = 0;
        for (uint32_t i = 0; i < packed.link_count; i++) {
            Link *link = &work->links.items[packed.first_link + i];
            // Kinds of contact may share a block, but kinds of joint may not.
            if (link->kind != last_kind && last_kind < LINK_FACE) close_blocks(&packer);
            last_kind = link->kind;
            uint32_t *count = &packed.block_counts[block_kind_of(link->kind)];
            link->seat = link->kind == LINK_PUSH ? (*count)++ : seat_link(&packer, link, count);
            packed.mover_count += link->a == SIDE_MOVER || link->b == SIDE_MOVER;
        }
        close_blocks(&packer);
        *group = packed;
    }
}
