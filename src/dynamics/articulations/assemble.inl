// Fills the matrix with M + J^T W J, and its right-hand side with -J^T W residual, over the free rows.
#ifndef DYNAMICS_ARTICULATIONS_ASSEMBLE_INL
#define DYNAMICS_ARTICULATIONS_ASSEMBLE_INL

#include "dynamics/articulations/link_rows.inl"

// Axes of one constraint, all linear or all angular, that are added at once. Spare ones have no weight.
typedef struct AxisRun {
    WideDouble weights[3];
    const PairVector *jacobians[3];
    uint32_t count;
    bool linear;
} AxisRun;

// Which three doubles of a PairVector.
#define LINEAR_PART 0
ALWAYS_INLINE size_t angular_part(uint32_t side) { return 3 + 3 * (size_t)side; }

// The weighted sum of the outer products of two parts.
ALWAYS_INLINE void sum_products(const AxisRun *run, size_t left, size_t right, bool symmetric, WideDouble sum[3][3]) {
    const WideDouble *vectors[] = {(const WideDouble *)run->jacobians[0], (const WideDouble *)run->jacobians[1],
                                   (const WideDouble *)run->jacobians[2]};
    EACH_OF_THREE(i) {
        WideDouble weighted[3];
        EACH_OF_THREE(axis) weighted[axis] = wd_mul(run->weights[axis], vectors[axis][left + i]);
        EACH_OF_THREE(k) {
            if (symmetric && k > i) continue;
            const WideDouble column[] = {vectors[0][right + k], vectors[1][right + k], vectors[2][right + k]};
            sum[i][k] = wd3_dot(weighted, column);
            if (symmetric) sum[k][i] = sum[i][k];
        }
    }
}

ALWAYS_INLINE void add_to_diagonal(NodeValues *node, size_t row, size_t column, WideDouble sum[3][3]) {
    EACH_OF_THREE(i)
        EACH_OF_THREE(k) {
            if (column + k > row + i) continue;
            WideDouble *entry = &node->diagonal[lower_triangle(row + i, column + k)];
            *entry = wd_add(*entry, sum[i][k]);
        }
}

ALWAYS_INLINE void take_from_edge(EdgeValues *edge, size_t row, size_t column, WideDouble sum[3][3], bool transposed) {
    EACH_OF_THREE(i)
        EACH_OF_THREE(k) {
            WideDouble *entry = &edge->block[row + i][column + k];
            *entry = wd_sub(*entry, transposed ? sum[k][i] : sum[i][k]);
        }
}

// `first` is the side that is eliminated first. Without an edge, the other is not dynamic.
static void add_run(const AxisRun *restrict run, uint32_t first, NodeValues *restrict early, NodeValues *restrict late,
                    EdgeValues *restrict edge) {
    size_t of_early = angular_part(first), of_late = angular_part(!first);
    WideDouble sum[3][3];
    if (run->linear) {
        sum_products(run, LINEAR_PART, LINEAR_PART, true, sum);
        add_to_diagonal(early, 0, 0, sum);
        if (edge) {
            add_to_diagonal(late, 0, 0, sum);
            take_from_edge(edge, 0, 0, sum, false);
        }
        sum_products(run, of_early, LINEAR_PART, false, sum);
        add_to_diagonal(early, 3, 0, sum);
        if (edge) {
            take_from_edge(edge, 3, 0, sum, false);
            sum_products(run, of_late, LINEAR_PART, false, sum);
            add_to_diagonal(late, 3, 0, sum);
            take_from_edge(edge, 0, 3, sum, true);
        }
    }
    sum_products(run, of_early, of_early, true, sum);
    add_to_diagonal(early, 3, 3, sum);
    if (!edge) return;
    sum_products(run, of_late, of_late, true, sum);
    add_to_diagonal(late, 3, 3, sum);
    sum_products(run, of_early, of_late, false, sum);
    take_from_edge(edge, 3, 3, sum, false);
}

ALWAYS_INLINE void finish_run(const LinkSystem *system, const ConstraintValues *values, AxisRun *run) {
    if (run->count == 0) return;
    for (; run->count < 3; run->count++) {
        run->weights[run->count] = wd_zero();
        run->jacobians[run->count] = run->jacobians[0];
    }
    run->count = 0;
    const SparseMatrix *matrix = &system->matrix;
    const MatrixNode *nodes = matrix->pattern->nodes;
    uint32_t edge = constraint_of(system, values)->edge, a = values->links[0], b = values->links[1];
    uint32_t first = edge == NO_INDEX ? b < a : nodes[b].rank < nodes[a].rank;
    add_run(run, first, &matrix->nodes[values->links[first]], &matrix->nodes[values->links[!first]],
            edge == NO_INDEX ? NULL : edge_to_write(&matrix->edges[edge]));
}

// Runs end at fixed axes, since each lane's sums must not depend on what the others leave idle.
ALWAYS_INLINE void add_constraint_to_matrix(const LinkSystem *system, const ConstraintValues *values) {
    PairVector wanted = pair_zero();
    AxisRun run;
    run.count = 0;
    uint32_t seen = 0;
    EACH_AXIS(values, axis) {
        if (seen == 3 || (seen && run.linear != is_linear(axis))) {
            finish_run(system, values, &run);
            seen = 0;
        }
        seen++;
        run.linear = is_linear(axis);
        WideDouble weight = wd_zero(), amount = wd_zero();
        EACH_ROW(axis, row) {
            WideDouble own = wd_only(row->free, row->weight);
            weight = wd_add(weight, own);
            amount = wd_sub_mul(amount, own, directed(row, row->residual));
        }
        if (!md_bits(wd_positive(weight))) continue;
        add_along_axis(&wanted, axis, amount);
        run.weights[run.count] = weight;
        run.jacobians[run.count++] = &axis->jacobian;
    }
    give_to_nodes(system, values, &wanted);
    finish_run(system, values, &run);
}

static void fill_matrix(const LinkSystem *system) {
    const SparseMatrix *matrix = &system->matrix;
    for (uint32_t i = 0; i < matrix->pattern->edge_count; i++) matrix->edges[i].filled = false;
    for (uint32_t index = 0; index <= matrix->pattern->node_count; index++) {
        const LinkValues *link = &system->links[index];
        clear_unknowns(&matrix->nodes[index]);
        WideDouble *diagonal = matrix->nodes[index].diagonal;
        EACH_OF_THREE(i) {
            EACH_BELOW(k, i + 1) {
                diagonal[lower_triangle(i, k)] = i == k ? link->mass[i] : wd_zero();
                diagonal[lower_triangle(3 + i, 3 + k)] = link->inertia[symmetric_entry(i, k)];
            }
            EACH_OF_THREE(k) diagonal[lower_triangle(3 + i, k)] = wd_zero();
        }
    }
    EACH_CONSTRAINT(system, values) add_constraint_to_matrix(system, values);
}

#endif
