#include "dynamics/solver/constraint_list.h"

#include "base/hash.h"

enum { JOINTS_IN_RUN = 256 };

void list_runs(Workspace *work, const Indices *bits, uint32_t size) {
    for (uint32_t word = 0; word < bits->count; word++) {
        if (!bits->items[word]) continue;
        work->runs.items[work->runs.count++] = (LinkRun){.first_item = word * 32 / size * size};
        word |= size / 32 - 1;
    }
}

uint32_t indices_in_run(const Indices *bits, const LinkRun *run, uint32_t size, uint32_t *indices) {
    uint32_t count = 0;
    for (uint32_t word = run->first_item / 32; word < min_u32((run->first_item + size) / 32, bits->count); word++)
        for (uint32_t left = bits->items[word]; left; left &= left - 1) indices[count++] = word * 32 + lowest_bit(left);
    return count;
}

static void describe_run(LinkRun *run, uint32_t first, const Link *links, uint32_t count) {
    uint64_t sides = 0, records = 0;
    for (const Link *link = links; link < links + count; link++) {
        sides = hash_word(sides, (uint64_t)link->a << 32 | link->b) + link->pair;
        records = hash_word(records, (uint64_t)link->id << 32 | (uint64_t)link->kind << 1 | link->touching);
    }
    *run = (LinkRun){run->first_item, first, count, hash_word(sides, records)};
}

void publish_links(Workspace *work, Atomic *total, LinkRun *run, const Link *links, uint32_t count) {
    describe_run(run, shared_add(total, count), links, count);
    memcpy(work->found_links.items + run->first_link, links, count * sizeof *links);
}

typedef struct JointLinker {
    const StepContext *sim;
    Atomic total;
} JointLinker;

static void link_joints(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    JointLinker *linker = context;
    Dynamics *dynamics = linker->sim->dynamics;
    for (uint32_t i = begin; i < end; i++) {
        LinkRun *run = &dynamics->work.runs.items[dynamics->work.pair_runs + i];
        Link links[JOINTS_IN_RUN];
        uint32_t joints[JOINTS_IN_RUN], awake = indices_in_run(&dynamics->awake_joints, run, JOINTS_IN_RUN, joints),
                                        count = 0;
        for (uint32_t k = 0; k < awake; k++) {
            const JointTag *tag = &dynamics->joint_tags.items[joints[k]];
            uint32_t a = link_side(linker->sim, tag->a), b = link_side(linker->sim, tag->b);
            links[count] = (Link){.a = a, .b = b, .id = joints[k], .kind = (uint16_t)tag->kind};
            count += min_u32(a, b) < SIDE_MOVER;
        }
        publish_links(&dynamics->work, &linker->total, run, links, count);
    }
}

static void link_pushes(const StepContext *sim) {
    const Space *space = sim->space;
    Workspace *work = &sim->dynamics->work;
    Link *links = work->found_links.items + work->found_links.count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < space->pushes.count; i++) {
        uint32_t b = link_side(sim, space_find(space, space->pushes.items[i].body));
        if (b < SIDE_MOVER) links[count++] = (Link){.a = SIDE_STILL, .b = b, .id = i, .kind = LINK_PUSH};
    }
    LinkRun *run = &work->runs.items[work->runs.count++];
    run->first_item = 0;
    describe_run(run, work->found_links.count, links, count);
    work->found_links.count += count;
}

bool link_joints_and_pushes(const StepContext *sim) {
    const Dynamics *dynamics = sim->dynamics;
    const Space *space = sim->space;
    Workspace *work = &sim->dynamics->work;
    if (!ARRAY_RESERVE_MORE(space->allocator, work->found_links,
                            (size_t)dynamics->joint_count + space->pushes.count + 1) ||
        !ARRAY_RESERVE_MORE(space->allocator, work->runs, dynamics->joints.count / JOINTS_IN_RUN + 2))
        return false;
    list_runs(work, &dynamics->awake_joints, JOINTS_IN_RUN);
    JointLinker linker = {sim, {work->found_links.count}};
    tasks_for(space->tasks, work->runs.count - work->pair_runs, 1, link_joints, &linker);
    work->found_links.count = linker.total.value;
    link_pushes(sim);
    return true;
}
