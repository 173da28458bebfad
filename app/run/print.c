// The lines that `thud run` prints. Nine digits bring any float back exactly.
#include "run/run.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

#define XYZ "[%.9g,%.9g,%.9g]"
#define PARTS(v) (double)(v).x, (double)(v).y, (double)(v).z

static const char *truth(bool value) { return value ? "true" : "false"; }

// In ASCII, so that no name can drive a terminal.
static void print_name(const char *before, const char *name) {
    json_t *text = json_string(name);
    (void)fputs(before, stdout);
    if (json_dumpf(text, stdout, JSON_ENCODE_ANY | JSON_ENSURE_ASCII)) (void)fputs("\"\"", stdout);
    json_decref(text);
}

static void print_body(const thud_body_state *body) {
    printf(": {\"position\": " XYZ ", \"rotation\": [%.9g,%.9g,%.9g,%.9g], \"scale\": " XYZ ", \"velocity\": " XYZ
           ", \"spin\": " XYZ ", \"awake\": %s}",
           PARTS(body->position), PARTS(body->rotation), (double)body->rotation.w, PARTS(body->scale),
           PARTS(body->velocity), PARTS(body->spin), truth(body->awake));
}

static void print_character(const thud_world *world, thud_body body) {
    thud_character_state state = thud_character_get_state(world, (thud_character){body});
    printf(": {\"position\": " XYZ ", \"velocity\": " XYZ ", \"height\": %.9g, \"grounded\": %s}",
           PARTS(state.position), PARTS(state.velocity), (double)state.height, truth(state.grounded));
}

static void print_entities(const thud_scene *scene, bool characters) {
    const thud_world *world = thud_scene_world(scene);
    const char *separator = "";
    const thud_entity *entity;
    for (size_t i = 0; (entity = thud_scene_entity(scene, i)); i++) {
        if (!entity->name || !thud_body_exists(world, entity->body)) continue;
        thud_body_state state = thud_body_get_state(world, entity->body);
        if (state.type == THUD_STATIC || (state.type == THUD_CHARACTER) != characters) continue;
        print_name(separator, entity->name);
        separator = ", ";
        if (characters)
            print_character(world, entity->body);
        else
            print_body(&state);
    }
}

static bool is_driven(const thud_scene *scene, thud_body body) {
    thud_body_type type = thud_body_get_state(thud_scene_world(scene), body).type;
    return type == THUD_STATIC || type == THUD_KINEMATIC;
}

static void print_contacts(const thud_scene *scene) {
    thud_events events = thud_world_events(thud_scene_world(scene));
    const char *opening = "{\"a\": ";
    for (size_t i = 0; i < events.count; i++) {
        const thud_event *event = &events.items[i];
        if (!(event->kind & (THUD_EVENT_BEGIN | THUD_EVENT_STAY | THUD_EVENT_END))) continue;
        const thud_entity *a = thud_scene_entity_of(scene, event->a), *b = thud_scene_entity_of(scene, event->b);
        if (!a || !b || !a->name || !b->name || (is_driven(scene, a->body) && is_driven(scene, b->body))) continue;
        print_name(opening, a->name);
        print_name(", \"b\": ", b->name);
        opening = ", {\"a\": ";
        if (event->kind == THUD_EVENT_END) {
            printf(", \"phase\": \"end\"}");
            continue;
        }
        printf(", \"phase\": \"%s\", \"point\": " XYZ ", \"normal\": " XYZ ", \"speed\": %.9g, \"triangle\": %" PRId32
               ", \"smooth_normal\": " XYZ ", \"impulse\": %.9g}",
               event->kind == THUD_EVENT_BEGIN ? "begin" : "stay", PARTS(event->point), PARTS(event->normal),
               (double)event->speed, event->triangle, PARTS(event->smooth_normal), (double)event->impulse);
    }
}

void print_state(const thud_scene *scene, bool contacts) {
    printf("{\"step\": %" PRIu64 ", \"bodies\": {", thud_world_step_count(thud_scene_world(scene)));
    print_entities(scene, false);
    printf("}, \"characters\": {");
    print_entities(scene, true);
    printf(contacts ? "}, \"contacts\": [" : "}");
    if (contacts) print_contacts(scene);
    printf(contacts ? "]}\n" : "}\n");
}

void print_summary(const thud_world *world, double seconds) {
    printf("{\"steps\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\", \"seconds\": %.9g, \"simd\": \"%s\"}\n",
           thud_world_step_count(world), thud_world_hash(world), seconds, thud_simd_name(thud_world_stats(world).simd));
}
