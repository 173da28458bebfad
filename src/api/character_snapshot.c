// One character's state as bytes: a version, its CharacterState, and a checksum. They may come off a network, so none
// is trusted.
#include "api/character.h"
#include "base/hash.h"
#include "character/state.h"

enum { STATE_SNAPSHOT_VERSION = 2 };

// Every platform that Thud runs on is little-endian, and none pads these.
typedef struct StateSnapshot {
    uint64_t checksum; // of the rest
    uint32_t tag, version;
    CharacterState state;
    uint8_t zeros[136];
} StateSnapshot;

_Static_assert(sizeof(CharacterState) == 232, "a change to CharacterState needs a new STATE_SNAPSHOT_VERSION");
_Static_assert(sizeof(StateSnapshot) == sizeof(thud_character_snapshot), "the public struct can never grow");

static uint64_t state_checksum(const StateSnapshot *saved) {
    return hash_bytes(0, (const char *)saved + sizeof saved->checksum, sizeof *saved - sizeof saved->checksum);
}

thud_result thud_character_save(const thud_world *world, thud_character character, thud_character_snapshot *snapshot) {
    const Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_given(snapshot, "snapshot", &error)) return world_fail(world, &error);
    StateSnapshot saved = {.tag = DEF_TAG, .version = STATE_SNAPSHOT_VERSION, .state = found->state};
    uint32_t ground = space_find(&world->space, saved.state.ground);
    if (ground != NO_INDEX && !(saved.state.flags & CHARACTER_RESTORED)) {
        saved.state.ground_transform = space_body(&world->space, ground)->transform;
        saved.state.flags |= CHARACTER_RESTORED;
    }
    saved.checksum = state_checksum(&saved);
    memcpy(snapshot->bytes, &saved, sizeof saved);
    return THUD_OK;
}

thud_result thud_character_restore(thud_world *world, thud_character character,
                                   const thud_character_snapshot *snapshot) {
    Character *found = world_find_character(world, character);
    thud_error error;
    if (!found) return world_lacks_character(world);
    if (!check_given(snapshot, "snapshot", &error)) return world_fail(world, &error);
    StateSnapshot saved;
    memcpy(&saved, snapshot->bytes, sizeof saved);
    if (saved.tag == DEF_TAG && saved.version > STATE_SNAPSHOT_VERSION)
        return world_refuse(world, THUD_ERROR_DATA, "snapshot is of version %u, from a newer release",
                            (unsigned)saved.version);
    bool intact = saved.checksum == state_checksum(&saved) && saved.tag == DEF_TAG;
    if (saved.version == 1) saved.state.rotation = quat_identity();
    if (!intact || !character_state_is_valid(&saved.state))
        return world_refuse(world, THUD_ERROR_DATA, "snapshot is damaged, or is not from thud_character_save()");
    FloatMode mode = float_mode_enter();
    found->state = saved.state;
    character_teleported(found, &world->space);
    float_mode_leave(mode);
    return THUD_OK;
}
