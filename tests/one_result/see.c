// Reads a world as a game would, into a digest. Members go in one by one, since padding may hold anything.
#include "one_result/stage.h"

#define SEE(value) see_bytes(stage, &(value), sizeof(value))

// FNV-1a.
void see_bytes(Stage *stage, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) stage->seen = (stage->seen ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
}

static void see_character(Stage *stage, thud_character character) {
    thud_character_state state = thud_character_get_state(stage->world, character);
    SEE(state.position), SEE(state.velocity), SEE(state.yaw), SEE(state.footing), SEE(state.ground);
    SEE(state.ground_normal), SEE(state.landing_speed), SEE(state.crushed_by);
    thud_frame eye = thud_character_eye(stage->world, character);
    SEE(eye);
    thud_touch touches[8];
    size_t count = thud_character_touches(stage->world, character, touches, 8);
    for (size_t i = 0; i < count && i < 8; i++) SEE(touches[i].body), SEE(touches[i].point), SEE(touches[i].normal);
}

void see_step(Stage *stage) {
    thud_events events = thud_world_events(stage->world);
    for (size_t i = 0; i < events.count; i++) {
        const thud_event *event = &events.items[i];
        stage->event_kinds |= (uint32_t)event->kind;
        SEE(event->kind), SEE(event->a), SEE(event->b), SEE(event->point), SEE(event->normal);
        SEE(event->smooth_normal), SEE(event->speed), SEE(event->impulse), SEE(event->triangle), SEE(event->material);
    }
    for (uint32_t i = 0; i < stage->body_count; i++) {
        if (!thud_body_exists(stage->world, stage->bodies[i])) continue;
        thud_body_state state = thud_body_get_state(stage->world, stage->bodies[i]);
        SEE(state.position), SEE(state.rotation), SEE(state.velocity), SEE(state.spin), SEE(state.awake);
    }
    for (uint32_t i = 0; i < stage->joint_count; i++) {
        if (!thud_joint_exists(stage->world, stage->joints[i])) continue;
        thud_joint_state state = thud_joint_get_state(stage->world, stage->joints[i]);
        SEE(state.coordinate), SEE(state.force), SEE(state.torque);
    }
    for (uint32_t i = 0; i < stage->character_count; i++) see_character(stage, stage->characters[i]);
}

static void see_hits(Stage *stage, const thud_hit *hits, size_t count) {
    for (const thud_hit *hit = hits; hit < hits + count; hit++) {
        SEE(hit->body), SEE(hit->point), SEE(hit->normal), SEE(hit->smooth_normal), SEE(hit->distance);
        SEE(hit->triangle), SEE(hit->part), SEE(hit->material), SEE(hit->started_inside);
    }
}

void see_queries(Stage *stage) {
    enum { RAYS = 20, MOST_HITS = 1024 };
    static thud_hit hits[MOST_HITS];
    thud_ray rays[RAYS];
    for (int i = 0; i < RAYS; i++) {
        thud_vec3 origin = thud_add(chance_vector(&stage->chance, 6), thud_xyz(0, 7, 0));
        rays[i] = (thud_ray){origin, thud_sub(chance_vector(&stage->chance, 3), origin), 40};
    }
    assert_true(thud_cast_rays(stage->world, rays, RAYS, NULL, hits) > 0);
    see_hits(stage, hits, RAYS);

    for (uint32_t i = 0; i < 5; i++) {
        see_hits(stage, hits, thud_cast_ray(stage->world, rays[i], NULL, hits));
        see_hits(stage, hits, thud_cast_ray_all(stage->world, rays[i], NULL, hits, MOST_HITS));
        bool blocked = thud_cast_ray_any(stage->world, rays[i], NULL);
        SEE(blocked);
        see_hits(stage, hits, thud_closest_point(stage->world, rays[i].origin, 20, NULL, hits));

        thud_shape shape = any_solid(stage, i);
        thud_transform place = thud_transform_at(rays[i].origin);
        place.rotation = chance_rotation(&stage->chance);
        see_hits(stage, hits, thud_sweep(stage->world, shape, place, thud_scale(rays[i].direction, 2), NULL, hits));
        place.position = thud_xyz(rays[i].origin.x, 0.4F, rays[i].origin.z);
        see_hits(stage, hits, thud_overlap(stage->world, shape, place, NULL, hits, MOST_HITS));
        thud_shape_release(&shape);
    }
}
