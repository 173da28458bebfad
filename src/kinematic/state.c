#include "kinematic/state.h"

DEFINE_FIELDS(KINEMATIC_MOVE_FIELDS, Move, MOVE_LIST);
static const Field KINEMATICS_FIELDS[] = {HASHED_FIELD(Kinematics, moving, "motion.moving")};

static const Table KINEMATIC_TABLES[] = {
    {SINGLE_TABLE(Kinematics, KINEMATICS_FIELDS)},
    {ARRAY_TABLE(Kinematics, moves, "kinematics", KINEMATIC_MOVE_FIELDS)},
};

STATE_ENDS(sizeof(Kinematics), 24);

bool is_saved_move(const Move *move) {
    if (move->kind > MOVE_ARRIVED || move->ease > THUD_EASE_SMOOTH || move->flags > MOVE_SILENT) return false;
    if (move->kind == MOVE_FRESH) return true;
    Vec3 turns =
        v3_max(v3_abs(move->local_angles), v3_max(v3_abs(move->target_rotation), v3_abs(move->world_rotation)));
    return move->elapsed >= 0 && move->elapsed <= (double)FLT_MAX && move->seconds >= 0 &&
           is_saved_transform(&move->from) && (move->kind == MOVE_CONSTANT || is_saved_transform(&move->to)) &&
           is_saved_point(move->translation) && is_saved_point(move->arm) && v3_within(turns, 2 * MAX_ANGLE) &&
           is_between(move->total_angle, 0, 8 * MAX_ANGLE);
}

static const char *kinematics_fault(const Kinematics *kinematics, const Space *space) {
    if (kinematics->moves.count != count_of_type(space, THUD_KINEMATIC) || kinematics->moving > kinematics->moves.count)
        return "the count is wrong";
    for (uint32_t i = 0; i < kinematics->moves.count; i++) {
        const Move *move = &kinematics->moves.items[i];
        if (!is_record_of(space, move->body, THUD_KINEMATIC, i)) return "one has the wrong body";
        if (!is_saved_move(move)) return "a move is out of range";
    }
    return NULL;
}

static bool load_kinematics(void *self, Loading *loading) {
    return load_check(loading, "kinematics", kinematics_fault(self, loading->space));
}

static void shift_kinematics(void *self, Space *space, Vec3 offset) {
    (void)space;
    Kinematics *kinematics = self;
    for (uint32_t i = 0; i < kinematics->moves.count; i++) move_shift(&kinematics->moves.items[i], offset);
}

const StateModule *kinematics_state(void) {
    static const StateModule module = {.name = "kinematics",
                                       .version = 1,
                                       .tables = {KINEMATIC_TABLES, COUNT_OF(KINEMATIC_TABLES)},
                                       .load = load_kinematics,
                                       .shift = shift_kinematics};
    return &module;
}
