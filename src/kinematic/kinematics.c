#include "kinematic/kinematics.h"

static void swap_kinematics(Kinematics *kinematics, Space *space, uint32_t first, uint32_t second) {
    Move *moves = kinematics->moves.items;
    SWAP(Move, moves[first], moves[second]);
    space_body(space, moves[first].body)->slot = first;
    space_body(space, moves[second].body)->slot = second;
}

Move *kinematic_activate(Kinematics *kinematics, Space *space, uint32_t body) {
    const Body *found = space_body(space, body);
    if (found->slot >= kinematics->moving) swap_kinematics(kinematics, space, found->slot, kinematics->moving++);
    return &kinematics->moves.items[found->slot];
}

void kinematic_add(Kinematics *kinematics, Space *space, uint32_t body) {
    space_body(space, body)->slot = kinematics->moves.count;
    kinematics->moves.items[kinematics->moves.count++] = (Move){.kind = MOVE_FRESH, .body = body};
    kinematic_activate(kinematics, space, body);
}

void kinematic_remove(Kinematics *kinematics, Space *space, uint32_t body) {
    const Body *found = space_body(space, body);
    if (found->slot < kinematics->moving) swap_kinematics(kinematics, space, found->slot, --kinematics->moving);
    swap_kinematics(kinematics, space, found->slot, --kinematics->moves.count);
}

static void halt_kinematic(Move *move, Body *body) {
    body->velocity = body->angular_velocity = v3_splat(0);
    *move = (Move){.kind = MOVE_FRESH, .body = move->body};
}

void kinematic_interrupt(Kinematics *kinematics, Space *space, uint32_t body) {
    Move *move = kinematic_activate(kinematics, space, body);
    if (move->kind == MOVE_TIMED || move->kind == MOVE_ARRIVED) halt_kinematic(move, space_body(space, body));
    *move = (Move){.kind = MOVE_FRESH, .body = body};
}

// Gives false if the body stands still in this step.
static bool plan_kinematic(Move *move, Space *space, const Step *step) {
    Body *body = space_body(space, move->body);
    if (move->kind == MOVE_ARRIVED) halt_kinematic(move, body);
    if (move->kind == MOVE_FRESH) {
        if (v3_is_zero(body->velocity) && v3_is_zero(body->angular_velocity)) return false;
        *move = move_constant(move->body, body);
    }
    MoveSpan span = {move->elapsed, step->seconds};
    if (!v3_within(move_pose(move, span.start + (double)span.seconds).position, THUD_MAX_COORDINATE)) {
        report_body_event(space, THUD_EVENT_RUNAWAY, move->body);
        halt_kinematic(move, body);
        return false;
    }
    if (move->kind == MOVE_TIMED) {
        body->velocity = move_velocity_at(move, span, 0, body->centre);
        body->angular_velocity = move_angular_velocity(move, span);
    }
    space_fit(space, move->body, move_bounds(move, span, &body->shape));
    return true;
}

void kinematics_plan(Kinematics *kinematics, Space *space, const Step *step) {
    for (uint32_t i = 0; i < kinematics->moving;) {
        Move *move = &kinematics->moves.items[i];
        if (plan_kinematic(move, space, step)) {
            i++;
            continue;
        }
        Body *body = space_body(space, move->body);
        body->previous = body->transform;
        space_fit(space, move->body, shape_bounds(&body->shape, &body->transform));
        swap_kinematics(kinematics, space, i, --kinematics->moving);
    }
}

void kinematics_commit(Kinematics *kinematics, Space *space, const Step *step) {
    for (uint32_t i = 0; i < kinematics->moving; i++) {
        Move *move = &kinematics->moves.items[i];
        Body *body = space_body(space, move->body);
        MoveSpan span = {move->elapsed, step->seconds};
        move->elapsed += (double)step->seconds;
        Transform pose = move_pose(move, move->elapsed);
        body->previous = body->transform;
        body_set_transform(body, &pose);
        if (move->kind != MOVE_TIMED) continue;
        // The centre has swung on, and its velocity with it: a door's hinge must still stand still.
        body->velocity = move_velocity_at(move, span, 1, body->centre);
        if (!move_is_over(move, move->elapsed)) continue;
        move->kind = MOVE_ARRIVED;
        if (!(move->flags & MOVE_SILENT)) report_body_event(space, THUD_EVENT_ARRIVED, move->body);
    }
}
