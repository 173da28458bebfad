// An articulation's links, out of the solver's bodies and back.
#ifndef DYNAMICS_ARTICULATIONS_LINKS_INL
#define DYNAMICS_ARTICULATIONS_LINKS_INL

#include "dynamics/articulations/link_rows.inl"

ALWAYS_INLINE void gather_link_velocity(const float *const *bodies, WideDouble velocity[DOF]) {
    wd3_gather(velocity, bodies, FLOAT_AT(SolverBody, velocity), 1);
    wd3_gather(velocity + 3, bodies, FLOAT_AT(SolverBody, angular_velocity), 1);
}

ALWAYS_INLINE void invert_symmetric(const WideDouble m[6], WideDouble *restrict inverse) {
    EACH_OF_THREE(i)
        EACH_BELOW(k, i + 1) {
            size_t rows[] = {(i + 1) % 3, (i + 2) % 3}, columns[] = {(k + 1) % 3, (k + 2) % 3};
            inverse[symmetric_entry(i, k)] =
                wd_sub_mul(wd_mul(m[symmetric_entry(rows[0], columns[0])], m[symmetric_entry(rows[1], columns[1])]),
                           m[symmetric_entry(rows[0], columns[1])], m[symmetric_entry(rows[1], columns[0])]);
        }
    WideDouble determinant = wd_add_mul(wd_add_mul(wd_mul(m[0], inverse[0]), m[3], inverse[3]), m[4], inverse[4]);
    WideDouble scale = wd_div(wd_splat(1), determinant);
    EACH_BELOW(i, 6) inverse[i] = wd_mul(inverse[i], scale);
}

// Of three inverse masses. A locked axis gets a huge mass.
ALWAYS_INLINE void pad_locked_axes(const WideDouble inverse[3], WideDouble padded[3]) {
    WideDouble sum = wd_add(wd_add(inverse[0], inverse[1]), wd_add(inverse[2], wd_splat(1e-9)));
    EACH_OF_THREE(i) padded[i] = wd_select(wd_positive(inverse[i]), inverse[i], wd_mul(sum, wd_splat(REGULARISATION)));
}

ALWAYS_INLINE void gather_link_frame(const Solver *solver, const float *const *bodies, WideDouble axes[3][3]) {
    WideDouble v[3], twice[3], w = wd_gather(bodies, POSE_AT(solver, frame.w));
    wd3_gather(v, bodies, POSE_AT(solver, frame), 1);
    EACH_OF_THREE(i) twice[i] = wd_add(v[i], v[i]);
    EACH_OF_THREE(i) {
        size_t j = (i + 1) % 3, k = (i + 2) % 3;
        axes[i][i] = wd_sub_mul(wd_sub_mul(wd_splat(1), twice[j], v[j]), twice[k], v[k]);
        axes[i][j] = wd_add_mul(wd_mul(twice[i], v[j]), twice[k], w);
        axes[j][i] = wd_sub_mul(wd_mul(twice[i], v[j]), twice[k], w);
    }
}

static void read_links(const LinkSystem *system) {
    uint32_t count = system->batch->matrix.node_count;
    for (uint32_t index = 0; index < count; index++) {
        const Link *link = &system->batch->links[index];
        const float *const *starts = link->starts + system->first_lane;
        const float *const *solver_bodies = (const float *const *)link->solver_bodies + system->first_lane;
        LinkValues *values = &system->links[index];
        gather_link_velocity(solver_bodies, values->velocity);
        if (link->slender) gather_link_frame(system->solver, solver_bodies, values->frame);
        WideDouble padded[6];
        wd3_gather(values->inverse_mass, starts, FLOAT_AT(SolverStart, inverse_mass), 1);
        pad_locked_axes(values->inverse_mass, padded);
        EACH_OF_THREE(i) values->mass[i] = wd_div(wd_splat(1), padded[i]);
        EACH_BELOW(i, 6)
            padded[i] = values->inverse_inertia[i] = wd_gather(starts, FLOAT_AT(SolverStart, inverse_inertia) + i);
        pad_locked_axes(values->inverse_inertia, padded);
        invert_symmetric(padded, values->inertia);
    }
    memset(&system->links[count], 0, sizeof *system->links);
}

// Where each lane writes: its own record, or the spare one if it is idle.
ALWAYS_INLINE void point_at_targets(const LinkSystem *system, uint32_t lanes, float *const *records, float **targets) {
    UNROLL for (uint32_t i = 0; i < DOUBLE_LANES; i++) targets[i] =
        lanes >> (system->first_lane + i) & 1 ? records[i] : system->spare;
}

static void write_links(const LinkSystem *system) {
    for (uint32_t index = 0; index < system->batch->matrix.node_count; index++) {
        const Link *link = &system->batch->links[index];
        float *targets[DOUBLE_LANES];
        point_at_targets(system, link->lanes, link->solver_bodies + system->first_lane, targets);
        EACH_OF_THREE(i) {
            wd_scatter(targets, FLOAT_AT(SolverBody, velocity) + i, system->links[index].velocity[i]);
            wd_scatter(targets, FLOAT_AT(SolverBody, angular_velocity) + i, system->links[index].velocity[i + 3]);
        }
    }
}

#endif
