// A body's contacts.
#include "world/world.h"

typedef struct BodyContacts {
    const Space *space;
    uint32_t body;
    thud_contact *items;
    size_t capacity, count;
} BodyContacts;

static void list_touch(BodyContacts *list, const Touch *touch) {
    if (list->count++ >= list->capacity) return;
    Touch towards = touch->b == list->body ? *touch : touch_reversed(touch);
    PendingEvent event = report_describe(list->space, THUD_EVENT_STAY, &towards);
    uint32_t flags = space_body(list->space, touch->a)->flags | space_body(list->space, touch->b)->flags;
    list->items[list->count - 1] = (thud_contact){.other = event.a,
                                                  .user_data = event.user_data_a,
                                                  .point = event.point,
                                                  .normal = event.normal,
                                                  .impulse = event.impulse,
                                                  .slide_speed = event.slide_speed,
                                                  .triangle = event.triangle,
                                                  .part = event.part,
                                                  .own_part = event.part_b,
                                                  .material = event.material,
                                                  .sensor = flags & BODY_SENSOR};
}

// The event queue has those of characters.
static void list_rigid_touch(void *context, const Touch *touch) {
    BodyContacts *list = context;
    if (space_body(list->space, touch->a)->type != THUD_CHARACTER) list_touch(list, touch);
}

size_t thud_body_contacts(const thud_world *world, thud_body body, thud_contact *contacts, size_t capacity) {
    uint32_t index = world_find_body(world, body, "body");
    if (index == NO_INDEX) return 0;
    const Space *space = &world->space;
    BodyContacts list = {space, index, contacts, contacts ? capacity : 0, 0};
    FloatMode mode = float_mode_enter();
    dynamics_visit_touches(&world->dynamics, space, index, list_rigid_touch, &list);
    for (uint32_t i = 0; i < world->queue.touching.count; i++) {
        const TouchRecord *record = &world->queue.touching.items[i];
        if ((record->touch.a == index || record->touch.b == index) && !(record->flags & RECORD_PASSING) &&
            record_parties_live(space, record))
            list_touch(&list, &record->touch);
    }
    float_mode_leave(mode);
    return list.count;
}
