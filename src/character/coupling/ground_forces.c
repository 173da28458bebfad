#include "character/coupling/ground_forces.h"

#include "character/move/context.h"

// How far its feet reach, as a fraction of its radius.
static const float FOOT_OF_RADIUS = 0.5F;

// Seconds: the time constant with which its ground feels a change of pace.
static const float BALANCE_SECONDS = 0.2F;
// Metres a second. A smaller rest is felt at once.
static const float BALANCE_SETTLED = 1e-3F;

static const Body *dynamic_ground(const Character *character, const Space *space) {
    uint32_t index = is_supported(&character->state) ? space_find(space, character->state.ground) : NO_INDEX;
    return index != NO_INDEX && space_body(space, index)->type == THUD_DYNAMIC ? space_body(space, index) : NULL;
}

static bool feels_steps(const Character *character, const Body *ground) {
    return ground && character->settings.mass > 0 && ground->mass >= character->settings.mass;
}

// From the ground's centre of mass to where it bears the character, in local space.
static Vec3 arm_of_feet(const Character *character, const Body *ground) {
    const CharacterState *state = &character->state;
    Vec3 arm = v3_sub(v3_add(state->feet, state->ground_point), point_to_local(state, ground->centre));
    if (ground->mass >= character->settings.mass) return arm;
    // Feet spread the weight. All of it on the very edge would flip a light crate at each step off it, and any of it
    // off the centre would shoot out a ball.
    Vec3 above_centre = v3(0, arm.y, 0);
    float foot = character->settings.radius * FOOT_OF_RADIUS;
    return can_roll(state, ground) ? above_centre : v3_towards(arm, above_centre, foot);
}

static float sinking_speed(const Character *character, const Body *ground, Vec3 arm) {
    return -v3_dot(v3_add(ground->velocity, v3_cross(ground->angular_velocity, arm)), character_up(character));
}

static float downward_gravity(const Character *character, const Space *space, const Step *step) {
    return max_f(-character_gravity(character, space, step).y, 0);
}

// On turning ground its mass goes along a chord, and a row measures the tangent. This is their difference, w x (w x r)
// h / 2, without which it would brake a roundabout.
static Vec3 chord_correction(const Character *character, const Body *ground, Vec3 arm, float seconds) {
    Vec3 centripetal = v3_cross(ground->angular_velocity, v3_cross(ground->angular_velocity, arm));
    return v3_horizontal(vector_to_local(&character->state, v3_scale(centripetal, seconds / 2)));
}

static void append_row(Space *space, Row row) { space->rows.items[space->rows.count++] = row; }

static void add_mass_rows(const Character *character, const Body *ground, Space *space, const Step *step) {
    const CharacterState *state = &character->state;
    float mass = character->settings.mass, gravity = downward_gravity(character, space, step);
    Row row = {.b = state->ground,
               .by = space_handle(space, character->body),
               .arm = vector_to_world(state, arm_of_feet(character, ground)),
               .inverse_inertia = mass > 0 ? 1 / mass : 0};
    // The limit spreads its weight, and a landing, evenly over the step.
    Row weight = row;
    float closing = max_f(state->fall_speed - sinking_speed(character, ground, row.arm), 0);
    weight.direction = v3_negate(character_up(character));
    weight.speed = state->fall_speed + gravity * step->seconds;

    weight.max_force = mass * gravity + mass * closing / step->seconds;
    weight.force = mass * gravity;
    weight.flags = ROW_CARRIES;
    append_row(space, weight);
    Vec3 base = v3_sub(character->balance.base, chord_correction(character, ground, row.arm, step->seconds));
    for (uint32_t i = 0; i < 2 && feels_steps(character, ground); i++) {
        Vec3 axis = i ? v3(0, 0, 1) : v3(1, 0, 0);
        row.direction = vector_to_world(state, axis);
        row.speed = v3_dot(axis, base);
        row.min_force = -FLT_MAX;
        row.max_force = FLT_MAX;
        append_row(space, row);
    }
}

static void add_takeoff_row(const Character *character, Space *space, float seconds) {
    const Balance *balance = &character->balance;
    if (space_find(space, balance->takeoff) == NO_INDEX) return;
    float force = v3_length(balance->takeoff_impulse) / seconds;
    append_row(space, (Row){.b = balance->takeoff,
                            .by = space_handle(space, character->body),
                            .arm = balance->takeoff_arm,
                            .direction = v3_normalize_or(balance->takeoff_impulse, v3(0, 1, 0)),
                            .min_force = force,
                            .max_force = force,
                            .force = force});
}

// NULL if it does not push the contact's body. It can't push what it stands on, nor much with its feet off the ground.
static const Body *pushed_body(const Character *character, const CharacterContact *contact, const Space *space) {
    uint32_t index = contact->push_speed > 0 ? space_find(space, contact->body) : NO_INDEX;
    if (index == NO_INDEX || space_body(space, index)->type != THUD_DYNAMIC) return NULL;
    const Body *body = space_body(space, index);
    if (is_supported(&character->state)) return contact->body.id == character->state.ground.id ? NULL : body;
    return moves_freely(character) || body->mass < character->settings.mass ? body : NULL;
}

// Its strength is shared among all that it presses on.
static void add_push_rows(const Character *character, const Body *ground, Space *space) {
    const CharacterState *state = &character->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < character->contact_count; i++)
        count += pushed_body(character, &character->contacts[i], space) != NULL;
    for (uint32_t i = 0; i < character->contact_count && count > 0; i++) {
        const CharacterContact *contact = &character->contacts[i];
        const Body *body = pushed_body(character, contact, space);
        if (!body) continue;
        Vec3 point = point_to_local(state, contact->point), centre = point_to_local(state, body->centre);
        Vec3 normal = vector_to_local(state, contact->normal);
        // Along its straight side it may push at any height, and takes the one that tips the body least.
        float feet = state->feet.y, radius = character->settings.radius;
        bool overhead = normal.y <= -character->settings.min_ground_y;
        if (!overhead && point.y >= feet + radius / 2)
            point.y = clamp_f(centre.y, feet + radius / 2, feet + character_height(character) - radius);
        Vec3 direction = v3_negate(overhead ? normal : v3_normalize(v3_horizontal(normal)));
        bool reacts = feels_steps(character, ground);
        append_row(space, (Row){.a = reacts ? state->ground : (thud_body){0},
                                .b = contact->body,
                                .by = space_handle(space, character->body),
                                .arm = vector_to_world(state, v3_sub(point, centre)),
                                .direction = vector_to_world(state, direction),
                                .speed = contact->push_speed - (reacts ? v3_dot(direction, state->ground_velocity) : 0),
                                .max_force = character->settings.strength * character->push_steps / (float)count});
    }
}

void add_ground_rows(const Character *character, Coupling *coupling, Space *space, const Step *step) {
    const Body *ground = dynamic_ground(character, space);
    if (ground) {
        coupling->ground_row = space->rows.count;
        add_mass_rows(character, ground, space, step);
    }
    add_takeoff_row(character, space, step->seconds);
    coupling->push_row = space->rows.count;
    add_push_rows(character, ground, space);
    coupling->push_count = space->rows.count - coupling->push_row;
}

// What the row has left of the speed of the mass behind it.
static float speed_after(const Row *row, float seconds) {
    return clamp_f(row->speed - row->force * seconds * row->inverse_inertia, -THUD_MAX_SPEED, THUD_MAX_SPEED);
}

void read_ground_rows(Character *character, const Coupling *coupling, const Space *space, const Step *step) {
    Balance *balance = &character->balance;
    if (balance->takeoff.id) *balance = (Balance){.relative = balance->relative, .base = balance->base};
    // The reaction to a push in the air is left for the ground that it lands on.
    for (uint32_t i = 0; i < coupling->push_count && !is_supported(&character->state) && character->settings.mass > 0;
         i++) {
        const Row *row = &space->rows.items[coupling->push_row + i];
        Vec3 direction = v3_horizontal(vector_to_local(&character->state, row->direction));
        balance->base =
            v3_clamp(v3_add_scaled(balance->base, direction, -row->force * step->seconds / character->settings.mass),
                     THUD_MAX_SPEED);
    }
    if (coupling->ground_row == NO_INDEX) return;
    const Row *rows = &space->rows.items[coupling->ground_row];
    const Body *ground = dynamic_ground(character, space);
    float *fall_speed = &character->state.fall_speed;
    if (!(ground->flags & BODY_AWAKE)) {
        *fall_speed = 0;
    } else if (feels_steps(character, ground)) {
        *fall_speed = speed_after(&rows[0], step->seconds);
        balance->base = v3_add(v3(speed_after(&rows[1], step->seconds), 0, speed_after(&rows[2], step->seconds)),
                               chord_correction(character, ground, rows->arm, step->seconds));
    } else {
        // What a light body did not pass on is dropped. It would build up, and shoot the body out at the first slip.
        // It is only ever slowed so: given the speed of a plank that whips up, it would pump a rope bridge.
        float most = max_f(sinking_speed(character, ground, rows->arm), 0) +
                     downward_gravity(character, space, step) * step->seconds;
        *fall_speed = max_f(min_f(speed_after(&rows[0], step->seconds), most), -THUD_MAX_SPEED);
    }
}

void push_off_ground(Character *character, const Space *space, float speed) {
    const CharacterState *state = &character->state;
    const Body *ground = dynamic_ground(character, space);
    if (!feels_steps(character, ground)) return;
    Balance *balance = &character->balance;
    Vec3 relative = v3_add(v3_add(state->own_velocity, state->push_velocity), state->belt_velocity);
    Vec3 change = v3_add(v3_sub(relative, balance->relative), v3(0, speed, 0));
    Vec3 earlier = balance->takeoff.id == state->ground.id ? balance->takeoff_impulse : v3_splat(0);
    balance->relative = relative;
    balance->takeoff = state->ground;
    balance->takeoff_arm = vector_to_world(state, arm_of_feet(character, ground));
    balance->takeoff_impulse = v3_add_scaled(earlier, vector_to_world(state, change), -character->settings.mass);
}

void update_balance(Character *character, const Space *space, float seconds) {
    CharacterState *state = &character->state;
    const Body *ground = dynamic_ground(character, space);
    if (!ground) state->fall_speed = clamp_f(-state->velocity.y, -THUD_MAX_SPEED, THUD_MAX_SPEED);
    if (!is_supported(state) && !moves_freely(character)) return;
    if (!feels_steps(character, ground) || !(ground->flags & (BODY_AWAKE | BODY_WAKE_REQUESTED))) {
        settle_balance(character);
        return;
    }
    Balance *balance = &character->balance;
    Vec3 arm = vector_to_world(state, arm_of_feet(character, ground));
    Vec3 carried = v3_sub(state->ground_velocity, chord_correction(character, ground, arm, seconds));
    Vec3 change = v3_sub(v3_horizontal(v3_sub(state->velocity, carried)), balance->relative);
    if (v3_length(change) > BALANCE_SETTLED) change = v3_scale(change, 1 - decay_f(seconds / BALANCE_SECONDS));
    balance->relative = v3_add(balance->relative, change);
    balance->base = v3_sub(balance->base, change);
}
