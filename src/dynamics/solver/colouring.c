// Seats a group's constraints in blocks, so that no body appears twice in one. It is greedy graph colouring in which
// a colour is given up as soon as it has filled a block, so only a group's last few blocks have empty lanes.
#include "dynamics/dynamics.h"
#include "dynamics/solver/solver.h"

enum { OPEN_BLOCKS = 32 };

typedef struct OpenBlock {
    uint32_t line, lanes;
    uint32_t bodies[2 * BLOCK];
} OpenBlock;

typedef struct Packer {
    uint32_t *blocks_of_body; // a bit for each open block that it is in
    uint32_t open;
    uint32_t single; // the open blocks that are too short for a contact of several points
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

static uint32_t open_block(Packer *packer, const Link *link, Group *group) {
    BlockKind kind = block_kind_of(link->kind);
    if (packer->open == UINT32_MAX) close_block(packer, group->block_counts[kind] % OPEN_BLOCKS);
    uint32_t bit = ~packer->open & (packer->open + 1);
    packer->open |= bit;
    packer->single = points_of_link(link) == 1 ? packer->single | bit : packer->single & ~bit;
    packer->blocks[lowest_bit(bit)].line = group->lines[kind];
    packer->blocks[lowest_bit(bit)].lanes = 0;
    group->block_counts[kind]++;
    group->lines[kind] += (uint32_t)(block_bytes(kind, points_of_link(link)) / CACHE_LINE);
    return bit;
}

static uint32_t seat_link(Packer *packer, const Link *link, Group *group) {
    uint32_t b = min_u32(link->a, link->b), a = max_u32(link->a, link->b) >= SIDE_MOVER ? b : max_u32(link->a, link->b);
    uint32_t fitting = packer->open & ~(packer->blocks_of_body[a] | packer->blocks_of_body[b]);
    if (points_of_link(link) > 1) fitting &= ~packer->single;
    if (!fitting) fitting = open_block(packer, link, group);
    uint32_t which = lowest_bit(fitting);
    OpenBlock *block = &packer->blocks[which];
    size_t lane = block->lanes++;
    block->bodies[2 * lane] = a, block->bodies[2 * lane + 1] = b;
    packer->blocks_of_body[a] |= 1U << which;
    packer->blocks_of_body[b] |= 1U << which;
    if (block->lanes == BLOCK) close_block(packer, which);
    return block->line * BLOCK + (uint32_t)lane;
}

void pack_groups(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Dynamics *dynamics = context;
    Workspace *work = &dynamics->work;
    Packer packer;
    packer.blocks_of_body = work->open_blocks.items + (size_t)worker * dynamics->awake.count;
    packer.open = packer.single = 0;
    for (Group *group = work->groups.items + begin; group < work->groups.items + end; group++) {
        Group packed = *group;
        uint32_t last_kind = 0;
        for (uint32_t i = 0; i < packed.link_count; i++) {
            Link *link = &work->links.items[packed.first_link + i];
            // Kinds of contact may share a block, but kinds of joint may not.
            if (link->kind != last_kind && last_kind < LINK_FACE) close_blocks(&packer);
            last_kind = link->kind;
            link->seat = link->kind == LINK_PUSH ? packed.block_counts[PUSH_ROWS]++ : seat_link(&packer, link, &packed);
            packed.mover_count += link->a == SIDE_MOVER || link->b == SIDE_MOVER;
        }
        close_blocks(&packer);
        *group = packed;
    }
}
