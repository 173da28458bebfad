// Closes the errors of an articulation's rows by a displacement, apart from the velocity.
#ifndef DYNAMICS_ARTICULATIONS_CLOSING_INL
#define DYNAMICS_ARTICULATIONS_CLOSING_INL

#include "dynamics/articulations/link_rows.inl"

// Radians in a substep. Near a singular pose, as of a straight chain, the linear model holds no further.
#define MAX_CLOSING_TURN 0.03
// See tautness_of_closing. At more, each displacement would overshoot the last, and keep a loop shaking.
#define MAX_CLOSING_TAUTNESS 0.5

// The fraction of the displacement in the nodes that the linear model holds for, and that presses no idle contact in.
static WideDouble safe_closing_fraction(const LinkSystem *system) {
    WideDouble turn = wd_splat(MAX_CLOSING_TURN);
    for (uint32_t index = 0; index < system->batch->matrix.node_count; index++)
        EACH_OF_THREE(i) turn = wd_max(wd_abs(system->matrix.nodes[index].x[3 + i]), turn);
    WideDouble fraction = wd_div(wd_splat(MAX_CLOSING_TURN), turn);
    EACH_CONSTRAINT(system, values) {
        if (!is_contact_form(&constraint_of(system, values)->form)) continue;
        PairVector way = motion_in_nodes(system, values);
        EACH_AXIS(values, axis) {
            if (axis->rows->kind != ROW_PUSHING) break;
            WideDouble closing = wd_negate(along_axis(axis, &way));
            WideDouble room =
                wd_add(wd_max(axis->rows->residual, wd_zero()), wd_splat((double)LOADED_DEPENETRATION_SPEED));
            room = wd_mul(room, wd_splat((double)system->solver->seconds));
            fraction = wd_select(md_and_not(wd_greater(wd_mul(fraction, closing), room), axis->rows->free),
                                 wd_div(room, closing), fraction);
        }
    }
    return fraction;
}

// A loop that is pulled taut takes a great pull for a small displacement, and links under a pull snap back when they
// are turned aside. Gives the most that they would, as a multiple of that turn.
static WideDouble tautness_of_closing(const LinkSystem *system, WideDouble fraction) {
    WideDouble most = wd_zero();
    EACH_CONSTRAINT(system, values) {
        if (is_contact_form(&constraint_of(system, values)->form)) continue;
        PairVector way = motion_in_nodes(system, values);
        WideDouble pull = wd_zero(), turn = wd_zero();
        EACH_AXIS(values, axis) {
            if (!is_linear(axis)) break;
            WideDouble moved = along_axis(axis, &way), spins[2][3];
            UNROLL for (uint32_t side = 0; side < 2; side++) wd3_apply_symmetric(
                spins[side], system->links[values->links[side]].inverse_inertia, axis->jacobian.angular[side]);
            WideDouble square = wd_max(wd3_dot(spins[0], spins[0]), wd3_dot(spins[1], spins[1]));
            EACH_ROW(axis, row) {
                WideDouble own = wd_mul(row->weight, wd_add_mul(directed(row, moved), fraction, row->error));
                pull = wd_add(pull, wd_only(row->free, wd_mul(own, own)));
                turn = wd_max(wd_only(row->free, square), turn);
            }
        }
        most = wd_max(wd_mul(pull, turn), most);
    }
    return wd_sqrt(most);
}

static void displace_link(const Solver *solver, SolverBody *body, Vec3 shift, Vec3 turn) {
    SolverPose *pose = pose_of(solver, body);
    body->translation = v3_add(body->translation, shift);
    body->rotation = v3_add(body->rotation, turn);
    Vec3 half = v3_scale(turn, 0.5F);
    // The move that follows makes these unit quaternions again.
    if (pose->slender) {
        Vec3 swing = v3_add_scaled(half, pose->long_axis, -v3_dot(half, pose->long_axis));
        pose->frame = quat_mul(pose->frame, (Quat){swing.x, swing.y, swing.z, 1});
        half = v3_sub(half, swing);
    }
    pose->rotation = quat_mul((Quat){half.x, half.y, half.z, 1}, pose->rotation);
}

static void displace_links(const LinkSystem *system, WideDouble fraction, uint32_t lanes) {
    for (uint32_t index = 0; index < system->batch->matrix.node_count; index++) {
        const Link *link = &system->batch->links[index];
        float ways[DOUBLE_LANES][DOF], *rows[DOUBLE_LANES];
        UNROLL for (uint32_t lane = 0; lane < DOUBLE_LANES; lane++) rows[lane] = ways[lane];
        EACH_BELOW(i, DOF) wd_scatter(rows, i, wd_mul(system->matrix.nodes[index].x[i], fraction));
        for (uint32_t left = lanes & link->lanes >> system->first_lane; left; left &= left - 1) {
            const float *way = ways[lowest_bit(left)];
            displace_link(system->solver, (SolverBody *)link->solver_bodies[system->first_lane + lowest_bit(left)],
                          v3(way[0], way[1], way[2]), v3(way[3], way[4], way[5]));
        }
    }
}

// One more solve with the last factors moves the links a part of the way that closes their joints. As a velocity, that
// would fling a taut chain about.
static void close_joints(const LinkSystem *system, DoubleMask solved) {
    WideDouble fraction = wd_splat((double)(system->solver->joint.rate * system->solver->seconds));
    for (uint32_t i = 0; i < system->batch->matrix.node_count; i++) clear_unknowns(&system->matrix.nodes[i]);
    EACH_CONSTRAINT(system, values) {
        PairVector pull = pair_zero();
        EACH_AXIS(values, axis) {
            WideDouble amount = wd_zero();
            EACH_ROW(axis, row) amount = wd_sub_mul(amount, wd_only(row->free, row->weight), directed(row, row->error));
            add_along_axis(&pull, axis, wd_mul(amount, fraction));
        }
        give_to_nodes(system, values, &pull);
    }
    matrix_solve(&system->matrix);
    WideDouble safe = safe_closing_fraction(system);
    if (system->batch->has_loop)
        safe = wd_min(wd_div(wd_splat(MAX_CLOSING_TAUTNESS),
                             wd_max(tautness_of_closing(system, fraction), wd_splat(MAX_CLOSING_TAUTNESS))),
                      safe);
    displace_links(system, safe, md_bits(solved));
}

#endif
