#include "character/contacts.h"

#include "space/rules/materials.h"

// Metres a second: a gentler meeting is no impact.
static const float MIN_REPORTED_IMPACT_SPEED = 0.1F;

typedef struct ContactList {
    MoveContext *ctx;
    uint32_t count;
    CharacterContact items[MAX_CHARACTER_CONTACTS];
} ContactList;

static const CharacterContact *find_similar_contact(const CharacterContact *contacts, uint32_t count, thud_body body,
                                                    Vec3 normal) {
    for (uint32_t i = 0; i < count; i++)
        if (contacts[i].body.id == body.id && is_same_surface(contacts[i].normal, normal)) return &contacts[i];
    return NULL;
}

static void name_surface(const Body *body, CharacterContact *contact) {
    bool has_triangles = shape_has_triangles(&body->shape);
    contact->triangle = has_triangles ? mesh_triangle_index(shape_mesh(&body->shape), contact->feature) : -1;
    contact->material = body_material_at(body, contact->feature);
}

static uint32_t blocking_flags(float speed) {
    return speed >= MIN_REPORTED_IMPACT_SPEED ? CHARACTER_CONTACT_BLOCKED | CHARACTER_CONTACT_IMPACT
                                              : CHARACTER_CONTACT_BLOCKED;
}

static bool was_hit(const MoveContext *ctx, const ContactPlane *plane) {
    for (const ContactPlane *hits = ctx->hits.items; hits < ctx->hits.items + ctx->hits.count; hits++)
        if (hits->body == plane->body && is_same_surface(hits->normal, plane->normal)) return true;
    return false;
}

// Another character's body moves only with its ground, as the solver needs it to.
static Vec3 velocity_of_touched(const MoveContext *ctx, const ContactPlane *plane) {
    const Body *body = context_body(ctx, plane->body);
    if (body->type != THUD_CHARACTER) return surface_velocity(ctx, plane);
    const CharacterState *other = &ctx->query.characters->all.items[body->slot].state;
    return vector_to_local(ctx->state, vector_to_world(other, other->velocity));
}

// As CharacterContact.push_speed.
static float speed_to_push_at(const MoveContext *ctx, Vec3 normal) {
    const CharacterState *state = ctx->state;
    if (is_walkable(ctx, normal)) return 0;
    if (is_floor_or_ceiling(ctx, normal)) {
        float rise = state->vertical_speed + state->own_velocity.y;
        return rise > 0 ? max_f(-normal.y * (rise + state->ground_velocity.y), 0) : 0;
    }
    Vec3 inward = v3_negate(v3_normalize(v3_horizontal(normal)));
    if (v3_dot(inward, ctx->desired) <= 0) return 0;
    return max_f(v3_dot(inward, v3_add(ctx->desired, state->ground_velocity)), FLT_MIN);
}

static void list_contact(ContactList *list, const ContactPlane *plane, bool blocked) {
    const MoveContext *ctx = list->ctx;
    Vec3 normal = vector_to_world(ctx->state, plane->normal);
    const Character *character = ctx->character;
    thud_body handle = space_handle(ctx->query.space, plane->body);
    if (list->count == MAX_CHARACTER_CONTACTS || find_similar_contact(list->items, list->count, handle, normal)) return;
    CharacterContact *contact = &list->items[list->count++];
    *contact = (CharacterContact){
        .body = handle, .point = point_to_world(ctx->state, plane->point), .normal = normal, .feature = plane->feature};
    const Body *body = context_body(ctx, plane->body);
    name_surface(body, contact);
    contact->speed = max_f(v3_dot(plane->normal, v3_sub(velocity_of_touched(ctx, plane), ctx->incoming_velocity)), 0);
    const CharacterContact *before =
        find_similar_contact(character->contacts, character->contact_count, handle, normal);
    if (before && (before->flags & CHARACTER_CONTACT_BLOCKED))
        contact->flags = CHARACTER_CONTACT_BLOCKED;
    else if (blocked)
        contact->flags = blocking_flags(contact->speed);
    if (body->type == THUD_DYNAMIC || (body->type == THUD_CHARACTER && has_option(ctx->settings, CHARACTER_SHOVES)))
        contact->push_speed = speed_to_push_at(ctx, plane->normal);
}

void record_contacts(MoveContext *ctx) {
    Character *character = ctx->character;
    ContactList list;
    list.ctx = ctx;
    list.count = 0;
    if (ctx->has_support) {
        list_contact(&list, &ctx->support.plane, true);
        ctx->state->ground_material = list.items[0].material;
        CharacterContact *ground = &list.items[0];
        // On the ground, only a landing is an impact: not each stair.
        if (ctx->state->footing == THUD_ON_GROUND) {
            ground->push_speed = 0;
            ground->flags = blocking_flags(ctx->landed ? ctx->landing_speed : 0);
            if (ctx->landed) ground->speed = ctx->landing_speed;
        }
    }
    PlaneView near = planes_at(ctx, ctx->state->feet, ctx->reach);
    for (uint32_t i = 0; i < near.count && near.items[i].separation <= TOUCHING_GAP; i++)
        list_contact(&list, &near.items[i], was_hit(ctx, &near.items[i]));
    for (uint32_t i = 0; i < ctx->hits.count; i++) list_contact(&list, &ctx->hits.items[i], true);
    character->contact_count = list.count;
    for (uint32_t i = 0; i < list.count; i++) character->contacts[i] = list.items[i];
}
