// One character's state as bytes: a version, its Gait, and a checksum. They may come off a network, so none is trusted.
#include "api/character.h"
#include "base/hash.h"

enum { GAIT_SNAPSHOT_VERSION = 1 };

// Every platform that Thud runs on is little-endian, and none pads these.
typedef struct GaitSnapshot {
    uint64_t checksum; // of the rest
    uint32_t tag, version;
    Gait gait;
    uint8_t zeros[168];
} GaitSnapshot;

_Static_assert(sizeof(Gait) == 200, "a change to Gait needs a new GAIT_SNAPSHOT_VERSION");
_Static_assert(sizeof(GaitSnapshot) == sizeof(thud_character_snapshot), "the public struct can never grow");

static uint64_t gait_checksum(const GaitSnapshot *saved) {
    return hash_bytes(0, (const char *)saved + sizeof saved->checksum, sizeof *saved - sizeof saved->checksum);
}

thud_result thud_character_save(const thud_world *world, thud_character character, thud_character_snapshot *snapshot) {
    const Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_given(snapshot, "snapshot", &error)) return world_fail(world, &error);
    GaitSnapshot saved = {.tag = DEF_TAG, .version = GAIT_SNAPSHOT_VERSION, .gait = found->gait};
    uint32_t ground = space_find(&world->space, saved.gait.ground);
    if (ground != NO_INDEX && !(saved.gait.flags & GAIT_RESTORED)) {
        saved.gait.ground_place = space_body(&world->space, ground)->transform;
        saved.gait.flags |= GAIT_RESTORED;
    }
    saved.checksum = gait_checksum(&saved);
    memcpy(snapshot->bytes, &saved, sizeof saved);
    return THUD_OK;
}

bool gait_is_sound(const Gait *gait) {
    Transform place = gait->ground_place;
    Vec3 angles = v3(gait->yaw, gait->pitch, 0), times = v3(gait->coyote_left, gait->jump_left, 0);
    Vec3 heights = v3(0, gait->eye_height, gait->eye_lag);
    // Buried in a huge solid, it has its ground on that far-off surface.
    float far_off = 4 * THUD_MAX_COORDINATE;
    // The sum of a few speeds, each within the limit; or a kinematic body's, at the rim.
    float speed = THUD_MAX_SPIN * THUD_MAX_COORDINATE, size = 4 * MAX_CHARACTER_SIZE;
    return v3_within(gait->anchor, 2 * THUD_MAX_COORDINATE) && v3_within(gait->feet, size) &&
           v3_within(gait->walk, 4 * THUD_MAX_SPEED) && v3_within(gait->shove, 4 * THUD_MAX_SPEED) &&
           v3_within(gait->drift, speed) && fabsf(gait->rise) <= THUD_MAX_SPEED && v3_within(gait->velocity, FLT_MAX) &&
           v3_within(gait->ground_point, far_off) && fabsf(gait->level) <= far_off &&
           v3_within(gait->ground_normal, 2) && v3_within(heights, size) && v3_within(angles, 2 * THUD_PI) &&
           v3_within(times, MAX_CHARACTER_SECONDS) && gait->footing <= THUD_ON_LADDER && gait->flags <= GAIT_FLAGS &&
           fabsf(gait->sinking) <= THUD_MAX_SPEED && check_transform(&place, NULL) &&
           quat_equal(place.rotation, gait->ground_place.rotation);
}

thud_result thud_character_restore(thud_world *world, thud_character character,
                                   const thud_character_snapshot *snapshot) {
    Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_given(snapshot, "snapshot", &error)) return world_fail(world, &error);
    GaitSnapshot saved;
    memcpy(&saved, snapshot->bytes, sizeof saved);
    if (saved.tag == DEF_TAG && saved.version > GAIT_SNAPSHOT_VERSION)
        return world_refuse(world, THUD_ERROR_DATA, "snapshot is of version %u, from a newer release",
                            (unsigned)saved.version);
    if (saved.checksum != gait_checksum(&saved) || saved.tag != DEF_TAG || !gait_is_sound(&saved.gait))
        return world_refuse(world, THUD_ERROR_DATA, "snapshot is damaged, or is not from thud_character_save()");
    FloatMode mode = float_mode_enter();
    found->gait = saved.gait;
    character_reappear(found, &world->space);
    float_mode_leave(mode);
    return THUD_OK;
}
