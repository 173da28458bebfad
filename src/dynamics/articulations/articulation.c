// Gathers a partition's articulations into batches, and solves those in each pass.
#include "dynamics/articulations/articulation.h"

#include "dynamics/articulations/batch.h"

// A joint has six rows, and each that is not locked may have a motor, a spring and two limits. Few have them all, which
// leaves room for contacts.
enum { ROWS_A_JOINT = 10, SPARE_ROWS = 64, EDGES_A_JOINT = 3, CONTACTS_A_JOINT = 2, SPARE_CONTACTS_OF_LINKS = 16 };
// How many articulations are tried as company for one, so that the search stays linear.
enum { BATCH_CANDIDATES = 32 };
// A batch of no more lanes than this is solved in 128-bit registers, so that the largest needs half the memory.
enum { NARROW_LANES = 2 };

// It starts the scratch memory, and the arrays follow.
typedef struct Articulations {
    Finder finder;
    JoinedBody **roots;
    Batch *batches; // the one after the last has what is left of the arrays
    uint32_t batch_count, row_capacity;
    size_t double_capacity; // for each of NARROW_LANES
    BatchMemory memory;
} Articulations;

// With no scratch it only measures.
static void *take_scratch(unsigned char *scratch, size_t *used, size_t count, size_t size) {
    size_t start = *used;
    *used += (count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return scratch ? scratch + start : NULL;
}

static size_t lay_out_scratch(unsigned char *scratch, const Group *group, Articulations *all, Batch *first) {
    uint32_t joints = group->joint_count;
    size_t used = 0, bodies = 2 * (size_t)joints + MAX_LOADS;
    Finder *finder = &all->finder;
    take_scratch(scratch, &used, 1, sizeof *all);
    finder->capacity = (1 + CONTACTS_A_JOINT) * joints + SPARE_CONTACTS_OF_LINKS;
    finder->bodies = take_scratch(scratch, &used, bodies, sizeof(JoinedBody));
    finder->constraints = take_scratch(scratch, &used, finder->capacity, sizeof(FoundConstraint));
    all->roots = take_scratch(scratch, &used, joints, sizeof(JoinedBody *));
    first->matrix.edge_capacity = EDGES_A_JOINT * (joints + MAX_LOADS);
    first->matrix.edges = take_scratch(scratch, &used, first->matrix.edge_capacity, sizeof(MatrixEdge));
    first->matrix.order = take_scratch(scratch, &used, bodies, sizeof(uint32_t));
    first->matrix.nodes = take_scratch(scratch, &used, bodies, sizeof(MatrixNode));
    first->links = take_scratch(scratch, &used, bodies, sizeof(Link));
    first->constraints = take_scratch(scratch, &used, finder->capacity, sizeof(LinkConstraint));
    all->batches = take_scratch(scratch, &used, (size_t)joints + 1, sizeof(Batch));
    all->row_capacity = ROWS_A_JOINT * joints + SPARE_ROWS;
    all->double_capacity =
        batch_doubles((size_t)joints + 1 + MAX_LOADS, first->matrix.edge_capacity, finder->capacity, all->row_capacity);
    all->memory.registers = take_scratch(scratch, &used, all->double_capacity, NARROW_LANES * sizeof(double));
    all->memory.zeros = take_scratch(scratch, &used, 1, sizeof(JointBlock));
    all->memory.spare = take_scratch(scratch, &used, 1, sizeof(JointBlock));
    return used;
}

size_t articulation_bytes(const Group *group, bool large) {
    return may_be_exact(group, large) ? lay_out_scratch(NULL, group, &(Articulations){0}, &(Batch){0}) : 0;
}

static bool fits_all_lanes(const Articulations *all, const Batch *batch) {
    size_t doubles =
        batch_doubles(batch->matrix.node_count, batch->matrix.edge_count, batch->constraint_count, batch->row_count);
    return doubles * BATCH_LANES <= all->double_capacity * NARROW_LANES;
}

static void mark_exact_contacts(const Batch *batch) {
    for (const LinkConstraint *each = batch->constraints; each < batch->constraints + batch->constraint_count; each++) {
        for (uint32_t left = is_contact_form(&each->form) ? each->lanes : 0; left; left &= left - 1) {
            Lanes *lanes = each->blocks[lowest_bit(left)];
            uint32_t bit = 1U << each->places[lowest_bit(left)];
            lanes->exact |= bit;
            if (!(each->form.options & FORM_OWN_CONTACT)) lanes->rigid |= bit;
        }
    }
}

static bool add_batch(Articulations *all, JoinedBody *const *roots, uint32_t count, bool with_own_contacts) {
    Batch *batch = &all->batches[all->batch_count], *next = batch + 1;
    batch->lane_count = count;
    if (!lay_out_batch(batch, &all->finder, roots, all->row_capacity, with_own_contacts) ||
        (count > NARROW_LANES && !fits_all_lanes(all, batch)))
        return false;
    mark_exact_contacts(batch);
    *next = *batch;
    next->matrix.nodes += batch->matrix.node_count;
    next->matrix.order += batch->matrix.node_count;
    next->links += batch->matrix.node_count;
    next->constraints += batch->constraint_count;
    all->batch_count++;
    return true;
}

static void set_method(const Finder *finder, const JoinedBody *root, uint32_t method) {
    EACH_CONSTRAINT_OF(finder, root, found) {
        if (is_contact_form(&found->form)) break;
        anchors_of(found->lanes)->method[found->lane] = (float)method;
        flag_bodies(finder->solver, found->lanes->constraints[found->lane], RESULT_EXACT);
    }
}

// Moves those that are built like the first up behind it, and gives how many that makes.
static uint32_t gather_like_roots(const Finder *finder, JoinedBody **roots, uint32_t count) {
    uint32_t gathered = 1;
    for (uint32_t i = 1; i < min_u32(count, BATCH_CANDIDATES) && gathered < BATCH_LANES; i++) {
        if (!is_built_like(finder, roots[i], roots[0])) continue;
        SWAP(JoinedBody *, roots[gathered], roots[i]);
        gathered++;
    }
    return gathered;
}

// Contacts among an articulation's links can make it too dense, and are then left to the sweeps.
static void make_batches(Articulations *all, uint32_t count) {
    const Finder *finder = &all->finder;
    for (JoinedBody **roots = all->roots, **end = roots + count; roots < end;) {
        uint32_t lanes = gather_like_roots(finder, roots, (uint32_t)(end - roots));
        bool together = lanes > 1 && add_batch(all, roots, lanes, true);
        for (; lanes > 0; lanes--, roots++) {
            bool exact = together || add_batch(all, roots, 1, true) || add_batch(all, roots, 1, false);
            set_method(finder, *roots, exact ? METHOD_EXACT : METHOD_REFINED);
        }
    }
}

static void plan_articulations(const Solver *solver, const Partition *partition, Articulations *all) {
    Batch first = {0};
    Finder *finder = &all->finder;
    *all = (Articulations){.finder = {.solver = solver}};
    lay_out_scratch(solver->scratch, partition->group, all, &first);
    find_articulations(finder, partition);
    uint32_t count = 0;
    for (uint32_t i = 0; i < finder->body_count; i++)
        if (finder->bodies[i].wanted) all->roots[count++] = &finder->bodies[i];
    all->batches[0] = first;
    make_batches(all, count);
    if (all->batch_count == 0) return;
    partition->spare->exact = true;
    memset(all->memory.zeros, 0, sizeof *all->memory.zeros);
}

static thud_simd simd_for_batch(const Solver *solver, const Batch *batch) {
    thud_simd simd = solver->sim->space->simd;
    bool too_wide = (simd == THUD_SIMD_AVX2 || simd == THUD_SIMD_AVX512) && batch->lane_count <= NARROW_LANES;
    return too_wide ? THUD_SIMD_SSE2 : simd;
}

void solve_articulations(const Solver *solver, const Partition *partition) {
    Articulations *all = (void *)solver->scratch;
    // The groups of a large island take turns at the scratch.
    if (solver->pass == PASS_PREPARE || solver->large) plan_articulations(solver, partition, all);
    for (uint32_t i = 0; solver->pass != PASS_PREPARE && i < all->batch_count; i++) {
        const Batch *batch = &all->batches[i];
        DISPATCH(simd_for_batch(solver, batch), solve_batch)(solver, batch, &all->memory);
    }
}
