// Solves an articulation's rows within their bounds, by an active-set method (Nocedal and Wright, "Numerical
// Optimization", section 16.5). Each step solves the free rows exactly, as (M + J^T W J) x = -J^T W residual with huge
// weights W, and goes as far as the bounds allow. A lane that is done takes steps of no length.
#include "dynamics/articulations/assemble.inl"
#include "dynamics/articulations/closing.inl"
#include "dynamics/articulations/link_contacts.inl"
#include "dynamics/articulations/link_joints.inl"
#include "dynamics/articulations/strength.inl"

enum { MAX_ACTIVE_SET_STEPS = 16, MAX_FREEING_STEPS = 12, MAX_BOLD_STEPS = 4 };
// Metres or radians a second. A motor, a spring or friction that is at its full strength, and off by less than this,
// can wait for the next substep. A ragdoll's dozens of them would take many steps to settle.
#define MIN_DRIVEN_RESIDUAL 0.5

static void read_rows(LinkSystem *system) {
    const Batch *batch = system->batch;
    EACH_CONSTRAINT(system, values) {
        const LinkConstraint *constraint = constraint_of(system, values);
        *values = (ConstraintValues){.axes = system->axes_end};
        for (uint32_t side = 0; side < 2; side++)
            values->links[side] = min_u32(constraint->links[side], batch->matrix.node_count);
        RowMaker maker;
        maker.system = system;
        maker.values = values;
        maker.motion = pair_motion(system->links[values->links[0]].velocity, system->links[values->links[1]].velocity);
        maker.is_contact = is_contact_form(&constraint->form);
        maker.may_repeat = maker.is_contact || batch->has_loop;
        maker.least_compliance = wd_splat(constraint->form.options & FORM_OWN_CONTACT ? OWN_CONTACT_COMPLIANCE
                                          : maker.may_repeat                          ? LOOP_COMPLIANCE
                                                                                      : REGULARISATION);
        maker.present = md_from_bits(constraint->lanes >> system->first_lane);
        if (maker.is_contact)
            read_contact_rows(&maker, constraint);
        else
            read_joint_rows(&maker, constraint);
    }
}

static void write_rows(const LinkSystem *system) {
    EACH_CONSTRAINT(system, values) {
        if (is_contact_form(&constraint_of(system, values)->form))
            write_contact_rows(system, values);
        else
            write_joint_rows(system, values);
    }
}

// Sets each row's change, and gives those of the lanes in which it could.
static DoubleMask find_step(const LinkSystem *system, DoubleMask lanes) {
    fill_matrix(system);
    lanes = matrix_factor(&system->matrix, lanes);
    matrix_solve(&system->matrix);
    EACH_CONSTRAINT(system, values) {
        PairVector motion = motion_in_nodes(system, values);
        EACH_AXIS(values, axis) {
            WideDouble speed = along_axis(axis, &motion);
            EACH_ROW(axis, row)
                row->change = wd_only(md_and(row->free, lanes),
                                      wd_mul(row->weight, wd_sub(wd_negate(row->residual), directed(row, speed))));
        }
    }
    return lanes;
}

// Of its change. `bound` is where that ends.
ALWAYS_INLINE WideDouble step_to_bound(const LinkRow *row, WideDouble *bound) {
    WideDouble next = wd_add(row->impulse, row->change);
    *bound = wd_clamp(next, row->low, row->high);
    return wd_select(md_or(wd_less(next, row->low), wd_greater(next, row->high)),
                     wd_div(wd_sub(*bound, row->impulse), row->change), wd_splat(1));
}

static WideDouble step_to_first_bound(const LinkSystem *system) {
    WideDouble fraction = wd_splat(1), bound;
    for (const LinkRow *row = system->rows; row < system->rows_end; row++)
        if (row->kind != ROW_LOCKED) fraction = wd_min(step_to_bound(row, &bound), fraction);
    return fraction;
}

// Gives the change of its impulse, and holds it if it meets a bound.
ALWAYS_INLINE WideDouble step_row(LinkRow *row, WideDouble fraction, DoubleMask *hindered) {
    WideDouble next = wd_add_mul(row->impulse, fraction, row->change);
    if (row->kind != ROW_LOCKED) {
        WideDouble bound, reach = step_to_bound(row, &bound);
        DoubleMask stops = md_and_not(wd_less(reach, wd_splat(1)), wd_greater(reach, fraction));
        next = wd_select(stops, bound, next);
        row->free = md_and_not(row->free, stops);
        *hindered = md_or(*hindered, stops);
    }
    WideDouble change = wd_sub(next, row->impulse);
    row->impulse = next;
    row->residual = wd_add_mul(row->residual, row->compliance, change);
    return change;
}

// Turns the impulse in each link's `change` into one of velocity.
ALWAYS_INLINE void accelerate_link(LinkValues *link) {
    WideDouble change[DOF];
    EACH_OF_THREE(i) change[i] = wd_mul(link->inverse_mass[i], link->change[i]);
    wd3_apply_symmetric(change + 3, link->inverse_inertia, link->change + 3);
    EACH_BELOW(i, DOF) link->velocity[i] = wd_add(link->velocity[i], link->change[i] = change[i]);
}

// Gives the lanes in which some row met a bound. A careful step ends where the first does. A bold one takes each row as
// far as it can go, and so finds many at once, but may be no improvement, and so can go round in circles.
static DoubleMask take_step(const LinkSystem *system, bool bold) {
    uint32_t link_count = system->batch->matrix.node_count;
    WideDouble fraction = bold ? wd_splat(1) : step_to_first_bound(system);
    if (system->has_strength) fraction = limit_step_to_strength(system, fraction);
    DoubleMask hindered = wd_less(fraction, wd_splat(1));
    for (uint32_t index = 0; index < link_count; index++)
        EACH_BELOW(i, DOF) system->links[index].change[i] = wd_zero();
    EACH_CONSTRAINT(system, values) {
        PairVector impulse = pair_zero();
        EACH_AXIS(values, axis) {
            WideDouble change = wd_zero();
            EACH_ROW(axis, row) change = wd_add(change, directed(row, step_row(row, fraction, &hindered)));
            add_along_axis(&impulse, axis, change);
        }
        give_to_sides(&impulse, system->links[values->links[0]].change, system->links[values->links[1]].change);
    }
    for (uint32_t index = 0; index < link_count; index++) accelerate_link(&system->links[index]);
    EACH_BELOW(i, DOF) system->links[link_count].change[i] = wd_zero();
    return hindered;
}

// Brings the residuals up to date. In `lanes` it also frees the rows that would leave their bounds, and gives where
// there were any.
static DoubleMask follow_step(const LinkSystem *system, DoubleMask lanes) {
    DoubleMask freed = md_none();
    EACH_CONSTRAINT(system, values) {
        PairVector motion = pair_motion(system->links[values->links[0]].change, system->links[values->links[1]].change);
        EACH_AXIS(values, axis) {
            WideDouble speed = along_axis(axis, &motion);
            EACH_ROW(axis, row) {
                row->residual = wd_add(row->residual, directed(row, speed));
                if (row->kind == ROW_LOCKED) continue;
                DoubleMask leaves = md_and_not(
                    md_and(would_leave_bound(row, row->kind == ROW_PUSHING ? MIN_RESIDUAL : MIN_DRIVEN_RESIDUAL),
                           lanes),
                    row->free);
                row->free = md_or(row->free, leaves);
                freed = md_or(freed, leaves);
            }
        }
    }
    return freed;
}

// Gives the lanes that reached the solution.
static DoubleMask solve_rows_within_bounds(const LinkSystem *system) {
    DoubleMask left = md_from_bits(((1U << system->batch->lane_count) - 1) >> system->first_lane), solved = md_none();
    for (uint32_t step = 1; md_bits(left) && step <= MAX_ACTIVE_SET_STEPS; step++) {
        left = find_step(system, left);
        DoubleMask done = md_and_not(left, take_step(system, step <= MAX_BOLD_STEPS));
        if (system->has_bounds || system->has_strength)
            done = md_and_not(done, follow_step(system, step <= MAX_FREEING_STEPS ? done : md_none()));
        solved = md_or(solved, done);
        left = md_and_not(left, done);
    }
    return solved;
}

static LinkSystem lay_out_system(const Batch *batch, void *memory) {
    size_t links = (size_t)batch->matrix.node_count + 1;
    LinkSystem system = {.batch = batch, .links = memory, .matrix = {.pattern = &batch->matrix}};
    system.matrix.nodes = (void *)(system.links + links);
    system.matrix.edges = (void *)(system.matrix.nodes + links);
    system.rows = system.rows_end = (void *)(system.matrix.edges + batch->matrix.edge_count);
    system.axes_end = (void *)(system.rows + batch->row_count);
    system.constraints = (void *)(system.axes_end + batch->row_count);
    return system;
}

void WIDE(solve_batch)(const Solver *solver, const Batch *batch, const BatchMemory *memory) {
    for (uint32_t lane = 0; lane < batch->lane_count; lane += DOUBLE_LANES) {
        LinkSystem system = lay_out_system(batch, memory->registers);
        system.solver = solver;
        system.first_lane = lane;
        system.zeros = (float *)memory->zeros;
        system.spare = (float *)memory->spare;
        read_links(&system);
        read_rows(&system);
        DoubleMask solved = solve_rows_within_bounds(&system);
        if (solver->pass == PASS_SOLVE && md_bits(solved)) close_joints(&system, solved);
        write_links(&system);
        write_rows(&system);
    }
}
