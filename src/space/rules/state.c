// The state of materials, water, fields and ignored pairs.
#include "space/module.h"
#include "space/rules/filter.h"
#include "space/rules/volumes.h"

// clang-format off
#define MATERIAL_LIST(F, U, B, C, T) \
    F(T, id, "id") F(T, friction, "friction") F(T, restitution, "bounce") F(T, rolling_resistance, "rolling_resistance") \
    F(T, traction, "traction") F(T, velocity, "velocity") F(T, friction_combine, "friction_combine") \
    F(T, restitution_combine, "bounce_combine")
DEFINE_FIELDS(MATERIAL_FIELDS, Material, MATERIAL_LIST);

#define VOLUME_LIST(F, U, B, C, T) \
    F(T, body, "body") F(T, density, "density") F(T, drag, "drag") F(T, flow, "flow") F(T, gravity, "gravity") \
    F(T, pull, "pull") F(T, priority, "priority")
DEFINE_FIELDS(VOLUME_FIELDS, Volume, VOLUME_LIST);

#define FLOTATION_LIST(F, U, B, C, T) \
    F(T, body, "body") F(T, buoyancy, "buoyancy") F(T, drag, "drag")
DEFINE_FIELDS(FLOTATION_FIELDS, Flotation, FLOTATION_LIST);

#define IGNORED_LIST(F, U, B, C, T) \
    F(T, a, "a") F(T, b, "b") F(T, active, "active")
DEFINE_FIELDS(IGNORED_FIELDS, IgnoredPair, IGNORED_LIST);

static const Field RULES_FIELDS[] = {HASHED_FIELD(Rules, purge_at, "rules.purge_at")};

static const Table RULES_TABLES[] = {
    {SINGLE_TABLE(Rules, RULES_FIELDS)},
    {ARRAY_TABLE(Rules, materials, "materials", MATERIAL_FIELDS)},
    {ARRAY_TABLE(Rules, volumes, "volumes", VOLUME_FIELDS)},
    {ARRAY_TABLE(Rules, flotations, "flotations", FLOTATION_FIELDS)},
    {ARRAY_TABLE(Rules, ignored, "ignored", IGNORED_FIELDS)},
    {CACHE_TABLE(Rules, ignored_index)},
};
// clang-format on

STATE_ENDS(sizeof(Rules), 88);

static const char *materials_fault(const Rules *rules) {
    if (!KEYED_IS_SORTED(rules->materials)) return "they are out of order";
    for (uint32_t i = 0; i < rules->materials.count; i++) {
        const Material *material = &rules->materials.items[i];
        if (!material->id || material->friction > SAVED_SIZE || material->restitution > 1 ||
            material->rolling_resistance > SAVED_SIZE || material->traction < 0 ||
            !v3_within(material->velocity, THUD_MAX_SPEED))
            return "one has a number out of range";
    }
    return NULL;
}

static const char *volumes_fault(const Rules *rules, const Space *space) {
    if (count_with_flags(space, BODY_WATER | BODY_FIELD) != rules->volumes.count || !KEYED_IS_SORTED(rules->volumes))
        return "the list is broken";
    for (uint32_t i = 0; i < rules->volumes.count; i++) {
        const Volume *volume = &rules->volumes.items[i];
        const Body *body = saved_body(space, volume->body);
        if (!body || !(body->flags & (BODY_WATER | BODY_FIELD)) || volume_needs(body, body->flags))
            return "one has the wrong body";
        if (!is_between(volume->density, 0, SAVED_SIZE) || !is_between(volume->drag, 0, SAVED_SIZE) ||
            !v3_within(volume->flow, THUD_MAX_SPEED) || !v3_within(volume->gravity, SAVED_SIZE) ||
            fabsf(volume->pull) > SAVED_SIZE)
            return "one has a number out of range";
    }
    return NULL;
}

static const char *flotations_fault(const Rules *rules, const Space *space) {
    if (count_with_flags(space, BODY_OWN_FLOTATION) != rules->flotations.count || !KEYED_IS_SORTED(rules->flotations))
        return "the list is broken";
    for (uint32_t i = 0; i < rules->flotations.count; i++) {
        const Flotation *flotation = &rules->flotations.items[i];
        const Body *body = saved_body(space, flotation->body);
        if (!body || !(body->flags & BODY_OWN_FLOTATION) || !is_between(flotation->buoyancy, 0, SAVED_SIZE) ||
            !is_between(flotation->drag, 0, SAVED_SIZE))
            return "one has the wrong body, or a number out of range";
    }
    return NULL;
}

static bool load_rules(void *self, Loading *loading) {
    const Rules *rules = self;
    if (rules->ignored.count && !space_reserve_ignored(loading->space))
        return refuse_memory(loading->error, "the save");
    return load_check(loading, "materials", materials_fault(rules)) &&
           load_check(loading, "water and fields", volumes_fault(rules, loading->space)) &&
           load_check(loading, "floating bodies", flotations_fault(rules, loading->space));
}

const StateModule *rules_state(void) {
    static const StateModule module = {
        .name = "rules", .version = 1, .tables = {RULES_TABLES, COUNT_OF(RULES_TABLES)}, .load = load_rules};
    return &module;
}
