// Writes a block's joints back.
#ifndef DYNAMICS_JOINTS_JOINT_STORE_INL
#define DYNAMICS_JOINTS_JOINT_STORE_INL

#include "dynamics/joints/driven_rows.inl"

// The parts that no joint of the block has are as they were read.
ALWAYS_INLINE void store_driven_row(const Solver *solver, const JointBlock *block, uint32_t lane, uint32_t d) {
    Wide multiple = w_splat(solver->multiple);
    Wide4 impulses = {w_mul(ROW(driven[d].motor), multiple), w_mul(ROW(driven[d].spring), multiple),
                      w_mul(ROW(driven[d].low), multiple), w_mul(ROW(driven[d].high), multiple)};
    w_scatter4(block->lanes.records + lane, axis_impulses_at(d), impulses);
}

static void store_joints(const Solver *solver, const JointBlock *block) {
    const Lanes *lanes = &block->lanes;
    Wide multiple = w_splat(solver->multiple), rate = w_splat(1 / solver->sim->step.seconds);
    EACH_REGISTER(lane, lanes->count) {
        float *const *records = lanes->records + lane;
        Wide3 angular = w3_scale(ROW3(impulses + TWIST_ROW), multiple), torque = w3_scale(ROW3(total_torque), rate);
        _Static_assert(FLOAT_AT(Joint, torque) == FLOAT_AT(Joint, impulses) + JOINT_ROWS, "they are written as runs");
        SCATTER8(records, Joint, impulses[0], w4_of(w3_scale(ROW3(impulses), multiple), angular.x), impulses[4],
                 ((Wide4){angular.y, angular.z, torque.x, torque.y}));
        SCATTER4(records, Joint, impulses[5], ((Wide4){angular.z, torque.x, torque.y, torque.z}));
        Wide3 force = w3_scale(ROW3(anchors.total), rate);
        _Static_assert(FLOAT_AT(Joint, force) == FLOAT_AT(Joint, coordinate) + 1, "so are these");
        SCATTER4(records, Joint, coordinate, ((Wide4){ROW(twist), force.x, force.y, force.z}));
        EACH_ROW_IN(driven_rows(lanes) & ALL_ROWS, d) store_driven_row(solver, block, lane, d);
    }
    for (uint32_t lane = 0; lanes->limits >> CONE_ROW && lane < lanes->count; lane++)
        ((Joint *)lanes->records[lane])->cone_impulse = block->driven[CONE_ROW].high[lane] * solver->multiple;
    if (lanes->options & LANES_BREAK) note_broken_joints(solver, block);
}

#endif
