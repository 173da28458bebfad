#include "character/move/crouch.h"

static bool has_room_to_stand(MoveContext *ctx, Vec3 feet) {
    // What merely leans on it does not hold it down.
    const CharacterSettings *settings = ctx->settings;
    UprightCapsule head = {v3_add(feet, v3(0, settings->crouch_height - settings->radius, 0)),
                           settings->height - settings->crouch_height, settings->radius + CHARACTER_SKIN};
    PlaneSet set;
    PlaneView near = query_probe(&ctx->query, &head, 0, &set);
    for (const ContactPlane *plane = near.items; plane < near.items + near.count; plane++) {
        bool leans = !is_immovable(ctx, plane) && !is_floor_or_ceiling(ctx, plane->normal);
        if (plane->separation < -(leans ? dynamic_slop(ctx->settings->radius) : PENETRATION_SLOP)) return false;
    }
    return true;
}

// The eye stays where it is.
static void move_feet_alone(CharacterState *state, float rise) {
    state->feet.y += rise;
    state->eye_height -= rise;
}

void crouch_or_stand(MoveContext *ctx, bool crouch) {
    CharacterState *state = ctx->state;
    if (crouch == ((state->flags & CHARACTER_CROUCHED) != 0)) return;
    bool tucks =
        has_option(ctx->settings, CHARACTER_CROUCH_JUMPS) && !is_supported(state) && !moves_freely(ctx->character);
    float legs = tucks ? ctx->settings->height - ctx->settings->crouch_height : 0;
    if (crouch) {
        move_feet_alone(state, legs);
    } else {
        if (legs > 0) {
            PlaneView near = planes_at(ctx, state->feet, legs + RESTING_GAP);
            legs *= free_fraction(&near, v3(0, -legs, 0));
        }
        if (!has_room_to_stand(ctx, v3_sub(state->feet, v3(0, legs, 0)))) return;
        move_feet_alone(state, -legs);
    }
    state->flags ^= CHARACTER_CROUCHED;
    ctx->height = character_height(ctx->character);
}
