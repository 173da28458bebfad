#include "dynamics/solver/rows.h"

#include "dynamics/tolerances.h"

// Newtons. It stands for no limit, and sums of it still fit a float.
static const float ENDLESS_FORCE = 1e30F;
enum { CIRCLE_ITERATIONS = 3 };
// So near the circle, scaling onto it is as good as another iteration.
static const float CIRCLE_TOLERANCE = 1.01F;

void describe_row(const Solver *solver, const Body *const bodies[2], SolverRow *row) {
    const Row *given = &solver->sim->space->rows.items[row->constraint->id];
    Vec3 arm_a = v3_add(given->arm, v3_sub(bodies[1]->centre, bodies[0]->centre));
    row->sides[0].linear = v3_negate(given->direction);
    row->sides[0].angular = v3_cross(given->direction, arm_a);
    row->sides[1].linear = given->direction;
    row->sides[1].angular = v3_cross(given->arm, given->direction);
    row->inverse_inertia = given->inverse_inertia;
    row->speed = given->speed;
    row->gap = given->gap;
    row->stiffness = given->stiffness;
    row->damping = given->damping;
    row->stretch = given->stretch;
    row->min_impulse = max_f(given->min_force, -ENDLESS_FORCE) * solver->seconds;
    row->max_impulse = min_f(given->max_force, ENDLESS_FORCE) * solver->seconds;
    row->friction = given->friction;
    row->load_offset = given->load_offset;
    row->impulse = given->force * solver->seconds;
    weigh_row(solver, bodies, row);
}

void weigh_row(const Solver *solver, const Body *const bodies[2], SolverRow *row) {
    row->inverse_mass = 0;
    for (uint32_t i = 0; i < 2; i++) {
        RowSide *side = &row->sides[i];
        if ((i ? row->constraint->b : row->constraint->a) >= SIDE_KINEMATIC) continue;
        side->linear_response = v3_mul(bodies[i]->inverse_mass, side->linear);
        side->angular_response = symmetric_apply(&bodies[i]->inverse_inertia, side->angular);
        row->inverse_mass +=
            v3_dot(side->linear, side->linear_response) + v3_dot(side->angular, side->angular_response);
    }
    float most =
        row->inverse_mass > 1e-18F ? MAX_SPRING_STIFFNESS * solver->rate * solver->rate / row->inverse_mass : 0;
    row->stiffness = min_f(row->stiffness, most);
}

// Once its settings are all there. Softness is the speed that a unit impulse gives way by.
static void prepare_row(const Solver *solver, SolverRow *row) {
    float resistance = solver->seconds * (solver->seconds * row->stiffness + row->damping);
    row->softness = resistance > 0 ? 1 / resistance : 0;
    float compliance = row->inverse_mass + row->inverse_inertia + row->softness;
    row->mass = compliance > FLT_MIN ? 1 / compliance : 0;
    row->moves[0] = row->constraint->a < SIDE_KINEMATIC;
    row->moves[1] = row->constraint->b < SIDE_KINEMATIC;
    row->on_static = row->constraint->a == SIDE_STATIC;
}

ALWAYS_INLINE void push_side(const RowSide *side, float impulse) {
    side->body->velocity = v3_add_scaled(side->body->velocity, side->linear_response, impulse);
    side->body->angular_velocity = v3_add_scaled(side->body->angular_velocity, side->angular_response, impulse);
}

ALWAYS_INLINE void apply_row_impulse(const SolverRow *row, float change) {
    if (row->moves[0]) push_side(&row->sides[0], change);
    if (row->moves[1]) push_side(&row->sides[1], change);
}

ALWAYS_INLINE void set_row_impulse(SolverRow *row, float impulse) {
    impulse = clamp_f(impulse, row->min_impulse, row->max_impulse);
    if (row->budget > 0) impulse = clamp_f(impulse, -row->budget - row->total, row->budget - row->total);
    apply_row_impulse(row, impulse - row->impulse);
    row->impulse = impulse;
}

ALWAYS_INLINE float side_speed(const RowSide *side) {
    return v3_dot(side->linear, side->body->velocity) + v3_dot(side->angular, side->body->angular_velocity);
}

// The impulse that it would take if it had no limits.
ALWAYS_INLINE float wanted_impulse(const Solver *solver, SolverRow *row) {
    float wanted = row->speed - row->inverse_inertia * (row->total + row->impulse);
    float speed = row->on_static ? side_speed(&row->sides[1]) : side_speed(&row->sides[0]) + side_speed(&row->sides[1]);
    if (row->gap > 0) wanted -= max_f(row->gap + row_way(row), 0) * solver->rate;
    // Implicit Euler: both passes of a substep solve the same equation.
    if (row->stiffness > 0 && solver->pass == PASS_SOLVE) row->way = row_way(row);
    if (row->one_sided && row->stretch < row_way(row))
        return row->impulse +
               (wanted - speed - (row_way(row) - row->stretch) * solver->rate) / max_f(row->inverse_mass, 1e-18F);
    wanted += (row->stiffness * (row->stretch - row->way) * solver->seconds - row->impulse) * row->softness;
    return row->mass > 0 ? row->impulse + (wanted - speed) * row->mass : 0;
}

// The nearest impulses within the circle, as the rows' masses measure it, are wanted / (1 + multiplier * mass).
// Newton's method on the inverse of their length finds the multiplier (More and Sorensen, 1983).
static void clamp_to_circle(const SolverRow rows[2], float impulses[2], float limit) {
    float wanted[2] = {impulses[0], impulses[1]}, multiplier = 0, length = 0;
    for (uint32_t iteration = 0; iteration <= CIRCLE_ITERATIONS; iteration++) {
        float slope = 0;
        for (uint32_t i = 0; i < 2; i++) {
            float kept = 1 / (1 + multiplier * rows[i].mass);
            impulses[i] = wanted[i] * kept;
            slope += impulses[i] * impulses[i] * rows[i].mass * kept;
        }
        length = sqrtf(impulses[0] * impulses[0] + impulses[1] * impulses[1]);
        if (length <= CIRCLE_TOLERANCE * limit || limit < 1e-6F * length || !(slope > 0)) break;
        multiplier += (length / limit - 1) * length * length / slope;
    }
    for (uint32_t i = 0; i < 2 && length > limit; i++) impulses[i] *= limit / length;
}

ALWAYS_INLINE void solve_friction_circle(const Solver *solver, SolverRow rows[2], float limit) {
    float impulses[2] = {clamp_f(wanted_impulse(solver, &rows[0]), rows[0].min_impulse, rows[0].max_impulse),
                         clamp_f(wanted_impulse(solver, &rows[1]), rows[1].min_impulse, rows[1].max_impulse)};
    if (impulses[0] * impulses[0] + impulses[1] * impulses[1] > limit * limit) clamp_to_circle(rows, impulses, limit);
    set_row_impulse(&rows[0], impulses[0]);
    set_row_impulse(&rows[1], impulses[1]);
}

static bool shares_circle(const SolverRow *first, const SolverRow *second) {
    return first->load_offset && second->load_offset == first->load_offset + 1;
}

// Solves a row, and the next with it if they share a friction circle.
static void solve_row_at(const Solver *solver, SolverRow *rows, uint32_t index, uint32_t count) {
    SolverRow *row = &rows[index];
    bool has_load = row->load_offset && row->load_offset <= index;
    float limit = has_load ? row->friction * fabsf(rows[index - row->load_offset].impulse) : FLT_MAX;
    if (has_load && index + 1 < count && shares_circle(row, row + 1))
        solve_friction_circle(solver, row, limit);
    else
        set_row_impulse(row, clamp_f(wanted_impulse(solver, row), -limit, limit));
}

static void audit_row(const Solver *solver, const SolverRow *row) {
    if (row->tolerance == 0 || row->impulse == 0 || row->stiffness == 0) return;
    float error = min_f(fabsf(row->stretch - row_way(row)), fabsf(row->impulse) * solver->rate / row->stiffness);
    float strain = error / (row->tolerance * solver->leniency);
    flag_bodies(solver, row->constraint,
                (strain > SLACK_FRACTION ? RESULT_STRAINED : 0) | (strain > 1 ? RESULT_OVERSTRAINED : 0));
}

void solve_rows(const Solver *solver, SolverRow *rows, uint32_t count) {
    for (uint32_t i = 0; solver->pass == PASS_PREPARE && i < count; i++) {
        prepare_row(solver, &rows[i]);
        apply_row_impulse(&rows[i], rows[i].impulse);
    }
    if (solver->pass != PASS_SOLVE && solver->pass != PASS_RELAX) return;
    for (uint32_t turn = 0; turn < count; turn++) {
        uint32_t i = solver->backwards ? count - 1 - turn : turn;
        if (i == 0 || !shares_circle(&rows[i - 1], &rows[i])) solve_row_at(solver, rows, i, count);
    }
    if (solver->pass != PASS_RELAX) return;
    for (uint32_t i = 0; i < count; i++) {
        rows[i].total += rows[i].impulse;
        if (is_last_relax(solver)) audit_row(solver, &rows[i]);
    }
}

void store_row(const Solver *solver, const SolverRow *row) {
    Row *given = &solver->sim->space->rows.items[row->constraint->id];
    float force = row->total / solver->sim->step.seconds;
    given->force = fabsf(force) <= ENDLESS_FORCE ? force : 0;
    if (given->flags & ROW_KEEPS_AWAKE) flag_bodies(solver, row->constraint, RESULT_DRIVEN);
}
