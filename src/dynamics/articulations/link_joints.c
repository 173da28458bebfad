// The rows of an articulation's joints, out of their blocks and back.
#include "dynamics/articulations/articulation.h"
#include "dynamics/tolerances.h"

static bool is_point_joint(const LinkConstraint *joint) { return joint->lanes->kind == CONSTRAINT_POINT_JOINT; }
static JointBlock *block_of_joint(const LinkConstraint *joint) { return (JointBlock *)joint->lanes; }

// In the world: the direction of a linear row, or the axis of an angular one.
static Vec3 axis_of_row(const LinkConstraint *joint, uint32_t axis) {
    if (is_point_joint(joint)) return v3(axis == 0, axis == 1, axis == 2);
    const JointBlock *block = block_of_joint(joint);
    if (axis != CONE_ROW) return lane_vector(block->axes[axis], joint->lane);
    return v3_add_scaled(
        v3_scale(lane_vector(block->axes[SWING_ROW], joint->lane), block->swing_direction[0][joint->lane]),
        lane_vector(block->axes[SWING_ROW + 1], joint->lane), block->swing_direction[1][joint->lane]);
}

typedef struct RowTerms {
    float *stored;
    float direction;
    float bias, compliance;
    double low, high;
    float error;
} RowTerms;

// The rows of one axis are added in a run.
static LinkAxis *find_link_axis(Articulation *articulation, LinkConstraint *joint, uint32_t row) {
    LinkAxis *axis = &articulation->axes[articulation->axis_count];
    if (joint->axis_count && axis[-1].row == row) return axis - 1;
    articulation->axis_count++;
    joint->axis_count++;
    axis->row = row;
    Vec3 along = axis_of_row(joint, row), linear = row < TWIST_ROW ? along : v3_splat(0);
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        Vec3 angular = row < TWIST_ROW
                           ? v3_cross(lane_vector(((const Side *)joint->anchors->sides)[side].arm, joint->lane), along)
                           : along;
        if (joint->lanes->options & LANES_SLENDER)
            angular = quat_unrotate(
                pose_of(articulation->solver, joint->lanes->solver_bodies[side][joint->lane])->frame, angular);
        set_axis_jacobian(axis, side, linear, angular);
    }
    return axis;
}

static void add_link_row(Articulation *articulation, LinkConstraint *joint, uint32_t axis, RowTerms terms) {
    if (articulation->row_count++ >= articulation->row_capacity) return;
    LinkRow *row = &articulation->rows[articulation->row_count - 1];
    row->stored = terms.stored;
    row->axis = find_link_axis(articulation, joint, axis);
    row->error = terms.error;
    row->direction = (double)terms.direction;
    row->bias = (double)terms.bias;
    if ((joint->lanes->options & LANES_KINEMATIC) && block_of_joint(joint)->return_rate[joint->lane] > 0) {
        row->bias += (double)(terms.error * block_of_joint(joint)->return_rate[joint->lane]);
        row->error = 0;
    }
    row->compliance = (double)terms.compliance;
    row->impulse = (double)*terms.stored;
    row->low = terms.low < row->impulse ? terms.low : row->impulse;
    row->high = terms.high > row->impulse ? terms.high : row->impulse;
}

// What is left of a bound that a row shares with these others. The block's own pass moves the shares.
static double bound_left(const JointBlock *block, uint32_t lane, uint32_t own, uint32_t others, bool spring) {
    float bound = spring ? block->driven[own].max_spring[lane] : block->driven[own].max_motor[lane],
          square = bound * bound;
    for (uint32_t left = others & ~(1U << own); left; left &= left - 1) {
        const DrivenRow *other = &block->driven[lowest_bit(left)];
        float taken = spring ? other->spring[lane] : other->motor[lane];
        square -= taken * taken;
    }
    return (double)sqrtf(max_f(square, 0));
}

static void add_limit_row(Articulation *articulation, LinkConstraint *joint, uint32_t d, float direction) {
    const Solver *solver = articulation->solver;
    DrivenRow *row = &block_of_joint(joint)->driven[d];
    uint32_t lane = joint->lane;
    float limit = direction > 0 ? row->low_limit[lane] : row->high_limit[lane];
    float separation = direction * (row->coordinate[lane] - limit);
    float bias = max_f(separation, 0) * solver->rate;
    if (solver->pass == PASS_SOLVE && d < TWIST_ROW) bias += direction * block_of_joint(joint)->curvature[d][lane];
    if (solver->pass == PASS_SOLVE && separation < -JOINT_GAP_TOLERANCE) bias -= BEARING_SPEED;
    if (fabsf(limit) < NO_JOINT_LIMIT)
        add_link_row(articulation, joint, d,
                     (RowTerms){direction > 0 ? &row->low[lane] : &row->high[lane], direction, bias, 0, 0, NO_ROW_BOUND,
                                min_f(separation, 0)});
}

static void add_driven_rows(Articulation *articulation, LinkConstraint *joint, uint32_t d) {
    JointBlock *block = block_of_joint(joint);
    const Lanes *lanes = joint->lanes;
    DrivenRow *row = &block->driven[d];
    uint32_t lane = joint->lane;
    if (row->mass[lane] == 0) return;
    if ((lanes->springs >> d & 1) && row->spring_scale[lane] > 0) {
        bool shared = (lanes->options & LANES_DRIVE) && block->has_drive[lane] > 0;
        double most = bound_left(block, lane, d,
                                 shared ? lanes->springs & (d < TWIST_ROW ? LINEAR_ROWS : ANGULAR_ROWS) : 0, true);
        float compliance = (1 / row->spring_scale[lane] - 1) * row->inverse_mass[lane];
        add_link_row(articulation, joint, d,
                     (RowTerms){&row->spring[lane], 1, row->spring_bias[lane], compliance, -most, most, 0});
    }
    if ((lanes->motors >> d & 1) && row->max_motor[lane] > 0) {
        bool shared = d >= SWING_ROW && block->round_friction[lane] > 0;
        double most = bound_left(block, lane, d, shared ? lanes->motors & SWING_ROWS : 0, false);
        add_link_row(articulation, joint, d,
                     (RowTerms){&row->motor[lane], 1, -row->motor_speed[lane], 0, -most, most, 0});
    }
    for (uint32_t end = 0; (lanes->limits >> d & 1) && end < 2; end++)
        add_limit_row(articulation, joint, d, end ? -1.F : 1.F);
}

bool read_joint_rows(Articulation *articulation, LinkConstraint *joint) {
    const Solver *solver = articulation->solver;
    uint32_t lane = joint->lane;
    float soft = solver->pass == PASS_SOLVE;
    joint->first_row = articulation->row_count;
    joint->first_axis = articulation->axis_count;
    joint->axis_count = 0;
    if (is_point_joint(joint)) {
        PointJointBlock *block = (PointJointBlock *)joint->lanes;
        for (uint32_t i = 0; i < 3; i++)
            add_link_row(articulation, joint, i,
                         (RowTerms){&block->impulse[i][lane], 1, soft * block->curvature[i][lane], 0, -NO_ROW_BOUND,
                                    NO_ROW_BOUND, block->apart[i][lane]});
    } else {
        JointBlock *block = block_of_joint(joint);
        joint->spent = (joint->lanes->options & LANES_BREAK) && block->broken[lane] > block->yields[lane];
        for (uint32_t i = 0; i < JOINT_ROWS; i++) {
            float bias = i < TWIST_ROW ? block->curvature[i][lane] : 0;
            if (block->pivots[i][lane] > 0)
                add_link_row(articulation, joint, i,
                             (RowTerms){&block->impulses[i][lane], 1, soft * bias, 0, -NO_ROW_BOUND, NO_ROW_BOUND,
                                        block->errors[i][lane]});
        }
        for (uint32_t left = driven_rows(joint->lanes); left; left &= left - 1)
            add_driven_rows(articulation, joint, lowest_bit(left));
    }
    joint->row_count = articulation->row_count - joint->first_row;
    return articulation->row_count <= articulation->row_capacity;
}

// The largest fraction of `change` that keeps `start` within a ball.
static double step_within(Vec3 start, Vec3 change, float radius) {
    double a = (double)v3_length_squared(change), b = (double)v3_dot(start, change);
    double c = (double)v3_length_squared(start) - (double)radius * (double)radius;
    if (a + 2 * b + c <= 0 || a + 2 * b <= 0) return 1;
    return c >= 0 ? 0 : (sqrt(b * b - a * c) - b) / a;
}

double bearable_step(const Articulation *articulation, const LinkConstraint *joint) {
    if (!(joint->lanes->options & LANES_BREAK) || joint->spent) return 1;
    const JointBlock *block = block_of_joint(joint);
    Vec3 totals[2] = {lane_vector(block->anchors.total, joint->lane), lane_vector(block->total_torque, joint->lane)};
    if (block->yields[joint->lane] > 0) totals[0] = totals[1] = v3_splat(0);
    Vec3 changes[2] = {v3_splat(0), v3_splat(0)};
    for (uint32_t i = 0; i < joint->row_count; i++) {
        const LinkRow *row = &articulation->rows[joint->first_row + i];
        Vec3 axis = v3_scale(axis_of_row(joint, row->axis->row), (float)row->direction);
        uint32_t angular = row->axis->row >= TWIST_ROW;
        totals[angular] = v3_add_scaled(totals[angular], axis, (float)row->impulse);
        changes[angular] = v3_add_scaled(changes[angular], axis, (float)row->change);
    }
    double linear = step_within(totals[0], changes[0], block->max_force[joint->lane]);
    double angular = step_within(totals[1], changes[1], block->max_torque[joint->lane]);
    return linear < angular ? linear : angular;
}

// A driven row's parts are kept apart, and their sum along the joint's rows. `change` is along the axis.
static void add_to_sums(JointBlock *block, uint32_t lane, const LinkRow *row, float change) {
    uint32_t own = row->axis->row;
    for (uint32_t i = 0; i < 3; i++) block->applied[i][lane] += change * (float)row->axis->jacobian[1][i];
    if (own != CONE_ROW && row->stored != &block->impulses[own][lane]) block->impulses[own][lane] += change;
    for (uint32_t i = 0; own == CONE_ROW && i < 2; i++)
        block->impulses[SWING_ROW + i][lane] += change * block->swing_direction[i][lane];
}

void write_joint_rows(const Articulation *articulation, const LinkConstraint *joint) {
    for (uint32_t index = 0; index < joint->row_count; index++) {
        const LinkRow *row = &articulation->rows[joint->first_row + index];
        float change = ((float)row->impulse - *row->stored) * (float)row->direction;
        if (change == 0) continue;
        *row->stored = (float)row->impulse;
        for (uint32_t i = 0; i < 3; i++) {
            joint->anchors->turning[0][i][joint->lane] -= change * (float)row->axis->jacobian[0][i + 3];
            joint->anchors->turning[1][i][joint->lane] += change * (float)row->axis->jacobian[1][i + 3];
        }
        if (!is_point_joint(joint)) add_to_sums(block_of_joint(joint), joint->lane, row, change);
    }
}
