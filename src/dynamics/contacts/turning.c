#include "dynamics/contacts/turning.h"

// Radians a second, and metres. A slower spin, or a contact that is further from touching, does no harm.
static const float MIN_COMMON_SPIN = 0.05F, MAX_TURNING_SEPARATION = 0.005F;

static Vec3 between_centres(const Solver *solver, const Lanes *lanes, uint32_t lane) {
    return v3_sub(body_of_side(solver, lanes, 1, lane)->centre, body_of_side(solver, lanes, 0, lane)->centre);
}

// The spin of two bodies that move as one. It fades to zero as they move against each other, as wheels do.
static Vec3 common_spin(const Solver *solver, const ContactBlock *block, uint32_t lane) {
    const Lanes *lanes = &block->lanes;
    float separation = FLT_MAX;
    for (uint32_t i = 0; i < lanes->points; i++) separation = min_f(separation, block->points[i].separation[lane]);
    if (separation > MAX_TURNING_SEPARATION && block->impulse[lane] == 0) return v3_splat(0);
    const SolverStart *a = start_of(solver, lanes->solver_bodies[0][lane]),
                      *b = start_of(solver, lanes->solver_bodies[1][lane]);
    Vec3 mean = v3_lerp(a->angular_velocity, b->angular_velocity, 0.5F);
    if (v3_within(mean, MIN_COMMON_SPIN)) return v3_splat(0);
    Vec3 between = between_centres(solver, lanes, lane);
    float slide = v3_length(v3_sub(v3_sub(b->velocity, a->velocity), v3_cross(mean, between)));
    float own = v3_length(v3_sub(b->angular_velocity, a->angular_velocity)) + slide / max_f(v3_length(between), 1e-6F);
    float common = v3_length(mean);
    return own < common ? v3_scale(mean, min_f(2 - 2 * own / common, 1)) : v3_splat(0);
}

// By the series of the tangent, which is good to a radian.
static Quat small_rotation(Vec3 turn) {
    Vec3 half = v3_scale(turn, 0.5F + v3_length_squared(turn) / 24);
    return quat_normalize((Quat){half.x, half.y, half.z, 1});
}

// A slender body's frame does the swinging itself.
static ContactFrame frame_after(const Solver *solver, const Lanes *lanes, uint32_t lane, Vec3 spin, uint32_t substeps) {
    Vec3 turn = v3_scale(spin, solver->seconds * (float)substeps);
    ContactFrame frame = {.linear = small_rotation(turn)};
    for (uint32_t side = 0; side < 2; side++) {
        Vec3 axis = pose_of(solver, lanes->solver_bodies[side][lane])->long_axis;
        frame.angular[side] = v3_is_zero(axis) ? frame.linear : small_rotation(v3_scale(axis, v3_dot(axis, turn)));
    }
    return frame;
}

bool find_contact_frame(const Solver *solver, const ContactBlock *block, uint32_t lane, ContactFrame *frame) {
    const Lanes *lanes = &block->lanes;
    Vec3 spin = contacts_turn(solver, lanes) ? common_spin(solver, block, lane) : v3_splat(0);
    if (v3_is_zero(spin)) return false;
    *frame = frame_after(solver, lanes, lane, spin, solver->substep);
    return true;
}

static ContactImpulse whole_impulse(const ContactBlock *block, uint32_t lane) {
    Vec3 normal = lane_vector(block->normal, lane), tangent = lane_vector(block->tangent, lane);
    Mat3 axes = {normal, tangent, v3_cross(normal, tangent)};
    Vec3 friction = v3(0, block->friction_impulses[0][lane], block->friction_impulses[1][lane]),
         resistance = v3(block->lanes.points > 1 ? block->twist[lane] : 0, 0, 0);
    if (block->lanes.options & LANES_ROLL)
        resistance = v3(resistance.x, block->rolling_impulses[0][lane], block->rolling_impulses[1][lane]);
    ContactImpulse sum = {mat3_apply(&axes, friction), mat3_apply(&axes, resistance)};
    for (uint32_t i = 0; i < block->lanes.points; i++) {
        ContactImpulse unit = unit_impulse_at_point(block, lane, i);
        float load = block->points[i].normal_impulse[lane];
        sum = (ContactImpulse){v3_add_scaled(sum.linear, unit.linear, load),
                               v3_add_scaled(sum.angular, unit.angular, load)};
    }
    return sum;
}

// `centre` is where it started, from a's centre.
static SolverBody seen_from_frame(const Solver *solver, SolverBody *body, Vec3 centre, Quat linear, Quat angular) {
    const SolverPose *pose = pose_of(solver, body);
    Quat rotation = quat_mul(quat_inverse(linear), quat_mul(pose->frame, pose->rotation));
    return (SolverBody){.velocity = quat_unrotate(linear, body->velocity),
                        .angular_velocity = quat_unrotate(angular, body->angular_velocity),
                        .translation = v3_sub(quat_unrotate(linear, v3_add(centre, body->translation)), centre),
                        .rotation = v3_scale(quat_vector(rotation), 2)};
}

void enter_turning_frames(const Solver *solver, ContactBlock *block, TurningBlock *turning) {
    Lanes *lanes = &block->lanes;
    turning->lanes = 0;
    for (uint32_t lane = 0; lane < lanes->count; lane++) {
        TurningLane *own = &turning->items[lane];
        own->spin = common_spin(solver, block, lane);
        if (v3_is_zero(own->spin)) continue;
        turning->lanes |= 1U << lane;
        own->impulse = whole_impulse(block, lane);
        ContactFrame frame = frame_after(solver, lanes, lane, own->spin, solver->substep);
        Vec3 between = between_centres(solver, lanes, lane);
        for (uint32_t side = 0; side < 2; side++) {
            own->bodies[side] = (SolverBody *)lanes->solver_bodies[side][lane];
            own->copies[side] = seen_from_frame(solver, own->bodies[side], side ? between : v3_splat(0), frame.linear,
                                                frame.angular[side]);
            lanes->solver_bodies[side][lane] = (float *)&own->copies[side];
        }
    }
}

static void apply_turned(const ContactBlock *block, uint32_t lane, const ContactFrame *frame, ContactImpulse impulse,
                         float sign) {
    for (uint32_t side = 0; side < 2; side++) {
        const Side *own = side ? &block->b : &block->a;
        SolverBody *body = (SolverBody *)block->lanes.solver_bodies[side][lane];
        Symmetric inverse_inertia = lane_inverse_inertia(own, lane);
        Vec3 linear = quat_rotate(frame->linear, impulse.linear),
             moment = quat_rotate(frame->angular[side], moment_about_centre(own, lane, impulse));
        float share = side ? sign : -sign;
        body->velocity = v3_add_scaled(body->velocity, v3_mul(lane_vector(own->inverse_mass, lane), linear), share);
        body->angular_velocity =
            v3_add_scaled(body->angular_velocity, symmetric_apply(&inverse_inertia, moment), share);
    }
}

// The first pass after the bodies have moved also turns the impulse that was there already.
void leave_turning_frames(const Solver *solver, ContactBlock *block, const TurningBlock *turning) {
    Lanes *lanes = &block->lanes;
    bool moved = solver->pass == PASS_RELAX && !solver->aimed;
    for (uint32_t left = turning->lanes; left; left &= left - 1) {
        uint32_t lane = lowest_bit(left);
        const TurningLane *own = &turning->items[lane];
        for (uint32_t side = 0; side < 2; side++) lanes->solver_bodies[side][lane] = (float *)own->bodies[side];
        ContactFrame now = frame_after(solver, lanes, lane, own->spin, solver->substep),
                     before = moved ? frame_after(solver, lanes, lane, own->spin, solver->substep - 1) : now;
        apply_turned(block, lane, &before, own->impulse, -1);
        apply_turned(block, lane, &now, whole_impulse(block, lane), 1);
    }
}
