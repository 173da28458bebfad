// The list of what a character touches: its ground, what it rests against, and what it glanced off on the way.
#include "character/walker.h"

// Metres a second: a gentler meeting is no impact.
static const float MIN_IMPACT_SPEED = 0.1F;

typedef struct TouchList {
    Walker *walker;
    uint32_t count;
    CharacterTouch items[MAX_TOUCHES];
} TouchList;

static const CharacterTouch *find_like_touch(const CharacterTouch *touches, uint32_t count, thud_body body,
                                             Vec3 normal) {
    for (uint32_t i = 0; i < count; i++)
        if (touches[i].body.id == body.id && is_same_surface(touches[i].normal, normal)) return &touches[i];
    return NULL;
}

static void name_surface(const Body *body, CharacterTouch *touch) {
    touch->triangle = -1;
    touch->material = body->material;
    if (shape_has_triangles(&body->shape)) {
        touch->triangle = mesh_triangle_index(shape_mesh(&body->shape), touch->feature);
        touch->material = mesh_triangle_material(shape_mesh(&body->shape), touch->feature, body->material);
    } else if (body->shape.kind == THUD_SHAPE_COMPOUND) {
        uint32_t material = shape_compound(&body->shape)->parts[touch->feature].material;
        if (material) touch->material = material;
    }
}

static uint32_t flags_of_strike(float speed) {
    return speed >= MIN_IMPACT_SPEED ? TOUCH_STRUCK | TOUCH_IMPACT : TOUCH_STRUCK;
}

static bool was_met(const Walker *walker, const Barrier *barrier) {
    for (const Barrier *met = walker->met.items; met < walker->met.items + walker->met.count; met++)
        if (met->body == barrier->body && is_same_surface(met->normal, barrier->normal)) return true;
    return false;
}

// Another character's body moves only with its ground, as the solver needs it to.
static Vec3 velocity_of_touched(const Walker *walker, const Barrier *barrier) {
    const Body *body = walker_body(walker, barrier->body);
    if (body->type != THUD_CHARACTER) return surface_velocity(walker, barrier);
    return walker->scenery.characters->all.items[body->slot].gait.velocity;
}

static void list_touch(TouchList *list, const Barrier *barrier, bool struck) {
    Vec3 normal = barrier->normal;
    const Walker *walker = list->walker;
    const Character *character = walker->character;
    thud_body handle = space_handle(walker->scenery.space, barrier->body);
    if (list->count == MAX_TOUCHES || find_like_touch(list->items, list->count, handle, normal)) return;
    CharacterTouch *touch = &list->items[list->count++];
    *touch = (CharacterTouch){.body = handle,
                              .point = v3_add(walker->gait->anchor, barrier->point),
                              .normal = normal,
                              .feature = barrier->feature};
    const Body *body = walker_body(walker, barrier->body);
    name_surface(body, touch);
    touch->speed = max_f(v3_dot(normal, v3_sub(velocity_of_touched(walker, barrier), walker->arriving)), 0);
    const CharacterTouch *before = find_like_touch(character->touches, character->touch_count, handle, normal);
    if (before && (before->flags & TOUCH_STRUCK))
        touch->flags = TOUCH_STRUCK;
    else if (struck)
        touch->flags = flags_of_strike(touch->speed);
    if (body->type != THUD_DYNAMIC || is_gentle(walker, normal)) return;
    Vec3 inward = v3_negate(v3_normalize(v3_level(normal)));
    if (is_lying(walker, normal))
        touch->press = walker->gait->rise > 0 ? max_f(-normal.y * (walker->gait->rise + walker->gait->drift.y), 0) : 0;
    else if (v3_dot(inward, walker->wish) > 0)
        touch->press = max_f(v3_dot(inward, v3_add(walker->wish, walker->gait->drift)), FLT_MIN);
}

void record_touches(Walker *walker) {
    Character *character = walker->character;
    TouchList list;
    list.walker = walker, list.count = 0;
    if (walker->has_hold) {
        list_touch(&list, &walker->hold.barrier, true);
        walker->gait->ground_material = list.items[0].material;
        CharacterTouch *ground = &list.items[0];
        // On the ground, only a landing is an impact: not each stair.
        if (walker->gait->footing == THUD_ON_GROUND) {
            ground->press = 0;
            ground->flags = flags_of_strike(walker->landed ? walker->landing_speed : 0);
            if (walker->landed) ground->speed = walker->landing_speed;
        }
    }
    Barriers near = barriers_at(walker, walker->gait->feet, walker->reach);
    for (uint32_t i = 0; i < near.count && near.items[i].gap <= TOUCHING_GAP; i++)
        list_touch(&list, &near.items[i], was_met(walker, &near.items[i]));
    for (uint32_t i = 0; i < walker->met.count; i++) list_touch(&list, &walker->met.items[i], true);
    character->touch_count = list.count;
    for (uint32_t i = 0; i < list.count; i++) character->touches[i] = list.items[i];
}
